"""Find the header and the body among a file's rows, and check that they line up."""

import re
import unicodedata
from itertools import zip_longest
from statistics import mode

import pandas as pd

from lrlib.tables.files import Row, Rows
from lrlib.tables.values import is_missing, is_number

SAMPLE = 200  # rows that are enough to tell names from values
TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|合计|总计)\s*:?", re.IGNORECASE)


def arrange(
    rows: Rows, header: bool | None, skip: int | None, sep: str | None, fill: bool, notes: list[str]
) -> pd.DataFrame:
    """Return the body as a table of text, indexed by line number."""
    lines = [line for line in rows if line > (skip or 0)]
    if not lines:
        raise ValueError("The file holds no rows.")
    sample = [rows[line] for line in lines[:SAMPLE]]

    def set_aside(line: int, what: str) -> None:
        lines.remove(line)
        notes.append(f"Skipped line {line}, {what}: {' '.join(_filled(rows[line]))[:60]!r}.")

    names: Row = ()
    if header is not False:
        start = _find_header(sample, lines) if skip is None else 0
        for line in lines[:start]:
            set_aside(line, "above the header")
        names, *below = sample[start:]
        if header is None and _looks_like_data(names, below):
            raise ValueError(
                f"Line {lines[0]} looks like data, so the file seems to have no header. Use "
                "--no-header (header=False) to call the columns column_1, column_2 and so on, or "
                "--header (header=True) if that line does hold the names."
            )
        del lines[0]
        if below and _looks_like_names(below[0], below[1:]):
            set_aside(lines[0], "which looks like units or a second header")
        for line in [line for line in lines if rows[line] == names and not header]:
            set_aside(line, "a repeat of the header")
    if lines and _is_total(rows[lines[-1]], sample):
        set_aside(lines[-1], "a row of totals")
    if not lines:
        raise ValueError("The file has a header but no rows of data.")

    if sep is not None:  # A workbook's cells cannot shift.
        _check_lengths({line: rows[line] for line in lines}, names, fill)
    blank = ("",) * max(len(names), *(len(rows[line]) for line in lines))
    body = pd.DataFrame([rows[i] + blank[len(rows[i]) :] for i in lines], lines, dtype=object)
    return _name_columns(body, names, notes)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _extent(row: Row) -> int:
    """The length of a row without its trailing empty cells."""
    return max((place for place, cell in enumerate(row, start=1) if cell), default=0)


def _find_header(sample: list[Row], lines: list[int]) -> int:
    """Pass over titles, which fill few cells, and over group names above the real names."""
    usual = mode(len(_filled(row)) for row in reversed(sample))
    start = next(i for i, row in enumerate(sample) if len(_filled(row)) > usual / 2)
    for i in range(start + 1, min(start + 20, len(sample))):
        if any(map(is_number, sample[i])) and len(_filled(sample[i])) >= usual:
            break
        after_blank_line = lines[i] > lines[i - 1] + 1  # which settles a tie
        fuller = len(_filled(sample[i])) + after_blank_line > len(_filled(sample[start]))
        if fuller and _looks_like_names(sample[i], sample[i + 1 :]):
            return i
    return start


def _compare(row: Row, below: list[Row]) -> tuple[int, int, int]:
    """Count the row's numbers, its words that recur below, and its words above numbers."""
    numbers = recurring = labels = 0
    body = [other for other in below if other != row]
    for cell, column in zip(row, zip_longest(*body, fillvalue=""), strict=False):
        values = [value for value in column if not is_missing(value)]
        if is_number(cell):
            numbers += 1
        elif cell in values:
            recurring += 1
        elif not is_missing(cell) and sum(map(is_number, values)) > 0.8 * len(values):
            labels += 1
    return numbers, recurring, labels


def _looks_like_data(row: Row, below: list[Row]) -> bool:
    numbers, recurring, labels = _compare(row, below)
    return numbers > labels or (not labels and recurring >= len(_filled(row)) / 2)


def _looks_like_names(row: Row, below: list[Row]) -> bool:
    numbers, recurring, labels = _compare(row, below)
    return labels > 0 and not numbers and not recurring


def _is_total(row: Row, sample: list[Row]) -> bool:
    label = _filled(row)[0]
    place = slice(row.index(label), row.index(label) + 1)
    is_category = any(other[place] == row[place] for other in sample if other is not row)
    return bool(TOTAL.fullmatch(label)) and not is_category


def _check_lengths(body: Rows, names: Row, fill: bool) -> None:
    """A row with a field too many or too few may hold values under the wrong names."""
    usual = mode(map(len, body.values()))
    expected = _extent(names) or usual
    for line, row in body.items():
        if len(row) > max(expected, usual) or (names and any(row[len(names) :])):
            advice = (
                "Put quotes round values that hold the separator, or say how many lines stand "
                "above the header with --skip (skip=)."
            )
        elif len(row) < expected and not fill:
            advice = "Mend the line, or use --fill (fill=True) if its last cells are empty."
        else:
            continue
        raise ValueError(f"Line {line} has {len(row)} fields, not {expected}. {advice}")


def _name_columns(body: pd.DataFrame, names: Row, notes: list[str]) -> pd.DataFrame:
    columns = {}
    for place, name in enumerate(names + ("",) * (body.shape[1] - len(names))):
        cells = body[place]
        name = " ".join(unicodedata.normalize("NFC", name).split())
        if not name and not cells.any():
            continue
        if not name:
            name = f"column_{place + 1}"
            if names:
                notes.append(f"Column {place + 1} has values but no name; called it {name}.")
        while name in columns:
            name = f"{name}_{place + 1}"
            notes.append(f"Column {place + 1} repeats a name; called it {name!r}.")
        columns[name] = cells
    return pd.DataFrame(columns)
