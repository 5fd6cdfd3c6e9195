"""Time from a press of Check on the site to its verdict, under Chromium. Build the site first.

python -m benchmarks.site_check [SITE]
"""

import shutil
import sys
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from tests.browser.jupyter import QUIET_CHROMIUM
from tests.exercises.attempts import COURSE
from tests.site.course import CAPSTONE, FIRST
from tests.site.sites import served, visit

RUNS = 5
PRESS = """box => new Promise(resolve => {
    const [busy, start] = [box.querySelector(".exercise-busy"), performance.now()];
    new MutationObserver(() => busy.hidden && resolve((performance.now() - start) / 1000))
        .observe(busy, { attributes: true });
    box.querySelector("[data-do=check]").click();
})"""


def seconds(page: Page, name: str, code: str | None = None) -> float:
    box = page.locator(f"#exercise-{name}")
    box.locator("textarea").fill(code or COURSE[name].source)
    taken = box.evaluate(PRESS)
    assert ("Not yet" if code else "Passed") in box.get_by_role("status").inner_text()
    return taken


def one_reader(page: Page, site: str) -> dict[str, float]:
    visit(page, site + FIRST)
    times = {
        "The first check": seconds(page, "odds"),
        "A later check, right": seconds(page, "sigmoid"),
        "A later check, wrong": seconds(page, "odds", "def odds(p):\n    return p + 2"),
    }
    visit(page, site + CAPSTONE)
    return times | {
        "The first check in another chapter": seconds(page, "predict_proba"),
        "The capstone": seconds(page, "fit_elastic_net"),
    }


def main(folder: Path) -> None:
    readers = []
    with served(folder) as site, sync_playwright() as playwright:
        for _ in range(RUNS):  # each in a new browser, with an empty cache
            chromium = shutil.which("chromium")
            with playwright.chromium.launch(
                executable_path=chromium, args=QUIET_CHROMIUM
            ) as browser:
                readers.append(one_reader(browser.new_page(), site))
    for what in readers[0]:
        times = [reader[what] for reader in readers]
        print(f"{what:36}{median(times):6.2f} s  ({min(times):.2f} to {max(times):.2f})")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "build/site"))
