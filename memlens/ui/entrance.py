"""Letting a visitor in: the settings, the server's shared parts, their workspace, and then the page's body."""

import argparse
import threading
from collections.abc import Callable
from importlib import import_module

import streamlit as st
from pydantic import SecretStr
from streamlit.errors import StreamlitSecretNotFoundError

from memlens.flags import add_flags, overrides
from memlens.hosting import Host
from memlens.settings import Settings, load_settings
from memlens.ui import identity, look, sidebar
from memlens.ui.visit import Visit
from memory import InputError, MemLensError
from memory.language import ready


def enter(draw: Callable[[Visit], None], unsent: list[str]) -> bool:
    """Draw the sidebar and the body. False if the visitor cannot come in, and so has no use for the input."""
    try:
        visit = _visit()
    except MemLensError as error:
        look.problem(error)
        for message in unsent:
            st.chat_message("user").text(message)
        st.button("Try again")
        return False
    if visit is None:
        return not identity.has_login()  # with no login, their browser is still being asked who it is
    sidebar.draw_user(visit)
    visit.controls = st.sidebar.container()
    with look.reporting():
        draw(visit)
    sidebar.draw_status(visit)
    _warm_up(visit.host)
    return True


def _visit() -> Visit | None:
    """This browser tab's visit; None while the browser is still being asked who it is."""
    if "visit" not in st.session_state:
        parser = add_flags(argparse.ArgumentParser(allow_abbrev=False))
        parser.add_argument("--local", action="store_true")
        args, _ = parser.parse_known_args()
        settings = load_settings(_secrets(), **overrides(args))
        key = identity.workspace_key(settings, args.local)
        if key is None:
            return None
        host = _host(settings, hosted=not args.local)
        st.session_state.visit = Visit(host, host.enter(key))
    visit: Visit = st.session_state.visit
    return visit


def _secrets() -> dict[str, object]:
    try:
        return dict(st.secrets.to_dict()) if st.secrets.load_if_toml_exists() else {}
    except StreamlitSecretNotFoundError:
        raise InputError("The secrets are not valid TOML: compare them with secrets.example.toml.") from None


def _fingerprint(settings: Settings) -> list[str]:
    return [value.get_secret_value() if isinstance(value, SecretStr) else str(value) for _, value in settings]


@st.cache_resource(hash_funcs={Settings: _fingerprint}, max_entries=1, show_spinner=False)
def _host(settings: Settings, hosted: bool) -> Host:
    return Host(settings, hosted)


@st.cache_resource(hash_funcs={Host: id}, max_entries=1, show_spinner=False)
def _warm_up(host: Host) -> None:
    """Once the first page is drawn, load in the background what the first turn would otherwise wait for."""

    def load() -> None:
        ready(host.store.embedder, wait=False)
        if host.settings.openai_api_key:
            import_module("openai")
        for module in ("memlens.assistant.app", "memlens.research.app", "memlens.shopping.app", "altair"):
            import_module(module)

    threading.Thread(target=load, daemon=True).start()
