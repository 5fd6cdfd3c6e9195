"""Newton's method: go to the minimum of a quadratic model of J, or part of the way."""

from collections.abc import Iterator

import numpy as np

from lrlib.core import Array
from lrlib.objective import Mask, Objective, Point
from lrlib.solvers.quadratic import Hessian, ImplicitHessian, StoredHessian, minimise_model

MAX_STORED = 1000  # parameters in the largest Hessian that is built


def newton(objective: Objective, point: Point) -> Iterator[tuple[Point, float]]:
    distance = 1.0
    while True:
        step, fall = newton_step(objective, point, min(0.3, distance**0.5))
        distance = np.sqrt(abs(fall) / point.loss)
        better = line_search(objective, point, step, fall)
        if better is None:
            return
        point = better
        yield point, distance


def newton_step(objective: Objective, point: Point, accuracy: float = 1e-3) -> tuple[Array, float]:
    """The step, and the fall in J that its slope promises."""
    free = working_set(objective, point)
    H: Hessian
    if free.sum() <= MAX_STORED:
        H = StoredHessian(objective.hessian(point.residual, free))
    else:
        H = ImplicitHessian(objective, point.residual, free, accuracy)
    step = objective.zeros()
    l1 = (step + objective.l1)[free]
    step[free] = minimise_model(H, point.gradient[free], point.theta[free], l1)
    rise = (np.abs(point.theta + step) - np.abs(point.theta)) * objective.l1
    return step, -float(np.sum(point.gradient * step + rise))


def working_set(objective: Objective, point: Point) -> Mask:
    """The entries that may move. Under L1: those not at 0, and those pulled hardest away from it."""
    free = (point.theta != 0) | (objective.l1 == 0)
    if objective.has_l1:
        excess = np.where(free, 0, np.abs(point.gradient) - objective.l1)
        room = max(50, int(free.sum()))
        bar = np.partition(excess, -room, axis=None)[-room] if room < excess.size else 0
        free |= (excess > 0) & (excess >= bar)
    free[:, -1] = objective.fit_intercept
    return free


def line_search(objective: Objective, point: Point, step: Array, fall: float) -> Point | None:
    """Halve the step until J falls, give or take rounding."""
    for halvings in range(60):
        t = 0.5**halvings
        trial = objective.at(point.theta + t * step)
        if trial.loss <= point.loss * (1 + 1e-14) - 1e-4 * t * fall:
            return trial
    return None
