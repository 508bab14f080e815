"""The built-in engine's moves: call the tools that a request needs, then answer from what they gave."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from memlens.models.records import Move, ToolCall
from memlens.research import figures
from memlens.research.agent import Progress
from memlens.research.asks import Ask, Comparison, Lookup, Provenance, Search, Side, Talk, Weather
from memlens.research.comparing import refetch
from memlens.research.quoting import quoted, quotes
from memlens.research.records import Link
from memlens.research.sources import Found, Report
from memlens.research.tools import Result
from memlens.research.weather import describe
from memlens.turn import Request
from memory.language import clipped, listing

KEPT = "Sources: "  # opens the line of links, when they are saved
SAMPLE_LABEL = "(From sample data.)"
NOT_IN_SAMPLES = "The sample documents do not cover that. Live sources search the web."
NOT_FOUND = "I found nothing that answers that. Other words may do better."
_TALK = {
    "hello": "Hello! Ask me to look something up, or about the weather anywhere.",
    "thanks": "You're welcome.",
    "bye": "Goodbye!",
    "chat": "Anything else to look up?",
    "statement": "Noted. That needs no search.",
    "withheld": "That needs no search.",
    "forget": "I can't forget things here. Ask the Assistant, or use the Memory page.",
    "foreign": "I read only English, so I have not looked that up. Ask in English, or connect a model.",
    "unclear": "I can't tell what that refers to. Which subject do you mean?",
    "help": "I search for answers, get the weather, and compare figures from my earlier replies.",
    "self": "I don't know that about you.",
    "recap": "No earlier question is in my prompt.",
    "repeat": "No reply about that is in my prompt.",
}

Call = tuple[str, dict[str, Any]]


def calls_for(lookup: Lookup) -> list[Call]:
    if isinstance(lookup, Search):
        return [("search_web", {"query": lookup.text})]
    return [("get_weather", {"place": place} | ({"forecast": True} if lookup.when else {})) for place in lookup.places]


def kept_links(reply: str) -> str:
    return next((line.removeprefix(KEPT) for line in reply.splitlines() if line.startswith(KEPT)), "")


def _part_on(side: Side) -> str:
    """A reply on several things gives each a line that names it before a colon, or a list under such a line."""
    reply = re.sub(rf"\n{KEPT}.*", "", side.reply)
    own = rf"^[^:“\n]*\b{re.escape(side.name.split(',')[0])}\b[^:“\n]*:(?:.+|(?:\n•.*)+)"
    return "\n".join(re.findall(own, reply, re.I | re.M)) or reply


@dataclass
class BuiltIn:
    request: Request
    asks: Sequence[Ask]
    sample: bool
    results: Sequence[Result] = ()
    links: list[Link] = field(default_factory=list)  # the pages that the reply rests on

    def move(self, progress: Progress) -> Move:
        self.results = progress.results
        needed = [call for ask in self.asks for lookup in self._lookups(ask) for call in calls_for(lookup)]
        missing = dict.fromkeys((tool, json.dumps(given)) for tool, given in needed if not self._result((tool, given)))
        if missing and not progress.must_answer:
            return Move("", tuple(ToolCall(f"call_{n}", *call) for n, call in enumerate(missing)))
        return Move("\n".join(dict.fromkeys(self._answer(ask) for ask in self.asks)), ())

    def _lookups(self, ask: Ask) -> list[Lookup]:
        match ask:
            case Search() | Weather():
                return [ask]
            case Comparison():
                fetched = [lookup for side in ask.sides if (lookup := refetch(ask, side))]
                ready = all(self._result(call) for lookup in fetched for call in calls_for(lookup))
                return [*fetched, ask.search] if ready and self._needs_words(ask) else fetched
            case Provenance():
                return [side.lookup for side in ask.sides if not kept_links(side.reply)]
        return []

    def _told(self, ask: Comparison) -> dict[str, str]:
        """What is known of each side that has any figure."""
        lookups = {side: refetch(ask, side) for side in ask.sides}
        texts = {side.name: self._answer(lookup) if lookup else _part_on(side) for side, lookup in lookups.items()}
        return {name: text for name, text in texts.items() if figures.figures_in(text)}

    def _needs_words(self, ask: Comparison) -> bool:
        """Where the sides share no figure, a page may still compare them in words."""
        told = self._told(ask)
        return isinstance(ask.sides[0].lookup, Search) and not (len(told) > 1 and figures.shared(ask.text, told))

    def _result(self, call: Call) -> Result | None:
        """Calls that a model made before it failed count too."""
        return next((result for result in self.results if (result.step.tool, result.step.arguments) == call), None)

    def _answer(self, ask: Ask) -> str:
        match ask:
            case Search():
                return self._search(ask)
            case Weather():
                return self._weather(ask)
            case Comparison():
                return self._compare(ask)
            case Provenance():
                return "\n".join(map(self._source, ask.sides)) or "I have looked nothing up that I can still see."
            case Talk():
                return self._talk(ask) or _TALK[ask.kind]

    def _talk(self, ask: Talk) -> str | None:
        if ask.kind == "recap" and ask.sides:
            asked = dict.fromkeys(f"• {clipped(side.lookup.text, 100)}" for side in ask.sides)
            return "\n".join(["The questions in my prompt, oldest first:", *asked])
        if ask.kind == "repeat":
            return "\n".join(dict.fromkeys(side.reply for side in ask.sides))
        return self.request.recollect() if ask.kind in ("self", "chat", "statement", "recap") else None

    def _search(self, ask: Search) -> str:
        result = self._result(calls_for(ask)[0])
        if result and not isinstance(result.value, Found):
            return f"I could not search. {result.step.result}"
        # With no moves left for a search of its own, it makes do with the model's.
        founds = [one.value for one in ([result] if result else self.results) if isinstance(one.value, Found)]
        pages = list(dict.fromkeys(page for found in founds for page in found.pages))
        said = " ".join(message.text for message in self.request.context.window) if ask.more else ""
        chosen = quotes(ask, pages, said, self.request.reading.embedder)
        self.links += [Link(quote.page.title, quote.page.url) for quote in chosen]
        if chosen:
            return quoted(chosen)
        if said and pages:
            return "I found nothing more on that."
        return NOT_IN_SAMPLES if self.sample else NOT_FOUND

    def _weather(self, ask: Weather) -> str:
        lines = []
        for place, call in zip(ask.places, calls_for(ask), strict=True):
            result = self._result(call)
            if result and isinstance(result.value, Report):
                lines.append(describe(ask, place, result.value))
                self.links += result.step.links
            else:
                lines.append(
                    f"No weather for {place}: {_lowered(result.step.result) if result else 'no moves were left.'}"
                )
        return "\n".join(lines) or "Which city or town do you mean?"

    def _compare(self, ask: Comparison) -> str:
        told, names = self._told(ask), [side.name for side in ask.sides]
        missed = " or ".join(name for name in names if name not in told)
        if len(told) > 1 and (verdict := figures.compare(ask.text, told)):
            if not self.results:
                self.request.note("No tool was called: the figures come from the saved replies.")
            return f"{verdict}\nI have no figures for {missed}." if missed else verdict
        self.links.clear()
        words = self._search(ask.search) if self._needs_words(ask) else ""
        if self.links and all(name.lower() in words.lower() for name in names):
            return words
        self.links.clear()
        lacking = f"no figures for {missed}" if missed else "no figure for that on every side"
        return f"I cannot compare {listing(names)}: I have {lacking}."

    def _source(self, side: Side) -> str:
        if kept := kept_links(side.reply):
            self.request.note("No tool was called: the links were saved inside the reply.")
            return f"That came from {kept}"
        self.request.note("Tool results are never saved, so the source had to be looked up again.")
        results = [result for call in calls_for(side.lookup) if (result := self._result(call))]
        links = [link for result in results for link in result.step.links]
        pages = [page for result in results if isinstance(result.value, Found) for page in result.value.pages]
        same = [Link(page.title, page.url) for page in pages if any(text in side.reply for text in page.passages)]
        if same or (links and isinstance(side.lookup, Weather)):
            self.links += same or links
            return (
                f"I looked again. The answer on {side.name} came from {listing([one.title for one in same or links])}."
            )
        # A model words its replies itself, so they hold no page's sentence.
        if (
            nearest := quotes(side.lookup, pages, "", self.request.reading.embedder)
            if isinstance(side.lookup, Search)
            else []
        ):
            self.links.append(Link(nearest[0].page.title, nearest[0].page.url))
            return f"The source was not saved, so I cannot be sure. A new search finds {nearest[0].page.title}."
        return f"I have no source on {side.name}: none was saved, and looking again found no answer."


def _lowered(sentence: str) -> str:
    return re.sub(r"^(?:The|No|There|That)\b", lambda match: match[0].lower(), sentence.replace(": ", "; "))
