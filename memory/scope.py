"""Whose rows a handle may touch. Every transaction of a handle finds its user here."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import Connection, bindparam, select, text

from memory.batches import Call, Rows, Statement, together
from memory.checks import folded
from memory.database import Database
from memory.language import Embedder, Reading, clear_caches, read, ready
from memory.recall import Recaller
from memory.records import Extractor, Summarizer, TokenCounter
from memory.rows import id_of
from memory.schema import Moment, users
from memory.snapshots import NEWS, NOBODY, STATE, USER, Snapshots, UserSnapshot

_NEW_WORKSPACE, _NEW_USER = (
    Statement(text(f"INSERT INTO {rest} ON CONFLICT DO NOTHING").bindparams(bindparam("now", type_=Moment)))
    for rest in (
        "workspaces (key, touched_at) VALUES (:workspace, :now)",
        "users (workspace_id, name, folded, revision, touched_at)"
        " SELECT id, :user_name, :folded, :revision, :now FROM workspaces WHERE key = :workspace",
    )
)
# On PostgreSQL this locks the user's row, so that their writers take turns as on SQLite, and ids commit in order.
_TOUCH = Statement(users.update().where(users.c.id == USER).values(touched_at=bindparam("now")))
REVISE = Statement(users.update().where(users.c.id == id_of("user")).values(revision=users.c.revision + 1))


@dataclass(frozen=True)
class Backend:
    """What stands behind all the handles of one store."""

    database: Database
    recaller: Recaller
    extractor: Extractor
    summarizer: Summarizer
    count_tokens: TokenCounter
    embedder: Embedder | None
    wait: bool  # for the embedder, while it loads
    snapshots: Snapshots = field(default_factory=Snapshots)
    being_read: set[int] = field(default_factory=set)  # unread messages that an extractor of this store is at

    def ready_embedder(self) -> Embedder | None:
        return self.embedder if ready(self.embedder, self.wait) else None

    def read(self, text: str) -> Reading:
        return read(text, self.ready_embedder())

    def clear_caches(self, *users: int) -> None:
        for user in users:
            self.recaller.drop(user)
            self.snapshots.drop(user)
        clear_caches()

    def clear_traces(self, *users: int, rebuild: bool) -> None:
        """After text is deleted, clear it out of this process's caches and out of the file."""
        self.clear_caches(*users)
        self.database.scrub(rebuild=rebuild)


def revise(sql: Connection, user: int) -> None:
    """Tell every process that old rows have changed, so that nothing made from them is kept or saved."""
    together(sql, REVISE(user=user))


@dataclass(frozen=True)
class UserScope:
    """One user of one workspace, who may have no row yet."""

    backend: Backend
    workspace: str
    name: str

    @property
    def names(self) -> dict[str, str]:
        """The parameters of `USER`."""
        return {"workspace": self.workspace, "user_name": self.name}

    def fetch(self, *calls: Call) -> tuple[UserSnapshot, list[Rows]]:
        """The user as they are now, and the rows of some queries, in one round trip."""
        fetch, held = self.backend.database.fetch, self._held()
        state, news, *rows = fetch(*self._asking(held), *calls)
        return self._known(held, state, news, fetch), rows

    @contextmanager
    def read(self) -> Iterator[tuple[Connection, int]]:
        with self.backend.database.read() as sql:
            yield sql, sql.scalar(select(USER), self.names) or NOBODY

    @contextmanager
    def write(
        self, *calls: Call, create: bool = True, flush: bool = True
    ) -> Iterator[tuple[Connection, UserSnapshot, list[Rows]]]:
        """Take the user's turn to write. The first round trip also gives the user, and the rows of some queries."""
        held = self._held()
        opening = self._touch(), *self._asking(held), *calls
        with self.backend.database.begin(*opening, flush=flush) as (sql, (touched, state, news, *rows)):
            if create and not touched:
                _, _, _, state, news, *rows = together(sql, *self._creating(), *opening)
            yield sql, self._known(held, state, news, lambda *calls: together(sql, *calls)), rows

    def enter(self, sql: Connection) -> int:
        """Take the user's turn inside a transaction that has begun, making their row if need be. Gives its id."""
        return int(together(sql, *self._creating(), self._touch(), STATE(**self.names))[-1][0].id)

    def _touch(self) -> Call:
        return _TOUCH(**self.names, now=datetime.now(UTC))

    def _creating(self) -> tuple[Call, Call]:
        # At random: if the database is wiped, ids start again, and no cache may take this user for an old one.
        revision, now = 1 + secrets.randbelow(2**30), datetime.now(UTC)
        new_user = _NEW_USER(**self.names, folded=folded(self.name), revision=revision, now=now)
        return _NEW_WORKSPACE(workspace=self.workspace, now=now), new_user

    def _held(self) -> UserSnapshot:
        return self.backend.snapshots.get((self.workspace, self.name))

    def _asking(self, held: UserSnapshot) -> tuple[Call, Call]:
        return STATE(**self.names), NEWS(**self.names, user=held.user, revision=held.revision, after=held.newest)

    def _known(self, held: UserSnapshot, state: Rows, news: Rows, run: Callable[..., list[Rows]]) -> UserSnapshot:
        known = held.updated(state, news) or UserSnapshot().updated(*run(*self._asking(UserSnapshot())))
        assert known
        if held.user != NOBODY and (known.user, known.revision) != (held.user, held.revision):
            self.backend.clear_caches(held.user)  # another process has erased something
        self.backend.snapshots.put((self.workspace, self.name), known)
        return known
