"""Whom a phrase is about: the user, "my sister Priya", "her dog", or a name heard before."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from memory.extraction.vocabulary import DETAILS, EVENTS, GROUPS, MEN, ONE_OF, PETS, RELATIONS, WHICH_ONE, WOMEN, words
from memory.language.words import STOP_WORDS
from memory.records import Fact

USER = "user"
PRONOUNS = words("he she they it his her their its him them")


@dataclass(frozen=True)
class Phrase:
    """A noun phrase. "My older sister Priya's car" has the role "older sister", the name "Priya", the thing "car"."""

    role: str = ""
    name: str = ""
    thing: str = ""
    said: str = ""  # the words for the person: "older sister Priya"


def relation(word: str) -> str:
    word = word.lower().strip(",")
    return RELATIONS.get(word) or RELATIONS.get(word.removesuffix("s"), "")


def read_phrase(text: str) -> Phrase:
    """Read the words that follow "my" or "a"."""
    roles: list[str] = []
    name = ""
    segments = re.split(r"(?:'s|(?<=s)') ", text)
    for number, segment in enumerate(segments):
        said = segment.replace(",", "").split()
        at = max((n for n, word in enumerate(said) if relation(word) and not (n and word.istitle())), default=None)
        if at is None or (said[at + 1 :] and not could_be_name(" ".join(said[at + 1 :]))):
            return Phrase("'s ".join(roles), name, "'s ".join(segments[number:]), "'s ".join(segments[:number]))
        which = [WHICH_ONE[word.lower()] for word in said[:at] if word.lower() in WHICH_ONE]
        roles.append(" ".join([*which, relation(said[at])]))
        name = " ".join(said[at + 1 :])
    return Phrase("'s ".join(roles), name, "", text)


def could_be_name(text: str) -> bool:
    said = text.split()
    if (
        not 0 < len(said) <= 4
        or "'s " in text
        or not all(re.fullmatch(r"[^\W\d][^\s\d,:;\[\]]*", word) for word in said)
    ):
        return False
    if all(word[0].isupper() for word in (said[0], said[-1])):
        return said[0].lower() not in STOP_WORDS - {"will", "may"}
    return len(said) <= 2 and not any(w in STOP_WORDS or w in EVENTS or w in DETAILS for w in text.lower().split())


def split_list(text: str) -> list[str]:
    return [item for item in re.split(r",? (?:and|&|or|nor) |, ", text) if item]


def kin(subject: str) -> str:
    """The relation in a subject or role: "dog" for "sister's dog" and for "dog Rex"."""
    return next((word for word in reversed(subject.split()) if word in RELATIONS), "")


def fits(role: str, subject: str) -> bool:
    """Whether a role could mean this subject: "pet" fits "dog Rex", and "older sister" fits "sister"."""
    (owner, _, asked), (its_owner, _, its) = role.rpartition("'s "), subject.rpartition("'s ")
    wanted, found = kin(asked), kin(its)
    which, its_which = ({word for word in side.split() if word in WHICH_ONE} for side in (asked, its))
    related = (
        wanted == found
        or found in GROUPS.get(wanted, ())
        or (found in ("partner", "parent") and wanted in GROUPS[found])
    )
    same_one = which == its_which or not (which or "ex" in its_which) or not (its_which or which & {"ex", "other"})
    return bool(found) and related and same_one and kin(owner) == kin(its_owner)


def suits(pronoun: str, subject: str) -> bool:
    """Whether a pronoun could point to this subject."""
    if subject == USER:
        return False
    if pronoun in ("it", "its"):
        return kin(subject) in PETS
    return kin(subject) not in {"he": WOMEN, "his": WOMEN, "him": WOMEN, "she": MEN, "her": MEN}.get(pronoun, ())


class People:
    """Who is who among a user's facts. The first sister is the subject "sister", a second is "sister Bea"."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self.subjects: dict[str, None] = {}  # in the order given
        self.names: dict[str, str] = {}
        for fact in facts:
            self.subjects[fact.subject] = None
            if fact.attribute == "name":
                names = split_list(fact.value)
                for name in names:
                    subject = fact.subject if len(names) == 1 else f"{fact.subject} {name.title()}"
                    self.names.setdefault(name.lower(), subject)
                    self.names.setdefault(name.lower().split(" ")[0], subject)

    def called(self, name: str) -> str:
        """The subject who has this name, or "" for a stranger."""
        return self.names.get(name.lower()) or (name.title() if name.title() in self.subjects else "")

    def subject(self, role: str, name: str = "", another: bool = False) -> str:
        """The subject to keep a fact under. `another` says that a new name means a new person."""
        known = self.called(name) if name else ""
        if known and fits(role, known):
            return known
        fitting = [
            subject for subject in self.subjects if fits(role, subject) and kin(subject) not in ("family", "parent")
        ]
        if role not in fitting and len(fitting) == 1 and not (name and another):
            return fitting[0]
        taken = any(subject.startswith(role) for subject in self.names.values())
        if name and another and taken and kin(role) not in ONE_OF:
            return f"{role} {split_list(name)[0].title()}"
        return role
