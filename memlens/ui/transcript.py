"""The end of a conversation, as a chat page shows it. It is read once, and turns are added as they are saved."""

from dataclasses import replace

from memory import Conversation, Message, Policy, Saved, exchanges_of

Exchange = list[Message]


class Transcript:
    def __init__(self, chat: Conversation, shown: int) -> None:
        self.chat = chat
        self.glance = chat.glance(shown)
        self.options = self.glance.options
        self.exchanges = exchanges_of(self.glance.messages)[-shown:]
        self.stale = False  # the database holds something else by now

    @property
    def last_id(self) -> int:
        return self.exchanges[-1][-1].id if self.exchanges else 0

    @property
    def has_earlier(self) -> bool:
        return self.glance.length > sum(map(len, self.exchanges))

    def faded(self, policy: Policy | None) -> set[int]:
        """The positions of the exchanges that the next prompt's window will not hold."""
        window = self.chat.context("", policy=policy, recall=False).window if policy else self.glance.window
        inside = {message.id for message in window}
        return {at for at, exchange in enumerate(self.exchanges) if inside.isdisjoint(m.id for m in exchange)}

    def add(self, saved: Saved) -> None:
        self.stale |= self.chat.id is None  # a user's very first turn, taken in another tab or before a reload
        if self.stale or saved.message.conversation_id != self.chat.id:
            return
        self.glance = replace(self.glance, summary=saved.summary or self.glance.summary)
        if saved.reply.id <= self.last_id:
            return
        if saved.previous_id != self.last_id:  # another tab or process has spoken in between
            self.stale = True
            return
        self.exchanges.append(list(saved.messages))
        messages = self.glance.messages + saved.messages
        self.glance = replace(self.glance, messages=messages, length=self.glance.length + len(saved.messages))

    def trim(self, shown: int) -> None:
        del self.exchanges[:-shown]

    def drop(self) -> None:
        self.glance, self.exchanges, self.stale = replace(self.glance, messages=(), summary=None), [], True
