"""Set the course up in .venv, then open your own copy of it, in my-course, or test it.

python run.py [ARGUMENTS FOR JUPYTERLAB]
python run.py test [ARGUMENTS FOR PYTEST]
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OWN_COPY = "my-course"
SIDE_BY_SIDE = ["--numprocesses=auto", "--maxprocesses=4"]  # each may start Jupyter and a browser


def set_up() -> None:
    """Install the pinned packages, unless the last install finished and nothing has changed."""
    # pip copies the files in etc, so a change there needs an install too.
    files = [ROOT / "requirements.txt", ROOT / "pyproject.toml", *sorted(ROOT.glob("etc/**/*.*"))]
    recipe = [file.read_bytes() for file in files]
    wanted = hashlib.sha256(repr((recipe, ROOT)).encode()).hexdigest()
    stamp = ENVIRONMENT / "installed.txt"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv. This takes a few minutes, the first time only.", flush=True)
    if not (PYTHON.exists() and any(PROGRAMS.glob("pip*"))):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt", clear=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "-r", "requirements.txt"], cwd=ROOT):
        sys.exit("The install failed; pip says why above. Run this command again to retry.")
    stamp.write_text(wanted)


def bring_uploads() -> None:
    """Start the reader's folder with their uploads. `lrlib lab` copies the rest of notebooks/."""
    uploads = ROOT / "notebooks" / "my-data"
    if (ROOT / OWN_COPY).exists() or not uploads.is_dir():
        return
    try:
        # All or nothing, or the next run would take half a copy for a whole one.
        with tempfile.TemporaryDirectory(prefix=".lrlib-", dir=ROOT) as scratch:
            shutil.copytree(uploads, Path(scratch, OWN_COPY, uploads.name))
            Path(scratch, OWN_COPY).rename(ROOT / OWN_COPY)
    except OSError as error:
        sys.exit(f"Could not copy {uploads} into {OWN_COPY}: {error}")


def hand_over(command: list[str]) -> int:
    """Run the command so that Ctrl-C reaches it, and it can shut down in its own time."""
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file meets whichever Python the reader has)
        sys.exit(f"The course needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    set_up()
    os.chdir(ROOT)
    if arguments[:1] == ["test"]:
        return hand_over([str(PYTHON), "-m", "pytest", *SIDE_BY_SIDE, *arguments[1:]])
    bring_uploads()
    return hand_over([str(PROGRAMS / "lrlib"), "lab", OWN_COPY, *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
