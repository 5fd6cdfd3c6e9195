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
    ],
)
def test_lab_passes_on_what_it_does_not_know(monkeypatch, words, expected):
    calls = []
    monkeypatch.setattr(course, "open_course", lambda *arguments: calls.append(arguments) or 7)
    assert main(["lab", *words.split()]) == 7
    assert calls == [(Path(expected[0]), *expected[1:])]


def test_the_module_is_the_command(tmp_path):
    command = [sys.executable, "-m", "lrlib", "report", "absent.csv", "--target", "y"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("lrlib: absent.csv") and done.stderr.count("\n") == 1
