"""Obeying an order to forget. A sure one for one thing acts at once; any other lists what would go, and waits."""

from memlens.assistant.orders import SURE, Order, order_in, uses_the_word
from memlens.turn import Answer
from memory import Conversation
from memory.language import Reading, clipped, counted

NOTHING_DELETED = "I have deleted nothing."
MOST_LISTED = 10


def speaks_of_deleting(reading: Reading) -> bool:
    return any(uses_the_word(sentence) for sentence in reading.doing("task", "asks", "no", "forgets"))


def obey(reading: Reading, chat: Conversation) -> Answer | None:
    """The answer to an order, or to the yes or no that follows one. None if the message is neither."""
    if reading.doing("yes", "no") and (waiting := _waiting(chat)):
        if _agrees(reading):
            return _done(waiting)
        if reading.small_talk:
            return Answer(reply=f"Okay. {NOTHING_DELETED}")
    if not (order := order_in(reading, chat)):
        return None
    if order.empty:
        return Answer(reply=f"I can't find that in my memory. {NOTHING_DELETED} The Memory page lists all that I hold.")
    return Answer(reply=_question(order)) if order.waits else _done(order)


def _waiting(chat: Conversation) -> Order | None:
    """The order that was just given, if what it would take is still what was listed. So it needs no saved state."""
    if len(last := chat.window(1)) != 2:
        return None
    order = order_in(chat.read(last[0].text), chat, skip=1)
    return order if order and order.waits and last[1].text == _question(order) else None


def _agrees(reading: Reading) -> bool:
    """A yes, with no "but" and no other order: "yes please", "yes, delete it all"."""
    again = [s for s in reading.doing("forgets") if s.topic.label in ("same", "anything") and not s.thing]
    plain = len(reading.doing("yes", "thanks", "chat")) + len(again) == len(reading.sentences)
    doubts = any(token.word in ("?", "but", "except", "not", "wait") for s in reading.sentences for token in s.tokens)
    return plain and not doubts and any(sentence.act.sure > SURE for sentence in reading.doing("yes"))


def _question(order: Order) -> str:
    texts = [fact.text for fact in order.facts] + [message.text for message in order.messages]
    items = [f"• “{clipped(text, 400)}”" for text in texts]
    more = [f"• and {len(items) - MOST_LISTED:,} more"] * (len(items) > MOST_LISTED)
    rest = ["• every message and summary, in every app"] * order.everything
    return "\n".join(["This would go for good:", *items[:MOST_LISTED], *more, *rest, "Say “yes” to forget it."])


def _done(order: Order) -> Answer:
    counts = (counted(len(some), noun) for some, noun in ((order.facts, "fact"), (order.messages, "message")) if some)
    what = "everything" if order.everything else " and ".join(counts)
    return Answer(reply=f"Done. I have forgotten {what}.", forget=order.forgetting, stays=order.rest)
