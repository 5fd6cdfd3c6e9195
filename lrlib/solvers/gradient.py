"""Methods that need only the gradient."""

from collections.abc import Iterator

import numpy as np

from lrlib.core import Array
from lrlib.objective import Objective, Point
from lrlib.solvers.threads import fitting_threads


def gd(objective: Objective, point: Point, rate: float) -> Iterator[Point]:
    """Proximal gradient descent: a step downhill, then the L1 term's pull towards 0."""
    while True:
        point = objective.at(objective.prox(point.theta - rate * point.gradient, rate))
        yield point


def accelerated_gd(objective: Objective, point: Point) -> Iterator[Point]:
    """The same with Nesterov's momentum, at a rate that follows the curvature."""
    ahead, rate, run = point, 1.0, 0
    while True:
        new = next(gd(objective, ahead, rate))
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
    objective: Objective, point: Point, rate: float, batch_size: int, rng: np.random.Generator
) -> Iterator[Point]:
    """A gradient step for each shuffled mini-batch. Each iterate is the end of an epoch."""
    theta = point.theta
    while True:
        for batch in _batches(objective, batch_size, rng):
            theta = objective.prox(theta - rate * batch.at(theta).gradient, rate)
        yield objective.at(theta)  # counted as the epoch's pass, though it only reports on it


def steadied_sgd(
    objective: Objective, point: Point, rate: float, batch_size: int, rng: np.random.Generator
) -> Iterator[Point]:
    """The same with momentum. To settle, it takes off each batch's last known error (SVRG)."""
    velocity = objective.zeros()
    while True:
        theta = point.theta
        for batch in _batches(objective, batch_size, rng):
            noise = batch.at(point.theta).gradient - point.gradient
            ahead = theta + 0.9 * velocity
            moved = objective.prox(ahead - rate * (batch.at(ahead).gradient - noise), rate)
            theta, velocity = moved, moved - theta
        objective.passes += 2
        new = objective.at(theta)
        if new.loss <= point.loss:
            point, rate = new, rate * 1.1
        else:
            velocity, rate = objective.zeros(), rate / 2
        yield point


def _batches(objective: Objective, size: int, rng: np.random.Generator) -> Iterator[Objective]:
    order = rng.permutation(len(objective.share))
    return (objective.rows(order[start : start + size]) for start in range(0, len(order), size))


def lbfgs(objective: Objective, point: Point, steps: int) -> Iterator[Point]:
    """SciPy's L-BFGS, which learns the curvature from its last few gradients."""
    from scipy.optimize import minimize  # slow to import

    latest = point

    def evaluate(flat: Array) -> tuple[float, Array]:
        nonlocal latest
        if not np.array_equal(flat, latest.theta.ravel()):
            latest = objective.at(flat.reshape(latest.theta.shape).copy())
        return latest.loss, latest.gradient.ravel()

    def record(_: Array) -> None:
        path.append((latest._replace(residual=np.empty(0)), objective.passes))

    # SciPy cannot pause, so it runs a stretch at a time, and the stretch is then replayed.
    options = {"maxiter": min(steps, 200), "ftol": 0, "gtol": 0, "maxls": 50}
    while True:
        path: list[tuple[Point, float]] = []
        start = point.theta.ravel()
        with fitting_threads(objective, tiny=0):  # SciPy's L-BFGS wakes threads at any size
            minimize(evaluate, start, jac=True, method="L-BFGS-B", callback=record, options=options)
        for point, objective.passes in path:
            yield point
        if len(path) < options["maxiter"]:
            return


def safe_rate(objective: Objective) -> float:
    """1/L, where L bounds the curvature of a two-class J: at this rate every step descends."""
    steepest = objective.hessian(np.full(objective.Y.shape, 0.5), objective.entries())
    return float(1 / np.linalg.eigvalsh(steepest)[-1])
