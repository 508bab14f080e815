"""A conversation's rows: its messages, those that it inherits as a fork, and its summary."""

import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Text, bindparam, exists, func, select

from memory.batches import Call, Rows, Statement, together
from memory.records import ConversationInfo, Message, Options, Summary, View
from memory.rows import END, AnyRow, as_message, as_options, id_of, message_columns, newest, size_of
from memory.schema import checkpoints, conversations, messages, summaries
from memory.snapshots import USER
from memory.window import same_exchange

TITLE = 60  # characters
LARGEST_PAGE = 4096  # messages

_c, _m, _s, _other = conversations.c, messages.c, summaries.c, conversations.alias()

_CHOICE = select(_other.c.id).where(_other.c.user_id == USER, ~_other.c.erased)
_OF_APP = _CHOICE.where(_other.c.app == bindparam("app"))
_FINDING = {
    "id": _CHOICE.where(_other.c.id == id_of("id")),
    "key": _OF_APP.where(_other.c.key == bindparam("key", type_=Text)),
    "latest": _OF_APP.order_by(_other.c.recency.desc()).limit(1),
}


def _page(conversation: ColumnElement[int]) -> Select[Any]:
    return select(messages).where(_m.conversation_id == conversation).order_by(_m.id.desc()).limit(bindparam("page"))


def _loading(conversation: ColumnElement[int]) -> list[Statement]:
    """A conversation's row with those of its parents, its summary, and its last messages."""
    line = select(conversations).where(_c.id == conversation).cte("line", recursive=True)
    line = line.union_all(select(conversations).join(line, _c.id == line.c.parent_id))
    summary = select(summaries).where(_s.conversation_id == conversation, ~_s.sent).order_by(_s.id.desc()).limit(1)
    return [Statement(select(line)), Statement(summary), Statement(_page(conversation))]


_LOADING = {way: _loading(query.scalar_subquery()) for way, query in _FINDING.items()}
_PAGE = Statement(_page(id_of("id")).where(_m.id <= id_of("through")))
_COUNT = Statement(select(func.count()).where(_m.conversation_id == id_of("id"), _m.id <= id_of("through")))
_NEXT = select(func.coalesce(func.max(_other.c.recency), 0) + 1).where(_other.c.user_id == id_of("user"))
_START = Statement(conversations.insert().inline().values(user_id=id_of("user"), recency=_NEXT.scalar_subquery()))
_STARTED = Statement(select(newest(conversations, id_of("user"))))
_GROW = Statement(
    conversations.update()
    .where(_c.id == id_of("conversation"))
    .values(recency=_NEXT.scalar_subquery(), length=_c.length + bindparam("added"), size=_c.size + bindparam("bytes"))
)
_ADD_MESSAGE = Statement(messages.insert().inline())
_ADDED = Statement(select(_m.id).where(_m.conversation_id == id_of("id"), _m.id > id_of("after")).order_by(_m.id))
ADD_SUMMARY = Statement(summaries.insert().inline())
_DROP_SUMMARIES = Statement(
    summaries.delete().where(
        _s.conversation_id == id_of("id"),
        ~_s.sent,
        ~exists().where(checkpoints.c.conversation_id == id_of("id"), checkpoints.c.summary_id == _s.id),
    )
)
_UNUSED = (
    (_c.length == 0)
    & ~exists().where(checkpoints.c.conversation_id == _c.id)
    & ~exists().where(_other.c.user_id == _c.user_id, _other.c.parent_id == _c.id)
)
# A title is read from the first message, not stored, so that forgetting has no second copy to find.
_OPENING = select(func.substr(_m.text, 1, 4 * TITLE)).where(_m.conversation_id == _c.id, _m.role == "user")
LISTING = Statement(
    select(conversations, _OPENING.order_by(_m.id).limit(1).scalar_subquery().label("opening"), _UNUSED.label("unused"))
    .where(_c.user_id == USER)
    .order_by(_c.recency.desc())
)


@dataclass(frozen=True)
class Lookup:
    """How to find one of a user's conversations: by its id, by its key in an app, or as that app's latest."""

    names: Mapping[str, str]
    app: str = ""
    id: int | None = None
    key: str | None = None
    page: int = 1  # how many of its last messages come with it

    def calls(self) -> list[Call]:
        way = "key" if self.key is not None else "id" if self.id is not None else "latest"
        values = {**self.names, "app": self.app, "id": self.id, "key": self.key, "page": self.page}
        return [(statement, values) for statement in _LOADING[way]]

    def thread(self, rows: Sequence[Rows], run: Callable[..., list[Rows]]) -> "Thread | None":
        """What the rows of `calls` found. `run` reads more of it, should that be needed."""
        lineage, summary, last = rows
        if not lineage:
            return None
        lineage.sort(key=lambda row: -row.id)  # a fork is always newer than its parent
        return Thread(run, lineage, summary[0] if summary else None, last, self.page)

    def within(self, sql: Connection, *before: Call) -> "Thread | None":
        """Find it inside a transaction, after running some statements in the same round trip."""
        return self.thread(together(sql, *before, *self.calls())[len(before) :], partial(together, sql))


def page_for(exchanges: int) -> int:
    """Enough messages for so many plain exchanges, and to see where they begin."""
    return min(2 * exchanges + 2, LARGEST_PAGE)


@dataclass
class Thread:
    """A conversation as it was read."""

    run: Callable[..., list[Rows]]
    lineage: Sequence[AnyRow]  # its row, then its parent's, and so on
    summary_row: AnyRow | None
    last: Rows  # its own last messages, newest first
    page: int  # how many of those were asked for

    @property
    def row(self) -> AnyRow:
        return self.lineage[0]

    @property
    def id(self) -> int:
        return int(self.row.id)

    @property
    def options(self) -> Options:
        return as_options(self.row)

    @property
    def summary(self) -> Summary | None:
        return Summary(self.summary_row.text, self.summary_row.through_id) if self.summary_row else None

    @property
    def view(self) -> View:
        if not (forks := [row for row in self.lineage if row.forked_at is not None]):
            return View()
        return View(
            tuple((row.unseen_messages_after, row.unseen_messages_through) for row in forks),
            tuple((row.unseen_facts_after, row.unseen_facts_through) for row in forks),
        )

    @cached_property
    def _inherited(self) -> list[tuple[AnyRow, int, Rows]]:
        """Each parent's row, how many messages this fork has from it, and the last of them."""
        calls, through = [], END
        for fork in self.lineage[:-1]:
            through = min(through, fork.forked_at)
            calls += [_COUNT(id=fork.parent_id, through=through)]
            calls += [_PAGE(id=fork.parent_id, through=through, page=self.page)]
        rows = self.run(*calls) if calls else []
        return [(row, n[0][0], last) for row, n, last in zip(self.lineage[1:], rows[::2], rows[1::2], strict=True)]

    def backwards(self) -> Iterator[Message]:
        """Its messages, newest first. They are read as they are asked for, so a long past costs nothing."""
        yield from self._from(self.last)
        for _, _, last in self._inherited:
            yield from self._from(last)

    def _from(self, found: Rows) -> Iterator[Message]:
        page = self.page
        yield from map(as_message, found)
        while len(found) == page:
            page = min(page * 8, LARGEST_PAGE)
            (found,) = self.run(_PAGE(id=found[-1].conversation_id, through=found[-1].id - 1, page=page))
            yield from map(as_message, found)

    def tail(self, exchanges: int, *, after: int = END) -> list[Message]:
        """The last exchanges, and all messages after the id `after`; oldest first."""
        found: list[Message] = []
        begun = 0
        for message in self.backwards():
            if not found or not same_exchange(message, found[-1]):
                begun += 1
                if begun > exchanges and message.id <= after:
                    break
            found.append(message)
        return found[::-1]

    def extent(self) -> tuple[int, int]:
        """How many messages it has, inherited ones too, and about how many bytes."""
        length = self.row.length + sum(shared for _, shared, _ in self._inherited)
        return length, self.row.size + sum(
            row.size * shared // max(row.length, 1) for row, shared, _ in self._inherited
        )

    def add(self, said: Sequence[Message]) -> list[Message]:
        """Save messages, and give them back with their ids."""
        user, after = self.row.user_id, self.last[0].id if self.last else 0
        inserts = [_ADD_MESSAGE(user_id=user, conversation_id=self.id, **message_columns(each)) for each in said]
        growth = growing(user, self.id, len(said), sum(map(size_of, said)))
        ids = self.run(*inserts, growth, _ADDED(id=self.id, after=after))[-1]
        return [Message(id, self.id, m.role, m.text, m.at, m.name, m.extra) for (id,), m in zip(ids, said, strict=True)]

    def saving(self, summary: Summary) -> list[Call]:
        """The statements that make this its summary."""
        new = ADD_SUMMARY(user_id=self.row.user_id, conversation_id=self.id, **vars(summary))
        return [_DROP_SUMMARIES(id=self.id), new]


def starting(user: int, app: str, options: Options, **columns: Any) -> Call:
    """The statement that starts a conversation, as its app's latest."""
    new = {"uid": uuid.uuid4().hex, "at": datetime.now(UTC), "length": 0, "size": 0, **vars(options), **columns}
    return _START(user=user, app=app, **new)


def start(sql: Connection, user: int, app: str, options: Options, **columns: Any) -> int:
    """Start a conversation, and give its id."""
    return int(together(sql, starting(user, app, options, **columns), _STARTED(user=user))[-1][0][0])


def growing(user: int, id: int, added: int = 0, size: int = 0) -> Call:
    """The statement that counts new messages towards a conversation, and makes it the user's latest."""
    return _GROW(conversation=id, user=user, added=added, bytes=size)


def listing(rows: Rows, app: str | None) -> list[ConversationInfo]:
    """From the rows of `LISTING`. One in which nothing was said is listed only while it is its app's latest."""
    standing = {row.id: row for row in rows if not row.erased}
    found, apps = [], set()
    for row in standing.values():
        if app in (None, row.app) and not (row.unused and row.app in apps):
            parent = row.parent_id if row.parent_id in standing else None
            found.append(
                ConversationInfo(row.id, row.app, _title(row), row.length, row.at, parent, row.forked_at, row.key)
            )
        apps.add(row.app)
    return found


def _title(row: AnyRow) -> str:
    words = " ".join((row.opening or ("" if row.forked_at is None else "Resumed from a checkpoint")).split())
    return words if len(words) <= TITLE else words[: TITLE - 1].rstrip() + "…"
