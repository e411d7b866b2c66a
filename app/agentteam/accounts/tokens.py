"""Issuing, listing and revoking users' tokens, and finding whose any token is."""

from agentteam.accounts.users import find_managed_user, lock_user
from agentteam.clock import moment, now_ms
from agentteam.cluster.messages import AccessRevoked
from agentteam.errors import Conflict, NotFound
from agentteam.im import audit
from agentteam.im.authz import callers
from agentteam.im.authz.callers import OPERATOR, Principal
from agentteam.im.commit.store import Store
from agentteam.im.identity import expiry_after, new_token, store_token, token_id_of
from agentteam.im.paging import key_after, split_page
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.administration import CreateToken, TokenOwner, TokenPage, TokenSummary
from agentteam.wire.models import TokenKind
from agentteam.wire.requests import PageQuery
from agentteam.wire.responses import IssuedToken

BORROWED_SECONDS = 3_600
"""Unless the operator says otherwise: a command that is killed cannot give its token back."""


def token_view(row: rows.AuthToken) -> TokenSummary:
    expires_at = None if row.expires_at is None else moment(row.expires_at)
    return TokenSummary(
        row.id, moment(row.created_at), row.kind, row.name, row.read_only, expires_at
    )


async def issue_token(
    store: Store, actor: Principal, user_id: str, request: CreateToken
) -> IssuedToken:
    """Locks the user, so that a deactivation finds the new token or refuses it."""
    callers.require_own_account(actor, user_id)
    kind: TokenKind = "api"
    seconds = request.expires_in_seconds
    if request.borrowed:
        callers.require_operator(actor, "borrow a token")
        kind, seconds = "borrowed", seconds or BORROWED_SECONDS
    issued, expires_at = new_token(), expiry_after(seconds)
    callers.require_may_issue(actor, expires_at and expires_at / 1000)

    async def issue(q: AsyncQuerier) -> None:
        if not (await lock_user(q, user_id)).active:
            raise Conflict("the user has been deactivated", "user_deactivated")
        await store_token(
            q,
            issued,
            user_id,
            kind=kind,
            name=request.name,
            read_only=request.read_only,
            expires_at=expires_at,
        )
        await audit.record(
            q,
            actor,
            "operator.acted_as" if request.borrowed else "token.created",
            issued.token_id,
            user_id=user_id,
            name=request.name,
            read_only=request.read_only or None,
            expires_in_seconds=seconds,
        )

    await store.db.transact(issue, idempotent=True)
    return issued


async def list_tokens(store: Store, actor: Principal, user_id: str, query: PageQuery) -> TokenPage:
    await find_managed_user(store.q, actor, user_id)
    found = await store.q.token_list_by_owner(
        owner_id=user_id, after_id=key_after(query.cursor), limit=query.limit + 1
    )
    tokens, cursor = split_page(found, query.limit, lambda row: row.id)
    return TokenPage([token_view(row) for row in tokens], cursor)


async def revoke_token(store: Store, principal: Principal, token_id: str) -> None:
    row = await store.q.token_get(id=token_id)
    if row is None or principal.owner_id not in (OPERATOR, row.owner_id):
        raise NotFound("token")
    is_users = row.owner_id.startswith("usr_")
    owner = None if is_users else await _find_owner(store.q, row.owner_id)

    async def revoke(q: AsyncQuerier) -> None:
        if await q.token_delete(id=token_id):
            if not is_users:
                await _keep_limits(q, row)
            await audit.record(
                q,
                principal,
                "token.revoked",
                token_id,
                workspace_id=owner.workspace_id if owner else None,
                user_id=row.owner_id if is_users else None,
                owner_id=None if is_users else row.owner_id,
                kind=row.kind,
            )

    await store.db.transact(revoke, idempotent=True)
    store.hints.publish(AccessRevoked(token_id))


async def _keep_limits(q: AsyncQuerier, revoked: rows.AuthToken) -> None:
    """A program's next token takes its limits from the last. So they stay, on a token that nobody
    is given."""
    if revoked.read_only or revoked.expires_at:
        expires_at = revoked.expires_at and now_ms() + revoked.expires_at - revoked.created_at
        await store_token(
            q, new_token(), revoked.owner_id, read_only=revoked.read_only, expires_at=expires_at
        )


async def look_up(store: Store, token_or_id: str) -> TokenOwner:
    is_id = token_or_id.startswith("tok_")
    row = await store.q.token_get(id=token_or_id if is_id else token_id_of(token_or_id))
    if row is None:
        raise NotFound("token: it was never issued here, or has been revoked")
    works = row.expires_at is None or row.expires_at > now_ms()
    if user := await store.q.user_get(id=row.owner_id):
        return TokenOwner(token_view(row), user.id, user.name, None, works and user.active)
    if owner := await _find_owner(store.q, row.owner_id):
        works = works and (isinstance(owner, rows.Machine) or owner.state == "active")
        return TokenOwner(token_view(row), owner.id, owner.name, owner.workspace_id, works)
    raise NotFound("token")


async def _find_owner(q: AsyncQuerier, owner_id: str) -> rows.Machine | rows.WorkspaceMember | None:
    """For the operator alone: it looks in every workspace."""
    if owner_id.startswith("mch_"):
        return await q.token_owner_machine(id=owner_id)
    return await q.token_owner_member(id=owner_id)
