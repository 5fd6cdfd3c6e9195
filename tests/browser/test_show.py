import json
import shutil
from pathlib import Path

import nbformat
from playwright.sync_api import expect

from tests.browser.jupyter import click_track, command, drag_and_watch, shut_down_kernel, slider

ROOT = Path(__file__).parents[2]
NOTEBOOK = "window.jupyterapp.shell.currentWidget.content"
IN_SIGHT = f"{NOTEBOOK}.widgets.flatMap((cell, k) => cell.node.offsetHeight ? [k] : [])"
FITS = """() => {
    const frame = document.querySelector(".lrlib-showing .jp-WindowedPanel-outer");
    const cut = [...frame.querySelectorAll(".jp-MarkdownOutput, .cm-scroller")]
        .filter(part => part.clientWidth && part.scrollWidth > part.clientWidth + 3);
    const { top, bottom, width } = frame.getBoundingClientRect();
    const fills = top === 0 && bottom <= innerHeight && width === innerWidth;
    return fills && frame.scrollHeight <= frame.clientHeight && !cut.length;
}"""


def slides_in(file):
    """The places of the cells of each slide."""
    slides = []
    for place, cell in enumerate(json.loads(file.read_bytes())["cells"]):
        kind = cell["metadata"]["slideshow"]["slide_type"]
        slides += [[]] * (kind == "slide")
        if kind != "skip":
            slides[-1].append(place)
    return slides


def start_show(page, place):
    page.evaluate(f"{NOTEBOOK}.activeCellIndex = {place}")
    page.locator("[data-command='lrlib:show']").click()


def test_every_press_turns_to_the_next_slide_which_fits_and_its_lab_is_live(jupyter, page):
    file = Path(shutil.copy(ROOT / "notebooks" / "04_trainer_from_scratch.ipynb", jupyter.root))
    slides = slides_in(file)
    jupyter.run(page, file.name)
    start_show(page, 0)
    rate_labs = 0
    for number, slide in enumerate(slides):
        page.wait_for_function(FITS)
        assert page.evaluate(IN_SIGHT) == slide
        lab = page.locator(".lrlib-on-slide .lrlib-lab")
        if slider(lab, "learning rate").count():
            rate_labs += 1
            drag_and_watch(page, lab, "learning rate", pixels=-60)
            rate = slider(lab, "learning rate").get_by_role("textbox")
            lab.get_by_role("button", name="Reset").click()
            expect(rate).to_have_value("1")
            click_track(slider(lab, "learning rate"), 0.1)
            expect(rate).not_to_have_value("1")
            clicked = rate.input_value()
            page.keyboard.press("ArrowRight")
            expect(rate).not_to_have_value(clicked)
            assert page.evaluate(IN_SIGHT) == slide
            page.keyboard.press("PageDown")
        else:
            page.keyboard.press(["PageDown", "Space", "ArrowRight"][number % 3])
    assert rate_labs >= 2

    page.set_viewport_size({"width": 1920, "height": 1080})
    for number, slide in enumerate(slides[-2:0:-1]):
        page.keyboard.press(["PageUp", "Shift+Space", "ArrowLeft"][number % 3])
        page.wait_for_function(FITS)
        assert page.evaluate(IN_SIGHT) == slide

    cells = page.evaluate(f"{NOTEBOOK}.widgets.length")
    page.keyboard.press("b")  # which a clicker sends to blank the screen
    page.keyboard.press("Escape")
    expect(page.locator(".lrlib-showing")).to_have_count(0)
    assert page.evaluate(f"{NOTEBOOK}.activeCellIndex") == slides[1][0]
    expect(page.locator(".jp-Cell.jp-mod-active")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("[data-command='lrlib:show']")).to_be_visible()
    assert page.evaluate(f"{NOTEBOOK}.widgets.length") == cells

    # The keys are JupyterLab's again.
    expect(page.locator(".jp-Cell.jp-mod-active")).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.wait_for_function(f"{NOTEBOOK}.activeCellIndex === {slides[1][0] + 1}")
    page.keyboard.press("b")
    page.wait_for_function(f"{NOTEBOOK}.widgets.length === {cells + 1}")
    shut_down_kernel(page)


def test_a_first_edition_copy_presents_with_a_section_folded(jupyter, page):
    old = ROOT / "tests" / "first_edition" / "04_trainer_from_scratch.json"
    shutil.copy(old, jupyter.root / "old.ipynb")
    jupyter.open(page, "old.ipynb")
    command(page, "notebook:collapse-all-headings")
    start_show(page, 0)
    for slide in slides_in(old):
        page.wait_for_function(FITS)
        assert page.evaluate(IN_SIGHT) == slide
        page.keyboard.press("PageDown")
    shut_down_kernel(page)


def test_fragments_a_tall_slide_and_a_cell_that_is_edited_in_the_show(jupyter, page):
    new = nbformat.v4
    cells = [
        (new.new_markdown_cell("# One"), "slide"),
        (new.new_markdown_cell("a note"), "notes"),
        (new.new_code_cell("6"), "fragment"),
        (new.new_markdown_cell("line\n\n" * 30 + "the foot"), "subslide"),
    ]
    jupyter.write("own.ipynb")
    book = nbformat.read(jupyter.root / "own.ipynb", 4)
    for cell, kind in cells:
        cell.metadata.slideshow = {"slide_type": kind}
        book.cells.append(cell)
    nbformat.write(book, jupyter.root / "own.ipynb")
    jupyter.open(page, "own.ipynb")
    start_show(page, 1)
    assert page.evaluate(IN_SIGHT) == [0]
    page.keyboard.press("Space")
    page.locator(".jp-CodeCell .cm-content").click()
    page.keyboard.type(" * 7")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-OutputArea-output")).to_have_text("42")
    assert page.evaluate(IN_SIGHT) == [0, 2]

    # A long line shrinks the code, and not its result.
    code, result = (
        page.locator(".jp-CodeCell .cm-content"),
        page.locator(".jp-OutputArea-output pre"),
    )
    large = result.evaluate("part => getComputedStyle(part).fontSize")
    expect(code).to_have_css("font-size", large)
    code.fill("# " + "long " * 18 + "\n6 * 7")
    expect(code).not_to_have_css("font-size", large)
    page.wait_for_function(FITS)
    expect(result).to_have_css("font-size", large)
    page.keyboard.press("PageDown")
    expect(page.get_by_text("the foot")).not_to_be_in_viewport()
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect(page.get_by_text("the foot")).to_be_in_viewport()
    shut_down_kernel(page)
