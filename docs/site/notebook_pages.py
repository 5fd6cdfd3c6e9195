"""A Sphinx extension that runs each notebook, and leaves outputs that need no kernel."""

import base64
import io
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from page_links import check_links
from page_pictures import Picture, figure_html, save_png
from PIL import Image
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util.parallel import make_chunks

_WIDGET = "application/vnd.jupyter.widget-view+json"
_NO_WIDGET = '<p class="lab-note">These controls work in JupyterLab.</p>'
_ONE_THREAD = {"OMP_NUM_THREADS": "1"}  # since every core runs a notebook of its own


def _share_out(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """Each process reads a run of pages. The notebooks are slow, so deal them out like cards."""
    if not pages:
        return
    processes = max(app.parallel, 1)
    runs = make_chunks(range(len(pages)), processes)  # type: ignore[arg-type]
    turns = [
        (number // processes, turn, place)
        for number, run in enumerate(runs)
        for turn, place in enumerate(run)
    ]
    notebooks_first = sorted(pages, key=lambda page: env.doc2path(page).suffix != ".ipynb")
    for (*_, place), page in zip(sorted(turns), notebooks_first, strict=True):
        pages[place] = page


def _run_notebook(app: Sphinx, page: str, source: list[str]) -> None:
    path = app.env.doc2path(page)
    if path.suffix != ".ipynb":
        return
    notebook = nbformat.reads(source[0], as_version=4)
    pictures = Path(app.outdir, page).parent / "pictures"
    preamble = (
        f"__import__('sys').path.append({str(Path(__file__).parent)!r})\n"
        f"__import__('site_kernel').show_for_the_site({str(pictures)!r}, {_texts(notebook)!r})"
    )
    notebook.cells.insert(0, nbformat.v4.new_code_cell(preamble))
    with tempfile.TemporaryDirectory() as folder:  # whatever a notebook writes lands in a copy
        shutil.copytree(path.parent, folder, dirs_exist_ok=True)
        client = NotebookClient(notebook, timeout=600, store_widget_state=False)
        client.execute(cwd=folder, env=_ONE_THREAD | os.environ)
    del notebook.cells[0]
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.output_type == "error":  # One in showing a result does not fail its cell.
                raise ExtensionError(f"{page}: {cell.source}\n{output.ename}: {output.evalue}")
            if "data" in output:
                _make_static(output, pictures)
    source[0] = nbformat.writes(notebook)


def _texts(notebook: Any) -> dict[str, str]:
    """For each cell's code, the prose round it: a lab's introduction, Predict and Explain."""
    texts: dict[str, str] = {}
    for place, cell in enumerate(notebook.cells):
        if cell.cell_type == "code":
            near = notebook.cells[max(place - 2, 0) : place + 2]
            prose = (each.source for each in near if each.cell_type == "markdown")
            texts[cell.source] = "\n".join([texts.get(cell.source, ""), *prose])
    return texts


def _make_static(output: Any, pictures: Path) -> None:
    if "image/png" in output.data:  # myst-nb would drop the alt text
        png = base64.b64decode(output.data["image/png"])
        alt = output.metadata.get("image/png", {}).get("alt", output.data.get("text/plain", ""))
        picture = Picture(save_png(png, pictures), *Image.open(io.BytesIO(png)).size)
        output.data = {"text/html": figure_html(picture, alt)}
    elif _WIDGET in output.data:
        output.data = {"text/html": output.data.get("text/html", _NO_WIDGET)}


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_css_file("lab.css", priority=800)
    app.connect("env-before-read-docs", _share_out)
    app.connect("source-read", _run_notebook)
    app.connect("build-finished", check_links, priority=900)
    return {"parallel_read_safe": True}
