"""From the caller's tables to arrays and names, or to an error that says what is wrong."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lrlib.core import Array
from lrlib.separation import collinear_columns

INTERCEPT = "intercept"


def listed(names: Iterable[Hashable]) -> str:
    return ", ".join(repr(name) for name in names)


def read_columns(X: Any) -> tuple[Array, list[Hashable]]:
    """X as finite numbers, and its columns' names. A flat X is one column."""
    if sparse.issparse(X):
        raise ValueError("X is sparse, and infer needs it dense: pass X.toarray().")
    if isinstance(X, pd.Series):
        X = X.to_frame("x1" if X.name is None else X.name)
    if isinstance(X, pd.DataFrame):
        if text := [name for name, dtype in X.dtypes.items() if dtype.kind not in "biuf"]:
            raise ValueError(
                f"These columns are not numbers: {listed(text)}. "
                "For categories, use pd.get_dummies(X, drop_first=True)."
            )
        numbers, names = X.to_numpy(float, na_value=np.nan), list(X.columns)
    else:
        numbers = np.asarray(X, dtype=float)
        numbers = numbers[:, None] if numbers.ndim == 1 else numbers
        if numbers.ndim != 2:
            raise ValueError(f"X needs rows and columns; got shape {numbers.shape}.")
        names = [f"x{j + 1}" for j in range(numbers.shape[1])]
    if not np.isfinite(numbers).all():
        gaps = [names[j] for j in np.flatnonzero(~np.isfinite(numbers).all(axis=0))]
        raise ValueError(f"These columns have missing or infinite values: {listed(gaps)}.")
    return numbers, names


def read_labels(y: Any, n: int) -> tuple[Array, list[Any]]:
    """y as 0 and 1, and the two labels that those stand for, in sorted order."""
    y = np.asarray(y)
    if y.shape not in {(n,), (n, 1)}:
        raise ValueError(f"y needs one label for each of the {n} rows; got shape {y.shape}.")
    if missing := np.count_nonzero(pd.isna(y)):
        raise ValueError(f"y has no label in {missing} of its {n} rows.")
    try:
        classes = np.unique(y)
    except TypeError:
        raise ValueError("y mixes labels of different types, such as text and numbers.") from None
    if len(classes) != 2:
        raise ValueError(f"infer needs exactly two classes, and y has {len(classes)}.")
    return (y.ravel() == classes[1]).astype(float), classes.tolist()


def check_coefficients(X: Array, names: list[Hashable]) -> None:
    """Each coefficient needs a name of its own, and at least one row."""
    if len({INTERCEPT, *names}) <= len(names):
        everything = pd.Index([INTERCEPT, *names])
        raise ValueError(
            f"Two coefficients would be called {listed(everything[everything.duplicated()])}. "
            "Rename the column, or drop it if it stands for the intercept, which infer adds."
        )
    if len(X) <= len(names):
        raise ValueError(f"{len(X)} rows cannot determine {len(names) + 1} coefficients.")


def check_not_collinear(X: Array, names: list[Hashable]) -> None:
    if len(tied := collinear_columns(X)):
        raise ValueError(
            f"These columns are constant or exactly collinear: {listed(names[j] for j in tied)}. "
            "Their coefficients cannot be told apart, from each other or from the intercept. "
            "Drop one; from dummies, drop one for each category column."
        )
