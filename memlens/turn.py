"""One turn, for all three apps: read the message, load the context, let the app answer, save the exchange."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, ClassVar, Generic, TypeVar

from memlens.answers import pin_for, recollect
from memlens.models.client import Model
from memlens.models.records import Call, ModelError, part
from memlens.models.remembering import model_claims, model_summarizer
from memory import (
    Claim,
    Context,
    Conversation,
    Forgetting,
    InputError,
    MemLensError,
    Message,
    Part,
    Pin,
    Policy,
    Receipt,
    Saved,
    StorageError,
    as_messages,
    summarize,
)
from memory.language import Reading, Sentence, clear_caches, read, without_private

MAX_MESSAGE = 20_000  # characters

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What an app made of a message. Only `reply` is saved; each app adds its own working."""

    reply: str
    forget: Forgetting | None = None
    stays: tuple[Claim, ...] = ()  # what is kept of the facts that go
    wants: tuple[Sentence, ...] = ()  # clauses that only asked for something today: no fact is taken from them

    def fields(self) -> dict[str, Any]:
        """The app's own keys in a line of `memlens replay`."""
        return {}


A = TypeVar("A", bound=Answer, covariant=True)
B = TypeVar("B", bound=Answer)


@dataclass
class Request:
    """All that an app may read to answer. Both engines get the same, so what is not in here is forgotten."""

    message: str
    context: Context
    model: Model | None = None
    on_text: Callable[[str], None] = lambda text: None  # hears the whole reply so far, as it streams
    on_event: Callable[[object], None] = lambda event: None  # hears an app's steps, such as tool calls
    notes: list[str] = field(default_factory=list)
    reading: Reading = field(default_factory=lambda: Reading(""))  # if none is given, the message is read by its words
    at: datetime = field(default_factory=lambda: datetime.now().astimezone())
    taken_over: list[str] = field(default_factory=list)  # steps where the model failed

    def __post_init__(self) -> None:
        if self.reading.text != self.message:
            self.reading = read(self.message)

    def recollect(self) -> str | None:
        """The reply to a question about the user, from their facts. None if the message is no such question."""
        return recollect(self.reading, self.context, self.at)

    def prompt(self, instructions: str) -> tuple[Part, ...]:
        return part("instructions", "system", instructions), *self.context.parts, part("message", "user", self.message)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def step(self, name: str, by_model: Callable[[Model], T], built_in: Callable[[], T]) -> T:
        """Do one step that needs language: by the model if there is one and it works, else the built-in way."""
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
    answers: ClassVar[tuple[str, ...]] = ("recalls",)  # the acts for which the facts that they bear on are pinned

    @abstractmethod
    def answer(self, request: Request) -> A: ...

    @abstractmethod
    def examples(self) -> list[str]:
        """Messages to click on an empty page, in an order that makes a conversation."""

    def command(self, reading: Reading, chat: Conversation) -> A | None:
        """Answer an order about the memory itself, which must see the store and not just the prompt."""
        return None

    def pin(self, message: str) -> Pin | None:
        """Which further facts this message needs in the prompt, whatever their score."""
        return None

    def summarize(self, summary: str, messages: Sequence[Message], tokens: int) -> str:
        return summarize(summary, messages, tokens)


@dataclass(frozen=True)
class Turn(Generic[A]):
    answer: A
    reading: Reading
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


def load_context(app: App[A], chat: Conversation, message: str | Reading, **options: Any) -> Context:
    """What memory would put back for this message. It writes nothing."""
    reading = chat.read(message) if isinstance(message, str) else message
    asked, needed = pin_for(reading, *app.answers), app.pin(reading.text)
    return chat.context(
        reading.text,
        pin=lambda fact: asked(fact) or bool(needed and needed(fact)),
        summarizer=app.summarize,
        old_messages=app.recalls_messages,
        **options,
    )


def take_turn(
    app: App[A],
    chat: Conversation,
    message: str,
    model: Model | Callable[[], Model | None] | None = None,  # a function is called only if a model is needed
    on_text: Callable[[str], None] = lambda text: None,
    on_event: Callable[[object], None] = lambda event: None,
    notes: Sequence[str] = (),
    *,
    at: datetime | None = None,  # now, in the user's time zone
    policy: Policy | None = None,
    admit: Callable[[], None] = lambda: None,  # raises to refuse a turn; an order to forget is never refused
    on_saved: Callable[[Turn[A]], None] = lambda turn: None,  # hears the turn as soon as its exchange is safe
) -> Turn[A]:
    check_message(message)
    reading = chat.read(message)
    obeyed = app.command(reading, chat)
    if obeyed:  # it gets no context, or its own receipt would repeat what was forgotten
        budget = chat.options.budget
        context, model = Context(budget, receipt=Receipt(budget=budget)), None
    else:
        admit()
        context, model = load_context(app, chat, reading, policy=policy), model() if callable(model) else model
    request = Request(message, context, model, on_text, on_event, [*notes, *context.notes], reading)
    request.at = at or request.at
    answer = obeyed or app.answer(request)

    kept, reply = without_private(message, reading), without_private(answer.reply, reading)
    request.reading = lasting = replace(reading, sentences=tuple(s for s in reading.sentences if s not in answer.wants))
    saved = chat.append(
        kept, reply, claims=answer.stays or None, reading=lasting, context=context, at=request.at, forget=answer.forget
    )
    if answer.forget or kept != message:  # neither the receipt nor a cache may keep what the store does not
        request.message = saved.message.text
        request.reading = reading = chat.read(request.message)
        clear_caches()
    on_saved(_turn(app, request, reading, answer, saved))
    return _turn(app, request, reading, answer, _with_the_model(app, chat, request, saved) if model else saved)


def _with_the_model(app: App[A], chat: Conversation, request: Request, saved: Saved) -> Saved:
    """What a model adds once the exchange is safe: further facts, and a summary in its own words."""

    def fold(summary: str, messages: Sequence[Message], tokens: int) -> str:
        return request.step(
            "summary",
            lambda model: model_summarizer(model)(summary, messages, tokens),
            lambda: app.summarize(summary, messages, tokens),
        )

    claims: list[Claim] = request.step(
        "facts", lambda model: model_claims(model, request.reading, chat.user.facts()), list
    )
    try:
        learnt = chat.learn(saved.message, lambda message, background: claims) if claims else Saved()
        folded = chat.summarize(fold) if app.free_summary else Saved()
    except StorageError as error:
        return replace(saved, notes=(*saved.notes, f"The exchange is saved, but not what the model added. {error}"))
    return replace(
        saved,
        facts=saved.facts + learnt.facts,
        replaced=saved.replaced + learnt.replaced,
        summary=folded.summary or saved.summary,
        notes=saved.notes + folded.notes,
    )


def _turn(app: App[B], request: Request, reading: Reading, answer: B, saved: Saved) -> Turn[B]:
    model, taken_over = request.model, tuple(dict.fromkeys(request.taken_over))
    calls = tuple(model.calls) if model else ()
    notes = [*request.notes, *[call.warning for call in calls if call.warning][:1], *saved.notes]
    notes += [f"The built-in engine took over: {', '.join(taken_over)}."] * bool(taken_over)
    prompt, name = request.prompt(app.instructions), model.name if model else None
    return Turn(answer, reading, request.context, prompt, saved, tuple(notes), name, calls, taken_over)
