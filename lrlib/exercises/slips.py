"""Slips that can occur in any exercise, found by trying small repairs on the student's own code.

A slip is named only if its repair makes the function right on every ordinary input.
"""

import ast
import inspect
import linecache
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from time import monotonic
from types import FunctionType
from typing import Any

from lrlib.exercises.cases import Function
from lrlib.exercises.definition import Exercise
from lrlib.exercises.feedback import Finding
from lrlib.exercises.running import Run, run
from lrlib.exercises.tracebacks import is_library

_SEARCH_SECONDS = 3.0
_REDUCTION = r"\b((?:sum|mean|max|min|std)\((?:[^()]|\([^()]*\))*?)\)"

# Each slip's message, and its repairs as (pattern, replacement).
SLIPS: dict[str, tuple[str, list[tuple[str, str]]]] = {
    "star-for-matmul": (
        "`*` multiplies entry by entry. A matrix product or a dot product is `@`.",
        [(r"(?<!\*)\*(?![*=])", "@"), (r"\bmultiply\b", "dot")],
    ),
    "outer-product": (
        "This makes a table of every entry with every other. Each should meet only its partner.",
        [
            (r"\bouter\b", "dot"),
            (r"\bouter\b", "multiply"),
            (r"\[:, (None|np\.newaxis)\]", ""),
            (r"\.reshape\((\()?[^(),]+(\(\w+\))?, 1(?(1)\))\)", ""),
        ],
    ),
    "matmul-for-star": (
        "`@` and dot add the products up. To multiply entry by entry, use `*`.",
        [("@", "*"), (r"\b(dot|matmul)\b", "multiply")],
    ),
    "sum-for-mean": ("A sum stands where a mean belongs.", [(r"(?<=\.)sum\b", "mean")]),
    "mean-for-sum": ("A mean stands where a sum belongs.", [(r"\bmean\(", "sum(")]),
    "extra-sum": ("A sum adds up values that should stay apart.", [(r"\bnp\.sum\(", "(")]),
    "caret-for-power": ("A power is `**` in Python, not `^`.", [(r"\^", "**")]),
    "floor-division": ("`//` rounds down. Ordinary division is `/`.", [("//", "/")]),
    "log-base": ("We use the natural logarithm, np.log.", [(r"\blog(2|10)\b", "log")]),
    "max-for-maximum": (
        "max and min give one number. np.maximum and np.minimum work entry by entry.",
        [(r"\b(?:np\.)?(max|min)\(", r"np.\1imum(")],
    ),
    "axis": (
        "An axis is wrong or missing. axis=0 gives a result for each column, and axis=1 for each "
        "row.",
        [
            (r"axis *= *0", "axis=1"),
            (r"axis *= *-?1", "axis=0"),
            *(
                (_REDUCTION, rf"\1{comma}axis={axis})")
                for comma in ("", ", ")
                for axis in ("0", "1", "1, keepdims=True")
            ),
        ],
    ),
    "keepdims": (
        "A result for each row needs keepdims=True, to stay with its own row.",
        [(r"(axis *= *-?1)", r"\1, keepdims=True")],
    ),
    "operand-order": (
        "The two sides of a matrix product are in the wrong order.",
        [
            (r"([\w.]+) *@ *([\w.]+)", r"\2 @ \1"),
            (r"dot\(([\w.]+), *([\w.]+)\)", r"dot(\2, \1)"),
        ],
    ),
    "transpose": (
        "A transpose, .T, is missing or is one too many.",
        [(r"\.T\b", ""), (r"\b([A-Z]\w*)\b(?![(\[]|\.T\b| *=)", r"\1.T")],
    ),
    "inside-exp": (
        "The 1 is inside exp. It belongs outside: 1 + exp(...).",
        [(r"np\.exp\(1 (?:\+ |(-) )((?:[^()]|\([^()]*\))*)\)", r"(1 + np.exp(\1(\2)))")],
    ),
    "sign": (
        "A sign is wrong.",
        [
            (r"\+", "-"),
            (r"-(?!>)", "+"),
            (r"\breturn ", "return -"),
            (r"exp(\((?:[^()]|\([^()]*\))*\))", r"exp(-\1)"),
        ],
    ),
}
_BRACKETS = "A bracket is missing or is in the wrong place."


@dataclass
class _Code:
    """The student's function and its helpers, as text that can be changed and run."""

    lines: list[str]
    names: dict[str, Any]

    def build(self, lines: list[str]) -> Function:
        names = dict(self.names)
        exec("\n".join(lines), names)
        return names["_answer"]


def find_slip(
    exercise: Exercise, function: Function, failed: Run, deadline: float
) -> Finding | None:
    deadline = min(deadline, monotonic() + _SEARCH_SECONDS)
    if (code := _code_of(function)) is None:
        return None
    cases = [failed.case, *exercise.ordinary_cases]
    for slip, message, lines in _repairs(code.lines):
        seconds = min(deadline - monotonic(), _SEARCH_SECONDS / 6)  # a repair may never return
        if seconds <= 0:
            break
        try:
            repaired = code.build(lines)
        except Exception:
            continue
        if all(run(repaired, case, exercise.tolerance, seconds).right for case in cases):
            changed = (
                old.strip() for old, new in zip(code.lines, lines, strict=True) if old != new
            )
            shown = "\n".join(re.sub(r"^_answer = ", "", line) for line in changed)
            return Finding(slip, f"{message} Look at this code:", shown)
    return None


def _repairs(lines: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Each repair in one place, in two on a line, and everywhere, as a slip is often repeated."""
    for slip, (message, repairs) in SLIPS.items():
        for pattern, replacement in repairs:
            for i, line in enumerate(lines):
                places = list(re.finditer(pattern, line))
                for chosen in [*zip(places), *combinations(places, 2)]:
                    new = line
                    for found in reversed(chosen):
                        new = new[: found.start()] + found.expand(replacement) + new[found.end() :]
                    yield slip, message, [*lines[:i], new, *lines[i + 1 :]]
            if len(re.findall(pattern, "\n".join(lines))) > 1:
                yield slip, message, [re.sub(pattern, replacement, line) for line in lines]
    for i, line in enumerate(lines):
        for new in _rebracketed(line):
            yield "brackets", _BRACKETS, [*lines[:i], new, *lines[i + 1 :]]


def _rebracketed(line: str) -> Iterator[str]:
    """The line with one bracket moved, or with one pair added or taken away."""
    if line.lstrip().startswith("def ") or not re.search(r"[-+*/@&]", line):
        return

    def places(pattern: str, text: str) -> list[int]:
        return [found.start() for found in re.finditer(pattern, text)]

    starts, ends = r"(?<=[ (\-])(?=[\w(\-])", r"(?<=[\w)\]])(?=[ ,):]|$)"
    for bracket, homes in ((")", ends), ("(", starts)):
        for old in places(re.escape(bracket), line):
            rest = line[:old] + line[old + 1 :]
            yield from (rest[:new] + bracket + rest[new:] for new in places(homes, rest))
    for left, right in product(places(starts, line), places(ends, line)):
        if re.search(r"[-+*/@<>=]", line[left:right]):
            yield f"{line[:left]}({line[left:right]}){line[right:]}"
    for left, right in product(places(r"(?<![\w)\]])\(", line), places(r"\)", line)):
        if left < right:
            yield line[:left] + line[left + 1 : right] + line[right + 1 :]


def _code_of(function: Function) -> _Code | None:
    code = _Code([], {})
    waiting, seen = [("_answer", function)], set()
    for name, each in waiting:
        if name in seen or not isinstance(each, FunctionType) or is_library(each.__globals__):
            continue
        seen.add(name)
        if (node := _definition(each)) is None:
            continue
        try:
            enclosed = dict(inspect.getclosurevars(each).nonlocals)
        except ValueError:  # a name of the enclosing function that has no value yet
            continue
        visible = each.__globals__ | enclosed
        code.names = visible | code.names
        if isinstance(node, ast.FunctionDef):
            node.returns = None
            node.body = node.body[bool(ast.get_docstring(node)) :] or [ast.Pass()]
            code.lines += [*ast.unparse(node).splitlines(), f"{name} = {node.name}"]
        else:
            code.lines.append(f"{name} = {ast.unparse(node)}")
        used = (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
        waiting += [(helper, visible[helper]) for helper in used if helper in visible]
    return code if code.lines else None


def _definition(function: FunctionType) -> ast.FunctionDef | ast.Lambda | None:
    """The function's own code. Jupyter keeps each cell's text in linecache."""
    compiled = function.__code__
    try:
        tree = ast.parse("".join(linecache.getlines(compiled.co_filename)))
    except (SyntaxError, ValueError):
        return None
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == compiled.co_name
        and node.lineno == compiled.co_firstlineno
    ]
    return found[0] if len(found) == 1 else None
