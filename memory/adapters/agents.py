"""A `Session` for the OpenAI Agents SDK. Every read and write runs on a worker thread."""

import asyncio
from typing import Any, Unpack, cast

from agents import SessionSettings, TResponseInputItem
from agents.memory import await_session_mutation

from memory import Context, Conversation, Pin, User
from memory.adapters.common import ChatLink, Chosen, is_intact, note_of
from memory.adapters.items import Item, question_in, to_items, to_message, to_plain_items

Items = list[TResponseInputItem]


class MemLensSession:
    """`Runner.run(agent, message, session=session, run_config=session.run_config)`"""

    session_settings: SessionSettings | None = None

    def __init__(
        self, user: User, session_id: str, *, app: str = "agents", pin: Pin | None = None, **options: Unpack[Chosen]
    ) -> None:
        self.session_id = session_id
        self._link = ChatLink(user, app, session_id, pin, options)
        self._sent: Context | None = None  # by the run that is under way

    @property
    def chat(self) -> Conversation:
        """For its receipts, its whole history and its checkpoints. These calls block."""
        return self._link.chat

    @property
    def run_config(self) -> dict[str, Any]:
        """Fields of a `RunConfig` that show recall the new message, which the SDK does not pass to `get_items`."""
        return {"session_input_callback": self._recall, "session_settings": SessionSettings(limit=0)}

    async def get_items(self, limit: int | None = None) -> Items:
        """Memory's part of the next prompt. With a `limit`, the last items as saved: the SDK checks its writes so."""
        if limit is None:
            return await asyncio.to_thread(self._prompt, None)
        return await asyncio.to_thread(self._last, limit) if limit > 0 else []

    async def add_items(self, items: Items) -> None:
        await await_session_mutation(asyncio.to_thread(self._add, items))

    async def pop_item(self) -> TResponseInputItem | None:
        """Take the last item back, with its facts."""
        message = await await_session_mutation(asyncio.to_thread(lambda: self.chat.pop()))
        return cast(TResponseInputItem, to_items(message)[-1]) if message else None

    async def clear_session(self) -> None:
        """Erase the conversation, and the facts that came from it."""
        self._sent = None
        await await_session_mutation(asyncio.to_thread(self._link.clear))

    async def _recall(self, history: Items, new: Items) -> Items:
        question = question_in(cast(list[Item], new)).strip()
        # In place: the SDK saves, as the user's new input, whatever it does not find in this list.
        history[:] = await asyncio.to_thread(self._prompt, question or None)
        return history + new

    def _prompt(self, question: str | None) -> Items:
        context = self._sent = self._link.context(question)
        convert = to_items if is_intact(context) else to_plain_items
        items: list[Any] = [item for message in context.window for item in convert(message)]
        return [{"role": "system", "content": note}, *items] if (note := note_of(context)) else items

    def _last(self, limit: int) -> Items:
        items: list[Any] = [item for message in self.chat.window(limit) for item in to_items(message)]
        return items[-limit:]

    def _add(self, items: Items) -> None:
        """The SDK saves a run's input first, and then each of the model's answers with the results of its calls."""
        messages = [to_message(item) for item in items]
        answered = bool(messages) and messages[-1]["role"] in ("assistant", "tool")
        self._link.save(messages, self._sent if answered else None)
        if answered and messages[-1]["role"] == "assistant" and "item" not in messages[-1]:
            self._sent = None
