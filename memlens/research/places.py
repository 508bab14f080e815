"""Find the places and the day in a question about the weather, with or without capital letters."""

import re

from memlens.research import lexicon as lex
from memlens.research.grammar import Sentence, Word, forms
from memlens.research.tagging import parse
from memory.language import MONTHS, WEEKDAYS

_MONTH = rf"(?:{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_DAY = rf"(?:{'|'.join(WEEKDAYS)})"
_NTH = rf"(?:\d\d?(?:st|nd|rd|th)|(?:twenty.|thirty.)?(?:{'|'.join(lex.ORDINALS)}))"
WHEN = re.compile(
    rf"""\b(?:(?:(?:the\ |a\ )?(?:day|week)|\w+\ (?:days|weeks))
    \ (?:after(?:\ tomorrow|\ that)?|before|later|earlier|from\ (?:now|today))
    |tomorrow|tmrw|yesterday|today|tonight|(?:right\ )?now|at\ the\ moment|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?(?:/\d+)?
    |(?:on\ )?(?:(?:the\ )?(?:{_NTH}|\d\d?)\ (?:of\ )?{_MONTH}|{_MONTH}\ (?:the\ )?(?:{_NTH}|\d\d?))(?:,?\ \d{{4}})?
    |(?:on\ )?(?:the\ )?(?=\d){_NTH}(?:\ of\ this\ month)?(?!\ (?:quarter|century))
    |(?:on\ )?the\ {_NTH}(?:\ of\ this\ month|(?!\ \w))
    |(?:on\ |this\ |next\ |last\ )?{_DAY}(?:\ (?:this|next)\ week)?
    |(?:on\ |this\ |next\ )?(?:mon|tues?|wed|thur?s?|fri|sat)(?=\W*$)
    |(?:this|next|last|the)\ (?:coming\ )?(?:weekend|week|month)|weekend|(?:the\ )?(?:next|following)\ day
    |in\ \w+\ days|(?:the\ )?(?:next|coming)\ (?:\w+\ (?:of\ )?)?days|\w+[-\ ]day(?=\ forecast))\b(?:'s\b)?""",
    re.I | re.X,
)
NOW = ("now", "right now", "at the moment", "today")
HOME = re.compile(r"\b(?:here|home|my (?:city|town|area|place|location)|where i live|near me)\b", re.I)

_REJECTED = re.compile(r"\b(?:[Nn]ot|[Ii]nstead of|[Rr]ather than|[Ff]orget|[Rr]eplace)(?: [A-Z]\w+){1,3}")

GUESSED, AFTER_IN, CAPITAL, SURE = 1, 2, 3, 4  # how likely it is that some words name a place
_PARTICLES = ("de", "del", "la", "upon", "am", "es")
_OPENINGS = ("new", "long", "great", "little", "half", "sun", "pleasant")


def undated(text: str) -> Sentence:
    return parse(_REJECTED.sub(",", WHEN.sub(",", text)))


def later_day(text: str) -> bool:
    return any(day.lower() not in NOW for day in WHEN.findall(text))


def places_in(text: str) -> tuple[str, ...]:
    """What is left when the day and the everyday words are taken out. Of several leftovers, the likeliest."""
    found = _candidates(undated(text))
    if later_day(text):  # a change of day is a message in itself, so a guess needs the place's usual spot
        found = [(sure, name) for sure, name in found if sure > GUESSED or _stands_as_place(name, text)]
    best = max((sure for sure, _ in found), default=0)
    return tuple(dict.fromkeys(name for sure, name in found if sure == best))


def _stands_as_place(name: str, text: str) -> bool:
    """It follows "for" or "weather", or comes right before the day."""
    before, _, after = text.partition(name)
    leads = re.search(r"\b(?:for|at|of|about|weather|forecast|check|try) $", before, re.I)
    dated = re.match(r"(?:,| on| for)? (?:,|weather|forecast)", WHEN.sub(",", after))
    return bool(leads or (dated and not re.search(r"\b(?:i|we|to|it|go) $", before, re.I)))


def is_everyday(word: Word) -> bool:
    """Whether any talk about the weather might hold this word."""
    return word.tag == "grammar" or word.text[:1].isdigit() or not forms(word.text).isdisjoint(lex.EVERYDAY)


def may_name(word: Word) -> bool:
    """Whether a word can be part of a place's name."""
    if word.text in lex.WEATHER or word.text in lex.UNITS or word.tag in ("time", "grammar") or word.text[0].isdigit():
        return False
    if word.capital and word.start and word.text != "ok":
        return True
    return word.tag != "verb" and not is_everyday(word)


def _candidates(sentence: Sentence) -> list[tuple[int, str]]:
    words, start = sentence.words, 0
    found: list[tuple[int, str]] = []
    while start < len(words):
        end = start
        while end < len(words) and _continues(sentence, start, end):
            end += 1
        if any(word.tag == "noun" for word in words[start:end]):
            name = sentence.text[words[start].start : words[end - 1].end]
            name = f"The {name}" if sentence.text[: words[start].start].endswith(" The ") else name
            before = words[start - 1].text if start else ""
            after = words[end].text if end < len(words) and words[end].joined and not start else ""  # "Bump the date"
            capital = words[end - 1].capital and end > 1
            common = {before, after} & lex.DETERMINERS or before in ("what", "which", "whose")  # "what river?"
            listed = found and re.search(
                rf"{re.escape(found[-1][1])}(?:,|,? and|,? or) {re.escape(name)}", sentence.text
            )
            if listed and (capital or name.islower() == found[-1][1].islower()):
                found.append((found[-1][0], name))
            elif lex.KINDS.get(name.lower()) == "place" or (capital and before in lex.PREPOSITIONS - {"with", "from"}):
                found.append((CAPITAL if before == "from" else SURE, name))
            elif capital or before == "in":
                found.append((CAPITAL if capital else AFTER_IN, name))
            elif not (found or common or (name.islower() and name.endswith(("ly", "ing")))):
                found.append((GUESSED, name))
        start = max(end, start + 1)
    return found


def _continues(sentence: Sentence, start: int, index: int) -> bool:
    """Whether the name that begins at one word takes in another."""
    first, word = sentence.words[start], sentence.words[index]
    if index == start:
        after = sentence.words[index + 1 : index + 2]
        opens = word.text in _OPENINGS and any(one.joined and (one.capital or may_name(one)) for one in after)
        return opens or (may_name(word) and (word.capital or word.tag == "noun"))
    if word.joined:
        if not first.capital and word.text in ("town", "city", "park"):
            return True
        if word.tag == "quality" and sentence.text[first.start : word.start].strip().lower() in lex.KINDS:
            return word.capital
        return may_name(word) and (word.capital or not first.capital or word.text in _PARTICLES)
    # "Paris, Texas" is one place, but "Paris, Rome and Oslo" are three.
    gap, rest = sentence.text[sentence.words[index - 1].end : word.start], sentence.text[word.end :]
    listed = re.search(r"\b(?:and|or)\b", rest) and "," not in rest
    state_code = word.capital and len(word.text) == 2
    region = may_name(word) and word.tag == "noun" and word.capital == first.capital and not listed
    return gap == ". " or (gap == ", " and (region or state_code))
