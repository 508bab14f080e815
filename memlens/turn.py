"""One turn, for all three apps: load the context, let the app answer, save the exchange."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from memlens.models.client import Model
from memlens.models.records import Call, ModelError, part
from memlens.models.remembering import model_extractor, model_summarizer
from memory import (
    Background,
    Claim,
    Context,
    Conversation,
    Forgetting,
    InputError,
    MemLensError,
    Message,
    Part,
    Pin,
    Saved,
    as_messages,
    extract_facts,
    summarize,
)

MAX_MESSAGE = 20_000  # characters

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What an app made of a message. Only `reply` is saved; each app adds its own working."""

    reply: str
    forget: Forgetting | None = None

    def fields(self) -> dict[str, Any]:
        """The app's own keys in a line of `memlens replay`."""
        return {}


A = TypeVar("A", bound=Answer, covariant=True)


@dataclass
class Request:
    """All that an app may read to answer. Both engines get the same, so what is not in here is forgotten."""

    message: str
    context: Context
    model: Model | None = None
    on_text: Callable[[str], None] = lambda text: None  # hears the whole reply so far, as it streams
    on_event: Callable[[object], None] = lambda event: None  # hears an app's steps, such as tool calls
    notes: list[str] = field(default_factory=list)
    taken_over: list[str] = field(default_factory=list)  # steps where the model failed

    def prompt(self, instructions: str) -> tuple[Part, ...]:
        return part("instructions", "system", instructions), *self.context.parts, part("message", "user", self.message)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def step(self, name: str, by_model: Callable[[Model], T], built_in: Callable[[], T]) -> T:
        """Do one step that needs language: by the model if there is one and it works, else by rules."""
        if self.model:
            try:
                return by_model(self.model)
            except ModelError as error:
                self.note(str(error))
                self.taken_over.append(name)
        return built_in()


class App(ABC, Generic[A]):
    name: ClassVar[str]  # what its conversations are kept under
    instructions: str
    recalls_messages: ClassVar[bool] = False  # facts serve every app; old messages would mislead some
    free_summary: ClassVar[bool] = False  # a model may word it; otherwise it holds state that `summarize` reads back

    @abstractmethod
    def answer(self, request: Request) -> A: ...

    @abstractmethod
    def examples(self) -> list[str]:
        """Messages to click on an empty page, in an order that makes a conversation."""

    def command(self, message: str, chat: Conversation) -> A | None:
        """Answer an order about the memory itself, which must see the store and not just the prompt."""
        return None

    def pin(self, message: str) -> Pin | None:
        """Which facts this message needs in the prompt, whatever their score."""
        return None

    def summarize(self, summary: str, messages: Sequence[Message], tokens: int) -> str:
        return summarize(summary, messages, tokens)


@dataclass(frozen=True)
class Turn(Generic[A]):
    answer: A
    context: Context
    prompt: tuple[Part, ...]
    saved: Saved
    notes: tuple[str, ...]
    model: str | None  # its name; None when the turn was offered to no model
    calls: tuple[Call, ...]
    taken_over: tuple[str, ...]  # the steps that the built-in engine did in its place

    @property
    def by_model(self) -> bool:
        """Whether a model had a part in the reply, and not just in the saving of it."""
        return any(not call.error and call.step not in ("facts", "summary", *self.taken_over) for call in self.calls)

    @property
    def reply(self) -> str:
        return self.saved.reply.text

    def fields(self) -> dict[str, Any]:
        return {
            "reply": self.reply,
            "notes": list(self.notes),
            "engine": self.model or "built-in",
            "prompt": {"messages": as_messages(self.prompt), "tokens": sum(part.tokens for part in self.prompt)},
            "remembered": [fact.text for fact in self.saved.facts],
            "recalled": [hit.text for hit in self.context.recalled],
            **self.answer.fields(),
        }


def check_message(message: str) -> None:
    if not message.strip():
        raise InputError("The message is empty: type something first.")
    if len(message) > MAX_MESSAGE:
        raise InputError(f"The message has {len(message):,} characters, and the limit is {MAX_MESSAGE:,}.")


def explain(error: Exception) -> str:
    """Why a turn failed, for the user. A bug of ours goes to the log, and must not end everyone's conversation."""
    if isinstance(error, MemLensError):
        return str(error)
    logging.getLogger(__name__).error("A turn failed", exc_info=error)
    return "MemLens failed on this message, through a fault of its own. The log has the details."


def load_context(app: App[A], chat: Conversation, message: str, **options: Any) -> Context:
    """What memory would put back for this message. It writes nothing."""
    return chat.context(
        message, pin=app.pin(message), summarizer=app.summarize, old_messages=app.recalls_messages, **options
    )


def take_turn(
    app: App[A],
    chat: Conversation,
    message: str,
    model: Model | None = None,
    on_text: Callable[[str], None] = lambda text: None,
    on_event: Callable[[object], None] = lambda event: None,
    notes: Sequence[str] = (),
) -> Turn[A]:
    check_message(message)
    obeyed = app.command(message, chat)
    # An order to forget gets no context, or its own receipt would repeat what was forgotten.
    context = Context(budget=chat.options.budget) if obeyed else load_context(app, chat, message)
    request = Request(message, context, None if obeyed else model, on_text, on_event, [*notes, *context.notes])
    answer = obeyed or app.answer(request)

    def extract(text: str, background: Background) -> Sequence[Claim]:
        return request.step(
            "facts", lambda model: model_extractor(model)(text, background), lambda: extract_facts(text, background)
        )

    def fold(summary: str, messages: Sequence[Message], tokens: int) -> str:
        return request.step(
            "summary",
            lambda model: model_summarizer(model)(summary, messages, tokens),
            lambda: app.summarize(summary, messages, tokens),
        )

    summarizer = fold if app.free_summary else app.summarize
    saved = chat.append(message, answer.reply, extractor=extract, summarizer=summarizer, forget=answer.forget)
    if obeyed:
        request.message = saved.message.text
    if request.taken_over:
        request.note(f"The built-in engine took over: {', '.join(dict.fromkeys(request.taken_over))}.")
    return Turn(
        answer,
        context,
        request.prompt(app.instructions),
        saved,
        (*request.notes, *saved.notes),
        request.model.name if request.model else None,
        tuple(model.calls) if model else (),
        tuple(request.taken_over),
    )
