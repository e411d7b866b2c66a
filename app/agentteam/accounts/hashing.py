"""Argon2, on threads and a few at a time."""

import asyncio
import hmac
import secrets
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from agentteam.errors import Unavailable

if TYPE_CHECKING:
    from argon2 import PasswordHasher

T = TypeVar("T")

THREADS = 2
MAX_WAITING = 500


@cache
def _argon2() -> "PasswordHasher":
    from argon2 import PasswordHasher

    # OWASP's costs. The library's own would take four cores from the chat for every guess.
    return PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def _normalised(password: str) -> str:
    """Keyboards differ in how they spell an accent or a wide letter."""
    return unicodedata.normalize("NFKC", password)


def _hash(password: str) -> str:
    return _argon2().hash(_normalised(password))


def _matches(stored: str | None, password: str) -> bool:
    from argon2.exceptions import VerifyMismatchError

    if stored is None:
        _hash(password)  # As slow as a wrong password, so the time does not tell who has a login.
        return False
    try:
        return _argon2().verify(stored, _normalised(password))
    except VerifyMismatchError:
        return False


class Hasher:
    def __init__(self) -> None:
        self._threads = asyncio.Semaphore(THREADS)
        self._waiting = 0

    async def hash(self, password: str) -> str:
        return await self._run(lambda: _hash(password))

    async def matches(self, stored: str | None, password: str) -> bool:
        return await self._run(lambda: _matches(stored, password))

    async def _run(self, work: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            raise Unavailable("too many passwords are being checked; try again", "overloaded")
        self._waiting += 1
        try:
            async with self._threads:
                return await asyncio.to_thread(work)
        finally:
            self._waiting -= 1


def device_key(stored: str, device: str | None = None) -> str:
    """Shows that a device has known this password. The stored hash signs it, so it needs no row."""
    device = secrets.token_hex(8) if device is None else device
    return f"{device}.{hmac.digest(stored.encode(), device.encode(), 'sha256')[:16].hex()}"


def is_device_key(stored: str, key: str) -> bool:
    return hmac.compare_digest(device_key(stored, key.partition(".")[0]).encode(), key.encode())
