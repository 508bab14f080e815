"""Finding phrases in a text as whole words, in any letter case, spacing and script, and blanking them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from memory.checks import folded
from memory.records import FORGOTTEN

T = TypeVar("T")
Span = tuple[int, int]

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: a word may touch the next word or its own particle.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0dff"  # accents and Indic vowel signs, which `\w` leaves out
_TOKEN = re.compile(
    rf"{re.escape(FORGOTTEN)}|[{_UNSPACED}]|\d+(?:[.,]\d+)+|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+|[^\s\w]",
)


class Word(NamedTuple):
    folded: str
    typed: str
    start: int
    end: int
    gap: str  # the spaces and punctuation before it; the first word's is a line break

    @property
    def opens(self) -> bool:
        """Whether it starts a sentence, where a capital tells nothing."""
        return any(mark in self.gap for mark in '.!?:\n"“')

    @property
    def joined(self) -> bool:
        return self.gap in (" ", "-", "")


def words_of(text: str) -> list[Word]:
    """Each word or symbol. Punctuation is passed over: "555-0142" is repeated by "555 0142"."""
    words, end = list[Word](), 0
    for token in _TOKEN.finditer(text):
        typed, start = token.group(), token.start()
        if len(typed) > 1 or typed in "#%&@" or not unicodedata.category(typed).startswith("P"):
            words.append(Word(folded(typed), typed, start, token.end(), text[end:start] if words else "\n"))
            end = token.end()
    return words


def key(words: Iterable[Word]) -> tuple[str, ...]:
    return tuple(word.folded for word in words)


class Phrases(Generic[T]):
    """Many phrases, each with what it stands for, found in one pass over a text."""

    def __init__(self, phrases: Iterable[tuple[tuple[str, ...], T]]) -> None:
        self._meanings: dict[tuple[str, ...], list[T]] = defaultdict(list)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for phrase, meaning in phrases:
            if set(phrase) - {FORGOTTEN}:
                self._meanings[phrase].append(meaning)
                self._lengths[phrase[0]].add(len(phrase))
        self._longest_words = {max(phrase, key=len) for phrase in self._meanings}

    def may_be_in(self, text: str) -> bool:
        """False in the common case, at a fraction of the cost of looking."""
        return len(self._longest_words) > 200 or any(map(folded(text).__contains__, self._longest_words))

    def find(self, words: Sequence[Word]) -> Iterator[tuple[int, int, T]]:
        """(the first word's place, the place after the last, what the phrase stands for)."""
        said = key(words)
        for start, word in enumerate(said):
            for length in self._lengths.get(word, ()):
                if start + length <= len(said):
                    for meaning in self._meanings.get(said[start : start + length], ()):
                        yield start, start + length, meaning

    def found_in(self, text: str) -> bool:
        return self.may_be_in(text) and any(True for _ in self.find(words_of(text)))


def blank(text: str, spans: Iterable[Span]) -> str:
    """Put the mark in place of these stretches of characters. Those that overlap share one."""
    pieces, done = [], -1
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[max(done, 0) : start], FORGOTTEN]
        done = max(done, end)
    return "".join(pieces) + text[max(done, 0) :]
