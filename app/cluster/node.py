"""This process among the others: it passes its hints on, takes theirs in, and says `HintsLost`
to itself when it cannot be sure that it has them all."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from time import monotonic

import structlog

from app.background import repeating
from app.cluster.bus import PATIENCE_SECONDS, Bus
from app.cluster.messages import Codec, ScopeNews, count
from app.cluster.peers import FORGET_READS, Peers
from app.cluster.scope_news import ScopeNewsReader
from app.cluster.watch import DatabaseWatch
from app.ids import derived_id, new_id
from app.im.hints import AnyHint, HintsLost
from app.im.store import LATE_COMMIT_SECONDS, Store
from app.storage import MAX_SERVERS, Database, DatabaseError, rows, schema_version

BEAT_SECONDS = 1.0
IN_FLIGHT_SECONDS = 0.4
"""How long a hint that a heartbeat has counted is given to arrive over the bus."""
LOSS_PAUSE_SECONDS = 0.5
REWIND_CHECK_SECONDS = 1.0
MAX_UNSENT_HINTS = 20_000

log = structlog.get_logger()


class Node:
    def __init__(
        self,
        store: Store,
        db: Database,
        bus_url: str | None,
        remembers_member: Callable[[str], bool],
    ) -> None:
        secret = store.rewinds.history
        self.id = new_id("srv")
        self.peers = Peers()
        self.published = self.received = self.ignored = 0
        self.losses: Counter[str] = Counter()
        """By cause, how often this process has had to fall back on the database."""
        self.db, self.watch = db, DatabaseWatch()
        for observers in (db.observers, store.db.observers):
            observers.append(self.watch.observe)
        db.on_read_only = store.db.pool.retire_all
        subject = "agentteam." + derived_id("hints", secret, db.address.database)
        self.bus = (
            Bus(bus_url, subject, self._receive, lambda: self._lose("bus_reconnect"))
            if bus_url
            else None
        )
        self._hints, self._codec = store.hints, Codec(secret)
        self._rewinds = store.rewinds
        self.scope_news = ScopeNewsReader(store, remembers_member, lambda: self._lose("unreadable"))
        self._unsent: list[AnyHint] = []
        self._to_send, self._lost = asyncio.Event(), asyncio.Event()
        self._beat = 0
        self._read_at = monotonic()
        self._in_doubt_until = 0.0

    def forward(self, hints: Sequence[AnyHint]) -> None:
        if HintsLost in map(type, hints):
            self._in_doubt_until = monotonic() + max(LATE_COMMIT_SECONDS)
        if self.bus is not None:
            if len(self._unsent) > MAX_UNSENT_HINTS:  # The others will see the gap.
                self._unsent = []
            self._unsent += hints
            self._to_send.set()
        self.published += count(hints)

    async def send_step(self) -> None:
        await self._to_send.wait()
        self._to_send.clear()
        await self._send()

    async def _send(self) -> None:
        hints, self._unsent = self._unsent, []
        if hints and self.bus is not None and self.bus.is_connected:
            after = self.published - count(hints)
            for payload in self._codec.pack(self.id, after, hints, self.bus.max_payload):
                await self.bus.publish(payload)

    def _receive(self, payload: bytes) -> None:
        envelope = self._codec.open(payload)
        if envelope is None:
            self.ignored += 1
            return
        if envelope.server_id == self.id:
            return
        messages = self._codec.read(envelope)
        if messages is None and envelope.through > envelope.after:
            self._lose("unreadable")
        for message in messages or ():
            self.received += 1
            if isinstance(message, ScopeNews):
                self.scope_news.hear(message)
            else:
                self._hints.deliver([message])
        if self.peers.hear(envelope.server_id, envelope.after, envelope.through):
            self._lose("gap")

    def _lose(self, cause: str) -> None:
        self.losses[cause] += 1
        self._lost.set()

    async def loss_step(self) -> None:
        await self._lost.wait()
        self._lost.clear()
        self._hints.deliver([HintsLost()])
        await asyncio.sleep(LOSS_PAUSE_SECONDS)

    async def arrive(self) -> None:
        await self._write_beat()
        self.peers = Peers(await self._read_others())

    async def beat_step(self) -> None:
        await asyncio.sleep(BEAT_SECONDS - IN_FLIGHT_SECONDS)
        with self.watch.expecting_an_answer():
            await self._write_beat()
            others = await self._read_others()
        if self.peers.read(others):
            self._lose("silent_peer")
        # A process may have come, gone and been swept unseen.
        now = monotonic()
        if now - self._read_at > FORGET_READS * BEAT_SECONDS / 2 or len(others) >= MAX_SERVERS:
            self._lose("unseen_peers")
        self._read_at = now
        await asyncio.sleep(IN_FLIGHT_SECONDS)
        if self.peers.write_off_missing():
            self._lose("undelivered")
        for server_id, beat in self.peers.long_dead():
            await self.db.q.server_delete(id=server_id, beat=beat)

    async def rewind_step(self) -> None:
        await asyncio.sleep(REWIND_CHECK_SECONDS)
        await self._rewinds.check(self.db.q)

    async def leave(self) -> None:
        await self._send()
        # With a commit in doubt it leaves as if it had died, so that the others look again later.
        await self._write_beat(stopped=monotonic() > self._in_doubt_until)

    async def _write_beat(self, *, stopped: bool = False) -> None:
        self._beat += 1
        await self.db.q.server_beat(
            id=self.id,
            beat=self._beat,
            hints_published=self.published,
            stopped=stopped,
            schema_version=schema_version(),
        )

    async def _read_others(self) -> list[rows.Server]:
        table = await self.db.q.server_list(limit=MAX_SERVERS + 1)
        return [row for row in table if row.id != self.id]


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
        node = Node(store, db, bus_url, remembers_member)
        await node.arrive()
        if node.bus is not None:
            cleanup.push_async_callback(node.bus.close)
            await node.bus.open()
        store.hints.forwarders.append(node.forward)
        steps = (
            node.send_step,
            node.scope_news.step,
            node.loss_step,
            node.beat_step,
            node.rewind_step,
            node.watch.step,
        )
        try:
            async with repeating(steps):
                yield node
        finally:
            with suppress(DatabaseError, TimeoutError):
                await asyncio.wait_for(node.leave(), PATIENCE_SECONDS)
