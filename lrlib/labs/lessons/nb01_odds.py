import numpy as np
from matplotlib.figure import Figure
from sklearn.preprocessing import scale

from lrlib import datasets, plots
from lrlib.core import sigmoid
from lrlib.labs.controls import Point, linear
from lrlib.labs.lab import Lab
from lrlib.labs.lessons.scenery import DAMAGE, FLIGHT_CURVE, FLIGHT_RANGE, IRISES
from lrlib.labs.stage import Draw


def sigmoid_curve() -> Lab:
    """w and b against the shuttle flights."""
    X, y = datasets.flights()
    x = FLIGHT_RANGE

    def scene(figure: Figure) -> Draw:
        log_odds = {**FLIGHT_CURVE, "ylabel": "log-odds z", "ylim": (-8, 8)}
        straight, curved = plots.add_panels(figure, log_odds, FLIGHT_CURVE)
        plots.outcomes(curved, X, y, DAMAGE)
        plots.guide(straight, y=0, label="z = 0, p = 0.5")
        plots.guide(curved, y=0.5)

        def draw(w: float, b: float) -> str:
            plots.line(straight, x, w * x + b, label="model")
            plots.line(curved, x, sigmoid(w * x + b))
            at_70 = f"at 70 °F p = {sigmoid(b):.2f}; 10 °F warmer multiplies the odds by"
            numbers = f"{at_70} {np.exp(w):.3g}"
            if w == 0:
                return numbers
            plots.dot(straight, -b / w, 0, color=plots.GREEN, label="x = −b/w")
            plots.dot(curved, -b / w, 0.5, color=plots.GREEN)
            return f"{numbers}; p = 0.5 at {70 - 10 * b / w:.1f} °F"

        return draw

    return Lab(
        "A straight line in the log-odds, and the S-shaped curve that it makes over the flights.",
        scene,
        w=linear("w", -8, 4, 0.1, start=-1.5),
        b=linear("b", -5, 5, 0.1, start=0),
    )


def boundary() -> Lab:
    """Two weights and an intercept against two species of iris."""
    X, y = datasets.irises()
    X = scale(X[:, 2:])

    def scene(figure: Figure) -> Draw:
        plane, curve = plots.add_panels(
            figure,
            {"xlabel": "petal length (standardised)", "ylabel": "petal width (standardised)"},
            {"xlabel": "net input z", "ylabel": "probability of virginica", "xlim": (-9, 9)},
        )
        plane.set(xlim=(-3.6, 3.6), ylim=(-2.6, 2.6), aspect="equal")
        plots.classes(plane, X, y, IRISES)
        scores = np.linspace(-9, 9, 200)
        curve.plot(scores, sigmoid(scores), color=plots.GREY, lw=1)
        plots.guide(curve, x=0, color=plots.INK, ls="-")
        points = plots.grid(plane, 2)

        def draw(w1: float, w2: float, b: float) -> str:
            w = np.array([w1, w2])
            z = X @ w + b
            wrong = (z >= 0) != y
            plots.boundary(plane, points, points @ w + b)
            if w.any():
                foot = -b * w / (w @ w)  # where the line of w meets the boundary
                plots.line(plane, *np.c_[(0, 0), foot], color=plots.GREEN, ls=":", lw=1.5)
                plots.arrow(plane, (0, 0), w / 2, label="w, at half scale")
            plots.grip(plane, w1 / 2, w2 / 2)
            ring = {"mfc": "none", "mec": plots.INK, "ms": 12}
            plots.dot(plane, *X[wrong].T, label="wrong", **ring)
            places = np.c_[z.clip(-8.8, 8.8), sigmoid(z)]  # those further out wait at the edge
            plots.classes(curve, places, y, IRISES, ms=9)
            return f"{wrong.sum()} of {len(y)} wrong; ‖w‖ = {np.hypot(w1, w2):.2f}"

        return draw

    return Lab(
        "A boundary among the irises, at right angles to w, and each flower on the sigmoid.",
        scene,
        w1=linear("w₁", -4, 4, 0.1, start=2),
        w2=linear("w₂", -4, 4, 0.1, start=-1),
        b=linear("b", -4, 4, 0.1, start=0),
        tip=Point("Drag the tip of w", panel=0, x="w1", y="w2", scale=0.5),
    )
