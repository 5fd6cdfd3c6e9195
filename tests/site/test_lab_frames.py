"""The parts of the site's labs and figures that need no browser."""

import sys
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from lrlib import labs
from lrlib.labs.stage import Stage
from lrlib.plots.canvas import add_legend, add_panels, drawing, new_canvas
from tests.site.sites import DOCS

sys.path.append(str(DOCS / "site"))
from lab_frames import draw_lab  # noqa: E402
from lab_stops import site_controls  # noqa: E402
from lab_texts import out_of_reach  # noqa: E402
from page_links import broken_links  # noqa: E402
from phone_layout import stack_chart, stack_lab  # noqa: E402


def nothing(_figure):
    return lambda **_: ""


def only(lab, **values):
    return {
        name: replace(control, values=values.get(name, [control.start]))
        for name, control in lab.controls.items()
    }


def test_each_frame_over_its_background_is_the_picture_that_jupyter_draws(tmp_path):
    lab = labs.playground("ring", simple=True)
    controls = only(lab, rows=lab.controls["rows"].values[3:5], degree=[1, 2])
    (scene,), frames = draw_lab(lab, controls, tmp_path / "pictures")
    stage = Stage(lab.scene, {"rows": controls["rows"].start, "degree": 1})
    background = Image.open(tmp_path / scene.wide.background.address).convert("RGBA")
    states = product(controls["rows"].values, [1, 2])
    for (rows, degree), frame in zip(states, frames, strict=True):
        assert frame.readout == stage.paint({"rows": rows, "degree": degree})
        layer = Image.open(tmp_path / frame.address).convert("RGBA")
        seen = np.array(Image.alpha_composite(background, layer), int)
        gaps = np.abs(seen - np.asarray(stage.canvas.buffer_rgba())).max(axis=2)
        assert np.mean(gaps > 6) < 0.02, "the two palest tints must stay apart"
        assert gaps.max() < 100


@pytest.mark.parametrize(
    ("text", "faults"),
    [
        ("With $w_1 = 2$ and a rate of 1, it works.", []),
        ("Set $w_1$ to −3.", ["w₁ = -3"]),
        (r"Try $w_1 \approx 3$, where $p = 4$.", ["w₁ = 3"]),
        ("Raise the **learning rate**. At 10 it jumps.", ["learning rate = 10"]),
        (r"$\eta = 0.1$ is slow, as notebook 04 says of $w_1$.", ["learning rate = 0.1"]),
        ("Try three.", ["w₁ = 3"]),
        ("Now lower `l1_ratio`.", ["moving l1_ratio"]),
    ],
)
def test_a_text_may_name_only_what_the_site_can_reach(text, faults):
    lab = labs.Lab(
        "A lab.",
        nothing,
        w1=labs.linear("w₁", -4, 4, 1, start=0),
        learning_rate=labs.logarithmic("learning rate", 0.1, 10, start=1),
        l1_ratio=labs.linear("l1_ratio", 0, 1, 0.5, start=0),
    )
    assert out_of_reach(text, lab, only(lab, w1=[0, 1, 2], learning_rate=[0.5, 1])) == faults


def test_the_points_that_the_texts_add_do_what_the_texts_say():
    ring = labs.playground("ring", C=100, simple=True)
    text = "Choose XOR, and add a point."
    assert out_of_reach(text, ring, only(ring)) == ["points = XOR", "adding points"]
    more = site_controls(ring, 'labs.playground("ring")')["rows"].values[-1]
    assert not ring.render(rows=more, degree=2).readout.startswith("42 of 42")
    assert ring.render(rows=more, degree=5).readout.startswith("42 of 42")
    outlier = labs.playground("outlier", degree=2, C=0.25)
    more = site_controls(outlier, 'labs.playground("outlier")')["rows"].values[-1]
    assert outlier.render().readout.startswith("39 of 40")
    assert outlier.render(rows=more).readout.startswith("43 of 43")


def test_a_new_lab_keeps_all_its_values_or_is_refused():
    slider = labs.linear("a", 0, 99, 1, start=0)
    assert site_controls(labs.Lab("A lab.", nothing, a=slider), "new()") == {"a": slider}
    with pytest.raises(ValueError, match="needs 10,000 frames"):
        site_controls(labs.Lab("A lab.", nothing, a=slider, b=slider), "new()")


@settings(max_examples=6, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(1, 9), min_size=1, max_size=3), st.sampled_from([stack_chart, stack_lab])
)
def test_on_a_phone_nothing_overlaps_or_leaves_the_picture(lengths, stack):
    with drawing():
        canvas = new_canvas(10, 4)
        figure = canvas.figure
        panels = ({"xlabel": "word " * n, "ylabel": "word " * (10 - n)} for n in lengths)
        for number, ax in enumerate(add_panels(figure, *panels)):
            ax.plot([0, 1000], label=f"the line of panel {number}")
        add_legend(figure)
        canvas.draw()
        stack(figure)
        canvas.draw()
        boxes = [each.get_tightbbox() for each in (*figure.axes, *figure.legends)]
    assert len(boxes) == len(lengths) + 1
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_links_that_lead_nowhere_are_found(tmp_path):
    good = ["b.html#here", "a%20b.csv", "https://example.org/", "#"]
    bad = ["11_inference.ipynb", "b.html#gone", "../outside.html", "/b.html"]
    site = tmp_path / "site"
    site.mkdir()
    for file in site / "b.html", site / "a b.csv", tmp_path / "outside.html":
        file.write_text('<p id="here">')
    links = "".join(f'<a href="{link}">a link</a>' for link in good + bad)
    (site / "a.html").write_text(f'<article>{links}<img src="gone.png"></article>')
    assert list(broken_links(site)) == [f"a.html: {link}" for link in [*bad, "gone.png"]]
