"""The files of `memlens --policy-file`, as a choice in each app's sidebar."""

from pathlib import Path

import streamlit as st

from memlens.ui import look
from memlens.ui.visit import Visit
from memory import Policy

BUILT_IN = "Built in"


def files(visit: Visit) -> dict[str, Path]:
    """By name, or by path where two share one. A hosted site runs none."""
    given = () if visit.host.hosted else visit.host.settings.policy_files
    names = [file.name for file in given]
    return {file.name if names.count(file.name) == 1 else str(file): file for file in given}


def draw_choice(visit: Visit, app: str) -> None:
    if offered := files(visit):
        name = st.selectbox("Policy", [BUILT_IN, *offered], key=f"policy-file-{app}", persist_state="session")
        if name != BUILT_IN:
            st.caption(f"{look.plain(name)}, as last saved, takes the place of the window and the summary.")


def chosen(visit: Visit, app: str) -> Policy | None:
    file = files(visit).get(st.session_state.get(f"policy-file-{app}", ""))
    return _policy(str(file)) if file else None


@st.cache_resource(show_spinner=False)
def _policy(file: str) -> Policy:
    from memlens.lab.submission import PolicyFile

    return PolicyFile(Path(file))
