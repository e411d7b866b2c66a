"""What a request must get past before any work is done for it: load, token, rates, role."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from enum import Enum
from time import monotonic
from typing import TypeVar

from cachetools import LRUCache
from starlette.types import Scope

from agentteam.api.parsing import bearer_token, has_token
from agentteam.cluster.watch import DatabaseWatch
from agentteam.errors import Forbidden, RateLimited, Unauthenticated, Unavailable
from agentteam.im import authz
from agentteam.im.authz.callers import require_may_write
from agentteam.im.identity import OPERATOR, Identity, Principal
from agentteam.im.sign_in import TokenExpired
from agentteam.limits import rates
from agentteam.limits.capacity import Capacity, HandshakeQueue
from agentteam.settings import Settings

T = TypeVar("T")

CACHE_SIZE = 100_000
SAFE_METHODS = ("GET", "HEAD")
ADMISSION_KEY = "agentteam.admission"
"""In the lifespan's state, for `protocols.py` alone: a mounted app does not get that state."""
CALLER_KEY = "agentteam.caller"
"""In a request's ASGI scope: whose share the response's unsent bytes count against."""


class Access(Enum):
    """Who may call a route."""

    PUBLIC = "anyone"
    OPTIONAL = "anyone, with or without a token"
    TOKEN = "any valid token"
    OPERATOR = "the operator's token"
    USER = "a user's token"
    MEMBER = "a member of the workspace"
    SENDER = "a member of the scope"


def _too_many(what: str, limiter: rates.Limiter, key: Hashable) -> RateLimited:
    seconds = max(1, math.ceil(limiter.wait(key, monotonic())))
    return RateLimited(f"too many {what}; wait {seconds} s", retry_after=seconds)


class RateLimits:
    """The token buckets of this process. Their rates are in `limits/rates.py`."""

    def __init__(self) -> None:
        self.frames = rates.Limiter(rates.FRAMES)
        self.daemon_frames = rates.Limiter(rates.DAEMON_FRAMES)
        self._requests = rates.Limiter(rates.REQUESTS)
        self._large_bodies = rates.Limiter(rates.BODY_BYTES)
        self._uploads = rates.Limiter(rates.UPLOAD_BYTES)
        self._new_client_ids = rates.Limiter(rates.NEW_CLIENT_IDS)
        self._bad_tokens = rates.Limiter(rates.BAD_TOKENS)
        self._same_bad_token = rates.Limiter(rates.SAME_BAD_TOKEN)
        # Hashes, so that their size is not the caller's choice.
        self._good_tokens: LRUCache[int, bool] = LRUCache(CACHE_SIZE)
        self._refused_tokens: LRUCache[int, bool] = LRUCache(CACHE_SIZE)
        self._client_ids: LRUCache[int, bool] = LRUCache(CACHE_SIZE)

    def count_request(self, owner_id: str) -> None:
        if not self._requests.take(owner_id, monotonic()) and owner_id != OPERATOR:
            raise _too_many("requests", self._requests, owner_id)

    def count_body(self, owner_id: str, size: int) -> None:
        if not self._large_bodies.take(owner_id, monotonic(), size):
            raise _too_many("bytes in long requests", self._large_bodies, owner_id)

    def count_upload(self, member_id: str, size: int) -> None:
        if not self._uploads.take(member_id, monotonic(), size):
            raise _too_many("bytes uploaded", self._uploads, member_id)

    def count_client_id(self, owner_id: str, client_id: str) -> None:
        key = hash((owner_id, client_id))
        if not self._client_ids.get(key) and not self._new_client_ids.take(owner_id, monotonic()):
            raise _too_many("new client ids: reuse a `clientId`", self._new_client_ids, owner_id)
        self._client_ids[key] = True

    async def authenticate(
        self, find: Callable[[str], Awaitable[T]], token: str, scope: Scope
    ) -> T:
        """An office shares an address, so one client that keeps trying its revoked token must not
        use up the address's allowance, and a token that has worked before is never held back."""
        key, address = hash(token), (scope.get("client") or ("",))[0]
        is_known = key in self._good_tokens
        if self._same_bad_token.wait(key, monotonic()):
            raise _too_many("tries with a token that is not valid", self._same_bad_token, key)
        if not is_known and self._bad_tokens.wait(address, monotonic()):
            raise _too_many("bad tokens from this address", self._bad_tokens, address)
        try:
            owner = await find(token)
        except Unauthenticated as error:
            self._same_bad_token.take(key, monotonic())
            if not (is_known or key in self._refused_tokens or isinstance(error, TokenExpired)):
                self._bad_tokens.take(address, monotonic())
            self._refused_tokens[key] = True
            raise
        self._good_tokens[key] = True
        return owner


class Admission:
    """Decides whether a request or a socket is served. Every route that takes a token asks it."""

    def __init__(self, settings: Settings) -> None:
        self.limits = RateLimits() if settings.rate_limits else None
        self.logs_requests = settings.log_requests
        self.public_url = settings.public_url
        self.request_seconds = settings.request_seconds
        self.watch = DatabaseWatch()
        self.handshakes = HandshakeQueue(max(1, settings.database_pool_size // 2))
        self.capacity = Capacity(settings.database_pool_size, settings.max_unsent_bytes)
        self.is_draining = False
        self.in_progress = 0
        """Requests being worked on: not those still uploading, or queued behind their caller's."""
        self._max_requests = settings.max_requests
        self._reads = self.capacity.queues["read"]

    async def check(
        self,
        identity: Identity,
        scope: Scope,
        access: Access,
        *,
        even_if_overloaded: bool = False,
        only_reads: bool = False,
    ) -> tuple[Principal | None, authz.Member | None]:
        """The token's owner and, where `access` asks for a member, their membership; or raises.

        A read-only token passes for GET and HEAD. For any other method, and for a socket, the
        route must say that it `only_reads`."""
        if access is Access.PUBLIC or (access is Access.OPTIONAL and not has_token(scope)):
            return None, None
        self.in_progress += 1
        try:
            token, limits = bearer_token(scope), self.limits
            if not even_if_overloaded:
                self.require_capacity()
            # A socket outlives the cache of tokens, so its token is always looked up.
            principal = identity.remembered(token) if scope["type"] == "http" else None
            if principal is None:
                principal = await (
                    limits.authenticate(identity.authenticate, token, scope)
                    if limits
                    else identity.authenticate(token)
                )
            scope[CALLER_KEY] = principal.owner_id
            if limits:
                limits.count_request(principal.owner_id)
            if principal.read_only and not only_reads and scope.get("method") not in SAFE_METHODS:
                require_may_write(principal)
            if access is Access.SENDER or access is Access.MEMBER:
                find = identity.sender if access is Access.SENDER else identity.member
                return principal, await find(principal, scope["path_params"]["workspaceId"])
        finally:
            self.in_progress -= 1
        if (access is Access.OPERATOR and principal.owner_id != OPERATOR) or (
            access is Access.USER and not principal.is_user
        ):
            raise Forbidden(f"this call needs {access.value}")
        return principal, None

    def require_capacity(self) -> None:
        if self.watch.is_silent:
            raise Unavailable("the database is not answering; try again")
        if self.in_progress + self._reads.waiting_for_slot > self._max_requests:
            raise Unavailable("too many requests are in progress; try again", "overloaded")

    def require_not_draining(self) -> None:
        if self.is_draining:
            raise Unavailable("this server is shutting down", "draining")

    @asynccontextmanager
    async def turn(self, kind: str, caller: str, scope_id: str) -> AsyncIterator[None]:
        """Waits until the caller may start one more request of this kind."""
        writes, queues = self.capacity.writes, self.capacity.queues
        try:
            async with (
                writes.turn(caller, scope_id) if kind == "write" else queues[kind].turn(caller)
            ):
                yield
        except RateLimited:
            self.require_capacity()  # An outage is not the caller's fault.
            raise
