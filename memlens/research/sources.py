"""Where the research tools get their results: the built-in samples, or the live web."""

from dataclasses import dataclass
from datetime import date
from typing import Protocol

from memory import MemLensError

MAX_QUERY = 400  # characters; Tavily refuses more


class SourceError(MemLensError):
    """A source could not answer. The text is one sentence for the user, and never holds a key."""


@dataclass(frozen=True)
class Page:
    title: str
    url: str  # a sample has its file's name here
    passages: tuple[str, ...]  # the sentences that bear on the query, word for word
    note: str = ""  # such as that the page was too slow and its snippet was used


@dataclass(frozen=True)
class Found:
    pages: tuple[Page, ...]  # best first; none when nothing matched
    provider: str  # who answered: "Tavily", "Wikipedia"
    credit: str = ""  # what the provider's licence asks to have shown
    notes: tuple[str, ...] = ()  # such as that the first choice of provider refused


@dataclass(frozen=True)
class Conditions:
    celsius: float
    sky: str = ""  # lower case: "light rain"
    feels_like: float | None = None
    humidity: float | None = None  # percent
    wind_kmh: float | None = None


@dataclass(frozen=True)
class Day:
    date: date  # at the place itself
    low: float
    high: float
    sky: str = ""
    rain_chance: float | None = None  # percent


@dataclass(frozen=True)
class Report:
    place: str
    region: str  # empty when unknown, as is the country
    country: str
    now: Conditions
    provider: str
    days: tuple[Day, ...] = ()  # today first; none when there is no forecast
    credit: str = ""
    notes: tuple[str, ...] = ()


class Sources(Protocol):
    """Both methods raise `SourceError`, and may be called from several threads at once."""

    @property
    def sample(self) -> bool:
        """Whether the results are samples, which must be labelled so wherever they appear."""

    def search(self, query: str) -> Found: ...

    def weather(self, place: str, forecast: bool = False) -> Report:
        """The place is as the user typed it: "bombay", "Paris, Texas". An unknown one is a `SourceError`."""
