"""Tell the kinds of message apart, and take the padding off a request."""

import re

from memlens.research import lexicon as lex
from memlens.research.focus import Talk, TalkKind
from memlens.research.grammar import Sentence, among
from memlens.research.places import later_day
from memlens.research.tagging import parse
from memory.language import HELLOS, THANKS

_HELLO = lex.table("morning afternoon evening").union(HELLOS)
_THANKS = lex.table("appreciate appreciated ta").union(THANKS)
_BYE = lex.table("bye goodbye goodnight later night farewell cya done")
_POLITE = lex.table(
    """know need needed help helps helped bunch million information info today day makes enough works care take wanted
    nothing stuff thing things time talk soon assistance man mate friend one doing job work answer clear think
    news question questions ta bro bruh dude buddy pal sir madam ma'am boss chief guys folks dear bot"""
)
_OPENER = re.compile(
    rf"""(?:(?:thank\ you|thanks)(?:\ (?:so\ much|very\ much|a\ lot|for\ that))?|good\ (?:morning|afternoon|evening)
    |(?:one\ more|new|next|different|another|quick)\ (?:thing|topic|question)|unrelated
    |(?:let's\ )?(?:switch|chang)(?:e|ing)?\ (?:the\ |of\ )?(?:topics?|subjects?|gears)|got\ it|i\ see|by\ the\ way
    |btw|never\ ?mind|anyway|actually|please|pls|so|well|wait|also|oops|whoops|ok|okay|alright|hi|hello|hey|oh|hmm|um
    |yes|yeah|sorry|but|now(?=,?\ )|then
    |(?:that's\ |that\ is\ |sounds\ |very\ )?(?:{"|".join(sorted(lex.ASSENT | _THANKS))})
    (?=\ ?[,.!:;-]|\ (?:and|what|how|now|thanks|i)\b))(?![\w'-])[\s,.!:;—–-]*""",
    re.I | re.X,
)
_LEAD = re.compile(  # what marks a follow-up
    r"""(?:(?:what|how)(?:'s)?\ ?(?:about|bout|abt)|what\ of|as\ for|i\ meant?|make\ (?:that|it)|try|do(?=\ \w+\W*$)
    |(?:[\w']+\ ){1,5}about(?=.*\ (?:too|instead|as\ well)\W*$)
    |(?:vs\.?|versus)(?=\ )|(?:go\ |going\ )?back\ to|and|adn|n(?=\ )|or
    |(?:(?:\w+\ ){1,4}(?=the\ same\ (?:\w+\ )?(?:for|about)\ )|(?:can\ you\ )?(?:do|show\ me|give\ me)\ )?
    (?:the\ )?same(?:\ (?:thing|question))?(?:\ but)?(?:\ (?:for|with|about))?)\b[\s,:]*|[&+]\s*""",
    re.I | re.X,
)
_ASKING = re.compile(
    r"""(?:(?:can|could|would|will)\ you\ (?:please\ |also\ )?|i(?:'d|\ would)?\ (?:also\ )?(?:like|want|need)\ to\ )
    (?=tell|find|look|search|give|show|check|explain|summari|describe|compare|list)|(?:look|pull|bring|dig)\ up\ |(?:
    search\ (?:the\ web\ )?for|find\ out|i(?:'d|\ would)?\ (?:like|want|need)\ to\ know|do\ you\ know)\ (?:about\ )?""",
    re.I | re.X,
)
_COURTESIES = "if you (?:please|can|would|could)|please|pls|then|instead|too|as well|for me|again|thanks"
_COURTESIES += r"|lol|haha|tbh|btw|tho|though|mate|actually|anyway|roughly|by any chance|do you know|any idea"
_COURTESIES += r"|for (?:homework|school|(?:a|an|my|our) (?:\w+ )?(?:homework|quiz|presentation|project|essay))"
_TRAILER = re.compile(rf"(?:[ ,]{{1,3}}(?:{_COURTESIES})){{1,4}}(?=\W*$)", re.I)
_SAME_AGAIN = re.compile(  # "what was it in 2010?" asks no more than "in 2010?"
    r"^(?:what|how(?: much| many)?)(?: was| is|'s) (?:it|that) (?=in \d|for \w)"
    r"|(?<=\d),? (?:what|how) (?:it \w+s|\w+s it)(?=\W*$)",
    re.I,
)

_TALK: dict[TalkKind, str] = {
    "help": r"help|what (?:can|do) you do|(?:who|what) are you|how (?:do you|does this) work|what can i ask(?: you)?",
    "hello": r"how(?: are|'re) (?:you|things)(?: doing)?(?: today)?|how(?: is|'s) it going|what'?s up",
    "asked": r"what (?:did|have) (?:i|we) (?:just |first )?(?:ask|talk|discuss|cover|look).*|what were we .*"
    r"|what was my \w+ question|(?:summari[sz]e|recap)(?: (?:our|this|the) (?:chat|conversation).*| what we.*)?",
    "said": r"(?:can you |could you )?(?:repeat|say) (?:that|it|your)(?! for (?!me)).*"
    r"|what did you (?:just )?(?:say|tell me).*|remind me what you .*",
    "self": r"(?:what(?: is|'s)|do you (?:know|remember)) my \w+(?: \w+)?|where do i live|who am i"
    r"|what do you (?:know|remember) about me",
}
_STYLE = lex.table(
    "keep make brief briefly short detail details detailed statistics stats simple simply bullet points number"
)
_ASKS = lex.REQUESTS | lex.QUESTIONS | lex.table("the compare rank versus vs")
_SOURCES = lex.table("source page site website link url article citation reference cite document")
_WHENCE = re.compile(
    r"\bwhere\b.{0,12}\b(?:you (?:get|got|find|found|read|see)|(?:that|this|those|these)\b.{0,30}\bfrom)"
    r"|how do you know|are you sure|says who|who says|according to (?:whom|what)",
    re.I,
)
CHANGE_OF_TOPIC = re.compile(
    r"\b(?:unrelated|(?:new|different|another|chang\w+|switch\w*) (?:the |of )?(?:topic|subject|matter|gears))", re.I
)
MORE = re.compile(
    r"(?:(?:tell|give|show) me |any |some )?more(?: (?:details?|info\w*))?(?: (?:about|on) (?:it|that|this))?\W*$"
    r"|(?:go on|continue|elaborate|keep going|what else|anything else)\W*$",
    re.I,
)


def trim(text: str) -> tuple[str, bool]:
    """The request without its courtesies, and whether it was led in as a follow-up ("what about")."""
    led = False
    while match := _OPENER.match(text) or _LEAD.match(text) or _ASKING.match(text):
        led |= match.re is _LEAD or bool(re.match(r"actually|sorry|no\b|now", match[0], re.I))
        text = text[match.end() :]
    text, repeats = _SAME_AGAIN.subn("", text)
    led |= bool(repeats)
    return _TRAILER.sub("", text), led or bool(re.search(r"\b(?:instead|too|as well|then)\W*$|instead of", text))


def is_aside(text: str, may_name: bool) -> bool:
    """Beside a request, neither "Yikes!" nor "keep it short" is a second one."""
    sentence = parse(text)
    if sentence.has(_STYLE) and all(w.text in _STYLE | lex.REQUESTS or w.tag != "noun" for w in sentence.words):
        return not text.endswith("?")
    telling = any(w.text in lex.KINDS or w.text in lex.EVERYDAY or (w.capital and w.start) for w in sentence.words[1:])
    brief = len(sentence.words) < 3 and text.endswith((".", "!")) and text[:-1].lower() not in lex.KINDS
    return brief and not (may_name or telling or trim(text)[1] or later_day(text))


def is_fragment(sentence: Sentence) -> bool:
    """It has no verb and no question word, so it asks nothing alone."""
    asking = lex.QUESTIONS | lex.BE | lex.HELPERS
    return not any(word.tag == "verb" or (word.text in asking and word.tag == "grammar") for word in sentence.words)


def small_talk(text: str) -> Talk | None:
    if re.search(r"\b(?:have an? (?:nice|good|great|lovely) \w+|(?:see|talk to) you(?: \w+){0,2})[.!]*$", text, re.I):
        return Talk("bye")
    if later_day(text):
        return None
    words = [word.text for word in parse(text).words]
    bare = trim(text)[0].lower().rstrip("?.! ")
    for kind, pattern in _TALK.items():
        if re.fullmatch(pattern, bare) and "weather" not in words:
            return Talk(kind, bare)
    if _is_thanks(text):
        return Talk("thanks")
    if re.match(r"(?:is|was|are|were|does|did) (?:s?he|it|they|that(?! all| it))\b", bare):
        return None
    if not set(words) <= _HELLO | _THANKS | _BYE | lex.ASSENT | _POLITE | lex.GRAMMAR or MORE.match(bare):
        return None
    if set(words) & lex.QUESTIONS or (trim(text)[1] and bare) or (text.endswith("?") and len(words) > 2):
        return None
    if set(words) & _BYE or re.search(r"\b(?:that.{0,9} (?:all|it)|take care|nothing else)\b", text, re.I):
        return Talk("bye")
    return Talk("thanks" if set(words) & _THANKS else "hello" if set(words) & _HELLO else "okay")


def _is_thanks(text: str) -> bool:
    """Thanks with no request beside them, whatever else is said: "many thanks indeed"."""
    rest, led = trim(text)
    sentence = parse(rest)
    asking = led or "?" in text or sentence.has(lex.QUESTIONS | {"to"} | frozenset(lex.WEATHER))
    named = any(thing.named and thing.start for thing in sentence.things)
    flourish = re.fullmatch(r"[Tt]hank(?:s| you) (?:for|a|so|very|again|kindly)\b[a-z' ]{0,40}[.!]*", text)
    return bool(flourish or (sentence.has(_THANKS) and not named)) and not asking


def is_remark(text: str) -> bool:
    """After a courtesy, what is neither a question nor keywords is more of the same: "right, off to bed"."""
    rest, led = trim(text)
    sentence = parse(rest)
    if (
        led
        or "?" in text
        or sentence.aspects
        or any(thing.named and (thing.start or thing.kind) for thing in sentence.things)
    ):
        return False
    first = sentence.words[0]
    if first.text in _ASKS | lex.BE | lex.HELPERS | lex.PREPOSITIONS or (rest == text and first.text not in lex.ASSENT):
        return False
    return (first.tag == "grammar" and first.text not in lex.DETERMINERS) or sentence.has(lex.PRONOUNS | lex.OWNERS)


def is_statement(sentence: Sentence, led: bool) -> bool:
    """Whether it asks for nothing, like "I live in Pune" or "that's a lot"."""
    first, *rest = sentence.words
    if sentence.text.endswith("?") or sentence.has(lex.QUESTIONS - {"how", "when"}):
        return False
    remark = all(w.tag not in ("noun", "time") or w.text in _POLITE for w in sentence.words)
    remark &= not sentence.has(frozenset(lex.WEATHER))
    if remark and not (
        led
        or later_day(sentence.text)
        or sentence.has(_ASKS)
        or first.text in lex.BE | lex.HELPERS
        or MORE.match(sentence.text)
    ):
        return True  # "too bad", "much obliged"
    if first.text in ("remember", "note", "call", "forget") and rest:
        return rest[0].text in ("that", "i", "my", "me", "it", "everything")
    if first.text in ("sounds", "looks", "seems", "not", "guess", "glad", "hope") and rest:
        return not any(thing.named and thing.start for thing in sentence.things)
    if first.text in ("that", "this", "it", "you", "they", "he", "she", "those") and rest:
        return bool(first.clitic) or rest[0].tag in ("verb", "grammar") or rest[0].text.endswith("s")
    asks = sentence.has(lex.REQUESTS | lex.table("learn learning researching how")) or "'d like" in sentence.text
    denied = sentence.has(lex.table("didn't don't never"))
    return first.text in ("i", "my", "we", "our") and (denied or not (asks or "would like" in sentence.text))


def asks_for_source(sentence: Sentence) -> bool:
    if _WHENCE.search(sentence.text):
        return True
    cues = [word for word in sentence.words if among(word.text, _SOURCES) and not word.capital]
    others = [thing for thing in sentence.things if not among(thing.head, _SOURCES | lex.table("claim answer"))]
    pointed = sentence.has(lex.table("that those your cite"))
    of_topic = sentence.has(lex.table("its their main good best other between"))
    return bool(cues) and not of_topic and (not others or pointed)
