"""Backgrounds and fits that several labs share."""

import warnings
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn import config_context, linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale

from lrlib import datasets, plots
from lrlib.core import Array
from lrlib.fitting.estimator import LogisticRegression
from lrlib.fitting.spelling import sklearn_penalty

FLIGHT_RANGE = np.linspace(-2.2, 1.5, 150)
FLIGHT_CURVE: dict[str, Any] = {
    "xlabel": "x = (°F − 70) / 10",
    "ylabel": "probability of damage",
    "xlim": FLIGHT_RANGE[[0, -1]],
    "xticks": [-2, -1, 0, 1],
    "ylim": (-0.14, 1.12),
}
SURFACE: dict[str, Any] = {"xlabel": "weight w", "ylabel": "intercept b"}
BILLS: dict[str, Any] = {
    "xlabel": "bill length (standardised)",
    "ylabel": "bill depth (standardised)",
    "xlim": (-3, 3),
    "ylim": (-3, 3),
}
OURS: dict[str, Any] = {"color": plots.INK, "lw": 2, "label": "ours"}
THEIRS: dict[str, Any] = {"color": plots.GOLD, "lw": 6, "label": "scikit-learn"}
DAMAGE, SEXES, IRISES = ("no damage", "damage"), ("female", "male"), ("versicolor", "virginica")


def scaled_adelies() -> tuple[Array, datasets.Labels]:
    X, y = datasets.adelies()
    return scale(X), y


def surface(ax: Axes, X: Array, y: datasets.Labels) -> tuple[float, float]:
    """Draw the contours of J for one column, and mark and return its minimum (w, b)."""
    best = LogisticRegression(C=np.inf).fit(X, y)
    w, b = best.coef_.item(), best.intercept_.item()
    plots.loss_contours(ax, X, y)
    plots.star(ax, w, b)
    return w, b


def sklearn_fit(X: Array, y: Any, C: float, l1_ratio: float, **search: Any) -> tuple[Array, bool]:
    """scikit-learn's weights and then its intercept, and whether its solver finished."""
    model = linear_model.LogisticRegression(
        **sklearn_penalty(C, l1_ratio), random_state=0, **search
    )
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(assume_finite=True, skip_parameter_validation=True),  # for speed
    ):
        model.fit(X, y)
    return np.append(model.coef_, model.intercept_), model.n_iter_[0] < model.max_iter
