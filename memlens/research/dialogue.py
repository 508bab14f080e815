"""Follow a conversation: read each message in the light of the ones before it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import cast

from memlens.research import comparing, followups, weather
from memlens.research.asks import Ask, Comparison, Lookup, Provenance, Search, Side, Talk, TalkKind, Weather
from memlens.research.measures import periods
from memlens.research.phrases import (
    NOUNS,
    SUBJECTS,
    Clause,
    Phrase,
    Wording,
    clauses_of,
    familiar,
    having,
    tagged,
    written,
)
from memory import Message, MiniLM
from memory.language import Reading, cached, read, read_whole, terms

LATEST = "Latest requests: "  # opens the summary's line that carries the topic past the window
SEPARATOR = " | "
MOST_EXCHANGES = 40
PLACE_ENOUGH = 0.1  # after a weather question, a name this likely to be a place is taken for one

_TALK: dict[str, TalkKind] = {  # by the shared act; the first that a message has decides
    "withholds": "withheld",
    "forgets": "forget",
    "tells": "statement",
    "bye": "bye",
    "thanks": "thanks",
    "hello": "hello",
}
_QUESTIONS = ("what", "who", "when", "where", "why", "how", "which")
_GOING_ON = ("weather", "onward", "same")
_NAMED = re.compile(r"(?:• )?([^:“\n]{1,40}): “(?!.*: “)", re.S)  # a quotation that says whose it is
_reread = cached(200)(read)  # a message comes back in each prompt until it leaves the window


@dataclass
class Focus:
    """What the talk is about. It is worked out afresh on every turn, from the prompt's messages in order."""

    home: str = ""
    model: MiniLM | None = None
    said: list[Wording] = field(default_factory=list)  # each request as rewritten, and statements that name something
    sides: list[Side] = field(default_factory=list)  # every lookup, oldest first
    last: Lookup | Comparison | None = None
    weather: Weather | None = None  # the latest question of each kind
    search: Search | None = None
    asking: tuple[str, ...] = ()  # the latest message's clauses that ask for something, and so state no fact

    @property
    def after(self) -> str:
        last = self.last.sides[-1].lookup if isinstance(self.last, Comparison) else self.last
        if isinstance(last, Weather):
            return "weather" if last.places else "where"
        return "search" if last else "nothing"

    def copy(self) -> "Focus":
        return replace(self, said=[*self.said], sides=[*self.sides])

    def named_in(self, reply: str, role: str) -> Phrase | None:
        """The first person or place of a saved reply."""
        sentence = read_whole(reply.lstrip("•“ ").partition("\n")[0], self.model)
        return next(iter(having(tagged(sentence).phrases, role)), None) if sentence else None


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
    clauses = clauses_of(reading)
    if focus.after == "where" and len(clauses) == 1 and _is_bare_name(clauses[0]):
        clauses = [Clause(clauses[0].sentence, (Phrase(clauses[0].sentence.text.rstrip("?"), "place"),))]
    labels = [_label(clause, focus) for clause in clauses]
    if any(clause.asks and label not in ("talk", "afresh") for clause, label in zip(clauses, labels, strict=True)):
        # Beside a question, "packing a bag" is no search of its own.
        labels = [
            "talk" if label == "search" and not c.asks else label for c, label in zip(clauses, labels, strict=True)
        ]
    for at, clause in enumerate(
        clauses[:-1]
    ):  # before a request, a lone small word is a courtesy, whatever it looks like
        if (
            labels[at] == "same"
            and len(clause.core) == 1
            and clause.core[0].text.isalpha()
            and clause.core[0].text.islower()
        ):
            labels[at] = "talk"
    if "afresh" in labels:
        focus.said = []
    focus.asking = ()
    if reading.foreign and not _is_english(clauses):
        return [Talk("foreign")]
    focus.asking = tuple(
        clause.sentence.text
        for clause, label in zip(clauses, labels, strict=True)
        if label != "talk" and not (label == "weather" and "live" in clause.sentence.text.split())
    )
    asks: list[Ask] = []
    if _is_weather(clauses, labels, focus):
        asks.append(_move_on(focus, _weather(clauses, labels, focus, reply), reply))
    for clause, label in zip(clauses, labels, strict=True):
        if label == "talk" and having(clause.core, *SUBJECTS) and not asks:
            focus.said.append(clause.core)
        elif label not in ("talk", "weather", "afresh") and not (asks and _is_afterthought(clause, label)):
            asks.append(_move_on(focus, _ask(clause, label, focus), reply))
    return [ask for ask in dict.fromkeys(asks) if not isinstance(ask, Talk)] or asks[:1] or [_talk(reading)]


def _label(clause: Clause, focus: Focus) -> str:
    wants, act = clause.wants(focus.after), clause.sentence.act
    if act.chance("withholds", "forgets") > 0.8 and not clause.sentence.text.endswith("?"):
        return "talk"
    brief = len(clause.core) < 4 and not clause.asks and focus.after != "where"
    if brief and act.chance("hello", "thanks", "bye", "yes") > 0.6 and wants.label in ("same", "search"):
        return "talk"
    if wants.label == "weather" and focus.last and clause.core == tuple(having(clause.core, "time", *SUBJECTS)):
        return "same"  # a bare name or day
    words = [token.word for token in clause.sentence.tokens]
    of_self = words[0] in ("i", "im", "ive", "we", "weve", "my") and not {"want", "need", "know"}.intersection(words)
    if of_self and act.chance("tells") > 0.8 and wants.label == "search" and wants.chance("talk") > 0.05:
        return "talk"
    enough = 0.1 if having(clause.core, "time") else 0.4
    if focus.after in ("weather", "where") and wants.label == "search" and wants.chance(*_GOING_ON) > enough:
        return "same"
    if wants.label == "onward":  # "check Intel" is no more about the weather than "what about Intel?"
        others = having(clause.core, "thing", "person")
        return "same" if others and not any(_may_be_place(name, focus) for name in others) else "weather"
    if act.chance("recalls") > 0.9 and wants.label == "search" and {"my", "i"} & {p.word for p in clause.core}:
        return "self" if wants.sure < 0.9 else "search"
    return wants.label if clause.core or wants.label not in ("search", "same", "compare") else "talk"


def _is_bare_name(clause: Clause) -> bool:
    """Asked which town, a word or two that are no courtesy name one, even "Hope"."""
    plain = not having(clause.phrases, "time", *SUBJECTS) and len(clause.phrases) < 3
    return plain and clause.sentence.act.label in ("keyword", "foreign") and clause.wants("where").label != "retry"


def _is_english(clauses: Sequence[Clause]) -> bool:
    """Keywords can pass for another language, and a name such as "São Paulo" is in none."""
    tokens = [token for clause in clauses for token in clause.sentence.tokens if token.is_word]
    if any(letter >= "\u0370" for token in tokens for letter in token.word):
        return False
    enough = 0.6 if all(token.text.isascii() for token in tokens) else 0.75
    named = len(tokens) < 4 and any(having(clause.core, "place") for clause in clauses)
    names = {phrase.text for clause in clauses for phrase in having(clause.core, "thing") if phrase.text.isascii()}
    return named or sum(familiar(token) or token.text in names for token in tokens) > enough * len(tokens)


def _is_afterthought(clause: Clause, label: str) -> bool:
    """Beside a request, neither "and why?" nor "for Friday" is a second one."""
    return label in ("same", "more", "retry") or (label == "search" and not any(p.terms for p in clause.core))


def _talk(reading: Reading) -> Talk:
    acts = {sentence.act.label for sentence in reading.sentences}
    return Talk(next((kind for act, kind in _TALK.items() if act in acts), "chat"))


def _is_weather(clauses: Sequence[Clause], labels: Sequence[str], focus: Focus) -> bool:
    """A fragment goes on with the weather if it gives a place or a day, and no search has a better claim to it."""
    if "weather" in labels:
        return True
    parts = [p for clause, label in zip(clauses, labels, strict=True) if label == "same" for p in clause.core]
    if not (parts and focus.weather) or "search" in labels:
        return False
    names, days = having(parts, *NOUNS), having(parts, "time")
    if focus.after != "search":
        return (
            not names or any(not periods(day.text) for day in days) or any(_may_be_place(name, focus) for name in names)
        )
    searched = {phrase.role for phrase in focus.search.wording} if focus.search else set()
    if names:
        return all(name.role == "place" for name in names) and "place" not in searched
    return any(not periods(day.text) for day in days) and "time" not in searched


def _may_be_place(name: Phrase, focus: Focus) -> bool:
    if any(name.terms == known.terms for said in focus.said for known in having(said, "thing", "person")):
        return name.role == "place"
    enough = 0.01 if focus.after == "where" else PLACE_ENOUGH
    return name.role == "place" or name.chance("place") > enough * name.chance(*NOUNS)


def _weather(clauses: Sequence[Clause], labels: Sequence[str], focus: Focus, reply: str) -> Weather:
    """What the message leaves unsaid stays as it was in the last question about the weather."""
    asking = [
        p for clause, label in zip(clauses, labels, strict=True) if label in ("weather", "same") for p in clause.core
    ]
    around = [
        p
        for clause, label in zip(clauses, labels, strict=True)
        if label == "talk" and len(clause.core) > 1
        for p in clause.core
    ]
    earlier = focus.weather or Weather()
    words = {word for phrase in asking for word in phrase.word.split()}
    places = (
        weather.places_in(asking, lambda name: name.role == "place")
        or weather.places_in(asking, lambda name: name.role in SUBJECTS and (name.named or _may_be_place(name, focus)))
        or weather.places_in(around, lambda name: name.role == "place")
    )
    if "weather" in labels and (focus.after == "search" or (places and earlier.places)):
        earlier = replace(earlier, when="")
    # Once it was "Portland, Maine", a bare "Portland" still is.
    known = {side.name.split(",")[0].lower(): side.name for side in focus.sides if "," in side.name}
    places = tuple(known.get(place.lower(), place) for place in places) or _implied(words, focus, reply)
    return weather.amended(replace(earlier, places=places), having(asking, "time") or having(around, "time"), words)


def _implied(words: set[str], focus: Focus, reply: str) -> tuple[str, ...]:
    """With no place named: home if that is meant, else the place in hand, else home after all."""
    home = (focus.home,) if focus.home else ()
    if not home and reply and (reported := focus.named_in(reply, "place")):
        home = (reported.text,)  # the fact that gave it is not in this prompt
    if words & {"here", "home", "live"} or {"my", "city"} <= words or {"near", "me"} <= words:
        return home
    asked = focus.weather.places if focus.weather else ()
    if "both" in words:
        return tuple(dict.fromkeys(side.name for side in focus.sides if isinstance(side.lookup, Weather)))[-2:]
    spoken_of = [said for said in focus.said[-3:] if having(said, "place")]
    here = tuple(place.text for place in having(spoken_of[-1], "place")[-1:]) if spoken_of else ()
    if asked and (not here or here[0] in asked):
        return asked
    if focus.after == "search" and "capital" in focus.sides[-1].lookup.text:  # "there" is then the answer
        here = tuple(city.text for city in [focus.named_in(focus.sides[-1].reply, "place")] if city) or here
    if "there" in words and not here and focus.said:
        here = tuple(name.text for name in having(focus.said[-1], "thing") if name.named)[:1]
    return here if here and ("there" in words or focus.after != "search" or not home) else home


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


def _move_on(focus: Focus, ask: Ask, reply: str) -> Ask:
    match ask:
        case Weather():
            focus.weather = ask
            focus.said += [(Phrase(place, "place"),) for place in ask.places]
            focus.sides += [Side(place, replace(ask, places=(place,)), reply) for place in ask.places]
        case Search():
            focus.search = ask
            focus.said.append(ask.wording)
            name = comparing.name_of(ask)
            if found := _NAMED.match(reply):  # the question only described it: "who discovered radium?"
                name = found[1]
                role = "person" if ask.text.lower().startswith("who") else "thing"
                focus.said += [(Phrase(name, role, carried=True),)] * 2
            focus.sides.append(Side(name, ask, reply))
        case Comparison():
            focus.sides += [replace(side, reply=reply) for side in ask.sides if not side.reply]
            focus.said.append(ask.search.wording)
            named = [p for p in having(ask.search.wording, *SUBJECTS) if p.word in reply.partition("\n")[0].lower()]
            focus.said += [(*named,)] * (len(named) == 1)  # a verdict puts its winner forward
        case _:
            return ask
    focus.last = ask
    return ask
