"""Find what the text round a lab asks for, and the site's controls cannot reach.

In "w = 2" the number counts for w alone. Any other number counts for each control that its sentence
names and that has this value. A sentence that names none is about the same ones as the last.
"""

import re
import unicodedata
from collections.abc import Iterator

from lrlib.labs import Lab, Slider
from lrlib.labs.controls import Cloud, Control

_COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SYMBOLS = {"learning_rate": "eta"}
_NUMBER = re.compile(
    r"((?:\w+ ?(?:=|≈|approx) ?)*)(?<![\w.])(?<![Nn]otebook )(-?\d+(?:,\d{3})*(?:\.\d+)?)"
)


def out_of_reach(text: str, lab: Lab, offered: dict[str, Control]) -> list[str]:
    return list(dict.fromkeys(_faults(_plain(text), lab, offered)))


def _faults(text: str, lab: Lab, offered: dict[str, Control]) -> Iterator[str]:
    for name, control in lab.controls.items():
        dragged = _says(text, "drag") and any(name in (p.x, p.y) for p in lab.points)
        if len(offered[name].values) == 1 and (dragged or _names(text, name, control)):
            yield f"moving {control.label}"
        if not isinstance(control, Slider):
            for value in control.values:
                if _says(text, control.text(value)) and value not in offered[name].values:
                    yield f"{control.label} = {control.text(value)}"
        edited = set(offered[name].values) - set(control.values)
        if isinstance(control, Cloud) and _says(text, "add") and not edited:
            yield "adding points"
    named = [lab.main]
    for sentence in re.split(r"(?<=[.?!])\s+", text):
        named = [name for name, c in lab.controls.items() if _names(sentence, name, c)] or named
        for subject, number in _numbers(sentence):
            for name in named:
                control = lab.controls[name]
                meant = not subject or _names(subject, name, control)
                if meant and number in control.values and number not in offered[name].values:
                    yield f"{control.label} = {number:g}"


def _plain(text: str) -> str:
    """Without markup, so that $w_1$, `w1` and w₁ are all the same."""
    return re.sub(r"[$*`_\\{}]", "", unicodedata.normalize("NFKC", text)).replace("−", "-")


def _says(text: str, word: str) -> bool:
    case = re.IGNORECASE if len(word) > 1 else re.NOFLAG
    return bool(re.search(rf"\b{re.escape(_plain(word))}s?\b", text, case))


def _names(text: str, name: str, control: Control) -> bool:
    """By its label, its name in the code or its symbol. "The rate" will do for learning_rate."""
    words = control.label, name, name.removeprefix("learning_"), _SYMBOLS.get(name, name)
    return any(_says(text, word) for word in words)


def _numbers(sentence: str) -> list[tuple[str, float]]:
    """Each number, after what it is said to equal, if anything."""
    written = [(left, float(n.replace(",", ""))) for left, n in _NUMBER.findall(sentence)]
    return written + [("", count) for count, word in enumerate(_COUNTS) if _says(sentence, word)]
