"""One user's part of an import, inside its transaction. What is here already is recognised and left as it is."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import Connection, Table, bindparam, select

from memory import forgetting, tools
from memory.learning import is_read
from memory.records import FORGOTTEN, Fact, Message
from memory.rows import as_message, message_columns, newest, rows_of, size_of
from memory.schema import conversations, messages, unread

CHUNK = 2000  # rows a statement


class Arrival:
    def __init__(self, sql: Connection, user: int) -> None:
        self.sql, self.user = sql, user
        self.marks = forgetting.marks(sql, user)
        self.conversations = {row.uid: row for row in rows_of(sql, conversations, user)}  # those from before, by uid
        self.added = Counter[str]()  # the counts of `Imported`
        self.said: list[Message] = []  # the new messages
        self.unread: set[int] = set()  # those whose facts are still to be taken
        self.facts: list[Fact] = []  # new ones that came with the file, and hold
        self.notes: list[str] = []

    def is_forgotten(self, kind: forgetting.Kind, mark: str) -> bool:
        return (kind, mark) in self.marks

    def insert(self, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
        owned = ({**row, "user_id": self.user} for row in rows)
        while chunk := list(islice(owned, CHUNK)):
            self.sql.execute(table.insert(), chunk)

    def numbered(self, table: Table, rows: Iterable[Mapping[str, Any]]) -> list[int]:
        """Insert rows, and give their ids. It is this user's turn to write, so their newest rows are these."""
        before = self.sql.scalar(select(newest(table, self.user)))
        self.insert(table, rows)
        new = select(table.c.id).where(table.c.user_id == self.user, table.c.id > before)
        return list(self.sql.scalars(new.order_by(table.c.id)))

    def update(self, table: Table, changes: Mapping[int, Mapping[str, Any]]) -> None:
        if changes:
            rows = [{"row": id, **columns} for id, columns in changes.items()]
            self.sql.execute(table.update().where(table.c.id == bindparam("row")), rows)

    def start(self, rows: Sequence[dict[str, Any]]) -> list[int]:
        """Add conversations. A key that is in use stays where it is, unless nothing has been said under it."""
        holders = {(row.app, row.key): row for row in self.conversations.values() if row.key is not None}
        given = set()
        for row in (row for row in rows if row["key"] is not None):
            holder = holders.get(name := (row["app"], row["key"]))
            if name in given or (holder and (holder.length or holder.forked_at is not None)):
                self.notes.append(f"The key {row['key']!r} is in use here, so the file's conversation has none.")
                row["key"] = None
            elif holder:
                self.update(conversations, {holder.id: {"key": None}})
            given.add(name)
        self.added["conversations"] += sum(not row.get("erased") for row in rows)
        return self.numbered(conversations, (row | {"length": 0, "size": 0, "recency": 0} for row in rows))

    def saved_in(self, conversation: int) -> list[Message]:
        its = select(messages).where(messages.c.conversation_id == conversation).order_by(messages.c.id)
        return [as_message(row) for row in self.sql.execute(its)]

    def add(self, said: Sequence[tuple[int, Message]], latest_last: Iterable[int]) -> list[Message]:
        """Save messages, each in its conversation. `latest_last` is the changed conversations, in order of use."""
        ids = self.numbered(messages, ({"conversation_id": to, **message_columns(m)} for to, m in said))
        new = [Message(id, to, m.role, m.text, m.at, m.name, m.extra) for id, (to, m) in zip(ids, said, strict=True)]
        lengths = Counter({row.id: row.length for row in self.conversations.values()})
        sizes = Counter({row.id: row.size for row in self.conversations.values()})
        for message in new:
            lengths[message.conversation_id] += 1
            sizes[message.conversation_id] += size_of(message)
        top = max((row.recency for row in self.conversations.values()), default=0)
        ranked = enumerate(latest_last, top + 1)
        self.update(conversations, {id: {"length": lengths[id], "size": sizes[id], "recency": n} for n, id in ranked})
        self.said += new
        self.added["messages"] += len(new)
        return new

    def leave_unread(self, said: Iterable[Message]) -> None:
        """Listed with the messages, so that their facts are taken even if this process is killed first."""
        self.unread = {message.id for message in said if is_read(message)}
        self.insert(unread, ({"message_id": id} for id in sorted(self.unread)))


def recognise(here: Sequence[Message], incoming: Sequence[Message], *, dated: bool = True) -> list[Message | None]:
    """For each message of a file, the one of its conversation that it is, though words of either may be forgotten."""

    def moment(message: Message) -> Hashable:
        return message.role, message.at if dated else None

    same: dict[Hashable, deque[Message]] = defaultdict(deque)
    for old in here:
        same[moment(old), old.shown].append(old)
    found = [twins.popleft() if (twins := same.get((moment(new), new.shown))) else None for new in incoming]

    taken = {old.id for old in found if old}
    left: dict[Hashable, list[Message]] = defaultdict(list)
    blanked: dict[Hashable, list[Message]] = defaultdict(list)
    for old in (old for old in here if old.id not in taken):
        (blanked if is_blanked(old) else left)[moment(old)].append(old)
    for place, new in enumerate(incoming):
        if found[place] is None:
            candidates = blanked[moment(new)] or (left[moment(new)] if dated and is_blanked(new) else [])
            if fit := next((old for old in candidates if dated or _could_be(old, new)), None):
                candidates.remove(fit)
                found[place] = fit
    return found


def is_blanked(message: Message) -> bool:
    return FORGOTTEN in message.shown


def _could_be(blanked: Message, whole: Message) -> bool:
    if tools.is_traffic(blanked) or tools.is_traffic(whole):  # blanking writes their JSON afresh
        return _calls(blanked) == _calls(whole)
    start, *_, end = blanked.text.split(FORGOTTEN)
    return whole.text.startswith(start) and whole.text.endswith(end)


def _calls(message: Message) -> list[str | None]:
    return [message.tool_call_id, *(call["id"] for call in message.tool_calls)]
