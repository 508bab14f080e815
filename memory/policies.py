"""Running a caller's own policy, and telling the messages that it kept from the notes that it wrote."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from memory import tools
from memory.checks import storable
from memory.errors import InputError
from memory.records import Message, Policy
from memory.window import CUT


def choose(policy: Policy, messages: Sequence[Message], tokens: int) -> tuple[list[Message], str]:
    """The messages that a policy keeps, in its order, and its notes as one text."""
    # It counts the tokens of each text, so a call is shown to it with the words that it costs.
    offered = [replace(message, text=message.shown) if message.tool_calls else message for message in messages]
    given: object = policy(offered, tokens) if offered else []
    items = given if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else [None]
    chosen: list[Any] = [item.get("content") if isinstance(item, Mapping) else item for item in items]
    if not all(isinstance(item, Message | str) for item in chosen):
        raise InputError("A policy must return a list of the messages to keep, and perhaps a note as text.")
    originals = {message.id: message for message in messages}
    none_dropped = originals.keys() <= {item.id for item in chosen if isinstance(item, Message)}
    kept: dict[int, Message] = {}
    notes = []
    for item in chosen:
        text = item if isinstance(item, str) else item.text
        if not isinstance(text, str):
            raise InputError(f"A policy's messages must hold text, not {type(text).__name__}.")
        original = None if isinstance(item, str) else originals.get(item.id)
        if original and (_starts(original.shown, text) or (none_dropped and len(chosen) == len(originals))):
            whole = original.tool_calls or text == original.text
            kept[original.id] = original if whole else tools.reworded(original, text)
        elif text.strip():
            notes.append(storable(text))
    return list(kept.values()), "\n".join(notes)


def _starts(original: str, text: str) -> bool:
    """Whether a text is the original or its start, perhaps with a mark of the cut."""
    return original.startswith(text.removesuffix(CUT).rstrip(".… "))
