"""What runs around every page. It imports nothing heavy, so the heading and the input show while the rest loads."""

from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import streamlit as st

from memlens import ROOT

HERE = Path(__file__).parent
PAGES = {
    "home": ":material/home:",
    "shopping": ":material/shopping_cart:",
    "research": ":material/travel_explore:",
    "assistant": ":material/forum:",
    "memory": ":material/database:",
    "lesson": ":material/school:",
    "lab": ":material/science:",
}

_asked: ContextVar[list[tuple[str, str]] | None] = ContextVar("the module and prompt of the page", default=None)


def run() -> None:
    st.set_page_config(page_title="MemLens", page_icon=str(HERE / "icon.svg"), layout="wide")
    pages = [
        st.Page(ROOT / "pages" / f"{name}.py", title=name.title(), icon=icon, url_path=name, default=name == "home")
        for name, icon in PAGES.items()
        if (ROOT / "pages" / f"{name}.py").exists()
    ]
    chosen = st.navigation(pages, position="top")
    st.logo(str(HERE / "logo.svg"), size="large", icon_image=str(HERE / "icon.svg"))
    st.html(HERE / "style.css")
    st.html(HERE / "script.html", unsafe_allow_javascript=True)
    asked: list[tuple[str, str]] = []
    inside = _asked.set(asked)
    try:
        chosen.run()
    finally:
        _asked.reset(inside)
    _body(*asked[0])  # outside the page's own file, as Streamlit takes a page's choices out of the address with it


def page(module: str, title: str, intro: str = "", prompt: str = "") -> None:
    """Draw a page whose body is `draw` in that module of this package. With a `prompt`, it is a chat page."""
    if (asked := _asked.get()) is None:  # on a fresh server a direct link runs the page's file and skips app.py
        run()
        return
    st.title(title, anchor=False)
    if intro:
        st.markdown(intro)
    asked.append((module, prompt))


def _body(module: str, prompt: str) -> None:
    st.session_state.on_message = None
    if prompt:
        bottom = st.bottom.empty()
        with bottom.container():
            _input(module, prompt)

    from memlens.ui.entrance import enter

    if not enter(import_module(f"memlens.ui.{module}").draw, outbox(module)) and prompt:
        bottom.empty()


def redraw() -> NoReturn:
    """Redraw the page for the visitor's own message, from what was read before."""
    st.session_state.own_redraw = True
    st.rerun()


def outbox(module: str) -> list[str]:
    """What was typed on a chat page and has yet to be handed to its app."""
    messages: list[str] = st.session_state.setdefault(f"outbox-{module}", [])
    return messages


@st.fragment(key="input")
def _input(module: str, prompt: str) -> None:
    def post() -> None:
        outbox(module).append(st.session_state[f"input-{module}"])
        # A chat page that is fully drawn says how to redraw less than all of it.
        (st.session_state.on_message or st.rerun)()

    st.chat_input(prompt, key=f"input-{module}", on_submit=post, submit_mode="disable")
