"""Export, import and erase."""

import re

import streamlit as st

from memlens.ui import confirm, look
from memlens.ui.visit import Visit
from memory import InputError
from memory.language import counted


def draw(visit: Visit) -> None:
    user = visit.user
    name = look.plain(user.id)
    export, import_, erase = st.columns(3, border=True)
    with export:
        st.subheader("Export", anchor=False)
        st.write(f"All of **{name}**'s messages, summaries, facts and checkpoints, in one JSON file.")
        file_name = "memlens-" + re.sub(r"\W", "_", user.id) + ".json"
        st.download_button(
            "Download", user.export, file_name, "application/json", on_click="ignore", icon=":material/download:"
        )
    with import_:
        st.subheader("Import", anchor=False)
        _draw_import(visit)
    with erase:
        st.subheader("Erase", anchor=False)
        st.write(f"Delete **{name}** and everything saved for them. No copy stays in the database.")
        if st.button("Erase this user", icon=":material/delete_forever:"):
            held = f"{counted(user.count_messages(), 'row')} and {counted(len(user.facts()), 'fact')}"
            confirm.erase(visit, f"Erase {user.id}, with {held}?", "erase", user.erase)


def _draw_import(visit: Visit) -> None:
    limit = visit.host.upload_mb
    file = st.file_uploader("An export, a LangChain database or a list of messages", max_upload_size=limit)
    targets = {"The users that it names": None, f"This user, {look.plain(visit.user_id)}": visit.user_id}
    target = st.radio("Into", list(targets), help="A plain list of messages names no user: choose this one.")
    if st.button("Import", icon=":material/upload:", disabled=file is None) and file:
        with look.reporting():
            if file.size > limit * 2**20:
                raise InputError(f"The file is over this site's limit of {limit} MB.")
            visit.host.admit(visit.workspace, visit.user_id, adding=file.size)
            st.session_state.imported = visit.workspace.import_(file.getvalue(), targets[target])
            visit.chats.clear()
            st.rerun()  # so that the selector lists the new users
    if imported := st.session_state.pop("imported", None):
        st.success(look.plain(imported.sentence()))
