import os
import stat
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

from lrlib import course

FIRST = course.FIRST_NOTEBOOK


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The notebooks as a wheel lays them out, read-only."""
    notebooks = tmp_path / "site-packages" / "lrlib" / "notebooks"
    for name in (FIRST, "01_next.ipynb", "data/rows.csv", ".ipynb_checkpoints/old.ipynb"):
        (notebooks / name).parent.mkdir(parents=True, exist_ok=True)
        (notebooks / name).write_text(name)
        (notebooks / name).chmod(0o444)
    monkeypatch.setattr(course, "_PACKAGE", notebooks.parent)
    return notebooks


@pytest.fixture
def launches(monkeypatch):
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    return calls


def files_in(folder):
    return {p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()}


def test_the_copy_is_complete_and_writable(installed, launches, tmp_path):
    folder = tmp_path / "my course" / "逻辑回归"
    assert course.open_course(folder, True, []) == 0
    assert files_in(folder) == {FIRST, "01_next.ipynb", "data/rows.csv"}
    assert (folder / FIRST).read_text() == FIRST
    assert (folder / FIRST).stat().st_mode & stat.S_IWUSR
    assert launches == []


def test_a_changed_notebook_is_kept_and_named(installed, tmp_path, capsys):
    folder = tmp_path / "course"
    course.open_course(folder, True, [])
    (folder / FIRST).write_text("my answers")
    (folder / "data/rows.csv").unlink()
    capsys.readouterr()

    course.open_course(folder, True, [])
    said = capsys.readouterr().out
    assert (folder / FIRST).read_text() == "my answers"
    assert (folder / "data/rows.csv").exists()
    assert f"Kept your {FIRST}" in said and "01_next" not in said


def test_a_checkout_hands_out_its_own_notebooks(tmp_path):
    notebooks = Path(__file__).parents[1] / "notebooks"
    copied, kept = course.copy_course(tmp_path)
    assert {p.name for p in notebooks.glob("*.ipynb")} <= {p.name for p in copied}
    assert Path(FIRST) in copied and kept == []
    assert course.copy_course(notebooks) == ([], [])


def test_a_failed_write_leaves_no_half_notebook(tmp_path):
    with pytest.raises(TypeError):
        course._write_new(tmp_path / FIRST, "not bytes")
    assert files_in(tmp_path) == set()


@pytest.mark.parametrize("user, extra", [(0, ["--allow-root"]), (1000, [])])
def test_jupyter_keeps_its_own_defaults(installed, launches, tmp_path, monkeypatch, user, extra):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    course.open_course(tmp_path / "course", False, ["--port", "9000"])
    start = [str((tmp_path / "course").resolve()), f"--LabApp.default_url=/lab/tree/{FIRST}"]
    assert launches == [[*start, *extra, "--port", "9000"]]


def test_mistakes_are_named(installed, tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("notes")
    with pytest.raises(OSError, match="notes.txt is a file"):
        course.open_course(tmp_path / "notes.txt", True, [])
    with pytest.raises(ValueError, match="--port"):
        course.open_course(tmp_path / "course", True, ["--port", "9000"])
    monkeypatch.setattr(course, "_PACKAGE", tmp_path / "broken" / "lrlib")
    with pytest.raises(OSError, match="missing from this install"):
        course.open_course(tmp_path / "course", True, [])
    assert not (tmp_path / "course").exists()
