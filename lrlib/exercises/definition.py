"""What an exercise is made of, and the catalogue of all of them."""

import ast
import difflib
import inspect
import pkgutil
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from lrlib.exercises.cases import Arguments, Case, Function, Inputs, draw_cases, solve

_LESSONS = "lrlib.exercises.lessons"


@dataclass(frozen=True)
class Exercise:
    """All that is needed to judge an answer. It need not hold the solution."""

    name: str
    parameters: list[str]
    mistakes: dict[str, tuple[str, Function]]
    hints: Sequence[str]
    tolerance: float
    library: Sequence[str]
    make_cases: Callable[[], list[Case]] = field(repr=False)

    @cached_property
    def cases(self) -> list[Case]:
        return self.make_cases()

    @property
    def ordinary_cases(self) -> list[Case]:
        """They come before the special ones."""
        return [case for case in self.cases if not case.edge]

    @property
    def notebook(self) -> int | None:
        """The course's notebook that has this exercise, if one does."""
        return None


@dataclass(frozen=True)
class SolvedExercise(Exercise):
    """An exercise as its author wrote it."""

    solution: Function
    inputs: Inputs
    why: str
    context: str

    @property
    def notebook(self) -> int | None:
        found = re.match(rf"{_LESSONS}\.nb(\d+)", self.solution.__module__ or "")
        return int(found[1]) if found else None

    @property
    def source(self) -> str:
        """The solution's code, without the decorator."""
        text = textwrap.dedent(inspect.getsource(self.solution))
        return "\n".join(text.splitlines()[ast.parse(text).body[0].lineno - 1 :])

    def draw(self, seed: int) -> list[Case]:
        """Other inputs of the same kinds. `check` uses the seed 0."""
        return draw_cases(self.solution, self.inputs, self.tolerance, seed)


_EXERCISES: dict[str, Exercise] = {}


def exercise(
    inputs: Inputs,
    *,
    context: str = "",
    mistakes: dict[str, tuple[str, Any]] | None = None,  # mypy cannot infer unlike lambdas
    edges: dict[str, tuple[str, Arguments]] | None = None,
    hints: Sequence[str] = (),
    why: str = "",
    tolerance: float = 1e-7,
    library: Sequence[str] = (),
) -> Callable[[Function], Function]:
    """Make an exercise of the solution below this decorator. Its docstring is the question.

    `inputs(rng, n, d)` returns a tuple of arguments with n rows and d columns.
    `context` is what homework must explain before the question.
    `mistakes` maps an id to (what to tell the student, a function that makes the mistake).
    `edges` maps an id to (what to tell a student who fails only there, special arguments).
    `library` names ready-made versions, such as "scipy.special.expit", that earn no mark.
    """
    known, special = mistakes or {}, edges or {}
    _check_form("mistakes", known, "function", callable)
    _check_form("edges", special, "tuple of arguments", lambda given: isinstance(given, tuple))
    if isinstance(hints, str) or isinstance(library, str):
        raise ValueError("hints and library are lists of strings. Put [ ] round a single one.")
    try:
        inspect.signature(inputs).bind("rng", "n", "d")
    except TypeError:
        raise ValueError("Write @exercise(inputs), where inputs takes (rng, n, d).") from None

    def register(solution: Function) -> Function:
        def make_cases() -> list[Case]:
            return made.draw(0) + [
                Case(arguments, solve(solution, arguments), edge, lesson)
                for edge, (lesson, arguments) in special.items()
            ]

        made = SolvedExercise(
            name=solution.__name__,
            parameters=list(inspect.signature(solution).parameters),
            mistakes=known,
            hints=hints,
            tolerance=tolerance,
            library=library,
            make_cases=make_cases,
            solution=solution,
            inputs=inputs,
            why=why,
            context=context,
        )
        add(made)
        return solution

    return register


def add(new: Exercise) -> None:
    """Put an exercise in the catalogue. Only its own file or notebook may define it again."""
    old = (catalogue() if new.notebook is None else _EXERCISES).get(new.name)
    if old and _home(old) != _home(new) and isinstance(old, SolvedExercise):
        owner = _home(old) if old.notebook is None else f"the course's notebook {old.notebook:02}"
        raise ValueError(f"{new.name} is already an exercise, in {owner}. Choose another name.")
    if new.notebook is None:
        _ = new.cases  # so that its author, and not a student, hears of a fault in it
    _EXERCISES[new.name] = new


@cache
def catalogue() -> dict[str, Exercise]:
    """Every exercise by name. Each module lessons/nbNN_* defines those of notebook NN."""
    for module in pkgutil.iter_modules([str(Path(__file__).with_name("lessons"))]):
        import_module(f"{_LESSONS}.{module.name}")
    return _EXERCISES


def _home(exercise: Exercise) -> str | None:
    return exercise.solution.__module__ if isinstance(exercise, SolvedExercise) else None


def _check_form(what: str, entries: dict[str, Any], second: str, fits: Function) -> None:
    for key, entry in entries.items():
        pair = isinstance(entry, tuple) and len(entry) == 2 and isinstance(entry[0], str)
        if not (pair and fits(entry[1]) and re.fullmatch(r"[\w-]+", key)):
            raise ValueError(
                f'Write each of the {what} as "short-id": ("message", {second}). {key!r} is not.'
            )


def no_such_exercise(name: str, known: Iterable[str]) -> str:
    (nearest,) = difflib.get_close_matches(name, known, n=1, cutoff=0)
    return f"No exercise is called {name!r}. Did you mean {nearest!r}?"
