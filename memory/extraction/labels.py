"""The labels of a fact: whom it is about, and what it tells of them."""

from collections.abc import Sequence

from memory.language import KIN, USER, Sentence, fits, person, read_whole, topics
from memory.records import Claim, Fact

UNSURE = 0.5  # below this, the topic is only a guess, and is labelled as one
PAST = ("once", "ended")
_LEADS = frozenset(("and", "but", "so", "also", "plus", "oh", "well", "btw", "fyi", "anyway", "because", "ok", ","))


def own_words(sentence: Sentence) -> str:
    """The clause, without the word that joined it to the one before."""
    first = next((token for token in sentence.tokens if token.word not in _LEADS), sentence.tokens[0])
    return sentence.text[first.start - sentence.start :]


def attribute(sentence: Sentence) -> str:
    """Such as "home", "former home", "likes food" or "detail: locker number"."""
    topic, feeling = sentence.topic, sentence.feeling.label
    if topic.label not in topics() or topic.label in ("anything", "conversation", "same"):
        return ""
    words = [
        "perhaps" * (topic.sure < UNSURE),
        "former" * (sentence.standing.label in PAST),
        feeling * (feeling != "none"),
        topic.label,
    ]
    keyed = feeling == "favourite" or topics()[topic.label] == "keyed"
    return " ".join(filter(None, words)) + (f": {sentence.thing.lower()}" if keyed and sentence.thing else "")


def likely_topic(fact: Fact) -> str:
    """The topic that a fact was filed under. One that another extractor labelled is read again, by its words."""
    filed = fact.attribute.partition(":")[0].rpartition(" ")[2]
    if filed in topics():
        return filed
    sentence = read_whole(fact.text)
    return sentence.topic.label if sentence else "none"


def subject(sentence: Sentence, known: Sequence[Fact | Claim]) -> str:
    """ "user", or a relation and a name. "Tomas" and "he" mean "brother tomas", if that is who is known."""
    if sentence.about.label != "other":
        return USER
    named = person(sentence.person)
    others = list(dict.fromkeys(fact.subject for fact in known if fact.subject != USER))  # the newest first
    if not named:
        return others[0] if others else "someone"
    if sentence.topic.label == "name":
        named = list(dict.fromkeys([*named, *person(sentence.value)]))
    same = [other for other in others if fits(named, other)]
    if len(same) == 1 and has_name(" ".join(named)):
        return same[0]
    pets = (fact for fact in known if fact.subject == USER and fact.attribute.endswith("pet"))
    is_pet = not same and has_name(" ".join(named)) and any(fits(named, " ".join(person(pet.text))) for pet in pets)
    return USER if is_pet else " ".join(named)


def has_name(whom: str) -> bool:
    """Whether a subject is one person for certain, as "friend" is not."""
    return any(word not in KIN for word in whom.split())
