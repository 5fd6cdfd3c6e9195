"""From a file to rows of text, within the size limits."""

import csv
import io
import re
import sys
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import chardet
import openpyxl

MAX_BYTES = 200 * 2**20
MAX_CELLS = 50_000_000
MAX_FIELDS = 2_020  # the 2,000 columns of an analysis, with room for a target and ids
EXCEL_ROWS = 2**20
# Given every encoding to choose from, a detector takes a lone é or £ for a rarer one's letter.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030")
SEPARATORS = "\t;|,"  # The first wins a tie, since commas also stand inside numbers.

Row = tuple[str, ...]
Rows = dict[int, Row]  # by line number


def read_rows(
    source: str | Path | BinaryIO,
    sep: str | None,
    encoding: str | None,
    sheet: str | None,
    notes: list[str],
) -> tuple[Rows, str | None]:
    """Return the rows that are not blank, and the separator (None for a workbook)."""
    if isinstance(source, str | Path):
        with Path(source).expanduser().open("rb") as file:
            return read_rows(file, sep, encoding, sheet, notes)
    if source.seekable():
        source.seek(0)  # An upload is read again whenever its cell is run again.
    data = source.read(MAX_BYTES + 1)
    _check_size(len(data), "The file is larger than")
    suffix = Path(str(getattr(source, "name", ""))).suffix.lower()
    if data.startswith(b"PK\x03\x04"):
        return _workbook_rows(data, sheet, notes), None
    if suffix in (".xls", ".xlsx") and data.startswith(b"\xd0\xcf"):
        raise ValueError("This workbook is locked or in Excel's old format. Save it as xlsx.")
    text = _decode(data, encoding, notes)
    if declared := re.match(r"sep=(.)(?=[\r\n])", text):
        sep, text = sep or declared[1], text[declared.end() :]
    sep = "\t" if sep in ("tab", r"\t") else sep or _find_separator(text)
    if len(sep) != 1:
        raise ValueError(f"The separator must be one character or 'tab', not {sep!r}.")
    _check_cells(text.count(sep))
    return _collect(_text_rows(text, sep)), sep


def _check_size(size: int, problem: str) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{problem} the limit of {MAX_BYTES >> 20} MB. Use a sample of its rows.")


def _check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise ValueError(f"The table has more cells than the limit of {MAX_CELLS:,}.")


def _decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    advice = "name its encoding, such as gbk or cp1251, with --encoding (encoding=)."
    if encoding is None:
        guess = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)
        if (encoding := guess["encoding"]) is None:
            raise ValueError(f"This file is neither xlsx nor text. If it is text, {advice}")
        if not encoding.lower().startswith(("utf", "ascii")):
            notes.append(f"Read the file as {encoding}. If letters look wrong, {advice}")
    try:
        return data.decode(encoding).removeprefix("\ufeff").replace("\0", "")
    except (UnicodeError, LookupError):
        raise ValueError(f"The file cannot be read as {encoding}: {advice}") from None


def _find_separator(text: str) -> str:
    """The separator that cuts most of the first rows into the same number of fields."""

    def agreeing_rows(sep: str) -> int:
        start = io.StringIO(text[: csv.field_size_limit()], newline=None)
        rows = islice(csv.reader(start, delimiter=sep, skipinitialspace=True), 200)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    return max(SEPARATORS, key=agreeing_rows)


def _text_rows(text: str, sep: str) -> Iterator[tuple[int, Sequence[str]]]:
    """By the csv module: pandas pads a short row in silence, which hides shifted values."""
    if '" ' in text:  # The strict parser allows no space after a closing quote.
        edge = rf"[^{re.escape(sep)}\r\n]"
        text = re.sub(rf'(?<!{edge})( *+"(?:[^"]++|"")*+") *(?!{edge})', r"\1", text)
    lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} has a stray quotation mark or an overlong cell ({error}). "
            "Mend it in the file."
        ) from None


def _workbook_rows(data: bytes, name: str | None, notes: list[str]) -> Rows:
    with _reading_workbook():
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    _check_size(unpacked, "The workbook unpacks to more than")
    with _reading_workbook():
        sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
    titles = [sheet.title for sheet in sheets]
    if name is not None and name not in titles:
        raise ValueError(f"There is no sheet {name!r}. The sheets are {titles}.")
    if name is not None:
        return _collect(_sheet_rows(sheets[titles.index(name)]))
    visible = ((s.title, _collect(_sheet_rows(s))) for s in sheets if s.sheet_state == "visible")
    name, rows = max(visible, key=lambda sheet: sum(map(len, sheet[1].values())), default=("", {}))
    if len(sheets) > 1:
        notes.append(f"Read {name!r}, the largest of the sheets {titles}. See --sheet (sheet=).")
    return rows


def _sheet_rows(sheet: Any) -> Iterator[tuple[int, Sequence[str]]]:
    sheet.reset_dimensions()  # Some programs declare a wrong size, which would cut rows off.
    with _reading_workbook():
        for line, row in enumerate(sheet.iter_rows(values_only=True), start=1):
            if line > EXCEL_ROWS:
                raise ValueError("more rows than a sheet can hold")
            yield line, ["" if cell is None else str(cell) for cell in row]


@contextmanager
def _reading_workbook() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles, which we never use.
            yield
    except Exception as error:  # A damaged workbook fails in the zip, XML or Excel layer.
        raise ValueError(f"This is not a readable xlsx workbook ({error}).") from None


def _collect(numbered: Iterable[tuple[int, Sequence[str]]]) -> Rows:
    rows, cells = {}, 0
    for line, row in numbered:
        cells += len(row)
        _check_cells(cells)
        if any(row[MAX_FIELDS:]):
            raise ValueError(f"Line {line} has more columns than the limit of {MAX_FIELDS:,}.")
        # Interned, equal cells share their memory.
        stripped = tuple(map(sys.intern, map(str.strip, row[:MAX_FIELDS])))
        if any(stripped):
            rows[line] = stripped
    return rows
