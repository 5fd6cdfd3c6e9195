"""Data, family and penalty as one thing to minimise.

The parameters are one array, theta, with a row for each of K scores: d weights, then the intercept.
Two classes need one score (K = 1), and more need one each. Scores and residuals have shape (K, n).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from lrlib.core import Array, soft_threshold

Matrix = Any  # a NumPy array or a SciPy CSR array, of float64
Mask = NDArray[np.bool_]

BLOCK = 1024  # rows at a time, few enough for the processor's cache


class Point(NamedTuple):
    """What one pass over the data tells about theta."""

    theta: Array
    loss: float  # J
    gradient: Array  # of J without its L1 term
    residual: Array  # p − y


@dataclass
class Objective:
    """J(theta) = Σ_i share_i · loss_i + Σ_j (l2_j/2 · theta_j² + l1_j · |theta_j|)."""

    X: Matrix
    Y: Array  # (K, n): 1 where the row is of that score's class, else 0
    share: Array  # each row's weight; they sum to 1
    l1: Array  # a strength for each column of theta
    l2: Array
    fit_intercept: bool = True
    offset: Array | None = None  # a fixed part of each row's score
    passes: float = 0  # over the data, so far

    @classmethod
    def of(
        cls,
        X: Matrix,
        y: ArrayLike,
        C: float = np.inf,
        l1_ratio: float = 0.0,
        sample_weight: Array | None = None,
        fit_intercept: bool = True,
        offset: Array | None = None,
    ) -> Self:
        """The course's J, for labels 0, 1, 2 and so on. The caller has checked the input."""
        y = np.asarray(y)
        classes = np.arange(y.max() + 1) if y.max() > 1 else np.array([1])
        weight = np.ones(len(y)) if sample_weight is None else sample_weight
        n = weight.sum()
        strength = np.full(X.shape[1] + 1, 1 / float(C) / n)
        strength[-1] = 0
        Y = (y == classes[:, None]).astype(float)
        l1 = l1_ratio * strength
        return cls(X, Y, weight / n, l1, strength - l1, fit_intercept, offset)

    @cached_property
    def has_l1(self) -> bool:
        return bool(self.l1.any())

    @cached_property
    def penalised(self) -> bool:
        return self.has_l1 or bool(self.l2.any())

    def zeros(self) -> Array:
        return np.zeros((len(self.Y), len(self.l1)))

    def entries(self) -> Mask:
        """The entries of theta that are fitted."""
        fitted = self.zeros() == 0
        fitted[:, -1] = self.fit_intercept
        return fitted

    def rows(self, chosen: NDArray[np.intp]) -> Self:
        """An estimate of J from some of the rows."""
        share = self.share[chosen] * (len(self.share) / len(chosen))
        offset = None if self.offset is None else self.offset[chosen]
        X, Y = self.X[chosen], self.Y[:, chosen]
        return replace(self, X=X, Y=Y, share=share, offset=offset, passes=0)

    def columns(self, used: Mask) -> Self:
        """J with the other columns of theta held at 0. The intercept must be among those used."""
        X = self.X[:, np.flatnonzero(used[:-1])]
        return replace(self, X=X, l1=self.l1[used], l2=self.l2[used])

    def scores(self, theta: Array) -> Array:
        """Xw + b."""
        return theta[:, :-1] @ self.X.T + theta[:, -1:]

    def chain(self, slopes: Array) -> Array:
        """The chain rule: from derivatives by each row's scores to derivatives by theta."""
        slopes = slopes * self.share
        result = self.zeros()
        result[:, :-1] = slopes @ self.X
        if self.fit_intercept:
            result[:, -1] = slopes.sum(axis=1)
        return result

    def at(self, theta: Array) -> Point:
        self.passes += 1
        z = self.scores(theta)
        if self.offset is not None:
            z += self.offset
        losses, residual = (_two_classes if len(z) == 1 else _many_classes)(z, self.Y)
        loss, gradient = np.vdot(losses, self.share), self.chain(residual)
        if self.penalised:
            pull = self.l2 * theta
            loss += np.vdot(pull, theta) / 2 + self.l1_term(theta)
            gradient += pull
        return Point(theta, float(loss), gradient, residual)

    def l1_term(self, theta: Array) -> float:
        return float((np.abs(theta) @ self.l1).sum()) if self.has_l1 else 0.0

    def prox(self, theta: Array, rate: float) -> Array:
        """The L1 term's share of a gradient step."""
        return soft_threshold(theta, rate * self.l1) if self.has_l1 else theta

    def curvature(self, residual: Array) -> Array:
        """p(1 − p), which |p − y| gives without rounding p to 1."""
        size = np.abs(residual)
        return size * (1 - size)

    def hessian(self, residual: Array, free: Mask) -> Array:
        """The second derivatives of J by the entries theta[free]: Xᵀ (diag(p) − ppᵀ) X + l2."""
        classes, columns = np.nonzero(free)
        curvature = self.curvature(residual) * self.share
        if len(free) == 1:
            H: Any = sum(A.T @ A for _, A in self._blocks(np.sqrt(curvature[0])))
            H = np.asarray(H if free.all() else H[columns][:, columns], dtype=float)
        else:
            H = np.zeros((len(columns), len(columns)))
            p = (residual + self.Y) * np.sqrt(self.share)
            for rows, block in self._blocks(np.ones(len(self.share))):
                A = block.T[columns]
                B, within = A * p[classes, rows], (A * curvature[classes, rows]) @ block
                H += np.where(classes[:, None] == classes, within[:, columns], -(B @ B.T))
        H.flat[:: len(H) + 1] += self.l2[columns]
        return H

    def hessian_times(self, residual: Array, v: Array) -> Array:
        """Hv, for a v shaped like theta, without building H."""
        dz = self.scores(v)
        if len(dz) == 1:
            change = self.curvature(residual) * dz
        else:
            p = residual + self.Y
            dz -= (self.Y * dz).sum(axis=0)  # changes nothing, but keeps the digits when p ≈ y
            change = p * (dz - (p * dz).sum(axis=0))
        return self.chain(change) + self.l2 * v

    def _blocks(self, factors: Array) -> Iterator[tuple[slice, Array]]:
        """[X 1] with each row times its factor, in blocks, so that X is never copied whole."""
        for start in range(0, len(factors), BLOCK):
            rows = slice(start, start + BLOCK)
            part = self.X[rows].toarray() if sparse.issparse(self.X) else self.X[rows]
            block = np.empty_like(part, shape=(len(part), len(self.l1)))  # in X's precision
            block[:, -1] = factors[rows]
            np.multiply(part, block[:, -1:].copy(), out=block[:, :-1])
            yield rows, block


def _two_classes(z: Array, Y: Array) -> tuple[Array, Array]:
    """Each row's loss, as in core.log_loss, and p − y, to full precision however small."""
    sign = 2 * Y - 1
    margin = sign * z
    losses = np.log1p(np.exp(-np.abs(margin))) - np.minimum(margin, 0)
    return losses, sign * np.expm1(-losses)  # exp(−loss) is the true class's probability


def _many_classes(z: Array, Y: Array) -> tuple[Array, Array]:
    """The same for softmax, where the loss is log(1 + Σ exp(a rival's lead))."""
    lead = z - (Y * z).sum(axis=0)
    top = lead.max(axis=0)
    rivals = np.exp(lead - top) * (1 - Y)
    total = rivals.sum(axis=0)
    return top + np.log1p(total + np.expm1(-top)), (rivals - Y * total) / (total + np.exp(-top))


def sum_of_squares(X: Matrix, weights: Array) -> Array:
    """Σ_i weights_i · X_ij², for each column j."""
    if sparse.issparse(X):
        return weights @ sparse.csr_array((X.data**2, X.indices, X.indptr), shape=X.shape)
    return np.einsum("i,ij,ij->j", weights, X, X)
