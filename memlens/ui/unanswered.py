"""A message with no saved reply yet: in line, being answered, or failed. What was typed always stays on screen."""

from collections.abc import Callable, Sequence

import streamlit as st

from memlens.ui import look, shell
from memlens.ui.jobs import Job

DrawEvents = Callable[[Sequence[object]], None]

POLLS_A_SECOND = 30  # of all visitors together, so that asking for replies leaves time to write them


def draw_running(job: Job, draw_events: DrawEvents) -> None:
    look.bubble("user").text(job.message, width="stretch")
    with look.bubble("assistant"):
        if job.text:
            st.text(job.text, width="stretch")
        elif job.started:
            st.markdown(":shimmer[Working on it]")
        else:
            st.markdown(
                ":shimmer[Please wait: other messages are ahead of this one.] It is kept, and will be answered."
            )
        if job.events:
            draw_events(list(job.events))


def follow(jobs: list[Job], draw_events: DrawEvents, on_host: int) -> None:
    """Show replies as they are written. It polls, and does not wait, so the page still takes clicks."""
    shown = [job for job in jobs if job.turn]  # saved and drawn; a model may still be looking for facts in them
    running = [job for job in jobs if job not in shown]

    @st.fragment(run_every=max(0.2 if any(job.outside for job in running) else 1, on_host / POLLS_A_SECOND))
    def draw() -> None:
        if any(job.done.is_set() for job in jobs) or any(job.turn for job in running):
            shell.redraw()
        with st.container(key="running", gap="xsmall"):
            for job in running:
                draw_running(job, draw_events)
            if working := next((job.model for job in jobs if job.model), None):
                why = "The built-in engine finishes the turn instead."
                st.button("Stop the model", icon=":material/stop_circle:", on_click=working.cancel, help=why)

    draw()


def draw_failed(job: Job, unsent: list[str]) -> None:
    def drop(send_again: bool) -> None:
        if not job.dismissed:  # a second click does nothing, nor one in another tab
            job.dismissed = True
            unsent.extend([job.message] * send_again)

    with st.container(key=f"failed-{id(job)}"), look.bubble("user"):
        if len(job.message) > 1000:
            st.code(job.message, language=None, wrap_lines=True, height=150)
        else:
            st.text(job.message, width="stretch")
        look.problem(job.error)
        with st.container(horizontal=True):
            st.button("Try again", key=f"again-{id(job)}", on_click=drop, args=(True,))
            st.button("Dismiss", key=f"dismiss-{id(job)}", on_click=drop, args=(False,))
