"""A whole turn of each app, with MiniLM and the built-in engine, against a checkout of another release.

python -m benchmarks.turns --release PATH [--rounds 3]
python -m benchmarks.turns --release PATH --chats FILE    # and a user with a long past, made from a recall set
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import Any

from memlens.apps import APPS, make_app, open_store
from memlens.settings import Settings
from memlens.turn import take_turn
from memory import Store

HERE = Path(__file__).parents[1]
WARMING = 10  # conversations that are not timed: they load the models, and index the past
TIMED = 30


def conversations(app: str) -> list[list[dict[str, Any]]]:
    files = [HERE / "tests" / "cases" / f"{app}-{number}.jsonl" for number in (1, 2, 3)]
    cases = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    return [case["turns"] for case in cases[: WARMING + TIMED]]


def exchanges(chats: Path) -> Iterator[tuple[str, str]]:
    for line in chats.read_text("utf-8").splitlines():
        for chat in json.loads(line)["conversations"]:
            yield from pairwise(message["text"] for message in chat if message["text"].strip())


def fill(file: str, chats: str, messages: str) -> int:
    """Give the user a past, and say how many facts came of it."""
    with Store(file, embedder=None) as store:
        chat = store.user("sam").conversation("assistant")
        for exchange in islice(cycle(exchanges(Path(chats))), 0, int(messages), 2):
            chat.append(*exchange)
    with Store(file) as store:
        store.user("sam").recall("What do I like?")  # embeds it all
        return len(store.user("sam").facts())


def play(file: str) -> dict[str, list[float]]:
    """Each turn's CPU time. Every conversation is the long-standing user's if there is one, or else a new user's."""
    settings = Settings(db=file, embedder="hub")
    times: dict[str, list[float]] = {name: [] for name in APPS}
    with open_store(settings) as store:
        old = store.users()
        for name in APPS:
            app = make_app(name, settings, store)
            for number, turns in enumerate(conversations(name)):
                user = store.user(old[0] if old else f"{name} {number}")
                for place, turn in enumerate(turns):
                    if not place or turn.get("new"):
                        chat = user.new_conversation(name)
                    if "say" not in turn or (old and "forget" in turn["say"].lower()):  # the past must stay
                        continue
                    start = time.process_time()
                    take_turn(app, chat, turn["say"])
                    times[name] += [1000 * (time.process_time() - start)] * (number >= WARMING)
    return times


def run(checkout: Path, job: str, *arguments: object) -> Any:
    """Call a function of this file in a process of its own, with that checkout's `memory` and `memlens`."""
    code = f"import json, runpy, sys; print(json.dumps(runpy.run_path({__file__!r})[{job!r}](*sys.argv[1:])))"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return json.loads(subprocess.check_output(command, cwd=checkout, env=os.environ | {"MEMLENS_SOURCES": "sample"}))


def compare(pasts: dict[Path, Path | None], rounds: int) -> None:
    """The checkouts take turns, and each turn's least time counts."""
    played: dict[Path, list[dict[str, list[float]]]] = {checkout: [] for checkout in pasts}
    for checkout, past in [*pasts.items()] * rounds:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "memory.db")
            played[checkout].append(run(checkout, "play", shutil.copy(past, file) if past else file))
    for app in APPS:
        ours, theirs = ([min(turn) for turn in zip(*(r[app] for r in runs), strict=True)] for runs in played.values())
        figures = (
            f"{name} {of(ours):.1f} ms, {of(ours) / of(theirs):.2f} of the release's {of(theirs):.1f}"
            for name, of in (("median", statistics.median), ("mean", statistics.fmean))
        )
        print(f"  {app}, {len(ours)} turns: {'; '.join(figures)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path, required=True, help="a checkout to compare with")
    parser.add_argument("--chats", type=Path, help="a recall set, whose messages become one user's past")
    parser.add_argument("--messages", type=int, default=10_000, help="of that past")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print("new users")
    compare({HERE: None, args.release: None}, args.rounds)
    if args.chats:
        with tempfile.TemporaryDirectory() as folder:
            pasts = {HERE: Path(folder, "ours.db"), args.release: Path(folder, "theirs.db")}
            ours, theirs = (run(at, "fill", file, args.chats.absolute(), args.messages) for at, file in pasts.items())
            print(f"a user with {args.messages:,} messages and {ours:,} facts ({theirs:,} in the release)")
            compare({**pasts}, args.rounds)


if __name__ == "__main__":
    main()
