"""Which of the things that the user has said answer a question: by topic, by meaning and by words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import sqrt

from memory import FORGOTTEN, Fact, Message
from memory.language import (
    KIN,
    NOT_SAVED,
    USER,
    Choice,
    MiniLM,
    Sentence,
    fits,
    person,
    read,
    read_whole,
    respell,
    terms,
    topics,
)

ENOUGH = 0.42  # the score of an answer; below it, the reply is "I don't know"
CLOSE = 0.12  # how near the best a second answer must be
SAME_TOPIC = 0.7  # agreement at which all the values of a topic that has many are given
SYNONYM = 0.62  # the cosine of two words that mean much the same

_FIRST_PERSON = frozenset(("i", "im", "ive", "me", "my", "mine", "myself", "we", "our"))
_OF_MEMORY = frozenset(terms("remember remind recall know tell say mention forget delete erase remove like think get"))


@dataclass(frozen=True)
class Query:
    """What a question, or an order to forget, is after."""

    sentence: Sentence
    topic: Choice
    feeling: str
    thing: frozenset[str]  # terms that an answer must have
    named: tuple[str, ...] | None  # whom it asks about: None for the user, and no words for anyone else at all
    past: bool = False

    @property
    def words(self) -> set[str]:
        return set(terms(self.sentence.text)) - _OF_MEMORY

    @property
    def personal(self) -> bool:
        return any(token.word in _FIRST_PERSON for token in self.sentence.tokens)

    @property
    def wide(self) -> bool:
        """Whether it names no topic: "what do you know about me?", "what do I like?", "passport"."""
        return self.topic.label == "anything"


@dataclass(frozen=True)
class Told:
    """One thing that the user said: a fact, or a clause of a message or of the summary."""

    text: str
    sentence: Sentence
    subject: str
    at: datetime | None = None
    source: Fact | Message | None = None

    @property
    def past(self) -> bool:
        replaced = isinstance(self.source, Fact) and not self.source.current
        return replaced or self.sentence.standing.chance("once", "ended") > 0.6


@dataclass(frozen=True)
class Match:
    told: Told
    score: float
    agreement: float  # of the two topics, from 0 to 1
    covered: float  # the share of the asked-for thing that it mentions


def query_of(sentence: Sentence, earlier: Sequence[Query] = ()) -> Query:
    """`earlier` are the questions before it, from which "and my dad?" takes what it leaves out."""
    if sentence.act.label in ("keyword", "foreign"):
        anything = Choice("anything", 1.0, odds={"anything": 1.0})
        return Query(sentence, anything, "none", frozenset(terms(sentence.text)), None)
    named = tuple(person(sentence.person)) if sentence.about.label == "other" else None
    thing = frozenset(terms(sentence.thing)) - set(terms(" ".join(named or ())))
    query = Query(sentence, sentence.topic, sentence.feeling.label, thing, named, sentence.standing.label == "once")
    if not earlier:
        return query
    last = earlier[-1]
    if named == () and sentence.person.lower() != "who":
        query = replace(query, named=last.named or ())
    if query.topic.label == "same":
        whom = query.named if query.named is not None or (query.personal and not thing) else last.named
        return replace(last, sentence=sentence, thing=thing or last.thing, named=whom, past=query.past)
    return query


def facts_told(facts: Iterable[Fact], embedder: MiniLM | None) -> Iterator[Told]:
    for fact in facts:
        if sentence := read_whole(fact.text, embedder):
            yield Told(fact.text, sentence, fact.subject, fact.at, fact)


def messages_told(text: str, message: Message | None, embedder: MiniLM | None) -> Iterator[Told]:
    """What a message states, whether or not it became a fact. A question or a supposition states nothing."""
    for sentence in read(text, embedder).sentences:
        states = sentence.act.chance("tells", "foreign") > 0.2 and sentence.about.chance("nobody") < 0.7
        if states and FORGOTTEN not in sentence.text and NOT_SAVED not in sentence.text:
            whom = " ".join(person(sentence.person)) or "someone" if sentence.about.label == "other" else USER
            yield Told(sentence.text, sentence, whom, message and message.at, message)


def best(query: Query, candidates: Iterable[Told]) -> list[Match]:
    """The answers, in the order that they were offered."""
    offered = list(candidates)
    subjects = {told.subject for told in offered if query.named and fits(query.named, told.subject)}
    matches = [match(query, told) for told in offered if _is_about(query, told, subjects)]
    matches = [each for each in matches if each.score >= ENOUGH]
    if not matches:
        return []
    most = max(each.covered for each in matches)
    matches = [each for each in matches if each.covered == most]
    top = max(matches, key=lambda each: each.score)
    many = topics().get(query.topic.label) != "single" and query.feeling != "favourite"
    if query.wide:
        return matches
    return [m for m in matches if m.score >= top.score - CLOSE or (many and m.agreement >= SAME_TOPIC)]


def match(query: Query, told: Told) -> Match:
    said, asked = told.sentence, query.sentence
    held = set(terms(told.text))
    covered = _covered(query, said, held)
    if query.wide:
        wanted = _feels(query, said) > 0.5 or bool(query.thing)
        return Match(told, float(wanted and (not query.thing or covered > 0.5)), 1.0, covered)
    agreement = sum(sqrt(odds * said.topic.chance(topic)) for topic, odds in query.topic.odds.items())
    if query.topic.label in KIN and told.subject != USER:  # "I have a son" tells whether I have children
        agreement = max(agreement, 0.8)
    words = query.words
    shared = len(words & held) / len(words) if words else 0.0
    if asked.vector is None or said.vector is None:
        score = 0.6 * agreement + 0.4 * shared
    else:
        score = 0.45 * agreement + 0.45 * float(asked.vector @ said.vector) + 0.2 * shared
    if query.thing:
        score += 0.3 if covered == 1 else -0.3 * (1 - covered)
    if covered < 1:
        score *= 0.4 + 0.6 * _feels(query, said)
    if asked.act.label == "asks" and not (words and shared == 1 and words - set(terms(said.value))):
        score *= 0.5 + asked.act.chance("recalls")  # of the world, unless a fact has every word of it
        score *= asked.act.chance("recalls") > 0.05
    return Match(told, score, agreement, covered)


def _feels(query: Query, said: Sentence) -> float:
    """How well a statement's liking or disliking suits what was asked, from 0 to 1."""
    feeling = said.feeling
    if query.feeling == "dislikes":
        return feeling.chance("dislikes") + 0.3 * feeling.chance("none")
    if query.feeling == "none":
        return 1.0
    return 1 - feeling.chance("dislikes") - feeling.chance("none") * (0.7 if query.wide else 0.25)


def _covered(query: Query, said: Sentence, held: set[str]) -> float:
    if not query.thing:
        return 0.0
    asked, found = query.sentence, 0.0
    for term in query.thing:
        if respell(term, held):
            found += 1
        elif asked.word_vectors is not None and said.word_vectors is not None:
            rows = [at for at, token in enumerate(asked.tokens) if term in terms(token.text)]
            found += 0.9 * bool(rows and (said.word_vectors @ asked.word_vectors[rows[0]]).max() > SYNONYM)
    return found / len(query.thing)


def _is_about(query: Query, told: Told, subjects: set[str]) -> bool:
    """`subjects` are those that the question's name fits: "Ana" is "sister ana", and so perhaps just "sister"."""
    if query.named is None:
        if told.subject == USER or (query.wide and query.feeling == "none"):
            return True
        kin = query.topic.label in KIN and fits([KIN[query.topic.label]], told.subject)
        return kin or (not query.personal and bool(query.thing))  # "when is the wedding?" may be anyone's
    if not query.named:
        return told.subject != USER or bool(query.thing)
    if any(fits(told.subject.split(), subject) for subject in subjects):
        return True
    mentioned = fits(query.named, " ".join(person(told.text)))
    return mentioned and (query.wide or query.topic.label == "name" or not KIN.keys() & query.named)
