"""Sphinx checks the links in Markdown. This checks those in cell outputs and in raw HTML too."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError


def check_links(app: Sphinx, failure: Exception | None) -> None:
    if not failure and (broken := list(broken_links(Path(app.outdir)))):
        raise ExtensionError("These links lead nowhere:\n" + "\n".join(broken))


def broken_links(site: Path) -> Iterator[str]:
    @cache
    def read(page: Path) -> BeautifulSoup:
        return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")

    def works(link: str, page: Path) -> bool:
        parts = urlsplit(link)
        if parts.scheme or parts.netloc:
            return parts.scheme != "file"
        target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
        if not (target.is_file() and target.is_relative_to(site)):
            return False
        to_a_place = parts.fragment and target.suffix == ".html"
        return not to_a_place or read(target).find(id=unquote(parts.fragment)) is not None

    site = site.resolve()
    for page in sorted(site.rglob("*.html")):
        for element in read(page).select("article :is([href], [src])"):
            if not works(link := str(element.get("href", element.get("src"))), page):
                yield f"{page.relative_to(site).as_posix()}: {link}"
