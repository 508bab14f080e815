"""What memory puts back into a prompt."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from memory.receipt import Reason, Receipt
from memory.records import Fact, Hit, Message, Summary

PartKind = Literal["instructions", "summary", "recalled", "window", "message", "data"]


@dataclass(frozen=True)
class Part:
    """A labelled piece of a prompt."""

    kind: PartKind
    role: str
    content: str
    tokens: int
    message: Message | None = field(default=None, repr=False)  # of the window


def as_messages(parts: Iterable[Part]) -> list[dict[str, Any]]:
    """Parts as chat messages. System parts in a row become one message, as some chat templates take no more."""
    messages: list[dict[str, Any]] = []
    joins = False
    for part in parts:
        if part.message:
            messages.append(part.message.as_dict())
        elif joins and part.role == "system":
            messages[-1]["content"] += "\n\n" + part.content
        else:
            messages.append({"role": part.role, "content": part.content})
        joins = part.role == "system" and not part.message
    return messages


@dataclass(frozen=True)
class Draft:
    """A summary that is not saved yet, and what it was made from. It may be saved while that still stands."""

    conversation_id: int
    revision: int
    base: Summary | None
    summary: Summary


@dataclass(frozen=True)
class Context:
    """All that memory puts back into one prompt, and the receipt for it."""

    budget: int
    parts: tuple[Part, ...] = ()
    summary: str = ""
    recalled: tuple[Hit, ...] = ()  # best first
    window: tuple[Message, ...] = ()  # oldest first; a cut message holds its cut text
    receipt: Receipt = field(default_factory=Receipt)
    notes: tuple[str, ...] = ()  # such as that recall went by words alone
    outdated: tuple[Fact, ...] = ()  # replaced facts that the window or the summary still states
    draft: Draft | None = field(default=None, repr=False, compare=False)  # for `append` to save
    revision: int = field(default=0, repr=False, compare=False)  # the user's, when it was made

    @property
    def messages(self) -> list[dict[str, Any]]:
        return as_messages(self.parts)

    @property
    def tokens(self) -> int:
        return sum(part.tokens for part in self.parts)

    @property
    def facts(self) -> list[Fact]:
        return [hit.item for hit in self.recalled if isinstance(hit.item, Fact)]

    @property
    def lost(self) -> int:
        """How many of this conversation's messages neither are in the window nor were given to the summary."""
        gone = (Reason.OUTSIDE_WINDOW, Reason.OVER_BUDGET, Reason.POLICY)
        own = (line for line in self.receipt if line.kind == "message" and line.score is None)
        return sum(line.count for line in own if line.reason in gone)
