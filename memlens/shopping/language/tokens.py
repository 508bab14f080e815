"""The shared tokens as the grammar needs them: contractions spelled out, and each amount whole, with its unit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from memlens.shopping.catalog.units import currency_of, in_digits, quantities, unit_of
from memlens.shopping.language.grammar import MONEY, SHORTHAND, Adjective
from memory.language import fold, tokenize

_JOINTS = re.compile(r"([/&,+#$€£]|(?<!\d)\.|\.(?!\d))")  # "black/white" and "ok.under" are each two words here
_MARKS = frozenset("-.,!?;&/+<>=≤≥~#$€£₹¥")
_RUN_TOGETHER = re.compile(r"\b(under|below|over|above|max|min|than|upto)(?=\d)|(\d)(?=stars?\b|euros?\b|quid\b)", re.I)
_OUT_OF = re.compile(r"(?<![\d.])(\d(?:\.\d)?\+?)(?: ?/ ?| (?:stars )?out of )(?:5|10)\b(?: stars)?|(?<=\d) ?[★⭐*]")
_ONE_UNIT = re.compile(r"\b(half )?a (?=(?:terabyte|tb|gigabyte|kilo|kilogram|kg|lit(?:re|er)|met(?:re|er))\b)", re.I)
_WITH = re.compile(r"\bw/(o\b)?", re.I)
_CONTRACTED = re.compile(r"(.+?)(n't|'m|'re|'ve|'ll|'d|'s)")
_IN_FULL = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "is"}
_TAKES_IS = ("it", "that", "what", "there", "how", "he", "she", "who", "which", "here", "where", "budget", "money")
_PLAIN = str.maketrans({"’": "'", "‘": "'", "–": "-", "—": ",", "…": ",", "−": "-", "(": ",", ")": ",", "‑": "-"})
_IRREGULAR = {"mice": "mouse", "knives": "knife", "shelves": "shelf", "scarves": "scarf", "lenses": "len"}


@dataclass(frozen=True)
class Tagged:
    """A word at first; tagging and phrasing then join words and say what they are."""

    text: str  # as typed
    word: str  # folded, with a hyphen as a space
    tag: str = "word"  # a cue of the grammar, or: filler number bound adjective kind goods field value product amount
    keys: tuple[str, ...] = ()  # the kinds or the columns that it names
    values: tuple[str, ...] = ()  # a value as each of those columns spells it
    rows: tuple[int, ...] = ()  # the products that it names
    number: float = 0
    upto: float | None = None  # the far end of a range
    unit: str = ""
    currency: str = ""
    op: str = ""
    # An adjective that "measures" a named column, a "graded" need ("good sound"), a "bare" amount with no bound,
    # or an unknown word that is "firm" (plainly asked for) or only an "aside".
    role: Literal["", "measures", "graded", "bare", "firm", "aside"] = ""
    adjective: Adjective | None = None
    mistyped: str = ""  # what was typed, where `word` is a guess


EDGE = Tagged("", "", "edge")


def at(tokens: Sequence[Tagged], index: int) -> Tagged:
    """The token there, or a blank one past either end."""
    return tokens[index] if 0 <= index < len(tokens) else EDGE


def joined(tokens: Sequence[Tagged], tag: str) -> Tagged:
    return Tagged(" ".join(t.text for t in tokens), " ".join(t.word for t in tokens), tag)


def singular(phrase: str) -> str:
    """What a noun's singular and plural share. It need not be a word."""
    return " ".join(_IRREGULAR.get(word) or _singular(word) for word in phrase.split())


def _singular(word: str) -> str:
    if len(word) <= 3:
        return "tv" if word == "tvs" else word
    if word.endswith(("ies", "ie")):
        return word.removesuffix("s")[:-2] + "y"
    if word.endswith(("ches", "shes", "xes", "sses")):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def scan(message: str) -> list[Tagged]:
    text = in_digits(_RUN_TOGETHER.sub(r"\1\2 ", message.translate(_PLAIN)))
    text = _ONE_UNIT.sub(lambda found: "0.5 " if found[1] else "1 ", text)
    text = _OUT_OF.sub(r"\1 stars", text).replace("<=", "≤").replace(">=", "≥")
    text = _WITH.sub(lambda found: "without " if found[1] else "with ", text)
    tokens: list[Tagged] = []
    done = 0
    for value, unit, start, end in quantities(text):
        if start >= done:
            tokens += _words(text[done:start])
            typed = text[start:end]
            tokens.append(Tagged(typed, fold(typed).replace("-", " "), "number", number=value, unit=unit))
            tokens += _words("+" * ("+" in typed))
            done = end + (text[end : end + 1] == "-" and text[end + 1 : end + 2].isalpha() and not unit)  # "12-string"
    return _with_currencies([*tokens, *_words(text[done:])])


def _pieces(text: str) -> list[str]:
    pieces: list[str] = []
    for token in tokenize(text):
        if token.word == "'s" and pieces:
            pieces[-1] += token.text
        else:
            pieces += [token.word] if token.is_stop else _JOINTS.split(token.text.replace("@", " "))
    return [piece for piece in pieces if piece in _MARKS or any(map(str.isalnum, piece))]


def _words(text: str) -> Iterator[Tagged]:
    for typed in _pieces(text):
        word = fold(typed)
        if word in SHORTHAND:
            yield from (Tagged(part, part) for part in SHORTHAND[word].split())
        elif short := _CONTRACTED.fullmatch(word):
            yield Tagged(typed[: len(short[1])], short[1].replace("-", " "))
            if short[2] != "'s" or short[1] in _TAKES_IS:
                yield Tagged(_IN_FULL[short[2]], _IN_FULL[short[2]])
        else:
            yield Tagged(typed, re.sub("[-_]", " ", word).strip() or word)


def _with_currencies(tokens: list[Tagged]) -> list[Tagged]:
    """Fold a currency's sign or name into the number beside it."""
    kept: list[Tagged] = []
    waiting = ""
    for index, token in enumerate(tokens):
        is_money = token.word in MONEY or (len(token.word) == 3 and currency_of(token.word) == token.word.upper())
        before, after = at(kept, len(kept) - 1), at(tokens, index + 1)
        thousands = before.tag == "number" and before.word.endswith("k")
        if thousands and len(token.word) > 1 and token.word != "in" and unit_of(token.word):
            kept[-1] = replace(before, unit=unit_of(token.word))  # "50k miles"
        elif is_money and token.word != "try":
            code = currency_of(token.word) or ("GBP" if token.word == "quid" else "USD")
            if (after.tag == "number" and not after.unit) or (after.word == "." and token.word == "rs"):
                waiting = code
            elif before.tag == "number" and not before.unit:
                kept[-1] = replace(before, currency=code)
        elif not (waiting and token.word == "."):
            kept.append(replace(token, currency=waiting) if waiting and token.tag == "number" else token)
            waiting = ""
    return kept
