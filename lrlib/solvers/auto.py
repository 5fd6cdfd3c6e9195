"""Newton's method with a head start that suits the shape of X.

A head start only speeds the search: convergence is always judged on the whole problem.
"""

from dataclasses import replace
from itertools import islice

import numpy as np
from scipy import sparse
from scipy.linalg import solve_triangular

from lrlib.core import Array
from lrlib.objective import Objective, Point
from lrlib.solvers.newton import Iterates, newton


def auto(objective: Objective, point: Point) -> Iterates:
    n, d = objective.X.shape
    cold = not point.theta.any()
    sample_size = max(n // 16, 200 * point.theta.size, 2000)
    if n >= 4 * sample_size:
        rows = np.sort(np.random.default_rng(0).choice(n, sample_size, replace=False))
        if cold:
            point = better(objective, point, rough_minimum(objective.rows(rows), 0.03, 6))
        limit = np.inf
        for point, distance in newton(objective, point, hurry=True, rows=rows):  # noqa: B020
            yield point, distance
            if not distance < limit:  # the sample misses something, such as a rare category
                break
            limit = distance / 3
    elif (
        cold and 2 * n < d and n <= 1000 and not (objective.has_l1 or sparse.issparse(objective.X))
    ):
        point = better(objective, point, minimum_among_rows(objective))
    yield from newton(objective, point, hurry=True)


def better(objective: Objective, point: Point, theta: Array) -> Point:
    other = objective.at(theta)
    return other if other.loss < point.loss else point


def rough_minimum(objective: Objective, tol: float, steps: int) -> Array:
    for point, distance in islice(newton(objective, objective.at(objective.zeros()), True), steps):  # noqa: B007
        if distance <= tol:
            break
    return point.theta


def minimum_among_rows(objective: Objective) -> Array:
    """Under L2 the best w is a combination of the rows, so a problem with n columns will do."""
    l2 = objective.l2[:-1] if objective.l2[:-1].all() else np.ones(objective.X.shape[1])
    Z = objective.X / np.sqrt(l2)
    gram = Z @ Z.T
    np.fill_diagonal(gram, gram.diagonal() * (1 + 1e-11) + 1e-150)
    L = np.linalg.cholesky(gram)  # its rows have the same lengths and angles as Z's
    unit = np.append(np.full(len(L), float(objective.penalised)), 0)
    theta = rough_minimum(replace(objective, X=L, l1=0 * unit, l2=unit), 1e-4, 50)
    mixture = np.array([solve_triangular(L.T, v) for v in theta[:, :-1]])
    return np.c_[mixture @ Z / np.sqrt(l2), theta[:, -1]]
