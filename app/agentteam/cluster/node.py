"""This process as a member of the cluster: its hints on the bus, and its heartbeat."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable
from time import monotonic

import structlog

from agentteam.cluster.bus import Bus
from agentteam.cluster.messages import Codec, HintsLost, Message, count
from agentteam.cluster.peers import FORGET_READS, Peers
from agentteam.cluster.watch import DatabaseWatch
from agentteam.ids import derived_id, new_id
from agentteam.storage import MAX_SERVERS, Database, rows, schema_version

BEAT_SECONDS = 1.0
IN_FLIGHT_SECONDS = 0.4
"""How long a hint that a heartbeat has counted is given to arrive over the bus."""
LOSS_PAUSE_SECONDS = 0.5
MAX_UNSENT_HINTS = 20_000

log = structlog.get_logger()


class Node:
    """Publishes this process's hints on the bus, numbered, and receives the others'. Heartbeats in
    the database count them too, so a lost hint always ends in a `HintsLost`, and a rescan."""

    def __init__(
        self,
        db: Database,
        secret: str,
        bus_url: str | None,
        on_message: Callable[[Message], None],
    ) -> None:
        self.id = new_id("srv")
        self.peers = Peers()
        self.published = self.received = self.ignored = 0
        self.losses: Counter[str] = Counter()
        """By cause, how often this process has had to fall back on the database."""
        self.db, self.watch = db, DatabaseWatch()
        db.observers.append(self.watch.observe)
        subject = "agentteam." + derived_id("hints", secret, db.address.database)
        self.bus = (
            Bus(bus_url, subject, self._receive, lambda: self.note_loss("bus_reconnect"))
            if bus_url
            else None
        )
        self._on_message, self._codec = on_message, Codec(secret)
        self._unsent: list[Message] = []
        self._to_send, self._lost = asyncio.Event(), asyncio.Event()
        self._beat = 0
        self._read_at = monotonic()

    def publish(self, counted: int, messages: Iterable[Message]) -> None:
        """Without a bus, `messages` is not read."""
        if self.bus is not None:
            if len(self._unsent) > MAX_UNSENT_HINTS:  # The others will see the gap.
                self._unsent = []
            self._unsent += messages
            self._to_send.set()
        self.published += counted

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
            self.note_loss("unreadable")
        for message in messages or ():
            self.received += 1
            self._on_message(message)
        if self.peers.hear(envelope.server_id, envelope.after, envelope.through):
            self.note_loss("gap")

    def note_loss(self, cause: str) -> None:
        self.losses[cause] += 1
        self._lost.set()

    async def loss_step(self) -> None:
        await self._lost.wait()
        self._lost.clear()
        self._on_message(HintsLost())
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
            self.note_loss("silent_peer")
        # A process may have come, gone and been swept unseen.
        now = monotonic()
        if now - self._read_at > FORGET_READS * BEAT_SECONDS / 2 or len(others) >= MAX_SERVERS:
            self.note_loss("unseen_peers")
        self._read_at = now
        await asyncio.sleep(IN_FLIGHT_SECONDS)
        if self.peers.give_up_on_missing():
            self.note_loss("undelivered")
        for server_id, beat in self.peers.long_dead():
            await self.db.q.server_delete(id=server_id, beat=beat)

    async def leave(self, *, is_clean: bool) -> None:
        """If a commit may still land unpublished, leave as if crashed, so the others rescan."""
        await self._send()
        await self._write_beat(stopped=is_clean)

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
