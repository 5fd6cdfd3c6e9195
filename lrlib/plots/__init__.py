"""Figures from numbers. No fitting, no widgets."""

from lrlib.plots.canvas import add_panels, chart
from lrlib.plots.diagrams import pipelines
from lrlib.plots.marks import (
    bars,
    boundary,
    classes,
    dot,
    grid,
    guide,
    line,
    loss_contours,
    outcomes,
    regions,
    star,
    tiles,
)
from lrlib.plots.style import BLUE, GOLD, GREEN, GREY, INK, ORANGE, PURPLE

__all__ = [
    *("add_panels", "chart", "pipelines"),
    *("bars", "boundary", "classes", "dot", "grid", "guide", "line", "loss_contours"),
    *("outcomes", "regions", "star", "tiles"),
    *("BLUE", "GOLD", "GREEN", "GREY", "INK", "ORANGE", "PURPLE"),
]
