"""What one user and those they talk with have said, in order. It only grows."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from memory.language.words import terms
from memory.recall.passages import PASSAGE
from memory.recall.query import Query
from memory.recall.term_index import Numbers, Rows, TermIndex
from memory.recall.traits import Traits, read_traits
from memory.recall.weights import ASKING, EMPTY, REPLY
from memory.records import Message

BEFORE, AFTER = 8, 4  # messages that count as neighbours
_WORD = re.compile(r"(\w+)(['’]s)?")
_EPOCH = date(1970, 1, 1).toordinal()


def is_long_reply(message: Message) -> bool:
    return message.is_generated and len(message.text) > PASSAGE


class MessageIndex:
    """A long reply only keeps its place here, with the question that it ends on. `PassageIndex` has its text."""

    def __init__(self) -> None:
        self.items: list[Message] = []  # in order of id; a message's place here is its row
        self.stated, self.asked = TermIndex(), TermIndex()
        self.traits = defaultdict[str, Numbers](lambda: np.zeros(0))  # each has a number for every row
        self.neighbours: dict[int, Rows] = {}  # offset -> each row's neighbour, or the row past the last for none
        self._speakers: dict[str, int] = {"": 0}
        self._greeters: dict[str, set[int]] = {}  # a name -> the speakers who have greeted someone by it
        self._conversations: dict[int, int] = {}
        self._characters = 0

    @property
    def size(self) -> int:
        """Bytes, roughly."""
        return 650 * len(self.items) + self._characters + self.stated.size + self.asked.size

    @property
    def trust(self) -> Numbers:
        """What each message's score is multiplied by: less for replies, and little for those that tell nothing."""
        return self.traits["trust"]

    def extend(self, messages: Sequence[Message]) -> None:
        if not messages:
            return
        read = [_closing_question(said) if is_long_reply(said) else read_traits(said) for said in messages]
        new = self.stated.extend([traits.stated for traits in read])
        self.asked.extend([traits.asked for traits in read])
        added = [self._numbers(*each) for each in zip(messages, read, new.tolist(), strict=True)]
        for trait in added[0]:
            self.traits[trait] = np.append(self.traits[trait], [numbers[trait] for numbers in added])
        self.items += messages
        self._characters += sum(len(message.text) for message in messages)

        # Conversations can interleave, so neighbours are found in an order that keeps each one together.
        count, conversation = len(self.items), self.traits["conversation"]
        order = np.argsort(conversation, kind="stable")
        place = np.empty(count, np.int64)
        place[order] = np.arange(count)
        padded, theirs = np.pad(order, (BEFORE, AFTER), constant_values=count), np.append(conversation, -1)
        for offset in range(-BEFORE, AFTER + 1):
            rows = padded[place + BEFORE + offset]
            self.neighbours[offset] = np.where(theirs[rows] == conversation, rows, count)
        self.traits["early"] = 2 / (2 + place - np.searchsorted(conversation[order], conversation))

    def beside(self, values: Numbers, offset: int) -> Numbers:
        """For each message, the value of its neighbour."""
        return np.append(values, 0.0)[self.neighbours[offset]]

    def speakers_and_rest(self, query: Query) -> tuple[list[int], Sequence[str]]:
        """The speakers whom a question names, and its other terms, as nobody says their own name."""
        named = {term: speaker for term in query.terms if (speaker := self._speaker(term))}
        return list(dict.fromkeys(named.values())), [term for term in query.terms if term not in named] or query.terms

    def as_said(self, question: str) -> str:
        """The question as the speaker whom it names would put it: "Where does Ana live?" is nearer "I live..."."""

        def first_person(word: re.Match[str]) -> str:
            return word[0] if not any(map(self._speaker, terms(word[1]))) else "my" if word[2] else "I"

        return _WORD.sub(first_person, question) if len(self._speakers) > 1 else question

    def _speaker(self, term: str) -> int:
        """Whom a term names, or 0. Between two people, the name by which one greets the other counts too."""
        greeters = self._greeters.get(term, set())
        if term not in self._speakers and len(self._speakers) == 3 and greeters in ({1}, {2}):
            return 3 - min(greeters)
        return self._speakers.get(term, 0)

    def _numbers(self, message: Message, traits: Traits, new_terms: int) -> dict[str, float]:
        speaker = self._speakers.setdefault(next(iter(terms(message.name or "")), ""), len(self._speakers))
        for name in traits.greeted:
            self._greeters.setdefault(name, set()).add(speaker)
        trust = (ASKING if message.name else EMPTY) if traits.empty else REPLY if message.is_generated else 1
        return {
            "conversation": self._conversations.setdefault(message.conversation_id, len(self._conversations)),
            "day": message.at.toordinal() - _EPOCH,
            "speaker": speaker,
            "asks": bool(traits.asked) or traits.ends_asking,
            "statement": not traits.ends_asking,
            "time": traits.has_time,
            "figure": traits.has_figure,
            "liking": traits.has_liking,
            "past": traits.has_past,
            "name": any(not self._speaker(term) for noun in traits.proper_nouns for term in terms(noun)),
            "first person": traits.first_person,
            "self": traits.about_self,
            "new": min(math.log1p(new_terms) / 3, 1),
            "trust": 0 if is_long_reply(message) else trust,
        }


def _closing_question(reply: Message) -> Traits:
    last_line = reply.text[-PASSAGE:].rstrip().rpartition("\n")[2]
    return replace(read_traits(replace(reply, text=last_line if "?" in last_line else "")), stated=[])
