"""Whether words that read like a fact's value mean it. "16 GB" is no age, and "a bath" no town.

A code stands for itself anywhere, a name wherever it is used as one, and a number or a plain word only where the fact
is spoken of. `tests/memory/senses.txt` shows each rule at work.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from importlib.resources import files

from memory.language import KIN, MONTHS, STOP_WORDS
from memory.phrases import Word, key
from memory.traces import ME, YOU, Key, Trace, cues_in, is_marked

REACH = 20  # words of a sentence that are looked at, on each side
RARE = 8  # letters: so long a word for an illness or a medicine has no other sense


def _table(name: str) -> frozenset[str]:
    text = files("memory").joinpath("senses.txt").read_text("utf-8")
    return frozenset(re.sub("#.*", "", text).partition(f"[{name}]")[2].partition("[")[0].split())


_PLAIN = _table("names that are plain words") | STOP_WORDS
_LOOSE = _table("words that form no compound") | STOP_WORDS
_TITLES = _table("words before a name").union(KIN)
_SIGHTS = _table("words after a place")
_VERBS = _table("verbs after a name")
_DOCTORS = ("dr", "doctor", "prof", "professor")
_COLOURS = _table("colours")
_BEFORE_A_VERB = _table("words before a preposition and a verb")
_ARTICLES = ("a", "an", "some", "any")
_BE = ("am", "m", "im", "are", "re", "youre")
_BECOMING = ("as", "being", "been", "became", "went")
_OWNING = ("my", "our", "your")
_CALLED = cues_in(["name", "pet"])
_IS = ("is", "s", "was", "has")
_WHEN = ("in", "of", "since", "until", "next", "last", "early", "late", "every", "this")
_ORDERS = cues_in(["forget", "delete", "erase", "remove"])  # an order names its object, and is itself saved


class Closeness(IntEnum):
    """What a text's writer had of a fact."""

    NONE = 0
    SHOWN = 1  # it was in the prompt
    TOLD = 2  # it is told in this very exchange


@dataclass
class Spot:
    """Some words of a text, and what stands round them."""

    words: Sequence[Word]
    start: int
    end: int

    @property
    def first(self) -> Word:
        return self.words[self.start]

    @property
    def before(self) -> Word | None:
        return self.words[self.start - 1] if self.start and self.first.joined else None

    @property
    def after(self) -> Word | None:
        return self.words[self.end] if self.end < len(self.words) and self.words[self.end].joined else None

    @cached_property
    def lead(self) -> Key:
        """The words before it in its sentence. A label, as in "RAM: 16", is one of them."""
        first = self.start - (self.first.gap.strip(" ") == ":")
        while not self.words[first].opens and self.start - first < REACH:
            first -= 1
        return key(self.words[first : self.start])

    @cached_property
    def rest(self) -> Key:
        last = self.end
        while last < len(self.words) and not self.words[last].opens and last - self.end < REACH:
            last += 1
        return key(self.words[self.end : last])

    @property
    def previous(self) -> str:
        return self.lead[-1] if self.lead else ""


def means(trace: Trace, spot: Spot, near: Key, closeness: Closeness) -> bool:
    """`near` holds the words of what the text answers, or stands under."""
    last, after = spot.words[spot.end - 1], spot.after
    if trace.kind == "phrase":
        return True
    if after and after.start == last.end and after.typed in "+#":  # C is not C++
        return False
    if trace.kind == "code":
        return True
    if trace.kind == "clause":  # but for "I am 16 minutes away"
        return not (last.typed[0].isdigit() and _runs_on(trace, spot))
    if trace.kind == "number" and _counts_something_else(trace, spot, closeness):
        return False
    if closeness != Closeness.TOLD and spot.end - spot.start == 1 and _has_another_sense(trace, spot):
        return False
    if trace.kind == "name" and not _is_in_a_longer_name(spot):
        return spot.end - spot.start > 1 or _is_used_as_a_name(trace, spot, closeness)
    return _is_spoken_of(trace, spot, near, closeness)


def _is_content(word: str) -> bool:
    return word not in _LOOSE and not word.endswith("ly")


def _runs_on(trace: Trace, spot: Spot) -> bool:
    """Whether a unit or a noun follows that the fact does not have: "16 GB", "coffee table"."""
    return bool(spot.after and _is_content(spot.after.folded) and not cues_in(spot.rest[:2]) & trace.cues)


def _counts_something_else(trace: Trace, spot: Spot, closeness: Closeness) -> bool:
    before, after = spot.before, spot.words[spot.end : spot.end + 1]
    if (
        _runs_on(trace, spot)
        or spot.rest[:1] == ("of",)
        or any(word.gap in (":", "/") for word in (spot.first, *after))
    ):
        return True
    if spot.previous == trace.before or cues_in([spot.previous]) & trace.cues:
        return False
    if before and (is_marked(before) or before.end == spot.first.start):  # a model's name, or a currency
        return True
    told_of_you = closeness == Closeness.TOLD or YOU.intersection(spot.lead[-2:-1])
    return bool(spot.lead) and _is_content(spot.previous) and not told_of_you  # "size 42"


def _has_another_sense(trace: Trace, spot: Spot) -> bool:
    """Whether a plain word's spelling or company shows that it is not the fact's."""
    word, lead, rest = spot.first, spot.lead, spot.rest
    if cues_in((*lead, *rest)) & (trace.cues | _ORDERS):
        return False
    if trace.private:  # LaTeX
        return word.typed[1:] not in (word.typed[1:].lower(), word.typed[1:].upper())
    if word.folded not in _PLAIN:
        return False
    if word.folded in _COLOURS:  # "Brown or Black"
        return any(
            len(pair) == 2 and pair[0] in ("or", "and") and pair[1] in _COLOURS for pair in (rest[:2], lead[:-3:-1])
        )
    if word.typed.islower():  # "look forward to reading"
        return word.folded.endswith("ing") and bool(_BEFORE_A_VERB.intersection(lead[-2:-1]))
    lettered = word.gap == "-" and len(spot.previous) == 1  # T-Mobile
    return lettered or (spot.previous in _DOCTORS and "pet" in trace.cues)  # Dr Pepper


def _is_in_a_longer_name(spot: Spot) -> bool:
    """New York, Sam Altman, the Blue Yeti; but not Dr Okafor or Leeds Station."""

    def is_name(word: Word | None, unless: frozenset[str]) -> bool:
        if not word or not word.typed.isalpha() or word.typed.isupper() or word.folded in unless:
            return False
        return is_marked(word) or word.typed == "New"

    one_word = spot.end - spot.start == 1
    return one_word and (is_name(spot.before, _TITLES) or is_name(spot.after, _SIGHTS))


def _is_used_as_a_name(trace: Trace, spot: Spot, closeness: Closeness) -> bool:
    word, previous, following = spot.first, spot.previous, spot.after.folded if spot.after else ""
    if word.folded in MONTHS and (previous in _WHEN or previous[:1].isdigit() or following[:1].isdigit()):
        return False
    if word.typed[0].isupper() and not word.opens:
        return True
    if word.folded not in _PLAIN:
        return previous not in _ARTICLES or _runs_on(trace, spot)  # "a lamp" may be a plain word that we do not list
    if word.opens and not following:  # "Max, sit!" is said to someone, and "Nice!" is no town
        return closeness == Closeness.TOLD or bool(trace.cues & _CALLED)
    if word.opens:
        acts = following.endswith(("ed", "s") if trace.cues & _CALLED else "ed")
        return acts or following in _VERBS or following in _SIGHTS
    as_in_the_fact = previous == trace.before or (previous in _BE and "name" in trace.cues)
    return bool(cues_in([previous]) & _ORDERS) or (as_in_the_fact and not _runs_on(trace, spot))


def _is_spoken_of(trace: Trace, spot: Spot, near: Key, closeness: Closeness) -> bool:
    """Whether the sentence is about the fact's subject, and about the fact."""
    person = next((word for word in (*spot.lead[::-1], *spot.rest) if word in trace.whose or word in trace.rivals), "")
    if closeness == Closeness.TOLD:
        return not (person in trace.rivals and person in spot.lead)
    if person in trace.rivals and not (trace.private and closeness):
        return False
    if cues_in(spot.lead) & _ORDERS or (person and _is_said_to_be(trace, spot)):
        return True
    if spot.previous in _OWNING and trace.kind == "word" and is_marked(spot.first):  # "my Golf"
        return True
    if _is_in_a_longer_name(spot):
        return bool(person and cues_in(spot.lead[-3:]) & trace.cues)

    sentence = {*spot.lead, *spot.rest}
    cued, personal = bool(cues_in(sentence.union(near)) & trace.cues), bool(trace.whose & sentence.union(near))
    if trace.private:
        return bool(person or cued or closeness) or len(spot.first.typed) >= RARE
    if _runs_on(trace, spot):
        return bool(closeness and cued and sentence & YOU)
    if trace.kind != "number":
        return bool(closeness) or (cued and personal)
    if cues_in([spot.previous]) & trace.cues:  # "locker 42"
        return True
    if cued and (personal or closeness or len(spot.first.typed) > 3):
        return True
    if spot.previous in _IS:  # "it is 42" may answer a question; "Ana is 16" is about Ana
        return bool(closeness) if spot.lead[0] in ("it", "that") else bool(person) and person not in ME | YOU
    return bool(closeness) and (personal or not sentence)


def _is_said_to_be(trace: Trace, spot: Spot) -> bool:
    """As in "I'm only 16" or "as a nurse", where the fact too says what someone is."""
    verb = next((word for word in spot.lead[::-1] if word not in (*_ARTICLES, "just", "only", "now", "still")), "")
    tells_what = trace.before in (*_BE, *_IS, *_ARTICLES) or "name" in trace.cues
    return tells_what and verb in (*_BE, *_BECOMING) and (trace.kind == "name" or not _runs_on(trace, spot))
