"""The files of `memlens --policy-file`, as a choice in each app's sidebar."""

from pathlib import Path

import streamlit as st

from memlens.ui import look, sidebar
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
        name = _name(visit, app)
        st.selectbox("Policy", [BUILT_IN, *offered], **sidebar.kept(visit, f"policy.{app}", name))
        if name != BUILT_IN:
            st.caption(f"{look.plain(name)}, as last saved, takes the place of the window and the summary.")


def chosen(visit: Visit, app: str) -> Policy | None:
    file = files(visit).get(_name(visit, app))
    return _policy(str(file)) if file else None


def _name(visit: Visit, app: str) -> str:
    """The choice comes from the address bar, so it counts only if it names a file that the server was given."""
    name = visit.choices.get(f"policy.{app}", "")
    return name if name in files(visit) else BUILT_IN


@st.cache_resource(show_spinner=False)
def _policy(file: str) -> Policy:
    from memlens.lab.submission import PolicyFile

    return PolicyFile(Path(file))
