"""Sphinx's settings. The pages are the repository's own files, so their links hold in both."""

import shutil
import sys
from importlib.resources import files
from pathlib import Path

from sphinx.application import Sphinx

sys.path.insert(0, str(Path(__file__).parent))

project = html_title = "lrlib"
author = "the lrlib authors"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "notebook_pages",
    "exercise_pages",
]

root_doc = "README"
include_patterns = ["README.md", "notebooks/*.ipynb", "docs/*.md", "lrlib/datasets/README.md"]
exclude_patterns = [".*", "build"]

nb_execution_mode = "off"  # notebook_pages runs them
nb_merge_streams = True
myst_enable_extensions = ["dollarmath", "html_image"]
myst_dmath_double_inline = True
myst_dmath_allow_labels = False
myst_heading_anchors = 4

smartquotes = False  # "auto" in a docstring is Python
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
autodoc_inherit_docstrings = False

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "navbar_persistent": [],  # or the search box shows twice
}
html_static_path = ["static"]
html_css_files = ["site.css", "exercises/exercises.css", "print.css"]
html_js_files = [(script, {"defer": "defer"}) for script in ("lab.js", "print.js")]
html_copy_source = html_show_copyright = False
mathjax_path = "tex-svg-full.js"  # one file, with its fonts and every TeX extension
mathjax3_config = {"options": {"enableMenu": False}}  # the menu's items load from other hosts

_CONTENTS = """

```{toctree}
:hidden:
:glob:
:caption: The course
notebooks/*
```

```{toctree}
:hidden:
:glob:
:caption: The manual
docs/*
lrlib/datasets/*
```
"""


def _add_contents(_app: Sphinx, page: str, source: list[str]) -> None:
    if page == root_doc:
        source[0] += _CONTENTS


def _copy_mathjax(app: Sphinx) -> None:
    script = files("sphinx-mathjax-offline") / "static" / "mathjax" / mathjax_path
    (app.outdir / "_static").mkdir(parents=True, exist_ok=True)
    shutil.copyfile(str(script), app.outdir / "_static" / mathjax_path)


def setup(app: Sphinx) -> None:
    app.connect("source-read", _add_contents)
    app.connect("builder-inited", _copy_mathjax)
