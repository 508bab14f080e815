"""Real forgetting: deleting facts, and blanking them wherever they were said. `mentions.py` tells where that is."""

import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import Connection, Table, bindparam, select

from memory import facts as fact_rows
from memory import phrases, saved_receipts
from memory.blanking import Blanker, blank_message, blank_summary, blank_whole, blanker
from memory.mentions import Mentions
from memory.records import FORGOTTEN, Fact, Forgetting, Loss, Message
from memory.rows import as_message, rows_of, size_of
from memory.schema import checkpoints, conversations, facts, forgotten, messages, receipts, summaries, vectors
from memory.scope import revise
from memory.snapshots import UserSnapshot

Kind = Literal["conversation", "message", "fact"]

QUOTED = 4  # words: a shorter sentence of a forgotten message may be anyone's


def mark_of(at: datetime) -> str:
    """What a forgotten fact or message is known by in an older export: its time, which gives no word of it away."""
    return at.astimezone(UTC).isoformat()


def mark(sql: Connection, user: int, kind: Kind, marks: Iterable[str]) -> None:
    if rows := [{"user_id": user, "kind": kind, "mark": each} for each in sorted(set(marks))]:
        sql.execute(forgotten.insert(), rows)


def marks(sql: Connection, user: int) -> set[tuple[str, str]]:
    """(kind, mark) for all that a user has had deleted."""
    return {(row.kind, row.mark) for row in rows_of(sql, forgotten, user)}


@dataclass
class Plan:
    """What a forgetting changes. Nothing is written until it is carried out."""

    sql: Connection
    user: int
    doomed: Sequence[Fact]
    touched: list[Message] = field(default_factory=list)  # the messages that change or go, as they are now
    blanked: dict[int, Message] = field(default_factory=dict)  # and as they will be, if they stay
    summary_texts: dict[int, str] = field(default_factory=dict)
    reworded: dict[int, Fact] = field(default_factory=dict)  # facts that stay, less what they repeat of a doomed one
    everything: bool = False

    @property
    def loss(self) -> Loss:
        return Loss(tuple(self.doomed), tuple(self.touched))

    def carry_out(self) -> None:
        sql, user = self.sql, self.user
        growth, wiped = Counter[int](), dict[int, int]()
        for old in self.touched:
            if new := self.blanked.get(old.id):
                growth[old.conversation_id] += size_of(new) - size_of(old)
                if new.text == FORGOTTEN:  # no words tell what a summary has of it
                    wiped.setdefault(old.conversation_id, old.id)
        _update(
            sql, messages, {m.id: {"text": m.text, "name": m.name, "extra": m.extra} for m in self.blanked.values()}
        )
        _update(sql, summaries, {id: {"text": text} for id, text in self.summary_texts.items()})
        _update(sql, facts, {f.id: {"text": f.text, "subject": f.subject} for f in self.reworded.values()})
        for id, size in growth.items():
            sql.execute(conversations.update().where(conversations.c.id == id).values(size=conversations.c.size + size))
        drop_summaries(sql, user, wiped)

        if self.doomed:
            sql.execute(facts.delete().where(facts.c.id == bindparam("row")), [{"row": f.id} for f in self.doomed])
        mark(sql, user, "fact", (mark_of(fact.at) for fact in self.doomed))
        stale = [("fact", id) for id in (*self.reworded, *(fact.id for fact in self.doomed))]
        _drop_vectors(sql, user, [*stale, *(("message", id) for id in self.blanked)])
        if self.everything:
            _delete_all_but(sql, user, list(self.blanked.values()))
        revise(sql, user)


def plan(sql: Connection, user: int, request: Forgetting, asking: Sequence[Message] = ()) -> Plan:
    """`asking` is the exchange that gave the order. It is blanked like any other, and stays when all else goes."""
    known = fact_rows.load(sql, user)
    said = [as_message(row) for row in rows_of(sql, messages, user)]
    whole = {message.id: message for message in said if message.id in request.message_ids}
    named = phrases.Phrases((phrases.key(phrases.words_of(phrase)), None) for phrase in request.phrases)
    ids = {
        *request.fact_ids,
        *(f.id for f in known if f.source_id in whole or named.found_in(f"{f.text}\n{f.subject}")),
    }
    doomed = known if request.everything else _with_history(known, ids)
    ids = {fact.id for fact in doomed}
    kept = [fact for fact in known if fact.id not in ids]
    # A reply may have quoted a message that goes whole. What a forgotten reply itself quoted is not its own.
    sentences = (each for m in whole.values() if m.role == "user" for each in re.split(r"(?<=[.!?])\s+|\n", m.text))
    quotes = [each for each in sentences if len(each.split()) >= QUOTED and not any(each in f.text for f in kept)]
    mentions = Mentions(doomed, kept, [*request.phrases, *quotes])

    made = Plan(sql, user, doomed, everything=request.everything)
    if made.everything:
        made.touched = said
        made.blanked = {m.id: blank_message(m, blanker(mentions, "", ids)) for m in asking}
        return made
    _blank_messages(made, said, mentions, set(whole), {message.id for message in asking})
    _blank_summaries(made, said, mentions)
    _reword(made, kept, blanker(mentions, "", ids))
    return made


def _reword(made: Plan, kept: Sequence[Fact], blank: Blanker) -> None:
    """A fact may share its clause with a doomed one, or be filed under a doomed name that its own words lack."""
    clauses = {fact.text for fact in made.doomed}
    names = {(f.subject, word) for f in made.doomed if "name" in f.attribute for word in f.value.casefold().split()}
    for fact in kept:
        text = blank(fact.text, "") if fact.text in clauses else fact.text
        whom = (word for word in fact.subject.split() if (fact.subject, word) not in names or word in text.casefold())
        if (new := replace(fact, text=text, subject=" ".join(whom) or "someone")) != fact:
            made.reworded[fact.id] = new


def retract(sql: Connection, known: UserSnapshot, doomed: Sequence[Fact], *, quotes: bool) -> None:
    """Delete facts as if they had never been said: what they replaced holds again. Replies' `quotes` may go too."""
    successors = {fact.id: fact.replaced_by for fact in doomed}
    relinked = {}
    for fact in known.facts:
        successor = fact.replaced_by
        while successor in successors:
            successor = successors[successor]
        if successor != fact.replaced_by:
            relinked[fact.id] = {"replaced_by": successor}
    _update(sql, facts, relinked)
    made = Plan(sql, known.user, doomed)
    if quotes and doomed:
        mentions = Mentions(doomed, [fact for fact in known.facts if fact.id not in successors], values=False)
        replies = [as_message(row) for row in rows_of(sql, messages, known.user) if row.role != "user"]
        _blank_messages(made, replies, mentions, set(), set())
        _blank_summaries(made, replies, mentions)
    made.carry_out()


def _with_history(known: Sequence[Fact], ids: set[int]) -> list[Fact]:
    """These facts and all that they replaced."""
    earlier = defaultdict(list)
    for fact in known:
        earlier[fact.replaced_by].append(fact)
    found = [fact for fact in known if fact.id in ids]
    for fact in found:  # the list grows as it is walked
        found += [old for old in earlier[fact.id] if old.id not in ids]
    return found


def _facts_shown(sql: Connection, user: int, doomed: Sequence[Fact]) -> dict[int, set[int]]:
    """A reply's id -> the doomed facts that its receipt shows in its prompt."""
    ids = {fact.id for fact in doomed}
    rows = rows_of(sql, receipts, user) if ids else []
    return {row.message_id: saved_receipts.ids_in(row, "fact", included=True) & ids for row in rows}


def _blank_messages(made: Plan, said: Sequence[Message], mentions: Mentions, whole: set[int], asking: set[int]) -> None:
    shown, sources = _facts_shown(made.sql, made.user, made.doomed), defaultdict(set)
    for fact in made.doomed:
        sources[fact.source_id].add(fact.id)
    asked: dict[int, tuple[str, set[int]]] = {}  # each conversation's last user message, and the facts that it told
    for message in said:
        near, told = asked.get(message.conversation_id, ("", set()))
        if message.role == "user":
            near, told = "", sources.get(message.id, set())
            found = {fact for _, fact in mentions.find(message.text, told=told)}
            asked[message.conversation_id] = message.text, told | found
            # A model may have reworded a fact. Then nothing tells which words gave it away, so all of them go.
            if told - found:
                whole.add(message.id)
        if message.id in whole:
            new = blank_whole(message)
        else:
            told = {fact.id for fact in made.doomed} if message.id in asking else told
            new = blank_message(message, blanker(mentions, near, told, shown.get(message.id, ())))
        if new != message:
            made.touched.append(message)
            made.blanked[message.id] = new


def _blank_summaries(made: Plan, said: Sequence[Message], mentions: Mentions) -> None:
    conversation_of = {message.id: message.conversation_id for message in said}
    told = defaultdict(set)
    for fact in made.doomed:
        told[conversation_of.get(fact.source_id or 0)].add(fact.id)
    for row in rows_of(made.sql, summaries, made.user):
        if (text := blank_summary(row.text, blanker(mentions, "user", told[row.conversation_id]))) != row.text:
            made.summary_texts[row.id] = text


def _update(sql: Connection, table: Table, changes: Mapping[int, Mapping[str, object]]) -> None:
    if changes:
        rows = [{"row": id, **columns} for id, columns in changes.items()]
        sql.execute(table.update().where(table.c.id == bindparam("row")), rows)


def _drop_vectors(sql: Connection, user: int, items: Sequence[tuple[str, int]]) -> None:
    v, rows = vectors.c, [{"of": kind, "row": id} for kind, id in items]
    for embedder in sql.scalars(select(v.embedder).where(v.user_id == user).distinct()).all() if rows else ():
        its = (v.user_id == user) & (v.embedder == embedder)
        sql.execute(vectors.delete().where(its, v.kind == bindparam("of"), v.item_id == bindparam("row")), rows)


def drop_summaries(sql: Connection, user: int, gone: Mapping[int, int]) -> None:
    """Delete the summaries that took in a message which is gone, given by its conversation. Prompts write new ones."""
    since = dict(gone)
    for row in rows_of(sql, conversations, user) if gone else ():  # a fork is always newer than its parent
        if row.parent_id in since and row.forked_at >= since[row.parent_id]:
            since[row.id] = since[row.parent_id]
    for conversation, message in since.items():
        s, c = summaries.c, checkpoints.c
        stale = s.conversation_id == conversation, s.through_id >= message
        pointing = c.conversation_id == conversation, c.summary_id.in_(select(s.id).where(*stale))
        sql.execute(checkpoints.update().where(*pointing).values(summary_id=None))
        sql.execute(summaries.delete().where(*stale))


def _delete_all_but(sql: Connection, user: int, asking: Sequence[Message]) -> None:
    """Conversations keep their ids, keys and options, and hold nothing."""
    for table in (receipts, summaries, checkpoints, vectors):
        sql.execute(table.delete().where(table.c.user_id == user))
    sql.execute(messages.delete().where(messages.c.user_id == user, messages.c.id.not_in([m.id for m in asking])))
    rows = rows_of(sql, conversations, user)
    mark(sql, user, "conversation", (row.uid for row in rows))
    emptied = {}
    for row in rows:
        left = [message for message in asking if message.conversation_id == row.id]
        extent = {"length": len(left), "size": sum(map(size_of, left))}
        emptied[row.id] = {"uid": uuid.uuid4().hex, "parent_id": None, "forked_at": None, **extent}
    _update(sql, conversations, emptied)
    sql.execute(conversations.delete().where(conversations.c.user_id == user, conversations.c.erased))
