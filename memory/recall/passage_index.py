"""One user's long messages and tool results, cut into passages. It only grows.

Only the few passages whose words are nearest to a question are embedded, when it is asked: to embed every passage
of every reply would take longer than all the rest of a turn.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np

from memory.language.english import clipped
from memory.language.words import terms
from memory.recall.closeness import closeness
from memory.recall.message_index import is_long_reply
from memory.recall.passages import PASSAGE, passages
from memory.recall.query import Query
from memory.recall.term_index import MOST_KEYS, Numbers, TermIndex, bm25
from memory.recall.traits import FIGURE, is_recital
from memory.recall.vocabulary import COMMON
from memory.recall.weights import ELSEWHERE, PASSAGE_CLUES, SLIGHT_DOUBT, WEAK
from memory.records import Hit, Message

LONG = PASSAGE * 3 // 2  # characters of a person's message that a prompt cannot show whole
EMBEDDED = 3  # passages for each question
CANDIDATES = 40
CALL = 120  # characters of a tool call that stand before its result

Cosines = Callable[[Sequence[str]], Numbers]
"""texts -> how near each is to the question."""


@dataclass(frozen=True)
class Passage:
    message: Message
    span: tuple[int, int]
    call: str  # for a tool's result, the call that it answers

    @property
    def text(self) -> str:
        return f"{self.call} {self.message.text[slice(*self.span)]}".lstrip()


class PassageIndex:
    def __init__(self) -> None:
        self.items: list[Passage] = []
        self.tool_results: list[int] = []  # their ids
        self._terms = TermIndex()
        self._rows: dict[int, range] = {}  # a message's id -> its passages
        self._calls: dict[str, str] = {}  # by id, until the result comes
        self._traits = np.zeros((3, 0), np.int64)  # its message's first passage, its question's row, has a figure
        self._tool_characters = 0  # the other texts are counted by `MessageIndex`

    @property
    def size(self) -> int:
        """Bytes, roughly."""
        return 300 * len(self.items) + self._tool_characters + self._terms.size

    def extend(self, messages: Sequence[Message], questions: Sequence[int]) -> None:
        """Take those that need it. `questions` has, for each, the row of the user's message before it, or -1."""
        known, traits = len(self.items), []
        for message, question in zip(messages, questions, strict=True):
            for call in message.tool_calls:
                self._calls[call["id"]] = clipped(replace(message, text="", extra={"tool_calls": [call]}).shown, CALL)
            if message.role == "tool":
                self.tool_results.append(message.id)
                self._tool_characters += len(message.text)
            elif not (is_long_reply(message) or len(message.text) > LONG) or is_recital(message):
                continue
            first, answered = len(self.items), self._calls.pop(message.tool_call_id or "", "")
            self.items += [Passage(message, span, answered) for span in passages(message.text)]
            self._rows[message.id] = range(first, len(self.items))
            traits += [(first, question, bool(FIGURE.search(passage.text))) for passage in self.items[first:]]
        if traits:
            self._terms.extend([terms(passage.text) for passage in self.items[known:]])
            self._traits = np.append(self._traits, np.array(traits, np.int64).T, axis=1)

    def words(self, query: Query) -> Numbers:
        """How near each passage is by its own words, from 0 to 1."""
        index, asked = self._terms, dict.fromkeys(query.terms)
        keys = [(WEAK if t in COMMON else 1.0, find(t)) for t in asked for find in (index.term, index.root)]
        keys += [(1.0, index.phrase(*pair)) for pair in dict.fromkeys(pairwise(query.terms))]
        rarest = sorted((key for key in keys if len(key[1])), key=lambda key: len(key[1]))[:MOST_KEYS]
        return bm25(rarest, index.lengths)

    def with_span(self, hit: Hit, words: Numbers) -> Hit:
        """A long message's hit, with the passage that has most of the question's words, if any has one."""
        row = max(self._rows.get(hit.item.id, ()), key=words.__getitem__, default=None)
        return replace(hit, span=self.items[row].span) if row is not None and words[row] else hit

    def nearest(
        self, query: Query, words: Numbers, questions: Numbers, cosines: Cosines | None, leave_out: Collection[int]
    ) -> tuple[list[Passage], dict[str, Numbers]]:
        """The passages that may answer, and their clues for `weights.CLOSENESS`.

        `questions` says how near each of the user's messages is. A passage that is not embedded has no "meaning".
        """
        message, question, figure = self._traits
        clues = {
            "words": words,
            "its question": np.append(questions, 0)[question],
            "figure": figure * query.wants_figure,
        }
        scores = sum(PASSAGE_CLUES[name] * clue for name, clue in clues.items()) * (words + clues["its question"] > 0.5)
        best = np.argsort(scores, kind="stable")[::-1][: np.count_nonzero(scores)]
        rows = list(islice((row for row in best if self.items[row].message.id not in leave_out), CANDIDATES))
        meaning, has = np.zeros(len(self.items)), {}
        if cosines and rows:
            meaning[rows[:EMBEDDED]] = cosines([self.items[row].text for row in rows[:EMBEDDED]])
        for term in dict.fromkeys(query.terms):
            held = self._terms.holding(self._terms.forms(term, query.foreign))
            has[term] = np.maximum(held, ELSEWHERE * (np.bincount(message, held)[message] > 0))
        # With meaning to tell, a general question is as welcome as a personal one: it is what replies answer.
        close = closeness(query.personal or bool(cosines), has, {}, meaning)
        fits = np.where(query.wants_figure & (figure == 0), SLIGHT_DOUBT, 1)
        return [self.items[row] for row in rows], {name: (fits * clue)[rows] for name, clue in close.items()}
