"""Build the site: the course, the manual and the API reference. Warnings are errors."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

ROOT = Path(__file__).resolve().parents[1]


def build(source: Path, site: Path) -> int:
    """Build the pages under `source` into `site`, which only a good build replaces."""
    with tempfile.TemporaryDirectory() as scratch:
        pages, doctrees = Path(scratch, "site"), Path(scratch, "doctrees")
        settings = ["--conf-dir", ROOT / "docs" / "site", "--doctree-dir", doctrees]
        arguments = ["--fail-on-warning", "--quiet", "--jobs", "auto", *settings, source, pages]
        if status := build_main([str(argument) for argument in arguments]):
            return status
        shutil.copy(pages / "README.html", pages / "index.html")
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(pages, site)
    print(f"Open {site / 'index.html'}")
    return 0


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    sys.exit(build(ROOT, ROOT / "build" / "site"))
