"""The vectors of one user's facts or messages: in memory to search, and in the database to spare a restart."""

import hashlib
from collections import deque
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from memory import schema
from memory.database import Database
from memory.language.embedder import Embedder
from memory.records import Fact, Message

BATCH = 8
STORED = np.dtype("<f2")  # half the bytes, and the ranking does not notice
_PROBES = ("A quick brown fox jumps over the lazy dog.", "I live by the sea, and my name is 7 letters long")


def embed(embedder: Embedder, texts: Sequence[str]) -> NDArray[np.float32]:
    """Unit rows, rounded as the database rounds them, so that a restart changes no score."""
    rows = np.asarray(embedder(texts), np.float32).reshape(len(texts), -1)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(np.nan_to_num(rows / np.maximum(lengths, 1e-12)).astype(STORED), np.float32)


def identify(embedder: Embedder) -> str:
    """What an embedder's vectors are filed under. Names can be missing or the same, so its output counts too."""
    name = getattr(embedder, "name", None) or getattr(embedder, "__qualname__", type(embedder).__name__)
    return f"{name} {hashlib.sha256(embed(embedder, _PROBES).tobytes()).hexdigest()[:12]}"


class Vectors:
    """A row for each of `items`, a list that its owner keeps adding to."""

    def __init__(self, user: int, kind: Literal["fact", "message"], items: Sequence[Fact | Message]) -> None:
        self._user, self._kind, self._items = user, kind, items
        self._matrix = np.zeros((0, 0), np.float32)
        self._done = 0  # the items before this one have been looked up in the database
        self.missing: deque[int] = deque()  # rows to embed
        self.unsaved: deque[int] = deque()

    @property
    def size(self) -> int:
        return self._matrix.nbytes

    def load(self, database: Database, embedder: str, dimensions: int) -> None:
        """Make room for new items, and take whichever of their vectors are stored."""
        count = len(self._items)
        new = {self._items[row].id: row for row in range(self._done, count)}
        if not new:
            return
        if count > len(self._matrix):
            grown = np.zeros((count + count // 4, dimensions), np.float32)
            grown[: self._done] = self._matrix[: self._done].reshape(self._done, dimensions)
            self._matrix = grown
        stored = schema.vectors.c
        wanted = select(stored.item_id, stored.vector).where(
            stored.user_id == self._user,
            stored.embedder == embedder,
            stored.kind == self._kind,
            stored.item_id >= min(new),
        )
        with database.read() as sql:
            for item_id, vector in sql.execute(wanted):
                if item_id in new and len(vector) == dimensions * STORED.itemsize:
                    self._matrix[new.pop(item_id)] = np.frombuffer(vector, STORED)
        self.missing.extend(new.values())
        self._done = count

    def embed_some(self, embedder: Embedder) -> None:
        rows = [self.missing[place] for place in range(min(BATCH, len(self.missing)))]
        self._matrix[rows] = embed(embedder, [self._items[row].text for row in rows])
        self.unsaved.extend(self.missing.popleft() for _ in rows)

    def cosines(self, question: NDArray[np.float32]) -> NDArray[np.float64]:
        if not self._done:
            return np.zeros(0)
        # einsum, as BLAS would start threads of its own and add in an order that depends on them.
        return np.asarray(np.einsum("ij,j->i", self._matrix[: self._done], question), np.float64).clip(0, 1)

    def save(self, database: Database, sql: Connection, embedder: str) -> None:
        """Store what was embedded here, unless its text has been forgotten or erased meanwhile."""
        rows = [self.unsaved.popleft() for _ in range(len(self.unsaved))]
        if not rows:
            return
        table = (schema.facts if self._kind == "fact" else schema.messages).c
        oldest = min(self._items[row].id for row in rows)
        texts = select(table.id, table.text).where(table.user_id == self._user, table.id >= oldest)
        standing = {(item_id, text) for item_id, text in sql.execute(texts)}
        shared = {"user_id": self._user, "embedder": embedder, "kind": self._kind}
        values = [
            shared | {"item_id": self._items[row].id, "vector": self._matrix[row].astype(STORED).tobytes()}
            for row in rows
            if (self._items[row].id, self._items[row].text) in standing
        ]
        if 0 in rows:  # even the oldest had no vector, so any that are stored are an earlier embedder's
            stored = schema.vectors.c
            theirs = stored.user_id == self._user, stored.kind == self._kind, stored.embedder != embedder
            sql.execute(schema.vectors.delete().where(*theirs))
        if values:
            sql.execute(database.insert(schema.vectors).on_conflict_do_nothing(), values)
