"""Whether an unpenalised estimate exists, and whether it is unique."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from lrlib.core import Array
from lrlib.objective import Mask, Matrix, Objective
from lrlib.solvers import minimise
from lrlib.units import standardise


class SeparationWarning(UserWarning):
    """Some rows can be predicted perfectly, so the likelihood has no maximum."""


class CollinearityWarning(UserWarning):
    """Some columns are combinations of others, so their coefficients are not unique."""


class Separation(NamedTuple):
    rows: Mask  # which rows are predicted perfectly
    columns: NDArray[np.intp]  # the columns whose coefficients have no finite estimate
    direction: Array  # shaped like theta: the likelihood rises for ever along it
    complete: bool


def find_separation(
    X: Matrix, y: ArrayLike, fit_intercept: bool = True, theta: Array | None = None
) -> Separation | None:
    from scipy.optimize import linprog

    objective, units = standardise(Objective.of(X, y, fit_intercept=fit_intercept))
    residual = objective.at(
        minimise(objective).theta if theta is None else units.enter(theta)
    ).residual
    if np.abs(residual).min() > 1e-7:
        return None
    K, n = objective.Y.shape
    X1 = sparse.hstack(
        [sparse.csr_array(objective.X), np.full((n, 1), float(fit_intercept))]
    ).tocsr()
    if K == 1:
        rows, contrast = np.arange(n), 2 * objective.Y - 1
    else:
        rivals, rows = np.nonzero(objective.Y == 0)
        contrast = objective.Y[:, rows] - np.eye(K)[:, rivals]
    A = sparse.hstack([sparse.diags_array(c) @ X1[rows] for c in contrast]).tocsr()
    m, p = A.shape
    result = linprog(
        np.r_[np.zeros(p), -np.ones(m)],
        sparse.hstack([-A, sparse.eye_array(m)]),
        np.zeros(m),
        bounds=[(None, None)] * p + [(0, 1)] * m,
    )
    won = result.x[p:] > 0.5
    if not won.any():
        return None
    direction = result.x[:p].reshape(K, -1)
    columns = np.flatnonzero(np.abs(direction[:, :-1]).max(axis=0) > 1e-8)
    return Separation(
        np.bincount(rows[~won], minlength=n) == 0, columns, units.leave(direction), bool(won.all())
    )


def collinear_columns(X: Matrix, fit_intercept: bool = True) -> NDArray[np.intp]:
    """The columns that are exact combinations of other columns and the intercept."""
    objective, _ = standardise(Objective.of(X, np.zeros(X.shape[0]), fit_intercept=fit_intercept))
    free = objective.zeros() == 0
    free[:, -1] = fit_intercept
    values, vectors = np.linalg.eigh(objective.hessian(objective.Y + 0.5, free))
    null = vectors[: X.shape[1], values <= 1e-14 * values[-1]]
    return np.flatnonzero(np.linalg.norm(null, axis=1) > 1e-6)
