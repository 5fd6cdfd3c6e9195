"""What runs first in a notebook's kernel, so that labs and charts come out ready for a page."""

from pathlib import Path

from IPython import get_ipython
from IPython.display import display
from lab_frames import draw_lab
from lab_html import lab_html
from lab_stops import site_controls
from lab_texts import out_of_reach
from page_pictures import chart_html

from lrlib.labs import Lab
from lrlib.plots.canvas import Chart


def show_for_the_site(pictures: str, texts: dict[str, str]) -> None:
    """`texts` holds the prose round each code cell, by the cell's code."""
    shell, folder = get_ipython(), Path(pictures)
    running: list[str] = []
    shell.events.register("pre_run_cell", lambda cell: running.append(cell.raw_cell))

    def show_lab(lab: Lab) -> None:
        controls = site_controls(lab, running[-1])
        if faults := out_of_reach(texts[running[-1]], lab, controls):
            raise ValueError(
                f"The text round this lab asks for what the site lacks: {'; '.join(faults)}. "
                "Add it to docs/site/lab_stops.py."
            )
        _show(lab_html(lab, controls, *draw_lab(lab, controls, folder)), lab.alt)

    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type(Lab, show_lab)
    formatter.for_type(Chart, lambda chart: _show(chart_html(chart, folder), chart.alt))


def _show(html: str, alt: str) -> None:
    display({"text/html": html, "text/plain": alt}, raw=True)
