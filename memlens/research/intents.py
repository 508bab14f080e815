"""What each clause of a message wants: the `research` head's label, weighed against the talk so far."""

from collections.abc import Sequence
from dataclasses import replace

from memlens.research.focus import Focus
from memlens.research.phrases import (
    SUBJECTS,
    Clause,
    Phrase,
    clauses_of,
    familiar,
    having,
)
from memory.language import Reading

_GOING_ON = ("weather", "onward", "same")


def labelled(reading: Reading, focus: Focus) -> tuple[list[Clause], list[str]]:
    """The message's clauses, and a label of `training/heads/research.txt` for each."""
    clauses = clauses_of(reading)
    if focus.after == "where" and len(clauses) == 1 and _is_bare_name(clauses[0]):
        return [Clause(clauses[0].sentence, (Phrase(clauses[0].sentence.text.rstrip("?"), "place"),))], ["same"]
    labels = [_label(clause, focus) for clause in clauses]
    pairs = list(zip(clauses, labels, strict=True))
    if any(clause.asks and label not in ("talk", "afresh") for clause, label in pairs):
        # Beside a question, "packing a bag" is no search of its own.
        labels = ["talk" if label == "search" and not clause.asks else label for clause, label in pairs]
    return clauses, labels


def _label(clause: Clause, focus: Focus) -> str:
    wants, act = _placed(clause, focus).wants(focus.after), clause.sentence.act
    if act.chance("withholds", "forgets") > 0.8 and not clause.sentence.text.endswith("?"):
        return "talk"
    if (
        focus.after == "weather"
        and act.chance("tells") > 0.8
        and clause.sentence.topic.chance("name", "nickname") > 0.8
    ):
        return "talk"  # "call me Bea" names no town
    brief = len(clause.core) < 4 and not clause.asks and focus.after != "where"
    if brief and act.chance("hello", "thanks", "bye", "yes") > 0.6 and wants.label in ("same", "search"):
        return "talk"
    enough = 0.1 if having(clause.core, "time") else 0.4
    if focus.after in ("weather", "where") and wants.label == "search" and wants.chance(*_GOING_ON) > enough:
        return "same"
    if wants.label == "onward":  # "check Intel" is no more about the weather than "what about Intel?"
        others = having(clause.core, "thing", "person")
        return "same" if others and not any(map(focus.may_be_place, others)) else "weather"
    if act.chance("recalls") > 0.9 and wants.label == "search" and {"my", "i"} & {p.word for p in clause.core}:
        return "self" if wants.sure < 0.9 else "search"
    return wants.label if clause.core or wants.label not in ("search", "same", "compare") else "talk"


def _placed(clause: Clause, focus: Focus) -> Clause:
    """In talk of the weather, a name that may be a place is shown to the head as one."""
    names = having(clause.core, "thing", "person") if focus.after in ("weather", "where") else []
    if not (doubtful := [name for name in names if focus.may_be_place(name)]):
        return clause
    return Clause(clause.sentence, tuple(replace(p, role="place") if p in doubtful else p for p in clause.phrases))


def _is_bare_name(clause: Clause) -> bool:
    """Asked which town, a word or two that are no courtesy name one, even "Hope"."""
    plain = not having(clause.phrases, "time", *SUBJECTS) and len(clause.phrases) < 3
    return plain and clause.sentence.act.label in ("keyword", "foreign") and clause.wants("where").label != "retry"


def is_english(clauses: Sequence[Clause]) -> bool:
    """Keywords can pass for another language, and a name such as "São Paulo" is in none."""
    tokens = [token for clause in clauses for token in clause.sentence.tokens if token.is_word]
    if any(letter >= "\u0370" for token in tokens for letter in token.word):
        return False
    enough = 0.6 if all(token.text.isascii() for token in tokens) else 0.75
    named = len(tokens) < 4 and any(having(clause.core, "place") for clause in clauses)
    names = {phrase.text for clause in clauses for phrase in having(clause.core, "thing") if phrase.text.isascii()}
    return named or sum(familiar(token) or token.text in names for token in tokens) > enough * len(tokens)
