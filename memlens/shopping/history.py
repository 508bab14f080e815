"""The request is never saved. Each turn works it out again from the summary, the window and the facts in its prompt."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from memlens.shopping.caching import cached_method
from memlens.shopping.catalog.units import money
from memlens.shopping.language.reader import Interpretation, Reader
from memlens.shopping.language.tokens import scan
from memlens.shopping.matching import Matching
from memlens.shopping.preferences import Preference, Preferences
from memlens.shopping.ranking import Ranker
from memlens.shopping.search import ShopState, Shown
from memlens.shopping.summary import parse_line, restored, summary_lines
from memory import Message, estimate_tokens

MOST_PLACES = 50  # rows of the table that can be meant by their place
_NUMBERED = re.compile(r"\W{0,3}\d[.)] ")


class History:
    def __init__(self, reader: Reader, preferences: Preferences, ranker: Ranker):
        self.reader = reader
        self.preferences = preferences
        self.ranker = ranker
        self.vocabulary = reader.vocabulary

    def read(self, message: str, state: ShopState, lasting: Sequence[Preference] = ()) -> Interpretation:
        return self._read(message, state, tuple(lasting))

    @cached_method(2000)  # each turn goes through the whole window again
    def _read(self, message: str, state: ShopState, lasting: tuple[Preference, ...]) -> Interpretation:
        conditions = [preference.condition for preference in lasting]
        return self.reader.read(message, state, conditions, partial(self._table, state, lasting))

    def _table(self, state: ShopState, lasting: Sequence[Preference]) -> list[int]:
        """The table that was on screen. It is not saved, but the same request gives the same rows again."""
        if not state.search.wants:
            return list(state.shown.listed)
        chosen = self.preferences.applied_to(state.search, lasting)[0].filter()
        matching = Matching(self.vocabulary, chosen)
        if not matching.mask.any():
            return list(map(int, matching.nearest_first(self.ranker.ordered(()))[:MOST_PLACES]))
        picks = [row for row in state.shown.listed if matching.mask[self.vocabulary.catalog.variants(row)].any()]
        rows = self.ranker.rank(matching.mask, chosen)
        rest = rows[~self.vocabulary.catalog.of_products(picks)[rows]]
        return [*picks, *rest[:MOST_PLACES].tolist()]

    def replay(self, summary: str, messages: Sequence[Message], lasting: Sequence[Preference] = ()) -> ShopState:
        state = ShopState()
        for text in summary.splitlines():
            line = parse_line(text)
            if line is None:  # prose, such as an imported summary, is read as if the shopper had said it
                state = state if text.startswith("{") else self.read(text.split(": ", 1)[-1], state, lasting).state
            elif line.request:
                state = replace(state, search=restored(line.request, self.vocabulary))
            elif line.earlier:
                state = replace(state, earlier=(*state.earlier, restored(line.earlier, self.vocabulary)))
            elif line.recommended:
                rows = tuple(row for name in line.recommended for row in self.named(name)[:1])
                state = replace(state, shown=Shown(rows, rows))
        for message in messages:
            if message.role == "user":
                state = self.read(message.text, state, lasting).state
            elif (found := self._products_in(message.text))[0]:
                rows, numbered = found
                state = replace(state, shown=Shown(rows if numbered else state.shown.listed, rows))
        return state

    def is_about_another_catalogue(self, messages: Sequence[Message]) -> bool:
        """Whether the last list of products names none of these, as when the site's catalogue has been changed."""
        lists = (
            self._products_in(m.text) for m in reversed(messages) if m.role != "user" and "[forgotten]" not in m.text
        )
        return next((not rows for rows, numbered in lists if numbered), False)

    @cached_method(1000)
    def _products_in(self, reply: str) -> tuple[tuple[int, ...], bool]:
        """The product that each line of a reply begins with, and whether they are a numbered list."""
        lines = reply[:4000].splitlines()
        numbered = [line for line in lines if _NUMBERED.match(line)]
        rows = [row for line in numbered or lines for row in self.named(line)[:1]]
        return tuple(dict.fromkeys(rows)), bool(numbered)

    def named(self, line: str) -> list[int]:
        catalog, tokens = self.vocabulary.catalog, scan(_NUMBERED.sub("", line, 1))
        found: list[int] = []
        index = 0
        while index < len(tokens):
            length, rows = self.vocabulary.product_at(tokens, index)
            if len(rows) > 1 and "price" in catalog.fields:  # products of one name differ in price
                rows = tuple(r for r in rows if money(catalog.numbers("price")[r], catalog.currency) in line) or rows
            found += rows[:1]
            index += length or 1
        return found

    def summary(self, summary: str, messages: Sequence[Message], tokens: int) -> str:
        """The requests so far, as lines that `replay` reads back. Short of room, the oldest go first."""
        state = self.replay(summary, messages)
        lines = summary_lines(state, [self.vocabulary.catalog.cell("name", row) for row in state.shown.listed])
        while lines and estimate_tokens("\n".join(lines)) > tokens:
            lines.pop(0)
        return "\n".join(lines)
