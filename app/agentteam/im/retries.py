"""Creating a thing once, however often its request is sent.

The request carries a `clientRequestId`. The new thing's id derives from that and from the caller,
so every try names the same row:

    scope_id = retries.creation_id("scp", member.id, request)
    ...and first in the transaction:
    if await retries.is_repeat(q, scope_id, request): answer 200, with the thing as it is now
"""

import hashlib
from typing import Protocol

import msgspec

from agentteam.clock import now_ms
from agentteam.errors import Conflict
from agentteam.ids import derived_id, new_id
from agentteam.storage import AsyncQuerier


class Retryable(Protocol):
    client_request_id: str | None


def creation_id(prefix: str, caller_id: str, request: Retryable) -> str:
    key = request.client_request_id
    return new_id(prefix) if key is None else derived_id(prefix, "request", caller_id, key)


async def is_repeat(q: AsyncQuerier, created_id: str, request: Retryable) -> bool:
    """Locks the request's own row, so of two tries at once the second waits for the first."""
    if request.client_request_id is None:
        return False
    digest = _digest(request)
    if await q.client_request_insert(id=created_id, digest=digest, created_at=now_ms()):
        return False
    if await q.client_request_get(id=created_id) != digest:
        raise Conflict(
            "this `clientRequestId` was first sent with a different request", "idempotency_conflict"
        )
    return True


def _digest(request: Retryable) -> bytes:
    """Empty fields are left out, so that a later version's optional field changes nothing, and
    lists of ids count as sets."""
    fields = {
        name: sorted(set(value)) if isinstance(value, list) else value
        for name, value in msgspec.to_builtins(request).items()
        if value
    }
    return hashlib.sha256(msgspec.json.encode(fields, order="sorted")).digest()
