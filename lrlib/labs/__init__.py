"""The course's labs, and the parts for making another."""

from lrlib.labs.controls import Choice, Slider, linear, logarithmic, player
from lrlib.labs.lab import Lab

__all__ = ["Choice", "Lab", "Slider", "linear", "logarithmic", "player"]
