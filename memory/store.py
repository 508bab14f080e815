"""The way in: a store holds workspaces, and a workspace holds users."""

import os
from datetime import UTC, datetime, timedelta
from typing import Literal, Self

from sqlalchemy import ColumnElement, func, select

from memory.checks import check_function, check_name, check_number
from memory.database import Database
from memory.errors import InputError
from memory.extraction import extract_facts
from memory.language.embedder import Embedder, MiniLM
from memory.owner import Owner, Shared, touch
from memory.recall import Recaller
from memory.records import Extractor, Imported, Summarizer, TokenCounter
from memory.schema import checkpoints, conversations, counters, facts, summaries, users, workspaces
from memory.summarizing import summarize
from memory.tokens import estimate_tokens
from memory.user import User

LOCAL = "local"


class Workspace:
    """A set of users of its own: `jim001` here is not `jim001` anywhere else. It exists once something is saved."""

    def __init__(self, shared: Shared, key: str) -> None:
        self._shared = shared
        self.key = check_name(key, "workspace's key", 300)

    def user(self, id: str) -> User:
        """Ids are trimmed, and match in any letter case."""
        return User(Owner(self._shared, self.key, check_name(id, "user id")))

    def users(self) -> list[str]:
        with self._shared.database.read() as sql:
            rows = sql.execute(select(users.c.key, users.c.name).join(workspaces).where(workspaces.c.key == self.key))
            return [name for _, name in sorted(map(tuple, rows))]  # here, as a server sorts by its locale

    def size(self) -> int:
        """About how many bytes of text it holds. The messages are not read: each conversation keeps their total."""
        its = select(users.c.id).join(workspaces).where(workspaces.c.key == self.key)
        sizes = (
            (conversations, conversations.c.size),
            (facts, func.length(facts.c.text + facts.c.subject + facts.c.attribute + facts.c.value)),
            (summaries, func.length(summaries.c.text)),
            (checkpoints, func.length(checkpoints.c.name)),
        )
        sums = [select(func.sum(size)).where(table.c.user_id.in_(its)).scalar_subquery() for table, size in sizes]
        with self._shared.database.read() as sql:
            return sum(int(total or 0) for total in sql.execute(select(*sums)).one())

    def touch(self) -> None:
        """Put off its expiry, as every write does."""
        with self._shared.database.write() as sql:
            touch(sql, self.key)

    def import_(self, data: bytes | str, user: str | None = None, app: str = "assistant") -> Imported:
        """Import a file. With no `user`, an export goes to its own id and each LangChain session becomes a user."""
        from memory.transfer.importing import import_file

        return import_file(self._shared, self.key, data, None if user is None else check_name(user, "user id"), app)

    def erase(self) -> None:
        """Delete all its users for good."""
        _erase(self._shared, workspaces.c.key == self.key)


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
        self.embedder: Embedder | None = MiniLM() if isinstance(embedder, str) else embedder
        self._database = Database(location)
        recaller = Recaller(self._database, self.embedder, wait)
        self._shared = Shared(self._database, recaller, extractor, summarizer, count_tokens)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def dialect(self) -> str:
        """Either "sqlite" or "postgresql"."""
        return self._database.dialect

    def workspace(self, key: str = LOCAL) -> Workspace:
        return Workspace(self._shared, key)

    def user(self, id: str) -> User:
        """A user of the local workspace."""
        return self.workspace().user(id)

    def users(self) -> list[str]:
        return self.workspace().users()

    def expire(self, idle: timedelta, prefix: str) -> int:
        """Erase the idle workspaces whose key starts with `prefix`, and count them. The local one never expires."""
        key = workspaces.c.key
        starts = func.substr(key, 1, len(prefix)) == prefix  # LIKE would ignore letter case on SQLite only
        return _erase(self._shared, starts & (key != LOCAL) & (workspaces.c.touched_at <= datetime.now(UTC) - idle))

    def spend(self, counter: str, limit: int) -> bool:
        """Take one from today's allowance (by UTC), which all processes share. False when none is left."""
        counter, today = check_name(counter, "counter's name", 300), datetime.now(UTC).date()
        check_number(limit, "limit")
        c = counters.c
        with self._database.write() as sql:
            sql.execute(
                self._database.insert(counters).values(name=counter, day=today, count=0).on_conflict_do_nothing()
            )
            sql.execute(counters.delete().where(c.name == counter, c.day < today))
            one_more = counters.update().where(c.name == counter, c.day == today, c.count < limit)
            return bool(sql.execute(one_more.values(count=c.count + 1)).rowcount)

    def close(self) -> None:
        self._shared.recaller.close()
        self._database.close()


def _erase(shared: Shared, which: ColumnElement[bool]) -> int:
    with shared.database.write() as sql:
        gone = sql.scalars(select(users.c.id).join(workspaces).where(which)).all()
        erased = sql.execute(workspaces.delete().where(which)).rowcount
    if erased:
        shared.clear_traces(*gone, rebuild=True)
    return erased
