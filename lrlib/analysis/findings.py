"""Step 4: what should make the reader careful?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score
from sklearn.tree import DecisionTreeClassifier

from lrlib.analysis.design import Design
from lrlib.analysis.display import Block, Finding, Shown, counted, listed
from lrlib.analysis.model import folds, make_pipeline, subset
from lrlib.analysis.preparation import Prepared

FEW_ROWS, FEW_OF_A_CLASS = 100, 20
SUSPICIOUS = 0.95  # balanced accuracy from one column
INFLATED = 10  # variance inflation factor
IMBALANCED = 2.5  # commonest class over rarest


@dataclass(repr=False)
class Findings(Shown):
    items: list[Finding]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.items)

    def blocks(self) -> list[Block]:
        return [*self.items] or [
            "The checks found no separation, collinearity, imbalance or suspiciously good column."
        ]


def diagnose(data: Prepared, design: Design | None = None) -> Findings:
    """Look for too few rows, a leak, separation, collinearity and imbalance."""
    design = design or Design(data)
    found = [*_size(data), *_leak(data), *_separation(design), *_collinearity(design)]
    return Findings([*found, *_classes(data)])


def _size(data: Prepared) -> Iterator[Finding]:
    counts = data.y.value_counts()
    if len(data.y) < FEW_ROWS or counts.min() < FEW_OF_A_CLASS:
        scope = "" if len(data.y) < FEW_ROWS else " about that class"
        yield Finding(
            "Very little data",
            f"With {counted(len(data.y))}, {counts.min()} of them in class ‘{counts.idxmin()}’, "
            f"little can be said{scope}. One row moves its hit rate by {1 / counts.min():.0%}, "
            "and another sample could give very different scores and effects. Take them as hints.",
            "11_inference",
        )


def _leak(data: Prepared) -> Iterator[Finding]:
    """Cross-validate a tiny tree on each column: it sees thresholds, categories and gaps alike."""
    shuffled = data.y.reset_index(drop=True).sample(frac=1, random_state=0)
    data = subset(data, shuffled.groupby(shuffled).head(500).index.to_numpy())
    y, splits = pd.factorize(data.y)[0], list(folds(data))
    encoder = make_pipeline(data)["encode"].fit(data.X)
    X, owners = encoder.transform(data.X), np.array([term.column for term in encoder.terms_])
    tree = DecisionTreeClassifier(
        max_leaf_nodes=4 * len(data.classes), class_weight="balanced", random_state=0
    )
    for name in data.X:
        column, predicted = X[:, owners == name], np.empty_like(y)
        if balanced_accuracy_score(y, tree.fit(column, y).predict(column)) < SUSPICIOUS:
            continue  # It fails even on rows that it has seen.
        for train, test in splits:
            predicted[test] = tree.fit(column[train], y[train]).predict(column[test])
        if (score := balanced_accuracy_score(y, predicted)) >= SUSPICIOUS:
            yield Finding(
                "A column predicts suspiciously well",
                f"‘{name}’ alone reaches a balanced accuracy of {score:.0%}. If it is known only "
                "after the outcome, or was made from it, it is a leak and the scores mean "
                "nothing: leave it out.",
                "05_l2_regularization",
            )


def _separation(design: Design) -> Iterator[Finding]:
    if not design.checkable:
        text = "There are too many weights to check. With so many, it is common."
        yield Finding("Separation was not checked", text, "11_inference")
    elif found := design.separation:
        terms = [design.terms[j] for j in design.basis[found.columns]]
        how = "Together, the columns" if len(terms) > 6 else f"The values of {listed(terms)}"
        what = (
            "give the class without error in all" if found.complete else "rule a class out in some"
        )
        yield Finding(
            "Separation",
            f"{how} {what} of the "
            f"{counted(len(design.y))} checked. Without a penalty some weights would grow for "
            "ever, so their size here comes from C and not from the data.",
            "11_inference",
        )


def _collinearity(design: Design) -> Iterator[Finding]:
    if len(design.terms) >= len(design.y):
        text = f"The {len(design.terms):,} encoded columns outnumber what the rows can tell apart."
    else:
        text = ""
        if design.redundant:
            text = f"Exact copies or combinations of each other: {listed(design.redundant)}. "
        factors = {t: f for t, f in design.inflation.items() if t not in design.redundant}
        if high := sorted((t for t in factors if factors[t] > INFLATED), key=lambda t: -factors[t]):
            text += (
                f"Nearly determined by the other columns: {listed(high)} "
                f"(variance inflation up to {factors[high[0]]:,.0f})."
            )
    if text:
        yield Finding(
            "Collinearity",
            f"{text.strip()} Predictions hardly suffer, but the credit is shared among such "
            "columns, so the size and even the sign of their single effects is unreliable.",
            "05_l2_regularization",
        )


def _classes(data: Prepared) -> Iterator[Finding]:
    shares = data.y.value_counts(normalize=True)
    if shares.max() >= IMBALANCED * shares.min():
        yield Finding(
            "Imbalance",
            f"Class ‘{shares.idxmin()}’ has {100 * shares.min():.3g}% of the rows and "
            f"‘{shares.idxmax()}’ {100 * shares.max():.3g}%. Accuracy flatters a model that "
            "neglects a rare class: read the confusion matrix, and set the threshold by what "
            "each mistake costs.",
            "10_decisions",
        )
    if len(shares) > 2:
        yield Finding(
            "More than two classes",
            f"One softmax model covers all {len(shares)}, and takes no account of any order among "
            "them. Name a positive class to set it against the rest.",
            "09_multiclass",
        )
