"""Lay a finished figure out again, so narrow that its type is legible on a phone."""

import textwrap
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox

from lrlib.plots.canvas import DPI, add_legend, legend_below
from lrlib.plots.svg import literal

# All lengths are in inches.
WIDTH = 4.8  # On a screen of 360 px, type of 12 points is then over 11 px.
LAB_HEIGHT = 6.2  # leaves room on the screen for the controls
_GAP, _LINE, _LETTER = 0.1, 0.2, 0.1  # between panels, a line's height and a letter's width
_LONGEST_TICK = 24  # letters
_SCALES = np.arange(1, 0.54, -0.05)


class _Placed(NamedTuple):
    ax: Axes
    inner: Bbox  # the panel itself
    outer: Bbox  # with its ticks and labels


def stack_chart(figure: Figure) -> None:
    """Each panel gets a row to itself."""
    heights = [_inches(ax.bbox).height for ax in figure.axes]
    _begin(figure)
    add_legend(figure)
    panels = zip(figure.axes, heights, strict=True)
    _arrange(figure, [[_fit(ax, WIDTH, height)] for ax, height in panels])
    for ax in figure.axes:
        _part([text for text in ax.texts if text.get_text()], margin=2 * _GAP)
        _part(ax.get_xticklabels(), margin=_GAP / 2)


def stack_lab(figure: Figure) -> None:
    """The panels shrink and fill rows. They keep their shapes, so the same frames fit over them."""
    sizes = [np.array(_inches(ax.bbox).size) for ax in figure.axes]
    entries = {  # The legend's own marks, since what moves is no longer in the panels.
        text.get_text(): handle
        for legend in figure.legends
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True)
    }
    _begin(figure)
    legend_below(figure, entries)
    for ax in figure.axes:
        names = [label.get_text() for label in ax.get_yticklabels()]
        if any(len(name) > _LONGEST_TICK and "$" not in name for name in names):
            ax.set_yticks(ax.get_yticks(), [literal(name, _LONGEST_TICK) for name in names])
    floors = [_least_scale(ax, *size) for ax, size in zip(figure.axes, sizes, strict=True)]
    for scale in _SCALES:
        rows: list[list[_Placed]] = [[]]
        for ax, size, floor in zip(figure.axes, sizes, floors, strict=True):
            panel = _fit(ax, *(size * max(scale, floor)))
            if rows[-1] and _width([*rows[-1], panel]) > WIDTH:
                rows.append([])
            rows[-1].append(panel)
        if _height(figure, rows) <= LAB_HEIGHT:
            break
    if len(rows[0]) == 1:  # The first panel is the main one, so it takes any room that is left.
        ax, inner, outer = rows[0][0]
        spare = LAB_HEIGHT - _height(figure, rows), WIDTH - 2 * _GAP - outer.width
        growth = max(0, min(spare[0] / inner.height, spare[1] / inner.width))
        rows[0] = [_fit(ax, *np.multiply(inner.size, 1 + growth))]
    _arrange(figure, rows)


def _least_scale(ax: Axes, width: float, height: float) -> float:
    """Below this, the ticks that the lab has chosen would run into each other."""
    across, up = (
        axis.get_ticklabels() if isinstance(axis.get_major_locator(), FixedLocator) else []
        for axis in (ax.xaxis, ax.yaxis)
    )
    widest = max((_inches(label.get_window_extent()).width for label in across), default=0)
    return min(1, max((widest + _GAP) * len(across) / width, _LINE * len(up) / height))


def _part(texts: list[Text], margin: float) -> None:
    """Make the type smaller, but only if these texts have been pushed into each other."""
    for _ in range(6):
        boxes = [_inches(text.get_window_extent()).padded(margin / 2, 0) for text in texts]
        if not any(one.overlaps(other) for one, other in combinations(boxes, 2)):
            return
        for text in texts:
            text.set_fontsize(0.93 * float(text.get_fontsize()))


def _begin(figure: Figure) -> None:
    figure.set_layout_engine("none")
    figure.set_figwidth(WIDTH)
    figure.legends.clear()


def _fit(ax: Axes, width: float, height: float) -> _Placed:
    """Give the panel this size, or less width if its labels would not fit the screen."""
    for _ in range(4):  # Each change of size may change the ticks and the labels.
        _put(ax, Bbox.from_bounds(0, 0, width, height))
        for label, room in (ax.title, width), (ax.xaxis.label, width), (ax.yaxis.label, height):
            _wrap(label, round((room + 0.7) / _LETTER))
        outer = _inches(ax.get_tightbbox())
        if (excess := outer.width + _GAP - WIDTH) <= 0:
            break
        width -= excess + 0.01
    return _Placed(ax, _inches(ax.bbox), outer)


def _wrap(label: Text, letters: int) -> None:
    """Break a long label into lines of about equal length. A formula stays whole."""
    words = label.get_text()
    if max(map(len, words.split("\n"))) > letters and words.count("$") < 2:
        wrap = partial(textwrap.wrap, words, break_long_words=False, break_on_hyphens=False)
        narrowest = next(n for n in range(1, letters + 1) if len(wrap(n)) == len(wrap(letters)))
        label.set_text("\n".join(wrap(narrowest)))


def _arrange(figure: Figure, rows: list[list[_Placed]]) -> None:
    top = _height(figure, rows)
    figure.set_figheight(top)
    for row in rows:
        spare = (WIDTH - _width(row)) / (len(row) + 1)
        left, span = spare + _GAP / 2, _span(row)
        for ax, inner, outer in row:
            corner = left + inner.x0 - outer.x0, top - _GAP - span.y1 + inner.y0
            _put(ax, Bbox.from_bounds(*corner, *inner.size))
            left += outer.width + _GAP + spare
        top -= _GAP + span.height


def _span(row: list[_Placed]) -> Bbox:
    """What the panels cover when they stand on one line, as `_fit` leaves them."""
    return Bbox.union([panel.outer for panel in row])


def _width(row: list[_Placed]) -> float:
    return sum(panel.outer.width + _GAP for panel in row)


def _height(figure: Figure, rows: list[list[_Placed]]) -> float:
    legend = sum(_inches(each.get_window_extent()).y1 for each in figure.legends)
    return legend + _GAP + sum(_GAP + _span(row).height for row in rows)


def _put(ax: Axes, box: Bbox) -> None:
    ax.set_position(Bbox(box.get_points() * DPI / ax.figure.bbox.size))


def _inches(box: Any) -> Bbox:
    return Bbox(box.get_points() / DPI)
