"""Letting a visitor in: the settings, the server's shared parts, their workspace, and then the page's body."""

import argparse
import threading
from collections.abc import Callable
from datetime import timedelta, timezone
from importlib import import_module
from typing import Any
from urllib.parse import quote, unquote

import streamlit as st
from pydantic import SecretStr
from streamlit.errors import StreamlitSecretNotFoundError

from memlens.flags import add_flags, overrides
from memlens.hosting import Host, check_login
from memlens.settings import Settings, load_settings, read_secrets_file
from memlens.ui import identity, look, sidebar
from memlens.ui.visit import Reads, Visit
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
    if not st.session_state.pop("own_redraw", False):
        visit.reads = Reads()
    visit.zone = timezone(-timedelta(minutes=max(-1439, min(st.context.timezone_offset or 0, 1439))))
    sidebar.draw_user(visit)
    visit.controls = st.sidebar.container()
    with look.reporting():
        visit.collect()
        draw(visit)
    sidebar.draw_status(visit)
    _put_in_address(visit.choices)
    _warm_up(visit.host)
    return True


def still_open() -> bool:
    """Whether the secrets are those that this visit came in under. A redraw of a part of the page must ask."""
    try:
        return bool(_secrets() == st.session_state.get("entered_with"))
    except InputError:
        return False


def _visit() -> Visit | None:
    """This browser tab's visit; None while the browser is still being asked who it is."""
    if not still_open():
        parser = add_flags(argparse.ArgumentParser(allow_abbrev=False))
        parser.add_argument("--local", action="store_true")
        args, _ = parser.parse_known_args()
        try:
            secrets = _secrets()
            check_login(secrets)
            settings = load_settings(secrets, **overrides(args))
        except InputError as error:
            raise InputError(f"This site is closed until its settings are mended. {error}") from None
        key = identity.workspace_key(settings, args.local)
        if key is None:
            return None
        host = _host(settings, hosted=not args.local)
        st.session_state.update(visit=Visit(host, host.enter(key), choices=_choices_in_address()), entered_with=secrets)
    visit: Visit = st.session_state.visit
    return visit


def _secrets() -> dict[str, Any]:
    """Streamlit takes secrets that it cannot read for none at all, which would drop the login with them."""
    try:
        return st.secrets.to_dict()
    except (StreamlitSecretNotFoundError, UnicodeError, OSError) as error:
        if getattr(error, "error_id", "") == "no-secrets-found":
            return {}
    for file in st.get_option("secrets.files"):
        read_secrets_file(file)  # it says which line is wrong, and quotes none
    raise InputError("secrets.toml cannot be read: save it as plain UTF-8, with no byte-order mark.")


def _choices_in_address() -> dict[str, str]:
    pairs = (choice.partition("-") for choice in st.query_params.get("with", "").split())
    return {name: unquote(value) for name, _, value in pairs}


def _put_in_address(choices: dict[str, str]) -> None:
    """Through a hidden widget: to write the address itself would add steps to the Back button on every page."""
    st.session_state["with"] = " ".join(f"{name}-{quote(value)}" for name, value in choices.items())
    st.sidebar.text_input("Choices", key="with", bind="query-params")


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
