"""A lab is a scene and its controls."""

import io
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from lrlib.exercises.tracebacks import describe
from lrlib.labs.controls import Choice, Control, Point, Slider
from lrlib.labs.lifetime import keep
from lrlib.labs.stage import Draw, Stage
from lrlib.labs.view import Shot, View, live
from lrlib.plots.canvas import pixels, still
from lrlib.plots.lettering import lettered
from lrlib.server.stills import LAB_MARK


class Frame(NamedTuple):
    jpeg: bytes
    readout: str


class Lab:
    """Sliders and a live figure. End a notebook cell with one to show it.

    `scene(figure, **choices)` draws all that stays put, and returns a function `draw(**sliders)`.
    That draws all that moves and returns a line of numbers; what it drew is wiped before the next
    frame. `alt` says what the figure shows. The first slider is the main one.
    """

    def __init__(self, alt: str, scene: Callable[..., Draw], **controls: Control | Point) -> None:
        self.alt = alt
        self.controls = {name: c for name, c in controls.items() if isinstance(c, Control)}
        self.points = [control for control in controls.values() if isinstance(control, Point)]
        sliders = [name for name, control in controls.items() if isinstance(control, Slider)]
        if not sliders:
            raise ValueError("A lab needs at least one slider.")
        self.main = sliders[0]
        self.change_scene(scene)
        for point in self.points:
            _check(point, sliders, len(self._stage({}).canvas.figure.axes))

    def change_scene(self, scene: Callable[..., Draw]) -> None:
        self.scene = scene
        self._stages: dict[tuple[Any, ...], Stage] = {}
        self._stage({})

    def render(self, **values: Any) -> Frame:
        """The picture and the numbers, with any control not named at its opening value."""
        if unknown := values.keys() - self.controls.keys():
            raise TypeError(f"No control {min(unknown)!r}; there are {', '.join(self.controls)}.")
        stage = self._stage(values)
        readout = stage.paint(self._settings(values, choices=False))
        return Frame(_jpeg(stage), readout)

    def view(self) -> View:
        """A fresh set of live widgets."""
        make_view = partial(View, self.controls, self.points, self._shoot, self.alt)
        # Jupyter keeps every cell's result, so a lab outlives its view. Its figures need not.
        return keep(make_view, release=lambda: self._stages.clear())

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        view = self.view()
        data, metadata = self._still(view)
        return {**live(view.box), **data}, metadata

    def _shoot(self, values: dict[str, Any]) -> Shot:
        """A frame for the browser. One that fails has empty axes, and never the last picture."""
        stage = None
        # Jupyter shows neither errors nor warnings from a callback, so the lab has to.
        with warnings.catch_warnings(record=True) as caught:
            try:
                stage = self._stage(values)
                readout, failed = stage.paint(self._settings(values, choices=False)), False
            except (Exception, KeyboardInterrupt) as error:
                readout, failed = _explain(error), True
                stage = stage or Stage(_blank, {})
                stage.wipe()
        notes = dict.fromkeys(f"Warning: {warning.message}" for warning in caught)
        image, kind = _jpeg(stage), "jpeg"
        if stage.lettering:
            svg = lettered(image, kind, stage.canvas.get_width_height(), stage.lettering)
            image, kind = svg.encode(), "svg+xml"
        return Shot(image, kind, "\n".join([readout, *notes]), failed, stage.canvas.figure.axes)

    def _still(self, view: View) -> tuple[dict[str, Any], dict[str, Any]]:
        """What a saved notebook keeps."""
        stage = self._stage({})
        data, metadata = still(stage.canvas, self.alt, stage.lettering)
        data["text/plain"] = f"{self.alt}\n{view.text}"  # so that nbval checks the numbers
        return data, {**metadata, LAB_MARK: True}

    def _settings(self, values: dict[str, Any], choices: bool) -> dict[str, Any]:
        """The arguments of `scene`, which are the choices, or else those of `draw`."""
        return {
            name: values.get(name, control.start)
            for name, control in self.controls.items()
            if isinstance(control, Choice) == choices
        }

    def _stage(self, values: dict[str, Any]) -> Stage:
        choices = self._settings(values, choices=True)
        key = tuple(choices.values())
        if key not in self._stages:
            opening = self._settings({}, choices=False)
            self._stages[key] = Stage(partial(self.scene, **choices), opening)
        return self._stages[key]


def _check(point: Point, sliders: list[str], panels: int) -> None:
    names = {point.x, point.y} - {None}
    if not names or not names <= set(sliders):
        raise ValueError(f"A Point's x and y must name sliders; there are {', '.join(sliders)}.")
    if point.panel not in range(panels):
        raise ValueError(f"A Point's panel must be from 0 to {panels - 1}; got {point.panel}.")


def _explain(error: BaseException) -> str:
    stopped = isinstance(error, KeyboardInterrupt)
    return "Stopped before it had finished." if stopped else describe(error)


def _blank(_figure: Any) -> Draw:
    return lambda: ""


def _jpeg(stage: Stage) -> bytes:
    jpeg = io.BytesIO()
    pixels(stage.canvas).save(jpeg, "JPEG", quality=85)  # It encodes many times sooner than PNG.
    return jpeg.getvalue()
