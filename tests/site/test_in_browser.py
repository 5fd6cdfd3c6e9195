"""The site's Python, run here and not in a browser, and the fetching of its runtime."""

import hashlib
import json
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import tests.site.course  # noqa: F401  (it puts docs/site on the path)

# isort: split
import runtime
from chapter_values import as_code, save_values
from in_browser.attempt import check_answer
from in_browser.download import as_notebook
from in_browser.scope import Scope, Task
from sphinx.errors import ExtensionError

ODDS = "def odds(p):\n    return p / (1 - p)"
RATIO = "def odds_ratio(p1, p0):\n    return odds(p1) / odds(p0)"


def scope(answers, pages="ab", definitions=""):
    values = {"rate": "rate.txt", "odds": "odds.txt", "table": None}
    files = {"rate.txt": "rate = np.array([0.5])", "odds.txt": "odds = 3"}
    tasks = {
        name: Task(name, page, "?", f"def {name}(*_):\n    raise NotImplementedError", "", {})
        for name, page in zip(["odds", "odds_ratio"], pages, strict=True)
    }
    tasks["odds_ratio"].definitions, tasks["odds_ratio"].values = definitions, values
    return Scope(tasks, answers, files.__getitem__)


@pytest.mark.parametrize("pages", ["aa", "ab"])
@pytest.mark.parametrize(
    ("earlier", "told"),
    [
        (ODDS, "Passed"),
        (f"{ODDS}\nprint('again')\nwhile True: pass", "Passed"),
        ("one = 1\ndef rest(p): return one - p\nodds = lambda p: p / rest(p)", "Passed"),
        ("def odds(p):\n    raise NotImplementedError", "Finish odds and check it"),
        ("def odds(p)\n    return p", "cannot read yet"),
        ("k = 1 / 0\ndef odds(p): return k", "which stopped with ZeroDivisionError"),
    ],
)
def test_an_answer_takes_only_what_it_needs_from_an_earlier_one(earlier, told, pages):
    reply = check_answer("odds_ratio", scope({"odds": earlier, "odds_ratio": RATIO}, pages))
    assert told in reply["html"] and reply["printed"] == ""


@pytest.mark.parametrize(
    ("code", "told", "printed"),
    [
        ("x = 1\nx = (2\n", "Line 2", ""),
        ("x = 1\nreturn x", "Line 2", ""),
        ("x = 1\nx = “a”", "invalid character", ""),
        ("def odds_ratio(p1, p0):\nreturn 1", "IndentationError", ""),
        ("", "no function called", ""),
        ("odds_ratio = 3", "no function called", ""),
        ("print('a')\n1 / 0", "line 2: 1 / 0", "a\n"),
        ("import sys\nsys.exit()", "line 2: sys.exit()", ""),
        ("import no_such_package", "you have Python, NumPy", ""),
        ("import importlib\nimportlib.import_module('no_such')", "line 2: importlib", ""),
        ("table.head()", "<code>table</code> is there only in JupyterLab", ""),
        ("absent", "<code>absent</code> is there only in JupyterLab", ""),
        ("%time\nrate = rate * 2\ntwice(rate)", "no function called", "array([2.])\n"),
        ("def odds_ratio(p1, p0):\n    print(1)\n    return p1", "Not yet", "1\n"),
    ],
)
def test_what_the_reader_is_told(code, told, printed):
    definitions = "import absent\ndef twice(x): return 2 * x"
    reply = check_answer("odds_ratio", scope({"odds_ratio": code}, definitions=definitions))
    assert reply["status"] == "wrong" and told in reply["html"] and reply["printed"] == printed


def test_endless_printing_is_cut_short():
    reply = check_answer("odds", scope({"odds": f"for i in range(10**5): print(i)\n{ODDS}"}))
    assert reply["status"] == "passed" and len(reply["printed"]) < 6000


def test_the_notebook_holds_what_its_answers_need_once():
    answers = {"odds": ODDS, "odds_ratio": f"{RATIO}\nshown = twice(rate)"}
    notebook = json.loads(as_notebook(scope(answers, definitions="def twice(x): return 2 * x")))
    code = "\n".join(cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    names = {}
    exec(code, names)
    assert code.count(ODDS) == 1 and names["shown"] == 1


PLAIN = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text()
    | arrays.arrays(st.sampled_from([bool, int, float]), arrays.array_shapes(max_side=3)),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(PLAIN)
def test_a_chapters_value_arrives_unchanged(value):
    arrived = eval(as_code(value), {"np": np})
    np.testing.assert_equal(arrived, value)
    assert type(arrived) is type(value)


def test_only_plain_values_of_a_modest_size_are_kept(tmp_path, capsys):
    save_values({"n": 3, "large": np.ones(10**5), "np": np, "_": 1}, str(tmp_path))
    files = json.loads(capsys.readouterr().out)
    assert (tmp_path / files.pop("n")).read_text() == "n = 3"
    assert files == {"large": None, "np": None}


def package(*command):
    return runtime.Package("a.tgz", hashlib.sha256(b"good").hexdigest(), list(command))


def writing(content):
    return package(sys.executable, "-c", f"open('a.tgz', 'w').write({content!r})")


def test_a_package_is_fetched_once_and_again_if_it_is_damaged(tmp_path):
    (tmp_path / "a.tgz").write_text("torn")
    assert runtime.fetch(writing("good"), tmp_path).read_text() == "good"
    assert runtime.fetch(package("no-such-client"), tmp_path).read_text() == "good"


@pytest.mark.parametrize(
    ("faulty", "told"),
    [
        (writing("other"), "pinned SHA-256"),
        (package("no-such-client"), "Install no-such-client"),
        (package(sys.executable, "-c", "exit('no network')"), "no network"),
    ],
)
def test_a_failed_fetch_names_its_cause_and_leaves_nothing(faulty, told, tmp_path):
    with pytest.raises(ExtensionError, match=told):
        runtime.fetch(faulty, tmp_path)
    assert list(tmp_path.iterdir()) == []
