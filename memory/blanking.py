"""Blanking a message, with its content parts, its calls' arguments and its metadata, so that it can still be sent."""

import json
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from memory import phrases, tools
from memory.checks import storable
from memory.mentions import Mentions
from memory.records import FORGOTTEN, Message

Blanker = Callable[[str, str], str]  # (a text, the key that it stands under in JSON) -> what is left of it

_STRUCTURE = ("id", "type", "tool_call_id", "call_id", "role", "status")  # keys that pair and sort; nobody said them
_PICTURE = re.compile(r"data:\S+;base64,")


def blanker(mentions: Mentions, near: str, told: Collection[int], shown: Collection[int] = ()) -> Blanker:
    def blank(text: str, key: str) -> str:
        if key and text.isdigit():  # only its key tells what a bare number counts
            found = mentions.find(text, f"user {key}")
        else:
            found = mentions.find(text, f"user {key}" if key else near, told, shown)
        return phrases.blank(text, [span for span, _ in found])

    return blank


def blank_message(message: Message, blank: Blanker) -> Message:
    extra = message.extra and _blank_json(message.extra, blank)
    if extra and extra.get("content"):
        text = tools.words_of(extra["content"])
    else:
        text = _blank_json(message.text, blank) if message.role == "tool" else blank(message.text, "")
    return replace(message, text=text, name=message.name and blank(message.name, "name"), extra=extra)


def blank_summary(text: str, blank: Blanker) -> str:
    """An app may keep its state there as lines of JSON."""
    lines = text.split("\n")
    return "\n".join(_blank_json(line, blank) for line in lines) if "{" in text else blank(text, "")


def _blank_json(value: Any, blank: Blanker, key: str = "") -> Any:
    """The same JSON, still valid, with every string and number in it blanked. So is JSON inside a string."""
    if isinstance(value, list):
        return [_blank_json(item, blank, key) for item in value]
    if isinstance(value, dict):
        spared = (*_STRUCTURE, "name") if key in ("function", "custom") else _STRUCTURE
        return {k: v if k in spared and isinstance(v, str) else _blank_json(v, blank, k) for k, v in value.items()}
    if value is None or isinstance(value, bool) or _PICTURE.match(str(value)):
        return value
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            inner = json.loads(value)
            blanked = _blank_data(inner, blank)
            return value if blanked == inner else storable(json.dumps(blanked, ensure_ascii=False))
    text = blank(str(value), key if key not in ("text", "content") else "")
    return value if text == str(value) else text


def _blank_data(value: Any, blank: Blanker, key: str = "") -> Any:
    """A tool's own JSON, in which any key or value may be the user's."""
    if isinstance(value, dict):
        return {blank(k, ""): _blank_data(v, blank, k) for k, v in value.items()}
    if isinstance(value, list):
        return [_blank_data(item, blank, key) for item in value]
    return _blank_json(value, blank, key)


def blank_whole(message: Message) -> Message:
    """Nothing is left but what keeps a call together with its results."""
    extra: dict[str, Any] = {"tool_call_id": message.tool_call_id} if message.tool_call_id else {}
    for call in message.tool_calls:
        function = {"name": (call.get("function") or {}).get("name", "tool"), "arguments": "{}"}
        extra.setdefault("tool_calls", []).append({"id": call["id"], "type": "function", "function": function})
    return replace(message, text=FORGOTTEN, extra=extra or None)
