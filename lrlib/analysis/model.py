"""Step 2: the pipeline, and the choice of C."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.pipeline import Pipeline

from lrlib.analysis.display import Block, Shown
from lrlib.analysis.encoder import Encoder
from lrlib.analysis.groups import mixtures
from lrlib.analysis.preparation import Prepared
from lrlib.core import Array
from lrlib.estimator import LogisticRegression

CS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
FOLDS = 5
TIE = 0.001  # Losses this close, relatively, count as equal, and the stronger penalty wins.
LARGE = 1_000_000  # encoded values, beyond which one fold alone chooses C

Rows = NDArray[np.intp]


def make_pipeline(data: Prepared, C: float = 1.0, l1_ratio: float = 0.0) -> Pipeline:
    """Encode, then classify. It is not yet fitted."""
    encoder = Encoder(data.numbers, data.categories)
    return Pipeline([("encode", encoder), ("model", LogisticRegression(C=C, l1_ratio=l1_ratio))])


def folds(data: Prepared) -> Iterator[tuple[Rows, Rows]]:
    """Positions of rows to fit and to test, with the classes spread evenly and groups whole."""
    _, group = np.unique(data.groups, return_inverse=True)
    kinds = mixtures(data.groups, data.y)
    number = np.clip(min(data.y.value_counts().min(), len(kinds)), 2, FOLDS)
    # Shuffle the groups, sort them by class, and deal them out like cards.
    order = np.lexsort((np.random.default_rng(0).random(len(kinds)), kinds))
    fold = (np.argsort(order) % number)[group]
    for k in range(number):
        yield np.flatnonzero(fold != k), np.flatnonzero(fold == k)


def subset(data: Prepared, rows: Rows) -> Prepared:
    return replace(data, X=data.X.iloc[rows], y=data.y.iloc[rows], groups=data.groups[rows])


class Split(NamedTuple):
    X_train: Array
    y_train: NDArray[Any]
    X_valid: Array
    y_valid: NDArray[Any]
    names: list[str]


def encoded_split(data: Prepared, rows: tuple[Rows, Rows] | None = None) -> Split:
    """One fold, by default the first, encoded by what its training rows alone show."""
    train, valid = (subset(data, part) for part in rows or next(folds(data)))
    encoder = make_pipeline(data)["encode"].fit(train.X)
    return Split(
        encoder.transform(train.X),
        train.y.to_numpy(),
        encoder.transform(valid.X),
        valid.y.to_numpy(),
        list(encoder.get_feature_names_out()),
    )


@dataclass(repr=False, eq=False)
class Choice(Shown):
    C: float
    losses: pd.Series  # mean validation log-loss, by C

    def blocks(self) -> list[Block]:
        table = pd.DataFrame({"C": [f"{C:g}" for C in self.losses.index]})
        table["validation log-loss"] = [f"{loss:.3f}" for loss in self.losses]
        best = f"C = {self.C:g} is the strongest penalty within {TIE:.1%} of the lowest loss."
        return [best, table]


def choose_C(data: Prepared, l1_ratio: float = 0.0) -> Choice:
    """Loosen the penalty step by step, until the validation loss has risen twice."""
    # Labels as 0, 1, 2... pick each row's own probability, and are quicker to fit than words.
    data = replace(data, y=pd.Series(pd.factorize(data.y)[0]))
    splits = []
    for rows in folds(data):
        splits.append(encoded_split(data, rows))
        if splits[0].X_train.size > LARGE:
            break
    models = [LogisticRegression(l1_ratio=l1_ratio, warm_start=True) for _ in splits]
    losses: dict[float, float] = {}
    for C in CS:
        row_losses = []
        for model, split in zip(models, splits, strict=True):
            model.set_params(C=C).fit(split.X_train, split.y_train)
            log_p = model.predict_log_proba(split.X_valid)
            row_losses.append(-log_p[np.arange(len(log_p)), split.y_valid])
        losses[C] = np.concatenate(row_losses).mean()
        recent = np.diff(list(losses.values())[-3:])
        if len(recent) == 2 and (recent > 1e-9).all():
            break
    good_enough = min(losses.values()) * (1 + TIE)
    return Choice(min(C for C in losses if losses[C] <= good_enough), pd.Series(losses))
