"""Creating users, and issuing, listing and revoking their tokens."""

from agentteam.clock import moment, now_ms
from agentteam.cluster.messages import AccessRevoked
from agentteam.errors import Forbidden, NotFound
from agentteam.ids import new_id
from agentteam.im.commit.store import Store
from agentteam.im.identity import OPERATOR, Principal, new_token, store_token
from agentteam.im.paging import key_after, split_page
from agentteam.storage import AsyncQuerier
from agentteam.wire.requests import PageQuery
from agentteam.wire.responses import CreatedUser, IssuedToken, TokenPage, TokenSummary


async def create_user(store: Store, name: str) -> CreatedUser:
    user_id, issued = new_id("usr"), new_token()

    async def create(q: AsyncQuerier) -> None:
        await q.user_insert(id=user_id, name=name, created_at=now_ms())
        await store_token(q, issued, user_id)

    await store.db.transact(create, idempotent=True)
    return CreatedUser(issued.token_id, issued.token, user_id)


async def _require_may_manage(store: Store, principal: Principal, user_id: str) -> None:
    if principal.owner_id not in (OPERATOR, user_id) or not await store.q.user_get(id=user_id):
        raise NotFound("user")


async def issue_token(store: Store, principal: Principal, user_id: str) -> IssuedToken:
    await _require_may_manage(store, principal, user_id)
    if principal.expires_at is not None:
        raise Forbidden("a token that expires cannot be exchanged for one that does not")
    issued = new_token()
    await store_token(store.q, issued, user_id)
    return issued


async def list_tokens(
    store: Store, principal: Principal, user_id: str, query: PageQuery
) -> TokenPage:
    await _require_may_manage(store, principal, user_id)
    found = await store.q.token_list_by_owner(
        owner_id=user_id, after_id=key_after(query.cursor), limit=query.limit + 1
    )
    tokens, cursor = split_page(found, query.limit, lambda row: row.id)
    return TokenPage([TokenSummary(row.id, moment(row.created_at)) for row in tokens], cursor)


async def revoke_token(store: Store, principal: Principal, token_id: str) -> None:
    row = await store.q.token_get(id=token_id)
    if row is None or principal.owner_id not in (OPERATOR, row.owner_id):
        raise NotFound("token")
    await store.q.token_delete(id=token_id)
    store.hints.publish(AccessRevoked(token_id))
