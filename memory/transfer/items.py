"""One item of another program's history, as OpenAI-style messages. Programs differ mostly in their names for things."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from memory.checks import check_time

Item = Mapping[str, Any]

ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "gpt", "bot", "chatbot"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
    **dict.fromkeys(("system", "developer"), "system"),
}
ROLE_KEYS = ("role", "sender", "author", "from", "speaker", "type", "kind")
CONTENT_KEYS = ("content", "blocks", "parts", "text", "value", "message", "refusal")
TIME_KEYS = ("at", "timestamp", "created_at", "createdAt", "create_time", "created", "datetime", "date", "time")
WRAPPERS = ("kwargs", "data", "message")  # what holds the message itself
SIDE_KEYS = ("additional_kwargs", "metadata", "response_metadata")  # where a time or a call may stand
TEXTS = ("", "text", "input_text", "output_text", "refusal", "audio_transcription")
CALLS = ("function_call", "custom_tool_call", "tool_call", "tool_use")
RESULTS = ("function_call_output", "custom_tool_call_output", "tool_result")
ATTACHMENTS = ("image_url", "input_audio", "file")  # as Chat Completions takes them


class Skip(StrEnum):
    """Why an item is not kept."""

    NO_MESSAGE = "not a message"
    EMPTY = "no content"
    INSTRUCTIONS = "system instructions"
    ROLE = "unknown role"
    UNPAIRED = "tool call or result without the other"
    HIDDEN = "hidden step"
    BRANCH = "edited or regenerated"


def first(layers: Iterable[Item], keys: Sequence[str]) -> Any:
    """The first value that any of these keys has."""
    for layer in layers:
        for key in keys:
            if (value := layer.get(key)) not in (None, "", [], {}):
                return value
    return None


def is_pair(item: object) -> bool:
    """LangChain's short form: ["human", "Hello"]."""
    return isinstance(item, list) and len(item) == 2 and isinstance(item[0], str) and _role(item[0]) in ROLES


def unwrap(item: Any) -> list[Item]:
    """An item's message, and then what was wrapped round it. Empty if it cannot be one."""
    if isinstance(item, str) and item.startswith("{"):  # a store of strings, such as Redis
        with suppress(ValueError, RecursionError):
            item = json.loads(item)
    if is_pair(item):
        return [{"role": item[0], "content": item[1]}]
    if not isinstance(item, dict):
        return []
    if "lc" in item and isinstance(item.get("id"), list) and item["id"]:  # `dumpd` names the class
        item = {**item, "type": item["id"][-1]}
    return [*(item[key] for key in WRAPPERS if isinstance(item.get(key), dict)), item]


def messages_in(layers: Sequence[Item]) -> list[dict[str, Any]] | Skip:
    """What an unwrapped item says. It is several messages where results of tools come inside a user's."""
    if not layers:
        return Skip.NO_MESSAGE
    if _kind(layers[0]) in CALLS:
        return [{"role": "assistant", "content": None, "tool_calls": [_call(layers[0])]}]
    if _kind(layers[0]) in RESULTS:
        return [_result(layers[0])]
    named = (_role(layer[key]) for key in ROLE_KEYS for layer in layers if key in layer)
    role = next((ROLES[name] for name in named if name in ROLES), None)
    if role is None:
        return Skip.ROLE if first(layers, ("role",)) else Skip.NO_MESSAGE
    if role == "system":
        return Skip.INSTRUCTIONS
    content = first(layers, CONTENT_KEYS)
    if role == "tool":
        return [_result({"tool_call_id": first(_with_sides(layers), ("tool_call_id",)), "content": content})]

    parts = _parts(content)
    said = [_result(part) for part in parts if _kind(part) in RESULTS]
    message: dict[str, Any] = {"role": role, "content": _content(parts)}
    if role == "assistant":
        calls = [part for part in parts if _kind(part) in CALLS]
        calls = _parts(first(_with_sides(layers), ("tool_calls",))) or calls
        message |= {"tool_calls": [_call(call) for call in calls]} if calls else {}
    if message["content"] or "tool_calls" in message:
        said.append(message)
    return said or Skip.EMPTY


def time_in(layers: Sequence[Item]) -> Any:
    """An item's time, as it is written."""
    return first(_with_sides(layers), TIME_KEYS)


def as_time(written: object) -> datetime | None:
    """From ISO 8601, or from seconds or their thousandths since 1970. None for the rest: 01/02/2024 is two days."""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(written, str) and ("-" in written or len(written) == 8):
            return check_time(datetime.fromisoformat(written.strip().upper().replace(" UTC", "Z")))
        if isinstance(written, str | int | float) and 1e8 < (seconds := float(written)) < 1e19:
            while seconds > 1e11:
                seconds /= 1000
            return datetime.fromtimestamp(seconds, UTC)
    return None


def _with_sides(layers: Sequence[Item]) -> list[Item]:
    return [*layers, *(layer[key] for layer in layers for key in SIDE_KEYS if isinstance(layer.get(key), dict))]


def _role(name: object) -> str:
    """ "Human", "HumanMessageChunk" and "MessageRole.USER" are all names of a role."""
    if isinstance(name, dict):
        name = name.get("role")
    if not isinstance(name, str):
        return ""
    return name.strip().lower().rpartition(".")[2].removesuffix("chunk").removesuffix("message")


def _kind(part: Item) -> str:
    return str(part.get("type") or part.get("block_type") or part.get("content_type") or "").lower()


def _parts(content: Any) -> list[Item]:
    """Content as a list of parts, be it text, one part or many."""
    if isinstance(content, dict) and isinstance(content.get("parts"), list):
        content = content["parts"]
    given = content if isinstance(content, list) else [content]
    return [part if isinstance(part, dict) else {"text": str(part)} for part in given if type(part) in _PART_TYPES]


_PART_TYPES = (dict, str, int, float)


def _words(part: Item) -> str:
    text = first([part], ("text", "refusal", "content")) if _kind(part) in TEXTS and not part.get("thought") else None
    if isinstance(text, dict):  # the Assistants API
        text = text.get("value")
    return text if isinstance(text, str) and text.strip() else ""


def _content(parts: Sequence[Item]) -> str | list[Item] | None:
    """Plain text, unless there is a picture, a sound or a file that a model could be sent again."""
    kept: list[Item] = []
    for part in parts:
        kind = _kind(part)
        if words := _words(part):
            kept.append({"type": "text", "text": words})
        elif kind in ATTACHMENTS and isinstance(part.get(kind), dict):
            kept.append({"type": kind, kind: part[kind]})
        elif kind in ("image_url", "input_image") and isinstance(part.get("image_url"), str):
            kept.append({"type": "image_url", "image_url": {"url": part["image_url"]}})
    if all("text" in part for part in kept):
        return "\n".join(part["text"] for part in kept) or None
    return kept


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _call(call: Item) -> dict[str, Any]:
    layers = [*_parts(call.get("function")), call]
    function = {
        "name": str(first(layers, ("name", "tool_name")) or "tool"),
        "arguments": _as_text(first(layers, ("arguments", "args", "input", "tool_kwargs")) or {}),
    }
    return {"id": str(first([call], ("call_id", "tool_call_id", "id"))), "type": "function", "function": function}


def _result(result: Item) -> dict[str, Any]:
    output = first([result], ("output", "content"))
    words = "\n".join(filter(None, map(_words, _parts(output)))) or ("" if output is None else _as_text(output))
    call = first([result], ("call_id", "tool_call_id", "tool_use_id"))
    return {"role": "tool", "tool_call_id": str(call or ""), "content": words}
