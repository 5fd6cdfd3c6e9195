"""Ways to minimise J. Each is a generator of iterates, and driver.py decides when to stop.

Read gradient.py, newton.py and driver.py first. linear.py solves Newton's equations.
auto.py, hessians.py, path.py and threads.py only add speed.
"""

from lrlib.solvers.driver import Fit, History, minimise, trace
from lrlib.solvers.settings import Settings

__all__ = ["Fit", "History", "Settings", "minimise", "trace"]
