"""Find the header and the body among a file's rows, and check that they line up."""

import re
import unicodedata
from itertools import zip_longest
from math import isclose, isnan
from statistics import mean, mode

import pandas as pd

from lrlib.analysis.reading.rows import Row, Rows
from lrlib.analysis.reading.values import MARKS, is_missing, is_number, is_placeholder, to_number
from lrlib.analysis.wording import shown

SAMPLE = 200  # rows that are enough to tell names from values
FOOT = 4  # the last rows, among which totals may stand above a note on the source
NEARBY = 30  # rows above a total, against which it stands out
TERMS = 5  # A number may be the sum of fewer by chance, so their total needs a label.
ROUNDED = 1e-3  # A spreadsheet adds up the exact values, and saves the rounded ones.
TOTAL = re.compile(
    r"((grand )?totals?|sum|mean|average|summe|gesamt|合计|总计|平均)\s*:?", re.IGNORECASE
)


def arrange(
    file: Rows, header: bool | None, skip: int | None, fill: bool, notes: list[str]
) -> pd.DataFrame:
    """Return the body, indexed by line number. A line is skipped only if it cannot be data."""
    rows = {line: row for line, row in file.by_line.items() if line > (skip or 0)}
    if not rows:
        raise ValueError("The file holds no rows.")
    lines, obey = list(rows), header is not None and skip is not None
    sample = [rows[line] for line in lines[:SAMPLE]]

    def set_aside(line: int, what: str, certain: bool = True) -> None:
        start = " ".join(map(shown, _filled(rows.pop(line))))[:60]
        if not certain:
            raise ValueError(
                f"Line {line} ({start!r}) may be {what}, or data. Pass over it with --skip-line "
                f"{line} (skip_lines=[{line}]), or keep every row with --{'' if names else 'no-'}"
                f"header --skip {lines[0] - 1} (header={bool(names)}, skip={lines[0] - 1})."
            )
        notes.append(f"Skipped line {line}, {what}: {start!r}.")

    names: Row = ()
    if header is not False:
        start = _find_header(sample, lines) if skip is None else 0
        for line in lines[:start]:
            set_aside(line, "above the header")
        lines, (names, *below) = lines[start:], sample[start:]
        del rows[lines[0]]
        if _has_row_names(names, list(rows.values()), file):
            names = ("", *names)
        if header is None and _looks_like_data(names, below):
            raise ValueError(
                f"Line {lines[0]} looks like data, so the file seems to have no header. Use "
                "--no-header (header=False) to call the columns column_1, column_2 and so on, or "
                "--header (header=True) if that line does hold the names."
            )
        for line in [line for line, row in rows.items() if row == names and not obey]:
            set_aside(line, "a repeat of the header")
        if below and lines[1] in rows and not obey and _looks_like_names(below[0], below[1:]):
            *_, labels = _compare(below[0], below[1:])
            only_units = labels == sum(not is_placeholder(cell) for cell in below[0])
            only_units &= not re.search(r"\d", str(below[0]))  # "<0.5" is a measurement
            set_aside(lines[1], "a row of units or a second header", only_units)
    for line in [] if obey else list(rows)[1:][-FOOT:]:
        body = [row for above, row in rows.items() if above <= line]
        if TOTAL.fullmatch(str(_filled(rows[line])[0])):
            if not _is_a_category(body):
                set_aside(line, "a row of totals", any(_sums(body, fewest=2)))
        elif _stands_out(body) and (share := mean(_sums(body, fewest=TERMS))) >= 1 / 2:
            set_aside(line, "a row of totals", share > 1 / 2)
    if not rows:
        raise ValueError("The file has a header but no rows of data.")
    _check_alignment(file._replace(by_line=rows), names, fill)
    blank = ("",) * max(len(names), *map(len, rows.values()))
    cells = pd.DataFrame([row + blank[len(row) :] for row in rows.values()], rows, dtype=object)
    return _name_columns(cells, names, notes)


def _filled(row: Row) -> Row:
    return tuple(cell for cell in row if cell != "")


def _find_header(sample: list[Row], lines: list[int]) -> int:
    """Pass over titles, which fill few cells, and over group names above the real names."""
    usual = mode(len(_filled(row)) for row in reversed(sample))
    if len(sample[0]) == usual - 1 and len(_filled(sample[0])) > 1:
        return 0  # R writes no name above its row names
    start = next(i for i, row in enumerate(sample) if len(_filled(row)) > usual / 2)
    for i in range(start + 1, min(start + 20, len(sample))):
        if any(map(is_number, sample[i])) and len(_filled(sample[i])) >= usual:
            break
        after_blank_line = lines[i] > lines[i - 1] + 1  # which settles a tie
        fuller = len(_filled(sample[i])) + after_blank_line > len(_filled(sample[start]))
        if fuller and _looks_like_names(sample[i], sample[i + 1 :]):
            return i
    return start


def _has_row_names(names: Row, body: list[Row], file: Rows) -> bool:
    """As R's write.table leaves them: one field more in every row, and never the same."""
    if not all(len(row) == len(names) + 1 for row in body) or not any(row[-1] for row in body):
        return False
    first = [row[0] for row in body]
    if file.quoted or file.sep == "\t":
        return len(set(first)) == len(first)
    return first == [str(k + 1) for k in range(len(first))]  # else a stray separator is as likely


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
        elif not is_placeholder(cell) and sum(map(is_number, values)) > 0.8 * len(values):
            labels += 1
    return numbers, recurring, labels


def _looks_like_data(row: Row, below: list[Row]) -> bool:
    numbers, recurring, labels = _compare(row, below)
    return numbers + recurring > labels or numbers == labels > 0


def _looks_like_names(row: Row, below: list[Row]) -> bool:
    numbers, recurring, labels = _compare(row, below)
    return labels > 0 and not numbers and not recurring


def _is_a_category(body: list[Row]) -> bool:
    """Whether the last row's first word also stands above it."""
    label = _filled(body[-1])[0]
    place = slice(body[-1].index(label), body[-1].index(label) + 1)
    return any(row[place] == (label,) for row in body[:-1])


def _stands_out(body: list[Row]) -> bool:
    """Whether half of the last row's numbers exceed any two just above. This is quick to see."""
    large = []
    for *above, cell in zip_longest(*body[-NEARBY:], fillvalue=""):
        if is_number(cell):
            large.append(_size(cell) > sum(sorted(map(_size, above))[-2:]))
    return bool(large) and sum(large) >= len(large) / 2


def _size(cell: object) -> float:
    return next((abs(x) for mark in MARKS if not isnan(x := to_number(cell, mark))), 0)


def _sums(body: list[Row], fewest: int) -> list[bool]:
    """For each number in the last row: is it the sum of `fewest` or more above it?"""

    def adds_up(cells: Row, mark: str) -> bool:
        terms = [x for cell in cells[:-1] if (x := to_number(cell, mark)) and not isnan(x)]
        total = to_number(cells[-1], mark)
        return len(terms) >= fewest and isclose(sum(terms), total, rel_tol=ROUNDED)

    columns = (cells for cells in zip_longest(*body, fillvalue="") if is_number(cells[-1]))
    return [any(adds_up(cells, mark) for mark in MARKS) for cells in columns]


def _check_alignment(body: Rows, names: Row, fill: bool) -> None:
    """A row with a field too many or too few may hold values under the wrong names."""
    if spanning := body.merged & body.by_line.keys():
        raise ValueError(
            f"Line {min(spanning)} has a merged cell that spans several columns. Unmerge it, or "
            f"pass over the line with --skip-line (skip_lines=[{min(spanning)}])."
        )
    usual = mode(map(len, body.by_line.values()))
    expected = max((k for k, name in enumerate(names, start=1) if name != ""), default=usual)
    for line, row in body.by_line.items():
        if len(row) > max(expected, usual) or (names and any(row[len(names) :])):
            advice = (
                "Put quotes round values that hold the separator, or say how many lines stand "
                "above the header with --skip (skip=)."
            )
        elif len(row) < expected and not fill:
            advice = (
                f"Pass over it with --skip-line (skip_lines=[{line}]), or use --fill (fill=True) "
                "if its last cells are empty."
            )
        else:
            continue
        raise ValueError(f"Line {line} has {len(row)} fields, not {expected}. {advice}")


def _name_columns(body: pd.DataFrame, names: Row, notes: list[str]) -> pd.DataFrame:
    columns = {}
    for place, (name, cells) in enumerate(zip_longest(names, body, fillvalue=""), start=1):
        name, cells = " ".join(unicodedata.normalize("NFC", shown(name)).split()), body[cells]
        if not name and (cells == "").all():
            continue
        if not name:
            name = f"column_{place}"
            if names:
                notes.append(f"Column {place} has values but no name; called it {name}.")
        while name in columns:
            name = f"{name}_{place}"
            notes.append(f"Column {place} repeats a name; called it {name!r}.")
        columns[name] = cells
    return pd.DataFrame(columns)
