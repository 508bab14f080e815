"""What the talk is about, and how each request moves it on."""

import re
from dataclasses import dataclass, field, replace

from memlens.research import comparing
from memlens.research.asks import Ask, Comparison, Lookup, Search, Side, Weather
from memlens.research.phrases import (
    NOUNS,
    SUBJECTS,
    Phrase,
    Wording,
    having,
    tagged,
)
from memory import MiniLM
from memory.language import read_whole

PLACE_ENOUGH = 0.1  # after a weather question, a name this likely to be a place is taken for one
_NAMED = re.compile(r"(?:• )?([^:“\n]{1,40}): “(?!.*: “)", re.S)  # a quotation that says whose it is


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

    def may_be_place(self, name: Phrase) -> bool:
        if any(name.terms == known.terms for said in self.said for known in having(said, "thing", "person")):
            return name.role == "place"
        enough = 0.01 if self.after == "where" else PLACE_ENOUGH
        return name.role == "place" or name.chance("place") > enough * name.chance(*NOUNS)

    def move_on(self, ask: Ask, reply: str) -> Ask:
        match ask:
            case Weather():
                self.weather = ask
                self.said += [(Phrase(place, "place"),) for place in ask.places]
                self.sides += [Side(place, replace(ask, places=(place,)), reply) for place in ask.places]
            case Search():
                self.search = ask
                self.said.append(ask.wording)
                name = comparing.name_of(ask)
                if found := _NAMED.match(reply):  # the question only described it: "who discovered radium?"
                    name = found[1]
                    role = "person" if ask.text.lower().startswith("who") else "thing"
                    self.said += [(Phrase(name, role, carried=True),)] * 2
                self.sides.append(Side(name, ask, reply))
            case Comparison():
                self.sides += [replace(side, reply=reply) for side in ask.sides if not side.reply]
                self.said.append(ask.search.wording)
                named = [p for p in having(ask.search.wording, *SUBJECTS) if p.word in reply.partition("\n")[0].lower()]
                self.said += [(*named,)] * (len(named) == 1)  # a verdict puts its winner forward
            case _:
                return ask
        self.last = ask
        return ask
