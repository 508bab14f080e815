"""Opening a file to import: JSON, JSON Lines, a SQLite database, or ChatGPT's download as a zip or a folder."""

import io
import json
import os
import re
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from memory.errors import InputError

LARGEST = 300_000_000  # bytes. Of a zip or a folder, only the conversations count

Source = bytes | str | os.PathLike[str]  # a str is the file's text, never its name
Admit = Callable[[int], None]

_CONVERSATIONS = re.compile(r"conversations(-\d+)?\.json", re.I)
_INNER_ZIP = re.compile(r"conversations.*\.zip", re.I)  # OpenAI's privacy portal wraps the usual zip in another
_BLANKS = re.compile(r"\s*")


@dataclass(frozen=True)
class Sessions:
    """A database's items, by session."""

    items: dict[str, list[Any]]


def documents(source: Source, admit: Admit | None = None) -> Iterator[Any]:
    """What each file holds, one at a time. `admit` hears their size before any is read, and may raise."""

    def check(size: int, advice: str = "") -> None:
        if size > LARGEST:
            raise InputError(f"That is {size / 1e6:,.0f} MB to read, and the limit is {LARGEST // 10**6} MB.{advice}")
        if admit:
            admit(size)

    if isinstance(source, str):
        check(len(source))
        yield parse(source)
    elif isinstance(source, bytes):
        yield from _opened(io.BytesIO(source), len(source), check)
    elif isinstance(source, os.PathLike):
        try:
            yield from _at(Path(source), check)
        except OSError as error:
            raise InputError(f"Cannot read {error.filename or source}: {error.strerror}.") from None
    else:
        raise InputError(f"Give the file to import as bytes, text or a Path, not as {type(source).__name__}.")


_ONE_BY_ONE = " Import its conversations-….json files a few at a time."


def _at(path: Path, check: Callable[..., None]) -> Iterator[Any]:
    if path.is_dir():  # some browsers unpack a download
        parts = sorted(file for file in path.iterdir() if _CONVERSATIONS.fullmatch(file.name))
        if not parts:
            raise InputError("The folder has no conversations.json, so it is not ChatGPT's export: name a file in it.")
        check(sum(file.stat().st_size for file in parts), _ONE_BY_ONE * (len(parts) > 1))
        yield from (parse(file.read_bytes(), file.name) for file in parts)
        return
    with path.open("rb") as file:
        if path.is_file():
            yield from _opened(file, path.stat().st_size, check, path)
        else:  # a pipe, whose size is not known until it is read
            data = file.read(LARGEST + 1)
            yield from _opened(io.BytesIO(data), len(data), check)


def _opened(file: IO[bytes], size: int, check: Callable[..., None], path: Path | None = None) -> Iterator[Any]:
    start = file.read(16)
    file.seek(0)
    if start.startswith((b"PK\3\4", b"PK\5\6")):
        yield from _unzipped(file, check)
        return
    check(size)
    if start != b"SQLite format 3\0":
        yield parse(file.read())
    elif path:  # where it lies, as its latest rows may be in a log beside it
        yield _sessions(path)
    else:
        with TemporaryDirectory() as folder:
            (copy := Path(folder, "history.db")).write_bytes(file.read())
            yield _sessions(copy)


def _unzipped(file: IO[bytes], check: Callable[..., None]) -> Iterator[Any]:
    try:
        with ZipFile(file) as archive:
            entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
            named = [(entry.filename.rpartition("/")[2], entry) for entry in entries]
            parts = [(name, entry) for name, entry in named if _CONVERSATIONS.fullmatch(name)]
            if not parts and (inner := next((name for name, _ in named if _INNER_ZIP.fullmatch(name)), None)):
                raise InputError(f"The zip wraps another, {inner}: unpack this one, and import that.")
            jsons = [each for each in named if each[0].lower().endswith((".json", ".jsonl")) and each[0][0] != "."]
            if not parts and len(parts := jsons) != 1:
                raise InputError("The zip has no conversations.json, so it is not ChatGPT's export.")
            if any(entry.flag_bits & 1 for _, entry in parts):
                raise InputError("The zip is locked with a password: unpack it, and import what is inside.")
            check(sum(entry.file_size for _, entry in parts), _ONE_BY_ONE * (len(parts) > 1))
            for name, entry in parts:
                with archive.open(entry) as part:
                    yield parse(part.read(entry.file_size), name)  # no more than it declared
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, UnicodeError) as error:
        raise InputError(f"The zip is damaged or incomplete ({error}): download it again.") from None


def parse(data: bytes | str, name: str = "The file") -> Any:
    """One JSON value; or several, as in JSON Lines, as a list."""
    try:
        text = (data.decode(json.detect_encoding(data)) if isinstance(data, bytes) else data).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(f"{name} is neither JSON in UTF-8, a zip nor a SQLite database.") from None
    del data
    decoder, values, place = json.JSONDecoder(strict=False), [], _past_blanks(text, 0)
    if place == len(text):
        raise InputError(f"{name} is empty.")
    if text[place] == "<":
        raise InputError(f"{name} is a web page, not JSON. Of ChatGPT's export, import the zip or conversations.json.")
    if text[place] not in '[{"':
        raise InputError(f"{name} is neither JSON, a zip nor a SQLite database: it begins {text[place:][:20]!r}.")
    try:
        while place < len(text):
            value, end = decoder.raw_decode(text, place)
            values.append(value)
            place = _past_blanks(text, end)
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            raise InputError(f"{name} is cut short: its JSON stops at line {error.lineno:,}.") from None
        fault = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
        raise InputError(f"{name} is damaged at line {error.lineno:,}, column {error.colno:,}: {fault}.") from None
    except (ValueError, RecursionError):
        raise InputError(f"{name} is damaged: its JSON is nested too deeply, or has an endless number.") from None
    if len(values) > 1:
        return values
    # Some releases of LlamaIndex save their JSON inside a JSON string.
    return parse(values[0], name) if isinstance(values[0], str) else values[0]


def _past_blanks(text: str, place: int) -> int:
    blanks = _BLANKS.match(text, place)
    return blanks.end() if blanks else place


def _sessions(path: Path) -> Sessions:
    items = defaultdict(list)
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as source:
            for id, session, message, at in source.execute(_history_query(source)):
                item = (
                    parse(message, f"Row {id} of the database") if message and isinstance(message, str | bytes) else 0
                )
                items[str(session)].append({"created_at": at, **item} if at and isinstance(item, dict) else item)
    except sqlite3.Error as error:
        raise InputError(f"The file is a SQLite database that cannot be read ({error}).") from None
    return Sessions(items)


def _history_query(source: sqlite3.Connection) -> str:
    """LangChain and the Agents SDK let the table have any name. Views are passed over: one can run for ever."""
    found = source.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0")
    tables = sorted((name for (name,) in found), key=lambda name: name != "message_store")
    for table in tables:
        columns = {name for (name,) in source.execute("SELECT name FROM pragma_table_info(?)", (table,))}
        if columns >= {"id", "session_id"} and (message := min(columns & {"message", "message_data"}, default="")):
            quoted, at = table.replace('"', '""'), "created_at" if "created_at" in columns else "NULL"
            return f'SELECT id, session_id, {message}, {at} FROM "{quoted}" ORDER BY id'
    if "memlens_version" in tables:
        raise InputError("The file is a MemLens database: export a user from it, and import that export.")
    raise InputError("The file is a SQLite database, but it has no table of chat history.")
