"""A change of units that leaves J's values alone, and makes its minimum easier to find."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from lrlib.core import Array
from lrlib.objective import Matrix, Objective, sum_of_squares


class Units(NamedTuple):
    """Each column x has become (x − centre) / scale."""

    centre: Array
    scale: Array

    @classmethod
    def unchanged(cls, d: int) -> Self:
        return cls(np.zeros(d), np.ones(d))

    def enter(self, theta: Array) -> Array:
        """The parameters that give the same scores from the new columns."""
        w, b = theta[..., :-1], theta[..., -1]
        return np.concatenate([w * self.scale, (b + w @ self.centre)[..., None]], axis=-1)

    def leave(self, theta: Array) -> Array:
        w, b = theta[..., :-1] / self.scale, theta[..., -1]
        return np.concatenate([w, (b - w @ self.centre)[..., None]], axis=-1)


def standardise(objective: Objective) -> tuple[Objective, Units]:
    """The same problem on columns of like size, near 0. The penalty is rescaled to match."""
    X = objective.X
    centre = np.zeros(X.shape[1])
    if objective.fit_intercept:  # a value that the column holds, so a constant becomes exactly 0
        columns, few = _glimpse(X)
        centre[columns] = np.sort(few, axis=0)[len(few) // 2]
    if sparse.issparse(X):
        X = X - sparse.csr_array(np.ones((X.shape[0], 1))) @ sparse.csr_array(centre[None])
        peak = abs(X).max(axis=0).toarray().ravel()
    else:
        X = X - centre
        peak = np.maximum(X.max(axis=0), -X.min(axis=0))
    varies = peak > 1e-13 * np.abs(centre)  # anything less is rounding in a constant column
    peak[~varies] = 1
    _multiply_columns(X, varies / peak)  # first, so that the squares cannot overflow
    spread = peak * np.sqrt(sum_of_squares(X, objective.share))
    scale = np.where(varies, np.hypot(spread, 2 * np.sqrt(objective.l2[:-1])), 1)
    _multiply_columns(X, peak / scale)
    by = np.append(scale, 1)
    l1, l2 = objective.l1 / by, objective.l2 / by / by
    return replace(objective, X=X, l1=l1, l2=l2), Units(centre, scale)


def tame(objective: Objective) -> tuple[Objective, Units]:
    """Enough for Newton's method, which minds units only through rounding: most X need no copy."""
    if _is_tame(objective.X):
        return objective, Units.unchanged(objective.X.shape[1])
    return standardise(objective)


def _is_tame(X: Matrix) -> bool:
    few = _glimpse(X)[1]
    size, spread = np.abs(few).max(axis=0), np.ptp(few, axis=0)
    if (size > 30 * spread).any():
        return False
    size = np.abs(X.data) if sparse.issparse(X) else size
    return not ((size > 1e12) | (size < 1e-12) & (size > 0)).any()


def _glimpse(X: Matrix) -> tuple[Any, Array]:
    """The columns that are not mostly empty, so may lie far from 0, and some rows of them."""
    n, d = X.shape
    few = X[:: n // 32 + 1]
    if not sparse.issparse(X):
        return slice(None), few
    full = np.flatnonzero(np.bincount(X.indices, minlength=d) > n / 2)
    return full, few[:, full].toarray()


def _multiply_columns(X: Matrix, factors: Array) -> None:
    if sparse.issparse(X):
        X.data *= factors[X.indices]
    else:
        X *= factors
