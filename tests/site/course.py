"""A small course with every exercise in it, for the tests of the exercises and the handouts."""

import sys

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.site.sites import DOCS, built

sys.path.append(str(DOCS / "site"))

FIRST, CAPSTONE = "notebooks/01_odds_logit_sigmoid.html", "notebooks/07_versus_sklearn.html"
_IMPORTS = """import numpy as np
import lrlib
from lrlib import datasets, sigmoid
from lrlib.exercises import check, progress"""
_TEXT = rf"""# A chapter

$$ {" + ".join(["a"] * 50)} $$

<details><summary>Explain</summary>

The folded words.

</details>

[Next](07_versus_sklearn.ipynb)
"""
_WIDE = [
    f"print({'a long line of code, ' * 8!r})",
    "datasets.penguins().head()",
    "from lrlib.plots.canvas import chart\nwith chart('A line') as ax: ax.plot([0, 1])",
]
_built = []


def site_folder(tmp_path_factory):
    if not _built:
        _built.append(built(tmp_path_factory, _notebooks()))
    return _built[0]


def _notebooks():
    """Chapter 01 has its own exercises. In a small site, chapter 07 has all the others."""
    stubs = {
        path.name: [
            cell
            for cell in nbformat.read(path, as_version=4).cells
            if "exercise" in cell.metadata.get("tags", [])
        ]
        for path in sorted((DOCS.parent / "notebooks").glob("*.ipynb"))
    }
    first = [
        new_markdown_cell(_TEXT),
        new_code_cell(_IMPORTS.replace(", sigmoid", "")),
        new_code_cell("X = datasets.penguins().select_dtypes(float).to_numpy()"),
        *stubs.pop("01_odds_logit_sigmoid.ipynb"),
        *map(new_code_cell, [*_WIDE, "progress(1)"]),
    ]
    others = [
        new_markdown_cell("# The others"),
        new_code_cell(_IMPORTS),
        *(new_code_cell(cell.source, metadata=cell.metadata) for cell in sum(stubs.values(), [])),
        new_code_cell("print(check(fit_elastic_net).status)"),
        new_code_cell("progress(7)"),
    ]
    return {"01_odds_logit_sigmoid.ipynb": first, "07_versus_sklearn.ipynb": others}
