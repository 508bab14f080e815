"""Merging a file into a store, in one transaction. What is there already is recognised and left as it is."""

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import asdict
from datetime import datetime

from sqlalchemy import Connection

from memory import facts as fact_rows
from memory import threads
from memory.checks import check_name, folded
from memory.errors import InputError
from memory.records import FORGOTTEN, Claim, Imported, Options
from memory.rows import AnyRow, add_row, as_fact, rows_of, time_columns
from memory.schema import checkpoints, conversations, facts, messages, summaries
from memory.scope import Backend, UserScope, revise
from memory.statements import together
from memory.transfer.format import FactRow, WithOptions
from memory.transfer.reading import Reading, read

LARGEST = 100_000_000  # bytes


def import_file(shared: Backend, workspace: str, data: bytes | str, user: str | None, app: str) -> Imported:
    if not isinstance(data, bytes | str):
        raise InputError("Give the contents of the file to import, as bytes.")
    if len(data) > LARGEST:
        raise InputError(f"The file has {len(data) / 1e6:,.0f} MB, and the limit is {LARGEST // 10**6} MB.")
    readings = read(data, user, check_name(app, "app's name"))
    with shared.database.write() as sql:
        merges = [_Merge(sql, UserScope(shared, workspace, r.export.user).enter(sql), r).run() for r in readings]
    return Imported(
        tuple(dict.fromkeys(reading.export.user for reading in readings)),
        skipped=sum(reading.skipped for reading in readings),
        **sum((merge.added for merge in merges), Counter()),
    )


Mark = Callable[[int], int]


def _marks(ids: dict[int, int]) -> Mark:
    """Translates an id that marks a moment. Its own row may have been deleted, and then the one before it serves."""
    order = sorted(ids)
    return lambda id: ids[order[place - 1]] if (place := bisect_right(order, id)) else 0


def _claim(row: FactRow) -> Claim:
    return fact_rows.tidy([Claim(row.text, row.subject, row.attribute, row.value, row.single)])[0]


def _options(row: WithOptions) -> Options:
    return Options(row.budget, row.exchanges, row.policy, row.recall)


class _Merge:
    """One user's part of a file, on its way in."""

    def __init__(self, sql: Connection, user: int, reading: Reading) -> None:
        self.sql, self.user, self.file, self.dated = sql, user, reading.export, reading.dated
        self.conversations: dict[int, int] = {}  # these three lead from the file's ids to the store's
        self.messages: dict[int, int] = {}
        self.facts: dict[int, int] = {}
        self.started: set[int] = set()  # the file's conversations that are new here
        self.grown: set[int] = set()  # those, and the ones that gained messages
        self.blanked: set[int] = set()  # the file's messages of which something has been forgotten here
        self.added = Counter[str]()

    def run(self) -> "_Merge":
        self._conversations()
        self._messages()
        self._facts()
        marks = _marks(self.messages), _marks(self.facts)
        self._forks(*marks)
        self._checkpoints(*marks)
        if any(self.added.values()):
            revise(self.sql, self.user)
        return self

    def _conversations(self) -> None:
        here = {row.uid: row.id for row in rows_of(self.sql, conversations, self.user)}
        for row in self.file.conversations:
            if row.uid not in here:
                here[row.uid] = threads.start(self.sql, self.user, row.app, _options(row), uid=row.uid, at=row.at)
                self.started.add(row.id)
            self.conversations[row.id] = here[row.uid]
        self.added["conversations"] = len(self.started)

    def _messages(self) -> None:
        def key(conversation: int, role: str, at: datetime, text: str) -> Hashable:
            return conversation, role, at if self.dated else text  # by time, so a forgotten text is still known

        here: dict[Hashable, deque[AnyRow]] = defaultdict(deque)
        in_order: dict[int, deque[AnyRow]] = defaultdict(deque)
        for old in rows_of(self.sql, messages, self.user):
            in_order[old.conversation_id].append(old)
            here[key(old.conversation_id, old.role, old.at, old.text)].append(old)
        sizes: dict[int, list[int]] = defaultdict(list)
        for row in self.file.messages:
            conversation = self.conversations[row.conversation_id]
            # With no time to go by, a message of which something has been forgotten is known by its place.
            placed = in_order[conversation].popleft() if in_order[conversation] else None
            text = placed.text if placed and placed.role == row.role and FORGOTTEN in placed.text else row.text
            if same := here.get(key(conversation, row.role, row.at, text)):
                old = same.popleft()
                self.messages[row.id] = old.id
                if old.text != row.text:
                    self.blanked.add(row.id)
                continue
            said = {"role": row.role, "text": row.text, "at": row.at, "name": row.name}
            self.messages[row.id] = add_row(self.sql, messages, user_id=self.user, conversation_id=conversation, **said)
            sizes[row.conversation_id].append(len(row.text.encode()))
            self.added["messages"] += 1
        self.grown = self.started | set(sizes)
        for each in sorted(self.file.conversations, key=lambda each: each.recency):
            if each.id in self.grown:
                added = sizes[each.id]
                together(self.sql, threads.growing(self.user, self.conversations[each.id], len(added), sum(added)))

    def _facts(self) -> None:
        known = fact_rows.load(self.sql, self.user)
        here = {(fact.at, fact.text): fact.id for fact in known}
        self.facts = {row.id: here[row.at, row.text] for row in self.file.facts if (row.at, row.text) in here}
        settled = set(self.facts)
        for row in reversed(self.file.facts):
            # A fact that is missing here, though its message or its successor is not, was forgotten on purpose.
            if row.replaced_by in settled or row.source_id in self.blanked:
                settled.add(row.id)
        new = [row for row in self.file.facts if row.id not in settled]
        for row in new:
            source = self.messages[row.source_id] if row.source_id else None
            self.facts[row.id] = self._insert(_claim(row), row.at, source)
        ended_here = {fact.id for fact in known if not fact.current}
        for row in self.file.facts:
            if (
                row.replaced_by
                and row.replaced_by not in settled
                and row.id in self.facts
                and self.facts[row.id] not in ended_here
            ):
                self._supersede(self.facts[row.id], self.facts[row.replaced_by])
        for row in new:
            if known and row.replaced_by is None:
                self._settle(row, newest_known=known[-1].id)
        self.added["facts"] = len(new)

    def _insert(self, claim: Claim, at: datetime, source: int | None) -> int:
        words = {name: getattr(claim, name) for name in ("text", "subject", "attribute", "value", "single")}
        return add_row(self.sql, facts, user_id=self.user, source_id=source, **words, **time_columns(at))

    def _supersede(self, old: int, new: int) -> None:
        self.sql.execute(facts.update().where(facts.c.id == old).values(replaced_by=new))

    def _settle(self, row: FactRow, newest_known: int) -> None:
        """Where the file and the store say the same, or cannot both be right, the later statement holds."""
        claim, holder = _claim(row), self.facts[row.id]
        f = facts.c
        topic = f.user_id == self.user, f.replaced_by.is_(None), f.subject == claim.subject
        clash = f.attribute == claim.attribute if claim.single else f.text == claim.text
        for other in map(as_fact, self.sql.execute(facts.select().where(*topic, clash)).all()):
            if other.id > newest_known:
                continue
            if other.at > row.at:  # it is written again, as a fact is only ever replaced by a newer row
                later = Claim(other.text, other.subject, other.attribute, other.value, row.single)
                again = self._insert(later, other.at, other.source_id)
                self._supersede(holder, again)
                holder = again
            self._supersede(other.id, holder)

    def _forks(self, message: Mark, fact: Mark) -> None:
        for row in self.file.conversations:
            if row.id in self.started and row.forked_at is not None:
                fork = conversations.update().where(conversations.c.id == self.conversations[row.id])
                values = fork.values(
                    parent_id=self.conversations[row.parent_id] if row.parent_id else None,
                    forked_at=message(row.forked_at),
                    unseen_messages_after=message(row.unseen_messages_after),
                    unseen_messages_through=message(row.unseen_messages_through),
                    unseen_facts_after=fact(row.unseen_facts_after),
                    unseen_facts_through=fact(row.unseen_facts_through),
                )
                self.sql.execute(values)

    def _checkpoints(self, message: Mark, fact: Mark) -> None:
        here = rows_of(self.sql, checkpoints, self.user)
        moments, names = {(row.conversation_id, row.at) for row in here}, {folded(row.name) for row in here}
        new = [row for row in self.file.checkpoints if (self.conversations[row.conversation_id], row.at) not in moments]
        pointed_at = {row.summary_id for row in new}
        summary_ids: dict[int | None, int] = {}
        # The file's summaries may tell what has been forgotten here. The next `append` writes new ones.
        for summary in () if self.blanked else self.file.summaries:
            if summary.conversation_id in self.grown or summary.id in pointed_at:
                summary_ids[summary.id] = add_row(
                    self.sql,
                    summaries,
                    user_id=self.user,
                    conversation_id=self.conversations[summary.conversation_id],
                    text=summary.text,
                    through_id=message(summary.through_id),
                )
        for row in new:
            name, number = row.name, 1
            while folded(name) in names:
                name = f"{row.name[:54]} ({(number := number + 1)})"
            names.add(folded(name))
            add_row(
                self.sql,
                checkpoints,
                user_id=self.user,
                conversation_id=self.conversations[row.conversation_id],
                name=name,
                at=row.at,
                message_id=message(row.message_id),
                summary_id=summary_ids.get(row.summary_id),
                newest_message_id=message(row.newest_message_id),
                newest_fact_id=fact(row.newest_fact_id),
                **asdict(_options(row)),
            )
        self.added["checkpoints"] = len(new)
