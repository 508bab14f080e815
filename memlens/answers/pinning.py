"""Which facts a message needs in its prompt, whatever recall makes of them."""

from functools import cache

from memlens.answers.queries import Query, query_of
from memory import Claim, Fact, Pin, filed_under, statements
from memory.language import KIN, USER, Reading, fits, terms, topics

LIKELY = 0.05  # the odds of a topic at which its facts are worth a place


def pin_for(reading: Reading, *acts: str) -> Pin:
    """Standing requests, what its questions ask for, what its statements may replace, and the name for a greeting."""
    queries = [query_of(sentence) for sentence in reading.doing(*acts)]
    told = statements(reading) if "tells" in acts else []
    queries = [query for query in queries if query.sentence.act.label != "tells"]
    about_now = [query for query in queries if query.sentence.act.label != "hello" and _may_recall(query)]
    about_then = [query for query in queries if query.past]
    corrects = any(s.topic.label == "same" for s in told)
    greets = "hello" in acts and bool(reading.doing("hello"))

    @cache  # a user's thousand facts have few topics
    def may_be_replaced(*filed: str) -> bool:
        return any(s.topic.chance(*filed) > 0.5 for s in told)

    def pin(fact: Fact) -> bool:
        if not fact.current:
            return bool(about_then) and any(bears_on(query, fact) for query in about_then)
        if fact.attribute.partition(";")[0].removeprefix("likes ") == "request" or (greets and is_users_name(fact)):
            return True
        if corrects or (told and may_be_replaced(*filed_under(fact))):
            return True
        return bool(about_now) and any(bears_on(query, fact) for query in about_now)

    return pin


def is_users_name(fact: Fact | Claim) -> bool:
    return fact.subject == USER and bool(fact.value) and fact.attribute.partition(";")[0] in ("name", "nickname")


def _may_recall(query: Query) -> bool:
    act = query.sentence.act
    return act.label != "asks" or act.chance("recalls") >= 0.05


def bears_on(query: Query, fact: Fact) -> bool:
    """A quick guess from a fact's labels and words, so that only a few need to be read."""
    if not _may_recall(query):
        return False
    text = fact.text.casefold()
    if query.thing and any(term[:4] in text for term in query.thing) and query.thing & set(terms(text)):
        return True
    if query.named:
        # The fact that says who "Ana" is may be another than the one that answers.
        could_be = fact.subject in KIN and not KIN.keys() & query.named and query.topic.label in filed_under(fact)
        return could_be or fits(query.named, fact.subject) or any(word in text for word in query.named)
    if query.wide:
        return not query.thing
    filed = filed_under(fact)
    if query.topic.label == "same":
        return query.past or topics().get(filed[0]) == "single"
    if query.topic.label in KIN and fits([KIN[query.topic.label]], f"{fact.subject} {text}"):
        return True
    return sum(query.topics.get(topic, 0) for topic in filed) > LIKELY
