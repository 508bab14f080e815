"""One user's messages, ready to be measured against a question. It only grows."""

import math
import re
from array import array
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from memory.language.words import terms
from memory.recall.closeness import Numbers, closeness, rarity
from memory.recall.question import Question
from memory.recall.telling import by_assistant, read_message
from memory.recall.vocabulary import topics_of
from memory.recall.weights import DOUBT, EMPTY, REPLY, UNRELATED
from memory.records import Message

Rows = NDArray[np.int64]

REACH = 4  # messages on either side that count as neighbours
MOST_KEYS = 32  # of a long question, the rarest
ROOT = 4  # letters: words that start alike ("injury", "injured", a typo) match at half strength
_WORD = re.compile(r"(\w+)(['’]s)?")
_EPOCH = date(1970, 1, 1).toordinal()
_TRAITS = ("conversation", "day", "speaker", "length", "asks", "statement", "time", "name", "new", "self", "trust")


class MessageIndex:
    def __init__(self) -> None:
        self.items: list[Message] = []  # in order of id; a message's place here is its row
        self.size = 0  # bytes, roughly
        # key -> a row for each time that it is used. A key is a term, a term's root, or two terms in a row.
        self._stated: dict[str, array[int]] = {}
        self._asked: dict[str, array[int]] = {}
        self._topics: dict[str, array[int]] = {}
        self._speakers: dict[str, int] = {"": 0}
        self._conversations: dict[int, int] = {}
        self._traits = {trait: np.zeros(0) for trait in _TRAITS}
        self._neighbours: dict[int, Rows] = {}  # offset -> each row's neighbour, or the row past the last for none

    @property
    def trust(self) -> Numbers:
        """What each message's score is multiplied by: less for replies, and little for those that tell nothing."""
        return self._traits["trust"]

    def extend(self, messages: Iterable[Message]) -> None:
        added = [self._add(message) for message in messages]
        if not added:
            return
        for trait, values in zip(_TRAITS, np.array(added).T, strict=True):
            self._traits[trait] = np.concatenate([self._traits[trait], values])
        # Conversations can interleave, so neighbours are found in an order that keeps each one together.
        count, conversation = len(self.items), self._traits["conversation"]
        order = np.argsort(conversation, kind="stable")
        place = np.empty(count, np.int64)
        place[order] = np.arange(count)
        padded = np.pad(order, REACH, constant_values=count)
        for offset in range(-REACH, REACH + 1):
            rows = padded[place + REACH + offset]
            self._neighbours[offset] = np.where(np.append(conversation, -1)[rows] == conversation, rows, count)
        self._traits["early"] = 2 / (2 + place - np.searchsorted(conversation[order], conversation))

    def clues(self, question: Question, cosines: Numbers | None) -> dict[str, Numbers]:
        """Each clue that `weights.CLUES` names, for every message."""
        trait, nothing = self._traits, np.zeros(len(self.items))
        speaker, asked = self._speaker_and_rest(question)
        keys = self._rarest(key for term in asked for key in (term, _root(term)))
        uses = [self._uses(key) for key in keys]
        conversation = trait["conversation"].astype(np.int64)
        meaning = nothing if cosines is None else cosines / (cosines.max() or 1.0)
        return {
            "words": _bm25([self._count(self._told(key)) for key in keys], trait["length"], 1.2),
            "phrase": _bm25(
                [self._count(self._uses(key)) for key in self._rarest(map(" ".join, pairwise(asked)))],
                trait["length"],
                1.2,
            ),
            "topic": _bm25(
                [self._count(_rows(self._topics, term)) for term in dict.fromkeys(asked) if term in self._topics],
                trait["length"],
                1.2,
            ),
            "meaning": meaning,
            "words just before": self._words_between(uses, -2, 0),
            "words around": self._words_between(uses, -REACH, 2),
            "words in conversation": _bm25(
                [np.bincount(conversation[rows], minlength=len(self._conversations)) for rows in uses],
                np.bincount(conversation, trait["length"]).astype(np.float64),
                1.2,
            )[conversation],
            "meaning of its question": self._beside(meaning * trait["asks"], -1),
            "meaning around": np.max([self._beside(meaning, offset) for offset in range(-2, 3)], axis=0),
            "speaker": (trait["speaker"] == speaker) * 1.0,
            "date": question.period.nearness(trait["day"].astype(np.int64)) if question.period else nothing,
            "tells when": trait["time"] * question.wants_time,
            "tells a name": trait["name"] * question.wants_name,
            "has a name": trait["name"],
            "new words": trait["new"],
            "about the speaker": trait["self"],
            "early": trait["early"],
            "ends in a statement": trait["statement"],
        }

    def closeness(self, question: Question, cosines: Numbers | None, dated: Numbers) -> dict[str, Numbers]:
        """The clues of `weights.CLOSENESS`. An answer is as close as the question that it answers."""
        speaker, asked = self._speaker_and_rest(question)
        has = {term: np.minimum(self._count(self._told(term)), 1.0) for term in asked}
        if question.period:  # "What did I say on 3 May?" is answered by whatever was said then
            has |= {term: np.maximum(has[term], dated) for term in terms(question.period.words) if term in has}
        examples = {
            term: self._count(_rows(self._topics, term)).astype(float) for term in asked if term in self._topics
        }
        own = np.zeros(len(self.items)) if cosines is None else cosines
        meaning = np.maximum(own, self._beside(own * self._traits["asks"], -1))
        clues = closeness(question.personal or speaker > 0, has, examples, meaning)
        if cosines is None or len(has) != 1 or not question.personal:
            return clues
        # One shared word with no likeness of meaning is that word in another sense: "where do I live?", "live data".
        return {name: np.where(meaning < UNRELATED, DOUBT * clue, clue) for name, clue in clues.items()}

    def as_said(self, query: str) -> str:
        """The question as the speaker whom it names would put it: "Where does Ana live?" is nearer "I live..."."""

        def first_person(word: re.Match[str]) -> str:
            named = any(term in self._speakers for term in terms(word[1]))
            return word[0] if not named else "my" if word[2] else "I"

        return _WORD.sub(first_person, query) if len(self._speakers) > 1 else query

    def _add(self, message: Message) -> tuple[float, ...]:
        """Index one message, and give its traits in the order of `_TRAITS`."""
        row, telling = len(self.items), read_message(message)
        new = sum(term not in self._stated for term in set(telling.stated))
        for postings, said in ((self._stated, telling.stated), (self._asked, telling.asked)):
            known = len(postings)
            for key in (*said, *map(_root, said), *map(" ".join, pairwise(said))):
                if key not in postings:
                    postings[key] = array("i")
                postings[key].append(row)
            self.size += 200 * (len(postings) - known) + 12 * len(said)
        for topic in topics_of(set(telling.stated)):
            self._topics.setdefault(topic, array("i")).append(row)
        self.items.append(message)
        self.size += 500 + 2 * len(message.text)
        speaker = self._speakers.setdefault(next(iter(terms(message.name or "")), ""), len(self._speakers))
        return (
            self._conversations.setdefault(message.conversation_id, len(self._conversations)),
            message.at.toordinal() - _EPOCH,
            speaker,
            len(telling.stated) + len(telling.asked),
            bool(telling.asked) or telling.ends_asking,
            not telling.ends_asking,
            telling.has_time,
            any(term not in self._speakers for noun in telling.proper_nouns for term in terms(noun)),
            min(math.log1p(new) / 3, 1),
            telling.about_self,
            EMPTY if telling.empty else REPLY if by_assistant(message) else 1,
        )

    def _speaker_and_rest(self, question: Question) -> tuple[int, Sequence[str]]:
        """The first speaker whom the question names, or -1; and its other terms, as nobody says their own name."""
        named = [self._speakers[term] for term in question.terms if term in self._speakers]
        rest = [term for term in question.terms if term not in self._speakers]
        return named[0] if named else -1, rest or question.terms

    def _rarest(self, keys: Iterable[str]) -> list[str]:
        uses = {key: len(self._stated.get(key, ())) + len(self._asked.get(key, ())) for key in keys}
        return sorted(filter(uses.__getitem__, uses), key=uses.__getitem__)[:MOST_KEYS]

    def _uses(self, key: str) -> Rows:
        return np.concatenate([_rows(self._stated, key), _rows(self._asked, key)])

    def _told(self, key: str) -> Rows:
        """Like `_uses`, but a question's words go to the message that answers it."""
        return np.concatenate([_rows(self._stated, key), self._neighbours[1][_rows(self._asked, key)]])

    def _count(self, rows: Rows) -> Rows:
        return np.bincount(rows, minlength=len(self.items) + 1)[:-1]

    def _beside(self, values: Numbers, offset: int) -> Numbers:
        return np.append(values, 0.0)[self._neighbours[offset]]

    def _words_between(self, uses: list[Rows], first: int, last: int) -> Numbers:
        """BM25 with each message read together with its neighbours from `first` to `last`."""
        span = range(first, last + 1)
        counts = [self._count(np.concatenate([self._neighbours[-offset][rows] for offset in span])) for rows in uses]
        return _bm25(counts, np.sum([self._beside(self._traits["length"], offset) for offset in span], axis=0), 0.5)


def _root(term: str) -> str:
    return term[:ROOT] + "-"


def _rows(postings: "dict[str, array[int]]", key: str) -> Rows:
    return np.array(postings.get(key, ()), np.int64)


def _bm25(counts: Sequence[Rows], lengths: Numbers, saturation: float) -> Numbers:
    """BM25 from each key's count in each text, as a share of the best text's."""
    damping = saturation * (0.5 + 0.5 * lengths / (lengths.mean() or 1))
    scores = np.zeros(len(lengths))
    for count in counts:
        scores += rarity(int(np.count_nonzero(count)), len(lengths)) * count / (count + damping)
    return scores / (scores.max() or 1.0)
