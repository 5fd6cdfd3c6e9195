"""The scikit-learn interface."""

import warnings
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lrlib.core import Array, softmax
from lrlib.objective import Matrix, Objective
from lrlib.separation import (
    CollinearityWarning,
    SeparationWarning,
    collinear_columns,
    find_separation,
)
from lrlib.solvers import Settings, minimise


class LogisticRegression(ClassifierMixin, BaseEstimator):
    def __init__(
        self,
        C: float = 1.0,
        l1_ratio: float = 0.0,
        fit_intercept: bool = True,
        class_weight: dict[Any, float] | str | None = None,
        solver: str = "auto",
        learning_rate: float | str = "auto",
        tol: float | str = "auto",
        max_iter: int | str = "auto",
        warm_start: bool = False,
        random_state: Any = None,
        batch_size: int = 32,
        keep_history: bool = False,
    ) -> None:
        self.C = C
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.solver = solver
        self.learning_rate = learning_rate
        self.tol = tol
        self.max_iter = max_iter
        self.warm_start = warm_start
        self.random_state = random_state
        self.batch_size = batch_size
        self.keep_history = keep_history

    def fit(self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        settings = Settings(
            self.solver,
            self.learning_rate,
            self.tol,
            self.max_iter,
            self.batch_size,
            self.random_state,
            self.keep_history,
        )
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        X = sparse.csr_array(X) if sparse.issparse(X) else X
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has only one class.")
        weight = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)
        if self.class_weight == "balanced":
            weight = weight * (weight.sum() / len(self.classes_) / np.bincount(y, weight))[y]
        elif self.class_weight:
            weight = (
                weight * np.array([self.class_weight.get(c, 1) for c in self.classes_.tolist()])[y]
            )
        objective = Objective.of(X, y, self.C, self.l1_ratio, weight, self.fit_intercept)
        start = (
            np.c_[self.coef_, self.intercept_]
            if self.warm_start and hasattr(self, "coef_")
            else None
        )
        fit = minimise(objective, start, settings)
        self.coef_, self.intercept_ = fit.theta[:, :-1].copy(), fit.theta[:, -1].copy()
        self.n_iter_, self.converged_ = np.array([fit.n_iter]), not fit.trouble
        if self.keep_history:
            self.history_ = fit.history
        if self.C == np.inf and (found := find_separation(X, y, self.fit_intercept)):
            self.converged_ = False
            warnings.warn(
                f"Columns {found.columns} separate the classes. Use a finite C.",
                SeparationWarning,
                2,
            )
        elif fit.trouble:
            warnings.warn(fit.trouble, ConvergenceWarning, 2)
        return self

    def decision_function(self, X: Matrix) -> Array:
        check_is_fitted(self)
        z = (
            validate_data(self, X, accept_sparse="csr", reset=False) @ self.coef_.T
            + self.intercept_
        )
        return z[:, 0] if z.shape[1] == 1 else z

    def _class_scores(self, X: Matrix) -> Array:
        z = self.decision_function(X)
        return np.c_[np.zeros(len(z)), z] if z.ndim == 1 else z

    def predict_proba(self, X: Matrix) -> Array:
        return softmax(self._class_scores(X))

    def predict_log_proba(self, X: Matrix) -> Array:
        return log_softmax(self._class_scores(X), axis=1)

    def predict(self, X: Matrix) -> NDArray[Any]:
        best = self._class_scores(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def regularization_path(
    X: Matrix, y: ArrayLike, Cs: ArrayLike, l1_ratio: float = 0.0
) -> tuple[Array, Array]:
    model = LogisticRegression(l1_ratio=l1_ratio, warm_start=True)
    fits = [(model.set_params(C=C).fit(X, y).coef_, model.intercept_) for C in np.asarray(Cs)]
    return np.array([f[0] for f in fits]), np.array([f[1] for f in fits])
