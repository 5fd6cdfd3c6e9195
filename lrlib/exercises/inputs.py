"""Random arguments for exercises, rounded so that a student can work them by hand."""

import numpy as np
from numpy.random import Generator

from lrlib.core import Array


def numbers(rng: Generator, *shape: int) -> Array:
    return rng.normal(0.2, 1.2, shape).round(1)


def probabilities(rng: Generator, n: int) -> Array:
    return rng.uniform(0.03, 0.97, n).round(2)


def positive(rng: Generator) -> float:
    """A value for C, λ or a step, but never 1, which would hide a confusion of x with 1/x."""
    return float(rng.choice([0.2, 0.4, 2.5, 4.0]))


def ratio(rng: Generator) -> float:
    """A value for ρ, but never 1/2, which would hide a confusion of ρ with 1 − ρ."""
    return float(rng.choice([0.2, 0.3, 0.7, 0.8]))


def labels(rng: Generator, n: int) -> np.ndarray:
    """Both classes, with fewer of class 1."""
    return rng.permutation(np.arange(n) < max(1, n // 3)) * 1


def model(rng: Generator, n: int, d: int) -> tuple[Array, float, Array]:
    """w, b and X."""
    return numbers(rng, d), float(rng.choice([-0.7, -0.3, 0.4, 0.9])), numbers(rng, n, d)


def problem(rng: Generator, n: int, d: int) -> tuple[Array, float, Array, np.ndarray]:
    """w, b, X and y."""
    return *model(rng, n, d), labels(rng, n)
