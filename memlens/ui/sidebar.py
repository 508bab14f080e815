"""The sidebar on every page: who is talking, what is answering, and who can see it."""

from typing import Any

import streamlit as st

from memlens.hosting import BROWSER, LOGIN, SHARED
from memlens.settings import Sources
from memlens.ui import look, shell
from memlens.ui.visit import GUEST, OwnModel, Visit
from memory import InputError, MiniLM, StorageError


def draw_user(visit: Visit) -> None:
    try:
        known = visit.users()
    except StorageError:  # the page says so; the selector must stay, or the choice would be lost
        known = []
    known = [GUEST, *(name for name in known if name != GUEST)]
    if (typed := st.session_state.get("user")) and (meant := meant_id(typed, known)) != typed:
        st.session_state.user = meant
    with st.sidebar:
        chosen = st.selectbox(
            "User id (pick one, or type a new one)",
            known,
            key="user",
            bind="query-params",
            accept_new_options=True,
            filter_mode="prefix",
            icon=":material/person:",
        )
        if chosen and meant_id(chosen, known) != chosen:  # it came in the address, which wins on a first run
            shell.redraw()
        try:
            visit.user_id = visit.workspace.user(chosen or "").id
        except InputError as error:
            look.problem(f"{error} You are still {visit.user_id}.")


def meant_id(typed: str, known: list[str]) -> str:
    """As `Workspace.find_user`, but from the list that the page has read already."""
    fits = [name for name in known if name.casefold() == typed.strip().casefold()]
    return fits[0] if len(fits) == 1 else typed


def kept(visit: Visit, name: str, value: str | bool) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and whose choice lasts through a change of page and a reload."""

    def choose() -> None:
        visit.choices.pop(name, None)
        if chosen := st.session_state[key]:
            visit.choices[name] = "on" if chosen is True else chosen

    key = f"kept-{name}"
    st.session_state[key] = value
    return {"key": key, "on_change": choose}


def sources(visit: Visit) -> Sources:
    chosen = visit.choices.get("sources") or visit.host.settings.default_sources
    return "live" if chosen == "live" else "sample"


def draw_status(visit: Visit) -> None:
    with st.sidebar:
        _engine(visit)
        embedder = visit.host.store.embedder
        if isinstance(embedder, MiniLM) and not embedder.ready and not embedder.problem:
            _fetching(visit, embedder)
        elif isinstance(embedder, MiniLM) and not embedder.ready:
            _status(visit, f"words. {embedder.problem}")
        else:
            _status(visit, "words and meaning" if embedder else "words")
        _workspace(visit)


@st.fragment(run_every=1)
def _fetching(visit: Visit, embedder: MiniLM) -> None:
    if embedder.ready or embedder.problem:
        st.rerun()  # which ends the polling
    _status(visit, "words, until MiniLM is here")
    st.progress(embedder.progress)


def _status(visit: Visit, recall: str) -> None:
    look.draw(look.block("quiet text", f"Sources: {sources(visit)}\nRecall: {recall}"))


def _engine(visit: Visit) -> None:
    name = "built-in" if visit.built_in or not visit.model_name else visit.model_name
    with st.popover(f"Engine: {look.plain(look.shorten(name, 24))}", icon=":material/memory:", width="stretch"):
        st.write("The **built-in** engine needs no key. A key adds a language model.")
        if visit.model_name:
            st.session_state.built_in = visit.built_in
            st.toggle("Use the built-in engine", key="built_in", on_change=_switch, args=(visit,))
        if visit.own_model:
            st.button("Remove my key", on_click=setattr, args=(visit, "own_model", None))
            return
        with st.form("own_model", border=False, clear_on_submit=True):
            st.text_input("Your API key", type="password", key="own_key", autocomplete="off")
            st.text_input("Model", visit.host.settings.openai_model, key="own_name", max_chars=100)
            if not visit.host.hosted:
                st.text_input("Base URL", key="own_url", placeholder="optional, such as http://localhost:11434/v1")
            st.form_submit_button("Use for this visit", on_click=_take_key, args=(visit,))
        provider = "this site's model provider" if visit.host.settings.openai_base_url else "OpenAI"
        st.caption(f"It is never saved, and a reload removes it. With no base URL it is sent to {provider} alone.")


def _switch(visit: Visit) -> None:
    visit.built_in = st.session_state.built_in


def _take_key(visit: Visit) -> None:
    settings, state = visit.host.settings, st.session_state
    if not state.own_key.strip():
        st.toast("Paste a key first. A local server takes any word as its key.")
        return
    url = "" if visit.host.hosted else state.own_url.strip()
    name = state.own_name.strip() or settings.openai_model
    visit.own_model = OwnModel(name, state.own_key.strip(), url or settings.openai_base_url)
    visit.built_in = False  # whoever pastes a key wants it used


def _workspace(visit: Visit) -> None:
    if not visit.host.hosted:
        st.caption("Local workspace: every user here is open to inspection.")
        return
    key, settings = visit.workspace.key, visit.host.settings
    if key == SHARED:
        st.warning("Shared workspace: everyone on this site can read what you type.", icon=":material/groups:")
    elif key.startswith(BROWSER):
        st.caption(f"This workspace is private to this browser, and is erased after {settings.idle_days:g} idle days.")
    elif key.startswith(LOGIN):
        st.caption("This workspace is private to your login.")
    if visit.host.store.dialect == "sqlite":
        st.caption("The host may wipe its disk at any time.")
        user = visit.user
        st.download_button(
            "Export this user", user.export, "memlens.json", "application/json", on_click="ignore", size="small"
        )
    st.caption(
        f"Limits: {settings.messages_a_minute} messages a minute, {settings.workspace_mb:g} MB stored. "
        "To start it locally, with none: `make run`"
    )
    if st.user.get("is_logged_in"):
        st.button("Log out", on_click=st.logout, size="small")
