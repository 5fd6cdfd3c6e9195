"""The likelihood, plain or with Firth's penalty, and its best value over a flat subspace.

Z holds the standardised columns and a column of ones, so the scores are Zβ. Everything is on the
scale of the deviance, −2 log L.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lrlib.core import Array, log_loss, sigmoid
from lrlib.objective import Objective
from lrlib.solvers import minimise


class Optimum(NamedTuple):
    beta: Array
    value: float
    converged: bool

    def checked(self) -> Self:
        if not self.converged:
            raise RuntimeError("The fit did not converge. Are some columns all but collinear?")
        return self


@dataclass
class Likelihood:
    Z: Array
    y: Array

    def deviance(self, beta: Array) -> float:
        return 2 * float(log_loss(self.Z @ beta, self.y).sum())

    def weighted(self, beta: Array) -> Array:
        """√W·Z, for W = p(1 − p). The information is this matrix's transpose times itself."""
        small = np.exp(-np.abs(self.Z @ beta) / 2)
        return self.Z * (small / (1 + small**2))[:, None]

    def spread(self, beta: Array) -> Array:
        """A matrix S for which SSᵀ is the covariance: the inverse of the information."""
        weighted = self.weighted(beta)
        values, vectors = np.linalg.eigh(weighted.T @ weighted)
        if np.all(values > 1e-7 * values[-1:]):
            return vectors / np.sqrt(values)
        _, sizes, rows = np.linalg.svd(weighted, full_matrices=False)  # slower, but loses no digits
        return rows.T / sizes

    def best(self, start: Array, basis: Array) -> Optimum:
        """The lowest value that can be reached from `start` along the columns of `basis`."""
        if basis.shape[1] == 0:
            return Optimum(start, self.deviance(start), True)
        fit = minimise(
            Objective.of(self.Z @ basis, self.y, fit_intercept=False, offset=self.Z @ start)
        )
        beta = start + basis @ fit.theta[0, :-1]
        return Optimum(beta, 2 * len(self.y) * fit.loss, not fit.trouble or fit.loss < 1e-12)


class FirthLikelihood(Likelihood):
    """The likelihood times √det(information). Its maximum is finite for any data."""

    def value_and_slope(self, beta: Array) -> tuple[float, Array]:
        Q, R = np.linalg.qr(self.weighted(beta))
        leverage, p = (Q**2).sum(axis=1), sigmoid(self.Z @ beta)
        value = self.deviance(beta) - 2 * np.log(np.abs(R.diagonal())).sum()
        return value, 2 * (p - self.y + leverage * (p - 0.5)) @ self.Z

    @np.errstate(all="ignore")  # a trial step may go where the information underflows
    def best(self, start: Array, basis: Array) -> Optimum:
        """BFGS, starting from the plain Hessian: the penalty's own costs d times as much."""
        beta, (value, slope) = start, self.value_and_slope(start)
        weighted, identity = self.weighted(beta) @ basis, np.eye(basis.shape[1])
        inverse = np.linalg.inv(2 * weighted.T @ weighted + 1e-6 * identity)
        for _ in range(500):
            step = -inverse @ (slope @ basis)
            if not (fall := -slope @ basis @ step) > 1e-18:
                break
            for t in 0.5 ** np.arange(60):
                new_value, new_slope = self.value_and_slope(trial := beta + basis @ (t * step))
                if -np.inf < new_value <= value + 1e-14 * abs(value) - 1e-4 * t * fall:
                    break
            else:
                break
            moved, change = t * step, (new_slope - slope) @ basis
            if (bend := moved @ change) > 0:
                mix = identity - np.outer(moved, change) / bend
                inverse = mix @ inverse @ mix.T + np.outer(moved, moved) / bend
            beta, value, slope = trial, new_value, new_slope
        return Optimum(beta, value, bool(np.isfinite(value) and abs(fall) < 1e-10))
