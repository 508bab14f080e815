"""Apply a filter to the catalogue. Nothing here reads language, and nothing is parsed again."""

import operator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memlens.shopping.catalog.units import in_digits
from memlens.shopping.language.vocabulary import Vocabulary, any_of, squeezed
from memlens.shopping.records import CATEGORY, TEXT, Condition, Filter, Mask, Rows

_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


def passing(vocabulary: Vocabulary, condition: Condition) -> Mask:
    """The products that meet a condition. One whose number is unknown does not."""
    key = condition.field
    if condition.words:
        found = any_of([_holding(vocabulary, key, word) for word in condition.words])
        found = found if condition.op == "in" else ~found
        if condition.op == "not in" and key in vocabulary.catalog.fields and vocabulary.catalog.fields[key].option:
            found |= vocabulary.catalog.has_other(key, condition.words)
    elif condition.op in ("about", "not about"):
        numbers, width = vocabulary.catalog.numbers(key), 0.1 if condition.number % 1 else 1
        found = (numbers >= condition.number) & (numbers < round(condition.number + width, 6))
        found = found if condition.op == "about" else ~found & ~np.isnan(numbers)
    else:
        found = _COMPARE[condition.op](vocabulary.catalog.numbers(key), condition.number)
    found = found | passing(vocabulary, condition.otherwise) if condition.otherwise else found
    return found | ~vocabulary.of_kind(condition.category) if condition.category else found


def _holding(vocabulary: Vocabulary, key: str, word: str) -> Mask:
    if key == CATEGORY:
        return vocabulary.of_kind(word)
    if key == "name":
        named = ~vocabulary.everything
        named[vocabulary.rows_named.get(squeezed(in_digits(word)), [])] = True
        return named
    return vocabulary.having(word) if key == TEXT else vocabulary.with_value(key, word)


@dataclass(frozen=True)
class Loosening:
    """What dropping one condition would give."""

    condition: Condition
    rows: Rows


class Matching:
    """One filter's result."""

    def __init__(self, vocabulary: Vocabulary, chosen: Filter):
        self.vocabulary = vocabulary
        self.catalog = vocabulary.catalog
        self.filter = chosen
        self.masks = {condition: passing(vocabulary, condition) for condition in chosen.conditions}
        self.mask = self._without(None)

    def _without(self, left_out: Condition | None) -> Mask:
        found = self.vocabulary.everything
        for condition, mask in self.masks.items():
            found = found if condition == left_out else found & mask
        return found

    def counts(self) -> list[tuple[Condition, int, int]]:
        """For each condition, how many products it leaves alone, and together with those before it."""
        counts, together = [], self.vocabulary.everything
        for condition, mask in self.masks.items():
            together = together & mask
            counts.append((condition, self.catalog.count(mask), self.catalog.count(together)))
        return counts

    def unknown(self) -> dict[str, int]:
        """For each number column, how many products are left out only because they do not state it."""
        counts = {}
        for key in dict.fromkeys(c.field for c in self.masks if not c.words):
            left_out = np.isnan(self.catalog.numbers(key)) & ~self.mask
            for condition, mask in self.masks.items():
                left_out = left_out if condition.field == key else left_out & mask
            counts[key] = self.catalog.count(left_out | self.mask) - self.catalog.count(self.mask)
        return {key: count for key, count in counts.items() if count}

    def loosenings(self) -> list[Loosening]:
        """The conditions that are each alone to blame for an empty result, latest first."""
        found = [Loosening(c, np.flatnonzero(self._without(c))) for c in reversed(self.masks) if c.field != CATEGORY]
        return [loosening for loosening in found if len(loosening.rows)]

    def nearest_first(self, ranked: Rows) -> Rows:
        """The whole catalogue: the kinds asked for, by how little they miss, and then the rest as ranked."""
        of_kind = self.vocabulary.of_kinds(self.filter.kinds)
        inside = of_kind[ranked]
        rows = ranked[inside]
        distance = np.zeros(len(rows))
        for condition, mask in self.masks.items():
            distance += np.where(mask[rows], 0, 1 + self._gap(condition, rows))
        return self.catalog.once(np.concatenate([rows[np.argsort(distance, kind="stable")], ranked[~inside]]))

    def _gap(self, condition: Condition, rows: Rows) -> NDArray[np.float64] | float:
        """How far each product is from a bound, from 0 to 1. A missing word or number is as far as can be."""
        if condition.words:
            return 1
        if condition.otherwise:
            return np.asarray(np.minimum(self._gap(condition.sides[0], rows), self._gap(condition.otherwise, rows)))
        numbers = self.catalog.numbers(condition.field)[rows]
        gap = np.abs(numbers - condition.number) / (np.abs(numbers) + abs(condition.number) + 1e-9)
        return np.nan_to_num(gap, nan=1)
