"""A loaded catalogue: its table, and quick answers to "which products ...?"."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from memlens.shopping.catalog.index import Mask, WordIndex, key, root, words
from memlens.shopping.catalog.measures import DIMENSION
from memlens.shopping.catalog.records import BOTH, SEPARATOR, YES_NO, Field, FileReport
from memory.language import fold

Rows = NDArray[np.intp]  # positions in a catalogue's table

_STOCK = re.compile(r"(units |qty |quantity )?(in ?)?stock( status| level| qty| quantity)?|availab(le|ility)|inventory")
_SOLD_OUT = re.compile(r"no|out.?of.?stock|sold.?out|unavailable|not available|discontinued", re.IGNORECASE)


def levels(category: str) -> list[str]:
    """Each name in a category cell: "Clothing > Hoodies, Sale" has three."""
    return [level for part in re.split(r"[>|›»/,;]", category) if (level := part.strip(" ."))]


def _identity(label: str) -> str:
    """The same for "Tents", "tent" and "TENT."."""
    bare = fold(label).rstrip(".")
    return bare.removesuffix("s") if len(bare) > 3 else bare


def _labels(cell: str) -> list[str]:
    return cell.split(SEPARATOR) if cell else []


def _option_labels(cell: str) -> list[str]:
    return _labels(cell.replace(BOTH, SEPARATOR))


class _Labels:
    """A column in which each cell holds a few labels out of a small set."""

    def __init__(self, cells: "pd.Series[str]", split: Callable[[str], list[str]]):
        self._codes, distinct = pd.factorize(cells)
        self._distinct: list[str] = distinct.tolist()
        self._cells: dict[str, list[int]] = defaultdict(list)
        self.counts: Counter[str] = Counter()
        spelled: dict[str, str] = {}
        for code, (cell, count) in enumerate(zip(self._distinct, np.bincount(self._codes).tolist(), strict=True)):
            for label in split(cell):
                self._cells[_identity(label)].append(code)
                self.counts[spelled.setdefault(_identity(label), label)] += count
        self._forms: dict[str, list[str]] = defaultdict(list)
        for label in spelled.values():
            self._forms[key(label)].append(label)

    def having(self, labels: Iterable[str]) -> Mask:
        chosen = np.zeros(len(self._distinct), dtype=bool)
        for label in labels:
            chosen[self._cells.get(_identity(label), [])] = True
        return chosen[self._codes]

    def besides(self, labels: Iterable[str]) -> Mask:
        barred = set(map(_identity, labels))
        free = [
            any(barred.isdisjoint(map(_identity, option.split(BOTH))) for option in _labels(cell))
            for cell in self._distinct
        ]
        return np.array(free, dtype=bool)[self._codes]

    def like(self, label: str) -> list[str]:
        """The label itself if the column has it, or else its other forms."""
        return [label] if _identity(label) in self._cells else self._forms.get(key(label), [])


class Catalog:
    """Read-only once made, so that every visitor's thread can share one.

    The table has a row for each variant that can be bought, so conditions on a row hold together. Most have just one.
    """

    def __init__(self, name: str, table: pd.DataFrame, fields: Sequence[Field], report: FileReport, product_of: Rows):
        self.name = name
        self.table = table
        self._product_of = product_of  # rising, from 0
        self.fields = {field.key: field for field in fields}
        self.report = report
        self.currency = report.currency
        self._arrays = {k: table[k].array for k in table}
        self._numbers = {k: table[k].to_numpy(dtype=float) for k in table if table[k].dtype == float}
        self._choices = {
            field.key: _Labels(table[field.key], _option_labels if field.option else _labels)
            for field in fields
            if field.kind == "choice"
        }
        self._yes_no = {key(field.label): field.key for field in fields if field.values == YES_NO}
        self._category = _Labels(table["category"], levels)
        self._uncategorised = (table["category"] == "").to_numpy()
        self._cut_short: Mask = table["name"].str.endswith(("...", "…")).to_numpy()
        self.categories = tuple(level for level, _ in self._category.counts.most_common())
        self._category_words = WordIndex(self.categories)
        self._names = WordIndex(table["name"].tolist())
        self._texts = [
            self._names,
            WordIndex(table["description"].tolist()),
            WordIndex(map("\n".join, zip(*self._wordy_columns(), strict=True))),
        ]
        self.sold_out = self._sold_out()
        self.vocabulary = sum((Counter(index.vocabulary) for index in self._texts), Counter[str]())

    def _wordy_columns(self) -> Iterable[list[str]]:
        yield self.table["category"].tolist()
        for field in self.fields.values():
            if field.kind != "number":  # a "yes" mentions its column's header, and a "no" denies it
                said = {"yes": field.label, "yes; no": field.label, "no": f"not {field.label}"}
                cells = self.table[field.key].tolist()
                yield list(map({cell: said.get(cell[:8].lower(), cell) for cell in set(cells)}.__getitem__, cells))

    def _sold_out(self) -> Mask:
        """By a plain table's column of stock. An export's are left out as it is read."""
        found = np.zeros(len(self.table), dtype=bool)
        for field in self.fields.values():
            if _STOCK.fullmatch(field.label) and field.kind == "number":
                found |= self.numbers(field.key) <= 0
            elif _STOCK.fullmatch(field.label) and field.kind == "choice":
                found |= self._choices[field.key].having(filter(_SOLD_OUT.fullmatch, field.values))
        return found

    def __len__(self) -> int:
        """How many products it has, which may be fewer than its rows."""
        return self.report.products

    def once(self, rows: Rows) -> Rows:
        """Each product's first row among these, in their order."""
        if len(self) == len(self.table):
            return rows
        return rows[np.sort(np.unique(self._product_of[rows], return_index=True)[1])]

    def count(self, mask: Mask) -> int:
        """How many products have a row in the mask."""
        return int(np.count_nonzero(mask)) if len(self) == len(self.table) else len(np.unique(self._product_of[mask]))

    def of_products(self, rows: Sequence[int] | Rows) -> Mask:
        """Every variant of the products that these rows are of."""
        return np.isin(self._product_of, self._product_of[list(rows)])

    def variants(self, row: int) -> range:
        product = self._product_of[row]
        return range(*np.searchsorted(self._product_of, [product, product + 1]))

    def telling(self, row: int) -> list[str]:
        """The columns that say which variant a price is for. None where all of them cost the same."""
        variants = self.variants(row)
        if len(variants) == 1:
            return []
        differing = [key for key in self.fields if len({self.cell(key, one) for one in variants}) > 1]
        return [key for key in differing if self.fields[key].kind != "text"] if "price" in differing else []

    def mentions(self, phrase: str) -> Mask:
        """The products whose text or columns have the phrase in some form, and do not deny it."""
        found: Mask = np.logical_or.reduce([index.find(phrase) for index in self._texts])
        column = self._yes_no.get(key(phrase))  # a column outranks a passing word in the description
        return found & ~self.has(column, "no") if column else found

    def named(self, phrase: str) -> Mask:
        """The products with the phrase in their name."""
        return self._names.find(phrase)

    def is_in(self, category: str) -> Mask:
        """The products of a kind: by a category's whole name, else by a word of one, else by their own names."""
        chosen = self._category.like(category) or [
            self.categories[at] for at in np.flatnonzero(self._category_words.find(category))
        ]
        if not chosen:
            return self.named(category) if self.categories else self._of_kind(category)
        found = self._category.having(chosen)
        return found | (self._uncategorised & self.named(category)) if self._uncategorised.any() else found

    def _of_kind(self, kind: str) -> Mask:
        """By name. In a shop of nearly one kind, names are often cut short or leave it out, but the specs show it."""
        named = self.named(kind)
        if named.sum() <= 0.75 * (named | ~self._cut_short).sum():
            return named
        stated = [~np.isnan(self._numbers[field.key]) for field in self.fields.values() if field.unit]
        usual = [has for has in stated if has[named].mean() > 0.95]
        return named | self._cut_short | (np.all(usual, axis=0) if len(usual) >= 3 else False)

    def has(self, column: str, value: str) -> Mask:
        """The products with this value, among any others, in a choice column."""
        labels = self._choices[column]
        return labels.having(labels.like(value))

    def has_other(self, column: str, values: Iterable[str]) -> Mask:
        """The products that offer an option with none of these values."""
        labels = self._choices[column]
        return labels.besides(label for value in values for label in labels.like(value))

    def cell(self, column: str, row: int) -> str:
        """One cell of a column of text, at a fraction of what indexing the table costs."""
        return str(self._arrays[column][row])

    def numbers(self, column: str) -> NDArray[np.float64]:
        """A number column, with NaN where the value is unknown."""
        return self._numbers[column]

    def fields_for(self, unit: str, words_beside: Iterable[str] = ()) -> list[Field]:
        """The number fields that a unit ("" is any) can measure. If the words name some, only the best named."""
        said = {root(word) for phrase in words_beside for word in words(phrase)}
        fitting = [
            field
            for field in self.fields.values()
            if field.kind == "number" and (not unit or DIMENSION.get(unit, unit) == DIMENSION.get(field.unit))
        ]
        scores = [len(said & {root(word) for word in field.words}) for field in fitting]
        return [field for field, score in zip(fitting, scores, strict=True) if score == max(scores)]

    def products(self) -> Iterator[dict[str, Any]]:
        return map(self.product, self.once(np.arange(len(self.table))).tolist())

    def product(self, row: int) -> dict[str, Any]:
        """A row's product as plain data: its cheapest variant with all the choices, and each variant if they differ."""
        variants = [self._variant(other) for other in self.variants(row)]
        if len(variants) == 1:
            return variants[0]
        cheapest = min(variants, key=lambda variant: inf if variant["price"] is None else variant["price"])
        choices = {
            column: SEPARATOR.join(dict.fromkeys(values))
            for column in self._choices
            if (values := [value for one in variants for value in _labels(one["specs"].get(column, ""))])
        }
        listed = [{key: variant[key] for key in ("id", "price", "specs")} for variant in variants]
        return cheapest | {"id": variants[0]["id"], "specs": cheapest["specs"] | choices, "variants": listed}

    def _variant(self, row: int) -> dict[str, Any]:
        """What is unknown is None, or absent from `specs`."""
        values = {column: _plain(array[row]) for column, array in self._arrays.items()}
        return {
            **{role: values.pop(role) for role in ("id", "name", "category", "price")},
            "currency": self.currency or None,
            **{role: values.pop(role) for role in ("rating", "description")},
            "specs": {column: value for column, value in values.items() if value is not None},
        }


def _plain(value: str | float) -> str | float | None:
    if isinstance(value, str):
        return value or None
    return None if np.isnan(value) else int(value) if float(value).is_integer() else float(value)


def to_csv(table: pd.DataFrame) -> bytes:
    """A table to download. Text that a spreadsheet would run as a formula gets an apostrophe in front."""

    def harmless(cell: Any) -> Any:
        if isinstance(cell, str):
            return re.sub(r"(?:\A|(?<=[;\t\r\n]))(?= {0,99}[\"']?[=+\-@＝＋－＠]|\A[\t\r\n])", "'", cell)
        return "" if pd.isna(cell) else _plain(cell) if isinstance(cell, float) else cell

    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(harmless, table.columns))
    writer.writerows(map(harmless, row) for row in table.itertuples(index=False))
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents
