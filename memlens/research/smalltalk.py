"""Replies that need no tool: courtesies, and questions about the conversation or the user."""

from memlens.research.focus import Talk
from memlens.research.intents import small_talk
from memory import Context
from memory.language import terms

_FIXED = {
    "hello": "Hello! Ask me to look something up, or about the weather anywhere.",
    "thanks": "You're welcome.",
    "bye": "Goodbye!",
    "okay": "Anything else to look up?",
    "statement": "Noted. That needs no search.",
    "help": "I search for answers, get the weather, and compare figures from my earlier replies.",
    "unclear": "I can't tell what that refers to. Which subject do you mean?",
}
_ASKING = frozenset(terms("say said tell told repeat remind know remember last answer reply earlier"))


def chat(talk: Talk, context: Context) -> str:
    if talk.kind == "statement" and talk.words.lower().startswith("forget"):
        return "I can't forget things here. Ask the Assistant, or use the Memory page."
    if talk.kind in _FIXED:
        return _FIXED[talk.kind]
    about = set(terms(talk.words)) - _ASKING
    if talk.kind == "self":
        facts = [
            fact.text for fact in context.facts if not about or about & set(terms(f"{fact.text} {fact.attribute}"))
        ]
        return "\n".join(f"You told me: “{fact}”" for fact in facts) or "I don't know that about you."
    pairs = zip(context.window, context.window[1:], strict=False)
    exchanges = [
        (ask.text, reply.text) for ask, reply in pairs if ask.role == "user" and not small_talk(ask.text[:200])
    ]
    if talk.kind == "said":
        replies = [reply for ask, reply in exchanges if about <= set(terms(f"{ask} {reply}"))]
        return replies[-1] if replies else "No reply about that is in my prompt."
    if not exchanges:
        return "No earlier question is in my prompt."
    return "\n".join(["The questions in my prompt, oldest first:", *(f"• {ask[:100]}" for ask, _ in exchanges)])
