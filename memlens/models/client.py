"""A language model for the length of one turn."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from memlens.models.cutting import cut_warning
from memlens.models.failures import Failure
from memlens.models.parameters import OPENAI_URL, Parameters
from memlens.models.records import Call, ModelError, Move, Round, Tool, ToolCall, part
from memlens.models.wire import Chat, Exchange, Json, Responses
from memory import Part

MAX_TOOL_CALLS = 12  # in one move
PAUSES = (0.2, 0.6)  # seconds before each retry, unless the server asks for more
LONGEST_PAUSE = 10

_THINKING = re.compile(r"\s*<think>.*?(</think>|\Z)", re.DOTALL)

T = TypeVar("T")
Shape = TypeVar("Shape", bound=BaseModel)
OnText = Callable[[str], None]


@dataclass
class _Ask:
    """One call on its way. Its parts and its exchange are those of the latest attempt."""

    parts: tuple[Part, ...]
    on_text: OnText | None = None
    shape: type[BaseModel] | None = None
    tools: Sequence[Tool] = ()
    rounds: Sequence[Round] = ()
    exchange: Exchange = field(default_factory=Chat)


class Model:
    """OpenAI or a compatible server. All calls share one deadline, which starts with the first, and raise ModelError.

    It reads nothing from the environment: with no `base_url` it calls OpenAI, and with no key it sends a dummy.
    """

    def __init__(self, name: str, api_key: str | None, base_url: str | None = None, seconds: float = 60) -> None:
        self.name = name
        self.calls: list[Call] = []
        self._key = (api_key or "").strip() or "no-key"
        self._url = (base_url or "").strip() or OPENAI_URL
        self._seconds = seconds
        self._deadline: float | None = None
        self._parameters = Parameters(name, self._url)
        self._cancelled = threading.Event()
        self._given_up = ""
        if not re.fullmatch(r"[!-~]{1,1000}", self._key):
            self._given_up = "The API key holds a space or a character that no key has: paste it again."

    def cancel(self) -> None:
        """From any thread: drop the request that is running, and fail it and every later call."""
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def write(self, step: str, parts: Sequence[Part], on_text: OnText | None = None) -> str:
        """Free text. `on_text` hears all of it so far, on the caller's thread."""
        return self._call(step, _Ask(tuple(parts), on_text), _text)

    def fill(self, step: str, parts: Sequence[Part], shape: type[Shape]) -> Shape:
        """An instance of `shape`, by structured output."""
        return self._call(step, _Ask(tuple(parts), shape=shape), lambda move: _parsed(_text(move), shape))

    def move(
        self,
        step: str,
        parts: Sequence[Part],
        tools: Sequence[Tool],
        rounds: Sequence[Round],
        must_answer: bool = False,
        on_text: OnText | None = None,
    ) -> Move:
        """The next step of a tool loop. With `must_answer` no tool is offered, as not all servers obey tool_choice."""

        def checked(move: Move) -> Move:
            if must_answer or not move.tool_calls:
                return Move(_text(move), ())
            if len(move.tool_calls) > MAX_TOOL_CALLS:
                raise ModelError(f"The model asked for more than {MAX_TOOL_CALLS} tools at once.")
            return move

        return self._call(step, _Ask(tuple(parts), on_text, tools=() if must_answer else tools, rounds=rounds), checked)

    def _call(self, step: str, ask: _Ask, read: Callable[[Move], T]) -> T:
        started, output, problem = time.monotonic(), "", ""
        try:
            move = self._cleaned(self._persist(ask))
            output = _shown(move)
            result = read(move)
            if ask.on_text and move.text:
                ask.on_text(move.text)
            return result
        except ModelError as error:
            problem = str(error)
        finally:
            tokens_in, tokens_out = (count if isinstance(count, int) else None for count in ask.exchange.usage)
            sent, seconds = (*ask.parts, *_round_parts(ask.rounds)), time.monotonic() - started
            warning = cut_warning(sent, ask.tools, tokens_in, ask.exchange.from_ollama)
            self.calls.append(Call(step, sent, output, problem, seconds, tokens_in, tokens_out, warning))
        raise ModelError(problem)

    def _persist(self, ask: _Ask) -> Move:
        """Ask until there is a reply, or until neither waiting nor other parameters can help."""
        if self._given_up:
            raise ModelError(self._given_up)
        from memlens.models.transport import Server

        deadline = self._deadline = self._deadline or time.monotonic() + self._seconds
        server, pauses = Server(self._url, self._key), list(PAUSES)

        def over() -> bool:
            return self.cancelled or time.monotonic() >= deadline

        while not over():
            body = self._request(ask)
            try:
                return server.ask(ask.exchange, body, over, self._listener(ask.on_text))
            except TimeoutError:
                break
            except Failure as failure:
                if self._parameters.adapt(failure, body, first_move=bool(ask.tools and not ask.rounds)):
                    continue
                pause = max(failure.retry_in, pauses.pop(0)) if failure.retry_in is not None and pauses else None
                if pause is None or pause > min(LONGEST_PAUSE, deadline - time.monotonic()):
                    self._given_up = str(failure) if failure.lasting else ""
                    raise
                self._cancelled.wait(pause)
        late = f"The model did not finish within this turn's {self._seconds:g} seconds."
        self._given_up = "You stopped the model." if self.cancelled else late
        raise ModelError(self._given_up)

    def _request(self, ask: _Ask) -> Json:
        from memlens.models.transport import strict_schema

        parameters, stream = self._parameters, ask.on_text is not None
        if parameters.by_responses and (ask.tools or ask.rounds):
            ask.exchange, options = Responses(), parameters.for_responses(stream)
        else:
            ask.exchange, options = Chat(), parameters.for_chat(stream)
        if ask.shape:
            schema = strict_schema(ask.shape)
            named = {"name": re.sub(r"[^A-Za-z0-9]", "", ask.shape.__name__), "strict": True, "schema": schema}
            text = f"Answer with one JSON object that fits this schema, and nothing else: {json.dumps(schema)}"
            in_words = part("instructions", "system", text)
            if "response_format" not in parameters.left_out:
                options["response_format"] = {"type": "json_schema", "json_schema": named}
            elif in_words not in ask.parts:
                ask.parts = in_words, *ask.parts
        return {"model": self.name, **ask.exchange.request(ask.parts, ask.tools, ask.rounds), **options}

    def _listener(self, on_text: OnText | None) -> OnText:
        def hear(text: str) -> None:
            shown = self._clean(text)
            if on_text and shown and self._key[:8] not in shown[-len(self._key) :]:  # a key may be half written
                on_text(shown)

        return hear

    def _cleaned(self, move: Move) -> Move:
        calls = (ToolCall(call.id, self._clean(call.name), self._clean(call.arguments)) for call in move.tool_calls)
        return replace(move, text=self._clean(move.text), tool_calls=tuple(calls))

    def _clean(self, text: str) -> str:
        """Text that can be shown and saved: no reasoning aloud, nothing a database refuses, and no key."""
        if thinking := _THINKING.match(text):
            text = text[thinking.end() :]
        text = text.replace("\0", "").encode("utf-8", "replace").decode().strip()
        return text.replace(self._key, "[key]") if len(self._key) >= 12 else text  # "ollama" is a word, not a secret


def _text(move: Move) -> str:
    if not move.text:
        raise ModelError("The model's reply was empty.")
    return move.text


def _parsed(text: str, shape: type[Shape]) -> Shape:
    try:
        return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])  # without fences or chatter
    except ValidationError:
        raise ModelError("The model's reply was not the JSON that it was asked for.") from None


def _shown(move: Move) -> str:
    return "\n".join([move.text, *(f"{call.name}({call.arguments})" for call in move.tool_calls)]).strip()


def _round_parts(rounds: Sequence[Round]) -> Iterator[Part]:
    for past in rounds:
        for role, text in [("assistant", _shown(past.move)), *(("tool", result) for result in past.results)]:
            yield part("data", role, text)
