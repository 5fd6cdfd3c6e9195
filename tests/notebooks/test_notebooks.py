"""What nbval does not see: the notebooks' form, their stubs, and a run with the solutions in."""

import ast
import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import lrlib
from lrlib.exercises import check
from lrlib.exercises.tutor import catalogue

FOLDER = Path(__file__).parents[2] / "notebooks"
FIX = "    raise NotImplementedError  # delete this line, then fix the rest\n"


@pytest.fixture(params=sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def book(request):
    notebook = nbformat.read(request.param, as_version=4)
    nbformat.validate(notebook)
    notebook.metadata.number = (
        int(request.param.name[:2]) if request.param.name[0].isdigit() else None
    )
    return notebook


def cells(book, kind):
    return [cell for cell in book.cells if cell.cell_type == kind]


def stubs(book):
    found = (cell for cell in book.cells if "exercise" in cell.metadata.get("tags", []))
    return {ast.parse(cell.source).body[0].name: cell for cell in found}


def verdict(name, source):
    names = {"np": np, "lrlib": lrlib, "check": check}
    exec(source, names)
    return check(names[name])


def test_the_stubs_are_the_exercises_and_read_as_unattempted(book):
    defined = [name for name, e in catalogue().items() if e.notebook == book.metadata.number]
    assert list(stubs(book)) == defined
    for name, cell in stubs(book).items():
        assert verdict(name, cell.source).status == "unattempted"
        parameters = [
            ast.parse(code).body[0].args for code in (cell.source, catalogue()[name].source)
        ]
        assert len({tuple(arg.arg for arg in found.args) for found in parameters}) == 1


def test_the_checker_names_each_planted_bug(book):
    for name, cell in stubs(book).items():
        if FIX in cell.source:
            assert verdict(name, cell.source.replace(FIX, "")).mistake in catalogue()[name].mistakes


def test_it_runs_to_the_end_with_the_solutions_filled_in(book):
    exercises = stubs(book)
    count = len(exercises)
    for name, cell in exercises.items():
        imports = "import numpy as np\nimport lrlib"
        cell.source = f"{imports}\n{catalogue()[name].source}\ncheck({name}, strict=True)"
    # The kernel may send one printed line in two pieces.
    NotebookClient(book, store_widget_state=False, coalesce_streams=True).execute()
    shown = str([cell.outputs for cell in cells(book, "code")])
    assert book.metadata.number is None or f"{count} of {count} passed" in shown
    assert shown.count("your gap is below 1e-6") == 4 * ("fit_elastic_net" in exercises)


def test_it_is_stored_as_run_from_the_top_with_nothing_given_away(book):
    code = cells(book, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in book.metadata
    for cell in code:
        assert not re.search(r"\b(hint|solution)\(", cell.source)
        if "nbval-ignore-output" in cell.metadata.get("tags", []):
            excused = "milliseconds" in cell.source or "Appendix A" in book.cells[0].source
            assert excused, "only times, and the tour of scikit-learn's versions, may vary"
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
            if output.get("metadata", {}).get("lrlib_lab"):
                assert any("image/png" in each.get("data", {}) for each in cell.outputs)
                assert set(output.data) - {"image/png"} == {"text/plain"}
                assert not re.search("Error|Warning", output.data["text/plain"])


def slides(book):
    """The cells of each slide."""
    found = []
    for cell in book.cells:
        kind = cell.metadata.slideshow.slide_type
        assert kind in ("slide", "", "skip")
        if kind == "slide":
            found.append([])
        if kind != "skip":
            found[-1].append(cell)
    return found


def test_slides_are_few_and_short_and_have_a_heading_and_something_to_look_at(book):
    assert len(slides(book)) <= 20
    for slide in slides(book):
        assert re.match("##? ", slide[0].source) and slide[0].cell_type == "markdown"
        assert len(slide) > 1 or "\n" in slide[0].source, slide[0].source
        text = " ".join(cell.source for cell in slide if cell.cell_type == "markdown")
        prose = re.sub(r"(?s)\$\$.*?\$\$|\$.*?\$|\]\(.*?\)", "", text)
        assert len(re.findall("[A-Za-z]{2,}", prose)) <= 50, text


def test_it_has_questions_further_reading_and_working_links(book):
    text = "\n".join(cell.source for cell in cells(book, "markdown"))
    if book.metadata.number:
        assert text.count("**Pencil and paper.**") == text.count("<summary>Answer</summary>") >= 2
        assert len(stubs(book)) >= 3
        assert "**Read next**" in text
    for link in re.findall(r"\]\(([^)]+)\)", text):
        assert (FOLDER / link).exists()


def test_the_probit_fit_and_the_logarithm_print_the_numbers_of_r():
    """R 4.2.2's glm on carData's Wells. nbval holds the stored outputs to a fresh run."""
    book = nbformat.read(FOLDER / "13_building_a_model.ipynb", as_version=4)
    shown = str([cell.outputs for cell in cells(book, "code")])
    assert f"probit {3933.52693:.1f}" in shown and f"with the logarithm {3898.36715:.1f}" in shown
    assert re.search(rf"{0.01641916:.3f}.*{-0.54554934:.3f}.*{0.27142905:.3f}", shown)
