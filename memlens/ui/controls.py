"""A chat page's part of the sidebar: its conversations, and the open one's memory settings."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from memlens.ui import look
from memlens.ui.visit import Visit
from memory import Conversation, ConversationInfo, MemLensError, Options
from memory.language import counted

BUDGETS = [0, 20, 40, 60, 80, 100, 120, 150, 200, 250, 300, 400, 500, 750, 1000, 2000, 4000, 8000, 16000]
LISTED = 200


def _title(text: str) -> str:
    return look.shorten(" ".join(text.split()), 60) or "(empty)"


def describe(info: ConversationInfo) -> str:
    key = f"[{_title(info.key)}] " if info.key else ""
    return f"#{info.id} {'(fork) ' * bool(info.parent_id)}{key}“{_title(info.title)}”"


def draw_conversations(visit: Visit, app: str, start: Callable[[], Conversation], own_policy: bool) -> None:
    with look.reporting():
        if st.button("New conversation", icon=":material/add_comment:", type="primary", width="stretch"):
            visit.host.admit(visit.workspace, visit.user_id)
            visit.open(start())
            st.rerun()
    if (transcript := visit.reads.transcript) is None:  # the conversation has already said why
        return
    chat, known = transcript.chat, {}
    with suppress(MemLensError):
        known = {info.id: describe(info) for info in visit.conversations(app)[:LISTED]}
    if chat.id and transcript.exchanges and chat.id not in known:  # it began after the list was read, or is a new fork
        known = {chat.id: f"#{chat.id} “{_title(transcript.exchanges[0][0].text)}”", **known}
    if known.keys() - {chat.id}:
        key = f"reopen-{app}"
        st.session_state[key] = chat.id if chat.id in known else None
        st.selectbox(
            "Conversation",
            known,
            format_func=known.__getitem__,
            key=key,
            placeholder="Reopen an earlier one",
            on_change=_reopen,
            args=(visit, key),
        )
    _draw_options(visit, chat, transcript.options)
    if not own_policy:
        options = transcript.options
        older = "summarized" if options.policy == "summarize" else "dropped"
        recall = "" if options.recall else " Recall is off."
        st.caption(f"The window holds {counted(options.exchanges, 'exchange')}; older ones are {older}.{recall}")


def _reopen(visit: Visit, key: str) -> None:
    with look.reporting():
        if st.session_state[key] is not None:
            visit.open(visit.user.open(st.session_state[key]), earlier=True)


def _draw_options(visit: Visit, chat: Conversation, options: Options) -> None:
    def bound(name: str) -> dict[str, Any]:
        """Show the conversation's own value, and save a change to it."""
        st.session_state[f"option-{name}"] = getattr(options, name)
        return {"key": f"option-{name}", "on_change": _configure, "args": (visit, chat, name)}

    title = f"Memory: {options.budget:,} tokens"
    with st.popover(title, icon=":material/tune:", width="stretch", key="memory-options"):
        st.select_slider("Budget, in tokens", sorted({*BUDGETS, options.budget}), **bound("budget"))
        st.slider("Window, in exchanges", 0, max(20, options.exchanges), **bound("exchanges"))
        st.segmented_control("The oldest messages", ["summarize", "drop"], required=True, **bound("policy"))
        st.toggle("Long-term recall", **bound("recall"))
        st.caption("For this conversation only. To watch it really forget: a small budget, **drop**, and recall off.")


def _configure(visit: Visit, chat: Conversation, name: str) -> None:
    with look.reporting():
        if chat.id is None:  # this makes the user
            visit.host.admit(visit.workspace, visit.user_id, adding=1)
        chat.configure(**{name: st.session_state[f"option-{name}"]})
