"""The values at which each lab's controls stop on the site. Every combination is drawn."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from lrlib.labs import Lab
from lrlib.labs.controls import Cloud, Control, Rows

MOST_FRAMES = 1500  # of one lab, to bound the site's size and the build's time


class Every(NamedTuple):
    """Every nth value of a slider, its last one, and some more."""

    nth: int
    also: tuple[float, ...] = ()


class Added(NamedTuple):
    """The lab's opening points and some more, where a text asks the reader to add them."""

    name: str
    points: tuple[tuple[float, float, int], ...]


# A key is a piece of the cell that shows the lab. A control that is not listed keeps all its
# values. One that is listed always keeps its opening value, so () holds it still.
STOPS: dict[str, dict[str, Any]] = {
    "labs.preview(": {"learning_rate": (0.03, 0.2, 3), "C": (0.01, 0.1)},
    'labs.playground("ring"': {
        "rows": (
            *("overlap", "separable", "outlier", "XOR", "empty"),
            Added("ring, two blue circles added", ((1.6, 1.6, 0), (-2.0, -0.9, 0))),
        )
    },
    "labs.sigmoid_curve(": {"w": Every(2, (-2.3, 0.5)), "b": Every(10, (-1.2, -0.5, 0.5))},
    "labs.boundary(": {"w1": Every(2), "w2": (-4, -2, 0, 1, 2, 4), "b": (-2, -1, 1, 2)},
    "labs.fit_by_hand(": {"w": Every(2, (-2.3,)), "b": Every(5, (-1.2,))},
    "labs.one_step(": {"w0": (-5, -2, 0), "b0": (-3, 0)},
    "labs.learning_rate(": {"epoch": (2, 10), "w0": (4,), "b0": (-2,)},
    'labs.playground("outlier"': {
        "rows": (
            Added(
                "outlier, three triangles added",
                ((-2.3, -2.6, 1), (-2.8, -2.0, 1), (-2.7, -2.7, 1)),
            ),
        ),
        "l1_ratio": (1,),
        "learning_rate": (),
    },
    'labs.playground("XOR"': {
        "rows": ("ring",),
        "degree": (1, 2, 4),
        "C": (1,),
        "learning_rate": (),
    },
    "labs.versus(": {"learning_rate": (0.1, 0.2, 0.5, 1, 2, 5, 10, 30), "l1_ratio": (0, 1)},
    'labs.playground("overlap"': {
        "rows": ("separable",),
        "degree": (1,),
        "C": (0.1, 10, 100),
        "l1_ratio": (0.5,),
    },
    "labs.race(": {"scale": (0.1, 0.2, 0.5), "w1": (-1.2, 0.5), "w2": (-0.3,)},
    "labs.threshold(": {"cost": (1, 2, 5, 20, 50, 100)},
    "labs.your_data(": {"l1_ratio": Every(5)},
    "labs.network(": {"epoch": Every(2)},
}


def site_controls(lab: Lab, code: str) -> dict[str, Control]:
    """The controls of the lab that this cell shows, each with only the values on the site."""
    listed = next((stops for piece, stops in STOPS.items() if piece in code), {})
    controls = lab.controls | {
        name: replace(lab.controls[name], values=_kept(lab.controls[name], wanted))
        for name, wanted in listed.items()
    }
    frames = math.prod(len(control.values) for control in controls.values())
    if frames > MOST_FRAMES:
        raise ValueError(
            f"This lab needs {frames:,} frames, and the limit is {MOST_FRAMES:,}. "
            "List fewer stops for it in docs/site/lab_stops.py."
        )
    return controls


def _kept(control: Control, wanted: Any) -> list[Any]:
    if isinstance(wanted, Every):
        wanted = (*control.values[:: wanted.nth], control.values[-1], *wanted.also)
    added = [each for each in wanted if isinstance(each, Added)]
    known = {value.name if isinstance(control, Cloud) else value: value for value in control.values}
    if unknown := [each for each in wanted if each not in known and each not in added]:
        raise ValueError(f"docs/site/lab_stops.py lists {unknown}, which {control.label} lacks.")
    kept = [value for key, value in known.items() if key in wanted or value == control.start]
    return kept + [Rows(name, control.start.points + points) for name, points in added]
