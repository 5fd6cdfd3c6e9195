"""A fitted model, which answers for any linear combination c·β: a coefficient, or a row's score.

Under separation the likelihood rises for ever along a cone of directions, which leave the scores
of the overlapping rows alone. So c·β has a finite limit just when c is a combination of those rows.
"""

from collections.abc import Hashable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import linprog, nnls
from scipy.special import ndtri

from lrlib.core import Array
from lrlib.inference.firth import FirthLikelihood
from lrlib.inference.inputs import check_not_collinear
from lrlib.inference.likelihood import Likelihood, Optimum
from lrlib.inference.profile import Profile
from lrlib.objective import Mask, Objective
from lrlib.separation import find_separation
from lrlib.solvers import Settings, minimise
from lrlib.solvers.threads import fitting_threads
from lrlib.units import standardise

ROUNDING = 1e-9
_PRECISE = Settings(tol=1e-7)  # for every digit that the table shows, and several more


class Model:
    def __init__(self, X: Array, y: Array, names: list[Hashable], firth: bool) -> None:
        # Column by column is the quicker layout for what follows.
        objective, self._units = standardise(Objective.of(np.asfortranarray(X), y))
        Z = np.vstack([objective.X.T, np.ones(len(y))]).T
        self._objective = objective = replace(objective, X=Z[:, :-1])
        with self._threads():
            self.likelihood = (FirthLikelihood if firth else Likelihood)(Z, y)
            self.separated = np.zeros(len(y), bool)  # the rows that are predicted perfectly
            # The directions in which β settles and runs off, and the likelihood for the first.
            self._settled, self._open = np.eye(Z.shape[1]), np.zeros((Z.shape[1], 0))
            self._overlap = self.likelihood
            if firth:
                check_not_collinear(X, names)
                self._adopt(self.likelihood.best(np.zeros(Z.shape[1]), self._settled))
            else:
                fit = minimise(objective, settings=_PRECISE)
                self._adopt(Optimum.of(objective, fit, 1e-13))
                # Collinearity and separation each leave the likelihood flat in some direction.
                if fit.trouble or not np.abs(self._spread).max() < 300 / len(y) ** 0.5:
                    check_not_collinear(X, names)
                    if separation := find_separation(objective.X, y, theta=fit.theta):
                        self._adopt(self._limit(separation.rows))
        self._beta, self.lowest, _ = self._optimum.checked()
        self.deviance = self.likelihood.deviance(self._beta) if firth else self.lowest

    def _adopt(self, optimum: Optimum) -> None:
        self._optimum, self._spread = optimum, self._overlap.spread(optimum.beta)

    def _limit(self, separated: Mask) -> Optimum:
        Z, y = self.likelihood.Z[~separated], self.likelihood.y[~separated]
        _, sizes, directions = np.linalg.svd(Z, full_matrices=len(Z) < Z.shape[1])
        rank = int((sizes > ROUNDING * sizes[:1]).sum())
        self.separated = separated
        self._settled, self._open = directions[:rank].T, directions[rank:].T
        self._overlap = Likelihood(Z @ self._settled, y)
        return self._overlap.best(np.zeros(rank), np.eye(rank))

    @cached_property
    def coefficients(self) -> Array:
        """The c for each coefficient in the caller's units, intercept first."""
        count = len(self._settled)
        return self._units.leave(np.eye(count)).T[np.arange(count) - 1]

    def scores(self, X: Array) -> Array:
        """The c for each row's score."""
        return np.column_stack([(X - self._units.centre) / self._units.scale, np.ones(len(X))])

    def has_limit(self, C: Array) -> Mask:
        """For each c in the rows of C: does c·β have a finite estimate?"""
        if not self._open.size:
            return np.ones(C.shape[:-1], bool)
        return np.linalg.norm(C @ self._open, axis=-1) <= ROUNDING * np.linalg.norm(C, axis=-1)

    def estimates(self, C: Array) -> Array:
        """c·β: a number, ±inf, or NaN where every value fits the data equally well."""
        values = C @ self._settled @ self._beta
        for i in np.flatnonzero(~self.has_limit(C)):
            values[i] = self._runs_to(C[i])
        return values

    def spreads(self, C: Array) -> Array:
        """Rows whose dot products are the covariances of the c·β. NaN where there is no limit."""
        return np.where(self.has_limit(C)[:, None], C @ self._settled @ self._spread, np.nan)

    def rises(self, c: Array, values: Array) -> list[float]:
        """The profile of c·β at each value."""
        with self._threads():
            return list(map(self._profile(c).rise, values))

    def interval(self, c: Array, level: float) -> tuple[float, float]:
        """The values of c·β that a likelihood-ratio test would not reject."""
        quantile, (estimate,) = ndtri((1 + level) / 2), self.estimates(c[None])
        std_err = float(np.linalg.norm(self.spreads(c[None]))) if self.has_limit(c) else np.inf
        with self._threads():
            profile = self._profile(c)
            low = profile.crossing(quantile, -1, std_err) if estimate > -np.inf else -np.inf
            high = profile.crossing(quantile, 1, std_err) if estimate < np.inf else np.inf
        return low, high

    def _profile(self, c: Array) -> Profile:
        if self.has_limit(c):
            return Profile(self._overlap, c @ self._settled, self._beta, self.lowest)
        return Profile(self.likelihood, c, 0 * c, self.lowest)

    def _threads(self) -> AbstractContextManager[Any]:
        return fitting_threads(self._objective)

    def _runs_to(self, c: Array) -> float:
        """Farkas: c·β must go to +∞ just when c is a positive sum of the margins that do."""
        Z, y = self.likelihood.Z[self.separated], self.likelihood.y[self.separated]
        margins, target = (2 * y - 1) * (Z @ self._open).T, c @ self._open
        for sign in (1, -1):
            if _in_cone(margins, sign * target / np.linalg.norm(target)):
                return sign * np.inf
        return np.nan


def _in_cone(A: Array, target: Array) -> bool:
    """Whether the unit vector `target` is Ax for some x ≥ 0."""
    # nnls is quick, but ties among the columns can mislead it, so its answer needs a proof.
    x, _ = nnls(A, target)
    gap = target - A @ x
    if np.linalg.norm(gap) < ROUNDING and x.max() < 1e5:
        return True
    if target @ gap > ROUNDING and (gap @ A).max() < ROUNDING * (target @ gap):
        return False  # a plane parts the target from every column
    return bool(linprog(np.zeros(len(x)), A_eq=A, b_eq=target).success)
