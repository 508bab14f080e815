"""From clues to hits: each signal's share of a score, and the cut-off."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from memory.recall.clues import Clues
from memory.recall.fact_index import FactIndex
from memory.recall.message_index import MessageIndex
from memory.recall.passage_index import Passage
from memory.recall.query import Query
from memory.recall.term_index import Numbers
from memory.recall.weights import CLOSENESS, CLUES, CUTOFF, FAINT, FURTHER, REPLY, Weight, beyond_chance, weights_of
from memory.records import Fact, Hit, Message

DEPTH = 10  # only so many of the best messages can pass the cut-off
NEAR = 0.85 * CUTOFF  # and only those that are this close in themselves
JUST_UNDER = 0.95 * CUTOFF
BY_COMPANY = 0.55 * CUTOFF  # the most that a message gets for nothing but where it stands


def rank_facts(query: Query, index: FactIndex, facts: Sequence[Fact], cosines: Numbers | None) -> Iterator[Hit]:
    """Facts that have anything in common with the question, best first. Of equals, the newer leads."""
    shares = _shares(CLOSENESS, index.clues(query, index.rows(facts), cosines), cosines is not None)
    scores = np.sum(list(shares.values()), axis=0)
    for row in np.lexsort(([-fact.id for fact in facts], -scores)):
        if scores[row] > 0:
            hit = _hit(facts[row], shares, row, 1)
            yield hit if facts[row].current else replace(hit, relevant=False, replaced=True)


def rank_messages(clues: Clues, index: MessageIndex, by_meaning: bool, leave_out: Collection[int]) -> Iterator[Hit]:
    """Messages that have anything in common with the question, or stand near one that has.

    The clues put them in order, but some message comes first for any question at all. So closeness sets the
    scale: the first scores what the closest of the leaders would as a fact, and the rest in proportion.
    """
    shares = _shares(CLUES, clues.for_order(), by_meaning)
    found = shares["words"] + shares["meaning"] + shares["neighbours"] + shares["date"] > 0
    scores = np.sum(list(shares.values()), axis=0) * index.trust * found
    close = _shares(CLOSENESS, clues.for_closeness(), by_meaning)
    closeness = sum(close.values()) * index.trust * beyond_chance(len(index.items))

    order = _offered(np.argsort(scores, kind="stable")[::-1][: np.count_nonzero(scores)], index, leave_out)
    leaders = list(islice(order, DEPTH))
    height = max((closeness[row] for row in leaders), default=0) or FAINT / 2  # a bar is drawn even so
    for place, row in enumerate(chain(leaders, order)):
        top = (
            height
            if place < DEPTH and closeness[row] >= NEAR
            else min(height, JUST_UNDER, BY_COMPANY + closeness[row] / 2)
        )
        yield _hit(index.items[row], shares, row, index.trust[row] * top / scores[leaders[0]])


def rank_passages(passages: list[Passage], clues: dict[str, Numbers], messages: int, by_meaning: bool) -> Iterator[Hit]:
    """Each message's closest passage, scored as a fact would be. Replies echo one another, so each next counts less."""
    shares, scale, seen = _shares(CLOSENESS, clues, by_meaning), REPLY * beyond_chance(messages), set[int | str]()
    for row in np.argsort(-np.sum(list(shares.values()), axis=0), kind="stable"):
        passage = passages[row]
        hit = _hit(passage.message, shares, row, scale)
        if hit.score and seen.isdisjoint(marks := (passage.message.id, passage.text)):
            yield replace(hit, span=passage.span, call=passage.call)
            seen.update(marks)
            scale *= FURTHER


def _offered(rows: Iterable[int], index: MessageIndex, leave_out: Collection[int]) -> Iterator[int]:
    """Each text once, and none that is left out."""
    seen: set[str] = set()
    for row in rows:
        message = index.items[row]
        if message.id not in leave_out and message.text not in seen:
            seen.add(message.text)
            yield row


def _shares(table: dict[str, Weight], clues: dict[str, Numbers], by_meaning: bool) -> dict[str, Numbers]:
    shares: dict[str, Numbers] = {}
    for clue, weight in weights_of(table, by_meaning).items():
        shares[table[clue].signal] = shares.get(table[clue].signal, 0.0) + weight * clues[clue]
    return shares


def _hit(item: Fact | Message, shares: dict[str, Numbers], row: int, scale: float) -> Hit:
    signals = {signal: float(share[row] * scale) for signal, share in shares.items() if share[row] > 0}
    score = sum(signals.values())
    return Hit(item, score, signals, relevant=score >= CUTOFF)
