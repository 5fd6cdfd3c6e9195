import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, sparse, stats
from scipy.special import expit, logit

import lrlib
from lrlib.inference import likelihood_ratio_test
from lrlib.inference.profile import Profile

pytestmark = pytest.mark.filterwarnings("error")
CUT = stats.chi2.ppf(0.95, 1)


def draw(n=200, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n, 3)), columns=["a", "b", "c"])
    return X, (rng.random(n) < expit(1.5 * X["a"] - X["b"] - 0.5)).to_numpy() * 1


def quasi_separated():
    X, y = draw()
    y[:8] = 1
    return X.assign(rare=np.arange(len(y)) < 8), y


def two_by_two(a, b, c, d):
    """a ones and b zeros where x = 0; c ones and d zeros where x = 1."""
    return np.repeat([0, 0, 1, 1], [a, b, c, d]), np.repeat([1, 0, 1, 0], [a, b, c, d])


def deviance(beta, X, y, firth=False):
    Z = np.c_[np.ones(len(y)), X].astype(float)
    z = Z @ beta
    information = Z.T * expit(z) * expit(-z) @ Z
    return 2 * np.logaddexp(0, (1 - 2 * y) * z).sum() - firth * np.linalg.slogdet(information)[1]


def held_at(j, value, X, y, firth=False):
    """The lowest deviance with one coefficient held, by a general-purpose minimiser."""
    start = np.zeros(np.c_[X].shape[1])
    return optimize.minimize(lambda b: deviance(np.insert(b, j, value), X, y, firth), start).fun


def test_a_two_by_two_table_has_its_closed_form():
    row = lrlib.infer(*two_by_two(3, 9, 8, 4)).table.loc["x1"]
    error = np.sqrt(1 / 3 + 1 / 9 + 1 / 8 + 1 / 4)
    z = np.log(6) / error
    expected = [np.log(6), error, z, 2 * stats.norm.sf(z), 6]
    assert_allclose(row[["coef", "std_err", "z", "p_value", "odds_ratio"]], expected)


@pytest.mark.parametrize("counts", [(3, 9, 8, 4), (3, 9, 8, 0), (0, 5, 7, 0)])
def test_firth_adds_a_half_to_each_cell(counts):
    a, b, c, d = np.add(counts, 0.5)
    fit = lrlib.infer(*two_by_two(*counts), firth=True)
    assert_allclose(fit.coef, np.log([a / b, b * c / a / d]), atol=1e-7)
    assert not fit.separated and fit.note == ""


@pytest.mark.parametrize("firth", [False, True])
@pytest.mark.parametrize("data", [draw(60), quasi_separated()], ids=["overlapping", "separated"])
def test_intervals_end_where_the_deviance_has_risen_by_the_cut(data, firth):
    fit = lrlib.infer(*data, firth)
    lowest = deviance(fit.coef, *data, True) if firth else fit.deviance
    for j, name in enumerate(fit.table.index):
        for end in filter(np.isfinite, fit.interval(name)):
            assert held_at(j, end, *data, firth) - lowest == pytest.approx(CUT, abs=1e-3)
            assert fit.profile(name, end) == pytest.approx(CUT, abs=1e-6)


def test_firth_finds_the_higher_of_two_peaks():
    X, y = draw(80)
    X.loc[0, "a"], y[0] = -100, 0
    fit = lrlib.infer(X, y, firth=True)
    peaks = [optimize.minimize(deviance, [0, a, 0, 0], (X, y, True)).fun for a in (0, 0.03, 1.5)]
    assert max(peaks) > min(peaks) + 1
    assert deviance(fit.coef, X, y, True) == pytest.approx(min(peaks), abs=1e-6)


def test_a_profile_keeps_its_shape_and_reaches_far():
    X, y = draw(40)
    fit = lrlib.infer(X, y)
    values = np.array([[fit.coef["a"], 0], [-40, 60]])
    expected = [[held_at(1, value, X, y) - fit.deviance for value in row] for row in values]
    assert_allclose(fit.profile("a", values), expected, atol=1e-4)
    assert fit.profile("a", fit.interval("a", 0.5)) == pytest.approx(stats.chi2.ppf(0.5, 1))


def test_nothing_is_profiled_until_an_interval_is_read(monkeypatch):
    monkeypatch.delattr(Profile, "rise")
    X, y = draw()
    fit = lrlib.infer(X, y)
    Z = np.c_[np.ones(len(y)), X]
    p = fit.predict(X)["probability"].to_numpy()
    assert_allclose(fit.covariance, np.linalg.inv(Z.T * p * (1 - p) @ Z))
    assert_allclose(fit.std_err**2, np.diag(fit.covariance))
    assert fit.p_value["a"] < 1e-6
    with pytest.raises(AttributeError, match="rise"):
        fit.interval("a")


@pytest.mark.parametrize("firth", [False, True])
@pytest.mark.parametrize("scale, shift", [(86400, 1.7e9), (1e-9, 0), (1e12, 0)])
def test_units_do_not_matter(scale, shift, firth):
    X, y = draw()
    columns = ["coef", "std_err", "ci_low", "ci_high"]
    moved = lrlib.infer(X.assign(a=X["a"] * scale + shift), y, firth).table
    assert_allclose(
        moved.loc["a", columns] * scale, lrlib.infer(X, y, firth).table.loc["a", columns], 1e-6
    )


def test_nearly_collinear_columns_keep_their_digits():
    X, y = draw()
    close = lrlib.infer(X.assign(b=X["a"] + 1e-5 * X["b"]), y)
    assert close.z["b"] == pytest.approx(lrlib.infer(X, y).z["b"], rel=1e-7)


def test_no_columns_give_the_null_model():
    X, y = draw()
    fit = lrlib.infer(X[[]], y)
    assert fit.coef["intercept"] == pytest.approx(logit(y.mean()))
    assert fit.deviance == pytest.approx(fit.null_deviance)
    for end in fit.interval("intercept"):
        assert deviance([end], X[[]], y) - fit.deviance == pytest.approx(CUT)


def test_under_quasi_separation_the_others_take_their_limits():
    X, y = quasi_separated()
    fit, rest = lrlib.infer(X, y), lrlib.infer(X[8:].drop(columns="rare"), y[8:])
    assert_allclose(fit.table.drop("rare"), rest.table, rtol=1e-6)
    rare = fit.table.loc["rare"]
    assert (rare[["coef", "std_err", "ci_high", "odds_ratio"]] == np.inf).all()
    assert rare[["z", "p_value"]].isna().all() and 0 < rare["ci_low"] < np.inf
    assert fit.covariance["rare"].isna().all()
    for shown in (repr(fit).replace("\n", " "), fit._repr_html_(), fit.table.attrs["note"]):
        assert "8 of the 200 rows" in shown and "firth=True" in shown


@pytest.mark.parametrize("shift, intercept", [(0, np.nan), (10, -np.inf), (-10, np.inf)])
def test_under_complete_separation_an_intercept_may_be_anything(shift, intercept):
    x = np.arange(10) - 4.5
    fit = lrlib.infer(x + shift, x > 0)
    assert_allclose(fit.coef, [intercept, np.inf])
    assert fit.deviance == 0
    assert (fit.interval("intercept") == (-np.inf, np.inf)) == (shift == 0)
    assert_allclose(fit.predict(np.array([-3, 0, 3]) + shift)["probability"], [0, np.nan, 1])


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.integers(0, 10**6), st.sampled_from([4, 8, 20]), st.integers(1, 3))
def test_each_estimate_is_finite_just_when_a_linear_program_says_so(seed, n, d):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)).round(seed % 2)
    y = (rng.random(n) < expit(3 * X[:, 0])) * 1
    Z = np.c_[np.ones(n), X]
    assume(0 < y.sum() < n and np.linalg.matrix_rank(Z) == d + 1)
    table = lrlib.infer(X, y).table
    for c, row in zip(np.eye(d + 1), table.itertuples(), strict=True):
        down, up = (
            optimize.linprog(sign * c, (1 - 2 * y[:, None]) * Z, np.zeros(n), bounds=(-1, 1)).fun
            < -1e-7
            for sign in (1, -1)
        )
        assert (row.ci_low == -np.inf, row.ci_high == np.inf) == (down, up)
        assert np.isfinite(row.coef) == (not down and not up)
        assert np.isnan(row.coef) if down and up else row.ci_low <= row.coef <= row.ci_high


def test_a_prediction_has_walds_interval_on_the_log_odds():
    fit = lrlib.infer(*two_by_two(3, 9, 8, 4))
    half = stats.norm.ppf(0.975) * np.sqrt(1 / 8 + 1 / 4)
    assert_allclose(fit.predict([[1]]), [expit(np.log(2) + np.array([0, -half, half]))])


def test_a_certain_prediction_has_a_one_sided_interval():
    prediction = lrlib.infer(*two_by_two(3, 9, 8, 0)).predict([1])
    assert_allclose(prediction, [[1, np.exp(-CUT / 2 / 8), 1]], rtol=1e-6)


def test_predict_matches_columns_by_name_and_keeps_the_index():
    X, y = draw()
    fit = lrlib.infer(X, y)
    shuffled = X.loc[[7, 3], ["c", "a", "b"]].assign(note="text")
    pd.testing.assert_frame_equal(fit.predict(shuffled), fit.predict(X).loc[[7, 3]])
    with pytest.raises(ValueError, match="lacks .* ‘b’"):
        fit.predict(X[["a", "c"]])
    with pytest.raises(ValueError, match="3 columns"):
        fit.predict([[1, 2]])


@pytest.mark.parametrize("firth", [False, True])
@pytest.mark.parametrize("data", [draw(), quasi_separated()], ids=["overlapping", "separated"])
def test_the_ratio_test_of_one_column_is_its_profile_at_zero(data, firth):
    X, y = data
    larger = lrlib.infer(X, y, firth)
    statistic, df, p_value = likelihood_ratio_test(lrlib.infer(X.iloc[:, :-1], y, firth), larger)
    assert statistic == pytest.approx(larger.profile(X.columns[-1], 0), abs=1e-7)
    assert df == 1 and p_value == pytest.approx(stats.chi2.sf(statistic, 1))


def test_the_ratio_test_needs_nested_fits_on_the_same_rows():
    X, y = draw()
    larger = lrlib.infer(X, y)
    assert likelihood_ratio_test(lrlib.infer(X["a"] - X["b"], y), larger).df == 2
    for smaller, complaint in [
        (lrlib.infer(X[["a"]] ** 2, y), "not nested.*‘a’"),
        (lrlib.infer(X[["a"]][1:], y[1:]), "same rows"),
        (lrlib.infer(X[["a"]][::-1], y), "same rows"),
        (lrlib.infer(X[["a"]], y, firth=True), "firth"),
        (larger, "more columns"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            likelihood_ratio_test(smaller, larger)


def test_labels_of_any_type_and_the_callers_data_is_left_alone():
    X, y = draw()
    column = X[["a"]].to_numpy(copy=True)
    fit = lrlib.infer(column, np.where(y, "yes", "no")[:, None])
    assert fit.classes == ["no", "yes"] and "'yes' against 'no'" in repr(fit)
    assert_allclose(column, X[["a"]])
    assert_allclose(fit.coef, lrlib.infer(X["a"], y).coef)


def test_rows_in_another_order_are_refused_and_ordered_labels_keep_their_order():
    X, y = draw()
    with pytest.raises(ValueError, match=r"y.loc\[X.index\]"):
        lrlib.infer(X[::-1], pd.Series(y))
    ordered = pd.Series(pd.Categorical.from_codes(y, ["low", "high"], ordered=True))
    for labels in ordered, ordered.array, ordered.to_frame(), (y == 1).astype(object), y + 0.5:
        assert_allclose(lrlib.infer(X, labels).coef, lrlib.infer(X, y).coef)
    assert lrlib.infer(X, ordered).classes == ["low", "high"]


@pytest.mark.parametrize("firth", [False, True])
def test_start_and_end_times_give_the_effect_of_the_duration(firth):
    X, y = draw()
    start = 1.7e9 + 1e7 * X["c"]
    times, plain = (lrlib.infer(np.c_[start, end], y, firth) for end in (start + X["a"], X["a"]))
    assert_allclose(times.table.loc["x2"], plain.table.loc["x2"], rtol=1e-4)
    assert_allclose(times.predict([[1.7e9, 1.7e9 + 1]]), plain.predict([[1.7e9, 1]]), rtol=1e-4)


def test_firth_finds_a_peak_that_one_row_hides():
    X = np.c_[[-30, 9, -3, 0, 1, 1, -3, 0, -1, 0], [0, -1, -1, 0, 0, -1, -3, -1, 2, -3]]
    y = np.array([0, 1, 0, 1, 1, 1, 0, 1, 0, 1])
    peak = optimize.minimize(deviance, [1, 1.3, 0], (X, y, True))
    assert_allclose(lrlib.infer(X, y, firth=True).coef, peak.x, atol=1e-4)


@pytest.mark.parametrize(
    "seed, near", [(43, [1, 1.5, -0.5]), (95, [-1, 1, 0.1]), (192, [0.6, -0.01, 1.7])]
)
def test_firth_finds_the_highest_peak_among_heavy_tails(seed, near):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(8, 30), rng.integers(1, 4)
    X = rng.standard_cauchy((n, d))
    y = 1 * (X @ rng.normal(size=d) + rng.logistic(size=n) > 0)
    peak = optimize.minimize(deviance, near, (X, y, True))
    assert_allclose(lrlib.infer(X, y, firth=True).coef, peak.x, atol=1e-3)


def test_firth_with_a_coefficient_for_each_row_adds_half_a_case_to_each():
    fit = lrlib.infer(np.eye(3)[:, :2], [0, 1, 1], firth=True)
    assert_allclose(fit.predict(np.eye(3)[:, :2]).probability, [0.25, 0.75, 0.75], atol=1e-6)


@pytest.mark.parametrize("data", [draw(60), quasi_separated()], ids=["overlapping", "separated"])
def test_the_likelihood_ratio_p_value_agrees_with_the_interval(data):
    fit = lrlib.infer(*data)
    rises = [held_at(j, 0, *data) - fit.deviance for j in range(len(fit.coef))]
    assert_allclose(fit.p_value_lr, stats.chi2.sf(rises, 1), rtol=1e-3)
    assert ((fit.p_value_lr < 0.05) == (fit.table.ci_low * fit.table.ci_high > 0)).all()


def test_names_stay_text():
    X, y = draw()
    html = lrlib.infer(X.rename(columns={"a": "<b>&"}), np.where(y, "<i>", "<a>"))._repr_html_()
    assert "&lt;b&gt;&amp;" in html and "<b>" not in html and "<i>" not in html


@pytest.mark.parametrize("firth", [False, True])
@pytest.mark.parametrize(
    "change, complaint",
    [
        (lambda X, y: (X.assign(d=X["a"] - 2 * X["c"] + 1), y), "collinear: ‘a’, ‘c’ and ‘d’\\."),
        (lambda X, y: (X.assign(d=7.3), y), "collinear: ‘d’\\."),
        (lambda X, y: (X.assign(d=y, e=1 - y), y), "collinear: ‘d’ and ‘e’\\."),
        (lambda X, y: (X.assign(d="text"), y), "not numbers: ‘d’"),
        (lambda X, y: (X.assign(b=X["b"].shift()), y), "missing or infinite values: ‘b’"),
        (lambda X, y: (X.assign(intercept=1), y), "called ‘intercept’"),
        (lambda X, y: (X[["a", "a"]], y), "called ‘a’"),
        (lambda X, y: (np.ones((len(y), 5000)), y), "200 rows cannot determine 5001"),
        (lambda X, y: (sparse.csr_array(X), y), "sparse"),
        (lambda X, y: (X, y[1:]), "200 rows"),
        (lambda X, y: (X, 0 * y), "only one class"),
        (lambda X, y: (X, np.arange(len(y)) % 3), "two classes, and y has 3"),
        (lambda X, y: (X, np.where(y, 1, np.nan)), "no label"),
    ],
)
def test_bad_input_is_named(change, complaint, firth):
    with pytest.raises(ValueError, match=complaint):
        lrlib.infer(*change(*draw()), firth)


def test_bad_questions_are_named():
    fit = lrlib.infer(*draw())
    with pytest.raises(ValueError, match="no coefficient ‘d’; there are ‘intercept’, ‘a’"):
        fit.interval("d")
    with pytest.raises(ValueError, match="level"):
        fit.interval("a", 95)
    with pytest.raises(ValueError, match="finite"):
        fit.profile("a", [np.nan])


def test_tied_rows_do_not_make_an_undetermined_coefficient_infinite():
    X = np.transpose(
        [
            [0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1],
            [0, 1, 2, 0, 2, 1, -1, 1, 0, 0, 0, 2, -2, 2, -1],
            [1, 0, -1, -1, 0, 0, 0, 1, -1, 0, -1, -1, 0, 0, 0],
        ]
    )
    y = [1, 1, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0]
    assert_allclose(lrlib.infer(X, y).coef, [np.inf, np.nan, np.inf, np.inf])
