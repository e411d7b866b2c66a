"""Putting a new person into their channels.

The transaction that adds the member only lists the channels, in `pending_joins`. Each is then
joined in a transaction of its own, so that a busy channel holds up no other, and no workspace row
is held while a scope is waited for.
"""

import asyncio
from collections.abc import Collection

import structlog

from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.scopes.defaults import default_ids, is_open_to_all
from agentteam.im.scopes.manage import drop_those_removed_meanwhile
from agentteam.im.scopes.roster import change_roster
from agentteam.storage import AsyncQuerier, DatabaseError, rows
from agentteam.wire.invitations import MAX_CHANNELS

PAGE = 20
RESUME_SECONDS = 30.0

log = structlog.get_logger()


async def plan(q: AsyncQuerier, member: authz.Member, invited_to: Collection[str]) -> None:
    """Guests join only what they were invited to."""
    defaults = await default_ids(q, member.workspace_id) if authz.may_browse(member) else []
    await q.pending_join_insert(
        [
            rows.PendingJoin(member.id, scope_id, member.workspace_id, scope_id in invited_to)
            for scope_id in sorted({*defaults, *invited_to})
        ]
    )


async def land(store: Store, member: authz.Member) -> None:
    """After the commit that ran `plan`. It does not fail: the person is in, and has yet to be given
    their token. `Landings` does what is left."""
    try:
        for pending in await store.q.pending_join_list(member_id=member.id, limit=2 * MAX_CHANNELS):
            await _join(store, pending)
    except DatabaseError as error:
        log.warning("landing_postponed", cause=str(error))


async def _join(store: Store, pending: rows.PendingJoin) -> None:
    """Locks the scope; see `change_roster`. It joins once, so someone who leaves stays out."""
    member_id, scope_id = pending.member_id, pending.scope_id

    async def join(mutation: Mutation) -> None:
        await mutation.lock([scope_id])
        is_due = await mutation.q.pending_join_delete(member_id=member_id, scope_id=scope_id)
        scope = mutation.locked.get(scope_id)
        if not is_due or scope is None or scope.workspace_id != pending.workspace_id:
            return
        if is_open_to_all(scope) or (pending.is_invited and not scope.archived):
            await change_roster(mutation, scope, member_id, add=[member_id])

    await mutate(store, join, scope_id)
    await drop_those_removed_meanwhile(store, pending.workspace_id, scope_id, [member_id])


class Landings:
    """Finishes the landings that a crash or a stuck channel has interrupted."""

    def __init__(self, store: Store, sweep_seconds: float) -> None:
        self._store, self._pause = store, min(sweep_seconds, RESUME_SECONDS)
        self._after = ("", "")

    async def step(self) -> None:
        if self._after == ("", ""):
            await asyncio.sleep(self._pause)
        after, self._after = self._after, ("", "")
        if not self._store.placement.leads("sweeps"):
            return
        for pending in await self._store.q.pending_join_list_all(
            after_member_id=after[0], after_scope_id=after[1], limit=PAGE
        ):
            self._after = (pending.member_id, pending.scope_id)  # Past it, even if it fails.
            await _join(self._store, pending)
