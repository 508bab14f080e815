"""The built-in extractor. A fact is the user's own clause; its subject, attribute and value are labels on it."""

from collections.abc import Sequence
from dataclasses import replace

from memory.extraction.changes import corrected, is_repeat, is_single, outdated
from memory.extraction.labels import attribute, likely_topic, own_words, subject
from memory.language import USER, Embedder, Reading, Sentence, off_the_record, read, read_whole, secrets, topics
from memory.records import Background, Claim, Fact, Message

__all__ = ["as_claim", "claims_in", "extract_facts", "likely_topic", "statements"]

LONGEST = 400  # characters of a fact that nobody asked to have kept


def extract_facts(message: str, background: Background) -> list[Claim]:
    """What is new and worth keeping in a user's message."""
    reading = getattr(background, "reading", None) or read(message)
    if reading.text != message:
        reading = read(message, reading.embedder)
    if not statements(reading) and not reading.doing("keyword"):
        return []  # before the background is read from the store
    return claims_in(reading, background.facts, background.messages)


def statements(reading: Reading) -> list[Sentence]:
    """The clauses that tell something lasting, and may be kept."""
    if reading.doing("keeps"):
        told = reading.doing("tells", "keyword", "foreign")
    else:
        told = [s for s in reading.doing("tells") if s.about.label != "nobody" and s.standing.label != "passing"]
    told = [s for s in told if len(s.text) <= LONGEST] + [reading.note] * bool(reading.note)  # type: ignore[list-item]
    if not told or off_the_record(reading):
        return []
    private = secrets(reading)
    return [s for s in told if not any(word in s.text for word in (*private, "[not saved]", "[forgotten]"))]


def claims_in(reading: Reading, facts: Sequence[Fact], before: Sequence[Message] = ()) -> list[Claim]:
    """The news in a reading, given the current facts, newest first, and the exchange before it."""
    claims: list[Claim] = []
    for sentence in statements(reading):
        if sentence.topic.label == "same" and sentence is not reading.note:
            claims += corrected(sentence, facts, before)
            continue
        whom = subject(sentence, [*reversed(claims), *facts])
        theirs = [fact for fact in facts if (fact.subject == USER) == (whom == USER)]
        ended = outdated(sentence, whom, theirs, reading.embedder)
        if ended or not is_repeat(sentence, whom, theirs, reading.embedder):
            claims.append(replace(_claim(sentence, whom), replaces=tuple(fact.id for fact in ended)))
    kinds = [(claim.subject, claim.attribute) for claim in claims]
    # What one message says holds together: "I live in Ohio, I'm in Dayton".
    claims = [replace(c, single=c.single and kinds.count((c.subject, c.attribute)) == 1) for c in claims]
    return claims or _bare_answer(reading, before)


def as_claim(text: str, facts: Sequence[Fact] = (), embedder: Embedder | None = None) -> Claim:
    """A sentence that is added by hand: kept as typed, with such labels as can be read."""
    sentence = read_whole(text, embedder)
    if sentence is None or sentence.act.label == "foreign" or len(read(text, embedder).doing("tells")) > 1:
        return Claim(text)
    return replace(_claim(sentence, subject(sentence, facts)), text=text)


def _claim(sentence: Sentence, whom: str) -> Claim:
    if sentence.act.label == "foreign":
        return Claim(sentence.text)
    return Claim(own_words(sentence), whom, attribute(sentence), sentence.value, is_single(sentence, whom))


def _bare_answer(reading: Reading, before: Sequence[Message]) -> list[Claim]:
    """ "Tariq", after "What is your name?". The question is kept with it, as the answer alone says nothing."""
    if len(reading.sentences) != 1 or not reading.doing("keyword") or not before or before[-1].role != "assistant":
        return []
    asked = read(before[-1].text[-200:], reading.embedder).sentences[-1:]
    for question in asked:
        topic, answer = question.topic, reading.sentences[0].text
        if question.text.endswith("?") and topic.sure > 0.8 and topics().get(topic.label) == "single":
            return [Claim(f"{question.text} {answer}", USER, topic.label, answer)]
    return []
