"""A loaded catalogue: its table, and quick answers to "which products ...?"."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from memlens.shopping.catalog.index import Mask, WordIndex, key, root, words
from memlens.shopping.catalog.measures import DIMENSION
from memlens.shopping.catalog.records import SEPARATOR, YES_NO, Field, Reading
from memory.language import fold


def levels(category: str) -> list[str]:
    """Each name in a category cell: "Clothing > Hoodies, Sale" has three."""
    return [level for part in re.split(r"[>|›»/,;]", category) if (level := part.strip(" ."))]


def _identity(label: str) -> str:
    """The same for "Tents", "tent" and "TENT."."""
    bare = fold(label).rstrip(".")
    return bare.removesuffix("s") if len(bare) > 3 else bare


class _Labels:
    """A column in which each cell holds a few labels out of a small set."""

    def __init__(self, cells: "pd.Series[str]", split: Callable[[str], list[str]]):
        self._codes, distinct = pd.factorize(cells)
        self._size = len(distinct)
        self._cells: dict[str, list[int]] = defaultdict(list)
        self.counts: Counter[str] = Counter()
        spelled: dict[str, str] = {}
        for code, (cell, count) in enumerate(zip(distinct.tolist(), np.bincount(self._codes).tolist(), strict=True)):
            for label in split(cell):
                self._cells[_identity(label)].append(code)
                self.counts[spelled.setdefault(_identity(label), label)] += count
        self._forms: dict[str, list[str]] = defaultdict(list)
        for label in spelled.values():
            self._forms[key(label)].append(label)

    def having(self, labels: Iterable[str]) -> Mask:
        chosen = np.zeros(self._size, dtype=bool)
        for label in labels:
            chosen[self._cells.get(_identity(label), [])] = True
        return chosen[self._codes]

    def like(self, label: str) -> list[str]:
        """The label itself if the column has it, or else its other forms."""
        return [label] if _identity(label) in self._cells else self._forms.get(key(label), [])


class Catalog:
    """Read-only once made, so that every visitor's thread can share one."""

    def __init__(self, name: str, table: pd.DataFrame, fields: Sequence[Field], reading: Reading):
        self.name = name
        self.table = table
        self.fields = {field.key: field for field in fields}
        self.reading = reading
        self.currency = reading.currency
        self._numbers = {k: table[k].to_numpy(dtype=float) for k in table if table[k].dtype == float}
        self._choices = {
            field.key: _Labels(table[field.key], lambda cell: cell.split(SEPARATOR) if cell else [])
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
        self._texts = WordIndex(map("\n".join, zip(*self._wordy_columns(), strict=True)))
        self.vocabulary = self._texts.vocabulary

    def _wordy_columns(self) -> Iterable[list[str]]:
        yield from (self.table[column].tolist() for column in ("name", "category", "description"))
        for field in self.fields.values():
            if field.kind != "number":  # a "yes" mentions its column's header, and a "no" denies it
                said = {"yes": field.label, "yes; no": field.label, "no": f"not {field.label}"}
                yield [said.get(cell[:8].lower(), cell) for cell in self.table[field.key].tolist()]

    def __len__(self) -> int:
        return len(self.table)

    def mentions(self, phrase: str) -> Mask:
        """The products whose text or columns have the phrase in some form, and do not deny it."""
        found = self._texts.find(phrase)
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

    def product(self, row: int) -> dict[str, Any]:
        """One product as plain data. What is unknown is None, or absent from `specs`."""
        values = {column: _plain(self.table[column].array[row]) for column in self.table}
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
