"""Sweeps that keep the sync tables from growing. One server runs them; more would do no harm."""

from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from agentteam.background import sleep_about
from agentteam.batching import MAX_KEYS, chunks
from agentteam.clock import DAY_MS, now_ms
from agentteam.im.authz.scope_access import Key, ScopeAccess, pos_of
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.events.backlog import MAX_BACKLOG, oldest_replayable
from agentteam.im.events.member_stream import Frontier, MemberStream
from agentteam.im.events.streams import trust_ms
from agentteam.im.scopes.manage import leave_scopes
from agentteam.im.workspaces import finish_removal
from agentteam.settings import Settings
from agentteam.storage import AsyncQuerier, LockBusy, rows
from agentteam.wire.models import TokenKind

MAX_CLIENTS_PER_MEMBER = 100
MAX_SYNC_BACKLOG = 100_000
"""A sync client further behind than this keeps no rows from being swept."""
PAGE = 500
SCOPES_PER_LOCK = 20
EXPIRING_KINDS: tuple[TokenKind, ...] = ("session", "borrowed")
EXPIRED_TOKEN_MS = DAY_MS
"""For this long, their holders are told "expired" and not "unknown"."""

ListClients = Callable[[Sequence[tuple[str, str]]], Awaitable[list[rows.ClientPosition]]]
DeleteClients = Callable[[Sequence[tuple[str, str, int]]], Awaitable[int]]


class Expiry(NamedTuple):
    """Which rows of one stream may go: those that are old, and those that nobody could replay."""

    old_through: int
    old_since: int
    unreachable_through: int
    untrusted_since: int
    """No server still takes a row from before this time for the next one to write."""

    def covers(self, row: rows.ImStreamEvent) -> bool:
        last, at = row.last_event_seq, row.created_at
        return (last <= self.old_through and at <= self.old_since) or (
            last <= self.unreachable_through and at <= self.untrusted_since
        )


async def _expiry(
    q: AsyncQuerier,
    head: rows.WorkspaceEventCursor,
    checkpoints: list[rows.ClientPosition],
    sync_clients: list[rows.ClientPosition],
    retention_ms: int,
) -> Expiry:
    compacted, now = head.folded_event_seq, now_ms()
    lowest = max(head.floor_event_seq, compacted - MAX_SYNC_BACKLOG)
    synced = min([compacted, *(c.event_seq for c in sync_clients if c.event_seq >= lowest)])
    positions = [checkpoint.event_seq for checkpoint in checkpoints]
    acked = await oldest_replayable(q, head.member_id, positions, head.floor_event_seq, compacted)
    return Expiry(
        # The last compacted row always stays: its presence tells a server that it is behind.
        old_through=min(compacted - 1, synced, acked),
        old_since=now - retention_ms,
        # A sync client may ask again with an earlier cursor, as a socket may with its own.
        unreachable_through=min(synced - MAX_BACKLOG, acked),
        untrusted_since=now - 2 * trust_ms(retention_ms),
    )


class Sweeper:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.swept: Counter[str] = Counter()
        """Rows deleted since the start, by kind."""
        self._store, self._settings = store, settings

    async def step(self) -> None:
        await sleep_about(self._settings.sweep_seconds)
        if self._store.placement.leads("sweeps"):
            await self.sweep()

    async def sweep(self) -> None:
        store = self._store
        for member in await store.q.member_list_leaving(limit=PAGE):
            await finish_removal(store, member)
        await self._sweep_tokens()
        after = ("", "")
        while markers := await store.q.marker_list_all(
            after_member_id=after[0], after_scope_id=after[1], limit=MAX_KEYS
        ):
            await self._sweep_markers(markers)
            after = (markers[-1].member_id, markers[-1].scope_id)
        after_id = ""
        while heads := await store.q.head_list_all(after_member_id=after_id, limit=MAX_KEYS):
            await self._sweep_members(heads)
            after_id = heads[-1].member_id

    async def _sweep_tokens(self) -> None:
        """An expired API token stays until it is revoked, so that its owner sees what stopped."""
        q, before = self._store.q, now_ms() - EXPIRED_TOKEN_MS
        for kind in EXPIRING_KINDS:
            while ids := await q.token_list_expired(kind=kind, before=before, limit=PAGE):
                self.swept["tokens"] += await q.token_delete_many(ids=ids)

    async def _sweep_markers(self, markers: list[rows.MemberScopeSyncDirty]) -> None:
        store, q = self._store, self._store.q
        revisions = {(marker.member_id, marker.scope_id): marker.revision for marker in markers}
        frontiers = {key: Frontier(MemberStream(key[0], ""), key[1]) for key in revisions}
        for stored in await q.position_list(pairs=list(revisions)):
            frontiers[stored.member_id, stored.scope_id].load(stored)
        scopes = await store.scopes.read(q, {scope_id for _, scope_id in revisions})
        member_ids = {member_id for member_id, _ in revisions}
        workspace_ids = {scope.workspace_id for scope in scopes.values()}
        gone = set(await q.member_list_gone(ids=member_ids, workspace_ids=workspace_ids))
        quiet_since = now_ms() - self._settings.marker_quiet_seconds * 1000

        def is_covered(key: Key, access: ScopeAccess) -> bool:
            # A parent's `scope.removed` covers its threads.
            parent, membership = access.parent, access.membership
            if parent and membership and membership.state == "following" and not access.active:
                return True
            return key[0] in gone or not frontiers[key].missing_segments(access)

        ended = [k for k, f in frontiers.items() if k[0] in gone or (f.is_loaded and not f.is_open)]
        accesses_of_ended = await store.accesses(ended)
        for (member_id, scope_id), access in accesses_of_ended.items():
            # A join that raced with their removal, on a server that stopped before undoing it.
            if member_id in gone and access.membership and access.membership.state != "left":
                await leave_scopes(store, member_id, [scope_id])
        # No send restores the marker of someone who has left, so no scope is locked.
        left = {
            key
            for key, access in accesses_of_ended.items()
            if access.membership and access.membership.state == "left"
            if is_covered(key, access)
        }
        await self._delete_markers(q, [(*key, revisions[key]) for key in left])

        by_scope: dict[str, list[Key]] = defaultdict(list)
        for key, frontier in frontiers.items():
            if (scope := scopes.get(key[1])) is None:  # Its workspace is being erased.
                continue
            is_quiet = max(scope.latest_message_at, scope.created_at) <= quiet_since
            may_be_covered = frontier.pos >= pos_of(scope) or not frontier.is_open
            if is_quiet and may_be_covered and frontier.is_loaded and key not in left:
                by_scope[scope.id].append(key)

        async def delete_covered(mutation: Mutation, scope_ids: list[str]) -> None:
            await mutation.lock(scope_ids)
            still_small = [s.id for s in mutation.locked.values() if not s.is_large]
            keys = [key for scope_id in still_small for key in by_scope[scope_id]]
            accesses = await mutation.accesses(keys)
            covered = [key for key, access in accesses.items() if is_covered(key, access)]
            await self._delete_markers(mutation.q, [(*key, revisions[key]) for key in covered])
            for scope_id in {scope_id for _, scope_id in covered}:
                if (scope := mutation.locked[scope_id]).markers_armed:
                    scope.markers_armed = False
                    mutation.mark_changed(scope)

        small = [scope_id for scope_id in by_scope if not scopes[scope_id].is_large]
        for scope_ids in chunks(small, SCOPES_PER_LOCK):
            with suppress(LockBusy):  # One of them is not quiet after all.
                await mutate(store, partial(delete_covered, scope_ids=scope_ids), retry_busy=False)

    async def _delete_markers(self, q: AsyncQuerier, markers: list[tuple[str, str, int]]) -> None:
        self.swept["markers"] += await q.marker_delete(markers=markers)

    async def _sweep_members(self, heads: list[rows.WorkspaceEventCursor]) -> None:
        q, member_ids = self._store.q, [head.member_id for head in heads]
        checkpoints = await self._sweep_clients(
            "checkpoints",
            member_ids,
            lambda starts: q.checkpoint_list(starts=starts, limit=PAGE),
            lambda idle: q.checkpoint_delete(checkpoints=idle),
        )
        sync_clients = await self._sweep_clients(
            "sync_cursors",
            member_ids,
            lambda starts: q.sync_cursor_list(starts=starts, limit=PAGE),
            lambda idle: q.sync_cursor_delete(cursors=idle),
        )
        retention_ms = self._settings.stream_retention_seconds * 1000
        expiries = {
            head.member_id: await _expiry(
                q, head, checkpoints[head.member_id], sync_clients[head.member_id], retention_ms
            )
            for head in heads
        }
        oldest = [
            (head.member_id, head.floor_event_seq, head.floor_event_seq + 1)
            for head in heads
            if head.floor_event_seq < expiries[head.member_id].old_through
        ]
        for row in await q.stream_list_in_ranges(ranges=oldest):
            if expiries[row.member_id].covers(row):
                await self._sweep_stream(row.member_id, expiries[row.member_id])

    async def _sweep_clients(
        self, kind: str, member_ids: list[str], read: ListClients, delete: DeleteClients
    ) -> dict[str, list[rows.ClientPosition]]:
        """Delete idle clients, and the least recent above the cap. Returns the rest, by member."""
        idle_since = now_ms() - self._settings.client_idle_seconds * 1000
        kept: dict[str, list[rows.ClientPosition]] = defaultdict(list)
        starts = dict.fromkeys(member_ids, "")
        while found := await read(list(starts.items())):
            expired = [client for client in found if client.updated_at <= idle_since]
            for client in found:
                if client.updated_at > idle_since:
                    kept[client.member_id].append(client)
            for clients in kept.values():
                clients.sort(key=lambda client: client.updated_at, reverse=True)
                expired += clients[MAX_CLIENTS_PER_MEMBER:]
                del clients[MAX_CLIENTS_PER_MEMBER:]
            for chunk in chunks((c.member_id, c.client_id, c.updated_at) for c in expired):
                self.swept[kind] += await delete(chunk)
            if len(found) < PAGE:
                break
            last = found[-1]
            starts = {key: "" for key in starts if key > last.member_id}
            starts[last.member_id] = last.client_id
        return kept

    async def _sweep_stream(self, member_id: str, expiry: Expiry) -> None:
        async def sweep_page(q: AsyncQuerier) -> int:
            if not (heads := await q.head_lock(member_ids=[member_id])):
                return 0
            floor = heads[0].floor_event_seq
            found = await q.stream_list_after(starts=[(member_id, floor)], limit=PAGE)
            expired = list(takewhile(expiry.covers, found))
            if not expired:
                return 0
            last = expired[-1]
            await q.head_set_floor(
                floor_event_seq=last.last_event_seq, floor_nonce=last.nonce, member_id=member_id
            )
            return await q.stream_delete_range(
                member_id=member_id, after=floor, through=last.last_event_seq, limit=PAGE
            )

        deleted = PAGE
        while deleted == PAGE:
            deleted = await self._store.db.transact(sweep_page, idempotent=True)
            self.swept["stream_rows"] += deleted
