"""`lrlib mark`: a folder of notebooks in, and marks and feedback out."""

import dataclasses
import secrets
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from lrlib.course.answers import cells_of, exercises_in
from lrlib.exercises.definition import SolvedExercise
from lrlib.exercises.sealed import seal
from lrlib.homework import NO_SANDBOX, PUBLIC_SOLUTIONS, handed_in, own_exercises, pages
from lrlib.homework.marks import Marked, as_csv
from lrlib.homework.outputs import Outputs
from lrlib.homework.supervisor import Supervisor
from lrlib.homework.worker import Key


def mark_folder(
    homework: Path,
    folder: Path,
    output: Path,
    own_files: list[Path],
    seed: int | None,
    seconds: int,
    megabytes: int,
    jobs: int,
) -> None:
    own_exercises.load(own_files)
    exercises = _exercises_of(homework)
    outputs = Outputs(output)
    files = handed_in.files_in(folder, [homework, *own_files, outputs.table, outputs.pages])
    if not files:
        raise ValueError(f"There are no files to mark in {folder}.")
    seed = seed or 1 + secrets.randbelow(999_999)
    supervisor = Supervisor({each.name: _key(each, seed) for each in exercises}, seconds, megabytes)
    outputs.prepare()

    print(NO_SANDBOX, flush=True)
    everyone = _mark_all(files, folder, supervisor, jobs)
    names = [each.name for each in exercises]
    public = any(each.notebook is not None for each in exercises)
    written = {pages.page_name(each.file): pages.student_page(each) for each in everyone}
    written[pages.CLASS_PAGE] = pages.class_page(names, everyone, seed, public)
    outputs.write(as_csv(names, everyone), written)

    for each in everyone:
        if each.note:
            print(f"{_printable(each.file)}: {each.note}")
    print(f"The marks are in {output}. To mark on the same inputs again, add --seed {seed}.")
    print(f"Open {outputs.pages / pages.CLASS_PAGE} for the class's results and feedback.")
    if public:
        print(PUBLIC_SOLUTIONS)


def _exercises_of(homework: Path) -> list[SolvedExercise]:
    """Those whose stubs it has now, so a lecturer may delete a question."""
    cells = cells_of(homework.read_bytes())
    names = dict.fromkeys(name for cell in cells if cell["exercise"] for name in exercises_in(cell))
    if not names:
        raise ValueError(f"{homework} has no exercises. Give the notebook that you handed out.")
    known = own_exercises.with_the_courses()
    if unknown := [name for name in names if name not in known]:
        raise ValueError(
            f"{homework} has exercises that are not the course's: {', '.join(unknown)}. "
            "Give the file that defines them, with --exercises FILE."
        )
    return [known[name] for name in names]


def _key(exercise: SolvedExercise, seed: int) -> Key:
    """The inputs of `check` stay in, so that marking passes nothing that it had refused."""
    cases = sorted(exercise.cases + exercise.draw(seed), key=lambda case: bool(case.edge))
    if exercise.notebook is not None:
        return cases
    return seal(dataclasses.replace(exercise, make_cases=lambda: cases))


def _mark_all(files: list[Path], folder: Path, supervisor: Supervisor, jobs: int) -> list[Marked]:
    def mark(file: Path) -> Marked:
        name = file.relative_to(folder).as_posix()
        try:
            sources = handed_in.code_cells(file)
        except ValueError as reason:
            return Marked(name, refusal=str(reason))
        results = supervisor.mark(sources)
        if all(result.mistake == "not-found" for result in results.values()):
            return Marked(name, refusal="It is a notebook, but has none of these exercises.")
        return Marked(name, results)

    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(mark, file) for file in files]
        for done, future in enumerate(as_completed(futures), start=1):
            future.result()
            same_line = sys.stdout.isatty() and done < len(files)
            print(f"Marked {done} of {len(files)}", end="\r" if same_line else "\n", flush=True)
        return [future.result() for future in futures]
    finally:
        supervisor.stop.set()
        pool.shutdown(cancel_futures=True)


def _printable(name: str) -> str:
    """Without the codes that steer a terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in name)
