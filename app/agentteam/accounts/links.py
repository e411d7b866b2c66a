"""One-time codes, which links carry after the `#`, where no server or proxy sees them."""

import hmac
import secrets
from collections.abc import Sequence

from agentteam.clock import now_ms
from agentteam.ids import id_and_digest
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.sign_in import clean_code

MAX_LINKS = 20
"""For one user."""


def new_link(user_id: str, token_id: str | None, lifetime_ms: int) -> tuple[str, rows.SignInLink]:
    link_id, digest = id_and_digest("lnk", code := "atl_" + secrets.token_hex(24))
    return code, rows.SignInLink(link_id, digest, user_id, token_id, now_ms() + lifetime_ms)


def surplus(links: Sequence[rows.SignInLink]) -> list[str]:
    """The ids to delete before one more is stored."""
    latest_first = sorted(links, key=lambda link: -link.expires_at)
    return [
        link.id
        for place, link in enumerate(latest_first, 1)
        if place >= MAX_LINKS or link.expires_at <= now_ms()
    ]


async def find(q: AsyncQuerier, pasted: str) -> rows.SignInLink | None:
    """The link, if it still works."""
    link_id, digest = id_and_digest("lnk", clean_code(pasted))
    link = await q.sign_in_link_get(id=link_id)
    if link is None or not hmac.compare_digest(link.digest, digest) or link.expires_at <= now_ms():
        return None
    if link.token_id is not None and await q.token_get(id=link.token_id) is None:
        return None
    return link


async def delete_all(q: AsyncQuerier, user_id: str) -> list[str]:
    """Returns their ids, or none if another transaction has got to one of them first."""
    ids = [link.id for link in await q.sign_in_link_list(user_id=user_id, limit=2 * MAX_LINKS)]
    return ids if await q.sign_in_link_delete(ids=ids) == len(ids) else []
