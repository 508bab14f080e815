"""Other ways to say a thing, turned into the plain "subject verb complement" that the grammar reads."""

import re

from memory.extraction.grammar import is_past
from memory.extraction.people import could_be_name, read_phrase, relation, split_list
from memory.extraction.senses import is_name
from memory.extraction.vocabulary import AUXILIARIES, DIETS, EVENTS, JOBS, ONE_OF, RELATIONS, VERBS, either
from memory.language.words import stem

_MOVE = either("moved, changed, rescheduled, pushed, postponed, switched, shifted, updated, change, update, move")
_FRONTED = either(r"""
    now, these days, nowadays, currently, recently, originally, usually, today, yesterday, tomorrow, tonight,
    (?:last|next|this(?! is)|every|on|in|at|as of|since|tomorrow) \w+(?: (?!is |I |we )[\w:]+)*?
""")
_TASTE = r"I (?:\w+ ){0,3}(?:buy|avoid|love|like|enjoy|hate|dislike|stand|eat|drink)(?: again)?"
_NO_THING = r"(?:it|th(?:at|is|ese|ose|ere)|wh\w+|how|I|we|you|s?he|they|some\w+|anything|everything|all|now)\b"
_WORDINGS = [
    (re.compile(pattern, re.I), plain)
    for pattern, plain in (
        (rf"({_FRONTED})(?:,? (?=I |we )|, |(?<!\bin)(?<!\bat)(?<!\bon) )((?:I|we|my|our|she|he|it) .+)", r"\2 \1"),
        (
            r"(?:you (?:can|may) |just |everyone |people |(?:my )?friends |they )*calls? me (?!an? |at |on |when "
            r"|back)(.+?)(?: from now on| now)?",
            r"I go by \1",
        ),
        (r"(I am [\w -]+) which (?:is|makes|means) .+", r"\1"),
        (r"I (?:now )?report to ((?-i:[A-Z]).+)", r"my boss is \1"),
        (r"I (?:prefer|like|want) to be called (.+)", r"I go by \1"),
        (r"(?:location|city): (.+)", r"I live in \1"),
        (r"allerg(?:y|ies): (?!none)(.+)", r"I am allergic to \1"),
        (r"(occupation|profession|employer|diet|hobby|hometown): (.+)", r"my \1 is \2"),
        (r"(?:the )?name(?: is|:|s(?= \w+$)) (.+)", r"my name is \1"),
        (r"(?:me and (my .+?)|(?:my [\w-]+(?: \w+)?|(?-i:[A-Z])\w+) and I) ((?:both )?(?-i:[a-z]+) .+)", r"we \2"),
        (
            r"((?:favou?rite|home(?= is)|birthday|age|address|email|phone number|job)\b[\w ]*?)(?: is|:) (.+)",
            r"my \1 is \2",
        ),
        (
            r"(?!my |our |it |that |this |what |he |she )(.+?) (is|are) ((?:my|our) (?:all-time )?favou?rite \w+.*)",
            r"\3 \2 \1",
        ),
        (r"(?:the )?name of (my .+?) is (.+)", r"\1's name is \2"),
        (
            r"(?:I|we) (?:have )?(?:just )?(?:re)?named (my \w+|our \w+|the \w+|him|her|it) (?:to |as )?(.+)",
            r"\1 is called \2",
        ),
        (r"(?:I|we) (?:have )?(?:just )?renamed (\w+) (?:to |as )?(.+)", r"\1 is called \2"),
        (r"(?:I|we) call (my \w+|him|her) ((?-i:[A-Z])\w+)", r"\1 is called \2"),
        (r"(.+?) (?:has been|was|got|is) renamed (?:to )?(.+)", r"\1 is called \2"),
        (
            rf"(?:(?:I|we|they) (?:have |had to )?(?:just )?)?{_MOVE} ((?:my|our|the) .+?|it)(?: back)?"
            r"(?: from .+?)? to (.+)",
            r"\1 changed to \2",
        ),
        (r"(?:I|we) (?:have )?(?:just )?(moved|relocated) (?:from|out of) (.+?) to (.+)", r"I \1 to \3, not \2"),
        (r"(?:I|we) (?:have )?(?:just )?(?:switched|changed) jobs(?: to|, now at) (.+)", r"I work at \1"),
        (r"I (?:have )?(?:just )?left (.+?) to join (.+)", r"I joined \2, not \1"),
        (r"I (?:have )?(?:just )?moved to ((?:.+ )?(?:team|department)|.+(?= as an? ))(.*)", r"I work at \1\2"),
        (r"I (?:have )?(?:just |recently )?retired\b(?! from).*", "I am retired"),
        (rf"(.+?) (?:is|are) (?:(?:an?|one|the)(?: \w+){{1,2}}|something|what|all) (?:that )?({_TASTE})", r"\2 \1"),
        # "Olives I can not stand" tells of a taste, while "laptops I like" and "name things I hate" ask for a list.
        (
            rf"(?!{_NO_THING}|(?:name|list|show) |.*(?:things?|stuff) I |[^,]+ I like$)"
            rf"([\w-]+(?: [\w-]+)?),? ({_TASTE})",
            r"\2 \1",
        ),
        (rf"(?!{_NO_THING})(.+?) (?:is|are) (?:a no-go|off limits|a no-no)", r"I avoid \1"),
        (rf"(?!{_NO_THING})(.+?) (?:is|are) not (?:really )?my (?:thing|cup of tea)", r"I do not like \1"),
        (r"it is (my [\w' ]+?) ((?:on|next|this|tomorrow)\b.*)", r"\1 is \2"),
        (
            rf"(?:cancel|call off) ((?:my|our|the) (?:\w+ )?(?:{'|'.join(sorted(EVENTS))}))"
            r"(?: (?:on|at|with|for|to|tomorrow|next)\b.*)?",
            r"\1 is cancelled",
        ),
        (r"starting ((?:at|as) (?!\d).+)", r"I start \1"),
        (r"myself ((?-i:[A-Z]).+)", r"I am \1"),
        (r"I am ((?:work|live|study|like|have) (?!and ).+)", r"I \1"),
        (r"I have (\d\d years)(?: old)?", r"I am \1 old"),
        (rf"(my (?:{'|'.join(RELATIONS)})) (?:have|has) (\d+ years)(?: old)?", r"\1 is \2 old"),
        (
            r"((?:live|work(?: \w+(?= as))?|born|allergic|moved|living|working|based) (?:in|at|for|as|to|on) .+)",
            r"I \1",
        ),
        (r"my (?:mum|mom|mother|dad|father) and (?:my )?(?:mum|mom|mother|dad|father) (.+)", r"my parents \1"),
        (rf"as (an? (?:\w+ )?(?:{'|'.join(sorted(JOBS))}))", r"I am \1"),
        (r"(?:I|we) had to put (.+?) (?:down|to sleep)\b.*", r"\1 died"),
        (r"(been \w+ing .+|been (?:an? .+|\w+) (?:for|since) .*(?:\d|years).*)", r"I have \1"),
        (
            r"((?:can not (?:stand|eat|have)|do not (?:really )?(?:like|eat|drink|have|own)|(?:have )?got "
            r"(?:an?|two|\d)|used to|no longer|(?:really |also )?enjoy(?! your| the)|moved to|grew up|am an?) .+)",
            r"I \1",
        ),
        (r"((?:big|huge|massive) fan of .+|proud (?:dad|father|mum|mom|mother|owner) of .+)", r"I am a \1"),
        (
            r"(not a (?:\w+ )?fan of .+|originally from .+|(?:training|saving(?: up)?) for (?:an?|the|my) .+"
            rf"|(?:{'|'.join(sorted(DIETS))}) (?:since|for \w+ years).*)",
            r"I am \1",
        ),
        (r"((?:lived|worked) (?:in|at) .+ (?:since .+|now))", r"I have \1"),
        (r"((?:doing (?:an?|my)|studying|learning|training (?:as|to be)) (?!.*\b(?:is|was|are)\b).+)", r"I am \1"),
        (rf"((?:{'|'.join(ONE_OF)}) is (?:called .+|(?-i:[A-Z]).+))", r"my \1"),
        (r"aged? (\d\d)", r"I am \1"),
        (
            r"(?:the (?=wife|husband)|(?=m[uo]m|dad|gran))"
            r"((?:wife|husband|m[uo]m|dad|grand[mp]a)(?:'s| (?!\w+ are\b)).+)",
            r"my \1",
        ),
        (r"I ((?:born|allergic|living|working|based) .+)", r"I am \1"),
        (
            r"((?:just|recently) (?:moved|got|started|adopted|bought|turned) .+|"
            r"(?:love|hate) (?!it|you|th|and |is ).+)",
            r"I \1",
        ),
        (
            r"((?:\w+ )?(?:appointment|meeting|interview|exam)|dentist|doctor|haircut|flight)( "
            r"(?:on|at|with|to|next|tomorrow)\b(?!.* (?:is|was|has|got)\b).*(?:\d|day|morrow).*)",
            r"I have a \1\2",
        ),
        (r"I (?:am|have been) (?:diagnosed with|suffering from) (.+)", r"I have \1"),
    )
]
# These may move from the start of a sentence to its middle.
_CAPITALISED = re.compile(
    r"^(?:In|On|At|Since|Last|Next|Every|This|These|Now(?:adays)?|Tomorrow|Today|Currently|Recently|Usually|Mum|Dad)\b"
)
_INTRODUCING = re.compile(r"(?:this is|it is|its) (.+?)(?: here| again| speaking)?|(.+?) (?:here|speaking)", re.I)
_RELATING = re.compile(r"(.+?) (?:is|are) (?:my|our) ([\w' -]+)", re.I)
_INVERTED = re.compile(rf"(?!{_NO_THING}|my |our )((?:\S+ ){{0,3}}\S+) (is|are) ((?:my|our)(?: [\w-]+){{1,3}})", re.I)
_REJECTING = re.compile(
    r"(.+?)(?:,? (?:and |but )?(?:instead of|rather than)|(?:,| -| and| but) not| \(not) (.+?)\)?", re.I
)
_BARE_NOT = re.compile(
    r"(.+ (?:is|am|are|in|at|on) (?!not )\S+(?: \d\w*)?|.+ \S+(?<! is)(?<! am)(?<! are) now|\S+(?<! I))"
    r" not (\S+(?: \S+)?)(?:, .*)?",
    re.I,
)
_NOT_FIRST = re.compile(r"(.*?)\bnot (.+?)(?:, but| but|,| -) (?:it is )?(.+)", re.I)
_SWITCHING = re.compile(
    r"(?:(?:I|we) |(?=swapped|traded))(?:have )?(?:just )?(?:(?:switched|changed) from|left|(?:swapped|traded)(?: in)?"
    r"(?: my| the| our)?) (.+?) (?:to|for) (.+)",
    re.I,
)

_STANDING = re.compile(
    r"(?:from now on|going forward|in (?:the )?future|(?:whenever|every time)(?= you| I ask| I say))\b.{6,}"
    r"|(?:always|never) (?:answer|reply|respond|use|call|address|give (?!up)|mention|suggest|recommend|write|speak|tell"
    r"|show|keep|be|include|ask|remind|explain|send|add|start|end|sign|put|say|talk|greet|convert|cite).+"
    r"|(?!.* (?:is|are|has|been) ).+ (?:from now on|going forward)$"
    r"|(?:do not|stop) (?:ever )?(?:call|use|using|mention|suggest|recommend)\w* .+"
    r"|(?:keep|make) (?:your |all |the |all your )?(?:answers|replies|responses) .+|(?:answer|reply|respond|speak|talk)"
    r"(?: to me)? (?:only )?in .+|use (?:metric|imperial|celsius|fahrenheit|british|american|bullet)\b.*"
    r"|I (?:prefer|like|want) (?:\w+ ){0,3}(?:answers|replies|responses)\b.*|I (?:want|would like) you to "
    r"(?:always|never) .+",
    re.I,
)
# The assistant's own question, and the statement that a bare answer to it makes.
_ANSWERS = [
    (re.compile(pattern, re.I), plain)
    for pattern, plain in (
        (r"what (?:should|shall|can|may|do) I call you|who am I (?:talking|speaking) (?:to|with)", "my name is"),
        (r"(?:what|who|when|where) (is|are) your (.+?)", r"my \2 \1"),
        (r"what is (his|her|their|its) (.+?)", r"\1 \2 is"),
        (r"how old are you", "I am"),
        (r"how old is (.+?)", r"\1 is"),
        (r"what do you do(?: for \w+(?: \w+)?)?", "I work as"),
        (r"where are you from", "I am from"),
        (r"where do you work", "I work at"),
        (r"(?:where|(?:which|what) (?:city|town)) (?:do you live|are you based)(?: in| now)?", "I live in"),
        (r"(?:do you have )?any allergies", "I am allergic to"),
        (r"(?:what|which)(?: \w+){0,3} do you (\w+)", r"I \1"),
    )
]


def plainly(text: str, greets: bool) -> str:
    text = _CAPITALISED.sub(lambda word: word[0].lower(), text)
    for pattern, plain in _WORDINGS:
        if found := pattern.fullmatch(text):
            text = found.expand(plain)
            if plain.startswith(("I ", "my ")) and pattern.groups and found.start(1) == 0:  # it no longer comes first
                text = text.replace(found[1], found[1][0].lower() + found[1][1:], 1)
    text = _with_subject(text)
    found = _INTRODUCING.fullmatch(text)
    if found and (greets or found[2] or text.lower().startswith("this")) and is_name(found[1] or found[2], greets):
        return f"my name is {found[1] or found[2]}"
    return text


def _with_subject(text: str) -> str:
    """People leave out "I" and "my": "booked a haircut", "staying at the Ritz", "wife's name is Loretta"."""
    first, _, rest = text.partition(" ")
    word = first.lower()
    if relation(re.sub("'s$|:$", "", word)) and not word.endswith("ts") and re.match(r"[A-Z]|name\b|birthday\b", rest):
        return f"my {word.replace(':', ' is')} {rest}"
    has_object = re.match(r"(?:an?|the|my|our|at|in|to|type|two|three|\d\w*)\b", rest)
    if not has_object or re.search(r"\b(?:is|was|are|I)\b", rest):
        return text
    if word.endswith("ing") and stem(word) in VERBS:
        return f"I am {word} {rest}"
    return f"I {word} {rest}" if is_past(word) and word not in AUXILIARIES else text


def whereabouts(text: str, latest: str) -> str:
    """After news of a move or of leaving a job, "I am in York now" tells the new home, and "at Acme" the employer."""
    found = re.fullmatch(r"(I|[Ww]e) (?:am|are) (?:now )?(in|at|with) (.+?)(?: now)?", text)
    employer = found and found[2] != "in" and found[3][0].isupper() and latest == "work"
    if found and " now" in text and (employer or latest in ("move", "former home", "former work", "former has")):
        return f"{found[1]} live in {found[3]}" if found[2] == "in" else f"{found[1]} work at {found[3]}"
    return text


def relating(text: str) -> tuple[str, str] | None:
    """The name and the relation in "Tom is my brother"."""
    found = _RELATING.fullmatch(text)
    if not found or not all(map(could_be_name, split_list(found[1]))):
        return None
    phrase = read_phrase(found[2])
    return (found[1], phrase.role) if phrase.role and not phrase.thing else None


def owner_first(text: str) -> str:
    """Turn "Spanish is my first language" into "my first language is Spanish"."""
    found = _INVERTED.fullmatch(text)
    return f"{found[3]} {found[2]} {found[1]}" if found else text


def without_rejected(text: str) -> tuple[str, str]:
    """Part "my name is Anya, not Ana" into what holds and what is taken back."""
    if found := _SWITCHING.fullmatch(text):
        return found[2], found[1]
    if (found := _NOT_FIRST.fullmatch(text)) and re.fullmatch(r"|.*\b(?:is|am|are) ", found[1], re.I):
        lead = re.match(r"(?:in|on|at|called|from) ", found[2])
        again = lead[0] if lead and not found[3].startswith(lead[0]) else ""
        return f"{found[1]}{again}{found[3]}", found[2].removeprefix(again)
    found = _REJECTING.fullmatch(text) or _BARE_NOT.fullmatch(text)
    if found and found[1].lower() not in ("do", "does", "did", "can", "will", "is", "am", "why", "i"):
        return found[1], re.sub(r"^(?:in|on|at) |, .*", "", found[2])
    return text, ""


def is_standing_request(text: str) -> bool:
    return bool(_STANDING.fullmatch(text))


def as_answer(question: str, answer: str) -> str:
    """A bare answer as a whole statement: "Leeds" after "Where do you live?" is "I live in Leeds"."""
    for pattern, plain in _ANSWERS:
        if found := pattern.fullmatch(question):
            start = re.sub(r"\byour\b", "my", found.expand(plain))
            answer = re.sub(r"^(?:it is|that is|just) ", "", answer, flags=re.I)
            if start.endswith("name is") and not is_name(answer, expected=True):
                return ""
            return f"{start} {answer.removeprefix(start.rsplit(' ', 1)[-1] + ' ')}"
    return ""
