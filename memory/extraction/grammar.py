"""A clause as subject, verb and complement."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from memory.extraction.clauses import is_verb
from memory.extraction.people import relation
from memory.extraction.vocabulary import ADVERBS, AUXILIARIES, EVENTS, SUBJECTS, VERBS, words
from memory.language.words import STOP_WORDS, stem

Tense = Literal["present", "past", "perfect", "ongoing", "future", "former"]

_BE = words("am is are was were be been")
_DETERMINERS = words("my our his her their its the")
_NEGATIONS = words("not never no longer")
_PAST = words("""
    was were had did went got bought sold left lost grew became began broke came drove ate drank flew gave kept made
    met paid ran rode saw slept spoke swam took taught told woke wore won wrote quit built chose found put laid thought
    felt said knew heard forgot meant spent fell sent
""")
_NOT_VERBS = words("morning evening nothing something anything everything king")


@dataclass(frozen=True)
class Predicate:
    """What is said of a subject."""

    head: str  # as typed, through the verb: "do not really like"
    verb: str  # its base form: "like"
    rest: str  # the complement: "olives"
    tense: Tense = "present"
    negated: bool = False

    def says(self, *adverbs: str) -> bool:
        return not set(adverbs).isdisjoint(self.head.lower().split())


def split_subject(text: str) -> tuple[str, str]:
    """The words before the verb, and the rest. The subject is empty where there is no verb to be found."""
    said = text.split()
    if not said or said[0].lower() in SUBJECTS:
        return " ".join(said[:1]), " ".join(said[1:])
    first = 2 if said[0].lower() in _DETERMINERS else 1
    places = [n for n in range(first, min(len(said), 9)) if not said[n - 1].endswith("'s") or said[n] in _BE]
    # Most verbs can be nouns too ("my work address is"), so the surer signs are tried first.
    for sign in (_follows_person, _is_auxiliary, _is_inflected):
        for n in places:
            if sign(said, n):
                while n > first and said[n - 1].lower() in ADVERBS | _NEGATIONS:
                    n -= 1
                return " ".join(said[:n]).rstrip(","), " ".join(said[n:])
    return "", text


def _is_auxiliary(said: list[str], n: int) -> bool:
    return said[n] in AUXILIARIES or (said[n].lower() in AUXILIARIES and said[n].isupper())


def _is_inflected(said: list[str], n: int) -> bool:
    return is_verb(said[n]) and (said[n].endswith(("s", "ed")) or said[n] in _PAST)


def _follows_person(said: list[str], n: int) -> bool:
    """After a person, any word with a verb's ending is one: "my brother keeps bees", "my parents live in Goa"."""
    before = [word for word in said[:n] if word.lower() not in ADVERBS | _NEGATIONS]
    if not before or any(word in AUXILIARIES for word in before) or not said[n].islower() or said[n] in STOP_WORDS:
        return False
    person = before[-1]
    if person == "I" or (relation(person) and person.endswith(("s", "children"))):
        return is_verb(said[n]) and said[n + 1 : n + 2] not in (["is"], ["are"])
    named = person.istitle() or (len(before) > 1 and bool(relation(before[-2])))
    inflected = (said[n].endswith(("s", "ed")) and not said[n].endswith("'s")) or said[n] in _PAST
    noun = relation(said[n]) or said[n].removesuffix("s") in EVENTS or any(map(_BE.__contains__, said[n + 1 : n + 2]))
    if not is_verb(said[n]) and any(map(is_verb, said[n + 1 : n + 2])):
        return False  # a name in lower case: "my friend james likes"
    return bool(relation(person) or named) and inflected and not noun


def is_past(word: str) -> bool:
    return word in _PAST or (word.endswith("ed") and is_verb(word) and not word.endswith("eed"))


def base_form(word: str) -> str:
    word = word.lower()
    if word in _BE:
        return "be"
    if word in ("has", "had", "having"):
        return "have"
    unknown = re.sub("i$", "y", stem(word)) if word.endswith(("ed", "ing", "es")) else re.sub("(?<!s)s$", "", word)
    return VERBS.get(stem(word)) or {"left": "leave", "woke": "wake", "did": "do", "does": "do"}.get(word, unknown)


def read_predicate(text: str) -> Predicate | None:
    """Step over auxiliaries, adverbs and negations to the main verb."""
    said = text.split()
    low = [word.lower().rstrip(",:") for word in said]
    tense: Tense = "present"
    negated = False
    n = 0
    while n < len(said):
        word = low[n]
        following = next((w for w in low[n + 1 :] if w not in ADVERBS and w not in _NEGATIONS), "")
        if word in _NEGATIONS:
            negated = True
        elif low[n : n + 2] == ["used", "to"] or (low[n : n + 2] == ["going", "to"] and _leads_to_verb(low[n + 2 :])):
            tense = "former" if word == "used" else "future"
            n += 1
        elif word in _BE and n + 2 == len(said) and said[-1].istitle():  # "is Beijing" only looks like "is reading"
            break
        elif helped := _auxiliary(word, following, low[n + 1 :], tense):
            tense = helped
        elif word not in ADVERBS and not (word.endswith("ly") and len(word) > 5 and following):
            break
        n += 1
    else:
        return None
    if not low[n].replace("-", "").isalpha():
        return None
    if tense == "present" and (low[n] in _PAST or (low[n].endswith("ed") and not low[n].endswith("eed"))):
        tense = "past"
    verb, end = base_form(low[n]), n + 1
    while verb in ("be", "have") and end < len(said) and (low[end] in ADVERBS or low[end] in _NEGATIONS):
        negated |= low[end] in _NEGATIONS
        end += 1
    return _without_anymore(Predicate(" ".join(said[:end]), verb, " ".join(said[end:]), tense, negated))


def _leads_to_verb(following: list[str]) -> bool:
    return len(following) > 1 and (following[0] == "be" or is_verb(following[0]))


def _auxiliary(word: str, following: str, rest: list[str], tense: Tense) -> Tense | None:
    """The tense that this word gives as an auxiliary; None if it is the main verb."""
    if word in ("will", "can", "must"):
        return "future" if word == "will" else tense
    if word in ("do", "does", "did") and (rest[:1] == ["not"] or (is_verb(following) and len(rest) > 1)):
        return "past" if word == "did" else tense
    participle = (
        following in _PAST
        or following in ("been", "gone", "become", "given", "written", "taken")
        or following.endswith("ed")
    )
    if (
        word in ("have", "has")
        and participle
        and (is_verb(following) or following == "left" or rest[1:2] in (["to"], ["it"]))
    ):
        return "perfect"
    if word in _BE and following.endswith("ing") and len(following) > 4 and following not in _NOT_VERBS:
        return "past" if word in ("was", "were") else "future" if tense == "future" else "ongoing"
    return None


def _without_anymore(predicate: Predicate) -> Predicate:
    """Read "no longer" and "not ... any more" as one tense: what was so, and is not."""
    rest = re.sub(r" ?\bany ?(?:more|longer)$", "", predicate.rest, flags=re.I)
    if predicate.negated and (rest != predicate.rest or predicate.says("longer")):
        return replace(predicate, rest=rest, tense="former")
    return predicate
