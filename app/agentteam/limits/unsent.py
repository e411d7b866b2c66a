"""A budget for responses and frames that clients have not read yet.

A connection that cannot write at once claims the bytes that it holds, in its caller's name. Work
that makes more waits for room, so a caller who reads nothing stops at their share and holds up
only themselves. If the whole budget fills, those who hold the most lose what they hold.
"""

import asyncio
from collections.abc import Callable
from time import monotonic

SHARES = 8
GRACE_SECONDS = 1.0
"""How long a caller who holds little may take to read it while the budget is full."""


class Claim:
    """The unsent bytes of one connection."""

    __slots__ = ("caller", "discard", "since", "size")

    def __init__(self, caller: str, discard: Callable[[], None]) -> None:
        """`discard` frees the bytes, by force."""
        self.caller, self.discard = caller, discard
        self.size, self.since = 0, 0.0


class UnsentBudget:
    def __init__(self, limit: int, slack: int) -> None:
        """`slack` is what one caller's work may add after it has found room."""
        self.total = self.discarded = 0
        self._limit, self._share = limit, limit // SHARES
        self._ceiling = self._share + slack
        self._held: dict[str, int] = {}
        self._claims: dict[str, dict[Claim, None]] = {}
        """By caller, oldest first."""
        self._freed = asyncio.Event()
        self._check: asyncio.Handle | None = None
        self._check_again: asyncio.TimerHandle | None = None

    def has_room(self, caller: str) -> bool:
        return self.total < self._limit and self._held.get(caller, 0) < self._share

    async def wait_for_share(self, caller: str) -> None:
        while self._held.get(caller, 0) >= self._share:
            await self._freed.wait()

    async def wait_for_total(self) -> None:
        while self.total >= self._limit:
            await self._freed.wait()

    def resize(self, claim: Claim, size: int) -> None:
        caller, change = claim.caller, size - claim.size
        if not change:
            return
        had_room = self.has_room(caller)
        claims = self._claims.setdefault(caller, {})
        if not claim.size:
            claims[claim], claim.since = None, monotonic()
        elif not size:
            del claims[claim]
        claim.size = size
        self.total += change
        self._held[caller] = self._held.get(caller, 0) + change
        if not claims:
            del self._claims[caller], self._held[caller]
        if change < 0 and not had_room:
            self._freed.set()
            self._freed.clear()
        elif change > 0 and self._check is None and not self.has_room(caller):
            # Not at once: this is called from inside a transport's write.
            self._check = asyncio.get_running_loop().call_soon(self._enforce)

    def _enforce(self) -> None:
        self._check = None
        overdue = monotonic() - GRACE_SECONDS
        for caller in sorted(self._held, key=self._held.__getitem__, reverse=True):
            for claim in list(self._claims[caller]):
                held = self._held[caller]
                # Only responses that never waited for room, such as a send's, pass the ceiling.
                if held <= self._ceiling and (
                    self.total < self._limit or (held <= self._share // 2 and claim.since > overdue)
                ):
                    break
                self.resize(claim, 0)
                self.discarded += 1
                claim.discard()
        if self._check_again is not None:
            self._check_again.cancel()
        if self.total >= self._limit:
            loop = asyncio.get_running_loop()
            self._check_again = loop.call_later(GRACE_SECONDS / 4, self._enforce)
