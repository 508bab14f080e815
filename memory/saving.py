"""Saving a turn: its messages, facts, summary and receipt in one transaction, and then whatever had to wait."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from memory import forgetting, learning, saved_receipts
from memory import window as windows
from memory.batches import COMMIT, Call
from memory.errors import StorageError
from memory.extraction import extract_facts
from memory.facts import Ledger
from memory.handle import Handle
from memory.language import Reading
from memory.prompt import Context, Draft
from memory.records import Claim, Extractor, Forgetting, Message, Saved, Summarizer, Summary
from memory.snapshots import UserSnapshot
from memory.summarizing import summarize
from memory.threads import Thread, page_for

QUICK = 20  # messages that the built-in summarizer folds without leaving the transaction


@dataclass(frozen=True)
class Folding:
    """What a conversation's summary should take in."""

    start: Draft  # its `summary` is where to go on from
    older: Sequence[Message]
    room: int


@dataclass
class Saving:
    """One `append` or `extend`. A caller's extractor and summarizer run only once the messages are safe."""

    handle: Handle
    said: Sequence[Message]
    extractor: Extractor
    summarizer: Summarizer
    claims: Sequence[Claim] | None = None  # of the last user message, in place of the extractor's
    context: Context | None = None
    forget: Forgetting | None = None
    reading: Reading | None = None
    _notes: list[str] = field(default_factory=list)

    def run(self) -> Saved:
        backend = self.handle.scope.backend
        reading, options = self._reading(), self.handle.options
        may_fold = options.policy == "summarize" and not self.context
        with ExitStack() as until_learnt:
            with self.handle.write(page_for(options.exchanges if may_fold else 1)) as (sql, known, thread):
                claims, said = self._claims(known, thread, reading), thread.add(self.said)
                unread = {message.id for message in said if claims is None and learning.is_read(message)}
                until_learnt.enter_context(learning.being_read(backend, unread))
                before = thread.tail(1) if unread else []
                draft, folding = self._summary(known, thread, said)
                calls = [learning.MARK_UNREAD(message_id=id, user_id=known.user) for id in unread]
                calls += thread.saving(draft.summary) if draft else []
                if self.context:
                    fresh = self.context.revision == known.revision
                    calls += saved_receipts.saving(known.user, said[-1], self.context.receipt, with_summary=fresh)
                calls += backend.recaller.saving(known)
                saved = self._write(sql, known, thread, said, claims or (), calls)
            saved = replace(saved, summary=draft.summary if draft and not self.forget else None)

            if self.forget:
                try:
                    backend.clear_traces(known.user, rebuild=self.forget.everything)
                except StorageError as error:
                    self._notes.append(str(error))
            try:
                if known.unread:
                    learning.catch_up(self.handle.scope, self.extractor)
                if unread:
                    learnt = learning.learn(self.handle.scope, [*before, *said], unread, self.extractor, thread.view)
                    saved = replace(saved, facts=learnt.facts, replaced=learnt.replaced)
                    self._notes += learnt.notes
                if folding:
                    saved = replace(saved, summary=fold_and_save(self.handle, folding, self.summarizer, self._notes))
            except StorageError as error:
                self._notes.append(f"The messages are saved, and their facts and summary will follow. {error}")
        return replace(saved, notes=tuple(self._notes)) if self._notes else saved

    def _reading(self) -> Reading | None:
        """The message's reading, if the built-in extractor is to take its facts. With that made, it is quick."""
        to_read = [message for message in self.said if learning.is_read(message)]
        if self.claims is not None or self.forget or self.extractor is not extract_facts or to_read != [self.said[0]]:
            return None
        return self.reading or self.handle.scope.backend.read(self.said[0].text)

    def _claims(self, known: UserSnapshot, thread: Thread, reading: Reading | None) -> Sequence[Claim] | None:
        """The claims that can be saved with the messages; None if an extractor must run afterwards."""
        if reading is None:
            return () if self.forget and self.claims is None else self.claims
        background = learning.LazyBackground(
            lambda: reading, Ledger(known.facts, thread.view).current, lambda: thread.tail(1)
        )
        return learning.extract(extract_facts, self.said[0], background, self._notes)

    def _summary(self, known: UserSnapshot, thread: Thread, said: list[Message]) -> tuple[Draft | None, Folding | None]:
        """The summary to save with the messages, or else the folding that must wait until after them."""
        if self.forget:  # the next turn folds what is left
            return None, None
        if self.context:
            draft = self.context.draft
            return draft if draft and stands(draft, known, thread) else None, None
        folding = plan(self.handle, known, thread, self.summarizer, said)
        if folding and self.summarizer is summarize and len(folding.older) <= QUICK:
            return fold(self.handle, folding, summarize, self._notes), None
        return None, folding

    def _write(
        self,
        sql: Connection,
        known: UserSnapshot,
        thread: Thread,
        said: list[Message],
        claims: Sequence[Claim],
        calls: list[Call],
    ) -> Saved:
        ledger = Ledger(known.facts, thread.view)
        source = next((message for message in reversed(said) if message.role == "user"), said[0])
        for claim in claims:
            ledger.add(claim, source.at, source.id)
        added, replaced = ledger.save(sql, known.user, *calls, *([] if self.forget else [COMMIT]))
        previous = thread.last[0].id if thread.last else 0
        if not self.forget:
            return Saved(tuple(said), added, replaced, previous_id=previous, revision=known.revision)
        plan = forgetting.plan(sql, known.user, self.forget, asking=said)
        plan.carry_out()
        gone = {fact.id for fact in plan.loss.facts}
        added, replaced = (tuple(fact for fact in facts if fact.id not in gone) for facts in (added, replaced))
        blanked = tuple(plan.blanked.get(message.id, message) for message in said)
        return Saved(blanked, added, replaced, previous_id=previous, revision=known.revision + 1)


def stands(draft: Draft, known: UserSnapshot, thread: Thread) -> bool:
    """Whether all that a draft was made from is unchanged. What was forgotten must not come back this way."""
    return (draft.conversation_id, draft.revision, draft.base) == (thread.id, known.revision, thread.summary)


def held_draft(known: UserSnapshot, thread: Thread, summarizer: Summarizer, room: int) -> Summary | None:
    """How far a prompt has already taken the saved summary, so that a backlog is summarised once."""
    held = known.drafts.get(thread.row.app)
    return held[2].summary if held and held[:2] == (summarizer, room) and stands(held[2], known, thread) else None


def plan(
    handle: Handle, known: UserSnapshot, thread: Thread, summarizer: Summarizer, said: Sequence[Message] = ()
) -> Folding | None:
    """What has left the window since the summary was saved, once `said` is added. None if nothing has."""
    options, saved, count = thread.options, thread.summary, handle.scope.backend.count_tokens
    if options.policy != "summarize" or not (room := windows.summary_room(options.budget, count)):
        return None
    messages = [*thread.tail(options.exchanges, after=saved.through_id if saved else 0), *said]
    if not (older := windows.overflow(messages, saved, options, count)):
        return None
    start = held_draft(known, thread, summarizer, room)
    if not start or start.through_id > older[-1].id:
        start = saved or Summary("", 0)
    older = windows.unfolded(older, start, older[-1].id + 1)
    return Folding(Draft(thread.id, known.revision, saved, start), older, room)


def fold(handle: Handle, folding: Folding, summarizer: Summarizer, notes: list[str]) -> Draft | None:
    count = handle.scope.backend.count_tokens
    try:
        longer = windows.fold(folding.start.summary, folding.older, folding.room, summarizer, count)
    except Exception as error:
        notes.append(f"The summary will be extended next turn, as the summarizer failed ({error}).")
        return None
    return replace(folding.start, summary=longer)


def fold_and_save(handle: Handle, folding: Folding, summarizer: Summarizer, notes: list[str]) -> Summary | None:
    if draft := fold(handle, folding, summarizer, notes):
        with handle.change(flush=False) as (_, known, thread):
            if thread and stands(draft, known, thread):
                thread.run(*thread.saving(draft.summary), COMMIT)
                return draft.summary
    return None
