"""Joins a store to the cluster: its hints go out as bus messages, and others' come in as hints."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from time import monotonic
from typing import Any

from agentteam.background import repeating
from agentteam.cluster.bus import PATIENCE_SECONDS
from agentteam.cluster.messages import HintsLost, TextAppended
from agentteam.cluster.node import Node
from agentteam.im.commit.forwarding import Committed, Declined, Forwarded, Forwarder, build_of
from agentteam.im.commit.hints import AnyHint, ScopeChanged
from agentteam.im.commit.store import LATE_COMMIT_SECONDS, Store
from agentteam.im.commit.write import Write
from agentteam.storage import Database, DatabaseError

REWIND_CHECK_SECONDS = 1.0
HANDOVER_SECONDS = 0.05

BusMessage = AnyHint | Forwarded | Committed | Declined


class Relay:
    """A hint carries the rows that changed, so its receiver reads nothing back."""

    def __init__(
        self,
        store: Store,
        db: Database,
        bus_url: str | None,
        forwardable: Sequence[type[Write[Any]]],
    ) -> None:
        secret, build = store.rewinds.history, build_of(forwardable)
        self.node = Node(db, secret, bus_url, store.placement, build, BusMessage)
        self.node.on_message = self._receive
        self.forwarder = Forwarder(store, self.node, forwardable)
        self.unknown_commit_until = 0.0
        self._store = store

    def publish(self, hints: Sequence[AnyHint]) -> None:
        if HintsLost in map(type, hints):
            self.unknown_commit_until = monotonic() + max(LATE_COMMIT_SECONDS)
        self.node.publish(hints)

    def _receive(self, sender_id: str, message: BusMessage) -> None:
        if type(message) is ScopeChanged:
            if message.messages or message.activities:
                self.forwarder.note_remote_commit(message.scope.id)
        elif type(message) is TextAppended:
            if scope := self._store.scopes.peek(message.scope_id):
                self.forwarder.note_remote_commit(scope.parent_scope_id or scope.id)
        elif isinstance(message, Forwarded | Committed | Declined):
            self.forwarder.receive(sender_id, message)
            return
        self._store.hints.deliver([message])

    async def rewind_step(self) -> None:
        await asyncio.sleep(REWIND_CHECK_SECONDS)
        await self._store.rewinds.check(self.node.db.q)

    async def hand_over(self) -> None:
        """Finish the writes that others have sent, or are sending, so that none waits in vain."""
        self.forwarder.give_up()
        if self._store.placement.partners:
            self.node.resign()
            await asyncio.sleep(HANDOVER_SECONDS)
            while self.forwarder.in_hand:  # noqa: ASYNC110 (an event would cost every write)
                await asyncio.sleep(HANDOVER_SECONDS)


@asynccontextmanager
async def join_cluster(
    store: Store, bus_url: str | None, forwardable: Sequence[type[Write[Any]]]
) -> AsyncIterator[Relay]:
    """Whatever is committed through `store` meanwhile reaches the other processes."""
    async with AsyncExitStack() as cleanup:
        # A connection of its own, so that a process with a full pool does not look dead.
        db = Database(store.db.address, pool_size=1)
        await db.open()
        cleanup.push_async_callback(db.close)
        relay = Relay(store, db, bus_url, forwardable)
        node, db.on_read_only = relay.node, store.db.pool.retire_all
        store.db.observers.append(node.watch.observe)
        if node.bus is not None:
            cleanup.push_async_callback(node.bus.close)
        await node.arrive()
        store.hints.forwarders.append(relay.publish)
        steps = [node.send_step, node.loss_step, node.beat_step, node.watch.step, relay.rewind_step]
        try:
            async with repeating(
                [*steps, relay.forwarder.overdue_step, relay.forwarder.forget_step]
            ):
                try:
                    yield relay
                finally:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(relay.hand_over(), PATIENCE_SECONDS)
        finally:
            is_clean = monotonic() > relay.unknown_commit_until and not relay.forwarder.in_hand
            with suppress(DatabaseError, TimeoutError):
                await asyncio.wait_for(node.leave(is_clean=is_clean), PATIENCE_SECONDS)
