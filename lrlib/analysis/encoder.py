"""From a table to numbers. All that it learns, it learns from the rows given to `fit`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from lrlib.analysis.columns import shown, spelling
from lrlib.analysis.display import listed
from lrlib.core import Array
from lrlib.tables.values import is_missing

MAX_CATEGORIES = 100  # per column; rarer ones share OTHER
MISSING, OTHER = "(missing)", "(other)"


class Term(NamedTuple):
    """One encoded column: a number, or whether the column has this `level`."""

    column: str
    level: str | None = None

    def __str__(self) -> str:
        return self.column if self.level is None else f"{self.column} = {self.level}"


class Encoder(TransformerMixin, BaseEstimator):
    """Fill and scale numbers, and give each category a 0/1 column.

    A missing number becomes the median, and a 0/1 column records the gap. Every column is
    centred, so a category that `fit` never saw, left at 0, counts as the average category.
    """

    def __init__(self, numbers: Sequence[str] = (), categories: Sequence[str] = ()) -> None:
        self.numbers = numbers
        self.categories = categories

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        self.terms_: list[Term] = []
        self.scaling_: dict[str, tuple[float, float, float]] = {}  # median, mean, spread
        self.shares_: dict[str, dict[str, float]] = {}  # of each level, commonest first
        for name in self.numbers:
            values = _as_numbers(X[name])
            gaps = np.isnan(values)
            median = 0.0 if gaps.all() else float(np.median(values[~gaps]))
            filled = np.where(gaps, median, values)
            width = np.ptp(filled)  # Dividing by it keeps the squares from overflowing.
            spread = width * np.std(filled / width) if width else 1.0
            self.scaling_[name] = median, filled.mean(), spread
            self.terms_.append(Term(name))
            if gaps.any():
                self.shares_[name] = {MISSING: gaps.mean()}
                self.terms_.append(Term(name, MISSING))
        for name in self.categories:
            self.shares_[name] = _shares(X[name])
            levels = list(self.shares_[name])
            # Of two levels, the second says it all.
            self.terms_ += [Term(name, level) for level in levels[len(levels) == 2 :]]
        return self

    def transform(self, X: pd.DataFrame) -> Array:
        if not isinstance(X, pd.DataFrame):
            raise ValueError("The new rows must be a DataFrame with the original column names.")
        X = X.rename(columns=str)
        if absent := [name for name in (*self.numbers, *self.categories) if name not in X]:
            raise ValueError(f"The new rows lack the column {listed(absent)}.")
        numbers = {name: _as_numbers(X[name]) for name in self.numbers}
        encoded = np.empty((len(X), len(self.terms_)), order="F")
        previous = None
        for j, (name, level) in enumerate(self.terms_):
            if level is None:
                median, mean, spread = self.scaling_[name]
                encoded[:, j] = (np.nan_to_num(numbers[name], nan=median) - mean) / spread
            elif name in numbers:
                encoded[:, j] = np.isnan(numbers[name]) - self.shares_[name][level]
            else:
                if name != previous:
                    codes, levels = self._levels(X[name])
                share = self.shares_[name][level]
                encoded[:, j] = np.where(levels == "", 0, (levels == level) - share)[codes]
            previous = name
        return encoded

    def get_feature_names_out(self, input_features: object = None) -> Any:
        return np.array([str(term) for term in self.terms_], dtype=object)

    def reference(self, name: str) -> str:
        """The commonest category of a column, with which the others are compared."""
        return min(self.shares_[name], key=lambda level: level == MISSING)

    def _levels(self, column: pd.Series) -> tuple[Any, Any]:
        """The level of row i is `levels[codes[i]]`, and "" if it is unknown."""
        known = {spelling(level): level for level in self.shares_[column.name]}
        codes, values = pd.factorize(column, use_na_sentinel=False)
        levels = [known.get(spelling(_level(value)), known.get(OTHER, "")) for value in values]
        return codes, np.array(levels, dtype=object)


def _level(value: object) -> str:
    return MISSING if pd.isna(value) or not spelling(value) else shown(value)


def _shares(column: pd.Series) -> dict[str, float]:
    first: dict[str, str] = {}
    counts = Counter[str]()
    for value, count in column.value_counts(dropna=False).items():
        counts[first.setdefault(spelling(_level(value)), _level(value))] += count
    ranked = sorted(+counts, key=lambda level: (-counts[level], level))
    shares = {level: counts[level] / len(column) for level in ranked[:MAX_CATEGORIES]}
    if len(ranked) > MAX_CATEGORIES:
        shares[OTHER] = 1 - sum(share for level, share in shares.items() if level != OTHER)
    return shares


def _as_numbers(column: pd.Series) -> Array:
    values = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
    for value in column[np.isnan(values)].dropna().unique():
        if not is_missing(spelling(value)):
            raise ValueError(f"Column ‘{column.name}’ needs numbers, and holds ‘{value}’.")
    return np.where(np.isfinite(values), values, np.nan)
