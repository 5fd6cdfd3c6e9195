"""Kinds of input on which logistic regressions often go wrong, all with default settings."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import lrlib
from lrlib import LogisticRegression
from tests.fitting import draw, draw_classes, violation

pytestmark = pytest.mark.filterwarnings("error")
SHARED = Path(__file__).parents[2] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="../shared is absent")
quick = settings(derandomize=True, deadline=None, max_examples=60)
problems = st.builds(
    draw_classes, st.integers(8, 80), st.integers(1, 12), st.integers(2, 4), st.integers(0, 999)
)
penalties = st.tuples(st.sampled_from([1e-3, 0.1, 1, 100, 1e5]), st.sampled_from([0, 0.5, 1]))


@quick
@given(problems, penalties, st.booleans(), st.integers(0, 4), st.booleans())
def test_optimality_conditions_hold(problem, penalty, intercept, units, duplicate):
    X, y = problem
    X = X * np.logspace(-units, units, X.shape[1])
    X = np.c_[X, X[:, 0], np.full(len(y), 7.3)] if duplicate else X
    assert violation(LogisticRegression(*penalty, intercept).fit(X, y), X, y) < 1e-6


@quick
@given(problems, penalties)
def test_row_order_shifts_repeats_and_sparsity_change_nothing(problem, penalty):
    X, y = problem
    rng = np.random.default_rng(0)
    order, shift = rng.permutation(len(y)), 10.0 ** rng.integers(0, 7, X.shape[1])
    counts = np.r_[np.ones(4, int), rng.integers(0, 5, len(y) - 4)]

    def fitted(X, y, weight=None):
        return LogisticRegression(*penalty).fit(X, y, weight)

    expected = fitted(X, y).predict_proba(X)
    assert_allclose(fitted(X[order], y[order]).predict_proba(X), expected, atol=1e-7)
    assert_allclose(fitted(X + shift, y).predict_proba(X + shift), expected, atol=1e-6)
    far = sparse.csr_array(X + shift)
    assert_allclose(fitted(far, y).predict_proba(far), expected, atol=1e-6)
    repeated = fitted(X.repeat(counts, axis=0), y.repeat(counts))
    assert_allclose(fitted(X, y, counts).predict_proba(X), repeated.predict_proba(X), atol=1e-6)


@pytest.mark.parametrize("unit", [1e-200, 1e-30, 1e-5, 1e5, 1e30, 1e200])
@pytest.mark.parametrize("solver", ["auto", "gd", "lbfgs"])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_any_units(unit, solver, container):
    X, y = draw()
    model = LogisticRegression(np.inf, solver=solver).fit(container(X * [unit, 1]), y)
    assert_allclose(model.coef_ * [unit, 1], LogisticRegression(np.inf).fit(X, y).coef_, rtol=1e-5)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.int16, np.uint64, object])
def test_any_dtype(dtype):
    X, y = draw()
    years = 2010 + np.round(3 * X)
    model = LogisticRegression().fit(years.astype(dtype), y)
    assert_allclose(model.coef_, LogisticRegression().fit(years, y).coef_)


@pytest.mark.parametrize("size", [1e3, 1e9, 1e15, 1e30, 1e35, 3e38])
@pytest.mark.parametrize("C", [1, np.inf])
def test_a_far_outlier_on_its_own_side_changes_nothing(size, C):
    X, y = draw()
    X[1], y[1] = (-size, 0), 0
    model = LogisticRegression(C).fit(X, y)
    without = LogisticRegression(C).fit(np.delete(X, 1, axis=0), np.delete(y, 1))
    assert_allclose(model.coef_, without.coef_, atol=1e-7)
    assert np.isfinite(model.predict_log_proba(X)).all()


@pytest.mark.parametrize("C", [1e6, 1e12, 1e30])
@pytest.mark.parametrize("l1_ratio", [0, 1])
@pytest.mark.parametrize("kind", ["complete", "three classes", "one category"])
def test_weak_penalties_on_separable_data_converge(kind, l1_ratio, C):
    X, y = draw(60)
    if kind == "one category":
        X = np.c_[X, y * (np.arange(60) < 9)]
    else:
        y = np.digitize(X[:, 0], [0] if kind == "complete" else [-0.5, 0.5])
    assert violation(LogisticRegression(C, l1_ratio).fit(X, y), X, y) < 1e-2


@pytest.mark.parametrize(
    "column", [np.zeros(200), np.full(200, 7.3), np.tile([0.3, 0.1 + 0.2], 100)]
)
def test_a_constant_column_gets_no_weight(column):
    X, y = draw()
    model = LogisticRegression(np.inf).fit(np.c_[X, column], y)
    assert_allclose(model.coef_[0], [*LogisticRegression(np.inf).fit(X, y).coef_[0], 0])


def test_strong_l1_leaves_only_the_base_rate():
    X, y = draw(b=-2.5)
    model = LogisticRegression(1e-3, 1).fit(X, y)
    assert_array_equal(model.coef_, 0)
    assert_allclose(model.intercept_, lrlib.logit(y.mean()))


def test_a_warm_start_far_from_the_answer_still_arrives():
    X, y = draw()
    model = LogisticRegression(1e12, warm_start=True).fit(X, X[:, 0] < 0)
    assert violation(model.fit(X, y), X, y) < 1e-8


@needs_shared
@pytest.mark.parametrize(
    "name",
    [
        "far_outlier",
        "mixed_units",
        "timestamp_column",
        "tiny_units",
        "float32_years",
        "large_weights",
        "newton_overshoots",
    ],
)
def test_the_collected_cases_reach_their_stated_objective(name):
    case = runpy.run_path(str(SHARED / "hard_cases.py"))[name]
    X, y, options = case()
    counts = options.pop("sample_weight", np.ones(len(y))).astype(int)
    model = LogisticRegression(**options).fit(X, y, counts)
    X, y = X.repeat(counts, axis=0), y.repeat(counts)
    J = lrlib.regularized_loss(model.coef_, model.intercept_, X, y, model.C)
    assert case.__doc__.startswith(f"J = {J:.9f}")


@needs_shared
@pytest.mark.parametrize("name", ["saheart", "spam", "penguins_multinomial"])
def test_glmnet_is_reproduced_with_the_same_zeros(name):
    reference = json.loads((SHARED / "reference" / f"{name}_glmnet.json").read_text())
    table = pd.read_csv(SHARED / "reference" / reference["file"])
    for fit in reference["fits"]:
        model = LogisticRegression(fit["C"], fit["alpha"])
        model.fit(table[reference["features"]], table[reference["target"]])
        assert_allclose(model.coef_, np.atleast_2d(fit["coef"]), rtol=0, atol=1e-5)
        assert_allclose(model.intercept_, fit["intercept"], rtol=0, atol=1e-5)
        assert_array_equal(model.coef_ == 0, np.atleast_2d(fit["coef"]) == 0)
