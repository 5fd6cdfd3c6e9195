"""Newton's method: go to the minimum of a quadratic model of J, or part of the way."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lrlib.core import Array
from lrlib.objective import Mask, Objective, Point
from lrlib.solvers.hessians import MAX_STORED, TINY, Hessian, ImplicitHessian, StoredHessian

# Each point comes with a distance from the minimum, or inf if the method cannot tell.
Iterates = Iterator[tuple[Point, float]]


def newton(
    objective: Objective, point: Point, hurry: bool = False, rows: NDArray[np.intp] | None = None
) -> Iterates:
    """Damped proximal Newton steps. The distance is Newton's decrement, relative to √J.

    In a hurry it lengthens steps that fall short, and keeps a Hessian while it is still good.
    Given rows, it estimates the Hessian from those alone.
    """
    source = objective if rows is None else objective.rows(rows)
    fraction = len(source.share) / len(objective.share)
    storable = 130 if sparse.issparse(objective.X) else 450 if objective.has_l1 else 200
    storable = storable if hurry else 1000
    costly = hurry and source.X.size * point.theta.size > 1e7
    built_at, covered, previous = point, objective.zeros() > 0, np.inf
    while True:
        free = working_set(objective, point)
        stale = costly and covered[free].all() and covered.any() and alike(point, built_at, 0.25)
        if stale:
            free = covered
        else:
            residual = point.residual if rows is None else point.residual[:, rows]
            H = hessian(source, residual, free, point.loss, storable)
            built_at, covered = point, free & isinstance(H, StoredHessian)
            objective.passes += fraction
        step = objective.zeros()
        l1 = (step + objective.l1)[free]
        step[free] = minimise_model(H, point.gradient[free], point.theta[free], l1)
        objective.passes += fraction * H.products
        fall = slope_along(objective, point, step)
        start, point = point, line_search(objective, point, step, fall, hurry)
        distance = float(np.sqrt(abs(fall) / (start.loss + TINY)))
        if stale or rows is not None:
            distance *= 10  # an inexact Hessian leaves more of the way to go
        if H.gave_up:
            storable, distance = MAX_STORED, np.inf
        elif distance < 1e-3 and not alike(point, start, 0.1):
            distance = np.inf  # J is flat here, but some row, such as an outlier, is still moving
        yield point, distance
        if (point is start and not H.gave_up) or previous <= distance < 1e-8:
            return  # rounding allows no more
        previous = distance


def alike(a: Point, b: Point, within: float) -> bool:
    """Whether every residual, and so every row's curvature, is nearly the same at both points."""
    return bool((np.abs(a.residual - b.residual) <= within * np.abs(b.residual) + 1e-40).all())


def working_set(objective: Objective, point: Point) -> Mask:
    """The entries that may move. Under L1: those not at 0, and those pulled hardest from it."""
    free = objective.entries()
    if objective.has_l1:
        resting = (point.theta == 0) & (objective.l1 > 0)
        excess = (np.abs(point.gradient) - objective.l1) * resting
        room = max(30, len(objective.share) // 20, resting.size - np.count_nonzero(resting))
        pulls = excess[excess > 0]
        bar = np.partition(pulls, -room)[-room] if len(pulls) > room else 0
        free &= ~resting | (excess > 0) & (excess >= bar)
    return free


def hessian(
    objective: Objective, residual: Array, free: Mask, loss: float, storable: int
) -> Hessian:
    used = np.append(free[:, :-1].any(axis=0), True)
    part, free = objective.columns(used), free[:, used]
    if np.count_nonzero(free) <= storable:
        return StoredHessian(part, residual, free)
    return ImplicitHessian(part, residual, free, loss)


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
    while True:
        x, step = start + total, H.solve(-slope, free)
        crossing = (x + step) * signs < 0
        if not crossing.any():
            return total + step
        reach = np.where(crossing, -x / step, np.inf)  # the part of the step that leads to 0
        first = reach.min()
        for t in [t for t in (1, 0.5, 0.25, 0.1, 0.03, 0.01) if t > first] + [first]:
            move = np.where(reach <= t, -x, t * step)
            change = H.times(move)
            if move @ (slope + change / 2) < 0:  # the model fell, as it must by t = first
                break
        free &= reach > t
        total, slope = np.where(free, total + move, -start), slope + change
        if H.gave_up:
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
    t = 1.0 if fall < 10 * point.loss else 10 * point.loss / fall  # J cannot fall below 0
    for _ in range(40):
        best = objective.at(point.theta + t * step)
        if best.loss <= point.loss - 1e-4 * t * fall + rounding:
            break
        t /= 2
    else:
        return point
    while hurry and t in (1, 2) and slope_along(objective, best, step) > 0.2 / t * fall > 0:
        t *= 2
        theta = point.theta + t * step
        if objective.has_l1:
            theta[(theta * best.theta <= 0) & (objective.l1 > 0)] = 0
        further = objective.at(theta)
        if not further.loss <= best.loss + rounding:
            break
        best = further
    return best
