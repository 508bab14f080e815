"""A text as words and marks, each with its place, and the one typo corrector."""

import re
from collections.abc import Collection
from typing import NamedTuple

from memory.language.words import fold

# A sign or symbol stays with its word: -18, O-, C++ and C# are not 18, O and C.
_TOKEN = re.compile(
    r"""\[forgotten\] | (?<=\w)['’][sS]\b
      | (?:(?<![\w.])[-+$£€#](?=\d))? \w+ (?: (?:[-.@/_&]|['’](?![sS]\b)|(?<=\d)[:,](?=\d)) \w+ )*
        (?:[+#]+(?!\w) | (?<=\b[ABOabo])-(?!\w) | (?<=\b[Aa][Bb]|[A-Z]{2})-(?!\w))?
      | [.!?]+ | \n | \S""",
    re.VERBOSE,
)
_WITH_A_MARK = re.compile(r"(?<!\S)\w*[^\w\s]\S*|\n")  # no token holds a space, so the other words can be passed over
_SHORT_FORMS = "mr mrs ms dr prof st mt jr sr vs e.g i.e approx jan feb mar apr jun jul aug sep sept oct nov dec"
_ABBREVIATIONS = frozenset(_SHORT_FORMS.split())


class Token(NamedTuple):
    text: str  # as typed
    word: str  # in lower case, with no accents; "don't" and "dont" are one word
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum() or (len(self.text) > 1 and self.text[1].isalnum() and self.word != "'s")

    @property
    def is_stop(self) -> bool:
        """Whether it may end a sentence."""
        return self.word in (".", "?", "!")


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    for found in _TOKEN.finditer(text):
        typed, (start, end) = found[0], found.span()
        if typed == "." and tokens and tokens[-1].end == start and _is_shortened(tokens[-1]):
            tokens[-1] = tokens[-1]._replace(text=tokens[-1].text + ".", end=end)
        else:
            tokens.append(
                Token(typed, typed.lower() if typed.isascii() and typed.isalnum() else _word(typed), start, end)
            )
    return tokens


def _word(typed: str) -> str:
    if typed[0] in ".!?\n":
        return "?" if "?" in typed else "!" if "!" in typed else "."
    word = fold(typed) or typed
    return word if word[0] == "'" else word.replace("'", "")


def _is_shortened(token: Token) -> bool:
    return token.word in _ABBREVIATIONS or (len(token.word) == 3 and token.word[1] == "." and token.word[0].isalpha())


def split(text: str) -> list[str]:
    """A text's sentences, by its punctuation alone. `read` goes further, to clauses."""
    ends = [
        part.start() + token.end for part in _WITH_A_MARK.finditer(text) for token in tokenize(part[0]) if token.is_stop
    ]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if any(map(str.isalnum, piece))]


def respell(word: str, vocabulary: Collection[str], short: bool = False) -> str | None:
    """The word itself if it is known, else the one known word that a slip of the finger would explain.

    With `short`, for a small vocabulary, a dropped or doubled letter counts in a short word too.
    """
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if word in vocabulary:
        return word
    if len(word) < 4 - short or not word.isalpha():
        return None
    near = process.extract(word, list(vocabulary), scorer=OSA.distance, score_cutoff=1 + (len(word) > 8), limit=None)
    # Most short words are one letter from another real word, so in them only two swapped letters count as a slip.
    fits = [
        (distance, known)
        for known, distance, _ in near
        if known[0] == word[0]
        and (max(len(word), len(known)) > 5 or sorted(known) == sorted(word) or (short and _is_short_slip(word, known)))
    ]
    best = {known for distance, known in fits if distance == fits[0][0]}
    return best.pop() if len(best) == 1 else None


def _is_short_slip(word: str, known: str) -> bool:
    return len(known) > len(word) > 3 or known in (word + word[-1], re.sub(r"(.)\1", r"\1", word))
