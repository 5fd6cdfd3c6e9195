from pathlib import Path

import matplotlib
import pytest
from matplotlib.font_manager import findfont

from lrlib import labs, plots
from lrlib.plots import canvas
from lrlib.plots.style import course_style

pytestmark = pytest.mark.filterwarnings("error")
CIRCLED = "Ⓐ"  # matplotlib ships with STIXGeneral, which has this letter. DejaVu Sans lacks it.


@pytest.fixture
def chart_with(monkeypatch):
    shown = []
    monkeypatch.setattr(canvas, "display", lambda data, **_: shown.append(data))

    def chart(**labels):
        with plots.chart("A line.", **labels) as ax:
            ax.plot([-1, 1], [-1, 1])
        return ax, shown[-2]._repr_mimebundle_()[0]

    return chart


@pytest.mark.parametrize(
    "fonts",
    [
        {"font.family": "STIXGeneral"},
        {"font.sans-serif": ["STIXGeneral"]},
        {"font.family": ["DejaVu Sans", "STIXGeneral"]},
    ],
    ids=str,
)
def test_the_readers_font_draws_the_letters_that_ours_lacks(chart_with, fonts):
    assert "image/svg+xml" in chart_with(ylabel=CIRCLED)[1]
    with matplotlib.rc_context(fonts):
        assert "image/svg+xml" not in chart_with(ylabel=CIRCLED)[1]
        assert "image/svg+xml" not in chart_with(ylabel="☂")[1], "ours fills the gaps in theirs"


def test_the_readers_font_comes_first(chart_with):
    with matplotlib.rc_context({"font.sans-serif": ["STIXGeneral"]}):
        ax, _ = chart_with(xlabel="x")
        assert Path(findfont(ax.xaxis.label.get_fontproperties())).stem == "STIXGeneral"


def test_with_no_font_set_the_browser_draws_both_axis_labels(chart_with):
    def scene(figure):
        plots.add_panels(figure, {"xlabel": "温度", "ylabel": "概率"})
        return lambda w: ""

    lab = labs.Lab("Axes.", scene, w=labs.linear("w", 0, 1, 1, start=0))
    for data in chart_with(xlabel="温度", ylabel="概率")[1], lab._repr_mimebundle_()[0]:
        level, upright = data["image/svg+xml"].split("<text")[1:]
        assert "温度" in level and "概率" in upright and "rotate(-90)" in upright


def test_the_readers_other_settings_wait_outside_and_come_back():
    with matplotlib.rc_context({"axes.facecolor": "black", "font.size": 5}):
        before = matplotlib.rcParams.copy()
        with pytest.raises(ZeroDivisionError), course_style():
            assert matplotlib.rcParams["axes.facecolor"] == "white"
            assert matplotlib.rcParams["font.size"] == 13
            matplotlib.rcParams["lines.linewidth"] = 9
            raise ZeroDivisionError
        assert dict.items(matplotlib.rcParams) == dict.items(before)
