"""A chat page, for all three apps: the saved exchanges, and the ones being answered.

Each exchange is a fragment, and some empty ones follow. A quick turn fills the next of those and redraws only what it
changed, so a reply comes as fast in a long conversation as in a short one. Anything else redraws the page.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar, Generic, TypeVar

import streamlit as st

from memlens.turn import Answer, App, Turn
from memlens.ui import controls, look, receipt, shell
from memlens.ui.visit import Job, Visit
from memory import MemLensError, Message, exchanges_of

A = TypeVar("A", bound=Answer)
Exchange = list[Message]

SHOWN = 12  # exchanges drawn at first: the default window, and enough beyond it to see the edge
SPARE = 12  # empty fragments
PATIENCE = 15  # seconds
AVATARS = {"user": ":material/person:", "assistant": ":material/frame_inspect:"}


class ChatPage(ABC, Generic[A]):
    name: ClassVar[str]
    working: ClassVar[str] = ""  # the title of a turn's working, when it is folded up
    more: ClassVar[str] = ""  # the title of the detail that is a click away
    unsaved: ClassVar[str]  # why a turn from an earlier visit has only its two rows

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.unsent = shell.outbox(look.APP_TITLES[self.name].lower())
        self.exchanges: list[Exchange] = []
        self.faded: dict[int, str] = {}  # by an exchange's position: what became of it
        self.slots = 0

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

    def draw_switches(self) -> None:
        """The app's own part of the sidebar."""

    def draw_events(self, events: Sequence[object]) -> None:
        """What the app has done so far on a message that is still being answered."""

    def draw_more(self, turn: Turn[A]) -> None:
        """The detail behind the `more` button."""

    def draw_turn(self, turn: Turn[A], latest: bool) -> None:
        st.text(turn.reply, width="stretch")
        if turn.notes:
            look.draw(*(look.block("quiet text", f"ⓘ {note}") for note in turn.notes))
        if latest or not self.working:
            self.draw_working(turn)

    def draw(self) -> None:
        with look.reporting():
            self.chat = self.visit.chat(self.name)
            self._send()
            self._draw_conversation()
        for message in self.unsent:  # the database is away, and what was typed must stay on screen
            st.chat_message("user", avatar=AVATARS["user"]).text(message, width="stretch")
        with self.visit.controls:
            controls.draw_conversations(self.visit, self.name)
            self.draw_switches()

    def _send(self) -> None:
        app = self.app()
        while self.unsent:
            self.visit.send(app, self.chat, self.unsent.pop(0))
        for job in () if self.streams() else self.visit.jobs[-1:]:
            job.done.wait(PATIENCE)  # with nothing to show on the way, a turn is drawn once, whole

    def _on_message(self) -> None:
        """Take the turn, and redraw the exchanges that it changed."""
        self._send()
        last, was_faded = self.exchanges[-1], self.faded
        with suppress(MemLensError):  # the whole page will say why
            *before, newest = exchanges_of(self.chat.window(exchanges=2)) or [last]
            turn = self.visit.turns.get(newest[-1].id)
            usual = turn and not turn.answer.forget and before == [last] and not self.visit.jobs
            if usual and len(self.exchanges) < self.slots:
                self.exchanges.append(newest)
                self.faded = self._fade()
                changed = {position for position, _ in self.faded.items() ^ was_faded.items()}
                changed |= {len(self.exchanges) - 1, len(self.exchanges) - 2}
                st.rerun([*(f"slot-{position}" for position in sorted(changed, reverse=True)), "examples"])
        st.rerun()

    def _draw_conversation(self) -> None:
        jobs = [job for job in list(self.visit.jobs) if job.chat is self.chat]
        self.running = [job for job in jobs if not job.done.is_set()]
        try:
            self._draw_saved()
        except MemLensError:
            if not jobs:  # a failed one says it, beside the visitor's text
                raise
        for job in jobs:
            if job.error:
                self._draw_failed(job)
        if self.running:
            self._follow(self.running)
        if not jobs:
            self._offer_examples(self.app()().examples())
            if self.exchanges:
                st.session_state.on_message = self._on_message

    def _draw_saved(self) -> None:
        wanted = SHOWN + st.session_state.get(f"earlier-{self.chat.id}", 0)
        messages = self.chat.window(exchanges=wanted + 1)
        if self.running and (after := self.running[0].after) is not None:
            messages = [message for message in messages if message.id <= after]
        self.visit.check_receipts(self.chat.user)
        loaded = exchanges_of(messages)
        self.exchanges = loaded[-wanted:]
        self.faded = self._fade()
        self.slots = len(self.exchanges) + SPARE * bool(loaded and not self.running and not self.streams())
        above = st.empty()  # always there, so that nothing below it moves
        if len(loaded) > wanted:
            more = {f"earlier-{self.chat.id}": wanted}
            above.button(
                "Show earlier messages", icon=":material/history:", on_click=st.session_state.update, args=(more,)
            )
        with st.container():
            for position in range(self.slots):
                st.fragment(self._draw_slot, key=f"slot-{position}")(position)

    def _fade(self) -> dict[int, str]:
        """The drawn exchanges that the next prompt's window will not hold, and what became of each."""
        if not self.exchanges:
            return {}
        context = self.chat.context("", recall=False, summarizer=self.app()().summarize)
        inside = {message.id for message in context.window}
        fate = "folded into the summary" if context.summary else "dropped"
        return {position: fate for position, exchange in enumerate(self.exchanges) if exchange[-1].id not in inside}

    @look.reporting()  # a fragment's errors do not reach the page around it
    def _draw_slot(self, position: int) -> None:
        if position >= len(self.exchanges):
            return
        exchange, later = self.exchanges[position], self.exchanges[position + 1 :]
        fate, latest = self.faded.get(position), not later and not self.running
        with st.container(key=f"{'faded' if fate else 'exchange'}-{exchange[0].id}", gap="xsmall"):
            if fate:
                kind = look.GREY if fate == "dropped" else "summary"
                look.draw(look.block("row", look.chip(kind, f"Out of the window: {fate}")))
            for message in exchange:
                with st.chat_message(message.role, avatar=AVATARS[message.role]):
                    if turn := self.visit.turns.get(message.id):
                        self.draw_turn(turn, latest)
                        self._draw_actions(turn, latest)
                    else:
                        st.text(message.text, width="stretch")
            if exchange[-1].id in self.visit.turns:
                return
            if all(one[-1].id in self.visit.turns for one in later):
                why = f"{self.unsaved} Receipts end with a reload, or when anything is forgotten."
                look.draw(look.card("data", "Only the messages and replies were saved", why, out=True))
            else:
                look.draw(look.quiet("From the database: the rest was not saved."))

    def _draw_actions(self, turn: Turn[A], latest: bool) -> None:
        reply_id, unfolded = turn.saved.reply.id, False
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Receipt", key=f"receipt-{reply_id}", icon=":material/receipt_long:", size="small"):
                self.visit.check_receipts(self.chat.user)
                if reply_id not in self.visit.turns:  # something was forgotten in another tab
                    st.rerun()
                receipt.show(turn, self.discarded(turn.answer))
            if self.working and not latest:
                unfolded = st.toggle(self.working, key=f"working-{reply_id}")
            if (
                self.more
                and (latest or unfolded)
                and st.button(self.more, key=f"more-{reply_id}", icon=":material/bar_chart:", size="small")
            ):
                st.dialog(self.more, width="large")(self.draw_more)(turn)
            st.html(look.quiet(receipt.headline(turn)), width="content")
        if unfolded:
            self.draw_working(turn)

    def _draw_failed(self, job: Job) -> None:
        with st.container(key=f"failed-{id(job)}"), st.chat_message("user", avatar=AVATARS["user"]):
            if len(job.message) > 1000:
                st.code(job.message, language=None, wrap_lines=True, height=150)
            else:
                st.text(job.message, width="stretch")
            look.problem(job.error)
            with st.container(horizontal=True):
                st.button("Try again", key=f"again-{id(job)}", on_click=self._drop, args=(job, True))
                st.button("Dismiss", key=f"dismiss-{id(job)}", on_click=self._drop, args=(job, False))

    def _drop(self, job: Job, send_again: bool) -> None:
        if job in self.visit.jobs:  # a second click does nothing
            self.visit.jobs.remove(job)
            self.unsent += [job.message] * send_again

    @st.fragment(run_every=0.2)
    def _follow(self, running: list[Job]) -> None:
        """Show replies as they are written. It polls, and does not wait, so the page still takes clicks."""
        if running[0].done.is_set():
            st.rerun()
        with st.container(key="running", gap="xsmall"):
            for job in running:
                st.chat_message("user", avatar=AVATARS["user"]).text(job.message, width="stretch")
                with st.chat_message("assistant", avatar=AVATARS["assistant"]):
                    if job.text:
                        st.text(job.text, width="stretch")
                    else:
                        st.markdown(":shimmer[Working on it]")
                    if job.events:
                        self.draw_events(list(job.events))

    @st.fragment(key="examples")
    def _offer_examples(self, examples: list[str]) -> None:
        """All the examples on an empty page; then the next one, for as long as the visitor follows along."""
        said = [exchange[0].text for exchange in self.exchanges]
        if not set(said) < set(examples):
            return
        with st.container(horizontal=bool(said), vertical_alignment="center", key="examples", gap="xsmall"):
            st.markdown(
                "**Try next:**" if said else "**Click the first example, or type your own below.**", width="content"
            )
            for example in [example for example in examples if example not in said][: 1 if said else None]:
                if st.button(look.plain(example), key=f"example-{example}"):
                    self.unsent.append(example)
                    st.rerun()
