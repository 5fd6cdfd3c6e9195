"""Folds that keep groups whole.

scikit-learn's StratifiedGroupKFold places one group at a time, in Python, and a nested
cross-validation would spend longer there than in fitting.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

FOLDS = 5

Rows = NDArray[np.intp]  # positions
Groups = NDArray[np.intp]  # a number for each row


def split(y: pd.Series, groups: Groups) -> Iterator[tuple[Rows, Rows]]:
    """Sort the groups by their rarest class and their size, and deal them out like cards."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    labels = pd.factorize(y)[0]
    counts = np.bincount(labels)
    rarest = pd.Series(counts[labels] * len(counts) + labels).groupby(group).min()
    order = np.lexsort((np.random.default_rng(0).random(len(sizes)), sizes, rarest))
    number = np.clip(min(counts.min(), len(sizes)), 2, FOLDS)
    fold = (np.argsort(order) % number)[group]
    for k in range(number):
        yield np.flatnonzero(fold != k), np.flatnonzero(fold == k)


def can_validate(y: pd.Series, groups: Groups) -> bool:
    """Whether every fit of a nested cross-validation would have rows of every class."""
    y = pd.Series(pd.factorize(y)[0])
    for train, _ in split(y, groups):
        if not len(train):
            return False
        for inner, _ in split(y.iloc[train], groups[train]):
            if y.iloc[train[inner]].nunique() <= y.max():
                return False
    return True
