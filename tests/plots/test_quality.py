import numpy as np
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from sklearn.calibration import calibration_curve

from lrlib.plots.quality import plot_calibration, plot_confusion, plot_roc


def test_true_classes_run_down_and_predicted_ones_across():
    plot_confusion(ax := Figure().subplots(), [[5, 1], [2, 9]], ["no", "yes"])
    assert {text.get_position(): text.get_text() for text in ax.texts}[1, 0] == "1"
    assert ax.yaxis_inverted()


def test_the_roc_legend_gives_the_area_under_the_drawn_curve():
    plot_roc(ax := Figure().subplots(), [0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    x, y = ax.lines[-1].get_data()
    assert np.trapezoid(y, x) == 0.75
    assert ax.get_legend().texts[0].get_text() == "AUC 0.750"


def test_calibration_matches_scikit_learn():
    p, u = np.random.default_rng(0).random((2, 500))
    plot_calibration(ax := Figure().subplots(), u < p, p)
    observed, predicted = calibration_curve(u < p, p, n_bins=10, strategy="quantile")
    assert_allclose(ax.lines[-1].get_data(), [predicted, observed])
