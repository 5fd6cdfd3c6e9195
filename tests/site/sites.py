"""Building and serving a site for a test."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_notebook

if not os.environ.get("LRLIB_NO_SKIP"):
    pytest.importorskip("myst_nb", reason="The site's tools are in requirements-dev.txt.")

DOCS = Path(__file__).parents[2] / "docs"


def build(folder, readme, notebooks):
    for name in ("notebooks", "docs", "lrlib/datasets"):
        (folder / name).mkdir(parents=True)
    for name in ("README.md", "docs/page.md", "lrlib/datasets/README.md"):
        (folder / name).write_text(readme if name == "README.md" else "# A page")
    for name, cells in notebooks.items():
        nbformat.write(new_notebook(cells=cells), folder / "notebooks" / name)
    code = "import build, pathlib; here = pathlib.Path.cwd(); exit(build.build(here, here / 'out'))"
    environment = os.environ | {"PYTHONPATH": str(DOCS)}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def built(tmp_path_factory, notebooks):
    """The whole site that LRLIB_SITE names, or else a small one of these notebooks."""
    if "LRLIB_SITE" in os.environ:
        return Path(os.environ["LRLIB_SITE"]).resolve()
    source = tmp_path_factory.mktemp("site")
    result = build(source, f"# lrlib\n\n[Start](notebooks/{min(notebooks)})", notebooks)
    assert result.returncode == 0, result.stderr
    return source / "out"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    handler = partial(QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def pages(folder, pattern):
    return [path.relative_to(folder).as_posix() for path in sorted(folder.glob(pattern))]


def visit(page, address):
    page.goto(address)
    page.evaluate("async () => { await window.MathJax?.startup?.promise }")
