"""The site in a browser: a small one built here, or the built one that LRLIB_SITE names."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tests.site.sites import build, built, pages, served, visit

FIRST = r"""# The sigmoid

Inline $\sigma(z)$, and a formula too wide for a phone:

$$ a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t + u + v $$

<details><summary>Answer</summary>

It is $\boldsymbol{w}$.

</details>

Next: [the second](02_second.ipynb).
"""
CODE = [
    "import lrlib\nlrlib.labs.sigmoid_curve()",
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
    for name in ["index.html", *pages(folder, "notebooks/*.html"), *pages(folder, "docs/*.html")]:
        visit(page, site + name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        assert page.locator("article img:not([alt]), article img[alt='']").count() == 0, name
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


def test_every_slider_moves_and_frames_load_when_needed(page, site, folder):
    frames, moved = [], 0
    page.on("request", lambda request: request.url.endswith(".jpg") and frames.append(request.url))
    for name in pages(folder, "notebooks/*.html"):
        frames.clear()
        visit(page, site + name)
        labs = page.locator(".lab").all()
        assert len(set(frames)) <= len(labs)
        for lab in labs:
            slider, picture = lab.get_by_role("slider"), lab.locator("img")
            opening, words = picture.get_attribute("src"), lab.text_content()
            slider.press("End" if slider.input_value() == "0" else "Home")
            expect(picture).not_to_have_attribute("src", opening)
            picture.scroll_into_view_if_needed()
            assert picture.evaluate("async p => { await p.decode(); return p.naturalWidth }") > 1000
            assert lab.text_content() != words
            moved += 1
    assert moved >= 1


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


def test_a_broken_link_fails_the_build(tmp_path):
    notebooks = {"01_first.ipynb": [new_markdown_cell("# First")]}
    result = build(tmp_path, "# lrlib\n\n[Start](notebooks/gone.ipynb)", notebooks)
    assert result.returncode != 0 and "gone.ipynb" in result.stderr
    assert not (tmp_path / "out").exists()
