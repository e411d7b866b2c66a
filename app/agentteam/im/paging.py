"""Cursors for lists. They hold the last key of a page, and grant nothing."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from agentteam.errors import BadRequest

T = TypeVar("T")
_KEY = re.compile(r"[a-z]{3}_[0-9a-f]{20}")


def bad_cursor() -> BadRequest:
    return BadRequest("`cursor` is not one that this list gave out", "bad_cursor")


def key_after(cursor: str | None) -> str:
    if cursor and not _KEY.fullmatch(cursor):
        raise bad_cursor()
    return cursor or ""


def split_page(
    found: Sequence[T], limit: int, key: Callable[[T], str]
) -> tuple[Sequence[T], str | None]:
    """`found` was read with `limit + 1`, to learn whether another page follows."""
    return found[:limit], key(found[limit - 1]) if len(found) > limit else None
