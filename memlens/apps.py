"""Wiring: from settings to a store, a model and the three apps. Each app is imported when it is first used."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from memlens.models.client import Model
from memlens.settings import Settings, Sources
from memlens.turn import Answer, App
from memory import InputError, MiniLM, Store

if TYPE_CHECKING:
    from memlens.assistant.app import Assistant
    from memlens.research.app import Research
    from memlens.shopping.app import Shop

APPS = ("shop", "research", "assistant")


def open_store(settings: Settings, wait: bool = True) -> Store:
    if settings.embedder == "off":
        return Store(settings.db, embedder=None)
    folder = None if settings.embedder == "hub" else Path(settings.embedder)
    return Store(settings.db, embedder=MiniLM(folder), wait=wait)


def make_model(settings: Settings) -> Model | None:
    """A model for one turn, or None for the built-in engine."""
    if settings.openai_api_key is None:
        return None
    key = settings.openai_api_key.get_secret_value()
    return Model(settings.openai_model, key, settings.openai_base_url, settings.turn_seconds)


def make_shop(settings: Settings, store: Store, wait: bool = True) -> "Shop":
    from memlens.shopping.app import Shop
    from memlens.shopping.catalog import load_catalog

    return Shop(load_catalog(settings.catalog, columns=settings.columns), store.embedder, wait)


def make_research(
    settings: Settings,
    store: Store,
    sources: Sources,
    keep_sources: bool = False,
    allow: Callable[[], bool] | None = None,
) -> "Research":
    from memlens.research.app import Research

    if sources == "live":
        from memlens.research.live import LiveSources

        return Research(LiveSources(settings, allow=allow), keep_sources, store.embedder)
    from memlens.research.sample import SampleSources

    return Research(SampleSources(), keep_sources, store.embedder)


def make_assistant() -> "Assistant":
    from memlens.assistant.app import Assistant

    return Assistant()


def make_app(name: str, settings: Settings, store: Store) -> App[Answer]:
    match name:
        case "shop":
            return make_shop(settings, store)
        case "research":
            return make_research(settings, store, settings.default_sources)
        case "assistant":
            return make_assistant()
    raise InputError(f"There is no app called {name!r}: choose shop, research or assistant.")
