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
            if np.bincount(strata(groups, y), minlength=y.nunique()).min() >= FEWEST_ROWS:
                notes.append(f"{found} Such rows always share a fold.")
                return groups
            notes.append(f"{found} Too few differ to keep them apart, so the scores may flatter.")
    return np.arange(len(y))


def strata(groups: Groups, y: pd.Series) -> NDArray[np.intp]:
    """For each group in order, the rarest class in it: 0 for the rarest of all, and so on."""
    rarity = y.value_counts(sort=False).sort_index().sort_values(kind="stable").index.get_indexer(y)
    return pd.Series(rarity).groupby(groups).min().to_numpy()
