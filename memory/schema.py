"""The tables. A workspace holds users; a user owns everything else, and each row names its user.

Messages and facts are only ever added, and ids are never reused, so a moment in the past is a pair of ids.
That makes a checkpoint a pointer. Only forgetting, erasing and `pop` change old rows.
A change here needs a new file in `migrations/versions`.
"""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    true,
)

metadata = MetaData()

Id = BigInteger().with_variant(Integer, "sqlite")  # SQLite numbers only an INTEGER key by itself


class Moment(TypeDecorator[datetime]):
    """A time kept as UTC, whatever zone the server or the caller is in."""

    impl = DateTime
    cache_ok = True

    def bind_processor(self, dialect: Dialect) -> Callable[[datetime | None], Any]:
        if dialect.name == "sqlite":  # each way in one step, as the usual three cost more than the statement
            return lambda time: time and time.astimezone(UTC).isoformat(" ", "microseconds").removesuffix("+00:00")
        return lambda time: time and time.astimezone(UTC).replace(tzinfo=None)

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], datetime | None]:
        if dialect.name == "sqlite":
            return lambda text: text and datetime.fromisoformat(text + "Z")
        return lambda time: time and time.replace(tzinfo=UTC)


class Json(TypeDecorator[Any]):
    """JSON as plain text, in the order and the script that it was given in, so that a SQL shell can read it."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[str | None], Any]:
        return lambda text: None if text is None else json.loads(text)


def _utc_offset() -> Column[int]:
    """The minutes that the speaker's clock was ahead of `at`: "tomorrow" depends on it."""
    return Column("utc_offset", Integer, nullable=False, server_default="0")


def _owner(name: str, table: str) -> Column[int]:
    return Column(name, Id, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False)


def _options() -> list[Column[int] | Column[str] | Column[bool]]:
    return [
        Column("budget", Integer, nullable=False),
        Column("exchanges", Integer, nullable=False),
        Column("policy", Text, nullable=False),
        Column("recall", Boolean, nullable=False),
        Column("old_tools", Boolean, nullable=False, server_default=true()),
    ]


workspaces = Table(
    "workspaces",
    metadata,
    Column("id", Id, primary_key=True),
    Column("key", Text, nullable=False, unique=True),
    Column("touched_at", Moment, nullable=False),
    sqlite_autoincrement=True,
)

users = Table(
    "users",
    metadata,
    Column("id", Id, primary_key=True),
    _owner("workspace_id", "workspaces"),
    Column("name", Text, nullable=False),  # the user's id, exactly
    Column("folded", Text, nullable=False),  # the same in any letter case, for `find_user`
    Column("revision", Integer, nullable=False),  # goes up when old rows change, so that caches start again
    Column("touched_at", Moment),  # their last write
    UniqueConstraint("workspace_id", "name"),
    sqlite_autoincrement=True,
)

conversations = Table(
    "conversations",
    metadata,
    Column("id", Id, primary_key=True),
    _owner("user_id", "users"),
    Column("uid", Text, nullable=False),  # the same in every store, so that importing twice adds nothing
    Column("app", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Column("recency", Id, nullable=False),  # the user's highest was used last; clocks can tie or run backwards
    Column("length", Integer, nullable=False),  # its own messages, counted
    Column("size", BigInteger, nullable=False),  # and their bytes
    *_options(),
    # A fork starts with its parent's messages up to `forked_at`, and does not see what the user said
    # or was known for between the checkpoint and the resuming: ids above `after`, up to `through`.
    Column("parent_id", Id),
    Column("forked_at", Id),
    Column("unseen_messages_after", Id, nullable=False, server_default="0"),
    Column("unseen_messages_through", Id, nullable=False, server_default="0"),
    Column("unseen_facts_after", Id, nullable=False, server_default="0"),
    Column("unseen_facts_through", Id, nullable=False, server_default="0"),
    Column("key", Text),  # the caller's own name for it
    Column("source", Text, nullable=False, server_default=""),  # what the app answers from, in the app's words
    Column("erased", Boolean, nullable=False, server_default=false()),  # it holds only what its forks share
    UniqueConstraint("user_id", "uid"),
    Index("conversations_by_key", "user_id", "app", "key", unique=True),
    Index("conversations_by_recency", "user_id", "recency"),
    sqlite_autoincrement=True,
)

messages = Table(
    "messages",
    metadata,
    Column("id", Id, primary_key=True),
    _owner("user_id", "users"),
    _owner("conversation_id", "conversations"),
    Column("role", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Column("name", Text),
    _utc_offset(),
    Column("extra", Json),  # the rest of an OpenAI-style message: tool calls, content parts, metadata
    Index("messages_by_user", "user_id", "id"),
    Index("messages_by_conversation", "conversation_id", "id"),
    sqlite_autoincrement=True,
)

# A message is listed here from its saving until its facts are taken, so that a kill between the two loses none.
unread = Table(
    "unread",
    metadata,
    Column("message_id", Id, ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    _owner("user_id", "users"),
    Index("unread_by_user", "user_id"),
)

# A conversation's newest summary is the one in use. Older ones stay only while a checkpoint points at them.
summaries = Table(
    "summaries",
    metadata,
    Column("id", Id, primary_key=True),
    _owner("user_id", "users"),
    _owner("conversation_id", "conversations"),
    Column("text", Text, nullable=False),
    Column("through_id", Id, nullable=False),
    Column("sent", Boolean, nullable=False, server_default=false()),  # never in use: it is what a receipt points at
    Index("summaries_by_user", "user_id"),
    Index("summaries_by_conversation", "conversation_id", "sent", "id"),
    sqlite_autoincrement=True,
)

# What went into the prompt that led to a message: ids and reasons, and no text.
receipts = Table(
    "receipts",
    metadata,
    Column("message_id", Id, ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    _owner("user_id", "users"),
    Column("budget", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
    Column("summary_id", Id),
    Column("lines", Json, nullable=False),  # `memory/saved_receipts.py` gives their shape
    Index("receipts_by_user", "user_id"),
)

facts = Table(
    "facts",
    metadata,
    Column("id", Id, primary_key=True),
    _owner("user_id", "users"),
    Column("text", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("attribute", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("single", Boolean, nullable=False),  # the attribute holds one value at a time
    Column("at", Moment, nullable=False),
    Column("source_id", Id),
    Column("replaced_by", Id),
    _utc_offset(),
    Index("facts_by_user", "user_id", "id"),
    Index("facts_by_successor", "user_id", "replaced_by"),
    sqlite_autoincrement=True,
)

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("id", Id, primary_key=True),
    _owner("user_id", "users"),
    _owner("conversation_id", "conversations"),
    Column("name", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Column("message_id", Id, nullable=False),  # the conversation's last message; 0 if it had none
    Column("summary_id", Id),
    Column("newest_message_id", Id, nullable=False),  # the user's, in any conversation
    Column("newest_fact_id", Id, nullable=False),
    *_options(),
    UniqueConstraint("user_id", "name"),
    Index("checkpoints_by_conversation", "conversation_id"),
    sqlite_autoincrement=True,
)

# What was deleted on purpose, so that an older export does not bring it back. It holds no text, not even hashed.
forgotten = Table(
    "forgotten",
    metadata,
    _owner("user_id", "users"),
    Column("kind", Text, nullable=False),  # "conversation", "message" or "fact"
    Column("mark", Text, nullable=False),  # a conversation's uid; the time of a message or a fact
    Index("forgotten_by_user", "user_id"),
)

# A cache: any row can be made again from its text.
vectors = Table(
    "vectors",
    metadata,
    Column("user_id", Id, ForeignKey("users.id", ondelete="CASCADE"), primary_key=True),
    Column("embedder", Text, primary_key=True),
    Column("kind", Text, primary_key=True),  # "message" or "fact"
    Column("item_id", Id, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)

counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("count", Integer, nullable=False),
)
