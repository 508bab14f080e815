"""From a path or a URL to an engine, and from a driver's error to a sentence."""

import os
import re
import sqlite3
from pathlib import Path

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from memory.errors import StorageError

LOCK_SECONDS = 15.0  # how long a write waits for another program's
CONNECTIONS = 15  # to a server, at most

LOCKED = "is locked by another program: try again in a moment"
_FAILING = "cannot be read or written: the disk may be full or failing"
_FULL = "cannot be written because the disk is full: free some space and try again"
_READ_ONLY = "is read-only: allow writing to it, or choose another"
_DAMAGED = "is damaged: restore a copy, or choose another"
PASSING = (LOCKED, _FULL, _FAILING)  # troubles that leave a connection fit to use
_CAUSES = {  # by SQLite's name for the error, or by PostgreSQL's code
    "SQLITE_BUSY": LOCKED,
    "SQLITE_LOCKED": LOCKED,
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": _FAILING,
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": "cannot be opened: check that it is a file, in a folder that may be written",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": "is damaged, or is not a SQLite file: choose another",
    "55P03": LOCKED,
    "53100": _FULL,
    "25006": _READ_ONLY,
    "XX001": _DAMAGED,
}
_NOT_FOR_LIBPQ = ("pgbouncer", "supa", "schema", "connection_limit", "pool_timeout")  # providers add them for Prisma


def read_location(location: str | os.PathLike[str]) -> URL:
    text = os.fsdecode(location).strip() if isinstance(location, str | os.PathLike) else ""
    if not text or "\0" in text:
        raise StorageError("The database's location is not usable: give a file path or a PostgreSQL URL.")
    if "://" not in text:
        return URL.create("sqlite", database=text if text == ":memory:" else str(Path(text).expanduser().absolute()))
    # The last @ ends the password, as people paste passwords without escaping them.
    login, at, server = text.removeprefix("jdbc:").rpartition("@")
    if at and text.startswith("postgres") and "?" not in login.partition("@")[2]:
        login = login.replace("@", "%40")
    try:
        url = make_url(login + at + server)
    except (ArgumentError, ValueError):
        raise StorageError("The database URL cannot be read: write postgresql://user:password@host/name.") from None
    backend = url.get_backend_name()
    if backend in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg").difference_update_query(_NOT_FOR_LIBPQ)
    if backend == "sqlite":
        return url.set(drivername="sqlite", database=url.database or ":memory:")
    raise StorageError(f"MemLens keeps its memory in SQLite or PostgreSQL, and this URL is for {backend}.")


def shown(url: URL) -> str:
    """A name for the database that holds no secret."""
    if url.drivername == "sqlite":
        return str(url.database)
    return f"{url.database or 'postgres'} at {url.host or 'localhost'}"


def make_engine(url: URL) -> Engine:
    if url.drivername == "sqlite":
        # The driver's own transactions are off: it would leave reads and migrations outside them.
        options = {"timeout": LOCK_SECONDS, "isolation_level": None, "check_same_thread": False}
        engine = create_engine(url, connect_args=options, max_overflow=-1, hide_parameters=True)
        event.listen(engine, "connect", _set_up_sqlite)
        return engine
    # Prepared statements and session settings do not survive a transaction pooler, so we use neither.
    defaults = {"connect_timeout": "10", "keepalives_idle": "60", "application_name": "memlens"}
    try:
        return create_engine(
            url.update_query_dict({name: value for name, value in defaults.items() if name not in url.query}),
            connect_args={"prepare_threshold": None, "client_encoding": "utf8", "autocommit": True},
            pool_size=CONNECTIONS,
            max_overflow=0,  # one that is opened for a moment costs more trips than the wait for a free one
            pool_use_lifo=True,
            hide_parameters=True,
        )
    except ImportError:
        raise StorageError("PostgreSQL needs its driver: run pip install 'psycopg[binary]'.") from None


def _set_up_sqlite(connection: sqlite3.Connection, record: object) -> None:
    connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")


def cause(error: BaseException, url: URL) -> str:
    """What is wrong with the database, to follow its name in a sentence."""
    error = getattr(error, "orig", None) or error
    code = getattr(error, "sqlstate", None) or "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
    if code in _CAUSES:
        return _CAUSES[code]
    detail = str(error).strip().partition("\n")[0]
    for secret in filter(None, (url.password, url.query.get("password"))):
        detail = detail.replace(str(secret), "***")
    detail = re.sub(r".*(?:failed|FATAL): +", "", detail).rstrip(".")
    unreachable = url.drivername != "sqlite" and code[:2] in ("", "08", "57")  # no answer, or a broken connection
    return f"cannot be {'reached' if unreachable else 'used'} ({detail})"
