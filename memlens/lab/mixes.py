"""A memory put together from built-in parts, for a visitor who may run no code of their own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from memlens.lab.evidence import sentences, words
from memlens.lab.scoring import Method
from memory import Message, estimate_tokens, exchanges_of, extract_facts, summarize

STEP = 16  # tokens. A summary's room is rounded down to this, so that many prompts can share one


@dataclass(frozen=True)
class Mix:
    """The newest exchanges, behind a note on the older ones. The note is filled in the order of these fields."""

    keywords: str = ""  # the user's sentences that hold one of them
    figures: bool = False  # sentences with a figure, from anyone but a tool
    summary: bool = False
    share: int = 50  # percent of the budget that the note may take
    without_tools: bool = False
    facts: bool = False
    old_messages: bool = False

    def method(self, name: str) -> Method:
        summary = cache(lambda older, tokens: summarize("", older, tokens))

        def policy(messages: Sequence[Message], tokens: int) -> list[Message | str]:
            said = [m for m in messages if not (self.without_tools and _is_tool_traffic(m))]
            room = tokens * self.share // 100
            older = said[: len(said) - len(_newest(said, tokens - room))]
            note = ""
            for sentence in self._worth_noting(older):
                if sentence not in note and estimate_tokens(longer := f"{note}\n{sentence}".strip()) <= room:
                    note = longer
            if self.summary and (left := (room - estimate_tokens(note) - 1) // STEP * STEP) > 0:
                note = f"{note}\n{summary(tuple(older), left)}".strip()
            return [note, *_newest(said, tokens - estimate_tokens(note))]

        return Method(name, policy, extractor=extract_facts if self.facts else None, old_messages=self.old_messages)

    def _worth_noting(self, older: Sequence[Message]) -> Iterator[str]:
        """Newest first, so that where room runs out a correction is kept, and not what it corrected."""
        said = [(m.role, one) for m in reversed(older) if not _is_tool_traffic(m) for one in sentences(m.text)]
        wanted = set(words(self.keywords))
        yield from (one for role, one in said if role == "user" and wanted.intersection(words(one)))
        yield from (one for _, one in said if self.figures and re.search(r"\d", one))


def _is_tool_traffic(message: Message) -> bool:
    return message.role == "tool" or bool(message.tool_calls)


def _newest(messages: Sequence[Message], tokens: int) -> list[Message]:
    kept: list[Message] = []
    for exchange in reversed(exchanges_of(messages)):
        if (tokens := tokens - sum(estimate_tokens(message.text) for message in exchange)) < 0:
            break
        kept[:0] = exchange
    return kept
