"""Which method to run, and how."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from lrlib.objective import Objective, Point
from lrlib.solvers.auto import auto
from lrlib.solvers.gradient import accelerated_gd, gd, lbfgs, sgd, steadied_sgd
from lrlib.solvers.newton import Iterates, newton

# Each solver's tol and max_iter. Newton's last step squares its error, so it may stop sooner.
DEFAULTS = {
    "auto": (1e-5, 200),
    "newton": (1e-5, 200),
    "lbfgs": (1e-6, 5000),
    "gd": (1e-8, 20_000),
    "sgd": (1e-3, 1000),
}


def require(holds: Any, name: str, value: Any, wanted: str) -> None:
    if not holds:
        raise ValueError(f"{name} must be {wanted}; got {value!r}.")


@dataclass
class Settings:
    solver: str = "auto"
    learning_rate: Any = "auto"
    tol: Any = "auto"
    max_iter: Any = "auto"
    batch_size: Any = 32
    random_state: Any = None
    keep_history: bool = False

    def __post_init__(self) -> None:
        require(self.solver in list(DEFAULTS), "solver", self.solver, f"one of {list(DEFAULTS)}")
        tol, steps = DEFAULTS[self.solver]
        self.tol = tol = tol if self.tol == "auto" else self.tol
        self.max_iter = steps = steps if self.max_iter == "auto" else self.max_iter
        rate, size = self.learning_rate, self.batch_size
        usable = rate == "auto" or (isinstance(rate, Real) and 0 < float(rate) < np.inf)
        require(usable, "learning_rate", rate, "'auto' or a number above 0")
        require(isinstance(tol, Real) and float(tol) >= 0, "tol", tol, "'auto', or 0 or more")
        require(isinstance(steps, Integral) and int(steps) >= 0, "max_iter", steps, "a count")
        require(isinstance(size, Integral) and int(size) > 0, "batch_size", size, "a count above 0")
        seed = self.random_state
        usable = isinstance(seed, None | np.random.Generator | np.random.RandomState)
        usable = usable or (isinstance(seed, Integral) and int(seed) >= 0)
        require(usable, "random_state", seed, "None, a whole number from 0, or a NumPy generator")

    @property
    def is_newton(self) -> bool:
        return self.solver in ("auto", "newton")

    @property
    def fixed_rate(self) -> bool:
        """Whether to take the textbook's steps, at the caller's rate and in the caller's units."""
        return self.solver in ("gd", "sgd") and self.learning_rate != "auto"

    def iterates(self, objective: Objective, start: Point) -> Iterates:
        if self.is_newton:
            return (auto if self.solver == "auto" else newton)(objective, start)
        rate = self.learning_rate if self.fixed_rate else 1 / len(objective.l1)
        if self.solver == "lbfgs":
            if objective.has_l1:
                raise ValueError("lbfgs cannot fit an L1 term: use l1_ratio=0, or solver='auto'.")
            points = lbfgs(objective, start, self.max_iter)
        elif self.solver == "sgd":
            rng = np.random.default_rng(self.random_state)
            method = sgd if self.fixed_rate else steadied_sgd
            points = method(objective, start, rate, self.batch_size, rng)
        else:
            points = (
                gd(objective, start, rate) if self.fixed_rate else accelerated_gd(objective, start)
            )
        return ((point, np.inf) for point in points)
