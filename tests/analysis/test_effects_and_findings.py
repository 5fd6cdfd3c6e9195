import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lrlib
from lrlib.analysis import analyse, diagnose, estimate_effects, make_pipeline, prepare


def effects_of(table, target="ill", **options):
    data = prepare(table, target, **options)
    pipeline = make_pipeline(data).fit(data.X, data.y)
    return estimate_effects(data, pipeline), pipeline


def findings_of(table):
    return {found.title: found for found in diagnose(prepare(table, "ill"))}


@pytest.mark.parametrize("positive, sign", [("yes", 1), ("no", -1)])
def test_odds_ratios_are_what_the_pipeline_does_in_the_columns_units(table, positive, sign):
    effects, pipeline = effects_of(table, positive=positive)
    rows = pd.DataFrame({"age": [30, 40, 30, 30], "region": ["south", "south", "north", "east"]})
    z = sign * pipeline.decision_function(rows)
    assert effects.table["change"].tolist() == ["+10", "north vs south", "east vs south"]
    assert_allclose(effects.table["odds_ratio"], np.exp(z[1:] - z[0]))


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_intervals_are_those_of_an_unpenalised_fit_to_the_complete_rows(table, positive):
    table.loc[::9, "age"] = np.nan
    rows = table.dropna()
    X = np.c_[rows["age"] / 10, rows["region"] == "north", rows["region"] == "east"]
    expected = lrlib.infer(X, rows["ill"] == positive).table[["coef", "ci_low", "ci_high"]][1:]
    found = effects_of(table, positive=positive)[0].table.dropna()
    assert_allclose(found[["unpenalised", "ci_low", "ci_high"]], np.exp(expected), rtol=1e-5)


def test_a_large_table_gets_wald_intervals_close_to_the_profile_ones(table, monkeypatch):
    profile = effects_of(table)[0]
    monkeypatch.setattr("lrlib.analysis.effects.PROFILE_WORK", 0)
    wald = effects_of(table)[0]
    assert "Wald" in wald.notes[1] and "profile" in profile.notes[1]
    ends = ["ci_low", "ci_high"]
    assert_allclose(wald.table[ends], profile.table[ends], rtol=0.03)


def test_copies_get_no_interval_and_leave_the_others_alone(table):
    plain = effects_of(table)[0].table
    copied = effects_of(table.assign(months=12 * table["age"]))[0].table
    assert copied["ci_low"].isna().tolist() == [True, False, False, True]
    assert_allclose(copied["ci_low"][1:3], plain["ci_low"][1:], rtol=1e-5)


@pytest.mark.parametrize(
    "spoil, reason",
    [
        (lambda t: t.assign(ill=t["age"] > 45), "separated"),
        (lambda t: t.head(25), "too few for 3 weights"),
        (lambda t: t.assign(patient_id=t.index // 3), "not independent"),
        (lambda t: t.assign(age=t["age"].where(t.index < 99)), "too few rows are complete"),
        (lambda t: t.assign(ill=["a", "b", "c"] * 100), "two classes"),
    ],
)
def test_no_intervals_where_they_would_be_invalid(table, spoil, reason):
    effects, _ = effects_of(spoil(table))
    assert "ci_low" not in effects.table and reason in effects.notes[-1]


def test_odds_ratios_among_three_classes(table):
    effects, pipeline = effects_of(table, "region")
    p = pipeline.predict_proba(pd.DataFrame({"age": [30, 40], "ill": "no"}))
    odds = p[:, :2] / p[:, 2:]  # east and north against south, the commonest
    assert_allclose(effects.table["odds_ratio"][:2], odds[1] / odds[0])


def test_a_sound_table_has_no_findings(table):
    assert findings_of(table) == {}


@pytest.mark.parametrize(
    "leak",
    [
        lambda ill: np.where(ill, "treated", "sent home"),
        lambda ill: ill + np.linspace(0, 0.5, 300),
        lambda ill: np.where(ill, np.linspace(0, 1, 300), np.nan),
    ],
)
def test_a_leak_is_named(table, leak):
    found = findings_of(table.assign(later=leak(table["ill"] == "yes")))
    assert found["A column predicts suspiciously well"].text.startswith("‘later’ alone")


def test_separation_by_one_category(table):
    table.loc[table.index[table["ill"] == "yes"][:5], "region"] = "west"
    found = findings_of(table)["Separation"]
    assert "‘region = west’" in found.text and "age" not in found.text
    assert found.notebook == "11_inference"


@pytest.mark.parametrize("noise, kind", [(0, "Exact copies"), (5, "Nearly determined")])
def test_collinearity(table, noise, kind):
    months = 12 * table["age"] + np.random.default_rng(1).normal(0, noise, 300)
    text = findings_of(table.assign(months=months))["Collinearity"].text
    assert text.startswith(kind) and "‘months’" in text and "region" not in text


def test_a_skipped_check_is_said(table, monkeypatch):
    monkeypatch.setattr("lrlib.analysis.design.MAX_CHECKED", 2)
    assert list(findings_of(table)) == ["Separation was not checked"]


def test_imbalance(table):
    found = findings_of(table.assign(ill=table.index % 10 == 0))["Imbalance"]
    assert "‘True’ has 10% of the rows" in found.text


def test_six_rows_get_an_honest_statement():
    result = analyse(pd.DataFrame({"x": [1.5, 2, 4, 3, 5, 6], "y": list("aaabbb")}), "y")
    text = " ".join(repr(result).split())
    assert "little can be said" in text and "do not show that the model is better" in text
