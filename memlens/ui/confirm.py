"""Asking before anything is erased."""

from collections.abc import Callable, Sequence

import streamlit as st

from memlens.ui import look
from memlens.ui.visit import Visit


@st.dialog("This cannot be undone", icon=":material/delete_forever:")
def erase(visit: Visit, question: str, verb: str, *actions: Callable[[], object], users: Sequence[str] = ()) -> None:
    st.text(question)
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
