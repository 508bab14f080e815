"""The built-in summary: one short note a line, in the words that were used.

The user's facts and standing requests are kept as plain lines. Decisions, and other names and numbers, are kept behind
a label that says where they came from. Small talk leaves nothing.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from memory.extraction import claims_in, statements
from memory.language import (
    SMALL_TALK,
    STOP_WORDS,
    USER,
    Reading,
    Sentence,
    Token,
    cached,
    clipped,
    kind,
    read,
    read_whole,
    split,
    tokenize,
)
from memory.records import FORGOTTEN, Fact, Message
from memory.tokens import estimate_tokens

SAID, ASKED, REPLY, TOOL = "Said: ", "Asked: ", "Reply: ", "Tool: "
_LABELS = {ASKED: 0, REPLY: 1, TOOL: 1, SAID: 2}  # with what such a note is worth
_LABELLED = tuple(_LABELS)
LONGEST_NOTE = 140  # characters
SHARE = 0.2  # of a reply's tokens, that its notes may take after the first
MOST_NOTES = 4  # from one message, beside its facts
MOST_READ = 200  # messages in one go
_FIGURES = ("<number>", "<figure>", "<weekday>")
_WORTH = {"name": 5, "request": 4, "decision": 4}  # any other fact has 3


def summarize(summary: str, messages: Sequence[Message], tokens: int) -> str:
    """The summary so far, extended by what matters in these messages, in no more than `tokens`."""
    notes = [line for line in summary.splitlines() if line.strip()]
    room = _room(notes, tokens)
    for message in _worth_reading(messages):
        if message.role == "user":
            reading = read(message.text)
            if told := statements(reading):
                notes = _with_facts(notes, reading, message)
                room = _room(notes, tokens)
            others = _asides(reading, told, room)
        else:
            label = TOOL if message.role == "tool" else REPLY
            replies = (
                _note(label + text.strip("•. ")) for text in split(message.text[:4000]) if not text.endswith("?")
            )
            others = [note for note in replies if _cost(note) <= room]
        notes += _with_news(others, notes, estimate_tokens(message.text) * SHARE)
    return "\n".join(_fit(notes, tokens))


def users_words(summary: str) -> Iterator[str]:
    """What a summary quotes the user as stating, without the questions and the replies."""
    return (line.removeprefix(SAID) for line in summary.splitlines() if not line.startswith((ASKED, REPLY, TOOL)))


def _worth_reading(messages: Sequence[Message]) -> list[Message]:
    """Of a backlog, the summary has room only for its start, where people say who they are, and its latest part."""
    start = islice((m for m in messages[:-MOST_READ] if m.role == "user"), MOST_READ // 10)
    return [*start, *messages[-MOST_READ:]]


def _room(notes: list[str], tokens: int) -> int:
    """What the facts leave. They come first, so any other note that is longer than this need not be looked into."""
    return tokens - sum([_cost(note) for note in notes if not note.startswith(_LABELLED)])


@cached(4000)
def _cost(note: str) -> int:
    return estimate_tokens(note + "\n")


def _note(text: str) -> str:
    return clipped(" ".join(text.split()), LONGEST_NOTE)


def _asides(reading: Reading, told: list[Sentence], room: int) -> list[str]:
    """The notes that a user's message could leave beside its facts."""
    found = []
    for s in reading.sentences:
        if s not in told and s.act.label not in SMALL_TALK and not s.quoted:
            note = _note(SAID + s.own_words if s.act.label in ("tells", "keyword") else ASKED + _gist(s.text))
            if _cost(note) <= room and s.about.label != "nobody":
                found.append(note)
    return found


def _with_facts(notes: list[str], reading: Reading, message: Message) -> list[str]:
    """The notes with this message's facts in place of those that they outdate."""
    plain = [(n, note) for n, note in enumerate(notes, 1) if not note.startswith(_LABELLED)]
    claims = claims_in(reading, [Fact(n, note, *_labels(note), "", message.at) for n, note in reversed(plain)])
    outdated = {n for claim in claims if claim.subject == USER for n in claim.replaces}
    kept = [note for n, note in enumerate(notes, 1) if n not in outdated]
    return kept + [" ".join(claim.text.split()) for claim in claims if claim.text not in kept]


@cached(2000)
def _labels(note: str) -> tuple[str, str]:
    """A note's subject and topic."""
    sentence = read_whole(note)
    return (USER if sentence.about.label == "user" else "someone", sentence.topic.label) if sentence else ("", "")


def _gist(text: str) -> str:
    return " ".join(word for word in text.rstrip("?").split() if word.lower() not in STOP_WORDS)


@cached(2000)
def _tokens(note: str) -> tuple[Token, ...]:
    return tuple(tokenize(note))


@cached(2000)
def _words(note: str) -> frozenset[str]:
    return frozenset(token.word for token in _tokens(note))


def _details(note: str) -> set[str]:
    """The names, numbers and days in a note, after its label. Its first word has a capital in any case."""
    return {
        token.word
        for place, token in enumerate(_tokens(note)[2:])
        if token.word not in STOP_WORDS and (kind(token) in _FIGURES or (place and token.text[0].isupper()))
    }


def _with_news(candidates: list[str], notes: list[str], allowance: float) -> list[str]:
    """The candidates that bring a detail which the notes lack, as many as the allowance pays for."""
    chosen: list[str] = []
    for note in candidates[:60]:
        affordable = not chosen or note.startswith(SAID) or estimate_tokens("".join(chosen) + note) <= allowance
        if affordable and FORGOTTEN not in note and _details(note).difference(*map(_words, notes + chosen)):
            chosen.append(note)
    return chosen[:MOST_NOTES]


@cached(2000)
def _worth(note: str) -> int:
    for label, worth in _LABELS.items():
        if note.startswith(label):
            return worth
    whom, topic = _labels(note)
    return _WORTH.get(topic, 3) if whom == USER else 3


def _fit(notes: list[str], tokens: int) -> list[str]:
    """As many notes as fit, in their order: the worthiest are chosen first, and the newest among equals."""
    if estimate_tokens("\n".join(notes)) <= tokens:
        return notes
    kept = set()
    for place in sorted(range(len(notes)), key=lambda place: (_worth(notes[place]), place), reverse=True):
        if (cost := _cost(notes[place])) <= tokens:
            kept.add(place)
            tokens -= cost
    return [note for place, note in enumerate(notes) if place in kept]
