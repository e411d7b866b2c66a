"""Joins a store to the cluster: its hints go out as bus messages, and others' come in as hints."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from time import monotonic

import msgspec
from msgspec.structs import asdict, replace

from agentteam.background import repeating
from agentteam.cluster.bus import PATIENCE_SECONDS
from agentteam.cluster.messages import HintsLost, Message, ScopeUpdate, Tails, count
from agentteam.cluster.node import Node
from agentteam.im.commit.access_loader import load_memberships
from agentteam.im.commit.hints import AnyHint, ScopeChanged
from agentteam.im.commit.store import LATE_COMMIT_SECONDS, Store
from agentteam.storage import Database, DatabaseError, rows

MAX_WAITING = 20_000
REWIND_CHECK_SECONDS = 1.0


def message_of(hint: AnyHint) -> Message:
    if not isinstance(hint, ScopeChanged):
        return hint
    scope = hint.scope
    return ScopeUpdate(
        scope.id,
        scope.revision,
        msgspec.convert(scope, Tails, from_attributes=True),
        hint.has_activity,
        [membership.member_id for membership in hint.memberships],
        hint.marked,
    )


class Relay:
    """A `ScopeUpdate` holds no row, so each process updates its own copy, or reads it again."""

    def __init__(
        self,
        store: Store,
        db: Database,
        bus_url: str | None,
        remembers_member: Callable[[str], bool],
    ) -> None:
        """Only the memberships of members whom this process remembers are worth a read."""
        self.node = Node(db, store.rewinds.history, bus_url, self._receive)
        self.unknown_commit_until = 0.0
        self._store, self._remembers = store, remembers_member
        self._waiting: list[ScopeUpdate] = []
        self._has_work = asyncio.Event()

    def forward(self, hints: Sequence[AnyHint]) -> None:
        if HintsLost in map(type, hints):
            self.unknown_commit_until = monotonic() + max(LATE_COMMIT_SECONDS)
        self.node.publish(count(hints), map(message_of, hints))

    def _receive(self, message: Message) -> None:
        if not isinstance(message, ScopeUpdate):
            self._store.hints.deliver([message])
            return
        if len(self._waiting) >= MAX_WAITING:
            self._waiting.clear()
            self.node.note_loss("unreadable")
        self._waiting.append(message)
        self._has_work.set()

    async def rewind_step(self) -> None:
        await asyncio.sleep(REWIND_CHECK_SECONDS)
        await self._store.rewinds.check(self.node.db.q)

    async def step(self) -> None:
        await self._has_work.wait()
        self._has_work.clear()
        waiting, self._waiting = self._waiting, []
        try:
            await self._deliver(waiting)
        except Exception:
            self.node.note_loss("unreadable")
            raise

    async def _deliver(self, waiting: list[ScopeUpdate]) -> None:
        store = self._store
        known = [(update, self._from_memory(update)) for update in waiting]
        unknown = {update.scope_id for update, scope in known if not scope}
        read = await store.scopes.at_versions(store.q, (), also=unknown)
        keys = {(m, update.scope_id) for update in waiting for m in update.changed_member_ids}
        memberships = await load_memberships(store.q, [k for k in keys if self._remembers(k[0])])
        for update, remembered in known:
            if scope := remembered or read.get(update.scope_id):
                found = [memberships.get((m, scope.id)) for m in update.changed_member_ids]
                hint = ScopeChanged(scope, [row for row in found if row], update.marked_member_ids)
                hint.has_activity = update.has_activity
                store.hints.deliver([hint])

    def _from_memory(self, update: ScopeUpdate) -> rows.Scope | None:
        """If the revision is unchanged, only the tails have moved."""
        known = self._store.scopes.peek(update.scope_id)
        if known is None or known.version >= update.tails.version:
            return known
        return replace(known, **asdict(update.tails)) if known.revision == update.revision else None


@asynccontextmanager
async def join_cluster(
    store: Store, bus_url: str | None, remembers_member: Callable[[str], bool]
) -> AsyncIterator[Node]:
    """Whatever is committed through `store` meanwhile reaches the other processes."""
    async with AsyncExitStack() as cleanup:
        # A connection of its own, so that a process with a full pool does not look dead.
        db = Database(store.db.address, pool_size=1)
        await db.open()
        cleanup.push_async_callback(db.close)
        relay = Relay(store, db, bus_url, remembers_member)
        node, db.on_read_only = relay.node, store.db.pool.retire_all
        store.db.observers.append(node.watch.observe)
        await node.arrive()
        if node.bus is not None:
            cleanup.push_async_callback(node.bus.close)
            await node.bus.open()
        store.hints.forwarders.append(relay.forward)
        steps = (node.send_step, node.loss_step, node.beat_step, node.watch.step)
        try:
            async with repeating([*steps, relay.step, relay.rewind_step]):
                yield node
        finally:
            is_clean = monotonic() > relay.unknown_commit_until
            with suppress(DatabaseError, TimeoutError):
                await asyncio.wait_for(node.leave(is_clean=is_clean), PATIENCE_SECONDS)
