"""Finding the conversations in another program's file."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from memory import tools
from memory.checks import check_time, storable
from memory.errors import InputError
from memory.language import counted
from memory.records import Message
from memory.transfer import chatgpt, items
from memory.transfer.files import Sessions
from memory.transfer.items import Skip

LISTS = ("messages", "chat_messages", "chat_history", "history", "conversations", "items", "input", "contents", "data")
OWNER_KEYS = ("conversation_id", "thread_id", "session_id")  # on a message
ID_KEYS = (*OWNER_KEYS, "uuid", "id")  # on a conversation
OPENING = 6  # messages: a conversation with no id is known by these
DEEPEST = 6  # lists and objects round a conversation
TICK = timedelta(microseconds=1)


@dataclass(frozen=True)
class ChatHistory:
    messages: Sequence[Message]  # with no ids yet
    uids: Sequence[str]  # what it is saved under, and then what an earlier import may have saved it under
    dated: bool  # if not, its messages have the time of the import, a tick apart
    session: str | None = None  # its name in a file of several sessions
    private: bool = False  # its user told ChatGPT not to remember it


@dataclass
class HistoryReader:
    """Reads the histories of one import, and counts what it cannot keep."""

    app: str
    skipped: Counter[Skip] = field(default_factory=Counter)
    unread_times: list[object] = field(default_factory=list)
    _clock: datetime = field(default_factory=lambda: check_time(None))
    _seen: Counter[str] = field(default_factory=Counter)

    def histories(self, found: Any, depth: int = 0) -> Iterator[ChatHistory]:
        if isinstance(found, Sessions):
            for session, its in found.items.items():
                yield from self._history(its, {}, session)
        elif depth > DEEPEST or not isinstance(found, list | dict):
            self.skipped[Skip.NO_MESSAGE] += 1
        elif isinstance(found, list):
            for about, loose in _by_conversation(each for each in found if not _holds_conversations(each)):
                yield from self._history(loose, about)
            for each in filter(_holds_conversations, found):
                yield from self.histories(each, depth + 1)
        elif chatgpt.is_conversation(found):
            yield from self._history(list(chatgpt.items_of(found)), found)
        elif (sessions := _sessions_in(found)) is not None:
            yield from self.histories(sessions)
        elif (rows := _list_in(found)) is None:
            yield from self._history([found], {})
        elif any(map(_holds_conversations, rows)):
            yield from self.histories(rows, depth + 1)
        else:  # OpenAI's API lists the newest first
            newest_first = found.get("object") == "list" and not _rises(rows)
            yield from self._history(rows[::-1] if newest_first else rows, found)

    def notes(self) -> list[str]:
        if not self.unread_times:
            return []
        return [
            f"{counted(len(self.unread_times), 'date')} could not be read, such as {str(self.unread_times[0])[:40]!r}:"
            " write them as 2025-01-31T09:30. Those messages have a neighbour's time, or else today's."
        ]

    def _history(self, rows: Sequence[Any], about: items.Item, session: str | None = None) -> Iterator[ChatHistory]:
        timed = list(self._messages(rows))
        begun = next((at for _, at in timed if at), None) or items.as_time(items.time_in([about]))
        said: list[Message] = []
        for message, at in timed:
            self._clock += TICK  # so that each has a time of its own, which is what forgetting remembers of it
            at = at or (begun and (said[-1].at if said else begun)) or self._clock
            said.append(Message(len(said), 0, message.role, message.text, at, message.name, message.extra))
        if said := self._paired(said):
            uids = self._uids(said, rows, items.first([about], ID_KEYS), session, dated=bool(begun))
            yield ChatHistory(said, uids, bool(begun), session, bool(about.get("is_do_not_remember")))

    def _messages(self, rows: Iterable[Any]) -> Iterator[tuple[Message, datetime | None]]:
        for number, row in enumerate(rows, 1):
            layers = items.unwrap(row)
            if isinstance(found := row if isinstance(row, Skip) else items.messages_in(layers), Skip):
                self.skipped[found] += 1
                continue
            at = items.as_time(written := items.time_in(layers))
            if written and not at:
                self.unread_times.append(written)
            name = items.first(layers, ("name",)) if items.first(layers, items.CONTENT_KEYS) else None
            speaker = (
                " ".join(storable(name).split())[:64] if isinstance(name, str) else ""
            )  # it starts a prompt's line
            for each in found:
                try:
                    message = tools.from_dict(each, self._clock)
                except InputError as error:
                    raise InputError(f"Item {number:,} of a conversation cannot be saved. {error}") from None
                yield replace(message, name=speaker) if speaker and message.role != "tool" else message, at

    def _paired(self, said: Sequence[Message]) -> list[Message]:
        """Calls that were made together become one message. A call or a result alone can never be sent, and goes."""
        steps: list[Message] = []
        for message in said:
            if message.tool_calls and not message.text and steps and steps[-1].tool_calls:
                calls = [*steps[-1].tool_calls, *message.tool_calls]
                steps[-1] = replace(steps[-1], extra={**(steps[-1].extra or {}), "tool_calls": calls})
            else:
                steps.append(message)
        alone = tools.unpaired(steps)
        spoken = {m.id: replace(m, extra=None) for m in steps if m.id in alone and m.tool_calls and m.text}
        self.skipped += Counter({Skip.UNPAIRED: len(alone) - len(spoken)})
        return [spoken.get(m.id, m) for m in steps if m.id not in alone or m.id in spoken]

    def _uids(
        self, said: Sequence[Message], rows: Sequence[Any], id: object, session: str | None, *, dated: bool
    ) -> list[str]:
        """A file that has grown must find its conversation again, or what was forgotten there would come back."""
        words = [[m.role, m.shown, m.at.timestamp() if dated else None] for m in said[:OPENING]]
        names: list[object]
        if session is not None:
            names = [[session, rows[0]]]
        elif id and dated:
            names = [[id, said[0].at.timestamp()] if isinstance(id, int) or len(str(id)) < 16 else str(id)]
        else:
            names = [*([id, words[:length]] for length in range(len(words), 0, -1)), rows]
        uids = [
            hashlib.sha256(json.dumps([self.app, n], sort_keys=True, default=str).encode()).hexdigest()[:32]
            for n in names
        ]
        twins = self._seen[uids[0]]  # conversations of one file that begin alike
        self._seen[uids[0]] += 1
        return [f"{uids[0]}-{twins}"] if twins else uids


def _sessions_in(found: items.Item) -> Sessions | None:
    """LlamaIndex's chat store, alone or inside a memory; or any object whose values are all lists of messages."""
    store = found.get("chat_store", found)
    store = store.get("store", store) if isinstance(store, dict) else None
    if not isinstance(store, dict) or not all(isinstance(rows, list) for rows in store.values()):
        return None
    return None if store is found and _list_in(found) is not None else Sessions(store)


def _list_in(found: items.Item) -> list[Any] | None:
    """The messages in an object that is not itself one. LangGraph's state has them under `values`."""
    layers = [found, *(found[key] for key in ("values", "kwargs") if isinstance(found.get(key), dict))]
    lists = [layer[key] for layer in layers for key in LISTS if isinstance(layer.get(key), list)]
    return max(lists, key=bool) if lists and "role" not in found else None


def _by_conversation(rows: Iterable[Any]) -> list[tuple[items.Item, list[Any]]]:
    """A log may mix the messages of several conversations, each naming its own."""
    groups: dict[str, list[Any]] = {}
    id = ""
    for row in rows:
        id = str(items.first([row], OWNER_KEYS) or id) if isinstance(row, dict) else id
        groups.setdefault(id, []).append(row)
    return [({"id": id}, group) for id, group in groups.items()]


def _holds_conversations(found: object) -> bool:
    if isinstance(found, dict):
        return "role" not in found and (chatgpt.is_conversation(found) or _list_in(found) is not None)
    return isinstance(found, list) and not items.is_pair(found)


def _rises(rows: Sequence[Any]) -> bool:
    """Whether a list's times, or else its roles, show that it is oldest first."""
    ends = [items.unwrap(row) for row in (*rows[:1], *rows[-1:])]
    times = [at for end in ends if (at := items.as_time(items.time_in(end)))]
    if len(set(times)) == 2:
        return times[0] < times[1]
    return [str(items.first(end, ("role",))).lower() for end in ends] != ["assistant", "user"]
