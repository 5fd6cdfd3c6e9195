"""Ways to minimise J. Each is a generator of iterates; driver.py decides when to stop."""

from lrlib.solvers.driver import Fit, History, Settings, minimise, trace

__all__ = ["Fit", "History", "Settings", "minimise", "trace"]
