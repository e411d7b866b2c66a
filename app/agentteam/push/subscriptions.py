"""A person's push subscriptions. Each lasts for as long as the token that made it."""

import base64
from collections.abc import Collection
from urllib.parse import urlsplit

from agentteam.clock import moment, now_ms
from agentteam.errors import BadRequest, NotFound
from agentteam.ids import derived_id
from agentteam.im.authz.callers import Principal
from agentteam.im.commit.store import Store
from agentteam.outbound.addresses import AddressRules
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.push import PushKeys, PushSubscription, SubscribePush

MAX_SUBSCRIPTIONS = 20
AUTH_SECRET_BYTES = 16
NEVER_MS = 2**53

Row = rows.PushSubscription


def _decode_keys(keys: PushKeys) -> tuple[bytes, bytes]:
    from cryptography.hazmat.primitives.asymmetric import ec

    try:
        public_key, auth = (
            base64.urlsafe_b64decode(k.strip() + "==") for k in (keys.p256dh, keys.auth)
        )
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), public_key)
    except ValueError:
        public_key = auth = b""
    if not public_key.startswith(b"\x04") or len(auth) != AUTH_SECRET_BYTES:
        raise BadRequest(
            "`keys` needs a P-256 key in `p256dh` and 16 bytes in `auth`, in base64url"
        )
    return public_key, auth


def has_preview(row: Row) -> bool:
    return row.preview_until is None or row.preview_until > now_ms()


def _view(row: Row) -> PushSubscription:
    service = urlsplit(row.endpoint).hostname or ""
    return PushSubscription(
        row.id, service, row.user_agent, has_preview(row), moment(row.renewed_at)
    )


async def load(q: AsyncQuerier, ids: Collection[str]) -> tuple[list[Row], list[Row]]:
    """Those that count, and those whose token or user has ended."""
    found = await q.push_list(ids=ids)
    tokens = await q.push_list_tokens(ids={row.token_id for row in found if row.token_id})
    users = await q.push_list_users(ids={row.user_id for row in found if not row.token_id})
    valid = {token.id for token in tokens if (token.expires_at or NEVER_MS) > now_ms()}
    valid |= {user.id for user in users if user.active}
    live = [row for row in found if (row.token_id or row.user_id) in valid]
    return live, [row for row in found if (row.token_id or row.user_id) not in valid]


async def delete(q: AsyncQuerier, ended: Collection[Row]) -> None:
    await q.push_delete(keys=sorted((row.id, row.renewed_at) for row in ended))


async def _of_user(q: AsyncQuerier, user_id: str) -> tuple[list[Row], list[Row]]:
    found = await q.push_list_of_users(user_ids=[user_id], limit=MAX_SUBSCRIPTIONS)
    live, ended = await load(q, [row.id for row in found])
    return sorted(live, key=lambda row: -row.renewed_at), ended


async def subscribe(
    store: Store, rules: AddressRules, user: Principal, request: SubscribePush, user_agent: str
) -> PushSubscription:
    """Locks the user. With too many, the one that was renewed longest ago goes."""
    endpoint, (public_key, auth) = str(rules.parse(request.endpoint)), _decode_keys(request.keys)
    preview_until = None if request.preview else 0
    if request.preview and user.token_id is None and user.expires_at is not None:
        # Nothing would tell us that its issuer has since shut the person out.
        preview_until = int(min(user.expires_at * 1000, NEVER_MS))
    row = Row(
        id=derived_id("psh", endpoint),
        user_id=user.owner_id,
        token_id=user.token_id,
        endpoint=endpoint,
        public_key=public_key,
        auth_secret=auth,
        preview_until=preview_until,
        user_agent=user_agent[:200],
        renewed_at=now_ms(),
    )

    async def save(q: AsyncQuerier) -> None:
        await q.user_lock(id=row.user_id)
        live, ended = await _of_user(q, row.user_id)
        others = [other for other in live if other.id != row.id]
        await delete(q, ended + others[MAX_SUBSCRIPTIONS - 1 :])
        await q.push_save([row])

    await store.db.transact(save, idempotent=True)
    return _view(row)


async def list_subscriptions(store: Store, user_id: str) -> list[PushSubscription]:
    return [_view(row) for row in (await _of_user(store.q, user_id))[0]]


async def unsubscribe(store: Store, user_id: str, subscription_id: str) -> None:
    found = [
        row for row in await store.q.push_list(ids=[subscription_id]) if row.user_id == user_id
    ]
    if not found:
        raise NotFound("subscription")
    await delete(store.q, found)
