"""The widgets of a lab. The view holds the values, and its picture and inputs all follow them."""

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets as widgets
from matplotlib.axes import Axes

from lrlib.labs.cloud import CloudInput
from lrlib.labs.controls import Cloud, Control, Point, Slider
from lrlib.labs.dragging import Pad, Touch, slider_values
from lrlib.labs.inputs import ChoiceInput, Input, SliderInput, row
from lrlib.server.stills import WIDGET

_STYLE = Path(__file__).with_name("view.css").read_text(encoding="utf-8")
STOPPED = "This lab has stopped. To start it again, choose Run ▸ Run All Cells."


class Shot(NamedTuple):
    """All that the view shows for one set of values."""

    image: bytes
    format: str
    text: str
    failed: bool
    panels: list[Axes]


def paragraph(text: str, problem: bool = False, lines: int = 2) -> str:
    """HTML for some text, in the theme's own colours. It keeps room for so many lines."""
    bar = "border-left: 4px solid #D55E00; padding-left: 0.6em;" if problem else ""
    return (
        '<div class="tex2jax_ignore mathjax_ignore" '  # or a user's $ would start a formula
        f'style="font-size: max(14px, min(2.1vh, 1.2vw)); min-height: {1.4 * lines}em; '
        f'line-height: 1.4; white-space: pre-wrap; {bar}">{escape(text)}</div>'
    )


def live(widget: widgets.Widget) -> dict[str, Any]:
    """The part of an output that shows a widget. ipywidgets 7 has no method that returns it."""
    return {WIDGET: {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}}


class View:
    """Controls above, then the picture, then a line of numbers or an error."""

    def __init__(
        self,
        controls: dict[str, Control],
        points: list[Point],
        shoot: Callable[[dict[str, Any]], Shot],
        alt: str,
    ) -> None:
        self._controls, self._shoot = controls, shoot
        self.values = {name: control.start for name, control in controls.items()}
        self.inputs = {name: self._input(name, control) for name, control in controls.items()}
        self.pads = [Pad(p.label, p.panel, partial(self._drag, p)) for p in points]
        self.pads += [each.pad for each in self.inputs.values() if isinstance(each, CloudInput)]
        self.reset = widgets.Button(description="Reset").add_class("lrlib-button")
        self.reset.on_click(self._reset)
        self.picture = widgets.Image(format="jpeg")
        self.readout = widgets.HTML().add_class("lrlib-readout")
        # The kernel cannot say that it has stopped, so the words wait here for view.css to show.
        # An Image widget cannot carry alt text, so an empty element does.
        hidden = widgets.HTML(
            f'<style>{_STYLE}</style><div class="lrlib-stopped-note" role="alert">{STOPPED}</div>'
            f'<div role="img" aria-label="{escape(alt)}"></div>'
        ).add_class("lrlib-notes")
        layers = [self.picture, *(pad.widget for pad in self.pads if pad.widget)]
        parts = [
            widgets.HBox([self._arranged(points), self.reset]),
            hidden,
            widgets.Box(layers).add_class("lrlib-picture"),
            self.readout,
        ]
        self.box = widgets.VBox(parts).add_class("lrlib-lab")
        self.refresh()

    def move(self, **values: Any) -> None:
        if self.values | values != self.values:
            self.values |= values
            self.refresh()

    def refresh(self) -> None:
        shot = self._shoot(self.values)
        with self.picture.hold_sync():  # The picture goes first, since the eye is on it.
            self.picture.value, self.picture.format = shot.image, shot.format
        self.text = shot.text
        self.readout.value = paragraph(shot.text, shot.failed)
        for name, each in self.inputs.items():
            each.show(self.values[name])
        if shot.failed:
            self._rest()
        for pad in self.pads:
            pad.cover(shot.panels)

    def _input(self, name: str, control: Control) -> Input:
        def change(value: Any) -> None:
            self.move(**{name: value})

        if isinstance(control, Slider):
            return SliderInput(control, change, self._complain)
        if isinstance(control, Cloud):
            return CloudInput(control, change, self._complain)
        return ChoiceInput(control, change, self._complain)

    def _arranged(self, points: list[Point]) -> widgets.Box:
        """The inputs in their order, with a point's two sliders kept on one line."""
        boxes = {name: each.box for name, each in self.inputs.items()}
        for point in points:
            if point.x in boxes and point.y in boxes:
                boxes[point.x] = row([boxes[point.x], boxes.pop(point.y)])
        return row(list(boxes.values()))

    def _complain(self, message: str) -> None:
        self.readout.value = paragraph(f"{message}\n{self.text}", problem=True)

    def _drag(self, point: Point, ax: Axes, touch: Touch) -> None:
        self.move(**slider_values(point, self._controls, ax, touch))

    def _rest(self) -> None:
        for each in self.inputs.values():
            each.rest()

    def _reset(self, _button: widgets.Button) -> None:
        self._rest()
        self.values = {name: control.start for name, control in self._controls.items()}
        self.refresh()
