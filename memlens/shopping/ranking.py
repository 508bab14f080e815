"""The order of the matches: the shopper's own order, then their soft needs, then stock, rating and price."""

import re
import threading
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from memlens.shopping.caching import cached_method
from memlens.shopping.language.tagging import SOFT_WORDS
from memlens.shopping.language.tokens import singular
from memlens.shopping.language.vocabulary import Vocabulary, any_of, is_common
from memlens.shopping.records import Filter, Mask, Rows, Sort
from memory import Embedder
from memory.language import ready, terms

# Meaning only orders the products that words put first, so a large catalogue is never embedded whole.
SHORTLIST = 24
SHORTLIST_OF_MANY = 4
MANY = 5000  # products
MOST_VECTORS = 10_000
LONGEST_QUOTE = 110  # characters
NEAR_IN_MEANING = 0.3
RELATED = 0.5  # what a related word is worth beside the shopper's own
_SENTENCES = re.compile(r"(?<=[.!?])\s+|\n")


def need_words(needs: Sequence[str]) -> list[str]:
    words = [word for need in needs for word in ([need] if singular(need) in SOFT_WORDS else need.split())]
    return [word for word in dict.fromkeys(words) if word in SOFT_WORDS or not is_common(word)][:12]


def _related(word: str) -> list[str]:
    return SOFT_WORDS.get(singular(word), [])


class Ranker:
    def __init__(self, vocabulary: Vocabulary, embedder: Embedder | None, wait: bool):
        self.vocabulary = vocabulary
        self.catalog = vocabulary.catalog
        self._embedder, self._wait = embedder, wait
        self._vectors: dict[str, NDArray[np.float32]] = {}  # of the catalogue's sentences
        self._lock = threading.Lock()
        self.ordered = lru_cache(16)(self._ordered)
        self.usual = tuple(o for o in (Sort("rating", True), Sort("price", False)) if o.field in self.catalog.fields)
        self.ordered(())

    def _key(self, order: Sort) -> NDArray[np.float64]:
        return self.catalog.numbers(order.field) * (-1 if order.descending else 1)

    def _ordered(self, sort: tuple[Sort, ...]) -> Rows:
        """Every product in this order, with unknown values last. Made once, as it does not depend on the filter."""
        if sort:
            usual = self.ordered(())
            return usual[np.argsort(self._key(sort[0])[usual], kind="stable")]
        return np.lexsort(
            [np.arange(len(self.catalog.table)), *map(self._key, reversed(self.usual)), self.catalog.sold_out]
        )

    def rank(self, mask: Mask, chosen: Filter) -> Rows:
        """Each product once, as the variant that comes first."""
        everything = self.ordered(chosen.sort if len(chosen.sort) == 1 else ())
        rows = everything[mask[everything]]
        if len(chosen.sort) > 1:  # "cheap and light": each counts alike, over the range that the matches span
            rows = rows[np.argsort(sum(_scaled(self._key(order)[rows]) for order in chosen.sort), kind="stable")]
        rows = self.catalog.once(rows)
        if chosen.sort or not chosen.needs or len(rows) < 2:
            return rows
        score = np.zeros(len(rows), np.float32)
        for word in need_words(chosen.needs):
            score += self._word_scores(word)[rows]
        by_words = np.argsort((-2 * score).astype(np.int16), kind="stable")
        rows, score = rows[by_words], score[by_words]
        if self.by_meaning():
            top = min(SHORTLIST if len(self.catalog) < MANY else SHORTLIST_OF_MANY, len(rows))
            closeness = self._closeness(chosen.needs, [self._passage(row, chosen.needs) for row in rows[:top]])
            rows[:top] = rows[np.argsort(-(score[:top] + closeness / 2), kind="stable")]
        return rows

    def by_meaning(self) -> bool:
        return ready(self._embedder, self._wait)

    @cached_method(64)
    def _word_scores(self, word: str) -> NDArray[np.float16]:
        related = any_of([self.vocabulary.having(other) for other in (word, *_related(word))])
        return np.where(self.vocabulary.having(word), np.float16(1), related * np.float16(RELATED))

    def mentioned(self, need: str, mask: Mask) -> bool:
        """Whether the text of any of these products speaks of a need."""
        words = [other for word in need_words([need]) for other in (word, *_related(word))]
        return any((self.vocabulary.having(word) & mask).any() for word in words)

    def _sentences(self, row: int) -> list[str]:
        text = self.catalog.cell("description", row)[:2000] or self.catalog.cell("name", row)
        return [sentence for sentence in _SENTENCES.split(str(text)) if sentence.strip()] or [""]

    def _passage(self, row: int, needs: Sequence[str]) -> str:
        """What to embed of a product: the words that bear on the need, else the start of its text."""
        return self.quote(row, needs) or " ".join(self._sentences(row))[: 2 * LONGEST_QUOTE]

    def _closeness(self, needs: Sequence[str], passages: list[str]) -> NDArray[np.float32]:
        assert self._embedder
        with self._lock:
            known = {text: self._vectors[text] for text in passages if text in self._vectors}
        missing = [text for text in dict.fromkeys(passages) if text not in known]
        wish, *vectors = self._embedder([", ".join(needs), *missing])
        known |= zip(missing, vectors, strict=True)
        with self._lock:
            self._vectors = known if len(self._vectors) > MOST_VECTORS else self._vectors | known
        return np.array([known[text] @ wish for text in passages], np.float32)

    def quote(self, row: int, needs: Sequence[str]) -> str:
        """The clause of a product's own text that says most about the needs, or ""."""
        words = need_words(needs)
        own = {term[:5] for word in words for term in terms(word)}
        related = {term[:5] for word in words for other in _related(word) for term in terms(other)}

        def worth(clause: str) -> float:
            found = {term[:5] for term in terms(clause)}
            return len(found & own) + RELATED * bool(found & related)

        if not any(self._word_scores(word)[row] for word in words):
            return ""
        best = max(self._clauses(row), key=worth)
        if not worth(best):
            return ""
        kept = best.split()
        while len(" ".join(kept)) > LONGEST_QUOTE and len(kept) > 1:  # trim whichever end says less
            kept = kept[1:] if worth(" ".join(kept[1:])) >= worth(" ".join(kept)) else kept[:-1]
        return " ".join(kept)

    def closest_clause(self, row: int, needs: Sequence[str]) -> str:
        """Where no word matches, the clause of a product's text that is nearest in meaning, if any is near."""
        clauses = [clause for clause in self._clauses(row) if len(clause) <= LONGEST_QUOTE][:4]
        if not clauses or not self.by_meaning():
            return ""
        closeness = self._closeness(needs, clauses)
        return clauses[int(closeness.argmax())] if closeness.max() >= NEAR_IN_MEANING else ""

    def _clauses(self, row: int) -> list[str]:
        clauses = (clause for sentence in self._sentences(row) for clause in re.split(r"[,;:] ", sentence))
        return [clause.removeprefix("and ").rstrip(".!") for clause in clauses]


def _scaled(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    known = numbers[~np.isnan(numbers)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    return np.nan_to_num((numbers - low) / (high - low or 1), nan=1)
