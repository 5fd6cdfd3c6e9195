"""Firth's penalised likelihood: the deviance less log det(information)."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize

from lrlib.core import Array, sigmoid
from lrlib.inference.likelihood import Likelihood, Optimum, whiten
from lrlib.inference.rows import ALONE

UNCERTAIN = 3  # A row with a larger score is over 95% certain, and says little about β.
SETTLED = 1e-5  # standard errors from the peak. Rounding often stops the search short of AIM.
AIM = 1e-7
SAME = 1e-7  # Peaks closer in deviance are one peak.
SWAYING = 4  # With this variance in its score, a row at p = 0.5 would add as much as all the rest.
MOST_ROWS = 4  # of those, to try in each direction


class FirthLikelihood(Likelihood):
    """The likelihood times √det(information). Its maximum is finite for any data."""

    def best(self, start: Array, basis: Array) -> Optimum:
        """A row with great leverage can add a second peak, so this sets out from several places."""
        return _highest(*(self._descend(beta, basis) for beta in self._starts(start, basis)))

    def estimate(self) -> Optimum:
        """The same over all of β. It then moves on for as long as a peak nearby is higher."""
        everywhere = np.eye(self.Z.shape[1])
        peak, last = self.best(np.zeros(len(everywhere)), everywhere), None
        while peak.converged and peak is not last:
            nearby = (self._descend(beta, everywhere) for beta in self._neighbours(peak.beta))
            peak, last = _highest(peak, *nearby), peak
        return peak

    def _neighbours(self, beta: Array) -> Iterator[Array]:
        """Peaks differ in which far rows they leave uncertain. So change that for one row."""
        S, z = self.spread(beta), self.Z @ beta
        variance = np.sum((self.Z @ S) ** 2, axis=1)
        leverage = sigmoid(z) * sigmoid(-z) * variance
        far = np.flatnonzero((variance > SWAYING) & (leverage < 1 - ALONE))
        for i in sorted(far, key=lambda i: -leverage[i])[:MOST_ROWS]:  # Let the row go.
            rest = FirthLikelihood(np.delete(self.Z, i, axis=0), np.delete(self.y, i))
            yield rest._descend(beta, np.eye(len(beta))).beta
        for i in sorted(far, key=lambda i: -variance[i])[:MOST_ROWS]:  # Bring its score to 0.
            yield beta - S @ (self.Z[i] @ S) * z[i] / variance[i]

    def _starts(self, start: Array, basis: Array) -> Iterator[Array]:
        small = start - basis @ (start @ basis)  # the basis is orthonormal
        plain = super().best(small, basis).beta - small
        # If the plain fit ran off, pull it back until enough rows are uncertain to inform β.
        scores = np.sort(np.abs(self.Z @ plain))
        for uncertain_rows in dict.fromkeys([len(start), max(len(start), len(scores) // 2)]):
            yield small + plain * UNCERTAIN / max(scores[uncertain_rows - 1], UNCERTAIN)
        yield small
        if (start != small).any():
            yield start

    def slope(self, beta: Array) -> Array:
        return self._value_and_slope(beta)[1]

    def _value_and_slope(self, beta: Array) -> tuple[float, Array]:
        S, Q = whiten(weighted := self.weighted(beta))
        Q = weighted @ S if Q is None else Q
        leverage, p = np.einsum("ij,ij->i", Q, Q), sigmoid(self.Z @ beta)
        value = self.deviance(beta) + 2 * np.log(np.abs(S.diagonal())).sum()
        return value, super().slope(beta) + 2 * (leverage * (p - 0.5)) @ self.Z

    @np.errstate(all="ignore")  # A trial step may go where the information underflows.
    def _descend(self, beta: Array, basis: Array) -> Optimum:
        """SciPy's BFGS, in units of the standard errors at the start."""
        if not basis.shape[1]:
            return Optimum(beta, self._value_and_slope(beta)[0], True)
        units = basis @ whiten(self.weighted(beta) @ basis)[0] / np.sqrt(2)

        def evaluate(u: Array) -> tuple[float, Array]:
            value, slope = self._value_and_slope(beta + units @ u)
            return value, slope @ units

        found = minimize(evaluate, np.zeros(basis.shape[1]), jac=True, options={"gtol": AIM})
        return Optimum(beta + units @ found.x, found.fun, np.abs(found.jac).max() < SETTLED)


def _highest(best: Optimum, *others: Optimum) -> Optimum:
    for other in others:
        if other.converged and (not best.converged or other.value < best.value - SAME):
            best = other
    return best
