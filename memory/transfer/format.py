"""The export file: a user's rows as JSON. Its ids mean something only inside the file.

What has a default here was added in version 2, or may be left out.
"""

from collections.abc import Iterable
from datetime import datetime
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError, model_validator

from memory import tools
from memory.checks import MAX_NUMBER, check_key, check_name, check_text, check_time, zone
from memory.errors import InputError
from memory.receipt import Reason
from memory.records import Message, Role

FORMAT = "memlens"
VERSION = 2

Id = Annotated[int, Field(ge=0, lt=2**63)]
Number = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
Text = Annotated[str, BeforeValidator(lambda text: check_text(text, "text", may_be_empty=True))]
Name = Annotated[str, BeforeValidator(lambda name: check_name(name, "name"))]
Speaker = Annotated[Text, AfterValidator(lambda name: " ".join(name.split())[:64])]  # it starts a line of a prompt
Time = Annotated[datetime, AfterValidator(check_time)]
Offset = Annotated[int, Field(gt=-24 * 60, lt=24 * 60)]
Key = Annotated[str, BeforeValidator(check_key)]


class WithOptions(BaseModel):
    budget: Number
    exchanges: Number
    policy: Literal["drop", "summarize"]
    recall: bool
    old_tools: bool = True


class ConversationRow(WithOptions):
    id: Id
    uid: Name
    app: Name
    at: Time
    recency: Id = 0
    parent_id: Id | None = None
    forked_at: Id | None = None
    unseen_messages_after: Id = 0
    unseen_messages_through: Id = 0
    unseen_facts_after: Id = 0
    unseen_facts_through: Id = 0
    key: Key | None = None
    source: Text = ""
    erased: bool = False


class MessageRow(BaseModel):
    id: Id
    conversation_id: Id
    role: Role
    text: Text
    at: Time
    name: Speaker | None = None
    utc_offset: Offset = 0
    extra: dict[str, Any] | None = None

    def as_message(self) -> Message:
        at = self.at.astimezone(zone(self.utc_offset))
        return Message(self.id, self.conversation_id, self.role, self.text, at, self.name, self.extra)

    @model_validator(mode="after")
    def _could_have_been_saved(self) -> Self:
        if self.extra is not None or self.role == "tool":
            checked = tools.from_dict(self.as_message().as_dict(), self.at)
            if checked.role != self.role:
                raise ValueError("it has two roles")
            if checked.extra != self.extra:
                self.extra = None if checked.extra is None else dict(checked.extra)
        return self


class UnreadRow(BaseModel):
    message_id: Id


class SummaryRow(BaseModel):
    id: Id
    conversation_id: Id
    text: Text
    through_id: Id
    sent: bool = False


class Run(BaseModel):
    """Lines of a receipt, as `memory/saved_receipts.py` describes them."""

    kind: Literal["message", "summary", "fact"]
    reason: str
    included: bool
    ids: list[Id | None]
    tokens: list[Number]
    scores: list[Annotated[float, Field(allow_inf_nan=False)] | None] | None = None
    counts: list[Number] | None = None
    spans: list[tuple[Number, Number] | None] | None = None

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        if self.reason not in Reason.__members__:
            raise ValueError(f"it has the unknown reason {self.reason[:30]!r}")
        if any(
            each is not None and len(each) != len(self.ids)
            for each in (self.tokens, self.scores, self.counts, self.spans)
        ):
            raise ValueError("its lists differ in length")
        return self


class ReceiptRow(BaseModel):
    message_id: Id
    budget: Number
    tokens: Number
    summary_id: Id | None = None
    lines: list[Annotated[Run, AfterValidator(lambda run: run.model_dump(exclude_none=True))]]


class FactRow(BaseModel):
    id: Id
    text: Text
    subject: Text
    attribute: Text
    value: Text
    single: bool
    at: Time
    source_id: Id | None = None
    replaced_by: Id | None = None
    utc_offset: Offset = 0


class CheckpointRow(WithOptions):
    name: Name
    conversation_id: Id
    at: Time
    message_id: Id
    summary_id: Id | None = None
    newest_message_id: Id
    newest_fact_id: Id


class ForgottenRow(BaseModel):
    kind: Literal["conversation", "message", "fact"]
    mark: Name


class Export(BaseModel):
    user: Name
    conversations: list[ConversationRow]
    messages: list[MessageRow]
    summaries: list[SummaryRow]
    facts: list[FactRow]
    checkpoints: list[CheckpointRow]
    receipts: list[ReceiptRow] = []
    unread: list[UnreadRow] = []
    forgotten: list[ForgottenRow] = []

    @model_validator(mode="after")
    def _pointers_lead_somewhere(self) -> Self:
        conversations = _rising("conversation", (row.id for row in self.conversations))
        messages = _rising("message", (row.id for row in self.messages))
        summaries = _rising("summary", (row.id for row in self.summaries))
        facts = _rising("fact", (row.id for row in self.facts))
        _among("conversation", conversations, (row.conversation_id for row in self.messages))
        _among("conversation", conversations, (row.conversation_id for row in self.summaries))
        _among("conversation", conversations, (row.conversation_id for row in self.checkpoints))
        _among("conversation", conversations, (row.parent_id for row in self.conversations))
        _among("message", messages, (row.source_id for row in self.facts))
        _among("message", messages, _rising("receipt", (row.message_id for row in self.receipts)))
        _among("message", messages, (row.message_id for row in self.unread))
        _among("summary", summaries, (row.summary_id for row in self.checkpoints))
        _among("fact", facts, (row.replaced_by for row in self.facts))
        # These two rule out circles.
        if any(row.parent_id is not None and row.parent_id >= row.id for row in self.conversations):
            raise ValueError("a conversation is forked from a later one")
        if any(row.replaced_by is not None and row.replaced_by <= row.id for row in self.facts):
            raise ValueError("a fact is replaced by an earlier one")
        if len({row.uid for row in self.conversations}) < len(conversations):
            raise ValueError("two conversations have one uid")
        return self


def is_export(found: object) -> bool:
    return isinstance(found, dict) and found.get("format") == FORMAT


def checked(found: dict[str, Any], user: str | None) -> Export:
    """An export of any version so far, for its own user or another."""
    if not isinstance(found.get("version"), int):
        raise InputError("The file is damaged: it does not say which version of the format it is in.")
    if found["version"] > VERSION:
        raise InputError("The file is from a newer release of MemLens: upgrade MemLens to import it.")
    try:
        return Export.model_validate(found if user is None else {**found, "user": user})
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError(f"The file is damaged{place and ' at '}{place}: {cause[0].lower()}{cause[1:]}.") from None


def _rising(kind: str, ids: Iterable[int]) -> set[int]:
    found = list(ids)
    if any(a >= b for a, b in pairwise([0, *found])):
        raise ValueError(f"its {kind} ids are repeated or out of order")
    return set(found)


def _among(kind: str, ids: set[int], pointers: Iterable[int | None]) -> None:
    if missing := {id for id in pointers if id is not None} - ids:
        raise ValueError(f"{kind} {min(missing)} is missing")
