"""`lrlib report`: read a file, analyse it, and write the page."""

import logging
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from lrlib import analysis
from lrlib.analysis.page import GENERATOR, render
from lrlib.analysis.preparation import split_options
from lrlib.analysis.reading import read_table

QUIET_SECONDS = 3


def write_report(
    source: Path,
    target: str,
    destination: str | None,
    options: dict[str, Any],
) -> None:
    """The options are those of `read_table` and of `prepare`."""
    reading, options = split_options(options)
    output = Path(destination or ".").expanduser()
    if is_folder := output.is_dir() or str(destination).endswith(("/", os.sep)):
        output /= f"{source.stem}-report.html"
    _check_output(source, output, may_make_folder=is_folder)
    with _progress(f"Reading {source.name}") as progress:
        table = _read_quietly(source, reading)
        if "lines" in table.attrs:
            table.index = pd.Index(table.attrs["lines"], name="line")
        progress("Looking at the columns")
        result = analysis.analyse(table, target, progress=progress, **options)
        progress("Drawing the page")
        _write_whole(output, render(result, source.name))
    titles = dict.fromkeys(f"Note: {found.title}." for found in result.findings)
    for line in (*result.data.notes, *titles):
        print(line, file=sys.stderr)
    print(f"Wrote {output}")


def _check_output(source: Path, output: Path, may_make_folder: bool) -> None:
    """Refuse before the work, not after it. Only an earlier report may be replaced."""
    source.stat()
    folder = output.parent
    if may_make_folder and not folder.exists():
        folder = folder.parent
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise ValueError(f"Cannot write {output}: its folder is missing or read-only.")
    if not output.exists():
        return
    if output.samefile(source):
        raise ValueError(f"The output {output} is the input file. Choose another name with -o.")
    if output.is_file():
        with output.open("rb") as file:
            start = file.read(200)
        if not start or GENERATOR.encode() in start:
            return
    raise ValueError(f"{output} exists and is not an earlier report. Choose another name with -o.")


def _read_quietly(source: Path, reading: dict[str, Any]) -> pd.DataFrame:
    """The reader's notes come at the end, so that an error stands alone."""
    logger = logging.getLogger("lrlib.analysis.reading")
    logger.disabled = True
    try:
        return read_table(source, **reading)
    finally:
        logger.disabled = False


def _write_whole(output: Path, page: str) -> None:
    output.parent.mkdir(exist_ok=True)
    output = output.resolve()  # A link stays a link.
    draft = output.with_name(f".lrlib-{os.getpid()}.tmp")
    try:
        draft.touch()
        if output.exists():  # before a word is written, so that a private report stays private
            shutil.copymode(output, draft)
            if (group := output.stat().st_gid) != draft.stat().st_gid:
                shutil.chown(draft, group=group)
        draft.write_text(page, encoding="utf-8", errors="replace")
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _progress(first_step: str) -> Iterator[Callable[[str], None]]:
    """Name the current step every few seconds. Quick work stays silent."""
    steps, done, start = [first_step], threading.Event(), time.monotonic()

    def tell() -> None:
        while not done.wait(QUIET_SECONDS):
            print(f"{steps[-1]}... ({time.monotonic() - start:.0f} s)", file=sys.stderr)

    teller = threading.Thread(target=tell, daemon=True)
    teller.start()
    try:
        yield steps.append
    finally:
        done.set()
        teller.join()
