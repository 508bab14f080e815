"""The built-in extractor. A fact is the user's own clause; its subject, attribute and value are labels on it."""

from collections.abc import Sequence
from dataclasses import replace

from memory.extraction.changes import corrected, is_repeat, is_single, is_switch, outdated
from memory.extraction.labels import attribute, filed_under, subject
from memory.language import (
    NOT_SAVED,
    USER,
    Embedder,
    Reading,
    Sentence,
    off_the_record,
    read,
    read_whole,
    secrets,
    terms,
    topics,
)
from memory.records import FORGOTTEN, Background, Claim, Fact, Message

__all__ = ["as_claim", "claims_in", "extract_facts", "filed_under", "statements"]

LONGEST = 400  # characters of a fact that nobody asked to have kept


def extract_facts(message: str, background: Background) -> list[Claim]:
    """What is new and worth keeping in a user's message."""
    reading = getattr(background, "reading", None) or read(message)
    if reading.text != message:
        reading = read(message, reading.embedder)
    if not statements(reading) and not _is_bare(reading):
        return []  # before the background is read from the store
    return claims_in(reading, background.facts, background.messages)


def statements(reading: Reading) -> list[Sentence]:
    """The clauses that tell something lasting, and may be kept."""
    if reading.doing("keeps"):
        told = reading.doing("tells", "keyword", "foreign")
    else:
        told = [sentence for sentence in reading.doing("tells") if _lasts(sentence)]
    told = [s for s in told if len(s.text) <= LONGEST] + ([reading.note] if reading.note else [])
    if not told or off_the_record(reading):
        return []
    private = secrets(reading)
    return [s for s in told if not any(word in s.text for word in (*private, NOT_SAVED, FORGOTTEN))]


def _lasts(sentence: Sentence) -> bool:
    if sentence.act.sure < 0.5 or sentence.about.label == "nobody" or sentence.standing.label == "passing":
        return False
    if sentence.start and sentence.tokens[0].word == "not" and len(sentence.tokens) <= 3:  # "I'm Ann, not Anna"
        return False
    topic = sentence.topic
    plain = sentence.vector is None or sentence.feeling.label != "none"  # "I hate Zorbix" needs no topic
    if sentence.personal or sentence.about.label == "other":
        return topic.chance("none") < 0.5 and (topic.sure > 0.15 or plain)
    return topic.label != "none" and topic.sure > (0.5 if len(sentence.tokens) < 10 else 0.8)  # it names nobody


def claims_in(reading: Reading, facts: Sequence[Fact], before: Sequence[Message] = ()) -> list[Claim]:
    """The news in a reading, given the current facts, newest first, and the exchange before it."""
    claims: list[Claim] = []
    for sentence in statements(reading):
        if sentence.topic.label == "same" and sentence is not reading.note:
            claims += [_following(sentence, claims[-1])] if claims else corrected(sentence, facts, before)
            continue
        known: list[Fact | Claim] = [*reversed(claims), *facts]
        if whole := _with_what_it_points_to(sentence, reading):
            claim = _claim(whole, subject(sentence, known) or USER)
            claims = [c for c in claims if c.text not in claim.text or c.subject != claim.subject or c.replaces]
            claims.append(claim)
            continue
        if (whom := subject(sentence, known)) is None:
            claims.append(_of_a_pet(sentence, known))
            continue
        theirs = [fact for fact in facts if (fact.subject == USER) == (whom == USER)]
        if _is_second_name(sentence, whom, theirs):
            claims.append(Claim(sentence.own_words, whom, "perhaps name", sentence.value))
            continue
        ended = outdated(sentence, whom, theirs, before, reading.embedder)
        if ended or not is_repeat(sentence, whom, theirs, reading.embedder):
            claim = replace(_claim(sentence, whom), replaces=tuple(fact.id for fact in ended))
            # "I've switched to Monzo" does not say of what, but the fact that it replaces did.
            claims.append(replace(claim, attribute=ended[0].attribute) if ended and is_switch(sentence) else claim)
    kinds = [(claim.subject, claim.attribute) for claim in claims]
    # What one message says holds together: "I live in Ohio, I'm in Dayton".
    claims = [replace(c, single=c.single and kinds.count((c.subject, c.attribute)) == 1) for c in claims]
    return claims or _bare_answer(reading, before)


def as_claim(text: str, facts: Sequence[Fact] = (), embedder: Embedder | None = None) -> Claim:
    """A sentence that is added by hand: kept as typed, with such labels as can be read."""
    sentence = read_whole(text, embedder)
    if sentence is None or sentence.act.label == "foreign" or len(read(text, embedder).doing("tells")) > 1:
        return Claim(text)
    whom = subject(sentence, facts)
    return replace(_claim(sentence, whom) if whom else _of_a_pet(sentence, facts), text=text)


def _is_second_name(sentence: Sentence, whom: str, facts: Sequence[Fact]) -> bool:
    """From someone whose name is known, a bare "I am Hausa" is likelier a word that the heads have not met."""
    bare = sentence.topic.label == "name" and terms(sentence.text) == terms(sentence.value) and whom == USER
    names = [fact.value.casefold() for fact in facts if fact.attribute == "name"]
    return bare and sentence.standing.label == "holds" and bool(names) and sentence.value.casefold() not in names


def _with_what_it_points_to(sentence: Sentence, reading: Reading) -> Sentence | None:
    """ "I hate them" means nothing without the clause before it."""
    before = [each for each in reading.doing("tells", "keyword") if each.end <= sentence.start][-1:]
    points = any(token.word in ("it", "its", "them", "they", "that", "those") for token in sentence.tokens)
    if not before or not points or sentence.feeling.label == "none" or terms(sentence.value):
        return None
    text = reading.text[before[0].start : sentence.end]
    return None if any(secret in text for secret in secrets(reading)) else read_whole(text, reading.embedder)


def _following(sentence: Sentence, first: Claim) -> Claim:
    """ "Now it's teal" is about whatever the clause before it was about."""
    return Claim(sentence.own_words, first.subject, first.attribute.replace("former ", ""), sentence.value)


def _of_a_pet(sentence: Sentence, known: Sequence[Fact | Claim]) -> Claim:
    """ "His name is Rex" is not the user's name. Its label says which pet was last spoken of."""
    pet = next(fact for fact in known if fact.subject == USER and "pet" in filed_under(fact))
    which = pet.attribute.partition("pet: ")[2] or pet.text
    return Claim(sentence.own_words, USER, f"pet: {' '.join(dict.fromkeys(terms(which)))}", sentence.value)


def _claim(sentence: Sentence, whom: str) -> Claim:
    if sentence.act.label == "foreign":
        return Claim(sentence.text)
    single = is_single(sentence, whom)
    return Claim(sentence.own_words, whom, attribute(sentence, single), sentence.value, single)


def _is_bare(reading: Reading) -> bool:
    return len(reading.sentences) == 1 and reading.sentences[0].act.chance("keyword") > 0.25


def _bare_answer(reading: Reading, before: Sequence[Message]) -> list[Claim]:
    """ "Tariq", after "What is your name?". The question is kept with it, as the answer alone says nothing."""
    if not _is_bare(reading) or not before or before[-1].role != "assistant":
        return []
    asked = read(before[-1].text[-200:], reading.embedder).sentences[-1:]
    for question in asked:
        topic, answer = question.topic, reading.sentences[0].text
        if question.text.endswith("?") and topic.sure > 0.8 and topics().get(topic.label) == "single":
            return [Claim(f"{question.text} {answer}", USER, topic.label, answer)]
    return []
