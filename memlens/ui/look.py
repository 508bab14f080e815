"""The colours and the few shapes that every page is drawn with.

Text from users, files, models and web pages reaches a page in three ways only: `st.text`, a `Markup` template,
which escapes what is put into it, or `plain`, for the places where Streamlit insists on Markdown.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from memory import MemLensError


@dataclass(frozen=True)
class Kind:
    label: str
    colour: str


# One colour for each kind of memory, on every page and chart. Its label always goes with it.
KINDS = {
    "instructions": Kind("Instructions", "#8791a3"),
    "summary": Kind("Summary", "#dd9a00"),
    "recalled": Kind("Recalled", "#a561d8"),
    "window": Kind("Window", "#2f8fe0"),
    "message": Kind("New message", "#12a06e"),
    "data": Kind("Not saved", "#e2622c"),
}
GREY = "instructions"
APP_TITLES = {"shop": "Shopping", "research": "Research", "assistant": "Assistant"}


def tint(kind: str) -> Markup:
    """A style attribute for a kind of memory, or for any other colour."""
    return Markup('style="--tint:{}"').format(KINDS[kind].colour if kind in KINDS else kind)


def plain(text: str) -> str:
    """Text for a label or an alert, with nothing left in it for Markdown to act on."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def join(pieces: Iterable[Markup | str]) -> Markup:
    return Markup("").join(pieces)


def block(style: str, *pieces: Markup | str) -> Markup:
    """`style` names classes of style.css, without their prefix."""
    return Markup('<div class="{}">{}</div>').format(" ".join(f"ml-{name}" for name in style.split()), join(pieces))


def draw(*pieces: Markup) -> None:
    st.html(block("stack", *pieces))


def label(text: str) -> Markup:
    return block("label", text)


def quiet(text: str) -> Markup:
    return block("quiet", text)


def note(text: str) -> Markup:
    return block("quiet text note", text)


def bubble(role: str) -> DeltaGenerator:
    user = role == "user"
    return st.chat_message(
        "user" if user else "assistant", avatar=f":material/{'person' if user else 'frame_inspect'}:"
    )


def folded(opening: str, text: str) -> Markup:
    return Markup("<details><summary>{}</summary>{}</details>").format(opening, text)


def long(text: str) -> Markup | str:
    """A text that may run to pages, such as a tool's result."""
    return folded(shorten(text, 200), text) if len(text) > 600 else text


def unfolder(title: str) -> Markup:
    """A switch for an exchange's working. The browser does the folding."""
    return Markup('<details class="ml-unfold"><summary>{}</summary></details>').format(title)


def card(kind: str, title: str, body: Markup | str, aside: str = "", out: bool = False) -> Markup:
    """A piece of memory. One that was left out or thrown away is hollow and dashed."""
    template = Markup('<div class="ml-card{}" {}><header><b>{}</b><span>{}</span></header>{}</div>')
    return template.format(" ml-out" * out, tint(kind), title, aside, block("text", body))


def chip(kind: str, text: str, aside: str = "", out: bool = False) -> Markup:
    template = Markup('<span class="ml-chip{}" {}><span>{}</span> <small>{}</small></span>')
    return template.format(" ml-out" * out, tint(kind), text, aside)


def mark(kind: str, text: str) -> Markup:
    return Markup('<mark class="ml-mark" {}>{}</mark>').format(tint(kind), text)


def key(kind: str, text: str) -> Markup:
    return Markup('<span class="ml-key" {}>{}</span>').format(tint(kind), text)


def bar(shares: Mapping[str, float], whole: float) -> Markup:
    """A stacked bar. It is decoration: the figures always stand beside it as text."""
    piece = Markup('<span style="--tint:{};width:{:.1f}%"></span>')
    colours = {kind: KINDS[kind].colour if kind in KINDS else kind for kind in shares}
    return block("bar", *(piece.format(colours[k], 100 * n / whole) for k, n in shares.items() if n > 0 and whole))


def table(
    head: Sequence[str],
    rows: Iterable[Sequence[object]],
    lit: Mapping[int, str] | None = None,
    short: bool = False,
) -> Markup:
    """A table in large type. `lit` gives some rows, by position, the colour of a kind."""

    def line(position: int, cells: Sequence[object]) -> Markup:
        kind = (lit or {}).get(position)
        style = Markup(' class="ml-lit" {}').format(tint(kind)) if kind else ""
        return Markup("<tr{}>{}</tr>").format(style, join(Markup("<td>{}</td>").format(cell) for cell in cells))

    heading = join(Markup('<th scope="col">{}</th>').format(name) for name in head)
    body = join(line(position, cells) for position, cells in enumerate(rows))
    whole = Markup("<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table>").format(heading, body)
    return block("table short" if short else "table", whole)


def problem(sentence: object) -> None:
    st.error(plain(str(sentence)), icon=":material/error:")


@contextmanager
def reporting() -> Iterator[None]:
    """Show what MemLens refuses as its one sentence, and go on with the rest of the page."""
    try:
        yield
    except MemLensError as error:
        problem(error)
