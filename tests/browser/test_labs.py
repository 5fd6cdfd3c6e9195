import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import command, shut_down_kernel, slider

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def picture(lab):
    """The pixels on show, once they have loaded."""
    return lab.locator("img").evaluate(
        """async image => {
            await image.decode();
            const canvas = document.createElement("canvas");
            canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
            return canvas.toDataURL();
        }"""
    )


def drag_and_watch(page, lab, label, pixels=60):
    """The picture must change while the mouse button is still down, and must not move."""
    handle = slider(lab, label).locator(".noUi-handle")
    handle.hover()
    before, place, box = picture(lab), lab.locator("img").bounding_box(), handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + pixels, box["y"] + box["height"] / 2, steps=5)
    page.wait_for_timeout(300)
    for _ in range(300):
        if picture(lab) != before:
            break
        page.wait_for_timeout(100)
    assert picture(lab) != before
    assert lab.locator("img").bounding_box() == place
    page.mouse.up()


def open_lab(jupyter, page, name, source):
    jupyter.write(name, f"from lrlib import labs\n{source}")
    jupyter.run(page, name)
    lab = page.locator(".lrlib-lab")
    lab.locator("img").wait_for(state="attached")
    return lab


def test_dragging_C_learning_rate_and_l1_ratio_changes_the_picture(jupyter, page):
    lab = open_lab(jupyter, page, "versus.ipynb", "labs.versus()")
    opening = lab.inner_text()
    for label in ("C", "learning rate", "l1_ratio"):
        drag_and_watch(page, lab, label)
    assert lab.inner_text() != opening
    lab.get_by_role("button", name="Reset").click()
    expect(lab).to_have_text(opening, use_inner_text=True)


def test_the_player_and_the_scaling_switch(jupyter, page):
    lab = open_lab(jupyter, page, "rate.ipynb", "labs.learning_rate()")
    lab.get_by_role("button", name="off").click()
    expect(lab).to_contain_text("does not settle")
    lab.locator(".widget-play button").first.click()
    expect(lab).not_to_contain_text("epoch 50:")
    expect(lab).to_contain_text("epoch 50:")


def test_an_error_in_the_readers_trainer_shows_with_its_line(jupyter, page):
    trainer = (
        "def train(w, b, X, y, rate, epochs):\n"
        "    assert rate <= 1, 'too quick'\n"
        "    return [(w, b)]\n"
        "labs.learning_rate(train)"
    )
    lab = open_lab(jupyter, page, "mine.ipynb", trainer)
    slider(lab, "learning rate").locator(".noUi-handle").press("ArrowRight")
    expect(lab).to_contain_text("AssertionError: too quick")
    expect(lab).to_contain_text("assert rate <= 1")


def test_a_saved_notebook_reopens_with_the_still(jupyter, page):
    open_lab(jupyter, page, "saved.ipynb", "labs.sigmoid_curve()")
    command(page, "docmanager:save")
    shut_down_kernel(page)
    (output,) = json.loads((jupyter.root / "saved.ipynb").read_bytes())["cells"][0]["outputs"]
    assert set(output["data"]) == {"image/png", "text/plain"}
    jupyter.open(page, "saved.ipynb")
    expect(page.locator(".jp-RenderedImage img")).to_be_visible()


def test_an_uploaded_file_reaches_the_sliders_and_the_cells_below(jupyter, page, tmp_path):
    rows = [
        f"{k % 7},{k % 3}; {('<b>rot</b>', '绿', 'blau')[k % 3]};{'ja' if k % 7 > 2 else 'nein'}"
        for k in range(60)
    ]
    file = tmp_path / "meine Daten.csv"
    file.write_text("\n".join(["Größe;Farbe;gut", *rows]), encoding="utf-16")
    lab = open_lab(jupyter, page, "upload.ipynb", "mine = labs.your_data()\nmine")
    with page.expect_file_chooser() as chooser:
        lab.get_by_role("button", name="Upload").click()
    chooser.value.set_files(file)
    expect(lab).to_contain_text("60 rows and 3 columns. Now choose the target")
    lab.locator("select").select_option(label="gut")
    expect(lab).to_contain_text("Farbe = 绿")
    expect(lab).to_contain_text("in validation")
    drag_and_watch(page, lab, "C", pixels=-60)
    answer = page.evaluate(
        """async () => {
            const kernel = window.jupyterapp.shell.currentWidget.sessionContext.session.kernel;
            const asked = {code: "", user_expressions: {chosen: "mine.target, len(mine.table)"}};
            return (await kernel.requestExecute(asked).done).content.user_expressions.chosen.data;
        }"""
    )
    assert answer["text/plain"] == "('gut', 60)"


MISFITS = """() => {
    const cells = [...document.querySelectorAll(".jp-deck-mod-onscreen")];
    const frame = document.querySelector(".jp-WindowedPanel-outer").getBoundingClientRect();
    const top = Math.max(frame.top, 0) - 1, bottom = Math.min(frame.bottom, innerHeight) + 1;
    const outside = cells.map(cell => cell.getBoundingClientRect())
        .filter(box => box.top < top || box.bottom > bottom);
    const cut = cells
        .flatMap(cell => [...cell.querySelectorAll(".jp-MarkdownOutput, .cm-scroller")])
        .filter(part => part.clientWidth && part.scrollWidth > part.clientWidth + 3);
    return cells.length ? outside.length + cut.length : 1;
}"""


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)], ids=str)
def test_slides_fit_and_a_slider_moves_inside_one(jupyter, page, size):
    name = Path(shutil.copy(NOTEBOOKS / "04_trainer_from_scratch.ipynb", jupyter.root)).name
    cells = json.loads((NOTEBOOKS / name).read_bytes())["cells"]
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    jupyter.run(page, name)
    page.locator(".lrlib-lab img").nth(1).wait_for(state="attached")
    page.evaluate("window.jupyterapp.shell.currentWidget.content.activeCellIndex = 0")
    command(page, "deck:start")
    page.evaluate("document.querySelectorAll('details').forEach(answer => answer.open = true)")
    moved = 0
    for cell in cells:
        page.wait_for_function(f"() => ({MISFITS})() === 0", timeout=20_000)
        if "".join(cell["source"]).startswith("labs."):
            lab = page.locator(".jp-deck-mod-onscreen .lrlib-lab")
            drag_and_watch(page, lab, "learning rate", pixels=-60)
            moved += 1
        command(page, "deck:forward")
    assert moved == 2
    shut_down_kernel(page)
