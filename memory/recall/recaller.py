"""What the store calls. It keeps an index for each recent user, and decides whether meaning can be had."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import select

from memory.batches import COMMIT, Call, Statement, together
from memory.errors import StorageError
from memory.language.embedder import Embedder, EmbedderError, MiniLM, reads, ready
from memory.recall.weights import CUTOFF, FAINT
from memory.records import Fact, Hit, Progress
from memory.rows import id_of
from memory.schema import users

if TYPE_CHECKING:  # numpy and the word tables load with the first question, not with `import memory`
    from memory.database import Database
    from memory.recall.user_index import UserIndex
    from memory.recall.vectors import Encoder
    from memory.snapshots import UserSnapshot

CACHE_BYTES = 60_000_000  # for all users; 10,000 messages take about 28 MB
SHORT_BACKLOG = 100  # texts that are embedded on the spot even when nobody may be kept waiting
SAVE_EVERY = 500  # texts of a backlog
BY_WORDS = "Recall went by words alone."

Unseen = tuple[tuple[int, int], ...]

# Locking the user's row keeps a forgetting from slipping in between the check of the revision and the insert.
_REVISION = Statement(select(users.c.revision).where(users.c.id == id_of("user")).with_for_update())


@dataclass(frozen=True)
class Ranking:
    hits: tuple[Hit, ...] = ()  # the relevant ones first, then those that are replaced or under the cut-off
    cutoff: float = CUTOFF
    by_meaning: bool = False
    notes: tuple[str, ...] = ()  # why meaning was wanted and not used


class Recaller:
    def __init__(self, database: Database, embedder: Embedder | None, wait: bool = True) -> None:
        self._database, self._embedder, self._wait = database, embedder, wait
        self._encoder: Encoder | None = None
        self._indexes: OrderedDict[tuple[int, Unseen], UserIndex] = OrderedDict()
        self._lock = threading.Lock()
        self._one_backlog_at_a_time = threading.Lock()

    def rank(
        self,
        known: UserSnapshot,
        question: str,
        k: int = 10,
        *,
        facts: Sequence[Fact] | None = None,
        messages: bool = True,
        tools: bool = True,
        meaning: bool = True,
        replaced: bool = True,
        leave_out: Collection[int] = (),
        unseen: Unseen = (),
    ) -> Ranking:
        """The best `k` of the user's facts and messages. It takes one round trip, and writes nothing.

        Messages in `leave_out` are not offered. Those in an `unseen` range of ids (after, through] count for
        nothing at all, so the ranking is what it would be had they never been said.
        """
        from memory.recall.query import read_query

        query, facts = read_query(question), known.facts if facts is None else facts
        if query.small_talk or k < 1 or not (facts or (messages and known.said)):
            return Ranking()
        encoder, why = self._ready(self._wait) if meaning else (None, "")
        if self._embedder and not reads(self._embedder, question):
            encoder, why = None, ""
        with self._caught_up(known, facts, unseen, messages, encoder) as index:
            left_out = {*leave_out, *(() if tools else index.passages.tool_results)} if messages else None
            if not facts and index.offers_nothing(left_out or ()):
                return Ranking()
            waiting = index.missing if messages else len(index.fact_vectors.missing)
            if encoder and not self._wait and waiting > SHORT_BACKLOG:
                self._start_backlog(index)
                encoder, why = None, f"Older texts are still being read for meaning ({index.missing:,} to go)."
            try:
                hits = index.hits(query, facts, k, encoder, left_out)
            except EmbedderError as error:
                hits, encoder, why = index.hits(query, facts, k, None, left_out), None, str(error)
        best = tuple(hit for hit in hits if replaced or not hit.replaced)[:k]
        return Ranking(best, CUTOFF, bool(encoder), (f"{why} {BY_WORDS}",) if why else ())

    def recall(self, known: UserSnapshot, question: str, k: int) -> list[Hit]:
        """A search: the best `k` that still hold. Near misses of the cut-off come last, marked as not relevant."""
        hits = self.rank(known, question, k, replaced=False).hits
        if index := self._indexes.get((known.user, ())):
            self._save(index)
        return [hit for hit in hits if hit.score >= FAINT]

    def prepare(self, known: UserSnapshot, progress: Progress | None = None) -> None:
        """Index the user's texts, then embed and store those with no vector: now, or in the background."""
        if not (known.facts or known.said):
            return
        encoder, why = self._ready(self._wait)
        with self._caught_up(known, known.facts, (), True, encoder) as index:
            if not self._wait and (index.missing or why):
                self._start_backlog(index)
        if self._wait and encoder:
            self._clear_backlog(index, encoder, progress)

    def saving(self, known: UserSnapshot) -> list[Call]:
        """The statements that store new vectors, for a transaction that holds this user's turn to write."""
        with self._lock:
            indexes = [i for i in self._indexes.values() if (i.user, i.revision) == (known.user, known.revision)]
        return [call for index in indexes for call in self._saving(index, wait=False)]

    def drop(self, user: int) -> None:
        """Let go of a user's text at once. Other processes do so when they next see the user's revision."""
        with self._lock:
            for key in [key for key in self._indexes if key[0] == user]:
                del self._indexes[key]

    def close(self) -> None:
        with self._lock:
            self._indexes.clear()

    # The indexes

    @contextmanager
    def _caught_up(
        self, known: UserSnapshot, facts: Sequence[Fact], unseen: Unseen, messages: bool, encoder: Encoder | None
    ) -> Iterator[UserIndex]:
        """The user's index, locked. It is begun afresh if any process has changed their old rows."""
        from memory.recall.user_index import UserIndex

        for last_try in (False, True):
            with self._lock:
                index = self._indexes.pop((known.user, unseen), None)
                if index is None or index.revision != known.revision:
                    index = UserIndex(known.user, known.revision, unseen)
                self._indexes[known.user, unseen] = index
            with index.lock:
                index.facts.rows(facts)
                if not (stands := index.catch_up(self._database, encoder, messages)):
                    self.drop(known.user)  # if `known` is itself outdated, the next index serves this question only
                if stands or last_try:
                    yield index
                    break
        self._trim()

    def _holds(self, index: UserIndex) -> bool:
        with self._lock:
            return index in self._indexes.values()

    def _trim(self) -> None:
        """Let the longest unused indexes go. The one in use stays, however large."""
        with self._lock:
            size = sum(index.size for index in self._indexes.values())
            while size > CACHE_BYTES and len(self._indexes) > 1:
                size -= self._indexes.popitem(last=False)[1].size

    # Meaning

    def _ready(self, wait: bool) -> tuple[Encoder | None, str]:
        """The embedder, if it can be used now; or else why not."""
        from memory.recall.vectors import Encoder

        embedder = self._embedder
        if embedder is None:
            return None, ""
        if not ready(embedder, wait) and isinstance(embedder, MiniLM):
            arrived = f" ({embedder.progress:.0%} downloaded)" if embedder.progress else ""
            return None, embedder.problem or f"MiniLM is still loading{arrived}."
        try:
            self._encoder = self._encoder or Encoder(embedder)
        except EmbedderError as error:
            return None, str(error)
        return self._encoder, ""

    def _start_backlog(self, index: UserIndex) -> None:
        """The caller holds the index's lock."""

        def work() -> None:
            with self._one_backlog_at_a_time, suppress(StorageError):
                if (encoder := self._ready(wait=True)[0]) and self._holds(index):
                    with index.lock:  # the embedder may have been loading when the messages were read
                        if not index.catch_up(self._database, encoder):
                            self.drop(index.user)
                    self._clear_backlog(index, encoder)
            index.in_background = False

        if not index.in_background:
            index.in_background = True
            threading.Thread(target=work, name="embed", daemon=True).start()

    def _clear_backlog(self, index: UserIndex, encoder: Encoder, progress: Progress | None = None) -> None:
        """Questions can be asked meanwhile, and a kill loses little: vectors are stored as they are made."""
        done = saved = 0
        with suppress(EmbedderError):  # the next question meets it too, and says so
            for vectors in index.vectors:
                while self._holds(index):
                    with index.lock:
                        batch = vectors.next_batch()
                    if not batch:
                        break
                    embedded = encoder(list(batch.values()))
                    with index.lock:
                        vectors.put(list(batch), embedded)
                    done += len(batch)
                    if done - saved >= SAVE_EVERY:
                        saved = done
                        self._save(index)
                    if progress:
                        progress(done, done + index.missing)
        if self._holds(index):
            self._save(index)

    def _saving(self, index: UserIndex, wait: bool) -> list[Call]:
        """With `wait=False`, none if the index is busy: a writer must not stand waiting for an embedder."""
        if not (self._encoder and index.lock.acquire(wait)):
            return []
        try:
            return [call for vectors in index.vectors for call in vectors.saving(self._encoder.name)]
        finally:
            index.lock.release()

    def _save(self, index: UserIndex) -> None:
        """Vectors are only a cache, so failing to store them is no error."""
        if calls := self._saving(index, wait=True):
            with suppress(StorageError), self._database.begin(_REVISION(user=index.user), flush=False) as (sql, rows):
                if rows == [[(index.revision,)]]:
                    together(sql, *calls, COMMIT)
