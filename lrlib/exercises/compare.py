"""Comparing a student's value with the expected one, and showing both."""

from numbers import Real
from typing import Any

import numpy as np


def form_fault(value: Any, expected: Any, what: str = "The result") -> str | None:
    """How the value's type or shape differs from what is expected, if it does."""
    if value is None:
        return f"{what} is None. Is a `return` missing?"
    if isinstance(expected, tuple | list):
        if not isinstance(value, tuple | list) or len(value) != len(expected):
            got = f"it has {len(value)}" if isinstance(value, tuple | list) else "it is one value"
            return f"{what} should be a {type(expected).__name__} of {len(expected)}, but {got}."
        pairs = enumerate(zip(value, expected, strict=True))
        faults = (form_fault(v, e, f"Item {i} of {what.lower()}") for i, (v, e) in pairs)
        return next(filter(None, faults), None)
    numbers = _numbers(value)
    if numbers is None:
        return f"{what} should be {_form(np.shape(expected))}, but it is a {type(value).__name__}."
    if numbers.shape != np.shape(expected):
        return f"{what} should be {_form(np.shape(expected))}, but it is {_form(numbers.shape)}."
    return None


def value_fault(value: Any, expected: Any, tolerance: float) -> str:
    """What can be said of a wrong value that has the right form."""
    yours, right = flat(value), flat(expected)
    if not np.isfinite(yours).all():
        return (
            "The result holds NaN or infinity. Look for a division by 0, a logarithm of 0 or less, "
            "an exp that overflows, or steps that are too long."
        )
    if np.allclose(yours, right, rtol=0.03, atol=0.003 * np.abs(right).max()):
        return "Close, but not close enough. Does a loop stop too soon, or is something rounded?"
    if isinstance(expected, tuple):
        wrong = [i for i, item in enumerate(expected) if not same(value[i], item, tolerance)]
        if len(wrong) == 1 < len(expected):
            fault = value_fault(value[wrong[0]], expected[wrong[0]], tolerance)
            return f"Only item {wrong[0]} of the result is wrong. {fault}"
    ratios = yours[right != 0] / right[right != 0]
    if len(ratios) > 1 and ratios[0] and np.allclose(ratios, ratios[0]):
        return (
            f"Yours is {ratios[0]:.4g} times the expected value. Look for a missing factor, "
            "or missing brackets: a / b * c multiplies by c."
        )
    return "The values differ. Follow your code on this input, line by line."


def same(value: Any, expected: Any, tolerance: float) -> bool:
    if form_fault(value, expected):
        return False
    # The absolute allowance is for exact zeros; it must not let a tiny likelihood pass as 0.
    allowance = tolerance if tolerance > 1e-7 else 1e-12
    return np.allclose(flat(value), flat(expected), tolerance, allowance, equal_nan=True)


def flat(value: Any) -> np.ndarray:
    """All the numbers in a value of the right form."""
    if isinstance(value, tuple | list) and value:
        return np.concatenate([flat(item) for item in value])
    return np.asarray(value, dtype=float).ravel()


def show(value: Any) -> str:
    """A short, rounded form of the value."""
    if isinstance(value, np.ndarray):
        return np.array2string(
            value, separator=", ", threshold=16, edgeitems=3, formatter={"float_kind": show}
        )
    if isinstance(value, tuple | list):
        items = [show(item) for item in value[:5]] + ["..."] * (len(value) > 5)
        if isinstance(value, tuple):
            return f"({', '.join(items)})"
        return "[" + (",\n " if sum(map(len, items)) > 60 else ", ").join(items) + "]"
    if isinstance(value, float | np.floating):
        return f"{value:.7g}"
    if callable(value):
        return value.__doc__ or "a function"
    return (str(value) if isinstance(value, np.generic) else repr(value))[:200]


def _numbers(value: Any) -> np.ndarray | None:
    try:
        array = np.asarray(value)
    except (ValueError, TypeError):
        return None
    real = array.dtype.kind in "biuf" or all(isinstance(item, Real) for item in array.flat)
    return array if real else None


def _form(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "one number"
