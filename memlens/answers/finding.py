"""Which of the things that the user has said answer a question: by topic, by meaning and by words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from math import sqrt

from memlens.answers.queries import Query
from memory import FORGOTTEN, Fact, Message, filed_under
from memory.language import (
    KIN,
    NOT_SAVED,
    USER,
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

# The mix and the cut-off come from a logistic regression over example lines that the topic head had not seen.
ENOUGH = 0.34  # the score of an answer; below it, the reply is "I don't know"
CLOSE = 0.15  # how near the best a second answer must be
SAME_TOPIC = 0.7  # agreement at which all the values of a topic that has many are given
IN_PASSING = 0.8  # what "my Fiat" counts for as a vehicle, in a sentence on something else
SYNONYM = 0.62  # the cosine of two words that mean much the same

_NAMED_THINGS = ("pet", "other", "possession", "collection", "family")  # as in keyed topics: a cat is no hamster


@dataclass(frozen=True)
class Told:
    """One thing that the user said: a fact, or a clause of a message or of the summary."""

    text: str
    sentence: Sentence
    subject: str
    at: datetime | None = None
    source: Fact | Message | None = None
    filed: str = ""  # a fact's topic, which may come from the words around the clause
    which: str = ""  # and so may its thing

    @property
    def over(self) -> bool:
        """Whether it was replaced, or tells of an end."""
        replaced = isinstance(self.source, Fact) and not self.source.current
        return replaced or self.sentence.standing.chance("ended") > 0.6

    @property
    def past(self) -> bool:
        return self.over or self.sentence.standing.chance("once", "ended") > 0.5

    @property
    def topics(self) -> dict[str, float]:
        odds = self.sentence.topic.odds
        if self.filed and self.filed != self.sentence.topic.label:
            odds = {topic: share / 10 for topic, share in odds.items()} | {self.filed: 0.9}
        return odds | {topic: max(odds.get(topic, 0), IN_PASSING) for topic in self.sentence.owned}


@dataclass(frozen=True)
class Match:
    told: Told
    score: float
    agreement: float  # of the two topics, from 0 to 1
    covered: float  # the share of the asked-for thing that it mentions


def facts_told(facts: Iterable[Fact], embedder: MiniLM | None) -> Iterator[Told]:
    for fact in facts:
        if not (sentence := read_whole(fact.text, embedder)):
            continue
        if fact.subject != USER and sentence.about.chance("user") > 0.8 and not KIN.keys() & fact.subject.split():
            yield Told(fact.text, sentence, USER, fact.at, fact)  # another extractor may make "dog" a subject
        else:
            filed = "" if not fact.attribute or fact.attribute.startswith("perhaps") else filed_under(fact)[0]
            which = fact.attribute.partition(";")[0].partition(":")[2]
            yield Told(fact.text, sentence, fact.subject, fact.at, fact, filed, which)


def messages_told(text: str, message: Message | None, embedder: MiniLM | None) -> Iterator[Told]:
    """What a message states, whether or not it became a fact. A question or a supposition states nothing."""
    for sentence in read(text, embedder).sentences:
        states = sentence.act.chance("tells", "foreign") > 0.2 and sentence.about.chance("nobody") < 0.7
        if (
            states
            and not sentence.text.endswith("?")
            and not any(gap in sentence.text for gap in (FORGOTTEN, NOT_SAVED))
        ):
            whom = " ".join(person(sentence.person)) or "someone" if sentence.about.label == "other" else USER
            yield Told(sentence.text, sentence, whom, message.at if message else None, message)


def matches(query: Query, candidates: Iterable[Told]) -> list[Match]:
    """All that could answer, in the order that they were offered."""
    offered = list(candidates)
    subjects = {told.subject for told in offered if query.named and _names(query.named, told)}
    scored = (_match(query, told) for told in offered if _is_about(query, told, subjects))
    return [each for each in scored if each.score >= ENOUGH]


def closest(query: Query, found: Sequence[Match]) -> list[Match]:
    """The best of them. Where a topic holds many values, each is given."""
    most = max((each.covered for each in found), default=0)
    found = [each for each in found if each.covered == most]
    top = max((each.score for each in found), default=0)
    many = (query.past or topics().get(query.topic.label) != "single") and query.feeling != "favourite"
    if query.wide:
        return found
    same_topic = [each for each in found if each.agreement >= SAME_TOPIC and not query.thing]
    chosen = [m for m in found if m.score >= top - (CLOSE if many else CLOSE / 2) or (many and m in same_topic)]
    newer = takewhile(lambda each: each not in chosen, found)  # an old fact must not answer alone, if a newer one might
    return [each for each in newer if each in same_topic and each.agreement > 0.85] + chosen


def _match(query: Query, told: Told) -> Match:
    said, asked, words = told.sentence, query.sentence, query.words
    held = set(terms(f"{told.text} {told.which}"))
    covered = _covered(query, said, held)
    if query.wide:
        return Match(told, float(covered > 0.5 if query.thing else _feels(query, said) > 0.5), 1.0, covered)
    agreement, shared = _agreement(query, told), len(words & held) / max(len(words), 1)
    if asked.vector is None or said.vector is None:
        score = 0.6 * agreement + 0.3 * shared
    else:
        cosine = float(asked.vector @ said.vector)
        score = 0.6 * agreement + 0.3 * cosine + 0.15 * shared
        score = max(score, (1 - query.topic.sure) * (cosine + 0.4 * shared))  # for a question on no known topic
    if not query.thing and topics().get(query.topic.label) == "keyed":
        return Match(told, score * _of_memory(query, said, shared), agreement, shared)  # its words must say which
    if query.thing:
        score += 0.3 if covered == 1 else -_penalty(query, said, covered)
    if covered < 1:
        score *= 0.3 + 0.7 * _feels(query, said)
    return Match(told, score * _of_memory(query, said, shared), agreement, covered)


def _of_memory(query: Query, said: Sentence, shared: float) -> float:
    """A question about the world is not answered from a fact, unless that has every word of it."""
    act = query.sentence.act
    if act.label != "asks" or (shared == 1 and query.words - set(terms(said.value))):
        return 1.0
    return min(1.0, 3 * act.chance("recalls"))


def _agreement(query: Query, told: Told) -> float:
    its = told.topics
    agreement = min(1.0, sum(sqrt(odds * its.get(topic, 0)) for topic, odds in query.topics.items()))
    agreement *= min(1.0, 0.4 + query.topic.sure)  # a question that is little understood needs words or meaning
    if query.topic.label == "name" and query.named and set(told.subject.split()) - KIN.keys() - {"someone", USER}:
        return max(agreement, 0.6)  # "my son Omar is 12" tells his name
    kin = KIN.get(query.topic.label)  # whatever is said of "my son" tells that I have children
    return max(agreement, 0.72) if kin and fits([kin], " ".join((told.subject, *person(told.text)))) else agreement


def _feels(query: Query, said: Sentence) -> float:
    """How well a statement's liking or disliking suits what was asked, from 0 to 1."""
    feeling = said.feeling
    if query.feeling == "dislikes":
        return feeling.chance("dislikes") + 0.4 * feeling.chance("none")
    if query.feeling == "none":
        return 1.0
    return 1 - feeling.chance("dislikes") - feeling.chance("none") * (0.7 if query.wide else 0.2)


def _covered(query: Query, said: Sentence, held: set[str]) -> float:
    asked, found = query.sentence, 0.0
    for term in query.thing:
        if respell(term, held):
            found += 1
        elif asked.word_vectors is not None and said.word_vectors is not None:
            rows = [at for at, token in enumerate(asked.tokens) if term in terms(token.text)]
            found += 0.9 * bool(rows and (said.word_vectors @ asked.word_vectors[rows[0]]).max() > SYNONYM)
    return found / max(len(query.thing), 1)


def _penalty(query: Query, said: Sentence, covered: float) -> float:
    """For lacking the thing. "Which database?" names a kind, and its answer need not; "when is my exam?" is exact."""
    # It names another: a board game is no video game, and a flight to Oslo none to Rome.
    has_name = any(token.text.istitle() and set(terms(token.text)) & query.thing for token in query.sentence.tokens[1:])
    if covered < 0.9 and (has_name or set(terms(said.thing)) - query.words):
        return 0.7
    exact = topics().get(query.topic.label) == "keyed" or query.topic.label in _NAMED_THINGS
    return (0.7 if exact else 0.1) * (1 - covered)


def _names(named: Sequence[str], told: Told) -> bool:
    """Whether a statement's subject is who is named: "Ana" is "sister ana", and the "sister" who is called Ana."""
    called = told.sentence.topic.label == "name" and told.subject != USER
    return fits(named, " ".join((told.subject, *person(told.sentence.value))) if called else told.subject)


def _is_about(query: Query, told: Told, subjects: set[str]) -> bool:
    """`subjects` are those that the question's name fits."""
    if query.named is None:
        if (told.subject, told.filed, told.sentence.about.label) == (USER, "pet", "other"):  # "his name is Rex"
            return query.wide or bool(query.thing) or query.topic.label == "pet"
        if told.subject == USER or (query.wide and query.feeling == "none"):
            return True
        kin = query.topic.label in KIN and fits([KIN[query.topic.label]], told.subject)
        anyone = not query.sentence.personal or query.uses("who", "whos")  # "when is the wedding?" may be anyone's
        return kin or (anyone and bool(query.thing))
    if not query.named:
        return told.subject != USER or bool(query.thing)
    if any(fits(told.subject.split(), subject) for subject in subjects):
        return True
    mentioned = fits(query.named, " ".join(person(f"{told.text} {told.which}")))
    of_kin = query.topic.label == "name" or query.topic.label in KIN
    return mentioned and (query.wide or of_kin or not KIN.keys() & query.named)
