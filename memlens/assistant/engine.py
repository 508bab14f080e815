"""The built-in assistant. It reads only the context that a model would be sent."""

from memlens.answers import UNKNOWN, Query, answer, is_users_name, query_of
from memlens.turn import Request
from memory import Claim, Context, Fact, claims_in, statements
from memory.language import Reading, clipped, listing, off_the_record, read, secrets, split, terms

ASKING = ("recalls", "asks", "keyword", "foreign")
FOREIGN = "I only understand English without a language model. Your message is saved, and its words will find it again."
NEEDS_MODEL = "I can't do that without a language model. I remember what you tell me, and answer questions about it."
GENERAL = "I don't know. Without a language model I only answer from what you tell me."


def reply(request: Request) -> str:
    reading, context = request.reading, request.context
    if off_the_record(reading):
        return "All right. I have not saved that message, or anything in it."
    facts = sorted((fact for fact in context.facts if fact.current), key=lambda fact: -fact.id)
    claims = claims_in(reading, facts, context.window[-2:])
    parts = [
        _greeting(claims, context) if reading.doing("hello") else "",
        _acknowledgement(claims) or "I know: you have told me that already." * _repeats(reading),
        "I have not saved the part that looks like a secret." * bool(secrets(reading)),
    ]
    if not (claims and len(reading.sentences) == 1):
        parts += _answers(request, alone=not any(parts))
    return " ".join(dict.fromkeys(filter(None, parts))) or _other(reading)


def _repeats(reading: Reading) -> bool:
    return any(sentence.topic.label != "same" for sentence in statements(reading))


def _greeting(claims: list[Claim], context: Context) -> str:
    known: list[Fact | Claim] = [*sorted((f for f in context.facts if f.current), key=lambda f: f.id), *claims]
    name = next(filter(is_users_name, reversed(known)), None)
    if name is None:
        return "Hello!"
    return f"Hello{'' if isinstance(name, Claim) else ' again'}, {name.value}!"


def _acknowledgement(claims: list[Claim]) -> str:
    """Say what is being saved, and never the value that it replaces."""
    if not claims:
        return ""
    quotes: dict[str, list[str]] = {}
    for claim in claims:
        quotes.setdefault("Updated" if claim.replaces else "Noted", []).append(f"“{clipped(claim.text, 400)}”")
    text = " ".join(f"{lead}: {listing(some)}." for lead, some in quotes.items())
    if any(claim.attribute == "request" for claim in claims):
        text += " Only a language model can change how I reply."
    return text


def _answers(request: Request, alone: bool) -> list[str]:
    """`alone` is whether the message does nothing but ask."""
    reading, context = request.reading, request.context
    asking = reading.doing(*ASKING) if len(reading.sentences) == 1 else reading.doing("recalls", "asks")
    asking = asking or [s for s in reading.doing("chat") if alone and s.act.chance("keyword") > 0.15][:1]
    earlier = _earlier_queries(context, reading) if asking else []
    replies = []
    for sentence in asking:
        earlier.append(query := query_of(sentence, earlier))
        if sentence.act.label == "recalls" and query.topic.label == "conversation":
            replies.append(_recap(query, context))
        elif found := answer(query, context, reading.embedder, request.at):
            replies.append(found)
        elif sentence.act.label == "recalls" and (alone or query.topic.label != "none"):
            replies.append(UNKNOWN + " Some earlier messages no longer fit in it." * bool(context.lost))
        elif sentence.act.label == "asks":
            replies.append(GENERAL)
        elif sentence.act.label == "keyword" and alone:
            replies.append("I find nothing about that in my prompt.")
    return replies


def _earlier_queries(context: Context, reading: Reading) -> list[Query]:
    queries: list[Query] = []
    for message in context.window[-6:]:
        if message.role == "user":
            for sentence in read(message.text, reading.embedder).doing("recalls", "tells"):
                queries.append(query_of(sentence, queries))
    return queries


def _recap(query: Query, context: Context) -> str:
    words = {token.word for token in query.sentence.tokens}
    role = "assistant" if words & {"you", "your"} and not words & {"i", "my"} else "user"
    said = [f"“{clipped(message.text, 200)}”" for message in context.window if message.role == role]
    if not said:
        return "Nothing of this conversation is in my prompt yet."
    if "first" in words:
        return f"The earliest message in my prompt is {said[0]}."
    if words & {"we", "our", "chat"}:
        return "\n".join(["Lately you have said:", *(f"• {each}" for each in said[-10:])])
    return f"{'You' if role == 'user' else 'I'} said: {said[-1]}."


def _other(reading: Reading) -> str:
    """The reply to a message that neither tells a fact nor asks for one."""
    if reading.foreign:
        return FOREIGN
    if reading.doing("presents"):
        return "I take that as someone else's words or a supposition, so I saved no fact. " + NEEDS_MODEL
    if reading.doing("task"):
        return NEEDS_MODEL
    if reading.doing("tells", "keeps") or (not reading.small_talk and len(terms(reading.text)) > 2):
        return "I see. I haven't saved that as a fact. To keep it, start with “Remember that”."
    if any(text.endswith("?") for text in split(reading.text)):
        return "I'm a small built-in engine: I remember what you tell me, and answer questions about it."
    return {"thanks": "You're welcome.", "bye": "Goodbye!"}.get(reading.small_talk or "", "Okay.")
