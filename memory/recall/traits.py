"""What a message tells, whatever is asked later. Questions and empty replies tell nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memory.language.english import HELLOS, WEEKDAYS
from memory.language.words import fold, terms
from memory.recall.vocabulary import COURTESY
from memory.records import FORGOTTEN, Message

_SENTENCE_END = re.compile(r"(?<=[.!?؟।])\s+|(?<=[。！？])|\n")
# A clause ends at a mark, or where one runs on into a question: "i have 52 sources how do i sort them?"
_CLAUSE_END = re.compile(r"[,;:]\s|\s[-–]\s|[—¿]|\s(?=(?:(?:how|what) (?:do|can|should) i|(?:can|could) you)\b)")
_LEAD_IN = r"(?:(?:please|so|and|but|also|especially|since|because|considering|given|that|as|now|well|ok|okay|hmm) )*"
# People leave out the question mark, and ask by giving an order.
_ASKS = re.compile(
    rf"{_LEAD_IN}(?:(?:what|where|when|who|why|which|how)(?:'?s| (?:\w+ ){{0,2}}?(?:is|are|was|were|am|do|does|did|can"
    r"|should|have i))|(?:do|did|am|can|could|should|would|will|have|are) (?:i|you|we)|is (?:my|there|it)|does"
    r"|(?:tell|remind|show|give) me|forget|suppose|imagine|pretend|what if)\b"
)
_TELLS = re.compile(rf"{_LEAD_IN}(?:i|im|ive|my|we|our)\b(?! (?:forg[eo]t|wonder|was wondering))")
_SUPPOSES = re.compile(rf"{_LEAD_IN}(?:if|suppose|imagine|pretend|what if)\b")
# A short reply that pleads ignorance, acknowledges or quotes has nothing of its own. Nor has a recital of any length.
_EMPTY_REPLY = re.compile(
    r"\bi (?:do not|don't|cannot|can't|could not|couldn't|did not|didn't|can no longer) (?:\w+ )?"
    r"(?:know|have|find|see|recall|remember|answer|understand|tell|say|help|do|give)\b"
    r"|\bi(?:'m| am) not sure\b|\bi (?:have|found) no(?:thing)?\b|\bno idea\b|\bforgotten\b|\bhaven't saved\b"
    r"|\bdo(?:es)? not cover\b"
    r"|\byou(?:'ve| have| haven't| have not)? (?:told|said|mentioned|asked|began)\b|\bi(?:'ll| will)? remember\b"
    r"|^(?:noted|updated|got it|okay|hello|hi|goodbye|you're welcome|nice to meet|i know|i said)\b"
)
_RECITAL = re.compile(
    r"(?:noted|updated):|you (?:told me|said) on\b|.{0,40}\b(?:what i (?:know|remember|can see)|know about you)\b"
)
_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|just|last|next|since|weekend|(?:week|month|year)s?"
    rf"|{'|'.join(WEEKDAYS)})\b"
)
FIGURE = re.compile(r"\d(?<!^\d)|\d(?!\d?[.)] )", re.MULTILINE)  # the number of a list's item is none
_LIKING = re.compile(r"\b(?:prefer|always|never|favou?rite|love|like|enjoy|hate)\b")
_PAST = re.compile(r"\b(?:i|we) (?:just |recently |finally )?(?:\w+ed|went|got|had|was|made|took|saw|bought)\b")
_PROPER_NOUN = re.compile(r"(?<=[a-z] )[\"“]?([A-Z][a-z]+)")
_GREETED = re.compile(rf"(?i:{'|'.join(HELLOS)}),? ([A-Z][a-z]+)[,.!]")
_SELF = re.compile(r"\b(?:i|im|ive|my|me|we|our)\b")
_OTHER = re.compile(r"\byour?\b")
_SHORT_REPLY = 240  # characters
_FEW = 6  # terms


@dataclass(frozen=True)
class Traits:
    stated: list[str]  # the terms of its statements
    asked: list[str]  # and of its questions, which describe the next message better than this one
    empty: bool  # it only asks or thanks, is a reply such as "Noted" or "I don't know", or its point was forgotten
    ends_asking: bool
    has_time: bool
    has_figure: bool
    has_liking: bool  # or a standing wish: "always ..."
    has_past: bool  # something that the speaker did
    first_person: bool
    proper_nouns: list[str]
    greeted: list[str]  # the name in "Hey Mel!", as terms
    about_self: float  # the share of "I" among "I" and "you"


def is_recital(message: Message) -> bool:
    """A reply that only says back what is remembered."""
    return message.is_generated and bool(_RECITAL.match(message.text[:100].lower()))


def read_traits(message: Message) -> Traits:
    text = fold(message.text)
    stated: list[str] = []
    asked: list[str] = []
    asks = False
    for clause, asks in _clauses(text):
        (asked if asks else stated).extend(terms(clause))
    selves, others = len(_SELF.findall(text)), len(_OTHER.findall(text))
    says_nothing = message.is_generated and len(text) <= _SHORT_REPLY and bool(_EMPTY_REPLY.search(text))
    only_a_blank = FORGOTTEN in text and len(stated) <= _FEW
    greeted = _GREETED.match(message.text)
    return Traits(
        stated,
        asked,
        empty=COURTESY.issuperset(stated) or says_nothing or is_recital(message) or only_a_blank,
        ends_asking=asks,
        has_time=bool(_TIME.search(text)),
        has_figure=bool(FIGURE.search(text)),
        has_liking=bool(_LIKING.search(text)),
        has_past=bool(_PAST.search(text)),
        first_person=selves > 0,
        proper_nouns=_PROPER_NOUN.findall(message.text),
        greeted=terms(greeted[1]) if greeted else [],
        about_self=(selves + 0.5) / (selves + others + 1),
    )


def _clauses(text: str) -> Iterator[tuple[str, bool]]:
    """Each part of a text, and whether it asks. People tell in passing: "I have 52 sources, how do I sort them?"."""
    for sentence in filter(None, map(str.strip, _SENTENCE_END.split(text))):
        marked = sentence.endswith(("?", "؟"))
        if not marked and (sentence.endswith("!") or not _ASKS.match(sentence)):
            yield sentence, False
            continue
        *first, last = clauses = _CLAUSE_END.split(sentence)
        if not first or _SUPPOSES.match(sentence):
            yield sentence, True
            continue
        asks = len(first[0].split()) < 4 and first[0].isascii()  # "By the way, ..." tells nothing
        for clause in clauses:
            unasked = clause is last and not any(map(_ASKS.match, first))
            asks = unasked or bool(_ASKS.match(clause)) or (asks and not _TELLS.match(clause))
            yield clause, asks
