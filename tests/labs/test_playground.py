import re
import sys

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import lrlib
from lrlib import labs
from lrlib.labs import cloud
from lrlib.labs.controls import Rows
from lrlib.labs.dragging import Touch

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module", params=[False, True], ids=["full", "simple"])
def lab(request):
    return labs.playground(simple=request.param)


def number(pattern, frame):
    return float(re.search(pattern.replace("#", r"([\d.]*\d)"), frame.readout)[1])


def test_no_points_one_class_and_separable_points_each_get_their_line(lab):
    for points, told in [
        ((), "no points"),
        (((0, 0, 0), (1, 1, 0)), "All the points are ●"),
        (((0, 0, 1),), "All the points are ▲"),
        (((0, 0, 0), (1, 1, 1)), "separate"),
    ]:
        assert told in lab.render(rows=Rows("mine", points)).readout
    assert "separate" not in lab.render().readout


places = st.integers(-58, 58).map(lambda k: k / 20)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.tuples(places, places, st.integers(0, 1)), max_size=8), st.integers(1, 5))
@example([(1.1, 1.1, 0), (1.1, 1.1, 1), (1.1, 1.1, 1)], 5)
def test_any_points_give_a_frame_with_no_warning(lab, points, degree):
    harsh = {"C": 0.03, "learning_rate": 30}, {"C": 100, "l1_ratio": 1}, {"C": 100}
    for values in harsh if "C" in lab.controls else [{}]:
        frame = lab.render(rows=Rows("mine", tuple(points)), degree=degree, **values)
        assert not re.search(r"\bnan\b", frame.readout)


@pytest.mark.parametrize(("degree", "l1_ratio"), [(1, 0), (3, 0), (2, 0.5)])
def test_its_numbers_are_those_of_a_fit_to_standardised_powers(degree, l1_ratio):
    lab = labs.playground(degree=degree, l1_ratio=l1_ratio, learning_rate=4)
    table = np.array(lab.controls["rows"].start.points)
    expand = make_pipeline(PolynomialFeatures(degree, include_bias=False), StandardScaler())
    X, y = expand.fit_transform(table[:, :2]), table[:, 2]
    model, frame = lrlib.LogisticRegression(l1_ratio=l1_ratio).fit(X, y), lab.render()
    J = lrlib.regularized_loss(model.coef_, model.intercept_, X, y, 1, l1_ratio)
    assert number("J = #", frame) == number("learn #", frame) == pytest.approx(J, abs=1e-4)
    assert number("‖w‖ = #", frame) == pytest.approx(np.linalg.norm(model.coef_), abs=0.01)
    assert number("# of 40 right", frame) == (model.predict(X) == y).sum()


def test_a_press_adds_or_takes_hold_and_a_drag_moves_and_the_third_tool_removes():
    view = labs.playground("empty").view()
    editor = view.inputs["rows"]

    def touch(x, y, first=True):
        editor._touched(None, Touch(x, y, first, reach=0.2))
        return view.values["rows"].points

    assert touch(-1.01, 0.52) == ((-1, 0.5, 0),)
    editor.tool.label = "add ▲"
    touch(1, 1)
    assert touch(2, 3, first=False) == ((-1, 0.5, 0), (2, 2.9, 1))
    assert touch(-0.9, 0.5) == ((-1, 0.5, 0), (2, 2.9, 1))
    assert touch(0, 0, first=False) == ((0, 0, 0), (2, 2.9, 1))
    assert "2 of 2 right" in view.text and editor.presets.value is None
    editor.tool.label = "remove"
    assert len(touch(1, 1)) == 2
    assert touch(0.1, 0) == touch(2, 2.9, first=False) == ((2, 2.9, 1),)
    editor.presets.label = "empty"
    assert view.values["rows"].points == ()


def test_the_keyboard_makes_the_same_edits_and_needs_no_anywidget(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    monkeypatch.setattr(cloud, "MOST_POINTS", 2)
    view = labs.playground("empty").view()
    editor = view.inputs["rows"]
    assert editor.keys.value
    editor.actions["add ●"].click()
    editor.x.value = -1
    editor.actions["add ▲"].click()
    editor.y.value = 2
    editor.actions["add ▲"].click()
    assert view.values["rows"].points == ((-1, 0, 0), (-1, 2, 1))
    assert "room for 2 points" in view.readout.value
    editor.which.value = 1
    assert (editor.x.value, editor.y.value) == (-1, 0)
    editor.actions["remove"].click()
    assert view.values["rows"].points == ((-1, 2, 1),)


def test_a_bad_opening_names_the_cause():
    with pytest.raises(ValueError, match="no preset 'xor'; there are overlap, .*XOR"):
        labs.playground("xor")
    with pytest.raises(ValueError, match="degree cannot start at 9"):
        labs.playground(degree=9)


def test_notebook_00_a_ring_needs_degree_2():
    lab = labs.playground("ring", C=100, simple=True)
    assert lab.render().readout.startswith("19 of 40")
    assert lab.render(degree=2).readout.startswith("40 of 40")
    rows = Rows("mine", (*lab.controls["rows"].start.points, (0.6, 2.1, 0), (2.2, -0.6, 0)))
    assert lab.render(rows=rows, degree=2).readout.startswith("40 of 42")
    assert lab.render(rows=rows, degree=5).readout.startswith("42 of 42")


def test_notebook_05_a_strong_penalty_gives_up_the_outlier():
    lab = labs.playground("outlier", degree=2, C=10)
    frames = {C: lab.render(C=C) for C in lab.controls["C"].values}
    for C, frame in frames.items():
        assert number("# of 40 right", frame) == (40 if C >= 0.4 else 39), C
    lengths = [number("‖w‖ = #", frame) for frame in frames.values()]
    assert lengths == sorted(lengths)


def test_notebook_06_L1_keeps_the_one_column_that_XOR_needs():
    lab = labs.playground("XOR", degree=3, C=0.25)
    assert lab.render().readout.startswith("40 of 40 right; 9 of 9 weights")
    for l1_ratio in 0.5, 1:
        readout = lab.render(l1_ratio=l1_ratio).readout
        assert readout.startswith("40 of 40 right; 1 of 9 weights in use (x₁x₂)")


def test_notebook_07_the_learning_rate_moves_only_our_answer():
    lab = labs.playground("overlap", degree=3, learning_rate=0.01)
    for rate in lab.controls["learning_rate"].values:
        readout = lab.render(learning_rate=rate).readout
        verdict = "not arrived" if rate < 0.63 else "agree" if rate <= 10 else "too large"
        assert verdict in readout and "(scikit-learn 0.3311)" in readout, rate


def test_notebook_05_more_points_beside_the_outlier_pay_for_the_bend():
    lab = labs.playground("outlier", degree=2, C=0.25)
    more = (-2.4, -2.5, 1), (-2.7, -2.0, 1), (-2.3, -2.2, 1)
    rows = Rows("mine", lab.controls["rows"].start.points + more)
    assert lab.render().readout.startswith("39 of 40")
    assert lab.render(rows=rows).readout.startswith("43 of 43")


def test_notebook_07_a_weak_penalty_on_separable_points_needs_more_steps():
    assert "not arrived" in labs.playground("separable", degree=3, C=100).render().readout


def test_ours_is_not_let_off_when_scikit_learn_stops_early_at_a_lower_loss():
    lab = labs.playground("ring", degree=4, C=4, l1_ratio=1, learning_rate=2.5)
    assert "Neither has arrived" in lab.render().readout
