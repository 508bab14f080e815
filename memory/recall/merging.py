"""One list from the hits among facts and among messages, with one place for each thing that is known."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from memory.language.words import terms
from memory.recall.fact_index import FactIndex
from memory.recall.query import Query
from memory.recall.vocabulary import COMMON
from memory.records import Fact, Hit, Message

MOST_REPEATS = 200  # messages passed over in search of one that says something new
LONGEST_ECHO = 15  # terms: a longer reply that mentions a current fact has more to say
FILLER = 2  # terms that a message may have beyond its facts' and still say no more than they do
_YOU = re.compile(r"\byour?\b", re.IGNORECASE)


class Merger:
    def __init__(self, query: Query, index: FactIndex, facts: Sequence[Fact]) -> None:
        self._query, self._index = query, index
        self._facts = dict(zip(index.rows(facts), facts, strict=True))  # by row in the index
        self._noted_at = {fact.id: fact.at for fact in facts}
        self._placed: dict[int, Hit] = {}  # by fact id

    def merge(
        self, fact_hits: Iterator[Hit], message_hits: Iterator[Hit], passage_hits: Iterator[Hit], k: int
    ) -> list[Hit]:
        """The best `k` of each kind and the replaced ones among them. Relevant hits lead."""
        self._placed = {hit.item.id: hit for hit in _first(fact_hits, k)}
        messages = _first(filter(None, map(self._admit, islice(message_hits, k + MOST_REPEATS))), k)
        messages += _first(filter(None, map(self._admit, passage_hits)), k)
        once = {hit.item.id: hit for hit in sorted(messages, key=_best_first)[::-1]}  # a long one can be in both lists
        return sorted([*self._placed.values(), *list(once.values())[::-1]], key=_best_first)

    def _admit(self, hit: Hit) -> Hit | None:
        """A message that states a fact gives way to it, unless it is found for what else it says."""
        assert isinstance(hit.item, Message)
        if not self._facts or (hit.span and hit.item.is_generated and not _YOU.search(hit.text)):
            return hit  # "the train from Lyon" in a long reply does not say where the user lives
        said = set(terms(hit.text))
        rows = [row for row in self._index.by_source.get(hit.item.id, ()) if row in self._facts]
        rows = rows or self._repeated(hit.item, said)
        stated = [self._facts[row] for row in rows]
        if not stated:
            return hit
        rivals = [self._placed[fact.id] for fact in stated if fact.id in self._placed]
        if not all(fact.current for fact in stated):
            if span := self._rest_asked_for(hit, [row for row in rows if not self._facts[row].current]):
                return replace(hit, span=span)
            return None if any(rival.relevant for rival in rivals) else replace(hit, relevant=False, replaced=True)
        more = said.difference(*(self._index.said[row] for row in rows))
        outscores = all(not rival.relevant and rival.score < hit.score for rival in rivals)
        asked_for = hit.relevant and not hit.item.is_generated and (more - COMMON).intersection(self._query.terms)
        if not (asked_for or (outscores and (len(more) > FILLER or "date" in hit.signals))):
            tells_more = hit.relevant and not hit.item.is_generated and len(more - COMMON) > FILLER
            return hit if tells_more else None
        for rival in rivals:
            del self._placed[rival.item.id]
        return hit

    def _rest_asked_for(self, hit: Hit, outdated: list[int]) -> tuple[int, int] | None:
        """The part of a message before or after its replaced facts, if that is what the question is about."""
        text = hit.item.text
        starts = {row: text.find(self._facts[row].text) for row in outdated}
        if not hit.relevant or min(starts.values()) < 0:
            return None
        asked = set(self._query.terms).difference(COMMON, *(self._index.said[row] for row in outdated))
        values = frozenset[str]().union(*(self._index.values[row] for row in outdated))
        ends = [start + len(self._facts[row].text) for row, start in starts.items()]
        for start, end in (0, min(starts.values())), (max(ends), len(text)):
            first, last = hit.span or (start, end)
            start, end = max(start, first), min(end, last)
            said = set(terms(text[start:end]))
            if said & asked and not said & values:
                return end - len(text[start:end].lstrip(" .,;!\n")), end
        return None

    def _repeated(self, message: Message, said: set[str]) -> list[int]:
        """The facts that a user says again, or whose value the assistant echoes."""
        echo = message.is_generated
        needs = self._index.values if echo else self._index.said

        def repeats(row: int) -> bool:
            fact, needed = self._facts[row], needs[row]
            if fact.replaced_by is None:
                return len(said) <= (LONGEST_ECHO if echo else len(needed) + FILLER)
            return echo or message.at <= self._noted_at.get(fact.replaced_by, message.at)

        whole = [row for row in self._index.sharing(said) if needs[row] <= said and needs[row] and row in self._facts]
        return list(filter(repeats, sorted(whole)))


def _best_first(hit: Hit) -> tuple[bool, float]:
    return not hit.relevant, -hit.score


def _first(hits: Iterator[Hit], k: int) -> list[Hit]:
    """The first `k` that hold, and at most `k` replaced ones from among them."""
    current: list[Hit] = []
    replaced: list[Hit] = []
    for hit in hits:
        (replaced if hit.replaced else current).append(hit)
        if len(current) >= k:
            break
    return current + replaced[:k]
