"""From a message as it was typed to plain clauses, each marked as a statement, a question or a supposition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from memory.extraction.spelling import tidy
from memory.extraction.vocabulary import ADVERBS, AUXILIARIES, SUBJECTS, VERBS, either, words
from memory.language.words import stem

MOST_CLAUSES = 60  # of one message; a longer one is a document, not someone telling of themselves
LONGEST_CLAUSE = 400  # characters; past this it is pasted text, and not read for facts

# Code, and quotations in which "I" is someone else.
_QUOTED = re.compile(r"```.*?(?:```|$)|\"[^\"\n]{0,300}\"|(?<!\w)'(?:I|my)\b[^\n]{0,300}?'(?!\w)", re.S | re.I)
_PERSONAL = re.compile(r"```|\b(?:I|my|we|im)\b", re.I)
_SENTENCE_END = re.compile(
    r"(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\b(?:Ms|St)\.)(?<!\bProf\.)(?<!\b[A-Z]\.)(?<=[.!?;])\s+|\n+|(?<=[。！？])", re.I
)

GREETINGS = either("hi+, hello+, hey+, hiya, howdy, yo, greetings, hola, heya, good (?:morning|afternoon|evening|day)")
_CORRECTING = either("""
    actually, sorry, no(?=[^\\w ]|$| (?:I|it|my|we|wait|sorry|actually|that|not|make|\\d\\w*)\\b), nope, wait, oops,
    whoops, correction, my bad, wrong(?=\\W\\W), my mistake, scratch that, that is (?:wrong|not right), I was wrong,
    on second thoughts?, on reflection, come to think of it,
    I misspoke, I lied, typo, change of plans?, update, in fact, I meant?(?: to say)?(?= (?:I|my|we|that|she|he)\\b)
""")
_FILLERS = either("""
    well, so, ok, okay, oh, ah, um+, uh, hm+, funny thing, ugh, yes, yeah, yep, and, but, anyway, btw, by the way, fyi,
    lol, haha, just so you know, for the record, for your information, guess what,
    (?:good |big |bad |sad |great )?news, fun fact, please, thanks, thank you, cool, great, nice, right(?! now),
    honestly, tbh, to be honest, unfortunately, sadly, there(?! is| are), again, as I (?:said|mentioned), like I said,
    you know(?= I| my|\\W\\W), one more thing, plus, (?:just a )?heads[ -]up,
    (?:quick|pop) (?:question|update|one|note|test|quiz|check),
    (?:real )?quick(?:ly)?(?=\\W\\W), me(?=\\W I\\b),
    you should know(?: that)?, nice to meet you, hang on,
    I (?:forgot to|ought to|should|must) (?:say|mention|add)(?: that)?,
    it turns out(?: that)?, turns out, a bit about me, about me,
    (?:my|the) (?:doctor|gp|vet|dentist) (?:says|said|told me|reckons|thinks)(?: that)?,
    for context, for future reference, because,
    since, then, (?:I )?(?:just )?(?:wanted|want|thought I would) (?:to )?(?:let you know|tell you|mention)(?: that)?,
    the thing is, I (?:think|guess|would say)(?= my favou?rite), I (?:wonder|was wondering) (?:if|whether)(?= you),
    I should tell you(?: that)?
""")
_REMEMBER = r"""(?:(?:can|could|will|would)\ you\ (?:please\ )?|I\ (?:want|need|would\ like)\ you\ to\ )?(?:also\ )?
    (?:remember|memori[sz]e|note(?:\ down)?|(?:make|take|keep)\ a\ note(?:\ of)?|(?:keep|bear)\ in\ mind|write\ down
    |jot\ down|store\ this|(?:do\ not|never)\ (?:ever\ |let\ me\ )?forget|save\ this|remind\ me(?=\ to|\ that))
    (?!\ (?:me|what|when|where|who|how|if|whether|anything)\b)(?:\ this(?=\W\W)|\ that)?(?:\ for\ (?:me|later))?"""
_OPENING = re.compile(
    rf"(?:(?P<greets>{GREETINGS})|(?P<corrects>{_CORRECTING})|(?P<adds>also)|(?P<asked>(?x:{_REMEMBER}))|{_FILLERS})"
    r"(?![\w'-])[\s,:;!.—–-]*",
    re.I,
)
_CLOSING = re.compile(
    r"[\s,]+(?:(?P<adds>too|as well|also)|(?P<corrects>actually|sorry|instead|my bad)|"
    r"(?P<asked>(?<!not )(?<!you )(?:please )?(?:remember|do not forget) (?:that|this|it))|btw"
    r"|by the way|lol|haha|though|tho|please|"
    r"thanks|thank you|fyi|you know|tbh|ok|okay|for me|for the record|unfortunately|sadly|(?<!by )myself|"
    r"(?:and )?nice to meet you|(?<=, )(?:(?:do |if |can )?you (?:remember|recall|know)|any idea|remind me))$",
    re.I,
)
_ASKING = re.compile(
    r"(?:what|which|who|whom|whose|where(?:abouts)?|when(?! I\b)|why|how)\b|"
    r"(?:am|was|have|did|do|can|could|should|shall|would"
    r"|will|may) (?:not )?(?:I|we|you|they|s?he|it|my|our)\b|(?:is|are|does|did|has|was|were) (?!not\b)",
    re.I,
)
_TAG_QUESTION = re.compile(r", (?:right|correct|yes|no|(?:is|are|do|does|am) not \w+)$", re.I)
_SUPPOSING = re.compile(
    r"(?:if|suppose|supposing|imagine|pretend|assume|assuming|say|let us (?:say|pretend|imagine|assume|suppose)|maybe"
    r"|perhaps|hypothetically|what if|unless|I (?:wish|wonder|dreamt|dreamed)|in (?:my|the|this) (?:dream|story|novel"
    r"|game)|for (?:example|instance)|translate|repeat|rewrite|proofread|correct this|write|role-?play|act as)\b",
    re.I,
)
_UNSURE = re.compile(
    r"^(?!I get \w+ if I )"  # "I get migraines if I drink wine" holds whether or not one does
    r".*?\b(?:if|would|might|(?<!never )could|maybe|perhaps|whether|possibly|(?-i:may) (?:be|have|go|move))\b",
    re.I,
)
_JOKING = re.compile(r"\b(?:just (?:kidding|joking)|jk)\b", re.I)
_REPORTING = re.compile(r"\b(?:said|says|thinks?|thought|claims?|wrote|told (?:me|him|her)|asked)\b", re.I)

_JOINT = re.compile(
    r",? (?:and|but|so|because|although|though|while|plus|&|(?<=, )as(?= it )) |, |: | [-–—] |—"
    r"| (?=(?:I|who|what) )| (?=my )| (?=s?he is )",
    re.I,
)
_OWNERS = words("my our his her their the")
_TELLERS = SUBJECTS | _OWNERS
_FRONTING = words("in on at next last every tomorrow")
_ORDERS = words("forget delete erase remove wipe remember")
_BUSY = words("doing studying working living learning training")
_ASKERS = words("what which where when who how why")
# After these, "I" goes on with the same clause.
_LEADS_ON = words("""
    and that when where what which who how why if as than because since until before after while whenever think guess
    know said says thinks thought mean wish hope sure once now thing things one something everything all way time
""")
_ALSO_NOUNS = words("work love cook drink walk book train shop park run swim name plan play ride watch paint rent call")


@dataclass(frozen=True)
class Clause:
    text: str
    mood: Literal["statement", "question", "supposition"] = "statement"
    asked: bool = False  # the user asked for it to be remembered
    corrects: bool = False  # "actually", "sorry", "I meant"
    adds: bool = False  # "also", "too": it stands beside what is known
    greets: bool = False
    continues: bool = False  # it has no subject of its own: "... and work at Acme"


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def clauses(message: str) -> list[Clause]:
    return list(islice(_clauses(message), MOST_CLAUSES))


def _clauses(message: str) -> Iterator[Clause]:
    text = _QUOTED.sub(lambda quote: '"…"' if _PERSONAL.search(quote[0]) else quote[0], tidy(message))
    joking = bool(_JOKING.search(text[-30:]))
    lead = Clause("")
    for sentence in sentences(text)[: 2 * MOST_CLAUSES]:
        whole = trim(replace(lead, text=sentence))
        # A sentence that is all opening ("Sorry." "Remember this:") colours the next one.
        lead = Clause("") if whole.text else whole
        if len(whole.text) > LONGEST_CLAUSE and not whole.asked:
            continue
        if joking or (_SUPPOSING.match(whole.text) and not whole.asked):
            yield replace(whole, mood="supposition")
        elif whole.text:
            yield from _split(whole, "?" in sentence[-3:] or sentence.endswith("？"))


def trim(clause: Clause) -> Clause:
    """Take off the words around a clause that only say how it is meant."""
    text, marks = clause.text.lstrip("•*-> "), set()
    start = 0
    while found := _OPENING.match(text, start):
        marks.add(found.lastgroup)
        start = found.end()
    end = len(text)
    while end > start and not (
        text[end - 1].isalnum() or text[end - 1] in "\"'%+#" or 0x900 < ord(text[end - 1]) < 0x2000
    ):
        end -= 1
    text = text[start:end]
    text += ")" * (text.count("(") > text.count(")"))
    for _ in range(3):
        if found := _CLOSING.search(text, max(0, len(text) - 40)):
            marks.add(found.lastgroup)
            text = text[: found.start()]
    return replace(
        clause,
        text=text,
        asked=clause.asked or "asked" in marks,
        corrects=clause.corrects or "corrects" in marks,
        adds=clause.adds or "adds" in marks,
        greets=clause.greets or "greets" in marks,
    )


def _split(sentence: Clause, question_mark: bool) -> Iterator[Clause]:
    pieces = [(sentence.text, False)] if len(sentence.text) > LONGEST_CLAUSE else list(_pieces(sentence.text))
    asking = reported = False
    for number, (text, continues) in enumerate(pieces, 1):
        # In a sentence that asks nothing, "and is a vet" and "where I teach" go on telling.
        telling = number > 1 and not asking and not question_mark
        text = re.sub(r"^where (?=(?:I|we) \w+ )", "", text) if telling else text
        clause = trim(replace(sentence, text=text, continues=continues))
        relative = (continues and (telling or text.lower().startswith("who "))) or (telling and text[:6] == "which ")
        last = number == len(pieces) and question_mark
        opens = bool(_ASKING.match(clause.text)) and not relative
        asking = not clause.asked and (opens or last or (asking and continues))
        if asking:
            yield replace(clause, text=_TAG_QUESTION.sub("", clause.text), mood="question")
        elif not clause.asked and (reported or _UNSURE.search(clause.text)):
            yield replace(clause, mood="supposition")
        elif clause.text:
            yield clause
        reported = bool(_REPORTING.search(clause.text[-12:]))


def _pieces(sentence: str) -> Iterator[tuple[str, bool]]:
    """Cut where a new clause starts, and say of each piece whether it borrows its subject."""
    start, continues = 0, False
    for joint in _JOINT.finditer(sentence):
        before, after = sentence[start : joint.start()].split(), sentence[joint.end() :].split()[:7]
        if not before or not after or (len(before) < 4 and _is_bare_subject(before, joint[0])):
            continue
        kind = _starts(before, joint[0].strip(), after)
        if kind:
            yield " ".join(before), continues
            start, continues = joint.end(), kind == "verb"
    yield sentence[start:], continues


def _is_bare_subject(before: list[str], joint: str) -> bool:
    """Whether these words still wait for their verb, as "my wife" does in "my wife and I"."""
    if joint == " and " and len(before) == 1 and before[0].istitle() and not _OPENING.match(before[0]):
        return True
    return before[0].lower() in ("my", "our", "me") and not any(map(is_verb, before[2:])) and joint != ": "


def is_verb(word: str) -> bool:
    # A stem is shared with words that are no verbs: "supportive", "management".
    derived = word.endswith(("ing", "ment", "ion", "ful", "ness")) or (len(word) > 6 and word.endswith(("ive", "ly")))
    return word.lower() in AUXILIARIES or (word.islower() and stem(word) in VERBS and not derived)


def _starts(before: list[str], joint: str, after: list[str]) -> str:
    """Whether the words after a joint begin with a new "subject", with a bare "verb", or with neither."""
    after = [word for word in after if word.lower() not in ADVERBS | {"never", "no", "longer", "please"}] or after
    first, last = after[0].lower(), before[-1].lower()
    if first in _ORDERS and joint and (not joint.endswith(("and", "but")) or before[0].lower() not in _TELLERS):
        return "subject"
    if before[0].lower() in _FRONTING and len(before) < 6 and not any(map(is_verb, before)) and first != "what":
        return ""  # "On Friday, I fly" is one clause
    if first == "who" and len(after) > 1 and not _ASKING.match(before[0]) and last not in ("know", "me", "remember"):
        return "subject" if after[1:3] == ["am", "I"] else "verb"
    if not joint:  # typed with no punctuation
        if len(before) < 3 or last in _LEADS_ON or last in AUXILIARIES or _ASKING.match(" ".join(before)):
            return ""
        if "how" in before[-3:]:  # "you know how old I am"
            return ""
        if before[0].lower() in ("forget", "delete", "tell", "remind", "any") or before[-2].lower() in ("the", "a"):
            return "" if first != "i" or after[1:2] != ["am"] else "subject"
        return "subject" if first == "i" or "is" in after[1:4] else ""
    if (
        first in SUBJECTS
        or first in _ASKERS - {"which", "where"}
        or (_ASKING.match(" ".join(after[:2])) and first != "is")
    ):
        return "verb" if first in ("is", "are", "has", "was", "does") and joint != "," else "subject"
    if first == "you" and not _ORDERS.isdisjoint(after[1:3]):  # "I left, so you can forget that code"
        return "subject"
    if first in ("sorry", "thanks") or ("me" in after[:5] and "call" in (stem(word) for word in after[:4])):
        return "subject"
    if first in _BUSY and joint == "," and len(after) > 1 and re.search(r"(?:\bnames?|\bam) ", " ".join(before[:3])):
        return "subject"  # "I am Jo, studying law"
    if is_verb(after[0]) and len(after) > 1 and (first not in _ALSO_NOUNS or after[1] not in ("and", "too")):
        return "verb"
    named = (after[0].istitle() and not after[0].endswith(",")) or first in _OWNERS or first == "mine"
    return "subject" if named and any(map(is_verb, after[1 + (first in _OWNERS) : 5])) else ""
