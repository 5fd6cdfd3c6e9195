"""Why an answer is wrong. A cause is named only on evidence; otherwise we say what we saw."""

import traceback
from time import monotonic

import numpy as np

from lrlib.exercises.cases import Function
from lrlib.exercises.compare import flat, form_fault, same
from lrlib.exercises.definition import Exercise
from lrlib.exercises.feedback import Finding
from lrlib.exercises.running import Run, run
from lrlib.exercises.slips import find_slip
from lrlib.exercises.symptoms import describe_symptom
from lrlib.exercises.time_limit import TooSlow


def diagnose(exercise: Exercise, function: Function, runs: list[Run], deadline: float) -> Finding:
    """The last of `runs` is the first that failed."""
    failed = runs[-1]
    if isinstance(failed.error, TooSlow):
        return Finding("too-slow", "Your function ran for too long on this input.")
    if helper := unfinished(failed, function):
        return Finding(
            "unfinished-helper",
            f"Your function calls {helper}, which still raises NotImplementedError. "
            f"Finish {helper} and check it, or do without it.",
        )
    if failed.case.edge and not failed.changed:
        lesson = f"Right on ordinary inputs, but not on this one. {failed.case.lesson}"
        return Finding(failed.case.edge, lesson)
    ordinary = [each for each in runs if not each.case.edge] + [
        run(function, case, exercise.tolerance, deadline - monotonic())
        for case in exercise.ordinary_cases[len(runs) :]
    ]
    return (
        _known_mistake(exercise, ordinary, deadline + 1)  # a slow answer may have used it all
        or _broken_rule(exercise, failed)
        or find_slip(exercise, function, failed, deadline)
        or describe_symptom(failed, ordinary, exercise.tolerance)
    )


def unfinished(failed: Run, function: Function) -> str | None:
    """The name of the function that raised NotImplementedError, or "" if it is `function`."""
    if not isinstance(failed.error, NotImplementedError):
        return None
    *_, (frame, _) = traceback.walk_tb(failed.error.__traceback__)
    return "" if frame.f_code is getattr(function, "__code__", None) else frame.f_code.co_name


def _known_mistake(exercise: Exercise, runs: list[Run], deadline: float) -> Finding | None:
    """The mistake that behaves as the student's function did, on every ordinary input."""

    def alike(yours: Run, mistake: Function) -> bool:
        known = run(mistake, yours.case, exercise.tolerance, deadline - monotonic())
        if yours.error or known.error:
            return str(yours.error) == str(known.error)
        return same(yours.value, known.value, exercise.tolerance)

    finished = [each for each in runs if not isinstance(each.error, TooSlow)]
    if len(finished) >= 3:  # enough to go on, if a slow answer left no time for the rest
        runs = finished
    # Errors and NaNs have too many causes: some wrong number must be matched as well.
    if any(_has_wrong_number(each, exercise.tolerance) for each in runs):
        for name, (message, mistake) in exercise.mistakes.items():
            if all(alike(each, mistake) for each in runs):
                return Finding(name, message)
    return None


def _has_wrong_number(yours: Run, tolerance: float) -> bool:
    if yours.error or form_fault(yours.value, yours.value):
        return False
    wrong = not same(yours.value, yours.case.expected, tolerance)
    numbers = flat(yours.value)
    return wrong and bool(np.isfinite(numbers).any() or not numbers.size)


def _broken_rule(exercise: Exercise, failed: Run) -> Finding | None:
    if failed.error:
        return None
    if failed.changed:
        name = exercise.parameters[failed.changed[0]]
        return Finding(
            "changed-argument",
            f"Your function changed its argument {name}, which belongs to the caller. "
            f"`{name} -= ...` and `{name}[i] = ...` alter an array in place; "
            f"`{name} = {name} - ...` and `{name}.copy()` make a new one.",
        )
    if failed.value is None:
        return Finding("no-return", str(form_fault(None, failed.case.expected)))
    return None
