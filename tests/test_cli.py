import io
import subprocess
import sys
from pathlib import Path

import pytest

from lrlib import course
from lrlib.cli import main


@pytest.mark.parametrize(
    "words, expected",
    [
        ("", ("lrlib-course", False, [])),
        ("mine --copy-only", ("mine", True, [])),
        ("--copy-only mine", ("mine", True, [])),
        ("--port 9999", ("lrlib-course", False, ["--port", "9999"])),
        ("mine --no-browser --port=1", ("mine", False, ["--no-browser", "--port=1"])),
        ("--port 8932 mine", ("mine", False, ["--port", "8932"])),
        ("--port 8932 8933", ("8933", False, ["--port", "8932"])),
        (
            "--no-browser mine --ip localhost",
            ("mine", False, ["--no-browser", "--ip", "localhost"]),
        ),
        ("--LabApp.app_dir here mine", ("mine", False, ["--LabApp.app_dir", "here"])),
        ("--LabApp.app_dir=here mine", ("mine", False, ["--LabApp.app_dir=here"])),
        ("--unknown=1 mine --other", ("mine", False, ["--unknown=1", "--other"])),
        ("-y -- -mine", ("-mine", False, ["-y"])),
    ],
)
def test_lab_passes_on_what_it_does_not_know(monkeypatch, words, expected):
    calls = []
    monkeypatch.setattr(course, "open_course", lambda *arguments: calls.append(arguments) or 7)
    assert main(["lab", *words.split()]) == 7
    assert calls == [(Path(expected[0]), *expected[1:])]


@pytest.mark.parametrize(
    "words, cause",
    [
        ("--prot 8932 mine", "no option --prot"),
        ("--nobrowser mine", "whether mine is its value or your folder"),
        ("--port mine", "mine is not a value for JupyterLab's --port"),
        ("mine --port --no-browser", "--port needs a value"),
        ("my course", "look like folders: my, course"),
        ("--notebook-dir=mine", "without --notebook-dir"),
    ],
)
def test_an_unclear_line_is_refused_before_anything_is_copied(
    tmp_path, monkeypatch, capsys, words, cause
):
    monkeypatch.chdir(tmp_path)
    assert main(["lab", *words.split()]) == 1
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_the_module_is_the_command(tmp_path):
    command = [sys.executable, "-m", "lrlib", "report", "absent.csv", "--target", "y"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("lrlib: absent.csv") and done.stderr.count("\n") == 1


@pytest.mark.parametrize("words", ["lab 课程 --copy-only", "homework sigmoid -o 课程.ipynb"])
def test_a_console_that_lacks_a_letter_does_not_fail_the_command(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(shown := io.BytesIO(), "cp1252"))
    assert main(words.split()) == 0
    sys.stdout.flush()
    assert rb"\u8bfe\u7a0b" in shown.getvalue()
