"""The parts of a question: its words, phrases and times, and the forms that a word can take."""

import re
from dataclasses import dataclass
from typing import Literal

from memlens.research import lexicon as lex
from memory.language import MONTHS

Tag = Literal["grammar", "verb", "quality", "time", "noun"]

_MONTH = "|".join(MONTHS).replace("may", r"(?<=in )may|may(?= \d)")
INTRODUCING = re.compile(
    r"what(?: is|'s| are| was| were) (?!.*ing\W*$)|(?:tell me (?:more )?about|describe|define|explain) ", re.I
)
TIMES = {
    "quarter": re.compile(r"\b(?:[qh][1-4]|(?:first|second|third|fourth|1st|2nd|3rd|4th|last)[ -]quarter)\b", re.I),
    "year": re.compile(r"\b(?:(?:fy ?|fiscal (?:year )?)?(?:1\d|20)\d\ds?|fy ?\d\d|(?:last|this|next) year)\b", re.I),
    "month": re.compile(rf"\b(?:{_MONTH})\b", re.I),
}


@dataclass
class Word:
    text: str  # lower case, without its 's
    start: int
    end: int
    clitic: str  # what was taken off: "'s"
    capital: bool  # a capital that the start of the sentence does not explain
    joined: bool  # only spaces stand between it and the word before
    tag: Tag = "noun"


@dataclass(frozen=True)
class Phrase:
    """A noun with what describes it: either something to talk about, or an aspect of one, such as "gross margin"."""

    text: str
    words: tuple[Word, ...]
    aspect: bool
    article: str  # the determiner before it
    preposition: str  # the one before that
    ranked: bool  # "the largest ..."

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def head(self) -> str:
        return self.words[-1].text

    @property
    def kind(self) -> str:
        return "place" if self.text in ("US", "U.S") else lex.KINDS.get(self.text.lower(), "")

    @property
    def named(self) -> bool:
        return not self.aspect and bool(self.kind or any(word.capital for word in self.words))


@dataclass(frozen=True)
class Sentence:
    text: str
    words: tuple[Word, ...]
    phrases: tuple[Phrase, ...]

    @property
    def things(self) -> list[Phrase]:
        """The phrases that could be a topic."""
        return [
            p for p in self.phrases if not p.aspect and (p.named or p.ranked or not among(p.text.lower(), lex.BROAD))
        ]

    @property
    def aspects(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.aspect]

    def has(self, words: frozenset[str]) -> bool:
        return any(word.text in words for word in self.words)

    def following(self, position: int) -> list[Word]:
        return [word for word in self.words if word.start >= position]


def period_of(text: str) -> str:
    """The time that a request is about, as it was written: "Q4 2024"."""
    return " ".join(match[0] for pattern in TIMES.values() if (match := pattern.search(text)))


def among(word: str, table: frozenset[str]) -> bool:
    """Whether a noun is in a table, in the singular or the plural."""
    return bool({word, word.removesuffix("s"), re.sub("ies$", "y", word), word.removesuffix("es")} & table)


def degree(word: str) -> tuple[str, str]:
    """An adjective's plain form and ending: "hotter" gives ("hot", "er"). Any other word gives two blanks."""
    for ending in ("est", "er"):
        root = word.removesuffix(ending)
        for plain in (root, root + "e", root[:-1], root[:-1] + "y") if root != word and len(root) > 2 else ():
            if plain in lex.QUALITIES:
                return plain, ending
    return {"better": ("good", "er"), "worse": ("bad", "er"), "best": ("good", "est"), "worst": ("bad", "est")}.get(
        word, ("", "")
    )


def is_superlative(word: Word) -> bool:
    return word.text in ("most", "least") or degree(word.text)[1] == "est"


def forms(word: str) -> set[str]:
    """The word, and whatever it might be an inflection of."""
    root = re.sub(r"(?:e?s|ing|ed)$", "", word)
    doubled = re.sub(r"(\w)\1(?:ing|ed)$", r"\1", word)
    return {word, root, root + "e" * (root != word), doubled, re.sub("ie[sd]$", "y", word), degree(word)[0]}
