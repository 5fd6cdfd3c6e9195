"""Files that record each value's type: Excel, Stata and ARFF."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile, product
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

import pandas as pd
from scipy.io.arff import loadarff

from lrlib.analysis.reading.rows import MAX_CELLS, Rows, check_cells, check_size, collect
from lrlib.analysis.wording import find
from lrlib.fitting.checks import listed

XLSX, XLS, STATA = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"<stata_dta>"  # their first bytes
ARFF = re.compile(r"(\s|%.*+)*+@relation", re.IGNORECASE)
ARFF_DATA = re.compile(r"\s*@data", re.IGNORECASE)
QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
NO_CALAMINE = "Reading a workbook needs the package python-calamine. Install it, or save as CSV."
# A cell's address, its other attributes, its formula, and the start of its saved value.
FORMULA = re.compile(rb'<c r="(\w+)"([^>]*)><f\b[^<]*(?:</f>)?(<v>[^<])?')


def is_binary(data: bytes, suffix: str) -> bool:
    return data.startswith((XLSX, XLS, STATA)) or suffix == ".dta"  # old Stata has no signature


def declared_table(data: bytes, text: str | None) -> pd.DataFrame | None:
    """The table of a Stata or ARFF file, which declares its columns. None for any other file."""
    if text is None and not data.startswith((XLSX, XLS)):
        with _reading("Stata file"), pd.read_stata(io.BytesIO(data), iterator=True) as file:
            table = file.read(MAX_CELLS // len(file.variable_labels()) + 1)
    elif text is not None and ARFF.match(text):
        check_cells(text.count(","))
        with _reading("ARFF file"):
            table = pd.DataFrame(loadarff(io.StringIO(text))[0])
        _check_arff_rows(text, table.shape[1])
        for name in table.columns[table.dtypes == "object"]:
            table[name] = table[name].str.decode("ascii").mask(table[name] == b"?")
    else:
        return None
    check_cells(table.size, table.shape[1])
    return table


def _check_arff_rows(text: str, width: int) -> None:
    """SciPy drops a row's surplus values in silence, which hides shifted ones."""
    lines = enumerate(io.StringIO(text), start=1)
    for number, line in dropwhile(lambda pair: not ARFF_DATA.match(pair[1]), lines):
        values = QUOTED.sub("x", line).partition("%")[0].strip().rstrip(",")
        if (count := len(re.split(r"\s*[,\t]\s*", values))) > width:
            raise ValueError(f"Line {number} has {count} fields, not {width}. Fix it in the file.")


def partly_labelled(table: pd.DataFrame) -> list[str]:
    """Stata's columns in which only some numbers have a label, such as 99 for "refused"."""
    labelled = table.select_dtypes("category")
    return [n for n in labelled if not all(isinstance(v, str) for v in table[n].cat.categories)]


def sheet_rows(data: bytes, name: str | None, notes: list[str]) -> Rows:
    try:
        from python_calamine import CalamineWorkbook  # only here, since Colab lacks it
    except ImportError:
        raise ValueError(NO_CALAMINE) from None
    if data.startswith(XLSX):
        with _reading("workbook"):
            unpacked = sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist())
        check_size(unpacked, "The workbook unpacks to more than")
    with _reading("workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    name = find(name, book.sheet_names, "sheet") if name else _main_sheet(book, notes)
    with _reading("workbook"):
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        unsaved = data.startswith(XLSX) and _unsaved_formula(data, book.sheet_names.index(name))
    if unsaved:
        raise ValueError(
            f"Cell {unsaved} holds a formula whose result was never saved. Open the workbook in a "
            "spreadsheet program, recalculate it, and save it again."
        )
    height, width = (last + 1 for last in sheet.end or (-1, -1))
    check_cells(height * width, width)
    cells, merged = sheet.to_python(skip_empty_area=False), set()
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        for i, j in product(range(top, min(bottom + 1, height)), range(width)[left : left + 1]):
            cells[i][j] = cells[top][j]  # a cell that spans several rows speaks for each
            if right > left and cells[i][j] != "":
                merged.add(i + 1)
    return Rows(collect(enumerate(cells, start=1)), None, merged=merged)


def _main_sheet(book: Any, notes: list[str]) -> str:
    """The visible sheet that holds the data, if the others are much smaller."""
    from python_calamine import SheetVisibleEnum

    sizes = {}
    with _reading("workbook"):
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if len(visible) == 1:
            return visible[0]
        for name in visible:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            sizes[name] = sheet.height * sheet.width
        largest = max(sizes, key=sizes.__getitem__)
    if len(rivals := [name for name in sizes if sizes[name] > sizes[largest] / 2]) > 1:
        raise ValueError(f"The data may be in {listed(rivals)}. Name one with --sheet (sheet=).")
    notes.append(f"Read ‘{largest}’, the largest of {listed(sizes)}. See --sheet (sheet=).")
    return largest


def _unsaved_formula(data: bytes, place: int) -> str | None:
    """Programs that write formulas without computing them leave a blank or a 0 in their place."""
    with ZipFile(io.BytesIO(data)) as archive:
        book = archive.read("xl/workbook.xml")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        sheet = ElementTree.fromstring(book).findall("{*}sheets/*")[place]
        (part,) = (link.attrib["Target"] for link in links if link.get("Id") in _ids(sheet))
        xml = archive.read(part[1:] if part.startswith("/") else f"xl/{part}")
    never_computed = b'fullCalcOnLoad="1"' in book
    for cell in FORMULA.finditer(xml):
        if never_computed or not (cell[3] or b't="str"' in cell[2]):  # text may well be empty
            return cell[1].decode()
    return None


def _ids(sheet: ElementTree.Element) -> list[str]:
    return [value for attribute, value in sheet.items() if attribute.endswith("}id")]


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:  # A damaged file can fail in any layer of the library.
        cause = str(error).strip().partition("\n")[0]
        raise ValueError(f"This {kind} cannot be read ({cause}). Try saving it as CSV.") from None
