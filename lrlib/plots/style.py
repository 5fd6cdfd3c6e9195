"""One look for every figure: large type, Okabe and Ito's colour-blind-safe palette."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
from matplotlib.rcsetup import cycler

BLUE, ORANGE, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
SKY, GOLD, GREY, INK = "#56B4E9", "#E69F00", "#767676", "#1A1A1A"
COLORS = (BLUE, ORANGE, GREEN, PURPLE, GOLD, SKY)
MARKERS = ("o", "^", "s", "D", "v", "P")

_SETTINGS: Any = {
    "font.size": 13,
    "axes.titlesize": 14,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLORS),
    "lines.linewidth": 2.2,
    "legend.fontsize": 12,
    "legend.framealpha": 0.9,
    "legend.edgecolor": "white",
    "legend.handlelength": 1.6,
    "legend.columnspacing": 1.2,
}


def course_style() -> AbstractContextManager[None]:
    """Use as `with course_style():` or `@course_style()`. The reader's own settings stay theirs."""
    return matplotlib.style.context(["default", _SETTINGS])
