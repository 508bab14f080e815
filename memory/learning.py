"""Taking facts from saved messages. An extractor may be slow or may fail, so no lock is held while it runs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from sqlalchemy import select

from memory.batches import COMMIT, Call, Rows, Statement
from memory.discretion import taken_back
from memory.errors import StorageError
from memory.facts import Ledger, tidy
from memory.language import Reading
from memory.records import Claim, Extractor, Fact, Message, Progress, Saved, View
from memory.rows import id_of
from memory.schema import messages, unread
from memory.scope import Backend, UserScope
from memory.snapshots import USER, UserSnapshot
from memory.threads import Lookup, page_for
from memory.window import exchanges_of

BACKGROUND = 300  # how many facts an extractor is shown
BATCH = 500  # messages whose facts are saved in one transaction

MARK_UNREAD = Statement(unread.insert().inline())
_MARK_READ = Statement(unread.delete().where(unread.c.message_id == id_of("id")))
_UNREAD = Statement(
    select(messages.c.conversation_id, messages.c.id)
    .join(unread)
    .where(unread.c.user_id == USER)
    .order_by(messages.c.id)
)
_STANDING = Statement(
    select(messages.c.id, messages.c.text).where(
        messages.c.user_id == USER, messages.c.id.between(id_of("first"), id_of("last"))
    )
)


@dataclass
class LazyBackground:
    """The `Background` of a message. Many messages need none of it, so each part is read when it is asked for."""

    read_message: Callable[[], Reading]
    read_facts: Callable[[], Iterator[Fact]] = lambda: iter(())
    read_messages: Callable[[], Sequence[Message]] = tuple

    @cached_property
    def facts(self) -> Sequence[Fact]:
        return list(islice(self.read_facts(), BACKGROUND))

    @cached_property
    def messages(self) -> Sequence[Message]:
        return self.read_messages()

    @cached_property
    def reading(self) -> Reading:
        return self.read_message()


def is_read(message: Message) -> bool:
    """Facts come from the user's words only."""
    return message.role == "user" and bool(message.text.strip())


def extract(extractor: Extractor, message: Message, background: LazyBackground, notes: list[str]) -> list[Claim]:
    try:
        return tidy(extractor(message.text, background))
    except Exception as error:
        notes.append(f"No facts were taken from this message, as the extractor failed ({error}).")
        return []


@contextmanager
def being_read(backend: Backend, ids: set[int]) -> Iterator[None]:
    """Keep this store's other threads from taking these unread messages for a dead process's."""
    backend.being_read.update(ids)
    try:
        yield
    finally:
        backend.being_read.difference_update(ids)


def learn(
    scope: UserScope,
    said: Sequence[Message],
    ids: set[int],
    extractor: Extractor,
    view: View | None = None,
    *,
    by_date: bool = False,
    progress: Progress | None = None,
) -> Saved:
    """Take the facts of the unread messages with these ids. `said` holds them in order, among their neighbours."""
    exchanges, regretted = exchanges_of(said), taken_back(said)
    jobs = [
        (first, before if before and before[0].conversation_id == first.conversation_id else [])
        for before, (first, *_) in zip([[], *exchanges], exchanges, strict=False)
        if first.id in ids
    ]
    added: dict[int, Fact] = {}
    replaced: list[Fact] = []
    notes: list[str] = []
    with being_read(scope.backend, ids):
        for start in range(0, len(jobs), BATCH):
            ledger, found = Ledger(scope.fetch()[0].facts, view), []
            for message, before in jobs[start : start + BATCH]:
                background = LazyBackground(partial(scope.backend.read, message.text), ledger.current, before.copy)
                claims = [] if message.id in regretted else extract(extractor, message, background, notes)
                for claim in claims:
                    ledger.add(claim, message.at, message.id, by_date=by_date)
                found.append((message, claims))
            saved = keep(scope, found, view, by_date=by_date)
            added |= {fact.id: fact for fact in saved.facts}
            replaced += saved.replaced
            if progress:
                progress(start + len(found), len(jobs))
    gone = {fact.id for fact in replaced}
    standing = tuple(fact for fact in added.values() if fact.id not in gone)
    return Saved(facts=standing, replaced=tuple(replaced), notes=tuple(dict.fromkeys(notes)))


def keep(
    scope: UserScope, found: Sequence[tuple[Message, Sequence[Claim]]], view: View | None, *, by_date: bool
) -> Saved:
    """Save the claims of messages, but not of one that has been changed meanwhile: it may have been forgotten."""
    ids = [message.id for message, _ in found]
    texts = _STANDING(**scope.names, first=min(ids), last=max(ids))
    with scope.write(texts, create=False, flush=any(claims for _, claims in found)) as (sql, known, (rows,)):
        ledger, standing = Ledger(known.facts, view), dict(rows)
        unchanged = [(message, claims) for message, claims in found if standing.get(message.id) == message.text]
        for message, claims in unchanged:
            for claim in claims:
                ledger.add(claim, message.at, message.id, by_date=by_date)
        added, replaced = ledger.save(sql, known.user, *(_MARK_READ(id=id) for id in ids if id in standing), COMMIT)
    return Saved(facts=added, replaced=replaced, revision=known.revision)


def catch_up(scope: UserScope, extractor: Extractor | None = None) -> bool:
    """Take the facts that a killed process did not get to. False if there were none."""
    database, waiting = scope.backend.database, dict[int, set[int]]()
    for conversation, id in database.fetch(_UNREAD(**scope.names))[0]:
        if id not in scope.backend.being_read:
            waiting.setdefault(conversation, set()).add(id)
    for conversation, ids in waiting.items():
        lookup = Lookup(scope.names, id=conversation, page=page_for(2))
        if thread := lookup.thread(database.fetch(*lookup.calls()), database.fetch):
            said = thread.tail(2, after=min(ids) - 2)
            with suppress(StorageError):  # a database that cannot be written can still be read, and they stay unread
                learn(scope, said, ids, extractor or scope.backend.extractor, thread.view, by_date=True)
    return bool(waiting)


def fetch(scope: UserScope, *calls: Call) -> tuple[UserSnapshot, list[Rows]]:
    """Like `scope.fetch`, with the facts of every saved message there."""
    known, rows = scope.fetch(*calls)
    return scope.fetch(*calls) if known.unread and catch_up(scope) else (known, rows)
