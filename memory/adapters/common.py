"""What the adapters share: opening a conversation by its key, packing its prompt and saving to it."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypedDict

from memory import (
    FORGOTTEN,
    Context,
    Conversation,
    Fact,
    InputError,
    Options,
    Pin,
    Reason,
    Receipt,
    User,
    estimate_tokens,
)
from memory.checks import check_function, check_key, check_name, check_options

PROFILE_SHARE = 1 / 3  # of the budget, as for recall
LINE_TOKENS = 4  # a fact's date and dash

log = logging.getLogger("memory")


class Chosen(TypedDict, total=False):
    """Any of the `Options`."""

    budget: int
    exchanges: int
    policy: str
    recall: bool
    old_tools: bool


def check_setup(app: str, pin: Pin | None, options: Chosen) -> None:
    """A mistake should show on the line that made it, not in the middle of a run."""
    check_name(app, "app's name")
    if unknown := options.keys() - vars(Options()).keys():
        raise InputError(f"There is no option {min(unknown)!r}: choose from {', '.join(vars(Options()))}.")
    check_options(Options(**options))
    if pin is not None:
        check_function(pin, "pin")


class ChatLink:
    """A framework's way to one conversation. Making one reads nothing, so an event loop may do it."""

    def __init__(self, user: User, app: str, key: str, pin: Pin | None, options: Chosen) -> None:
        if not isinstance(user, User):
            raise InputError(f"The user must be what `store.user(id)` gives, not {type(user).__name__}.")
        check_setup(app, pin, options)
        self.user, self._app, self._key, self._pin, self._options = user, app, check_key(key), pin, options

    @cached_property
    def chat(self) -> Conversation:
        chat = self.user.conversation(self._app, key=self._key)
        if self._options and replace(saved := chat.options, **self._options) != saved:
            chat.configure(**self._options)
        return chat

    def context(self, question: str | None) -> Context:
        """Memory's part of the next prompt. Some frameworks ask for it before they show the question."""
        chat, ids = self.chat, set[int]()
        if question is None and (options := chat.options).recall:
            ids = profile(self.user.facts(), int(options.budget * PROFILE_SHARE))

        def pin(fact: Fact) -> bool:
            return fact.id in ids or bool(self._pin and self._pin(fact))

        context = chat.context(question or "", pin=pin, old_messages=bool(question))
        for note in context.notes:
            log.info(note)
        return _without_echo(context)

    def save(self, messages: Sequence[Mapping[str, Any]], context: Context | None) -> None:
        for note in self.chat.extend(messages, context=context).notes:
            log.warning(note)

    def clear(self) -> None:
        """A cleared conversation must not go on speaking through its facts."""
        self.chat.erase(facts=True)


def profile(facts: Sequence[Fact], tokens: int) -> set[int]:
    """The facts to send when the question is unknown: the newest on each topic, then the next newest, while they fit.

    By age alone, a name or an allergy from the first day would give way to this week's twenty likes.
    """
    newer, rank = Counter[tuple[str, str]](), {}
    for fact in reversed(facts):
        topic, unsure = (fact.subject, fact.attribute), fact.attribute.startswith("perhaps")
        rank[fact] = newer[topic] + unsure, unsure, fact.subject != "user"
        newer[topic] += 1
    chosen = set()
    for fact in sorted(rank, key=rank.__getitem__):
        if (cost := estimate_tokens(fact.text) + LINE_TOKENS) <= tokens:
            chosen.add(fact.id)
            tokens -= cost
    return chosen


def _without_echo(context: Context) -> Context:
    """Where recall only repeats the window it is left out, so a short history comes back just as it was given."""
    whole = {line.id for line in context.receipt if line.reason is Reason.IN_WINDOW}
    if not context.recalled or not all(
        isinstance(hit.item, Fact) and hit.item.source_id in whole for hit in context.recalled
    ):
        return context
    parts = tuple(part for part in context.parts if part.kind != "recalled")
    lines = (
        replace(line, included=False, reason=Reason.DUPLICATE) if line.kind == "fact" and line.included else line
        for line in context.receipt
    )
    receipt = Receipt(lines, context.budget, sum(part.tokens for part in parts))
    return replace(context, parts=parts, recalled=(), receipt=receipt)


def note_of(context: Context) -> str:
    """The summary and what was recalled, as the text of one system message."""
    return "\n\n".join(part.content for part in context.parts if part.kind != "window")


def is_intact(context: Context) -> bool:
    """Whether the window is just what the model once saw and wrote.

    Only then may its sealed reasoning go back. A server refuses reasoning that is parted from what followed it, and
    nobody can blank a forgotten value in it.
    """
    start = context.window[0].id if context.window else 0
    own = (line for line in context.receipt if line.kind == "message" and line.score is None)
    if any(line.reason is not Reason.IN_WINDOW for line in own if line.id is not None and line.id >= start):
        return False
    return not any(FORGOTTEN in message.text or FORGOTTEN in str(message.extra) for message in context.window)
