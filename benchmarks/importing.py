"""What an import costs as its file grows, and what the first turn after it costs against a later one.

python -m benchmarks.importing [--chats FILE] [--words] [--sizes 10000 100000] [--turn-after 10000]

FILE has JSON lines, each with "conversations": lists of messages with a role and a text. Without it, they are made up.
"""

import argparse
import json
import random
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count, islice, pairwise
from multiprocessing import get_context
from pathlib import Path

from memlens.apps import make_assistant
from memlens.turn import take_turn
from memory import Store

THINGS = ("ferry", "garden", "invoice", "tablet", "recipe", "concert", "printer", "holiday", "bicycle", "lecture")
LINES = ("I like the {} from shop {}.", "Is the {} ready by day {}?", "How do I mend a {} of type {}?", "Ok, {} {}.")
QUESTIONS = [f"What did I say about the {thing}?" for thing in THINGS]


def said(chats: Path | None) -> Iterator[tuple[str, str]]:
    """Roles and texts without end. A file's come round again with a number, so that no cache has seen them."""
    if chats is None:
        chance = random.Random(1)
        for number in count():
            yield "user", chance.choice(LINES).format(chance.choice(THINGS), number)
            yield "assistant", f"The {chance.choice(THINGS)} comes first, and the rest follows in {number} days."
    else:
        lines = map(json.loads, chats.read_text(encoding="utf-8").splitlines())
        messages = [message for line in lines for chat in line["conversations"] for message in chat]
        for round in count():
            yield from ((m["role"], f"{m['text']} ({round})" if round else m["text"]) for m in messages)


def write_history(file: Path, chats: Path | None, size: int) -> Path:
    start = datetime(2024, 1, 1, tzinfo=UTC)
    rows = [
        {"role": role, "content": text, "at": (start + timedelta(minutes=number)).isoformat()}
        for number, (role, text) in enumerate(islice(said(chats), size))
    ]
    file.write_text(json.dumps(rows), encoding="utf-8")
    return file


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def cost(file: Path, export_to: Path) -> tuple[float, float, str]:
    """An import by words alone: its CPU seconds, the MB that it adds to a process, and the seconds of each step."""
    with Store(":memory:", embedder=None) as store:
        store.user("warm").import_('[["user", "I live in Leeds"]]')
        before, began = peak_mb(), dict[str, float]()

        def hear(stage: str, done: int = 0, total: int = 0) -> None:
            began.setdefault(stage, time.process_time())

        imported = store.user("sam").import_(file, progress=hear)
        hear("")
        added = peak_mb() - before
        export_to.write_text(store.user("sam").export(), encoding="utf-8")
    steps = ", ".join(f"{stage.lower()} {began[after] - began[stage]:.1f}" for stage, after in pairwise(began))
    return began[""] - min(began.values()), added, f"{imported.facts:,} facts; {steps}"


def growth(folder: Path, chats: Path | None, sizes: list[int]) -> None:
    smallest: dict[str, tuple[float, float]] = {}
    for size in sizes:
        files = {"history": write_history(folder / "history.json", chats, size), "export": folder / "export.json"}
        for kind, file in files.items():
            with ProcessPoolExecutor(1, get_context("forkserver")) as process:  # a peak never comes down again
                seconds, mb, steps = process.submit(cost, file, files["export"]).result()
            base = smallest.setdefault(kind, (seconds, mb))
            print(
                f"{kind} of {size:,} messages, {file.stat().st_size / 1e6:.1f} MB: {seconds:.1f} s of CPU"
                f" ({seconds / base[0]:.1f} times), {mb:.0f} MB of memory ({mb / max(base[1], 1):.1f} times); {steps}",
                flush=True,
            )


def turns(store: Store, user: str) -> list[float]:
    app, chat, times = make_assistant(), store.user(user).conversation("assistant"), []
    for question in QUESTIONS:
        start = time.process_time()
        take_turn(app, chat, f"{question[:-1]}, {user}?")
        times.append(1000 * (time.process_time() - start))
    return times


def first_turn(folder: Path, chats: Path | None, size: int, words: bool) -> None:
    file = write_history(folder / "history.json", chats, size)
    with Store(folder / "turns.db", embedder=None if words else "minilm") as store:
        turns(store, "warm")  # loading the program is no part of it
        start = time.process_time()
        store.user("sam").import_(file)
        seconds = time.process_time() - start
        first, *later = turns(store, "sam")
    print(
        f"after importing {size:,} messages {'by words' if words else 'with MiniLM'} ({seconds:.0f} s of CPU):"
        f" first turn {first:.0f} ms, a later one {statistics.median(later):.0f} ms:"
        f" {first / statistics.median(later):.1f} times"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Import cost by size, and the first turn after an import.")
    parser.add_argument("--chats", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--turn-after", type=int, default=10_000, metavar="MESSAGES", help="0 leaves this part out")
    parser.add_argument("--words", action="store_true", help="time the turns with no embedder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        growth(Path(folder), args.chats, args.sizes)
        if args.turn_after:
            first_turn(Path(folder), args.chats, args.turn_after, args.words)


if __name__ == "__main__":
    main()
