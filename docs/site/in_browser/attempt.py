"""One press of Check: run the reader's code as a notebook would, and judge their function."""

import ast
import io
import re
import traceback
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from typing import Any

import numpy as np

import lrlib
from in_browser.scope import Scope
from lrlib.course.answers import NOT_PYTHON
from lrlib.exercises.definition import catalogue
from lrlib.exercises.feedback import Result
from lrlib.exercises.judge import SECONDS, judge
from lrlib.exercises.running import quietly
from lrlib.exercises.time_limit import run_within
from lrlib.exercises.tracebacks import describe

_UNATTEMPTED = "Delete the `raise` line, and write your answer. If you are stuck, press Hint."
_ONLY_NUMPY = "On this page you have Python, NumPy and lrlib's formulas, such as `lrlib.sigmoid`."
_ONLY_IN_JUPYTER = f"is there only in JupyterLab. {_ONLY_NUMPY}"


def check_answer(name: str, scope: Scope) -> dict[str, str]:
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        result = _verdict(name, scope)
    return {"status": result.status, "html": result._repr_html_(), "printed": printed.getvalue()}


def syntax_error(code: str) -> str | None:
    """Why the code is not Python, with its line."""
    try:
        with quietly():
            compile(code, "your code", "exec")
    except NOT_PYTHON as error:
        told = "".join(traceback.format_exception_only(error))
        return told.replace('  File "your code", line', "Line").rstrip()
    return None


def _verdict(name: str, scope: Scope) -> Result:
    own = scope.answer(name)
    if fault := syntax_error(own.source):
        return Result("wrong", "Python cannot read this code.", fault)
    names: dict[str, Any] = {"__name__": "__main__", "np": np, "lrlib": lrlib}
    missing = _known_gaps(name, scope)
    for file, statement in scope.needed_by(name):
        with quietly():
            error = _run(statement.node, file, names)
        if isinstance(error, ImportError):
            missing |= dict.fromkeys(statement.defines, _ONLY_IN_JUPYTER)
        elif error:
            reason = f"comes from your code for `{file}`, which stopped with {describe(error)}"
            missing |= dict.fromkeys(statement.defines, reason)
    with quietly(printing=True):
        for step in own.steps:
            if error := _run(step.statement.node, own.file, names, step is own.steps[-1]):
                stopped = Result("wrong", "Your code stopped before the check.", describe(error))
                return _explained(stopped, missing)
    if not any(name in step.statement.defines for step in own.steps) or not callable(
        names.get(name)
    ):
        return Result("wrong", f"Your code has no function called `{name}`. Keep that name.")
    return _explained(judge(catalogue()[name], names[name]), missing)


def _run(
    node: ast.stmt, file: str, names: dict[str, Any], last: bool = False
) -> BaseException | None:
    """The error, if there is one. As in a notebook, a last line shows its value."""
    try:
        if last and isinstance(node, ast.Expr):
            code = compile(ast.Interactive([node]), file, "single")
        else:
            code = compile(ast.Module([node], []), file, "exec")
        run_within(SECONDS, exec, code, names)
    except (Exception, SystemExit) as error:
        return error
    return None


def _known_gaps(name: str, scope: Scope) -> dict[str, str]:
    """Why a name that the reader can see on the site may be undefined."""
    left_out = [key for key, file in scope.tasks[name].values.items() if not file]
    unreadable = [key for key, code in scope.answers.items() if syntax_error(code)]
    return {
        **dict.fromkeys(left_out, _ONLY_IN_JUPYTER),
        **dict.fromkeys(
            unreadable, "is an answer that Python cannot read yet. Fix that one first."
        ),
    }


def _explained(result: Result, missing: dict[str, str]) -> Result:
    """The checker's result, reworded where the site differs from a notebook."""
    if result.status == "unattempted":
        return replace(result, summary=_UNATTEMPTED)
    if result.detail.startswith("ModuleNotFoundError"):
        return replace(result, summary=_ONLY_NUMPY)
    undefined = re.match(r"NameError: name '(\w+)'", result.detail)
    if undefined and undefined[1] in missing:
        return replace(result, summary=f"`{undefined[1]}` {missing[undefined[1]]}")
    return result
