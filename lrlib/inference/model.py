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
from lrlib.fitting.advanced.collinearity import find_overlap
from lrlib.fitting.advanced.separation import find_separation
from lrlib.fitting.advanced.threads import fitting_threads
from lrlib.fitting.advanced.units import Units, standardise
from lrlib.fitting.checks import listed
from lrlib.fitting.driver import minimise
from lrlib.fitting.objective import Mask, Objective
from lrlib.fitting.settings import Settings
from lrlib.inference import rows
from lrlib.inference.firth import FirthLikelihood
from lrlib.inference.likelihood import Likelihood, Optimum
from lrlib.inference.profile import Profile

ROUNDING = 1e-9  # A smaller part of a vector is rounding error, after a fit and a factorisation.
LEVEL = 1e-13  # A gradient this small is 0 but for rounding.
WIDE = 300  # √n · std_err is about 2 for a sound standardised column. More needs a cause.
FAR = 1e5  # A larger multiple of a margin only magnifies its rounding error.
_PRECISE = Settings(tol=1e-7)  # for every digit that the table shows, and several more


class Model:
    def __init__(self, X: Array, y: Array, names: list[Hashable], firth: bool) -> None:
        given = Objective.of(np.asfortranarray(X), y)  # the quicker layout for what follows
        with fitting_threads(given):
            self._use(*standardise(given), y, firth)
            # Collinearity and separation each leave the likelihood flat in some direction.
            if firth or not self._fit():
                exact, _, remedy = find_overlap(given)
                if len(exact):
                    raise ValueError(
                        "These columns are constant or exactly collinear: "
                        f"{listed([names[j] for j in exact], 30)}. Their coefficients cannot be "
                        "told apart, from each other or from the intercept. Drop one; from "
                        "dummies, drop one for each category column."
                    )
                if remedy:
                    self._use(*remedy, y, firth)
                if isinstance(self.likelihood, FirthLikelihood):
                    self._adopt(self.likelihood.estimate())
                elif not (remedy and self._fit()):
                    self._take_limits()
        self._beta, self.lowest, _ = self._optimum.checked()
        self.deviance = self.likelihood.deviance(self._beta) if firth else self.lowest

    def _use(self, objective: Objective, units: Units, y: Array, firth: bool) -> None:
        Z = np.vstack([objective.X.T, np.ones(len(y))]).T
        self._objective, self._units = replace(objective, X=Z[:, :-1]), units
        self.likelihood = (FirthLikelihood if firth else Likelihood)(Z, y)
        self.separated = np.zeros(len(y), bool)  # the rows that are predicted perfectly
        # The directions in which β settles and runs off, and the likelihood for the first.
        self._settled, self._open = np.eye(Z.shape[1]), np.zeros((Z.shape[1], 0))
        self._overlap = self.likelihood

    def _fit(self) -> bool:
        """Whether the likelihood has a clear peak."""
        fit = minimise(self._objective, settings=_PRECISE)
        self._adopt(Optimum.of(self._objective, fit, LEVEL))
        widest = np.abs(self._spread).max() * len(self.separated) ** 0.5
        return not fit.trouble and widest < WIDE

    def _adopt(self, optimum: Optimum) -> None:
        self._optimum, self._spread = optimum, self._overlap.spread(optimum.beta)

    def _take_limits(self) -> None:
        """If some rows are separated, fit the others in the directions that they decide."""
        if not (found := find_separation(self._objective, self._optimum.beta[None])):
            return
        Z, y = self.likelihood.Z[~found.rows], self.likelihood.y[~found.rows]
        _, sizes, directions = np.linalg.svd(Z, full_matrices=len(Z) < Z.shape[1])
        rank = int((sizes > ROUNDING * sizes[:1]).sum())
        self.separated = found.rows
        self._settled, self._open = directions[:rank].T, directions[rank:].T
        self._overlap = Likelihood(Z @ self._settled, y)
        self._adopt(self._overlap.best(np.zeros(rank), np.eye(rank)))

    @cached_property
    def coefficients(self) -> Array:
        """The c for each coefficient in the caller's units, intercept first."""
        count = len(self._settled)
        return self._units.leave(np.eye(count)).T[np.arange(count) - 1]

    def scores(self, X: Array) -> Array:
        """The c for each row's score."""
        return np.column_stack([self._units.apply(X), np.ones(len(X))])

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

    def diagnostics(self) -> dict[str, Array]:
        """For the rows that are not separated."""
        Z, y = self._overlap.Z, self._overlap.y
        return rows.diagnostics(Z, y, self._beta, self._spread, len(self._settled))

    def average_slopes(self, C: Array) -> tuple[Array, Array]:
        """c·β times the mean of p(1 − p), and its standard error by the delta method."""
        total, spread = rows.total_steepness(self._overlap.Z, self._beta, self._spread)
        weights = np.where(self.has_limit(C), C @ self._settled @ self._beta, np.nan)
        spreads = total * self.spreads(C) + np.outer(weights, spread)  # the product rule
        n = len(self.separated)  # A separated row's p is flat, so it adds 0 to the total.
        errors = np.hypot.reduce(spreads, axis=1, initial=0)
        return weights * total / n, np.where(self.has_limit(C), errors / n, np.nan)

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
    if np.linalg.norm(gap) < ROUNDING and x.max() < FAR:
        return True
    if target @ gap > ROUNDING and (gap @ A).max() < ROUNDING * (target @ gap):
        return False  # a plane parts the target from every column
    return bool(linprog(np.zeros(len(x)), A_eq=A, b_eq=target).success)
