"""Fit the weights in `memory/recall/weights.py` to questions whose evidence is known.

    python -m benchmarks.fit_recall beam.jsonl realtalk.jsonl locomo.jsonl prefeval.jsonl

People with conversations fit the clues that order messages, and people with facts fit closeness. It prints the weights,
and how much evidence they find for each person when fitted on others only. `benchmarks/recall.py` describes the files.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from benchmarks.recall import Person, read_people
from memory.language import MiniLM
from memory.recall.clues import Clues
from memory.recall.fact_index import FactIndex
from memory.recall.message_index import MessageIndex
from memory.recall.query import read_query
from memory.recall.term_index import Numbers
from memory.recall.vectors import Encoder, cosines
from memory.recall.weights import CLOSENESS, CLUES, Weight
from memory.records import Fact, Message

PENALTY = 1.0  # on large weights
STEPS = 10
FOLDS = 5


@dataclass(frozen=True)
class Example:
    """One question, with a row for each candidate."""

    file: str
    person: int
    clues: Numbers
    trust: Numbers
    credit: Numbers  # each candidate's share of the evidence


def examples(file: str, number: int, person: Person, encoder: Encoder) -> Iterator[Example]:
    facts, messages = FactIndex(), MessageIndex()
    rows = facts.rows([Fact(n, text, "user", "", "", datetime.now(UTC)) for n, text in enumerate(person.facts)])
    talk = enumerate(person.conversations)
    messages.extend([Message(0, n, said.role, said.text, said.at, said.name) for n, each in talk for said in each])
    texts = person.facts or [message.text for message in messages.items]
    trust = np.ones(len(texts)) if person.facts else messages.trust
    ranked = np.flatnonzero(trust)  # long replies are ranked by their passages
    vectors = np.zeros((len(texts), encoder.dimensions), np.float32)
    vectors[ranked] = encoder([texts[row] for row in ranked])
    for asked in person.questions:
        query, near = read_query(asked.ask), cosines(vectors, encoder([messages.as_said(asked.ask)])[0])
        clues = facts.clues(query, rows, near) if person.facts else Clues(query, messages, near).for_order()
        table = np.column_stack([clues[clue] for clue in (CLOSENESS if person.facts else CLUES)])
        credit = np.zeros(len(texts))
        credit[[texts.index(text) for text in asked.gold if text in texts]] = 1 / len(asked.gold)
        yield Example(file, number, table[ranked], trust[ranked], credit[ranked])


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


def found(example: Example, weights: Numbers, k: int) -> float:
    return float(example.credit[np.argsort(-(example.clues @ weights) * example.trust)[:k]].sum())


def report(title: str, every: Sequence[Example], table: dict[str, Weight], meaning: bool, k: int) -> Numbers:
    used = [n for n, clue in enumerate(table) if meaning or "meaning" not in clue]
    weights = fit(every, used)
    without = [fit([e for e in every if e.person % FOLDS != fold], used) for fold in range(FOLDS)]
    for file in dict.fromkeys(example.file for example in every):
        its = [example for example in every if example.file == file]
        fitted = np.mean([found(example, weights, k) for example in its])
        unseen = np.mean([found(example, without[example.person % FOLDS], k) for example in its])
        print(f"{title}, {file}, top {k}: {100 * fitted:.1f} as fitted, {100 * unseen:.1f} when fitted on other people")
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    encoder, of_facts, of_messages = Encoder(MiniLM()), list[Example](), list[Example]()
    for file in parser.parse_args().files:
        for number, person in enumerate(read_people(file)):
            (of_facts if person.facts else of_messages).extend(examples(file.name, number, person, encoder))
    if of_messages:
        both = report("With meaning", of_messages, CLUES, True, 10)
        words = report("By words", of_messages, CLUES, False, 10)
        for (clue, weight), with_meaning, alone in zip(CLUES.items(), both, words, strict=True):
            print(f'    "{clue}": Weight("{weight.signal}", {with_meaning:.1f}, {alone:.1f}),')
    if of_facts:
        weights = report("Facts", of_facts, CLOSENESS, True, 3)
        # Only the ratios can be fitted to a ranking. The weight of meaning is chosen, and sets the cut-off.
        scaled = weights / weights[0] * CLOSENESS["meaning"].with_meaning
        print(*(f"    {clue}: {weight:.1f}" for clue, weight in zip(CLOSENESS, scaled, strict=True)), sep="\n")


if __name__ == "__main__":
    main()
