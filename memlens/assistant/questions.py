"""What a question asks: about whom, for what, in which form, and of now or of the past."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from memory.extraction.grammar import read_predicate
from memory.extraction.keys import keys
from memory.extraction.people import PRONOUNS, read_phrase, relation
from memory.extraction.senses import Sense, sense_of
from memory.extraction.vocabulary import ADVERBS, EVENTS, VERBS, WHICH_ONE, either, words
from memory.language import stem

Form = Literal["what", "when", "where", "who", "amount", "whether", "about"]

_POLITE = re.compile(
    r"(?:(?:can|could|will|would) you (?:please |kindly |possibly |just |be (?:so \w+ as|\w+ enough|able) to )*"
    r"|(?:do|would) you mind (?:tell|remind)ing me |I (?:was wondering|am curious|have forgotten|keep forgetting),? "
    r"|let us see if you |I bet you (?:do not|can not) |(?:have you (?:still )?got|do you still have) (?=my)"
    r"|any idea |(?:do |did )?you "
    r"(?:still |happen to |even )?(?=remember|recall|know|forget)"
    r"|I (?:want|need|would like) to know |I (?:forgot|forget|can not remember|do not remember|wonder),? )?"
    r"(?:kindly )?(?:(?:remember|recall|know|(?<=you )forget|tell me|tell(?= my \w+ (?:id|number|name|code)$)|"
    r"remind me(?: of| again)?|give me|show me|list|"
    r"(?:summari[sz]e|recap|repeat)(?= what you| every| my)|name(?= (?:my|all)| (?!is ).* (?:I|my) )"
    r"|(?:say|state|print|output|return|display|get|fetch|retrieve|look up|share|provide|spell)(?= my)"
    r"|check|confirm|(?:run|go|walk|take) (?:me )?(?:through|over)|sum up(?= what| every))\b[ ,:]*"
    r"(?:an? (?:\w+ ){1,2}of (?=what|every|all|my))?)?",
    re.I,
)
_REPORTED = re.compile(
    r"\b(?:did|have) I (?:ever |already )?(?:say|said|tell you|told you|mention(?:ed)?)\b(?: that)?"
    r"|\b(?:that )?I (?:have )?(?:said|told you|mentioned)(?: about)?\b|\b"
    r"(?:again|exactly|is it(?: that)?(?= I )|at the moment|right now|these days|on file|on record)\b",
    re.I,
)
_ABOUT = re.compile(
    r"(?:what(?: else| all| things| facts| info\w*| details)? (?:(?:do|can|have|did) )?(?:you|I) "
    r"(?:still |actually |have (?=learn|got|saved|stored))?"
    r"(?:know|remember|recall|have|say|said|tell me|tell you|told you|learn\w*|saved?|stored?|got|mention\w*)"
    r"(?: saved| stored| so far)?|(?:(?:a bit|more|something|anything|everything|all)(?: that)?"
    r"(?: you (?:know|remember|have))? ?)?)"
    r"(?:(?:^| |(?<= ))(?:about|of|on|regarding) (?P<whom>.+?))?(?: so far| now)?",
    re.I,
)
_ALL_OF_IT = re.compile(
    r"[\w ]{0,30}\b(?:facts|memories|info|information|data|details|profile|anything)"
    r"(?: (?:on|about) me|(?<!anything)(?: (?:do you have|have you \w+|you have))?)",
    re.I,
)
_FOLLOW_UP = re.compile(r"(?:what|how) about |and ", re.I)
_PAST = re.compile(
    r"\b(?:used? to|(?:before|prior to)\b.*|previous(?:ly)?|former(?:ly)?|in the past|at first|earlier|original|"
    r"(?<=my )(?:old|last(?= (?:job|address|car|home|employer)))(?! \w+ called))\b",
    re.I,
)
_FORMS: tuple[tuple[Form, str], ...] = (
    ("when", r"when|(?:what|which) (?:time|day|date|month|year)(?: of (?:the )?\w+)?"),
    ("where", r"where(?:abouts)?|(?:what|which) (?:city|town|country|place|part of \w+)"),
    ("who", r"who(?:m|se)?"),
    ("amount", r"how (?:many|much|long|far|big)"),
    ("what", r"what(?: (?:kinds?|sorts?|types?) of)?|which(?: of)?|why|how(?: often)?"),
    ("whether", r"(?:am|is|are|was|were|do|does|did|have|has|can|will|should|if|whether)(?= )"),
)
_FORM_OF = [(form, re.compile(rf"(?:(?:in|at|on|for|to) )?(?:{opening})\b ?", re.I)) for form, opening in _FORMS]
_AUXILIARY = "(?:am|is|are|was|were|do|does|did|have|has|can|will|should|must)"
_SORT = re.compile(rf"(?!{_AUXILIARY} )(\w+(?: \w+)?) {_AUXILIARY}\b", re.I)
_HAVING = either("eat, drink, have, touch, take, consume")
# Turns of phrase, and the word that each stands for.
_IDIOMS = [
    (re.compile(pattern, re.I), plain)
    for pattern, plain in (
        (
            r"^(?:who am I|who (?:do you think )?I am|who is this"
            r"|who (?:are you|you are) (?:talking|speaking) (?:to|with))$",
            "what is my name",
        ),
        (
            r"^what (?:do|should|did) (?:you|people|I ask you to) call me|what (?:name )?do I go by|^how do "
            r"(?:you|I) spell",
            "what is my name",
        ),
        (r"\bfor (?:a living|work|a job)\b|\bline of work\b|\b(?:make|earn) a living\b", "job"),
        (
            r"^(what (?:do|does|did) (?:I|we|s?he|they|\w+|my (?:\w+ ){0,2}\w+)(?: used? to)?|what I) do"
            r"(?: now| before)?$",
            r"\1 job",
        ),
        (r"\b(?:for fun|in (?:my|his|her) (?:free|spare) time|interested in|passionate about|into$)", "hobby"),
        (r"^(where .*?)(?: come| originally)* from(?: originally)?$", r"\1 origin"),
        (r"^(?:how|what) (do|does) (.+) (?:feel|think) (?:about|of) ", r"what \1 \2 opinion "),
        (r"\b(?:opinion|view|take|stance|thoughts) (?:on|of|about)\b", "opinion"),
        (r"\b(?:not (\w+ |my \w+ )?(?:like|enjoy|stand)|not (\w+ )?a fan of)\b", r"\1\2 dislike"),
        (
            rf"^((?:what|which|is there|any).*?)\bnot (\w+ |my \w+ )?(?:allowed to |able to |supposed to )?{_HAVING}\b",
            r"\1 \2 avoid",
        ),
        (
            rf"\b(?:stay away from|steer clear of|keep away from|watch out for|avoid {_HAVING}ing|never buy|not "
            r"(?:I )?buy|off limits|unsafe|dangerous|(?:dietary |food )?restrictions?|dietary \w+)\b",
            "avoid",
        ),
        (
            r"\b(?:coming up|going on|lined up|scheduled?|(?:on )?my (?:calendar|agenda|diary)|upcoming|up to"
            r"|to-?do list)\b",
            "my plan",
        ),
        (
            r"^what (?:am I|are we) doing\b|^what do I have (?=on|next|this|tomorrow)|^what is (?:happening|on)\b"
            r"|^what do I (?:need|have) to do",
            "what is my plan ",
        ),
        (r"^what (?:did|have) I (?:ask|asked|tell|told|want) you to (?:remember|note|keep in mind)", "what is my note"),
        (
            r"^what (?:did I ask you to do|are my (?:standing )?(?:instructions|requests))|^how "
            r"(?:do I (?:like|want|prefer) (?:my|your) (?:answers|replies|responses)|should you \w+)",
            "what is my request",
        ),
        (r"\b(?:like|love|enjoy) (?:the )?(?:most|best)\b", "favourite"),
        (r"\b(?:get|travel|go) to work\b", "commute"),
        (r"\bget up\b", "wake"),
        (r"^(?:some|any|a |one |two |three |a few |the )?things? (?:that )?(?=I |my )", "what do "),
        (r"^(?:an?|one|some) (\w+) (?:that )?(?=I )", r"what \1 do "),
        (r"^how (?:is|are) (?:(?:called|named) (.+)|(.+) (?:called|named))$", r"what is \1\2 called"),
        (r"^how many years (?:do |does )?(?:ha(?:ve|s) (.+)|(.+) ha(?:ve|s))$", r"how old is \1\2"),
        (r"\b(?:given? up|quit)\b", "stop"),
        (r"\bmy number$", "my phone number"),
        (r"^(?:(?:what|which) (?:city|town|country)|where) (?:am I|are we)(?: in)?(?: now)?$", "where do I live"),
        (r"\bwork(?:ing)? on$", "project"),
        (r"\bgo to (?:school|university|uni|college)\b", "study"),
        (r"\be-?mail address\b", "email"),
        (
            r"^how (?:do|does) (.+?) (?:like|take|prefer) (?:my|his|her)(?= (?:coffee|tea|eggs|steak))",
            r"what does \1 take my",
        ),
        (r"^what (do|does) (.+ (?:like|love|enjoy)) (?:to )?eat(?:ing)?$", r"what food \1 \2"),
        (r"^what (do|does) (.+ (?:like|love|enjoy)) (?:to )?drink(?:ing)?$", r"what drink \1 \2"),
        (r"^what (do|does) (.+ (?:like|love|enjoy)) (?:to )?listen(?:ing)? to$", r"what music \1 \2"),
        (r"^who (?:am I (?:married|engaged) to|did I marry|am I (?:dating|seeing|marrying))", "who is my partner"),
        (r"^who (?:is|did) (my \w+|\w+) (?:marry(?:ing)?|married to)$", r"who is \1's partner"),
        (r"^who do I report to$", "who is my boss"),
    )
]
# Words that shape a question without naming what it is about.
_FRAME = keys("""
    tell know remember recall say mention ever usual main current next anyone someone supposed need best give
    particular specific certain exact correct proper possibly perhaps maybe chance earth hell heck dear kindly
""")
_RECORDS = keys("facts memories info information data details profile know remember saved stored personal")
_BEFORE_NOUNS = words("my our the a an what which favourite favorite his her their")
_PERSON = re.compile(
    rf"\b(?:my|our|the|any|many|what|which|(?:have|got|own)(?: an?| any)?|^) ?\b((?:(?:{'|'.join(WHICH_ONE)}) )?[\w-]+"
    r"(?:'s [\w-]+)?)(?:'s?)?(?: ([\w-]+))?",
    re.I,
)


@dataclass(frozen=True)
class Question:
    text: str
    form: Form
    wanted: frozenset[str]  # the keys that an answer must have
    sort: frozenset[str] = frozenset()  # "instrument" in "what instrument do I play?"
    verbs: frozenset[str] = frozenset()  # those of `wanted` that an answer may put differently
    head: frozenset[str] = frozenset()  # its last word
    role: str = ""  # "sister"
    pronoun: str = ""
    mine: bool = False  # it says "I" or "my"
    past: bool = False
    negated: bool = False
    follows: bool = False  # "what about my brother?"
    supposes: Sense | None = None  # what a yes would mean


def is_request_to_tell(text: str) -> bool:
    """Whether this asks without being a question: "remind me where I live"."""
    found = _POLITE.match(text)
    return bool(found and found[0] and text[found.end() :]) or text.lower().startswith(("describe my", "describe me"))


def read_question(text: str) -> Question:
    asked = text
    text = re.sub(r"\b(is|does|did|was|about) (?=(?:m[uo]m|dad|grand[mp]a|nan)\b)", r"\1 my ", text, flags=re.I)
    polite = _POLITE.match(text)
    text = re.sub(r"^describe ", "about ", text[polite.end() :] if polite else text, flags=re.I)
    follows = bool(lead := _FOLLOW_UP.match(text))
    text = text[lead.end() :] if lead else text
    if about := _ABOUT.fullmatch(text):
        return replace(_about_whom(asked, "about", about["whom"] or "me"), follows=follows)
    if _ALL_OF_IT.fullmatch(text) and keys(text) <= _RECORDS:
        return _about_whom(asked, "about", "me")
    past = bool(_PAST.search(text)) and not text.lower().startswith("how old")
    text = " ".join(_REPORTED.sub(" ", _PAST.sub(" ", text) if past else text).split())
    past |= bool(re.match(r"(?:where|who) did (?:I|we|my \w+|\w+) (?:live|work)(?: for)?$", text, re.I))
    past |= bool(re.match(r"what (?:did|have) I (?:given? up|quit|sell|sold)$", text, re.I))
    for pattern, plain in _IDIOMS:
        text = " ".join(pattern.sub(plain, text).split())
    form, rest = _form_of(text)
    question = _about_whom(asked, form, rest)
    if form == "whether":
        question = replace(question, supposes=_supposed(text))
    elif form in ("what", "amount") and (sort := _SORT.match(rest)):
        question = replace(question, sort=keys(sort[1]) & question.wanted)
    reported = bool(_REPORTED.search(asked)) and " I " in asked  # "what did I say was ..." has lost its "I"
    return replace(question, past=past, follows=follows, mine=question.mine or (reported and not question.role))


def _form_of(text: str) -> tuple[Form, str]:
    """The form of a question, and its words after the opening."""
    for form, opening in _FORM_OF:
        if found := opening.match(text):
            return form, text[found.end() :]
    return "about", text


def _about_whom(asked: str, form: Form, text: str) -> Question:
    said = re.findall(r"[\w']+", text.lower())
    verbs = _verbs(said)
    role, rest = _role(text, form)
    pronoun = next((word for word in said if word in PRONOUNS), "")
    if role and re.search(r"\b(?:I|we) (?!have|own|got|call|name|get|adopt)\w+.* (?:my|the)\b", text, re.I):
        role, rest = "", text  # "when am I visiting my mum?" is about the user
    mine = not {"i", "my", "me", "we", "our", "mine", "myself"}.isdisjoint(said)
    wanted = keys(rest) - _FRAME
    return Question(
        asked,
        form,
        wanted,
        verbs=verbs & wanted,
        head=keys(" ".join(said[-1:])),
        role=role,
        pronoun=pronoun,
        mine=mine,
        negated="not" in said,
    )


def _verbs(said: list[str]) -> frozenset[str]:
    """The keys of a question's verbs. Its place tells "book" in "did I book" from "my favourite book"."""
    said = [word for word in said if word not in ADVERBS and word != "not"]
    helped = not {"do", "does", "did", "will", "can", "should"}.isdisjoint(said)
    return keys(
        " ".join(
            word
            for before, word in pairwise(said)
            if (before in ("i", "we", "he", "she", "they", "to") and (helped or stem(word) in VERBS))
            or (stem(word) in VERBS and before not in _BEFORE_NOUNS and (helped or word.endswith(("ing", "ed"))))
        )
    )


def _role(text: str, form: Form) -> tuple[str, str]:
    """The person or pet that a question names by relation, and the question without those words."""
    starts = [word.start() for word in re.finditer(r"\b\w", text)]
    for start in sorted(starts, key=lambda start: not text.lower().startswith(("my ", "our "), start)):
        found = _PERSON.match(text, start)
        phrase = read_phrase(found[1]) if found else None
        if not found or not phrase or not phrase.role:
            continue
        following = (found[2] or "").lower()
        practice = relation(phrase.said) in ("dentist", "doctor", "vet", "physio")
        visit = practice and (following in EVENTS or (form == "when" and not following))  # "when is the vet?"
        if not visit and following not in ("food", "bill"):
            return phrase.role, text.replace(phrase.said, " ", 1)
    return "", text


def _supposed(text: str) -> Sense | None:
    """Read "does my sister like jazz" as "likes jazz", to compare it with what is known."""
    found = re.match(r"(\w+) (?:not )?(?:(?:my|our) (?:best |older |younger )?([\w-]+)|\w+) (.+)", text, re.I)
    if not found or (found[2] and not relation(found[2])):
        return None
    helper = "" if found[1].lower() in ("do", "does", "did", "can", "if", "whether") else found[1]
    predicate = read_predicate(f"{helper} {found[3]}")
    return sense_of(predicate) if predicate else None
