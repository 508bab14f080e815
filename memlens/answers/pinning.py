"""Which facts a message needs in its prompt, whatever recall makes of them."""

from memlens.answers.queries import Query, query_of
from memory import Claim, Fact, Pin, filed_under, statements
from memory.language import KIN, USER, Reading, fits, terms, topics

LIKELY = 0.05  # the odds of a topic at which its facts are worth a place


def pin_for(reading: Reading, *acts: str) -> Pin:
    """Standing requests, what its questions ask for, what its statements may replace, and the name for a greeting."""
    queries = [query_of(sentence) for sentence in reading.doing(*acts)]
    told = statements(reading) if "tells" in acts else []
    queries = [query for query in queries if query.sentence.act.label != "tells"]
    greets = "hello" in acts and bool(reading.doing("hello"))

    def pin(fact: Fact) -> bool:
        if not fact.current:
            return any(query.past and bears_on(query, fact) for query in queries)
        if fact.attribute.partition(";")[0].removeprefix("likes ") == "request" or (greets and is_users_name(fact)):
            return True
        if any(s.topic.label == "same" or s.topic.chance(*filed_under(fact)) > 0.5 for s in told):
            return True
        return any(query.sentence.act.label != "hello" and bears_on(query, fact) for query in queries)

    return pin


def is_users_name(fact: Fact | Claim) -> bool:
    return fact.subject == USER and bool(fact.value) and fact.attribute.partition(";")[0] in ("name", "nickname")


def bears_on(query: Query, fact: Fact) -> bool:
    """A quick guess from a fact's labels and words, so that only a few need to be read."""
    text = fact.text.casefold()
    if query.sentence.act.label == "asks" and query.sentence.act.chance("recalls") < 0.05:
        return False
    if any(term[:4] in text for term in query.thing) and query.thing & set(terms(text)):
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
