"""Intervals for the effects. They come from a second fit, since a penalised one has none."""

import numpy as np
import pandas as pd
from scipy.stats import t as student
from threadpoolctl import threadpool_limits

from lrlib.analysis.design import Design
from lrlib.analysis.encoder import Term
from lrlib.analysis.preparation import Prepared
from lrlib.analysis.wording import counted
from lrlib.core import Array
from lrlib.fitting.advanced.separation import Undecided
from lrlib.fitting.checks import listed
from lrlib.fitting.driver import minimise
from lrlib.fitting.hessian import hessian
from lrlib.fitting.objective import Objective

ROWS_PER_WEIGHT = 5  # of the rarer class, below which intervals cannot be trusted
FEWEST_GROUPS = 20  # from which the differences between groups can be estimated
INDEPENDENT = 0.98  # groups for each row of a class, above which the few repeats change no interval
PROFILE_WORK = 2e9  # rows × weights³, beyond which profiling takes too long


def why_no_intervals(
    data: Prepared, design: Design, fewest: int = 2 * ROWS_PER_WEIGHT
) -> str | None:
    """`fewest` rows of the rarer class are needed, however few the weights."""
    if data.positive is None:
        return "they need two classes: name one with --positive (positive=) to get them"
    if data.broken_ties or (_grouped(design) and len(set(design.groups)) < FEWEST_GROUPS):
        return "the rows are not independent, and too few separate groups are left to allow for it"
    if not design.complete:
        gaps = data.X.isna().sum().sort_values(ascending=False, kind="stable")
        return f"too few rows are complete: most gaps are in {listed(gaps.index[:1])}"
    if isinstance(design.separation, Undecided):
        return "separation could not be ruled out"
    if design.separation and design.separation.complete:
        return "the classes are separated, so the fit without a penalty has no finite estimate"
    rarer = min(len(set(design.groups[design.y == label])) for label in data.classes)
    # A rare category's weight rests on its own few rows, and takes little from the others.
    commonest = np.array([np.unique(x, return_counts=True)[1].max() for x in design.X.T])
    weights = int(np.sum(commonest[design.basis] <= len(design.y) - ROWS_PER_WEIGHT))
    if rarer < max(ROWS_PER_WEIGHT * weights, fewest):
        cases = counted(rarer, "group" if _grouped(design) else "row")
        return f"{cases} of the rarer class are too few for {counted(weights, 'weight')}"
    return None if weights else "no column varies among the complete rows"


def intervals(data: Prepared, design: Design) -> tuple[dict[Term, Array], str]:
    """Each term's estimate and 95% interval in log-odds, and the method in words."""
    X, y, fit = design.X[:, design.basis], (design.y == data.positive).to_numpy(), design.fit
    if _grouped(design):
        errors = np.maximum(_errors_by_group(X, y, design.groups), fit.std_err)
        reach = student.ppf(0.975, len(set(design.groups)) - 1) * errors
        method = "widened to allow for rows that belong together"
    else:
        reach, method = 1.96 * fit.std_err, "by Wald's method, as the table is large"
    found = np.c_[fit.coef, fit.coef - reach, fit.coef + reach]
    found[np.isinf(fit.coef), 1:] = np.nan
    if not _grouped(design) and X.size * X.shape[1] ** 2 <= PROFILE_WORK:
        with threadpool_limits(1):  # Hundreds of small refits only lose time by sharing cores.
            found[1:, 1:] = [fit.interval(name) for name in fit.coef.index[1:]]
        method = "by the profile likelihood"
    return {term: found[j + 1] for j, term in design.distinct.items()}, method


def _grouped(design: Design) -> bool:
    by_class = pd.Series(design.groups).groupby(design.y.to_numpy())
    return bool((by_class.nunique() < INDEPENDENT * by_class.size()).any())


def _errors_by_group(X: Array, y: np.ndarray, groups: np.ndarray) -> Array:
    """The "sandwich": how far the estimates would move as whole groups come and go."""
    objective = Objective.of(X, y)
    residual = objective.at(minimise(objective).theta).residual
    H = hessian(objective, residual, objective.free) * len(y)
    pulls = np.zeros((groups.max() + 1, len(H)))
    np.add.at(pulls, groups, np.c_[X, np.ones(len(y))] * residual.T)
    count = len(set(groups))
    moves = pulls @ np.linalg.pinv(H, hermitian=True)
    errors = np.sqrt(count / (count - 1)) * np.linalg.norm(moves, axis=0)
    return np.roll(errors, 1)  # intercept first
