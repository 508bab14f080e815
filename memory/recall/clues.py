"""What speaks for each message as the answer to a question. `weights.py` says what each clue counts for."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise

import numpy as np

from memory.language.words import terms
from memory.recall.closeness import closeness
from memory.recall.message_index import AFTER, BEFORE, MessageIndex
from memory.recall.query import Query
from memory.recall.term_index import MOST_KEYS, Numbers, Rows, bm25, scaled
from memory.recall.vocabulary import COMMON, examples_of
from memory.recall.weights import DOUBT, UNRELATED, WEAK

# A short message means little by itself. Offset -> how much a neighbour adds to its meaning.
_CONTEXT = {-3: 0.2, -2: 0.4, -1: 0.6, 0: 1.0, 1: 0.3, 2: 0.2}


class Clues:
    """One question, measured against every message of an index."""

    def __init__(self, query: Query, index: MessageIndex, cosines: Numbers | None) -> None:
        self._query, self._index, self._cosines = query, index, cosines
        self._speakers, self._asked = index.speakers_and_rest(query)
        self._nothing = np.zeros(len(index.items))
        self._lengths = index.stated.lengths + index.asked.lengths
        self._date = query.period.nearness(index.traits["day"].astype(np.int64)) if query.period else self._nothing
        self._examples = {
            term: index.stated.any_of(examples) for term in self._asked if (examples := examples_of(term))
        }
        self._keys = sorted(self._find_keys(), key=lambda key: len(key[1]) + len(key[2]))[:MOST_KEYS]
        self._uses = [(weight, np.append(stated, asked)) for weight, stated, asked in self._keys]

    def for_order(self) -> dict[str, Numbers]:
        """Each clue that `weights.CLUES` names, from 0 to 1."""
        query, index, trait = self._query, self._index, self._index.traits
        meaning = self._nothing if self._cosines is None else scaled(self._cosines)
        around, words_around = self._best_between(meaning, -2, 2), self._words_between(-4, 2)
        told = ((weight, self._told(stated, asked)) for weight, stated, asked in self._keys)
        speaker = np.isin(trait["speaker"], self._speakers) * 1.0
        alone = speaker * (len(self._speakers) == 1)
        heft = np.sqrt(self._lengths)
        weighed, total = (sum(w * index.beside(v, at) for at, w in _CONTEXT.items()) for v in (meaning * heft, heft))
        return {
            "words": bm25(told, self._lengths),
            "phrase": bm25(((1, self._phrase(pair)) for pair in self._pairs()), self._lengths),
            "topic": bm25(((1, rows) for rows in self._examples.values()), self._lengths),
            "meaning": meaning,
            "words just before": self._words_between(-2, 0),
            "words around": words_around,
            "words around an event": words_around * (query.wants_past or query.wants_time),
            "words in conversation": self._words_in_conversation(),
            "meaning of its question": index.beside(meaning * trait["asks"], -1),
            "meaning in context": scaled(weighed / np.maximum(total, 1)),
            "meaning around": around,
            "meaning around a short one": around * (1 - np.minimum(np.log1p(self._lengths) / 4, 1)),
            "meaning further off": self._best_between(meaning, -BEFORE, AFTER),
            "speaker": speaker,
            "speaker, of themselves": alone * trait["self"],
            "date": self._date,
            "date, closely": self._date**5,
            "date, and early": self._date * trait["early"],
            "tells when": trait["time"] * query.wants_time,
            "tells a name": trait["name"] * query.wants_name,
            "tells a figure": trait["figure"] * (query.wants_figure or query.wants_time),
            "tells a liking": trait["liking"] * query.wants_liking,
            "tells of the past": trait["past"] * query.wants_past,
            "has a time": trait["time"],
            "first person": trait["first person"],
            "new words": trait["new"],
            "early": trait["early"],
            "ends in a statement": trait["statement"],
        }

    def for_closeness(self) -> dict[str, Numbers]:
        """The clues of `weights.CLOSENESS`. An answer is as close as the question that it answers."""
        query, index, holding = self._query, self._index, self._index.stated.holding
        has = {
            term: holding(self._told(*(its.forms(term, query.foreign) for its in (index.stated, index.asked))))
            for term in dict.fromkeys(self._asked)
        }
        if query.period:  # "What did I say on 3 May?" is answered by whatever was said then
            has |= {term: np.maximum(has[term], self._date) for term in terms(query.period.words) if term in has}
        own = self._nothing if self._cosines is None else self._cosines
        meaning = np.maximum(own, index.beside(own * index.traits["asks"], -1))
        examples = {term: holding(rows) for term, rows in self._examples.items()}
        clues = closeness(query.personal or bool(self._speakers), has, examples, meaning)
        if self._cosines is None or len(has) != 1 or not query.personal:
            return clues
        # One shared word with no likeness of meaning is that word in another sense: "where do I live?", "live data".
        return {name: np.where(meaning < UNRELATED, DOUBT * clue, clue) for name, clue in clues.items()}

    def of_own_words(self) -> Numbers:
        """How near each message is by all that it says or asks, from 0 to 1."""
        words = bm25(self._uses, self._lengths)
        return words if self._cosines is None else (words + scaled(self._cosines)) / 2

    def _find_keys(self) -> Iterator[tuple[float, Rows, Rows]]:
        """A key is a term or a term's root: its weight, the rows that state it, and those that ask about it."""
        stated, asked = self._index.stated, self._index.asked
        for term in dict.fromkeys(self._asked):
            weight = WEAK if term in COMMON else 1.0
            exact, rooted = (stated.term(term), asked.term(term)), (stated.root(term), asked.root(term))
            uses, root_uses = (sum(map(len, rows)) for rows in (exact, rooted))
            if uses:  # mostly no other word has its root, and one key does for both
                yield weight * (1 + (root_uses == uses)), *exact
            if root_uses > uses:
                yield weight, *rooted

    def _told(self, stated: Rows, asked: Rows) -> Rows:
        """A question's words count for the message that answers it."""
        return np.append(stated, self._index.neighbours[1][asked])

    def _pairs(self) -> Sequence[tuple[str, str]]:
        return list(dict.fromkeys(pairwise(self._asked)))[:MOST_KEYS]

    def _phrase(self, pair: tuple[str, str]) -> Rows:
        return np.append(self._index.stated.phrase(*pair), self._index.asked.phrase(*pair))

    def _best_between(self, values: Numbers, first: int, last: int) -> Numbers:
        return reduce(np.maximum, (self._index.beside(values, at) for at in range(first, last + 1)))

    def _words_between(self, first: int, last: int) -> Numbers:
        """BM25 with each message read together with its neighbours from `first` to `last`."""
        index, span = self._index, range(first, last + 1)
        keys = ((weight, np.concatenate([index.neighbours[-at][rows] for at in span])) for weight, rows in self._uses)
        return bm25(keys, np.sum([index.beside(self._lengths, at) for at in span], axis=0), saturation=0.5)

    def _words_in_conversation(self) -> Numbers:
        conversation = self._index.traits["conversation"].astype(np.int64)
        lengths = np.bincount(conversation, self._lengths).astype(np.float64)
        return bm25(((weight, conversation[rows]) for weight, rows in self._uses), lengths)[conversation]
