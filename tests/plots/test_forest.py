import numpy as np
import pandas as pd
import pytest

from lrlib.plots.canvas import new_canvas
from lrlib.plots.forest import forest

inf = np.inf
ROWS = {
    "plain": [1, -1, 2],
    "up": [inf, 1.3, inf],
    "down": [-inf, -inf, -3],
    r"$\not maths$": [np.nan, -inf, inf],
}


def drawn(names):
    canvas = new_canvas(8, 4)
    ax = canvas.figure.subplots()
    table = pd.DataFrame(ROWS, ["coef", "ci_low", "ci_high"]).T
    forest(ax, table.loc[names])
    canvas.draw()
    return ax


def marks(ax, marker):
    return [tuple(line.get_xydata()[0]) for line in ax.lines if line.get_marker() == marker]


def test_only_finite_estimates_get_a_dot_and_open_ends_get_arrows():
    ax = drawn(list(ROWS))
    left, right = ax.get_xlim()
    assert marks(ax, "o") == [(1, 0)]
    assert marks(ax, "|") == [(-1, 0), (2, 0), (1.3, 1), (-3, 2)]
    assert marks(ax, ">") == [(right, 1), (right, 3)]
    assert marks(ax, "<") == [(left, 2), (left, 3)]
    assert [text.get_text() for text in ax.texts] == ["+∞", "−∞", "undetermined"]
    assert [label.get_text() for label in ax.get_yticklabels()] == list(ROWS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ROWS)
def test_any_one_row_gives_an_axis_around_zero(name):
    left, right = drawn([name]).get_xlim()
    assert -inf < left < 0 < right < inf
