"""One database, SQLite or PostgreSQL, behind two kinds of transaction. Every failure leaves as a StorageError."""

import os
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Table, bindparam, func, select, text
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from memory import engines, migrations
from memory.batches import COMMIT, Call, Rows, Statement, together
from memory.errors import StorageError

_MIGRATION_LOCK = 0x4D656D4C656E73  # any number that no other program will pick

_BEGIN, _BEGIN_IMMEDIATE, _BEGIN_SNAPSHOT, _FLUSH, _NO_FLUSH = (
    Statement(text(command))()
    for command in (
        "BEGIN",
        "BEGIN IMMEDIATE",
        "BEGIN ISOLATION LEVEL REPEATABLE READ",
        "PRAGMA synchronous = FULL",
        "PRAGMA synchronous = NORMAL",
    )
)
_PATIENCE = Statement(select(func.set_config("lock_timeout", bindparam("milliseconds"), True)))


class Database:
    def __init__(self, location: str | os.PathLike[str]) -> None:
        url = engines.read_location(location)
        self._scratch = None
        if url.drivername == "sqlite" and url.database == ":memory:":  # threads cannot share a true in-memory one
            self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
            url = url.set(database=str(Path(self._scratch.name, "memory.db")))
        self.name = engines.shown(url)
        self.engine = engines.make_engine(url)
        self.dialect = self.engine.dialect.name
        self._driver_error: type[Exception] = self.engine.dialect.loaded_dbapi.Error
        self._begin_reading = _BEGIN if self.dialect == "sqlite" else _BEGIN_SNAPSHOT
        self._queue = threading.Lock()  # SQLite's own waiting is by polling, which starves some of many threads
        self._checked = False
        try:
            with self._guard():
                pass
        except StorageError:
            self.close()
            raise

    def fetch(self, *calls: Call) -> list[Rows]:
        """The rows of some queries, all as of one moment, in one round trip."""
        whole = (self._begin_reading, *calls, COMMIT) if len(calls) > 1 else calls
        with self._guard(), self._connect(whole) as (_, rows):
            return rows[1:-1] if len(calls) > 1 else rows

    def change(self, *calls: Call) -> list[Rows]:
        """A whole transaction in one round trip. It is sent again if the connection drops, so it must bear that."""
        with self.begin(*calls, COMMIT) as (_, rows):
            return rows[:-1]

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A transaction that sees one moment throughout, and holds up no writer."""
        with self._guard(), self._connect([self._begin_reading]) as (sql, _):
            yield sql

    @contextmanager
    def write(self, *, flush: bool = True) -> Iterator[Connection]:
        """A transaction that is saved whole when the block ends, or not at all.

        `flush=False` spares the wait for the disk, for what can be made again should the power fail.
        """
        with self.begin(flush=flush) as (sql, _):
            yield sql

    @contextmanager
    def begin(self, *calls: Call, flush: bool = True) -> Iterator[tuple[Connection, list[Rows]]]:
        """Like `write`, with the rows of some statements that share the first round trip."""
        with self._guard(), self._writing(calls, flush) as begun:
            yield begun

    def insert(self, table: Table) -> sqlite.Insert:
        """An INSERT with `on_conflict_do_…`, which the two dialects spell alike."""
        if self.dialect == "sqlite":
            return sqlite.insert(table)
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table)  # type: ignore[return-value]

    def scrub(self, *, rebuild: bool) -> None:
        """Clear deleted text out of SQLite's log and, with `rebuild`, out of the slack in its pages."""
        if self.dialect != "sqlite":
            return
        try:
            with self._guard(), self._turn(), self.engine.connect() as sql:
                together(sql, _FLUSH)
                if rebuild:
                    sql.exec_driver_sql("VACUUM")
                if sql.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    raise self._error(engines.LOCKED)
        except StorageError as error:
            raise StorageError(f"It is deleted, but traces may remain in the file, as t{str(error)[1:]}") from None

    def close(self) -> None:
        self.engine.dispose()
        if self._scratch:
            self._scratch.cleanup()

    def _error(self, cause: str) -> StorageError:
        return StorageError(f"The database {self.name} {cause}.")

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            if not self._checked:
                self._prepare()
                self._checked = True
            yield
        except (DBAPIError, self._driver_error, PoolTimeout) as error:
            cause = engines.cause(error, self.engine.url)
            if cause not in engines.PASSING:
                # Start afresh next time: a connection that was opened on a read-only file stays read-only.
                self._checked = False
                self.engine.dispose()
            raise self._error(cause) from None

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._queue.acquire(timeout=engines.LOCK_SECONDS):
            raise self._error(engines.LOCKED)
        try:
            yield
        finally:
            self._queue.release()

    @contextmanager
    def _writing(self, calls: Sequence[Call] = (), flush: bool = True) -> Iterator[tuple[Connection, list[Rows]]]:
        turn: AbstractContextManager[None]
        if self.dialect == "sqlite":
            turn, opening = self._turn(), [_FLUSH if flush else _NO_FLUSH, _BEGIN_IMMEDIATE]
        else:
            turn, opening = nullcontext(), [_BEGIN, _PATIENCE(milliseconds=str(round(engines.LOCK_SECONDS * 1000)))]
        with turn, self._connect([*opening, *calls]) as (sql, rows), sql.begin():
            yield sql, rows[len(opening) :]

    @contextmanager
    def _connect(self, first: Sequence[Call]) -> Iterator[tuple[Connection, list[Rows]]]:
        """A connection that has run its first statements. They serve as the ping: if it is dead, we take a new one."""
        for last_try in (False, True):
            with self.engine.connect() as sql:
                try:
                    rows = together(sql, *first)
                except self._driver_error:
                    if last_try or not sql.invalidated:
                        raise
                    self.engine.dispose()  # whatever ended this one has ended the idle ones too
                    continue
                yield sql, rows
                return

    def _prepare(self) -> None:
        """Look before touching anything, then migrate under a lock: several processes may be starting at once."""
        if self.dialect == "sqlite" and "uri" not in self.engine.url.query:
            try:
                _make_way(Path(self.name))
            except OSError as error:
                raise self._error(f"cannot be made in that folder ({error.strerror})") from None
        with self.engine.connect() as sql:
            if migrations.is_current(sql, self.name):
                return
            if self.dialect == "sqlite":
                _switch_to_wal(sql)
        with self._writing() as (sql, _):
            if self.dialect == "postgresql":
                sql.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            if not migrations.is_current(sql, self.name):
                migrations.upgrade(sql)


def _make_way(file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    # The log files that SQLite made while the database was read-only stay so after it is made writable again.
    for log in (Path(f"{file}-wal"), Path(f"{file}-shm")):
        if os.access(file, os.W_OK) and not os.access(log, os.W_OK):
            with suppress(OSError):  # mostly because there is none
                shutil.copymode(file, log)


def _switch_to_wal(sql: Connection) -> None:
    """SQLite does not wait for a lock here as it does elsewhere, so we do."""
    deadline = time.monotonic() + engines.LOCK_SECONDS
    while True:
        try:
            sql.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except OperationalError as error:
            if engines.cause(error, sql.engine.url) != engines.LOCKED or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
