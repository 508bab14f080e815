"""What a message can ask of the research agent. None of it is ever saved."""

from dataclasses import dataclass
from typing import Literal

from memlens.research.phrases import Wording, written
from memlens.research.sources import MAX_QUERY
from memory.language import listing

TalkKind = Literal[
    "hello",
    "thanks",
    "bye",
    "chat",
    "statement",
    "withheld",
    "forget",
    "foreign",
    "unclear",
    "help",
    "self",
    "recap",
    "repeat",
]


@dataclass(frozen=True)
class Search:
    wording: Wording  # it stands alone
    mark: str = ""  # "?" if the user typed one
    more: bool = False  # "tell me more": what was already said is left out

    @property
    def text(self) -> str:
        return (written(self.wording) + self.mark)[:MAX_QUERY]


@dataclass(frozen=True)
class Weather:
    places: tuple[str, ...] = ()  # none when the user has to be asked
    when: str = ""  # in the user's words; empty for now
    unit: str = ""  # "Fahrenheit" or "Kelvin"; empty for Celsius
    falling: str = ""  # "rain" or "snow", if that was the question

    @property
    def text(self) -> str:
        where = f"in {listing(self.places)}" if self.places else ""
        return " ".join(filter(None, ("What is the weather", where, self.when, self.unit and f"in {self.unit}"))) + "?"


Lookup = Search | Weather


@dataclass(frozen=True)
class Side:
    """Something that was looked up, or would have to be, with the saved reply that told of it."""

    name: str
    lookup: Lookup
    reply: str = ""  # empty when no reply in the prompt does


@dataclass(frozen=True)
class Comparison:
    search: Search  # the question with its sides named
    sides: tuple[Side, ...]

    @property
    def text(self) -> str:
        return self.search.text


@dataclass(frozen=True)
class Provenance:
    """A question about where earlier replies came from."""

    sides: tuple[Side, ...]

    @property
    def text(self) -> str:
        return f"Where did the answer on {listing([side.name for side in self.sides])} come from?" * bool(self.sides)


@dataclass(frozen=True)
class Talk:
    """A message that needs no tool."""

    kind: TalkKind
    sides: tuple[Side, ...] = ()  # the earlier lookups that it is about
    text = ""


Ask = Search | Weather | Comparison | Provenance | Talk
