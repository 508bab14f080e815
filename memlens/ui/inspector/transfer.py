"""Export, import and erase."""

import re
import threading
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import streamlit as st

from memlens.turn import explain
from memlens.ui import confirm, look
from memlens.ui.visit import Visit
from memory.language import counted

JOB = "importing"
FACTS_SHOWN, USERS_SHOWN = 100, 10


@dataclass
class ImportJob:
    """An import, run beside the page: taking the facts of a long history may last minutes."""

    progress: tuple[str, int, int] = ("Waiting", 0, 1)
    sentence: str = ""
    learnt: dict[str, set[int]] = field(default_factory=dict)  # ids only, as a fact may be forgotten before it is shown
    error: str = ""
    done: threading.Event = field(default_factory=threading.Event)

    def run(self, visit: Visit, user_id: str, data: bytes, into: str | None) -> None:
        admit = partial(visit.host.admit, visit.workspace, user_id)
        try:
            imported = visit.workspace.import_(data, into, progress=self._hear, default_user=user_id, admit=admit)
            self.sentence = imported.sentence()
            self.learnt = {name: {fact.id for fact in facts} for name, facts in imported.learnt.items()}
        except Exception as error:
            self.error = explain(error)
        finally:
            self.done.set()

    def _hear(self, stage: str, done: int, total: int) -> None:
        self.progress = stage, done, total


def draw(visit: Visit) -> None:
    user = visit.user
    name = look.plain(user.id)
    outcome = st.container()
    export, import_, erase = st.columns([1, 1.4, 1], border=True)
    with export:
        st.subheader("Export", anchor=False)
        st.write(f"All of **{name}**'s messages, summaries, facts, receipts and checkpoints, in one JSON file.")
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
    with outcome:
        if JOB in st.session_state:
            _follow(visit, st.session_state[JOB])
        elif finished := st.session_state.pop("imported", None):
            _draw_outcome(visit, finished)


def _draw_import(visit: Visit) -> None:
    limit = visit.host.upload_mb
    st.write("A MemLens export, ChatGPT's export, or a history from OpenAI, LangChain or LlamaIndex.")
    file = st.file_uploader("File to import", max_upload_size=limit, label_visibility="collapsed")
    targets = {"The users that it names, if any": None, f"This user, {look.plain(visit.user_id)}": visit.user_id}
    target = st.radio("Into", list(targets), help="A file that names nobody, such as ChatGPT's, goes to this user.")
    if st.button("Import", icon=":material/upload:", disabled=file is None or JOB in st.session_state) and file:
        if file.size > limit * 2**20:
            look.problem(f"The file is over this site's limit of {limit} MB.")
        elif JOB not in st.session_state:
            job = st.session_state[JOB] = ImportJob()
            visit.host.submit(partial(job.run, visit, visit.user_id, file.getvalue(), targets[target]), outside=True)


def _follow(visit: Visit, job: ImportJob) -> None:
    """A click elsewhere ends only this wait. The import goes on, and is here to see on coming back."""
    bar = st.empty()
    while not job.done.wait(0.2):
        stage, done, total = job.progress
        bar.progress(done / max(total, 1), f"{stage}: {done:,} of {total:,}" if total > 1 else f"{stage}…")
    st.session_state.imported = st.session_state.pop(JOB)
    visit.chats.clear()
    st.rerun()  # so that the selector lists the new users


def _draw_outcome(visit: Visit, job: ImportJob) -> None:
    if job.error:
        look.problem(job.error)
        return
    st.success(look.plain(job.sentence))
    for name, ids in islice(job.learnt.items(), USERS_SHOWN):
        facts = sorted((f for f in visit.workspace.user(name).facts() if f.id in ids), key=lambda f: f.at, reverse=True)
        rows = ((f"{f.at.day} {f.at:%b %Y}", look.shorten(f.text, 90)) for f in facts[:FACTS_SHOWN])
        more = f"These are the latest {FACTS_SHOWN}. " * (len(facts) > FACTS_SHOWN)
        look.draw(
            look.label(f"{counted(len(facts), 'fact')} learnt about {name}"),
            look.table(("Date", "In their words"), rows),
            look.quiet(f"{more}Under Facts, each can be edited or forgotten."),
        )
