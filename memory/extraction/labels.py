"""The labels of a fact: whom it is about, and what it tells of them."""

from collections.abc import Sequence

from memory.language import KIN, USER, Sentence, cached, fits, person, read_whole, topics
from memory.records import Claim, Fact

UNSURE = 0.5  # below this, the topic is only a guess, and is labelled as one
POSSIBLE = 0.1  # the odds at which a second topic is noted too
PAST = ("once", "ended")
NO_TOPIC = ("anything", "conversation", "same", "none")
ALSO = "; also "


def attribute(sentence: Sentence, is_single: bool) -> str:
    """Such as "home", "former home", "detail: locker number" or "likes music; also vehicle"."""
    topic, feeling = sentence.topic, sentence.feeling.label
    if topic.label in NO_TOPIC:
        return ""
    words = [
        "perhaps" * (topic.sure < UNSURE),
        "former" * (sentence.standing.label in PAST),
        feeling * (feeling != "none"),
        topic.label,
    ]
    keyed = feeling == "favourite" or topics()[topic.label] == "keyed"
    label = " ".join(filter(None, words)) + (f": {sentence.thing.lower()}" if keyed and sentence.thing else "")
    possible = (other for other, odds in topic.odds.items() if odds > POSSIBLE and not is_single)
    others = [other for other in dict.fromkeys((*possible, *sentence.owned)) if other not in (topic.label, *NO_TOPIC)]
    return label + (ALSO + ", ".join(others) if others else "")


def filed_under(fact: Fact | Claim) -> list[str]:
    """A fact's topics, the likeliest first. One that another extractor labelled is read again, by its words."""
    return list(_filed_under(fact.attribute, fact.subject, fact.text))


@cached(20_000)  # every turn asks this of all its user's facts
def _filed_under(attribute: str, subject: str, text: str) -> tuple[str, ...]:
    label, _, others = attribute.partition(ALSO)
    filed = label.partition(":")[0].rpartition(" ")[2]
    if filed in topics() and (subject == USER or filed != "name"):  # to some extractors, "dog" is a subject
        return filed, *filter(None, others.split(", "))
    sentence = read_whole(text)
    return (filed,) * (filed in topics()) + (sentence.topic.label if sentence else "none",)


def subject(sentence: Sentence, known: Sequence[Fact | Claim]) -> str | None:
    """ "user", or a relation and a name; None for a pet. "Tomas" and "he" mean "brother tomas", if he is known."""
    if sentence.about.label != "other":
        return USER
    named = person(sentence.person)
    others = list(dict.fromkeys(fact.subject for fact in known if fact.subject != USER))  # the newest first
    if not named:
        return _meant_by_pronoun(known)
    if sentence.topic.label == "name":
        named = list(dict.fromkeys([*named, *person(sentence.value)]))
    same = [other for other in others if fits(named, other)]
    called = (f for f in known if f.attribute == "name" and f.subject != USER and person(f.value) == named)
    same = same or [fact.subject for fact in called]
    if len(same) == 1 and has_name(" ".join(named)):
        return same[0]
    pets = (fact for fact in known if fact.subject == USER and filed_under(fact)[0] == "pet")
    is_pet = not same and has_name(" ".join(named)) and any(fits(named, " ".join(person(pet.text))) for pet in pets)
    return None if is_pet else " ".join(named)


def _meant_by_pronoun(known: Sequence[Fact | Claim]) -> str | None:
    """Whoever was spoken of last."""
    for fact in known[:3]:
        if fact.subject != USER:
            return fact.subject
        if kin := [word for word in person(fact.text) if word in KIN]:
            return kin[-1]
        if "pet" in filed_under(fact):
            return None
    return "someone"


def has_name(whom: str) -> bool:
    """Whether a subject is one person for certain, as "friend" is not."""
    return whom != "someone" and any(word not in KIN for word in whom.split())
