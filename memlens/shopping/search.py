"""What a shopper is looking for, and how one new condition changes it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from memlens.shopping.records import CATEGORY, Condition, Filter, Sort

Conditions = tuple[Condition, ...]
MOST_CONDITIONS = 24  # for one kind; a request is read aloud in every reply and summary
_LOWER, _UPPER = (">", ">="), ("<", "<=")


@dataclass(frozen=True)
class Search:
    """A standing request. Each kind of product has its own conditions; the kind "" is any product."""

    wants: dict[str, Conditions] = field(default_factory=dict)
    sort: tuple[Sort, ...] = ()
    needs: tuple[str, ...] = ()
    waived: tuple[str, ...] = ()  # words and columns on which lasting preferences are set aside; "" for all of them

    def __hash__(self) -> int:
        return hash((frozenset(self.wants.items()), self.sort, self.needs, self.waived))

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.wants) or ("",)

    @property
    def conditions(self) -> list[Condition]:
        return list(dict.fromkeys(condition for own in self.wants.values() for condition in own))

    def filter(self) -> Filter:
        """A condition that every kind has is written once; any other names its kind."""
        kinds = [Condition(CATEGORY, "in", self.kinds)] if any(self.kinds) else []
        shared = [c for c in self.conditions if all(c in own for own in self.wants.values())]
        scoped = [replace(c, category=kind) for kind, own in self.wants.items() for c in own if c not in shared]
        return Filter((*kinds, *shared, *scoped), self.sort, self.needs)


@dataclass(frozen=True)
class Shown:
    """The products that the replies so far have named."""

    listed: tuple[int, ...] = ()  # the last numbered list, for "the second one"
    latest: tuple[int, ...] = ()  # the last reply that named any, for "it" and "cheaper"


@dataclass(frozen=True)
class ShopState:
    """All that the next message may refer to."""

    search: Search = field(default_factory=Search)
    earlier: tuple[Search, ...] = ()  # for other kinds, oldest first
    before: Search | None = None  # the search as it was before its last change
    shown: Shown = field(default_factory=Shown)


def with_bound(conditions: Conditions, new: Condition) -> Conditions:
    """A new bound replaces the old one on its side, and any that it contradicts."""
    return (*(old for old in conditions if old.field != new.field or _leaves_room(old, new)), new)


def together(conditions: Iterable[Condition]) -> Conditions:
    """Conditions from several kinds as one kind's, with the later of two bounds on one side."""
    found: Conditions = ()
    for condition in dict.fromkeys(conditions):
        found = (*found, condition) if condition.words else with_bound(found, condition)
    return found


def _leaves_room(old: Condition, new: Condition) -> bool:
    if old.otherwise or new.otherwise:  # a further bound may narrow "under 500 or over 1000", but not the other way
        return not new.otherwise and all(_is_looser(new, side) for side in old.sides if side.field == new.field)
    if "not about" in (old.op, new.op):
        return old.number != new.number
    low, high = (old, new) if old.op in _LOWER else (new, old)
    if low.op not in _LOWER or high.op not in _UPPER:
        return False
    return low.number < high.number or (low.number == high.number and (low.op, high.op) == (">=", "<="))


def _is_looser(new: Condition, old: Condition) -> bool:
    """Whether it leaves something of both sides, as "under 1250" does of "under 500 or over 1000"."""
    return new.number > old.number if new.op in _UPPER else new.number < old.number


def without_words(conditions: Conditions, key: str, words: set[str]) -> Conditions:
    """Take these words out of the conditions on a column; a condition left with none goes."""
    kept = []
    for condition in conditions:
        if condition.field != key or not condition.words:
            kept.append(condition)
        elif rest := tuple(word for word in condition.words if word not in words):
            kept.append(replace(condition, value=rest))
    return tuple(kept)
