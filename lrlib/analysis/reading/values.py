"""Give each column its type, by what it holds itself: numbers, dates or text."""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from lrlib.analysis.wording import counted, find, shown

MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
# These are missing among numbers, and categories among words.
NO_NUMBER = {"-", "--", "–", "—", ".", "none", "unknown", "missing"}
MEASURED = 10  # different numbers, beyond which a column is no list of categories
UNIT = re.compile(r"[$€£¥%]")
# Accountants write −500 as (500) or 500-.
LOSS = re.compile(r"^(?:\( *(.+?) *\)|(.*\d[\d.,]\d*)-)$")
MARKS = {
    mark: re.compile(
        rf"[+-]?(([0-9]+|[1-9][0-9]{{0,2}}([{group} '][0-9]{{3}})+)([{mark}][0-9]*)?"
        rf"|[{mark}][0-9]+)(e[+-]?[0-9]+)?|[+-]?inf(inity)?",
        re.IGNORECASE | re.ASCII,
    )
    for mark, group in (".,", ",.")
}


def is_missing(cell: object) -> bool:
    return str(cell).lower() in MISSING


def is_placeholder(cell: object) -> bool:
    return is_missing(cell) or str(cell).lower() in NO_NUMBER


def is_number(cell: object) -> bool:
    return not all(np.isnan(to_number(cell, mark)) for mark in MARKS)


def to_number(cell: Any, mark: str = ".") -> float:
    """NaN if it is none. A workbook's own numbers have no decimal mark to misread."""
    if not isinstance(cell, str):
        return (
            float(cell) if pd.api.types.is_float(cell) or pd.api.types.is_integer(cell) else np.nan
        )
    if not MARKS[mark].fullmatch(cell):
        cell = UNIT.sub("", unicodedata.normalize("NFKC", cell)).replace("−", "-").strip()
        cell = LOSS.sub(r"-\1\2", cell)
        if not MARKS[mark].fullmatch(cell):
            return np.nan
    ungrouped = cell.replace("," if mark == "." else ".", "").replace(" ", "").replace("'", "")
    return float(ungrouped.replace(",", "."))


def convert(
    cells: pd.DataFrame,
    sep: str | None,
    decimal: str | None,
    numbers: list[str],
    text: list[str],
    notes: list[str],
) -> pd.DataFrame:
    """`numbers` and `text` are the columns whose type the reader has named."""
    if decimal not in (None, *MARKS):
        raise ValueError(f"The decimal mark must be '.' or ',', not {decimal!r}.")
    numbers, text = ([find(name, cells) for name in names] for names in (numbers, text))
    cells = pd.DataFrame({n: c if n in text else _without_unit(c, notes) for n, c in cells.items()})
    marked = {name: _marked_numbers(column) for name, column in cells.items()}
    in_file = set().union(*map(_proven_marks, marked.values()))
    columns = {}
    for name, column in cells.items():
        mark = decimal or _mark(marked[name], sep, in_file)
        values = None if name in text else _as_numbers(column, mark or ".", name in numbers, notes)
        either_way = (is_number(cell) or is_placeholder(cell) for cell in column)
        if mark is None and name not in text and (values is not None or all(either_way)):
            raise ValueError(
                f"In column {name!r}, the mark in {marked[name][0]} may be a decimal mark, or "
                "set off thousands. Name the decimal mark: --decimal . or --decimal , "
                "(decimal='.' or decimal=',')."
            )
        columns[name] = _as_written(column) if values is None else values
    return pd.DataFrame(columns)


def _without_unit(column: pd.Series, notes: list[str]) -> pd.Series:
    """From "72 kg" to "72", if many different cells all have that one unit."""
    first = next((cell for cell in column if not is_placeholder(cell)), "")
    if not (found := re.fullmatch(r"[-\d.,]+ ?([^\W\d][^\d]{0,7})", str(first))):
        return column
    bare = {
        c: str(c).removesuffix(found[1]).strip() for c in column.unique() if not is_placeholder(c)
    }
    if len(bare) <= MEASURED or not all(v != c and is_number(v) for c, v in bare.items()):
        return column
    notes.append(f"Read column {column.name!r} as numbers, without the unit {found[1]}.")
    return column.map(lambda cell: bare.get(cell, cell)).astype(object)


def _marked_numbers(column: pd.Series) -> list[str]:
    """Some of the column's numbers that are written with a point or a comma."""
    marked = (c for c in column.unique() if isinstance(c, str) and ("." in c or "," in c))
    return [cell for cell in islice(marked, 200) if is_number(cell)]


def _proven_marks(marked: list[str]) -> set[str]:
    """1,5 and 1.234,5 prove a decimal comma, and $1,234 a point. 1,234 proves nothing."""
    proven = {
        mark
        for mark, other in (".,", ",.")
        if any(np.isnan(to_number(number, other)) for number in marked)
    }
    return proven or {"." for number in marked if re.search(r"[$£¥].*,", number)}


def _mark(marked: list[str], sep: str | None, in_file: set[str]) -> str | None:
    """The column's decimal mark, or None if there is doubt.

    Other columns never set it. They can only confirm what the separator implies, or cast doubt.
    """
    if proven := _proven_marks(marked):
        return proven.pop() if len(proven) == 1 else None
    if any("," in number for number in marked):
        return "." if sep == "," and in_file == {"."} else None
    return "." if not marked or (sep != ";" and "," not in in_file) else None


def _as_numbers(column: pd.Series, mark: str, asked: bool, notes: list[str]) -> pd.Series | None:
    """The column's numbers, or None if it holds text."""
    codes, cells = pd.factorize(column.to_numpy())  # Each distinct cell is looked at once.
    numbers = _to_numbers(cells, mark)
    parsed = ~np.isnan(numbers)
    words = ~parsed
    words[words] = [not is_placeholder(cell) for cell in cells[words]]
    slips = column[words[codes]]
    written = [cell for cell in cells[parsed] if isinstance(cell, str)]
    units = sorted(set(UNIT.findall("".join(written))))
    is_code = all(map(str.isdigit, written)) and any(
        len(cell) > 15 or (len(cell) > 3 and cell[0] == "0") for cell in written
    )
    odd = slips.index[:1].tolist()
    if units == ["%"]:  # beside 12%, is 0.12 the same, or a hundredth of it?
        bare = parsed & (numbers != 0) & np.array(["%" not in str(cell) for cell in cells])
        odd += column.index[bare[codes]][:1].tolist()
    if not asked:
        # "3+" beside 0, 1 and 2 is a category. Beside many measurements it may be a slip.
        categories = len(slips) and (
            parsed.sum() <= MEASURED or len(slips) > parsed[codes].sum() / 10
        )
        if (
            categories
            or is_code
            or len(units) > 1
            or not (parsed.any() or all(map(is_missing, cells)))
        ):
            return None
        if odd:
            name = repr(column.name)
            raise ValueError(
                f"Column {name} holds numbers such as {shown(cells[parsed][0])}, but line {odd[0]} "
                f"has {shown(column[odd[0]])[:40]!r}. Fix the file, or use --numbers {name} "
                f"(numbers=[{name}]) to take words as missing and drop signs, or --text {name} "
                f"(text=[{name}]) to keep all as written."
            )
    if units:
        notes.append(f"Read column {column.name!r} as numbers, without the sign {units[0]}.")
    if len(slips):
        notes.append(f"In column {column.name!r}, words count as missing ({counted(len(slips))}).")
    whole = (np.abs(numbers) < 2**53).all() and (numbers % 1 == 0).all()
    return pd.Series(numbers[codes], column.index, dtype=np.int64 if whole else float)


def _to_numbers(cells: np.ndarray, mark: str) -> np.ndarray:
    with suppress(ValueError, TypeError):  # Python's own parser is many times quicker,
        if mark == "." and "_" not in "".join(cells):  # but would read 2024_01 as a number.
            return np.where(cells == "", "nan", cells).astype(float)
    return np.array([to_number(cell, mark) for cell in cells])


def _as_written(column: pd.Series) -> pd.Series:
    codes, cells = pd.factorize(column.to_numpy())
    if all(isinstance(cell, date) or cell == "" for cell in cells):
        return pd.to_datetime(column, errors="coerce")
    text = [np.nan if is_missing(c) else unicodedata.normalize("NFC", shown(c)) for c in cells]
    return pd.Series(np.array(text, dtype=object)[codes], column.index)
