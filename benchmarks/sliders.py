"""Time from a key press on a slider, or a drag, to the new picture, in JupyterLab under Chromium.

python -m benchmarks.sliders [LAB ...]
"""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page, sync_playwright

from lrlib import labs
from tests.browser.jupyter import HANDLE, QUIET_CHROMIUM, jupyterlab, shut_down_kernel

# The machine's pace drifts, so the floor and a lab's controls take turns.
ROUNDS, MOVES = 5, 5
PAUSE = 100  # milliseconds before each move

# It swaps two ready-made pictures of one pixel.
FLOOR = """
import io, ipywidgets, PIL.Image
pictures = [io.BytesIO(), io.BytesIO()]
for picture, color in zip(pictures, ["red", "blue"]):
    PIL.Image.new("RGB", (1, 1), color).save(picture, "JPEG")
idle, image = ipywidgets.IntSlider(50), ipywidgets.Image(value=pictures[0].getvalue())
idle.observe(lambda change: setattr(image, "value", pictures[change.new % 2].getvalue()), "value")
ipywidgets.VBox([idle, image])
"""

# The lab's own scene on a fresh pyplot figure, at pyplot's default (lower) resolution.
INTERACT = """
import matplotlib.pyplot as plt
from lrlib.plots.canvas import add_legend
def opening(choices):
    controls = lab.controls.items()
    return {name: c.start for name, c in controls if isinstance(c, labs.Choice) == choices}
main = lab.controls[lab.main]
@ipywidgets.interact(value=ipywidgets.SelectionSlider(options=main.values, value=main.start))
def redraw(value):
    figure = plt.figure(figsize=(10, 4), layout="constrained")
    lab.scene(figure, **opening(True))(**opening(False) | {lab.main: value})
    add_legend(figure)
    plt.show()
"""

WATCH = """(output, input) => {
    window.shown = new Promise(resolve => {
        let pressed;
        document.addEventListener(input, event => pressed = event.timeStamp,
                                  {capture: true, once: true});
        output.addEventListener("load", () => resolve(performance.now() - pressed),
                                {capture: true, once: true});
        setTimeout(() => resolve(null), 1000);
    });
}"""


Moves = Iterator[list[float]]  # the times of a few moves in a row, as often as one asks


def presses(page: Page, output: Locator, handle: Locator) -> Moves:
    """A walk that crosses the slider and turns at its ends."""
    low, high = (float(handle.get_attribute(f"aria-value{end}") or 0) for end in ("min", "max"))
    key = "ArrowRight"
    while True:
        output.scroll_into_view_if_needed()
        handle.focus()
        page.wait_for_timeout(2 * PAUSE)  # for the scroll to be painted
        times = []
        for _ in range(MOVES):
            now = float(handle.get_attribute("aria-valuenow") or 0)
            key = {low: "ArrowRight", high: "ArrowLeft"}.get(now, key)
            page.wait_for_timeout(PAUSE)
            output.evaluate(WATCH, "keydown")
            page.keyboard.press(key)
            times.append(page.evaluate("window.shown"))
        yield times


def drags(page: Page, output: Locator) -> Moves:
    """A drag along a diagonal of the panel, a part at a time."""
    for first in count(step=MOVES):
        output.scroll_into_view_if_needed()
        box = output.locator(".lrlib-pad").bounding_box()
        shares = [0.1 + 0.8 * (first + move) / (ROUNDS * MOVES) for move in range(MOVES + 1)]
        places = [(box["x"] + s * box["width"], box["y"] + s * box["height"]) for s in shares]
        page.mouse.move(*places[0])
        page.mouse.down()
        page.wait_for_timeout(2 * PAUSE)
        times = []
        for place in places[1:]:
            page.wait_for_timeout(PAUSE)
            output.evaluate(WATCH, "pointermove")
            page.mouse.move(*place)
            times.append(page.evaluate("window.shown"))
        page.mouse.up()
        yield times


def typical(rounds: Iterable[list[float]]) -> float:
    """The median. A move that left the picture as it was has no time."""
    return median(taken for times in rounds for taken in times if taken)


def measure(page: Page) -> tuple[float, list[tuple[str, float]], float]:
    """The floor, each of the lab's controls, and `interact`, in milliseconds."""
    idle, lab, fresh = (page.locator(".jp-Cell-outputArea").nth(k) for k in range(3))
    fresh.locator("img").wait_for()
    page.wait_for_timeout(1000)
    controls = {
        slider.locator(".widget-label").inner_text(): presses(page, lab, slider.locator(HANDLE))
        for slider in lab.locator(".widget-slider:visible").all()
    }
    if lab.locator(".lrlib-pad").count():
        controls["*drag*"] = drags(page, lab)
    in_turn = zip(presses(page, idle, idle.locator(HANDLE)), *controls.values(), strict=False)
    floor, *times = map(typical, zip(*islice(in_turn, ROUNDS), strict=True))
    baseline = typical(islice(presses(page, fresh, fresh.locator(HANDLE)), 1))
    return floor, list(zip(controls, times, strict=True)), baseline


def main(names: list[str]) -> None:
    print("| Lab | Control | ms | Floor, ms | × floor | `interact`, ms | × sooner |")
    print("|---|---|--:|--:|--:|--:|--:|")
    slower, sooner = [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(Path(folder)) as jupyter,
        sync_playwright() as playwright,
    ):
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)
        for name in names:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            cell = f"from lrlib import labs\nlab = labs.{name}()\nlab"
            jupyter.write(f"{name}.ipynb", FLOOR, cell, INTERACT)
            jupyter.run(page, f"{name}.ipynb")
            floor, rows, baseline = measure(page)
            for label, taken in rows:
                slower.append(taken / floor)
                sooner.append(baseline / taken)
                print(
                    f"| `{name}` | {label} | {taken:.0f} | {floor:.0f} | {slower[-1]:.2f} "
                    f"| {baseline:.0f} | {sooner[-1]:.1f} |",
                    flush=True,
                )
            shut_down_kernel(page)
            page.close()
    print(f"\nAgainst the floor: median {median(slower):.2f}×, worst {max(slower):.2f}×.")
    print(f"Sooner than interact: median {median(sooner):.1f}×, worst {min(sooner):.1f}×.")


if __name__ == "__main__":
    main(sys.argv[1:] or [lab.__name__ for lab in labs.ALL])
