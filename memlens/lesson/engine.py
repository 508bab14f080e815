"""The `answer` that the lesson passes to its code: an app's built-in engine, which keeps each turn for the page."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from memlens.turn import Answer, App, Request
from memory import Context, Embedder, Part
from memory.language import read

A = TypeVar("A", bound=Answer, covariant=True)


@dataclass(frozen=True)
class Exchange(Generic[A]):
    message: str
    context: Context
    prompt: tuple[Part, ...]
    answer: A

    @property
    def reply(self) -> str:
        return self.answer.reply


@dataclass
class Recorder(Generic[A]):
    app: App[A]
    embedder: Embedder | None = None
    exchanges: list[Exchange[A]] = field(default_factory=list)

    def __call__(self, context: Context, message: str) -> str:
        request = Request(message, context, reading=read(message, self.embedder))
        answer = self.app.answer(request)
        self.exchanges.append(Exchange(message, context, request.prompt(self.app.instructions), answer))
        return answer.reply
