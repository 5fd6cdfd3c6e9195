"""Newton's method: go to the minimum of a quadratic model of J, or part of the way."""

from collections.abc import Iterator
from math import inf, sqrt

import numpy as np

from lrlib.core import Array
from lrlib.objective import Mask, Objective, Point
from lrlib.solvers.hessians import Hessians, alike
from lrlib.solvers.linear import TINY, Hessian

# Each point comes with a distance from the minimum, or inf if the method cannot tell.
Iterates = Iterator[tuple[Point, float]]


def newton(objective: Objective, point: Point, hessians: Hessians | None = None) -> Iterates:
    """Damped proximal Newton steps. The distance is Newton's decrement, relative to √J."""
    hessians, previous = hessians or Hessians(objective), inf
    while True:
        H, free = hessians.at(point, working_set(objective, point))
        step = objective.zeros()
        l1 = (step + objective.l1)[free]
        step[free] = minimise_model(H, point.gradient[free], point.theta[free], l1)
        objective.passes += H.products
        fall = slope_along(objective, point, step)
        start, point = point, line_search(objective, point, step, fall, hessians.hurry)
        distance = sqrt(abs(fall) / (start.loss + TINY)) * hessians.doubt
        # Where J is flat, a row may yet be on the move: an outlier can hide a long way down.
        moving = distance < 1e-3 and not alike(point, start, 0.02)
        stuck = previous <= distance < 1e-7 and not (moving and no_row_is_worse(point, start))
        yield point, inf if H.gave_up or (moving and not stuck) else distance
        if (stuck or point is start) and not H.gave_up:
            return  # rounding allows no more
        previous = distance


def no_row_is_worse(a: Point, b: Point) -> bool:
    """From b to a. Steps that are only rounding error go both ways, so they fail this."""
    return bool((np.abs(a.residual) <= 1.02 * np.abs(b.residual)).all())


def working_set(objective: Objective, point: Point) -> Mask:
    """The entries that may move. Under L1: those not at 0, and those pulled hardest from it."""
    free = objective.entries()
    if objective.has_l1:
        resting = (point.theta == 0) & (objective.l1 > 0)
        excess = np.abs(point.gradient) - objective.l1
        room = max(30, len(objective.share) // 20, free.size - int(resting.sum()))
        eager = excess[resting & (excess > 0)]
        bar = np.partition(eager, -room)[-room] if len(eager) > room else TINY
        free &= ~resting | (excess >= bar)
    return free


def minimise_model(H: Hessian, gradient: Array, start: Array, l1: Array) -> Array:
    """The step s that minimises gradient·s + sᵀHs/2 + Σ l1·|start + s|, with no change of sign.

    With the signs known the L1 term is linear, and one solve finds the minimum. Entries that
    would cross 0 on the way stop there, and the others are solved for again.
    """
    free = (start != 0) | (np.abs(gradient) >= l1)
    if not l1.any():
        return H.solve(-gradient, free)
    signs = np.sign(np.where(start == 0, -gradient, start)) * (l1 > 0)
    total, slope = np.zeros(len(start)), gradient + l1 * signs
    while not H.gave_up:
        x, step = start + total, H.solve(-slope, free)
        crossing = (x + step) * signs < 0
        if not crossing.any():
            return total + step
        reach = np.where(crossing, -x / step, inf)  # the part of the step that leads to 0
        first = reach.min()
        for t in [t for t in (1, 0.3, 0.1, 0.01) if t > first] + [first]:
            move = np.where(reach <= t, -x, t * step)
            change = H.times(move)
            if move @ (slope + change / 2) < 0:  # the model fell, as it must by t = first
                break
        free &= reach > t
        total, slope = np.where(free, total + move, -start), slope + change
    return total


def slope_along(objective: Objective, point: Point, step: Array) -> float:
    """How fast J falls along the step, as long as no entry changes sign."""
    slope = point.gradient
    if objective.has_l1:
        slope = slope + objective.l1 * np.sign(np.where(point.theta == 0, step, point.theta))
    return -float(np.vdot(slope, step))


def line_search(objective: Objective, point: Point, step: Array, fall: float, hurry: bool) -> Point:
    """Halve the step until J falls, give or take rounding. In a hurry, try doubling it too."""
    rounding = 1e-13 * point.loss
    t = 1.0 if fall <= 10 * point.loss else 10 * point.loss / fall  # J cannot fall below 0
    for _ in range(40):
        best = objective.at(point.theta + t * step)
        if best.loss <= point.loss - 1e-4 * t * fall + rounding:
            break
        t /= 2
    else:
        return point
    hurry = hurry and fall > 1e-26 * point.loss  # a smaller slope is rounding error
    while hurry and t in (1, 2) and slope_along(objective, best, step) > 0.2 / t * fall:
        t *= 2
        theta = point.theta + t * step
        if objective.has_l1:
            theta[(theta * best.theta <= 0) & (objective.l1 > 0)] = 0
        further = objective.at(theta)
        if not further.loss <= best.loss + rounding:
            break
        best = further
    return best
