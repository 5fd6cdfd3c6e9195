"""The reader's answers as a notebook, which runs from the top and which `lrlib mark` can mark."""

import json
from typing import Any

from in_browser.attempt import syntax_error
from in_browser.scope import Scope
from lrlib.course.answers import without_magics

_TITLE = """# My answers

These are your answers from the course's site. Put this file in your course folder, open it in
JupyterLab, and choose **Run ▸ Run All Cells**."""
_IMPORTS = "import numpy as np\n\nimport lrlib\nfrom lrlib.exercises import check, hint, solution"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def as_notebook(scope: Scope) -> str:
    cells = [_markdown(_TITLE), _code(_IMPORTS)]
    meanings = {"np": "import numpy as np", "lrlib": "import lrlib"}  # each name's latest code
    for name in (name for name in scope.tasks if name in scope.answers):
        cells.append(_markdown(f"## `{name}`\n\n{scope.tasks[name].question}"))
        given = []
        for _, statement in scope.needed_by(name):
            if {meanings.get(each) for each in statement.defines} != {statement.code}:
                given.append(statement.code)
                meanings |= dict.fromkeys(statement.defines, statement.code)
        if given:
            cells.append(_code("\n\n".join(["# The answer below uses these.", *given])))
        for _, statement in scope.answer(name).steps:
            meanings |= dict.fromkeys(statement.defines, statement.code)
        cells.append(_code(f"{scope.answers[name].rstrip()}\n\n\ncheck({name})", "exercise"))
    for name in sorted(scope.answers.keys() - scope.tasks.keys()):
        cells.append(_markdown(f"## `{name}`\n\nThis exercise is no longer in the course."))
        cells.append(_code(scope.answers[name]))
    notebook = {
        "cells": [cell | {"id": f"cell-{place}"} for place, cell in enumerate(cells)],
        "metadata": {"kernelspec": _KERNEL, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _markdown(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _code(source: str, *tags: str) -> dict[str, Any]:
    if syntax_error(without_magics(source)):
        tags += ("raises-exception",)  # so that Run All goes on to the other answers
    unrun: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
    return unrun | {"metadata": {"tags": tags}, "source": source}
