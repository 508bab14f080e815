"""The built-in summary: one short note a line, in the words that were used.

The user's facts and standing requests are kept as plain lines. Decisions, and other names and numbers, are kept behind
a label that says where they came from. Small talk leaves nothing.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from memory.extraction.clauses import Clause, clauses, sentences
from memory.extraction.forms import LISTED
from memory.extraction.keys import DAY
from memory.extraction.reader import Reader, leans_back
from memory.extraction.wordings import is_standing_request
from memory.language.english import clipped
from memory.language.words import STOP_WORDS, terms
from memory.records import FORGOTTEN, Message
from memory.tokens import estimate_tokens

SAID, ASKED, REPLY = "Said: ", "Asked: ", "Reply: "
LABELS = (ASKED, REPLY, SAID)  # in the order that they are dropped when room runs out
LONGEST_NOTE = 140  # characters
SHARE = 0.2  # of a reply's tokens, that its notes may take after the first
MOST_NOTES = 4  # from one message, beside its facts
MOST_READ = 200  # messages in one go

_OUTRANKS = re.compile(r"name is|call me|always|never|from now on|decided|remember", re.I)
_WORD = re.compile(r"\w+")
_DETAIL = re.compile(r"(?<=[a-z,] )(?!I\b)[A-Z]\w+|\b\w*\d\w*")
_DECISION = re.compile(
    r"\b(?:decided?|decision|agreed|chose|settled on|go(?:ing)? with|let us (?:use|go|pick|take|book|meet|do)"
    r"|(?:I|we) will (?:use|take|pick|book|go|meet)|must|deadline|budget)\b",
    re.I,
)


def extended(summary: str, messages: Sequence[Message], tokens: int) -> str:
    notes = [line for line in summary.splitlines() if line.strip()]
    reader: Reader | None = None  # of the notes, made when a message first needs one
    reply = ""
    for message in _worth_reading(messages):
        if message.role == "user":
            said = clauses(message.text)
            if any(clause.mood == "statement" for clause in said):
                reader = reader or _reader_of(notes, said if len(messages) <= 2 else [])
                reader.hear(reply)
                claims, outdated = reader.take(said), {fact.text for fact in reader.replaced}
                notes = [note for note in notes if note not in outdated] + [claim.text for claim in claims]
                said, reader.replaced = reader.passed_over, []
            candidates = [_note_of(clause) for clause in said if clause.mood != "supposition"]
        else:
            reply = message.text
            candidates = [REPLY + text.strip("•. ") for text in sentences(reply) if not text.endswith("?")]
        notes += _with_news(candidates, notes, estimate_tokens(message.text) * SHARE)
    return "\n".join(_fit(notes, tokens))


def users_words(summary: str) -> Iterator[str]:
    """What a summary quotes the user as stating, without the questions and the replies."""
    return (line.removeprefix(SAID) for line in summary.splitlines() if not line.startswith((ASKED, REPLY)))


def _worth_reading(messages: Sequence[Message]) -> list[Message]:
    """Of an imported backlog, the summary has room only for the latest part and for what would outrank it."""
    older = (m for m in messages[:-MOST_READ] if m.role == "user" and _OUTRANKS.search(m.text))
    return [*islice(older, MOST_READ // 4), *messages[-MOST_READ:]]


def _reader_of(notes: list[str], only: list[Clause]) -> Reader:
    """A reader that knows the notes or, given the `only` message that it will read, those that it could touch."""
    facts = [note for note in notes if not note.startswith(LABELS)]
    if only and not leans_back(only):
        # Reading a note costs as much as reading a message, and one more liking can clash only with its own thing.
        claims = Reader().take(only)
        if all(claim.attribute in LISTED for claim in claims):
            values = [word[:3] for claim in claims for word in terms(claim.value)[:1]]
            facts = [note for note in facts if any(value in note.lower() for value in values)]
    reader = Reader()
    for note in facts:
        reader.assume(note)
    return reader


def _note_of(clause: Clause) -> str:
    if clause.mood == "statement":
        return SAID + clause.text
    return ASKED + " ".join(word for word in clause.text.split() if word.lower() not in STOP_WORDS)


def _details(note: str) -> set[str]:
    """The names, numbers and days in a note or, where it records a decision, all of its words."""
    if note.startswith(SAID) and _DECISION.search(note):
        return set(_WORD.findall(note.removeprefix(SAID).lower())) - STOP_WORDS
    found = _DETAIL.findall(note)
    if not found and note.startswith(SAID):
        found = [word for day in DAY.findall(note) for word in day.split()]
    return {word.lower() for word in found}


def _with_news(candidates: list[str], notes: list[str], allowance: float) -> list[str]:
    """The candidates that bring a detail which the notes lack, as many as the allowance pays for."""
    chosen: list[str] = []
    held = set(_WORD.findall(" ".join(notes).lower()))
    for text in candidates[:60]:
        note = clipped(text, LONGEST_NOTE)
        affordable = not chosen or note.startswith(SAID) or estimate_tokens("".join(chosen) + note) <= allowance
        if affordable and FORGOTTEN not in note and not _details(note) <= held:
            chosen.append(note)
            held.update(_WORD.findall(note.lower()))
    return chosen[:MOST_NOTES]


def _worth(note: str) -> int:
    if note.startswith((ASKED, REPLY)):
        return int(note.startswith(REPLY))
    if note.startswith("My name is"):
        return 5
    if note.startswith(SAID):
        return 4 if _DECISION.search(note) else 2
    return 4 if is_standing_request(note) or _DECISION.search(note) else 3


def _fit(notes: list[str], tokens: int) -> list[str]:
    """As many notes as fit, in their order: the worthiest are chosen first, and the newest among equals."""
    if estimate_tokens("\n".join(notes)) <= tokens:
        return notes
    costs = [estimate_tokens(note + "\n") for note in notes]
    # The user's statements outrank all else, so while they fit together there is no need to weigh them.
    kept = {place for place, note in enumerate(notes) if not note.startswith((ASKED, REPLY))}
    if sum(costs[place] for place in kept) > tokens:
        kept = set()
    tokens -= sum(costs[place] for place in kept)
    for place in sorted(set(range(len(notes))) - kept, key=lambda place: (_worth(notes[place]), place), reverse=True):
        if costs[place] <= tokens:
            kept.add(place)
            tokens -= costs[place]
    return [note for place, note in enumerate(notes) if place in kept]
