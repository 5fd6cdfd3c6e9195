"""What a column holds. The target plays no part in deciding it, so nothing leaks."""

import re
from enum import Enum

import numpy as np
import pandas as pd

from lrlib.analysis.reading.values import is_number
from lrlib.analysis.wording import spelling

MANY = 20  # values, beyond which they may name people or things rather than sort them
ODD = 4  # ties expected, and none found: chance does that once in 50 times
ID_NAME = re.compile(
    r"(?i:(^|[\W_]|user|customer|client|patient|student|passenger|employee|subject)(uu)?id$)"
    r"|(?i:^id[\W_])|[a-z](Id|ID)$|编号|序号|学号"
)
MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|(nov|dec)(ember)?)\.?"
)
DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|(19|20)\d\d[-/][01]\d"
    rf"|(\d\d?[ -])?{MONTH}[ -](\d\d?,? )?\d\d(\d\d)?|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d)"
    r"([ t]\d\d?:\d\d.*)?|\d\d?:\d\d:\d\d.*"
)
DATE_NAME = re.compile(
    r"(?i:(^|(?<!to)[\W_])(date(time)?|birthdate|dob|timestamp|datum|fecha)($|[\W_\d])|_at$)"
    r"|[a-z](?<!To)Date|^[dD]ate[A-Z]|日期"  # "sales to date" is no date
)
# As numbers, dates are a spreadsheet's days since 1900, or seconds or milliseconds since 1970.
SERIALS = (3_000, 60_000), (3e8, 3e9), (3e11, 3e12)

Kind = Enum("Kind", "NUMBER CATEGORY EMPTY CONSTANT DATE ROW_NUMBER ID TEXT MIXED")


def holds_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def called_id(name: object) -> bool:
    return bool(ID_NAME.search(str(name)))


def kind_of(column: pd.Series) -> Kind:
    values = column.dropna()
    distinct = values.drop_duplicates()
    if len(distinct) == 0:
        return Kind.EMPTY
    if len(distinct) == 1 and len(values) == len(column):
        return Kind.CONSTANT
    sample = [spelling(value) for value in distinct.iloc[:: len(distinct) // 200 + 1]]
    written_dates = np.mean([bool(DATE.fullmatch(v)) for v in sample]) > 0.5
    if column.dtype.kind in "Mm" or written_dates or _serial_dates(distinct):
        return Kind.DATE
    mostly_distinct = len(distinct) > max(len(values) / 2, 10) or len(distinct) == len(column)
    # Nothing in a whole number shows whether it counts or names. There the name settles it.
    named = called_id(column.name) and (mostly_distinct or len(distinct) > MANY / 2)
    if holds_numbers(column):
        if (values % 1 != 0).any():
            return Kind.NUMBER
        return Kind.ROW_NUMBER if _counts_rows(values) else Kind.ID if named else Kind.NUMBER
    if named or not mostly_distinct:
        return Kind.ID if named else Kind.CATEGORY
    if np.mean([value.count(" ") for value in sample]) >= 1:
        return Kind.TEXT
    mixed = np.mean(list(map(is_number, sample))) > 0.9 and not all(map(str.isdigit, sample))
    return Kind.MIXED if mixed else Kind.ID


def could_be_labels(column: pd.Series) -> bool:
    """Text, or serial numbers: values that may name things, rather than measure them."""
    if not holds_numbers(column):
        return True
    values = column.dropna()
    serial = values.is_monotonic_increasing or np.ptp(values) < 2 * values.nunique()
    return bool(serial and (values % 1 == 0).all())


def missing_ties(column: pd.Series) -> float:
    """How many times more ties a measurement in whole numbers would have, in so narrow a range."""
    values = column.dropna()
    n, span = values.nunique(), values.max() - values.min() + 1
    return float(n * (n - 1) / (2 * span) / (len(values) - n + 1) * (values % 1 == 0).all())


def _serial_dates(values: pd.Series) -> bool:
    """45,000 may be a day in 2023, or a salary. So the name must say so too."""
    called_date = holds_numbers(values) and DATE_NAME.search(str(values.name))
    return bool(called_date) and any(values.between(*ends).mean() > 0.9 for ends in SERIALS)


def _counts_rows(values: pd.Series) -> bool:
    if values.is_monotonic_increasing or values.is_monotonic_decreasing:
        steps_of_one = values.is_unique and values.diff().abs().median() == 1
        return missing_ties(values) > ODD or (steps_of_one and len(values) > 5)
    dense = np.ptp(values) < 2 * len(values)  # The rows were shuffled, and perhaps sampled.
    mostly_distinct = values.nunique() > 0.9 * len(values)
    return mostly_distinct and missing_ties(values) > (ODD if dense else 5 * ODD)


def unify(column: pd.Series, is_target: bool = False) -> pd.Series:
    """Strip spaces, and write each value in its commonest case, unless case may mean something."""
    counts = column.astype(object).value_counts(sort=False)
    counts = counts.sort_values(ascending=False, kind="stable")
    stripped = {v: " ".join(v.split()) or np.nan if type(v) is str else v for v in counts.index}
    commonest: dict[str, object] = {}
    merged = {v: commonest.setdefault(spelling(v), stripped[v]) for v in stripped}
    changed = [v for v in merged if spelling(v) and merged[v] != stripped[v]]
    varies = len(commonest.keys() - {""}) > 1
    # "Yes" and "yes" are one word, but AA, Aa and aa are three genotypes.
    words = any(len(set(spelling(v))) > 2 for v in changed)
    slips = counts[changed].sum() < 0.05 * counts.sum()
    merge = (words or varies) if is_target else (varies and (words or slips))
    return column.astype(object).map(merged if merge else stripped)
