"""Step 5: what does each column do to the odds, in its own units?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from threadpoolctl import threadpool_limits

from lrlib.analysis.design import Design
from lrlib.analysis.display import Block, Shown, counted, listed
from lrlib.analysis.encoder import MISSING, Encoder, Term
from lrlib.analysis.preparation import Prepared
from lrlib.inference import infer

ROWS_PER_WEIGHT = 5  # of the rarer class, below which intervals cannot be trusted
PROFILE_WORK = 2e9  # rows × weights³, beyond which profiling takes too long
INTERVAL = ["unpenalised", "ci_low", "ci_high"]


@dataclass(repr=False, eq=False)
class Effects(Shown):
    """`table` has column, change, rows, class and odds_ratio, and where valid also `INTERVAL`."""

    table: pd.DataFrame
    notes: list[str]

    def blocks(self) -> list[Block]:
        table = self.table.rename(columns={"odds_ratio": "odds ratio"})
        table["odds ratio"] = table["odds ratio"].map(_rounded)
        if "unpenalised" in table:
            numbers = table[INTERVAL].map(_rounded)
            table = table.drop(columns=INTERVAL)
            table["without penalty"] = numbers["unpenalised"]
            interval = numbers["ci_low"] + " to " + numbers["ci_high"]
            table["its 95% interval"] = interval.replace("– to –", "–")
        if table["class"].nunique() == 1:
            table = table.drop(columns="class")
        return [*self.notes, table]


def _rounded(ratio: float) -> str:
    if 999.5 <= ratio < 1e9:
        return f"{float(f'{ratio:.3g}'):,.0f}"
    return "–" if np.isnan(ratio) else f"{ratio:#.3g}".rstrip(".")


def estimate_effects(data: Prepared, pipeline: Pipeline, design: Design | None = None) -> Effects:
    """Odds ratios of a pipeline fitted to `data`, with intervals from `infer` where valid."""
    encoder, model = pipeline["encode"], pipeline["model"]
    weights = model.coef_ if len(model.coef_) > 1 else np.r_[0 * model.coef_, model.coef_]
    weight = dict(zip(encoder.terms_, weights.T, strict=True))
    others = [label for label in data.classes if label != data.positive]
    base = max(others, key=data.y.value_counts().get)

    rows, changes = [], _changes(data, encoder)
    for term, (change, step) in changes.items():
        log_odds = step * weight.get(term, np.zeros(len(weights)))
        if term.column in data.categories:
            log_odds -= weight.get(Term(term.column, encoder.reference(term.column)), 0)
        log_odds -= log_odds[data.classes.index(base)]
        for label, value in zip(data.classes, log_odds, strict=True):
            if label != base:
                rows.append(
                    (term.column, change, _support(data, encoder, term), label, np.exp(value))
                )
    table = pd.DataFrame(rows, columns=["column", "change", "rows", "class", "odds_ratio"])

    subject = "each class" if data.positive is None else f"‘{data.positive}’"
    notes = [
        f"An odds ratio multiplies the odds of {subject} against ‘{base}’ when one column changes "
        "and the others stay the same; 1 is no effect. These are associations, not causes. The "
        f"penalty (C = {model.C:g}) pulls them towards 1. Each depends on the size of its change."
    ]
    design = design or Design(data)
    if reason := _why_no_intervals(data, design):
        return Effects(table, [*notes, f"There are no intervals, because {reason}."])
    profile = len(design.y) * len(design.basis) ** 3 <= PROFILE_WORK
    table[INTERVAL] = _intervals(data, design, changes, profile)
    method = "profile likelihood" if profile else "Wald's method, as the table is large"
    notes.append(
        "A penalised fit has no valid intervals, so these come from a second fit without a "
        f"penalty, on the {counted(len(design.y))} with no missing value ({method}). They assume "
        "independent rows and straight lines in the log-odds, and one in twenty will miss."
    )
    if table["unpenalised"].isna().any():
        notes.append(
            "A dash marks an effect that those rows cannot give: that of a missing value, or of "
            "an exact copy of other columns."
        )
    return Effects(table, notes)


def _changes(data: Prepared, encoder: Encoder) -> dict[Term, tuple[str, float]]:
    """For each effect: the change in words, and its size in the encoder's units."""
    changes = {}
    for name, column in data.X.items():
        if name in data.categories:
            reference = encoder.reference(name)
            for level in encoder.shares_[name]:
                if level != reference:
                    changes[Term(name, level)] = f"{level} vs {reference}", 1.0
            continue
        # A round step near the column's spread: "+100" grams says more than "+1".
        _, _, spread = encoder.scaling_[name]
        step = 10.0 ** np.floor(np.log10(2 * spread))
        if (column.dropna() % 1 == 0).all():
            step = max(step, 1)
        changes[Term(name)] = f"+{step:,g}", step / spread
        if name in encoder.shares_:
            changes[Term(name, MISSING)] = f"{MISSING} vs the median", 1.0
    return changes


def _support(data: Prepared, encoder: Encoder, term: Term) -> int:
    """The number of rows that have the category, or a value for the number."""
    if term.level is None:
        return int(data.X[term.column].count())
    return round(encoder.shares_[term.column][term.level] * len(data.X))


def _why_no_intervals(data: Prepared, design: Design) -> str | None:
    if data.positive is None:
        return "they need two classes: name a positive class to get them"
    if len(np.unique(data.groups)) < 0.85 * len(data.groups):
        return "many rows repeat an id or another row, so the rows are not independent"
    if not design.complete:
        gaps = data.X.isna().sum().sort_values(ascending=False, kind="stable")
        return f"too few rows are complete: most gaps are in {listed(gaps.index[:1])}"
    if design.separation:
        return "the classes are separated, so the fit without a penalty has no finite estimate"
    rarer, weights = design.y.value_counts().min(), len(design.basis)
    if rarer < ROWS_PER_WEIGHT * max(weights, 2):
        return f"{counted(rarer)} of the rarer class are too few for {counted(weights, 'weight')}"
    if not weights:
        return "no column varies among the complete rows"
    return None


def _intervals(
    data: Prepared, design: Design, changes: dict[Term, tuple[str, float]], profile: bool
) -> np.ndarray:
    fit = infer(design.X[:, design.basis], design.y == data.positive)
    if profile:
        with threadpool_limits(1):  # Hundreds of small refits only lose time by sharing cores.
            estimates = fit.table[["coef", "ci_low", "ci_high"]].to_numpy()[1:]
    else:
        estimates = (fit.coef.to_numpy()[:, None] + np.outer(fit.std_err, [0, -1.96, 1.96]))[1:]
    known = {
        design.terms[j]: changes[design.terms[j]][1] * estimate
        for j, estimate in zip(design.basis, estimates, strict=True)
        if design.terms[j] not in design.redundant
    }
    return np.exp([known.get(term, np.full(3, np.nan)) for term in changes]).reshape(-1, 3)
