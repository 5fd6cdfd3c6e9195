"""From what the caller gave to what the objective needs, or an error that names the cause."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from lrlib.core import Array
from lrlib.objective import Matrix
from lrlib.solvers.settings import require


def check_penalty(C: Any, l1_ratio: Any) -> None:
    require(isinstance(C, Real) and float(C) > 1e-300, "C", C, "above 0, or np.inf for no penalty")
    usable = isinstance(l1_ratio, Real) and 0 <= float(l1_ratio) <= 1
    require(usable, "l1_ratio", l1_ratio, "a number from 0 to 1")


def check_features(model: BaseEstimator, X: Any, fitting: bool) -> Matrix:
    """X as float64, dense or CSR. Fitting records its columns, and predicting compares them."""
    # scikit-learn's checks take as long as a small fit, so a plainly valid array skips them.
    plain = type(X) is np.ndarray and X.dtype == float and X.ndim == 2 and X.size and X.flags.forc
    plain = plain and not hasattr(model, "feature_names_in_") and np.isfinite(X).all()
    if plain and (fitting or X.shape[1] == model.n_features_in_):
        model.n_features_in_ = X.shape[1]
        return X
    X = validate_data(model, X, reset=fitting, accept_sparse="csr", dtype=np.float64)
    if sparse.issparse(X):
        return sparse.csr_array(X)
    return X if X.flags.forc else np.ascontiguousarray(X)


def check_labels(y: Any, n: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The classes in order, and each row's place among them."""
    if y is None:
        raise ValueError("LogisticRegression requires y to be passed, but the target y is None.")
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biu"):
        y = column_or_1d(y, warn=True)
        if y.dtype == object and len(kinds := {type(label).__name__ for label in y}) > 1:
            raise ValueError(f"y has missing labels, or mixes types: {', '.join(sorted(kinds))}.")
        y = check_array(y, ensure_2d=False, dtype=None, input_name="y")
        check_classification_targets(y)
    if len(y) != n:
        raise ValueError(f"X has {n} rows, but y has {len(y)} labels.")
    classes, labels = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; a fit needs two or more.")
    return classes, labels


def check_weights(
    sample_weight: ArrayLike | None, class_weight: Any, classes: NDArray[Any], y: NDArray[np.intp]
) -> Array | None:
    """Each row's own weight times its class's, or None if there are neither."""
    if sample_weight is None and class_weight is None:
        return None
    weight = np.asarray(1 if sample_weight is None else sample_weight, dtype=float)
    if weight.shape not in {(), y.shape}:
        raise ValueError(f"sample_weight needs shape {y.shape}, one a row; got {weight.shape}.")
    weight = np.broadcast_to(weight, y.shape)
    if len(bad := np.flatnonzero(~np.isfinite(weight) | (weight < 0))):
        raise ValueError(
            f"sample_weight cannot be negative, NaN or infinite, but is in {len(bad)} rows: "
            f"row {bad[0]} has {weight[bad[0]]}."
        )
    names, totals = classes.tolist(), np.bincount(y, weight).astype(float)
    factors = _class_factors(class_weight, names, totals)
    if empty := [name for name, total in zip(names, totals * factors, strict=True) if total == 0]:
        raise ValueError(f"The weights of class {empty[0]!r} are all zero: it cannot be fitted.")
    return weight * factors[y]


def _class_factors(class_weight: Any, names: list[Any], totals: Array) -> Array:
    if isinstance(class_weight, str) and class_weight == "balanced":
        return totals.mean() / np.where(totals > 0, totals, 1)
    given = {} if class_weight is None else class_weight
    require(isinstance(given, dict), "class_weight", given, "None, 'balanced' or a dict")
    if set(given) - set(names) and set(names) - set(given):  # a fold may lack a class
        raise ValueError(f"class_weight has the keys {list(given)}, but the classes are {names}.")
    usable = all(isinstance(v, Real) and 0 <= float(v) < np.inf for v in given.values())
    require(usable, "class_weight", given, "finite numbers that are not negative")
    return np.array([given.get(name, 1) for name in names], dtype=float)
