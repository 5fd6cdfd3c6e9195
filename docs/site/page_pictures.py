"""Pictures as files beside their page."""

import base64
import hashlib
from html import escape
from pathlib import Path
from typing import NamedTuple

from matplotlib.backends.backend_agg import FigureCanvasAgg
from phone_layout import stack_chart

from lrlib.plots.canvas import Chart, drawing, still

PHONE = "screen and (max-width: 540px)"  # as in site.css


class Picture(NamedTuple):
    address: str
    width: int
    height: int

    @property
    def size(self) -> str:
        """As attributes, so that the page never jumps."""
        return f'width="{self.width}" height="{self.height}"'


def save_png(png: bytes, folder: Path) -> str:
    """Write a picture into a folder beside the page, and return its address from the page."""
    name = hashlib.sha256(png).hexdigest()[:16] + ".png"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(png)
    return f"{folder.name}/{name}"


def save_canvas(canvas: FigureCanvasAgg, folder: Path) -> Picture:
    png = base64.b64decode(still(canvas, "", "")[0]["image/png"])
    return Picture(save_png(png, folder), *canvas.get_width_height())


def figure_html(wide: Picture, alt: str, narrow: Picture | None = None) -> str:
    source = f'<source media="{PHONE}" srcset="{narrow.address}" {narrow.size}>' if narrow else ""
    image = f'<img class="picture" src="{wide.address}" alt="{escape(alt)}" {wide.size}'
    return f'<a href="{wide.address}"><picture>{source}{image} loading="lazy"></picture></a>'


def chart_html(chart: Chart, folder: Path) -> str:
    wide = save_canvas(chart.canvas, folder)
    with drawing():
        stack_chart(chart.canvas.figure)
        chart.canvas.draw()
    return figure_html(wide, chart.alt, save_canvas(chart.canvas, folder))
