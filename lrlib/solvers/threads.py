"""Small fits use one core.

Their matrix products take microseconds. Shared between threads, each can wait milliseconds for a
core that another program is using.
"""

import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from lrlib.objective import Objective

_controller = cache(ThreadpoolController)


def fitting_threads(objective: Objective, tiny: int = 2000) -> AbstractContextManager[Any]:
    small = tiny < objective.X.size < 3e6  # BLAS leaves tiny products to one thread anyway
    # The limit is the whole process's, so two threads could each restore the other's.
    if small and threading.current_thread() is threading.main_thread():
        return _controller().limit(limits=1, user_api="blas")
    return nullcontext()
