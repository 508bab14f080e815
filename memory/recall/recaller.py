"""What the store calls. It keeps an index for each recent user, and decides whether meaning can be had."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import bindparam, func, select

from memory import schema
from memory.errors import StorageError
from memory.language.embedder import Embedder, MiniLM, reads, ready
from memory.recall.weights import CUTOFF, FAINT
from memory.records import Fact, Hit

if TYPE_CHECKING:  # numpy and the word tables load with the first question, not with `import memory`
    import numpy as np
    from numpy.typing import NDArray

    from memory.database import Database
    from memory.recall.user_index import UserIndex
    from memory.recall.vectors import Vectors

CACHE_BYTES = 100_000_000  # for all users; 10,000 messages take about 40 MB
SHORT_BACKLOG = 100  # texts that are embedded on the spot even when nobody may be kept waiting
BY_WORDS = "Recall went by words alone."

_NEWEST = select(func.max(schema.messages.c.id)).where(schema.messages.c.user_id == bindparam("user"))
_STATE = select(schema.users.c.revision, _NEWEST.scalar_subquery()).where(schema.users.c.id == bindparam("user"))


@dataclass(frozen=True)
class Ranking:
    hits: tuple[Hit, ...] = ()  # the relevant ones first, then those that are replaced or under the cut-off
    cutoff: float = CUTOFF
    by_meaning: bool = False
    notes: tuple[str, ...] = ()  # why meaning was wanted and not used


class _NoMeaning(Exception):
    """Meaning cannot be used for this question. The text says why."""


class Recaller:
    def __init__(self, database: Database, embedder: Embedder | None, wait: bool = True) -> None:
        self._database, self._embedder, self._wait = database, embedder, wait
        self._embedder_id = ""
        self._indexes: OrderedDict[tuple[int, tuple[tuple[int, int], ...]], UserIndex] = OrderedDict()
        self._lock = threading.Lock()
        self._one_backlog_at_a_time = threading.Lock()

    def rank(
        self,
        user: int,
        query: str,
        facts: Sequence[Fact],
        k: int = 10,
        *,
        messages: bool = True,
        meaning: bool = True,
        leave_out: Collection[int] = (),
        unseen: Sequence[tuple[int, int]] = (),
    ) -> Ranking:
        """The best `k` of these facts (replaced ones too) and of the user's messages. It writes nothing.

        Messages in `leave_out` are not offered. Those in an `unseen` range of ids (after, through] count for
        nothing at all, so the ranking is what it would be had they never been said.
        """
        found = self._search(user, query, facts, k, messages, meaning, frozenset(leave_out), tuple(unseen))
        return Ranking(found.hits[:k], CUTOFF, found.by_meaning, found.notes)

    def recall(self, user: int, query: str, facts: Sequence[Fact], k: int) -> list[Hit]:
        """A search: the best `k` that still hold. Near misses of the cut-off come last, marked as not relevant."""
        found = self._search(user, query, facts, k, True, True, (), ())
        self.save(user)
        return [hit for hit in found.hits if not hit.replaced and hit.score >= FAINT][:k]

    def save(self, user: int) -> None:
        """Store the vectors that wait in memory. They are only a cache, so failing to is no error."""
        with self._lock:
            indexes = [index for index in self._indexes.values() if index.user == user]
        if waiting := [vectors for index in indexes for vectors in index.vectors if vectors.unsaved]:
            with suppress(StorageError), self._database.write() as sql:
                # Holding the user's row keeps a forgetting from slipping in between the check and the insert.
                sql.execute(select(schema.users.c.id).where(schema.users.c.id == user).with_for_update())
                for vectors in waiting:
                    vectors.save(self._database, sql, self._embedder_id)

    def drop(self, user: int) -> None:
        """Let go of a user's text at once. Other processes do so when they next see the user's revision."""
        with self._lock:
            for key in [key for key in self._indexes if key[0] == user]:
                del self._indexes[key]

    def close(self) -> None:
        with self._lock:
            self._indexes.clear()

    def _search(
        self,
        user: int,
        query: str,
        facts: Sequence[Fact],
        k: int,
        messages: bool,
        meaning: bool,
        leave_out: Collection[int],
        unseen: tuple[tuple[int, int], ...],
    ) -> Ranking:
        from memory.recall.question import read_question

        question = read_question(query)
        index, newest = self._index(user, unseen)
        if index is None or question.small_talk or k < 1:
            return Ranking()
        vector, notes = None, []
        with index.lock:
            index.facts.rows(facts)
            if messages:
                index.catch_up(self._database, newest)
                query = index.messages.as_said(query)
            messages = messages and any(message.id not in leave_out for message in index.messages.items)
            if meaning and self._embedder is not None and (facts or messages):
                try:
                    vector = self._meaning(self._embedder, query, index, index.vectors[: 1 + messages])
                except _NoMeaning as why:
                    notes.append(f"{why} {BY_WORDS}")
            hits = index.hits(question, vector, facts, k, messages, leave_out)
        self._trim()
        return Ranking(tuple(hits), CUTOFF, vector is not None, tuple(notes))

    def _index(self, user: int, unseen: tuple[tuple[int, int], ...]) -> tuple[UserIndex | None, int]:
        """The user's index, begun afresh if any process has changed their old rows; and their newest message."""
        from memory.recall.user_index import UserIndex

        with self._database.read() as sql:
            revision, newest = sql.execute(_STATE, {"user": user}).first() or (None, None)
        with self._lock:
            index = self._indexes.get((user, unseen))
        if revision is None or (index and index.revision != revision):
            self.drop(user)
        if revision is None:
            return None, 0
        if index is None or index.revision != revision:
            index = UserIndex(user, revision, unseen)
        with self._lock:
            self._indexes[user, unseen] = index
            self._indexes.move_to_end((user, unseen))
        return index, newest or 0

    def _trim(self) -> None:
        """Let the longest unused indexes go. The one in use stays, however large."""
        with self._lock:
            size = sum(index.size for index in self._indexes.values())
            while size > CACHE_BYTES and len(self._indexes) > 1:
                size -= self._indexes.popitem(last=False)[1].size

    def _meaning(
        self, embedder: Embedder, query: str, index: UserIndex, needed: Sequence[Vectors]
    ) -> NDArray[np.float32] | None:
        """The question's vector, once all that it will be compared with has one too."""
        from memory.recall.vectors import embed, identify

        if not reads(embedder, query):
            return None
        if not ready(embedder, self._wait) and isinstance(embedder, MiniLM):
            arrived = f" ({embedder.progress:.0%} downloaded)" if embedder.progress else ""
            raise _NoMeaning(embedder.problem or f"MiniLM is still loading{arrived}.")
        if not index.embedding:
            try:
                self._embedder_id = self._embedder_id or identify(embedder)
                vector: NDArray[np.float32] = embed(embedder, [query])[0]
                for vectors in needed:
                    vectors.load(self._database, self._embedder_id, len(vector))
                if self._wait or sum(len(vectors.missing) for vectors in needed) <= SHORT_BACKLOG:
                    for vectors in needed:
                        while vectors.missing:
                            vectors.embed_some(embedder)
                    return vector
            except StorageError:
                raise
            except Exception as error:  # a caller's embedder can fail in any way, and words still work
                raise _NoMeaning(f"The embedder failed ({type(error).__name__}).") from error
            index.embedding = True
            threading.Thread(target=self._clear_backlog, args=(embedder, index), name="embed", daemon=True).start()
        left = sum(len(vectors.missing) for vectors in index.vectors)
        raise _NoMeaning(f"Older texts are still being read for meaning ({left:,} to go).")

    def _clear_backlog(self, embedder: Embedder, index: UserIndex) -> None:
        # After a failure the next question meets it too, and says so.
        with self._one_backlog_at_a_time, suppress(Exception):
            for vectors in index.vectors:
                while vectors.missing and self._holds(index):
                    vectors.embed_some(embedder)
        index.embedding = False

    def _holds(self, index: UserIndex) -> bool:
        with self._lock:
            return index in self._indexes.values()
