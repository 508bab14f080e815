"""The way in: a store holds workspaces, and a workspace holds users."""

import os
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from numbers import Real
from typing import Literal, Self

from sqlalchemy import ColumnElement, Date, bindparam, exists, func, select, text, true

from memory.batches import Statement
from memory.checks import check_function, check_name, check_number, folded
from memory.database import Database
from memory.errors import InputError
from memory.extraction import extract_facts
from memory.language.embedder import Embedder, MiniLM
from memory.recall import Recaller
from memory.records import Extractor, Imported, ImportProgress, Summarizer, TokenCounter
from memory.schema import checkpoints, conversations, counters, facts, summaries, users, workspaces
from memory.scope import Backend, UserScope
from memory.summarizing import summarize
from memory.tokens import estimate_tokens
from memory.user import User

LOCAL = "local"

_THIS = workspaces.c.key == bindparam("workspace")
_TOUCH = Statement(workspaces.update().where(_THIS))
_USERS = Statement(select(users.c.folded, users.c.name).join(workspaces).where(_THIS))
_ALIKE = Statement(select(users.c.name).join(workspaces).where(_THIS, users.c.folded == bindparam("folded")))
_ITS_USERS = select(users.c.id).join(workspaces).where(_THIS)
_SIZES = (  # saved receipts and their summaries do not count, as no user can choose to have fewer
    (conversations, conversations.c.size, true()),
    (facts, func.length(facts.c.text + facts.c.subject + facts.c.attribute + facts.c.value), true()),
    (summaries, func.length(summaries.c.text), ~summaries.c.sent),
    (checkpoints, func.length(checkpoints.c.name), true()),
)
_SUMS = (select(func.sum(size)).where(table.c.user_id.in_(_ITS_USERS), which) for table, size, which in _SIZES)
_SIZE = Statement(select(*(query.scalar_subquery() for query in _SUMS)))
_COUNTER, _TODAY = counters.c.name == bindparam("counter"), bindparam("today", type_=Date)
_NEW_DAY = Statement(
    text("INSERT INTO counters VALUES (:counter, :today, 0) ON CONFLICT DO NOTHING").bindparams(_TODAY)
)
_OLD_DAYS = Statement(counters.delete().where(_COUNTER, counters.c.day < _TODAY))
_ONE_MORE = Statement(
    counters.update()
    .where(_COUNTER, counters.c.day == _TODAY, counters.c.count < bindparam("most"))
    .values(count=counters.c.count + 1)
)


class Workspace:
    """A set of users of its own: `jim001` here is not `jim001` anywhere else. It exists once something is saved."""

    def __init__(self, backend: Backend, key: str) -> None:
        self._backend = backend
        self.key = check_name(key, "workspace's key", 300)

    def user(self, id: str) -> User:
        """An id is trimmed, and otherwise exact: `Pat` and `pat` are two users."""
        return User(UserScope(self._backend, self.key, check_name(id, "user id")))

    def find_user(self, typed: str) -> User:
        """For an id that a person typed: the one user whom it fits in any letter case, or else the id as typed."""
        typed = check_name(typed, "user id")
        (fits,) = self._backend.database.fetch(_ALIKE(workspace=self.key, folded=folded(typed)))
        return self.user(fits[0].name if len(fits) == 1 else typed)

    def users(self) -> list[str]:
        (rows,) = self._backend.database.fetch(_USERS(workspace=self.key))
        return [name for _, name in sorted(rows)]  # here, as a server sorts by its locale

    def size(self) -> int:
        """About how many bytes of text it holds. The messages are not read: each conversation keeps their total."""
        return sum(int(total or 0) for total in self._backend.database.fetch(_SIZE(workspace=self.key))[0][0])

    def touch(self) -> None:
        """Put off its expiry, as every write does."""
        self._backend.database.change(_TOUCH(workspace=self.key, touched_at=datetime.now(UTC)))

    def import_(
        self,
        data: bytes | str | os.PathLike[str],
        user: str | None = None,
        app: str = "assistant",
        *,
        facts: bool = True,
        progress: ImportProgress | None = None,
        default_user: str | None = None,
        admit: Callable[[int], None] | None = None,
    ) -> Imported:
        """Import a file into `user`, or else into the users that it names, or else into `default_user`.

        `admit` hears the file's unpacked size before it is read, and may refuse it by raising.
        """
        from memory.transfer.importing import import_file

        user, default_user = (None if id is None else check_name(id, "user id") for id in (user, default_user))
        return import_file(self._backend, self.key, data, user, app, facts, progress, default_user, admit)

    def erase(self) -> None:
        """Delete all its users for good."""
        _erase(self._backend, workspaces.c.key == self.key)


class Store:
    """A memory, in a SQLite file or a PostgreSQL database. One store may serve many threads.

    `embedder=None` recalls by words alone. With `wait=False`, recall does so too while the embedder is not ready.
    """

    def __init__(
        self,
        location: str | os.PathLike[str],
        *,
        embedder: Embedder | Literal["minilm"] | None = "minilm",
        extractor: Extractor = extract_facts,
        summarizer: Summarizer = summarize,
        count_tokens: TokenCounter = estimate_tokens,
        wait: bool = True,
    ) -> None:
        if not (embedder is None or embedder == "minilm" or callable(embedder)):
            raise InputError("The embedder must be a function from texts to vectors, or None.")
        check_function(extractor, "extractor")
        check_function(summarizer, "summarizer")
        check_function(count_tokens, "token counter")
        if not isinstance(count_tokens("a text"), Real):
            raise InputError("The token counter must return a number: give `lambda text: len(encode(text))`.")
        self.embedder: Embedder | None = MiniLM() if isinstance(embedder, str) else embedder
        self._database = Database(location)
        recaller = Recaller(self._database, self.embedder, wait)
        self._backend = Backend(self._database, recaller, extractor, summarizer, count_tokens, self.embedder, wait)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def dialect(self) -> str:
        """Either "sqlite" or "postgresql"."""
        return self._database.dialect

    def workspace(self, key: str = LOCAL) -> Workspace:
        return Workspace(self._backend, key)

    def user(self, id: str) -> User:
        """A user of the local workspace."""
        return self.workspace().user(id)

    def find_user(self, typed: str) -> User:
        return self.workspace().find_user(typed)

    def users(self) -> list[str]:
        return self.workspace().users()

    def expire(self, idle: timedelta, prefix: str) -> int:
        """Erase the idle workspaces whose key starts with `prefix`, and count them. The local one never expires."""
        if not isinstance(idle, timedelta) or not isinstance(prefix, str):
            raise InputError("To expire workspaces, give a timedelta and the text that their keys start with.")
        key = workspaces.c.key
        starts = func.substr(key, 1, len(prefix)) == prefix  # LIKE would ignore letter case on SQLite only
        since, writer = datetime.now(UTC) - idle, users.alias().c
        written = exists().where(writer.workspace_id == workspaces.c.id, writer.touched_at > since)
        return _erase(self._backend, starts & (key != LOCAL) & (workspaces.c.touched_at <= since) & ~written)

    def spend(self, counter: str, limit: int) -> bool:
        """Take one from today's allowance (by UTC), which all processes share. False when none is left."""
        counter, today = check_name(counter, "counter's name", 300), datetime.now(UTC).date()
        check_number(limit, "limit")
        day = {"counter": counter, "today": today}
        return bool(self._database.change(_NEW_DAY(**day), _OLD_DAYS(**day), _ONE_MORE(**day, most=limit))[-1])

    def close(self) -> None:
        self._backend.recaller.close()
        self._database.close()


def _erase(backend: Backend, which: ColumnElement[bool]) -> int:
    with backend.database.write() as sql:
        gone = sql.scalars(select(users.c.id).join(workspaces).where(which).with_for_update(of=users)).all()
        erased = sql.execute(workspaces.delete().where(which)).rowcount
    if erased:
        backend.clear_traces(*gone, rebuild=True)
    return erased
