"""Which conversation a `Conversation` stands for, and the transactions that find it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import Connection

from memory import learning, threads
from memory.batches import together
from memory.records import Options
from memory.scope import UserScope
from memory.snapshots import UserSnapshot
from memory.threads import Lookup, Thread


@dataclass
class Handle:
    """With no id and no key, it joins whichever conversation is its app's latest when it is first written to."""

    scope: UserScope
    app: str
    id: int | None = None
    key: str | None = None
    options: Options = field(default_factory=Options)  # as last seen: a new row takes these, as after an erase
    source: str = ""
    unforked: int | None = None  # the id of the conversation as last seen, if it inherits no messages

    @classmethod
    def of(cls, scope: UserScope, thread: Thread) -> "Handle":
        return cls(scope, thread.row.app, thread.id, thread.row.key, thread.options, thread.row.source)

    def look(self, page: int = 1) -> Thread | None:
        """The conversation with its last messages, in one round trip."""
        lookup, fetch = self._lookup(page), self.scope.backend.database.fetch
        return self._seen(lookup.thread(fetch(*lookup.calls()), fetch))

    def messages(self, page: int) -> Thread | None:
        """Only its messages. Unless it is a fork, one query finds them."""
        if self.unforked is not None:
            fetch = self.scope.backend.database.fetch
            (last,) = fetch(self._lookup(page).calls()[-1])
            if last and last[0].conversation_id == self.unforked:
                return Thread(fetch, (), None, last, page)
        return self.look(page)

    def read(self, page: int = 1) -> tuple[UserSnapshot, Thread | None]:
        """The same, and its user, in the same trip."""
        lookup = self._lookup(page)
        known, rows = learning.fetch(self.scope, *lookup.calls())
        return known, self._seen(lookup.thread(rows, self.scope.backend.database.fetch))

    @contextmanager
    def change(
        self, page: int = 1, *, create: bool = False, flush: bool = True
    ) -> Iterator[tuple[Connection, UserSnapshot, Thread | None]]:
        """Take the user's turn to write to the conversation, if there is one."""
        lookup = self._lookup(page)
        with self.scope.write(*lookup.calls(), create=create, flush=flush) as (sql, known, rows):
            yield sql, known, self._seen(lookup.thread(rows, partial(together, sql)))

    @contextmanager
    def write(self, page: int = 1) -> Iterator[tuple[Connection, UserSnapshot, Thread]]:
        """The same, starting the conversation if there is none."""
        with self.change(page, create=True) as (sql, known, thread):
            thread = thread or self.start(sql, known.user, page)
            yield sql, known, thread
        self.id = thread.id  # only once it is committed: SQLite gives the id of a rolled-back row out again

    def start(self, sql: Connection, user: int, page: int = 1) -> Thread:
        new = threads.starting(user, self.app, self.options, key=self.key, source=self.source)
        thread = Lookup(self.scope.names, self.app, page=page).within(sql, new)
        assert thread
        return thread

    def _lookup(self, page: int) -> Lookup:
        return Lookup(self.scope.names, self.app, self.id, self.key, page)

    def _seen(self, thread: Thread | None) -> Thread | None:
        if thread:
            self.options, self.source = thread.options, thread.row.source
            self.unforked = thread.id if thread.last and len(thread.lineage) == 1 else None
            self.id = self.id if self.key is None else thread.id  # after an erase, the key names a new one
        return thread
