"""What the user asked not to have kept, and their secrets.

A caller's messages are saved as given, since its agent must see its own conversation. These go no further: they leave
no fact, and recall does not bring them into another prompt.
"""

from collections.abc import Sequence

from memory.language import is_afterthought, may_be_private, off_the_record, read, secrets
from memory.records import Message


def takes_back(message: Message) -> bool:
    return message.role == "user" and may_be_private(message.text) and is_afterthought(read(message.text))


def taken_back(said: Sequence[Message]) -> set[int]:
    """The ids of the user's messages after which they said "don't save that"."""
    asked, ids = dict[int, int](), set[int]()
    for message in said:
        if message.conversation_id in asked and takes_back(message):
            ids.add(asked[message.conversation_id])
        if message.role == "user":
            asked[message.conversation_id] = message.id
    return ids


class Screen:
    """Holds private messages back. It is given a user's messages in order, and a reply may come in a later batch."""

    def __init__(self) -> None:
        self._private: dict[int, list[str]] = {}  # a conversation's id -> what is private in its latest exchange

    def passed(self, said: Sequence[Message]) -> list[Message]:
        regretted, passed = taken_back(said), []
        for message in said:
            if message.role == "user":
                self._private[message.conversation_id] = _EVERYTHING if message.id in regretted else _private(message)
            if not any(part in message.shown for part in self._private.get(message.conversation_id, ())):
                passed.append(message)
        return passed


_EVERYTHING = [""]  # which every text holds


def _private(message: Message) -> list[str]:
    if not may_be_private(message.text):
        return []
    reading = read(message.text)
    return _EVERYTHING if off_the_record(reading) else secrets(reading)
