"""What a question wants of a sentence: its subject, the words that it asks with, and the form of its answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from memlens.research import lexicon as lex
from memlens.research.grammar import TIMES, Sentence, is_superlative
from memlens.research.sources import Page
from memlens.research.tagging import parse
from memory.language import NUMBERS, stem, terms

Mark = tuple[int, int, int, bool]  # the higher, the better a sentence answers

_GENERAL = """earnings results report call key main point highlight takeaway summary overview detail fact information
info discuss say said happen mean latest quarter fiscal year figure number perform go get take make thing interesting
company city country planet many brief quick exactly current today like compare comparison difference differ"""
_IDIOMS = {
    r"how long do\w*(.*) live\b": r"lifespan of\1",
    r"where do\w*(.*) live\b": r"habitat of\1",
    r"\bhow many times\b|^how old (?=is|was)": "when ",
    r"\bpass(?:ed)? away\b": "die",
    r"^(?:what|which) money\b": "what currency",
    r"^how do\w*(.*) work\b": r"what are\1",
}
HONORIFICS = lex.table("mt mount dr mr mrs sir madam")
_AMOUNT = r"(?<![\w,])(?!\d{4}\b)\d"  # a number that is not a year or a model
_DURATION = r"\b(?:minute|hour|day|week|month|year|decade)s\b|\d{4} to \d{4}"
_FORMS = {  # what the answer to each kind of question looks like
    r"^when\b|\b(?:what|which) year": r"\b\d{4}\b|\d (?:BC|AD)|centur",
    r"\bhow long\b.*\b(?:take|last|ago|been|day|year)": _DURATION,
    r"\bhow (?:many|much|tall|high|big|large|long|far|deep|heavy|fast|hot|cold)\b": _AMOUNT,
    r"\b(?:height|length|size|weight|population)\b": _AMOUNT,
    r"^where\b": r"\b(?:in|at|on|near|along) (?:the )?(?:\w+ of )?[A-Z]",
}
_COUNTED = re.compile(rf"\b(?:(?i:no|{'|'.join(NUMBERS)}) (?!of )|\d{{1,3}} (?=[a-z]))(\w+(?: \w+)?)")
_NAME = re.compile(r"\b[A-Z][a-z]+ [A-Z]\w+|(?<= )[A-Z]\w+")
_QUARTERS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "last": "4"}


def concepts(text: str) -> set[str]:
    """A text's words, with "tall" and "height" as one."""
    # Six letters join what the stemmer leaves apart: "discover" and "discovery".
    return {meaning[:6] for meaning in _meanings(text)}


@lru_cache(4096)
def _meanings(text: str) -> frozenset[str]:
    return frozenset(_same_as().get(term, term) for term in terms(text))


@cache
def _same_as() -> dict[str, str]:
    return {stem(word): stem(group.split()[0]) for group in lex.SYNONYMS for word in group.split()}


def periods(text: str) -> set[str]:
    """The quarters and years that a text names, each in one spelling."""
    quarters = [match.lower() for match in TIMES["quarter"].findall(text)]
    numbers = {q if len(q) == 2 else "q" + _QUARTERS.get(re.split("[ -]", q)[0], q[0]) for q in quarters}
    return numbers | set(re.findall(r"(?<!\d)(?:1\d|20)\d\d(?!\d)", text))


def respelled(question: str, text: str) -> str:
    """A word that the text lacks, one slip away from a word that it has, is that word."""
    known, meant = sorted(set(re.findall(r"[a-z]{5,}", text.lower()))), concepts(text)

    def mended(word: re.Match[str]) -> str:
        typed = word[0].lower()
        near = (one for one in known if one[0] == typed[0] and OSA.distance(one, typed) == 1)
        slips = (one for one in near if len(typed) > 6 or set(typed) <= set(one))  # "flood" is no "floor"
        return word[0] if concepts(typed) <= meant else next(slips, word[0])

    return re.sub(r"[A-Za-z]{5,}", mended, question)


def names_in(asked: Sentence) -> set[str]:
    named = [thing for thing in asked.things if thing.named and (thing.start or thing.kind)]
    return concepts(" ".join(w.text for thing in named for w in thing.words if w.capital or thing.kind)) - HONORIFICS


@dataclass(frozen=True)
class Question:
    asked: Sentence
    subject: set[str]  # a page about it need not repeat these words in each sentence
    words: list[str]  # what is asked about the subject
    form: str  # a pattern; empty when an answer can look like anything

    @property
    def wants_figure(self) -> bool:
        return self.form in (_AMOUNT, _DURATION)

    def fits(self, text: str) -> int:
        """How well a sentence has the form of an answer: 0 if not, and 2 if it counts the very thing: "no moons"."""
        question = self.asked.text.lower()
        if re.match(r"whom?\b", question):
            return any(not concepts(name) <= concepts(question) for name in _NAME.findall(text))
        if re.match(r"why\b", question):
            return bool(re.search(r"\b(?:because|since|for|so|when|after)\b", text))
        if (things := re.search(r"\bhow many (\w+)", question)) and (counted := _COUNTED.findall(text)):
            return 2 if concepts(things[1]) & concepts(" ".join(counted)) else 1
        return bool(re.search(self.form, text))

    def mark(self, text: str) -> Mark:
        """Best is a sentence with most of the words; then of the right form, with no synonym, and opening with one."""
        wanted, held = concepts(" ".join(self.words)), concepts(text) - self.subject
        own = sum(word in text.lower() for word in self.words) if wanted else len(concepts(self.asked.text) & held)
        opening = next(filter(None, (concepts(word) - self.subject for word in text.split())), set())
        opens = set() < opening <= wanted and not any(map(is_superlative, self.asked.words))
        return len(wanted & held), self.fits(text), own, opens


def read_question(text: str, pages: Sequence[Page]) -> Question:
    for idiom, plainly in _IDIOMS.items():
        text = re.sub(idiom, plainly, text, flags=re.I)
    asked = parse(text)
    subject = _subject(asked, concepts(" ".join(page.title for page in pages)))
    form = next((form for kind, form in _FORMS.items() if re.search(kind, text, re.I)), "")
    idle = lex.REQUESTS | lex.GRAMMAR - {"far"} | lex.ASSENT
    said = [word for word in asked.words if word.tag != "time" and word.text not in idle]
    # General words are taken out whole, since "currency" opens like "current".
    general = set(terms(_GENERAL)) - ({"year", "take"} if form == _DURATION else set())
    said = [word for word in said if set(terms(word.text)) - general and concepts(word.text) - subject]
    if asked.things and asked.things[0].ranked and concepts(asked.things[0].text) <= subject:
        # In "who designed the tallest tower?" the superlative is part of the subject.
        said = [word for word in said if not is_superlative(word)] or said
    words = list(dict.fromkeys(word.text for word in said))
    # Beside other words, "how long" and "how often" give only the form of the answer.
    return Question(asked, subject, [word for word in words if word not in ("long", "often")] or words, form)


def _subject(asked: Sentence, titles: set[str]) -> set[str]:
    things = [thing for thing in asked.things if concepts(thing.text) & titles]
    if not asked.has(lex.RELATING | {"and", "or", "than"}):  # of Mars and a volcano, the name is the subject
        things = sorted(things, key=lambda thing: (not thing.named, thing.article in ("a", "an")))[:1]
    if things:
        return concepts(" ".join(thing.text for thing in things)) & (titles | names_in(asked) | HONORIFICS)
    things = [thing for thing in asked.things if thing.ranked or thing.named][:1] or asked.things[:1]
    return concepts(" ".join(thing.text for thing in things))
