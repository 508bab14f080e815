"""A check before class: try everything that the settings name, and say what works and what to mend."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from pydantic import BaseModel

from memlens.apps import make_model, open_store
from memlens.models.records import Round, Tool, part
from memlens.settings import Settings
from memory import MemLensError, MiniLM
from memory.language import ready


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    text: str


class _Sum(BaseModel):
    total: int


def check(settings: Settings) -> Iterator[Finding]:
    """Each finding as soon as it is known. It spends four short model calls and one search, and saves no message."""
    for name, (trial, advice) in _TRIALS.items():
        try:
            yield Finding(name, True, trial(settings))
        except MemLensError as error:
            yield Finding(name, False, f"{error} {advice}")


def _database(settings: Settings) -> str:
    with open_store(settings) as store:
        store.spend("doctor", 1)  # a write that touches nobody's memory
        return f"{'SQLite' if store.dialect == 'sqlite' else 'PostgreSQL'} can be read and written."


def _catalogue(settings: Settings) -> str:
    from memlens.shopping.catalog import load_catalog

    return f"{len(load_catalog(settings.catalog, columns=settings.columns)):,} products in {settings.catalog.name}."


def _embedder(settings: Settings) -> str:
    if settings.embedder == "off":
        return "It is switched off, so recall goes by words alone."
    embedder = MiniLM(None if settings.embedder == "hub" else Path(settings.embedder))
    if not ready(embedder, wait=True):
        if find_spec("onnxruntime") is None:  # no setting can mend that, and everything works without it
            return f"Recall goes by words alone. {embedder.problem}"
        raise MemLensError(embedder.problem)
    embedder(["Is it working?"])
    return "It is loaded, so recall goes by words and meaning."


def _model(settings: Settings) -> str:
    model = make_model(settings)
    if model is None:
        return "No OPENAI_API_KEY is set, so the built-in engine answers."
    model.write("reply", [part("message", "user", "Say hello in one word.")], lambda text: None)
    model.fill("sum", [part("message", "user", "Add 2 and 3. Answer in JSON, under the key 'total'.")], _Sum)
    # Streamed and with a second round, as the research agent does it: that is where servers differ most.
    prompt = [part("message", "user", "Call get_time to learn the time, and then tell me.")]
    tools = [Tool("get_time", "The time now.", {"type": "object", "properties": {}})]
    move = model.move("tool", prompt, tools, [], on_text=lambda text: None)
    if not move.tool_calls:
        raise MemLensError(f"{model.name} writes text and JSON, but did not call a tool when told to.")
    try:
        model.move("result", prompt, tools, [Round(move, ("12:00",) * len(move.tool_calls))], on_text=lambda text: None)
    except MemLensError as error:
        raise MemLensError(f"{model.name} calls a tool, but could not be given its result. {error}") from None
    seconds = sum(call.seconds for call in model.calls)
    return f"{model.name} writes text and JSON, calls tools and takes their results ({seconds:.1f} s for the four)."


def _search(settings: Settings) -> str:
    if settings.default_sources == "sample" and not settings.tavily_api_key:
        return _SAMPLES
    from memlens.research.live import LiveSources

    found = LiveSources(settings).search("How high is Mount Everest?")
    if found.notes or not found.pages:
        raise MemLensError(" ".join(found.notes) or f"{found.provider} found nothing for a simple question.")
    read = sum(not page.note for page in found.pages)
    advice = "" if settings.contact else " Wikipedia, which stands in for it, asks for your address in MEMLENS_CONTACT."
    return f"{found.provider} answers, and {read} of its {len(found.pages)} pages could be read in full.{advice}"


def _weather(settings: Settings) -> str:
    if settings.default_sources == "sample" and not settings.openweather_api_key:
        return _SAMPLES
    from memlens.research.live import LiveSources

    report = LiveSources(settings).weather("London", forecast=True)
    if report.notes:
        raise MemLensError(" ".join(report.notes))
    return f"It is {report.now.celsius:g} °C in {report.place}, by {report.provider}."


_SAMPLES = "The samples answer. Set MEMLENS_SOURCES=live to try the live service."
_TRIALS: dict[str, tuple[Callable[[Settings], str], str]] = {
    "database": (_database, "Check MEMLENS_DB."),
    "catalogue": (_catalogue, "Check MEMLENS_CATALOG."),
    "embedder": (_embedder, "Check the network, or set MEMLENS_EMBEDDER to the model's folder or to off."),
    "model": (_model, "The OPENAI_ settings choose the model; the built-in engine takes over where it fails."),
    "search": (_search, "Check TAVILY_API_KEY and the network."),
    "weather": (_weather, "Check the network, and OPENWEATHER_API_KEY if it is set: a new key can take two hours."),
}
