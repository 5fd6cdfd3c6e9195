"""Newton's move for any problem: with or without an L1 term, and with or without storing H."""

from dataclasses import replace
from math import inf

import numpy as np

from lrlib.fitting.advanced.conjugate_gradients import ImplicitHessian
from lrlib.fitting.advanced.costs import matrix_cost
from lrlib.fitting.advanced.l1 import Face, Hessian, StoredHessian, as_move, bottom_of_bowl, face_at
from lrlib.fitting.newton import Move, newton_move
from lrlib.fitting.objective import Objective, Point

MOST_PRODUCTS = 1000  # for one move. It is better to take a rough step, and start afresh.
# A move is creeping if it gains only LEVEL of J, yet its length is LONG of theta's.
LEVEL, LONG = 1e-4, 0.01
MULTIPLES = 2, 4, 16, 64, 512  # The last takes a residual to 0 at once.
WIDE = 100  # With fewer columns, copying out those in use costs more than it saves.


def any_move(objective: Objective, point: Point, dearest: float = inf) -> Move:
    """H is stored if that costs less than `dearest` passes. Else conjugate gradients try."""
    if not objective.has_l1 and matrix_cost(objective, point.theta.size) < dearest:
        return _lengthened(objective, point, newton_move(objective, point))
    face = face_at(objective, point)
    used = np.append(face.free[:, :-1].any(axis=0), True)
    if len(used) < max(WIDE, 2 * int(used.sum())):
        change, solved = bottom_of_bowl(
            _hessian(objective, point, face, dearest), point.theta, face
        )
    else:  # L1 holds most weights at 0, so their columns need not be read.
        columns = np.flatnonzero(used[:-1])
        narrow = replace(objective, X=objective.X[:, columns], scale=objective.scale[columns])
        part, change = Face._make(array[:, used] for array in face), objective.zeros()
        H = _hessian(narrow, point, part, dearest)
        change[:, used], solved = bottom_of_bowl(H, point.theta[:, used], part)
        objective.passes = narrow.passes
    move = as_move(objective, point, change, face.slope, solved)
    return move if objective.has_l1 else _lengthened(objective, point, move)


def _lengthened(objective: Objective, point: Point, move: Move) -> Move:
    """Separated rows gain only 1 in their score at each step. Go on while it is still downhill."""
    longest = move.change
    if move.fall < LEVEL * point.loss and np.abs(longest).max() > LONG * np.abs(point.theta).max():
        for multiple in MULTIPLES:
            further = objective.at(point.theta + multiple * move.change).gradient
            if not np.vdot(further, longest) < 0:
                break
            longest = multiple * move.change
    return move._replace(change=longest)


def _hessian(objective: Objective, point: Point, face: Face, dearest: float) -> Hessian:
    cost = matrix_cost(objective, int(np.count_nonzero(face.free)))
    if cost < dearest:
        return StoredHessian(objective, point, face.free)
    # They give up once they have spent twice what the matrix would have cost.
    return ImplicitHessian(objective, point, face.slope, int(min(2 * cost, MOST_PRODUCTS)))
