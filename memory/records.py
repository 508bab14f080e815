"""The records that the library takes and gives back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Literal, Protocol

from memory.language.english import counted

Role = Literal["user", "assistant"]

FORGOTTEN = "[forgotten]"  # what stands in a text where a value was


@dataclass(frozen=True)
class Message:
    id: int
    conversation_id: int
    role: Role
    text: str
    at: datetime
    name: str | None = None


@dataclass(frozen=True)
class Claim:
    """Something lasting that an extractor found in a message, before it is saved as a fact."""

    text: str  # a sentence that stands alone, in the user's own words: "I live in Leeds"
    subject: str = "user"  # whom it is about: "user", "sister", "dog"
    attribute: str = ""  # what it tells of them: "name", "home"; empty for a free note
    value: str = ""  # the words that forgetting must blank: "Leeds"
    single: bool = False  # the attribute holds one value at a time, so this replaces any other
    replaces: tuple[int, ...] = ()  # ids of further facts that no longer hold


@dataclass(frozen=True)
class Fact:
    id: int
    text: str
    subject: str
    attribute: str
    value: str
    at: datetime
    source_id: int | None = None  # the message it came from; None when it was added directly
    replaced_by: int | None = None  # the fact that took its place

    @property
    def current(self) -> bool:
        return self.replaced_by is None


@dataclass(frozen=True)
class Hit:
    """A fact or an old message that recall found."""

    item: Fact | Message
    score: float
    signals: dict[str, float] = field(default_factory=dict)  # each named signal's share; they add up to the score
    relevant: bool = True  # False below the cut-off: ranked, but never put into a prompt
    replaced: bool = False  # a fact that no longer holds, or a message that states one

    @property
    def text(self) -> str:
        return self.item.text


@dataclass(frozen=True)
class View:
    """What a fork cannot see: all that came between its checkpoint and its resuming, as ids in (after, through]."""

    messages: tuple[tuple[int, int], ...] = ()
    facts: tuple[tuple[int, int], ...] = ()

    def sees_fact(self, id: int) -> bool:
        return not any(after < id <= through for after, through in self.facts)

    def facts_as_seen(self, facts: Iterable[Fact]) -> list[Fact]:
        """All of a user's facts, less the unseen ones. What only an unseen fact replaced still holds."""
        if not self.facts:
            return list(facts)
        by_id = {fact.id: fact for fact in facts}

        def successor(id: int | None) -> int | None:
            while id is not None and not self.sees_fact(id):
                id = by_id[id].replaced_by
            return id

        return [replace(f, replaced_by=successor(f.replaced_by)) for f in by_id.values() if self.sees_fact(f.id)]


@dataclass(frozen=True)
class Summary:
    text: str
    through_id: int  # the last message that is folded into it


class Reason(StrEnum):
    """Why a candidate is in the prompt, or is not."""

    IN_WINDOW = "in the window"
    CUT = "cut to fit"
    SUMMARY = "stands for older messages"
    RECALLED = "recalled"
    PINNED = "asked for by the app"
    OUTSIDE_WINDOW = "outside the window"
    OVER_BUDGET = "over budget"
    FOLDED = "folded into the summary"
    REPLACED = "replaced"
    LOW_SCORE = "scored too low"
    POLICY = "left out by the policy"
    DUPLICATE = "already in the prompt"


@dataclass(frozen=True)
class Line:
    """One line of a receipt: a candidate for the prompt, and what became of it."""

    kind: Literal["message", "summary", "fact"]
    id: int | None
    text: str
    tokens: int
    included: bool
    reason: Reason
    score: float | None = None  # set on the candidates of recall, and only on them
    count: int = 1  # the far past of a long conversation shares one line


PartKind = Literal["instructions", "summary", "recalled", "window", "message", "data"]


@dataclass(frozen=True)
class Part:
    """A labelled piece of a prompt."""

    kind: PartKind
    role: str
    content: str
    tokens: int


def as_messages(parts: Iterable[Part]) -> list[dict[str, str]]:
    """Parts as chat messages. System parts in a row become one message, as some chat templates take no more."""
    messages: list[dict[str, str]] = []
    for part in parts:
        if messages and part.role == messages[-1]["role"] == "system":
            messages[-1]["content"] += "\n\n" + part.content
        else:
            messages.append({"role": part.role, "content": part.content})
    return messages


@dataclass(frozen=True)
class Context:
    """All that memory puts back into one prompt, and the receipt for it."""

    budget: int
    parts: tuple[Part, ...] = ()
    summary: str = ""
    recalled: tuple[Hit, ...] = ()  # best first
    window: tuple[Message, ...] = ()  # oldest first; a cut message holds its cut text
    receipt: tuple[Line, ...] = ()
    notes: tuple[str, ...] = ()  # such as that recall went by words alone

    @property
    def messages(self) -> list[dict[str, str]]:
        return as_messages(self.parts)

    @property
    def tokens(self) -> int:
        return sum(part.tokens for part in self.parts)

    @property
    def facts(self) -> list[Fact]:
        return [hit.item for hit in self.recalled if isinstance(hit.item, Fact)]

    @property
    def lost(self) -> int:
        """How many of this conversation's messages neither the window nor the summary carries."""
        gone = (Reason.OUTSIDE_WINDOW, Reason.OVER_BUDGET, Reason.POLICY)
        own = (line for line in self.receipt if line.kind == "message" and line.score is None)
        return sum(line.count for line in own if line.reason in gone)


@dataclass(frozen=True)
class Forgetting:
    """What a user asked to have forgotten."""

    fact_ids: tuple[int, ...] = ()
    phrases: tuple[str, ...] = ()  # further words to blank, which no fact holds
    everything: bool = False


@dataclass(frozen=True)
class Saved:
    """What one exchange wrote."""

    message: Message
    reply: Message
    facts: tuple[Fact, ...] = ()
    replaced: tuple[Fact, ...] = ()
    summary: Summary | None = None  # set when this exchange extended it
    notes: tuple[str, ...] = ()  # such as that the extractor failed


class Background(Protocol):
    """What an extractor may consult. Each is read from the store only when it is asked for."""

    @property
    def facts(self) -> Sequence[Fact]:
        """The user's latest current facts, newest first."""

    @property
    def messages(self) -> Sequence[Message]:
        """The exchange before this one."""


Extractor = Callable[[str, Background], Sequence[Claim]]
"""(the user's message, background) -> what is worth keeping."""

Summarizer = Callable[[str, Sequence[Message], int], str]
"""(the summary so far, the messages to fold in, the most tokens it may take) -> the longer summary."""

TokenCounter = Callable[[str], int]

Pin = Callable[[Fact], bool]
"""Chooses facts that go into the prompt whatever their score. It is shown all, oldest first, replaced ones too."""

Policy = Callable[[Sequence[Message], int], Sequence[Message]]
"""(the whole conversation, oldest first; the tokens that are free) -> the messages to keep. The budget still binds."""


@dataclass(frozen=True)
class Options:
    """How a conversation fills its prompts."""

    budget: int = 4000  # tokens for the summary, the recalled items and the window together
    exchanges: int = 10  # the most that the window holds
    policy: str = "summarize"  # or "drop": what becomes of older messages
    recall: bool = True


@dataclass(frozen=True)
class ConversationInfo:
    id: int
    app: str
    title: str  # the start of its first message; empty while it has none
    messages: int  # its own: a fork's inherited ones count for the parent
    at: datetime  # when it began
    parent_id: int | None = None  # the conversation that it forked from
    forked_at: int | None = None  # the last message that they share


@dataclass(frozen=True)
class Checkpoint:
    name: str
    conversation_id: int
    app: str
    message_id: int  # the last message before it; 0 if there was none
    at: datetime
    options: Options


@dataclass(frozen=True)
class Difference:
    """What changes on going from one checkpoint to another."""

    messages_added: tuple[Message, ...]
    messages_removed: tuple[Message, ...]
    facts_added: tuple[Fact, ...]
    facts_removed: tuple[Fact, ...]
    summaries: tuple[str, str]  # before and after
    options: tuple[Options, Options]


@dataclass(frozen=True)
class Imported:
    """What an import added. Whatever was there already is not counted."""

    users: tuple[str, ...] = ()  # whom the file was read into
    conversations: int = 0
    messages: int = 0
    facts: int = 0
    checkpoints: int = 0
    skipped: int = 0  # rows that memory does not keep: instructions, tool calls and their results

    def sentence(self) -> str:
        counts = {
            "conversation": self.conversations,
            "message": self.messages,
            "fact": self.facts,
            "checkpoint": self.checkpoints,
        }
        added = [counted(n, noun) for noun, n in counts.items() if n]
        whom = ", ".join(self.users) if len(self.users) <= 3 else f"{len(self.users):,} users"
        told = f"Imported for {whom}: {', '.join(added)}." if added else f"There was nothing new to import for {whom}."
        return told + (f" Tool and system rows left out: {self.skipped:,}." if self.skipped else "")
