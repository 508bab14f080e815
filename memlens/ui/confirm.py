"""Asking before anything is erased."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from memlens.ui import look
from memlens.ui.visit import Visit
from memory import Conversation, Fact, Message
from memory.language import counted, day_of

LISTED = 30

asking = st.dialog("This cannot be undone", icon=":material/delete_forever:")


@asking
def erase(visit: Visit, question: str, verb: str, *actions: Callable[[], object], users: Sequence[str] = ()) -> None:
    st.text(question)
    _decide(visit, verb, *actions, users=users)


@asking
@look.reporting()
def clear(visit: Visit, chat: Conversation, title: str) -> None:
    st.text(f"Clear {title}? Its summary, receipts and checkpoints go too.")
    keep = False
    if facts := chat.facts():
        _list(f"{counted(len(facts), 'fact')} came from it, and will be removed", "recalled", facts)
        keep = st.checkbox("Keep the facts")
    _decide(visit, "clear it", partial(chat.erase, facts=not keep))


@asking
@look.reporting()
def forget(visit: Visit, fact_id: int) -> None:
    loss = visit.user.would_forget(fact_id)
    _list("To be deleted, with what it replaced" if loss.facts[1:] else "To be deleted", "recalled", loss.facts)
    if loss.messages:
        _list(f"It is blanked in {counted(len(loss.messages), 'saved message')}", "window", loss.messages)
    _decide(visit, "forget it", partial(visit.user.forget, fact_id))


def _list(title: str, kind: str, items: Sequence[Fact | Message]) -> None:
    def card(item: Fact | Message) -> Markup:
        name, text = ("Fact", item.text) if isinstance(item, Fact) else ("Row", item.shown)
        return look.card(kind, f"{name} {item.id}", look.shorten(text, 200), day_of(item.at))

    more = [look.quiet(f"and {len(items) - LISTED:,} more")] * (len(items) > LISTED)
    look.draw(look.label(title), look.block("stack scroll", *map(card, items[:LISTED]), *more))


def _decide(visit: Visit, verb: str, *actions: Callable[[], object], users: Sequence[str] = ()) -> None:
    with st.container(horizontal=True):
        yes, no = st.button(f"Yes, {verb}", type="primary"), st.button("Cancel")
    with look.reporting():
        if yes:
            visit.host.admit(visit.workspace, visit.user_id)
            try:
                for action in actions:
                    action()
            finally:
                visit.start_over(*users)
                for job in visit.jobs:  # a refused message is text on the page too
                    job.dismissed = job.dismissed or bool(job.error)
        if yes or no:
            st.rerun()
