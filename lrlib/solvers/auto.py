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
from lrlib.solvers.hessians import CheapHessians
from lrlib.solvers.linear import TINY
from lrlib.solvers.newton import Iterates, newton


def auto(objective: Objective, start: Point) -> Iterates:
    n, d = objective.X.shape
    cold = not start.theta.any()
    sample_size = max(n // 16, 200 * start.theta.size, 2000)
    if n >= 4 * sample_size:
        rows = np.sort(np.random.default_rng(0).choice(n, sample_size, replace=False))
        hessians, limit = CheapHessians(objective, rows), np.inf
        if cold:
            start = better(objective, start, rough_minimum(hessians.sample, 0.1, 6))
        for point, distance in newton(objective, start, hessians):
            yield point, distance
            start = point
            if not distance < limit:  # the sample misses something, such as a rare category
                break
            limit = distance / 3
    elif cold and n < min(d / 2, 1000) and not (objective.has_l1 or sparse.issparse(objective.X)):
        start = better(objective, start, minimum_among_rows(objective))
    yield from newton(objective, start, CheapHessians(objective))


def better(objective: Objective, point: Point, theta: Array) -> Point:
    other = objective.at(theta)
    return other if other.loss < point.loss else point


def rough_minimum(objective: Objective, tol: float, steps: int) -> Array:
    iterates = newton(objective, objective.at(objective.zeros()), CheapHessians(objective))
    for point, distance in islice(iterates, steps):
        theta = point.theta
        if distance <= tol:
            break
    return theta


def minimum_among_rows(objective: Objective) -> Array:
    """Under L2 the best w is a combination of the rows, so a problem with n columns will do."""
    root = np.sqrt(objective.l2[:-1]) if objective.l2[:-1].all() else 1.0
    Z = objective.X / root  # in these units the penalty is ‖w‖²/2
    gram = Z @ Z.T
    np.fill_diagonal(gram, gram.diagonal() * (1 + 1e-11) + TINY)
    L = np.linalg.cholesky(gram)  # its rows have the same lengths and angles as Z's
    l2 = np.append(np.full(len(L), float(objective.penalised)), 0)
    theta = rough_minimum(replace(objective, X=L, l1=0 * l2, l2=l2), 1e-4, 20)
    mixture = np.array([solve_triangular(L.T, v, check_finite=False) for v in theta[:, :-1]])
    return np.c_[mixture @ Z / root, theta[:, -1]]
