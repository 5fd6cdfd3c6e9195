"""Step 1: choose the rows, the labels and the columns, and say what was done."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lrlib.analysis.columns import find, holds_numbers, unify, why_unusable
from lrlib.analysis.display import Block, Shown, counted, listed
from lrlib.analysis.encoder import MAX_CATEGORIES, Encoder
from lrlib.analysis.groups import find_groups
from lrlib.analysis.target import read_labels

MAX_COLUMNS = 2_000  # after encoding
MAX_VALUES = 120_000_000  # rows × encoded columns
MAX_WEIGHTS = 20_000  # encoded columns × classes


@dataclass(repr=False, eq=False)
class Prepared(Shown):
    X: pd.DataFrame  # the columns in use, not yet filled, scaled or encoded
    y: pd.Series
    positive: Any  # None for more than two classes
    numbers: list[str]
    categories: list[str]
    left_out: dict[str, str]  # column: reason
    groups: NDArray[np.intp]  # Rows with the same number are never split between fit and test.
    notes: list[str]

    @property
    def classes(self) -> list[Any]:
        """Sorted, as in a fitted model's `classes_`."""
        return sorted(self.y.unique().tolist())

    def blocks(self) -> list[Block]:
        counts = self.y.value_counts()
        classes = ", ".join(f"‘{label}’ ({counts[label]:,})" for label in self.classes)
        summary = f"Predicting ‘{self.y.name}’ from {counted(self.X.shape[1], 'column')}"
        summary += f" of {counted(len(self.y))}. The classes are {classes}."
        if self.positive is not None:
            summary += f" The positive class is ‘{self.positive}’."
        if self.left_out:
            summary += f" Not used: {listed(self.left_out)}."
        rows = [(name, f"left out: {reason}", "") for name, reason in self.left_out.items()]
        for name, column in self.X.items():
            use = "number" if name in self.numbers else "categories"
            if name in self.categories or column.nunique() <= 10:
                use += f" ({counted(column.nunique(), 'value')})"
            rows.append((name, use, f"{column.isna().sum():,}"))
        return [summary, *self.notes, pd.DataFrame(rows, columns=["column", "use", "missing"])]


def prepare(
    table: pd.DataFrame,
    target: str,
    positive: Any = None,
    leave_out: Sequence[str] = (),
    keep: Sequence[str] = (),
    categorical: Sequence[str] = (),
) -> Prepared:
    """Decide what to predict from what. Nothing is filled, scaled or fitted yet.

    positive: the class to detect, or a list of them. All others then form one class.
    leave_out: columns not to use.
    keep: columns to use although they look like ids, dates or free text.
    categorical: columns whose numbers are codes for categories.
    """
    notes = list(table.attrs.get("notes", ()))
    table = table.rename(columns=str).reset_index(drop=True)
    table.attrs = {}
    if table.columns.has_duplicates:
        raise ValueError(
            f"Two columns are called {listed(table.columns[table.columns.duplicated()])}."
        )
    if table.shape[1] < 2:
        raise ValueError("The table has one column. If it should have more, see --sep (sep=).")
    target = find(target, table.columns, "column")
    leave_out, keep, categorical = (
        [find(name, table.columns, "column") for name in _as_list(names)]
        for names in (leave_out, keep, categorical)
    )
    y, positive = read_labels(table[target], _as_list(positive), notes)
    table = table.loc[y.index]

    used, left_out = {}, {}
    for name, column in table.drop(columns=target).items():
        column = _tidy(column, name in categorical, notes)
        reason = None if name in keep + categorical else why_unusable(column, table.shape[1] == 2)
        if name in leave_out or reason:
            left_out[name] = "as you asked" if name in leave_out else str(reason)
        else:
            used[name] = column
    if not used:
        reasons = "; ".join(f"‘{name}’: {reason}" for name, reason in list(left_out.items())[:8])
        raise ValueError(f"No column is left to predict from ({reasons}). See --keep (keep=).")
    X = pd.DataFrame(used)
    numbers = [name for name in X if holds_numbers(X[name])]
    categories = [name for name in X if not holds_numbers(X[name])]
    _check_size(len(Encoder(numbers, categories).fit(X).terms_), y)
    if pooled := [name for name in categories if X[name].nunique() > MAX_CATEGORIES]:
        notes.append(f"In {listed(pooled)}, all but {MAX_CATEGORIES} categories count as one.")
    groups = find_groups(table.drop(columns=target), X, y, left_out, notes)
    return Prepared(X, y, positive, numbers, categories, left_out, groups, notes)


def _as_list(values: Any) -> list[Any]:
    return [] if values is None else list(values) if pd.api.types.is_list_like(values) else [values]


def _tidy(column: pd.Series, categorical: bool, notes: list[str]) -> pd.Series:
    if column.dtype.kind in "Mm":
        return column
    if holds_numbers(column) and not categorical:
        column = column.astype(float)
        if infinite := np.isinf(column).sum():
            notes.append(f"In ‘{column.name}’, infinity counts as missing ({counted(infinite)}).")
        return column.mask(np.isinf(column))
    unified = unify(column).astype("category")
    if unified.nunique() < column[unified.notna()].nunique() < len(column) / 2:
        notes.append(f"In ‘{column.name}’, values that differ only in case or spaces are merged.")
    return unified


def _check_size(width: int, y: pd.Series) -> None:
    for size, limit, what in (
        (width, MAX_COLUMNS, "columns after encoding"),
        (width * len(y), MAX_VALUES, "values (rows × columns) after encoding"),
        (width * y.nunique(), MAX_WEIGHTS, "weights (classes × encoded columns)"),
    ):
        if size > limit:
            raise ValueError(
                f"The table gives {size:,} {what}, and the limit is {limit:,}. "
                "Use fewer columns: see --leave-out (leave_out=)."
            )
