"""Chapters on paper. Poppler, which knows nothing of the site, reads the PDFs."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from tests.exercises.attempts import COURSE
from tests.site.course import FIRST, site_folder
from tests.site.sites import DOCS, pages, served, visit

WIDTH = 680  # A4 less its margins, in CSS pixels
CLIPPED = """() => [...document.querySelectorAll("article *")]
    .filter(part => part.checkVisibility() && !part.closest("svg *, mjx-assistive-mml"))
    .filter(part => part.getBoundingClientRect().right > innerWidth + 1
        || getComputedStyle(part).overflowX != "visible" && part.scrollWidth > part.clientWidth + 1)
    .map(part => part.outerHTML.slice(0, 200))"""
SIZES = "pictures => pictures.map(each => `${each.naturalWidth} ${each.naturalHeight}`)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return site_folder(tmp_path_factory)


@pytest.fixture(scope="module")
def site(folder):
    with served(folder) as address:
        yield address


def poppler(tool, *arguments):
    if not shutil.which(tool):
        stop = pytest.fail if os.environ.get("LRLIB_NO_SKIP") else pytest.skip
        stop(f"{tool} is not on PATH. It comes with Poppler.")
    return subprocess.run([tool, *arguments], capture_output=True, encoding="utf-8").stdout


def handouts(*arguments):
    command = [sys.executable, DOCS / "handouts.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_nothing_is_wider_than_the_paper(page, site, folder):
    page.set_viewport_size({"width": WIDTH, "height": 1000})
    page.emulate_media(media="print")
    for name in pages(folder, "notebooks/*.html"):
        visit(page, site + name)
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert page.evaluate(CLIPPED) == [], name


def test_the_command_and_the_browser_print_the_same_clean_handout(page, site, folder, tmp_path):
    done = handouts("1", "--site", folder, "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    (written,) = tmp_path.iterdir()

    page.emulate_media(color_scheme="dark")
    visit(page, site + FIRST)
    page.locator("#code-odds").fill("my own attempt")
    page.wait_for_function(
        "[...document.images].every(each => each.complete || !each.offsetParent)"
    )
    page.pdf(path=(printed := tmp_path / "printed.pdf"), format="A4")
    assert page.locator("article details[open]").count() == 0
    assert page.locator("html").get_attribute("data-theme") == "dark"

    text = poppler("pdftotext", written, "-")
    assert poppler("pdftotext", printed, "-") == text
    for unwanted in ("Not attempted", "passed", "Your code for", "Search", "Previous", "Contents"):
        assert unwanted not in text
    chapter, solutions = "".join(text.split()).split("Solutionstotheexercises")
    folded = page.locator("article details:not(.on-screen *) > p").all_text_contents()
    words = set(re.findall("[a-z]{6,}", " ".join(folded)))
    assert words and {word for word in words if word not in chapter} == set()
    for exercise in (each for each in COURSE.values() if each.notebook == 1):
        source = "".join(exercise.source.split())
        assert f"def{exercise.name}(" in chapter and source not in chapter and source in solutions

    shown = page.locator("article img:visible").evaluate_all(SIZES)
    for pdf in (written, printed):
        listed = re.findall(r" image +(\d+) +(\d+)", poppler("pdfimages", "-list", pdf))
        assert shown and Counter(shown) <= Counter(map(" ".join, listed))
    assert b"file:" not in written.read_bytes()


def test_an_unknown_chapter_is_refused_before_anything_is_built():
    done = handouts("1", "99")
    assert done.returncode and "There is no chapter 99" in done.stderr
