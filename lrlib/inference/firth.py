"""Firth's penalised likelihood: the deviance less log det(information)."""

import numpy as np

from lrlib.core import Array, sigmoid
from lrlib.inference.likelihood import Likelihood, Optimum, whiten


class FirthLikelihood(Likelihood):
    """The likelihood times √det(information). Its maximum is finite for any data."""

    def best(self, start: Array, basis: Array) -> Optimum:
        """A row with great leverage can add a second peak, so this sets out from three places."""
        small = start - basis @ (start @ basis)  # the basis is orthonormal
        plain = super().best(small, basis).beta
        # If the plain fit ran off, pull it back until enough rows are uncertain to inform β.
        scores = np.sort(np.abs(self.Z @ (plain - small)))
        plain = small + (plain - small) * 3 / max(scores[len(start) - 1], 3)
        best = self._descend(plain, basis)
        for beta in (small, start) if (start != small).any() else (small,):
            other = self._descend(beta, basis, best if best.converged else None)
            if other.converged and (not best.converged or other.value < best.value - 1e-7):
                best = other
        return best

    def slope(self, beta: Array) -> Array:
        return self._value_and_slope(beta)[1]

    def _value_and_slope(self, beta: Array) -> tuple[float, Array]:
        S, Q = whiten(weighted := self.weighted(beta))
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
                return known  # heading for the same peak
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
