"""One call of a student's function, from which nothing escapes."""

import copy
import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, NamedTuple

import numpy as np

from lrlib.exercises.cases import Case, Function
from lrlib.exercises.compare import same
from lrlib.exercises.time_limit import run_within

_PRINTED = 5000  # characters


class Run(NamedTuple):
    case: Case
    value: Any
    error: BaseException | None
    changed: list[int]  # the positions of the arguments that the function altered
    right: bool


def run(function: Function, case: Case, tolerance: float, seconds: float) -> Run:
    given = copy.deepcopy(case.arguments)
    value, error = None, None
    try:
        value = run_within(seconds, function, *given)
    except (Exception, SystemExit) as raised:
        error = raised
    changed = [
        position
        for position, (before, after) in enumerate(zip(case.arguments, given, strict=True))
        # Adding h and taking it away again leaves rounding error, which is no change.
        if isinstance(before, np.ndarray) and not same(after, before, tolerance=1e-12)
    ]
    right = not error and not changed and same(value, case.expected, tolerance)
    return Run(case, value, error, changed, right)


@contextmanager
def quietly(printing: bool = False) -> Iterator[None]:
    """No warnings, as the verdict explains an overflow better, and only so much printing."""
    with (
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        redirect_stdout(_Rationed(_PRINTED if printing else 0)),
    ):
        yield


class _Rationed(io.StringIO):
    """A print in an endless loop would freeze the student's browser."""

    def __init__(self, characters: int) -> None:
        super().__init__()
        self.screen, self.left = sys.stdout, characters

    def write(self, text: str) -> int:
        if self.left > 0:
            self.screen.write(text[: self.left])
            self.left -= len(text)
            if self.left <= 0:
                self.screen.write("\n... The rest of what your function printed is left out.\n")
        return len(text)
