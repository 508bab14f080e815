"""Which products mention a phrase. Texts are split into words once, when the catalogue loads."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, count, filterfalse

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from memory.language import fold, stem

Mask = NDArray[np.bool_]

_LITTLE = frozenset(["the", "an", "of", "for", "with", "to", "and", "or", "is", "are", "s"])
# Forms of one word that a stemmer keeps apart. "-er" cannot simply be cut: a sweater is not sweat.
_FORMS = """game gamer, travel traveler traveller, photograph photography photographer, run runner, hike hiker,
    camp camper, cycle cyclist, swim swimmer, climb climber, ski skier, backpack backpacker, commute commuter,
    charge charger, track tracker, stream streamer, wood wooden, wool woollen woolen, gold golden, gray grey,
    knife knives, shelf shelves, scarf scarves, center centre, fiber fibre, aluminum aluminium, tire tyre,
    man mens, woman womens ladies, child childrens, jewelry jewellery jewelery, lens lenses"""
_SAME = {form: row.split()[0] for row in _FORMS.split(",") for form in row.split()}

_CJK = "\u3041-\u30fa\u3400-\u9fff\u0e00-\u0eff"  # no spaces, so each character is a word
_TOKEN = re.compile(rf"[a-z]+(?![^\W\d_{_CJK}])|\d+(?:\.\d+)?|[{_CJK}]|(?:[^\W\d_{_CJK}]|[\u0900-\u0dff])+|[,.;!?|\n]")
_BREAKS = frozenset(",.;!?|\n")
_GAP = "."
_END, _DENIED, _NEXT = "\x00", "\x01", "\x02"  # after a text, before a word, between chunks; no cell holds these
_MARKED_TOKEN = re.compile(f"[{_END}{_NEXT}]|{_DENIED}?(?:{_TOKEN.pattern})")
_AT_ONCE = 5000  # texts that are split together
_DENIALS = frozenset(["not", "no", "without", "never", "lacks", "lacking", "neither", "nor", "cannot", "excludes"])
_NO_DENIAL = frozenset(
    ["only", "just", "matter", "more", "less", "longer", "wonder", "doubt", "compromising", "sacrificing"]
)
_ENDS_DENIAL = frozenset(["but", "and", "yet", "with", "so", "though", "while", "thanks", "because", "just", "only"])
_DENIAL_REACH = 4
_UNWANTED = """gluten sugar dairy lactose nut fat alcohol caffeine soy egg wheat meat oil bpa pfas pfoa pvc plastic
    latex lead nickel paraben sulfate sulphate sulfite sulphite fragrance cruelty smoke pet flicker frost wrinkle"""
_FREE_OF = frozenset(_UNWANTED.split())  # "gluten-free" denies gluten; "hands-free" denies nothing
_NEGATIVE = _DENIALS | {"non", "free"}
_MAY_DENY = r"n(?:o(?:t|ne?|r)?\b|'t|ever|either)|without|lack|exclude|free"  # a quick first look
_DENIED_LIST = re.compile(r"\b(?:no|without) (?:[\w-]{1,20}, ){1,5}[\w-]{1,20},? n?or\b")
_ANSWERED_NO = re.compile(
    r"\b([a-z]{1,20}(?:[ -][a-z]{1,20})?) ?[:?] ?(?:no|none)\b(?! ?\w)|\b([a-z]{1,20}) not included"
)


def words(text: str) -> list[str]:
    """A text's words, with marks between its clauses. A denied word starts with "-", so it matches only a denial."""
    text = fold(text).replace("n't", " not")
    if ":" in text or "?" in text or "included" in text:
        text = _ANSWERED_NO.sub(r", no \1\2,", text)
    found: list[str] = _TOKEN.findall(text)
    if not _NEGATIVE.isdisjoint(found):
        # "No-iron" denies one word, as "non" does; "no GPS, LTE or NFC" denies the whole list.
        text = _DENIED_LIST.sub(lambda listed: listed[0].replace(",", " or "), re.sub(r"\bno-", "non ", text))
        found = list(_mark_denials(_TOKEN.findall(text)))
    return [word for word in found if word not in _LITTLE]


def _mark_denials(found: list[str]) -> Iterator[str]:
    left = 0
    for previous, word, following in zip(["", *found], found, [*found[1:], ""], strict=False):
        if word in _DENIALS and following not in _NO_DENIAL and not following[:1].isdigit():
            left = _DENIAL_REACH
        elif word == "non":
            left = 1
        elif word in _BREAKS or word in _ENDS_DENIAL:
            left = 0
            yield word
        elif word in _LITTLE:
            left = _DENIAL_REACH if left and word == "or" else left
        elif following == "free" and word in _FREE_OF:
            yield f"-{word}"
        elif word != "free" or previous not in _FREE_OF:
            yield f"-{word}" if left else word
            left = max(left - 1, 0)


def root(word: str) -> str:
    """What all the forms of a word share."""
    if word[:1] == "-":
        return "-" + root(word[1:])
    if word[:1].isdigit():  # model numbers are most of a large catalogue's words, and stemming is slow
        return word
    return stem(_SAME.get(word) or _SAME.get(word.removesuffix("s"), word))


def key(phrase: str) -> str:
    """The same for every way to write a short name: "T-Shirts", "t shirt" and "Tshirt"."""
    return root("".join(word for word in words(phrase) if word not in _BREAKS)) or phrase


def _with_denials(texts: Iterable[str]) -> list[str]:
    """The texts folded, with each denied word marked. Few sentences deny anything, and those recur."""

    @lru_cache(10_000)
    def marked(sentence: str) -> str:
        return " ".join(words(sentence)).replace("-", _DENIED) if re.search(_MAY_DENY, sentence) else sentence

    folded = list(map(fold, texts))
    for at in np.flatnonzero(pd.Series(folded, dtype="str").str.contains(_MAY_DENY)).tolist():
        folded[at] = "\n".join(map(marked, folded[at].replace(". ", "\n").split("\n")))
    return folded


def _as_numbers(texts: list[str]) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct words, and all the texts as places in that list. Word 0 ends a text.

    What stands between two spaces is a chunk. Most chunks recur, so each is split into words only once.
    """
    chunks: dict[str, int] = defaultdict(count().__next__)
    blocks = (f" {_END} ".join([*texts[at : at + _AT_ONCE], "\n"]) for at in range(0, len(texts), _AT_ONCE))
    split = (block.replace("\n", f" {_GAP} ").split() for block in chain(["\n"], blocks, ["\n"]))
    written = np.fromiter(map(chunks.__getitem__, chain.from_iterable(split)), np.int32)

    spellings: dict[str, int] = defaultdict(count(1).__next__, {_NEXT: -1, _END: 0})
    found = filterfalse(_LITTLE.__contains__, _MARKED_TOKEN.findall(_NEXT.join(["", *chunks, ""])))
    inside = np.fromiter(map(spellings.__getitem__, found), np.int32)
    sizes = (np.diff(np.flatnonzero(inside < 0)) - 1).astype(np.int32)
    lengths = sizes[written]
    shifts = np.cumsum(sizes, dtype=np.int32)[written] - np.cumsum(lengths, dtype=np.int32)
    places = np.repeat(shifts, lengths) + np.arange(lengths.sum(), dtype=np.int32)
    return [word.replace(_DENIED, "-") for word in spellings][1:], inside[inside >= 0][places]


class WordIndex:
    """Every word of every text in one array, and for each word the places where it stands."""

    def __init__(self, texts: Iterable[str]):
        distinct: dict[str, int] = defaultdict(count().__next__)
        self._texts = np.fromiter(map(distinct.__getitem__, texts), np.int32)  # a text that recurs is held once
        spellings, as_written = _as_numbers(_with_denials(distinct))
        self._roots: dict[str, int] = {_GAP: 0, _END: 0}
        roots = [0 if word in _BREAKS else self._roots.setdefault(root(word), len(self._roots)) for word in spellings]
        self._size = len(distinct)
        self._words = np.array(roots, dtype=np.min_scalar_type(len(self._roots)))[as_written]  # small ones sort faster
        self._rows = np.cumsum(as_written == 0, dtype=np.int32)
        self._places = np.argsort(self._words, kind="stable").astype(np.int32)
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(self._words))])
        counts = np.bincount(as_written, minlength=len(spellings)).tolist()
        self.vocabulary = {word: n for word, n in zip(spellings, counts, strict=True) if word.isalpha()}

    def find(self, phrase: str) -> Mask:
        """The texts in which the phrase's words stand together, in any of their forms."""
        mask = np.zeros(self._size, dtype=bool)
        wanted = [word for word in words(phrase) if word not in _BREAKS]
        for spelling, loosely in self._spellings(wanted):
            numbers = [self._roots.get(root(word), 0) for word in spelling]
            if numbers and all(numbers):
                mask[self._rows[self._chain(numbers, loosely)]] = True
        return mask if self._size == len(self._texts) else mask[self._texts]

    def _spellings(self, wanted: list[str]) -> Iterator[tuple[list[str], bool]]:
        """The words as given, then with two joined ("water proof") or one split ("tshirt", "nonstick")."""
        yield wanted, all(len(word) > 2 and word.isalpha() for word in wanted)
        for at, word in enumerate(wanted[:6]):
            head, tail = wanted[:at], wanted[at + 1 :]
            if tail:
                yield [*head, word + tail[0], *tail[1:]], False
            if word[0] == "-" or word.startswith("non"):
                yield [*head, "non" + word[1:] if word[0] == "-" else "-" + word[3:], *tail], False
            if word.isalpha() and 3 < len(word) < 25:
                for cut in range(1, len(word)):
                    if word[:cut] in self.vocabulary and word[cut:] not in ("s", "es", "d", "ed", "er"):
                        yield [*head, word[:cut], word[cut:], *tail], False

    def _chain(self, numbers: list[int], loosely: bool) -> NDArray[np.int32]:
        """Loosely, a word may also come one further on ("blue cotton shirt") or just before ("cancels noise")."""
        places = self._places[self._starts[numbers[0]] : self._starts[numbers[0] + 1]]
        for number in numbers[1:]:
            found = [places[self._words[places + 1] == number] + 1]
            if loosely:
                found.append(places[(self._words[places + 2] == number) & (self._words[places + 1] != 0)] + 2)
                found.append(places[self._words[places - 1] == number])
            places = np.concatenate(found)
            if len(numbers) > 3:  # a repeated word would otherwise multiply the places at each step
                places = np.unique(places)
        return places
