"""run.py with a stand-in for pip. .ci/run goes through the real install."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def run(tmp_path, monkeypatch):
    for name in ("run.py", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    run = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(run)
    run.installs, run.commands, run.pip_status = [], [], 0

    def create(*_, **__):
        run.PROGRAMS.mkdir(parents=True)
        run.PYTHON.touch()
        (run.PROGRAMS / "pip").touch()

    def pip(command, **_):
        run.installs.append(command[1:])
        return run.pip_status

    monkeypatch.setattr(run.venv, "create", create)
    monkeypatch.setattr(run.subprocess, "call", pip)
    monkeypatch.setattr(run, "hand_over", run.commands.append)
    monkeypatch.chdir(tmp_path.parent)
    return run


def test_it_installs_once_and_passes_arguments_on(run):
    run.main(["--port", "9000"])
    run.main(["test", "-k", "sigmoid"])
    assert run.installs == [["-m", "pip", "install", "-r", "requirements.txt"]]
    assert run.commands == [
        [str(run.PROGRAMS / "lrlib"), "lab", "my-course", "--port", "9000"],
        [str(run.PYTHON), "-m", "pytest", *run.SIDE_BY_SIDE, "-k", "sigmoid"],
    ]
    assert Path.cwd() == run.ROOT


def test_uploads_come_along_once_and_whole(run, monkeypatch):
    upload = Path("my-data", "数据.csv")
    old, new = run.ROOT / "notebooks" / upload, run.ROOT / "my-course" / upload
    old.parent.mkdir(parents=True)
    old.write_text("1,2")

    def fill_the_disk(_, target):
        target.mkdir(parents=True)
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="No space left"):
        patch.setattr(run.shutil, "copytree", fill_the_disk)
        run.main([])
    run.main([])
    assert new.read_text() == "1,2"
    new.write_text("3,4")
    run.main([])
    assert (old.read_text(), new.read_text()) == ("1,2", "3,4")


def test_git_ignores_the_readers_folder(run):
    assert f"{run.OWN_COPY}/" in (ROOT / ".gitignore").read_text().splitlines()


def test_new_pins_are_installed(run):
    run.main([])
    (run.ROOT / "requirements.txt").write_text("numpy\n")
    run.main([])
    assert len(run.installs) == 2


def test_a_failed_install_is_tried_again(run):
    run.pip_status = 1
    with pytest.raises(SystemExit, match="install failed"):
        run.main([])
    assert run.commands == []
    run.pip_status = 0
    run.main([])
    assert len(run.installs) == 2 and len(run.commands) == 1


def test_an_old_python_is_told_what_is_needed(run, monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 9, 0))
    with pytest.raises(SystemExit, match="3.11 or later"):
        run.main([])
    assert run.installs == []


def test_the_exit_status_comes_through_with_the_standard_library_alone():
    code = "import run, sys; sys.exit(run.hand_over([sys.executable, '-c', 'exit(7)']))"
    assert subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT).returncode == 7


@pytest.mark.parametrize("name", ["requirements.txt", "requirements-dev.txt"])
def test_every_requirement_is_pinned_and_names_no_place(name):
    lines = [line for line in (ROOT / name).read_text().splitlines() if not line.startswith("#")]
    assert [line for line in lines if "==" not in line or "/" in line] == ["-e ."]
