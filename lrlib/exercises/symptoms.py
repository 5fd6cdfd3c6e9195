"""What can be said of a wrong answer whose cause is not known."""

import numpy as np

from lrlib.exercises.compare import flat, form_fault, same
from lrlib.exercises.feedback import Finding
from lrlib.exercises.running import Run
from lrlib.exercises.slips import SLIPS

# NumPy's commonest errors, whose own wording does not help a beginner.
_ADVICE = {
    "truth value of an array": Finding(
        "array-as-condition",
        "`if`, `and`, `0 < p < 1` and Python's own `max` need single numbers. "
        "For arrays, use np.where, `(...) & (...)`, np.maximum or np.max.",
    ),
    "bitwise_and": Finding(None, "`&` joins True and False. Put brackets round each comparison."),
    "bitwise_xor": Finding("caret-for-power", SLIPS["caret-for-power"][0]),
    "matmul": Finding(None, "The shapes on the two sides of `@` do not fit. Print their .shape."),
    "not aligned": Finding(None, "The two shapes given to dot do not fit. Print their .shape."),
    "not be broadcast": Finding(None, "Two arrays' shapes do not fit. Print their .shape."),
    "converted to Python scalars": Finding(
        "array-as-number",
        "An array was used where one number is needed. float(), int() and the math module take "
        "single numbers; np.exp and np.log take arrays.",
    ),
}
_DIFFERENT = Finding(None, "The values differ. Follow your code on this input, line by line.")
_TIMES_LENGTH = (
    "Yours is the expected value times the length of an input. A sum in place of a mean does that."
)
_OVER_LENGTH = (
    "Yours is the expected value divided by the length of an input. A mean in place of a sum does "
    "that, and so does dividing twice."
)


def describe_symptom(failed: Run, runs: list[Run], tolerance: float) -> Finding:
    if failed.error:
        advice = (found for sign, found in _ADVICE.items() if sign in str(failed.error))
        mistake, text, _ = next(advice, Finding(None, ""))
        raised = f"Your function raised {type(failed.error).__name__}."
        return Finding(mistake, f"{raised} {text}".rstrip())
    expected = failed.case.expected
    if fault := form_fault(failed.value, expected):
        return Finding(None, fault)
    if not np.isfinite(flat(failed.value, expected)).all():
        return Finding(
            None,
            "The result holds NaN or infinity. These come from a division by 0, a logarithm of 0 "
            "or less, or a number that grows too large.",
        )
    if any(each.error or form_fault(each.value, each.case.expected) for each in runs):
        return _DIFFERENT
    if isinstance(expected, tuple) and len(expected) > 1:
        wrong = {
            i
            for each in runs
            for i, (item, right) in enumerate(zip(each.value, each.case.expected, strict=True))
            if not same(item, right, tolerance)
        }
        if len(wrong) == 1:
            (i,) = wrong
            pairs = [(list(each.value)[i], each.case.expected[i]) for each in runs]
            mistake, text, _ = _pattern(pairs, runs)
            return Finding(mistake, f"Only item {i} of the result is wrong. {text}")
    return _pattern([(each.value, each.case.expected) for each in runs], runs)


def _pattern(pairs: list[tuple[object, object]], runs: list[Run]) -> Finding:
    """A relation between the student's values and the right ones that holds on every input."""
    yours = [flat(value, expected) for value, expected in pairs]
    right = [flat(expected) for _, expected in pairs]
    if not all(part.size for part in right):
        return _DIFFERENT

    def scaled_by(factors: list[float]) -> bool:
        return all(same(a, k * b, 1e-7) for a, b, k in zip(yours, right, factors, strict=True))

    shapes = ([getattr(given, "shape", ()) for given in each.case.arguments] for each in runs)
    for lengths in zip(*shapes, strict=True):
        rows = [float(shape[0]) for shape in lengths if shape]
        if len(rows) == len(runs) and len(set(rows)) > 1:
            if scaled_by(rows):
                return Finding("times-length", _TIMES_LENGTH)
            if scaled_by([1 / count for count in rows]):
                return Finding("over-length", _OVER_LENGTH)
    if scaled_by([-1.0] * len(runs)):
        return Finding("sign", "Yours has the right size, but the opposite sign.")
    largest = np.abs(right[0]).argmax()
    factor = yours[0][largest] / right[0][largest]
    if abs(factor - 1) > 1e-3 and factor and scaled_by([factor] * len(runs)):
        return Finding(
            "constant-factor", f"On every input, yours is {factor:.4g} times the expected value."
        )
    if all(
        np.abs(a - b).max() <= 0.01 * np.abs(b).max() for a, b in zip(yours, right, strict=True)
    ):
        return Finding(None, "Close, but not close enough. Compare the later digits.")
    return _DIFFERENT
