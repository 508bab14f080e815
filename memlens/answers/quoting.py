"""An answer is a quotation of the user's own words, with the day that they were said."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from memlens.answers.finding import Match, Told, closest, facts_told, matches, messages_told
from memlens.answers.queries import Query, query_of
from memory import Context, Message, users_words
from memory.language import MiniLM, Reading, clipped, dated, day_of, listing, topics

UNKNOWN = "I don't know. You haven't told me, or it is not in my prompt."
CHANGED = "I don't know what holds now: what you told me before has changed."
MOST_LISTED = 30
MOST_FACTS = 80  # the best of the prompt, which are read again
MOST_READ = 1000  # characters of one old message


def recollect(reading: Reading, context: Context, now: datetime) -> str | None:
    """For an app with another job: the reply to a message that plainly asks about the user, else None."""
    queries = [query_of(sentence) for sentence in reading.doing("recalls") if sentence.act.sure > 0.5]
    queries = [
        query for query in queries if query.sentence.personal and query.topic.label not in ("same", "conversation")
    ]
    replies = [answer(query, context, reading.embedder, now) or UNKNOWN * (not query.thing) for query in queries]
    return "\n".join(dict.fromkeys(filter(None, replies))) or None


def answer(query: Query, context: Context, embedder: MiniLM | None, now: datetime) -> str | None:
    """Facts answer first. What never became one is looked for in the messages and the summary."""
    facts = matches(query, facts_told(sorted(context.facts[:MOST_FACTS], key=lambda fact: -fact.id), embedder))
    named = [each for each in facts if each.told.filed == "name" and not each.told.past]
    facts = named if query.topic.label == "name" and query.named is None and named and not query.past else facts
    found = facts or matches(query, _said(context, embedder))
    if not facts and query.wide and not query.thing and not query.named:
        found = [each for each in found if each.told.sentence.standing.label != "passing"]
    if not facts and not query.past and topics().get(query.topic.label) in ("single", "keyed"):
        found = closest(query, found)[:1]  # nothing marks a message as replaced, so only the newest answers
    if shown := closest(query, _in_time(query, found)):
        return quoted([each.told for each in shown][:: -1 if query.wide else 1], now)  # a list goes in the order told
    return CHANGED if any(each.told.over for each in found) and not query.past else None


def _in_time(query: Query, found: Sequence[Match]) -> list[Match]:
    """What holds now, unless the past was asked for."""
    holding, past = ([each for each in found if each.told.past == was] for was in (False, True))
    if query.past:
        many = topics().get(query.topic.label) != "single"
        return past or [each for each in holding if many or each.told.sentence.standing.chance("once", "ended") > 0.05]
    if query.wide and not query.thing:
        return [each for each in found if not each.told.over]
    if query.uses("did", "was", "were"):  # "what did I study?"
        return [each for each in found if not each.told.over] or past
    if topics().get(query.topic.label) in ("single", "swapped") and not query.thing:
        return holding
    return holding or past


def _said(context: Context, embedder: MiniLM | None) -> Iterator[Told]:
    """The user's statements in the prompt, the newest first."""
    recalled = [hit.item for hit in context.recalled if isinstance(hit.item, Message)]
    outdated = {fact.text for fact in context.outdated}
    seen = set()
    messages = [m for m in sorted((*recalled, *context.window), key=lambda m: -m.id) if m.role == "user"]
    texts = [(m.text[:MOST_READ], m) for m in messages] + [(line, None) for line in users_words(context.summary)][::-1]
    for text, message in texts:
        for told in messages_told(text, message, embedder):
            if told.text not in seen and told.text not in outdated:
                seen.add(told.text)
                yield told


def quoted(said: Sequence[Told], now: datetime) -> str:
    shown = said[:MOST_LISTED]
    days = {_when(told, now) for told in shown}
    if len(days) == 1 and len(shown) <= 3:
        return f"You told me {days.pop()}: {listing([_quote(told, now) for told in shown])}."
    lead = f"You told me {days.pop()}:" if len(days) == 1 else "You told me:"
    lines = [f"• {_quote(told, now)}" + f" ({_when(told, now)})" * bool(days) for told in shown]
    more = ["…and more, on the Memory page."] * (len(said) > len(shown))
    return "\n".join([lead, *lines, *more])


def _quote(told: Told, now: datetime) -> str:
    text = clipped(" ".join(told.text.split()), 400)
    return f"“{dated(text, told.at) if told.at and told.at.date() != now.date() else text}”"


def _when(told: Told, now: datetime) -> str:
    if told.at is None:
        return "earlier"
    return "today" if told.at.date() == now.date() else f"on {day_of(told.at)}"
