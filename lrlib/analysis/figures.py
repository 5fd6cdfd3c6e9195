"""The figures of an analysis. Each displays itself in a notebook, with its alt text."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lrlib.analysis.effects import Effects
from lrlib.analysis.encoder import MISSING
from lrlib.analysis.validation import Validation
from lrlib.plots.effects import plot_effects
from lrlib.plots.quality import plot_calibration, plot_confusion, plot_roc
from lrlib.plots.style import COLORS
from lrlib.plots.svg import Picture, picture

MOST_EFFECTS = 25


def confusion_figure(result: Validation) -> Picture:
    counts = result.confusion
    hits = map("{} of {} ‘{}’".format, np.diag(counts), counts.sum(axis=1), counts)
    alt = f"Confusion matrix. Predicted correctly: {', '.join(hits)}."
    side = min(4 + 0.25 * len(counts), 9)
    return picture(
        lambda ax: plot_confusion(ax, counts, list(counts)), alt, (side + 0.1, side - 0.3)
    )


def roc_figure(result: Validation) -> Picture:
    alt = f"ROC curve, with AUC {result.scores.loc['AUC', 'model']:.3f}."
    return picture(_for_each_class(result, plot_roc), alt)


def calibration_figure(result: Validation) -> Picture:
    bins = int(np.clip(len(result.truth) // 30, 3, 10))
    alt = f"Calibration curve: observed share against predicted probability, in {bins} groups."
    return picture(_for_each_class(result, plot_calibration, bins=bins), alt)


def _for_each_class(result: Validation, plot: Any, **options: int) -> Callable[[Axes], None]:
    data = result.data
    commonest = sorted(data.y.value_counts().index[: len(COLORS)])

    def draw(ax: Axes) -> None:
        for series, label in enumerate(commonest if data.positive is None else [data.positive]):
            p = result.probabilities.iloc[:, data.classes.index(label)]
            plot(ax, data.y == label, p, f"‘{label}’", series, **options)
        if len(data.classes) > len(commonest):
            ax.set_title(f"the {len(commonest)} commonest classes")

    return draw


def effects_figure(effects: Effects) -> Picture:
    """The effects with intervals if there are any, or else the penalised ones."""
    table, kind = effects.table, "odds ratio, penalised"
    gaps = table["change"].str.startswith(MISSING)
    ratios = table.loc[~gaps | gaps.all(), ["odds_ratio"]]
    if "unpenalised" in table and table["unpenalised"].notna().any():
        ratios = table[["unpenalised", "ci_low", "ci_high"]].dropna()
        kind = "odds ratio without penalty, and 95% interval"
    largest = np.log(ratios.iloc[:, 0]).abs().nlargest(MOST_EFFECTS).index.sort_values()
    names = table["column"] + ": " + table["change"]
    if table["class"].nunique() > 1:
        names += " → class " + table["class"].astype(str)

    def draw(ax: Axes) -> None:
        plot_effects(ax, list(names[largest]), *ratios.loc[largest].to_numpy().T)
        ax.set_xlabel(kind)
        if len(largest) < len(ratios):
            ax.set_title(f"the {len(largest)} largest of {len(ratios):,}")

    alt = f"Chart of {len(largest)} effects: {kind}. The table gives the numbers."
    return picture(draw, alt, (11, 1.2 + 0.3 * len(largest)))
