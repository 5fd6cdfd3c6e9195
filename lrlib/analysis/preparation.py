"""Step 1: choose the rows, the labels and the columns, and say what was done."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from lrlib.analysis.columns import Kind, could_be_labels, holds_numbers, kind_of, unify
from lrlib.analysis.display import Block, Shown
from lrlib.analysis.encoder import LARGEST, MAX_CATEGORIES, Encoder, without
from lrlib.analysis.groups import Grouping
from lrlib.analysis.reading import read_table
from lrlib.analysis.splits import Groups
from lrlib.analysis.target import read_labels
from lrlib.analysis.wording import as_list, counted, find
from lrlib.fitting.checks import listed

MAX_COLUMNS = 2_000  # after encoding
MAX_VALUES = 120_000_000  # rows × encoded columns
MAX_WEIGHTS = 20_000  # encoded columns × classes
WHY_LEFT_OUT = {
    Kind.EMPTY: "empty",
    Kind.CONSTANT: "constant",
    Kind.DATE: "date or time",
    Kind.ROW_NUMBER: "row number",
    Kind.ID: "id",
    Kind.TEXT: "free text",
    Kind.MIXED: "numbers mixed with text; read the file with --numbers (numbers=)",
}


@dataclass(repr=False, eq=False)
class Prepared(Shown):
    X: pd.DataFrame  # the columns in use, not yet filled, scaled or encoded
    y: pd.Series
    positive: Any  # None for more than two classes
    kinds: dict[str, Kind]  # of every column but the target, whether it is used or not
    left_out: dict[str, str]  # column: reason
    missing: dict[str, list[Any]]  # column: values that the reader says are missing
    groups: Groups  # Rows with the same number are never split between fit and test.
    broken_ties: list[str]  # what some rows share, although they may be split
    notes: list[str]
    index: pd.Index  # the table's own. The index of X and y holds positions in it.

    def place(self, row: int) -> str:
        """Where the reader finds a row: by the table's index if that has a name, or by counting."""
        if self.index.name is None:
            return f"row {row + 1} of the table (counting from 1, without the header)"
        return f"{self.index.name} {self.index[row]}"

    @property
    def numbers(self) -> list[str]:
        return [name for name, dtype in self.X.dtypes.items() if dtype.kind == "f"]

    @property
    def categories(self) -> list[str]:
        return [name for name, dtype in self.X.dtypes.items() if dtype.kind != "f"]

    @property
    def classes(self) -> list[Any]:
        """Sorted, as in a fitted model's `classes_`."""
        return sorted(self.y.unique().tolist())

    def blocks(self) -> list[Block]:
        counts = self.y.value_counts()
        classes = ", ".join(f"‘{label}’ ({counts[label]:,})" for label in self.classes)
        summary = f"Predicting ‘{self.y.name}’ from {counted(self.X.shape[1], 'column')}"
        summary += f" of {counted(len(self.y))}. The classes are {classes}."
        if self.positive is not None:
            summary += f" The positive class is ‘{self.positive}’."
        if self.left_out:
            summary += f" Not used: {listed(self.left_out)}."
        rows = [(name, f"left out: {reason}", "") for name, reason in self.left_out.items()]
        for name, column in self.X.items():
            use = "number" if holds_numbers(column) else "categories"
            if not holds_numbers(column) or column.nunique() <= 10:
                use += f" ({counted(column.nunique(), 'value')})"
            rows.append((name, use, f"{column.isna().sum():,}"))
        return [summary, *self.notes, pd.DataFrame(rows, columns=["column", "use", "missing"])]


def prepare(
    table: pd.DataFrame,
    target: str | None,
    positive: Any = None,
    leave_out: Sequence[str] = (),
    keep: Sequence[str] = (),
    categorical: Sequence[str] = (),
    group: str | Sequence[str] | Literal[False] = (),
    missing: Mapping[str, Any] | Sequence[Any] = (),
) -> Prepared:
    """Decide what to predict from what. Nothing is filled, scaled or fitted yet.

    Args:
        positive: the class to detect, or a list of them. All others then form one class.
        leave_out: columns not to use.
        keep: columns to use although they look like ids, dates or free text.
        categorical: columns whose numbers are codes for categories.
        group: rows that share a value of this column share a fold. False groups no rows at all.
        missing: values that mean "missing": a list for all columns, or a dict by column.
    """
    if target is None:
        raise ValueError(
            "No target is chosen yet. Choose the column to predict, and run this again."
        )
    notes, index = list(table.attrs.get("notes", ())), table.index
    table = table.rename(columns=str).reset_index(drop=True).infer_objects()
    table.attrs = {}
    if len(twice := table.columns[table.columns.duplicated()]):
        raise ValueError(f"Two columns are called {listed(twice)}.")
    if table.shape[1] < 2:
        raise ValueError("The table has one column. If it should have more, see --sep (sep=).")
    target = find(target, table)
    leave_out, keep, categorical, named = (
        [find(name, table) for name in as_list(names)]
        for names in (leave_out, keep, categorical, None if group is False else group)
    )
    if target in named:
        raise ValueError(f"The target ‘{target}’ cannot also be the column to group by.")
    absent = _blank_out(table, missing, notes)
    y, positive = read_labels(table.pop(target), as_list(positive), notes)

    table = pd.DataFrame({name: _tidy(column, notes) for name, column in table.items()})
    kinds = {name: Kind.ID if name in named else kind_of(table[name]) for name in table}
    kinds |= {name: Kind.CATEGORY for name in categorical if name not in named}
    table = table.loc[y.index]  # only now: a gap would hide that a column counts the rows

    # With nothing else to predict from, 1, 2, 3... is more likely a dose than a row number.
    keep = [*keep, *categorical, *(table if [*kinds.values()] == [Kind.ROW_NUMBER] else ())]
    left_out = _left_out(kinds, leave_out, keep)
    X = table.drop(columns=list(left_out))
    X = X.astype({name: "category" for name in X if name in categorical or X[name].dtype != float})
    _check_size(X, y)

    grouping = Grouping(y, notes)
    if group is not False:
        ids = [*named, *(name for name in table if kinds[name] in (Kind.ID, Kind.ROW_NUMBER))]
        for name in ids:
            grouping.by_column(table[name])
        grouping.by_copies(X)
        for name in grouping.by_unnamed_ids(table.drop(columns=ids), X):
            if name in X and name not in keep and X.shape[1] > 1 and could_be_labels(X[name]):
                kinds[name], left_out[name] = Kind.ID, WHY_LEFT_OUT[Kind.ID]
                del X[name]
                notes.append(
                    f"‘{name}’ is taken for an id, because rows with the same value are so much "
                    "alike. If it is a category, and new rows will have the same values, use "
                    "--no-group (group=False) to predict from it."
                )
        grouping.by_weaker_signs(table.drop(columns=ids), leave_out)
    if pooled := [n for n in X if not holds_numbers(X[n]) and X[n].nunique() > MAX_CATEGORIES]:
        notes.append(f"In {listed(pooled)}, all but {MAX_CATEGORIES} categories count as one.")
    return Prepared(
        X, y, positive, kinds, left_out, absent, grouping.groups, grouping.broken, notes, index
    )


def split_options(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those for `read_table`, and those for `prepare`."""
    reading = list(inspect.signature(read_table).parameters)[1:]
    preparing = list(inspect.signature(prepare).parameters)[2:]
    options = {find(name, reading + preparing, "option"): options[name] for name in options}
    return {n: options.pop(n) for n in reading if n in options}, options


def _blank_out(table: pd.DataFrame, missing: Any, notes: list[str]) -> dict[str, list[Any]]:
    """Put gaps in place of the values that mean "missing", and return those by column."""
    absent: dict[str, list[Any]] = {}
    for entry in [missing] if isinstance(missing, Mapping) else as_list(missing):
        by_column = entry if isinstance(entry, Mapping) else dict.fromkeys(table, entry)
        for name, values in by_column.items():
            absent.setdefault(find(name, table), []).extend(as_list(values))
    for name, values in absent.items():
        before, table[name] = table[name].count(), without(table[name], values)
        if blanked := before - table[name].count():
            notes.append(f"In ‘{name}’, {listed(values)} counts as missing ({counted(blanked)}).")
    return absent


def _tidy(column: pd.Series, notes: list[str]) -> pd.Series:
    if column.dtype.kind in "Mm":
        return column
    if holds_numbers(column):
        column = column.astype(float)
        if (infinite := column.abs() > LARGEST).any():
            count = counted(infinite.sum())
            notes.append(f"In ‘{column.name}’, infinity counts as missing ({count}).")
        return column.mask(infinite)
    if column.dtype == object and not all(map(pd.api.types.is_hashable, column)):
        raise ValueError(
            f"The column ‘{column.name}’ holds lists or the like, and not single values."
        )
    unified = unify(column).astype("category")
    if unified.nunique() < column[unified.notna()].nunique() < len(column) / 2:
        notes.append(f"In ‘{column.name}’, values that differ only in case or spaces are merged.")
    return unified


def _left_out(kinds: dict[str, Kind], leave_out: Sequence[str], keep: list[str]) -> dict[str, str]:
    reasons = {
        name: "as you asked" if name in leave_out else WHY_LEFT_OUT[kind]
        for name, kind in kinds.items()
        if name in leave_out or (kind in WHY_LEFT_OUT and name not in keep)
    }
    if len(reasons) == len(kinds):
        some = "; ".join(f"‘{name}’: {reason}" for name, reason in list(reasons.items())[:8])
        raise ValueError(f"No column is left to predict from ({some}). See --keep (keep=).")
    return reasons


def _check_size(X: pd.DataFrame, y: pd.Series) -> None:
    numbers = X.columns[X.dtypes == "float64"]
    width = len(Encoder(numbers, X.columns.drop(numbers)).fit(X).terms_)
    for size, limit, what in (
        (width, MAX_COLUMNS, "columns after encoding"),
        (width * len(y), MAX_VALUES, "values (rows × columns) after encoding"),
        (width * y.nunique(), MAX_WEIGHTS, "weights (classes × encoded columns)"),
    ):
        if size > limit:
            raise ValueError(
                f"The table gives {size:,} {what}, and the limit is {limit:,}. "
                "Use fewer columns: see --leave-out (leave_out=)."
            )
