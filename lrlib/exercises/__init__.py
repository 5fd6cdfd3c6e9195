"""Checked exercises: `check(fn)`, `hint(name)`, `solution(name)` and `progress(notebook)`."""

from lrlib.exercises.feedback import Note, Result
from lrlib.exercises.tutor import check, hint, progress, solution

__all__ = ["Note", "Result", "check", "hint", "progress", "solution"]
