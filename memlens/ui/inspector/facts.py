"""Facts: what is known of the user, where it came from, and what it replaced."""

import math
from collections import defaultdict
from datetime import datetime

import streamlit as st

from memlens.ui import confirm, look
from memlens.ui.visit import Visit
from memory import Fact
from memory.language import counted, dated, day_of

PAGE = 20
LONGEST = 1000  # characters


def draw(visit: Visit) -> None:
    user = visit.user
    with (
        st.form("add-fact", clear_on_submit=False, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input("Add a fact", placeholder="I am allergic to peanuts", max_chars=LONGEST, key="new-fact")
        st.form_submit_button("Remember", type="primary", on_click=_save, args=(visit, "new-fact", None))
    facts = user.facts(history=True)
    earlier: defaultdict[int | None, list[Fact]] = defaultdict(list)
    for fact in reversed(facts):
        earlier[fact.replaced_by].append(fact)
    current = earlier[None]
    if not current:
        st.info("No facts yet. Add one above, or tell the Assistant about yourself.", icon=":material/lightbulb:")
        return
    st.caption(f"{counted(len(current), 'current fact')}. They serve all three apps, from the very next reply.")
    pages = math.ceil(len(current) / PAGE)
    page = st.pagination(pages, key=f"facts-{pages}") if pages > 1 else 1
    for fact in current[(page - 1) * PAGE : page * PAGE]:
        history = list(earlier[fact.id])
        for old in history:  # grows as it goes: each replaced fact may have replaced another
            history += earlier[old.id]
        _draw_fact(visit, fact, history)


def _draw_fact(visit: Visit, fact: Fact, history: list[Fact]) -> None:
    source = visit.user.message(fact.source_id) if fact.source_id else None
    origin = f"Said on {day_of(fact.at)}, in row {source.id}" if source else f"Added on {day_of(fact.at)}"
    if source and source.text.strip(" .!") != fact.text.strip(" .!"):
        origin += f": “{look.shorten(source.text, 160)}”"
    replaced = (look.chip(look.GREY, old.text, f"said on {day_of(old.at)}, replaced", out=True) for old in history)
    about = " · ".join(filter(None, [fact.subject, fact.attribute, look.shorten(fact.value, 40)]))
    text, buttons = st.columns([4, 1.3], vertical_alignment="center")
    with text:
        words = look.block("large", f"“{dated(fact.text, fact.at)}”")
        body = look.join([words, look.quiet(origin), look.block("row", *replaced)])
        look.draw(look.card("recalled", f"Fact {fact.id}", body, f"filed under {about}"))
    with buttons, st.container(horizontal=True):
        with st.popover("Edit", size="small"), st.form(f"edit-{fact.id}", border=False):
            st.text_input("New wording", fact.text, key=f"wording-{fact.id}", max_chars=max(LONGEST, len(fact.text)))
            st.form_submit_button("Save", on_click=_save, args=(visit, f"wording-{fact.id}", fact))
        if st.button("Forget", key=f"forget-{fact.id}", size="small"):
            confirm.forget(visit, fact.id)


def _save(visit: Visit, key: str, instead_of: Fact | None) -> None:
    text, now = st.session_state[key], datetime.now(visit.zone)
    with look.reporting():
        visit.host.admit(visit.workspace, visit.user_id, adding=len(text))
        if instead_of:
            visit.user.edit_fact(instead_of.id, text, now)
        else:
            visit.user.remember(text, now)
            st.session_state[key] = ""
