"""Replies to what asks for no product: greetings, news and questions about the user, and other languages."""

from collections.abc import Sequence

from memlens.answers import UNKNOWN, facts_told, quoted
from memlens.shopping.language.reader import Interpretation
from memlens.shopping.replies import Replies
from memlens.shopping.search import Search
from memlens.turn import Request
from memory import Fact, statements
from memory.language import USER, Sentence, listing

NOT_ENGLISH = "Sorry, without a language model I only understand English, so your request is unchanged."
CANNOT_FORGET = "I have not forgotten anything: ask the personal assistant to, or use the Memory page."


def about_the_user(request: Request, meant: Interpretation, standing: str, disliked: Sequence[Fact]) -> str:
    """The answer to whatever the message asks about the user, or "". `standing` is their request in words."""
    if "recaps" in meant.cues and standing:
        return f"You asked for: {standing}."
    if meant.cues & {"recalls", "recaps"}:
        if disliked:
            return quoted(list(facts_told(dict.fromkeys(disliked), request.reading.embedder)), request.at)
        return request.recollect() or UNKNOWN
    return CANNOT_FORGET * ("forgets" in meant.cues)


def greeting(request: Request, meant: Interpretation) -> str:
    told = [s.value for s in statements(request.reading) if s.topic.label in ("name", "nickname")]
    known = [f.value for f in request.context.facts if f.subject == USER and f.attribute in ("name", "nickname")]
    name = next(filter(None, [*told * ("introduces" in meant.cues), *known]), "")
    return (f"Hello, {name}!" if name else "Hello!") * bool(meant.cues & {"hello", "introduces"})


def small_talk(
    replies: Replies, request: Request, meant: Interpretation, search: Search, news: Sequence[Sentence]
) -> str:
    """`news` are the clauses that will be kept as facts."""
    cues = meant.cues
    if "bye" in cues:
        return "Goodbye!"
    if "foreign" in cues:
        return f"{NOT_ENGLISH} {replies.what_is_sold()}"
    opening = "You're welcome." if "thanks" in cues else greeting(request, meant)
    if news and "introduces" not in cues:
        opening = f"{opening} Noted: {listing([f'“{sentence.text}”' for sentence in news])}."
    if "help" in cues or (not search.wants and "thanks" not in cues):
        return f"{opening} What are you looking for? {replies.what_is_sold()}".strip()
    standing = f"Your request stands: {replies.phrasing.sentence(search)}." if search.wants else ""
    return f"{opening} {standing}".strip()
