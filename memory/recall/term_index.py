"""Where each term stands in a growing list of texts, and BM25.

The terms of all texts lie end to end in flat arrays. Scanning them takes less than a millisecond for a million
terms, and they are quicker to build and far smaller than a list of texts for each term.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Rows = NDArray[np.int64]

ROOT = 4  # letters: words that start alike ("injury", "injured", a typo) match at half strength
MOST_KEYS = 32  # of a long question, the rarest


class TermIndex:
    """A text's place in the list is its row, and the row past the last stands for none.

    Each search gives a row for every time that the thing is used.
    """

    def __init__(self) -> None:
        self.lengths: Numbers = np.zeros(0)  # of each text, in terms
        self._term_ids: dict[str, int] = {}
        self._root_ids: dict[str, int] = {}
        self._terms = self._roots = self._rows = np.zeros(0, np.int32)

    @property
    def size(self) -> int:
        """Bytes, roughly."""
        return 12 * len(self._terms) + 8 * len(self.lengths) + 120 * (len(self._term_ids) + len(self._root_ids))

    def extend(self, texts: Sequence[Sequence[str]]) -> Rows:
        """Add texts, as their terms. Gives how many terms each is the first to use."""
        said, lengths, known = list(chain.from_iterable(texts)), list(map(len, texts)), len(self._term_ids)
        terms, roots = _ids(said, self._term_ids), _ids((term[:ROOT] for term in said), self._root_ids)
        rows = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
        self._terms, self._roots = np.append(self._terms, terms), np.append(self._roots, roots)
        self._rows = np.append(self._rows, rows + len(self.lengths))
        self.lengths = np.append(self.lengths, lengths)
        ids, firsts = np.unique(terms, return_index=True)
        return np.bincount(rows[firsts[ids >= known]], minlength=len(texts))

    def term(self, term: str) -> Rows:
        return self._where(self._terms, self._term_ids.get(term))

    def root(self, term: str) -> Rows:
        return self._where(self._roots, self._root_ids.get(term[:ROOT]))

    def forms(self, term: str, foreign: bool) -> Rows:
        """A word in any of its forms. Our stemmer knows English only."""
        return self.root(term) if foreign else self.term(term)

    def any_of(self, terms: Collection[str]) -> Rows:
        return np.concatenate([self.term(term) for term in terms])

    def phrase(self, first: str, second: str) -> Rows:
        places = np.flatnonzero(self._terms[:-1] == self._term_ids.get(first, -1))
        follows = self._terms[places + 1] == self._term_ids.get(second, -1)
        return np.asarray(self._rows[places[follows & (self._rows[places] == self._rows[places + 1])]], np.int64)

    def holding(self, rows: Rows) -> Numbers:
        """1 for each text that is among these rows."""
        marks = np.zeros(len(self.lengths) + 1)
        marks[rows] = 1
        return marks[:-1]

    def _where(self, ids: NDArray[np.int32], id: int | None) -> Rows:
        return np.zeros(0, np.int64) if id is None else self._rows[(ids == id).nonzero()].astype(np.int64)


def _ids(keys: Iterable[str], known: dict[str, int]) -> NDArray[np.int32]:
    return np.array([known.setdefault(key, len(known)) for key in keys], np.int32)


def rarity(holders: int, texts: int) -> float:
    """BM25's weight for a term that so many of the texts hold."""
    return math.log(1 + (texts - holders + 0.5) / (holders + 0.5))


def bm25(keys: Iterable[tuple[float, Rows]], lengths: Numbers, saturation: float = 1.2) -> Numbers:
    """From each key's weight and its uses, every text's score as a share of the best one's."""
    texts = len(lengths)
    damping = np.append(saturation * (0.5 + 0.5 * lengths / (lengths.sum() / (np.count_nonzero(lengths) or 1) or 1)), 1)
    scores = np.zeros(texts + 1)
    for weight, uses in keys:
        if len(uses):
            rows, counts = np.unique(uses, return_counts=True)
            scores[rows] += weight * rarity(len(rows) - (rows[-1] == texts), texts) * counts / (counts + damping[rows])
    return scaled(scores[:-1])


def scaled(values: Numbers) -> Numbers:
    return values / (values.max(initial=0) or 1.0)
