"""The ways in which a text may give a fact away: by its clause, by its value, or by a part of that."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import Literal

from memory.language import KIN, MONTHS, NUMBERS, STOP_WORDS, USER
from memory.phrases import Phrases, Word, key, words_of
from memory.records import Fact

Key = tuple[str, ...]
Kind = Literal["phrase", "clause", "code", "name", "number", "word"]

YOU = frozenset({"you", "youre", "your", "yours", "user"})
ME = frozenset({"i", "im", "me", "my", "mine", "we", "our"})
OTHERS = frozenset({"he", "she", "they", "him", "her", "them", "his", "their"})

# Parts of attributes. The first have names as values, however typed. The values of the second identify nobody.
_NAMING = re.compile("name|home|address|origin|employer|school|city|town")
_COMMON = re.compile(
    "like|favo|love|hate|prefer|hobb|interest|language|national|skill|diet|request|device|vehicle|brand|tool|possess"
    "|team|music|film|show|book|game|sport|food|drink|place|study|clothes|instrument|job"
)
_PRIVATE = re.compile("health|allerg|medic|condition|religio|politic|secret")
_ALSO_CUES = {
    "age": "old yo aged turned",
    "home": "live living based",
    "address": "live living",
    "job": "work",
    "birthday": "born",
    "income": "salary earn paid",
}
_CODE = re.compile(r"@|(?:\d\D?){5}(?<!000)(?!\d)|[^\W\d]\d.*\w|\d[^\W\d]+\d")
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_SPELT = {str(number): word for word, number in NUMBERS.items()} | {word: str(n) for word, n in NUMBERS.items()}


@dataclass(frozen=True)
class Trace:
    kind: Kind
    fact: int = 0
    lead: int = 0  # of a clause: how many of its first words may stay
    before: str = ""  # the word before the value in the fact
    cues: frozenset[str] = frozenset()  # the fact's other words, and its attribute's
    whose: frozenset[str] = frozenset()  # the words for its subject
    rivals: frozenset[str] = frozenset()  # the words for anyone else
    private: bool = False  # such as an illness: to name it beside its subject tells all


def cues_in(words: Iterable[str]) -> frozenset[str]:
    """Their first letters: "allergic" and "allergy" are one cue. Anything can last for years."""
    return frozenset(word[:4] for word in words if word not in STOP_WORDS and len(word) > 1) - {"year", "perh"}


def is_marked(word: Word) -> bool:
    """Whether it has a figure, or a capital that no sentence's start explains."""
    capital = not word.typed[word.opens :].islower() and word.typed[word.opens :] != word.folded[word.opens :]
    return (capital and word.folded not in STOP_WORDS) or any(map(str.isdigit, word.typed))


def traces_of(fact: Fact, holders: Mapping[str, set[str]], *, whole: bool) -> Iterator[tuple[Key, Trace]]:
    """`holders` gives the subjects of the kept facts that have a word. Without `whole`, one shares this clause."""
    clause, value, subject = words_of(fact.text), words_of(fact.value), key(words_of(fact.subject))
    start, end = next(((s, e) for s, e, _ in Phrases([(key(value), None)]).find(clause)), (0, 0))
    # A tagger may have taken only a part of "12 Elm Street".
    while whole and 0 < start < end and clause[start].joined and is_marked(clause[start - 1]):
        start -= 1
    while whole and 0 < end < len(clause) and clause[end].joined and is_marked(clause[end]):
        end += 1
    marked = [list(run) for is_run, run in groupby(clause, is_marked) if is_run]
    values = [clause[start:end], value] if end else [value] if value else marked

    labels = [*key(words_of(fact.attribute)), *_ALSO_CUES.get(fact.attribute.rpartition(" ")[2], "").split()]
    cues = cues_in([*key(clause[:start]), *key(clause[end:]), *labels]) - cues_in(key(chain(*values)))
    whose = ME | YOU if fact.subject == USER else OTHERS.union(subject)
    before = clause[start - 1].folded if start else ""
    base = Trace("word", fact.id, 0, before, cues, whose, private=bool(_PRIVATE.search(fact.attribute)))
    if whole and len(clause) > max(end - start, 1):
        # Nor may the tagger have found the telling word at all.
        lead = next(
            (n for n, word in enumerate(clause[:start]) if is_marked(word) and word.folded not in subject), start
        )
        yield key(clause), replace(base, kind="clause", lead=lead)
    elif not value:
        values.append(clause)

    for words in (part for each in values for part in _parts(each, fact)):
        said, kind = key(words), _kind(words, fact, before)
        others = set.intersection(*(holders.get(word, set()) for word in said))
        kind = "word" if others and kind == "name" else kind  # it may as well stand for what is kept
        rivals = OTHERS.union(KIN, *(key(words_of(other)) for other in others - {fact.subject}))
        trace = replace(base, kind=kind, rivals=rivals.difference(whose, key(clause)))
        yield from ((spelling, trace) for spelling in _spellings(said, kind))


def _kind(words: Sequence[Word], fact: Fact, before: str) -> Kind:
    text = "".join(word.gap + word.typed for word in words).strip()
    letters = [letter for letter in text if letter.isalpha()]
    if _CODE.search(text) or (letters and not any(letter.islower() or letter.isupper() for letter in letters)):
        return "code"
    if not letters or text.lower() in NUMBERS:
        return "number"
    if _day_and_month(key(words)):
        return "word"
    capitals = any(word.typed[0].isupper() for word in words) and not fact.text.startswith(text)
    named = _NAMING.search(fact.attribute) or before in ("called", "named")
    return "name" if named or (capitals and not _COMMON.search(fact.attribute)) else "word"


def _parts(value: Sequence[Word], fact: Fact) -> Iterator[Sequence[Word]]:
    """A value, and what may be repeated of it alone: a street without its number, a first name, one of a list."""
    if value:
        yield value
    if len(value) < 2 or "@" in key(value):
        return
    runs: list[list[Word]] = [[]]
    for word in value:
        telling = word.folded not in STOP_WORDS and word.typed[0].isalpha()
        if not telling or not word.joined or "name" in fact.attribute:
            runs.append([])
        runs[-1] += [word] * (telling and (word.folded not in MONTHS or "name" in fact.attribute))
    yield from (run for run in runs if 0 < len(run) < len(value) and sum(len(word.typed) for word in run) > 2)


def _day_and_month(said: Key) -> tuple[str, str] | None:
    words = [word for word in said if word not in ("of", "the", "on")]
    days, months = [day[1] for day in map(_DAY.fullmatch, words) if day], [word for word in words if word in MONTHS]
    return (days[0], months[0]) if len(words) == 2 and days and months else None


def _spellings(said: Key, kind: Kind) -> Iterator[Key]:
    """The same value, as it may be typed another time."""
    yield said
    if date := _day_and_month(said):
        for day in (date[0] + ending for ending in ("", "st", "nd", "rd", "th")):
            yield from ((day, date[1]), (day, "of", date[1]), (date[1], day))
    elif kind == "word" and len(last := said[-1]) > 3:
        yield *said[:-1], last[:-1] if last.endswith("s") else last + "s"
    elif kind == "code":
        yield ("".join(said),)
    elif kind == "number" and len(said) == 1 and said[0] in _SPELT:
        yield (_SPELT[said[0]],)
