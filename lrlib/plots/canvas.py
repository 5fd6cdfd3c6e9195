"""Figures that pyplot never sees, and so never keeps alive."""

import base64
import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from lrlib.plots.lettering import MISSING_GLYPH, lettered, lift_lettering
from lrlib.plots.style import course_style

DPI = 160  # sharp when a figure fills the width of a full-HD projector
_SCREEN_PIXELS_PER_INCH = 90


def new_canvas(width: float, height: float) -> FigureCanvasAgg:
    return FigureCanvasAgg(Figure(figsize=(width, height), dpi=DPI, layout="constrained"))


def add_panels(
    figure: Figure, *panels: dict[str, Any], widths: Sequence[float] | None = None
) -> list[Axes]:
    """A row of axes. Each dict goes to `Axes.set`: xlabel, ylim, title and so on."""
    row = figure.subplots(1, len(panels), squeeze=False, width_ratios=widths)[0]
    for ax, settings in zip(row, panels, strict=True):
        ax.set(**settings)
    return list(row)


def add_legend(figure: Figure) -> None:
    """One legend for all the panels, underneath, where it can hide no data."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        if ax.get_legend() is None:
            handles, labels = ax.get_legend_handles_labels()
            entries.update(zip(labels, handles, strict=True))
    legend_below(figure, entries)


def legend_below(figure: Figure, entries: dict[str, Any]) -> None:
    """A legend of these labels and their marks, in as few rows as the figure's width allows."""
    for rows in range(1, len(entries) + 1):
        columns = -(-len(entries) // rows)
        legend = figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
        if legend.get_window_extent().width < figure.bbox.width or columns == 1:
            return
        legend.remove()


@contextmanager
def drawing() -> Iterator[None]:
    """The course's style, for a figure that ends with `finish` and so may hold any letters."""
    with course_style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", MISSING_GLYPH)
        yield


def finish(canvas: FigureCanvasAgg) -> str:
    """Draw the figure. Return, as SVG, the texts that are left for the browser to draw."""
    canvas.draw()
    if lettering := lift_lettering(canvas.figure):
        canvas.draw()
    return lettering


def pixels(canvas: FigureCanvasAgg) -> Image.Image:
    """What the canvas holds now, without a copy."""
    size = canvas.get_width_height()
    return Image.frombuffer("RGBX", size, np.asarray(canvas.buffer_rgba()), "raw", "RGBX", 0, 1)


def still(
    canvas: FigureCanvasAgg, alt: str, lettering: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and metadata of a notebook output that shows the canvas."""
    png = io.BytesIO()
    # A palette makes the stored picture a third of the size.
    pixels(canvas).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(png, "PNG")
    width = round(canvas.figure.get_figwidth() * _SCREEN_PIXELS_PER_INCH)
    data = {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": alt}
    if lettering:
        data["image/svg+xml"] = lettered(
            png.getvalue(), "png", canvas.get_width_height(), lettering
        )
    return data, {"image/png": {"width": width, "alt": alt}}


@dataclass(frozen=True)
class Chart:
    """A finished figure. A notebook shows its still, and the site also lays it out for a phone."""

    canvas: FigureCanvasAgg
    alt: str
    lettering: str

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return still(self.canvas, self.alt, self.lettering)


@contextmanager
def chart(alt: str, *panels: dict[str, Any], height: float = 3.8, **shared: Any) -> Iterator[Any]:
    """Draw in a `with` block, and see the figure, with its legend, when the block ends.

    `alt` says what the figure shows. Each dict in `panels` makes a panel, and goes to `Axes.set`
    together with `shared`. The block gets one axes, or a list of them if there are several.
    """
    with drawing():
        canvas = new_canvas(10 if len(panels) > 1 else 8, height)
        axes = add_panels(canvas.figure, *({**shared, **panel} for panel in panels or [{}]))
        yield axes if len(axes) > 1 else axes[0]
        add_legend(canvas.figure)
        lettering = finish(canvas)
    display(Chart(canvas, alt, lettering))
    # JupyterLab drops a picture's alt text, so it stands underneath too, as a caption.
    display({"text/html": f"<p><em>{escape(alt)}</em></p>"}, raw=True)
