"""One user's facts, ready to be measured against a question."""

from collections.abc import Iterable, Sequence

import numpy as np

from memory.language.words import terms
from memory.recall.closeness import closeness
from memory.recall.query import Query
from memory.recall.term_index import ROOT, Numbers
from memory.recall.vocabulary import COMMON, topics_of
from memory.recall.weights import WEAK
from memory.records import Fact

_NAMING = terms("name called")


class FactIndex:
    """It keeps every fact that it was shown. Which of them hold is the caller's to say, each time."""

    def __init__(self) -> None:
        self.items: list[Fact] = []
        self.said: list[frozenset[str]] = []  # the terms of each one's text
        self.values: list[frozenset[str]] = []  # and of its value
        self.by_source: dict[int | None, list[int]] = {}  # a message's id -> the rows that came from it
        self.size = 0  # bytes, roughly
        self._words: dict[str, list[int]] = {}  # term -> the rows that have it, in their text or their labels
        self._roots: dict[str, list[int]] = {}
        self._topics: dict[str, list[int]] = {}
        self._bearers: dict[int, frozenset[str]] = {}  # a row that gives a name -> the terms for who has it
        self._rows: dict[tuple[int, str], int] = {}
        self._last: tuple[list[Fact], list[int]] = [], []  # the facts that were last shown, and their rows

    def rows(self, facts: Sequence[Fact]) -> list[int]:
        if facts != self._last[0]:  # few turns change any
            for fact in facts:
                if (fact.id, fact.text) not in self._rows:
                    self._add(fact)
            self._last = list(facts), [self._rows[fact.id, fact.text] for fact in facts]
        return self._last[1]

    def sharing(self, said: Iterable[str]) -> set[int]:
        return set[int]().union(*(self._words.get(term, ()) for term in said))

    def clues(self, query: Query, rows: list[int], cosines: Numbers | None) -> dict[str, Numbers]:
        # Once "my dog is called Biscuit", every fact about the dog answers to "Biscuit".
        bearers = {term: self._bearers[row] for row in rows if row in self._bearers for term in self.values[row]}
        chosen = np.array(rows, np.intp)

        def held(postings: dict[str, list[int]], term: str) -> Numbers:
            marks = np.zeros(len(self.items))
            marks[postings.get(term, [])] = 1
            return marks[chosen]

        def by_example(term: str) -> Numbers:
            of_bearer = np.min([held(self._words, word) for word in bearers[term]], axis=0) if term in bearers else 0
            return np.maximum(held(self._topics, term), of_bearer)

        clues = closeness(
            query.personal,
            {
                term: held(self._roots, term[:ROOT]) if query.foreign else held(self._words, term)
                for term in query.terms
            },
            {term: by_example(term) for term in query.terms},
            np.zeros(len(rows)) if cosines is None else cosines[chosen],
        )
        if not query.personal or not COMMON.issuperset(query.terms):
            return clues
        # "What is my name?" names nobody else, so it does not ask for the dog's.
        own = np.where([self.items[row].subject == "user" and row not in self._bearers for row in rows], 1, WEAK)
        return {clue: values * own for clue, values in clues.items()}

    def _add(self, fact: Fact) -> None:
        said, value = frozenset(terms(fact.text)), frozenset(terms(fact.value))
        subject = frozenset(terms(fact.subject) if fact.subject != "user" else ())
        own = said.union(terms(fact.attribute), subject)
        topics = topics_of(own)
        row = self._rows[fact.id, fact.text] = len(self.items)
        for postings, keys in (
            (self._words, own),
            (self._roots, {term[:ROOT] for term in own}),
            (self._topics, topics),
        ):
            for key in keys:
                postings.setdefault(key, []).append(row)
        bearer = (subject or said) - value - COMMON
        names_the_user = not subject and fact.attribute in ("name", "nickname")
        if bearer and not own.isdisjoint(_NAMING) and not names_the_user:
            self._bearers[row] = bearer
        self.by_source.setdefault(fact.source_id, []).append(row)
        self.items.append(fact)
        self.said.append(said)
        self.values.append(value or said)
        self.size += 1500 + 2 * len(fact.text) + 150 * (2 * len(own) + len(topics))
