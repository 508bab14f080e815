"""The built-in engine's replies. Every figure in them is read from the catalogue."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from memlens.shopping.language.lexicon import FAMILY_OF
from memlens.shopping.language.questions import ProductQuestion
from memlens.shopping.language.tokens import Tagged, singular
from memlens.shopping.matching import Loosening, Matching
from memlens.shopping.phrasing import Phrasing, capital, plural
from memlens.shopping.ranking import Ranker
from memlens.shopping.records import CATEGORY, TEXT, Condition, Filter, Mask, Sort
from memory.language import clipped, counted, listing

MOST_LISTED = 12  # kinds or values in one sentence
MOST_SPECS = 6
MOST_VARIANTS = 6
LONGEST_DESCRIPTION = 300


class Replies:
    def __init__(self, phrasing: Phrasing, ranker: Ranker):
        self.phrasing = phrasing
        self.ranker = ranker
        self.vocabulary = phrasing.vocabulary
        self.catalog = self.vocabulary.catalog

    def name(self, row: int) -> str:
        return " ".join(self.catalog.cell("name", row).split())

    def value(self, row: int, key: str) -> str:
        """One cell in words, or "" where it is unknown."""
        if not self.vocabulary.is_number(key):
            cell = self.catalog.cell(key, row)[:80].replace("; ", " / ")
            label = "tagged" if key == "tags" else self.catalog.fields[key].label
            return f"{label} {cell}" if cell else ""
        number = self.catalog.numbers(key)[row]
        if np.isnan(number):
            return ""
        spec = self.phrasing.spec(key, self.phrasing.figure(key, number))
        return f"price {spec}" if key == "price" and not self.catalog.currency else spec

    def line(self, row: int, keys: Sequence[str] = (), more: Sequence[str] = ()) -> str:
        """A product with its price, its rating, these columns and any further reasons."""
        wanted = dict.fromkeys(
            key for key in ("price", *self.catalog.telling(row), "rating", *keys) if key in self.catalog.fields
        )
        facts = [fact for fact in (*(self.value(row, key) for key in wanted), *more) if fact]
        facts += ["out of stock"] * bool(self.catalog.sold_out[row])
        return f"{self.name(row)}: {', '.join(facts)}" if facts else self.name(row)

    def specs(self, rows: Sequence[int]) -> list[str]:
        """The columns that say something about any of these products."""
        fields = sorted(self.catalog.fields.values(), key=lambda f: f.kind == "number" and f.unit in ("", "%"))
        keys = [f.key for f in fields if f.kind != "text" and f.key not in ("price", "rating")]
        return [key for key in keys if any(self.value(row, key) for row in rows)][:MOST_SPECS]

    def recommend(self, chosen: Filter, count: int, picks: Sequence[int], columns: Sequence[str]) -> str:
        kinds = chosen.kinds
        if count == 1:
            head = "One match:"
        else:
            sort = chosen.sort or (() if chosen.needs else self.ranker.usual[:1])
            order = listing([self.phrasing.order(order, len(sort) > 1) for order in sort])
            order = f"{order} first" if len(sort) > 1 else order or "the best fit first" * bool(chosen.needs)
            things = plural(kinds[0] if len(kinds) == 1 else "")
            things = things if things.endswith(("s", "mice")) else "products"  # not "2 music"
            head = f"{count:,} {things} match{', ' * bool(order)}{order}:"
        keys = [
            *(side.field for c in chosen.conditions for side in c.sides),
            *(order.field for order in chosen.sort),
            *columns,
        ]
        keys = keys if {"price", "rating"} & set(self.catalog.fields) else [*keys, *self.specs(picks)[:3]]
        return "\n".join(
            [head, *(f"{n}. {self.line(row, keys, self._reasons(row, chosen))}" for n, row in enumerate(picks, 1))]
        )

    def _reasons(self, row: int, chosen: Filter) -> list[str]:
        features = [word for c in chosen.conditions if (c.field, c.op) == (TEXT, "in") for word in c.words]
        reasons = [word for word in dict.fromkeys(features) if self.vocabulary.having(word)[row]]
        reasons = [word for word in reasons if word.lower() not in self.name(row).lower()]
        if chosen.needs:
            quote = self.ranker.quote(row, chosen.needs) or self.ranker.closest_clause(row, chosen.needs)
            reasons += [f"“{quote}”"] if quote and quote != self.name(row) else []
        return reasons

    def nothing_fits(self, matching: Matching, nearest: int) -> str:
        conditions = [c for c in matching.filter.conditions if c.field != CATEGORY]
        failed = [c for c in conditions if not matching.masks[c][nearest]]
        loosenings = sorted(matching.loosenings(), key=lambda loosening: loosening.condition not in failed)
        if loosenings:
            advice = " ".join(map(self._loosened, loosenings[:2]))
        else:
            names = listing([f"“{self.phrasing.labelled(condition)}”" for condition in failed])
            advice = f"No one condition is to blame: you would have to loosen {names}." if failed else ""
        lacks = [self.phrasing.condition(c) for c in failed if (c.field, c.op) == (TEXT, "in")]
        line = self.line(nearest, [c.field for c in conditions], [f"no mention of {words}" for words in lacks])
        return f"Nothing fits. {advice}".strip() + f"\nThe nearest is {line}."

    def _loosened(self, loosening: Loosening) -> str:
        condition, count = loosening.condition, len(self.catalog.once(loosening.rows))
        text = f"“{self.phrasing.labelled(condition)}”"
        numbers = np.empty(0) if condition.words else self.catalog.numbers(condition.field)[loosening.rows]
        if np.isnan(numbers).all() or condition.op[0] not in "<>" or condition.otherwise:
            return f"Dropping {text} would give {count:,} match{'es' * (count > 1)}."
        edge = np.nanmin(numbers) if condition.op[0] == "<" else np.nanmax(numbers)
        count = len(self.catalog.once(loosening.rows[numbers == edge]))
        eased = self.phrasing.condition(
            Condition(condition.field, "<=" if condition.op[0] == "<" else ">=", float(edge))
        )
        return f"Loosening {text} to “{eased}” would give {count:,} match{'es' * (count > 1)}."

    def what_is_sold(self) -> str:
        kinds = [plural(kind) for kind in self.catalog.categories]
        if not kinds:
            common = [
                plural(kind) for kind in self.vocabulary.named_kinds[:3] if self.vocabulary.of_kind(kind).sum() > 1
            ]
            return f"We have {len(self.catalog):,} products{f', such as {listing(common)}' * bool(common)}."
        return f"We have {listing(kinds[:MOST_LISTED] + ['more'] * (len(kinds) > MOST_LISTED))}."

    def not_sold(self, things: Sequence[str]) -> str:
        return f"We do not sell {listing([plural(thing) for thing in things], 'or')}."

    def answer(self, question: ProductQuestion, within: Mask | None) -> str:
        """`within` are the standing request's matches, if it has any."""
        rows = question.rows
        if question.choices and not question.about:
            return f"{counted(len(self.catalog), 'product')} in all. {self.what_is_sold()}"
        if question.choices:
            among = self.vocabulary.everything if within is None or question.whole_shop else within
            among = self.vocabulary.of_kinds(question.kinds) if question.kinds else among
            return self._choices(question.about[0], among, question.average)
        if not rows:
            return "I can't tell which product you mean. Name it, or give the number of one of the table's rows."
        keys = self.asked_columns(question)
        features = [token for token in question.about if token.tag in ("word", "goods", "value")]
        if len(rows) > 1:
            shown = keys + self.specs(rows) if not keys and not features else keys
            lines = [f"• {self.line(row, shown, [self._has(row, token) for token in features])}" for row in rows]
            return "\n".join([*lines, self._verdict(question, keys)]).strip()
        row = rows[0]
        if not keys and not features and not any(token.tag == "field" for token in question.about):
            cut = clipped(" ".join(self.catalog.cell("description", row).split()), LONGEST_DESCRIPTION)
            return f"• {self.line(row, self.specs(rows))}" + f"\n“{cut}”" * bool(cut) + self._others(row)
        keys = [key for key in keys if not any(token.tag == "value" and key in token.keys for token in features)]
        facts = [self._values(row, key) or f"the catalogue gives no {self.catalog.fields[key].label}" for key in keys]
        facts += [self._has(row, token) for token in features]
        facts += [self._has(row, token) for token in question.about if token.tag == "field" and not token.keys]
        return f"{self.name(row)}: {'; '.join(dict.fromkeys(facts))}."

    def _values(self, row: int, key: str) -> str:
        """What a product's variants have in a column, this one's first."""
        if key == "price" and (telling := self.catalog.telling(row)):
            rows = list(dict.fromkeys([row, *self.catalog.variants(row)]))[:MOST_VARIANTS]
            return "; ".join(", ".join(filter(None, (self.value(one, key) for key in telling))) for one in rows)
        values = dict.fromkeys(self.value(one, key) for one in [row, *self.catalog.variants(row)[:100]])
        return listing(list(filter(None, values))[:MOST_LISTED], "or")

    def _others(self, row: int) -> str:
        return f"\nIts variants: {self._values(row, 'price')}." if self.catalog.telling(row) else ""

    def asked_columns(self, question: ProductQuestion) -> list[str]:
        keys = []
        for token in question.about:
            named = [key for key in token.keys if key in self.catalog.fields] if token.tag != "value" else []
            stated = [key for key in named if any(self.value(row, key) for row in question.rows)]
            keys += stated or named[:1]
            if token.tag == "number" and token.unit:
                keys += [f.key for f in self.catalog.fields_for(token.unit) if self.value(question.rows[0], f.key)]
            if token.tag == "adjective" and not any(other.tag == "field" and other.keys for other in question.about):
                keys += [self._scale(token, question.rows)]
        return [key for key in dict.fromkeys(keys) if key]

    def _scale(self, token: Tagged, rows: Sequence[int]) -> str:
        kinds = self.vocabulary.kinds_of(rows[0])
        return self.vocabulary.column_for(token.adjective.scale if token.adjective else "", kinds[-1:] or ("",))

    def _has(self, row: int, token: Tagged) -> str:
        if token.tag == "value":
            key, having = token.keys[0], self.vocabulary.with_value(token.keys[0], token.values[0])
            held = next((one for one in (row, *self.catalog.variants(row)) if having[one]), None)
            if held is None:
                return f"no, {self._values(row, key) or 'that is not stated'}"
            facts = (self.value(held, other) for other in dict.fromkeys((key, *self.catalog.telling(held))))
            return f"yes, {', '.join(filter(None, facts))}"
        family = [word for word in sorted(FAMILY_OF.get(singular(token.word), ())) if self.vocabulary.having(word)[row]]
        if quote := self.ranker.quote(row, [token.word, *family]):
            return f"{'yes, ' * (token.tag != 'field' and bool(self.vocabulary.having(token.word)[row]))}“{quote}”"
        word = self.vocabulary.spelled(token.word)
        return f"yes, {word}" if self.vocabulary.having(token.word)[row] else f"no mention of {word} in the catalogue"

    def _verdict(self, question: ProductQuestion, keys: Sequence[str]) -> str:
        """Which of the products compared comes out ahead, on what was asked or else on price and rating."""
        graded = next((token.adjective for token in question.about if token.adjective), None)
        orders = [Sort(key, graded.up) for key in keys[:1]] if graded else []
        verdicts = []
        for order in orders or reversed(self.ranker.usual):
            numbers = (
                self.catalog.numbers(order.field)[list(question.rows)]
                if self.vocabulary.is_number(order.field)
                else None
            )
            if numbers is not None and not np.isnan(numbers).any():
                best = np.flatnonzero(numbers == (numbers.max() if order.descending else numbers.min()))
                label = self.catalog.fields[order.field].label
                sized = self.catalog.fields[order.field].unit in ("in", "cm", "L")
                ends = ("small", "larg") if sized else ("low", "high")
                end = ends[order.descending] + ("er" if len(numbers) == 2 else "est")
                leaders = listing([self.name(question.rows[place]) for place in best])
                tie = len(best) == len(numbers)
                verdicts.append(
                    f"the {label} is the same"
                    if tie
                    else f"{leaders} {'has' if len(best) == 1 else 'have'} the {end} {label}"
                )
        return capital("; ".join(verdicts)) + "." * bool(verdicts)

    def _choices(self, token: Tagged, within: Mask, average: bool) -> str:
        if not token.keys:
            return f"The catalogue has no column for {token.word}."
        key, rows = token.keys[0], within
        field = self.catalog.fields[key]
        if field.kind == "number":
            stated = self.catalog.numbers(key)[rows & ~np.isnan(self.catalog.numbers(key))]
            numbers, figure = np.unique(stated), partial(self.phrasing.figure, key)
            if len(numbers) > MOST_LISTED or (len(numbers) > 1 and (key in ("price", "rating") or average)):
                mean = figure(round(float(stated.mean()), 2))
                values = [f"from {figure(numbers[0])} to {figure(numbers[-1])}, and {mean} on average"]
            else:
                values = list(map(figure, numbers))
        else:
            values = [value for value in field.values[:100] if self.vocabulary.with_value(key, value)[rows].any()]
            values = values[:MOST_LISTED] + ["more"] * (len(values) > MOST_LISTED)
        return f"{capital(field.label)}: {listing(values)}." if values else f"None of these states its {field.label}."
