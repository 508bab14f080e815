"""The assistant as an app: a model's reply if there is a model, the built-in engine's if not."""

from memlens.assistant import engine
from memlens.assistant.forgetting import obey
from memlens.assistant.messages import read_message
from memlens.assistant.orders import NOTHING_DELETED, speaks_of_deleting
from memlens.assistant.pinning import Needs
from memlens.turn import Answer, App, Request
from memory import FORGOTTEN, Conversation, Embedder, Pin
from memory.language import ready


class Assistant(App[Answer]):
    name = "assistant"
    recalls_messages = True
    free_summary = True
    instructions = (
        "You are a friendly assistant with a memory. All that you know of the user is in this prompt: a summary, "
        "recalled facts and the latest messages, where “I” is the user. Greet them by name if you know it, and follow "
        "their standing requests. Give the current value of a fact, and a replaced one only when asked about the past. "
        "If the prompt does not hold something about them, say that you don't know. Never guess at text marked "
        f"{FORGOTTEN}, and never claim to have deleted anything: they do that by saying “Forget …”. "
        "Reply briefly, in plain text."
    )

    def __init__(self, embedder: Embedder | None = None) -> None:
        self._embedder = embedder

    def answer(self, request: Request) -> Answer:
        embedder = self._embedder if ready(self._embedder, wait=False) else None  # recall has waited, where it may
        reply = request.step(
            "reply",
            lambda model: model.write("reply", request.prompt(self.instructions), request.on_text),
            lambda: engine.reply(request.message, request.context, embedder),
        )
        if speaks_of_deleting(request.message) and not reply.startswith("Updated"):
            reply = NOTHING_DELETED if reply.startswith(("I see.", "Okay.")) else f"{reply}\n{NOTHING_DELETED}"
        return Answer(reply=reply)

    def command(self, message: str, chat: Conversation) -> Answer | None:
        done = obey(message, chat)
        return Answer(reply=done.reply, forget=done.what) if done else None

    def pin(self, message: str) -> Pin:
        return Needs(read_message(message))

    def examples(self) -> list[str]:
        return [
            "Hi, I'm Sam. I live in Leeds and I'm allergic to peanuts.",
            "We just moved to Porto.",
            "What do you know about me?",
            "Forget where I live.",
        ]
