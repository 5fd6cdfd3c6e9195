"""Newton's inner problem: the minimum of a quadratic model of J, plus the L1 term."""

import numpy as np
from scipy.linalg.lapack import dposv

from lrlib.core import Array
from lrlib.objective import Mask, Objective


class StoredHessian:
    """The Hessian as a matrix. It solves exactly, by Cholesky's method."""

    rounds = 20

    def __init__(self, matrix: Array) -> None:
        self.matrix = matrix

    def times(self, v: Array) -> Array:
        return self.matrix @ v

    def solve(self, b: Array, free: Mask) -> Array:
        x = np.zeros(len(b))
        if not free.any():
            return x
        for ridge in 1e-14, 1e-11, 1e-8, 1e-4, 1:  # duplicate columns make the matrix singular
            H = self.matrix[free][:, free]
            H.flat[:: len(H) + 1] = H.diagonal() * (1 + ridge) + 1e-300
            _, x[free], failed = dposv(H.T, b[free], lower=True, overwrite_a=True)
            if not failed:
                break
        return x


class ImplicitHessian:
    """The Hessian known only by its products with vectors. It solves by conjugate gradients."""

    rounds = 1

    def __init__(self, objective: Objective, residual: Array, chosen: Mask, accuracy: float):
        self.objective, self.residual, self.chosen = objective, residual, chosen
        self.accuracy = accuracy
        h = objective.curvature(residual) * objective.share
        diagonal = np.c_[h @ objective.X**2, h.sum(axis=1)] + objective.l2
        self.diagonal = diagonal[chosen] + 1e-300

    def times(self, v: Array) -> Array:
        objective = self.objective
        objective.passes += 1
        step = objective.zeros()
        step[self.chosen] = v
        change = objective.chain(objective.response(self.residual, objective.scores(step)))
        return (change + objective.l2 * step)[self.chosen]

    def solve(self, b: Array, free: Mask) -> Array:
        x, error, inverse = np.zeros(len(b)), b.copy(), free / self.diagonal
        direction = inverse * error
        size = first_size = error @ direction
        for _ in range(500):
            if size <= self.accuracy**2 * first_size:
                break
            change = self.times(direction)
            bend = direction @ change
            if bend <= 0:
                break
            x += size / bend * direction
            error -= size / bend * change
            size, previous = error @ (inverse * error), size
            direction = inverse * error + size / previous * direction
        return x


Hessian = StoredHessian | ImplicitHessian


def minimise_model(H: Hessian, gradient: Array, start: Array, l1: Array) -> Array:
    """The step s that minimises gradient·s + sᵀHs/2 + Σ l1·|start + s|.

    With the signs known, the L1 term is linear and one solve finds the minimum. So guess them,
    solve, hold at 0 whatever tries to change sign, and solve again.
    """
    if not l1.any():
        return H.solve(-gradient, np.ones(len(start), bool))
    x, slope = start, gradient
    for attempt in range(H.rounds):
        entering = (x == 0) & (np.abs(slope) > l1 * (1 + 1e-10))
        if attempt and not entering.any():
            break
        free = (x != 0) | entering | (l1 == 0)
        signs = np.sign(np.where(entering, -slope, x)) * (l1 > 0)
        while True:
            pull = slope + l1 * signs
            step = H.solve(-pull, free)
            crossing = (x + step) * signs < 0
            reach = np.full(len(x), np.inf)
            reach[crossing] = -x[crossing] / step[crossing]
            first, t = min(reach.min(), 1), 1.0
            while True:
                move = np.where(reach <= t, -x, t * step)
                change = H.times(move)
                if t <= first or move @ (pull + change / 2) < 0:
                    break
                t = t / 2 if t / 2 > max(first, 0.01) else first
            x, slope = x + move, slope + change
            free &= reach > t
            if not crossing.any():
                break
    return x - start
