"""Facts said back to the user: "I live in Leeds" becomes "You live in Leeds"."""

import re
from collections.abc import Sequence

from memory import Claim, Fact
from memory.extraction.people import USER, kin
from memory.language import listing

MOST_IN_A_ROW = 3  # sentences; more are set out as a list

_YOU = {
    "i am": "you are", "i was": "you were", "i wasn't": "you weren't", "i'm": "you're", "i": "you", "we": "you",
    "me": "you", "us": "you", "my": "your", "our": "your", "mine": "yours", "ours": "yours", "myself": "yourself",
}  # fmt: skip
_FIRST_PERSON = re.compile(rf"(?<![\w@./-])(?!(?-i:US))(?:{'|'.join(_YOU)})(?![\w@/-]|\.\w)", re.I)


def to_user(fact: Fact | Claim) -> str:
    """A fact as a clause in the second person. A free note is quoted, as its "I" and "you" cannot be trusted."""
    text = fact.text.rstrip(". ")
    if fact.attribute == "request":
        return f"you asked me: “{text}”"
    if not fact.attribute and not re.fullmatch(r"(?:I|my|we|our) [^.!?]*", text, re.I):
        return f"you told me: “{text}”"
    if fact.attribute == "name" and fact.value.islower():
        text = text.replace(fact.value, fact.value.title().replace(" And ", " and "))
    # A title keeps its words: "My Neighbour Totoro", "Stand by Me".
    said = _FIRST_PERSON.sub(lambda word: word[0] if _in_title(word) else _YOU[word[0].lower()], text)
    return re.sub(r"^The\b", "the", said)


def _in_title(word: re.Match[str]) -> bool:
    return word.start() > 0 and word[0].istitle() and not word[0].startswith("I")


def with_name(clause: str, fact: Fact, names: dict[str, str]) -> str:
    """Say which sister is meant: "your sister Priya lives in Delhi"."""
    name = names.get(fact.subject, "")
    if not name or fact.subject == USER or " and " in name or name.lower() in clause.lower() or not kin(fact.subject):
        return clause
    return re.sub(rf"^your (?:\w+ )?{kin(fact.subject)}\b", lambda found: f"{found[0]} {name}", clause)


def merged(facts: Sequence[Fact | Claim], clauses: Sequence[str]) -> list[str]:
    """Clauses that differ only in their value, as one: "you like jazz and hiking"."""
    groups: dict[tuple[str, str], list[str]] = {}
    for fact, clause in zip(facts, clauses, strict=True):
        short = bool(fact.value) and len(fact.value.split()) <= 3 and clause.endswith(f" {fact.value}")
        start = clause.removesuffix(fact.value) if short else clause
        values = groups.setdefault((start, fact.attribute if short else ""), [])
        values += [fact.value] * (short and fact.value not in values)
    return [start + listing(values) if values else start for (start, _), values in groups.items()]


def capitalised(clause: str) -> str:
    return clause[:1].upper() + clause[1:]


def prose(clauses: Sequence[str]) -> str:
    if len(clauses) > MOST_IN_A_ROW:
        return bullets(clauses)
    return " ".join(f"{capitalised(clause)}." for clause in clauses)


def bullets(clauses: Sequence[str]) -> str:
    return "\n".join(f"• {capitalised(clause)}" for clause in clauses)
