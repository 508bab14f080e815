"""A conversation of ChatGPT's export. It is a tree: every edit and every regenerated reply starts a branch."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from memory.transfer.items import Item, Skip, as_time

# Where ChatGPT drew a citation or a card, its text holds a code between characters for private use.
_CODE = re.compile(r" ?\ue200(\w*)\ue202?([^\ue200\ue201]*)\ue201| ?【[^【】†]*†[^【】]*】|[\ue200-\ue206]")


def is_conversation(found: object) -> bool:
    return isinstance(found, dict) and isinstance(found.get("mapping"), dict)


def items_of(conversation: Item) -> Iterator[Item | Skip]:
    """The messages that its user last saw, oldest first, and a reason for each of the others."""
    nodes = {id: node for id, node in conversation["mapping"].items() if isinstance(node, dict)}
    branch: dict[str, Item] = {}
    id = conversation.get("current_node")
    if not isinstance(id, str) or id not in nodes:
        id = _latest_leaf(nodes)
    while isinstance(id, str) and id in nodes and id not in branch:
        branch[id] = nodes[id]
        id = nodes[id].get("parent")
    yield from (_shown(message) for node in reversed(branch.values()) if (message := _inside(node, "message")))
    yield from (Skip.BRANCH for id, node in nodes.items() if id not in branch and node.get("message"))


def _inside(item: Item, key: str) -> Item:
    return found if isinstance(found := item.get(key), dict) else {}


def _latest_leaf(nodes: dict[str, Any]) -> str | None:
    def said_at(id: str) -> float:
        at = as_time(_inside(nodes[id], "message").get("create_time"))
        return at.timestamp() if at else 0

    parents = {str(node.get("parent")) for node in nodes.values()}
    return max((id for id in reversed(nodes) if id not in parents), key=said_at, default=None)


def _shown(message: Item) -> Item | Skip:
    role, content = str(_inside(message, "author").get("role")).lower(), _inside(message, "content")
    if (
        role in ("system", "tool")
        or _inside(message, "metadata").get("is_visually_hidden_from_conversation")
        or message.get("recipient") not in (None, "all")  # it is written to a tool
        or message.get("channel") == "analysis"
        or content.get("content_type") not in (None, "text", "multimodal_text", "code")  # thoughts, custom instructions
    ):
        return Skip.HIDDEN
    parts = content.get("parts") or content.get("text") or (None if content else message.get("content"))
    if role == "assistant" and isinstance(parts, list):
        parts = [_CODE.sub(_as_read, part) if isinstance(part, str) else part for part in parts]
    return {"role": role, "content": parts, "at": message.get("create_time")}


def _as_read(code: re.Match[str]) -> str:
    """A card, such as entity ["city", "Porto"], stood in its sentence as its name. A citation is no part of it."""
    if (code[1] or "").endswith("entity"):
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            return " " * code[0].startswith(" ") + str(json.loads(code[2])[1])
    return ""
