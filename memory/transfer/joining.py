"""Adding other programs' histories to a user."""

from collections.abc import Sequence
from typing import Any

from memory import forgetting, tools
from memory.checks import check_key
from memory.errors import InputError
from memory.records import Message, Options
from memory.transfer.arrival import Arrival, recognise
from memory.transfer.histories import TICK, ChatHistory


def join(arrival: Arrival, histories: Sequence[ChatHistory], app: str, *, facts: bool) -> None:
    """Add what is new in other programs' histories, the oldest first."""
    own = {history.uids[0] for history in histories}
    homes: dict[str, int] = {}
    news: list[tuple[ChatHistory, Sequence[Message]]] = []
    for history in sorted(histories, key=lambda history: history.messages[0].at):
        uid, *earlier = history.uids
        uids = [uid, *(each for each in earlier if each not in own)]
        if row := next((arrival.conversations[each] for each in uids if each in arrival.conversations), None):
            homes[uid] = row.id
            own.add(row.uid)
            news.append((history, _unknown(arrival, history, row)))
        elif any(arrival.is_forgotten("conversation", each) for each in uids):
            arrival.added["forgotten"] += len(history.messages)
        else:
            news.append((history, history.messages))
    fresh = [history for history, _ in news if history.uids[0] not in homes]
    rows = [{"uid": h.uids[0], "app": app, "at": h.messages[0].at, "key": _key(h), **vars(Options())} for h in fresh]
    homes |= zip((history.uids[0] for history in fresh), arrival.start(rows), strict=True)

    ends = {homes[history.uids[0]]: said[-1].at for history, said in news if said}
    placed = [(homes[history.uids[0]], message) for history, said in news for message in said]
    new = arrival.add(placed, sorted(ends, key=ends.__getitem__))
    private = {homes[history.uids[0]] for history, _ in news if history.private}
    arrival.leave_unread(message for message in new if facts and message.conversation_id not in private)


def _key(history: ChatHistory) -> str | None:
    try:
        return check_key(history.session)
    except InputError:
        return None


def _unknown(arrival: Arrival, history: ChatHistory, row: Any) -> list[Message]:
    """The messages that a conversation which was imported before does not have, and never had."""
    dated = history.dated and row.at == history.messages[0].at  # release 1.0 gave them all the time of the import
    found = recognise(arrival.saved_in(row.id), history.messages, dated=dated)
    last_known = max((place for place, old in enumerate(found) if old), default=-1)
    new = []
    for place, message in enumerate(history.messages):
        if found[place] or (place < last_known and tools.is_traffic(message)):  # at the end, it would be out of place
            continue
        was_saved_at = message.at if history.dated else row.at + TICK * (message.id - history.messages[0].id)
        if arrival.is_forgotten("message", forgetting.mark_of(was_saved_at)):
            arrival.added["forgotten"] += 1
        else:
            new.append(message)
    return new
