"""What the caller sees: named coefficients, their table, predictions and tests."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc, entr, ndtr, ndtri

from lrlib.core import Array, sigmoid
from lrlib.fitting.checks import listed
from lrlib.inference import display
from lrlib.inference.inputs import INTERCEPT, check_coefficients, read_columns, read_labels
from lrlib.inference.model import Model


def infer(X: ArrayLike, y: ArrayLike, firth: bool = False) -> "Inference":
    """Fit two classes with an intercept and no penalty, for standard errors, intervals and tests.

    The model gives the probability of the label that sorts last, or of the later of two ordered
    categories. `firth=True` maximises Firth's penalised likelihood, which has less bias, and a
    finite maximum even under separation.
    """
    return Inference(X, y, firth)


class Inference:
    """The result of `infer`. Only intervals, `profile` and `p_value_lr` refit anything.

    Attributes:
        deviance: −2 log L at the estimate, or its limit under separation.
        null_deviance: The same for the maximum-likelihood fit with no columns.
        aic: The deviance plus twice the number of coefficients.
        classes: The two labels. The model gives the probability of the second.
        separated: Whether some rows are predicted perfectly. Never so with `firth=True`.
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, firth: bool = False) -> None:
        numbers, self._columns = read_columns(X)
        labels, self.classes = read_labels(y, X)
        check_coefficients(numbers, self._columns)
        self._named = isinstance(X, pd.DataFrame)
        self._rows = X.index if isinstance(X, pd.DataFrame | pd.Series) else None
        self._names = [INTERCEPT, *self._columns]
        self._model = Model(numbers, labels, self._columns, firth)
        self.firth, self.n = bool(firth), len(labels)
        self.separated = bool(self._model.separated.any())
        self.deviance = self._model.deviance
        self.null_deviance = 2 * self.n * float(entr(labels.mean()) + entr(1 - labels.mean()))
        self.aic = self.deviance + 2 * len(self._names)

    @cached_property
    def coef(self) -> pd.Series:
        """The estimates, intercept first. Under separation: ±inf, or NaN if any value will do."""
        return self._series(self._model.estimates(self._model.coefficients), "coef")

    @cached_property
    def std_err(self) -> pd.Series:
        """From the inverse of the information. inf for a coefficient with no finite estimate."""
        errors = np.hypot.reduce(self._spreads, axis=1, initial=0)
        finite = self._model.has_limit(self._model.coefficients)
        return self._series(np.where(finite, errors, np.inf), "std_err")

    @cached_property
    def z(self) -> pd.Series:
        """Wald's statistic, coef / std_err."""
        with np.errstate(invalid="ignore"):
            return self._series(self.coef.to_numpy() / self.std_err.to_numpy(), "z")

    @cached_property
    def p_value(self) -> pd.Series:
        """Wald's two-sided test that a coefficient is 0."""
        return self._series(2 * ndtr(-np.abs(self.z.to_numpy())), "p_value")

    @cached_property
    def p_value_lr(self) -> pd.Series:
        """The likelihood-ratio test of the same. Unlike Wald's, it agrees with the intervals."""
        return self._series(
            chdtrc(1, [self.profile(name, 0) for name in self._names]), "p_value_lr"
        )

    @cached_property
    def covariance(self) -> pd.DataFrame:
        """The estimates' covariance matrix. NaN for a coefficient with no finite estimate."""
        finite = np.isfinite(self.coef.to_numpy())
        matrix = np.where(np.outer(finite, finite), self._spreads @ self._spreads.T, np.nan)
        return pd.DataFrame(matrix, self._index, self._index)

    @cached_property
    def table(self) -> pd.DataFrame:
        """coef, std_err, z, p_value (Wald's), ci_low and ci_high (profile, 95 %), odds_ratio."""
        table = pd.concat([self.coef, self.std_err, self.z, self.p_value], axis=1)
        table[["ci_low", "ci_high"]] = [self.interval(name) for name in self._names]
        with np.errstate(over="ignore"):
            table["odds_ratio"] = np.exp(self.coef)
        table.attrs["note"] = self.note
        return table

    @property
    def note(self) -> str:
        """Under separation, which estimates do not exist, why, and what to do. Otherwise empty."""
        return display.separation_note(self.coef, self._model.separated) if self.separated else ""

    def interval(self, name: Hashable, level: float = 0.95) -> tuple[float, float]:
        """One coefficient's profile-likelihood interval. An end that does not exist is ±inf."""
        return self._model.interval(self._coefficient(name), _checked(level))

    def profile(self, name: Hashable, values: ArrayLike) -> Array:
        """The rise in deviance when a coefficient is held at each value and the rest are refitted.

        The result has the shape of `values`. With `firth=True` the deviance is the penalised one.
        """
        values = np.asarray(values, dtype=float)
        if not np.isfinite(values).all():
            raise ValueError("A coefficient can only be held at finite values.")
        rises = self._model.rises(self._coefficient(name), values.ravel())
        return np.reshape(rises, values.shape)[()]

    def predict(self, X: Any, level: float = 0.95) -> pd.DataFrame:
        """Each row's probability, with ci_low and ci_high: Wald's interval for its log-odds.

        A row whose log-odds have no finite estimate gets the profile interval instead.
        """
        index = X.index if isinstance(X, pd.DataFrame | pd.Series) else None
        if self._named and isinstance(X, pd.DataFrame):
            if missing := [name for name in self._columns if name not in X.columns]:
                raise ValueError(f"X lacks these columns of the fit: {listed(missing)}.")
            X = X[self._columns]
        numbers, names = read_columns(X)
        if len(names) != len(self._columns):
            raise ValueError(f"The fit has {len(self._columns)} columns, and X has {len(names)}.")
        scores = self._model.scores(numbers)
        z = self._model.estimates(scores)
        errors = np.linalg.norm(self._model.spreads(scores), axis=1)
        ends = z[:, None] + np.outer(errors, [-1, 1]) * ndtri((1 + _checked(level)) / 2)
        for row in np.flatnonzero(~np.isfinite(z)):
            ends[row] = self._model.interval(scores[row], level)
        return pd.DataFrame(sigmoid(np.c_[z, ends]), index, ["probability", "ci_low", "ci_high"])

    def diagnostics(self) -> pd.DataFrame:
        """Each row's leverage, cooks_distance, deviance_residual and pearson_residual, as in R.

        A separated row is fitted perfectly: its residuals are 0, and the other two are NaN. With
        `firth=True` these are the same formulas, at Firth's estimate.
        """
        overlap = np.flatnonzero(~self._model.separated)
        table = pd.DataFrame(self._model.diagnostics(), overlap).reindex(range(self.n))
        table = table.fillna({"deviance_residual": 0, "pearson_residual": 0})
        return table if self._rows is None else table.set_axis(self._rows)

    def marginal_effects(self, level: float = 0.95) -> pd.DataFrame:
        """Each column's effect, the average slope of p, with std_err, ci_low and ci_high (Wald's).

        A 0/1 column gets a slope too, and not the difference between its two values. A column
        whose coefficient has no finite estimate gets NaN.
        """
        effect, std_err = self._model.average_slopes(self._model.coefficients[1:])
        reach = ndtri((1 + _checked(level)) / 2) * std_err
        values = np.c_[effect, std_err, effect - reach, effect + reach]
        return pd.DataFrame(values, self._index[1:], ["effect", "std_err", "ci_low", "ci_high"])

    def __repr__(self) -> str:
        return display.as_text(self._shown(), self._caption())

    def _repr_html_(self) -> str:
        return display.as_html(self._shown(), self._caption())

    def _shown(self) -> pd.DataFrame:
        table = self.table.copy()
        table.insert(table.columns.get_loc("ci_low"), "p_value_lr", self.p_value_lr)
        return table

    def _caption(self) -> list[str]:
        method, penalised = (
            ("Firth's method", "penalised ") if self.firth else ("maximum likelihood", "")
        )
        lines = [
            f"Log-odds of {self.classes[1]!r} against {self.classes[0]!r}, by {method}, from "
            f"{self.n:,} rows.",
            "std_err, z and p_Wald are Wald's. p_LR is the likelihood-ratio test's, which the 95 % "
            f"{penalised}profile intervals match. Where the two differ much, both are rough.",
            f"Deviance {self.deviance:.2f}, null deviance {self.null_deviance:.2f}, "
            f"AIC {self.aic:.2f}.",
        ]
        return [*lines, self.note] if self.note else lines

    @cached_property
    def _spreads(self) -> Array:
        return self._model.spreads(self._model.coefficients)

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self._names)

    def _series(self, values: Array, name: str) -> pd.Series:
        return pd.Series(values, self._index, name=name, copy=False)

    def _coefficient(self, name: Hashable) -> Array:
        if name not in self._names:
            raise ValueError(
                f"There is no coefficient ‘{name}’; there are {listed(self._names, 30)}."
            )
        return self._model.coefficients[self._names.index(name)]


class LikelihoodRatio(NamedTuple):
    """The fall in deviance, the number of coefficients that bought it, and its χ² p-value."""

    statistic: float
    df: int
    p_value: float

    def __repr__(self) -> str:
        statistic, df, p_value = self
        return f"LikelihoodRatio({statistic=:.3f}, {df=}, {p_value=:.3g})"


def likelihood_ratio_test(smaller: Inference, larger: Inference) -> LikelihoodRatio:
    """Test whether the larger fit's extra coefficients are all 0.

    The fits must share their rows, and each column of the smaller must be a combination of the
    larger's. Two Firth fits are compared under one penalty, the larger's.
    """
    inner, outer = smaller._model.likelihood, larger._model.likelihood
    if smaller.firth != larger.firth:
        raise ValueError("Either both fits use firth=True or neither does.")
    if not np.array_equal(inner.y, outer.y):
        raise ValueError("The fits are not on the same rows: their labels differ.")
    df = outer.Z.shape[1] - inner.Z.shape[1]
    if df < 1:
        raise ValueError("The second fit must have more columns than the first.")
    basis = np.linalg.lstsq(outer.Z, inner.Z)[0]
    if len(strays := np.flatnonzero(np.abs(outer.Z @ basis - inner.Z).max(axis=0) > 1e-6)):
        raise ValueError(
            "The fits are not nested, or not on the same rows: the larger's columns do not "
            f"contain {listed(smaller._columns[j] for j in strays)}."
        )
    restricted = smaller.deviance
    if larger.firth:
        restricted = outer.best(np.zeros(len(basis)), np.linalg.qr(basis).Q).checked().value
    statistic = max(restricted - larger._model.lowest, 0.0)
    return LikelihoodRatio(statistic, df, float(chdtrc(df, statistic)))


def _checked(level: float) -> float:
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95; got {level!r}.")
    return level
