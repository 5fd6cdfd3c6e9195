import itertools
import re

import matplotlib.pyplot as plt
import pytest

from lrlib import labs

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module", params=labs.ALL, ids=lambda make: make.__name__)
def lab(request):
    return request.param()


def assert_sound(frame):
    assert frame.jpeg.startswith(b"\xff\xd8")
    assert frame.readout
    assert "nan" not in frame.readout.split()
    assert not re.search(r"\d{10}", frame.readout), "a runaway number needs an exponent"


def test_every_combination_of_ends(lab):
    ends = [(control.values[0], control.values[-1]) for control in lab.controls.values()]
    for values in itertools.product(*ends):
        assert_sound(lab.render(**dict(zip(lab.controls, values, strict=True))))


def test_every_position_of_every_control(lab):
    for name, control in lab.controls.items():
        frames = [lab.render(**{name: value}) for value in control.values]
        for frame in frames:
            assert_sound(frame)
        assert frames[0].jpeg != frames[-1].jpeg, f"{name} does nothing"


def test_frames_leave_no_trace(lab):
    opening = lab.render()
    for name, control in lab.controls.items():
        lab.render(**{name: control.values[0]})
        lab.render(**{name: control.values[-1]})
    assert lab.render() == opening
    assert plt.get_fignums() == []
