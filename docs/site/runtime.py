"""Python for the browser: Pyodide and NumPy, as their makers publish them.

npm and pip fetch them, so the builder's own registry settings apply.
"""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

from sphinx.errors import ExtensionError

CACHE = Path(__file__).parents[2] / "build" / "downloads"
_LICENCES = Path(__file__).with_name("licences")
_PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)


class Package(NamedTuple):
    file: str
    sha256: str
    command: list[str]  # it writes the file into the current folder


PYODIDE = Package(
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    ["npm", "pack", "pyodide@314.0.8", "--ignore-scripts"],
)
NUMPY = Package(
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    [sys.executable, "-m", "pip", "download", "numpy==2.6.0", "--no-deps", "--only-binary=:all:"]
    + ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"],
)


def install(folder: Path) -> list[Path]:
    """Put the runtime and its licences in `folder`. Returns the files that a browser loads."""
    shutil.copytree(_LICENCES, folder / "licences", dirs_exist_ok=True)
    with tarfile.open(fetch(PYODIDE)) as archive:
        for name in _PYODIDE_FILES:
            content = archive.extractfile(f"package/{name}")
            assert content is not None
            (folder / name).write_bytes(content.read())
    numpy = Path(shutil.copyfile(fetch(NUMPY), folder / "numpy.zip"))
    with zipfile.ZipFile(numpy) as wheel:
        licence = next(name for name in wheel.namelist() if name.endswith("licenses/LICENSE.txt"))
        (folder / "licences" / "NumPy.txt").write_bytes(wheel.read(licence))
    return [*(folder / name for name in _PYODIDE_FILES), numpy]


def fetch(package: Package, cache: Path = CACHE) -> Path:
    """The package's file, which is downloaded only if the cache has no good copy."""
    cached = cache / package.file
    if _is_intact(cached, package):
        return cached
    name, *arguments = package.command
    need = f"The site's exercises need {package.file} in {cache}"
    if not (program := shutil.which(name)):
        raise ExtensionError(f"{need}. Install {name}, which fetches it, or copy the file there.")
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:  # another build may be fetching too
        done = subprocess.run([program, *arguments], cwd=scratch, capture_output=True)
        if done.returncode:
            raise ExtensionError(
                f"{need}. Fetching it failed:\n{done.stderr.decode(errors='replace')}"
            )
        if not _is_intact(fetched := Path(scratch, package.file), package):
            raise ExtensionError(f"{need}. What the registry sent lacks the pinned SHA-256.")
        return fetched.replace(cached)


def _is_intact(file: Path, package: Package) -> bool:
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == package.sha256
