"""Sample sources: a few documents and weather readings, so that the agent works with no network."""

import csv
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from memlens.research.passages import relevance, sentences
from memlens.research.questions import concepts, names_in, periods, respelled
from memlens.research.sources import Found, Page, Reading, Report, SourceError
from memlens.research.tagging import parse
from memlens.settings import DATA
from memory.language import terms

MOST_PAGES = 3


@dataclass(frozen=True)
class Document:
    """A text file: its title, a line of the names it answers to, then its text."""

    file: str
    title: str
    names: tuple[str, ...]
    text: str

    def is_about(self, query: str) -> bool:
        return any(concepts(name) <= concepts(query) for name in self.names)

    def tells_of(self, words: set[str]) -> bool:
        """One word is enough only if it is a name."""
        names = concepts(" ".join(re.findall(r"\b[A-Z]\w+", self.text)))
        told = any(words <= concepts(sentence) for sentence in sentences(self.text))
        return told and (len(words) > 1 or bool(words & names))

    def has(self, names: set[str]) -> bool:
        return names <= concepts(f"{self.title} {self.text}")


class SampleSources:
    sample = True

    def __init__(self, folder: Path = DATA / "samples") -> None:
        self._folder = folder

    @cached_property
    def documents(self) -> list[Document]:
        found = []
        for path in sorted(self._folder.glob("*.txt")):
            title, names, text = path.read_text("utf-8").split("\n", 2)
            found.append(Document(path.name, title, tuple(names.removeprefix("About: ").split(", ")), text.strip()))
        return found

    @cached_property
    def readings(self) -> list[dict[str, str]]:
        with (self._folder / "weather.csv").open(encoding="utf-8", newline="") as source:
            return list(csv.DictReader(source))

    def search(self, query: str) -> Found:
        query = respelled(query, " ".join(document.title for document in self.documents))
        asked = parse(query)
        things, names = asked.things, names_in(asked)
        current = [one for one in self.documents if not periods(one.title) or periods(query) <= periods(one.title)]
        # A page on Everest is no answer to "the highest mountain in Peru".
        matches = [one for one in current if one.is_about(query) and (names & concepts(one.title) or one.has(names))]
        # Failing that, a part of a title will do ("the burj"), and then a sentence that has all that was spoken of.
        parts = [concepts(thing.text) for thing in things if len(things) == 1 or thing.named]
        matches = matches or [one for one in current if any(set() < part <= concepts(one.title) for part in parts)]
        spoken_of = names or set().union(*(concepts(thing.text) for thing in things))
        matches = matches or [one for one in current if one.tells_of(spoken_of)]
        texts = [f"{document.title} {' '.join(document.names)} {document.text}" for document in matches]
        ranked = sorted(zip(relevance(query, texts), matches, strict=True), key=lambda pair: -pair[0])
        pages = (Page(f"{found.title} (sample)", found.file, tuple(sentences(found.text))) for _, found in ranked)
        return Found(tuple(pages)[:MOST_PAGES], "sample documents")

    def weather(self, place: str, forecast: bool = False) -> Report:
        asked = set(terms(place))
        for row in self.readings:
            names = [set(terms(name)) for name in (row["place"], *row["also"].split(";")) if terms(name)]
            around = set(terms(f"{row['region']} {row['country']} {row['codes']} city"))
            if any(name <= asked <= name | around for name in names):
                celsius, feels_like, humidity, wind = (
                    float(row[key]) for key in ("celsius", "feels", "humidity", "wind")
                )
                now = Reading(celsius, row["sky"], feels_like, humidity, wind)
                return Report(row["place"], row["region"], row["country"], now, "sample readings")
        raise SourceError("The sample readings do not cover that place; live sources reach the whole world.")
