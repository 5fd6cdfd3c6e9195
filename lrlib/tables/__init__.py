"""Read a table as people save it: file → rows of text → header and body → typed columns."""

import logging
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from lrlib.tables.files import read_rows
from lrlib.tables.layout import arrange
from lrlib.tables.values import convert


def read_table(
    path: str | Path | BinaryIO,
    *,
    header: bool | None = None,
    skip: int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    fill: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file, given as a path or as a binary file such as an upload.

    The options are needed only where the file leaves room for doubt, and the ValueError then names
    the one to use. Whatever was skipped or interpreted is logged, and listed in `.attrs["notes"]`.

    header: whether the table starts with column names. Without them they are column_1, column_2...
    skip: the number of lines above the table.
    sep, decimal, encoding: the separator, the decimal mark ("." or ",") and the text encoding.
    sheet: the name of a workbook's sheet. The default is the largest visible one.
    fill: accept rows that end early, and take their last cells as missing.
    """
    notes: list[str] = []
    rows, sep = read_rows(path, sep, encoding, sheet, notes)
    cells = arrange(rows, header, skip, sep, fill, notes)
    table = convert(cells, sep, decimal, notes).reset_index(drop=True)
    table.attrs["notes"] = notes
    for note in notes:
        logging.getLogger(__name__).warning(note)
    return table
