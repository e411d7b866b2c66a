"""Cursors for lists. They hold the last key of a page, and grant nothing."""

import base64
import hashlib
import re
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import msgspec
from cryptography.fernet import Fernet, InvalidToken

from agentteam.errors import BadRequest

T = TypeVar("T")
_KEY = re.compile(r"[a-z]{3}_[0-9a-f]{20}")
_POSITION = re.compile(rf"([0-9]{{1,16}})\.({_KEY.pattern})")


def bad_cursor() -> BadRequest:
    return BadRequest("`cursor` is not one that this list gave out", "bad_cursor")


def key_after(cursor: str | None) -> str:
    if cursor and not _KEY.fullmatch(cursor):
        raise bad_cursor()
    return cursor or ""


def position_after(cursor: str, id_prefix: str = "") -> tuple[int, str]:
    """For a list that is sorted by a number, and then by id."""
    parts = _POSITION.fullmatch(cursor)
    if parts is None or not parts[2].startswith(id_prefix):
        raise bad_cursor()
    return int(parts[1]), parts[2]


def split_page(
    found: Sequence[T], limit: int, key: Callable[[T], str]
) -> tuple[Sequence[T], str | None]:
    """`found` was read with `limit + 1`, to learn whether another page follows."""
    return found[:limit], key(found[limit - 1]) if len(found) > limit else None


class SealedCursors(Generic[T]):
    """For a list whose places would tell of rows that its reader may not see."""

    def __init__(self, secret: str, kind: Any) -> None:
        self._cipher = Fernet(base64.urlsafe_b64encode(hashlib.sha256(secret.encode()).digest()))
        self._kind: type[T] = kind

    def seal(self, member_id: str, place: T) -> str:
        sealed = self._cipher.encrypt(msgspec.json.encode((member_id, place)))
        return sealed.decode().rstrip("=")  # It needs no escaping in a URL.

    def open(self, member_id: str, cursor: str) -> T:
        try:
            padded = cursor + "=" * (-len(cursor) % 4)
            owner_id, place = msgspec.json.decode(self._cipher.decrypt(padded.encode()))
        except InvalidToken:
            raise bad_cursor() from None
        if owner_id != member_id:
            raise bad_cursor()
        return msgspec.convert(place, self._kind)
