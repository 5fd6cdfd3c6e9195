"""Running the file in which a lecturer defines their own exercises."""

import sys
from pathlib import Path
from types import ModuleType

from lrlib.course.answers import cells_of, without_magics
from lrlib.exercises.definition import SolvedExercise, catalogue
from lrlib.exercises.tracebacks import describe


def load(files: list[Path]) -> list[str]:
    """The names of the exercises that these .py files or notebooks define."""
    return [name for file in files for name in _load(file.resolve())]


def with_the_courses() -> dict[str, SolvedExercise]:
    """Those loaded so far, and the course's. A sealed one has no solution to set or mark by."""
    return {name: each for name, each in catalogue().items() if isinstance(each, SolvedExercise)}


def _load(file: Path) -> list[str]:
    content = file.read_bytes()
    sources: list[bytes | str] = [content]
    if file.suffix == ".ipynb":
        sources = [without_magics(cell["source"]) for cell in cells_of(content) if cell["code"]]
    before = dict(catalogue())
    module = sys.modules[str(file)] = ModuleType(str(file))
    module.__file__ = str(file)
    sys.path.insert(0, str(file.parent))  # as if it were run, so that it finds its neighbours
    try:
        for place, source in enumerate(sources, start=1):
            name = f"{file.name}, code cell {place}" if file.suffix == ".ipynb" else str(file)
            exec(compile(source, name, "exec"), vars(module))
    except Exception as error:
        raise ValueError(f"{name} stopped with {describe(error)}") from None
    finally:
        sys.path.remove(str(file.parent))
    names = [name for name, exercise in catalogue().items() if exercise is not before.get(name)]
    if not names:
        raise ValueError(f"{file.name} defines no exercise. Put @exercise(...) above a solution.")
    return names
