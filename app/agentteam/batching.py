"""Keeps the lists that go into one statement short."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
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


async def keyset_pages(
    fetch_after: Callable[[R | None], Awaitable[list[R]]], size: int
) -> AsyncIterator[list[R]]:
    """`fetch_after` reads up to `size` rows after the last one so far, which is None at first."""
    page = await fetch_after(None)
    while page:
        yield page
        page = await fetch_after(page[-1]) if len(page) >= size else []
