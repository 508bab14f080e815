"""What a question, or an order to forget, is after."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from memory.language import KIN, Choice, Sentence, person, terms

NEARBY = 0.35  # what a neighbouring topic counts for
# Where one topic's facts often answer another's question: "I work in a bakery" names a job and an employer.
_NEIGHBOURS = {
    "name": ("nickname",),
    "job": ("employer", "duties"),
    "employer": ("job",),
    "study": ("school",),
    "school": ("study",),
    "home": ("address",),
    "commute": ("vehicle",),
    "diet": ("allergy",),
    "hobby": ("sport", "exercise"),
    "sport": ("exercise", "team"),
}
_OF_ALL = frozenset(
    terms(
        "everything memory data information info facts details notes records history stuff things clear wipe reset "
        "purge start fresh slate clean whole entire completely good last bit message thing wrote pretend never want "
        "stored saved keep rid learned learnt ok oh except apart besides unsave strike take heard hear right actually"
    )
)
_VAGUE = ("anything", "same")
_ANYTHING = Choice("anything", 1.0, odds={"anything": 1.0})
_OF_MEMORY = frozenset(terms("remember remind recall know tell say mention forget delete erase remove like think get"))


@dataclass(frozen=True)
class Query:
    sentence: Sentence
    topic: Choice
    feeling: str
    thing: frozenset[str]  # terms that an answer should have
    named: tuple[str, ...] | None  # whom it asks about: None for the user, and no words for anyone else at all
    past: bool = False

    @cached_property
    def words(self) -> set[str]:
        return set(terms(self.sentence.text)) - _OF_MEMORY

    @cached_property
    def topics(self) -> dict[str, float]:
        """The odds of each topic that could answer it."""
        nearby = _NEIGHBOURS.get(self.topic.label, ())
        odds = {topic: odds for topic, odds in self.topic.odds.items() if odds > 0.001}
        return odds | {topic: max(odds.get(topic, 0), NEARBY * self.topic.sure) for topic in nearby}

    @property
    def wide(self) -> bool:
        """Whether it names no topic: "what do you know about me?", "what do I like?", "passport"."""
        return self.topic.label == "anything"

    def uses(self, *words: str) -> bool:
        return any(token.word in words for token in self.sentence.tokens)


def query_of(sentence: Sentence, earlier: Sequence[Query] = ()) -> Query:
    """`earlier` are the questions before it, from which "and my dad?" takes what it leaves out."""
    if sentence.act.label in ("keyword", "foreign", "chat"):
        return Query(sentence, _ANYTHING, "none", frozenset(terms(sentence.text)), None)
    named = tuple(person(sentence.person)) if sentence.about.label == "other" else None
    whom = set(terms(sentence.person))
    stated = sentence.value if sentence.act.label == "forgets" else ""  # "forget that I like jazz"
    thing = frozenset(terms(f"{sentence.thing} {stated}")) - whom - set(terms(sentence.topic.label))
    if sentence.standing.label == "once" and sentence.act.label != "forgets":
        thing -= set(terms(sentence.text.lower().partition("before")[2]))  # "where did I live before Leeds?"
    query = Query(sentence, sentence.topic, sentence.feeling.label, thing, named, sentence.standing.label == "once")
    doubted = query.topic.sure < 0.6 or sentence.act.label == "forgets"  # "from your memory" sounds like everything
    if query.topic.label in _VAGUE and doubted and query.words - whom - _OF_ALL and not thing:
        query = replace(query, topic=sentence.choose("topic", but=_VAGUE))  # its own words say more
    if named and query.uses("who", "whos") and query.words <= whom | {"whos"} and not KIN.keys() & named:
        return replace(query, topic=_ANYTHING)  # "who is Gerald?"
    if not earlier:
        return query
    last = earlier[-1]
    if named == () and not query.uses("who", "whos"):
        query = replace(query, named=last.named or ())
    if query.topic.label == "same":
        about = query.named if query.named is not None or (query.sentence.personal and not thing) else last.named
        return replace(last, sentence=sentence, thing=thing or last.thing, named=about, past=query.past)
    return query
