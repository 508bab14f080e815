"""Rows: what the database really holds."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import tzinfo
from itertools import groupby

import streamlit as st
from markupsafe import Markup

from memlens.ui import confirm, look, receipt
from memlens.ui.inspector.picking import nothing_yet, titled, used
from memlens.ui.visit import Visit
from memory import Glance, Message, User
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
    total = counted(sum(info.messages for info in conversations.values()), "row")
    by_app: Counter[str] = Counter()
    for info in conversations.values():
        by_app[look.APP_TITLES.get(info.app, info.app)] += info.messages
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
                confirm.clear(visit, chat, title)
        glance = chat.glance(0)
        if summary := glance.summary:
            look.draw(look.card("summary", f"Saved summary, through row {summary.through_id}", summary.text))
        look.draw(_table(list(group), glance, visit.zone))


def _table(messages: Sequence[Message], glance: Glance, zone: tzinfo) -> Markup:
    window = {message.id for message in glance.window}
    summarizes = glance.options.policy == "summarize"

    def place(message: Message) -> str:
        if message.id in window:
            return "▼ window starts" if message.id == min(window) else "in the window"
        return "left to the summary" if summarizes else "dropped"

    def when(message: Message) -> str:
        return f"{message.at.astimezone(zone):%d %b %H:%M}" if 1900 < message.at.year < 9000 else ""

    rows = [(m.id, receipt.role_of(m), receipt.text_of(m), when(m), place(m)) for m in messages]
    lit = {
        position: "window" if message.id in window else "summary"
        for position, message in enumerate(messages)
        if message.id in window or summarizes
    }
    return look.table(["Row", "Role", "Text", "Saved", "Next prompt"], rows, lit)
