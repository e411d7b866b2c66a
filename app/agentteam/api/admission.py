"""What a request must get past before any work is done for it: load, then rate limits."""

import math
from collections.abc import Hashable
from time import monotonic

from cachetools import LRUCache
from starlette.types import Scope

from agentteam.api.arrivals import Arrivals
from agentteam.cluster.watch import DatabaseWatch
from agentteam.errors import RateLimited, Unauthenticated, Unavailable
from agentteam.im.identity import OPERATOR, Identity, Principal
from agentteam.im.sign_in import TokenExpired
from agentteam.limits import rates
from agentteam.limits.capacity import Capacity, Turns
from agentteam.settings import Settings

REMEMBERED = 100_000


def _too_many(what: str, limiter: rates.Limiter, key: Hashable) -> RateLimited:
    seconds = max(1, math.ceil(limiter.wait(key, monotonic())))
    return RateLimited(f"too many {what}; wait {seconds} s", retry_after=seconds)


class RateLimits:
    def __init__(self) -> None:
        self.frames = rates.Limiter(rates.FRAMES)
        self.daemon_frames = rates.Limiter(rates.DAEMON_FRAMES)
        self._requests = rates.Limiter(rates.REQUESTS)
        self._new_client_ids = rates.Limiter(rates.NEW_CLIENT_IDS)
        self._bad_tokens = rates.Limiter(rates.BAD_TOKENS)
        self._same_bad_token = rates.Limiter(rates.SAME_BAD_TOKEN)
        # Hashes, so that their size is not the caller's choice.
        self._good_tokens: LRUCache[int, bool] = LRUCache(REMEMBERED)
        self._refused_tokens: LRUCache[int, bool] = LRUCache(REMEMBERED)
        self._client_ids: LRUCache[int, bool] = LRUCache(REMEMBERED)

    def count_request(self, owner_id: str) -> None:
        if not self._requests.take(owner_id, monotonic()) and owner_id != OPERATOR:
            raise _too_many("requests", self._requests, owner_id)

    def count_client_id(self, owner_id: str, client_id: str) -> None:
        key = hash((owner_id, client_id))
        if not self._client_ids.get(key) and not self._new_client_ids.take(owner_id, monotonic()):
            raise _too_many("new client ids: reuse a `clientId`", self._new_client_ids, owner_id)
        self._client_ids[key] = True

    async def authenticate(self, identity: Identity, token: str, scope: Scope) -> Principal:
        """An office shares an address, so one client that keeps trying its revoked token must not
        use up the address's allowance, and a token that has worked before is never held back."""
        key, address = hash(token), (scope.get("client") or ("",))[0]
        is_known = key in self._good_tokens
        if self._same_bad_token.wait(key, monotonic()):
            raise _too_many("tries with a token that is not valid", self._same_bad_token, key)
        if not is_known and self._bad_tokens.wait(address, monotonic()):
            raise _too_many("bad tokens from this address", self._bad_tokens, address)
        try:
            principal = await identity.authenticate(token)
        except Unauthenticated as refusal:
            self._same_bad_token.take(key, monotonic())
            if not (is_known or key in self._refused_tokens or isinstance(refusal, TokenExpired)):
                self._bad_tokens.take(address, monotonic())
            self._refused_tokens[key] = True
            raise
        self._good_tokens[key] = True
        return principal


class Admission:
    __slots__ = (
        "_reads",
        "arrivals",
        "capacity",
        "is_draining",
        "limits",
        "logs_requests",
        "max_working",
        "watch",
        "working",
    )

    def __init__(self, settings: Settings) -> None:
        self.limits = RateLimits() if settings.rate_limits else None
        self.logs_requests = settings.log_requests
        self.watch = DatabaseWatch()
        self.arrivals = Arrivals(max(1, settings.database_pool_size // 2))
        self.capacity = Capacity(settings.database_pool_size, settings.max_unsent_bytes)
        self._reads = self.capacity.turns["read"]
        self.max_working = settings.max_requests
        self.working = 0
        """Requests in hand, leaving out those whose body is still arriving, and those that wait
        behind their caller's own."""
        self.is_draining = False

    def require_capacity(self) -> None:
        if self.watch.is_silent:
            raise Unavailable("the database is not answering; try again")
        if self.working + self._reads.waiting_for_place > self.max_working:
            raise Unavailable("the server has too many requests in hand; try again", "overloaded")

    async def wait_for_turn(self, turns: Turns, caller: str) -> None:
        try:
            await turns.enter(caller)
        except RateLimited:
            self.require_capacity()  # An outage is not the caller's fault.
            raise

    def require_staying(self) -> None:
        if self.is_draining:
            raise Unavailable("this server is shutting down", "draining")
