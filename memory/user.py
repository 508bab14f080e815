"""The handles on one user and on their conversations. No call on either can reach another's rows."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
from os import PathLike

from sqlalchemy import ColumnElement, Connection, func, select

from memory import checkpoints, forgetting, learning, threads
from memory.batches import COMMIT
from memory.checks import (
    check_forgetting,
    check_id,
    check_key,
    check_name,
    check_number,
    check_text,
    check_time,
    folded,
)
from memory.conversation import BaseConversation
from memory.errors import InputError
from memory.extraction import as_claim, extract_facts
from memory.facts import Ledger, tidy
from memory.handle import Handle
from memory.recall import Ranking
from memory.records import (
    Checkpoint,
    Claim,
    ConversationInfo,
    Difference,
    Fact,
    Forgetting,
    Hit,
    Imported,
    ImportProgress,
    Loss,
    Message,
    Progress,
)
from memory.rows import as_message
from memory.schema import conversations, messages, users
from memory.scope import UserScope
from memory.snapshots import UserSnapshot


class Conversation(BaseConversation):
    """Get one from a `User`. Its methods are in `conversation.py`."""

    @property
    def user(self) -> "User":
        return User(self._handle.scope)


class User:
    """Get one from a `Store` or a `Workspace`. Nothing is written until something is saved."""

    def __init__(self, scope: UserScope) -> None:
        self.id = scope.name
        self._scope = scope
        self._backend = scope.backend

    def __repr__(self) -> str:
        return f"<User {self.id!r}>"

    @property
    def revision(self) -> int:
        """A number that changes when old rows do, by forgetting, erasing or importing: drop what you made from them."""
        return self._scope.fetch()[0].revision

    def _known(self) -> UserSnapshot:
        return learning.fetch(self._scope)[0]

    # Conversations

    def conversation(self, app: str, key: str | None = None) -> Conversation:
        """This app's latest conversation, or a new one. With a `key` of your own: that one, made if it is missing."""
        handle = Handle(self._scope, check_name(app, "app's name"), key=None if key is None else check_key(key))
        thread = handle.look()
        if thread is None and key is not None:
            with handle.write() as (_, _, thread):
                pass
        return Conversation(Handle.of(self._scope, thread) if thread else handle)

    def new_conversation(self, app: str, source: str = "") -> Conversation:
        """Start afresh. It is the app's latest at once, so it survives a reload while it is still empty."""
        source = source and check_name(source, "conversation's source", 300)
        with self._scope.write() as (sql, known, _):
            thread = Handle(self._scope, check_name(app, "app's name"), source=source).start(sql, known.user)
        return Conversation(Handle.of(self._scope, thread))

    def open(self, conversation_id: int) -> Conversation:
        thread = Handle(self._scope, "", check_id(conversation_id, "conversation")).look()
        if thread is None:
            raise InputError(f"This user has no conversation {conversation_id}.")
        return Conversation(Handle.of(self._scope, thread))

    def conversations(self, app: str | None = None) -> list[ConversationInfo]:
        """The one that was used last comes first."""
        (rows,) = self._backend.database.fetch(threads.LISTING(**self._scope.names))
        return threads.listing(rows, app and check_name(app, "app's name"))

    # Saved rows

    def messages(
        self,
        *,
        app: str | None = None,
        conversation_id: int | None = None,
        search: str = "",
        limit: int = 50,
        offset: int = 0,
    ) -> list[Message]:
        """A page of saved messages, oldest first. `search` matches any part of the text, in any letter case."""
        check_number(limit, "limit")
        check_number(offset, "offset")
        with self._scope.read() as (sql, user):
            where = _filters(user, app, conversation_id)
            if search:
                return list(islice(_search(sql, where, search), offset, offset + limit))
            page = select(messages).where(*where).order_by(messages.c.id).limit(limit).offset(offset)
            return [as_message(row) for row in sql.execute(page)]

    def count_messages(self, *, app: str | None = None, conversation_id: int | None = None, search: str = "") -> int:
        with self._scope.read() as (sql, user):
            where = _filters(user, app, conversation_id)
            if search:
                return sum(1 for _ in _search(sql, where, search))
            return sql.scalar(select(func.count()).where(*where)) or 0

    def message(self, id: int) -> Message | None:
        with self._scope.read() as (sql, user):
            its = select(messages).where(messages.c.user_id == user, messages.c.id == check_id(id, "message"))
            row = sql.execute(its).first()
        return as_message(row) if row else None

    # Facts

    def facts(self, history: bool = False) -> list[Fact]:
        """The current facts, oldest first; with `history`, the replaced ones too."""
        return [fact for fact in self._known().facts if history or fact.current]

    def remember(self, text: str, at: datetime | None = None) -> Fact:
        """Keep a sentence word for word as one fact. If it is known already, that fact is given back."""
        claim = self._understand(text)
        with self._scope.write() as (sql, known, _):
            ledger = Ledger(known.facts)
            fact = ledger.add(claim, check_time(at), None)
            added, _replaced = ledger.save(sql, known.user, COMMIT)
        return added[0] if added else fact

    def edit_fact(self, id: int, text: str, at: datetime | None = None) -> Fact:
        """Put a new wording in a fact's place. The old one stays as its history."""
        id, claim = check_id(id, "fact"), self._understand(text)
        with self._scope.write(create=False) as (sql, known, _):
            old = next((fact for fact in known.facts if fact.id == id and fact.current), None)
            if old is None:
                raise InputError(f"This user has no current fact {id}.")
            if old.text == claim.text:
                return old
            ledger = Ledger(known.facts)
            ledger.reword(old, claim, check_time(at))
            return ledger.save(sql, known.user, COMMIT)[0][0]

    def forget(self, what: Forgetting | int) -> list[Fact]:
        """Delete facts with their history, and blank them wherever they were said. Gives the facts that went."""
        request = self._request(what)
        with self._scope.write(create=False) as (sql, known, _):
            plan = forgetting.plan(sql, known.user, request)
            plan.carry_out()
        self._backend.clear_traces(known.user, rebuild=request.everything)
        return list(plan.loss.facts)

    def would_forget(self, what: Forgetting | int) -> Loss:
        """What `forget` would take. Nothing is changed."""
        request = self._request(what)
        with self._scope.read() as (sql, user):
            return forgetting.plan(sql, user, request).loss

    def _request(self, what: Forgetting | int) -> Forgetting:
        known = self._known()
        if isinstance(what, Forgetting):
            check_forgetting(what)
            return what
        if check_id(what, "fact") not in (fact.id for fact in known.facts):
            raise InputError(f"This user has no fact {what}.")
        return Forgetting((what,))

    def _understand(self, text: str) -> Claim:
        """A sentence as one claim, filed under what the extractor makes of it."""
        text, known = check_text(text, "fact").strip(), self.facts()[::-1]
        if self._backend.extractor is extract_facts:  # it has a way of its own to read a note
            return tidy([as_claim(text, known, self._backend.ready_embedder())])[0]
        try:
            # With no background: an extractor passes over what is known, and we need its reading all the same.
            (claim,) = self._backend.extractor(text, learning.LazyBackground(lambda: self._backend.read(text)))
            return tidy([replace(claim, text=text)])[0]
        except Exception:  # it failed, or found no claim or several: the sentence is kept as a free note
            return Claim(text)

    # Recall

    def recall(self, query: str, k: int = 5) -> list[Hit]:
        """The facts and old messages that best answer a question, best first. Replaced ones are left out."""
        query, k = check_text(query, "question", may_be_empty=True), check_number(k, "number of hits")
        return self._backend.recaller.recall(self._known(), query, k)

    def rank(self, query: str, k: int = 10, meaning: bool = True) -> Ranking:
        """The ranking behind `recall`, with the hits below the cut-off and the replaced ones."""
        query, k = check_text(query, "question", may_be_empty=True), check_number(k, "number of hits")
        return self._backend.recaller.rank(self._known(), query, k, meaning=meaning)

    def prepare(self, progress: Progress | None = None) -> None:
        """Index and embed a backlog, so that no question waits. With `wait=False`, it embeds in the background."""
        self._backend.recaller.prepare(self._known(), progress)

    # Checkpoints

    def checkpoints(self) -> list[Checkpoint]:
        """Oldest first."""
        with self._scope.read() as (sql, user):
            return checkpoints.listing(sql, user)

    def resume(self, name: str) -> Conversation:
        """Go on from a checkpoint. If anything has happened since, this is a fork and the original stays whole."""
        self._known()
        with self._scope.write(create=False) as (sql, known, _):
            thread = checkpoints.resume(sql, self._scope, known.user, check_name(name, "checkpoint's name"))
        return Conversation(Handle.of(self._scope, thread))

    def difference(self, a: str, b: str) -> Difference:
        a, b = (check_name(name, "checkpoint's name") for name in (a, b))
        with self._scope.read() as (sql, user):
            return checkpoints.difference(sql, self._scope, user, a, b)

    # The whole user

    def export(self) -> str:
        """Everything that is saved of this user, as versioned JSON."""
        from memory.transfer.exporting import export

        self._known()
        with self._scope.read() as (sql, user):
            return export(sql, user, self.id)

    def import_(
        self,
        data: bytes | str | PathLike[str],
        app: str = "assistant",
        *,
        facts: bool = True,
        progress: ImportProgress | None = None,
    ) -> Imported:
        """Read an export or another program's history into this user, whole or not at all, and take its facts."""
        from memory.transfer.importing import import_file

        return import_file(self._backend, self._scope.workspace, data, self.id, app, facts, progress)

    def erase(self) -> None:
        """Delete this user and all their rows for good."""
        with self._scope.write(create=False) as (sql, known, _):
            sql.execute(users.delete().where(users.c.id == known.user))
        self._backend.clear_traces(known.user, rebuild=True)


def _filters(user: int, app: str | None, conversation_id: int | None) -> list[ColumnElement[bool]]:
    where = [messages.c.user_id == user]
    if app is not None:
        its = (conversations.c.user_id == user) & (conversations.c.app == check_name(app, "app's name"))
        where.append(messages.c.conversation_id.in_(select(conversations.c.id).where(its)))
    if conversation_id is not None:
        where.append(messages.c.conversation_id == check_id(conversation_id, "conversation"))
    return where


def _search(sql: Connection, where: list[ColumnElement[bool]], search: str) -> Iterator[Message]:
    # Not LIKE: SQLite knows the letter case of English only, and PostgreSQL goes by the server's locale.
    wanted = folded(check_text(search, "search", may_be_empty=True))
    rows = sql.execute(select(messages).where(*where).order_by(messages.c.id)).all()
    return (message for message in map(as_message, rows) if wanted in folded(message.shown))
