"""Choosing one of a user's conversations, which several views need."""

from typing import Any

import streamlit as st

from memlens.turn import load_context
from memlens.ui import lab_policies, look
from memlens.ui.controls import describe
from memlens.ui.visit import Visit
from memory import Context, Conversation, ConversationInfo, User
from memory.language import counted


def titled(info: ConversationInfo) -> str:
    return f"{look.APP_TITLES.get(info.app, info.app)} {describe(info)} ({counted(info.messages, 'row')})"


def used(user: User) -> list[ConversationInfo]:
    return [info for info in user.conversations() if info.messages or info.parent_id]


def nothing_yet(user: User) -> None:
    st.info(
        f"{look.plain(user.id)} has no saved messages yet. Say something on a chat page, pick another user in the "
        "sidebar, or replay the course's conversations on the Home page.",
        icon=":material/lightbulb:",
    )


def pick_conversation(visit: Visit, key: str) -> Conversation | None:
    """It starts on the conversation that was last opened or used, and moves when that does."""
    user = visit.user
    titles = {info.id: titled(info) for info in used(user)}
    if not titles:
        nothing_yet(user)
        return None
    ids = sorted(titles, key=lambda id_: id_ != visit.last_opened)
    return user.open(st.selectbox("Conversation", ids, format_func=titles.__getitem__, key=f"{key}-{user.id}-{ids[0]}"))


def next_context(visit: Visit, chat: Conversation, message: str, **options: Any) -> Context:
    """A trial of the next prompt, made as the conversation's app would make it."""
    if chat.app not in look.APP_TITLES:
        return chat.context(message, **options)
    return load_context(visit.app(chat.app), chat, message, **options)


def say_if_foreign(visit: Visit, chat: Conversation) -> None:
    """Say so when other code than ours fills this conversation's real prompts."""
    if chat.app in look.APP_TITLES and lab_policies.chosen(visit, chat.app):
        st.caption("A trial of the built-in policies. **Receipts** shows what your own policy really sent.")
    if chat.app not in look.APP_TITLES:
        st.caption(
            "A trial with the conversation's saved options: the agent's own code may ask for others. "
            "**Receipts** shows what it really sent."
        )
