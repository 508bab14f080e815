"""Choosing one of a user's conversations, which several views need."""

import streamlit as st

from memlens.ui import look
from memlens.ui.controls import LISTED, describe
from memory import Conversation, ConversationInfo, User
from memory.language import counted


def titled(info: ConversationInfo) -> str:
    return f"{look.APP_TITLES.get(info.app, info.app)} {describe(info)} ({counted(info.messages, 'row')})"


def used(user: User) -> list[ConversationInfo]:
    return [info for info in user.conversations() if info.messages or info.parent_id][:LISTED]


def nothing_yet(user: User) -> None:
    st.info(
        f"{look.plain(user.id)} has no saved messages yet. Say something on a chat page, pick another user in the "
        "sidebar, or replay the course's conversations on the Home page.",
        icon=":material/lightbulb:",
    )


def pick_conversation(user: User, key: str) -> Conversation | None:
    titles = {info.id: titled(info) for info in used(user)}
    if not titles:
        nothing_yet(user)
        return None
    return user.open(st.selectbox("Conversation", list(titles), format_func=titles.__getitem__, key=f"{key}-{user.id}"))
