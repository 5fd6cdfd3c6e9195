"""Time lrlib.infer beside statsmodels' Logit: python benchmarks/inference.py

Both give the coefficients, standard errors, z, p-values, deviance and AIC, with their default
settings. Real data go in as DataFrames, simulated data as arrays. Each time is the best of several
runs, taken in turn.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm

import lrlib
from lrlib.core import Array


def simulated(n: int, d: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d))
    return X, rng.random(n) < lrlib.sigmoid(X @ rng.normal(size=d) * 1.5 / d**0.5 - 0.5)


def cases() -> Iterator[tuple[str, Any, Any]]:
    flights, cards = lrlib.datasets.challenger(), lrlib.datasets.default()
    birds = lrlib.datasets.penguins().dropna()
    measures = birds.filter(regex="_mm|_g|species")
    yield "Challenger", flights[["temperature_f"]], flights["damage"]
    yield "penguins", pd.get_dummies(measures, drop_first=True), birds["sex"] == "male"
    yield "Default", cards[["balance", "income", "student"]], cards["default"]
    for n, d in (300, 1), (5000, 50), (200_000, 20):
        yield "simulated", *simulated(n, d)


def ours(X: Array, y: Array) -> list[Any]:
    fit = lrlib.infer(X, y)
    return [fit.coef, fit.std_err, fit.z, fit.p_value, fit.deviance, fit.aic]


def theirs(X_with_ones: Array, y: Array) -> list[Any]:
    fit = sm.Logit(y, X_with_ones).fit(disp=False)
    return [fit.params, fit.bse, fit.tvalues, fit.pvalues, -2 * fit.llf, fit.aic]


def with_intervals(X: Array, y: Array, firth: bool) -> pd.DataFrame:
    return lrlib.infer(X, y, firth).table


def best_ms(*jobs: Callable[[], Any], seconds: float = 2.0) -> Array:
    times, deadline = [], time.perf_counter() + seconds
    while len(times) < 3 * len(jobs) or time.perf_counter() < deadline:
        for job in jobs:
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    return 1000 * np.reshape(times, (-1, len(jobs))).min(axis=0)


def main() -> None:
    print("| Data | Rows × columns | lrlib, ms | statsmodels, ms | Speed-up | With `.table`, ms |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, X, y in cases():
        X, y = X.astype(float), y.astype(float)
        pair = partial(ours, X, y), partial(theirs, sm.add_constant(X), y)
        for mine, reference in zip(pair[0](), pair[1](), strict=True):
            np.testing.assert_allclose(mine, reference, rtol=1e-5, atol=1e-12)
        here, there = best_ms(*pair)
        (table,) = best_ms(partial(with_intervals, X, y, False), seconds=0.5)
        size = f"{len(X):,} × {X.shape[1]}"
        print(f"| {name} | {size} | {here:.2f} | {there:.2f} | {there / here:.1f} | {table:,.0f} |")


if __name__ == "__main__":
    main()
