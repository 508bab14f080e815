"""Work out which things a comparison is about, and what has to be looked up for each."""

from collections.abc import Sequence
from dataclasses import replace

from memlens.research import figures
from memlens.research.asks import Comparison, Lookup, Search, Side, Weather
from memlens.research.followups import swapped
from memlens.research.measures import WEATHER_MEASURES, periods, wanted
from memlens.research.phrases import NOUNS, SUBJECTS, Phrase, Wording, having, written
from memlens.research.weather import amended
from memory.language import NUMBERS, terms

MOST_SIDES = 6
_STANDING_FOR = ("they", "them", "those", "these", "both", "two", "it", "that")
_AGAINST = frozenset(("than", "or", "vs", "vs.", "versus", "compare", "compared", "before", "after"))


def name_of(search: Search) -> str:
    """What a comparison would call it: a name before a common noun, and what was just typed before what was carried."""
    nouns = having(search.wording, *SUBJECTS) or having(search.wording, *NOUNS)
    return min(nouns, key=lambda noun: (noun.carried, not noun.named)).text if nouns else search.text


def read_comparison(
    typed: Wording, rewritten: Wording, earlier: Sequence[Side], last: Comparison | None
) -> Comparison | None:
    """None if there are no two sides, or no figure would tell them apart: it is better searched for whole."""
    words = {phrase.word for phrase in typed}
    names = having(rewritten, *SUBJECTS) if having(typed, *SUBJECTS) and words & _AGAINST else []
    measure, times = wanted(written(typed)).measure, having(typed, "time")
    if last and not (names or measure or any(phrase.terms for phrase in typed)):
        return last  # "by how much?"
    of_weather = _is_of_weather(words, measure, names, earlier)
    saved = _saved([side for side in earlier if isinstance(side.lookup, Weather) == of_weather])
    if of_weather and times:  # a report of another day is no use
        later = ((side, amended(side.lookup, times, set())) for side in saved if isinstance(side.lookup, Weather))
        saved = [side if lookup == side.lookup else Side(side.name, lookup) for side, lookup in later]
    if names:
        sides = [_side(name, typed, saved, of_weather) for name in names[:MOST_SIDES]]
        if len(sides) == 1:
            sides[:0] = [side for side in saved if not sides[0] or side.name != sides[0].name][-1:]
    elif saved and isinstance(asked := saved[-1].lookup, Search) and periods(written(times)) - periods(asked.text):
        other = replace(asked, wording=swapped(tuple(times), asked.wording))
        sides = [*_saved([saved[-1], Side(name_of(other), other)])]
    elif len(pair := _pair(saved)) == 2:
        sides = [_side(name, typed, [], False) or replace(saved[-1], name=name.text) for name in pair]
    else:
        sides = [*_unnamed(words, saved, last)]
    known = tuple(side for side in sides if side)
    if len(known) < len(sides) or len({side.name.lower() for side in known}) < 2:
        return None
    return Comparison(Search(_worded(rewritten if names else typed, known), "?"), known)


def _is_of_weather(words: set[str], measure: str, names: Sequence[Phrase], earlier: Sequence[Side]) -> bool:
    lately = bool(earlier) and isinstance(earlier[-1].lookup, Weather)
    if measure not in WEATHER_MEASURES and "weather" not in words:
        return lately and not measure and not words & {"company", "firm"} and not having(names, "thing")
    if names:
        return bool(having(names, "place"))
    return sum(isinstance(side.lookup, Weather) for side in earlier) > 1 or lately


def _saved(earlier: Sequence[Side]) -> list[Side]:
    """One side for each name, oldest first. The same name in two periods is two sides."""
    dated = [(side, " ".join(sorted(periods(side.lookup.text), reverse=True)).upper()) for side in earlier[-2:]]
    if len({side.name for side, _ in dated}) == 1 and len({period for _, period in dated if period}) == 2:
        return [replace(side, name=f"{side.name} in {period}") for side, period in dated]
    sides: dict[str, Side] = {}
    for side in earlier:
        old = sides.pop(side.name.lower(), None)
        if old and isinstance(side.lookup, Search) and periods(side.lookup.text) <= periods(old.lookup.text):
            side = replace(side, reply=f"{side.reply}\n{old.reply}".strip())
        sides[side.name.lower()] = side
    return list(sides.values())


def _pair(saved: Sequence[Side]) -> list[Phrase]:
    """The two things of "Mars and Venus", which have no reply each. A question asked of two things in turn has none."""
    if not saved or not isinstance(search := saved[-1].lookup, Search) or len(_peers(saved)) > 1:
        return []
    return having(search.wording, *SUBJECTS) if {p.word for p in search.wording} & {"and", "from", *_AGAINST} else []


def _peers(saved: Sequence[Side]) -> list[Side]:
    """The sides that were asked the same question as the last."""
    asked = [set(terms(side.lookup.text)) - set(terms(side.name)) for side in saved]
    return [side for side, question in zip(saved, asked, strict=True) if question == asked[-1]]


def _unnamed(words: set[str], saved: list[Side], last: Comparison | None) -> list[Side]:
    """The last two, or as many as were asked the same for "which is the warmest?"."""
    if count := max((NUMBERS.get(word, 0) for word in words - {"one"}), default=0):
        return saved[-min(count, MOST_SIDES) :]
    if saved and (words & {"all", "rank", "most", "least", "worst"} or any(word.endswith("est") for word in words)):
        return peers[-MOST_SIDES:] if len(peers := _peers(saved)) > 1 else saved[-2:]
    again = [side for side in saved if last and side.name in [old.name for old in last.sides]]
    return again if len(again) > 1 else saved[-2:]


def _side(name: Phrase, question: Wording, saved: Sequence[Side], of_weather: bool) -> Side | None:
    """What is saved about a name, or else the lookup that would fetch it."""
    times = having(question, "time")
    for side in reversed(saved):
        if name.terms <= set(terms(side.name)) and periods(written(times)) <= periods(side.lookup.text):
            return side
    latest = saved[-1].lookup if saved else Weather()
    if of_weather and isinstance(latest, Weather):
        return Side(name.text, amended(replace(latest, places=(name.text,)), times, set()))
    if search := _search_for(name.text, question, times):
        return Side(name.text, search)
    if isinstance(latest, Search) and figures.figures_in(saved[-1].reply) and wanted(latest.text).measure:
        return Side(name.text, replace(latest, wording=swapped((name,), latest.wording)))
    return None


def _search_for(name: str, question: Wording, times: Sequence[Phrase], told: str = "") -> Search | None:
    """The search that fetches one side's figure, if the question names a measure."""
    measure = wanted(written(question)).measure
    if measure == "year":
        event = figures.event_in(f"{told} {written(question)}") or "founded or born"
        return Search((Phrase("When"), Phrase("was"), Phrase(name, "thing"), *map(Phrase, event.split())), "?")
    aspect = next((p.text for p in having(question, "aspect") if wanted(p.text).measure == measure), measure)
    return Search((Phrase(name, "thing"), Phrase(aspect, "aspect"), *times)) if measure else None


def refetch(ask: Comparison, side: Side) -> Lookup | None:
    """The lookup for a side whose saved reply is gone, or lacks the figure. What was just asked is not asked again."""
    if not side.reply:
        return side.lookup
    if isinstance(side.lookup, Weather) or figures.shared(ask.text, {side.name: side.reply}):
        return None
    if wanted(side.lookup.text).measure == wanted(ask.text).measure or not any(
        figures.figures_in(other.reply) for other in ask.sides
    ):
        return None
    if wanted(ask.text).measure == "growth" and wanted(side.lookup.text).measure:
        return side.lookup  # a page gives the change beside the figure, and a saved verdict does not
    told = " ".join(other.reply for other in ask.sides)
    return _search_for(side.name, ask.search.wording, having(side.lookup.wording, "time"), told)


def _worded(question: Wording, sides: Sequence[Side]) -> Wording:
    """The question with all its sides named: "which is warmer, Oslo or Rome?"."""
    asked = set(terms(written(question)))
    missing = [side for side in sides if not set(terms(side.name)) <= asked]
    choice = question[0].word in ("which", "who", "whose", "where")
    names: list[Phrase] = []
    for n, side in enumerate(missing):
        joint = Phrase("or" if choice else "and") if n == len(missing) - 1 else Phrase(",", glued=True)
        names += [
            *[joint] * bool(n),
            Phrase(side.name, "place" if isinstance(side.lookup, Weather) else "thing", carried=True),
        ]
    pointer = next((at for at, phrase in enumerate(question) if phrase.word in _STANDING_FOR), None)
    if names and pointer is not None and not choice:
        before = question[: pointer - (question[pointer - 1].word == "the")]
        return (*before, *names, *question[pointer + 1 :])
    if not names:
        return question
    link = Phrase(",", glued=True) if choice else Phrase("with" if len(missing) == 1 else "for")
    return (*question, link, *names)
