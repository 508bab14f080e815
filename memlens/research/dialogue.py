"""Follow a conversation: read each message in the light of the ones before it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import cast

from memlens.research import comparing, followups
from memlens.research.asks import Ask, Comparison, Provenance, Search, Side, Talk, TalkKind
from memlens.research.focus import Focus
from memlens.research.intents import is_english, labelled
from memlens.research.phrases import (
    NOUNS,
    SUBJECTS,
    Clause,
    Phrase,
    Wording,
    having,
    written,
)
from memlens.research.places import is_weather, weather_asked
from memory import Message, MiniLM
from memory.language import Reading, cached, read, terms

LATEST = "Latest requests: "  # opens the summary's line that carries the topic past the window
SEPARATOR = " | "
MOST_EXCHANGES = 40

_TALK: dict[str, TalkKind] = {  # by the shared act; the first that a message has decides
    "withholds": "withheld",
    "forgets": "forget",
    "tells": "statement",
    "bye": "bye",
    "thanks": "thanks",
    "hello": "hello",
}
_QUESTIONS = ("what", "who", "when", "where", "why", "how", "which")
_LIVES = re.compile(r"(?i)(?:\w+,? )?(?<!where )(?:I|we) live\b")  # it gives the weather its place, and is a fact too
_reread = cached(200)(read)  # a message comes back in each prompt until it leaves the window


def follow(summary: str, messages: Sequence[Message], model: MiniLM | None = None) -> Focus:
    latest = next((line.removeprefix(LATEST) for line in summary.splitlines() if line.startswith(LATEST)), "")
    exchanges = tuple(
        (message.text, after.text if after and after.role == "assistant" else "")
        for message, after in zip(messages, [*messages[1:], None], strict=False)
        if message.role == "user"
    )
    return _followed(latest, exchanges[-MOST_EXCHANGES:], model).copy()


@cached(1000)
def _followed(latest: str, exchanges: tuple[tuple[str, str], ...], model: MiniLM | None) -> Focus:
    """One turn's prompt is mostly the last one's and one more exchange, so only that is new work."""
    if exchanges:
        focus = _followed(latest, exchanges[:-1], model).copy()
        understand(_reread(exchanges[-1][0], model), focus, exchanges[-1][1])
        return focus
    focus = Focus(model=model)
    for request in filter(None, latest.split(SEPARATOR)):
        focus.said, earlier = [], focus.said  # it already stands alone
        understand(_reread(request, model), focus)
        focus.said[:0] = earlier
    return focus


def understand(reading: Reading, focus: Focus, reply: str = "") -> list[Ask]:
    """What a message asks for. The focus moves on to it, and to its saved reply if it has had one."""
    clauses, labels = labelled(reading, focus)
    if "afresh" in labels:
        focus.said = []
    focus.asking = ()
    if reading.foreign and not is_english(clauses):
        return [Talk("foreign")]
    focus.asking = tuple(
        clause.sentence.text
        for clause, label in zip(clauses, labels, strict=True)
        if label != "talk" and not (label == "weather" and _LIVES.match(clause.sentence.text))
    )
    asks: list[Ask] = []
    if is_weather(clauses, labels, focus):
        asks.append(focus.move_on(weather_asked(clauses, labels, focus, reply), reply))
    for clause, label in zip(clauses, labels, strict=True):
        if label == "talk" and having(clause.core, *SUBJECTS) and not asks:
            focus.said.append(clause.core)
        elif label not in ("talk", "weather", "afresh") and not (asks and _is_afterthought(clause, label)):
            asks.append(focus.move_on(_ask(clause, label, focus), reply))
    return [ask for ask in dict.fromkeys(asks) if not isinstance(ask, Talk)] or asks[:1] or [_talk(reading)]


def _is_afterthought(clause: Clause, label: str) -> bool:
    """Beside a request, neither "and why?" nor "for Friday" is a second one."""
    return label in ("same", "more", "retry") or (label == "search" and not any(p.terms for p in clause.core))


def _talk(reading: Reading) -> Talk:
    acts = {sentence.act.label for sentence in reading.sentences}
    return Talk(next((kind for act, kind in _TALK.items() if act in acts), "chat"))


def _ask(clause: Clause, label: str, focus: Focus) -> Ask:
    mark = "?" * clause.sentence.text.endswith("?")
    match label:
        case "sources":
            return Provenance(_meant(clause, focus))
        case "repeat":
            return Talk("repeat", _meant(clause, focus))
        case "recap" | "help" | "self":
            return Talk(cast(TalkKind, label), tuple(focus.sides))
        case "retry":
            return focus.last or Talk("unclear")
        case "more" if not having(clause.core, *SUBJECTS):
            return replace(focus.search, more=True) if focus.search and focus.after == "search" else Talk("unclear")
        case "same" if focus.search:
            return replace(focus.search, wording=followups.swapped(clause.core, focus.search.wording), more=False)
        case "same":
            named = having(clause.core, *NOUNS)
            return (
                Search((Phrase("Tell"), Phrase("me"), Phrase("about"), replace(named[0], glued=False)))
                if named
                else Talk("unclear")
            )
    clause = _unframed(clause)
    wording = followups.rewrite(clause, _with_the_answer(clause, focus))
    if label == "compare":
        compared = focus.last if isinstance(focus.last, Comparison) else None
        if comparison := comparing.read_comparison(clause.core, wording or clause.core, focus.sides, compared):
            return comparison
    return Search(wording, mark) if wording and any(phrase.terms for phrase in wording) else Talk("unclear")


def _unframed(clause: Clause) -> Clause:
    """Of "my son wants to know what bees eat", the question."""
    for at, (verb, word) in enumerate(pairwise(clause.phrases), 1):
        if verb.word == "know" and word.word in _QUESTIONS and clause.phrases[0].word not in _QUESTIONS:
            return Clause(clause.sentence, (replace(word, role="word"), *clause.phrases[at + 1 :]))
    return clause


def _with_the_answer(clause: Clause, focus: Focus) -> list[Wording]:
    """After "who wrote Emma?", "she" is someone whom only the reply names, or nobody yet."""
    asked = focus.said[-1] if focus.said and focus.sides else ()
    slots = {followups.slot_of(pointer) for pointer in having(clause.core, "pointer")}
    if not (asked and slots & {"he", "she"}) or having(asked, "person") or asked[0].word != "who":
        return focus.said
    described = Phrase(" ".join(["person who", *map(str, asked[1:])]), "person", "the")
    if asked[1:] and asked[1].word in ("is", "was", "'s", "’s"):  # the question named or described them itself
        described = Phrase(written(asked[2:]), "person")
        if len(asked) == 3 and asked[2].named:
            return [*focus.said, (described,)]
    return [*focus.said, (focus.named_in(focus.sides[-1].reply, "person") or described,)]


def _meant(clause: Clause, focus: Focus) -> tuple[Side, ...]:
    """The lookups that a question about earlier replies names, or else the last."""
    asked = set(terms(clause.sentence.text))
    named = {side.name.lower(): side for side in focus.sides if asked.intersection(terms(side.name))}
    if named or not isinstance(focus.last, Comparison):
        return tuple(named.values() or focus.sides[-2 if "both" in clause.sentence.text else -1 :])
    return focus.last.sides
