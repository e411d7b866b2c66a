"""Authentication: whose a token is, and which member they are in a workspace."""

import hashlib
import hmac
import secrets
import time
from collections.abc import Awaitable, Callable
from time import monotonic

from cachetools import LRUCache

from agentteam.clock import now_ms
from agentteam.cluster.messages import AccessRevoked, HintsLost, RoleChanged
from agentteam.errors import Forbidden, NotFound, Unauthenticated
from agentteam.ids import id_and_digest
from agentteam.im import audit, authz
from agentteam.im.authz.callers import OPERATOR as OPERATOR
from agentteam.im.authz.callers import Caller
from agentteam.im.authz.callers import Principal as Principal
from agentteam.im.commit.store import Store
from agentteam.im.sign_in import Provider, TokenExpired
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.models import TokenKind
from agentteam.wire.responses import IssuedToken

# Under the five seconds within which a revoked token must stop working on every server.
CACHE_SECONDS = 4.0
CONFIRMED_SECONDS = 60.0
"""How long confirmations may keep an entry. They say nothing of a member's role."""
CACHE_CAPACITY = 50_000


def _limited_digest(digest: bytes) -> bytes:
    """A server from before tokens had limits would ignore them. This makes it refuse the token."""
    return hashlib.sha256(digest).digest()


def _has_expired(principal: Principal) -> bool:
    return principal.expires_at is not None and principal.expires_at <= time.time()


def deactivated() -> Unauthenticated:
    return Unauthenticated("this user has been deactivated", "user_deactivated")


async def insert_signed_on_user(q: AsyncQuerier, user_id: str, name: str) -> None:
    """Their id comes from the provider's, which may go on vouching for someone who was erased."""
    if await q.erasure_get(id=user_id):
        raise Unauthenticated("this user has been erased", "user_erased")
    await q.user_insert(id=user_id, name=name, created_at=now_ms())


def token_id_of(token: str) -> str:
    return id_and_digest("tok", token)[0]


def expiry_after(seconds: int | None) -> int | None:
    return None if seconds is None else now_ms() + seconds * 1000


def new_token() -> IssuedToken:
    token = "atk_" + secrets.token_hex(24)
    return IssuedToken(token_id_of(token), token)


async def store_token(
    q: AsyncQuerier,
    issued: IssuedToken,
    owner_id: str,
    *,
    kind: TokenKind = "api",
    name: str | None = None,
    read_only: bool = False,
    expires_at: int | None = None,
) -> None:
    """`expires_at` is in milliseconds since 1970."""
    token_id, digest = id_and_digest("tok", issued.token)
    if read_only or expires_at is not None:
        digest = _limited_digest(digest)
    await q.token_insert(
        rows.AuthToken(token_id, digest, owner_id, now_ms(), kind, name, read_only, expires_at)
    )


class Identity:
    """Answers are cached for a few seconds at most, unless the hub has confirmed them since."""

    def __init__(self, store: Store, operator_token: str) -> None:
        self.agent_gates: list[Callable[[authz.Member], Awaitable[None]]] = []
        """Each may refuse an agent, on any route, before anything else is read."""
        self.provider: Provider | None = None
        self._store = store
        self._operator_digest = id_and_digest("tok", operator_token)[1]
        self._principals: dict[str, tuple[float, Principal]] = {}
        self._members: dict[tuple[str, str], tuple[float, authz.Member]] = {}
        self._visits: LRUCache[tuple[str, str], bool] = LRUCache(1_000)
        self._confirmed: set[str] = set()
        self._confirmed_until = 0.0
        store.hints.listen(HintsLost, self._forget_members)
        store.hints.listen(AccessRevoked, self._forget)
        store.hints.listen(RoleChanged, self._forget_members)

    def _forget_members(self, _: object) -> None:
        self._members = {}

    def _forget(self, _: object) -> None:
        # New tables, so that a lookup already under way fills one that nobody reads.
        self._principals, self._members = {}, {}

    def confirm(self, ids: set[str], asked_at: float) -> None:
        """These tokens and members were valid then, so need no lookup of their own."""
        self._confirmed, self._confirmed_until = ids, asked_at + CACHE_SECONDS

    def _is_trusted(self, until: float, subject_id: str | None) -> bool:
        now = monotonic()
        if until > now:
            return True
        is_confirmed = self._confirmed_until > now and subject_id in self._confirmed
        return is_confirmed and until + CONFIRMED_SECONDS > now

    def remembered(self, token: str) -> Principal | None:
        """Whose the token was found to be a moment ago."""
        cached = self._principals.get(token)
        if cached is None or not self._is_trusted(cached[0], cached[1].token_id):
            return None
        return None if _has_expired(cached[1]) else cached[1]

    async def authenticate(self, token: str) -> Principal:
        principals, now = self._principals, monotonic()
        principal = await self._look_up(token)
        if _has_expired(principal):
            raise TokenExpired
        if len(principals) >= CACHE_CAPACITY:
            principals.clear()
        principals[token] = (now + CACHE_SECONDS, principal)
        return principal

    async def _look_up(self, token: str) -> Principal:
        token_id, digest = id_and_digest("tok", token)
        if hmac.compare_digest(digest, self._operator_digest):
            return Principal(OPERATOR, None)
        if self.provider is not None and token.count(".") == 2:
            return await self._sign_in(self.provider, token)
        row = await self._store.q.token_authenticate(id=token_id)
        if row is None or not (
            hmac.compare_digest(row.digest, digest)
            or hmac.compare_digest(row.digest, _limited_digest(digest))
        ):
            raise Unauthenticated("the token is unknown or has been revoked")
        if row.active is False:
            raise deactivated()
        expires_at = None if row.expires_at is None else row.expires_at / 1000
        return Principal(row.owner_id, token_id, expires_at, row.kind, row.read_only)

    async def _sign_in(self, provider: Provider, token: str) -> Principal:
        user_id, name, expires_at = await provider.verify(token)
        principal = Principal(user_id, None, expires_at)

        async def create(q: AsyncQuerier) -> None:
            await insert_signed_on_user(q, user_id, name)
            await audit.record(q, principal, "user.created", user_id)

        user = await self._store.q.user_get(id=user_id)
        if user is None:
            await self._store.db.transact(create, idempotent=True)
        elif not user.active:
            raise deactivated()
        return principal

    async def member(self, principal: Principal, workspace_id: str) -> authz.Member:
        """The workspace guard."""
        caller = Caller.of(await self._find_member(principal, workspace_id), principal)
        if principal.kind == "borrowed":
            await self._record_visit(caller)
        return caller

    async def _find_member(self, principal: Principal, workspace_id: str) -> authz.Member:
        q, owner_id = self._store.q, principal.owner_id
        members, now = self._members, monotonic()
        if principal.is_user:
            member = await q.member_get_by_user(user_id=owner_id, workspace_id=workspace_id)
        elif owner_id.startswith("mem_"):
            member = await q.member_get(id=owner_id, workspace_id=workspace_id)
        else:
            raise Forbidden("this call needs a member's token, not the operator's or a machine's")
        if member is None or member.state != "active":
            raise NotFound("workspace")
        if member.kind == "agent":  # Never remembered: its gate may close at any moment.
            for gate in self.agent_gates:
                await gate(member)
            return member
        if len(members) >= CACHE_CAPACITY:
            members.clear()
        members[owner_id, workspace_id] = (now + CACHE_SECONDS, member)
        return member

    async def _record_visit(self, caller: Caller) -> None:
        """Whatever the operator goes on to do as this member, reading too, the log has it first."""
        token_id = caller.principal.token_id
        assert token_id is not None
        if (token_id, caller.id) not in self._visits:
            await self._store.db.transact(
                lambda q: audit.record(q, caller, "operator.acted_as", token_id), idempotent=True
            )
            self._visits[token_id, caller.id] = True

    async def sender(self, principal: Principal, workspace_id: str) -> authz.Member:
        """Like `member`, but cached. That is safe for a send, which rechecks the scope membership
        under the scope's lock: a removal ends that membership before it is confirmed."""
        cached = self._members.get((principal.owner_id, workspace_id))
        if cached and self._is_trusted(cached[0], cached[1].id) and principal.kind != "borrowed":
            return cached[1]
        member = await self.member(principal, workspace_id)
        self._store.placement.serve(workspace_id)  # To learn who else writes to its scopes.
        return member
