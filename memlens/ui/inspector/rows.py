"""Rows: what the database really holds."""

import math
from collections.abc import Sequence
from itertools import groupby

import streamlit as st
from markupsafe import Markup

from memlens.ui import confirm, look
from memlens.ui.inspector.picking import nothing_yet, titled, used
from memlens.ui.visit import Visit
from memory import Message, User
from memory.language import counted

PAGE = 30


def draw(visit: Visit) -> None:
    user = visit.user
    others = [name for name in visit.workspace.users() if name != user.id]
    search, beside = st.columns([3, 2])
    words = search.text_input("Search the rows", type="search", key="search").strip()
    other = beside.selectbox("Beside another user", others, None, placeholder="Nobody", disabled=not others)
    users = [user, visit.workspace.user(other)] if other else [user]
    for column, shown in zip(st.columns(len(users)), users, strict=True):
        with column:
            _draw_user(visit, shown, words)


def _draw_user(visit: Visit, user: User, search: str) -> None:
    conversations = {info.id: info for info in used(user)}
    if not conversations:
        nothing_yet(user)
        return
    total = counted(user.count_messages(), "row")
    by_app = {
        look.APP_TITLES.get(info.app, info.app): user.count_messages(app=info.app) for info in conversations.values()
    }
    look.draw(
        look.block(
            "row",
            Markup("<h3>{}: {}</h3>").format(user.id, total),
            *(look.chip("window", app, counted(rows, "row")) for app, rows in by_app.items()),
        )
    )
    only = None
    if len(conversations) > 1:
        titles = {id_: titled(info) for id_, info in conversations.items()}
        only = st.selectbox(
            "Conversation",
            list(titles),
            None,
            titles.__getitem__,
            f"rows-{user.id}",
            placeholder="All conversations",
            label_visibility="collapsed",
        )
    found = user.count_messages(conversation_id=only, search=search)
    if search:
        st.caption(f"{counted(found, 'row')} found.")
    pages = math.ceil(found / PAGE)
    page = st.pagination(pages, key=f"page-{user.id}-{only}-{search}-{pages}") if pages > 1 else 1
    messages = user.messages(conversation_id=only, search=search, limit=PAGE, offset=(page - 1) * PAGE)
    for id_, group in groupby(sorted(messages, key=lambda m: m.conversation_id), lambda m: m.conversation_id):
        chat = user.open(id_)
        title = titled(conversations[id_]) if id_ in conversations else f"Conversation #{id_}"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{look.plain(title)}**", width="stretch")
            if st.button("Clear conversation", key=f"clear-{id_}", icon=":material/delete:", size="small"):
                confirm.erase(visit, f"Clear {title}? Facts taken from it stay.", "clear it", chat.erase)
        context, summary = chat.context("", recall=False), chat.summary()
        look.draw(
            *(
                [look.card("summary", f"Saved summary, through row {summary.through_id}", summary.text)]
                if summary
                else []
            ),
            _table(list(group), {message.id for message in context.window}, summary.through_id if summary else 0),
        )


def _table(messages: Sequence[Message], window: set[int], summarized: int) -> Markup:
    def place(message: Message) -> str:
        if message.id in window:
            return "▼ window starts" if message.id == min(window) else "in the window"
        return "in the summary" if message.id <= summarized else "outside"

    rows = [(m.id, m.role, look.block("text", m.text), f"{m.at:%d %b %H:%M}", place(m)) for m in messages]
    lit = {
        position: "window" if message.id in window else "summary"
        for position, message in enumerate(messages)
        if message.id in window or message.id <= summarized
    }
    return look.table(["Row", "Role", "Text", "Saved (UTC)", "Next prompt"], rows, lit)
