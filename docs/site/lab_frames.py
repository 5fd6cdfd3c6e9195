"""Draw a lab for a page with no kernel: each scene once, and what moves for every combination.

A frame is clear wherever nothing moves. So it is small, and it also fits the phone's layout of the
scene, one panel at a time.
"""

import io
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox
from page_pictures import Picture, save_canvas, save_png
from phone_layout import stack_lab
from PIL import Image

from lrlib.labs import Choice, Lab, Point
from lrlib.labs.controls import Control
from lrlib.labs.stage import Stage
from lrlib.plots.canvas import drawing

_EDGE_COLORS, _AREA = 96, 200  # the colours for smooth edges, and the fewest pixels of an area


class Layout(NamedTuple):
    background: Picture
    panels: list[Bbox]  # as shares of the picture


class Scene(NamedTuple):
    wide: Layout
    narrow: Layout
    # For each Point, and for its x and y: how far along the panel each of that slider's stops is.
    places: list[dict[str, list[float]]]


class Frame(NamedTuple):
    scene: int
    address: str
    readout: str


class _ClearStage(Stage):
    def wipe(self) -> None:
        self.canvas.get_renderer().clear()


def draw_lab(
    lab: Lab, controls: dict[str, Control], folder: Path
) -> tuple[list[Scene], list[Frame]]:
    """The frames are in the order of `product` over the controls' values."""
    choices = [name for name, control in controls.items() if isinstance(control, Choice)]
    sliders = [name for name in controls if name not in choices]
    opening = {name: controls[name].start for name in sliders}
    scenes: list[Scene] = []
    frames: dict[tuple[Any, ...], Frame] = {}
    for chosen in _combinations(controls, choices):
        stage = _ClearStage(partial(lab.scene, **chosen), opening)
        wide = _layout(stage, folder)
        panels = stage.canvas.figure.axes
        places = [_places(point, panels[point.panel], controls) for point in lab.points]
        # A player changes fastest, since a lab keeps only the run that it plays.
        order = sorted(sliders, key=lambda name: getattr(controls[name], "player", False))
        for values in _combinations(controls, order):
            readout = stage.paint(values)
            key = tuple((chosen | values)[name] for name in controls)
            frames[key] = Frame(len(scenes), save_png(_clear_png(stage), folder), readout)
        with drawing():
            stack_lab(stage.canvas.figure)
            stage.canvas.draw()
        scenes.append(Scene(wide, _layout(stage, folder), places))
    return scenes, [frames[key] for key in product(*(c.values for c in controls.values()))]


def _combinations(controls: dict[str, Control], names: list[str]) -> list[dict[str, Any]]:
    values = product(*(controls[name].values for name in names))
    return [dict(zip(names, each, strict=True)) for each in values]


def _layout(stage: Stage, folder: Path) -> Layout:
    panels = [ax.get_position().frozen() for ax in stage.canvas.figure.axes]
    return Layout(save_canvas(stage.canvas, folder), panels)


def _places(point: Point, ax: Axes, controls: dict[str, Control]) -> dict[str, list[float]]:
    places = {}
    for axis, name in enumerate((point.x, point.y)):
        if name:
            spots = np.ones((len(controls[name].values), 2))
            spots[:, axis] = point.scale * np.array(controls[name].values)
            shares = (ax.transData - ax.transAxes).transform(spots)[:, axis]
            places["xy"[axis]] = shares.round(4).tolist()
    return places


def _clear_png(stage: Stage) -> bytes:
    """A PNG with a palette, which is made from the drawn pixels alone, for speed."""
    rgba = np.asarray(stage.canvas.buffer_rgba())
    drawn = np.flatnonzero(rgba[..., 3] > 0)
    ink = rgba.view(np.uint32).ravel()[drawn]
    colors, counts = np.unique(np.append(ink, np.uint32(0)), return_counts=True)
    row = Image.fromarray(colors.view(np.uint8).reshape(1, -1, 4)).quantize(_EDGE_COLORS)
    rough = np.array(row.convert("RGBA")).view(np.uint32).ravel()
    # Pillow would merge two pale tints, so a colour that fills an area stays exact. So does clear.
    commonest = np.argsort(-counts, kind="stable")[: 255 - _EDGE_COLORS]
    exact = np.append(commonest[counts[commonest] >= _AREA], 0)
    rough[exact] = colors[exact]
    palette, entries = np.unique(rough, return_inverse=True)
    numbers = np.zeros(rgba.shape[:2], np.uint8)
    numbers.ravel()[drawn] = entries[np.searchsorted(colors, ink)]
    frame, png = Image.fromarray(numbers), io.BytesIO()
    frame.putpalette(palette.tobytes(), "RGBA")
    frame.save(png, "PNG")
    return png.getvalue()
