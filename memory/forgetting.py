"""Real forgetting: deleting facts, and blanking them wherever they were said. `mentions.py` tells where that is."""

import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, Self

from sqlalchemy import Connection, bindparam, select

from memory import phrases, saved_receipts
from memory.batches import Call, Rows, Statement, together
from memory.blanking import Blanker, blank_message, blank_summary, blank_whole, blanker
from memory.mentions import Mentions
from memory.records import FORGOTTEN, Fact, Forgetting, Loss, Message
from memory.rows import as_fact, as_message, id_of, rows_of, size_of
from memory.schema import checkpoints, conversations, facts, forgotten, messages, receipts, summaries, vectors
from memory.scope import REVISE
from memory.snapshots import UserSnapshot

Kind = Literal["conversation", "message", "fact"]

QUOTED = 4  # words: a shorter sentence of a forgotten message may be anyone's

_ROW, _v = id_of("row"), vectors.c
_READS = [
    *(
        Statement(select(table).where(table.c.user_id == id_of("user")).order_by(*table.primary_key))
        for table in (facts, messages, receipts, summaries)
    ),
    Statement(select(_v.embedder).where(_v.user_id == id_of("user")).distinct()),
]
_SET = {
    table: Statement(table.update().where(table.c.id == _ROW)) for table in (facts, messages, summaries, conversations)
}
_RESIZE = Statement(
    conversations.update().where(conversations.c.id == _ROW).values(size=conversations.c.size + bindparam("by"))
)
_DELETE_FACT = Statement(facts.delete().where(facts.c.id == _ROW))
_DELETE_VECTOR = Statement(
    vectors.delete().where(
        _v.user_id == id_of("user"), _v.embedder == bindparam("by"), _v.kind == bindparam("of"), _v.item_id == _ROW
    )
)
_MARK = Statement(forgotten.insert().inline())


def mark_of(at: datetime) -> str:
    """What a forgotten fact or message is known by in an older export: its time, which gives no word of it away."""
    return at.astimezone(UTC).isoformat()


def mark(sql: Connection, user: int, kind: Kind, marks: Iterable[str]) -> None:
    together(sql, *_marking(user, kind, marks))


def _marking(user: int, kind: Kind, marks: Iterable[str]) -> list[Call]:
    return [_MARK(user_id=user, kind=kind, mark=each) for each in sorted(set(marks))]


def marks(sql: Connection, user: int) -> set[tuple[str, str]]:
    """(kind, mark) for all that a user has had deleted."""
    return {(row.kind, row.mark) for row in rows_of(sql, forgotten, user)}


@dataclass
class Plan:
    """What a forgetting changes. Nothing is written until it is carried out."""

    sql: Connection
    user: int
    known: Sequence[Fact]  # these five are all that the user has
    said: Sequence[Message]
    receipt_rows: Rows
    summary_rows: Rows
    embedders: Sequence[str]
    doomed: Sequence[Fact] = ()
    touched: list[Message] = field(default_factory=list)  # the messages that change or go, as they are now
    blanked: dict[int, Message] = field(default_factory=dict)  # and as they will be, if they stay
    summary_texts: dict[int, str] = field(default_factory=dict)
    reworded: dict[int, Fact] = field(default_factory=dict)  # facts that stay, less what they repeat of a doomed one
    everything: bool = False

    @classmethod
    def empty(cls, sql: Connection, user: int) -> Self:
        known, said, receipt_rows, summary_rows, embedders = together(sql, *(read(user=user) for read in _READS))
        records = list(map(as_fact, known)), list(map(as_message, said))
        return cls(sql, user, *records, receipt_rows, summary_rows, [name for (name,) in embedders])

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
        stale = [("fact", id) for id in (*self.reworded, *(fact.id for fact in self.doomed))]
        stale += [("message", id) for id in self.blanked]
        together(
            sql,
            *(_SET[messages](row=m.id, text=m.text, name=m.name, extra=m.extra) for m in self.blanked.values()),
            *(_SET[summaries](row=id, text=text) for id, text in self.summary_texts.items()),
            *(_SET[facts](row=f.id, text=f.text, subject=f.subject) for f in self.reworded.values()),
            *(_RESIZE(row=id, by=size) for id, size in growth.items()),
            *(_DELETE_FACT(row=fact.id) for fact in self.doomed),
            *_marking(user, "fact", (mark_of(fact.at) for fact in self.doomed)),
            *(_DELETE_VECTOR(user=user, by=name, of=kind, row=id) for name in self.embedders for kind, id in stale),
            REVISE(user=user),
        )
        drop_summaries(sql, user, wiped)
        if self.everything:
            _delete_all_but(sql, user, list(self.blanked.values()))


def plan(sql: Connection, user: int, request: Forgetting, asking: Sequence[Message] = ()) -> Plan:
    """`asking` is the exchange that gave the order. It is blanked like any other, and stays when all else goes."""
    made = Plan.empty(sql, user)
    known, said = made.known, made.said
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

    made.doomed, made.everything = doomed, request.everything
    if made.everything:
        made.touched = list(said)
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
    if not doomed:
        return
    successors = {fact.id: fact.replaced_by for fact in doomed}
    relinked = []
    for fact in known.facts:
        successor = fact.replaced_by
        while successor in successors:
            successor = successors[successor]
        if successor != fact.replaced_by:
            relinked.append(_SET[facts](row=fact.id, replaced_by=successor))
    together(sql, *relinked)
    made = replace(Plan.empty(sql, known.user), doomed=doomed)
    if quotes:
        mentions = Mentions(doomed, [fact for fact in known.facts if fact.id not in successors], values=False)
        replies = [message for message in made.said if message.role != "user"]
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


def _blank_messages(made: Plan, said: Sequence[Message], mentions: Mentions, whole: set[int], asking: set[int]) -> None:
    shown = {row.message_id: saved_receipts.ids_in(row, "fact", included=True) for row in made.receipt_rows}
    sources = defaultdict(set)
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
    for row in made.summary_rows:
        if (text := blank_summary(row.text, blanker(mentions, "user", told[row.conversation_id]))) != row.text:
            made.summary_texts[row.id] = text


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
    emptied = []
    for row in rows:
        left = [message for message in asking if message.conversation_id == row.id]
        extent = {"length": len(left), "size": sum(map(size_of, left))}
        emptied.append(_SET[conversations](row=row.id, uid=uuid.uuid4().hex, parent_id=None, forked_at=None, **extent))
    together(sql, *emptied)
    sql.execute(conversations.delete().where(conversations.c.user_id == user, conversations.c.erased))
