"""Rows that belong together. Testing on a copy, or on the same person again, flatters a model."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lrlib.analysis.display import counted
from lrlib.analysis.target import FEWEST_ROWS

Groups = NDArray[np.intp]  # a number for each row


def find_groups(
    table: pd.DataFrame, X: pd.DataFrame, y: pd.Series, left_out: dict[str, str], notes: list[str]
) -> Groups:
    """Group rows by the first id that repeats, or else with their copies."""
    keys = [(table[[name]], f"‘{name}’") for name, why in left_out.items() if why == "id"]
    # Among a few categories, equal rows arise by chance. Among fine measurements they are copies.
    if np.log(X.nunique().clip(1)).sum() > 2 * np.log(len(X.drop_duplicates())):
        labels = [name for name, why in left_out.items() if why in ("id", "row number")]
        keys.append((table.drop(columns=labels), "values, ids aside,"))
    for key, likeness in keys:
        groups = key.groupby(list(key), dropna=False, sort=False, observed=True).ngroup().to_numpy()
        groups = np.where(key.isna().all(axis=1), len(y) + np.arange(len(y)), groups)
        if repeats := len(y) - len(np.unique(groups)):
            found = f"Found {counted(repeats)} with the same {likeness} as an earlier row."
            if _can_split(groups, y):
                notes.append(f"{found} Such rows always share a fold.")
                return groups
            notes.append(f"{found} Too few differ to keep them apart, so the scores may flatter.")
    return np.arange(len(y))


def mixtures(groups: Groups, y: pd.Series) -> NDArray[np.int64]:
    """For each group in order, the set of its classes, as one bit for each class."""
    _, group = np.unique(groups, return_inverse=True)
    bits = np.zeros(group.max() + 1, dtype=np.int64)
    np.bitwise_or.at(bits, group, 1 << pd.factorize(y)[0].astype(np.int64))
    return bits


def _can_split(groups: Groups, y: pd.Series) -> bool:
    """Whether every class is sure to be among the training rows of every fold."""
    kinds, counts = np.unique(mixtures(groups, y), return_counts=True)
    return int(np.bitwise_or.reduce(kinds[counts >= FEWEST_ROWS])).bit_count() == y.nunique()
