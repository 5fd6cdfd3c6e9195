"""Widgets for choosing a file and its target column."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from lrlib.labs.view import paragraph
from lrlib.tables import read_table


class Picker:
    """Calls `choose(table, target)` when either changes, and shows the text that it returns."""

    def __init__(
        self, table: pd.DataFrame, target: Any, choose: Callable[[pd.DataFrame, Any], str]
    ) -> None:
        self._table, self._choose = table, choose
        self.path = widgets.Text(placeholder="a file's path, then Enter", continuous_update=False)
        self.upload = widgets.FileUpload(tooltip="Files up to 10 MB", layout={"width": "auto"})
        self.target = widgets.Dropdown(description="target")
        self.message = widgets.HTML()
        self._list_columns(target)
        row = widgets.Box([self.path, self.upload, self.target], layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([row, self.message])
        self.path.observe(self._typed, "value")
        self.upload.observe(self._uploaded, "value")
        self.target.observe(self._chosen, "value")

    def say(self, text: str, problem: bool = False) -> None:
        self.message.value = paragraph(text, problem, lines=1)

    def _typed(self, change: Any) -> None:
        if path := change.new.strip().strip("\"'"):  # "Copy as path" adds quotes
            self._read(Path(path).expanduser())

    def _uploaded(self, change: Any) -> None:
        for sent in change.new:
            file = io.BytesIO(sent.content)
            file.name = sent.name
            self._read(file)

    def _read(self, source: Any) -> None:
        try:
            self._table = read_table(source)
        except Exception as error:  # from a callback, it would show nowhere
            self.say(f"{error} The data below have not changed.", problem=True)
        else:
            self._list_columns(None)
            self._chosen()

    def _list_columns(self, target: Any) -> None:
        self.target.options = [("choose…", None), *((str(name), name) for name in self._table)]
        self.target.value = target

    def _chosen(self, _change: Any = None) -> None:
        try:
            self.say(self._choose(self._table, self.target.value))
        except Exception as error:
            self.say(str(error), problem=True)
