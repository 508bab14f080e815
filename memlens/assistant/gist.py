"""Answers found by meaning, where a question's words are not those that were said: "which race?" for a marathon."""

import re
from collections.abc import Sequence
from itertools import pairwise

from memlens.assistant.cues import ASPECTS, OWN_ONLY, cues_of, has_form
from memlens.assistant.finding import Search, current
from memlens.assistant.knowledge import Knowledge
from memory import Embedder, Fact
from memory.extraction.corrections import tells_change
from memory.extraction.keys import KIND_NAMES, keys, kinds
from memory.extraction.people import USER, kin
from memory.language import reads

MOST_READ = 12  # texts embedded for one question
# The cosine that an answer needs. The fewer of the question's nouns it holds, the closer it must be in meaning.
ALL_NOUNS, SOME_NOUNS, NO_WORDS, NO_NOUNS = 0.28, 0.36, 0.45, 0.55
ALIKE = 0.2  # news of a change takes the place of an answer that is at most this much closer
_TABLED = OWN_ONLY | keys("born live allergy height favourite like dislike")
_NAMED = re.compile(r"(?<=[\w,:.] )(?!I\b)[A-Z]|^(?!I\b|My |We |Our |The )[A-Z]|\b(?:called|named) ")


def nearest(asked: Search, known: Knowledge, embedder: Embedder) -> list[Fact]:
    """The one fact or saying that answers, if any is close enough."""
    question = asked.question
    names_nothing = not asked.wanted and not ((asked.name or asked.role) and question.form in ("when", "where"))
    if question.past or names_nothing or not reads(embedder, question.text):
        return []
    told = [*current(known.facts), *known.sayings]
    pool = [fact for fact in told if _is_about(asked, fact, known) and _could_answer(asked, fact)][-MOST_READ:]
    if not pool:
        return []
    wanted, *vectors = embedder([question.text, *(fact.text for fact in pool)])
    cosines = [float(vector @ wanted) for vector in vectors]
    close = [(cosine, fact) for cosine, fact in zip(cosines, pool, strict=True) if cosine >= _needed(asked, fact)]
    if not close:
        return []
    best, answer = max(close, key=lambda pair: pair[0])
    later = [
        fact for cosine, fact in close if cosine >= best - ALIKE and fact in known.sayings and tells_change(fact.text)
    ]
    return [later[-1] if later and answer in known.sayings else answer]


def since(found: Sequence[Fact], asked: Search, known: Knowledge) -> list[Fact]:
    """Later news of the same thing, which the rules could not read: "switched flour, I'm with Oakhollow now"."""
    if len(found) != 1 or asked.question.past or not (thing := _nouns(asked) & keys(found[0].text)):
        return []
    later = [one for one in known.sayings if one.at > found[0].at and tells_change(one.text)]
    return [one for one in later if thing <= keys(one.text) and _is_about(asked, one, known)][-1:]


def _is_about(asked: Search, fact: Fact, known: Knowledge) -> bool:
    if asked.is_about(fact) or (fact.subject.istitle() and keys(fact.subject) & asked.wanted):
        return True
    if not asked.role and not asked.name:  # "my car" is never my sister's, but "who supervises me?" is someone else
        return asked.question.form == "who" and bool(kin(fact.subject))
    theirs = (
        name for name, subject in known.people.names.items() if asked.is_about(Fact(0, "", subject, "", "", fact.at))
    )
    named = (keys(name) for name in (*theirs, asked.role))
    return fact.subject in (USER, "") and any(name and name <= keys(fact.text) for name in (*named, asked.name))


def _missing(asked: Search, fact: Fact) -> frozenset[str]:
    """The question's words that a text lacks. "Inspector" is as good as "inspection"."""
    lacking = asked.wanted - keys(fact.text) - cues_of(fact)
    return frozenset(key for key in lacking if len(key) < 5 or f" {key[:6]}" not in f" {fact.text.lower()}")


def _nouns(asked: Search) -> frozenset[str]:
    """The words that say which thing is meant, unlike "which race", "preparing" or "number"."""
    nouns = asked.wanted - asked.question.verbs - asked.question.sort - ASPECTS
    return frozenset(key for key in nouns if not kin(key))


def _could_answer(asked: Search, fact: Fact) -> bool:
    """Whether a text has the form of an answer, and is not plainly about some other thing of the same sort."""
    question, own, missing = asked.question, keys(fact.text), _missing(asked, fact)
    wants_name = question.form == "who" or keys("name") <= asked.wanted
    if not has_form(question, fact) or (question.form == "who" and not _NAMED.search(fact.text)):
        return False
    if own <= keys(question.text) or (fact.attribute == "name" and (question.form != "who" or fact.subject == USER)):
        return False
    if question.form == "amount" and question.sort & missing and "many" in question.text:  # cows are not ewes
        return False
    if wants_name and not _nouns(asked) - missing and not _NAMED.search(fact.text):
        return False
    # The tables know these words well: had the text told of them, the rules would have found it.
    if (missing - question.verbs - keys("name" * wants_name)) & _TABLED:
        return False
    other_kind = missing & KIND_NAMES and kinds(own) and not missing & kinds(own)
    return not (other_kind or kinds(missing) & kinds(own - asked.wanted) or _names_another(asked, fact, missing))


def _names_another(asked: Search, fact: Fact, missing: frozenset[str]) -> bool:
    """Whether the question pins down what the text lacks: "Tokyo", "5k", "my piano exam", "my car insurance"."""
    said, nouns = re.findall(r"[\w']+", asked.question.text), _nouns(asked)
    if any(keys(word) & missing for word in said[1:] if word[0].isupper() or word[0].isdigit()):
        return True
    lacks, has = nouns & missing, asked.wanted - asked.question.verbs - missing
    qualified = {key for a, b in pairwise(fact.text.split()) if keys(a) and a[-1].isalnum() for key in keys(b)}
    return any(
        (keys(a) & lacks and keys(b) & has & qualified) or (keys(a) & has and keys(b) & lacks and len(has) < 2)
        for a, b in pairwise(said)
    )


def _needed(asked: Search, fact: Fact) -> float:
    missing = _missing(asked, fact)
    if _nouns(asked) & missing:
        return NO_NOUNS if _nouns(asked) <= missing else SOME_NOUNS
    anchored = asked.wanted - missing or asked.name or asked.role or asked.question.mine
    return ALL_NOUNS if anchored else NO_WORDS
