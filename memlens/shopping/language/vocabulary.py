"""What one catalogue lets a shopper say: its kinds, columns, values and names, and which products each stands for."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from memlens.shopping.caching import cached_method
from memlens.shopping.catalog import Catalog, Field
from memlens.shopping.catalog.catalog import levels
from memlens.shopping.catalog.measures import DIMENSION
from memlens.shopping.catalog.units import in_digits
from memlens.shopping.language import lexicon
from memlens.shopping.language.grammar import ADJECTIVES, BOUNDS, CUES, FILLER
from memlens.shopping.language.tokens import Tagged, scan, singular
from memlens.shopping.records import Mask
from memory.language import STOP_WORDS, fold, stem

SAMPLE = 2000  # products whose text shows how the catalogue spells its words
_COUNTS = {"2": "two dual double twin", "3": "three triple", "4": "four quad", "5": "five", "6": "six"}
_NOT_LETTERS = re.compile(r"[\W_]+")
_NAME_ENDS = re.compile(r" [-–|] |[(,]| (?:with|for|in) ")


def key_of(phrase: str) -> str:
    return singular(" ".join(token.word for token in scan(phrase)))


def squeezed(text: str) -> str:
    """A name's letters and digits alone, so that spacing and punctuation do not matter."""
    return _NOT_LETTERS.sub("", fold(text))


def is_filler(word: str) -> bool:
    if word in STOP_WORDS or word in FILLER:
        return True
    roots = (word.removesuffix(end) + e for end in ("s", "ed", "ing", "ly") if word.endswith(end) for e in ("", "e"))
    return any(root in FILLER and len(root) > 2 for root in roots)


def is_common(word: str) -> bool:
    """Whether English has a use of its own for this word, which a catalogue's use must not hide."""
    return len(word) < 2 or word.isdigit() or is_filler(word) or word in CUES or word in BOUNDS


class Vocabulary:
    """Built once for a catalogue. A kind is a category, or a word of the products' names; "" is every product."""

    def __init__(self, catalog: Catalog):
        self.catalog = catalog
        self.everything: Mask = np.ones(len(catalog.table), bool)
        self.of_kind = lru_cache(128)(self._of_kind)
        self.with_value = lru_cache(128)(self._with_value)
        self.span = lru_cache(1024)(self._span)

        names: list[str] = catalog.table["name"].tolist()
        self.rows_named: dict[str, list[int]] = defaultdict(list)
        for row, name in enumerate(names):
            self.rows_named[squeezed(in_digits(name))].append(row)
        self._names = sorted(self.rows_named)
        self.brands = {fold(name.partition(" ")[0]) for name in names}
        self._branded: dict[str, list[str]] = defaultdict(list)  # "Zeta" makes "ZetaBuds" and "ZetaPhone"
        for first in sorted({name.partition(" ")[0] for name in names[:SAMPLE]}):
            if maker := re.match(r"[A-Z][a-z]{2,}(?=[A-Z])", first):
                self._branded[maker[0].lower()].append(first)
        self.brands |= set(self._branded)
        self._spelling = _spellings(catalog.table["description"][:SAMPLE].tolist(), names[:SAMPLE])
        self._same = {tuple(map(stem, word.split())): group for group in lexicon.SAME for word in group}

        self.named_kinds: list[str] = []  # what the names say is sold, where there are no categories
        # Later entries win, so a catalogue's own words come after the everyday ones.
        self.fields = self._fields()
        self.values = self._values()
        self.nouns = {singular(word): Tagged("", "", "goods") for word in lexicon.GOODS} | self.fields
        self.nouns |= {key: value for key, value in self.values.items() if not is_common(key)}
        self.nouns |= {key: Tagged("", "", "kind", keys=kinds) for key, kinds in self._kinds(names).items()}
        self.solid = {key.replace(" ", ""): token for key, token in self.nouns.items()}  # "smart watch", "cellphone"

    def _of_kind(self, kind: str) -> Mask:
        return self.catalog.is_in(kind) if kind else self.everything

    def of_kinds(self, kinds: Iterable[str]) -> Mask:
        return any_of([self.of_kind(kind) for kind in kinds])

    def kinds_of(self, row: int) -> tuple[str, ...]:
        """A product's categories, the narrowest last."""
        return tuple(levels(self.catalog.cell("category", row)))

    def _synonyms(self, phrase: str) -> list[str]:
        count, _, things = phrase.partition(" ")
        if count in _COUNTS and things:
            return [f"{word} {things}" for word in _COUNTS[count].split()]
        return self._same.get(tuple(map(stem, fold(phrase).replace("-", " ").split())), [])

    @cached_method(512)
    def having(self, phrase: str) -> Mask:
        found = any_of([self.catalog.mentions(words) for words in (phrase, *self._synonyms(phrase))])
        if found.any():
            return found
        if re.search(r"\b[^\Waeiouy]{3,}s$", phrase):  # the plural of initials, which has no stem: "DSLRs"
            return self.having(phrase[:-1])
        return any_of([found, *map(self.catalog.named, self._branded.get(fold(phrase), ()))])

    def _with_value(self, key: str, value: str) -> Mask:
        """Where a product leaves the column empty, its text speaks for it."""
        found = self.catalog.has(key, value)
        if len(value) < 3 or is_common(value.lower()):
            return found
        empty: Mask = (self.catalog.table[key] == "").to_numpy()
        return found | (empty & self.having(value))

    def knows(self, phrase: str) -> bool:
        return bool(self.having(phrase).any())

    def _span(self, key: str, kinds: tuple[str, ...]) -> tuple[float, float] | None:
        """The least and the most that these kinds have of a number."""
        if not self.is_number(key):
            return None
        numbers = self.catalog.numbers(key)[self.of_kinds(kinds)]
        numbers = numbers[~np.isnan(numbers)]
        return (float(numbers.min()), float(numbers.max())) if len(numbers) else None

    def misfit(self, key: str, kinds: tuple[str, ...], number: float) -> float:
        """By what factor a number lies outside these kinds' values: 1 inside them, infinite if they have none."""
        span = self.span(key, kinds)
        if not span:
            return math.inf
        low, high = span
        return 1 if low <= number <= high else max(max(low, 0.01) / max(number, 0.01), number / max(high, 0.01))

    def is_number(self, key: str) -> bool:
        return key in self.catalog.fields and self.catalog.fields[key].kind == "number"

    def measuring(self, unit: str) -> tuple[str, ...]:
        """The columns that can be given in this unit."""
        return tuple(field.key for field in self.catalog.fields_for(unit) if field.unit) if unit else ()

    def columns_for(self, word: str) -> tuple[str, ...]:
        return self.fields[singular(word)].keys if singular(word) in self.fields else ()

    def column_for(self, scale: str, kinds: tuple[str, ...]) -> str:
        """The number that an adjective's scale ("size", "weight") means for these kinds, or ""."""
        named = self.columns_for(scale) + (self.columns_for("screen") if scale == "size" else ())
        fields = [field for field in self.catalog.fields.values() if field.unit != "mm"]
        dimensions = lexicon.SCALE_DIMENSIONS.get(scale, ())
        measured = [f.key for dimension in dimensions for f in fields if DIMENSION.get(f.unit) == dimension]
        return next((key for key in (*named, *measured) if self.span(key, kinds)), "")

    @cached_method(1024)
    def spelled(self, phrase: str) -> str:
        """A feature as the catalogue writes it: "gps" is "GPS"."""
        known = (words for words in (phrase, *self._synonyms(phrase)) if self.catalog.mentions(words).any())
        words = fold(next(known, phrase)).split()
        if fold(phrase) in self._branded and not self.catalog.mentions(phrase).any():
            return phrase.title()
        words = ["-".join(words)] if "-".join(words) in self._spelling else words
        return " ".join(self._spelling.get(word) or self._spelling.get(word.removesuffix("s"), word) for word in words)

    def product_at(self, tokens: Sequence[Tagged], start: int) -> tuple[int, tuple[int, ...]]:
        """The longest full name that starts here: how many tokens it takes, and the products so named."""
        found: tuple[int, tuple[int, ...]] = (0, ())
        key = ""
        for index in range(start, min(start + 80, len(tokens))):
            letters = squeezed(tokens[index].text)
            key += letters
            place = bisect_left(self._names, key)
            if not key or place == len(self._names) or not self._names[place].startswith(key):
                break
            if letters and key in self.rows_named:
                found = (index - start + 1, tuple(self.rows_named[key][:50]))
        return found

    def _fields(self) -> dict[str, Tagged]:
        own: dict[str, list[str]] = defaultdict(list)
        for field in self.catalog.fields.values():
            if not _is_yes_or_no(field) and field.key not in ("id", "name", "category", "description"):
                names = (field.label,) if field.kind == "text" and " " in field.label else (field.label, *field.words)
                ending = field.label.lower().split()[1:]  # "rate" by itself is not "refresh rate"
                for word in dict.fromkeys(key_of(word) for word in names if word not in ending):
                    own[word].append(field.key)
        found: dict[str, list[str]] = {}
        for group in lexicon.PROPERTIES:
            words = [singular(word) for word in group]
            keys = list(dict.fromkeys(key for word in words for key in own.get(word, ())))
            found |= dict.fromkeys(words, keys)
        found |= {word: keys for word, keys in own.items() if word not in STOP_WORDS and word not in CUES}
        return {word: Tagged("", "", "field", keys=tuple(keys)) for word, keys in found.items() if word}

    def _values(self) -> dict[str, Tagged]:
        exact: dict[str, dict[str, str]] = defaultdict(dict)
        for field in self.catalog.fields.values():
            if field.kind == "choice" and not _is_yes_or_no(field) and field.key != "category":
                for value in field.values:
                    # Tags are loose, and are searched with the rest of the text.
                    if field.key != "tags" or value.lower() in lexicon.AUDIENCES:
                        exact[key_of(value)].setdefault(field.key, value)
        found: dict[str, dict[str, str]] = {}
        for group in (*lexicon.SAME, *lexicon.SAME_VALUE):
            words = [key_of(word) if word[0].isdigit() else singular(word) for word in group]
            if columns := {key: value for word in words for key, value in exact.get(word, {}).items()}:
                found |= dict.fromkeys(words, columns)
        parts = [(word, key) for key in exact if " " in key for word in key.split()]
        counts = Counter(word for word, _ in parts)
        for word, key in parts:  # "asian" is "asian oriental", where it is nothing else
            if (
                counts[word] == 1
                and not is_common(word)
                and word not in self.fields
                and self._is_only_in(word, exact[key])
            ):
                found.setdefault(word, exact[key])
        found |= exact
        return {word: Tagged("", "", "value", tuple(c), tuple(c.values())) for word, c in found.items() if word}

    def _is_only_in(self, word: str, value: dict[str, str]) -> bool:
        """Whether a word marks just the products with this value. Too slow to ask of a great many."""
        if len(self.catalog.table) > SAMPLE or word in ADJECTIVES:
            return False
        return np.array_equal(self.catalog.mentions(word), any_of([self.catalog.has(*pair) for pair in value.items()]))

    def _kinds(self, names: list[str]) -> dict[str, tuple[str, ...]]:
        exact = {key_of(category): (category,) for category in self.catalog.categories}
        spelling: dict[str, str] = {}
        parts: dict[str, set[str]] = defaultdict(set)  # "boots" finds "Hiking Boots", "pans" finds "Pots & Pans"
        for category in self.catalog.categories:
            for part in re.split(r" and |[&,/]", category):
                for word in (part.strip().lower(), part.strip().lower().rpartition(" ")[2]):
                    if (
                        (key := key_of(word))
                        and not is_common(word)
                        and key not in self.fields
                        and key not in self.values
                    ):
                        parts[key].add(category)
                        spelling[key] = word
        found = {key: tuple(kinds) if len(kinds) == 1 else (spelling[key],) for key, kinds in parts.items()} | exact
        if (self.catalog.table["category"] != "").mean() < 0.5:
            taken = {*self.fields, *self.values, *lexicon.COLOURS}
            goods = [word for word in lexicon.GOODS if self.catalog.is_in(word).mean() > 0.3]
            things = {singular(word): word for word in (*goods, *_last_words(names)) if singular(word) not in taken}
            self.named_kinds = list(things.values())
            found = {key: (word,) for key, word in things.items()} | found
        sold = {key.replace(" ", ""): kinds for key, kinds in found.items()}
        for group in lexicon.KINDS:
            words = [singular(word) for word in group]
            if kinds := next((sold[solid] for word in words if (solid := word.replace(" ", "")) in sold), None):
                found = {word: kinds for word in words if word not in self.values} | found
        return found


def any_of(masks: Sequence[Mask]) -> Mask:
    found = masks[0]
    for mask in masks[1:]:
        found = found | mask
    return found


def _is_yes_or_no(field: Field) -> bool:
    """Such a column is asked for by its header, like any feature."""
    return bool(field.values) and {value.lower() for value in field.values} <= {"yes", "no"}


def _last_words(names: list[str]) -> list[str]:
    """With no categories, the word that a name ends on says what the thing is. The commonest come first."""
    ends = (["", *fold(_NAME_ENDS.split(name, maxsplit=1)[0]).split()][-2:] for name in names)
    counts = Counter(end[-1] for end in ends if not end[0][:1].isdigit())  # "11th Gen" is no kind of thing
    return [w for w, _ in counts.most_common() if w.isalpha() and len(w) > 2 and w not in STOP_WORDS and w != "one"]


def _spellings(descriptions: list[str], names: list[str]) -> dict[str, str]:
    """Words with capitals that no sentence or title explains: "GPS", "AlphaBook", "iPhone", "Bluetooth"."""
    prose = " ".join(descriptions)
    words = set(re.findall(r"\w+(?:-\w+)?", f"{prose} {' '.join(names)}"))
    proper = {*re.findall(r"(?<=[a-z,] )[A-Z]\w+", prose), *(name.partition(" ")[0] for name in names)}
    return {
        fold(w): w
        for w in sorted(words)
        if w.lower() not in words and (w in proper or not w.istitle() or not w.isalpha())
    }
