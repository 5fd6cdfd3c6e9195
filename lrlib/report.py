"""`lrlib report`: an analysis as one self-contained page."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any, TextIO

from lrlib import analysis
from lrlib.analysis.display import Block, Finding, as_html
from lrlib.tables import read_table

COURSE = "http://localhost:8888/lab/tree/"  # where `lrlib lab` serves the reader's notebooks
QUIET_SECONDS = 3
GENERATOR = '<meta name="generator" content="lrlib report">'
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
       max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { line-height: 1.2 }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #ccc }
p { max-width: 48rem }
a { color: #0072b2 }
section { overflow-x: auto }
table { border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .2rem 1.4rem .2rem 0; border-bottom: 1px solid #e4e4e4 }
img { vertical-align: top }
#quality img { zoom: .72 }
"""


def write_report(
    source: Path,
    target: str,
    output: Path | None,
    reading: dict[str, Any],
    options: dict[str, Any],
) -> None:
    """`reading` goes to `read_table`, and `options` to `analyse`."""
    output = output or Path(f"{source.stem}-report.html")
    _check_output(source, output)
    with _progress(f"Reading {source.name}") as progress:
        table = _read_quietly(source, reading)
        progress("Looking at the columns")
        result = analysis.analyse(table, target, progress=progress, **options)
        progress("Drawing the page")
        _write_whole(output, render(result, source.name))
    for line in (*result.data.notes, *(f"Note: {found.title}." for found in result.findings)):
        _say(line, sys.stderr)
    _say(f"Wrote {output}", sys.stdout)


def render(result: analysis.Analysis, name: str) -> str:
    data, validation = result.data, result.validation
    *summary, columns = data.blocks()
    verdict, scores = validation.blocks()
    *effect_notes, effects = result.effects.blocks()
    chart = [analysis.effects_figure(result.effects)] if len(result.effects.table) else []
    sections: dict[str, list[Block]] = {
        "Summary": [*summary, verdict],
        "Cautions": result.findings.blocks(),
        "Quality": [
            scores,
            analysis.confusion_figure(validation),
            analysis.roc_figure(validation),
            analysis.calibration_figure(validation),
            Finding(
                "Reading the figures",
                "The confusion matrix counts each row under its most probable class. The ROC curve "
                "shows what other thresholds would give; its dotted line is guessing. In the "
                "calibration curve, honest probabilities lie on the dotted line, give or take "
                "their 95% bars.",
                "10_decisions",
            ),
        ],
        "Effects": [*effect_notes, *chart, effects],
        "Columns": [
            columns,
            "To change these choices, use --positive, --leave-out, --keep or, for numbers that "
            "are codes, --categorical.",
        ],
        "Method": [
            Finding(
                "Nested cross-validation",
                f"The rows were split at random into {len(validation.Cs)} folds, and each was "
                "predicted from the others. Filling gaps, scaling, encoding and the choice of C "
                f"used those other rows only (C = {', '.join(f'{C:g}' for C in validation.Cs)}). "
                f"The final model uses all rows and C = {result.choice.C:g}. The scores hold for "
                "new rows like these, not for another time or place.",
                "12_your_own_data",
            ),
            "The links open your own copy of the course while the command “lrlib lab” or "
            "“python run.py” is running. Everything else on this page works offline.",
        ],
    }
    title = escape(f"Predicting {data.y.name} in {name}")
    body = "".join(
        f'<section id="{heading.lower()}"><h2>{heading}</h2>\n{as_html(blocks, COURSE)}</section>\n'
        for heading, blocks in sections.items()
    )
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">{GENERATOR}\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title><style>{STYLE}</style></head>\n"
        f"<body><main><h1>{title}</h1>\n{body}</main></body></html>\n"
    )


def _check_output(source: Path, output: Path) -> None:
    """Refuse before the work, not after it. Only an earlier report may be replaced."""
    source.stat()
    if not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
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


def _read_quietly(source: Path, reading: dict[str, Any]) -> Any:
    """The reader's notes come at the end, so that an error stands alone."""
    logger = logging.getLogger("lrlib.tables")
    logger.disabled = True
    try:
        return read_table(source, **reading)
    finally:
        logger.disabled = False


def _write_whole(output: Path, page: str) -> None:
    draft = output.with_name(f".lrlib-{os.getpid()}.tmp")
    try:
        draft.write_text(page, encoding="utf-8", errors="replace")
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)


def _say(line: str, stream: TextIO) -> None:
    """A console that lacks a letter gets its escape code."""
    encoding = stream.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


@contextmanager
def _progress(first_step: str) -> Iterator[Callable[[str], None]]:
    """Name the current step every few seconds. Quick work stays silent."""
    steps, done, start = [first_step], threading.Event(), time.monotonic()

    def tell() -> None:
        while not done.wait(QUIET_SECONDS):
            _say(f"{steps[-1]}... ({time.monotonic() - start:.0f} s)", sys.stderr)

    teller = threading.Thread(target=tell, daemon=True)
    teller.start()
    try:
        yield steps.append
    finally:
        done.set()
        teller.join()
