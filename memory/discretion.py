"""What the user asked not to have kept, and their secrets.

A caller's messages are saved as given, since its agent must see its own conversation. These go no further: they leave
no fact, and recall does not bring them into another prompt.
"""

from collections.abc import Sequence
from dataclasses import replace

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
    """Holds back what is private. It is given a user's messages in order, and a reply may come in a later batch."""

    def __init__(self) -> None:
        # A conversation's id -> the secrets of its latest exchange, or None if that is off the record.
        self._secrets: dict[int, list[str] | None] = {}

    def passed(self, said: Sequence[Message]) -> list[Message]:
        regretted, passed = taken_back(said), []
        for message in said:
            if message.role == "user":
                self._secrets[message.conversation_id] = None if message.id in regretted else _secrets_in(message.text)
            if (found := self._secrets.get(message.conversation_id, [])) is None:
                continue
            for secret in found:  # stars of the same length, so that a passage keeps its place in the saved text
                message = replace(message, text=message.text.replace(secret, "*" * len(secret)))
            if not any(secret in message.shown for secret in found):  # a call may hold it too
                passed.append(message)
        return passed


def _secrets_in(text: str) -> list[str] | None:
    if not may_be_private(text):
        return []
    reading = read(text)
    return None if off_the_record(reading) else sorted(secrets(reading), key=len, reverse=True)
