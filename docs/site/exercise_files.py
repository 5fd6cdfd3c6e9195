"""A Sphinx extension that gives the site the files with which a browser checks an answer."""

import hashlib
import json
import zipfile
from pathlib import Path
from typing import Any

import in_browser
import runtime
from sphinx.application import Sphinx

import lrlib

TASKS = "tasks"  # among the doctrees: a list of its exercises for each page
_FOLDER = Path("_static", "exercises")
VALUES = _FOLDER / "values"
_SCRIPTS = ("storage.js", "python.js", "editor.js", "exercise.js", "progress.js")

_downloads: list[dict[str, Any]] = []


def _write_files(app: Sphinx, _environment: object) -> None:
    pages = sorted(Path(app.doctreedir, TASKS).rglob("*.json"))
    if not pages:
        return
    folder = app.outdir / _FOLDER / "runtime"
    files = [*runtime.install(folder), folder / "course.zip"]
    _pack(files[-1], [task for page in pages for task in json.loads(page.read_bytes())])
    _downloads[:] = [
        {"name": file.name, "size": file.stat().st_size, "version": _version(file)}
        for file in files
    ]


def _pack(file: Path, tasks: list[Any]) -> None:
    """lrlib's code as it is, and in_browser. The same content gives the same bytes."""
    contents = {f"in_browser/{in_browser.COURSE.name}": json.dumps(tasks).encode()}
    for package in (Path(lrlib.__file__).parent, in_browser.COURSE.parent):
        for module in package.rglob("*.py"):
            contents[module.relative_to(package.parent).as_posix()] = module.read_bytes()
    with zipfile.ZipFile(file, "w") as archive:
        for name in sorted(contents):
            archive.writestr(zipfile.ZipInfo(name), contents[name], zipfile.ZIP_DEFLATED)


def _add_scripts(app: Sphinx, page: str, *_: object) -> None:
    if not (_downloads and page.startswith("notebooks/")):
        return
    worker = Path(__file__).with_name("static") / "exercises" / "worker.js"
    settings = {"worker": f"worker.js?v={_version(worker)}", "files": _downloads}
    app.add_js_file(None, body=f"const RUNTIME = {json.dumps(settings)};")
    for script in _SCRIPTS:
        app.add_js_file(f"exercises/{script}", loading_method="defer")


def _version(file: Path) -> str:
    """It goes in the file's address, so that no browser mixes two editions from its cache."""
    return hashlib.sha256(file.read_bytes()).hexdigest()[:12]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("env-updated", _write_files)
    app.connect("html-page-context", _add_scripts)
    return {"parallel_read_safe": True}
