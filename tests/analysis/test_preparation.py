import numpy as np
import pandas as pd
import pytest

from lrlib.analysis import prepare


def test_columns_are_left_out_with_their_reason(table):
    n = len(table)
    days = pd.date_range("2020-01-01", periods=n)
    extra = {
        "PatientId": (np.random.default_rng(0).permutation(n) + 500, "id"),
        "code": ([f"K{i}" for i in range(n)], "id"),
        "n": (range(n), "row number"),
        "remark": ([f"seen in room {i}" for i in range(n)], "free text"),
        "day": (days, "date or time"),
        "visit": (days.strftime("%d.%m.%Y"), "date or time"),
        "born": (days.strftime("%b %d, %Y"), "date or time"),
        "site": ("here", "constant"),
        "blank": (np.nan, "empty"),
    }
    table = table.assign(**{name: values for name, (values, _) in extra.items()})
    table["paid"] = np.random.default_rng(1).permutation(10 * n)[:n]
    data = prepare(table, "ill", leave_out=["Region"])
    reasons = {name: reason for name, (_, reason) in extra.items()}
    assert data.left_out == {**reasons, "region": "as you asked"}
    assert list(data.X) == ["age", "paid"]
    assert "n" in prepare(table, "ill", keep="n").numbers


def test_a_dose_is_not_a_row_number_and_codes_can_be_categories():
    doses = pd.DataFrame({"dose": range(1, 13), "dead": [0, 1] * 6})
    assert prepare(doses, "dead").numbers == ["dose"]
    assert prepare(doses, "dead", categorical=["dose"]).categories == ["dose"]


def test_spellings_of_a_class_are_one_class_and_rows_without_one_are_counted(table):
    table.loc[:4, "ill"] = ["YES", " yes ", "No", None, " "]
    data = prepare(table, "ILL")
    assert data.classes == ["no", "yes"]
    assert data.y.iloc[:3].tolist() == ["yes", "yes", "no"]
    assert "Left out 2 rows with no value for ‘ill’." in data.notes


@pytest.mark.parametrize(
    "common, rare, positive",
    [("Yes", "No", "Yes"), (1, 0, 1), (True, False, True), ("B", "M", "M"), ("是", "否", "是")],
)
def test_the_default_positive_class(table, common, rare, positive):
    assert prepare(table.assign(ill=[common, common, rare] * 100), "ill").positive == positive


def test_the_reader_chooses_the_positive_class(table):
    assert prepare(table, "ill", positive="NO").positive == "no"
    data = prepare(table.assign(ill=[0, 1, 2] * 100), "ill", positive=["1", "2"])
    assert data.y.value_counts().to_dict() == {"1 or 2": 200, "0": 100}
    assert data.positive == "1 or 2"


def test_a_stray_class_is_set_aside_aloud(table):
    table.loc[0, "ill"] = "yse"
    data = prepare(table, "ill")
    assert data.positive == "yes" and "1 row of class ‘yse’" in data.notes[0]


@pytest.mark.parametrize(
    "values, message",
    [
        (["yes", "Yes "] * 150, "only one class"),
        (np.linspace(0, 1, 300), "continuous"),
        (np.arange(300) % 60, "continuous"),
        ([f"c{i % 50}" for i in range(300)], "limit is 30 classes"),
        (["a"] * 298 + ["b"] * 2, "Too few rows to say anything"),
        (np.nan, "no values"),
    ],
)
def test_unusable_targets(table, values, message):
    with pytest.raises(ValueError, match=message):
        prepare(table.assign(ill=values), "ill")


def test_too_many_encoded_columns(table):
    wide = table.assign(**{f"c{j}": [f"v{i % 100}" for i in range(300)] for j in range(20)})
    with pytest.raises(ValueError, match="2,004 columns after encoding, and the limit is 2,000"):
        prepare(wide, "ill")


def test_the_table_is_not_changed_and_names_stay_text(table):
    table = table.rename(columns={"region": "<b>$x$"})
    before = table.copy()
    html = prepare(table, "ill")._repr_html_()
    pd.testing.assert_frame_equal(table, before)
    assert "&lt;b&gt;$x$" in html and "<b>" not in html
