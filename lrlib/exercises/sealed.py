"""An exercise without its solution, as text that can travel in a homework notebook.

It holds the inputs, the right results and each mistake's results, and no code.
"""

import base64
import json
import textwrap
import zlib
from typing import Any

import numpy as np

from lrlib.exercises.cases import Arguments, Case, Function, solve
from lrlib.exercises.definition import Exercise, add


def seal(exercise: Exercise) -> str:
    ordinary = [case.arguments for case in exercise.ordinary_cases]
    try:
        content = _encode(
            {
                "name": exercise.name,
                "parameters": exercise.parameters,
                "hints": list(exercise.hints),
                "tolerance": exercise.tolerance,
                "library": list(exercise.library),
                "cases": [tuple(case) for case in exercise.cases],
                "mistakes": {
                    key: (message, [_outcome(mistake, given) for given in ordinary])
                    for key, (message, mistake) in exercise.mistakes.items()
                },
            }
        )
    except TypeError as error:
        raise ValueError(
            f"{exercise.name} cannot be handed out, because it takes or returns a {error}. "
            "Use numbers, strings and NumPy arrays, or tuples, lists and dicts of them."
        ) from None
    packed = base64.b64encode(zlib.compress(json.dumps(content).encode())).decode()
    return "\n".join(textwrap.wrap(packed, 96))


def unseal(text: str) -> None:
    """Add the sealed exercise to the catalogue, so that `check` and `hint` know it."""
    try:
        content = _decode(json.loads(zlib.decompress(base64.b64decode(text))))
    except (ValueError, zlib.error):
        raise ValueError("This cell was changed. Copy it from the original homework.") from None
    cases = [Case(*case) for case in content.pop("cases")]
    ordinary = [_key(case.arguments) for case in cases if not case.edge]
    content["mistakes"] = {
        key: (message, _replay(dict(zip(ordinary, outcomes, strict=True))))
        for key, (message, outcomes) in content["mistakes"].items()
    }
    add(Exercise(**content, make_cases=lambda: cases))


def _outcome(mistake: Function, arguments: Arguments) -> tuple[Any, str | None]:
    try:
        return solve(mistake, arguments), None
    except Exception as error:
        return None, str(error)


def _replay(outcomes: dict[str, tuple[Any, str | None]]) -> Function:
    def mistake(*arguments: Any) -> Any:
        value, error = outcomes[_key(arguments)]
        if error is not None:
            raise RuntimeError(error)
        return value

    return mistake


def _key(arguments: Arguments) -> str:
    return json.dumps(_encode(arguments))


def _encode(value: Any) -> Any:
    """As JSON that keeps types. Pickle would tie the homework to one version of NumPy."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        return {"array": [value.ravel().tolist(), value.dtype.str, value.shape]}
    if isinstance(value, np.generic):
        return _encode(value.item())
    if isinstance(value, dict):
        return {"dict": [_encode(pair) for pair in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": _encode(list(value))}
    if isinstance(value, list):
        return [_encode(item) for item in value]
    if value is None or isinstance(value, int | float | str):
        return value
    raise TypeError(type(value).__name__)


def _decode(value: Any) -> Any:
    match value:
        case {"array": [items, dtype, shape]}:
            return np.array(items, dtype).reshape(shape)
        case {"dict": pairs}:
            return dict(_decode(pairs))
        case {"tuple": items}:
            return tuple(_decode(items))
        case list():
            return [_decode(item) for item in value]
    return value
