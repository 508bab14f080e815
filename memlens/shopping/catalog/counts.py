"""Columns for things that a catalogue counts and no table of units lists: "22 frets", "5 shelves"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import nan

import pandas as pd

from memlens.shopping.catalog.fields import Column
from memlens.shopping.catalog.records import Field
from memlens.shopping.catalog.units import unit_of
from memory.language import STOP_WORDS

MOST_COLUMNS = 8
_COUNT = re.compile(r"([0-9](?<![\w.,$€£₹-].)[0-9]{0,2}) ([a-z]{3,20}[^\Wsiu]s)\b")
# A shopper who says one of these does not mean a column.
_VAGUE = "options choices items products things types kinds models versions features functions units pairs sets times"


def count_columns(table: pd.DataFrame, fields: Sequence[Field]) -> list[Column]:
    """A column for each plural that the descriptions give differing numbers of."""
    counted: dict[str, dict[int, float]] = defaultdict(dict)
    counts_in = lru_cache(1)(_COUNT.findall)  # a product's variants share their description
    for row, text in enumerate(table["description"].tolist()):
        for number, noun in counts_in(text):
            counted[noun].setdefault(row, float(number))
    taken = {*table, *STOP_WORDS, *_VAGUE.split(), *(word for field in fields for word in (field.key, *field.words))}
    nouns = [
        noun
        for noun, counts in sorted(counted.items(), key=lambda item: -len(item[1]))
        if len(set(counts.values())) > 1 and 100 * len(counts) > len(table) and noun not in taken and not unit_of(noun)
    ]
    return [
        Column(Field(noun, noun, "number", noun, (noun,)), [counted[noun].get(row, nan) for row in range(len(table))])
        for noun in nouns[:MOST_COLUMNS]
    ]
