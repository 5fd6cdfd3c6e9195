"""`lrlib homework`: one notebook of questions, stubs and checks."""

import json
import re
from pathlib import Path
from typing import Any

from lrlib.course.answers import Cell
from lrlib.exercises.definition import SolvedExercise, no_such_exercise
from lrlib.exercises.sealed import seal
from lrlib.homework import PUBLIC_SOLUTIONS, own_exercises
from lrlib.homework.questions import Question, questions_for

_INTRODUCTION = r"""
Finish each function below. Then save this notebook, and hand in the `.ipynb` file.

- Run the next cell first. Each `check` then tells you whether your answer is right. For a hint, run
  `hint("name")` with the function's name.
- Keep each function's name and parameters, and do not change the arrays that it is given. You may
  add cells and helper functions.
- Each right answer earns one mark. It is tried on new inputs too, so it must work in general.
- You may use NumPy, and `lrlib` for the steps on the way, such as `lrlib.sigmoid`. Calling a
  library's version of the very function that is asked for earns no mark.

**Notation.** The table $X$ has $n$ rows and $d$ columns, and $x_i$ is its row $i$. The labels $y$
are 0 or 1, unless a question says otherwise. The model has $d$ weights $w$, and an intercept $b$.
A row's score is $z$, and its probability of class 1 is $p = \sigma(z)$, the sigmoid of $z$.
Logarithms are natural. Vectors and tables are NumPy arrays.
"""
_IMPORTS = "import numpy as np\n\nimport lrlib\nfrom lrlib.exercises import check, hint"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def write_homework(
    chosen: list[str], output: Path, title: str, nbgrader: bool, own_files: list[Path]
) -> None:
    if output.suffix != ".ipynb":
        raise ValueError(f"The homework is a notebook, so {output} must end in .ipynb.")
    exercises = _choose(chosen, own_exercises.load(own_files))
    cells = [_cell("markdown", f"# {title}\n{_INTRODUCTION}".strip()), _set_up(exercises, nbgrader)]
    for number, question in enumerate(questions_for(exercises), start=1):
        cells.append(_cell("markdown", f"## {number}. `{question.name}`\n\n{question.text}"))
        cells += _graded(question) if nbgrader else [_stub(question.stub)]
    for place, cell in enumerate(cells):
        cell["id"] = f"cell-{place}"
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    content = (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
    if output.exists() and output.read_bytes() != content:
        raise ValueError(f"{output} exists already. Delete it, or choose another name with -o.")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(content)
    print(f"Wrote {output}, with {', '.join(each.name for each in exercises)}.")
    if any(each.notebook is not None for each in exercises):
        print(PUBLIC_SOLUTIONS)


def _choose(chosen: list[str], own: list[str]) -> list[SolvedExercise]:
    """All of the lecturer's own come last, unless some of them are chosen by name."""
    known = own_exercises.with_the_courses()
    names = []
    for word in chosen + ([] if set(chosen) & set(own) else own):
        if number := re.fullmatch(r"([0-9]+)(_.*)?", word):
            found = [name for name, each in known.items() if each.notebook == int(number[1])]
            if not found:
                raise ValueError(f"The course has no exercises in a chapter {word}.")
            names += found
        elif word in known:
            names.append(word)
        elif word.endswith((".py", ".ipynb")):
            raise ValueError(f"To use the exercises in {word}, write --exercises {word}.")
        else:
            raise ValueError(no_such_exercise(word, known))
    if not names:
        raise ValueError("Choose some chapters or exercises, as in: lrlib homework 02 03 sigmoid")
    return [known[name] for name in dict.fromkeys(names)]


def _set_up(exercises: list[SolvedExercise], nbgrader: bool) -> Cell:
    sealed = [f'unseal("""\n{seal(each)}\n""")' for each in exercises if each.notebook is None]
    metadata: dict[str, Any] = {"nbgrader": _role("set-up", locked=True)} if nbgrader else {}
    if not sealed:
        return _cell("code", _IMPORTS, **metadata)
    # Folded, the cell shows only its first line.
    head = f"# Run this cell first. It sets up the checks.\n{_IMPORTS}"
    source = "\n".join([head, "from lrlib.exercises.sealed import unseal\n", *sealed])
    return _cell("code", source, jupyter={"source_hidden": True}, **metadata)


def _graded(question: Question) -> list[Cell]:
    """nbgrader erases a whole answer cell unless told which part, and marks by what raises.

    It would read a test cell's output as a partial mark, so the test shows none.
    """
    stub = re.sub(
        r"( +)raise NotImplementedError.*",
        r"\1### BEGIN SOLUTION\n\1raise NotImplementedError\n\1### END SOLUTION",
        question.stub,
        count=1,
    )
    test = _role(f"{question.name}-test", grade=True, locked=True, points=1)
    return [
        _stub(stub, nbgrader=_role(question.name, solution=True)),
        _cell("code", f"_ = check({question.name}, strict=True)", nbgrader=test),
    ]


def _role(name: str, **settings: object) -> dict[str, object]:
    plain = dict.fromkeys(("grade", "locked", "solution", "task"), False)
    return {"schema_version": 3, "grade_id": name, **plain, **settings}


def _stub(source: str, **metadata: object) -> Cell:
    return _cell("code", source, tags=["exercise"], **metadata)


def _cell(kind: str, source: str, **metadata: object) -> Cell:
    unrun: Cell = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": metadata, "source": source.splitlines(True), **unrun}
