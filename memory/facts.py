"""Saving facts: once each, and a change as a new row that the old one points to."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import chain

from sqlalchemy import Connection, bindparam, select

from memory.batches import Call, Statement, together
from memory.checks import check_text, folded, storable
from memory.errors import InputError
from memory.language import cached, dated
from memory.records import Claim, Fact, View
from memory.rows import END, as_fact, id_of, newest, rows_of, time_columns
from memory.schema import facts

_LABEL = 200  # characters of a subject or an attribute
_UNSAVED = 2**62  # a fact that is not saved yet has an id above this

_WORD = re.compile(r"[^\s.,!;:\"“”()]+(?:[.,:]\d+)*")  # signs stay: C++ is not C#, -18 is not 18, O- is not O
_FILLERS = frozenset({"a", "an", "the", "also", "too", "really", "still", "just"})
_DENIAL = re.compile(r"\b(?:not?|never|cannot|dont)\b|n['’]t\b", re.I)

_OWN = facts.c.user_id == id_of("user")
_earlier = facts.alias()
_JUST_BEFORE = select(_earlier.c.id).where(_earlier.c.user_id == id_of("user")).order_by(_earlier.c.id.desc()).limit(1)
_SUPERSEDE = facts.update().values(replaced_by=newest(facts, id_of("user")))
_INSERT = Statement(facts.insert().inline())
_END_SAVED = Statement(_SUPERSEDE.where(_OWN, facts.c.id == id_of("old")))
_END_UNSAVED = Statement(_SUPERSEDE.where(facts.c.id == _JUST_BEFORE.offset(bindparam("back")).scalar_subquery()))
_SINCE = Statement(select(facts.c.id).where(_OWN, facts.c.id > id_of("after")).order_by(facts.c.id))


def load(sql: Connection, user: int) -> list[Fact]:
    """All of a user's facts, replaced ones too, oldest first."""
    return [as_fact(row) for row in rows_of(sql, facts, user)]


def tidy(claims: Iterable[Claim]) -> list[Claim]:
    """Claims made fit to store. They may come from a model, so nothing in them is taken on trust."""
    given = list(claims) if isinstance(claims, Iterable) else [claims]
    if not all(isinstance(claim, Claim) and isinstance(claim.replaces, Iterable) for claim in given):
        raise InputError("The claims must be a list of Claim.")
    if not all(isinstance(label, str) for claim in given for label in (claim.subject, claim.attribute, claim.value)):
        raise InputError("A claim's subject, attribute and value must be text.")
    return [
        Claim(
            check_text(claim.text, "fact").strip(),
            storable(claim.subject).strip()[:_LABEL] or "user",
            storable(claim.attribute).strip()[:_LABEL],
            storable(claim.value).strip(),
            bool(claim.single and claim.attribute.strip()),
            tuple(id for id in claim.replaces if isinstance(id, int) and 0 < id < END),
        )
        for claim in given
    ]


@cached(20_000)  # each new claim is set beside all of its user's facts
def _gist(text: str) -> str:
    """What two wordings share when they say the same."""
    words = _WORD.findall(folded(text).replace("’", "'").replace("'m ", " am "))
    return " ".join([word for word in words if word not in _FILLERS] or words)


class Ledger:
    """A user's facts in memory, and the claims that are to join them. Nothing is written until `save`."""

    def __init__(self, known: Sequence[Fact], view: View | None = None) -> None:
        self._known, self._view = known, view or View()
        self._new: dict[int, Fact] = {}
        self._claims = 0  # seen so far: the same claims get the same unsaved ids in any ledger
        self._steps: list[tuple[Fact, bool, list[int]]] = []  # a new fact, whether it is single, and what it ends
        self._successors: dict[int, int] = {}
        self._replaced: list[Fact] = []

    def current(self) -> Iterator[Fact]:
        """The facts that hold, newest first."""
        seen = chain(reversed(self._new.values()), reversed(self._view.facts_as_seen(self._known)))
        return (fact for fact in seen if fact.current and fact.id not in self._successors)

    def add(self, claim: Claim, at: datetime, source_id: int | None, *, by_date: bool = False) -> Fact:
        """Take a claim, and give the fact that now stands for it. `by_date` lets a later statement keep its place."""
        self._claims += 1
        new = Fact(_UNSAVED + self._claims, claim.text, claim.subject, claim.attribute, claim.value, at, source_id)
        same = self._twins(new)
        named = [fact for id in claim.replaces if (fact := self._holder(id))]
        rivals = self._standing(self._by_topic[new.subject, new.attribute]) if claim.single else []
        ended = {fact.id: fact for fact in (*rivals, *named) if fact not in same}
        later = [fact for fact in ended.values() if by_date and fact.at > at]
        seen = [fact for fact in same if not ended and self._view.sees_fact(fact.id)]
        if later or seen:
            return (later or seen)[0]
        # A fact is only ever replaced by a newer row: a checkpoint tells what then held from the ids alone.
        self._put(new, claim.single, [*ended, *(fact.id for fact in same)])
        self._replaced += [fact for fact in ended.values() if fact in named or not _restates(new, fact)]
        return new

    def _put(self, new: Fact, single: bool, ended: list[int]) -> None:
        self._by_wording[new.subject, _gist(new.text)].append(new)
        self._by_topic[new.subject, new.attribute].append(new)
        self._new[new.id] = new
        self._successors |= dict.fromkeys(ended, new.id)
        self._steps.append((new, single, ended))

    def reword(self, old: Fact, claim: Claim, at: datetime) -> None:
        """Put a claim in a fact's place, though it may say the same."""
        new = Fact(_UNSAVED, claim.text, claim.subject, claim.attribute, claim.value, at)
        rivals = self._standing(self._by_topic[new.subject, new.attribute]) if claim.single else []
        self._put(new, claim.single, [fact.id for fact in (old, *self._twins(new), *rivals)])

    def save(self, sql: Connection, user: int, *then: Call) -> tuple[tuple[Fact, ...], tuple[Fact, ...]]:
        """Write what was added, in one round trip with some further statements. Gives new facts and replaced ones.

        It takes the user's turn to write, held since their facts were read. The ledger is used up by it.
        """
        calls, places = [], {id: place for place, id in enumerate(self._new)}
        for new, single, ended in self._steps:
            words = {"text": new.text, "subject": new.subject, "attribute": new.attribute, "value": new.value}
            calls.append(_INSERT(user_id=user, single=single, source_id=new.source_id, **words, **time_columns(new.at)))
            for old in ended:
                back = places[new.id] - places[old] if old in places else None
                calls.append(_END_UNSAVED(user=user, back=back) if back else _END_SAVED(user=user, old=old))
        if not calls:
            together(sql, *then)
            return (), ()
        since = _SINCE(user=user, after=self._known[-1].id if self._known else 0)
        ids = {id: row.id for id, row in zip(self._new, together(sql, *calls, since, *then)[len(calls)], strict=True)}
        added = (replace(fact, id=ids[id]) for id, fact in self._new.items() if id not in self._successors)
        gone = (replace(f, id=ids.get(f.id, f.id), replaced_by=ids[self._successors[f.id]]) for f in self._replaced)
        return tuple(added), tuple(gone)

    def _index(self, label: Callable[[Fact], str]) -> dict[tuple[str, str], list[Fact]]:
        index = defaultdict(list)
        for fact in self._known:
            if fact.replaced_by is None:
                index[fact.subject, label(fact)].append(fact)
        return index

    @cached_property
    def _by_topic(self) -> dict[tuple[str, str], list[Fact]]:
        return self._index(lambda fact: fact.attribute)

    @cached_property
    def _by_wording(self) -> dict[tuple[str, str], list[Fact]]:
        return self._index(lambda fact: _gist(fact.text))

    @cached_property
    def _by_id(self) -> dict[int, Fact]:
        return {fact.id: fact for fact in self._known}

    def _standing(self, filed: list[Fact]) -> list[Fact]:
        filed[:] = [fact for fact in filed if fact.id not in self._successors]  # so that an import stays linear
        return list(filed)

    def _twins(self, new: Fact) -> list[Fact]:
        """The facts in the same words, whatever their labels. "Tomorrow" must have meant the same day."""
        return [
            old
            for old in self._standing(self._by_wording[new.subject, _gist(new.text)])
            if _gist(dated(old.text, old.at)) == _gist(dated(new.text, new.at))
            # An extractor may find two values in one sentence.
            and not (old.id in self._new and old.source_id == new.source_id and old.value != new.value)
        ]

    def _holder(self, id: int) -> Fact | None:
        """A fork names a fact as it saw it, which may since have been replaced."""
        fact = self._new.get(id) or self._by_id.get(id)
        while fact and (successor := fact.replaced_by or self._successors.get(fact.id)):
            fact = self._new.get(successor) or self._by_id.get(successor)
        return fact


def _restates(new: Fact, old: Fact) -> bool:
    """Whether a one-valued attribute has only been given its value again, in other words."""
    same_value = bool(new.value) and _gist(new.value) == _gist(old.value)
    return same_value and bool(_DENIAL.search(new.text)) == bool(_DENIAL.search(old.text))
