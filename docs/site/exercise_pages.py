"""A Sphinx extension that makes each exercise cell an editor, with its solution for paper."""

import ast
import json
import re
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import exercise_html
import nbformat
from exercise_files import TASKS, VALUES
from in_browser.scope import Task
from nbformat.v4 import new_code_cell, new_markdown_cell
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from lrlib.course.answers import Statement, cells_of, exercises_in, is_stub, statements_in
from lrlib.exercises.definition import SolvedExercise, catalogue
from lrlib.homework.questions import questions_for

_PROBE = "chapter-values"


def _add_probes(app: Sphinx, page: str, source: list[str]) -> None:
    """Before the notebook runs: just above each exercise, a cell saves the values so far."""
    if app.env.doc2path(page).suffix != ".ipynb":
        return
    notebook = nbformat.reads(source[0], as_version=4)
    probe = (
        f"__import__('runpy').run_path({str(Path(__file__).with_name('chapter_values.py'))!r})"
        f"['save_values'](globals(), {str(app.outdir / VALUES)!r})"
    )
    for place, cell in reversed(list(enumerate(notebook.cells))):
        if _has_tag(cell, "exercise"):
            notebook.cells.insert(place, new_code_cell(probe, metadata={"tags": [_PROBE]}))
    source[0] = nbformat.writes(notebook)


def _add_editors(app: Sphinx, page: str, source: list[str]) -> None:
    """After it has run: replace every output that was about the builder's own, blank, answers."""
    if app.env.doc2path(page).suffix != ".ipynb":
        return
    notebook = nbformat.reads(source[0], as_version=4)
    cells: list[Any] = []
    tasks: list[Task] = []
    for cell in notebook.cells:
        if _has_tag(cell, _PROBE):
            values = json.loads("".join(output.text for output in cell.outputs))
        elif _has_tag(cell, "exercise"):
            tasks.append(task := _task(page, cell.source, cells, values))
            cells.append(_html(exercise_html.editor(_solved(task.name), task.stub)))
            cells.append(_on_paper(_listing(task.stub)))
        elif _calls(cell, "progress"):
            cells.append(_html(exercise_html.progress(page, _outline(app))))
        elif _calls(cell, "check"):
            cell.outputs = []
            cells += [cell, _html(exercise_html.ONLY_IN_JUPYTER)]
        else:
            cells.append(cell)
    if tasks:
        cells.append(_on_paper(_solutions(tasks)))
        file = Path(app.doctreedir, TASKS, f"{page}.json")  # pages are read by several processes
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps([asdict(task) for task in tasks]))
    notebook.cells = cells
    source[0] = nbformat.writes(notebook)


def _task(page: str, code: str, above: list[Any], values: dict[str, str | None]) -> Task:
    names = exercises_in({"code": True, "exercise": True, "source": code})
    if len(names) != 1 or not is_stub(name := names[0], code):
        raise ExtensionError(f"An exercise cell of {page} is not one unanswered stub:\n{code}")
    definitions = [
        definition
        for cell in above
        if cell.cell_type == "code"
        for statement in statements_in(cell.source)
        for definition in _definitions(statement)
    ]
    stub = code.removesuffix(f"check({name})").rstrip()
    return Task(name, page, _questions()[_solved(name).name], stub, "\n".join(definitions), values)


def _definitions(statement: Statement) -> list[str]:
    """One name to an import, so that a name that needs pandas takes no other down with it."""
    match statement.node:
        case ast.FunctionDef() | ast.ClassDef():
            return [statement.code]
        case ast.Import(names=names):
            return [f"import {ast.unparse(name)}" for name in names]
        case ast.ImportFrom(module=module, names=names):
            return [f"from {module} import {ast.unparse(name)}" for name in names]
    return []


@cache
def _questions() -> dict[str, str]:
    """As homework asks them, since the reader's notebook of answers has no chapter round them."""
    course = [_solved(name) for name in catalogue()]
    return {question.name: question.text for question in questions_for(course)}


@cache
def _outline(app: Sphinx) -> exercise_html.Outline:
    outline = {}
    for page in sorted(app.env.found_docs):
        cells = cells_of(app.env.doc2path(page).read_bytes())
        if names := [name for cell in cells if cell["exercise"] for name in exercises_in(cell)]:
            outline[page] = names
    return outline


def _solutions(tasks: list[Task]) -> str:
    parts = ["```{rubric} Solutions to the exercises\n:class: solutions\n```"]
    for exercise in (_solved(task.name) for task in tasks):
        why = exercise_html.why(exercise)
        parts += [f"```{{raw}} html\n{why}\n```", _listing(exercise.source)]
    return "\n\n".join(parts)


def _solved(name: str) -> SolvedExercise:
    if not isinstance(exercise := catalogue().get(name), SolvedExercise):
        raise ExtensionError(f"{name} has the tag 'exercise', but lrlib has no such exercise.")
    return exercise


def _has_tag(cell: Any, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _calls(cell: Any, function: str) -> bool:
    return cell.cell_type == "code" and bool(re.search(rf"(?<![\w.]){function}\(", cell.source))


def _listing(code: str) -> str:
    return f"```python\n{code}\n```"


def _html(html: str) -> Any:
    return _container("on-screen", f"```{{raw}} html\n{html.strip()}\n```")


def _on_paper(markdown: str) -> Any:
    return _container("on-paper", markdown)


def _container(medium: str, markdown: str) -> Any:
    return new_markdown_cell(f"````{{container}} {medium} no-search\n{markdown}\n````")


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("exercise_files")
    app.connect("source-read", _add_probes, priority=100)  # notebook_pages runs it at 500
    app.connect("source-read", _add_editors, priority=900)
    return {"parallel_read_safe": True}
