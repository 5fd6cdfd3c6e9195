import numpy as np
import pandas as pd
import pytest

from lrlib.analysis import prepare
from lrlib.analysis.columns import Kind


def test_columns_are_left_out_with_their_reason(table):
    n = len(table)
    days = pd.date_range("2020-01-01", periods=n)
    extra = {
        "PatientId": (np.random.default_rng(0).permutation(n) * 7919, "id"),
        "shuffled": (np.random.default_rng(0).permutation(n) + 500, "row number"),
        "sampled": (np.random.default_rng(0).permutation(5 * n)[:n], "row number"),
        "from 1001": (np.arange(n) + 1001, "row number"),
        "with gaps": (np.cumsum(np.random.default_rng(0).integers(1, 9, n)), "row number"),
        "backwards": (np.arange(n)[::-1], "row number"),
        "left": (days.strftime("%Y-%m-%d").where(np.arange(n) % 3 == 0, "unknown"), "date or time"),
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


@pytest.mark.parametrize("name", ["platelet number", "row", "index", "no.", "Comments"])
def test_a_name_alone_removes_no_column(table, name):
    counts = np.random.default_rng(0).choice(np.arange(150_000, 450_000), 300, replace=False)
    assert not prepare(table.assign(**{name: counts, "site id": counts % 3}), "ill").left_out


@pytest.mark.parametrize("name", ["Date", "visit_date", "OrderDate", "created_at", "入院日期"])
@pytest.mark.parametrize("first, step", [(45_000, 1), (45_000, 0.25), (1.7e9, 86_400)])
def test_a_date_saved_as_a_number_is_still_a_date(table, name, first, step):
    serials = first + step * (table.index * 7 % 90)
    names = name, "candidate pay", "sales to date", "YearToDate"
    table = table.assign(**dict.fromkeys(names, serials), age_on_date=table.age)
    assert prepare(table, "ill", group=False).left_out == {name: "date or time"}


def test_a_kind_is_decided_before_any_row_is_dropped(table):
    few = pd.Series(["a", "b"] * 4, [0, 7, 31, 90, 140, 141, 222, 299])
    assert prepare(table.assign(n=range(300), ill=few), "ill").kinds["n"] is Kind.ROW_NUMBER


@pytest.mark.parametrize(
    "values, count",
    [
        (["AA", "Aa", "aa"], 3),
        (["AA", "Aa", "aa", "?", "AaBb", "aabb"], 6),
        (["yes", "Yes"], 2),
        (["yes", "Yes ", "no", "NO"], 2),
        (["M"] * 30 + ["F"] * 29 + ["m"], 2),
    ],
)
def test_case_is_merged_only_where_it_cannot_mean_anything(table, values, count):
    assert prepare(table.assign(g=np.resize(values, 300)), "ill").X["g"].nunique() == count


def test_odd_columns(table):
    table = table.assign(shop=["Market 10", "Junior 12"] * 150, age=table["age"].astype(object))
    data = prepare(table, "ill")
    assert (data.numbers, data.categories) == (["age"], ["region", "shop"])
    with pytest.raises(ValueError, match="‘tags’ holds lists"):
        prepare(table.assign(tags=[[1]] * 300), "ill")


def test_no_target_says_so(table):
    with pytest.raises(ValueError, match="No target is chosen"):
        prepare(table, None)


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
    assert prepare(table.assign(ill=["1", "2"] * 149 + ["x", "2"]), "ill").positive == "2"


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
