"""Between the items of OpenAI's Responses API and saved messages, one for one.

A message is saved as it is. Any other item becomes the nearest chat message, so that the budget counts it and a call
stays with its result. What that message has no place for is kept under "item".
"""

import json
import re
from collections.abc import Mapping
from typing import Any

from memory import InputError, Message
from memory.tools import words_of

Item = dict[str, Any]

# Besides functions, the tools that the caller runs. Each one's result has its type and "_output".
CALLS = ("custom_tool_call", "computer_call", "shell_call", "local_shell_call", "apply_patch_call", "program")
RESULTS = tuple(f"{call}_output" for call in CALLS)

_ENCODED = re.compile(r"[A-Za-z0-9+/_=-]{1000,}")  # a picture or sealed text, whose length says nothing of its tokens


def to_message(item: Any) -> Item:
    if not isinstance(item, Mapping) or not (item.get("role") or item.get("type")):
        raise InputError("A session's item must be a dictionary with a role or a type.")
    kind, call_id = item.get("type", "message"), item.get("call_id") or item.get("id")
    if kind == "message":
        return dict(item)
    if kind == "function_call":
        call = _call(call_id, item.get("name"), item.get("arguments"))
        return {"role": "assistant", "tool_calls": [call], "item": _without(item, "call_id", "name", "arguments")}
    if kind == "function_call_output":
        rest = _without(item, "call_id", "output")
        return {"role": "tool", "tool_call_id": call_id, "content": item.get("output"), "item": rest}
    if kind in CALLS:
        return {"role": "assistant", "tool_calls": [_call(call_id, kind, _described(item))], "item": dict(item)}
    if kind in RESULTS:
        content: Any = _described(item)
        if kind == "computer_call_output":  # a screenshot costs what any picture does
            content = [{"type": "input_text", "text": content}, {"type": "input_image"}]
        return {"role": "tool", "tool_call_id": call_id, "content": content, "item": dict(item)}
    # Reasoning, or a tool that the server ran.
    return {"role": "assistant", "content": None if kind == "reasoning" else _described(item), "item": dict(item)}


def to_items(message: Message) -> list[Item]:
    """The item that a message was made from. One that was saved some other way may make several."""
    given = message.as_dict()
    match given.pop("item", None):
        case {"type": "function_call"} as rest:
            return [rest | _function_call(call) for call in message.tool_calls]
        case {"type": "function_call_output"} as rest:
            return [rest | {"call_id": message.tool_call_id, "output": given.get("content")}]
        case dict() as item:
            return [item]
    if message.role == "tool" or not given.get("content") or given.keys() & {"tool_calls", "name", "metadata"}:
        return to_plain_items(message) or [{"role": message.role, "content": ""}]
    return [given]


def to_plain_items(message: Message) -> list[Item]:
    """The same with no reasoning and none of the server's ids, which tie an item to its neighbours and its old text."""
    content = message.as_dict().get("content")
    if message.role == "tool":
        own = (message.extra or {}).get("item", {}).get("type") == "function_call_output"
        output = content if own and content else message.text
        return [{"type": "function_call_output", "call_id": message.tool_call_id, "output": output}]
    said = message.text if message.role == "assistant" else content
    return [*([{"role": message.role, "content": said}] if said else []), *map(_function_call, message.tool_calls)]


def question_in(items: list[Item]) -> str:
    return "\n".join(words_of(item.get("content")) for item in items if item.get("role") == "user")


def _call(id: object, name: object, arguments: object) -> Item:
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def _function_call(call: Mapping[str, Any]) -> Item:
    function = call.get("function") or {"name": "tool", "arguments": json.dumps(call.get("custom"))}
    name, arguments = function.get("name"), function.get("arguments")
    return {"type": "function_call", "call_id": call["id"], "name": name, "arguments": arguments}


def _described(item: Mapping[str, Any]) -> str:
    return _ENCODED.sub("…", json.dumps(_without(item, "id", "call_id", "status"), ensure_ascii=False, default=str))


def _without(item: Mapping[str, Any], *keys: str) -> Item:
    return {key: value for key, value in item.items() if key not in keys}
