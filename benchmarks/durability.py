"""Kill it, crowd it and take its disk away, then look at what is saved.

    python -m benchmarks.durability [--kills 1000] [--processes 8] [--exchanges 100]

Each trial raises AssertionError at the first thing lost. The tests run the same trials, smaller.
"""

import argparse
import json
import multiprocessing
import os
import random
import re
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from memory import Background, Claim, Conversation, Forgetting, StorageError, Store, engines
from tests.support import postgres

IMPORTED = 200  # messages in each imported file


def _start(work: Callable[..., None], *arguments: Any) -> tuple[BaseProcess, Connection]:
    """Run `work` in a process of its own, with a pipe to it as its first argument."""
    # Forked from a process that has done the imports, so that a kill lands in our code and not in Python's start.
    context: Any = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
    context.set_forkserver_preload(
        ["memory", "memory.transfer.importing", "alembic.command", "psycopg", "resource", __name__]
    )
    ours, theirs = context.Pipe()
    process = context.Process(target=work, args=(theirs, *arguments), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _chat(store: Store) -> Conversation:
    return store.user("sam").conversation("assistant")


def _whole_pairs(store: Store) -> list[str]:
    said = [message.text for message in _chat(store).window(10**6)]
    assert said[1::2] == [f"re {text}" for text in said[::2]], "an exchange is saved by half"
    return said[::2]


def _as_fact(text: str, background: Background) -> list[Claim]:
    return [Claim(text)]


def _open(location: str) -> Store:
    """With an extractor of the caller's, whose facts follow their exchange in a second transaction."""
    return Store(location, embedder=None, extractor=_as_fact)


def _work_until_killed(pipe: Connection, kind: str, location: str, round: int) -> None:
    if kind == "migration":
        pipe.send("starting")
    store = _open(location)
    pipe.send("open")
    for number in count():
        name = f"{round}.{number}"
        if kind == "import":
            store.user(name).import_(json.dumps([{"role": "user", "content": name}] * IMPORTED))
        else:
            _chat(store).append(name, f"re {name}", claims=[Claim(name)] if number % 2 else None)
        pipe.send(name)


def kills(folder: Path, rounds: int) -> Counter[str]:
    """SIGKILL at random moments of writes, first migrations and imports. Counts where the kills landed."""
    chance, landed = random.Random(7), Counter[str]()
    for round in range(rounds):
        kind = ("write", "migration", "import")[round % 3]
        location = str(folder / f"{kind}{round if kind == 'migration' else round // 60}.db")
        process, pipe = _start(_work_until_killed, kind, location, round)
        heard = [pipe.recv() for _ in range(1 if kind == "migration" else 2)]  # so that the work is under way
        time.sleep(chance.uniform(0, 0.08))
        process.kill()
        process.join()
        with suppress(EOFError, OSError), pipe:
            while True:
                heard.append(pipe.recv())
        acknowledged = set(heard) - {"starting", "open"}
        with _open(location) as store:
            if kind == "import":
                saved = [name for name in store.users() if name.startswith(f"{round}.")]
                assert all(store.user(name).count_messages() == IMPORTED for name in saved), (
                    "a file is imported by half"
                )
            else:
                saved = _whole_pairs(store)
                assert [fact.text for fact in store.user("sam").facts()] == saved, "an exchange has lost its fact"
            assert acknowledged <= set(saved), "something acknowledged is lost"
        with closing(sqlite3.connect(location)) as file:
            assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert not file.execute("PRAGMA foreign_key_check").fetchall()
        landed["write" if kind == "migration" and "open" in heard else kind] += 1
    return landed


def _write_with_others(pipe: Connection, location: str, writer: int, exchanges: int) -> None:
    pipe.send("ready")
    pipe.recv()
    with Store(location, embedder=None) as store:
        chat = _chat(store)
        for number in range(exchanges):
            assert not chat.append(f"{writer}.{number}", f"re {writer}.{number}").notes


def crowd(location: str, processes: int, exchanges: int) -> int:
    """Processes start at once on a new database and write to one conversation. Counts the whole pairs."""
    writers = [_start(_write_with_others, location, writer, exchanges) for writer in range(processes)]
    for _, pipe in writers:
        pipe.recv()
    for _, pipe in writers:
        pipe.send("go")
    for process, pipe in writers:
        process.join()
        pipe.close()
    assert not any(process.exitcode for process, _ in writers), "a writer failed"
    with Store(location, embedder=None) as store:
        pairs = _whole_pairs(store)
    assert len(set(pairs)) == len(pairs) == processes * exchanges
    return len(pairs)


def _answer(pipe: Connection, location: str) -> None:
    with Store(location, embedder=None) as store:
        while name := pipe.recv():
            user = store.user(name)
            chat = user.conversation("assistant")
            context = chat.context("Which locker?", exchanges=1)
            chat.append("Which locker?", "That one.", context=context)
            pipe.send(repr([context, user.facts(), user.recall("locker"), chat.receipts()]))


def two_processes(location: str, rounds: int) -> int:
    """One process tells and forgets for three users. The other, with warm caches, must know just what then holds."""
    process, pipe = _start(_answer, location)
    with pipe, Store(location, embedder=None) as store:
        for round in range(rounds):
            user, code = store.user(("pat", "Pat", "kim")[round % 3]), f"ZQ{round}X"
            user.conversation("assistant").append(f"My locker is {code}", "Noted.")
            pipe.send(user.id)
            assert set(re.findall(r"ZQ\d+X", pipe.recv())) == {code}, "it misses a write, or has another's"
            if round % 4:
                user.forget(Forgetting(phrases=[code], everything=round % 4 == 1))
            else:
                user.erase()
            pipe.send(user.id)
            assert "ZQ" not in pipe.recv(), "it serves what was erased"
        pipe.send(None)
    process.join()
    return rounds


@contextmanager
def full_disk(file: Path) -> Iterator[None]:
    """No file of this process may grow."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(file: Path) -> Iterator[None]:
    file.chmod(0o444)
    yield
    file.chmod(0o644)


@contextmanager
def locked(file: Path) -> Iterator[None]:
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def _survive(store: Store, trouble: Any) -> str:
    """A write fails during the trouble, and the same store works after it. Gives the error's sentence."""
    sentence = ""
    with trouble:
        try:
            _chat(store).append("during", "re during")
        except StorageError as error:
            sentence = str(error)
    _chat(store).append("after", "re after")
    assert _whole_pairs(store) == ["before", "after"]
    return sentence


def _meet_trouble(pipe: Connection, trouble: Callable[[Path], Any]) -> None:
    engines.LOCK_SECONDS = 0.2
    with Store(":memory:", embedder=None) as store:  # loads what is imported late, while it can still be read
        _chat(store).append("before", "re before")
    if os.name == "posix" and os.geteuid() == 0:
        os.setuid(65534)  # root may write to any file
    with tempfile.TemporaryDirectory() as folder, Store(file := Path(folder, "memory.db"), embedder=None) as store:
        _chat(store).append("before", "re before")
        if trouble is read_only:
            store.close()  # a permission binds only when the file is opened
        sentence = _survive(store, trouble(file))
    pipe.send(sentence)


def file_trouble(trouble: Callable[[Path], Any]) -> str:
    process, pipe = _start(_meet_trouble, trouble)
    with pipe:
        sentence = str(pipe.recv())
    process.join()
    return sentence


def restart(cluster: postgres.Cluster) -> str:
    """A restart between two writes goes unnoticed, and a write while the server is down gives a sentence."""

    @contextmanager
    def down() -> Iterator[None]:
        cluster.stop()
        yield
        cluster.start()

    with Store(cluster.url, embedder=None) as store:
        _chat(store).append("before", "re before")
        with down():
            pass
        assert _whole_pairs(store) == ["before"]
        return _survive(store, down())


def main() -> None:
    parser = argparse.ArgumentParser(description="Durability trials.")
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--processes", type=int, default=8)
    parser.add_argument("--exchanges", type=int, default=100)
    size = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(f"{size.kills} kills, nothing lost; they landed in: {dict(kills(Path(folder), size.kills))}")
        print(f"SQLite: {crowd(str(Path(folder, 'crowd.db')), size.processes, size.exchanges)} whole pairs")
    for trouble in (full_disk, read_only, locked):
        print(f"{trouble.__name__}, recovered: {file_trouble(trouble)}")
    with postgres.Cluster() as cluster, postgres.new_database(cluster.url) as url:
        print(f"PostgreSQL: {crowd(url, size.processes, size.exchanges)} whole pairs")
        print(f"PostgreSQL: {two_processes(url, size.exchanges)} erasures, each seen at once by another process")
        print(f"restart, recovered: {restart(cluster)}")


if __name__ == "__main__":
    main()
