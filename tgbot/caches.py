"""Caches of what belongs to particular people or tables.

They are emptied now and then. So memory follows the tables in play rather than all that have been,
and no name lingers.
"""

import asyncio
import gc
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

_LIFE_SECONDS = 600

Function = TypeVar("Function", bound=Callable[..., Any])

_emptiers: list[Callable[[], None]] = []


def short_lived(most: int) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        cached = lru_cache(maxsize=most, typed=True)(function)
        _emptiers.append(cached.cache_clear)
        return cast("Function", cached)

    return decorate


async def keep_emptying() -> None:
    while True:
        await asyncio.sleep(_LIFE_SECONDS)
        for empty in _emptiers:
            empty()
        # Calmed as it is, the collector would otherwise leave old cycles lying for days.
        gc.collect()
