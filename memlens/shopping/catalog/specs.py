"""Specs read from a product's name and description. An amount is named by the words beside it, or left alone."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, compress, pairwise, repeat, zip_longest

from memlens.shopping.catalog.amounts import Amount, Mention, find_amounts
from memlens.shopping.catalog.measures import COMPUTERS, COUNTS, DIMENSION, PHONES, SIZE, SPECS, Spec

_NAMED = {spec.name: spec for spec in SPECS}
_RAM, _STORAGE, _GRAPHICS, _EXPANSION = (_NAMED[name] for name in ("ram", "storage", "graphics", "expansion"))
_BEST_COUNTS = (_NAMED["camera"], _NAMED["battery"])  # the main camera is the largest; a quick charge gives less


def _plurals(words: str) -> frozenset[str]:
    return frozenset(word + ending for word in words.split() for ending in ("", "s"))


def _cue_table() -> dict[tuple[str, str], list[Spec]]:
    table = defaultdict(list)
    for spec in SPECS:
        for word in _plurals(f"{spec.words} {spec.hints}"):
            table[spec.dimension, word].append(spec)
    return dict(table)


_CUES = _cue_table()
_KINDS = _plurals(" ".join(spec.goods for spec in SPECS))
_COMPUTERS, _PHONES, _TENTS = _plurals(COMPUTERS), _plurals(PHONES), _plurals("tent")
# A neighbour says more than these do: "graphics memory", "rider weight", "wheel size", "cable length".
_GENERAL = frozenset(["memory", "weight", "size", "length", "long", "height", "diameter"])

_WORD = re.compile(r"[^\W\d_]+")
_BREAK = re.compile(r"[,;/|\n+•*]|\.(?!\d)|\s[-–]\s|\b(?:and|with|plus|or|(?:for|in)(?! (?:up to )?$))\b")
_LABEL = re.compile(r"([^\W\d_]+(?: [^\W\d_]+)?) ?: ?(?:up to|approx\.?|about|~)? ?$")
# Between clauses that say nothing of each other's amounts, unlike those of "W 20, D 30 cm" or "approx. 2 kg".
_CLAUSE_END = re.compile(
    r""" [ ] (?<=[,.;\n][ ])
        (?: (?<=\n[ ]) | (?<=[A-Za-z][,;][ ])
          | (?<![Aa]pprox\.[ ]) (?: (?<=[A-Za-z]{3}.[ ]) | (?<=\.[ ])(?=[A-Z][a-z]) ) )""",
    re.VERBOSE,
)
_MAY_MEASURE = re.compile(r"[0-9](?:\D|(?<=\W\d)|(?<=\W\d\d))")  # a quick first look, which most names fail

Clauses = tuple[str, ...]
Statement = tuple[frozenset[str], Clauses, Clauses]  # the words for a product's kind, its name, its description
Stated = tuple[tuple[Spec, Amount], ...]
Cue = tuple[Spec, bool]  # a spec that a word names, and whether that word stands right before the next amount


def statement(name: str, category: str, description: str) -> Statement:
    """All that a product's specs depend on. Many products have the same, and it is read once for them all."""
    kinds = _kinds_in(category, name.rstrip("0123456789"))  # many names differ only in a model's number
    return kinds, _measuring(name) if _MAY_MEASURE.search(name) else (), _measuring(description)


@lru_cache(maxsize=10_000)
def _kinds_in(category: str, name: str) -> frozenset[str]:
    return _KINDS.intersection(_WORD.findall(f"{category} {name}".lower()))


def _measuring(text: str) -> Clauses:
    return tuple(filter(_MAY_MEASURE.search, _CLAUSE_END.split(text.replace("\n", "\n "))))


class SpecReader:
    """For one file. Even where its products all differ, most of their clauses recur, and each is read once."""

    def __init__(self) -> None:
        remembered = lru_cache(20_000)
        self._amounts = remembered(_named_amounts)
        self._has_data = remembered(lambda clause, kind: bool(_data(self._amounts(clause, kind))))
        self._alone = remembered(lambda clause, kind, kinds: _stated(self._amounts(clause, kind), kinds))
        self._together = remembered(self._read_together)

    def read(self, kinds: frozenset[str], *texts: Clauses) -> dict[Spec, Amount]:
        """Each spec that the texts state. Where they state one twice, the first counts."""
        kind = "gadget" if kinds & _COMPUTERS or kinds & _PHONES else "tent" if kinds & _TENTS else "any"
        specs: dict[Spec, Amount] = {}
        for clauses in filter(None, texts):
            together: dict[str, Stated] = {}
            if with_data := tuple(compress(clauses, map(self._has_data, clauses, repeat(kind)))):
                together, kinds = self._together(with_data, kind, kinds, specs.get(_RAM), specs.get(_STORAGE))
            for clause in clauses:
                for spec, amount in together[clause] if clause in together else self._alone(clause, kind, kinds):
                    if spec not in specs or (spec in _BEST_COUNTS and _exceeds(amount, specs[spec])):
                        specs[spec] = amount
        return specs

    def _read_together(
        self, clauses: Clauses, kind: str, kinds: frozenset[str], ram: Amount | None, storage: Amount | None
    ) -> tuple[dict[str, Stated], frozenset[str]]:
        """Gigabytes are named by one another, and by those that an earlier text gave."""
        amounts = [[found.copy() for found in self._amounts(clause, kind)] for clause in clauses]
        data = _data(chain.from_iterable(amounts))
        _name_memory(data, kinds, {spec: one for spec, one in ((_RAM, ram), (_STORAGE, storage)) if one})
        if any(found.spec is _RAM for found in data):
            kinds |= {"mobile"}  # whatever has RAM measures its screen in inches
        stated: dict[str, Stated] = dict.fromkeys(clauses, ())
        for clause, found in zip(clauses, amounts, strict=True):
            stated[clause] += _stated(found, kinds)
        return stated, kinds


def _named_amounts(clause: str, kind: str) -> list[Mention]:
    amounts = find_amounts(clause, kind)
    _name_by_words(amounts)
    return amounts


def _data(amounts: Iterable[Mention]) -> list[Mention]:
    return [found for found in amounts if DIMENSION[found.unit] == "data"]


def _stated(amounts: Iterable[Mention], kinds: frozenset[str]) -> Stated:
    named = ((found.spec or _name_by_goods(found, kinds), found) for found in amounts)
    return tuple((spec, Amount(found.value, found.unit, found.also)) for spec, found in named if spec)


def _exceeds(found: Amount, amount: Amount) -> bool:
    return found.unit == amount.unit and found.value > amount.value


@lru_cache(maxsize=20_000)
def _cues(dimension: str, text: str, after: bool) -> tuple[Cue, ...]:
    """The specs that the nearest words of a clause name, nearest first."""
    clause = _BREAK.split(text)[0 if after else -1]
    words = _WORD.findall(clause)
    near = words[:4] if after else words[:-6:-1]
    for word, other in (pair for two in pairwise(near[:3]) for pair in (two, two[::-1])):
        if word in _GENERAL and word in near and other not in _GENERAL and (dimension, other) in _CUES:
            near.remove(word)
    edge = words[-2:] if words and words[-1] in _GENERAL else words[-1:]
    return tuple(
        (spec, word in edge and (clause == text or not after))
        for place, word in enumerate(near)
        for spec in _CUES.get((dimension, word), ())
        if len(word) > 1 or place == 0
    )


def _nearest(found: Mention, cues: tuple[Cue, ...]) -> Cue | tuple[None, bool]:
    for cue in cues:
        if found.fits(cue[0]):
            return cue
    return None, False


def _name_by_words(amounts: list[Mention]) -> None:
    spent = False  # the last amount took its name from the words that stand before this one
    for found, following in zip_longest(amounts, amounts[1:]):
        dimension = DIMENSION[found.unit]
        if dimension in COUNTS:
            spent = False
            continue
        label = _LABEL.search(found.before) if ":" in found.before else None
        free = label or not spent or _BREAK.search(found.before)
        behind, adjoins = _nearest(found, _cues(dimension, found.before, False) if free else ())
        ahead, leads_on = _nearest(found, _cues(dimension, found.after, True))
        # In "RAM 8GB SSD 256GB" and "2 kg Load: 90 kg", the word after an amount belongs to the next one.
        shared = ahead and leads_on and following and DIMENSION[following.unit] == dimension and following.fits(ahead)
        if shared and ((adjoins and behind is not _GRAPHICS) or found.after.rstrip().endswith(":")):
            ahead = None
        if dimension == "data" and found.before.rstrip().endswith(("up to", "upto")):
            found.spec = _GRAPHICS if behind is _GRAPHICS else _EXPANSION
        else:
            found.spec = (behind or ahead) if label else (ahead or behind)
        if label and not found.spec and dimension in ("time", "years", "latency", "frequency"):
            found.spec = _labelled_spec(label[1], dimension)
        spent = ahead is not None and found.spec is ahead


@lru_cache(maxsize=10_000)
def _labelled_spec(label: str, dimension: str) -> Spec:
    """A spec that no table lists, named by the text itself: "Cooking time: 20 min"."""
    return Spec(label.replace(" ", "_"), next(unit for unit in DIMENSION if DIMENSION[unit] == dimension), label)


@lru_cache(maxsize=10_000)
def _usual_specs(dimension: str, kinds: frozenset[str]) -> tuple[Spec, ...]:
    return tuple(s for s in SPECS if s.dimension == dimension and (s.goods == "*" or kinds & _plurals(s.goods)))


def _name_by_goods(found: Mention, kinds: frozenset[str]) -> Spec | None:
    for spec in _usual_specs(DIMENSION[found.unit], kinds):
        # Screens and wheels come in inches; a laptop's unnamed millimetres are something else.
        if found.fits(spec) and (spec.unit != "in" or "in" in (found.unit, found.also[1])):
            return spec
    return None


def _name_memory(data: list[Mention], kinds: frozenset[str], specs: dict[Spec, Amount]) -> None:
    """Titles often leave gigabytes unnamed. Their sizes tell RAM from storage: "8GB/256GB"."""
    computer, phone = bool(kinds & _COMPUTERS), bool(kinds & _PHONES)
    for found in data:
        if found.spec in (None, _RAM, _STORAGE):
            found.value, found.unit = found.value * SIZE[found.unit], "GB"
        card = found.spec is _EXPANSION and len(data) == 1 and not kinds and "up" not in found.before[-7:]
        if card or (found.spec is _RAM and found.value > 24 and "ram" not in found.before + found.after and phone):
            found.spec = _STORAGE
    if not phone:
        _add_drives(data)
    if computer:
        _reclaim_ram(data, _RAM in specs)
    known = {found.spec: found.value for found in reversed(data)} | {spec: one.value for spec, one in specs.items()}
    unnamed = [found for found in data if not found.spec]
    largest = max([known.get(_STORAGE, 0), *(found.value for found in unnamed)])
    for found in unnamed:
        if (
            _RAM not in known
            and found.value <= (128 if computer else 24)
            and found.value * (2 if computer else 4) <= largest
        ):
            found.spec, known[_RAM] = _RAM, found.value
        elif _RAM in known:
            found.spec = _STORAGE if found.value >= known[_RAM] * 2 and _STORAGE not in known else None
        elif computer and not phone:
            found.spec = _RAM if found.value <= 24 else _STORAGE if found.value >= 120 else None
        elif (found.value >= 16 or not phone) and _STORAGE not in known:
            found.spec = _STORAGE


def _add_drives(data: list[Mention]) -> None:
    for first, second in pairwise(data):
        drives = second.spec is _STORAGE and first.spec in (None, _STORAGE) and min(first.value, second.value) >= 120
        joined = re.fullmatch(r" ?([a-z]{3,4})? ?(\+|/|&|,|and)? ?", first.after)
        if drives and joined and (joined[2] == "+" or joined[1] not in (None, second.after.strip()[:3])):
            first.spec, first.value = _STORAGE, first.value + second.value


def _reclaim_ram(data: list[Mention], has_ram: bool) -> None:
    """In "RTX 3060 16GB 512GB SSD", the 16 is the only figure that can be RAM."""
    if not has_ram and not any(found.spec in (None, _RAM) and found.value <= 128 for found in data):
        for found in data[:-1]:
            if found.spec is _GRAPHICS and found.value >= 8 and not re.match(r" ?(gddr|vram|graph|ded)", found.after):
                found.spec = _RAM
