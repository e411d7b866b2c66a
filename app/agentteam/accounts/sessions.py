"""Sessions, and the one-time links that start them. A session is a token of the kind `session`.

Whatever starts or ends a user's sessions locks the user's row first. So none slips past a change
of password or a deactivation.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from agentteam.accounts import links
from agentteam.accounts.users import find_managed_user, lock_user
from agentteam.clock import DAY_MS, moment, now_ms
from agentteam.cluster.messages import AccessRevoked
from agentteam.errors import Conflict, Unauthenticated
from agentteam.im import audit
from agentteam.im.authz.callers import OPERATOR, Principal, require_may_issue
from agentteam.im.commit.store import Store
from agentteam.im.identity import deactivated, new_token, store_token
from agentteam.peer import Peer
from agentteam.settings import Settings
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire import sign_in as wire
from agentteam.wire.responses import IssuedToken

MAX_SESSIONS = 100
"""For one user. One more ends the oldest."""
OWN_LINK_MS = 15 * 60_000
OPERATORS_LINK_MS = DAY_MS
"""Longer, since it has to reach someone else."""
_IN_EVERY_BROWSER = re.compile(r"Mozilla/5\.0 |AppleWebKit/\S+ |\(KHTML, like Gecko\) |[^ -~]")


class NewSession(NamedTuple):
    """Made before its transaction, so that running that again stores the same session."""

    answer: wire.SignedIn
    device: str | None
    expires_at: int


async def lock_active_user(q: AsyncQuerier, user_id: str) -> rows.User:
    user = await lock_user(q, user_id)
    if not user.active:
        raise deactivated()
    return user


async def _sessions_of(q: AsyncQuerier, user_id: str) -> list[rows.AuthToken]:
    """Newest first."""
    found = await q.session_list(owner_id=user_id, limit=MAX_SESSIONS)
    return sorted(found, key=lambda row: -row.created_at)


def _has_expired(session: rows.AuthToken) -> bool:
    return session.expires_at is not None and session.expires_at <= now_ms()


async def end_others(q: AsyncQuerier, actor: Principal, user_id: str) -> list[str]:
    """Ends the user's links, and sessions but the caller's. Returns their ids, to `announce`."""
    ended = [row.id for row in await _sessions_of(q, user_id) if row.id != actor.token_id]
    await q.session_delete(ids=ended)
    await links.delete_all(q, user_id)
    return ended


class Sessions:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._lifetime_ms = store, settings.session_seconds * 1000

    def new(self, user_id: str, peer: Peer) -> NewSession:
        issued, expires_at = new_token(), now_ms() + self._lifetime_ms
        device = _IN_EVERY_BROWSER.sub("", peer.user_agent[:300])[:100].strip() or None
        answer = wire.SignedIn(user_id, issued.token_id, issued.token, moment(expires_at))
        return NewSession(answer, device, expires_at)

    async def save(self, q: AsyncQuerier, session: NewSession, method: str) -> None:
        """Its user is locked, or new. Sockets notice by themselves that a surplus one has gone."""
        user_id, token_id = session.answer.user_id, session.answer.token_id
        others = [row for row in await _sessions_of(q, user_id) if row.id != token_id]
        kept = [row.id for row in others if not _has_expired(row)][: MAX_SESSIONS - 1]
        await q.session_delete(ids=[row.id for row in others if row.id not in kept])
        await store_token(
            q,
            IssuedToken(token_id, session.answer.token),
            user_id,
            kind="session",
            name=session.device,
            expires_at=session.expires_at,
        )
        actor = Principal(user_id, token_id, kind="session")
        await audit.record(q, actor, "session.created", token_id, user_id=user_id, method=method)

    def announce(self, ended: Iterable[str]) -> None:
        for token_id in ended:
            self._store.hints.publish(AccessRevoked(token_id))

    async def describe(self, principal: Principal, user_id: str) -> wire.Sessions:
        await find_managed_user(self._store.q, principal, user_id)
        return wire.Sessions(
            [
                wire.Session(
                    row.id,
                    row.name,
                    moment(row.created_at),
                    None if row.expires_at is None else moment(row.expires_at),
                    current=row.id == principal.token_id,
                )
                for row in await _sessions_of(self._store.q, user_id)
                if not _has_expired(row)
            ]
        )

    async def sign_out_elsewhere(self, principal: Principal, user_id: str) -> None:
        await find_managed_user(self._store.q, principal, user_id)

        async def end(q: AsyncQuerier) -> list[str]:
            await q.user_lock(id=user_id)
            if ended := await end_others(q, principal, user_id):
                await audit.record(
                    q, principal, "session.revoked", user_id, user_id=user_id, count=len(ended)
                )
            return ended

        self.announce(await self._store.db.transact(end, idempotent=True))

    async def issue_link(self, principal: Principal, user_id: str, peer: Peer) -> wire.SignInLink:
        """Never for a workspace's admin: the account may be in other workspaces too."""
        await find_managed_user(self._store.q, principal, user_id)
        require_may_issue(principal)
        lifetime_ms = OPERATORS_LINK_MS if principal.owner_id == OPERATOR else OWN_LINK_MS
        code, link = links.new_link(user_id, principal.token_id, lifetime_ms)

        async def issue(q: AsyncQuerier) -> None:
            if not (await lock_user(q, user_id)).active:
                raise Conflict("the user has been deactivated", "user_deactivated")
            earlier = await q.sign_in_link_list(user_id=user_id, limit=links.MAX_LINKS)
            await q.sign_in_link_delete(ids=links.surplus(earlier))
            await q.sign_in_link_insert(link)
            await audit.record(q, principal, "sign_in_link.created", link.id, user_id=user_id)

        await self._store.db.transact(issue)
        return wire.SignInLink(code, f"{peer.base_url}/#sign-in={code}", moment(link.expires_at))

    async def sign_in_by_link(self, code: str, peer: Peer) -> wire.SignedIn:
        spent = Unauthenticated("this sign-in link has been used, or has expired", "bad_code")
        link = await links.find(self._store.q, code)
        if link is None or not link.user_id:
            raise spent
        session = self.new(link.user_id, peer)

        async def redeem(q: AsyncQuerier) -> None:
            await lock_active_user(q, link.user_id)
            if await q.sign_in_link_delete(ids=[link.id]):
                await self.save(q, session, "link")
            elif not await q.token_get(id=session.answer.token_id):  # Unless this is a rerun.
                raise spent

        await self._store.db.transact(redeem, idempotent=True)
        return session.answer
