"""A chat page, for all three apps: the saved exchanges, and the ones being answered.

Each exchange is a fragment, and some empty ones follow. A quick turn fills the next of those and redraws only what it
changed, so a reply comes as fast in a long conversation as in a short one. Anything else redraws the page.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import ClassVar, Generic, TypeVar

import streamlit as st

from memlens.turn import Answer, App, Turn
from memlens.ui import controls, entrance, lab_policies, look, reading, receipt, shell, unanswered
from memlens.ui.jobs import Job
from memlens.ui.transcript import Exchange
from memlens.ui.visit import Visit
from memory import Conversation, MemLensError

A = TypeVar("A", bound=Answer)

SHOWN = 12  # exchanges on the page: the default window, and enough beyond it to see the edge
SPARE = 12  # empty fragments
QUICK = 2  # seconds in which a reply needs no word about waiting
PATIENCE = 240  # seconds that a redraw waits for a reply. Then it polls, which takes time from the line itself
FATES = {
    "summarize": ("summary", "a summary may keep its gist"),
    "drop": (look.GREY, "dropped"),
    "own": (look.GREY, "your policy left it out"),
}


class ChatPage(ABC, Generic[A]):
    name: ClassVar[str]
    working: ClassVar[str] = ""  # the title of a turn's working, when it is folded up
    more: ClassVar[str] = ""  # the title of the detail that is a click away
    unsaved: ClassVar[str]  # why a turn from an earlier visit has only its two rows

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.unsent = shell.outbox(look.APP_TITLES[self.name].lower())
        self.faded: set[int] = set()  # positions of the exchanges that are out of the window
        self.examples: list[str] = []
        self.policy = lab_policies.chosen(visit, self.name)
        self.redrawing: set[int] = set()  # the positions that a message has asked to be redrawn

    @abstractmethod
    def app(self) -> Callable[[], App[A]]:
        """How to get the app as the switches now stand. It is called later, away from the page's script."""

    @abstractmethod
    def draw_working(self, turn: Turn[A]) -> None: ...

    def discarded(self, answer: A) -> list[tuple[str, str]]:
        """What the app worked out for a turn and did not save, each with its name."""
        return []

    def streams(self) -> bool:
        """Whether a turn waits on an outside service."""
        return bool(self.visit.model_name) and not self.visit.built_in

    def start_conversation(self) -> Conversation:
        return self.visit.user.new_conversation(self.name)

    def draw_heading(self) -> None:
        """What stands above the conversation."""

    def draw_switches(self) -> None:
        """The app's own part of the sidebar."""

    def draw_events(self, events: Sequence[object]) -> None:
        """What the app has done so far on a message that is still being answered."""

    def draw_more(self, turn: Turn[A]) -> None:
        """The detail behind the `more` button."""

    def draw_turn(self, turn: Turn[A], latest: bool) -> None:
        st.text(turn.reply, width="stretch")
        if turn.notes:
            look.draw(*map(look.note, turn.notes))
        self.draw_working(turn)

    def draw_saved(self, exchange: Exchange, latest: bool) -> None:
        """A reply from an earlier visit, whose working is gone."""
        st.text(exchange[-1].shown, width="stretch")

    @property
    def exchanges(self) -> list[Exchange]:
        return self.transcript.exchanges

    def draw(self) -> None:
        with look.reporting():
            self.chat = self.visit.chat(self.name)
            with st.container():  # always there, so that nothing below it moves
                self.draw_heading()
            self._draw_conversation()
        for message in self.unsent:  # the database is away, and what was typed must stay on screen
            look.bubble("user").text(message, width="stretch")
        with self.visit.controls:
            controls.draw_conversations(self.visit, self.name, self.start_conversation, bool(self.policy))
            lab_policies.draw_choice(self.visit, self.name)
            self.draw_switches()

    def _jobs(self) -> list[Job]:
        return [job for job in self.visit.jobs if job.belongs_to(self.visit.user_id, self.chat)]

    def _send(self, after: int) -> None:
        while self.unsent:
            message, now = self.unsent.pop(0), datetime.now(self.visit.zone)
            job = Job(self.visit.user_id, self.chat, message, now, self.policy, self.streams(), after)
            self.visit.send(self.app(), job)

    def _draw_conversation(self) -> None:
        self.visit.adopt()
        self.shown = shown = st.session_state.get(f"shown-{self.chat.id}", SHOWN)
        try:
            self.transcript = self.visit.transcript(self.chat, shown)
            if self.unsent:
                self._send(self.transcript.last_id)
                if not self.streams():  # with nothing to show on the way, a turn is drawn once, whole
                    self.visit.jobs[-1].done.wait(QUICK)
                    self.visit.collect()
                self.transcript = self.visit.transcript(self.chat, shown)
            self.waiting = [job for job in self._jobs() if not job.error]
            self._draw_transcript()
        except MemLensError:
            if not any(job.error for job in self._jobs()):  # a failed one says it, beside the visitor's text
                raise
            self.waiting = []
        for job in self._jobs():
            if job not in self.waiting:
                unanswered.draw_failed(job, self.unsent)
        if self.waiting:
            unanswered.follow(self.waiting, self.draw_events, len(self.visit.host.unanswered))
        elif not self._jobs():
            st.session_state.on_message = self._on_message
            self.examples = self.app()().examples()
            self._offer_examples()

    def _draw_transcript(self) -> None:
        unsaved = [job for job in self.waiting if not job.turn]
        if unsaved and self.transcript.last_id > unsaved[0].after and self.exchanges[-1][0].text == unsaved[0].message:
            self.exchanges.pop()  # saved a moment ago, and still drawn as a running turn
        with look.reporting():  # a student's policy may be broken
            self.faded = self.transcript.faded(self.policy)
        self.slots = len(self.exchanges) + SPARE * (not self.waiting and not self.streams())
        self._offer_earlier()
        with st.container(key="slots"):
            for position in range(self.slots):
                st.fragment(self._draw_slot, key=f"slot-{position}")(position)

    @st.fragment(key="earlier")
    def _offer_earlier(self) -> None:
        there_are = self.transcript.has_earlier or len(self.exchanges) > self.shown
        if there_are and st.button("Show earlier messages", icon=":material/history:"):
            st.session_state[f"shown-{self.chat.id}"] = 2 * self.shown
            st.rerun()

    def _on_message(self) -> None:
        """Send it, and redraw what a turn usually changes: the new exchange, the window's edge, the page's top."""
        if not entrance.still_open():
            st.rerun()
        new, full = len(self.exchanges), self.transcript.options.exchanges
        self._send(self.transcript.last_id)
        if self.transcript.stale or new >= self.slots or len(self._jobs()) != 1:
            shell.redraw()
        compared = new - ("compare" in self.visit.choices)  # only the last reply stands beside a comparison
        self.redrawing = {position for position in (new, compared, new - full, new - self.shown) if position >= 0}
        slots = [f"slot-{position}" for position in sorted(self.redrawing, reverse=True)]
        # The browser unlocks the input only when a run that holds it has ended.
        st.rerun([*slots, *["examples"] * bool(self._untried()), *["earlier"] * (new == self.shown), "input"])

    def _await_reply(self) -> bool:
        """Wait for the message just sent. False if it changed more than is being redrawn."""
        redrawing, self.redrawing, was_faded, before = self.redrawing, set(), self.faded, len(self.exchanges)
        for job in self._jobs():
            if not job.done.wait(QUICK):
                notice = st.empty()
                with notice.container(key="running", gap="xsmall"):
                    unanswered.draw_running(job, self.draw_events)
                job.done.wait(PATIENCE)
                notice.empty()
        self.visit.collect()
        if self.transcript.stale or self._jobs() or len(self.exchanges) != before + 1:
            return False
        self.faded = self.transcript.faded(self.policy)
        listed = before or not self.visit.reads.conversations  # a first message gives the sidebar's list a new title
        return bool(listed) and self.faded ^ was_faded <= redrawing and before + 1 < self.slots

    @look.reporting()  # a fragment's errors do not reach the page around it
    def _draw_slot(self, position: int) -> None:
        as_usual = not self.redrawing or self._await_reply()
        if 0 < len(self.exchanges) - position <= self.shown:
            self._draw_exchange(position)
        if not as_usual:
            shell.redraw()

    def _draw_exchange(self, position: int) -> None:
        """With no container that it can do without: the browser goes over every one of them for each reply."""
        exchange, later = self.exchanges[position], self.exchanges[position + 1 :]
        latest = not later and all(job.turn for job in self.waiting)
        last, turn = exchange[-1], self.visit.turns.get(exchange[-1].id)
        for message in exchange if last.role == "user" else exchange[:-1]:
            look.bubble(message.role).text(message.shown, width="stretch")
        if last.role != "user":
            with look.bubble("assistant"):
                if turn:
                    self.draw_turn(turn, latest)
                else:
                    self.draw_saved(exchange, latest)
                self._draw_actions(last.id, turn)
        if not turn and all(one[-1].id in self.visit.turns for one in later):
            look.draw(look.card("data", "The working was not saved", self.unsaved, out=True))
        if position in self.faded:  # drawn last and shown first, so that the rest keeps its place
            kind, fate = FATES["own" if self.policy else self.transcript.options.policy]
            look.draw(look.block("row faded", look.chip(kind, f"Out of the window: {fate}")))

    def _draw_actions(self, reply_id: int, turn: Turn[A] | None) -> None:
        check, icon = self._check_current, ":material/receipt_long:"
        if st.button("Receipt", key=f"receipt-{reply_id}", icon=icon, size="small", on_click=check):
            st.dialog("Receipt", width="large", icon=icon)(self._draw_receipt)(reply_id)
        if not turn:
            return
        icon = ":material/bar_chart:"
        if self.more and st.button(self.more, key=f"more-{reply_id}", icon=icon, size="small", on_click=check):
            st.dialog(self.more, width="large")(self._draw_more)(reply_id)
        unfold = look.unfolder(self.working) if self.working else ""
        # An app with a working of its own shows there how it read a request.
        personal = turn.saved.facts or turn.reading.small_talk or turn.reading.doing("recalls")
        read_as = reading.line(turn.reading) if personal or not self.working else ""
        st.html(look.block("row about", unfold, read_as, look.quiet(receipt.headline(turn))), width="content")

    def _check_current(self) -> None:
        """Before more of a turn is shown: another tab or process may have had some of it forgotten."""
        with look.reporting():
            self.visit.check_revision(self.visit.user_id, self.chat.user.revision)
        if self.transcript.stale:
            st.rerun()

    # A dialog outlives its closing, so it is given an id and no text.

    @look.reporting()
    def _draw_receipt(self, reply_id: int) -> None:
        if turn := self.visit.turns.get(reply_id):
            receipt.draw(turn, self.discarded(turn.answer))
        elif (saved := self.chat.receipt(reply_id)) is not None:
            receipt.draw_saved(saved)
        else:
            st.write("No receipt was saved with this reply: it was imported, or comes from release 1.0.")

    def _draw_more(self, reply_id: int) -> None:
        if turn := self.visit.turns.get(reply_id):
            self.draw_more(turn)

    def _untried(self) -> list[str]:
        """The examples that are left, for as long as the visitor has said nothing else."""
        said = {exchange[0].text for exchange in self.exchanges}
        return [example for example in self.examples if example not in said] if said <= set(self.examples) else []

    @st.fragment(key="examples")
    def _offer_examples(self) -> None:
        """All the examples on an empty page; then the next one."""
        begun = bool(self.exchanges)
        if not (untried := self._untried()):
            return
        with st.container(horizontal=begun, vertical_alignment="center", key="examples", gap="xsmall"):
            st.markdown(
                "**Try next:**" if begun else "**Click the first example, or type your own below.**", width="content"
            )
            for example in untried[: 1 if begun else None]:
                st.button(look.plain(example), key=f"example-{example}", on_click=self._try, args=(example,))

    def _try(self, example: str) -> None:
        self.unsent.append(example)
        self._on_message()
