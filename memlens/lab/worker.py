"""The process that holds a student's file, and runs its functions for a `Submission`."""

import faulthandler
import json
import os
import pickle
import random
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

from memlens.lab.scripts import decoded
from memory import Claim, Fact, Message
from memory.language import Reading, read

FUNCTIONS = {
    "policy": ("my_policy",),
    "summarizer": ("my_summarizer", "my_summariser"),
    "extractor": ("my_extractor",),
}
POLICY_RETURNS = "my_policy must return a list of messages and notes"
EXTRACTOR_RETURNS = "my_extractor must return a list of Claim"
MOST_CLAIMS = 50  # from one message: the marker must store and search them, on its own time
MOST_MEMORY = 2**30  # bytes


class WrongResult(Exception):
    """The file, or what it returned, is the wrong kind of thing."""


@dataclass(frozen=True)
class Sent:
    """An extractor's `Background`, as it was sent here."""

    message: str
    facts: list[Fact]
    messages: list[Message]

    @property
    def reading(self) -> Reading:
        return read(self.message)


def describe(error: BaseException, file: str) -> str:
    """What went wrong, and on which of the file's own lines."""
    if isinstance(error, WrongResult):
        return str(error)
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename == file:
        lines, text = [error.lineno], error.msg
    where = f" on line {lines[-1]}" if lines and lines[-1] else ""
    if isinstance(error, SystemExit):
        return f"It called exit{where}."
    text = " ".join(text.encode("utf-8", "replace").decode()[:200].split())
    return f"It stopped{where}. {type(error).__name__}{': ' if text else ''}{text}"


def listed(result: Any, kinds: tuple[type, ...], promise: str) -> list[Any]:
    if not isinstance(result, Iterable) or isinstance(result, str | Mapping):
        raise WrongResult(f"{promise}, but it returned {type(result).__name__}.")
    for item in (items := list(result)):
        if not isinstance(item, kinds):
            raise WrongResult(f"{promise}, but its list holds {type(item).__name__}.")
    return items


def kept_by(policy: Callable[..., Any], *arguments: object) -> list[Message | str]:
    """As in the library, a note may also be written as a chat message's dictionary."""
    items = listed(policy(*arguments), (Message, str, Mapping), POLICY_RETURNS)
    notes = (item.get("content", item) if isinstance(item, Mapping) else item for item in items)
    return listed(notes, (Message, str), POLICY_RETURNS)


class Worker:
    """Each public method is an order that a `Submission` can give."""

    def __init__(self, file: str) -> None:
        self._module = sys.modules["submission"] = ModuleType("submission")
        self._module.__file__ = self._file = file
        self._functions: dict[str, Callable[..., Any]] = {}

    def start(self) -> str:
        return "ready"

    def load(self) -> list[str]:
        random.seed(0)
        sys.argv[:] = [self._file]
        sys.path.append(str(Path(self._file).parent))  # last, so that a classmate's `random.py` hides nothing
        names = vars(self._module)
        if "\0" in (source := decoded(Path(self._file).read_bytes())):
            raise WrongResult("It is not plain text: save it from a code editor, as a .py file.")
        exec(compile(source, self._file, "exec"), names)
        self._functions = {part: names[name] for part, its in FUNCTIONS.items() for name in its if name in names}
        return list(self._functions)

    def policy(self, *arguments: object) -> list[tuple[int | None, str]]:
        kept = kept_by(self._functions["policy"], *arguments)
        return [
            (None, one) if isinstance(one, str) else (one.id if isinstance(one.id, int) else None, one.text)
            for one in kept
        ]

    def summarizer(self, *arguments: object) -> str:
        if not isinstance(summary := self._functions["summarizer"](*arguments), str):
            raise WrongResult(f"my_summarizer must return text, but it returned {type(summary).__name__}.")
        return summary

    def extractor(self, message: str, facts: list[Fact], messages: list[Message]) -> list[dict[str, Any]]:
        claims = listed(
            self._functions["extractor"](message, Sent(message, facts, messages)), (Claim,), EXTRACTOR_RETURNS
        )
        if len(claims) > MOST_CLAIMS:
            raise WrongResult(
                f"my_extractor took {len(claims):,} claims from one message, and the limit is {MOST_CLAIMS}."
            )
        return [asdict(claim) for claim in claims]

    def exercise(self, name: str) -> dict[str, str]:
        from memlens.lab.exercises import EXERCISES

        return EXERCISES[name].faults(vars(self._module))


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Take standard input and output for ourselves, so that the file's `print` and `input` cannot disturb them."""
    pipes, nowhere = (os.dup(0), os.dup(1)), os.open(os.devnull, os.O_RDWR)

    def silence(*descriptors: int) -> None:
        for descriptor in descriptors:
            os.dup2(nowhere, descriptor)

    silence(0, 1)
    if sys.platform != "win32":
        import resource

        os.register_at_fork(after_in_child=lambda: silence(*pipes))  # or a fork would answer too
        with suppress(ValueError, OSError):  # macOS takes no such limit
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    return os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb")


def main(file: str, seconds: str) -> None:
    (requests, replies), worker = _private_pipes(), Worker(file)
    while requests.peek(1):  # type: ignore[attr-defined]
        order, arguments = pickle.load(requests)
        faulthandler.dump_traceback_later(float(seconds) + 5, exit=True)  # should nobody be left to stop it
        began = time.monotonic()  # timed here, so that the marker's work on other files is not charged to this one
        try:
            reply = json.dumps(["", getattr(worker, order)(*arguments), time.monotonic() - began])
        except BaseException as error:
            reply = json.dumps([describe(error, file), None, 0])
        faulthandler.cancel_dump_traceback_later()
        replies.write(reply.encode() + b"\n")
        replies.flush()
    os._exit(0)  # without waiting for any thread that the file started


if __name__ == "__main__":
    main(*sys.argv[1:])
