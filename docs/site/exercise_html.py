"""The HTML of an exercise's editor and of the reader's progress. Scripts make it work."""

from html import escape
from pathlib import PurePosixPath

from lrlib.exercises.definition import SolvedExercise
from lrlib.exercises.feedback import Note

Outline = dict[str, list[str]]  # each page's exercises, in the course's order

ONLY_IN_JUPYTER = (
    '<p class="only-in-jupyter">This cell tries your answer, and runs only in JupyterLab.</p>'
)
_UNSAVED = """<p class="exercise-warning" role="alert" data-unsaved hidden>This browser is not
saving your work: its storage is blocked or full. Before you leave this page, press
<a href="#your-progress">Download my answers</a>.</p>"""
_BUSY = """<p class="exercise-busy" hidden><progress aria-label="Progress"></progress>
<span></span> <button type="button" data-do="stop">Stop</button></p>"""


def editor(exercise: SolvedExercise, stub: str) -> str:
    name = exercise.name
    hints = "".join(
        f"<template data-hint>{_note(f'Hint {number} of {len(exercise.hints)}', hint)}</template>"
        for number, hint in enumerate(exercise.hints, start=1)
    )
    return f"""
<div class="exercise" id="exercise-{name}" data-name="{name}" role="group"
 aria-labelledby="label-{name}">
<p class="exercise-title"><label id="label-{name}" for="code-{name}">Your code for
<code>{name}</code></label> <span data-verdict></span></p>
<div class="exercise-warning" data-changed hidden>This exercise has changed since you began it.
Your code is kept. The exercise now starts like this:<pre>{escape(stub)}</pre></div>
<div class="exercise-editor"><div aria-hidden="true"></div><textarea id="code-{name}" wrap="off"
 spellcheck="false" autocorrect="off" autocapitalize="off" autocomplete="off" translate="no"
 aria-describedby="keys-{name}">{escape(stub)}</textarea></div>
<p class="exercise-keys" id="keys-{name}">Shift + Enter checks. Tab indents. To leave the editor,
press Esc and then Tab.</p>
<p class="exercise-buttons">
<button type="button" data-do="check">Check</button>
<button type="button" data-do="hint">Hint</button>
<button type="button" data-do="solution" aria-expanded="false">Solution</button>
<button type="button" data-do="restart">Start again</button>
<button type="button" data-do="restore" hidden>Bring back my other code</button></p>
<noscript><p class="exercise-warning">These buttons need JavaScript.</p></noscript>
{_UNSAVED}{_BUSY}
<div data-result role="status"></div>
<div data-hints aria-live="polite"></div>
<div data-solution aria-live="polite"></div>
{hints}<template data-ours>{_note("Solution", exercise.why, exercise.source)}</template>
</div>"""


def progress(page: str, outline: Outline) -> str:
    here = "".join(
        f'<li><a href="#exercise-{name}">{name}</a> <span data-verdict-of="{name}"></span></li>'
        for name in outline.get(page, [])
    )
    course = "".join(_chapter(each, names) for each, names in outline.items())
    everything = [name for names in outline.values() for name in names]
    return f"""
<div class="your-progress" id="your-progress" role="group" aria-label="Your progress">
<p><b>This chapter:</b> {_count(outline.get(page, []))}</p><ul>{here}</ul>
<p><b>The whole course:</b> {_count(everything)}
<span data-next hidden>Go on with <a></a>.</span></p>
<details><summary>Every chapter</summary><ul>{course}</ul></details>
<p>Your answers are kept in this browser, and nowhere else.</p>
<p class="exercise-buttons">
<button type="button" data-do="download">Download my answers</button></p>
{_BUSY}<div data-result role="status"></div>
</div>"""


def why(exercise: SolvedExercise) -> str:
    """What stands above a solution on paper."""
    return f'<div class="why">{_note(exercise.name, exercise.why)}</div>'


def _chapter(page: str, names: list[str]) -> str:
    file = PurePosixPath(page).name
    link = f'<a href="{file}.html">Chapter {file.partition("_")[0]}</a>'
    return f"<li data-chapter>{link} {_count(names)}</li>"


def _count(names: list[str]) -> str:
    return f'<span data-count="{" ".join(names)}"></span>'


def _note(heading: str, message: str, detail: str = "") -> str:
    return Note(heading, message, detail)._repr_html_()
