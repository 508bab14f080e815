"""What a stretch of text is about, in a form that lets two wordings be compared."""

import re

from memory.extraction.vocabulary import EVENTS, KINDS, RELATIONS, SAME_MEANING, either, synonyms, words
from memory.language.english import NUMBERS, WEEKDAYS
from memory.language.words import stem, terms

_ON_A_CLOCK = {word: str(number) for word, number in NUMBERS.items() if 1 <= number <= 12}
NUMBER = rf"(?:\d+(?:[.,]\d+)?|(?:{'|'.join(word for word in NUMBERS if word != 'zero')})(?:-[a-z]+)?)"
_MONTH = either("""
    jan(?:uary)?, feb(?:ruary)?, mar(?:ch)?, apr(?:il)?, may, june?, july?, aug(?:ust)?, sept?(?:ember)?, oct(?:ober)?,
    nov(?:ember)?, dec(?:ember)?
""")
_NTH = r"\d\d?(?:st|nd|rd|th)?"
_SPAN = "(?:day|week|weekend|fortnight|month|year|spring|summer|autumn|fall|winter|term|semester)s?"
DAY = re.compile(
    rf"""\b(?:(?:(?:next|this|last|every)\ )?(?:(?:{"|".join(WEEKDAYS)})s?|tues?|weds?|thurs?|fri)
    |(?:the\ )?{_NTH}\ (?:of\ )?{_MONTH}(?:,?\ \d{{4}})?|(?:(?:next|this|last)\ )?{_MONTH}(?:\ (?:the\ )?{_NTH})?
    (?:,?\ \d{{4}})?|the\ \d\d?(?:st|nd|rd|th)|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?(?:/\d\d+)?|(?<=in\ )(?:19|20)\d\d
    |(?<=since\ )\d{{4}}|tomorrow|tonight|christmas|easter|weekdays|weekends|(?:next|this|last|every|in\ the)\ {_SPAN}
    |every\ (?:morning|evening|night)|in\ (?:a|{NUMBER})\ {_SPAN}|(?:a|{NUMBER})\ {_SPAN}\ ago)\b""",
    re.I | re.X,
)
CLOCK = re.compile(
    rf"\b(?:\d\d?(?:[:.]\d\d)? ?(?:am|pm|o'clock)|\d\d?:\d\d|noon|midday|midnight|(?<=at )(?:\d\d?|"
    rf"{'|'.join(_ON_A_CLOCK)})(?! (?-i:[A-Z])))\b",
    re.I,
)
FIGURE = re.compile(rf"\b{NUMBER}\b|\d", re.I)

_EMPTY = words("""
    really actually currently still always usually often sometimes normally mostly absolutely totally recently finally
    already definitely generally quite even lot lots bit big huge new anymore longer never get got thing things kind
    sort type instead well exactly days nowadays right
""")
_SAME = {stem(word): stem(first) for word, first in (RELATIONS | SAME_MEANING).items() if "-" not in word}
_SAME |= _ON_A_CLOCK | synonyms("tuesday tue, thursday thur, friday fri")
_NOT_STOP_WORDS = re.compile(r"\b(?:May|US|IT)\b")  # `terms` would drop them
_NOTHING = frozenset(map(stem, _EMPTY))


def keys(text: str) -> frozenset[str]:
    """The content words of a text, with one spelling for words that mean the same."""
    text = _NOT_STOP_WORDS.sub(r"\g<0>0", text)
    return frozenset(_SAME.get(term, term) for term in terms(text) if term not in _NOTHING)


_KIND_KEYS = {min(keys(kind)): keys(" ".join(members)) for kind, members in KINDS.items()}
EVENT_KEYS = keys(" ".join(EVENTS))
KIND_NAMES = frozenset(_KIND_KEYS)


def kinds(found: frozenset[str]) -> frozenset[str]:
    """The kinds, such as "instrument", that these keys are known members of."""
    return frozenset(kind for kind, members in _KIND_KEYS.items() if not members.isdisjoint(found))


def has_time(text: str) -> bool:
    return bool(DAY.search(text) or CLOCK.search(text))


def timeless(text: str) -> frozenset[str]:
    """The keys of a text without its dates, times and figures: what stays when one of those is changed."""
    return frozenset(key for key in keys(CLOCK.sub(" ", DAY.sub(" ", text))) if not FIGURE.match(key))


def shape(value: str) -> str:
    """A rough class for a value. "My car is blue" gives way to "is red", but not to "is a Honda"."""
    if has_time(value):
        return "time"
    if re.match(r"(?:in|at|on|under|near|behind|by|inside|with)\b", value, re.I):
        return "place"
    if value.lower().rsplit(" ", 1)[-1] in KINDS["colour"]:
        return "colour"
    return "figure" if FIGURE.search(value) and not kinds(keys(value)) else "word"
