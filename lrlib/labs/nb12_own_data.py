from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font

from lrlib import datasets, plots
from lrlib.analysis import encoded_split, prepare
from lrlib.core import Array
from lrlib.estimator import LogisticRegression
from lrlib.labs.controls import linear, logarithmic
from lrlib.labs.lab import Lab
from lrlib.labs.picker import Picker
from lrlib.labs.stage import Draw
from lrlib.labs.view import View
from lrlib.plots.style import COLORS, MARKERS
from lrlib.plots.svg import literal
from lrlib.tables import read_table

MOST_COLUMNS = 12


def your_data(source: str | Path | pd.DataFrame | None = None, target: Any = None) -> "DataLab":
    """C and l1_ratio on a file or table of your own, or else on the penguins.

    The lab can take another file, and has a list of targets. Its `.table` and `.target` are the
    ones last chosen.
    """
    if source is None:
        source, target = datasets.path("penguins_raw"), target or "Sex"
    return DataLab(source if isinstance(source, pd.DataFrame) else read_table(source), target)


class DataLab(Lab):
    """A lab whose scene follows the data chosen."""

    def __init__(self, table: pd.DataFrame, target: Any) -> None:
        super().__init__(
            "The largest weights, and the loss on training and validation rows beside a baseline.",
            _waiting,
            C=logarithmic("C", 0.001, 100, start=1, per_decade=6),
            l1_ratio=linear("l1_ratio", 0, 1, 0.05, start=0),
        )
        self._summary = self._load(table, target)

    def view(self) -> View:
        view = super().view()

        def choose(table: pd.DataFrame, target: Any) -> str:
            try:
                return self._load(table, target)
            finally:
                view.refresh()

        self.picker = Picker(self.table, self.target, choose)
        self.picker.say(self._summary)
        view.box.children = (self.picker.box, *view.box.children)
        return view

    def _load(self, table: pd.DataFrame, target: Any) -> str:
        self.table, self.target = table, target
        self.change_scene(_waiting)  # a bad target must not leave the last one's picture up
        size = f"{len(table):,} rows and {table.shape[1]:,} columns."
        if target is None:
            return f"{size} Now choose the target: the column to predict."
        data = prepare(table, target)
        X, y, X_valid, y_valid, names = encoded_split(data)
        classes = list(data.classes)
        if len(classes) == 2:
            classes = sorted(classes, key=lambda label: label == data.positive)
        codes = [pd.Index(classes).get_indexer(labels) for labels in (y, y_valid)]
        key: list[str] = []
        names, legend = ([_drawable(name, key) for name in part] for part in (names, classes))
        self.change_scene(partial(_scene, X, codes[0], X_valid, codes[1], names, legend))
        return " ".join([size, *key[: 4 * MOST_COLUMNS]])


def _drawable(name: object, key: list[str]) -> str:
    """The name, or else a number for it in the key, if the figure's font lacks its letters."""
    letters = get_font(findfont("DejaVu Sans")).get_charmap()
    if all(ord(letter) in letters for letter in literal(name)):
        return literal(name, width=34)
    key.append(f"[{len(key) + 1}] {name}")
    return f"[{len(key)}]"


def _waiting(figure: Figure) -> Draw:
    figure.text(0.5, 0.5, "Choose a target.", ha="center", color=plots.GREY)
    return lambda **_: ""


def _scene(
    X: Array,
    y: datasets.Labels,
    X_valid: Array,
    y_valid: datasets.Labels,
    names: list[str],
    classes: list[str],
    figure: Figure,
) -> Draw:
    loosest = LogisticRegression(C=100).fit(X, y)
    shown = np.argsort(-np.abs(loosest.coef_).max(axis=0), kind="stable")[:MOST_COLUMNS]
    reach = 1.5 * np.abs(loosest.coef_).max() or 1
    baseline = -np.log(np.bincount(y)[y_valid] / len(y)).mean()
    weights, losses = plots.add_panels(
        figure,
        {"xlabel": "weight (per s.d., or per category)", "xlim": (-reach, reach)},
        {"ylabel": "log-loss", "xlim": (-0.6, 1.6), "ylim": (0, 1.5 * baseline)},
        widths=(2, 1),
    )
    weights.set(yticks=range(len(shown)), yticklabels=[names[j] for j in shown])
    weights.set(ylim=(len(shown) - 0.5, -0.5))
    losses.set_xticks([0, 1], ["training", "validation"])
    plots.guide(weights, x=0, ls="-")
    plots.guide(losses, y=baseline, color=plots.INK, label="baseline")

    def draw(C: float, l1_ratio: float) -> str:
        model = LogisticRegression(C=C, l1_ratio=l1_ratio).fit(X, y)
        for k, w in enumerate(model.coef_[:, shown], start=len(classes) == 2):
            look = {"color": COLORS[k % len(COLORS)], "marker": MARKERS[k % len(MARKERS)]}
            label = f"towards {classes[k]}" if len(classes) <= len(COLORS) else None
            plots.dot(weights, w.clip(-reach, reach), range(len(w)), label=label, **look)
        seen, unseen = (
            -model.predict_log_proba(rows)[np.arange(len(labels)), labels].mean()
            for rows, labels in ((X, y), (X_valid, y_valid))
        )
        plots.bars(losses, [0, 1], [seen, unseen], width=40, color=plots.GREEN)
        return (
            f"{model.coef_.any(axis=0).sum()} of {len(names)} columns in use; log-loss {seen:.3f} "
            f"in training, {unseen:.3f} in validation, {baseline:.3f} for the baseline"
        )

    return draw
