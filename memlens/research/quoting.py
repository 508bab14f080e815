"""The built-in engine writes no prose of its own about a page: it chooses sentences, and quotes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from memlens.research.asks import Search
from memlens.research.measures import NAMES, concept, concepts, periods, wanted
from memlens.research.phrases import NOUNS, SUBJECTS, having, written
from memlens.research.sources import Page
from memory import MiniLM
from memory.language import NUMBERS, cached, respell

OVERVIEW = 5  # sentences for "tell me about ..."
MOST_SENTENCES, FINALISTS, MOST_WORDS = 24, 3, 12  # one search embeds so many sentences, then words of the closest
AKIN = 0.55  # two words this close mean much the same: "grave" and "buried"

# These ask for an answer, and say nothing of what it holds.
_IDLE = concepts(
    """tell show give explain describe define summarize summarise summary overview key main point highlight takeaway
    detail fact information info discuss say happen mean latest figure number result report call earnings quarter
    fiscal perform go get take make use bring pay work thing someone interesting company city country planet world many
    brief quick anyway exactly actually consider famous today like compare know learn hear want need talk let look find
    curious interested wonder btw locate often wasnt mount mt madame mr mrs dr sir"""
)
_MEASURES = frozenset(map(concept, NAMES))
_FIGURE = rf"(?<![\w,])(?!\d{{4}}\b)\d|\b(?:no|{'|'.join(NUMBERS)})\b"  # a year is no amount
_FORMS = {  # what the answer to each kind of question has in it
    r"^when\b|\b(?:what|which) year|^how old": r"\b\d{4}\b|\d (?:BC|AD)|AD \d|centur",
    r"\bhow long (?:do|did|ago|ha|will|is a (?:day|year))": r"\b(?:minute|hour|day|week|month|year)s\b|\d{4} to \d{4}",
    r"\bhow (?:many|much|tall|high|big|large|long|far|deep|heavy|fast|hot|cold)\b": _FIGURE,
    r"^where\b": r"\b(?:in|at|on|near|along|between) (?:the )?(?:\w+ of )?[A-Z]|\b[Hh]abitat",
    r"^whom?\b(?! is| was| are|'s)": r"\b[A-Z][a-z]+ [A-Z]|^(?:He|She)\b|[a-z] [A-Z]",
}


@dataclass(frozen=True)
class Quote:
    text: str
    page: Page
    about: str = ""  # whose sentence it is, when the question does not make that plain

    def __str__(self) -> str:
        return f"{self.about}: “{self.text}”" if self.about else f"“{self.text}”"


@dataclass(frozen=True)
class Sought:
    """What a question wants of one page's sentences."""

    words: dict[str, str]  # by concept; the page's own subject is not among them
    needed: frozenset[str]  # names, and the noun that each phrase ends in: the heart of "how big is its heart?"
    exact: frozenset[str]  # names and measures, for which no word that is merely akin will do
    form: str
    on_subject: bool  # the page is about what the question is about


def quoted(chosen: Sequence[Quote]) -> str:
    return str(chosen[0]) if len(chosen) == 1 else "\n".join(f"• {quote}" for quote in chosen)


def quotes(search: Search, pages: Sequence[Page], said: str = "", model: MiniLM | None = None) -> list[Quote]:
    """The sentences that answer, leaving out any that were `said` before. There are none if nothing answers."""
    sought = {page: _sought(search, page) for page in pages}
    if any(each.on_subject for each in sought.values()):
        sought = {page: each for page, each in sought.items() if each.on_subject}
    pool = [
        Quote(text, page)
        for page in sought
        for text in dict.fromkeys(page.passages)
        if text not in said and _may_answer(search, text, page, sought[page])
    ]
    subjects = [p for p in having(search.wording, *SUBJECTS) if any(_titles(page, p.text) for page in sought)]
    if (
        len({_name(page) for page in sought}) > 1
        and len(subjects) > 1
        and {"and", "or", "from", "than", "to", "with", "vs"} & {p.word for p in search.wording}
    ):  # "Nvidia and Intel": each page has its say
        parts = [tuple(p for p in search.wording if p is own or p not in subjects) for own in subjects]
        each = [quotes(Search(part), pages, said, model)[:2] for part in parts]
        return [Quote(q.text, q.page, own.text) for own, found in zip(subjects, each, strict=True) for q in found]
    plain = next((q.page for q in pool if sought[q.page].on_subject and (said or not sought[q.page].words)), None)
    if plain and (said or not sought[plain].form or search.text.lower().startswith("who")):
        brief = search.wording[0].word in ("who", "what", "which") and not having(search.wording, "aspect")
        chosen = [quote for quote in pool if quote.page is plain][: 3 if brief else OVERVIEW]
    else:
        chosen = _best(search, pool, sought, None) or (_best(search, pool, sought, model) if model else [])
    if chosen and not concepts(name := _name(chosen[0].page)).keys() & concepts(search.text).keys():
        described = re.match(rf"(?:He|She|His|Her|Its?|{re.escape(name)}) ", chosen[0].text) and len(name.split()) < 4
        chosen[0] = Quote(chosen[0].text, chosen[0].page, name if described else "")
    return chosen


def _name(page: Page) -> str:
    return re.split(r"[,:(|]| [-–—] ", page.title)[0].strip()


def _titles(page: Page, name: str) -> bool:
    return bool(concepts(name)) and _mended(name, page).keys() <= concepts(page.title).keys()


def _mended(text: str, page: Page) -> dict[str, str]:
    """A word that the page lacks, one slip away from a word that it has, is that word."""
    known = concepts(" ".join((page.title, *page.passages)))
    words = (word if key in known else respell(word, known.values()) or word for key, word in concepts(text).items())
    return {concept(word): word for word in words}


def _sought(search: Search, page: Page) -> Sought:
    title, opening = concepts(page.title).keys(), concepts(" ".join(page.passages[:1])).keys()
    asked = _mended(written([p for p in search.wording if p.role not in ("time", "pad")]), page)
    subject: set[str] = set()
    for phrase in having(search.wording, *NOUNS):
        own = _mended(phrase.text, page).keys()
        # A page's first sentence may describe its subject ("the red planet"), but a name there is only mentioned.
        described = len(own) > 1 and own <= opening and not phrase.named and phrase.role in SUBJECTS
        if ((own & title) - _IDLE.keys() and phrase.role in SUBJECTS) or (described and not asked.keys() & title):
            subject |= own & (title | opening)
    subject = subject or {key for key in asked if key in title and key not in _IDLE}
    form = next((form for kind, form in _FORMS.items() if re.search(kind, search.text, re.I)), "")
    idle = {*_IDLE, *title, *subject, *periods(search.text)} | (
        {"length", "old"} if "{4}" in form and form != _FIGURE else set()
    )
    words = {key: word for key, word in asked.items() if key not in idle}
    if concept("population") in words:
        words.pop(concept("live"), None)
    nouns = [(phrase, list(_mended(phrase.text, page))) for phrase in having(search.wording, *NOUNS)]
    needed = {key for phrase, keys in nouns for key in (keys if phrase.named else keys[-1:])}
    owned = (after for before, after in pairwise(search.wording) if before.word in ("'s", "'") and before.glued)
    needed |= {key for phrase in owned if phrase.role == "word" for key in concepts(phrase.text)}
    if not form and any(word in NAMES for word in words.values()):
        form = _FIGURE
    exact = _MEASURES.union(*(keys for phrase, keys in nouns if phrase.named))
    return Sought(words, frozenset(needed & words.keys()), exact, form, bool(subject))


def _may_answer(search: Search, text: str, page: Page, sought: Sought) -> bool:
    """A sentence on another period, or about the page's subject when the question's is another, is a wrong one."""
    if not periods(search.text) <= periods(page.title) | periods(text):
        return False
    if sought.on_subject or (re.match("(?i)wh(?:o|ich|at)", search.text) and len(sought.words) > 1):
        return True
    return bool(concepts(" ".join(text.split()[:4])).keys() & (sought.needed or sought.words.keys()))


def _best(search: Search, pool: Sequence[Quote], sought: dict[Page, Sought], model: MiniLM | None) -> list[Quote]:
    """The sentence that holds most of what is sought: over half of it, with every noun. With a model, akin will do."""
    pool = [quote for quote in pool if re.search(sought[quote.page].form, quote.text)]
    if model:
        question = " ".join(dict.fromkeys(word for each in sought.values() for word in each.words.values()))
        pool = sorted(pool[:MOST_SENTENCES], key=lambda quote: -_closeness(question, quote.text, model))[:FINALISTS]
    marks: dict[Quote, tuple[float, bool, bool, int]] = {}
    for quote in pool:
        wants, has = sought[quote.page], concepts(quote.text)
        held = {
            key: 1.0 if key in has else _akin(word, has, None if key in wants.exact else model)
            for key, word in wants.words.items()
        }
        share = sum(held.values()) / len(held) if held else float(wants.on_subject)
        measures = [held[key] for key in held if key in _MEASURES]  # these tell by themselves
        if (share > 0.5 or (any(measures) and all(measures) and len(held) < 4 and "".join(held).isalpha())) and all(
            held[key] for key in wants.needed
        ):
            own = sum(word in quote.text.lower() for word in concepts(search.text).values() if concept(word) in held)
            opens = next((key for key in has if key not in concepts(quote.page.title)), "") in held
            counts = bool(re.search(rf"(?:{_FIGURE})[\w,.]* (?:\w+ )?(?:{'|'.join(held)})", quote.text.lower()))
            marks[quote] = (
                share,
                counts and "how many" in search.text.lower(),
                opens and not wanted(search.text).word,
                own,
            )
    ranked = sorted(marks, key=marks.__getitem__, reverse=True)
    chosen = [quote for quote in ranked if marks[quote] == marks[ranked[0]]]
    aspects = having(search.wording, "aspect")
    if not chosen and len(aspects) == 2 and "and" in search.text.split():  # "revenue and margin" takes a sentence each
        halves = [Search(tuple(p for p in search.wording if p is not other)) for other in aspects[::-1]]
        return list(dict.fromkeys(q for half in halves for q in quotes(half, list(sought), "", model)[:1]))
    return chosen[: 1 if chosen and sought[chosen[0].page].form else 2]


def _akin(word: str, has: dict[str, str], model: MiniLM | None) -> float:
    if not model or not word.isalpha():
        return 0.0
    closest = max((_closeness(word, other, model) for other in list(has.values())[:MOST_WORDS]), default=0.0)
    return closest if closest >= AKIN else 0.0


def _closeness(first: str, second: str, model: MiniLM) -> float:
    return float(_vector(first, model) @ _vector(second, model))


@cached(4096)
def _vector(text: str, model: MiniLM) -> Any:
    return model([text])[0]
