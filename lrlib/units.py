"""A change of units that leaves J's values alone, and makes its minimum easier to find."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lrlib.core import Array
from lrlib.objective import Objective


class Units(NamedTuple):
    """Each column x has become (x − centre) / scale."""

    centre: Array
    scale: Array

    def enter(self, theta: Array) -> Array:
        """The parameters that give the same scores from the new columns."""
        w, b = theta[..., :-1], theta[..., -1]
        return np.concatenate([w * self.scale, (b + w @ self.centre)[..., None]], axis=-1)

    def leave(self, theta: Array) -> Array:
        w, b = theta[..., :-1] / self.scale, theta[..., -1]
        return np.concatenate([w, (b - w @ self.centre)[..., None]], axis=-1)


def standardise(objective: Objective) -> tuple[Objective, Units]:
    """The same problem on columns of like size, near 0. The penalty is rescaled to match."""
    X = objective.X
    n, d = X.shape
    centre = np.zeros(d)
    if sparse.issparse(X):
        full = np.flatnonzero(np.bincount(X.indices, minlength=d) > n / 2)
        if objective.fit_intercept and len(full):
            centre[full] = np.median(X[:: n // 32 + 1][:, full].toarray(), axis=0)
            X = X - sparse.csr_array(np.ones((n, 1))) @ sparse.csr_array(centre[None])
    elif objective.fit_intercept:
        centre = np.median(X[:: n // 32 + 1], axis=0)
        X = X - centre
    scale = np.sqrt(objective.share @ X**2 + 4 * objective.l2[:-1])
    scale[scale == 0] = 1
    X = X @ sparse.diags_array(1 / scale) if sparse.issparse(X) else X / scale
    by = np.append(scale, 1)
    return replace(objective, X=X, l1=objective.l1 / by, l2=objective.l2 / by / by), Units(
        centre, scale
    )
