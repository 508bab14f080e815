"""Checkpoints. Each is a few ids that point into rows that never change, so saving one copies nothing."""

from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection, select

from memory import facts, schema, threads
from memory.checks import folded
from memory.errors import InputError
from memory.records import Checkpoint, Difference, Fact, Message, Summary
from memory.rows import END, AnyRow, add_row, as_options, newest
from memory.schema import checkpoints, conversations, messages, summaries
from memory.scope import UserScope
from memory.threads import Lookup, Thread


def _rows(sql: Connection, user: int) -> list[AnyRow]:
    query = select(checkpoints, conversations.c.app).join(
        conversations, conversations.c.id == checkpoints.c.conversation_id
    )
    return list(sql.execute(query.where(checkpoints.c.user_id == user).order_by(checkpoints.c.id)))


def listing(sql: Connection, user: int) -> list[Checkpoint]:
    return [Checkpoint(r.name, r.conversation_id, r.app, r.message_id, r.at, as_options(r)) for r in _rows(sql, user)]


def _pointers(sql: Connection, thread: Thread) -> dict[str, object]:
    """Everything that decides a conversation's next prompt."""
    user, last = thread.row.user_id, next(thread.backwards(), None)
    newest_message, newest_fact = sql.execute(select(newest(messages, user), newest(schema.facts, user))).one()
    return {
        "conversation_id": thread.id,
        "message_id": last.id if last else 0,
        "summary_id": thread.summary_row.id if thread.summary_row else None,
        "newest_message_id": newest_message,
        "newest_fact_id": newest_fact,
        **vars(thread.options),
    }


def save(sql: Connection, thread: Thread, name: str) -> Checkpoint:
    user = thread.row.user_id
    if any(folded(row.name) == folded(name) for row in _rows(sql, user)):
        raise InputError(f"There is already a checkpoint named {name!r}: choose another name.")
    add_row(sql, checkpoints, user_id=user, name=name, at=datetime.now(UTC), **_pointers(sql, thread))
    return listing(sql, user)[-1]


def _find(sql: Connection, scope: UserScope, user: int, name: str) -> tuple[AnyRow, Thread, Summary | None]:
    for row in _rows(sql, user):
        if folded(row.name) == folded(name) and (thread := Lookup(scope.names, id=row.conversation_id).within(sql)):
            summary = sql.execute(select(summaries).where(summaries.c.id == row.summary_id)).first()
            return row, thread, Summary(summary.text, summary.through_id) if summary else None
    raise InputError(f"This user has no checkpoint named {name!r}.")


def resume(sql: Connection, scope: UserScope, user: int, name: str) -> Thread:
    """The conversation itself if nothing has happened since, or else a fork that is blind to what has."""
    point, thread, summary = _find(sql, scope, user, name)
    now = _pointers(sql, thread)
    if all(getattr(point, column) == value for column, value in now.items()):
        thread.run(threads.growing(user, thread.id))
        return thread
    new = threads.starting(
        user,
        point.app,
        as_options(point),
        source=thread.row.source,
        parent_id=thread.id,
        forked_at=point.message_id,
        unseen_messages_after=point.newest_message_id,
        unseen_messages_through=now["newest_message_id"],
        unseen_facts_after=point.newest_fact_id,
        unseen_facts_through=now["newest_fact_id"],
    )
    fork = Lookup(scope.names, point.app).within(sql, new)
    assert fork
    if summary:
        fork.run(*fork.saving(summary))
    return fork


def _state(point: AnyRow, thread: Thread, known: list[Fact]) -> tuple[dict[int, Message], dict[int, Fact]]:
    view = replace(thread.view, facts=(*thread.view.facts, (point.newest_fact_id, END)))
    said = {message.id: message for message in thread.tail(0, after=0) if message.id <= point.message_id}
    return said, {fact.id: fact for fact in view.facts_as_seen(known) if fact.current}


def difference(sql: Connection, scope: UserScope, user: int, first: str, second: str) -> Difference:
    (a, a_thread, a_summary), (b, b_thread, b_summary) = (_find(sql, scope, user, name) for name in (first, second))
    known = facts.load(sql, user)
    (a_said, a_facts), (b_said, b_facts) = _state(a, a_thread, known), _state(b, b_thread, known)
    return Difference(
        tuple(message for id, message in b_said.items() if id not in a_said),
        tuple(message for id, message in a_said.items() if id not in b_said),
        tuple(fact for id, fact in b_facts.items() if id not in a_facts),
        tuple(fact for id, fact in a_facts.items() if id not in b_facts),
        (a_summary.text if a_summary else "", b_summary.text if b_summary else ""),
        (as_options(a), as_options(b)),
    )
