"""The site's exercises, in a browser. The site is served under a sub-path."""

import csv
import re

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from lrlib.cli import main
from tests.exercises.attempts import COURSE
from tests.site.course import CAPSTONE, FIRST, site_folder
from tests.site.sites import pages, served

RIGHT = "def odds(p):\n    return p / (1 - p)"
WRONG = "def odds(p):\n    return (1 - p) / p"
STUB = "def odds(p):\n    raise NotImplementedError"
UNSTOPPABLE = "import itertools\nsum(itertools.repeat(0))"  # no line of Python runs in this loop


class Exercise:
    def __init__(self, page, name):
        self.box = page.locator(f"#exercise-{name}")
        self.editor = page.get_by_role("textbox", name=f"Your code for {name}", exact=True)
        self.result = self.box.get_by_role("status")
        self.verdict = self.box.locator("[data-verdict]")

    def press(self, button):
        self.box.get_by_role("button", name=button).click()

    def check(self, code):
        self.editor.fill(code)
        self.press("Check")
        expect(self.box.get_by_role("progressbar")).to_be_hidden()
        return self.result.inner_text()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return site_folder(tmp_path_factory)


@pytest.fixture(scope="module")
def site(folder):
    with served(folder.parent) as address:
        yield f"{address}{folder.name}/"


@pytest.fixture
def context(browser):
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        yield context


@pytest.fixture(scope="module")
def started(browser, site):
    """One page for all the tests that need Python, which takes seconds to start."""
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        faults = []
        context.on("request", lambda asked: site in asked.url or faults.append(asked.url))
        context.on("weberror", lambda error: faults.append(error.error))
        page = context.new_page()
        page.clock.install()
        page.goto(site + FIRST)
        yield page
    assert [fault for fault in faults if not str(fault).startswith("blob:")] == []


@pytest.fixture
def chapter(started):
    started.evaluate("localStorage.clear(); dispatchEvent(new Event('storage'))")
    return started


def opened(context, address):
    page = context.new_page()
    page.goto(address)
    return page


def download(page, path):
    with page.expect_download() as coming:
        page.get_by_role("button", name="Download my answers").click()
    coming.value.save_as(path)
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return notebook


def test_a_wrong_answer_an_endless_one_and_a_right_one(chapter):
    odds, progress = Exercise(chapter, "odds"), chapter.locator("#your-progress")
    assert "press Hint" in odds.check(STUB)
    expect(odds.verdict).to_be_empty()
    assert "These are the odds against" in odds.check(WRONG)
    expect(odds.verdict).to_have_text("✗ Not yet")

    odds.editor.fill("def odds(p):\n    while True: pass")
    odds.press("Check")
    odds.press("Hint")  # the page is not frozen
    expect(odds.box.get_by_text("Hint 1 of")).to_be_visible()
    expect(odds.box.get_by_role("progressbar")).to_be_visible()
    expect(odds.result).to_contain_text("Is there a loop that never ends?")

    expect(progress).to_contain_text("This chapter: 0 of 6 passed.")
    assert "✓ Passed. odds is right" in odds.check(RIGHT)
    expect(progress).to_contain_text("This chapter: 1 of 6 passed.")
    expect(progress).to_contain_text(f"course: 1 of {len(COURSE)} passed. Go on with odds_ratio.")
    odds.editor.fill(WRONG)
    expect(odds.verdict).to_have_text("✓ Passed (changed since)")


def test_every_solution_passes(chapter):
    ask = "request => python.ask(request, document.querySelector('.exercise'))"
    for name, exercise in COURSE.items():
        reply = chapter.evaluate(ask, {"name": name, "answers": {name: exercise.source}})
        assert reply["status"] == "passed", reply


def test_an_answer_may_use_earlier_answers_and_the_chapters_names(chapter):
    Exercise(chapter, "odds").editor.fill(RIGHT)
    ratio = "def odds_ratio(p1, p0):\n    return odds(p1) / odds(p0)"
    assert "Passed" in Exercise(chapter, "odds_ratio").check(ratio)
    assert "float64" in Exercise(chapter, "predict").check("print(X.dtype)")
    # Its chapter imports sigmoid on one line with things that need pandas.
    hidden = "def hidden_layer(W, c, X):\n    return sigmoid(X @ W.T + c)"
    ask = "request => python.ask(request, document.querySelector('.exercise'))"
    reply = chapter.evaluate(ask, {"name": "hidden_layer", "answers": {"hidden_layer": hidden}})
    assert reply["status"] == "passed", reply


def test_the_readers_text_stays_text(chapter):
    odds = Exercise(chapter, "odds")
    told = odds.check("print('<i>a</i>')\ndef odds(p):\n    raise ValueError('<i>b</i>')")
    assert "<i>a</i>" in told and "<i>b</i>" in told
    assert odds.box.locator("i").count() == 0


def test_the_next_check_works_after_too_much_memory(chapter):
    odds = Exercise(chapter, "odds")
    greedy = "kept = []\ndef odds(p):\n    while True:\n        kept.append(np.empty(10**7))"
    assert "MemoryError" in odds.check(greedy)
    assert "Passed" in odds.check(f"np.empty(10**8).size\n{RIGHT}")


def test_a_loop_that_the_checker_cannot_stop_is_ended(chapter):
    odds, ratio = Exercise(chapter, "odds"), Exercise(chapter, "odds_ratio")
    odds.editor.fill(UNSTOPPABLE)
    odds.press("Check")
    expect(odds.box.get_by_text("Working…")).to_be_visible()
    ratio.press("Check")
    ratio.press("Stop")  # while it waits for its turn
    expect(ratio.result).to_have_text("Stopped.")
    expect(odds.box.get_by_text("Working…")).to_be_visible()
    chapter.clock.fast_forward("03:00")
    expect(odds.result).to_contain_text("Stopped after 3 minutes.")
    assert "Passed" in odds.check(RIGHT)


def test_the_downloaded_notebook_runs_and_is_marked(chapter, tmp_path):
    answers = {
        "odds": RIGHT,
        "odds_ratio": "def odds_ratio(p1, p0):\n    return odds(p1) / odds(p0)  # ½",
        "has_logit": "def has_logit(p)\n    return",
        "predict": "print(X.dtype)\ndef predict(w, b, X):\n    return X @ w + b >= 0",
    }
    for name, code in answers.items():
        Exercise(chapter, name).editor.fill(code)
    chapter.evaluate("localStorage['lrlib.code.removed'] = 'def removed(): return 7'")
    notebook = download(chapter, tmp_path / "class" / "mine.ipynb")

    NotebookClient(notebook, timeout=300).execute(cwd=tmp_path)
    shown = str([cell.get("outputs") for cell in notebook.cells])
    assert set(re.findall(r"(\w+) is right on all", shown)) == {"odds", "odds_ratio", "predict"}
    assert "float64" in shown and notebook.cells[-1].source == "def removed(): return 7"

    homework, marks = str(tmp_path / "homework.ipynb"), tmp_path / "marks.csv"
    main(["homework", "01", "-o", homework])
    main(["mark", homework, str(tmp_path / "class"), "-o", str(marks)])
    (row,) = csv.DictReader(marks.read_text("utf-8-sig").splitlines())
    assert [row[name] for name in answers] == ["1", "1", "0", "1"]


def test_python_loads_when_needed_and_again_after_a_failure(context, site, tmp_path):
    """With storage blocked, too: the reader is told, and can still check and download."""
    context.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked') } })"
    )
    held = []
    context.route("**/numpy.zip*", lambda route: held.append(route))
    context.on("request", lambda request: asked.append(request.url))
    asked = []
    page = opened(context, site + FIRST)
    odds = Exercise(page, "odds")
    odds.editor.fill(RIGHT)
    expect(odds.box.get_by_role("alert")).to_contain_text("not saving your work")
    odds.press("Hint")
    odds.press("Solution")
    assert not [address for address in asked if "/runtime/" in address]

    for end, told in [("Stop", "Stopped."), ("fail", "Python could not be downloaded.")]:
        odds.press("Check")
        expect(odds.box).to_contain_text(re.compile(r"Downloading Python: 1\d of \d\d MB"))
        assert 0 < odds.box.get_by_role("progressbar").evaluate("bar => bar.value") < 1
        odds.press("Stop") if end == "Stop" else held[-1].abort()
        expect(odds.result).to_contain_text(told)
    context.unroute_all(behavior="ignoreErrors")
    assert "Passed" in odds.check(RIGHT)
    assert download(page, tmp_path / "mine.ipynb").cells[-1].source.startswith(RIGHT)


def test_work_survives_a_reload_and_shows_in_other_tabs_and_chapters(chapter, site):
    Exercise(chapter, "odds").check(RIGHT)
    with opened(chapter.context, site + FIRST) as tab:
        odds = Exercise(tab, "odds")
        expect(odds.editor).to_have_value(RIGHT)
        expect(odds.verdict).to_have_text("✓ Passed")
        odds.editor.fill(WRONG)
        expect(Exercise(chapter, "odds").editor).to_have_value(WRONG)
        tab.reload()
        expect(odds.editor).to_have_value(WRONG)
        tab.goto(site + CAPSTONE)
        expect(tab.locator("#your-progress")).to_contain_text("The whole course: 1 of")
        tab.locator("#your-progress").get_by_role("link", name="odds_ratio", exact=True).click()
        tab.wait_for_url(f"**/{FIRST}#exercise-odds_ratio")


def test_a_new_edition_keeps_answers_and_replaces_untouched_stubs(context, site, folder):
    page = opened(context, site + FIRST)
    odds, sigmoid = Exercise(page, "odds"), Exercise(page, "sigmoid")
    odds.editor.fill(RIGHT)
    expect(odds.box.get_by_text("has changed since")).to_be_hidden()
    edition = (folder / FIRST).read_text("utf-8").replace("raise NotImplementedError", "pass")
    page.route(f"**/{FIRST}", lambda route: route.fulfill(body=edition, content_type="text/html"))
    page.reload()
    expect(odds.editor).to_have_value(RIGHT)
    expect(odds.box.get_by_text("has changed since")).to_be_visible()
    expect(sigmoid.editor).to_have_value("def sigmoid(z):\n    pass")


def test_starting_again_loses_nothing_unasked(context, site):
    page = opened(context, site + FIRST)
    odds = Exercise(page, "odds")
    odds.editor.fill(RIGHT)
    odds.press("Start again")
    page.reload()
    expect(odds.editor).to_have_value(STUB)
    odds.editor.fill(WRONG)
    odds.press("Start again")  # it asks, and Playwright says no
    for code in (RIGHT, WRONG):
        odds.press("Bring back my other code")
        expect(odds.editor).to_have_value(code)


def test_full_storage_is_reported_and_the_page_asks_before_it_closes(context, site):
    page = opened(context, site + FIRST)
    page.evaluate("""() => {
        for (let size = 2 ** 22; size >= 1; size /= 2)
            try { localStorage[size] = "x".repeat(size) } catch {}
    }""")
    odds = Exercise(page, "odds")
    odds.editor.click()
    odds.editor.fill(RIGHT)
    expect(odds.box.get_by_role("alert")).to_be_visible()
    with page.expect_event("dialog") as asking:
        page.close(run_before_unload=True)
    assert asking.value.type == "beforeunload"


def test_the_keyboard_indents_and_can_leave(context, site):
    page = opened(context, site + FIRST)
    odds, keys = Exercise(page, "odds"), page.keyboard
    check = odds.box.get_by_role("button", name="Check")
    odds.editor.focus()
    keys.press("Tab")  # on the way through the page
    expect(check).to_be_focused()
    for key in ("Shift+Tab", "ControlOrMeta+a"):
        keys.press(key)
    keys.type("def odds(p):\nif p:\nq = 1\n")
    for key in ("Backspace", "a", "Enter", "Shift+Tab", "b", "Enter", "Tab", "c"):
        keys.press(key)
    typed = "def odds(p):\n    if p:\n        q = 1\n    a\nb\n    c"
    expect(odds.editor).to_have_value(typed)
    for key in ("ControlOrMeta+a", "Tab"):
        keys.press(key)
    expect(odds.editor).to_have_value(re.sub("(?m)^", "    ", typed))
    for key in ("ControlOrMeta+z", "Escape", "Tab"):
        keys.press(key)
    expect(odds.editor).to_have_value(typed)
    expect(check).to_be_focused()


def test_a_page_opened_as_a_file_gives_hints_and_says_why_it_cannot_check(context, folder):
    odds = Exercise(opened(context, (folder / FIRST).as_uri()), "odds")
    assert "python -m http.server" in odds.check(WRONG)
    for hint in COURSE["odds"].hints:
        expect(odds.box).not_to_contain_text(hint)
        odds.press("Hint")
        expect(odds.box).to_contain_text(hint)
    expect(odds.box).not_to_contain_text("p / (1 - p)")
    odds.press("Solution")
    expect(odds.box).to_contain_text(COURSE["odds"].source)


def test_every_exercise_has_an_editor_and_no_page_has_the_builders_verdicts(folder):
    html = "".join((folder / name).read_text("utf-8") for name in pages(folder, "notebooks/*.html"))
    assert sorted(re.findall(r'<textarea id="code-(\w+)"', html)) == sorted(COURSE)
    frozen = r"Not attempted|unattempted|Run hint|\d of \d+ passed|>Pass the capstone"
    assert not re.findall(frozen, html)
    licences = {file.stem for file in folder.glob("_static/exercises/runtime/licences/*")}
    assert licences >= {"Pyodide", "Python", "NumPy"}
