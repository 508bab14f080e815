"""A cache for methods that are given a shopper's words. Erasing empties it, and it keeps no catalogue alive."""

import weakref
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

from memory.language import cached

F = TypeVar("F", bound=Callable[..., object])


def cached_method(size: int) -> Callable[[F], F]:
    def decorate(method: F) -> F:
        @cached(size)
        def call(owner: weakref.ref[Any], *arguments: Hashable) -> object:
            return method(owner(), *arguments)

        return cast(F, wraps(method)(lambda self, *arguments: call(weakref.ref(self), *arguments)))

    return decorate
