"""From rows to records and back, and the few statements that every table needs."""

from datetime import datetime
from functools import cache
from typing import Any

from sqlalchemy import BindParameter, Connection, Insert, ScalarSelect, Table, bindparam, func, select

from memory.checks import utc_offset, zone
from memory.records import Fact, Message, Options
from memory.schema import Id

AnyRow = Any  # SQLAlchemy's, or a named tuple from `together`

END = 2**63 - 1  # above every id


def id_of(name: str) -> BindParameter[int]:
    """A parameter that holds an id."""
    return bindparam(name, type_=Id)


def as_message(row: AnyRow) -> Message:
    id, _, conversation_id, role, text, at, name, offset, extra = row  # by place: several times quicker than by name
    return Message(id, conversation_id, role, text, at.astimezone(zone(offset)) if offset else at, name, extra)


def as_fact(row: AnyRow) -> Fact:
    at = row.at.astimezone(zone(row.utc_offset))
    return Fact(row.id, row.text, row.subject, row.attribute, row.value, at, row.source_id, row.replaced_by)


def as_options(row: AnyRow) -> Options:
    return Options(row.budget, row.exchanges, row.policy, row.recall, row.old_tools)


def time_columns(at: datetime) -> dict[str, Any]:
    return {"at": at, "utc_offset": utc_offset(at)}


def message_columns(message: Message) -> dict[str, Any]:
    """A message's own columns: all but the three ids."""
    said = {"role": message.role, "text": message.text, "name": message.name, "extra": message.extra}
    return said | time_columns(message.at)


def size_of(message: Message) -> int:
    """What a message adds to its conversation's `size`."""
    return len(message.text.encode()) + (len(str(message.extra)) if message.extra else 0)


@cache
def _insert(table: Table) -> Insert:
    return table.insert()  # kept, as building a statement takes longer than running it


def add_row(sql: Connection, table: Table, /, **values: Any) -> int:
    key = sql.execute(_insert(table), values).inserted_primary_key
    assert key is not None
    return int(key[0])


def rows_of(sql: Connection, table: Table, user: int) -> list[AnyRow]:
    """All of a user's rows in a table, oldest first."""
    return list(sql.execute(select(table).where(table.c.user_id == user).order_by(*table.primary_key)))


def newest(table: Table, user: Any) -> ScalarSelect[int]:
    """The id of a user's newest row, or 0. Their writers take turns, so after an INSERT it is that row's."""
    own = table.alias()
    return select(func.coalesce(func.max(own.c.id), 0)).where(own.c.user_id == user).scalar_subquery()
