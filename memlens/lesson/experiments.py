"""What the buttons do: run a step's `code` in a database that lasts for one run, and gather what it showed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from memlens.apps import make_assistant
from memlens.lesson import code
from memlens.lesson.engine import Recorder
from memlens.lesson.results import (
    Discarded,
    Dropped,
    Forgotten,
    Labelled,
    Quiz,
    Read,
    Remembered,
    Result,
    Resumed,
    Rewritten,
    Searched,
    Shopper,
    Summarized,
)
from memory import Embedder, Ranking, Store

if TYPE_CHECKING:
    from memlens.research.app import Research
    from memlens.shopping.app import Shop


@dataclass(frozen=True)
class Lab:
    """What the lesson borrows from the server. Its store is not among them, so no real row can be touched."""

    embedder: Embedder | None
    shop: Callable[[], "Shop"]
    research: Callable[[], "Research"]

    def scratch(self) -> Store:
        return Store(":memory:", embedder=self.embedder, wait=False)


@dataclass(frozen=True)
class Experiment:
    run: Callable[[Lab], Result]
    listings: tuple[str, ...]  # the programs that it runs, one for each process


def _quiz(result: type[Quiz], expected: str, function: Callable[..., None], **values: object) -> Experiment:
    def run(lab: Lab) -> Quiz:
        engine = Recorder(make_assistant(), lab.embedder)
        with lab.scratch() as store:
            function(store, engine, **values)
        return result(tuple(engine.exchanges), expected)

    return Experiment(run, (code.listing(function, ":memory:", **values),))


def _facts(lab: Lab) -> Searched:
    engine, rankings = Recorder(make_assistant(), lab.embedder), list[Ranking]()
    with lab.scratch() as store:
        code.facts(store, engine, rankings.append)
    return Searched("Sam", engine.exchanges[0], "Suggest a mountain trail", "hiking", *rankings)


def _checkpoint(lab: Lab) -> Resumed:
    from memlens.lesson.newprocess import next_turn, resume_elsewhere

    with TemporaryDirectory(prefix="memlens-lesson-", ignore_cleanup_errors=True) as folder:
        file = Path(folder, "lesson.db")
        return Resumed(next_turn(file, code.checkpoint), resume_elsewhere(file), "Porto")


def _shoppers(lab: Lab) -> Rewritten:
    engine = Recorder(lab.shop(), lab.embedder)
    with lab.scratch() as store:
        code.shoppers(store, engine)
        own = {name: {message.id for message in store.user(name).messages()} for name in ("jim001", "bond007")}
    *_, jim, bond, stranger = engine.exchanges
    return Rewritten((Shopper("jim001", own["jim001"], jim), Shopper("bond007", own["bond007"], bond)), stranger)


def _tools(lab: Lab) -> Discarded:
    engine = Recorder(lab.research(), lab.embedder)
    with lab.scratch() as store:
        code.tools(store, engine)
    first, second = engine.exchanges
    return Discarded(first, second, "Tenzing Norgay")


def _reading(lab: Lab) -> Read:
    printed: list[tuple[Any, ...]] = []
    with lab.scratch() as store:
        code.reading(store, lambda *values: printed.append(values))
    *clauses, (facts,) = printed
    return Read(tuple(Labelled(*clause) for clause in clauses), tuple(facts), ("Porto", "York"))


NO_MEMORY = _quiz(Forgotten, "Sam", code.window, exchanges=0)
WINDOW = _quiz(Remembered, "Sam", code.window, exchanges=10)
BUDGET = _quiz(Dropped, "Biscuit", code.budget, policy="drop")
SUMMARY = _quiz(Summarized, "Biscuit", code.budget, policy="summarize")
FACTS = Experiment(_facts, (code.listing(code.facts),))
CHECKPOINT = Experiment(_checkpoint, tuple(code.listing(part, "lesson.db") for part in (code.checkpoint, code.resume)))
SHOPPERS = Experiment(_shoppers, (code.listing(code.shoppers),))
TOOLS = Experiment(_tools, (code.listing(code.tools),))
READING = Experiment(_reading, (code.listing(code.reading),))
