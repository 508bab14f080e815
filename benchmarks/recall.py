"""How much of the evidence recall finds, and what a recall costs beside embedding its question.

    python -m benchmarks.recall evidence locomo.jsonl -k 10 [--words]
    python -m benchmarks.recall speed [--sizes 1000 10000]

An evidence file has one JSON line a person: "facts" (texts), "conversations" (lists of {"role", "name", "text", "at"})
and "questions" ({"ask", "gold": the texts that answer it}).
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from memory import Store
from memory.language import MiniLM
from memory.records import Role


class Said(BaseModel):
    role: Role
    text: str
    at: datetime
    name: str | None = None


class Asked(BaseModel):
    ask: str
    gold: set[str]


class Person(BaseModel):
    facts: list[str] = []
    conversations: list[list[Said]] = []
    questions: list[Asked]


def read_people(path: Path) -> list[Person]:
    return [Person.model_validate_json(line) for line in path.read_bytes().splitlines() if line.strip()]


def evidence(store: Store, people: Sequence[Person], k: int) -> None:
    found, passed = [], []
    for number, person in enumerate(people):
        user = store.user(f"person{number}")
        for fact in person.facts:
            user.remember(fact)
        for conversation in person.conversations:
            chat = user.new_conversation("assistant")
            for said in conversation:
                chat.add(said.role, said.text, at=said.at, name=said.name)
        for asked in person.questions:
            hits = user.recall(asked.ask, k)
            found.append(len(asked.gold & {hit.text.strip() for hit in hits}) / len(asked.gold))
            passed.append(len(asked.gold & {hit.text.strip() for hit in hits if hit.relevant}) / len(asked.gold))
    print(f"{len(found)} questions: {100 * statistics.mean(found):.1f}% of the evidence is in the top {k},", end=" ")
    print(f"and {100 * statistics.mean(passed):.1f}% is also above the cut-off")


_SLOTS = (
    "Yesterday|Last week|On Monday|In the spring|After work|This morning|A year ago",
    "I|my sister|our neighbour|the teacher|my old friend Ravi|the whole team",
    "painted|repaired|bought|photographed|borrowed|sold|cleaned|designed|lost|found",
    "a canoe|the kitchen table|an old camera|a red bicycle|some garden chairs|a telescope|the piano|a winter coat",
    "near the harbour|at the market|in Porto|behind the library|on the island|at school|by the river",
)


def _sentence(chance: random.Random) -> str:
    return " ".join(chance.choice(slot.split("|")) for slot in _SLOTS)


def _milliseconds(action: Callable[[str], object], question: str) -> float:
    start = time.process_time()
    action(question)
    return 1000 * (time.process_time() - start)


def speed(store: Store, size: int, rounds: int = 100) -> None:
    """The vocabulary is small, so every word is in a tenth of the messages: a hard case for an index."""
    chance, model, user = random.Random(size), MiniLM(), store.user(f"speed{size}")
    for start in range(0, size, 100):
        chat = user.new_conversation("assistant")
        for n in range(start, min(start + 100, size)):
            chat.add("assistant" if n % 2 else "user", f"{_sentence(chance)}, for {n} coins.")
    for _ in range(20):
        user.remember(_sentence(chance))
    preparing = _milliseconds(lambda _: user.prepare(), "")
    questions = [f"Is it true that {_sentence(chance).split(maxsplit=3)[3]}" for _ in range(rounds)]
    # The model keeps its latest vectors, so the two must differ by a mark.
    times = [(_milliseconds(lambda q: model([q]), f"{q}!"), _milliseconds(user.recall, f"{q}?")) for q in questions]
    embedding, recall = (statistics.mean(column) for column in zip(*times, strict=True))
    print(f"{size:,} messages: recall {recall:.1f} ms of CPU, embedding its question {embedding:.1f} ms:", end=" ")
    print(f"{recall / embedding:.1f} times (the first {times[0][1]:.1f} ms, after {preparing / 1000:.1f} s to prepare)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("evidence", "speed"))
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("-k", type=int, default=10)
    parser.add_argument("--words", action="store_true", help="recall with no embedder")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000])
    args = parser.parse_args()
    if args.what == "evidence" and not args.file:
        parser.error("name the file of evidence")
    model = None if args.words else MiniLM()
    if model:
        model(["A missing model should stop the run, not turn it into one by words."])
    with TemporaryDirectory() as folder, Store(Path(folder, "recall.db"), embedder=model) as store:
        if args.what == "evidence":
            evidence(store, read_people(args.file), args.k)
        else:
            for size in args.sizes:
                speed(store, size)


if __name__ == "__main__":
    main()
