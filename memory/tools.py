"""An agent's messages: reading OpenAI-style ones, and keeping each tool call together with its results."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, get_args

from memory.checks import check_text, storable
from memory.errors import InputError
from memory.records import Message, Role

MAX_EXTRA = 30_000_000  # characters of JSON beside a message's words: room for a large picture


def from_dict(given: Any, at: datetime) -> Message:
    """An OpenAI-style message, ready to save. Its ids are 0 until then."""
    if isinstance(given, Message):
        given = given.as_dict()
    elif hasattr(given, "model_dump"):  # as the SDK returns it
        given = given.model_dump(mode="json", exclude_unset=True)
    if not isinstance(given, Mapping):
        raise InputError(f"A message must be a dictionary with a role, not {type(given).__name__}.")
    role, content = given.get("role", ""), given.get("content")
    if role not in get_args(Role):
        raise InputError(f"A message's role must be one of {', '.join(get_args(Role))}, not {role!r}.")
    if not (content is None or isinstance(content, str) or _are_objects(content)):
        raise InputError("A message's content must be text, a list of parts or None.")
    calls = given.get("tool_calls") or []
    if not _are_objects(calls) or not all(map(_is_call, calls)):
        raise InputError("A message's tool_calls must be a list of objects, each with an id and a function.")
    if role == "tool" and not isinstance(given.get("tool_call_id"), str):
        raise InputError("A tool's result must name its call in tool_call_id.")

    text = check_text(words_of(content), "message", may_be_empty=True)
    if given.keys() == {"role", "content"} and isinstance(content, str):
        return Message(0, 0, role, text, at)
    in_columns = ("role", "content") if text and isinstance(content, str) else ("role",)
    try:
        rest = {key: value for key, value in given.items() if key not in in_columns}
        extra = json.dumps(rest, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"A message may hold only what JSON can ({error}).") from None
    if len(extra) > MAX_EXTRA:
        raise InputError(f"A message's parts have {len(extra):,} characters, and the limit is {MAX_EXTRA:,}.")
    name = given.get("name")
    speaker = " ".join(storable(name).split())[:64] if isinstance(name, str) else ""  # it starts a line of a prompt
    return Message(0, 0, role, text, at, speaker or None, json.loads(storable(extra)))


def _are_objects(items: object) -> bool:
    return isinstance(items, list | tuple) and all(isinstance(item, dict) for item in items)


def _is_call(call: Mapping[str, Any]) -> bool:
    return isinstance(call.get("id"), str) and isinstance(call.get("function") or call.get("custom") or {}, dict)


def words_of(content: Any) -> str:
    """The text in a message's content, be that a string, parts or nothing."""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content or () if isinstance(part.get("text"), str))


def attachments(message: Message) -> int:
    """How many pictures, sounds and files it holds."""
    parts = (message.extra and message.extra.get("content")) or ()
    return sum(any(kind in str(part.get("type")) for kind in ("image", "audio", "file")) for part in parts)


def reworded(message: Message, text: str) -> Message:
    """A message with other words as its whole content."""
    if not message.extra or not text:
        return replace(message, text=text)
    return replace(message, text=text, extra={key: v for key, v in message.extra.items() if key != "content"})


def is_traffic(message: Message) -> bool:
    return message.role == "tool" or bool(message.tool_calls)


def steps_of(messages: Sequence[Message]) -> list[list[Message]]:
    """Messages in the groups that must not be parted: calls with their results. Any other message stands alone."""
    steps: list[list[Message]] = []
    waiting: dict[str | None, list[Message]] = {}  # some models use an id again, so a result is the latest call's
    for message in messages:
        if message.role == "tool" and message.tool_call_id in waiting:
            waiting.pop(message.tool_call_id).append(message)
        else:
            steps.append([message])
            waiting |= {call["id"]: steps[-1] for call in message.tool_calls}
    return steps


def unpaired(messages: Sequence[Message], *, may_wait: bool = False) -> set[int]:
    """The ids of calls that lack a result and results that lack a call. A model refuses a prompt with either.

    With `may_wait`, the results of the calls at the very end are yet to come.
    """
    found: set[int] = set()
    last_said = max((message.id for message in messages if not is_traffic(message)), default=0)
    for first, *results in steps_of(messages):
        lacking = len(results) < len({call["id"] for call in first.tool_calls})
        if first.role == "tool" or (lacking and not (may_wait and first.id > last_said)):
            found |= {first.id, *(result.id for result in results)}
    return found
