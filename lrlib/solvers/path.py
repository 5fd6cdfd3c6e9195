"""Fits for many values of C, each starting from a guess made from the last few."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lrlib.core import Array
from lrlib.objective import Matrix, Objective
from lrlib.solvers.driver import Fit, run
from lrlib.solvers.settings import Settings
from lrlib.solvers.threads import fitting_threads
from lrlib.units import tame


def follow_path(
    X: Matrix, y: ArrayLike, Cs: list[float], l1_ratio: float
) -> list[tuple[float, Fit]]:
    """Each of the increasing Cs, with its fit."""
    at_one, units = tame(Objective.of(X, y, 1.0, l1_ratio))
    path: list[tuple[float, Fit]] = []
    settings = Settings()
    with fitting_threads(at_one):
        for C in Cs:
            objective = replace(at_one, l1=at_one.l1 / C, l2=at_one.l2 / C)
            path.append((C, run(objective, units, _guess(path, C), settings)))
    return path


def _guess(path: list[tuple[float, Fit]], C: float) -> Array | None:
    """Carry on in a straight line against log C, leaving at 0 what L1 has put there."""
    if len(path) < 2:
        return path[0][1].theta if path else None
    (C0, older), (C1, last) = path[-2:]
    ahead = min(np.log(C / C1) / np.log(C1 / C0), 2)
    guess = last.theta + ahead * (last.theta - older.theta)
    return guess * (last.theta != 0)
