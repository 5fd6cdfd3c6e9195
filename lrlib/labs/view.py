"""The widgets of a lab."""

import warnings
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets

from lrlib.labs.controls import Control, Slider
from lrlib.tracebacks import describe

_WIDTH = "min(100%, 140vh)"  # as large as it can be while the picture and sliders fit the screen


def paragraph(text: str, problem: bool = False) -> str:
    """HTML for a line of text, in the theme's own colours."""
    bar = "border-left: 4px solid #D55E00; padding-left: 0.6em;" if problem else ""
    return (
        '<div style="font-size: max(14px, 2.1vh); line-height: 1.4; min-height: 2.8em; '
        f'white-space: pre-wrap; font-variant-numeric: tabular-nums; {bar}">{escape(text)}</div>'
    )


class View:
    """Controls above, then the picture, then a line of numbers or an error."""

    def __init__(
        self, controls: dict[str, Control], render: Callable[..., tuple[bytes, str]], alt: str
    ) -> None:
        self._controls, self._render, self._resetting = controls, render, False
        self.text = ""
        self.inputs = {name: _input(control) for name, control in controls.items()}
        self.picture = widgets.Image(format="jpeg", tooltip=alt, layout={"width": "100%"})
        self.readout = widgets.HTML()
        self.reset = widgets.Button(description="Reset", layout={"width": "6em"})
        row = [_with_player(self.inputs[name], control) for name, control in controls.items()]
        panel = widgets.Box([*row, self.reset], layout={"flex_flow": "row wrap"})
        self.picture.layout.margin = "0"
        self.box = widgets.VBox([panel, self.picture, self.readout], layout={"width": _WIDTH})
        self.box.add_class("lrlib-lab")

        for widget in self.inputs.values():
            widget.observe(self._refresh, "value")
        self.reset.on_click(self._reset)
        self._refresh()

    def _refresh(self, _change: Any = None) -> None:
        if self._resetting:
            return
        values = {name: widget.value for name, widget in self.inputs.items()}
        # Jupyter shows neither errors nor warnings from a callback, so the lab has to.
        with warnings.catch_warnings(record=True) as caught:
            try:
                self.picture.value, readout = self._render(**values)
                lines, problem = [readout], False
            except Exception as error:
                lines, problem = [describe(error)], True
        lines += dict.fromkeys(f"Warning: {warning.message}" for warning in caught)
        self.text = "\n".join(lines)
        self.readout.value = paragraph(self.text, problem)

    def _reset(self, _button: widgets.Button) -> None:
        self._resetting = True  # one redraw, rather than one for each control
        for name, control in self._controls.items():
            self.inputs[name].value = control.start
        self._resetting = False
        self._refresh()


def _input(control: Control) -> widgets.Widget:
    settings = {
        "options": [(control.text(value), value) for value in control.values],
        "value": control.start,
        "description": control.label,
    }
    if isinstance(control, Slider):
        return widgets.SelectionSlider(
            **settings,
            style={"description_width": "initial"},
            layout={"flex": "1 1 300px", "width": "auto"},
        )
    style = {"description_width": "initial", "button_width": "auto"}
    return widgets.ToggleButtons(**settings, style=style, layout={"margin": "0 1em 0 0"})


def _with_player(widget: widgets.Widget, control: Control) -> widgets.Widget:
    if not (isinstance(control, Slider) and control.player):
        return widget
    play = widgets.Play(widget.index, max=len(control.values) - 1, interval=150, show_repeat=False)
    play.layout.flex = "none"
    widgets.jslink((play, "value"), (widget, "index"))
    return widgets.HBox([widget, play], layout={"flex": "1 1 380px"})
