"""Whether a message goes on with the weather, and for which places."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from memlens.research.asks import Weather
from memlens.research.focus import Focus
from memlens.research.measures import periods
from memlens.research.phrases import (
    NOUNS,
    SUBJECTS,
    Clause,
    Phrase,
    having,
)
from memlens.research.weather import UNITS, amended
from memory.language import respell


def is_weather(clauses: Sequence[Clause], labels: Sequence[str], focus: Focus) -> bool:
    """A fragment goes on with the weather if it gives a place or a day, and no search has a better claim to it."""
    if "weather" in labels:
        return True
    parts = [p for clause, label in zip(clauses, labels, strict=True) if label == "same" for p in clause.core]
    if not (parts and focus.weather) or "search" in labels:
        return False
    names, days = having(parts, *NOUNS), having(parts, "time")
    if focus.after != "search":
        return (
            not names or any(not periods(day.text) for day in days) or any(focus.may_be_place(name) for name in names)
        )
    searched = {phrase.role for phrase in focus.search.wording} if focus.search else set()
    if names:
        return all(name.role == "place" for name in names) and "place" not in searched
    return any(not periods(day.text) for day in days) and "time" not in searched


def weather_asked(clauses: Sequence[Clause], labels: Sequence[str], focus: Focus, reply: str) -> Weather:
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
        _places_in(asking, lambda name: name.role == "place")
        or _places_in(asking, lambda name: name.role in SUBJECTS and (name.named or focus.may_be_place(name)))
        or _places_in(around, lambda name: name.role == "place")
    )
    if "weather" in labels and (focus.after == "search" or (places and earlier.places)):
        earlier = replace(earlier, when="")
    # Once it was "Portland, Maine", a bare "Portland" still is.
    known = {side.name.split(",")[0].lower(): side.name for side in focus.sides if "," in side.name}
    places = tuple(known.get(place.lower(), place) for place in places) or _implied(words, focus, reply)
    return amended(replace(earlier, places=places), having(asking, "time") or having(around, "time"), words)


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


def _places_in(wording: Sequence[Phrase], is_place: Callable[[Phrase], bool]) -> tuple[str, ...]:
    """ "Paris, Texas" is one place, but "Paris, Rome and Oslo" are three."""
    found = [at for at, phrase in enumerate(wording) if is_place(phrase) and not respell(phrase.word, UNITS)]
    for at in range(1, len(wording) - 1):  # a name beside a place and a comma is its town or its region
        pair = {at - 1, at + 1}
        if wording[at].word == "," and pair & {*found} and all(_may_name(wording[n]) for n in pair - {*found}):
            found = sorted({*found, *pair})
    listed = bool(found) and any(phrase.word in ("and", "or") for phrase in wording[found[0] : found[-1]])
    places: list[str] = []
    for at in found:
        within = at - 2 in found and wording[at - 1].word in (",", "in") and not listed
        places.append(f"{places.pop()}, {wording[at].text}" if within else wording[at].text)
    return tuple(dict.fromkeys(places))


def _may_name(phrase: Phrase) -> bool:
    return phrase.named and phrase.role not in ("pad", "time") and bool(phrase.terms) and phrase.word not in UNITS
