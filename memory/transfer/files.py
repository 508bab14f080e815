"""Opening a file to import: JSON, JSON Lines, a SQLite database, or ChatGPT's download as a zip or a folder."""

import io
import json
import os
import re
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from memory.errors import InputError

LARGEST = 300_000_000  # bytes. Of a zip or a folder, only the conversations count

Source = bytes | str | os.PathLike[str]  # a str is the file's text, never its name
Admit = Callable[[int], None]

_CONVERSATIONS = re.compile(r"conversations(-\d+)?\.json", re.I)
_INNER_ZIP = re.compile(r"conversations.*\.zip", re.I)  # OpenAI's privacy portal wraps the usual zip in another
_ANY_JSON = re.compile(r"[^.].*\.jsonl?", re.I)
_ONE_BY_ONE = " Import its numbered conversations files one by one."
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
            inner = [ZipFile(archive.open(entry)) for _, entry in _entries([archive], _INNER_ZIP)]
            parts = _entries([archive, *inner], _CONVERSATIONS)
            if not parts and len(parts := _entries([archive], _ANY_JSON)) != 1:
                raise InputError("The zip has no conversations.json, so it is not ChatGPT's export.")
            check(sum(entry.file_size for _, entry in parts), _ONE_BY_ONE * (len(parts) > 1))
            for holder, entry in parts:
                with holder.open(entry) as part:
                    yield parse(part.read(entry.file_size), _name(entry))  # no more than it declared
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, UnicodeError) as error:
        raise InputError(f"The zip is damaged or incomplete ({error}): download it again.") from None


def _entries(archives: Sequence[ZipFile], pattern: re.Pattern[str]) -> list[tuple[ZipFile, ZipInfo]]:
    found = [(each, entry) for each in archives for entry in each.infolist() if pattern.fullmatch(_name(entry))]
    if any(entry.flag_bits & 1 for _, entry in found):
        raise InputError("The zip is locked with a password: unpack it, and import what is inside.")
    return found


def _name(entry: ZipInfo) -> str:
    return entry.filename.rpartition("/")[2]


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
