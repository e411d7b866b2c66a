"""Rate limits, kept by each process for itself."""

from collections.abc import Hashable
from typing import NamedTuple

MIN_KEYS_TO_PRUNE = 10_000


class Rate(NamedTuple):
    per_second: float
    burst: int


REQUESTS = Rate(200, 2_000)
"""For each user, agent or machine."""
BODY_BYTES = Rate(2_000_000, 32_000_000)
"""For each caller, in bodies longer than `SMALL_BODY_BYTES`: waiting requests hold theirs."""
SMALL_BODY_BYTES = 10_000
UPLOAD_BYTES = Rate(2_000_000, 2_000_000_000)
"""For each member."""
FRAMES = Rate(50, 1_000)
"""For each socket. An ack that moves forward is free: the server decides how many there are."""
DAEMON_FRAMES = Rate(1_000, 20_000)
"""For each machine, which acks every delivery to all its agents."""
NEW_CLIENT_IDS = Rate(1, 200)
"""For each user or agent."""
BAD_TOKENS = Rate(20, 1_000)
"""Different ones, from each address."""
SAME_BAD_TOKEN = Rate(1, 30)
SIGN_IN_CALLS = Rate(10, 200)
"""From each address. `guesses.py` applies this and the next three."""
GUESSES_AT_A_LOGIN = Rate(0.02, 10)
"""From each address or known device."""
GUESSES_FROM_AN_ADDRESS = Rate(0.2, 100)
GUESSES_FROM_EVERYWHERE = Rate(0.02, 50)
"""At each login. Past this nobody is refused, but one wrong guess uses up an address's burst."""


class Limiter:
    """A token bucket for each key, held as one number: the time when it will be full again."""

    __slots__ = ("_full_at", "_interval", "_prune_at", "_slack")

    def __init__(self, rate: Rate) -> None:
        self._interval = 1 / rate.per_second
        self._slack = (rate.burst - 1) * self._interval
        self._full_at: dict[Hashable, float] = {}
        self._prune_at = MIN_KEYS_TO_PRUNE

    def __len__(self) -> int:
        return len(self._full_at)

    def wait(self, key: Hashable, now: float) -> float:
        """Seconds until `take` would succeed."""
        return max(0.0, self._full_at.get(key, now) - now - self._slack)

    def take(self, key: Hashable, now: float, amount: int = 1) -> bool:
        """Whether one more is allowed. One that is refused costs nothing."""
        full_at = self._full_at.get(key, now)
        if full_at <= now:
            full_at = now
            if len(self._full_at) >= self._prune_at:
                self._full_at = {k: at for k, at in self._full_at.items() if at > now}
                self._prune_at = max(MIN_KEYS_TO_PRUNE, 2 * len(self._full_at))
        elif full_at - now > self._slack:
            return False
        self._full_at[key] = full_at + amount * self._interval
        return True

    def give_back(self, key: Hashable, amount: int = 1) -> None:
        """Undo a `take`."""
        if key in self._full_at:
            self._full_at[key] -= amount * self._interval
