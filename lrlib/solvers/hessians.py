"""Which Hessian Newton's method gets at each point. Only speed depends on the choice."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lrlib.core import Array
from lrlib.objective import Mask, Objective, Point
from lrlib.solvers.linear import MAX_STORED, Hessian, ImplicitHessian, StoredHessian


class Hessians:
    """The textbook's: a new one at each point, stored unless it is large."""

    hurry = False  # whether to try steps longer than Newton's
    doubt = 1.0  # the factor by which the last Hessian may understate the way still to go
    storable = 1000  # more parameters than this go to conjugate gradients, until those give up

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.last: Hessian | None = None

    def at(self, point: Point, free: Mask) -> tuple[Hessian, Mask]:
        """A Hessian for at least the entries theta[free], and the entries that it is for."""
        self.objective.passes += 1
        self.last = self.build(self.objective, point, free)
        return self.last, free

    def build(self, objective: Objective, point: Point, free: Mask) -> Hessian:
        if self.last and self.last.gave_up:
            self.storable = MAX_STORED
        used = np.array(free.any(axis=0))
        used[-1] = True
        if 2 * np.count_nonzero(used) < len(used):  # few enough columns to be worth a copy
            objective, free = objective.columns(used), free[:, used]
        if np.count_nonzero(free) > self.storable:
            return ImplicitHessian(objective, point.residual, free, point.loss)
        return StoredHessian(objective.hessian(point.residual, free))


class CheapHessians(Hessians):
    """Where a Hessian is costly, a rough one takes the search almost as far for much less.

    It may be from some rows only, in single precision, or left over from a point nearby.
    The gradient is always exact, so the search ends at the same minimum.
    """

    hurry = True

    def __init__(self, objective: Objective, rows: NDArray[np.intp] | None = None) -> None:
        super().__init__(objective)
        self.rows, self.sample = rows, objective if rows is None else objective.rows(rows)
        X, size, dense = self.sample.X, objective.zeros().size, not sparse.issparse(objective.X)
        # These sizes are where the costs crossed when measured. L1 solves with each matrix often.
        self.storable = (450 if objective.has_l1 else 200) if dense else 130
        self.costly = X.size * size > 5e6
        self.single = None  # the sample in single precision, for as long as that is enough
        if self.costly and dense and len(objective.Y) == 1 and size <= 130 and X.size < 1e7:
            self.single = replace(self.sample, X=X.astype(np.float32, order="F"))
        self.built: tuple[Point, Mask] | None = None

    def at(self, point: Point, free: Mask) -> tuple[Hessian, Mask]:
        if self.costly and self.built and isinstance(self.last, StoredHessian):
            there, covered = self.built
            if covered[free].all() and alike(point, there, 0.5):
                self.doubt = 10
                return self.last, covered
        if self.single:  # with so few entries, cover them all and the Hessian will keep longer
            free = free | (point.gradient != 0)
        self.built, self.doubt = (point, free), 1 if self.rows is None else 10
        self.objective.passes += len(self.sample.share) / len(self.objective.share)
        if self.rows is not None:
            point = point._replace(residual=point.residual[:, self.rows])
        if self.single and well_conditioned(matrix := self.single.hessian(point.residual, free)):
            self.last = StoredHessian(matrix)
        else:
            self.last, self.single = self.build(self.sample, point, free), None
        return self.last, free


def alike(a: Point, b: Point, within: float) -> bool:
    """Whether every residual, and so every row's curvature, is nearly the same at both points."""
    floor = 1e-40 * (a.residual != 0)  # ends the chase of separated rows; a drop to 0 is a change
    return bool((np.abs(a.residual - b.residual) <= within * np.abs(b.residual) + floor).all())


def well_conditioned(H: Array) -> bool:
    """Whether single precision is enough: no column is nearly a combination of the others."""
    try:
        return bool((np.linalg.cholesky(H).diagonal() ** 2 > 1e-4 * H.diagonal() + 1e-25).all())
    except np.linalg.LinAlgError:
        return False
