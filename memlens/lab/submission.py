"""A student's file, run in a process of its own. Its functions are called from here as if they were ours.

That process is sent messages and sends back text. The questions, the budget and the judging stay in this one.
It is no sandbox: the code has the rights of whoever runs it.
"""

import hashlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar

from pydantic import NonNegativeFloat, TypeAdapter, ValidationError

from memlens.lab.exercises import EXERCISES
from memlens.lab.scoring import BUDGETS, Method, Score, score
from memlens.lab.scripts import Script
from memory import Background, Claim, MemLensError, Message, estimate_tokens

T = TypeVar("T")

SECONDS = 10.0  # for all of a submission's own work
START_SECONDS = 120.0  # for Python and the library to load, which is not the student's doing
LONGEST_REPLY = 10_000_000  # bytes
# What Python needs to start, and so no key.
INHERITED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "HOME", "USERPROFILE", "TEMP")

_REPLY = TypeAdapter(tuple[str, Any, NonNegativeFloat])
_TEXT, _NAMES, _FAULTS = TypeAdapter(str), TypeAdapter(list[str]), TypeAdapter(dict[str, str])
_KEPT, _CLAIMS = TypeAdapter(list[tuple[int | None, str]]), TypeAdapter(list[Claim])


class SubmissionError(MemLensError):
    """A student's file failed. The text says where and why."""


def bare_environment() -> dict[str, str]:
    """For a new Python process. A checkout may not be installed, so it is told where this one found its code."""
    folders = [Path(__file__).parents[2], *map(Path, sys.path)]
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return inherited | {"PYTHONPATH": os.pathsep.join(str(folder.absolute()) for folder in folders)}


class Submission:
    def __init__(self, file: Path, seconds: float = SECONDS) -> None:
        self.file, self.seconds = file, seconds
        self.failure = ""  # the first one. It is kept, as the library forgives a summarizer or an extractor
        self.left = START_SECONDS
        self.overspent = 0  # times that the policy returned more than it was allowed

    def __enter__(self) -> Self:
        self._folder = TemporaryDirectory(prefix="memlens-lab-", ignore_cleanup_errors=True)  # for what it writes
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-m", "memlens.lab.worker", str(self.file.absolute()), str(self.seconds)],
            cwd=self._folder.name,
            env=bare_environment() | {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            self.call(_TEXT, "start")
            self.left = self.seconds
            self.functions = self.call(_NAMES, "load")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self._kill()
        with suppress(OSError), self._process:  # which closes the pipes, and waits
            pass
        self._folder.cleanup()

    def _run_out(self) -> None:
        self.left = 0
        self._kill()

    def _kill(self) -> None:
        """With all that it started."""
        if sys.platform == "win32":
            self._process.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def call(self, shape: TypeAdapter[T], order: str, *arguments: object) -> T:
        if not self.failure:
            try:
                self.failure, value, spent = _REPLY.validate_json(self._exchange(pickle.dumps((order, arguments))))
                self.left -= spent
                if not self.failure:
                    return shape.validate_python(value)
            except ValidationError as error:
                problem = error.errors()[0]
                where = f" for {problem['loc'][1]}" if len(problem["loc"]) > 1 else ""
                self.failure = f"It gave back something that cannot be used{where}: {problem['msg']}."
            except SubmissionError as error:
                self.failure = str(error)
        raise SubmissionError(self.failure)

    def _exchange(self, request: bytes) -> bytes:
        assert self._process.stdin and self._process.stdout
        clock, line = threading.Timer(self.left, self._run_out), b""
        clock.start()
        try:
            with suppress(OSError):
                self._process.stdin.write(request)
                self._process.stdin.flush()
                line = self._process.stdout.readline(LONGEST_REPLY)
        finally:
            clock.cancel()
        if self.left <= 0:
            raise SubmissionError(f"It passed the time limit of {self.seconds:g} seconds: look for an endless loop.")
        if len(line) == LONGEST_REPLY:
            raise SubmissionError(f"It gave back over {LONGEST_REPLY // 10**6} MB at once.")
        if not line:
            raise SubmissionError("Its process exited or crashed before it answered.")
        return line

    def policy(self, messages: Sequence[Message], tokens: int) -> list[Message | str]:
        """Only an id and a text come back. Under an id that is not the conversation's, the text is a note."""
        known, kept = {message.id: message for message in messages}, self.call(_KEPT, "policy", list(messages), tokens)
        self.overspent += sum(estimate_tokens(text) for _, text in kept) > tokens
        return [replace(known[id], text=text) if id in known else text for id, text in kept]

    def summarizer(self, summary: str, messages: Sequence[Message], tokens: int) -> str:
        return self.call(_TEXT, "summarizer", summary, list(messages), tokens)

    def extractor(self, message: str, background: Background) -> list[Claim]:
        return self.call(_CLAIMS, "extractor", message, list(background.facts), list(background.messages))

    def method(self, name: str) -> Method:
        if not self.functions:
            raise SubmissionError("It has no function called my_policy, my_summarizer or my_extractor.")
        built_in = "summarize" if "summarizer" in self.functions else "drop"
        policy = self.policy if "policy" in self.functions else built_in
        return Method(name, policy, self.summarizer, self.extractor if "extractor" in self.functions else None)


def version(file: Path) -> bytes:
    """What changes with each save. An editor may take the file away for a moment while it writes."""
    try:
        return hashlib.sha256(file.read_bytes()).digest()
    except OSError:
        return b""


class PolicyFile:
    """A file's `my_policy` as it was last saved, for a live conversation. Each call has the whole time limit."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._version, self._running = b"", ExitStack()
        self._submission: Submission | None = None
        self._lock = threading.Lock()

    def __call__(self, messages: Sequence[Message], tokens: int) -> list[Message | str]:
        with self._lock:
            try:
                submission = self._current()
                if "policy" not in submission.functions:
                    raise SubmissionError("It has no function called my_policy.")
                submission.left = submission.seconds
                return submission.policy(messages, tokens)
            except SubmissionError as error:
                self.close()
                raise SubmissionError(f"{self.file.name} failed. {error}") from None

    def _current(self) -> Submission:
        if (now := version(self.file)) != self._version or not self._submission:
            self.close()
            self._version, self._submission = now, self._running.enter_context(Submission(self.file))
        return self._submission

    def close(self) -> None:
        self._running.close()
        self._submission = None


def score_file(
    name: str, file: Path, scripts: Sequence[Script], budgets: Sequence[int] = BUDGETS, seconds: float = SECONDS
) -> Score:
    try:
        with Submission(file, seconds) as submission:
            scored = score(submission.method(name), scripts, budgets)
    except MemLensError as error:
        return Score(name, error=str(error))
    if submission.failure:
        return Score(name, error=submission.failure)
    remarks = ["It went over the budget, so the oldest that it kept were dropped."] if submission.overspent else []
    if {"policy", "summarizer"} <= set(submission.functions):
        remarks.append("A policy packs the whole conversation, so my_summarizer counts only where my_policy calls it.")
    return replace(scored, remarks=tuple(remarks))


def mark_file(exercise: str, file: Path, seconds: float = SECONDS) -> dict[str, str]:
    """Each of an exercise's promises with its fault, which is empty where it is kept."""
    promises = EXERCISES[exercise].checks
    if not file.is_file():
        return dict.fromkeys(promises, f"There is no {file.name}.")
    try:
        with Submission(file, seconds) as submission:
            faults = submission.call(_FAULTS, "exercise", exercise)
    except SubmissionError as error:
        return dict.fromkeys(promises, str(error))
    return {promise: faults.get(promise, "It was not checked.") for promise in promises}
