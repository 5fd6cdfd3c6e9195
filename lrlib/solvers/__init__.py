"""Ways to minimise J. Each is a generator of iterates, and driver.py decides when to stop."""

from lrlib.solvers.driver import Fit, History, minimise, trace
from lrlib.solvers.settings import Settings

__all__ = ["Fit", "History", "Settings", "minimise", "trace"]
