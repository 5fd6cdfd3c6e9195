"""The outcomes here are coin tosses, so an honest AUC is near 0.5."""

import numpy as np
import pandas as pd
import pytest

from lrlib.analysis import analyse, cross_validate, prepare

PERSON = np.arange(480) // 8


@pytest.fixture
def visits():
    rng = np.random.default_rng(0)
    measured = rng.normal(size=(60, 30))[PERSON] + rng.normal(size=(480, 30)) / 10
    return pd.DataFrame(measured).assign(y=rng.integers(0, 2, 60)[PERSON])


def auc(data):
    return cross_validate(data).scores.model.AUC


def kept_whole(data, people):
    return pd.Series(data.groups).groupby(np.asarray(people)).nunique().max() == 1


def test_splitting_a_persons_visits_flatters_and_grouping_them_does_not(visits):
    table = visits.assign(patient_id=PERSON)
    assert auc(prepare(table, "y", group=False)) > 0.85
    assert auc(prepare(table, "y", leave_out="patient_id")) < 0.7


@pytest.mark.parametrize("option", [None, "leave_out", "keep"])
@pytest.mark.parametrize(
    "label",
    [lambda k: k, lambda k: k * 7919 % 10007, lambda k: k / 7, "Ann {}".format, "P{}".format],
)
def test_an_id_is_found_under_any_name_and_in_any_order(visits, label, option):
    table = visits.assign(visit_id=np.r_[1, 1:480], who=list(map(label, PERSON)))
    table = table.sample(frac=1, random_state=0)
    assert kept_whole(prepare(table, "y", **{option: "who"} if option else {}), table["who"])


def test_an_id_is_found_by_the_target_alone_or_by_the_other_columns_alone(visits):
    rng = np.random.default_rng(1)
    by_target = pd.DataFrame({"x": rng.normal(size=480), "y": visits.y ^ (rng.random(480) < 0.05)})
    for table in by_target, visits.assign(y=rng.integers(0, 2, 480)):
        assert kept_whole(prepare(table.assign(MRN=PERSON), "y"), PERSON)


def test_ids_that_were_given_out_by_class_are_no_predictor(visits):
    data = prepare(visits.assign(MRN=PERSON, y=PERSON < 30), "y")
    assert data.left_out == {"MRN": "id"} and auc(data) < 0.7


def test_a_category_that_looks_like_an_id_is_named_with_the_way_to_use_it(visits):
    table = visits[["y"]].assign(town=[f"t{k}" for k in PERSON], x=np.sin(np.arange(480)))
    assert "‘town’ is taken for an id" in prepare(table, "y").notes[-1]
    assert auc(prepare(table, "y", group=False)) > 0.99


@pytest.mark.parametrize("shuffled", [False, True])
def test_subjects_numbered_by_class_whose_rows_are_only_somewhat_alike(visits, shuffled):
    table = (visits + np.random.default_rng(1).normal(size=(480, 31))).assign(
        who=PERSON, y=PERSON < 30
    )
    table = table.sample(frac=1, random_state=0) if shuffled else table
    assert kept_whole(prepare(table, "y", leave_out=["who"] * shuffled), table["who"])


@pytest.mark.parametrize("leave_out", [[], ["patient_id"]])
def test_a_named_id_with_few_values(visits, leave_out):
    table = visits.assign(patient_id=PERSON // 6, y=PERSON // 6 % 3 == 0)
    assert kept_whole(prepare(table, "y", leave_out=leave_out), PERSON // 6)


def test_an_id_that_stands_only_in_each_persons_first_row(visits):
    table = visits.assign(patient=pd.Series(PERSON + 1).drop_duplicates())
    assert kept_whole(prepare(table, "y"), PERSON)


def test_codes_that_the_reader_calls_categories_are_no_id(table):
    data = prepare(table.assign(category_id=table.index % 12), "ill", categorical="category_id")
    assert len(set(data.groups)) == 300 and "category_id" in data.categories


def test_the_reader_names_a_group(visits):
    data = prepare(visits.assign(ward=PERSON % 6), "y", group="WARD")
    assert len(set(data.groups)) == 6 and kept_whole(data, PERSON % 6) and "ward" not in data.X


def test_too_few_groups_are_refused(visits):
    with pytest.raises(ValueError, match="same ‘ward’ .* too few groups"):
        prepare(visits.assign(ward=PERSON % 2), "y", group="ward")


def test_crossed_ids_get_a_caution_and_no_intervals(visits):
    table = visits[[0, "y"]].assign(patient_id=PERSON, doctor_id=np.arange(480) % 23)
    result = analyse(table, "y")
    assert kept_whole(result.data, PERSON) and "ci_low" not in result.effects.table
    assert "The scores may flatter. Rows with the same ‘doctor_id’" in repr(result.findings)


@pytest.mark.parametrize("columns", [10, 16, 40])
def test_oversampled_rows_stay_together(columns):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 2, (300, columns))).assign(y=rng.random(300) < 0.06)
    table = pd.concat([table] + [table[table.y]] * 14)
    assert kept_whole(prepare(table, "y"), table.index)


def test_copies_are_found_with_one_column(table):
    table = table[["ill"]].assign(x=np.random.default_rng(1).normal(size=300))
    assert "Found 300 rows" in prepare(pd.concat([table, table]), "ill").notes[0]


@pytest.mark.parametrize("seed", range(10))
def test_independent_rows_are_not_grouped(seed):
    """Ties by chance: a steep effect of age, many towns, a column of mostly zeros, yes and no."""
    rng, n = np.random.default_rng(seed), 1000
    age, town = rng.integers(18, 90, n), rng.integers(0, 40, n)
    gain = rng.integers(1, 500, n) * (rng.random(n) < 0.2)
    z = (age - 50) / 2 + rng.normal(size=40)[town] + gain / 50 + rng.logistic(size=n)
    table = pd.DataFrame({"age": age, "town": town.astype(str), "gain": gain, "y": z > 0})
    answers = pd.DataFrame(rng.integers(0, 2, (n, 6))).assign(
        y=lambda t: t[0] + rng.logistic(size=n) > 0
    )
    for rows in table[["age", "y"]], table[["town", "y"]], table[["gain", "y"]], answers:
        assert len(set(prepare(rows, "y").groups)) == n
    assert len(set(prepare(table, "y").groups)) > 0.85 * n  # only whole rows that are equal
