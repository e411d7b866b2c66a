"""Keeps the lists that go into one statement short."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from typing import TypeVar

K = TypeVar("K")
R = TypeVar("R")

# MySQL tests each row it reads against the whole OR list, so the cost grows as the square.
MAX_KEYS = 128


def chunks(items: Iterable[K], size: int = MAX_KEYS) -> Iterator[list[K]]:
    whole = list(items)
    return (whole[at : at + size] for at in range(0, len(whole), size))


async def fetch_chunked(
    fetch: Callable[[Sequence[K]], Awaitable[list[R]]], keys: Iterable[K], size: int = MAX_KEYS
) -> list[R]:
    found: list[R] = []
    for chunk in chunks(keys, size):
        found += await fetch(chunk)
    return found
