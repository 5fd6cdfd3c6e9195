"""The site in a browser: a small one built here, or the built one that LRLIB_SITE names."""

import io
import json

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image, ImageColor, ImageOps
from playwright.sync_api import expect

from lrlib import labs, plots
from lrlib.plots.canvas import DPI
from tests.site.sites import build, built, pages, served, visit

FIRST = r"""# The sigmoid

Inline $\sigma(z)$, and a formula too wide for a phone:

$$ a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t + u + v $$

<details><summary>Answer</summary>

It is $\boldsymbol{w}$.

</details>

Next: [the second](02_second.ipynb).
"""
NEW_LAB = """
def scene(figure, side):
    ax = figure.subplots(subplot_kw={"xlim": (-4, 4), "title": side})
    return lambda step: lrlib.plots.dot(ax, step if side == "right" else -step, 0.5) or "</script>"

labs.Lab("A dot.", scene, step=labs.player("step", 3, 1), side=labs.Choice("side", SIDES, "left"))
"""
FLIGHT = "Drag the flight"
SCALES = """pictures => Promise.all(pictures.map(async picture => {
    picture.loading = "eager";
    await picture.decode();
    return picture.width / picture.naturalWidth }))"""
CODE = [
    "import lrlib\nfrom lrlib import labs\nSIDES = 'left', 'right'\nlabs.influence()",
    NEW_LAB,
    "lrlib.datasets.penguins().head()",
    "from lrlib.plots.canvas import chart\nwith chart('A \"line\" <b>') as ax: ax.plot([0, 1])",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    notebooks = {
        "01_first.ipynb": [new_markdown_cell(FIRST), *map(new_code_cell, CODE)],
        "02_second.ipynb": [new_markdown_cell("# The second")],
    }
    return built(tmp_path_factory, notebooks)


@pytest.fixture(scope="module")
def site(folder):
    with served(folder) as address:
        yield address


def test_every_page_fits_a_phone_and_asks_nothing_of_other_hosts(page, site, folder):
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page.route(lambda address: not address.startswith(site), refuse)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("response", lambda reply: reply.status < 400 or faults.append(reply.url))
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")  # which likes to put a margin round pictures
    for name in ["index.html", *pages(folder, "notebooks/*.html"), *pages(folder, "docs/*.html")]:
        visit(page, site + name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        for link in page.locator(".prev-next-info").all():  # which the page would cut off
            assert link.evaluate("link => link.getBoundingClientRect().right") <= 360, name
        unnamed = "article img:not([alt]), article img[alt='']:not([aria-hidden])"
        assert page.locator(unnamed).count() == 0, name
        figures = page.locator("article img:is(.picture, .lab-background):visible")
        for scale in figures.evaluate_all(SCALES):
            assert scale * 12 / 72 * DPI >= 11, f"12-point type is under 11 px in {name}"
        assert faults == [], name


def test_all_the_maths_is_typeset(page, site, folder):
    formulas = 0
    for name in pages(folder, "notebooks/*.html"):
        visit(page, site + name)
        formulas += page.locator("article .math mjx-container").count()
        untypeset = "article .math:not(:has(mjx-container)), [data-mjx-error], [fill=red]"
        assert page.locator(untypeset).all_text_contents() == [], name
        prose = page.locator("article").evaluate(
            "a => { a.querySelectorAll('.cell, code, pre, .math').forEach(e => e.remove());"
            " return a.textContent }"
        )
        assert "\\" not in prose and "$$" not in prose, name
    assert formulas >= 3


def test_every_control_moves_its_lab_and_frames_load_when_needed(page, site, folder):
    fetched, moved = set(), 0
    page.on("request", lambda request: fetched.add(request.url.removeprefix(site + "notebooks/")))
    for name in pages_with(folder, 'class="lab-controls"'):
        fetched.clear()
        visit(page, site + name)
        for lab in page.locator(".lab").all():
            frames = json.loads(lab.locator("script").text_content())["frames"]
            addresses = {address for _, address, _ in frames}
            assert len(fetched & addresses) == 1, name
            assert all((folder / "notebooks" / address).is_file() for address in addresses)
            address = frame_of(lab).get_attribute("src")
            scene = lab.locator(".lab-scene").evaluate_all("all => all.findIndex(s => !s.hidden)")
            opening = lab.locator(".lab-scene").nth(scene).locator(f".lab-wide [src='{address}']")
            for field in lab.locator("[name]").all():
                field.press("End" if field.input_value() == "0" else "Home")
                expect(opening).to_be_hidden()
                lab.locator(".lab-reset").dispatch_event("click")
                expect(opening).to_be_visible()
                moved += 1
    assert moved >= 4


def pages_with(folder, html):
    names = pages(folder, "notebooks/*.html")
    return [name for name in names if html in (folder / name).read_text(encoding="utf-8")]


def lab_with(page, site, folder, html):
    visit(page, site + pages_with(folder, html)[0])
    return next(lab for lab in page.locator(".lab").all() if html in lab.inner_html())


def frame_of(lab):
    return lab.locator(".lab-scene:not([hidden]) .lab-wide .lab-frame")


def screenshot(element):
    return Image.open(io.BytesIO(element.screenshot())).convert("RGB")


@pytest.fixture(scope="module")
def influence():
    return labs.influence()


def type_into(lab, label, text):
    lab.get_by_label(f"Type {label}").fill(text)
    lab.get_by_label(f"Type {label}").press("Enter")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_lab_shows_what_jupyter_shows(page, site, folder, influence, theme):
    page.emulate_media(color_scheme=theme)
    lab = lab_with(page, site, folder, FLIGHT)
    type_into(lab, "°F", "40")
    lab.get_by_role("slider", name="damage").press("Home")
    right = influence.render(temperature=40, damage=0)
    expect(lab.get_by_role("status")).to_have_text(right.readout)
    seen = ImageOps.autocontrast(screenshot(lab.locator(".lab-picture")))  # dark dims it

    def gap(frame):
        pair = seen, Image.open(io.BytesIO(frame.jpeg))
        ours, theirs = (np.array(each.resize((100, 40), Image.BOX), float) for each in pair)
        return np.abs(ours - theirs).mean()

    others = influence.render(temperature=40, damage=1), influence.render(temperature=50, damage=0)
    assert gap(right) < min(4, *map(gap, others))


@pytest.mark.parametrize("width", [360, 1280])
def test_the_ring_follows_a_drag(page, site, folder, influence, width):
    page.set_viewport_size({"width": width, "height": 740})
    lab = lab_with(page, site, folder, FLIGHT)
    pad = lab.locator(".lab-pad:visible")
    pad.hover()
    box = pad.bounding_box()
    across, down = (50 - 38) / (92 - 38), 1.12 / (1.12 + 0.26)  # from the panel's limits
    page.mouse.down()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    page.mouse.up()
    readout = influence.render(temperature=50, damage=0).readout
    expect(lab.get_by_role("status")).to_have_text(readout)
    pixels = np.array(screenshot(pad), float)
    ring = np.argwhere(np.abs(pixels - ImageColor.getrgb(plots.PURPLE)).max(axis=2) < 30)
    assert np.median(ring, axis=0) / pixels.shape[:2] == pytest.approx([down, across], abs=0.05)


def test_a_lab_never_keeps_a_picture_of_other_values(page, site, folder, influence):
    lab = lab_with(page, site, folder, FLIGHT)
    slider, readout = lab.get_by_role("slider", name="°F"), lab.get_by_role("status")
    waiting = []
    page.route("**/pictures/*", lambda route: waiting.append(route))
    with page.expect_request("**/pictures/*"):
        slider.press("Home")
    expect(frame_of(lab)).to_have_css("opacity", "0")
    for route in waiting:
        route.abort()
    expect(readout).to_contain_text("did not load")
    expect(frame_of(lab)).to_be_hidden()
    page.unroute("**/pictures/*")
    slider.press("End")
    expect(readout).to_have_text(influence.render(temperature=90).readout)
    expect(frame_of(lab)).to_be_visible()
    type_into(lab, "°F", "<b>")
    expect(readout).to_contain_text("For °F, type a value from 40 to 90.")
    page.goto(site)
    for come_back in page.go_back, page.reload:
        come_back()
        degrees = float(slider.get_attribute("aria-valuetext"))
        assert degrees == 40 + int(slider.input_value())
        expect(readout).to_have_text(influence.render(temperature=degrees).readout)


def test_play_runs_to_the_last_step_and_stops(page, site, folder):
    lab = lab_with(page, site, folder, "lab-play")
    slider = lab.get_by_role("slider", name="step")
    slider.press("End")
    slider.press("ArrowLeft")
    lab.get_by_role("button", name="Play").press("Enter")
    expect(slider).to_have_value(slider.get_attribute("max"))
    expect(lab.get_by_role("button", name="Play")).to_be_visible()


def test_a_lab_prints_its_values_and_its_picture_but_no_controls(page, site, folder):
    page.set_viewport_size({"width": 360, "height": 740})
    lab = lab_with(page, site, folder, FLIGHT)
    lab.get_by_role("slider", name="°F").press("End")
    page.emulate_media(media="print")
    expect(lab.locator(".lab-printed:visible")).to_have_text(["90", "1"])
    expect(lab.locator("input:visible, button:visible, .lab-narrow:visible")).to_have_count(0)
    for picture in lab.locator("img:visible").all():
        expect(picture).to_have_js_property("naturalWidth", 1600)
    assert frame_of(lab).bounding_box()["width"] == pytest.approx(lab.bounding_box()["width"])


def test_an_answer_unfolds_and_a_link_leads_to_the_next_notebook(page, site, folder):
    visit(page, site + pages(folder, "notebooks/01_*.html")[0])
    answer = page.locator("article details").first
    expect(answer.locator("p").first).to_be_hidden()
    answer.locator("summary").click()
    expect(answer.locator("p").first).to_be_visible()
    page.locator("article a[href^='02_']").first.click()
    page.wait_for_url("**/notebooks/02_*.html*")


def test_the_menu_opens_on_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(site)
    page.locator(".primary-toggle:visible").click()
    page.locator("nav.bd-links a[href^='notebooks/02_']").click()
    page.wait_for_url("**/notebooks/02_*.html")


def test_search_finds_a_notebook(page, site):
    page.goto(site)
    page.locator(".search-button__button:visible").first.click()
    page.keyboard.type("sigmoid")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?q=sigmoid")
    expect(page.locator("#search-results a[href*='notebooks/01_']").first).to_be_visible()


@pytest.mark.parametrize(
    "cell",
    [
        new_markdown_cell("[Next](gone.ipynb)"),
        new_code_cell("import IPython\nIPython.display.HTML('<a href=gone.ipynb>Next</a>')"),
    ],
    ids=["in the text", "in an output"],
)
def test_a_broken_link_fails_the_build(tmp_path, cell):
    result = build(tmp_path, "# lrlib", {"01_first.ipynb": [new_markdown_cell("# First"), cell]})
    assert result.returncode != 0 and "gone.ipynb" in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_text_that_names_a_value_out_of_reach_fails_the_build(tmp_path):
    cells = [
        new_markdown_cell("# First\n\n**Predict.** What happens at $w = -2.1$?"),
        new_code_cell("from lrlib import labs\nlabs.sigmoid_curve()"),
    ]
    result = build(tmp_path, "# lrlib", {"01_first.ipynb": cells})
    assert result.returncode != 0 and "the site lacks: w = -2.1." in result.stderr
