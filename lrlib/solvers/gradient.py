"""Methods that need only the gradient."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from scipy import sparse

from lrlib.core import Array
from lrlib.objective import Objective, Point


def gd(objective: Objective, point: Point, rate: float) -> Iterator[Point]:
    """Proximal gradient descent: a step downhill, then the L1 term's pull towards 0."""
    while True:
        point = objective.at(objective.prox(point.theta - rate * point.gradient, rate))
        yield point


def accelerated_gd(objective: Objective, point: Point) -> Iterator[Point]:
    """The same with Nesterov's momentum, at a rate that follows the curvature."""
    ahead, rate, run = point, 1.0, 0
    while True:
        new = objective.at(objective.prox(ahead.theta - rate * ahead.gradient, rate))
        move = new.theta - ahead.theta
        if rate * np.vdot(move, new.gradient - ahead.gradient) > np.vdot(move, move):
            rate /= 2  # the slope changed by more than this rate allows
            continue
        yield new
        velocity = new.theta - point.theta
        run = run + 1 if np.vdot(move, velocity) > 0 else 0  # drop momentum that leads uphill
        ahead = objective.at(new.theta + run / (run + 3) * velocity) if run else new
        point, rate = new, min(rate * 1.05, 1e100)


def sgd(
    objective: Objective,
    point: Point,
    rate: float,
    batch_size: int,
    rng: np.random.Generator,
    decay: float = 0.0,
) -> Iterator[Point]:
    """A gradient step for each shuffled mini-batch. Each iterate is the end of an epoch."""
    theta, n = point.theta, len(objective.share)
    for epoch in count():
        order, now = rng.permutation(n), rate / (1 + decay * epoch)
        for start in range(0, n, batch_size):
            batch = objective.rows(order[start : start + batch_size])
            theta = objective.prox(theta - now * batch.at(theta).gradient, now)
        yield objective.at(theta)


def lbfgs(objective: Objective, point: Point, steps: int) -> Iterator[Point]:
    """SciPy's L-BFGS, which learns the curvature from its last few gradients."""
    from scipy.optimize import minimize

    shape, latest = point.theta.shape, point
    path: list[tuple[Point, float]] = []

    def evaluate(flat: Array) -> tuple[float, Array]:
        nonlocal latest
        if not np.array_equal(flat, latest.theta.ravel()):
            latest = objective.at(flat.reshape(shape).copy())
        return latest.loss, latest.gradient.ravel()

    def record(_: Array) -> None:
        path.append((latest, objective.passes))

    options = {"maxiter": steps, "ftol": 0, "gtol": 0, "maxls": 50}
    minimize(
        evaluate, point.theta.ravel(), jac=True, method="L-BFGS-B", callback=record, options=options
    )
    for point, objective.passes in path:
        yield point


def safe_rate(objective: Objective) -> float:
    """1/L, where L bounds J's curvature everywhere: at this rate every gradient step descends."""
    X = objective.X
    if sparse.issparse(X):
        top = (objective.share @ X**2).sum() + 1
    else:
        A = np.c_[X, np.ones(len(X))] * np.sqrt(objective.share)[:, None]
        top = np.linalg.norm(A, 2) ** 2
    return float(1 / (top / (4 if len(objective.Y) == 1 else 2) + objective.l2.max()))
