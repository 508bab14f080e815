"""Orders to forget. They look at the store itself, as what must go need not be in the prompt.

A sure order that names one thing acts at once. Any other lists what would go, and waits for a yes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memlens.answers import Query, bears_on, closest, facts_told, matches, messages_told, query_of
from memlens.turn import Answer
from memory import FORGOTTEN, Conversation, Fact, Forgetting, Message, exchanges_of
from memory.language import KIN, NOT_SAVED, MiniLM, Reading, Sentence, clipped, counted, off_the_record, read, respell

NOTHING_DELETED = "I have deleted nothing."
SURE = 0.7  # of the order, for it to act at once
PLAIN = 0.5  # and the score of the one fact that it names
MOST_LISTED = 10
MOST_READ = 200  # facts that are set beside an order

# Nothing goes at once on the word of a head alone: the order must also use one of these.
_DELETING = frozenset(
    ("forget", "delete", "deleted", "erase", "erased", "remove", "removed", "wipe", "unsave", "pretend")
)
_EXCEPT = frozenset(("except", "but", "apart", "besides"))


@dataclass(frozen=True)
class Order:
    """What would go."""

    facts: Sequence[Fact] = ()
    messages: Sequence[Message] = ()  # that said it, where it never became a fact
    names: tuple[str, ...] = ()
    everything: bool = False
    waits: bool = True

    @property
    def empty(self) -> bool:
        return not (self.facts or self.messages or self.everything)


def speaks_of_deleting(reading: Reading) -> bool:
    return any(_uses_the_word(sentence) for sentence in reading.doing("task", "asks", "no", "forgets"))


def obey(reading: Reading, chat: Conversation) -> Answer | None:
    """The answer to an order, or to the yes or no that follows one. None if the message is neither."""
    if order := _order_in(reading, chat):
        if order.empty:
            return Answer(
                reply=f"I can't find that in my memory. {NOTHING_DELETED} The Memory page lists all that I hold."
            )
        return Answer(reply=_question(order)) if order.waits else _done(order)
    if not (reading.small_talk and reading.doing("yes", "no")) or len(last := chat.window(1)) != 2:
        return None
    order = _order_in(read(last[0].text, reading.embedder), chat, skip=1)
    if order is None or not order.waits or order.empty:
        return None
    agrees = (
        not reading.doing("no") and not reading.text.rstrip().endswith("?") and reading.doing("yes")[0].act.sure > SURE
    )
    # A yes is to the list that was shown. If memory has changed since, that is no longer what would go.
    return _done(order) if agrees and last[1].text == _question(order) else Answer(reply=f"Okay. {NOTHING_DELETED}")


def _order_in(reading: Reading, chat: Conversation, skip: int = 0) -> Order | None:
    """`skip` is the number of exchanges that have been saved since the message was typed."""
    orders = reading.doing("forgets")
    tells = any(sentence.standing.label != "passing" for sentence in reading.doing("tells"))
    if not orders:
        afterthought = off_the_record(reading) and len(reading.doing("withholds", "chat", "no")) == len(
            reading.sentences
        )
        points = afterthought and reading.doing("withholds")[0].tokens[-1].word in ("that", "it", "this", "please")
        return replace(_last(chat, skip), waits=False) if points else None
    if tells and all(sentence.topic.label == "same" for sentence in orders):
        return None  # "Forget that, I live in York" is a correction
    plain = any(sentence.act.sure > SURE and _uses_the_word(sentence) for sentence in orders)
    orders = [sentence for sentence in orders if sentence.topic.label != "same"] or orders  # "that" is what it named
    facts = chat.user.facts(history=True)
    found = [_named(sentence, facts, chat, reading.embedder, skip) for sentence in orders]
    return Order(
        list(dict.fromkeys(fact for order in found for fact in order.facts)),
        list(dict.fromkeys(message for order in found for message in order.messages)),
        tuple(name for order in found for name in order.names),
        any(order.everything for order in found),
        any(order.waits for order in found) or not plain,
    )


def _uses_the_word(sentence: Sentence) -> bool:
    return any(respell(token.word, _DELETING) for token in sentence.tokens)


def _named(sentence: Sentence, facts: Sequence[Fact], chat: Conversation, embedder: MiniLM | None, skip: int) -> Order:
    query, current = query_of(sentence), [fact for fact in facts if fact.current]
    if query.topic.label == "same":
        return _last(chat, skip)
    exception = next((token for token in sentence.tokens[1:] if token.word in _EXCEPT), None)
    if exception and query.wide:
        spared = read(f"what is {sentence.text[exception.end - sentence.start :].strip()}?", embedder).sentences[0]
        kept = _matching(query_of(spared), current, embedder)[0]
        return Order([fact for fact in current if fact not in kept]) if kept else Order()
    if query.topic.label == "conversation" or (query.wide and not query.thing and query.named is None):
        return Order(current, everything=True)
    for pool in (current, [fact for fact in facts if not fact.current]):
        named, score = _matching(query, pool, embedder)
        if named:
            whole_person = query.wide and bool(query.named)
            names = {word for fact in named for word in fact.subject.split() if word in fact.text.casefold()}
            names = {word for word in names if word not in KIN and word != "user"} if whole_person else set()
            return Order(named, names=tuple(sorted(names)), waits=whole_person or len(named) > 1 or score < PLAIN)
    hits = [hit.item for hit in chat.user.rank(sentence.text, k=20).hits if isinstance(hit.item, Message)]
    said = (
        told
        for m in sorted(hits, key=lambda m: m.id)
        if m.role == "user"
        for told in messages_told(m.text, m, embedder)
    )
    messages = list(
        dict.fromkeys(m.told.source for m in closest(query, matches(query, said)) if isinstance(m.told.source, Message))
    )
    return Order(messages=messages, waits=len(messages) > 1 or not query.thing)


def _matching(query: Query, facts: Sequence[Fact], embedder: MiniLM | None) -> tuple[list[Fact], float]:
    likely = sorted(facts[::-1], key=lambda fact: not bears_on(query, fact))[:MOST_READ]
    found = closest(query, matches(query, facts_told(likely, embedder)))
    return [m.told.source for m in found if isinstance(m.told.source, Fact)], min((m.score for m in found), default=0)


def _last(chat: Conversation, skip: int) -> Order:
    """What "that" means: the facts that the last exchange saved or quoted, or else its message."""
    facts = chat.user.facts()
    for message, *replies in exchanges_of(chat.window(3 + skip))[::-1][skip:]:
        if message.role != "user" or FORGOTTEN in message.text or message.text == NOT_SAVED:
            break
        saved = [fact for fact in facts if fact.source_id == message.id]
        shown = [fact for fact in facts if any(fact.text in reply.text for reply in replies)]
        if saved or shown:
            return Order(saved or shown, waits=not saved and len(shown) > 1)
        if not read(message.text).small_talk:
            return Order(messages=[message], waits=False)
    return Order()


def _question(order: Order) -> str:
    items = [f"• “{clipped(each.text, 400)}”" for each in (*order.facts, *order.messages)]
    more = [f"• and {len(items) - MOST_LISTED:,} more"] * (len(items) > MOST_LISTED)
    rest = ["• every message and summary, in all three apps"] * order.everything
    return "\n".join(["This would go for good:", *items[:MOST_LISTED], *more, *rest, "Say “yes” to forget it."])


def _done(order: Order) -> Answer:
    if order.everything:
        return Answer(reply="Done. I have forgotten everything.", forget=Forgetting(everything=True))
    counts = (counted(len(some), noun) for some, noun in ((order.facts, "fact"), (order.messages, "message")) if some)
    what = Forgetting(tuple(f.id for f in order.facts), order.names, message_ids=tuple(m.id for m in order.messages))
    return Answer(reply=f"Done. I have forgotten {' and '.join(counts)}.", forget=what)
