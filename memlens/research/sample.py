"""Sample sources: a few documents and weather readings, so that the agent works with no network."""

import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from memlens.research.measures import concepts, periods
from memlens.research.passages import relevance, sentences
from memlens.research.sources import Conditions, Found, Page, Report, SourceError
from memlens.settings import DATA
from memory.language import respell, terms

MOST_PAGES = 3


@dataclass(frozen=True)
class Document:
    """A text file: its title, a line of the names it answers to, then its text."""

    file: str
    title: str
    names: tuple[str, ...]
    text: str

    def claim(self, asked: set[str]) -> int:
        """3 if the query has one of its names, 2 for a word of its title, 1 if one sentence has most of the query."""
        if any(concepts(name).keys() <= asked for name in self.names):
            return 3
        if any(word.isalpha() and key in asked for key, word in concepts(self.title.split(",")[0]).items()):
            return 2
        return int(any(2 * len(asked & concepts(sentence).keys()) > len(asked) for sentence in sentences(self.text)))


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
        titles = concepts(" ".join(document.title for document in self.documents)).values()
        asked = set(concepts(" ".join(respell(word, titles) or word for word in concepts(query).values())))
        current = [one for one in self.documents if not periods(one.title) or periods(query) <= periods(one.title)]
        claims = {document: document.claim(asked) for document in current}
        matches = [document for document, claim in claims.items() if claim == max(1, *claims.values())]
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
                now = Conditions(celsius, row["sky"], feels_like, humidity, wind)
                return Report(row["place"], row["region"], row["country"], now, "sample readings")
        raise SourceError("The sample readings do not cover that place; live sources reach the whole world.")
