"""What the names in an answer mean, on a page that has not run the notebook's other cells."""

import linecache
from collections.abc import Callable
from dataclasses import dataclass

from lrlib.course.answers import statements_in, without_magics
from lrlib.homework.submission import CodeCell, Step, steps_for

_VALUES = "the chapter's values"


@dataclass
class Task:
    """An exercise at its place in a chapter."""

    name: str
    page: str
    question: str
    stub: str
    definitions: str  # the imports and functions of the cells above it
    values: dict[str, str | None]  # their other names, each with its file, if it has one


@dataclass
class Scope:
    tasks: dict[str, Task]  # in the course's order
    answers: dict[str, str]
    read_value: Callable[[str], str]

    def answer(self, name: str) -> CodeCell:
        return _cell(name, self.answers.get(name, self.tasks[name].stub))

    def needed_by(self, name: str) -> list[Step]:
        """The statements to run before this answer, and no others.

        A name comes from an answer above on the page, or else from the chapter's cells above,
        or else from an answer anywhere in the course.
        """
        task, order = self.tasks[name], list(self.tasks)
        earlier, later = order[: order.index(name)], order[order.index(name) + 1 :]
        above = [each for each in earlier if self.tasks[each].page == task.page]
        # A variable such as `accuracy = 0.9` must not hide the reader's function.
        values = [key for key, file in task.values.items() if file and key not in self.answers]
        wanted = _cell("wanted", f"_wanted = [{', '.join(sorted(_borrowed(self.answer(name))))}]")
        cells = [
            *(self.answer(each) for each in earlier if each not in above),
            _cell("the chapter", task.definitions),
            _cell(_VALUES, "\n".join(f"{key} = ..." for key in values)),
            *map(self.answer, above),
            wanted,
            *map(self.answer, later),
        ]
        *steps, _ = steps_for("_wanted", wanted, cells)
        return [self._load(step, task) if step.file == _VALUES else step for step in steps]

    def _load(self, placeholder: Step, task: Task) -> Step:
        """A value is downloaded only when an answer uses it."""
        (key,) = placeholder.statement.defines
        return Step(key, *statements_in(self.read_value(str(task.values[key]))))


def _borrowed(cell: CodeCell) -> set[str]:
    """The names that a cell uses before it has defined them."""
    defined: set[str] = set()
    borrowed: set[str] = set()
    for _, statement in cell.steps:
        borrowed |= statement.uses - defined
        defined |= statement.defines
    return borrowed


def _cell(file: str, source: str) -> CodeCell:
    code = without_magics(source)
    linecache.cache[file] = (len(code), None, code.splitlines(True), file)  # for the checker
    return CodeCell(file, code, [Step(file, each) for each in statements_in(code)], None)
