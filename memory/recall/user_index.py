"""All that recall holds in memory for one user, and how it keeps up with the database."""

import threading
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np
from sqlalchemy import select

from memory.batches import Statement
from memory.database import Database
from memory.discretion import Screen
from memory.recall.clues import Clues
from memory.recall.fact_index import FactIndex
from memory.recall.merging import Merger
from memory.recall.message_index import MessageIndex
from memory.recall.passage_index import PassageIndex
from memory.recall.query import Query
from memory.recall.ranking import rank_facts, rank_messages, rank_passages
from memory.recall.term_index import Numbers
from memory.recall.vectors import Encoder, Matrix, Vectors, cosines
from memory.records import Fact, Hit, Message
from memory.rows import END, as_message, id_of, newest
from memory.schema import messages, users

_STATE = Statement(select(users.c.revision, newest(messages, users.c.id)).where(users.c.id == id_of("user")))
_SINCE = Statement(
    select(messages).where(messages.c.user_id == id_of("user"), messages.c.id >= id_of("first")).order_by(messages.c.id)
)


class UserIndex:
    """Good for one revision of the user's rows: new rows are added to it, and a changed row ends it."""

    def __init__(self, user: int, revision: int, unseen: Sequence[tuple[int, int]] = ()) -> None:
        self.user, self.revision, self._unseen = user, revision, unseen
        self.lock = threading.Lock()
        self.facts, self.messages, self.passages = FactIndex(), MessageIndex(), PassageIndex()
        self.fact_vectors = Vectors(user, "fact", self.facts.items)
        self.message_vectors = Vectors(user, "message", self.messages.items, partial(_has_text, self.messages))
        self.in_background = False  # a thread is embedding its backlog
        self._passage_vectors: dict[str, Matrix] = {}  # of those that came near a question; they are not stored
        self._last_asked: dict[int, int] = {}  # a conversation's id -> the row of the user's latest message in it
        self._read_through = 0
        self._screen = Screen()

    @property
    def vectors(self) -> tuple[Vectors, Vectors]:
        return self.fact_vectors, self.message_vectors

    @property
    def missing(self) -> int:
        """How many texts wait to be embedded."""
        return sum(len(vectors.missing) for vectors in self.vectors)

    @property
    def size(self) -> int:
        """Bytes, roughly."""
        parts = (self.facts, self.messages, self.passages, *self.vectors)
        return 15_000 + 2500 * len(self._passage_vectors) + sum(part.size for part in parts)

    def catch_up(self, database: Database, encoder: Encoder | None, old_messages: bool = True) -> bool:
        """Read the new messages and their stored vectors, in one round trip. False if this index is outdated."""
        first = self._read_through + 1 if old_messages else END
        calls = [_STATE(user=self.user), _SINCE(user=self.user, first=first)]
        if encoder:
            calls += self.fact_vectors.asking(encoder.name), self.message_vectors.asking(encoder.name, first)
        state, rows, *stored = database.fetch(*calls)
        revision, newest_id = state[0] if state else (None, 0)
        stands = revision == self.revision and newest_id >= self._read_through  # a restored backup goes back in time
        self.extend([as_message(row) for row in rows if not any(a < row.id <= b for a, b in self._unseen)])
        self._read_through = rows[-1].id if rows else self._read_through
        if encoder:
            for vectors, found in zip(self.vectors, stored, strict=True):
                vectors.take(found, encoder.dimensions)
        return stands

    def extend(self, said: Sequence[Message]) -> None:
        """Instructions are not recalled, and tool traffic does not part a question from its answer."""
        said = [message for message in self._screen.passed(said) if message.role in ("user", "assistant", "tool")]
        talk, questions = list[Message](), []
        for message in said:
            questions.append(-1 if message.role == "user" else self._last_asked.get(message.conversation_id, -1))
            if message.role == "user":
                self._last_asked[message.conversation_id] = len(self.messages.items) + len(talk)
            if message.role == "user" or (message.role == "assistant" and message.text):
                talk.append(message)
        self.messages.extend(talk)
        self.passages.extend(said, questions)

    def offers_nothing(self, leave_out: Collection[int]) -> bool:
        ids = chain((message.id for message in self.messages.items), self.passages.tool_results)
        return all(id in leave_out for id in ids)

    def hits(
        self, query: Query, facts: Sequence[Fact], k: int, encoder: Encoder | None, leave_out: Collection[int] | None
    ) -> list[Hit]:
        """`leave_out=None` leaves out every message. With an encoder, the texts that have no vector get one first."""
        with_messages = leave_out is not None and not self.offers_nothing(leave_out)
        to_facts = to_messages = to_passages = None
        if encoder:
            for vectors in self.vectors[: 1 + with_messages]:
                while batch := vectors.next_batch():
                    vectors.put(list(batch), encoder(list(batch.values())))
            question = encoder([self.messages.as_said(query.text)])[0]
            to_facts, to_messages = (vectors.cosines(question) for vectors in self.vectors)
            to_passages = partial(self._cosines, encoder, question)

        of_messages: Iterator[Hit] = iter(())
        of_passages: Iterator[Hit] = iter(())
        if with_messages and self.messages.items:
            clues = Clues(query, self.messages, to_messages)
            of_messages = rank_messages(clues, self.messages, bool(encoder), leave_out or ())
        if with_messages and self.passages.items:
            words, questions = self.passages.words(query), clues.of_own_words() if self.messages.items else np.zeros(0)
            nearest = self.passages.nearest(query, words, questions, to_passages, leave_out or ())
            of_passages = rank_passages(*nearest, len(self.messages.items) or 1, bool(encoder))
            of_messages = (self.passages.with_span(hit, words) for hit in of_messages)
        of_facts = rank_facts(query, self.facts, facts, to_facts)
        return Merger(query, self.facts, facts).merge(of_facts, of_messages, of_passages, k)

    def _cosines(self, encoder: Encoder, question: Matrix, texts: Sequence[str]) -> Numbers:
        if new := [text for text in texts if text not in self._passage_vectors]:
            self._passage_vectors.update(zip(new, encoder(new), strict=True))
        return cosines(np.array([self._passage_vectors[text] for text in texts]), question)


def _has_text(index: MessageIndex, row: int) -> bool:
    return bool(index.trust[row] and index.items[row].text)
