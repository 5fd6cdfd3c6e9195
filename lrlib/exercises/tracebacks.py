"""Errors in a reader's own code, told briefly."""

import sys
import traceback
from typing import Any

_LIBRARIES = {
    "lrlib",
    "matplotlib",
    "numpy",
    "pandas",
    "scipy",
    "sklearn",
    *sys.stdlib_module_names,
}


def describe(error: BaseException) -> str:
    """The error, and the last line on the way to it that the reader wrote."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    own = [
        step
        for frame, step in zip(frames, traceback.extract_tb(error.__traceback__), strict=True)
        if not is_library(frame.f_globals)
    ]
    where = f"\nin {own[-1].name}, line {own[-1].lineno}: {own[-1].line}" if own else ""
    return f"{type(error).__name__}: {error}{where}"


def is_library(names: dict[str, Any]) -> bool:
    """Whether these are the global names of a library's module, and not the reader's."""
    return str(names.get("__name__")).partition(".")[0] in _LIBRARIES
