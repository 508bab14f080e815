"""Checkpoints: save a moment, go back to it, and see what differs between two."""

from dataclasses import asdict, replace

import streamlit as st
from markupsafe import Markup

from memlens import ROOT
from memlens.ui import look
from memlens.ui.inspector.picking import pick_conversation, titled
from memlens.ui.visit import Visit
from memory import Checkpoint, ConversationInfo, Difference


def draw(visit: Visit) -> None:
    user = visit.user
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chat = pick_conversation(visit, "checkpoint")
        if chat is None:
            return
        name = st.text_input("Name this moment", placeholder="before the move", max_chars=64)
        save = st.button("Save checkpoint", type="primary")
    if save:
        with look.reporting():
            visit.host.admit(visit.workspace, visit.user_id, adding=len(name))
            chat.checkpoint(name)
    checkpoints = [replace(one, at=one.at.astimezone(visit.zone)) for one in user.checkpoints()]
    if not checkpoints:
        st.info("Save a checkpoint, chat some more, then resume it to make a fork.", icon=":material/lightbulb:")
        return
    names = [checkpoint.name for checkpoint in checkpoints]
    timeline, actions = st.columns(2, gap="medium")
    with timeline:
        st.subheader("Timeline", anchor=False)
        look.draw(_timeline(user.conversations(), checkpoints))
    with actions:
        st.subheader("Resume", anchor=False)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.selectbox("Go on from", names, len(names) - 1)
            resume = st.button("Resume", icon=":material/fork_right:")
        if resume:
            _resume(visit, chosen)
        if len(names) > 1:
            st.subheader("What differs", anchor=False)
            before, after = st.columns(2)
            pair = before.selectbox("From", names, len(names) - 2), after.selectbox("To", names, len(names) - 1)
            look.draw(_difference(user.difference(*pair)))


def _resume(visit: Visit, name: str) -> None:
    visit.host.admit(visit.workspace, visit.user_id)
    chat = visit.user.resume(name)
    visit.open(chat)
    if chat.app in look.APP_TITLES:
        page = ROOT / "pages" / f"{look.APP_TITLES[chat.app].lower()}.py"
        st.switch_page(page)
    st.rerun()


def _timeline(conversations: list[ConversationInfo], checkpoints: list[Checkpoint]) -> Markup:
    def lane(info: ConversationInfo) -> Markup:
        """A conversation's checkpoints in order, with each fork under the point where it left."""
        stops = [
            (
                c.message_id,
                0,
                look.block("row", look.chip("window", f"● {c.name}", f"after row {c.message_id}, {c.at:%d %b %H:%M}")),
            )
            for c in checkpoints
            if c.conversation_id == info.id
        ]
        stops += [(fork.forked_at or 0, 1, lane(fork)) for fork in reversed(conversations) if fork.parent_id == info.id]
        title = look.label(("↳ " if info.parent_id else "") + titled(info))
        ordered = (stop for *_, stop in sorted(stops, key=lambda stop: stop[:2]))
        return look.block("stack", title, look.block("lane stack", *ordered, look.quiet("○ now")))

    marked = {c.conversation_id for c in checkpoints} | {info.parent_id for info in conversations}
    return look.block("stack", *(lane(info) for info in conversations if info.id in marked and not info.parent_id))


def _difference(change: Difference) -> Markup:
    cards = [
        *(look.card("recalled", "+ Fact", fact.text) for fact in change.facts_added),
        *(look.card("recalled", "− Fact", fact.text, out=True) for fact in change.facts_removed),
    ]
    for sign, messages in (("+", change.messages_added), ("−", change.messages_removed)):
        cards += [
            look.card("window", f"{sign} Row {m.id} · {m.role}", look.shorten(m.shown, 160), out=sign == "−")
            for m in messages[:40]
        ]
        cards += [look.quiet(f"and {len(messages) - 40:,} more")] if len(messages) > 40 else []
    if change.summaries[0] != change.summaries[1]:
        pairs = zip("−+", change.summaries, strict=True)
        cards += [look.card("summary", f"{sign} Summary", text, out=sign == "−") for sign, text in pairs if text]
    before, after = map(asdict, change.options)
    cards += [
        look.card(look.GREY, name.title(), f"{before[name]} → {after[name]}")
        for name in before
        if before[name] != after[name]
    ]
    return look.block("stack scroll", *cards) if cards else look.quiet("Nothing differs.")
