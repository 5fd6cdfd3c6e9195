"""The Python that runs in the reader's browser. static/exercises/worker.js calls `reply`."""

import gc
import json
from collections.abc import Callable
from pathlib import Path

from in_browser.attempt import check_answer
from in_browser.download import as_notebook
from in_browser.scope import Scope, Task

COURSE = Path(__file__).with_name("course.json")  # the build adds it


def reply(request: str, read_value: Callable[[str], str]) -> str:
    """The verdict on the answer that the request names, or else the notebook of all of them."""
    gc.collect()  # this answer must not pay for the last one's memory
    asked = json.loads(request)
    tasks = [Task(**task) for task in json.loads(COURSE.read_bytes())]
    scope = Scope({task.name: task for task in tasks}, asked["answers"], read_value)
    return json.dumps(check_answer(asked["name"], scope) if "name" in asked else as_notebook(scope))
