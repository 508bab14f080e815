"""The first page: what this is, and what to click."""

from typing import Any

import streamlit as st

from memlens import ROOT, course
from memlens.turn import App
from memlens.ui import confirm, look
from memlens.ui.visit import Visit
from memory.language import counted

PROMPT = {
    "instructions": "What the app tells the engine to do",
    "summary": "The gist of the oldest messages",
    "recalled": "Facts that bear on the question",
    "window": "The latest messages, word for word",
    "message": "What you just typed",
}
DOORS = {
    "shopping": "Shop, and watch it keep track of what you asked for.",
    "research": "Ask, follow up, and see what is thrown away.",
    "assistant": "Tell it about yourself, then start a new chat.",
    "memory": "Inspect all that the database holds.",
    "lab": "Score a memory: tokens against what is kept.",
}


def draw(visit: Visit) -> None:
    st.markdown(
        "#### An AI assistant's memory is only what gets put back into its next prompt.\n"
        "Every reply here comes with a **receipt**: what went in, what was left out, and why. No API key is needed.",
        anchors=False,
    )
    look.draw(
        look.label("The five parts of a prompt, in the colours that every page uses"),
        look.block("prompt", *(look.card(kind, look.KINDS[kind].label, text) for kind, text in PROMPT.items())),
    )
    with st.container(horizontal=True):
        if st.button("Start the lesson", type="primary", icon=":material/school:"):
            st.switch_page(ROOT / "pages" / "lesson.py")
        _sample_buttons(visit)
    _sample_list(visit)
    for column, (page, text) in zip(st.columns(len(DOORS), border=True), DOORS.items(), strict=True):
        column.page_link(ROOT / "pages" / f"{page}.py", label=f"**{page.title()}** →")
        column.write(text)


def _sample_buttons(visit: Visit) -> None:
    free, users = course.free_ids(visit.workspace), course.sample_users(visit.workspace)
    if free and st.button("Replay the course's conversations", icon=":material/play_arrow:"):
        with st.spinner("Taking each turn for real"):
            _replay(visit)
        st.rerun()
    if users and st.button("Remove the sample users", icon=":material/person_remove:"):
        names = ", ".join(f"{user.id} ({counted(user.count_messages(), 'row')})" for user in users)
        confirm.erase(
            visit, f"Erase {names}?", "remove them", *(user.erase for user in users), users=[u.id for u in users]
        )


def _replay(visit: Visit) -> None:
    def app_named(name: str) -> App[Any]:
        return visit.host.sample_shop() if name == "shop" else visit.app(name)

    visit.host.admit(visit.workspace, visit.user_id)
    free = course.free_ids(visit.workspace)
    speakers = [user for user, _, _ in course.SCRIPT if user in free]
    for user, turn in zip(speakers, list(course.replay(visit.workspace, app_named)), strict=False):
        visit.keep(user, turn)


def _sample_list(visit: Visit) -> None:
    if users := course.sample_users(visit.workspace):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("**The sample users are ready.** Open one:", width="content")
            for user in users:
                app = next(app for name, app, _ in course.SCRIPT if name == user.id)
                title = look.APP_TITLES[app]
                if st.button(
                    f"{user.id} · {title}", size="small", on_click=st.session_state.update, args=({"user": user.id},)
                ):
                    st.switch_page(ROOT / "pages" / f"{title.lower()}.py")
