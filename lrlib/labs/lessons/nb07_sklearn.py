from typing import Any

import numpy as np
from matplotlib.figure import Figure

from lrlib import plots
from lrlib.core import logit
from lrlib.fitting.driver import trace
from lrlib.labs.controls import linear, logarithmic
from lrlib.labs.lab import Lab
from lrlib.labs.lessons.scenery import BILLS, OURS, SEXES, THEIRS, scaled_adelies, sklearn_fit
from lrlib.labs.stage import Draw

STEPS = 100
GAPS: list[dict[str, Any]] = [
    {"color": plots.PURPLE, "label": "w₁"},
    {"color": plots.GREEN, "ls": "--", "label": "w₂"},
    {"color": plots.BLUE, "ls": ":", "label": "b"},
]


def _listed(theta: np.ndarray) -> str:
    return ", ".join(f"{v:.4f}" if abs(v) < 1000 else f"{v:.0e}" for v in theta)


def versus() -> Lab:
    """Our proximal gradient descent beside scikit-learn's saga."""
    X, y = scaled_adelies()
    data_curvature = np.linalg.norm(np.c_[X, np.ones(len(y))], 2) ** 2 / 4

    def scene(figure: Figure) -> Draw:
        plane, weights, gaps = plots.add_panels(
            figure,
            BILLS,
            {"ylabel": "parameter", "xlim": (-0.6, 2.6), "ylim": (-0.2, 2.3)},
            {"xlabel": "our step", "ylabel": "gap", "yscale": "log", "ylim": (1e-8, 30)},
            widths=(1.3, 0.8, 1),
        )
        plots.classes(plane, X, y, SEXES, ms=6)
        weights.set_xticks(range(3), ["w₁", "w₂", "b"])
        plots.guide(weights, y=0, ls="-")
        gaps.set(xlim=(0, STEPS))
        plots.guide(gaps, y=1e-6, label="6 decimals")
        points = plots.grid(plane, 2)

        def draw(C: float, learning_rate: float, l1_ratio: float) -> str:
            run = trace(X, y, "gd", STEPS, C=C, l1_ratio=l1_ratio, learning_rate=learning_rate)
            theirs, _ = sklearn_fit(X, y, C, l1_ratio, solver="saga", tol=1e-9, max_iter=5000)
            path = np.c_[run.coef, run.intercept]
            for theta, shift, look in ((theirs, 0.17, THEIRS), (path[-1], -0.17, OURS)):
                z = points @ theta[:2] + theta[2]
                plots.boundary(plane, points, z, tint=False, **look)
                thin = {"color": look["color"], "lw": look["lw"] / 2, "label": "p = 0.2, 0.8"}
                plots.line(plane, *plots.level_lines(points, z, logit([0.2, 0.8])).T, **thin)
                plots.bars(weights, np.arange(3) + shift, theta, width=11, color=look["color"])
            gap = np.abs(path - theirs)
            for each, look in zip(gap.T, GAPS, strict=True):
                plots.line(gaps, range(len(each)), each, **look)
            ours, peers = _listed(path[-1]), _listed(theirs)
            apart = "below 1e-6" if gap[-1].max() < 1e-6 else f"{gap[-1].max():.1e}"
            safe = 2 * len(y) / (data_curvature + (1 - l1_ratio) / C)
            return f"ours ({ours}); scikit-learn ({peers}); gap {apart}; 2/L = {safe:.1f}"

        return draw

    return Lab(
        "Our boundary and parameters beside scikit-learn's, and the gap closing step by step.",
        scene,
        C=logarithmic("C", 0.03, 100, start=0.1, per_decade=8),
        learning_rate=logarithmic("learning rate", 0.03, 30, start=0.05),
        l1_ratio=linear("l1_ratio", 0, 1, 0.05, start=0.5),
    )
