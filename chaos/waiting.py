"""Doing many things at once, and waiting for what the checker will judge."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
AT_ONCE = 16
SETTLE_SECONDS = 40
"""Shorter than the servers' slow check of everything, which would hide a lost hint."""
LONG_SECONDS = 180


async def for_each(items: Iterable[T], action: Callable[[T], Awaitable[R]]) -> list[R]:
    room = asyncio.Semaphore(AT_ONCE)

    async def in_turn(item: T) -> R:
        async with room:
            return await action(item)

    return await asyncio.gather(*map(in_turn, items))


async def patiently(is_done: Callable[[], Awaitable[bool]], seconds: float = LONG_SECONDS) -> None:
    """Gives up in silence: the history then shows what did not happen."""
    deadline = monotonic() + seconds
    while not await is_done() and monotonic() < deadline:  # noqa: ASYNC110 (there is no event)
        await asyncio.sleep(0.1)
