"""What saving costs as a conversation grows, beside bare sqlite3 and LangChain's SQLChatMessageHistory in one run.

pip install langchain-community greenlet      # optional: without it there is no peer
python -m benchmarks.storage [--messages 10000] [--rounds 200]
"""

import argparse
import importlib
import random
import shutil
import sqlite3
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from memory import Store

_chance = random.Random(1)
_THINGS = ("ferry", "garden", "invoice", "tablet", "recipe", "concert", "printer", "holiday", "bicycle", "lecture")


def exchange() -> tuple[str, str]:
    first, second = _chance.sample(_THINGS, 2)
    number = _chance.randrange(10_000)
    asked = f"I like the {first} number {number}." if number % 10 == 0 else f"Is the {first} ready by day {number}?"
    return asked, f"The {first} comes first, and the {second} should follow within {number % 28 + 1} days of it."


def fill(file: Path, messages: int) -> None:
    with Store(file, embedder=None) as store:
        chat = store.user("sam").conversation("assistant")
        for _ in range(messages // 2):
            chat.append(*exchange())


def ours(store: Store) -> Callable[[], object]:
    """With the defaults: `append` also extracts facts and extends the summary."""
    chat = store.user("sam").conversation("assistant")
    return lambda: (chat.append(*exchange()), chat.window(10))


def ours_unread(store: Store) -> Callable[[], object]:
    """The same work as the others do: no facts and no summary."""
    chat = store.user("sam").conversation("assistant")
    chat.configure(policy="drop")
    return lambda: (chat.append(*exchange(), claims=()), chat.window(10))


def bare(file: sqlite3.Connection, messages: int) -> Callable[[], object]:
    """One indexed table, as durable as ours: in WAL mode, with each commit flushed."""
    file.executescript("""
        PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
        CREATE TABLE messages (id INTEGER PRIMARY KEY, user TEXT, role TEXT, text TEXT, at REAL);
        CREATE INDEX by_user ON messages (user, id);
    """)

    def save(exchanges: int = 1) -> None:
        rows = (row for _ in range(exchanges) for row in zip(("user", "assistant"), exchange(), strict=True))
        with file:
            file.executemany("INSERT INTO messages VALUES (NULL, 'sam', ?, ?, julianday())", rows)

    def save_and_load() -> object:
        save()
        return file.execute("SELECT * FROM messages WHERE user = 'sam' ORDER BY id DESC LIMIT 20").fetchall()

    save(messages // 2)
    return save_and_load


def langchain(file: Path, messages: int) -> Callable[[], object] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            histories = importlib.import_module("langchain_community.chat_message_histories")
            kinds = importlib.import_module("langchain_core.messages")
            history = histories.SQLChatMessageHistory("sam", connection=f"sqlite:///{file}")
    except ImportError:
        return None

    def pair() -> list[object]:
        asked, replied = exchange()
        return [kinds.HumanMessage(asked), kinds.AIMessage(replied)]

    history.add_messages([message for _ in range(messages // 2) for message in pair()])
    return lambda: (history.add_messages(pair()), history.messages[-20:])


def medians(jobs: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Milliseconds for each job. They take turns in short runs, so that a busy moment slows all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(0, rounds, 5):
        for name, job in jobs.items():
            for _ in range(5):
                start = time.perf_counter()
                job()
                times[name].append(1000 * (time.perf_counter() - start))
    return {name: statistics.median(each) for name, each in times.items()}


def import_seconds(export: str) -> float:
    with Store(":memory:", embedder=None) as store:
        start = time.perf_counter()
        store.user("sam").import_(export)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description="Storage cost by conversation length.")
    parser.add_argument("--messages", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=200)
    options = parser.parse_args()
    long, tenth = options.messages, options.messages // 10
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{name}.db") for name in ("short", "tenth", "long", "copy", "bare", "peer")}
        for name, messages in (("short", 100), ("tenth", tenth), ("long", long)):
            fill(files[name], messages)

        print(f"at {tenth:,} and at {long:,} messages")
        small, large = (files[name].stat().st_size / 1e6 for name in ("tenth", "long"))
        print(f"  file: {small:.2f} and {large:.2f} MB, {large / small:.1f} times")
        with Store(files["tenth"], embedder=None) as one, Store(files["long"], embedder=None) as other:
            exports = one.user("sam").export(), other.user("sam").export()
        small, large = (min(import_seconds(export) for _ in range(3)) for export in exports)
        print(f"  import: {small:.2f} and {large:.2f} s, {large / small:.1f} times")

        with (
            Store(files["short"], embedder=None) as one,
            Store(shutil.copy(files["long"], files["copy"]), embedder=None) as copy,
            Store(files["long"], embedder=None) as other,
            closing(sqlite3.connect(files["bare"])) as file,
        ):
            jobs = {"short": ours(one), "long": ours(other), "unread": ours_unread(copy), "bare": bare(file, long)}
            if peer := langchain(files["peer"], long):
                jobs["peer"] = peer
            ms = medians(jobs, options.rounds)
    print("save an exchange and load the window")
    print(f"  MemLens at 100 messages: {ms['short']:.2f} ms")
    print(f"  MemLens at {long:,}: {ms['long']:.2f} ms, {ms['long'] / ms['short']:.2f} times that")
    print(f"  bare sqlite3 at {long:,}: {ms['bare']:.2f} ms; MemLens takes {ms['long'] / ms['bare']:.1f} times that")
    print(f"  at 100 messages, before facts have filled the summary: {ms['short'] / ms['bare']:.1f} times bare sqlite3")
    print(f"  with no facts and no summary: {ms['unread']:.2f} ms, {ms['unread'] / ms['bare']:.1f} times bare sqlite3")
    if peer:
        print(f"  SQLChatMessageHistory at {long:,}: {ms['peer']:.0f} ms, {ms['peer'] / ms['long']:.0f} times MemLens")


if __name__ == "__main__":
    main()
