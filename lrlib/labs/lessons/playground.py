"""The reader's own points, fitted as they change. Notebooks 00 and 05 to 07 open it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lrlib import plots
from lrlib.core import Array, regularized_loss
from lrlib.fitting.driver import trace
from lrlib.fitting.estimator import LogisticRegression
from lrlib.labs.cloud import on_grid
from lrlib.labs.controls import Cloud, Rows, Slider, linear, logarithmic
from lrlib.labs.lab import Lab
from lrlib.labs.lessons.scenery import OURS, THEIRS, sklearn_fit
from lrlib.labs.stage import Draw

LIMIT, EACH = 2.9, 20  # the largest coordinate, and a preset's points in each class
STEPS, PEER_STEPS = 100, 1000
ARRIVED = 1e-3  # the share by which two values of J may differ
DEGREES = (1, 2, 3, 4, 5)
# The powers of x₁ and x₂ in each column: x₁, x₂, x₁², x₁x₂, x₂², x₁³, …
POWERS = np.array([(degree - k, k) for degree in DEGREES for k in range(degree + 1)])
RAISED = {1: "", 2: "²", 3: "³", 4: "⁴", 5: "⁵"}
PLANE: dict[str, Any] = {"xlabel": "x₁", "ylabel": "x₂", "xlim": (-3, 3), "ylim": (-3, 3)}
NO_POINTS = "There are no points, so there is nothing to learn from. Add some of each class."
ONE_CLASS = (
    "All the points are {0}. A model always does better by being surer of {0}, so there is no "
    "best model and no boundary. Add a point of the other class."
)
SEPARATED = (
    "The classes are separated. Larger weights would lower the log-loss for ever, and only the "
    "penalty holds them back."
)


def playground(
    preset: str = "overlap",
    *,
    degree: int = 1,
    C: float = 1,
    l1_ratio: float = 0,
    learning_rate: float = 1,
    simple: bool = False,
) -> Lab:
    """Add, move and remove points of two classes, and watch the fit follow.

    The arguments are the opening values. `preset` is "overlap", "separable", "outlier", "ring",
    "XOR" or "empty". With `simple=True` it shows only the plane and the degree, and it fits
    with `lrlib.LogisticRegression`, so the learning rate plays no part.
    """
    presets = {rows.name: rows for rows in _presets()}
    if preset not in presets:
        raise ValueError(f"There is no preset {preset!r}; there are {', '.join(presets)}.")
    controls: dict[str, Any] = {
        "rows": Cloud("points", tuple(presets.values()), presets[preset], limit=LIMIT),
        "degree": Slider("degree", DEGREES, degree),
    }
    penalty = {
        "C": logarithmic("C", 0.03, 100, start=C, per_decade=5),
        "l1_ratio": linear("l1_ratio", 0, 1, 0.05, start=l1_ratio),
    }
    if simple:
        alt = "Points of two classes, on a plane that is shaded by the model's probability."
        return Lab(alt, lambda figure: _simple_scene(figure, C, l1_ratio), **controls)
    return Lab(
        "Points on a plane shaded by probability, our boundary and scikit-learn's, the weights, "
        "and the loss at each step.",
        _full_scene,
        **controls,
        **penalty,
        learning_rate=logarithmic("learning rate", 0.01, 30, start=learning_rate, per_decade=5),
    )


def _presets() -> list[Rows]:
    rng = np.random.default_rng(4)
    y = np.repeat([0, 1], EACH)
    side, noise = 2 * y[:, None] - 1, rng.normal(size=(2 * EACH, 2))
    angles = np.linspace(0, 4 * np.pi, 2 * EACH, endpoint=False)
    corners = np.tile([1, -1], EACH)[:, None] * np.c_[np.ones(2 * EACH), side]
    apart = side * [1.2, 0.8] + 0.5 * noise
    places = {
        "overlap": side * [0.7, 0.5] + 0.9 * noise,
        "separable": apart,
        "outlier": np.r_[apart[:-1], [[-2.6, -2.3]]],
        "ring": (1.4 + 0.75 * side) * np.c_[np.cos(angles), np.sin(angles)] + 0.25 * noise,
        "XOR": 1.3 * corners + 0.45 * noise,
    }
    presets = []
    for name, X in places.items():
        x1, x2 = on_grid(X.clip(-LIMIT, LIMIT).T)
        presets.append(Rows(name, tuple(zip(x1, x2, y.tolist(), strict=True))))
    return [*presets, Rows("empty", ())]


def _powers(X: Array) -> Array:
    return X[:, :1] ** POWERS[:, 0] * X[:, 1:] ** POWERS[:, 1]


class _Problem:
    """The points as standardised columns of powers. A model is theta: its weights, and then b."""

    def __init__(self, rows: Rows, degree: int) -> None:
        table = np.array(rows.points)
        columns = _powers(table[:, :2])[:, POWERS.sum(axis=1) <= degree]
        self._mean, spread = columns.mean(axis=0), columns.std(axis=0)
        self._spread = np.where(spread > 1e-9, spread, 1)
        self.X, self.y = (columns - self._mean) / self._spread, table[:, 2].astype(int)

    def scores(self, theta: Array, powers: Array) -> Array:
        w = theta[:-1] / self._spread
        return powers[:, : len(w)] @ w + theta[-1] - self._mean @ w

    def right(self, theta: Array) -> int:
        return int((((self.X @ theta[:-1] + theta[-1]) >= 0) == self.y).sum())


class _Plane:
    def __init__(self, ax: Axes, look: dict[str, Any]) -> None:
        self._ax, self._look, self._grid = ax, look, plots.grid(ax, 50)
        self._powers = _powers(self._grid)
        # The legend lists these even if the lab opens with no points.
        plots.classes(ax, np.empty((0, 2)), [], ("class 0", "class 1"), ms=9)
        plots.line(ax, [], [], **look)
        for color, band in (plots.marks.BANDS[0], "p < 0.1"), (plots.marks.BANDS[-1], "p > 0.9"):
            plots.dot(ax, [], [], marker="s", ms=14, color=color, label=band)

    def points(self, rows: Rows) -> str:
        """Draw them. If they cannot be fitted, return the reason."""
        table = np.reshape(rows.points, (-1, 3))
        plots.classes(self._ax, table, table[:, 2], ("class 0", "class 1"), ms=9, zorder=4)
        if rows.held is not None:
            plots.grip(self._ax, *table[rows.held, :2])
        return {
            (): NO_POINTS,
            (0,): ONE_CLASS.format("●"),
            (1,): ONE_CLASS.format("▲"),
        }.get(tuple(np.unique(table[:, 2])), "")

    def ours(self, problem: _Problem, theta: Array) -> None:
        z = problem.scores(theta, self._powers)
        plots.probabilities(self._ax, self._grid, z)
        plots.boundary(self._ax, self._grid, z, tint=False, zorder=3, **self._look)

    def theirs(self, problem: _Problem, theta: Array) -> None:
        z = problem.scores(theta, self._powers)
        plots.boundary(self._ax, self._grid, z, tint=False, **THEIRS)


def _simple_scene(figure: Figure, C: float, l1_ratio: float) -> Draw:
    (ax,) = plots.add_panels(figure, {**PLANE, "aspect": "equal"})
    plane = _Plane(ax, {"label": "boundary, p = 0.5"})

    def draw(rows: Rows, degree: int) -> str:
        if reason := plane.points(rows):
            return reason
        problem = _Problem(rows, degree)
        model = LogisticRegression(C=C, l1_ratio=l1_ratio).fit(problem.X, problem.y)
        theta = np.append(model.coef_, model.intercept_)
        plane.ours(problem, theta)
        right, n = problem.right(theta), len(problem.y)
        return f"{right} of {n} points right." + " The boundary separates the classes." * (
            right == n
        )

    return draw


def _full_scene(figure: Figure) -> Draw:
    ax, weights, losses = plots.add_panels(
        figure,
        {**PLANE, "aspect": "equal"},
        {"xlabel": "columns, by degree", "ylabel": "weight (log scale beyond ±1)"},
        {"xlabel": "our step", "ylabel": "loss J", "xlim": (-2, STEPS), "ylim": (0, 1)},
        widths=(1.25, 1.1, 0.8),
    )
    plane = _Plane(ax, OURS)
    plots.line(ax, [], [], **THEIRS)
    places = np.arange(len(POWERS)) + POWERS.sum(axis=1)  # with a gap after each degree
    weights.set_yscale("symlog", linthresh=1)
    ticks = [-10, -1, 0, 1, 10]
    weights.set(xlim=(0, places[-1] + 1), ylim=(-30, 30), yticks=ticks, yticklabels=ticks)
    weights.set_xticks([places[POWERS.sum(axis=1) == d].mean() for d in DEGREES], map(str, DEGREES))
    plots.guide(weights, y=0, ls="-", lw=0.8)

    def draw(rows: Rows, degree: int, C: float, l1_ratio: float, learning_rate: float) -> str:
        if reason := plane.points(rows):
            return reason
        problem = _Problem(rows, degree)
        X, y = problem.X, problem.y
        run = trace(X, y, "gd", STEPS, C=C, l1_ratio=l1_ratio, learning_rate=learning_rate)
        w, ours = run.coef[-1], np.append(run.coef[-1], run.intercept[-1])
        solver = "saga" if l1_ratio else "newton-cholesky"
        theirs, finished = sklearn_fit(X, y, C, l1_ratio, solver=solver, max_iter=PEER_STEPS)
        lowest = regularized_loss(theirs[:-1], theirs[-1], X, y, C, l1_ratio)
        plane.ours(problem, ours)
        plane.theirs(problem, theirs)
        plots.bars(weights, places[: len(w)], theirs[:-1], width=6, color=THEIRS["color"])
        plots.dot(weights, places[: len(w)], w.clip(-27, 27), ms=5, mew=0)
        plots.guide(losses, y=lowest, ls="-", **THEIRS)
        plots.line(losses, range(len(run.loss)), np.minimum(run.loss, 2), **OURS)
        right = problem.right(ours)
        numbers = (
            f"{right} of {len(y)} right; {_in_use(w)}; "
            f"‖w‖ = {np.hypot.reduce(w):.3g}; J = {run.loss[-1]:.4g} (scikit-learn {lowest:.4g}). "
            f"{_verdict(run.loss, lowest, finished)}"
        )
        separated = len(y) in (right, problem.right(theirs))
        return f"{numbers}\n{SEPARATED}" if separated else numbers

    return draw


def _in_use(w: Array) -> str:
    """How many weights are not 0, and their columns if L1 has left only a few."""
    used = np.flatnonzero(w)
    count = f"{len(used)} of {len(w)} weights in use"
    if not 0 < len(used) < min(len(w), 4):
        return count
    names = (
        "".join(x + RAISED[power] for x, power in zip(("x₁", "x₂"), powers, strict=True) if power)
        for powers in POWERS[used]
    )
    return f"{count} ({', '.join(names)})"


def _verdict(J: Array, lowest: float, peer_finished: bool) -> str:
    behind = J[-1] > lowest * (1 + ARRIVED)
    if behind and (len(J) <= STEPS or np.diff(J[STEPS // 2 :]).max() > 0):
        return "Our learning rate is too large."
    if not peer_finished or J[-1] < lowest * (1 - ARRIVED):
        return "Neither has arrived yet." if behind else "scikit-learn stopped early."
    return "Ours has not arrived yet." if behind else "The two agree."
