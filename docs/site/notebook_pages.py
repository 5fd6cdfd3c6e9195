"""A Sphinx extension that runs each notebook, and leaves outputs that need no kernel."""

import base64
import shutil
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from lab_frames import image_tag, save_picture
from nbclient import NotebookClient
from sphinx.application import Sphinx

_WIDGET = "application/vnd.jupyter.widget-view+json"
_NO_WIDGET = '<p class="lab-note">These controls work in JupyterLab.</p>'


def _run_notebook(app: Sphinx, page: str, source: list[str]) -> None:
    path = app.env.doc2path(page)
    if path.suffix != ".ipynb":
        return
    notebook = nbformat.reads(source[0], as_version=4)
    pictures = Path(app.outdir, page).parent / "pictures"
    preamble = (
        f"__import__('runpy').run_path({str(Path(__file__).with_name('lab_frames.py'))!r})"
        f"['show_labs_as_frames']({str(pictures)!r})"
    )
    notebook.cells.insert(0, nbformat.v4.new_code_cell(preamble))
    with tempfile.TemporaryDirectory() as folder:  # whatever a notebook writes lands in a copy
        shutil.copytree(path.parent, folder, dirs_exist_ok=True)
        NotebookClient(notebook, timeout=600, store_widget_state=False).execute(cwd=folder)
    del notebook.cells[0]
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "data" in output:
                _make_static(output, pictures)
    source[0] = nbformat.writes(notebook)


def _make_static(output: Any, pictures: Path) -> None:
    if "image/png" in output.data:  # myst-nb would drop the alt text
        png = base64.b64decode(output.data["image/png"])
        alt = output.metadata.get("image/png", {}).get("alt", output.data.get("text/plain", ""))
        address = save_picture(png, ".png", pictures)
        output.data = {"text/html": f'<a href="{address}">{image_tag(png, address, alt)}</a>'}
    elif _WIDGET in output.data:
        output.data = {"text/html": output.data.get("text/html", _NO_WIDGET)}


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", _run_notebook)
    return {"parallel_read_safe": True}
