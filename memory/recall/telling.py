"""What a message tells, whatever is asked later. Questions and empty replies tell nothing."""

import re
from dataclasses import dataclass

from memory.language.english import WEEKDAYS
from memory.language.words import fold, terms
from memory.recall.vocabulary import COURTESY
from memory.records import FORGOTTEN, Message

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
# People leave out the question mark, and ask by giving an order.
_ASKS = re.compile(
    r"(?:please )?(?:(?:what|where|when|who|why|which|how)(?:'?s| (?:\w+ ){0,2}?(?:is|are|was|were|am|do|does|did|can"
    r"|should|have i))|(?:do|did|am|can|could|should|would|will|have|are) (?:i|you|we)|is (?:my|there|it)|does"
    r"|(?:tell|remind|show|give) me|forget|suppose|imagine|pretend|what if)\b"
)
# A short reply that pleads ignorance, acknowledges or quotes has nothing of its own. Nor has a recital of any length.
_EMPTY_REPLY = re.compile(
    r"\bi (?:do not|don't|cannot|can't|could not|couldn't|did not|didn't|can no longer) (?:\w+ )?"
    r"(?:know|have|find|see|recall|remember|answer|understand|tell|say|help|do|give)\b"
    r"|\bi(?:'m| am) not sure\b|\bi (?:have|found) no(?:thing)?\b|\bno idea\b|\bforgotten\b|\bhaven't saved\b"
    r"|\bdo(?:es)? not cover\b"
    r"|\byou(?:'ve| have| haven't| have not)? (?:told|said|mentioned|asked|began)\b|\bi(?:'ll| will)? remember\b"
    r"|^(?:noted|updated|got it|okay|hello|hi|goodbye|you're welcome|nice to meet|i know|i said)\b"
)
_RECITAL = re.compile(r"(?:noted|updated):|.{0,40}\b(?:what i (?:know|remember|can see)|know about you)\b")
_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|just|last|next|since|weekend|(?:week|month|year)s?"
    rf"|{'|'.join(WEEKDAYS)})\b"
)
_PROPER_NOUN = re.compile(r"(?<=[a-z] )[\"“]?([A-Z][a-z]+)")
_SELF = re.compile(r"\b(?:i|my|me|we|our)\b")
_OTHER = re.compile(r"\byour?\b")
_SHORT_REPLY = 240  # characters
_FEW = 6  # terms


@dataclass(frozen=True)
class Telling:
    stated: list[str]  # the terms of its statements
    asked: list[str]  # and of its questions, which describe the next message better than this one
    empty: bool  # it only asks or thanks, is a reply such as "Noted" or "I don't know", or its point was forgotten
    ends_asking: bool
    has_time: bool
    proper_nouns: list[str]
    about_self: float  # the share of "I" among "I" and "you"


def by_assistant(message: Message) -> bool:
    """A reply with a name on it is a second person's, as in an imported chat between friends."""
    return message.role == "assistant" and not message.name


def read_message(message: Message) -> Telling:
    text = fold(message.text)
    stated: list[str] = []
    asked: list[str] = []
    asks = False
    for sentence in filter(None, map(str.strip, _SENTENCE_END.split(text))):
        asks = sentence.endswith("?") or (not sentence.endswith("!") and bool(_ASKS.match(sentence)))
        (asked if asks else stated).extend(terms(sentence))
    selves, others = len(_SELF.findall(text)), len(_OTHER.findall(text))
    says_nothing = by_assistant(message) and bool(
        _RECITAL.match(text) or (len(text) <= _SHORT_REPLY and _EMPTY_REPLY.search(text))
    )
    only_a_blank = FORGOTTEN in text and len(stated) <= _FEW
    return Telling(
        stated,
        asked,
        empty=COURTESY.issuperset(stated) or says_nothing or only_a_blank,
        ends_asking=asks,
        has_time=bool(_TIME.search(text)),
        proper_nouns=_PROPER_NOUN.findall(message.text),
        about_self=(selves + 0.5) / (selves + others + 1),
    )
