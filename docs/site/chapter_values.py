"""Run in a chapter's kernel: keep its arrays and numbers, as code that a browser can run.

The cells that make them may need pandas or scikit-learn, which the browser lacks.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

_LONGEST = 200_000  # characters of code for one value
_JUPYTERS_OWN = {"In", "Out", "exit", "quit", "get_ipython", "open"}


def save_values(names: dict[str, Any], folder: str) -> None:
    """Print, as JSON, the file that defines each name, or null if it has no such value."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    files: dict[str, str | None] = {}
    for name in sorted(names.keys() - _JUPYTERS_OWN):
        if name.startswith("_"):
            continue
        try:
            code = f"{name} = {as_code(names[name])}".encode()
        except ValueError:
            files[name] = None
        else:
            files[name] = file = f"{hashlib.sha256(code).hexdigest()[:16]}.txt"
            Path(folder, file).write_bytes(code)
    print(json.dumps(files))


def as_code(value: Any) -> str:
    """An expression that gives the value exactly, with `np` as its only import."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU" and value.size < _LONGEST:
        # A plain int is the size that indexes an array, which in a browser is 32 bits.
        kind = {"b": "bool", "f": "float", "U": "str"}.get(value.dtype.kind, "int")
        code = f"np.array({as_code(value.tolist())}, {kind})"
    elif isinstance(value, np.generic):
        code = as_code(value.item())
    elif type(value) is list:
        code = f"[{', '.join(map(as_code, value))}]"
    elif type(value) is tuple:
        code = f"tuple({as_code(list(value))})"
    elif type(value) is dict:
        code = f"dict({as_code(list(value.items()))})"
    elif isinstance(value, float) and not np.isfinite(value):
        code = f"float('{value}')"
    elif value is None or type(value) in (bool, int, float, str):
        code = repr(value)
    else:
        raise ValueError(f"A {type(value).__name__} is no plain value.")
    if len(code) > _LONGEST:
        raise ValueError("The value is too large.")
    return code
