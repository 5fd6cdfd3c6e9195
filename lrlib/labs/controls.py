"""What the reader can change in a lab."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Control:
    """A label, the values on offer, the opening one, and a format for showing them."""

    label: str
    values: Sequence[Any]
    start: Any
    format: str = "{:g}"

    def __post_init__(self) -> None:
        if self.start not in self.values:
            raise ValueError(f"{self.label} cannot start at {self.start!r}: not one of its values.")

    def text(self, value: Any) -> str:
        return self.format.format(value)


@dataclass(frozen=True)
class Slider(Control):
    """Moves what is drawn, and leaves the axes alone. `player` adds a play button."""

    player: bool = False


@dataclass(frozen=True)
class Choice(Control):
    """Buttons that pick a scene. Each scene has its own axes and background."""

    format: str = "{}"


def linear(label: str, low: float, high: float, step: float, start: float) -> Slider:
    """A slider in equal steps."""
    values = np.round(np.arange(low, high + step / 2, step), 10) + 0  # + 0 turns −0 into 0
    return Slider(label, values.tolist(), start)


def logarithmic(label: str, low: float, high: float, start: float, per_decade: int = 10) -> Slider:
    """A slider in equal ratios, rounded to two digits."""
    count = round(np.log10(high / low) * per_decade) + 1
    values = np.array([float(f"{value:.2g}") for value in np.geomspace(low, high, count)])
    values[np.abs(np.log(values / start)).argmin()] = start
    return Slider(label, np.unique(values).tolist(), start, "{:,g}")


def player(label: str, last: int, start: int) -> Slider:
    """A slider over 0, 1, …, last, with a play button."""
    return Slider(label, range(last + 1), start, player=True)
