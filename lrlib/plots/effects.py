"""Odds ratios on a logarithmic axis, where halving and doubling look equally large."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from lrlib.core import Array
from lrlib.plots.style import BLUE, GREY
from lrlib.plots.svg import literal


def plot_effects(
    ax: Axes,
    names: Sequence[str],
    ratios: Array,
    low: Array | None = None,
    high: Array | None = None,
) -> None:
    places = np.arange(len(names))
    ax.axvline(1, color=GREY, linestyle=":", linewidth=1.2)
    if low is not None and high is not None:
        ax.hlines(places, low, high, color=BLUE)
    ax.plot(ratios, places, "o", color=BLUE)
    ax.set(xscale="log", xlabel="odds ratio", ylim=(len(names) - 0.4, -0.6))
    ax.set_yticks(places, [literal(name, 60) for name in names], size=12)
    ax.grid(axis="y", color="#eeeeee")
    ax.set_axisbelow(True)
    left, right = ax.get_xlim()
    ax.set_xlim(min(left, 1 / 1.5), max(right, 1.5))  # No effect should look like none.
    decades = np.ptp(np.log10(ax.get_xlim()))
    steps = LogLocator(subs=(1, 2, 5) if decades < 3 else (1,))
    ax.xaxis.set_major_locator(MaxNLocator(9) if decades < 1 else steps)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_locator(NullLocator())
