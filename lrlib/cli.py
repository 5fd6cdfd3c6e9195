"""The `lrlib` command. Argument parsing only."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lrlib.homework import NO_SANDBOX, PUBLIC_SOLUTIONS

_DEFAULT = "default: %(default)s"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lrlib", description="Learn and use logistic regression.")
    commands = parser.add_subparsers(dest="command", required=True)

    lab = commands.add_parser(
        "lab",
        help="open the course in JupyterLab",
        description="Copy the course to DIR, or bring DIR up to date, and open it. Your work is "
        "kept. Further options, before or after DIR, go to JupyterLab.",
        allow_abbrev=False,
    )
    lab.add_argument(
        "directory",
        metavar="DIR",
        nargs="?",
        type=Path,
        default=Path("lrlib-course"),
        help="where your copy of the notebooks lives (default: %(default)s)",
    )
    lab.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")

    report = commands.add_parser(
        "report",
        help="analyse your own table and write one HTML page",
        description="Predict one column of a table from the others, and write one HTML page.",
    )
    report.add_argument(
        "file",
        metavar="FILE",
        type=Path,
        help="a text table such as CSV, or an Excel, Stata or ARFF file",
    )
    add = report.add_argument
    add("--target", metavar="COLUMN", required=True, help="the column to predict")
    add("-o", "--output", metavar="OUT", help="a file or a folder (default: FILE-report.html)")

    add = report.add_argument_group("analysis (each may be given several times)").add_argument
    for flag, metavar, meaning in (
        ("--positive", "CLASS", "the class to detect; all others then form one class"),
        ("--leave-out", "COLUMN", "do not use this column"),
        ("--keep", "COLUMN", "use this column although it looks like an id, a date or free text"),
        ("--categorical", "COLUMN", "this column's numbers are codes for categories"),
        ("--group", "COLUMN", "rows that share a value of this column share a fold"),
        ("--missing", "[COLUMN=]VALUE", "this value means 'missing', in one column or in all"),
    ):
        add(flag, metavar=metavar, action="append", default=[], help=meaning)
    add("--no-group", action="store_true", help="take all rows as independent")

    add = report.add_argument_group("reading (needed only when a message asks)").add_argument
    add("--header", action=argparse.BooleanOptionalAction, help="whether there are column names")
    add("--skip", metavar="N", type=int, help="the number of lines above the table")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    add("--skip-line", metavar="N", type=int, dest="skip_lines", help="pass over it", **repeated)
    add("--sep", metavar="CHAR", help="the separator: one character, 'tab' or 'space'")
    add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="the text encoding, such as cp1252 or gbk")
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--fill", action="store_true", help="take the last cells of short rows as missing")
    add("--numbers", metavar="COLUMN", help="its words count as missing", **repeated)
    add("--text", metavar="COLUMN", help="keep it as it is written", **repeated)
    _add_homework(commands)
    return parser


def _add_homework(commands: Any) -> None:
    homework = commands.add_parser(
        "homework",
        help="write a notebook of exercises to hand out",
        description=f"Write one notebook of exercises, with no answers. {PUBLIC_SOLUTIONS}",
    )
    add = homework.add_argument
    add("chosen", metavar="CHOICE", nargs="*", help="a chapter's number or an exercise's name")
    add("-o", "--output", metavar="OUT", type=Path, default="homework.ipynb", help=_DEFAULT)
    add("--title", default="Homework", help=_DEFAULT)
    add("--nbgrader", action="store_true", help="write it as a source notebook for nbgrader")

    mark = commands.add_parser(
        "mark",
        help="mark a folder of homework notebooks",
        description=f"Mark each notebook in FOLDER on fresh inputs. {NO_SANDBOX}",
    )
    add = mark.add_argument
    add("homework", metavar="HOMEWORK", type=Path, help="the notebook that you handed out")
    add("folder", metavar="FOLDER", type=Path, help="what was handed in; it is only read")
    add("-o", "--output", metavar="OUT", type=Path, default="marks.csv", help=_DEFAULT)
    add("--seed", metavar="N", type=_positive, help="use the inputs of an earlier run")
    for flag, default, meaning in (
        ("--seconds", 120, "the time for one answer, on all its inputs"),
        ("--megabytes", 1000, "the memory for one submission"),
        ("--jobs", min(os.cpu_count() or 1, 4), "how many submissions run at once"),
    ):
        add(flag, metavar="N", type=_positive, default=default, help=f"{meaning} ({_DEFAULT})")

    for command in (homework, mark):
        command.add_argument(
            "--exercises",
            metavar="FILE",
            dest="own_files",
            type=Path,
            action="append",
            default=[],
            help="a .py file or a notebook that defines exercises of your own",
        )


def _positive(word: str) -> int:
    if not word.isdecimal() or int(word) < 1:
        raise argparse.ArgumentTypeError(f"{word} is not a whole number above 0")
    return int(word)


def _report(file: Path, target: str, output: str | None, no_group: bool, **options: Any) -> None:
    from lrlib.analysis.report import write_report

    if no_group and options["group"]:
        raise ValueError("Use --group or --no-group, not both.")
    options["group"] = False if no_group else options["group"]
    # Written as the Python option takes them: a value alone, or {column: value}.
    pairs = (word.rpartition("=") for word in options["missing"])
    options["missing"] = [{column: value} if column else value for column, _, value in pairs]
    write_report(file, target, output, options)


def _homework(**options: Any) -> None:
    from lrlib.homework.handout import write_homework

    write_homework(**options)


def _mark(**options: Any) -> None:
    from lrlib.homework.marking import mark_folder

    mark_folder(**options)


def _lab(words: list[str]) -> int:
    from lrlib import course

    # argparse cannot tell DIR from the 9999 of `--port 9999`, so JupyterLab's options go first.
    ours = [word for word in words if word in ("--copy-only", "--help", "-h")]
    folders, passed_on = course.jupyter.separate([word for word in words if word not in ours])
    if len(folders) > 1:
        raise ValueError(
            f"The course goes in one folder, but these all look like folders: {', '.join(folders)}."
        )
    args = _parser().parse_args(["lab", *ours, *(["--", *folders] if folders else [])])
    return course.open_course(args.directory, args.copy_only, passed_on)


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console may lack the letters of a file's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if argv[:1] == ["lab"]:
            return _lab(argv[1:])
        options = vars(_parser().parse_args(argv))
        commands: dict[str, Any] = {"report": _report, "homework": _homework, "mark": _mark}
        commands[options.pop("command")](**options)
        return 0
    except (OSError, ValueError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}."
        print("lrlib:", " ".join(message.splitlines()), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
