"""Caches of what was read, which an erasure must be able to empty."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

from memory.language.embedder import drop_recent_vectors

F = TypeVar("F", bound=Callable[..., object])

_clearers: list[Callable[[], None]] = [drop_recent_vectors]


def cached(size: int) -> Callable[[F], F]:
    """Like `lru_cache`, for a function of anyone's words."""

    def decorate(function: F) -> F:
        remembering = lru_cache(size)(function)
        _clearers.append(remembering.cache_clear)
        return cast(F, remembering)

    return decorate


def clear_caches() -> None:
    for clear in _clearers:
        clear()
