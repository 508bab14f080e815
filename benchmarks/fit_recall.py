"""Fit the weights in `memory/recall/weights.py` to questions whose evidence is known.

    python -m benchmarks.fit_recall --messages locomo.jsonl --facts prefeval.jsonl

It prints the weights, and how much evidence they find for each person when fitted on the others only.
`benchmarks/recall.py` describes the files.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from benchmarks.recall import Person, read_people
from memory.language import Embedder, MiniLM
from memory.recall.closeness import Numbers
from memory.recall.fact_index import FactIndex
from memory.recall.message_index import MessageIndex
from memory.recall.question import read_question
from memory.recall.vectors import embed
from memory.recall.weights import CLOSENESS, CLUES, Weight
from memory.records import Fact, Message

PENALTY = 0.3  # on large weights
STEPS = 10


@dataclass(frozen=True)
class Example:
    """One question, with a row for each candidate."""

    person: int
    clues: Numbers
    trust: Numbers
    credit: Numbers  # each candidate's share of the evidence


def examples(people: Sequence[Person], table: dict[str, Weight], embedder: Embedder) -> Iterator[Example]:
    """Facts for the closeness table, and messages for the table of clues."""
    for number, person in enumerate(people):
        facts, messages = FactIndex(), MessageIndex()
        rows = facts.rows([Fact(n, text, "user", "", "", datetime.now(UTC)) for n, text in enumerate(person.facts)])
        messages.extend(
            Message(0, n, said.role, said.text, said.at, said.name)
            for n, conversation in enumerate(person.conversations)
            for said in conversation
        )
        texts = person.facts if table is CLOSENESS else [message.text for message in messages.items]
        vectors = embed(embedder, texts)
        for asked in person.questions:
            question = read_question(asked.ask)
            cosines = (vectors @ embed(embedder, [messages.as_said(asked.ask)])[0]).astype(np.float64).clip(0, 1)
            if table is CLOSENESS:
                clues, trust = facts.clues(question, rows, cosines), np.ones(len(texts))
            else:
                clues, trust = messages.clues(question, cosines), messages.trust
            credit = np.zeros(len(texts))
            credit[[texts.index(text) for text in asked.gold if text in texts]] = 1 / len(asked.gold)
            yield Example(number, np.column_stack([clues[clue] for clue in table]), trust, credit)


def fit(some: Sequence[Example], used: Sequence[int]) -> Numbers:
    """The weights under which a softmax over each question's candidates best picks its evidence (Newton's method)."""
    some = [example for example in some if example.credit.any()]
    clues = np.concatenate([example.clues[:, used] for example in some])
    wanted = np.concatenate([example.credit / example.credit.sum() for example in some])
    sizes = [len(example.credit) for example in some]
    starts = np.cumsum([0, *sizes[:-1]])
    weights = np.zeros(len(used))
    for step in range(STEPS):
        scores = clues @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        chances = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        weighted = clues * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = clues.T @ weighted - means.T @ means + PENALTY * np.eye(len(used))
        slope = clues.T @ (wanted - chances) - PENALTY * weights
        weights += np.linalg.solve(curvature, slope) * min(1, 0.03 * 2**step)  # full steps overshoot at first
    if weights.min() < 0:  # a share of a stacked bar cannot be negative
        return fit(some, np.delete(used, weights.argmin()).tolist())
    every = np.zeros(some[0].clues.shape[1])
    every[list(used)] = weights
    return every


def found(some: Sequence[Example], weights: Numbers, k: int) -> list[float]:
    return [example.credit[np.argsort(-(example.clues @ weights) * example.trust)[:k]].sum() for example in some]


def report(title: str, every: Sequence[Example], used: Sequence[int], k: int) -> Numbers:
    weights = fit(every, used)
    held_out = [
        found([e for e in every if e.person == person], fit([e for e in every if e.person != person], used), k)
        for person in sorted({example.person for example in every})
    ]
    print(f"{title}, top {k}: {100 * np.mean(found(every, weights, k)):.1f} as fitted,", end=" ")
    print(f"{100 * np.concatenate(held_out).mean():.1f} leaving each person out", end=" ")
    print(f"({', '.join(f'{100 * np.mean(credits):.0f}' for credits in held_out)})")
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--messages", type=Path, help="people with conversations")
    parser.add_argument("--facts", type=Path, help="people with facts")
    args = parser.parse_args()
    if args.messages:
        every = list(examples(read_people(args.messages), CLUES, MiniLM()))
        both = report("Messages with meaning", every, range(len(CLUES)), 10)
        words = report("Messages by words", every, [n for n, clue in enumerate(CLUES) if "meaning" not in clue], 10)
        for (clue, weight), with_meaning, alone in zip(CLUES.items(), both, words, strict=True):
            print(f'    "{clue}": Weight("{weight.signal}", {with_meaning:.1f}, {alone:.1f}),')
    if args.facts:
        every = list(examples(read_people(args.facts), CLOSENESS, MiniLM()))
        weights = report("Facts", every, range(len(CLOSENESS)), 3)
        # Only the ratios can be fitted to a ranking. The weight of meaning is chosen, and sets the cut-off.
        scaled = weights / weights[0] * CLOSENESS["meaning"].with_meaning
        print(*(f"    {clue}: {weight:.1f}" for clue, weight in zip(CLOSENESS, scaled, strict=True)), sep="\n")


if __name__ == "__main__":
    main()
