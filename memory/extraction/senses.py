"""What a predicate tells of its subject: the attribute, its value, and whether it lasts."""

import re
from dataclasses import dataclass, replace

from memory.extraction import vocabulary as known
from memory.extraction.forms import FORMS
from memory.extraction.grammar import Predicate, base_form
from memory.extraction.keys import CLOCK, DAY, NUMBER, has_time, keys, kinds
from memory.extraction.people import could_be_name, relation
from memory.extraction.vocabulary import words
from memory.language.words import STOP_WORDS, stem

_ENDING = re.compile(
    r"(?:quit|stop|sell|leave|cancel|resign(?: from)?|retire(?: from)?|drop(?: out of)?|give (?:up|away)|get rid of"
    r"|lose(?= my job)|finish(?= \w+ing)|break up(?: with)?|split up(?: with)?|divorce|move (?:out of|away from)"
    r"|(?:get|be) (?:fired|sacked|laid off|made redundant)(?: from)?|go off|outgr[eo]wn?)\b ?(?P<value>.*)",
    re.I,
)
_LOSES_JOB = re.compile(r"quit$|resign|retire|(?:get|be) ", re.I)
_TODAY = re.compile(
    r"\b(?:today|right now|this (?:morning|afternoon|evening)|last night|yesterday|earlier|just now|for now|atm"
    r"|for (?:lunch|breakfast|dinner)$|all day|this time)\b",
    re.I,
)
# Words that point into this chat, or at a price: "the second one", "your answer", "under $500".
_POINTING = re.compile(
    r"(?:it|that|this|these|those|them|you|your|him|her|both|either|neither|what|how|when|why|so|something|anything|nothing"
    r"|everything|none|me|us|I)\b(?! (?:week|month|year|from|when))|the \w+ (?:t?here|I|you)\b|(?:.* )?"
    r"(?:ones?|option|budget|cheaper|cheapest)$|.*\bto spend\b"
    r"|the (?:first|second|third|last|other|look|sound|idea)\b|\d+ ?(?:[gt]b|inch\w*|hz|mah)\b"
    r"|my (?:breakfast|lunch|dinner)$",
    re.I,
)
_MONEY = re.compile(r"[$£€₹]|\d ?(?:dollars|euros|pounds|bucks|rupees)|\bbudget\b|^(?:about |around )?\d+$", re.I)
_AFTER_VALUE = re.compile(
    r",| (?:with|since|for|because|when|after|so|to be|until|which|where|last|this|a lot|very much|now|these days"
    r"|recently|yesterday|today|again|at all|more than|over)\b| \(",
    re.I,
)
_NOW = re.compile(r",? (?:right now|now|these days|nowadays|at the moment|currently)$", re.I)
_ONCE = words("home address work job diet")
_UNDERTAKINGS = frozenset(map(stem, known.UNDERTAKINGS))
_OF_THE_MOMENT = frozenset(map(stem, known.OF_THE_MOMENT))
_LASTING_STATE = re.compile(
    rf"fluent in|(?:good|bad|terrible) (?:at|with (?!that|it|\w+ing))|hard of|in (?:my|year|grade)|diagnosed|due"
    rf"|named after|on {known.DRUG}|(?:in|on) (?:an?|the) (?:\w+ ){{0,2}}(?:band|choir|team|club|list|committee|diet)\b"
)
_ADJECTIVE = ("ed", "ing", "ful", "less", "ous", "ive", "able", "ible", "ish", "ic")


@dataclass(frozen=True)
class Sense:
    attribute: str
    value: str
    lasting: bool = True


def sense_of(predicate: Predicate) -> Sense:
    """Read a predicate whose subject is a person or a pet."""
    predicate = replace(predicate, rest=_NOW.sub("", predicate.rest))
    said = f"{predicate.verb} {predicate.rest}".strip()
    if predicate.tense in ("past", "perfect") and not predicate.negated and (ending := _ending(said)):
        return ending
    sense = _plan(predicate) or _shopping(predicate) or _by_form(predicate, said) or _by_verb(predicate)
    if (_POINTING.match(sense.value) and sense.value != "IT") or not keys(sense.value or predicate.verb):
        return replace(sense, lasting=False)
    ended = predicate.tense == "past" and predicate.verb in ("live", "work", "be") and sense.attribute in _ONCE
    if predicate.tense == "former" or ended:
        return replace(sense, attribute=f"former {sense.attribute}")
    if predicate.negated and sense.attribute not in ("avoids", "dislikes"):
        return replace(sense, attribute="dislikes" if sense.attribute == "likes" else f"not {sense.attribute}")
    return replace(sense, attribute="not dislikes") if predicate.negated and predicate.verb == "hate" else sense


def _ending(said: str) -> Sense | None:
    if re.match(r"die\b|pass away|be put (?:down|to sleep)", said):
        return Sense("former life", "")
    if re.fullmatch(r"drop out(?: of (?:uni\w*|college|school|my \w+))?(?: last \w+)?", said):
        return Sense("former study", "")
    if re.fullmatch(r"(?:move|relocate)(?: house| home| away)?", said):
        return Sense("former home", "")
    found = _ENDING.fullmatch(said)
    if not found or (said.startswith(("leave", "drop", "stop")) and re.search(r" (?:at|in|on|by|off) ", said)):
        return None
    value = re.sub(r"^(?:my|our|the|his|her) ", "", _bare(DAY.sub("", found["value"]).strip()), flags=re.I)
    if _LOSES_JOB.match(said) or "job" in keys(value):
        return Sense("former work", value)
    return Sense("former has", value, lasting=bool(keys(value)) or said.startswith(("break", "split", "divorce")))


def _plan(predicate: Predicate) -> Sense | None:
    """Something ahead: it has a date, or it is an aim of the lasting sort."""
    verb, rest = predicate.verb, predicate.rest
    aim = (
        re.match(r"(?:to|on) (\w+)", rest)
        if verb in ("want", "hope", "plan", "need", "have", "intend", "aim")
        else None
    )
    if aim:
        doing = base_form(aim[1])
        errand = doing in known.OF_THE_MOMENT or doing in ("buy", "find", "get", "spend", "compare", "go")
        lasting = doing in known.GOALS or ((has_time(rest) or verb == "plan") and not errand)
        about = re.match(r"to learn (?:more|about)", rest)
        return Sense("plan", rest[3:], lasting and not about and not predicate.negated)
    ahead = predicate.tense == "future" or (predicate.tense == "ongoing" and not predicate.says("been"))
    if (
        ahead
        and has_time(rest)
        and verb not in known.OF_THE_MOMENT - {"see", "expect"}
        and verb not in ("live", "work")
    ):
        return Sense("plan", re.sub(r"^to ", "", rest))
    if ahead and verb in ("move", "relocate", "fly", "travel", "marry", "go", "get", "visit", "retire"):
        named = verb not in ("go", "get") or bool(re.search(r"\b(?:[A-Z]|married)", rest))
        return Sense("plan", re.sub(r"^to ", "", rest), named)
    has_got = verb == "get" and re.match(r"the \w+ (?:on|at|next|this|tomorrow)\b", rest)  # "got the dentist on Friday"
    if (verb in ("have", "be", "book") or has_got) and predicate.tense != "former" and has_time(rest):
        event = not known.EVENTS.isdisjoint(rest.lower().split()) or verb == "get"
        if (verb == "have" and predicate.tense == "present") or event or rest.startswith(("off ", "away ")):
            return Sense("plan", re.sub(r"^(?:an?|my) ", "", rest), not re.search(r"\b(?:ago|last)\b", rest))
    return None


def _shopping(predicate: Predicate) -> Sense | None:
    if predicate.tense in ("present", "future") and predicate.verb in ("buy", "shop", "purchase", "order", "choose"):
        value = re.sub(r"^(?:anything )?(?:from|at|by) | (?:again|ever)$|, \w+ \w+ \w+.*", "", predicate.rest)
        if predicate.negated:
            return Sense("avoids", value, predicate.tense == "present" or predicate.says("never"))
        return Sense("prefers", value, predicate.says("only", "always", "usually", "mostly"))
    if predicate.verb == "prefer" and predicate.says("always", "only", "usually", "generally"):
        return Sense("prefers", predicate.rest)
    if predicate.verb in ("stand", "bear") and predicate.negated:
        return Sense("dislikes", predicate.rest)
    return None


def _by_form(predicate: Predicate, said: str) -> Sense | None:
    for attribute, form in FORMS:
        visiting = attribute == "home" and (predicate.verb, predicate.tense) == ("stay", "ongoing")
        if not visiting and (found := form.fullmatch(said)):
            value = found["value"]
            if attribute == "has":
                return _possession(predicate, value)
            if attribute in ("home", "work", "origin", "name", "nickname", "job", "car", "allergy"):
                value = value if attribute == "allergy" and "," in value else _bare(value)
            elif attribute in ("likes", "dislikes"):
                value = re.sub(r" (?:a lot|very much|so much|at all|again)$", "", value)
            once = predicate.tense == "past" and attribute in ("likes", "dislikes")
            once |= predicate.verb in ("like", "prefer") and _is_on_offer(value)
            return Sense(attribute, value, not once and not (attribute == "age" and predicate.says("was")))
    return None


def _is_on_offer(value: str) -> bool:
    """Whether this picks one of the products on show: "the Dell", "the X200", but not "the Beatles" or "the sea"."""
    named = re.fullmatch(r"the (?:[A-Z]\w*[^s\W]|.*[A-Z]\w* ?\d+\w*)(?: better| best| more| most)?", value)
    return bool(named) or (value.startswith("the ") and not kinds(keys(value)).isdisjoint(keys("computer phone")))


def _bare(value: str) -> str:
    """A value without the words that follow it: "Porto" from "Porto last week with my wife"."""
    ends = [found.start() for pattern in (_AFTER_VALUE, DAY, CLOCK) if (found := pattern.search(value))]
    return re.sub(r" (?:in|on|at)$", "", value[: min(ends, default=len(value))].strip()) or value * (not any(ends))


def _possession(predicate: Predicate, value: str) -> Sense:
    said = set(re.split(" (?:called|named) ", value.lower())[0].split())
    passing = not known.PASSING_THINGS.isdisjoint(said) or bool(_MONEY.search(value))
    counted = re.match(rf"(?:an?|my|our|another|{NUMBER}) ", value, re.I)
    if predicate.verb in ("get", "keep") and not counted:
        habit = predicate.tense == "present" and not re.match(r"\w+ing\b", value)  # not "I keep losing things"
        return Sense(predicate.verb, value, habit and not passing)
    eaten = predicate.verb == "have" and predicate.tense in ("past", "ongoing") and not any(map(relation, said))
    passing |= eaten and not has_time(value)
    return Sense("has", re.sub(r"^(?:an?|another|any) (?:new )?", "", value, flags=re.I), not passing)


def _by_verb(predicate: Predicate) -> Sense:
    """Any other verb is its own attribute. Its tense tells whether it lasts."""
    verb, rest, tense = predicate.verb, predicate.rest, predicate.tense
    if verb == "be":
        return _state(predicate)
    if tense == "ongoing":
        lasting = (stem(verb) in _UNDERTAKINGS or predicate.says("been")) and bool(rest)
        lasting &= not re.match(r"(?:late|out|low|off|an? (?:break|nap|look|walk))\b", rest)
    elif tense in ("past", "perfect"):
        told = has_time(rest) or not rest.islower()
        lasting = verb in known.MILESTONES or (
            not predicate.negated and bool(rest) and (told or verb not in known.EVERYDAY)
        )
        lasting &= not _TODAY.search(rest) or verb in known.MILESTONES
        lasting &= bool(rest) or verb in ("graduate", "marry", "move")
    else:
        lasting = tense != "future" and (bool(rest) or verb in ("smoke", "drink", "drive", "swim", "run", "cook"))
        lasting &= not _TODAY.search(rest)
    lasting &= not (predicate.says("can") and re.search(r"\d+k?$", rest))  # "I can stretch to 850"
    lasting &= not (verb == "live" and rest.startswith("for "))
    needs = verb == "need" and re.search(r"\b(?:every|daily|wheelchair|glasses)\b", rest)
    if verb == "work" and rest.startswith("on "):
        return Sense("project", rest[3:], lasting)
    expecting = verb == "expect" and re.search(r"baby|twins|child|boy|girl", rest)
    chat = stem(verb) in _OF_THE_MOMENT and not (needs or expecting) and not (verb == "see" and has_time(rest))
    if verb in ("start", "take", "begin") and (doing := re.match(r"(?:up |to )?(\w+ing)\b ?(.*)", rest)):
        verb, rest = base_form(doing[1]), doing[2] or doing[1]
    value = re.sub(r"^(?:the|an?) ", "", rest)
    trifling = not (known.PASSING_THINGS - {"day", "time"}).isdisjoint(rest.split()[-1:])
    # "I work nights" must not take the place of an employer.
    return Sense("working" if verb == "work" else verb, value, lasting and not chat and not trifling)


def _state(predicate: Predicate) -> Sense:
    """What follows "am" or "is": a job, a trait, a name, or a mood that will pass."""
    rest = re.sub(
        r"^(?:(?:a bit|more|something) of|a (?:little )?bit|a little|kind of|sort of|pretty|super) ", "", predicate.rest
    )
    said = rest.lower().split()
    if not said or _TODAY.search(rest):
        return Sense("trait", rest, False)
    if said[0] in ("a", "an", "the") and len(said) > 1:
        value = _bare(rest.split(" ", 1)[1])
        noun = re.split(r" (?:in|at|of|on|by|who) ", value)[0]
        head = noun.lower().rsplit(" ", 1)[-1]
        job = head in known.JOBS or (head.endswith(known.JOB_ENDINGS) and head not in known.NOT_JOBS)
        if job and relation(head) not in known.GROUPS["family"] | {"parent", *known.PETS}:
            return Sense("job", noun)
        return Sense("trait", value, head not in known.MOODS and said[0] != "the")
    if said[0] == "to" and predicate.says("been"):
        return Sense("visit", rest[3:], not rest.islower())
    if said[0] in known.OUT_OF_WORK or (len(said) == 1 and said[0] in known.JOBS and rest.islower()):
        return Sense("job", said[0])
    lasting = not (known.TRAITS | known.NATIONALITIES).isdisjoint([said[0], said[-1], "-".join(said)])
    lasting &= not re.search(r"\b(?:on|in|for|with|about|of) ", rest)  # "short on time", "interested in Italian"
    return Sense("trait", rest, lasting or bool(_LASTING_STATE.match(rest)) or _describes(said))


def _describes(said: list[str]) -> bool:
    """Whether words that no table knows are worth keeping: "size 9 in shoes", but no mood and no whereabouts."""
    content = set(said) - STOP_WORDS
    opens_well = said[0] in content and not said[0].endswith((*_ADJECTIVE, "ly", "y"))
    return len(content) > 1 and opens_well and content.isdisjoint(known.MOODS | known.PASSING_THINGS)


def is_name(text: str, expected: bool) -> bool:
    """Whether the words after "I am" are a name. In lower case they need a reason, such as a greeting."""
    said = text.lower().split()
    common = known.MOODS | known.TRAITS | known.NATIONALITIES | known.DIETS | known.STATUSES | known.OUT_OF_WORK
    if not could_be_name(text) or not common.isdisjoint(said) or said[0] in known.ADVERBS:
        return False
    if text[0].isupper() and text.split()[-1][0].isupper() and not text.isupper():
        return True
    return expected and STOP_WORDS.isdisjoint(said) and not any(len(w) > 5 and w.endswith(_ADJECTIVE) for w in said)
