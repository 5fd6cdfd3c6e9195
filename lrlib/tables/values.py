"""Turn columns of text into numbers, words and missing values."""

import re
import unicodedata
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd

MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
NO_NUMBER = {"-", "--", "–", "—", ".", "none"}  # missing among numbers, categories among words
UNIT = re.compile(r"[$€£¥%]")
NUMBER = {
    mark: re.compile(
        rf"[+-]?(([0-9]+|[1-9][0-9]{{0,2}}([{group} '][0-9]{{3}})+)([{mark}][0-9]*)?"
        rf"|[{mark}][0-9]+)(e[+-]?[0-9]+)?|[+-]?inf(inity)?",
        re.IGNORECASE | re.ASCII,
    )
    for mark, group in (".,", ",.")
}


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(_bare(cell)) for pattern in NUMBER.values())


def convert(
    cells: pd.DataFrame, sep: str | None, decimal: str | None, notes: list[str]
) -> pd.DataFrame:
    """Give each column its type. `sep` is None for a workbook."""
    if decimal not in (None, *NUMBER):
        raise ValueError(f"The decimal mark must be '.' or ',', not {decimal!r}.")
    proven = {name: _proven_mark(column) for name, column in cells.items()}
    elsewhere = set(filter(None, proven.values()))
    columns = {}
    for name, column in cells.items():
        mark = decimal or proven[name] or _likely_mark(column, sep, elsewhere)
        columns[name] = _convert_column(column, mark, notes)
    return pd.DataFrame(columns)


def _bare(cell: str) -> str:
    """Without a currency or percent sign, and with full-width digits made ordinary."""
    return UNIT.sub("", unicodedata.normalize("NFKC", cell)).replace("−", "-").strip()


def _marked_numbers(column: pd.Series) -> list[str]:
    """Some of the column's numbers that hold a point or a comma."""
    marked = (cell for cell in column.unique() if "." in cell or "," in cell)
    return [_bare(cell) for cell in islice(marked, 200) if is_number(cell)]


def _proven_mark(column: pd.Series) -> str | None:
    """1,5 and 1.234,5 prove a decimal comma. 1,234 proves nothing."""
    numbers = _marked_numbers(column)
    points, commas = (sum(bool(NUMBER[mark].fullmatch(n)) for n in numbers) for mark in ".,")
    return None if points == commas else "." if points > commas else ","


def _likely_mark(column: pd.Series, sep: str | None, elsewhere: set[str]) -> str:
    """Settle 1,234 or 1.234 by the file's other columns or its separator, or else ask."""
    numbers = _marked_numbers(column)
    has_comma = any("," in number for number in numbers)
    if not numbers or (sep in (",", None) and not has_comma):
        return "."
    if len(elsewhere) == 1:
        return min(elsewhere)
    if not elsewhere and (sep == "," or (sep != ";" and not has_comma)):
        return "."
    raise ValueError(
        f"In column {column.name!r}, {numbers[0]} may be a decimal or a number in the thousands. "
        "Name the decimal mark: --decimal . or --decimal , (decimal=)."
    )


def _convert_column(column: pd.Series, mark: str, notes: list[str]) -> pd.Series:
    codes, cells = pd.factorize(column.to_numpy())  # Each distinct cell is looked at once.
    numbers = _to_numbers(cells, mark)
    parsed = ~np.isnan(numbers)
    words = np.zeros(len(cells), dtype=bool)
    words[~parsed] = [not is_missing(c) and c.lower() not in NO_NUMBER for c in cells[~parsed]]

    # A few slips among measurements do not make them categories; "3+" beside 0, 1 and 2 does.
    slips = column[words[codes]]
    few_slips = parsed.sum() > 10 and len(slips) <= 0.1 * parsed[codes].sum()
    numeric = (parsed.any() and (slips.empty or few_slips)) or all(map(is_missing, cells))
    units = sorted(set(UNIT.findall("".join(cells[parsed]))))
    is_code = all(map(str.isdigit, cells[parsed])) and any(
        len(c) > 15 or (len(c) > 3 and c[0] == "0") for c in cells[parsed]
    )
    if not numeric or is_code or len(units) > 1:
        text = [np.nan if is_missing(c) else unicodedata.normalize("NFC", c) for c in cells]
        return pd.Series(np.array(text, dtype=object)[codes], column.index)

    if units:
        notes.append(f"Read column {column.name!r} as numbers, without the sign {units[0]}.")
    if mark == "." and "," in "".join(cells[parsed]):
        notes.append(f"In column {column.name!r}, commas mark thousands. See --decimal (decimal=).")
    if not slips.empty:
        notes.append(
            f"Column {column.name!r} holds numbers, so {len(slips)} other value(s) count as "
            f"missing, the first being {slips.iloc[0][:40]!r} on line {slips.index[0]}."
        )
    whole = (np.abs(numbers) < 2**53).all() and (numbers % 1 == 0).all()
    return pd.Series(numbers[codes], column.index, dtype=np.int64 if whole else float)


def _to_numbers(cells: np.ndarray, mark: str) -> np.ndarray:
    if mark == "." and "_" not in "".join(cells):  # Python would read 2024_01 as a number.
        with suppress(ValueError):
            return np.where(cells == "", "nan", cells).astype(float)  # many times quicker
    return np.array([_to_number(cell, mark) for cell in cells])


def _to_number(cell: str, mark: str) -> float:
    if not (NUMBER[mark].fullmatch(cell) or NUMBER[mark].fullmatch(cell := _bare(cell))):
        return np.nan
    ungrouped = cell.replace("," if mark == "." else ".", "").replace(" ", "").replace("'", "")
    return float(ungrouped.replace(",", "."))
