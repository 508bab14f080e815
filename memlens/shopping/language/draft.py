"""The search while one message is being applied to it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from memlens.shopping.language.tokens import Tagged
from memlens.shopping.language.vocabulary import Vocabulary
from memlens.shopping.records import Condition, Op, Sort
from memlens.shopping.search import MOST_CONDITIONS, Conditions, Search, ShopState, with_bound
from memory.language import terms

MOST_NEEDS = 6


@dataclass
class SearchEdit:
    vocabulary: Vocabulary
    state: ShopState  # as it was before the message
    search: Search  # as it is now
    cues: set[str]  # the tags of the whole message
    lasting: Sequence[Condition] = ()  # from remembered facts
    kinds: tuple[str, ...] = ("",)  # those that the words being read are about
    acted: bool = False  # the message asked for products, whether or not that changed the search
    said: set[Condition | Sort | str] = field(default_factory=set)  # what this message put into the search
    unchecked: list[Tagged] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # that the message asked to see
    last_bound: Condition | None = None  # of this message, which an "or" may join
    _superlative: bool = False

    @property
    def standing(self) -> list[Condition]:
        return [condition for kind in self.kinds for condition in self.search.wants.get(kind, ())]

    def edit(self, change: Callable[[Conditions], Conditions] = tuple) -> None:
        """Change the conditions of each kind in hand. With no change, it only marks the message as a request."""
        changed = {kind: change(self.search.wants.get(kind, ()))[-MOST_CONDITIONS:] for kind in self.kinds}
        self.search = replace(self.search, wants=self.search.wants | changed)
        self.acted = True

    def bound(self, key: str, op: Op, number: float) -> None:
        new = Condition(key, op, round(number, 3))
        self.said.add(new)
        self.last_bound = new
        self.edit(lambda old: with_bound(old, new))

    def either(self, first: Condition, second: Condition) -> None:
        new = replace(first, otherwise=second)
        self.said.add(new)
        self.last_bound = None
        self.edit(lambda old: (*(c for c in old if c.field not in (first.field, second.field)), new))

    def drop(self, unwanted: Callable[[Condition], bool]) -> None:
        """Take away earlier conditions. What this very message asked for stays."""
        self.edit(lambda old: tuple(c for c in old if c in self.said or not unwanted(c)))

    def order(self, order: Sort, superlative: bool) -> None:
        """An order takes the place of the earlier one. Plain adjectives in one message work together."""
        if self._superlative and not superlative:
            return
        beside = [old for old in self.search.sort if old in self.said and old.field != order.field and not superlative]
        self._superlative = superlative
        self.said.add(order)
        self.search = replace(self.search, sort=(*beside, order))
        self.edit()

    def drop_order(self, keys: Collection[str]) -> None:
        sort = tuple(order for order in self.search.sort if order in self.said or order.field not in keys)
        self.search = replace(self.search, sort=sort)
        self.edit()

    def need(self, need: str) -> None:
        """The latest wish leads, so an earlier message's order gives way to it."""
        self.said.add(need)
        earlier = [old for old in self.search.needs if old in self.said or "instead" not in self.cues]
        self.search = replace(self.search, needs=tuple(dict.fromkeys((*earlier, need)))[-MOST_NEEDS:])
        self.drop_order([order.field for order in self.search.sort])

    def drop_need(self, words: str) -> bool:
        needs = self.search.needs
        self.search = replace(self.search, needs=tuple(n for n in needs if not set(terms(n)) & set(terms(words))))
        self.edit()
        return self.search.needs != needs

    def finished(self) -> Search:
        """With a laptop and a mouse in hand, "16 GB" is only for the one that has gigabytes."""
        wants, span = self.search.wants, self.vocabulary.span
        categories = self.vocabulary.catalog.categories
        if "" in wants and len(categories) == 1 and self.vocabulary.of_kind(categories[0]).all():
            wants = {categories[0]: wants[""]}  # a shop of one kind
        measurable = {c for kind, own in wants.items() for c in own if span(c.field, (kind,))}
        kept = {k: tuple(c for c in own if c not in measurable or span(c.field, (k,))) for k, own in wants.items()}
        sort = tuple(order for order in self.search.sort if span(order.field, self.search.kinds))
        return replace(self.search, wants=kept, sort=sort)

    def waive(self, *words: str) -> None:
        """Set lasting preferences aside, for this request only."""
        self.search = replace(self.search, waived=tuple(dict.fromkeys((*self.search.waived, *words)))[-MOST_NEEDS:])
        self.acted = True
