"""Writing the marks and pages. A new run replaces only what an earlier run wrote, unchanged."""

import json
from contextlib import suppress
from pathlib import Path

from lrlib.course.edition import fingerprint

_LIST = ".written.json"


class Outputs:
    def __init__(self, table: Path) -> None:
        if table.suffix.lower() != ".csv":
            raise ValueError(f"The marks are a CSV file, so {table} must end in .csv.")
        self.table, self.pages = table, table.with_name(f"{table.stem}-feedback")

    def prepare(self) -> None:
        """Refuse now what could not be written, or would lose work, after the marking."""
        written: dict[str, str] = {}
        with suppress(OSError, ValueError):
            written = json.loads((self.pages / _LIST).read_bytes())
        for file in self._existing():
            if written.get(self._name(file)) != fingerprint(file.name, file.read_bytes()):
                raise ValueError(
                    f"{file} is not as an earlier marking left it, and it would be lost. "
                    "Move it away, or choose another name with -o."
                )
        if self.table.exists():
            self.table.open("ab").close()  # Excel locks a file that it has open
        self.pages.mkdir(parents=True, exist_ok=True)

    def write(self, table: bytes, pages: dict[str, bytes]) -> None:
        self.prepare()
        for file in self._existing():
            file.unlink()
        files = {self.table: table} | {self.pages / name: page for name, page in pages.items()}
        written = {self._name(file): fingerprint(file.name, data) for file, data in files.items()}
        (self.pages / _LIST).write_text(json.dumps(written), encoding="utf-8")
        for file, content in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)

    def _existing(self) -> list[Path]:
        return [file for file in (self.table, *self.pages.rglob("*.html")) if file.exists()]

    def _name(self, file: Path) -> str:
        return file.relative_to(self.table.parent).as_posix()
