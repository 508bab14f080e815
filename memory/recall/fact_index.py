"""One user's facts, ready to be measured against a question."""

from collections.abc import Iterable, Sequence

import numpy as np

from memory.language.words import terms
from memory.recall.closeness import Numbers, closeness
from memory.recall.question import Question
from memory.recall.vocabulary import COMMON, topics_of
from memory.recall.weights import WEAK
from memory.records import Fact


class FactIndex:
    """It keeps every fact that it was shown. Which of them hold is the caller's to say, each time."""

    def __init__(self) -> None:
        self.items: list[Fact] = []
        self.said: list[frozenset[str]] = []  # the terms of each one's text
        self.values: list[frozenset[str]] = []  # and of its value
        self.size = 0  # bytes, roughly
        self._words: dict[str, list[int]] = {}  # term -> the rows that have it, in their text or their labels
        self._topics: dict[str, list[int]] = {}
        self._rows: dict[tuple[int, str], int] = {}

    def rows(self, facts: Sequence[Fact]) -> list[int]:
        for fact in facts:
            if (fact.id, fact.text) not in self._rows:
                self._add(fact)
        return [self._rows[fact.id, fact.text] for fact in facts]

    def sharing(self, said: Iterable[str]) -> set[int]:
        return {row for term in said for row in self._words.get(term, ())}

    def clues(self, question: Question, rows: list[int], cosines: Numbers | None) -> dict[str, Numbers]:
        subjects = np.array([self.items[row].subject for row in rows], object)
        # Once "my dog is called Biscuit", every fact about the dog answers to "Biscuit".
        named = {term: self.items[row].subject for row in rows if self._names(row) for term in self.values[row]}

        def held(postings: dict[str, list[int]], term: str) -> Numbers:
            marks = np.zeros(len(self.items))
            marks[postings.get(term, [])] = 1
            return marks[rows]

        clues = closeness(
            question.personal,
            {term: held(self._words, term) for term in question.terms},
            {term: np.maximum(held(self._topics, term), subjects == named.get(term)) for term in question.terms},
            np.zeros(len(rows)) if cosines is None else cosines[rows],
        )
        if not question.personal or not COMMON.issuperset(question.terms):
            return clues
        # "What is my name?" names nobody else, so it does not ask for the dog's.
        own = np.where(subjects == "user", 1, WEAK)
        return {clue: values * own for clue, values in clues.items()}

    def _names(self, row: int) -> bool:
        fact = self.items[row]
        return fact.attribute == "name" and fact.subject != "user"

    def _add(self, fact: Fact) -> None:
        said = frozenset(terms(fact.text))
        own = said.union(terms(fact.attribute), terms(fact.subject) if fact.subject != "user" else ())
        topics = topics_of(own)
        row = self._rows[fact.id, fact.text] = len(self.items)
        for postings, keys in ((self._words, own), (self._topics, topics)):
            for key in keys:
                postings.setdefault(key, []).append(row)
        self.items.append(fact)
        self.said.append(said)
        self.values.append(frozenset(terms(fact.value)) or said)
        self.size += 1500 + 2 * len(fact.text) + 150 * (len(own) + len(topics))
