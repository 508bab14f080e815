"""All that can be done with one conversation."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from typing import Any

from memory import checkpoints, discretion, erasing, learning, recalled, saved_receipts, saving, tools
from memory import window as windows
from memory.checks import (
    check_flag,
    check_forgetting,
    check_function,
    check_id,
    check_name,
    check_number,
    check_options,
    check_text,
    check_time,
)
from memory.context import ITEMISED, Candidates, Packer
from memory.errors import InputError, StorageError
from memory.facts import tidy
from memory.handle import Handle
from memory.language import Reading
from memory.prompt import Context, Draft
from memory.recalled import Recalled
from memory.receipt import Receipt
from memory.records import (
    Checkpoint,
    Claim,
    Extractor,
    Fact,
    Forgetting,
    Message,
    Options,
    Pin,
    Policy,
    Role,
    Saved,
    Summarizer,
    Summary,
    TokenCounter,
    View,
)
from memory.rows import END
from memory.schema import conversations
from memory.snapshots import NOBODY, UserSnapshot
from memory.threads import LARGEST_PAGE, Thread, page_for
from memory.tokens import estimate_tokens

LEARNT_FROM = 20  # exchanges


@dataclass(frozen=True)
class Glance:
    """All that a page needs to draw a conversation."""

    messages: tuple[Message, ...]  # the last exchanges: as many as were asked for, or as the window may hold
    options: Options
    summary: Summary | None
    length: int  # of the whole conversation, in messages
    revision: int  # the user's
    count_tokens: TokenCounter = field(default=estimate_tokens, repr=False, compare=False)

    @property
    def window(self) -> tuple[Message, ...]:
        """What the next prompt's window would hold, recall aside. Nothing is read or summarised."""
        packer = Packer(Candidates(self.messages, self.length), self.options, None, lambda *_: "", self.count_tokens)
        return packer.pack(lambda shown: Recalled()).window


class BaseConversation:
    """A `Conversation`, but for the way back to its user. While it has no row, it reads as empty."""

    def __init__(self, handle: Handle) -> None:
        self.app, self.key = handle.app, handle.key
        self._handle = handle
        self._backend = handle.scope.backend

    def __repr__(self) -> str:
        return f"<Conversation {self.id} of {self._handle.scope.name!r} in {self.app!r}>"

    @property
    def id(self) -> int | None:
        """None until something is saved in a user's very first conversation of an app."""
        return self._handle.id

    @property
    def source(self) -> str:
        """What the app answers from, as given to `new_conversation`."""
        return self._handle.source

    @property
    def options(self) -> Options:
        self._handle.look()
        return self._handle.options

    def configure(self, **options: Any) -> Options:
        """Change any of the `Options`. They are saved with the conversation."""
        names = vars(Options()).keys()
        if unknown := options.keys() - names:
            raise InputError(f"There is no option {min(unknown)!r}: choose from {', '.join(names)}.")
        with self._handle.write() as (sql, _, thread):
            chosen = check_options(replace(thread.options, **options))
            sql.execute(conversations.update().where(conversations.c.id == thread.id).values(vars(chosen)))
        self._handle.options = chosen
        return chosen

    # Saving

    def add(self, role: Role, text: str, at: datetime | None = None, name: str | None = None) -> Message:
        """Save one message as it is. No facts are taken from it, and the summary waits for the next `append`."""
        if role not in ("user", "assistant"):
            raise InputError(f"A message's role must be 'user' or 'assistant', not {role!r}: `extend` takes others.")
        speaker = check_name(name, "speaker's name") if name else None
        message = Message(0, 0, role, check_text(text, "message"), check_time(at), speaker)
        with self._handle.write() as (_, _, thread):
            return thread.add([message])[0]

    def append(
        self,
        message: str,
        reply: str,
        *,
        claims: Sequence[Claim] | None = None,
        context: Context | None = None,
        reading: Reading | None = None,
        at: datetime | None = None,
        extractor: Extractor | None = None,
        summarizer: Summarizer | None = None,
        forget: Forgetting | None = None,
    ) -> Saved:
        """Save an exchange in one transaction, take its facts and extend the summary.

        Given `claims`, no extractor runs. Given the `context` that was sent, its receipt and its summary are saved,
        and no summarizer runs. With `forget`, that happens in the same transaction and covers this exchange too.
        """
        message, reply = check_text(message, "message"), check_text(reply, "reply", may_be_empty=True)
        when = check_time(at)
        said = Message(0, 0, "user", message, when), Message(0, 0, "assistant", reply, when)
        if forget is not None:
            check_forgetting(forget)
        return self._save(said, claims, context, extractor, summarizer, forget, reading)

    def extend(
        self,
        messages: Iterable[Any],
        *,
        claims: Sequence[Claim] | None = None,
        context: Context | None = None,
        at: datetime | None = None,
        extractor: Extractor | None = None,
        summarizer: Summarizer | None = None,
    ) -> Saved:
        """Like `append`, for any OpenAI-style messages. The receipt is saved with the last of them."""
        if isinstance(messages, str | Mapping) or not isinstance(messages, Iterable):
            raise InputError(f"The messages must be a list, not {type(messages).__name__}.")
        when = check_time(at)
        said = [tools.from_dict(message, when) for message in messages]
        return self._save(said, claims, context, extractor, summarizer) if said else Saved()

    def _save(
        self,
        said: Sequence[Message],
        claims: Sequence[Claim] | None,
        context: Context | None,
        extractor: Extractor | None,
        summarizer: Summarizer | None,
        forget: Forgetting | None = None,
        reading: Reading | None = None,
    ) -> Saved:
        if context is not None and not isinstance(context, Context):
            raise InputError(f"The context must be what `context` gave, not {type(context).__name__}.")
        extractor, summarizer = extractor or self._backend.extractor, summarizer or self._backend.summarizer
        claims = None if claims is None else tidy(claims)
        saved = saving.Saving(self._handle, said, extractor, summarizer, claims, context, forget, reading).run()
        if claims is None and forget is None and any(map(discretion.takes_back, said)):
            with self._handle.change() as (sql, known, thread):
                if thread:
                    erasing.take_back(sql, known, thread, len(said))
            self._backend.clear_caches(known.user)
        return saved

    def learn(self, message: Message, extractor: Extractor) -> Saved:
        """Take further facts from a message of the last exchanges, as a model may once the reply is shown."""
        if not isinstance(message, Message):
            raise InputError(f"The message must be one that was saved, not {type(message).__name__}.")
        check_function(extractor, "extractor")
        thread = self._handle.look(page_for(LEARNT_FROM))
        if thread is None or message not in (said := thread.tail(LEARNT_FROM)):  # it has been forgotten or erased
            return Saved((message,))
        learnt = learning.learn(self._handle.scope, said, {message.id}, extractor, thread.view, by_date=True)
        return replace(learnt, messages=(message,))

    def summarize(self, summarizer: Summarizer | None = None) -> Saved:
        """Extend the saved summary with what has left the window. If anything had, `Saved.summary` is set."""
        summarizer, notes = summarizer or self._backend.summarizer, list[str]()
        known, thread = self._handle.read(page_for(self._handle.options.exchanges + 2))
        folding = thread and saving.plan(self._handle, known, thread, summarizer)
        summary = saving.fold_and_save(self._handle, folding, summarizer, notes) if folding else None
        return Saved(summary=summary, notes=tuple(notes), revision=known.revision)

    def pop(self) -> Message | None:
        """Take the last message back, with its facts and its receipt. What those facts replaced holds again."""
        with self._handle.change() as (sql, known, thread):
            message = erasing.pop(sql, known, thread) if thread else None
        with suppress(StorageError):  # it is gone by now, and a caller who tried again would lose another
            self._backend.clear_traces(known.user, rebuild=False)
        return message

    # Reading

    def read(self, message: str) -> Reading:
        """How the built-in engine reads a message: by meaning too, if the store's embedder is ready."""
        return self._backend.read(check_text(message, "message", may_be_empty=True))

    def window(self, exchanges: int = 10) -> list[Message]:
        """The last exchanges, oldest first, whatever their size."""
        thread = self._handle.messages(page_for(check_number(exchanges, "number of exchanges")))
        return thread.tail(exchanges) if thread else []

    def history(self) -> list[Message]:
        """All its messages, oldest first."""
        thread = self._handle.messages(LARGEST_PAGE)
        return thread.tail(0, after=0) if thread else []

    def summary(self) -> Summary | None:
        thread = self._handle.look()
        return thread.summary if thread else None

    def glance(self, exchanges: int = 10) -> Glance:
        """The last exchanges, and all that is drawn round them, in one round trip."""
        check_number(exchanges, "number of exchanges")
        known, thread = self._handle.read(page_for(max(exchanges, self._handle.options.exchanges)))
        options, count = self._handle.options, self._backend.count_tokens
        if thread is None:
            return Glance((), options, None, 0, known.revision, count)
        said = tuple(thread.tail(max(exchanges, options.exchanges)))
        return Glance(said, options, thread.summary, thread.extent()[0], known.revision, count)

    def facts(self) -> list[Fact]:
        """The facts that `erase(facts=True)` would take: those, replaced or not, of messages that no fork shares."""
        known, thread = self._handle.read()
        with self._backend.database.read() as sql:
            return erasing.facts_of(sql, known, thread) if thread else []

    def receipts(self, exchanges: int | None = None) -> list[Receipt]:
        """The receipts that were saved with its last exchanges, or with all; oldest first."""
        said = self.history() if exchanges is None else self.window(exchanges)
        with self._handle.scope.read() as (sql, user):
            return saved_receipts.load(sql, user, (message.id for message in said))

    def receipt(self, message_id: int) -> Receipt | None:
        """The receipt that was saved with a reply."""
        with self._handle.scope.read() as (sql, user):
            return next(iter(saved_receipts.load(sql, user, [check_id(message_id, "message")])), None)

    def context(
        self,
        message: str = "",
        budget: int | None = None,
        *,
        exchanges: int | None = None,
        policy: str | Policy | None = None,
        recall: bool | None = None,
        old_tools: bool | None = None,
        pin: Pin | None = None,
        summarizer: Summarizer | None = None,
        old_messages: bool = True,
    ) -> Context:
        """What memory puts into the prompt for this message. An option left out is the conversation's own.

        With no message, it is for the one that is saved already and still waits for its reply.
        """
        message = check_text(message, "message", may_be_empty=True)
        if pin is not None:
            check_function(pin, "pin")
        own_policy = policy if callable(policy) else None
        named = None if own_policy else policy
        every = {"budget": budget, "exchanges": exchanges, "policy": named, "recall": recall, "old_tools": old_tools}
        given: dict[str, Any] = {name: value for name, value in every.items() if value is not None}
        options = check_options(replace(self._handle.options, **given))
        page = LARGEST_PAGE if own_policy else page_for(options.exchanges + ITEMISED // 2)
        known, thread = self._handle.read(page)
        options = replace(self._handle.options, **given)
        summarizer, count = summarizer or self._backend.summarizer, self._backend.count_tokens
        room = windows.summary_room(options.budget, count)

        offer = Candidates()
        if thread:
            offer = _candidates(thread, options, message, whole=bool(own_policy))
            offer = replace(offer, draft=saving.held_draft(known, thread, summarizer, room))
        view = thread.view if thread else View()

        def remembered(shown: set[int]) -> Recalled:
            if not options.recall or known.user == NOBODY or not (known.facts or old_messages):
                return Recalled()
            return self._recall(
                message or _unanswered(offer.messages), known, view, offer, options, pin, old_messages, shown
            )

        packer = Packer(offer, options, own_policy, summarizer, count)
        context = replace(packer.pack(remembered), revision=known.revision)
        if thread is None or packer.lasting is None:
            return context
        draft = Draft(thread.id, known.revision, thread.summary, packer.lasting)
        known.drafts[self.app] = summarizer, room, draft
        return replace(context, draft=draft)

    def _recall(
        self,
        message: str,
        known: UserSnapshot,
        view: View,
        offer: Candidates,
        options: Options,
        pin: Pin | None,
        old_messages: bool,
        shown: set[int],
    ) -> Recalled:
        facts = view.facts_as_seen(known.facts)
        summary = offer.summary.text if offer.summary and options.policy == "summarize" else ""
        near = windows.last_exchanges(offer.messages, options.exchanges + (options.policy == "summarize"))
        corrects = recalled.corrections(facts, near, summary)
        pinned = [fact for fact in facts if (pin and pin(fact)) or fact.id in corrects][::-1]
        ranking = self._backend.recaller.rank(
            known,
            message,
            recalled.RANKED,
            facts=facts,
            messages=old_messages,
            tools=options.old_tools,
            leave_out=shown,
            unseen=view.messages,
        )
        return recalled.with_pins(ranking, pinned, corrects)

    # The whole conversation

    def checkpoint(self, name: str) -> Checkpoint:
        """Name this moment, to come back to with `User.resume`."""
        name = check_name(name, "checkpoint's name")
        learning.fetch(self._handle.scope)
        with self._handle.write() as (sql, _, thread):
            return checkpoints.save(sql, thread, name)

    def erase(self, *, facts: bool = False) -> None:
        """Delete its messages, summary, receipts and checkpoints, and if asked its facts. Forks stay whole."""
        check_flag(facts, "facts")
        learning.fetch(self._handle.scope)
        with self._handle.change() as (sql, known, thread):
            if thread:
                erasing.erase_conversation(sql, known, thread, with_facts=facts)
        self._backend.clear_traces(known.user, rebuild=True)


def _unanswered(said: Sequence[Message]) -> str:
    last = windows.last_exchanges(said, 1)
    waits = last and last[0].role == "user" and (len(last) == 1 or tools.is_traffic(last[-1]))
    return last[0].text if waits else ""


def _candidates(thread: Thread, options: Options, message: str, *, whole: bool) -> Candidates:
    summary = thread.summary
    after = END
    if whole or options.policy == "summarize":
        after = summary.through_id if summary and not whole else 0
    said = thread.tail(options.exchanges + ITEMISED // 2, after=after)
    # In the middle of a turn, an agent has no new message: it passes none, or the one that it is still answering.
    answering = islice((each.text for each in reversed(said) if each.role == "user"), 1)
    return Candidates(said, *thread.extent(), summary, unfinished=message in ("", *answering))
