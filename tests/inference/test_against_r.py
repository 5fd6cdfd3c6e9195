"""Numbers from R 4.2.2 (glm with epsilon=1e-14, brglm2 0.9) and from printed tables."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lrlib

REFERENCE = Path(__file__).parents[3] / "shared" / "reference"
needs_reference = pytest.mark.skipif(not REFERENCE.is_dir(), reason="R's answers are not at hand")
pytestmark = pytest.mark.filterwarnings("error")


def read(name):
    return json.loads((REFERENCE / name).read_text(encoding="utf-8"))


def refit(reference, firth=False):
    data = pd.read_csv(REFERENCE / reference["file"])
    return lrlib.infer(data[reference["features"]], data[reference["target"]], firth)


def close(ours, theirs, tolerance):
    """R's null stands for +inf."""
    theirs = np.nan_to_num(np.array(theirs, dtype=float), nan=np.inf, posinf=np.inf)
    assert_allclose(ours, theirs, rtol=0, atol=tolerance)


def test_challenger():
    flights = lrlib.datasets.challenger()
    fit = lrlib.infer(flights[["temperature_f"]], flights["damage"])
    assert list(fit.table.index) == ["intercept", "temperature_f"]
    assert list(fit.table) == ["coef", "std_err", "z", "p_value", "ci_low", "ci_high", "odds_ratio"]
    close(fit.table["coef"], [15.0429016477025, -0.232162744218597], 1e-6)
    close(fit.table["std_err"], [7.37863638491657, 0.108236521649285], 1e-6)
    close(fit.table["ci_low"], [3.32869779337104, -0.515432537301983], 1e-6)
    close(fit.table["ci_high"], [34.3395825907431, -0.0607862571985125], 1e-6)
    close([fit.deviance, fit.null_deviance, fit.aic], [20.31519269, 28.26715273, 24.31519269], 1e-6)


def test_islr_table_4_3():
    cards = lrlib.datasets.default().eval("income = income / 1000")
    table = lrlib.infer(cards[["balance", "income", "student"]], cards["default"]).table
    assert table["coef"].round(4).tolist() == [-10.8690, 0.0057, 0.0030, -0.6468]
    assert table["z"].round(2).tolist() == [-22.08, 24.74, 0.37, -2.74]
    assert table["p_value"].round(4).tolist() == [0, 0, 0.7115, 0.0062]


@needs_reference
@pytest.mark.parametrize(
    "name", [p.name for p in sorted(REFERENCE.glob("*.json")) if "profile_ci_95" in read(p.name)]
)
def test_every_fit_by_glm(name):
    reference = read(name)
    fit = refit(reference)
    assert fit.separated != reference["mle_exists"]
    close(fit.coef, [reference["intercept"], *reference["coef"]], 1e-6)
    close(fit.std_err, reference["std_err"], 1e-6)
    close(fit.table[["ci_low", "ci_high"]], reference["profile_ci_95"], 1e-4)
    for measure in ("deviance", "null_deviance", "aic"):
        close(getattr(fit, measure), reference[measure], 1e-6)


@needs_reference
def test_firth_by_brglm2():
    reference = read("endometrial.json")
    fit, firth = refit(reference, firth=True), reference["firth"]
    close(fit.coef, [firth["intercept"], *firth["coef"]], 1e-6)
    close(fit.std_err, firth["std_err"], 1e-6)
    close(fit.deviance, firth["deviance"], 1e-6)


@needs_reference
def test_every_printed_table():
    """To the last digit, but for the entries where R itself differs from the book."""
    for book in read("published.json"):
        fit = refit(read(book["reference"]), firth="Firth" in book["table"])
        from_r = {(entry["column"], entry["term"]): entry["r"] for entry in book["mismatches"]}
        for column, entries in book["printed"].items():
            for term, printed in zip(book["terms"], entries, strict=True):
                ours = getattr(fit, column)[term]
                if term == "income" and column != "z":
                    ours *= 1000  # the book counts income in thousands
                if (column, term) in from_r:
                    close(ours, from_r[column, term], 1e-6)
                else:
                    assert f"{ours:.{len(printed.split('.')[1])}f}" == printed, book["table"]
