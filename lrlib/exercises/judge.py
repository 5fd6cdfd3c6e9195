"""The verdict on a student's function, with the evidence for it."""

import textwrap
from time import monotonic

from lrlib.exercises.cases import Function
from lrlib.exercises.compare import show
from lrlib.exercises.definition import Exercise
from lrlib.exercises.diagnosis import diagnose, unfinished
from lrlib.exercises.feedback import Result
from lrlib.exercises.running import Run, quietly, run
from lrlib.exercises.tracebacks import describe

SECONDS = 9.0  # for each input, so that a slow answer that is right still passes


def judge(exercise: Exercise, function: Function, seconds: float = SECONDS) -> Result:
    cases, name = exercise.cases, exercise.name
    deadline = monotonic() + seconds
    runs = []
    with quietly(printing=True):
        for case in cases:
            runs.append(last := run(function, case, exercise.tolerance, seconds))
            if not last.right:
                break
        else:
            return Result("passed", f"{name} is right on all {len(cases)} inputs.")
    if len(runs) == 1 and unfinished(last, function) in (name, ""):
        return Result(
            "unattempted",
            f'Delete the raise line, and write your answer. Stuck? Run hint("{name}").',
        )
    with quietly():  # so that the last thing printed belongs to the input that is shown
        finding = diagnose(exercise, function, runs, deadline)
        detail = "\n\n".join(filter(None, [finding.code, _evidence(exercise, last)]))
        return Result("wrong", finding.text, detail, finding.mistake)


def _evidence(exercise: Exercise, failed: Run) -> str:
    rows = list(zip(exercise.parameters, map(show, failed.case.arguments), strict=False))
    if not failed.error:
        rows.append(("yours", show(failed.value)))
    rows.append(("expected", show(failed.case.expected)))
    width = max(len(name) for name, _ in rows)
    table = "\n".join(
        f"{name:>{width}} = {textwrap.indent(text, ' ' * (width + 3)).lstrip()}"
        for name, text in rows
    )
    return f"{describe(failed.error)[:2000]}\n\n{table}" if failed.error else table
