"""How a step shows itself: the same blocks as plain text, in a notebook and in the report."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import TypeAlias

import pandas as pd

from lrlib.plots.svg import Picture


@dataclass(frozen=True)
class Finding:
    """Something that the reader should know, and the notebook that explains it."""

    title: str
    text: str
    notebook: str


Block: TypeAlias = str | pd.DataFrame | Finding | Picture


class Shown:
    def blocks(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(map(_as_text, self.blocks()))

    def _repr_html_(self) -> str:
        # Without these classes Jupyter would set the text between two $ signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{as_html(self.blocks())}</div>'


def _as_text(block: Block) -> str:
    if isinstance(block, pd.DataFrame):
        return block.to_string(index=False)
    if isinstance(block, Finding):
        block = f"{block.title}. {block.text} See {block.notebook}."
    return textwrap.fill(block.alt if isinstance(block, Picture) else block, 100)


def as_html(blocks: list[Block], course: str = "") -> str:
    """`course` is the address of the notebooks' folder; a notebook's own links need none."""
    parts = []
    for block in blocks:
        if isinstance(block, pd.DataFrame):
            with pd.option_context("display.max_colwidth", None):
                parts.append(block.to_html(index=False, border=0))
        elif isinstance(block, Picture):
            parts.append(block._repr_html_())
        elif isinstance(block, Finding):
            link = f'<a href="{course}{block.notebook}.ipynb">{block.notebook}</a>'
            parts.append(f"<p><b>{escape(block.title)}.</b> {escape(block.text)} See {link}.</p>")
        else:
            parts.append(f"<p>{escape(block)}</p>")
    return "\n".join(parts)


def listed(names: Iterable[object], most: int = 8) -> str:
    """‘a’, ‘b’ and 3 more."""
    quoted = [f"‘{name}’" for name in dict.fromkeys(names)]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most:,} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def counted(number: int, noun: str = "row") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
