"""Runs a method: when to stop, what to record, and what went wrong."""

from dataclasses import replace
from itertools import islice
from math import isfinite
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lrlib.core import Array, regularized_loss
from lrlib.objective import Objective, Point
from lrlib.solvers.gradient import safe_rate
from lrlib.solvers.newton import newton
from lrlib.solvers.settings import Settings
from lrlib.solvers.threads import fitting_threads
from lrlib.units import Units, standardise, tame

FINEST = 1e-10  # rounding hides a smaller distance


class History(NamedTuple):
    """The path of a fit. Entry 0 is the start."""

    coef: Array
    intercept: Array
    loss: Array  # J
    passes: Array  # over the data so far: evaluations of loss and gradient, and Hessians built


class Fit(NamedTuple):
    theta: Array
    loss: float
    n_iter: int
    trouble: str  # why the fit did not converge, and what to try; empty if it did
    history: History | None


def minimise(
    objective: Objective, start: Array | None = None, settings: Settings | None = None
) -> Fit:
    """Minimise J. The start and the result are in the caller's units."""
    settings = settings or Settings()
    with fitting_threads(objective):
        if settings.fixed_rate:
            return run(objective, Units.unchanged(objective.X.shape[1]), start, settings)
        return run(*(tame if settings.is_newton else standardise)(objective), start, settings)


@np.errstate(all="ignore")  # a step that overflows is caught by its J
def run(objective: Objective, units: Units, start: Array | None, settings: Settings) -> Fit:
    """Take iterates until the distance is within tol. The objective is already in these units."""
    point = objective.at(objective.zeros() if start is None else units.enter(start))
    path = [(point.theta, point.loss, objective.passes)]
    tol = max(settings.tol, FINEST)
    n_iter, rises, next_check, distance = 0, 0, 0.0, np.inf
    for new, distance in islice(settings.iterates(objective, point), settings.max_iter):
        fall = point.loss - new.loss
        rises += not fall >= -1e-10 * point.loss
        if not isfinite(new.loss):
            break
        point, n_iter = new, n_iter + 1
        if settings.keep_history:
            path.append((point.theta, point.loss, objective.passes))
        # Slow progress may mean a narrow valley, so ask Newton how far there is to go.
        slow = not settings.is_newton and abs(fall) <= (tol**2 + 1e-14) * new.loss
        if slow and n_iter >= next_check:
            distance, next_check = _distance(objective, point), 1.2 * n_iter
        if distance <= tol or (point.loss < 1e-12 and not objective.penalised):
            break
    else:  # the iterations ran out, or rounding ended them
        distance = _distance(objective, point)
        tol = tol if n_iter == settings.max_iter else max(tol, 1e-6)
    trouble = "" if distance <= tol else _advice(settings, n_iter, rises)
    theta = units.leave(point.theta)
    if len(theta) > 1:  # softmax ignores what all classes share, so take it away where L1 allows
        theta -= theta.mean(axis=0) * (objective.l1 == 0)
    history = _history(path, units) if settings.keep_history else None
    return Fit(theta, point.loss, n_iter, trouble, history)


def _distance(objective: Objective, point: Point) -> float:
    """How far the minimum is, by one Newton step that is not taken and not counted."""
    copy, units = tame(replace(objective))
    return next(newton(copy, copy.at(units.enter(point.theta))))[1]


def _advice(settings: Settings, n_iter: int, rises: int) -> str:
    if settings.fixed_rate and rises > (n_iter / 4 if settings.solver == "sgd" else 0):
        return (
            f"learning_rate={settings.learning_rate:g} is too large: the loss went up and the fit "
            "did not converge. Try a tenth of it, scale the columns, or use learning_rate='auto'."
        )
    remedies = ["a larger max_iter"] if n_iter == settings.max_iter else []
    remedies += ["learning_rate='auto'"] * settings.fixed_rate
    remedies += ["a smaller C" if settings.is_newton else "solver='auto'"]
    return f"The fit did not converge in {n_iter} iterations. Try {' or '.join(remedies)}."


def _history(path: list[tuple[Array, float, float]], units: Units) -> History:
    thetas, losses, passes = (np.array(column, dtype=float) for column in zip(*path, strict=True))
    thetas = units.leave(thetas[:, 0] if thetas.shape[1] == 1 else thetas)
    return History(thetas[..., :-1], thetas[..., -1], losses, passes - passes[0])


@np.errstate(all="ignore")
def trace(
    X: ArrayLike,
    y: ArrayLike,
    solver: str,
    steps: int,
    *,
    C: float = np.inf,
    l1_ratio: float = 0.0,
    learning_rate: float | str = "auto",
    batch_size: int = 32,
    start: tuple[ArrayLike, float] | None = None,
    random_state: int | None = 0,
) -> History:
    """The path of a textbook method on the columns as given, for labels in {0, 1}.

    The solver is "gd", "sgd" (one entry an epoch), "newton" or "lbfgs". It starts from (w, b), or
    from zeros, and ends early only at the minimum or when J overflows. A rate of "auto" is 1/L.
    """
    X = np.asarray(X, dtype=float)
    w, b = (np.zeros(X.shape[1:]), 0.0) if start is None else start
    if not isfinite(regularized_loss(w, b, X, y, C, l1_ratio)):  # which also checks the input
        raise ValueError("X or the start contains NaN or infinity.")
    objective = Objective.of(X, np.ravel(y), C, l1_ratio)
    if learning_rate == "auto" and solver in ("gd", "sgd"):
        learning_rate = safe_rate(objective)
    settings = Settings(solver, learning_rate, "auto", steps, batch_size, random_state)
    first = objective.at(np.append(w, b).astype(float)[None])
    path = [(first.theta, first.loss, objective.passes)]
    for point, distance in islice(settings.iterates(objective, first), steps):
        if not isfinite(point.loss):
            break
        path.append((point.theta, point.loss, objective.passes))
        if distance <= FINEST:
            break
    return _history(path, Units.unchanged(X.shape[1]))
