"""Products with options as rows of a table, such that whatever one row says can be bought together."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import product as combinations
from math import prod

import pandas as pd

from memlens.shopping.catalog.columns import plain
from memlens.shopping.catalog.records import SEPARATOR
from memlens.shopping.catalog.units import quantities

Cells = dict[str, str]

MOST_OPTIONS = 40  # columns. Shops name options freely, and the rarest share one column
MOST_COMBINATIONS = 100  # rows made of one
_COMMON = re.compile(r".*\b(colou?r|size)s?")  # "Primary color" and "Ring size"


@dataclass
class Variant:
    line: int
    cells: Cells
    options: dict[str, list[str]]  # the shopper picks one value of each
    traits: dict[str, list[str]]  # it has all these values at once


@dataclass
class Products:
    """The index of `cells` is each row's line in the file. A product's rows stand together."""

    cells: pd.DataFrame
    product_of: list[int] | None = None  # for each row; None where each is a product
    options: set[str] = field(default_factory=set)  # headers
    traits: set[str] = field(default_factory=set)


def as_table(products: list[list[Variant]]) -> Products:
    variants = [variant for product in products for variant in product]
    taken = {plain(header): header for header in {header for variant in variants for header in variant.cells}}
    counts = Counter(name for variant in variants for name in (*variant.options, *variant.traits))
    headers = {name: _header(name, taken) for name in counts}
    common = list(dict.fromkeys(headers[name] for name, _ in counts.most_common()))[:MOST_OPTIONS]
    headers = {name: header if header in common else "other options" for name, header in headers.items()}
    options = {headers[name] for variant in variants for name in variant.options}
    lines, rows, product_of = [], [], []
    for number, product in enumerate(products):
        for line, row in _merged([(v.line, row) for v in product for row in _rows(v, headers)], options):
            lines.append(line)
            rows.append(row)
            product_of.append(number)
    cells = pd.DataFrame(rows, index=lines, dtype=object).fillna("")
    return Products(cells, product_of, options, set(common) - options)


def _header(name: str, taken: dict[str, str]) -> str:
    """One column for an option, however each product spells its name."""
    common = _COMMON.fullmatch(name := plain(name))
    if common:
        name = common[1].replace("colour", "color")
        return taken.get(name, name)
    return f"{name} option" if name in taken else name or "option"


def is_measure(value: str) -> bool:
    return any(quantity.unit for quantity in quantities(value))


def _stands_alone(value: str) -> bool:
    """A cell can list colours, but holds only one amount, or one yes or no."""
    return value.lower() in ("yes", "no") or is_measure(value)


def _by_header(named: dict[str, list[str]], headers: dict[str, str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, values in named.items():
        found[headers[name]] = found.get(headers[name], []) + values
    return found


def _rows(variant: Variant, headers: dict[str, str]) -> list[Cells]:
    options, traits = _by_header(variant.options, headers), _by_header(variant.traits, headers)
    row = variant.cells | {header: ", ".join(values) for header, values in traits.items()}
    row |= {header: SEPARATOR.join(values) for header, values in options.items()}
    apart = {header: values for header, values in options.items() if values[1:] and any(map(_stands_alone, values))}
    if prod(map(len, apart.values())) > MOST_COMBINATIONS:
        return [row]
    return [row | dict(zip(apart, values, strict=True)) for values in combinations(*apart.values())]


def _merged(rows: list[tuple[int, Cells]], options: set[str]) -> list[tuple[int, Cells]]:
    """Rows that differ in one option alone become one, so a shirt in five sizes and three colours is one row."""
    for header in sorted(options.intersection(rows[0][1])) if rows[1:] else ():
        alike: dict[object, tuple[int, Cells, dict[str, None]]] = {}
        for line, row in rows:
            value = row.get(header, "")
            key = frozenset((row if not value or _stands_alone(value) else row | {header: ""}).items())
            alike.setdefault(key, (line, row, {}))[2][value] = None
        rows = [(line, row | {header: SEPARATOR.join(values)}) for line, row, values in alike.values()]
    return rows
