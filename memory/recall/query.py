"""What a question asks for, read once and used by every signal."""

import re
from dataclasses import dataclass

from memory.language.words import fold, terms
from memory.recall.dates import Period, find_period
from memory.recall.vocabulary import COURTESY, FOREIGN

MOST_TERMS = 120

_PLEASANTRY = re.compile(
    r"\b(?:good (?:morning|afternoon|evening|night|day)|see you(?: later| soon| tomorrow)?|(?:nice|good) to \w+ you"
    r"|how(?:'s| is) (?:it going|your day)|have a (?:good|nice|great) \w+|(?:i'm|i am) back|got it|sounds good"
    r"|a lot|never mind|no problem|for (?:the|your) help|that(?:'s| is| was) helpful|that helps|your name)\b"
)
_PERSONAL = re.compile(
    r"\b(?:i|im|my|mine|myself|we|our|us|(?<!tell )me|recommend|suggest|earlier|you (?:say|said|told|gave|mention))\b"
)
_ABOUT_ONESELF = re.compile(r"\b(?:who|what|where) \w+ i\b|\babout (?:me|myself)\b")  # all stop words, yet a question
_WANTS_TIME = re.compile(r"^\W*when\b|\bhow long\b|\b(?:which|what) (?:year|month|week|day|date|time)\b")
_WANTS_NAME = re.compile(r"^\W*(?:where|which|who)\b|\b(?:names?|called)\b")
_WANTS_FIGURE = re.compile(r"\bhow (?:many|much|long|old|far)\b|\b(?:price|cost|number|figure|rate|total|amount)\b")
_WANTS_LIKING = re.compile(r"\b(?:suggest|recommend|should|like|favou?rite|prefer|enjoy|hobb|interest)")
_WANTS_PAST = re.compile(r"\bdid\b")


@dataclass(frozen=True)
class Query:
    text: str
    terms: tuple[str, ...]  # in order
    period: Period | None
    personal: bool  # it speaks of the one who asks or wants advice; or is in a language where we cannot tell
    foreign: bool  # so its words still have their endings, and match by their roots
    small_talk: bool
    wants_time: bool
    wants_name: bool
    wants_figure: bool
    wants_liking: bool  # it asks what someone likes, or for advice, which should follow that
    wants_past: bool


def _is_accented(letter: str) -> bool:
    return letter.isalpha() and not letter.isascii()


def read_query(text: str) -> Query:
    plain = _PLEASANTRY.sub(" ", fold(text)).replace("for a living", "job")
    asked = tuple(term for term in terms(plain) if term not in COURTESY)
    if len(asked) > MOST_TERMS:  # around a pasted document, the request stands at one end
        asked = asked[: MOST_TERMS // 2] + asked[-MOST_TERMS // 2 :]
    foreign = not all(map(str.isascii, asked)) or len(FOREIGN.intersection(asked)) >= 2 - any(map(_is_accented, text))
    return Query(
        text,
        asked,
        find_period(plain),
        personal=bool(_PERSONAL.search(plain)) or foreign,
        foreign=foreign,
        small_talk=not asked and not _ABOUT_ONESELF.search(plain),
        wants_time=bool(_WANTS_TIME.search(plain)),
        wants_name=bool(_WANTS_NAME.search(plain)),
        wants_figure=bool(_WANTS_FIGURE.search(plain)),
        wants_liking=bool(_WANTS_LIKING.search(plain)),
        wants_past=bool(_WANTS_PAST.search(plain)),
    )
