"""Deleting whole messages: a conversation's, or its last one."""

import uuid

from sqlalchemy import ColumnElement, Connection, func, select

from memory import forgetting
from memory.discretion import taken_back
from memory.errors import InputError
from memory.records import Fact, Message
from memory.rows import as_message, size_of
from memory.schema import checkpoints, conversations, facts, messages, summaries, vectors
from memory.scope import revise
from memory.snapshots import UserSnapshot
from memory.threads import Thread

_c, _m = conversations.c, messages.c


def _shared_through(sql: Connection, user: int, conversation: int, but_for: int = 0) -> int | None:
    """The last message that any fork has from a conversation; None if it has no fork."""
    forks = _c.user_id == user, _c.parent_id == conversation, _c.id != but_for
    through: int | None = sql.scalar(select(func.max(_c.forked_at)).where(*forks))
    return through


def _unshared(sql: Connection, thread: Thread) -> list[tuple[int, int | None]]:
    """What erasing a conversation frees: (a conversation, the last of its messages that a fork still needs).

    An erased parent stays, unlisted, for as long as a fork reads from it. So it may go with its last fork.
    """
    user = thread.row.user_id
    found = [(thread.id, _shared_through(sql, user, thread.id))]
    for parent in thread.lineage[1:]:
        child, needed = found[-1]
        if needed is not None or not parent.erased:
            break
        found.append((parent.id, _shared_through(sql, user, parent.id, but_for=child)))
    return found


def _after(conversation: int, through: int | None) -> ColumnElement[bool]:
    return (_m.conversation_id == conversation) & (_m.id > (through or 0))


def facts_of(sql: Connection, known: UserSnapshot, thread: Thread) -> list[Fact]:
    ids = {id for span in _unshared(sql, thread) for id in sql.scalars(select(_m.id).where(_after(*span)))}
    return [fact for fact in known.facts if fact.source_id in ids]


def erase_conversation(sql: Connection, known: UserSnapshot, thread: Thread, *, with_facts: bool) -> None:
    user = known.user
    if with_facts:
        forgetting.retract(sql, known, facts_of(sql, known, thread), quotes=True)
    forgetting.mark(sql, user, "conversation", [thread.row.uid])
    for id, needed in _unshared(sql, thread):
        _delete(sql, user, id, _after(id, needed))
        if needed is None:
            sql.execute(conversations.delete().where(_c.id == id))
            continue
        sql.execute(checkpoints.delete().where(checkpoints.c.conversation_id == id))
        unneeded = ~summaries.c.sent | (summaries.c.through_id > needed)
        sql.execute(summaries.delete().where(summaries.c.conversation_id == id, unneeded))
        # Under a new uid, as the old one now names what an import must leave out.
        sql.execute(conversations.update().where(_c.id == id).values(erased=True, key=None, uid=uuid.uuid4().hex))
    revise(sql, user)


def pop(sql: Connection, known: UserSnapshot, thread: Thread) -> Message | None:
    message = next(thread.backwards(), None)
    if message is None:
        return None
    if message.id <= (_shared_through(sql, known.user, thread.id) or 0):
        raise InputError("A fork shares this conversation's last message, so it cannot be taken back.")
    if message.conversation_id == thread.id:
        forgetting.retract(sql, known, [fact for fact in known.facts if fact.source_id == message.id], quotes=False)
        forgetting.mark(sql, known.user, "message", [forgetting.mark_of(message.at)])
        _delete(sql, known.user, thread.id, _m.id == message.id)
    else:  # it is the parent's, and stays there
        sql.execute(conversations.update().where(_c.id == thread.id).values(forked_at=message.id - 1))
    points = checkpoints.update().where(checkpoints.c.conversation_id == thread.id)
    sql.execute(points.where(checkpoints.c.message_id == message.id).values(message_id=message.id - 1))
    forgetting.drop_summaries(sql, known.user, {thread.id: message.id})
    revise(sql, known.user)
    return message


def take_back(sql: Connection, known: UserSnapshot, thread: Thread, among: int) -> None:
    """Delete the facts of each message that one of the last few says not to save."""
    ids = taken_back(thread.tail(among + 1))
    forgetting.retract(sql, known, [fact for fact in known.facts if fact.source_id in ids], quotes=False)
    revise(sql, known.user)


def _delete(sql: Connection, user: int, conversation: int, which: ColumnElement[bool]) -> None:
    """Delete some of a conversation's messages. Their receipts go with them, and their facts stay."""
    gone = [as_message(row) for row in sql.execute(select(messages).where(which))]
    ids, v = select(_m.id).where(which), vectors.c
    sql.execute(facts.update().where(facts.c.user_id == user, facts.c.source_id.in_(ids)).values(source_id=None))
    sql.execute(vectors.delete().where(v.user_id == user, v.kind == "message", v.item_id.in_(ids)))
    sql.execute(messages.delete().where(which))
    shrunk = {"length": _c.length - len(gone), "size": _c.size - sum(map(size_of, gone))}
    sql.execute(conversations.update().where(_c.id == conversation).values(shrunk))
