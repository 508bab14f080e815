"""Whether a text holds a piece of evidence. No model judges it, so the answer is the same every time."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

NEAR = 12  # words: a figure counts only beside what it is a figure of
_WORD = re.compile(r"[\u2e80-\ud7ff]|[^\W\u2e80-\ud7ff]+")  # in scripts with no spaces, each character stands alone


@lru_cache(4096)
def words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+", text)


@dataclass(frozen=True)
class Evidence:
    """A phrase, or several joined by "...", which must stand near the first of them in any order."""

    text: str

    @property
    def phrases(self) -> list[tuple[str, ...]]:
        return [phrase for phrase in map(words, re.split(r"\.\.\.|…", self.text)) if phrase]

    def is_in(self, text: str) -> bool:
        said, (first, *others) = words(text), self.phrases
        return any(
            all(_places(other, said, start - NEAR - len(other), start + len(first) + NEAR) for other in others)
            for start in _places(first, said, 0, len(said))
        )

    def quote(self, text: str) -> str:
        """The first sentence of a text that holds it, or else the whole text."""
        return next((one for one in sentences(text) if self.is_in(one)), text)


def _places(phrase: tuple[str, ...], said: tuple[str, ...], first: int, last: int) -> list[int]:
    starts = range(max(first, 0), min(last + 1, len(said)))
    return [at for at in starts if said[at] == phrase[0] and said[at : at + len(phrase)] == phrase]
