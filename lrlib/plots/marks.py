"""The marks that the course's figures and labs are made of. Each draws on the axes given."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike
from PIL import Image

from lrlib.core import Array, log_loss, logit
from lrlib.plots.style import COLORS, GOLD, GREEN, GREY, INK, MARKERS, PURPLE

BANDS = ("#A6CEE4", "#C9E1EF", "#EBF4F9", "#FCF2EB", "#F6DDC9", "#F0C7A6")  # blue to orange
_RED_BLUE = colormaps["RdBu_r"]


class _InPanel:
    def set_clip_path(self: Any, *_: Any, **__: Any) -> None:
        """A panel is a plain box, and matplotlib would work that out anew for every mark."""
        self.set_clip_box(self.axes.bbox)


class _Line(_InPanel, Line2D):
    pass


class _Area(_InPanel, PathPatch):
    pass


def line(ax: Axes, x: ArrayLike, y: ArrayLike, /, **style: Any) -> None:
    """Like `ax.plot`, but quicker, because it leaves the axis limits alone."""
    ax.add_artist(_Line(np.ravel(x), np.ravel(y), **{"color": INK, **style}))


def dot(ax: Axes, x: ArrayLike, y: ArrayLike, /, **style: Any) -> None:
    """Where we are now."""
    line(ax, x, y, **{"marker": "o", "ms": 10, "ls": "", "mec": "white", "zorder": 5, **style})


def grip(ax: Axes, x: float, y: float) -> None:
    """A ring around a point that the reader can drag."""
    dot(ax, x, y, ms=22, mfc="none", mec=PURPLE, mew=2.5, zorder=7)


def arrow(ax: Axes, start: ArrayLike, move: ArrayLike, **style: Any) -> None:
    """An arrow, on axes whose aspect is equal."""
    (across, up), tip = np.ravel(move), np.add(start, move)
    line(ax, *np.c_[np.ravel(start), tip], lw=3, color=GREEN, zorder=6, **style)
    head = (3, 0, np.degrees(np.arctan2(up, across)) - 90)
    dot(ax, *tip, marker=head, ms=16, color=GREEN, zorder=6)


def star(ax: Axes, x: float, y: float, label: str = "minimum") -> None:
    """A value that theory singles out."""
    dot(ax, x, y, marker="*", ms=18, color=GOLD, mec=INK, label=label, zorder=4)


def guide(ax: Axes, x: float | None = None, y: float | None = None, **style: Any) -> None:
    """A thin reference line across the panel, at the x or the y given."""
    style = {"color": GREY, "lw": 1.3, "ls": "--", **style}
    if x is not None:
        line(ax, [x, x], [0, 1], transform=ax.get_xaxis_transform(), **style)
    if y is not None:
        line(ax, [0, 1], [y, y], transform=ax.get_yaxis_transform(), **style)


def bars(ax: Axes, x: ArrayLike, heights: ArrayLike, width: float = 6, **style: Any) -> None:
    """Bars up from 0, `width` points wide. They are one line, and so quick to draw."""
    heights = np.ravel(heights)
    tops = np.c_[np.zeros(len(heights)), heights, np.full(len(heights), np.nan)]
    line(ax, np.repeat(x, 3), tops, lw=width, solid_capstyle="butt", **{"color": PURPLE, **style})


def classes(ax: Axes, X: ArrayLike, y: ArrayLike, names: Sequence[str], **style: Any) -> None:
    """The first two columns of X as points, with a colour and a marker for each class."""
    X = np.asarray(X)
    plot: Any = ax.plot if ax.get_autoscalex_on() or ax.get_autoscaley_on() else partial(line, ax)
    for k, name in enumerate(names):
        look = {"marker": MARKERS[k], "color": COLORS[k], "ms": 7, "mec": "white", "mew": 0.5}
        plot(*X[np.asarray(y) == k, :2].T, ls="", label=name, **{**look, **style})


def outcomes(ax: Axes, x: ArrayLike, y: ArrayLike, names: Sequence[str], gap: float = 0.04) -> None:
    """Labels 0 and 1 against one column. Equal rows are stacked outwards, so that all show."""
    x, y = np.ravel(x), np.ravel(y)
    repeats = np.tril((x[:, None] == x) & (y[:, None] == y), -1).sum(axis=1)
    classes(ax, np.c_[x, y + gap * repeats * (2 * y - 1)], y, names)


def tiles(ax: Axes, values: Array) -> None:
    """Fill the panel with a table's values: blue for −1, white for 0 and red for 1."""
    ax.add_artist(_Tiles(_RED_BLUE((values + 1) / 2, bytes=True)))


class _Tiles(_InPanel, Artist):
    """Pixels copied straight to the canvas, which is many times quicker than `imshow`."""

    def __init__(self, colors: np.ndarray) -> None:
        super().__init__()
        self._image = Image.fromarray(colors[::-1])  # the canvas counts rows from the bottom

    def draw(self, renderer: Any) -> None:
        left, bottom, width, height = map(round, self.axes.bbox.bounds)  # type: ignore[union-attr]
        enlarged = self._image.resize((width, height), Image.Resampling.NEAREST)
        renderer.draw_image(renderer.new_gc(), left, bottom, np.array(enlarged))


def grid(ax: Axes, size: int) -> Array:
    """size × size points that cover the panel, one per row."""
    across, up = np.meshgrid(np.linspace(*ax.get_xlim(), size), np.linspace(*ax.get_ylim(), size))
    return np.c_[across.ravel(), up.ravel()]


def level_lines(points: Array, values: Array, levels: ArrayLike) -> Array:
    """The curves on which a grid's values equal the levels. Rows of NaN separate the curves."""
    generator = _contours(points, values)
    found = [generator.lines(level)[0][0] for level in np.ravel(levels)]
    gap = np.full((1, 2), np.nan)
    return np.vstack([gap, *(np.vstack([curve, gap]) for curve in found if curve is not None)])


def shade(ax: Axes, points: Array, values: Array, color: str) -> None:
    """Tint the part of a grid where the values are above 0."""
    _fill(ax, _contours(points, values), 0, np.inf, fc=color, alpha=0.13)


def boundary(ax: Axes, points: Array, z: Array, tint: bool = True, **style: Any) -> None:
    """The curve z = 0 on a grid, with the side of class 1 tinted."""
    if tint:
        shade(ax, points, z, COLORS[1])
    line(ax, *level_lines(points, z, 0).T, **{"label": "boundary, p = 0.5", **style})


def probabilities(ax: Axes, points: Array, z: Array) -> None:
    """Tint a grid in bands, by the probability of the likelier class: over 0.5, 0.7 and 0.9."""
    edges = logit([0, 0.1, 0.3, 0.5, 0.7, 0.9, 1])
    generator = _contours(points, z)
    for low, high, color in zip(edges[:-1], edges[1:], BANDS, strict=True):
        _fill(ax, generator, low, high, fc=color, aa=False)


def regions(ax: Axes, points: Array, scores: Array) -> None:
    """Tint each part of a grid in the colour of the class whose score is highest there."""
    by_class = scores.T.copy()
    for k, own in enumerate(by_class):
        lead = own - np.delete(by_class, k, axis=0).max(axis=0)
        shade(ax, points, lead, COLORS[k])
        if k:  # Each edge of the first region is an edge of another.
            line(ax, *level_lines(points, lead, 0).T, lw=1.5)


def loss_contours(ax: Axes, X: Array, y: ArrayLike, size: int = 120) -> None:
    """Contours of J for one column of data, with w across and b up."""
    points = grid(ax, size)
    J = log_loss(X @ points[:, :1].T + points[:, 1], y).mean(axis=0)
    levels = J.min() + (J.max() - J.min()) * np.linspace(0.07, 0.95, 11) ** 2.5
    line(ax, *level_lines(points, J, levels).T, color=GREY, lw=0.9)


def _fill(ax: Axes, contours: Any, low: float, high: float, **style: Any) -> None:
    (corners,), (codes,) = contours.filled(low, high)
    if corners is not None:
        ax.add_artist(_Area(Path(corners, codes), lw=0, zorder=0, **style))


def _contours(points: Array, values: Array) -> Any:
    size = round(len(points) ** 0.5)
    across, up, height = (np.reshape(part, (size, size)) for part in (*points.T, values))
    return contour_generator(
        across, up, height, line_type="ChunkCombinedNan", fill_type="ChunkCombinedCode"
    )
