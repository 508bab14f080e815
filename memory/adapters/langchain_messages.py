"""Between LangChain's messages and saved ones. What a chat message has no place for is kept under "metadata"."""

import json
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage, message_chunk_to_message, messages_from_dict
from langchain_core.utils.utils import ensure_id
from pydantic_core import to_jsonable_python

from memory import FORGOTTEN, Context, Message
from memory.adapters.common import is_intact

_ROLES = {"human": "user", "ai": "assistant", "tool": "tool", "system": "system"}
_TYPES = {role: kind for kind, role in _ROLES.items()} | {"developer": "system"}
_SPEAKERS = {"human": "user", "user": "user", "system": "system", "developer": "developer"}


def to_saved(message: BaseMessage) -> dict[str, Any]:
    message = message_chunk_to_message(message)
    # A tool's artifact may be any object.
    fields = to_jsonable_python(dict(message), fallback=repr, bytes_mode="base64", inf_nan_mode="null")
    kind, content = fields.pop("type"), fields.pop("content")
    if isinstance(content, list):
        content = [{"type": "text", "text": part} if isinstance(part, str) else part for part in content]
    saved = {"role": _ROLES.get(kind, "assistant"), "content": content}
    if kind not in _ROLES:  # a ChatMessage, which names its own role, or an old FunctionMessage
        fields["type"], saved["role"] = kind, _SPEAKERS.get(fields.get("role"), "assistant")
    if isinstance(message, ToolMessage):
        saved["tool_call_id"] = fields.pop("tool_call_id")
        fields["status"] = None if message.status == "success" else message.status
    if isinstance(message, AIMessage):
        # A call with broken arguments is answered too, so it must be kept with its result like any other.
        calls = [(call, json.dumps(call["args"], ensure_ascii=False)) for call in fields.pop("tool_calls")]
        calls += [(call, call["args"] or "") for call in fields.pop("invalid_tool_calls")]
        saved["tool_calls"] = [
            {"id": call["id"] or "", "type": "function", "function": {"name": call["name"], "arguments": arguments}}
            for call, arguments in calls
        ]
    saved["name"] = fields.pop("name")
    saved["metadata"] = {name: value for name, value in fields.items() if value not in (None, {})}
    return {name: value for name, value in saved.items() if value or name in ("content", "tool_call_id")}


def from_saved(message: Message, *, intact: bool = True) -> BaseMessage:
    """Unless it is `intact`, it comes with no reasoning and none of the server's ids."""
    given = message.as_dict()
    kept = given.get("metadata")
    fields = kept if isinstance(kept, dict) and (intact or message.role != "assistant") else {}
    if FORGOTTEN in str(fields.get("usage_metadata")):  # a count of tokens was the same as a forgotten number
        del fields["usage_metadata"]
    kind = fields.pop("type", None) if fields.get("type") in ("chat", "function") else _TYPES[message.role]
    content = given.get("content") if intact or message.role != "assistant" else message.text
    fields |= {"content": "" if content is None else content, "name": given.get("name")}
    fields.setdefault("id", ensure_id(None))
    if message.role == "tool":
        fields["tool_call_id"] = message.tool_call_id
    for call in message.tool_calls:
        function = call.get("function") or {"name": "tool", "arguments": json.dumps(call.get("custom"))}
        arguments = _parsed(function.get("arguments"))
        made = {"id": call["id"], "name": function.get("name"), "args": arguments}
        fields.setdefault("tool_calls" if isinstance(arguments, dict) else "invalid_tool_calls", []).append(made)
    return messages_from_dict([{"type": kind, "data": fields}])[0]


def window_of(context: Context) -> list[BaseMessage]:
    intact = is_intact(context)
    return [from_saved(message, intact=intact) for message in context.window]


def _parsed(arguments: Any) -> Any:
    try:
        parsed = json.loads(arguments)
    except (TypeError, ValueError):
        return arguments
    return parsed if isinstance(parsed, dict) else arguments
