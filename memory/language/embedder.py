"""Meaning as vectors. MiniLM is the default; any callable from texts to unit rows can take its place."""

from __future__ import annotations

import atexit
import os
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memory.errors import MemLensError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Embedder = Callable[[Sequence[str]], "NDArray[np.float32]"]
"""texts -> one row of unit length for each."""

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # saved vectors and fitted weights hold for these files only
TOKENIZER, WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"
DIMENSIONS = 384
MAX_TOKENS = 256  # as it was trained; the rest of a longer text is found by its words
RETRY_SECONDS = 300
NO_RUNTIME = (
    "MiniLM needs the package onnxruntime, which is not installed: it has no build for some Macs and the newest "
    "Python. Install MemLens under Python 3.13 to get it."
)
RECENT = 64  # texts whose vectors are kept, so that the reading, recall and the index embed a message once


class EmbedderError(MemLensError):
    """Meaning cannot be had just now. The text says why."""


class MiniLM:
    """all-MiniLM-L6-v2 (int8 ONNX, 23 MB), from its hub or from a folder. Making one loads nothing."""

    name = "all-MiniLM-L6-v2"

    def __init__(self, folder: str | Path | None = None) -> None:
        place = None if folder is None else Path(folder).expanduser().absolute()
        self._model = _models.setdefault(place, _Model(place))

    @property
    def ready(self) -> bool:
        return self._model.session is not None

    @property
    def progress(self) -> float:
        """How much of the download has arrived, from 0 to 1."""
        return 1.0 if self.ready else self._model.progress

    @property
    def problem(self) -> str:
        """Why the model cannot be had, in a sentence; empty while all is well."""
        return self._model.problem

    def start(self) -> None:
        """Fetch and load the model in the background."""
        self._model.start()

    def wait(self) -> None:
        """Return once the model is ready or has a problem. A later retry keeps nobody waiting."""
        self.start()
        self._model.tried.wait()

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        import numpy as np

        self._require()
        return np.array([self._model.embed(text) for text in texts], np.float32).reshape(len(texts), DIMENSIONS)

    def in_context(self, words: Sequence[str]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """A sentence's vector, and a row for each of its words that says what the word means there."""
        self._require()
        return self._model.embed_words(words)

    def _require(self) -> None:
        self.wait()
        if not self.ready:
            raise EmbedderError(self.problem)


def ready(embedder: Embedder | None, wait: bool) -> bool:
    """Whether an embedder can be called at once. Asking starts MiniLM's download; `wait` sees it through."""
    if not isinstance(embedder, MiniLM):
        return embedder is not None
    if wait:
        embedder.wait()
    else:
        embedder.start()
    return embedder.ready


def reads(embedder: Embedder, text: str) -> bool:
    """Whether a text's vector means anything. To MiniLM, any two texts in one non-Latin script look alike."""
    if not isinstance(embedder, MiniLM) or text.isascii():
        return True
    letters = [letter for letter in text if letter.isalpha()]
    return 2 * sum(letter < "\u0370" for letter in letters) > len(letters)


class _Model:
    """The one loaded copy that every `MiniLM` of the same folder shares."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.session: Any = None
        self.tokenizer: Any = None
        self.progress = 0.0
        self.problem = ""
        self.recent: dict[int, NDArray[np.float32]] = {}
        self.tried = threading.Event()
        self._next_try = 0.0
        self._starting = threading.Lock()
        self._running = threading.RLock()  # one text at a time bounds the memory that it takes

    def start(self) -> None:
        if self.session is not None:
            return
        with self._starting:
            if time.monotonic() >= self._next_try:
                self._next_try = float("inf")
                threading.Thread(target=self._try_to_load, name="minilm", daemon=True).start()

    def embed(self, text: str) -> NDArray[np.float32]:
        return _unit(self._states(self._ids(text)).mean(axis=0))

    def embed_words(self, words: Sequence[str]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        import numpy as np

        first, last = self._ids("")
        pieces = [self._ids(word)[1:-1] for word in words]
        states = self._states([first, *[id for ids in pieces for id in ids][: MAX_TOKENS - 2], last])
        starts = np.cumsum([1, *map(len, pieces)])[:-1].clip(max=len(states) - 1)  # a word's first piece stands for it
        return _unit(states.mean(axis=0)), _unit(states[starts])

    def _ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text[: MAX_TOKENS * 10].encode("utf-8", "replace").decode("utf-8")).ids)

    def _states(self, ids: list[int]) -> NDArray[np.float32]:
        """One text at a time: int8 scales are set for a whole batch, so company would change a text's vector."""
        import numpy as np

        key = hash(tuple(ids))
        with self._running:
            if key not in self.recent:
                row = np.array([ids], np.int64)
                inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
                self.recent[key] = self.session.run(None, inputs)[0][0]
                if len(self.recent) > RECENT:
                    del self.recent[next(iter(self.recent))]
            return self.recent[key]

    def _try_to_load(self) -> None:
        try:
            if find_spec("onnxruntime") is None:
                raise MemLensError(NO_RUNTIME)
            files = _in_folder(self.folder) if self.folder else self._from_hub()
            # A background thread that is inside onnxruntime when Python exits aborts the process.
            atexit.register(self._running.acquire)
            with self._running:
                self._load(*files)
            self.problem = ""
        except MemLensError as error:
            self.problem = str(error)
        except ImportError as error:  # such as a missing Visual C++ runtime on Windows
            self.problem = f"MiniLM cannot run on this machine: {error}."
        except Exception as error:  # onnxruntime and tokenizers raise plain Exceptions
            place = self.folder or "the Hugging Face cache"
            self.problem = f"The MiniLM files in {place} could not be loaded ({type(error).__name__})."
        self._next_try = time.monotonic() + RETRY_SECONDS
        self.tried.set()

    def _load(self, tokenizer_file: Path, weights_file: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read once, on import
        import onnxruntime
        import tokenizers

        tokenizer: Any = tokenizers.Tokenizer.from_file(str(tokenizer_file))
        if hasattr(tokenizer, "compile"):
            tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(MAX_TOKENS)
            tokenizer = tokenizer.compile()
        else:  # before 1.0, which is what transformers and litellm install
            tokenizer.no_padding()
            tokenizer.enable_truncation(MAX_TOKENS)
        self.tokenizer = tokenizer
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a sentence is too small to share out, and idle workers spin
        self.session = onnxruntime.InferenceSession(str(weights_file), options, ["CPUExecutionProvider"])

    def _from_hub(self) -> tuple[Path, Path]:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        import huggingface_hub as hub

        cached = partial(hub.try_to_load_from_cache, REPOSITORY, revision=REVISION)
        tokenizer, weights = cached(TOKENIZER), cached(WEIGHTS)
        if not (isinstance(tokenizer, str) and isinstance(weights, str)):
            try:
                # A download retries for half a minute. One quick question tells whether there is a network at all.
                hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, WEIGHTS, revision=REVISION), timeout=5)
                tokenizer = hub.hf_hub_download(REPOSITORY, TOKENIZER, revision=REVISION)
                weights = hub.hf_hub_download(REPOSITORY, WEIGHTS, revision=REVISION, tqdm_class=self._progress_bar())
            except Exception as error:
                cause = type(error).__name__
                raise MemLensError(f"MiniLM could not be downloaded from Hugging Face ({cause}).") from error
        return Path(tokenizer), Path(weights)

    def _progress_bar(self) -> Any:
        """The hub's own bar for a terminal, which also keeps `progress` up to date for a page."""
        from huggingface_hub.utils.tqdm import tqdm

        model = self

        class Bar(tqdm):
            def update(self, n: float | None = 1) -> None:
                if self.total:
                    model.progress = min(1.0, model.progress + (n or 0) / self.total)
                super().update(n)

        self.progress = 0.0
        return Bar


_models: dict[Path | None, _Model] = {}


def drop_recent_vectors() -> None:
    for model in list(_models.values()):
        with model._running:
            model.recent.clear()


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    import numpy as np

    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


def _in_folder(folder: Path) -> tuple[Path, Path]:
    """The two files, laid out as on the hub or side by side."""
    weights = folder / WEIGHTS if (folder / WEIGHTS).is_file() else folder / Path(WEIGHTS).name
    for file in (folder / TOKENIZER, weights):
        if not file.is_file():
            raise MemLensError(f"The folder {folder} has no {file.name}: copy it there from {REPOSITORY}.")
    return folder / TOKENIZER, weights
