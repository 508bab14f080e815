"""The assistant as an app: a model's reply if there is a model, the built-in engine's if not."""

from memlens.assistant import engine
from memlens.assistant.forgetting import NOTHING_DELETED, obey, speaks_of_deleting
from memlens.turn import Answer, App, Request
from memory import FORGOTTEN, Conversation
from memory.language import Reading


class Assistant(App[Answer]):
    name = "assistant"
    recalls_messages = True
    free_summary = True
    answers = (*engine.ASKING, "tells", "hello")
    instructions = (
        "You are a friendly assistant with a memory. All that you know of the user is in this prompt: a summary, "
        "recalled facts and the latest messages, where “I” is the user. Greet them by name if you know it, and follow "
        "their standing requests. Where two facts disagree the newer holds; give a replaced one only when asked about "
        "the past. If the prompt does not hold something about them, say that you don't know. Never guess at text "
        f"marked {FORGOTTEN}, and never claim to have deleted anything: they do that by saying “Forget …”. "
        "Reply briefly, in plain text."
    )

    def answer(self, request: Request) -> Answer:
        reply = request.step(
            "reply",
            lambda model: model.write("reply", request.prompt(self.instructions), request.on_text),
            lambda: engine.reply(request),
        )
        return Answer(reply=f"{reply} {NOTHING_DELETED}" if speaks_of_deleting(request.reading) else reply)

    def command(self, reading: Reading, chat: Conversation) -> Answer | None:
        return obey(reading, chat)

    def examples(self) -> list[str]:
        return [
            "Hi, I'm Sam. I live in Leeds and I'm allergic to peanuts.",
            "We just moved to Porto.",
            "What do you know about me?",
            "Forget where I live.",
        ]
