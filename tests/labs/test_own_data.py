import io

import pandas as pd
import pytest
from scipy.stats import entropy

from lrlib import datasets, labs

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def shown():
    lab = labs.your_data()
    return lab, lab.view()


def test_another_target_with_three_classes(shown):
    lab, view = shown
    before = view.picture.value
    lab.picker.target.value = "Species"
    assert (lab.target, view.picture.value != before) == ("Species", True)
    baseline = float(view.text.split(", ")[-1].split()[0])
    assert baseline == pytest.approx(entropy(lab.table["Species"].value_counts()), abs=0.02)


def test_a_bad_target_says_why_and_takes_the_old_picture_down(shown):
    lab, view = shown
    lab.picker.target.value = "Culmen Length (mm)"
    assert "Culmen Length (mm)" in lab.picker.message.value
    assert view.text == ""


def test_a_typed_path_in_quotes_is_read_and_a_missing_one_loses_nothing(shown, tmp_path):
    lab, _ = shown
    lab.picker.path.value = str(tmp_path / "<b>.csv")
    assert "have not changed" in lab.picker.message.value
    assert "<b>" not in lab.picker.message.value
    assert (len(lab.table), lab.target) == (344, "Sex")
    lab.picker.path.value = f'"{datasets.path("challenger")}"'
    assert (len(lab.table), lab.target) == (23, None)


def test_names_stay_text_and_those_the_font_lacks_get_a_key():
    rows = "\n".join(f"{k % 5},{k % 7},{k % 2}" for k in range(40))
    table = pd.read_csv(io.StringIO(f"$\\oops$,密度,y\n{rows}"))
    lab = labs.your_data(table, "y")
    assert "Error" not in lab.view().text
    assert "[1] 密度" in lab.picker.message.value
