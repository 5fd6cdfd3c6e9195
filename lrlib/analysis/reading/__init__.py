"""Read a table as people save it: file → rows → header and body → typed columns."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from lrlib.analysis.reading import text as text_files
from lrlib.analysis.reading import typed
from lrlib.analysis.reading.layout import arrange
from lrlib.analysis.reading.rows import MAX_BYTES, check_size
from lrlib.analysis.reading.values import convert
from lrlib.analysis.wording import as_list


def read_table(
    path: str | Path | BinaryIO,
    *,
    header: bool | None = None,
    skip: int | None = None,
    skip_lines: Sequence[int] = (),
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    fill: bool = False,
    numbers: Sequence[str] = (),
    text: Sequence[str] = (),
) -> pd.DataFrame:
    """Read a text table, or an Excel, Stata or ARFF file, given as a path or as a binary file.

    The options are needed only where the file can be read in two ways, and the ValueError then
    names the one to use. Whatever was skipped is logged, and listed in `.attrs["notes"]`.

    Args:
        header: whether the table starts with column names. If not: column_1, column_2...
        skip: the number of lines above the table. With `header` too, no other line is skipped.
        skip_lines: lines to pass over, counted from 1.
        sep: the separator: one character, "tab" or "space".
        decimal: the decimal mark, "." or ",".
        encoding: the text encoding, such as "cp1251".
        sheet: the name of a workbook's sheet.
        fill: accept rows that end early, and take their last cells as missing.
        numbers: columns to read as numbers. Whatever else they hold counts as missing.
        text: columns to keep as they are written.
    """
    notes: list[str] = []
    numbers, text = as_list(numbers), as_list(text)
    data, suffix = _load(path)
    content = None if typed.is_binary(data, suffix) else text_files.decode(data, encoding, notes)
    if (table := typed.declared_table(data, content)) is None:
        rows = (
            typed.sheet_rows(data, sheet, notes)
            if content is None
            else text_files.split(content, sep)
        )
        del data, content  # as large as the file
        for line in as_list(skip_lines):
            rows.by_line.pop(line, None)
        cells = arrange(rows, header, skip, fill, notes)
        table = convert(cells, rows.sep, decimal, numbers, text, notes)
        if len(lines := range(cells.index[0], cells.index[-1] + 1)) == len(table):
            table.attrs["lines"] = lines  # A list would be copied in every step of pandas.
    elif mixed := typed.partly_labelled(table):
        cells = table.astype(object).where(table.notna(), "").set_axis(table.index + 1)
        converted = convert(cells[mixed], None, decimal, numbers, text, notes)
        table[mixed] = converted.set_axis(table.index)
    table = table.reset_index(drop=True)
    table.attrs["notes"] = notes
    for note in notes:
        logging.getLogger(__name__).warning(note)
    return table


def _load(source: str | Path | BinaryIO) -> tuple[bytes, str]:
    """The file's bytes, and the ending of its name."""
    if isinstance(source, str | Path):
        with Path(source).expanduser().open("rb") as file:
            return _load(file)
    if source.seekable():
        source.seek(0)  # An upload is read again whenever its cell is run again.
    data = source.read(MAX_BYTES + 1)
    check_size(len(data))
    return data, Path(str(getattr(source, "name", ""))).suffix.lower()
