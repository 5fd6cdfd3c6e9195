"""The four things a student can ask for."""

import dis
import sys
from collections import Counter
from itertools import groupby
from types import FrameType

from lrlib.exercises import record
from lrlib.exercises.cases import Function
from lrlib.exercises.definition import SolvedExercise, catalogue, no_such_exercise
from lrlib.exercises.feedback import HEADINGS, Note, Result
from lrlib.exercises.judge import judge

_hints_given: Counter[str] = Counter()


def check(fn: Function, strict: bool = False) -> Result:
    """Judge `fn` as the answer to the exercise of the same name.

    The result's `.status` is "passed", "wrong" or "unattempted". Nothing is raised unless `strict`
    is true; then anything but a pass is an AssertionError.
    """
    name = _name(fn, sys._getframe(1))
    if not callable(fn):
        result = Result("wrong", "Give check the function itself, as in check(sigmoid).")
    elif name not in catalogue():
        result = Result("wrong", no_such_exercise(name, catalogue()))
    else:
        result = judge(catalogue()[name], fn)
        record.remember(name, result.status)
    if strict and result.status != "passed":
        raise AssertionError(result.message)
    return result


def hint(name: str | Function) -> Note:
    """One more hint each time it is called."""
    name = _name(name, sys._getframe(1))
    if name not in catalogue():
        return Note("No hint", no_such_exercise(name, catalogue()))
    exercise = catalogue()[name]
    if not (hints := exercise.hints):
        return Note("No hint", f"{name} has none.")
    _hints_given[name] = given = min(_hints_given[name] + 1, len(hints))
    steps = [f"{number}. {text}" for number, text in enumerate(hints[:given], start=1)]
    solved = isinstance(exercise, SolvedExercise)
    last = f'Next: solution("{name}").' if solved else "There are no more."
    after = "Run this again for more." if given < len(hints) else last
    return Note(f"Hint {given} of {len(hints)}", "\n".join([after, *steps]))


def solution(name: str | Function) -> Note:
    """A solution's code, and why it is right."""
    name = _name(name, sys._getframe(1))
    if name not in catalogue():
        return Note("No solution", no_such_exercise(name, catalogue()))
    if not isinstance(exercise := catalogue()[name], SolvedExercise):
        return Note("No solution", f"{name} is homework. Only your lecturer has its solution.")
    try:
        return Note("Solution", exercise.why, exercise.source)
    except OSError:
        return Note("No solution", f"Python did not keep the code of {name}. {exercise.why}")


def progress(notebook: int | None = None) -> Note:
    """How a notebook's exercises did when they were last checked, or else the whole course's."""
    if notebook is None:
        return _whole_course()
    names = [name for name, exercise in catalogue().items() if exercise.notebook == notebook]
    if not names:
        return Note("No exercises", f"Notebook {notebook!r} has none. Try, say, progress(1).")
    known = record.statuses()
    statuses = [known.get(name, "unattempted") for name in names]
    rows = [f"{HEADINGS[status]:17}{name}" for name, status in zip(names, statuses, strict=True)]
    summary = f"{statuses.count('passed')} of {len(names)} passed."
    return Note(f"Notebook {notebook:02}", summary, "\n".join(rows))


def _whole_course() -> Note:
    known = record.statuses()
    places = {
        name: "Other" if exercise.notebook is None else f"Notebook {exercise.notebook:02}"
        for name, exercise in catalogue().items()
    }
    names = sorted(places, key=places.__getitem__)
    left = [name for name in names if known.get(name) != "passed"]
    rows = []
    for place, group in groupby(names, places.__getitem__):
        done = [name not in left for name in group]
        marks = " ".join("✓" if passed else "○" for passed in done)
        rows.append(f"{place:13}{sum(done)} of {len(done)}   {marks}")
    summary = f"{len(names) - len(left)} of {len(names)} passed."
    if left:
        # A student may skip exercises, so look first from the notebook where they last worked.
        latest = next((places[name] for name in reversed(known) if name in places), "")
        name = next((name for name in left if places[name] >= latest), left[0])
        where = "" if places[name] == "Other" else f", in {places[name].lower()}"
        summary += f" Go on with {name}{where}."
    return Note("The whole course", summary, "\n".join(rows))


def _name(given: object, caller: FrameType) -> str:
    """The name that the student gave it. A lambda's or an alias's own __name__ is another."""
    if isinstance(given, str):
        return given
    variables = caller.f_globals | dict(caller.f_locals)
    bound = [name for name, value in variables.items() if value is given and name in catalogue()]
    own = getattr(given, "__name__", type(given).__name__)
    if len(bound) > 1:  # one function answers two exercises, so see which name the call used
        steps = (
            step for step in dis.get_instructions(caller.f_code) if step.offset < caller.f_lasti
        )
        bound += [step.argval for step in steps if "LOAD" in step.opname and step.argval in bound]
    if not bound and own == "<lambda>":
        return next((name for name, value in variables.items() if value is given), own)
    return bound[-1] if bound else own
