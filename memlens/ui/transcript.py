"""The end of a conversation, as a chat page shows it. It is read once, and turns are added as they are saved."""

from memory import Conversation, Message, Saved, exchanges_of

Exchange = list[Message]


class Transcript:
    def __init__(self, chat: Conversation, shown: int) -> None:
        self.chat = chat
        self.options, self.revision = chat.options, chat.user.revision
        loaded = exchanges_of(chat.window(shown + 1))
        self.exchanges = loaded[-shown:]
        self.has_earlier = len(loaded) > shown
        self.stale = False  # the database holds something else by now

    @property
    def last_id(self) -> int:
        return self.exchanges[-1][-1].id if self.exchanges else 0

    def faded(self) -> set[int]:
        """The positions of the exchanges that the next prompt's window will not hold."""
        inside = {message.id for message in self.chat.context("", recall=False).window}
        return {position for position, exchange in enumerate(self.exchanges) if exchange[-1].id not in inside}

    def add(self, saved: Saved) -> None:
        if self.stale or saved.reply.id <= self.last_id:
            return
        if saved.message.conversation_id == self.chat.id:
            self.exchanges.append([saved.message, saved.reply])

    def trim(self, shown: int) -> None:
        self.has_earlier |= len(self.exchanges) > shown
        del self.exchanges[:-shown]

    def drop(self) -> None:
        self.exchanges, self.stale = [], True
