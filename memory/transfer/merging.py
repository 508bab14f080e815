"""Merging a MemLens export into a user. Nothing here is deleted, and nothing that was forgotten here comes back."""

from collections import defaultdict
from collections.abc import Sequence

from memory import schema
from memory.blanking import blank_message, blank_whole, blanker
from memory.checks import folded
from memory.facts import load
from memory.forgetting import mark_of
from memory.mentions import Mentions
from memory.records import Message
from memory.rows import as_fact, rows_of
from memory.scope import revise
from memory.transfer.arrival import Arrival, is_blanked, recognise
from memory.transfer.format import ConversationRow, Export, FactRow
from memory.transfer.numbering import Numbering

_FORK = ("parent_id", "forked_at", *(name for name in ConversationRow.model_fields if name.startswith("unseen")))


class Merge:
    """All ids in its sets are the file's."""

    def __init__(self, arrival: Arrival, file: Export) -> None:
        self.arrival, self.file = arrival, file
        self.numbering = Numbering()
        self.ids = self.numbering.ids
        self.withheld: set[int] = set()  # messages of which all or a part has been forgotten here
        self.diverged: set[int] = set()  # conversations that have messages here which the file lacks

    def run(self) -> None:
        arrival, file = self.arrival, self.file
        known = [FactRow.model_construct(**row._asdict()) for row in rows_of(arrival.sql, schema.facts, arrival.user)]
        started = self._conversations()
        said = self._unknown_messages()
        facts, doomed = self._unknown_facts(known)
        if doomed and said:
            said = self._blanked(said, doomed, [*known, *facts])

        grown = {*(row.id for row in started), *(message.conversation_id for message in said)}
        home = self.ids["conversations"]
        by_use = [home[row.id] for row in sorted(file.conversations, key=lambda row: row.recency) if row.id in grown]
        saved = arrival.add([(home[message.conversation_id], message) for message in said], by_use)
        new = {message.id: now for message, now in zip(said, saved, strict=True)}
        self.ids["messages"] |= {id: message.id for id, message in new.items()}
        arrival.leave_unread(new[row.message_id] for row in file.unread if row.message_id in new)

        self._add_facts(facts, known)
        forks = {home[row.id]: self.numbering.follow(row.model_dump(include=set(_FORK))) for row in started}
        arrival.update(schema.conversations, {id: fork for id, fork in forks.items() if fork["forked_at"] is not None})
        self._add_the_rest(grown, set(new), with_summaries=not (self.withheld or doomed))
        if any(count for kind, count in arrival.added.items() if kind != "forgotten"):
            revise(arrival.sql, arrival.user)

    def _conversations(self) -> list[ConversationRow]:
        """Start those that are new here."""
        arrival, ids = self.arrival, self.ids["conversations"]
        started: list[ConversationRow] = []
        parents: set[int | None] = set()
        for row in reversed(self.file.conversations):  # forks first: an erased parent is kept only for their sake
            if row.uid in arrival.conversations:
                ids[row.id] = arrival.conversations[row.uid].id
            elif not arrival.is_forgotten("conversation", row.uid) and (row.id in parents or not row.erased):
                started.append(row)
                parents.add(row.parent_id)
        started.reverse()
        rows = [row.model_dump(exclude={"id", *_FORK}) for row in started]
        ids |= zip((row.id for row in started), arrival.start(rows), strict=True)
        return started

    def _unknown_messages(self) -> list[Message]:
        arrival, by_conversation = self.arrival, defaultdict(list)
        for message in self.file.messages:
            by_conversation[message.conversation_id].append(message.as_message())
        unknown = []
        for row in self.file.conversations:
            said = by_conversation[row.id]
            if row.uid in arrival.conversations:
                unknown += self._unknown_in(row, said)
            elif row.id in self.ids["conversations"]:
                unknown += said
            elif arrival.is_forgotten("conversation", row.uid):
                self._withhold(said)
        return sorted(unknown, key=lambda message: message.id)

    def _unknown_in(self, row: ConversationRow, said: Sequence[Message]) -> list[Message]:
        here = self.arrival.saved_in(self.ids["conversations"][row.id])
        found, unknown = recognise(here, said), []
        if len(here) > sum(map(bool, found)):
            self.diverged.add(row.id)
        for message, old in zip(said, found, strict=True):
            if old:
                self.ids["messages"][message.id] = old.id
                if is_blanked(old) and old.shown != message.shown:
                    self.withheld.add(message.id)
            elif self.arrival.is_forgotten("message", mark_of(message.at)):
                self._withhold([message])
            else:
                unknown.append(message)
        return unknown

    def _withhold(self, said: Sequence[Message]) -> None:
        self.withheld.update(message.id for message in said)
        self.arrival.added["forgotten"] += len(said)

    def _unknown_facts(self, known: Sequence[FactRow]) -> tuple[list[FactRow], list[FactRow]]:
        """The file's facts that are not here: those that are new, and those that were forgotten."""
        here, ids = {(fact.at, fact.text): fact.id for fact in known}, self.ids["facts"]
        doomed: dict[int, FactRow] = {}
        for row in reversed(self.file.facts):
            if (row.at, row.text) in here:
                ids[row.id] = here[row.at, row.text]
            # Release 1.0 left no marks. There it shows in a blanked message, or in a successor that is here alone.
            elif (
                self.arrival.is_forgotten("fact", mark_of(row.at))
                or row.source_id in self.withheld
                or row.replaced_by in ids
                or row.replaced_by in doomed
            ):
                doomed[row.id] = row
        self.arrival.added["forgotten"] += len(doomed)
        return [row for row in self.file.facts if row.id not in ids and row.id not in doomed], list(doomed.values())

    def _blanked(self, said: Sequence[Message], doomed: Sequence[FactRow], kept: Sequence[FactRow]) -> list[Message]:
        """Messages that are new here may repeat a fact that was forgotten here."""
        mentions, sources = Mentions(list(map(as_fact, doomed)), list(map(as_fact, kept))), defaultdict(set)
        for row in doomed:
            sources[row.source_id].add(row.id)
        blanked = [blank_message(m, blanker(mentions, "", sources.get(m.id, set()))) for m in said]
        return [
            blank_whole(old) if new == old and old.id in sources else new
            for old, new in zip(said, blanked, strict=True)
        ]

    def _add_facts(self, new: Sequence[FactRow], known: Sequence[FactRow]) -> None:
        arrival, ids = self.arrival, self.ids["facts"]
        rows = (self.numbering.follow(vars(row)) | {"replaced_by": None} for row in new)
        added = dict(zip((row.id for row in new), arrival.numbered(schema.facts, rows), strict=True))
        ids |= added
        ended = {fact.id for fact in known if fact.replaced_by}
        successors = {
            ids[row.id]: added[row.replaced_by]
            for row in self.file.facts
            if row.replaced_by in added and row.id in ids and ids[row.id] not in ended
        }
        holding = [fact for fact in known if fact.id not in ended and fact.id not in successors]
        successors |= self._settle([row for row in new if row.replaced_by is None], holding)
        arrival.update(schema.facts, {id: {"replaced_by": successor} for id, successor in successors.items()})
        arrival.added["facts"] += len(new)
        fresh = set(added.values())
        arrival.facts += [fact for fact in load(arrival.sql, arrival.user) if fact.id in fresh and fact.current]

    def _settle(self, new: Sequence[FactRow], holding: Sequence[FactRow]) -> dict[int, int]:
        """Where the file and the store say the same, or cannot both be right, the later statement holds."""
        alike: dict[tuple[str, str, str | None], list[FactRow]] = defaultdict(list)
        for fact in holding:
            alike[fact.subject, fact.attribute, None].append(fact)
            alike[fact.subject, fact.attribute, folded(fact.text)].append(fact)
        successors: dict[int, int] = {}
        for row in new:
            others = alike.pop((row.subject, row.attribute, None if row.single else folded(row.text)), [])
            holder = self.ids["facts"][row.id]
            for other in sorted((fact for fact in others if fact.id not in successors), key=lambda fact: fact.at):
                if other.at > row.at:  # it is written again, as a fact is only ever replaced by a newer row
                    (successors[holder],) = self.arrival.numbered(schema.facts, [other.model_dump(exclude={"id"})])
                    holder = successors[holder]
                successors[other.id] = holder
        return successors

    def _add_the_rest(self, grown: set[int], new_messages: set[int], *, with_summaries: bool) -> None:
        """Summaries may tell what was forgotten here, or pass over what was said here. Then new ones are written."""
        arrival, file, follow, home = self.arrival, self.file, self.numbering.follow, self.ids["conversations"]
        here = rows_of(arrival.sql, schema.checkpoints, arrival.user)
        moments, names = {(row.conversation_id, row.at) for row in here}, {folded(row.name) for row in here}
        points = [
            p for p in file.checkpoints if p.conversation_id in home and (home[p.conversation_id], p.at) not in moments
        ]
        receipts = [row for row in file.receipts if row.message_id in new_messages]

        changed = {*grown, *(row.conversation_id for row in points)} - self.diverged
        sent = {row.summary_id for row in receipts}
        summaries = [
            row
            for row in file.summaries
            if with_summaries
            and row.conversation_id in home
            and (row.id in sent if row.sent else row.conversation_id in changed)
        ]
        ids = arrival.numbered(schema.summaries, (follow(vars(row)) for row in summaries))
        self.ids["summaries"] |= zip((row.id for row in summaries), ids, strict=True)

        arrival.insert(schema.checkpoints, (follow(vars(row)) | {"name": _unused(row.name, names)} for row in points))
        arrival.added["checkpoints"] += len(points)
        arrival.insert(schema.receipts, (follow(vars(row)) for row in receipts))
        marks = {(row.kind, row.mark) for row in file.forgotten} - arrival.marks
        arrival.insert(schema.forgotten, ({"kind": kind, "mark": mark} for kind, mark in sorted(marks)))


def _unused(wanted: str, names: set[str]) -> str:
    """A checkpoint's name, numbered if it is taken. It is added to `names`."""
    name, number = wanted, 1
    while folded(name) in names:
        name = f"{wanted[:54]} ({(number := number + 1)})"
    names.add(folded(name))
    return name
