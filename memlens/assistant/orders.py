"""What an order to forget would take. It looks at the store itself, as what must go need not be in the prompt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memlens.answers import Match, Query, bears_on, closest, facts_told, matches, messages_told, query_of
from memory import FORGOTTEN, Claim, Conversation, Fact, Forgetting, Message, exchanges_of
from memory.language import KIN, NOT_SAVED, USER, MiniLM, Reading, Sentence, is_afterthought, read, respell, terms

SURE = 0.7  # of the order, for it to act at once
PLAIN = 0.6  # and the score of the one fact that it names
MOST_READ = 200  # facts that are set beside an order

# Nothing goes at once on the word of a head alone: the order must also use one of these.
_DELETING = frozenset(("forget", "delete", "deleted", "erase", "erased", "remove", "removed", "wipe", "pretend"))
_EXCEPT = frozenset(("except", "but", "apart", "besides"))
_HEDGES = _EXCEPT | {"dont", "not", "didnt"}  # with one of these, it may mean the opposite
_BETWEEN_ITEMS = re.compile(r",? and |, ")


@dataclass(frozen=True)
class Order:
    facts: Sequence[Fact] = ()
    messages: Sequence[Message] = ()  # that said it, where it never became a fact
    names: tuple[str, ...] = ()
    everything: bool = False
    waits: bool = True  # for a yes
    rest: tuple[Claim, ...] = ()  # what stays of a list, when one item goes

    @property
    def empty(self) -> bool:
        return not (self.facts or self.messages or self.everything)

    @property
    def forgetting(self) -> Forgetting:
        facts, messages = tuple(f.id for f in self.facts), tuple(m.id for m in self.messages)
        return Forgetting(facts, self.names, self.everything, messages)


def uses_the_word(sentence: Sentence) -> bool:
    return any(respell(token.word, _DELETING) for token in sentence.tokens)


def order_in(reading: Reading, chat: Conversation, skip: int = 0) -> Order | None:
    """`skip` is the number of exchanges that have been saved since the message was typed."""
    orders = [sentence for sentence in reading.doing("forgets") if not _is_own_forgetting(sentence)]
    if not orders:
        return _last(chat, skip) if is_afterthought(reading) else _perhaps(reading, chat)
    naming = [sentence for sentence in orders if sentence.topic.label != "same"]  # beside these, "that" adds nothing
    if not naming and any(sentence.standing.label != "passing" for sentence in reading.doing("tells")):
        return None  # "Forget that, I live in York" is a correction
    found = [_named(sentence, chat, reading.embedder) for sentence in naming] or [_last(chat, skip)]
    plain = any(sentence.act.sure > SURE and uses_the_word(sentence) for sentence in orders)
    plain = plain and not any(token.word in _HEDGES for sentence in orders for token in sentence.tokens[1:])
    return Order(
        list(dict.fromkeys(fact for order in found for fact in order.facts)),
        list(dict.fromkeys(message for order in found for message in order.messages)),
        tuple(name for order in found for name in order.names),
        any(order.everything for order in found),
        any(order.waits for order in found) or not plain,
        found[0].rest if len(found) == 1 else (),
    )


def _is_own_forgetting(sentence: Sentence) -> bool:
    """ "I always forget my address" is no order, however like one it sounds."""
    words = [token.word for token in sentence.tokens]
    before = words[: words.index("forget")][-2:] if "forget" in words else []
    return "i" in before and "you" not in before


def _perhaps(reading: Reading, chat: Conversation) -> Order | None:
    """A task such as "wipe the gate code" may mean a fact. If it names one, the user is asked."""
    doubted = [s for s in reading.doing("task") if s.act.chance("forgets") > 0.2 and uses_the_word(s) and s.thing]
    order = _named(doubted[0], chat, reading.embedder) if doubted else Order()
    return Order(order.facts) if order.facts and not order.everything else None


def _named(sentence: Sentence, chat: Conversation, embedder: MiniLM | None) -> Order:
    facts, query = chat.user.facts(history=True), query_of(sentence)
    current = [fact for fact in facts if fact.current]
    exception = next((token for token in sentence.tokens[1:] if token.word in _EXCEPT), None)
    if exception and (sentence.topic.label == "anything" or query.uses("everything", "all")):
        spared = read(f"what is {sentence.text[exception.end - sentence.start :].strip()}?", embedder).sentences[0]
        kept = _facts_of(_matching(query_of(spared), current, embedder))
        return Order([fact for fact in current if fact not in kept]) if kept else Order()
    if query.topic.label == "conversation" or (query.wide and not query.thing and query.named is None):
        return Order(current, everything=True)
    for pool in (current, [fact for fact in facts if not fact.current]):
        if found := _matching(query, pool, embedder):
            return _whole_person(found, chat) if query.wide and query.named else _of_facts(query, found)
    hits = (hit.item for hit in chat.user.rank(sentence.text, k=20).hits)
    own = [item for item in hits if isinstance(item, Message) and item.role == "user"]
    said = (told for m in sorted(own, key=lambda m: m.id) for told in messages_told(m.text, m, embedder))
    found = closest(query, matches(query, said))
    messages = list(dict.fromkeys(each.told.source for each in found if isinstance(each.told.source, Message)))
    return Order(messages=messages, waits=len(messages) > 1 or not any(each.covered == 1 for each in found))


def _matching(query: Query, facts: Sequence[Fact], embedder: MiniLM | None) -> list[Match]:
    likely = sorted(facts, key=lambda fact: (not bears_on(query, fact), -fact.id))[:MOST_READ]
    return closest(query, matches(query, facts_told(likely, embedder)))


def _facts_of(found: Sequence[Match]) -> list[Fact]:
    return [each.told.source for each in found if isinstance(each.told.source, Fact)]


def _of_facts(query: Query, found: Sequence[Match]) -> Order:
    facts = _facts_of(found)
    if len(found) > 1 or found[0].score < PLAIN or (query.thing and found[0].covered < 0.5):
        return Order(facts)
    (fact,) = facts
    items = _BETWEEN_ITEMS.split(fact.value)
    rest = " and ".join(item for item in items if not query.thing & set(terms(item)))
    if not rest or rest == " and ".join(items):
        return Order(facts, waits=False)
    stays = Claim(fact.text.replace(fact.value, rest), fact.subject, fact.attribute, rest)
    return Order(facts, waits=False, rest=(stays,))


def _whole_person(found: Sequence[Match], chat: Conversation) -> Order:
    """Their name goes too, and with it any other fact that holds it."""
    facts = _facts_of(found)
    words = {word for fact in facts for word in fact.subject.split() if word in fact.text.casefold()}
    order = Order(facts, names=tuple(sorted(words - KIN.keys() - {USER})))
    return replace(order, facts=[fact for fact in chat.user.would_forget(order.forgetting).facts if fact.current])


def _last(chat: Conversation, skip: int) -> Order:
    """What "that" means: the facts that the last exchange saved or quoted, or else its message."""
    facts = chat.user.facts()
    for message, *replies in exchanges_of(chat.window(3 + skip))[::-1][skip:]:
        if message.role != "user" or FORGOTTEN in message.text or message.text == NOT_SAVED:
            break
        saved = [fact for fact in facts if fact.source_id == message.id]
        if saved:
            return Order(saved, waits=False)
        reading = chat.read(message.text)
        if reading.doing("forgets"):  # "forget it", after a list of what would go, means "never mind"
            break
        if shown := [fact for fact in facts if any(fact.text in reply.text for reply in replies)]:
            return Order(shown, waits=len(shown) > 1)
        if not reading.small_talk:
            return Order(messages=[message], waits=False)
    return Order()
