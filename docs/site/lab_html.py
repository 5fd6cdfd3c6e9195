"""The markup of a lab on the site. It shows the opening frame by itself, and lab.js moves it."""

import json
from html import escape

import numpy as np
from lab_frames import Frame, Layout, Scene
from matplotlib.transforms import Bbox

from lrlib.labs import Lab, Slider
from lrlib.labs.controls import Cloud, Control
from lrlib.labs.data_lab import DataLab
from lrlib.labs.inputs import TICK

_STACKED = (
    '<p class="lab-note lab-stacked">Here the left panel comes first, and the right last.</p>'
)


def lab_html(
    lab: Lab, controls: dict[str, Control], scenes: list[Scene], frames: list[Frame]
) -> str:
    moving = {name: control for name, control in controls.items() if len(control.values) > 1}
    starts = [control.values.index(control.start) for control in controls.values()]
    opening = frames[np.ravel_multi_index(starts, [len(c.values) for c in controls.values()])]
    data = {
        "stops": {name: [c.text(value) for value in c.values] for name, c in moving.items()},
        "frames": frames,
        "tick": TICK,
    }
    pictures = "".join(
        _scene(lab, scene, opening.address, shown=number == opening.scene)
        for number, scene in enumerate(scenes)
    )
    script = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    return f"""<div class="lab tex2jax_ignore mathjax_ignore">
<form class="lab-controls" autocomplete="off">
{"".join(_control(name, control) for name, control in moving.items())}
</form>
<div class="lab-picture">{pictures}</div>
<button type="button" class="lab-reset">Reset</button>
<p class="lab-readout" role="status">{escape(opening.readout)}</p>
{_STACKED * (len(scenes[0].wide.panels) > 1)}{_notes(lab, controls)}
<script type="application/json">{script}</script>
</div>"""


def _control(name: str, control: Control) -> str:
    label, texts = escape(control.label), [escape(control.text(value)) for value in control.values]
    start = control.values.index(control.start)
    if isinstance(control, Slider):
        field = f'<input type="range" name="{name}" max="{len(texts) - 1}" value="{start}">'
        after = (
            f'<input type="text" class="lab-number" value="{texts[start]}" '
            f'aria-label="Type {label}" style="width: {max(map(len, texts)) + 1.5}ch">'
        )
        if control.player:
            after += '<button type="button" class="lab-play" aria-label="Play">▶︎</button>'
    else:
        options = (
            f'<option value="{k}"{" selected" * (k == start)}>{text}</option>'
            for k, text in enumerate(texts)
        )
        field, after = f'<select name="{name}">{"".join(options)}</select>', ""
    return (
        f'<div class="lab-control"><label><span>{label}</span>{field}</label>{after}'
        f'<span class="lab-printed">{texts[start]}</span></div>'
    )


def _scene(lab: Lab, scene: Scene, frame: str, shown: bool) -> str:
    """Both layouts. A lazy picture does not load while hidden, but print needs the wide one."""

    def layer(style: str, lazy: bool) -> str:
        look = f'class="lab-frame dark-light" style="{style}" alt="" aria-hidden="true"'
        return f'<img src="{frame}" {look}{_loading(lazy)}>'

    whole = layer(_box(Bbox.unit()), lazy=not shown)
    panels = zip(scene.wide.panels, scene.narrow.panels, strict=True)
    pieces = "".join(layer(_piece(source, target), lazy=True) for source, target in panels)
    return (
        f'<div class="lab-scene"{" hidden" * (not shown)}><div class="lab-wide">'
        f"{_background(lab, scene.wide, lazy=not shown)}{whole}{_pads(lab, scene, scene.wide)}"
        '</div><div class="lab-narrow">'
        f"{_background(lab, scene.narrow, lazy=True)}{pieces}{_pads(lab, scene, scene.narrow)}"
        "</div></div>"
    )


def _background(lab: Lab, layout: Layout, lazy: bool) -> str:
    picture = layout.background
    return (
        f'<img class="lab-background dark-light" src="{picture.address}" '
        f'alt="{escape(lab.alt)}" {picture.size}{_loading(lazy)}>'
    )


def _loading(lazy: bool) -> str:
    return ' loading="lazy"' * lazy


def _piece(source: Bbox, target: Bbox) -> str:
    """CSS that shows only the `source` part of a frame, and lays it over the `target`."""
    size = np.divide(target.size, source.size)
    whole = Bbox.from_bounds(*(target.p0 - source.p0 * size), *size)
    margins = 1 - source.y1, 1 - source.x1, source.y0, source.x0
    return f"{_box(whole)}; clip-path: inset({' '.join(f'{share:.3%}' for share in margins)})"


def _box(box: Bbox) -> str:
    return "left: {:.3%}; bottom: {:.3%}; width: {:.3%}; height: {:.3%}".format(*box.bounds)


def _pads(lab: Lab, scene: Scene, layout: Layout) -> str:
    pads = []
    for point, places in zip(lab.points, scene.places, strict=True):
        axes = {axis: [getattr(point, axis), shares] for axis, shares in places.items()}
        pads.append(
            f'<div class="lab-pad" style="{_box(layout.panels[point.panel])}" '
            f'title="{escape(point.label)}" data-axes="{escape(json.dumps(axes))}">'
            "<div></div></div>"
        )
    return "".join(pads)


def _notes(lab: Lab, controls: dict[str, Control]) -> str:
    """What is held still, and what only JupyterLab can do."""
    held = [f"{c.label} = {c.text(c.start)}" for c in controls.values() if len(c.values) == 1]
    sliders = (name for name, control in controls.items() if isinstance(control, Slider))
    extras = {
        "open a file of your own": isinstance(lab, DataLab),
        "add and move points of your own": any(isinstance(c, Cloud) for c in controls.values()),
        "move the sliders in smaller steps": any(
            len(controls[name].values) < len(lab.controls[name].values) for name in sliders
        ),
    }
    fixed = f'<p class="lab-held">Fixed here: {escape("; ".join(held))}.</p>' if held else ""
    more = ", and ".join(extra for extra, applies in extras.items() if applies)
    return fixed + (f'<p class="lab-note">In JupyterLab you can also {more}.</p>' if more else "")
