"""The likelihood, plain or with Firth's penalty, and its best value over a flat subspace.

Z holds the standardised columns and a column of ones, so the scores are Zβ. Everything is on the
scale of the deviance, −2 log L.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from lrlib.core import Array, log_loss, sigmoid
from lrlib.objective import Objective
from lrlib.solvers import Fit, minimise


class Optimum(NamedTuple):
    beta: Array
    value: float
    converged: bool

    @classmethod
    def of(cls, objective: Objective, fit: Fit, flat: float) -> Self:
        """On a plateau the value is settled though β is not, so a `flat` gradient will do."""
        converged = not fit.trouble or np.abs(objective.at(fit.theta).gradient).max() < flat
        return cls(fit.theta[0], 2 * objective.X.shape[0] * fit.loss, converged)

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

    def slope(self, beta: Array) -> Array:
        """The gradient of what `best` minimises."""
        return 2 * (sigmoid(self.Z @ beta) - self.y) @ self.Z

    def weighted(self, beta: Array) -> Array:
        """√W·Z, for W = p(1 − p). The information is this matrix's transpose times itself."""
        small = np.exp(-np.abs(self.Z @ beta) / 2)
        return self.Z * (small / (1 + small**2))[:, None]

    def spread(self, beta: Array) -> Array:
        """A matrix S for which SSᵀ is the covariance: the inverse of the information."""
        return _whiten(self.weighted(beta))[0] if len(beta) else np.eye(0)

    def best(self, start: Array, basis: Array) -> Optimum:
        """The lowest value that can be reached from `start` along the columns of `basis`."""
        if basis.shape[1] == 0 or self.deviance(start) < 1e-12:
            return Optimum(start, self.deviance(start), True)
        columns = (basis.T @ self.Z.T).T  # laid out column by column, like Z
        columns[np.abs(columns) < 1e-14] = 0  # rounding, which a huge coefficient could exploit
        objective = Objective.of(columns, self.y, fit_intercept=False, offset=self.Z @ start)
        found = Optimum.of(objective, minimise(objective), 1e-6)
        return found._replace(beta=start + basis @ found.beta[:-1])


class FirthLikelihood(Likelihood):
    """The likelihood times √det(information). Its maximum is finite for any data."""

    def best(self, start: Array, basis: Array) -> Optimum:
        """A row with great leverage can add a second peak, so this sets out from three places."""
        small = start - basis @ (start @ basis)  # the basis is orthonormal
        plain = super().best(small, basis).beta
        scores = np.sort(np.abs(self.Z @ (plain - small)))
        plain = small + (plain - small) * 3 / max(scores[len(start) - 1], 3)  # if it ran off
        best = self._descend(plain, basis)
        for beta in (small, start) if (start != small).any() else (small,):
            other = self._descend(beta, basis, best if best.converged else None)
            if other.converged and (not best.converged or other.value < best.value - 1e-7):
                best = other
        return best

    def slope(self, beta: Array) -> Array:
        return self._value_and_slope(beta)[1]

    def _value_and_slope(self, beta: Array) -> tuple[float, Array]:
        S, Q = _whiten(weighted := self.weighted(beta))
        Q = weighted @ S if Q is None else Q
        leverage, p = np.einsum("ij,ij->i", Q, Q), sigmoid(self.Z @ beta)
        value = self.deviance(beta) + 2 * np.log(np.abs(S.diagonal())).sum()
        return value, 2 * (p - self.y + leverage * (p - 0.5)) @ self.Z

    @np.errstate(all="ignore")  # a trial step may go where the information underflows
    def _descend(self, beta: Array, basis: Array, known: Optimum | None = None) -> Optimum:
        """BFGS, starting from the plain Hessian: the penalty's own costs d times as much."""
        value, slope = self._value_and_slope(beta)
        identity, fall = np.eye(basis.shape[1]), np.inf
        for _ in range(200):
            if known and value >= known.value and np.abs(self.Z @ (beta - known.beta)).max() < 0.3:
                return known
            if fall > 0.1:  # still far off, where the curvature changes too fast to learn
                weighted = self.weighted(beta) @ basis
                inverse = np.linalg.inv(2 * weighted.T @ weighted + 1e-6 * identity)
            step = -inverse @ (slope @ basis)
            if not (fall := float(-slope @ basis @ step)) > 1e-16:
                break
            rounding = 1e-13 * (abs(value) + len(self.y))
            for t in min(1.0, (abs(value) + 10) / fall) * 0.5 ** np.arange(30):
                new_value, new_slope = self._value_and_slope(trial := beta + basis @ (t * step))
                if new_value <= value + rounding - 1e-4 * t * fall:
                    break
            else:
                break
            moved, change = t * step, (new_slope - slope) @ basis
            if (bend := moved @ change) > 0:
                mix = identity - np.outer(moved, change) / bend
                inverse = mix @ inverse @ mix.T + np.outer(moved, moved) / bend
            else:
                inverse = 2 * inverse
            beta, value, slope = trial, new_value, new_slope
        return Optimum(beta, value, bool(np.isfinite(value) and abs(fall) < 1e-10))


def _whiten(A: Array) -> tuple[Array, Array | None]:
    """The triangular S that gives AS orthonormal columns, and AS itself if A @ S is inexact."""
    gram = A.T @ A
    R, failed = dpotrf(gram)
    Q = None
    if failed or not (R.diagonal() ** 2 > 1e-3 * gram.diagonal()).all():
        # AᵀA has lost digits. QR is slower, but with the largest rows first it keeps them.
        order = np.argsort(-np.abs(A).max(axis=1))
        Q, R = np.linalg.qr(A[order])
        Q = Q[np.argsort(order)]
    S, singular = dtrtri(R)
    return np.full_like(S, np.inf) if singular else S, Q
