"""Step 5: what does each column do to the odds and to the probability, in its own units?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from lrlib.analysis.design import Design
from lrlib.analysis.display import Block, Shown
from lrlib.analysis.encoder import Encoder, Term
from lrlib.analysis.intervals import intervals, why_no_intervals
from lrlib.analysis.points import Points
from lrlib.analysis.preparation import Prepared
from lrlib.analysis.suspects import suspect_values
from lrlib.analysis.wording import counted
from lrlib.core import Array
from lrlib.fitting.checks import listed

INTERVAL = ["unpenalised", "ci_low", "ci_high"]


@dataclass(repr=False, eq=False)
class Effects(Shown):
    """`table` has column, change, rows, class, odds_ratio, points, remark and maybe `INTERVAL`."""

    table: pd.DataFrame
    notes: list[str]

    def blocks(self) -> list[Block]:
        table = self.table[["column", "change", "rows", "class"]].copy()
        table["odds ratio"] = self.table["odds_ratio"].map(rounded)
        table["percentage points"] = _signed(self.table["points"])
        if "unpenalised" in self.table:
            table["ratio without penalty"] = self.table["unpenalised"].map(rounded)
            table["its 95% interval"] = list(map(_range, self.table.ci_low, self.table.ci_high))
        if self.table["remark"].any():
            table["remark"] = self.table["remark"]
        return [*self.notes, table if table["class"].nunique() > 1 else table.drop(columns="class")]


def rounded(ratio: float) -> str:
    if not 0 < ratio < np.inf:
        return "–"
    if 999.5 <= ratio < 1e9:
        return f"{float(f'{ratio:.3g}'):,.0f}"
    return f"{ratio:#.3g}".rstrip(".")


def _signed(points: pd.Series) -> list[str]:
    """One decimal, or more if even the largest is small, as it is for a rare class."""
    decimals = 1 + sum(0 < points.abs().max() < size for size in (1, 0.1, 0.01))
    return [f"{value:+.{decimals}f}" if round(value, decimals) else "0" for value in points]


def _range(low: float, high: float) -> str:
    ends = rounded(low), rounded(high)
    if "–" not in ends:
        return " to ".join(ends)
    return "–" if ends[0] == ends[1] else f"under {ends[1]}" if low == 0 else f"over {ends[0]}"


@np.errstate(over="ignore")  # An odds ratio beyond 1e308 is shown as a dash.
def estimate_effects(data: Prepared, pipeline: Pipeline, design: Design | None = None) -> Effects:
    """The effects of a pipeline fitted to `data`, with intervals from `infer` where valid."""
    design = design or Design(data)
    encoder, model = pipeline["encode"], pipeline["model"]
    others = [label for label in data.classes if label != data.positive]
    base = max(others, key=data.y.value_counts().get)
    weights = model.coef_ if len(model.coef_) > 1 else np.r_[0 * model.coef_, model.coef_]
    weights = weights - weights[data.classes.index(base)]
    weight = dict(zip(encoder.terms_, weights.T, strict=True))
    references = {n: weight.get(Term(n, encoder.reference(n)), 0) for n in data.categories}
    weight = {term: w - references.get(term.column, 0) for term, w in weight.items()}
    X = encoder.transform(data.X)
    scores = model.decision_function(X).T
    points = Points(
        encoder, X, scores if scores.ndim > 1 else np.array([0 * scores, scores]), weight
    )

    reason = why_no_intervals(data, design)
    try:
        estimates, method = ({}, "") if reason else intervals(data, design)
    except RuntimeError:
        estimates, reason = {}, "the fit without a penalty did not converge"
    rows = []
    for term, (change, step, support) in changes(data, encoder).items():
        # Twins can only change together, so their weights have a meaning only together.
        twins = design.twins.get(term, {term: 1.0})
        log_odds = sum(step * times * weight[twin] for twin, times in twins.items())
        first, times = next(iter(twins.items()))
        estimate = step * times * estimates.get(first, np.full(3, np.nan))
        ratios = np.exp(estimate if times > 0 else estimate[[0, 2, 1]])
        remark = _remark(term, design, estimate if estimates else np.zeros(1))
        sizes = np.exp(log_odds), points.of(term, step, twins)
        for label, *effect in zip(data.classes, *sizes, strict=True):
            if label != base:
                rows.append((term.column, change, support, label, *effect, *ratios, remark))
    columns = ["column", "change", "rows", "class", "odds_ratio", "points", *INTERVAL, "remark"]
    table = pd.DataFrame(rows, columns=columns)

    subject = "each class" if data.positive is None else f"‘{data.positive}’"
    meaning = (
        f"An odds ratio multiplies the odds of {subject} against ‘{base}’ when one column changes "
        "and the others stay the same; 1 is no effect. The percentage points say how far the same "
        f"change moves the probability of {subject}, on average over the rows. These are "
        "associations, not causes. Each depends on the size of its change, and on the penalty "
        f"(C = {model.C:g})."
    )
    if data.positive is None:
        meaning += (
            f" A class can gain on ‘{base}’ and still lose probability to a third class. The "
            f"points of all classes, ‘{base}’ included, add up to 0."
        )
    if reason:
        none = f"There are no intervals, because {reason}."
        return Effects(table.drop(columns=INTERVAL), [meaning, none])
    source = (
        "A penalised fit has no valid intervals, so these come from a second fit without a "
        f"penalty, on the {counted(len(design.y))} with no missing value, {method}. They assume "
        "straight lines in the log-odds, and one in twenty will miss."
    )
    return Effects(table, [meaning, source])


def _remark(term: Term, design: Design, estimate: Array) -> str:
    remarks = []
    if others := [twin for twin in design.twins.get(term, ()) if twin != term]:
        remarks.append(f"one joint effect, shared with the identical {listed(others, 1)}")
    if set(design.twins.get(term, ())) & set(design.redundant):
        remarks.append("shared with other columns, of which this is an exact combination")
    elif np.isinf(estimate).any():
        remarks.append("separation: no finite estimate without a penalty")
    elif np.isnan(estimate).any():
        remarks.append("the complete rows cannot show this")
    return "; ".join(remarks)


def changes(data: Prepared, encoder: Encoder) -> dict[Term, tuple[str, float, int]]:
    """For each effect: the change in words, its size in the encoder's units, and its rows."""
    found, numbers = {}, data.numbers
    for name, column in data.X.items():
        reference = "the median" if name in numbers else encoder.reference(name)
        if name in numbers:
            # A round step near the column's spread: "+100" grams says more than "+1".
            usual = column[~column.isin(suspect_values(column))].dropna()
            width = 2 * usual.std(ddof=0) if usual.nunique() > 1 else 0
            step = 10.0 ** np.floor(np.log10(width or 1))
            step = max(step, 1) if (usual % 1 == 0).all() else step
            spread = encoder.scaler_[-1].scale_[numbers.index(name)]
            found[Term(name)] = f"+{step:,.15g}", step / spread, column.count()
        for level, share in encoder.shares_[name].items():
            if level != reference:
                rows = round(share * len(column))
                found[Term(name, level)] = f"{level} vs {reference}", 1.0, rows
    return found
