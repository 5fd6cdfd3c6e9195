"""Two ways to solve Hx = b for some of the entries of theta, with the others held at 0."""

import numpy as np
from scipy.linalg.lapack import dpotrs

from lrlib.core import Array
from lrlib.objective import Mask, Objective, sum_of_squares

MAX_STORED = 3000  # parameters in the largest Hessian that is ever built: 72 MB
TINY = 1e-150  # stands in for a curvature of 0


class StoredHessian:
    """The matrix itself. It solves exactly, by Cholesky's method, however ill-conditioned."""

    gave_up, products = False, 0

    def __init__(self, matrix: Array) -> None:
        self.matrix = matrix
        self._stiffen(1e-14)

    def _stiffen(self, ridge: float) -> None:
        """Duplicate columns make H singular. A ridge shortens the step, but not where it leads."""
        self.matrix.flat[:: len(self.matrix) + 1] = self.matrix.diagonal() * (1 + ridge) + TINY

    def times(self, v: Array) -> Array:
        return self.matrix @ v

    def solve(self, b: Array, free: Mask) -> Array:
        x = np.zeros(len(b))
        for ridge in (1e-13, 1e-11, 1e-8, 1e-4, 1.0) if free.any() else ():
            matrix = self.matrix if free.all() else self.matrix[free][:, free]
            try:
                # NumPy's factorisation, as SciPy's threads would fight NumPy's for the cores.
                factor = np.linalg.cholesky(matrix.T)
                x[free] = dpotrs(factor.T, b[free])[0]
                break
            except np.linalg.LinAlgError:
                self._stiffen(ridge)
        return x


class ImplicitHessian:
    """Known only by its products with vectors. It solves roughly, by conjugate gradients."""

    def __init__(self, objective: Objective, residual: Array, chosen: Mask, loss: float) -> None:
        self.objective, self.residual, self.chosen, self.loss = objective, residual, chosen, loss
        self.patience = min(max(int(chosen.sum()) // 4, 100), 1000)
        self.gave_up, self.products, self.ridge, self.enough = False, 0, 0.0, 0.0
        h = objective.curvature(residual).mean(axis=0) * objective.share
        self.total = h.sum() + TINY
        self.mean = h @ objective.X / self.total * objective.fit_intercept
        squares = sum_of_squares(objective.X, h)
        variance = np.maximum(squares - self.mean**2 * self.total, 1e-12 * squares)
        self.diagonal = np.append(variance, self.total) + objective.l2 + TINY

    def _spread(self, v: Array) -> Array:
        theta = self.objective.zeros()
        theta[self.chosen] = v
        return theta

    def times(self, v: Array) -> Array:
        self.products += 1
        theta = self._spread(v)
        product = self.objective.hessian_times(self.residual, theta)
        return (product + self.ridge * self.diagonal * theta)[self.chosen]

    def _precondition(self, b: Array, free: Array) -> Array:
        """The solution if the columns, once centred, were uncorrelated."""
        x = self._spread(b)
        x[:, :-1] -= self.mean * x[:, -1:]
        x *= free / self.diagonal
        x[:, -1] -= x[:, :-1] @ self.mean
        return x[self.chosen]

    def solve(self, b: Array, free: Mask) -> Array:
        x, error, movable = np.zeros(len(b)), b.copy(), self._spread(free.astype(float))
        direction = self._precondition(error, movable)
        size = float(error @ direction)
        if not self.products:
            # Far from J's minimum a rough answer does as well. Under L1, H is often singular.
            far = min(np.sqrt(abs(size) / (self.loss + TINY)), 1.0)
            self.enough = max(size * min(far, 0.03), 1e-22 * self.loss)
            self.ridge = 0.05 * far * self.objective.has_l1
        for _ in range(self.patience):
            if size <= self.enough:
                return x
            change = self.times(direction)
            bend = direction @ change
            if not bend > 0:
                break
            x += size / bend * direction
            error -= size / bend * change
            guess = self._precondition(error, movable)
            size, previous = float(error @ guess), size
            direction = guess + size / previous * direction
        self.gave_up = True
        return x


Hessian = StoredHessian | ImplicitHessian
