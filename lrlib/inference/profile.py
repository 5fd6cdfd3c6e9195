"""The profile of c·β: hold it at a value, refit all else, and see how far the deviance rises."""

import numpy as np
from scipy.optimize import brentq

from lrlib.core import Array
from lrlib.inference.likelihood import Likelihood, Optimum


class Profile:
    """`anchor` is where refits set out from, and `lowest` is the deviance to measure from."""

    def __init__(self, likelihood: Likelihood, c: Array, anchor: Array, lowest: float) -> None:
        self._likelihood, self._lowest = likelihood, lowest
        self._unit = float(np.linalg.norm(c))
        self._others = np.linalg.qr(c[:, None], mode="complete").Q[:, 1:]
        # Along this line the other coefficients keep the scores as steady as they can.
        spread = likelihood.spread(anchor)
        self._line = spread @ (c @ spread) / np.sum((c @ spread) ** 2)
        self._start = float(c @ anchor)
        self._solved = {self._start: anchor}
        self._rises: dict[float, float] = {}

    def rise(self, value: float) -> float:
        if value not in self._rises:
            self._rises[value] = max(self._refit(value).value - self._lowest, 0.0)
        return self._rises[value]

    def crossing(self, height: float, side: float, step: float) -> float:
        """Where the profile reaches `height` on its way up, to the right (side=1) or left (−1)."""

        def excess(value: float) -> float:
            return np.sqrt(self.rise(value)) - np.sqrt(height)  # nearly a straight line

        step = min(step, 4 * self._unit)  # a standard error can be far too large
        near, below = self._start, excess(self._start) < 0
        step, tolerance = step * (side if below else -side), 1e-8 * step
        for _ in range(60):
            if (excess(near + step) < 0) != below:
                return brentq(excess, near, near + step, xtol=tolerance)
            near, step = near + step, 2 * step
        raise RuntimeError("The profile likelihood is too flat to find the interval's end.")

    def _refit(self, value: float, patience: int = 6) -> Optimum:
        near, *rest = sorted(self._solved, key=lambda known: abs(known - value))
        line = self._line
        if rest := [known for known in rest if abs(known - near) > 1e-3 * abs(value - near)]:
            line = (self._solved[rest[0]] - self._solved[near]) / (rest[0] - near)
        found = self._likelihood.best(self._solved[near] + (value - near) * line, self._others)
        if found.converged:
            self._solved[value] = found.beta
            return found
        if not patience:
            raise RuntimeError(f"The refit with a coefficient held at {value:g} did not converge.")
        self._refit((near + value) / 2, patience - 1)  # too far for one leap
        return self._refit(value, patience - 1)
