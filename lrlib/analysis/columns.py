"""What a column holds: numbers, categories, or nothing that a model should learn from."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lrlib.analysis.display import listed
from lrlib.tables.values import is_number

ID_NAME = re.compile(
    r"(?i:(^|[\W_]|user|customer|client|patient|student|passenger|employee|subject)(uu)?id$)"
    r"|(?i:^id[\W_])|[a-z](Id|ID)$|编号|序号|学号"
)
NUMBERING = re.compile(r"(^|[\W_])(no|nr|number|row)\.?$|^(#|index|unnamed.*)$", re.IGNORECASE)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|(19|20)\d\d[-/][01]\d"
    rf"|(\d\d?[ -])?{MONTH}[ -](\d\d?,? )?\d\d(\d\d)?|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d)"
    r"([ t]\d\d?:\d\d.*)?|\d\d?:\d\d:\d\d.*"
)


def spelling(value: object) -> str:
    """The form in which "Yes", " yes" and "ＹＥＳ" are equal, as are 1, 1.0 and "1"."""
    return " ".join(unicodedata.normalize("NFKC", shown(value)).casefold().split())


def shown(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def holds_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def unify(column: pd.Series) -> pd.Series:
    """Write each value in its commonest spelling. Blank text becomes missing."""
    commonest: dict[str, Any] = {"": np.nan}
    unified = {
        value: commonest.setdefault(spelling(value), value.strip() if type(value) is str else value)
        for value in column.astype(object)
        .value_counts(sort=False)
        .sort_values(ascending=False, kind="stable")
        .index
    }
    return column.astype(object).map(unified)


def find(wanted: object, names: Iterable[Any], what: str) -> Any:
    """The name that the reader means, whatever its case, or an error with the nearest."""
    names = list(names)
    if wanted in names:
        return names[names.index(wanted)]
    spelt = {spelling(name): name for name in names}
    if spelling(wanted) in spelt:
        return spelt[spelling(wanted)]
    nearest = difflib.get_close_matches(spelling(wanted), spelt, n=1, cutoff=0.5)
    hint = f"Did you mean ‘{spelt[nearest[0]]}’?" if nearest else f"There are {listed(names, 20)}."
    raise ValueError(f"There is no {what} ‘{wanted}’. {hint}")


def why_unusable(column: pd.Series, alone: bool) -> str | None:
    """The reason to leave a column out. It never looks at the target, so nothing leaks.

    A column that is `alone` and counts 1, 2, 3... is more likely a dose than a row number.
    """
    values, name = column.dropna(), str(column.name)
    distinct = values.nunique()
    if distinct == 0:
        return "empty"
    if distinct == 1 and len(values) == len(column):
        return "constant"
    sample = [spelling(value) for value in values.iloc[:: len(values) // 200 + 1]]
    if column.dtype.kind in "Mm" or np.mean([bool(DATE.fullmatch(v)) for v in sample]) > 0.9:
        return "date or time"
    mostly_distinct = distinct > max(len(values) / 2, 10) or distinct == len(column)
    if holds_numbers(column) and (values % 1 != 0).any():
        return None
    if ID_NAME.search(name) and (mostly_distinct or distinct > 20):
        return "id"
    if holds_numbers(column):
        counts_up = values.iloc[0] in (0, 1) and (values.diff().iloc[1:] == 1).all()
        numbered = NUMBERING.search(name) and distinct == len(column) >= 20
        return "row number" if (counts_up and distinct > 5 and not alone) or numbered else None
    if not mostly_distinct:
        return None
    if 0.5 < np.mean([is_number(value) for value in sample]) < 1:
        return "numbers mixed with text"
    if np.mean([value.count(" ") for value in sample]) >= 1:
        return "free text"
    return "id" if distinct == len(values) else "too many different values"
