"""For LangChain and LangGraph: a middleware for `create_agent`, and a drop-in for `SQLChatMessageHistory`."""

import asyncio
import os
import threading
import weakref
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, Any, NotRequired, Unpack

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.chat_history import BaseChatMessageHistory
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, convert_to_messages
from langchain_core.runnables import ensure_config
from langgraph.runtime import Runtime
from sqlalchemy import URL, Engine

from memory import FORGOTTEN, Context, Conversation, InputError, Pin, Store, User
from memory.adapters.common import ChatLink, Chosen, check_setup, note_of
from memory.adapters.langchain_messages import to_saved, window_of
from memory.checks import check_name
from memory.engines import read_location
from memory.tools import words_of

APP = "langchain"
NO_THREAD = "default"  # the conversation's key when a run names no thread


class MemLensState(AgentState[Any]):
    memlens_saved: NotRequired[Annotated[str | None, PrivateStateAttr]]  # the id of the last message that is saved


class MemLensMiddleware(AgentMiddleware[MemLensState, Any]):
    """`create_agent(model, tools, middleware=[MemLensMiddleware(user)])`. Each `thread_id` is one conversation.

    The model gets memory's prompt and then the running turn, whole. The turn is saved when it ends, as the other
    middleware has left it. To serve many people, give a function from a run's `Runtime` to its user.
    """

    state_schema = MemLensState

    def __init__(
        self,
        user: User | Callable[[Runtime[Any]], User],
        *,
        app: str = APP,
        pin: Pin | None = None,
        **options: Unpack[Chosen],
    ) -> None:
        if not (isinstance(user, User) or callable(user)):
            raise InputError(f"The user must be what `store.user(id)` gives, or a function, not {type(user).__name__}.")
        check_setup(app, pin, options)
        self._user, self._app, self._pin, self._options = user, app, pin, options
        # By the message that opened the turn. In the state, a checkpointer would copy it out of forgetting's reach.
        self._sent: dict[int, Context] = {}

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(self._with_memory(request))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        return await handler(await asyncio.to_thread(self._with_memory, request))

    def after_agent(self, state: MemLensState, runtime: Runtime[Any]) -> dict[str, Any] | None:
        link = self._link(runtime)
        if not (turn := _unsaved(state["messages"], state.get("memlens_saved"), link.chat)):
            return None
        link.save([to_saved(message) for message in turn], self._sent.pop(id(_opener(state["messages"])), None))
        return {"memlens_saved": turn[-1].id}

    async def aafter_agent(self, state: MemLensState, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return await asyncio.to_thread(self.after_agent, state, runtime)

    def _link(self, runtime: Runtime[Any]) -> ChatLink:
        user = self._user if isinstance(self._user, User) else self._user(runtime)
        thread = ensure_config()["configurable"].get("thread_id", NO_THREAD)
        return ChatLink(user, self._app, str(thread), self._pin, self._options)

    def _with_memory(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        link = self._link(request.runtime)
        turn = _unsaved(request.messages, request.state.get("memlens_saved"), link.chat)
        context = link.context(_opener(turn).text if turn else None)
        if request.state["messages"]:
            opener = _opener(request.state["messages"])
            if id(opener) not in self._sent:
                weakref.finalize(opener, self._sent.pop, id(opener), None)  # a run that fails never gets to its end
            self._sent[id(opener)] = context

        rules = [message for message in request.messages if isinstance(message, SystemMessage)]
        system = request.system_message or (rules.pop(0) if rules else None)
        messages: list[Any] = [*rules, *window_of(context), *turn]
        return request.override(system_message=_with_note(system, note_of(context)), messages=messages)


def _opener(messages: Sequence[BaseMessage]) -> BaseMessage:
    """The user's last message; in a run with none, the first message."""
    return next((message for message in reversed(messages) if isinstance(message, HumanMessage)), messages[0])


def _unsaved(messages: Sequence[BaseMessage], last_saved: object, chat: Conversation) -> list[BaseMessage]:
    """The running turn. Before it, the state holds whatever a checkpointer kept or the caller passed in again."""
    said = [message for message in messages if not isinstance(message, SystemMessage)]
    start = next((place + 1 for place, message in enumerate(said) if last_saved and message.id == last_saved), 0)
    asked = max((place for place, message in enumerate(said) if isinstance(message, HumanMessage)), default=0)
    if start or not any(isinstance(message, AIMessage) for message in said[:asked]):
        return said[start:]
    # A caller's own list has no mark, and may have no ids. Then the last saved reply shows where the new part begins.
    for last in chat.window(1)[-1:]:
        for place in reversed(range(asked)):
            given = to_saved(said[place])
            same = words_of(given["content"]) == last.text or FORGOTTEN in last.text
            if same and given["role"] == last.role:
                return said[place + 1 :]
    return said


def _with_note(system: SystemMessage | None, note: str) -> SystemMessage | None:
    """One system message, as some models take no more."""
    if system is None or not note:
        return SystemMessage(note) if note else system
    own = system.content
    content = f"{own}\n\n{note}" if isinstance(own, str) else [*own, {"type": "text", "text": note}]
    return system.model_copy(update={"content": content})


class MemLensHistory(BaseChatMessageHistory):
    """Takes `SQLChatMessageHistory`'s place. Sessions share facts only if they are given the same `user`."""

    def __init__(
        self,
        session_id: str,
        connection: Store | Engine | str | os.PathLike[str] | None = None,
        *,
        connection_string: str | None = None,
        user: str | None = None,
        app: str = APP,
        pin: Pin | None = None,
        **options: Unpack[Chosen],
    ) -> None:
        self.session_id = session_id
        store = connection if isinstance(connection, Store) else _store_at(connection or connection_string or "")
        if user is None:
            user = check_name(session_id, "session id, which stands for the user unless you pass `user`,")
        self._link = ChatLink(store.user(user), app, session_id, pin, options)
        self._sent: Context | None = None
        self._lent: tuple[int, list[BaseMessage]] | None = None  # to a running chain, with the user's revision then
        self._withdrawn: set[str | None] = set()  # the ids of what was lent before a forgetting

    @property
    def chat(self) -> Conversation:
        """For its receipts, its whole history and its checkpoints."""
        return self._link.chat

    @property
    def messages(self) -> list[BaseMessage]:  # type: ignore[override]
        """Memory's part of the next prompt."""
        if ensure_config()["configurable"].get("message_history") is not self:
            return self.recall(self._unanswered())
        # RunnableWithMessageHistory reads this again after the reply, and saves as the user's input what lies past that
        # many messages. So the answer stands until then, unless something has been forgotten.
        revision = self.chat.user.revision
        if self._lent is None or self._lent[0] != revision:
            self._withdrawn = {message.id for message in self._lent[1]} if self._lent else set()
            self._lent = revision, self.recall(self._unanswered())
        return list(self._lent[1])

    def recall(self, question: str | None) -> list[BaseMessage]:
        """The same, with the facts and old messages that this question needs. The question is not among them."""
        self._sent = self._link.context(question)
        return _prompt(self._sent)

    def add_messages(self, messages: Sequence[BaseMessage]) -> None:
        saved = [to_saved(message) for message in convert_to_messages(messages) if message.id not in self._withdrawn]
        answered = any(message["role"] == "assistant" for message in saved)
        self._link.save(saved, self._sent if answered else None)
        self._lent, self._withdrawn = None, set()
        if answered:
            self._sent = None

    def clear(self) -> None:
        """Erase the conversation, and the facts that came from it."""
        self._sent = self._lent = None
        self._link.clear()

    def _unanswered(self) -> str | None:
        """The question, if the caller has added it before asking for the prompt."""
        last = self.chat.window(1)
        waiting = last and last[0].role == "user" and (last[-1].role != "assistant" or last[-1].tool_calls)
        return last[0].text if waiting else None


def _prompt(context: Context) -> list[BaseMessage]:
    note = note_of(context)
    return [*([SystemMessage(note)] if note else []), *window_of(context)]


_stores: dict[URL, Store] = {}
_opening = threading.Lock()


def _store_at(location: Engine | str | os.PathLike[str]) -> Store:
    """One store for each database, as a chain makes a new history for every message."""
    if hasattr(location, "url"):  # an engine, async or not
        location = location.url.render_as_string(hide_password=False)
    url = read_location(location)
    if url.drivername == "sqlite":
        url = read_location(url.database or "")  # by its whole path
    with _opening:
        if url not in _stores:
            _stores[url] = Store(url.database or "" if url.drivername == "sqlite" else location)
        return _stores[url]
