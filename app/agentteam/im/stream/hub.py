"""This process's open event sockets."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from agentteam.batching import chunks
from agentteam.clock import moment, now_ms
from agentteam.cluster.messages import AccessRevoked
from agentteam.im.commit.store import Store
from agentteam.im.identity import Identity
from agentteam.im.stream.close_codes import CloseCode
from agentteam.im.stream.connection import Connection, encode_frame
from agentteam.limits.pacing import Pacer
from agentteam.wire.frames import Ping

TICK_SECONDS = 2.0
ACCESS_CHECK_SECONDS = 3.5
IDS_PER_CHECK = 1_000


class Hub:
    """Pings sockets, and closes the silent and the stalled. Those of a revoked token, a deactivated
    user or a removed member close within five seconds, even if the hint is lost."""

    def __init__(self, store: Store, identity: Identity) -> None:
        self.by_member: dict[str, list[Connection]] = {}
        self.count = 0
        self.closed: Counter[str] = Counter()
        """How many sockets have ended, by reason."""
        self._store, self._identity = store, identity
        store.hints.listen(AccessRevoked, lambda hint: self._close_revoked({hint.subject_id}))

    def connections(self) -> list[Connection]:
        return [connection for same in self.by_member.values() for connection in same]

    @contextmanager
    def track(self, connection: Connection) -> Iterator[None]:
        same = self.by_member.setdefault(connection.member.id, [])
        same.append(connection)
        self.count += 1
        try:
            yield
        finally:
            self.count -= 1
            same.remove(connection)
            if not same:
                del self.by_member[connection.member.id]

    def _close_revoked(self, subject_ids: set[str]) -> None:
        for connection in self.connections():
            if connection.member.id in subject_ids or connection.member.workspace_id in subject_ids:
                connection.end(CloseCode.MEMBER_REMOVED)
            elif subject_ids & {connection.principal.token_id, connection.principal.owner_id}:
                connection.end(CloseCode.TOKEN_REVOKED)

    async def tick_step(self) -> None:
        await asyncio.sleep(TICK_SECONDS)
        now, ping = monotonic(), encode_frame(Ping(moment(now_ms())))
        wall_clock, pacer = time.time(), Pacer()
        for connection in self.connections():
            expires_at = connection.principal.expires_at
            if expires_at is not None and expires_at <= wall_clock:
                connection.end(CloseCode.TOKEN_EXPIRED)
            elif code := connection.session.overdue(now):
                connection.end(code)
            elif connection.session.take_ping(now):
                connection.notify(ping)
            await pacer.yield_if_due()

    async def access_step(self) -> None:
        """Ask the database too: the hint of a revocation may never arrive."""
        await asyncio.sleep(ACCESS_CHECK_SECONDS)
        q, gone, asked_at = self._store.q, set(), monotonic()
        workspaces = {c.member.id: c.member.workspace_id for c in self.connections()}
        token_ids = {token_id for c in self.connections() if (token_id := c.principal.token_id)}
        for ids in chunks(token_ids, IDS_PER_CHECK):
            if await q.token_count_existing(ids=ids) != len(ids):
                gone |= set(ids) - set(await q.token_list_existing(ids=ids))
        # Deactivation deletes a user's tokens, but a JWT has no row.
        user_ids = {c.principal.owner_id for c in self.connections() if not c.principal.token_id}
        for ids in chunks(user_ids, IDS_PER_CHECK):
            gone.update(await q.user_list_inactive(ids=ids))
        for ids in chunks(workspaces, IDS_PER_CHECK):
            theirs = {workspaces[member_id] for member_id in ids}
            if await q.member_count_still_active(ids=ids, workspace_ids=theirs) != len(ids):
                active = await q.member_list_still_active(ids=ids, workspace_ids=theirs)
                gone |= set(ids) - set(active)
        self._identity.confirm((token_ids | workspaces.keys()) - gone, asked_at)
        if gone:
            self._close_revoked(gone)
