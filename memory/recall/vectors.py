"""The vectors of one user's facts or messages: in memory to search, and in the database to spare a restart."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, select, text

from memory.batches import Call, Rows, Statement
from memory.language.embedder import Embedder, EmbedderError
from memory.recall.term_index import Numbers
from memory.records import Fact, Message
from memory.rows import END, id_of
from memory.schema import vectors

Matrix = NDArray[np.float32]

BATCH = 16
STORED = np.dtype("<f2")  # half the bytes, and the ranking does not notice
_PROBES = ("A quick brown fox jumps over the lazy dog.", "I live by the sea, and my name is 7 letters long")

_THEIRS = vectors.c.user_id == id_of("user"), vectors.c.kind == bindparam("of")
_SINCE = Statement(
    select(vectors.c.item_id, vectors.c.vector).where(
        *_THEIRS, vectors.c.embedder == bindparam("by"), vectors.c.item_id >= id_of("first")
    )
)
_DELETE_OTHERS = Statement(vectors.delete().where(*_THEIRS, vectors.c.embedder != bindparam("by")))
_INSERT = Statement(
    text(
        "INSERT INTO vectors (user_id, embedder, kind, item_id, vector) VALUES (:user, :by, :of, :item, :vector)"
        " ON CONFLICT DO NOTHING"
    )
)


class Encoder:
    """An embedder that has been tried. Its vectors are filed under its `name`."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder, self.dimensions = embedder, -1
        probes = self(_PROBES)
        self.dimensions = probes.shape[1]
        # Names can be missing or the same, so its output counts too.
        name = getattr(embedder, "name", None) or getattr(embedder, "__qualname__", type(embedder).__name__)
        self.name = f"{name} {hashlib.sha256(probes.tobytes()).hexdigest()[:12]}"

    def __call__(self, texts: Sequence[str]) -> Matrix:
        """Unit rows, rounded as the database rounds them, so that a restart changes no score."""
        try:
            rows = np.asarray(self._embedder(texts), np.float32).reshape(len(texts), self.dimensions)
        except Exception as error:  # a caller's embedder can fail in any way, and words still work
            raise EmbedderError(f"The embedder failed ({type(error).__name__}).") from error
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        return np.asarray(np.nan_to_num(rows / np.maximum(lengths, 1e-12)).astype(STORED), np.float32)


def cosines(rows: Matrix, question: Matrix) -> Numbers:
    # einsum, as BLAS would start threads of its own and add in an order that depends on them.
    return np.asarray(np.einsum("ij,j->i", rows, question), np.float64).clip(0, 1)


class Vectors:
    """A row for each of `items`, a list that its owner keeps adding to. One that is not `wanted` stays zero."""

    def __init__(
        self,
        user: int,
        kind: Literal["fact", "message"],
        items: Sequence[Fact | Message],
        wanted: Callable[[int], bool] = lambda row: True,
    ) -> None:
        self._whose, self._items, self._wanted = {"user": user, "of": kind}, items, wanted
        self._matrix = np.zeros((0, 0), np.float32)
        self._done = 0  # the items before this one have been looked up in the database
        self._any_stored = False
        self._unsaved: list[int] = []
        self.missing: dict[int, None] = {}  # rows to embed, in order

    @property
    def size(self) -> int:
        return self._matrix.nbytes

    def asking(self, embedder: str, unread: int = END) -> Call:
        """The query for the vectors of the new items, and of any that are yet to be read, from the id `unread` on."""
        first = min([unread, *(item.id for item in self._items[self._done :])])
        return _SINCE(**self._whose, by=embedder, first=first)

    def take(self, stored: Rows, dimensions: int) -> None:
        """Make room for the new items, and take whichever of their vectors that query found."""
        count = len(self._items)
        if count > len(self._matrix):
            grown = np.zeros((count + count // 8, dimensions), np.float32)
            grown[: self._done] = self._matrix[: self._done].reshape(self._done, dimensions)
            self._matrix = grown
        new = {self._items[row].id: row for row in range(self._done, count) if self._wanted(row)}
        for item_id, vector in stored:
            if item_id in new and len(vector) == dimensions * STORED.itemsize:
                self._matrix[new.pop(item_id)] = np.frombuffer(vector, STORED)
                self._any_stored = True
        self.missing |= dict.fromkeys(new.values())
        self._done = count

    def next_batch(self) -> dict[int, str]:
        return {row: self._items[row].text for row in islice(self.missing, BATCH)}

    def put(self, rows: Sequence[int], embedded: Matrix) -> None:
        for row, vector in zip(rows, embedded, strict=True):
            if row in self.missing:
                self._matrix[row] = vector
                self._unsaved.append(row)
                del self.missing[row]

    def cosines(self, question: Matrix) -> Numbers:
        return cosines(self._matrix[: self._done], question) if self._done else np.zeros(0)

    def saving(self, embedder: str) -> list[Call]:
        """The statements that store what was embedded here since they were last asked for."""
        rows, self._unsaved, whose = self._unsaved, [], self._whose | {"by": embedder}
        calls = [
            _INSERT(**whose, item=self._items[row].id, vector=self._matrix[row].astype(STORED).tobytes())
            for row in rows
        ]
        if calls and not self._any_stored:  # so any that are stored are an earlier embedder's
            calls.append(_DELETE_OTHERS(**whose))
            self._any_stored = True
        return calls
