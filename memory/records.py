"""The records that the library takes and gives back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, Protocol

from memory.language import Reading, counted

Role = Literal["user", "assistant", "tool", "system", "developer"]

FORGOTTEN = "[forgotten]"  # what stands in a text where a value was
ESSAY = 1500  # characters: more than friends write to each other in one message


@dataclass(frozen=True)
class Message:
    id: int
    conversation_id: int
    role: Role
    text: str  # its words; empty if it only calls tools
    at: datetime  # in the UTC offset that it was said in
    name: str | None = None
    extra: Mapping[str, Any] | None = field(default=None, hash=False)  # all else that `extend` was given

    @property
    def tool_calls(self) -> Sequence[Mapping[str, Any]]:
        return (self.extra and self.extra.get("tool_calls")) or ()

    @property
    def tool_call_id(self) -> str | None:
        """The call that this is the result of."""
        return self.extra.get("tool_call_id") if self.extra else None

    @property
    def is_generated(self) -> bool:
        """A tool's or an assistant's. A reply with a name on it is a second person's, unless it is an essay."""
        return self.role == "tool" or (self.role == "assistant" and (not self.name or len(self.text) > ESSAY))

    @property
    def shown(self) -> str:
        """Its words, and then each call as `name(arguments)`."""
        if not self.tool_calls:
            return self.text
        calls = (call.get("function") or call.get("custom") or {} for call in self.tool_calls)
        lines = (f"{call.get('name', 'tool')}({call.get('arguments', call.get('input', ''))})" for call in calls)
        return "\n".join(filter(None, [self.text, *lines]))

    def as_dict(self) -> dict[str, Any]:
        """The OpenAI-style message, as it was given."""
        content = {"content": self.text} if self.text or self.extra is None else {}
        return {"role": self.role, **content, **deepcopy(self.extra or {})}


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
    span: tuple[int, int] | None = None  # where in a long message the passage that answers stands
    call: str = ""  # for a tool's result, the call that it answers

    @property
    def passage(self) -> str:
        """What a prompt and a receipt show."""
        return self.item.text[slice(*self.span)] if self.span else self.item.text

    @property
    def text(self) -> str:
        """A person's words come whole, and a long reply or a tool's result as its passage."""
        return self.passage if isinstance(self.item, Message) and self.item.is_generated else self.item.text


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


@dataclass(frozen=True)
class Forgetting:
    """What a user asked to have forgotten."""

    fact_ids: Sequence[int] = ()
    phrases: Sequence[str] = ()  # further words to blank, which no fact holds
    everything: bool = False  # all facts, messages, summaries, checkpoints, receipts and vectors
    message_ids: Sequence[int] = ()  # messages to blank whole, with their facts


@dataclass(frozen=True)
class Loss:
    """What a forgetting takes."""

    facts: tuple[Fact, ...] = ()
    messages: tuple[Message, ...] = ()  # those that it blanks, in part or whole, or deletes; as they were


@dataclass(frozen=True)
class Saved:
    """What one `append` or `extend` wrote."""

    messages: tuple[Message, ...] = ()
    facts: tuple[Fact, ...] = ()
    replaced: tuple[Fact, ...] = ()
    summary: Summary | None = None  # set when this exchange extended it
    notes: tuple[str, ...] = ()  # such as that the extractor failed
    previous_id: int = 0  # the conversation's last message before these, if it had one of its own
    revision: int = 0  # the user's, as this left it

    @property
    def message(self) -> Message:
        return self.messages[0]

    @property
    def reply(self) -> Message:
        return self.messages[-1]


class Background(Protocol):
    """What an extractor may consult. Each is read from the store only when it is asked for."""

    @property
    def facts(self) -> Sequence[Fact]:
        """The user's latest current facts, newest first."""

    @property
    def messages(self) -> Sequence[Message]:
        """The exchange before this one."""

    @property
    def reading(self) -> Reading:
        """How the built-in engine reads the message."""


Extractor = Callable[[str, Background], Sequence[Claim]]
"""(the user's message, background) -> what is worth keeping."""

Summarizer = Callable[[str, Sequence[Message], int], str]
"""(the summary so far, the messages to fold in, the most tokens it may take) -> the longer summary."""

TokenCounter = Callable[[str], int]

Pin = Callable[[Fact], bool]
"""Chooses facts that go into the prompt whatever their score. It is shown all, oldest first, replaced ones too."""

Policy = Callable[[Sequence[Message], int], Sequence[Message | str]]
"""(the whole conversation, oldest first; the tokens that are free) -> the messages to keep, and notes for the rest."""

Progress = Callable[[int, int], None]
"""Hears (how many are done, how many there are)."""

ImportProgress = Callable[[str, int, int], None]
"""Hears (a step's name, such as "Taking facts"; how many are done; how many there are)."""


@dataclass(frozen=True)
class Options:
    """How a conversation fills its prompts."""

    budget: int = 4000  # tokens for the summary, the recalled items and the window together
    exchanges: int = 10  # the most that the window holds
    policy: str = "summarize"  # or "drop": what becomes of older messages
    recall: bool = True
    old_tools: bool = True  # False leaves out the tool calls and results of all but the latest exchange


@dataclass(frozen=True)
class ConversationInfo:
    id: int
    app: str
    title: str  # the start of its first message; empty while it has none
    messages: int  # its own: a fork's inherited ones count for the parent
    at: datetime  # when it began
    parent_id: int | None = None  # the conversation that it forked from
    forked_at: int | None = None  # the last message that they share
    key: str | None = None  # the caller's own name for it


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
    skipped: int = 0  # items that are no messages, have no content or are a program's own; `notes` says which
    forgotten: int = field(default=0, compare=False)  # messages and facts that stay out, as they were deleted here
    learnt: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict, compare=False, repr=False)  # by user
    notes: tuple[str, ...] = field(default=(), compare=False)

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
        if self.forgotten:
            told += f" Left out, as they were forgotten or cleared here: {self.forgotten:,} of its messages and facts."
        return " ".join([told, *self.notes])
