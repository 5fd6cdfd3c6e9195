"""Write each chapter as a PDF into build/handouts, just as a browser prints it from the site."""

import argparse
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Error, Page, sync_playwright

# isort: split
from build import ROOT, build

_HAS_PICTURES = "[...document.images].every(each => each.complete || !each.offsetParent)"
# A link to another of the site's files would name a folder of this computer.
_UNLINK = """() => document.querySelectorAll("a[href]:not([href^='#'])")
    .forEach(link => link.protocol === "file:" && link.removeAttribute("href"))"""


def write_handouts(chapters: list[Path], folder: Path, paper: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=chromium)
        except Error as error:
            sys.exit(f"The handouts need Chromium: run `playwright install chromium`.\n{error}")
        page = browser.new_page()
        for chapter in chapters:
            _print(page, chapter, pdf := folder / f"{chapter.stem}.pdf", paper)
            print(f"Wrote {pdf}")


def _print(page: Page, chapter: Path, pdf: Path, paper: str) -> None:
    page.goto(chapter.resolve().as_uri(), timeout=0)
    page.evaluate("async () => { await window.MathJax?.startup?.promise }")
    page.wait_for_function(_HAS_PICTURES)
    page.evaluate(_UNLINK)
    page.pdf(path=pdf, format=paper, outline=True, tagged=True)


def _choose(numbers: list[str], notebooks: Path, suffix: str) -> list[str]:
    chapters = {file.name.partition("_")[0]: file.stem for file in notebooks.glob(f"*{suffix}")}
    if not chapters:
        sys.exit(f"There are no chapters in {notebooks}.")
    wanted = [number.zfill(2) if number.isdigit() else number.upper() for number in numbers]
    if unknown := [number for number in wanted if number not in chapters]:
        sys.exit(f"There is no chapter {unknown[0]}. Choose from {' '.join(sorted(chapters))}.")
    return [chapters[number] for number in wanted or sorted(chapters)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", help="such as 01 04 A; all of them by default")
    parser.add_argument("--site", type=Path, help="a site that is built already, to save the time")
    parser.add_argument("--paper", choices=["A4", "Letter"], default="A4")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "build" / "handouts")
    options = parser.parse_args()
    site = options.site or ROOT / "build" / "site"
    if options.site:
        names = _choose(options.chapters, site / "notebooks", ".html")
    else:
        names = _choose(options.chapters, ROOT / "notebooks", ".ipynb")
        if status := build(ROOT, site):
            sys.exit(status)
    chapters = [site / "notebooks" / f"{name}.html" for name in names]
    write_handouts(chapters, options.output, options.paper)


if __name__ == "__main__":
    main()
