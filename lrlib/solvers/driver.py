"""Runs a method: when to stop, what to record, and what went wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lrlib.core import Array, regularized_loss
from lrlib.objective import Objective, Point
from lrlib.solvers.gradient import accelerated_gd, gd, lbfgs, safe_rate, sgd
from lrlib.solvers.newton import newton, newton_step
from lrlib.units import standardise

# Each solver's own tol and max_iter.
DEFAULTS = {
    "auto": (1e-6, 200),
    "newton": (1e-6, 200),
    "lbfgs": (1e-6, 2000),
    "gd": (1e-8, 20_000),
    "sgd": (1e-2, 1000),
}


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
    trouble: str  # why the fit did not converge and what to try; empty if it did
    history: History | None


@dataclass
class Settings:
    solver: str = "auto"
    learning_rate: Any = "auto"
    tol: Any = "auto"
    max_iter: Any = "auto"
    batch_size: int = 32
    random_state: Any = None
    keep_history: bool = False

    def __post_init__(self) -> None:
        if self.solver not in list(DEFAULTS):
            raise ValueError(f"solver must be one of {list(DEFAULTS)}; got {self.solver!r}.")
        tol, max_iter = DEFAULTS[self.solver]
        self.tol = tol if self.tol == "auto" else self.tol
        self.max_iter = max_iter if self.max_iter == "auto" else self.max_iter
        rate = self.learning_rate
        if rate != "auto" and not (isinstance(rate, Real) and 0 < float(rate) < np.inf):
            raise ValueError(f"learning_rate must be 'auto' or a number above 0; got {rate!r}.")
        if not (isinstance(self.tol, Real) and float(self.tol) >= 0):
            raise ValueError(f"tol must be 'auto' or a number, 0 or more; got {self.tol!r}.")
        if not (isinstance(self.max_iter, Integral) and int(self.max_iter) >= 0):
            raise ValueError(f"max_iter must be a whole number, 0 or more; got {self.max_iter!r}.")
        if not (isinstance(self.batch_size, Integral) and self.batch_size >= 1):
            raise ValueError(f"batch_size must be a whole number above 0; got {self.batch_size!r}.")


def _iterates(
    objective: Objective, point: Point, settings: Settings, textbook: bool
) -> Iterator[tuple[Point, float]]:
    solver, rate = settings.solver, settings.learning_rate
    if solver in ("auto", "newton"):
        return newton(objective, point)
    if solver == "lbfgs":
        if objective.has_l1:
            raise ValueError("lbfgs needs a smooth objective: use l1_ratio=0 or solver='auto'.")
        points = lbfgs(objective, point, settings.max_iter)
    elif solver == "gd" and not textbook:
        points = accelerated_gd(objective, point)
    else:
        rate = safe_rate(objective) if rate == "auto" else rate
        if solver == "gd":
            points = gd(objective, point, rate)
        else:
            rng = np.random.default_rng(settings.random_state)
            points = sgd(objective, point, rate, settings.batch_size, rng, 0 if textbook else 0.2)
    return ((point, np.inf) for point in points)


def _history(thetas: Array, losses: ArrayLike, passes: ArrayLike) -> History:
    thetas = thetas[:, 0] if thetas.shape[1] == 1 else thetas
    return History(thetas[..., :-1], thetas[..., -1], np.array(losses), np.array(passes) - 1.0)


@np.errstate(all="ignore")
def minimise(
    objective: Objective, start: Array | None = None, settings: Settings | None = None
) -> Fit:
    """Minimise J. The start and the result are in the caller's units."""
    settings = settings or Settings()
    textbook = settings.solver in ("gd", "sgd") and settings.learning_rate != "auto"
    theta = objective.zeros() if start is None else start
    units = None
    if not textbook:
        objective, units = standardise(objective)
        theta = units.enter(theta)
    point = first = objective.at(theta)
    path = [(point.theta, point.loss, objective.passes)]
    tol, n_iter, next_check, distance = max(settings.tol, 1e-10), 0, 0.0, np.inf
    for new, distance in islice(_iterates(objective, point, settings, textbook), settings.max_iter):
        if not np.isfinite(new.loss):
            break
        stalled = abs(point.loss - new.loss) <= (tol**2 + 1e-14) * new.loss
        point, n_iter = new, n_iter + 1
        if settings.keep_history:
            path.append((point.theta, point.loss, objective.passes))
        if distance == np.inf and stalled and n_iter >= next_check:
            distance = np.sqrt(abs(newton_step(objective, point)[1]) / point.loss)
            next_check = 1.1 * n_iter
        if distance <= tol or (not objective.penalised and point.loss < 1e-12):
            break
    if distance > tol:
        distance = np.sqrt(abs(newton_step(objective, point)[1]) / point.loss)
    trouble = ""
    if not distance <= max(tol, 1e-7):
        trouble = f"The fit stopped short after {n_iter} iterations. Raise max_iter, or use solver='auto'."
        if point.loss > first.loss:
            trouble = "The fit diverged. Try a smaller learning_rate, or 'auto'."
    thetas, losses, passes = zip(*path, strict=True)
    leave = units.leave if units else np.asarray
    history = _history(leave(np.array(thetas)), losses, passes) if settings.keep_history else None
    theta = leave(point.theta)
    if len(theta) > 1:
        theta = theta - theta.mean(axis=0) * (objective.l1 == 0)
    return Fit(theta, point.loss, n_iter, trouble, history)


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
    """The path of a textbook method on the columns as given, for labels in {0, 1}."""
    X = np.asarray(X, dtype=float)
    w, b = (np.zeros(X.shape[1:]), 0.0) if start is None else start
    regularized_loss(w, b, X, y, C, l1_ratio)  # for its checks
    settings = Settings(solver, learning_rate, "auto", steps, batch_size, random_state)
    objective = Objective.of(X, np.ravel(y), C, l1_ratio)
    point = objective.at(np.append(w, b).astype(float)[None])
    path = [(point.theta, point.loss, objective.passes)]
    for new, distance in islice(_iterates(objective, point, settings, True), steps):
        if not np.isfinite(new.loss):
            break
        path.append((new.theta, new.loss, objective.passes))
        if distance < 1e-9:
            break
    thetas, losses, passes = zip(*path, strict=True)
    return _history(np.array(thetas), losses, passes)
