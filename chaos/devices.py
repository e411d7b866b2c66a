"""Devices that follow a member's stream, over a socket or by cursor sync, and record all of it."""

import asyncio
import random
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic

from websockets.asyncio.client import ClientConnection

from chaos.errors import RunFailed
from chaos.history import Event, Expiry, Received, Snapshot, Surprise
from chaos.read_back import Stored
from chaos.sockets import Redialer
from chaos.team import Person, Team
from chaos.wire import decode_frame, decode_snapshot, decode_sync_page

ACK_SECONDS = 0.5


@dataclass(slots=True)
class _Held:
    """Enough of a scope to tell when to stop waiting. Whether it is right is the checker's job."""

    first: int
    parent: str
    last: int
    held_from: int
    read_seq: int = 0
    floor: int = 0
    revisions: dict[int, int] = field(default_factory=dict)
    reaction_revisions: dict[int, int] = field(default_factory=dict)

    def take(self, event: Event) -> None:
        if event.type == "message.created":
            self.last = max(self.last, event.seq)
        elif event.type == "message.shown":
            self.held_from = max(self.first, min(self.held_from, event.seq))
        elif event.type == "delta":
            return
        else:
            self.read_seq, self.floor = (
                max(self.read_seq, event.read_seq),
                max(self.floor, event.floor),
            )
        if event.revision > self.revisions.get(event.seq, 1):
            self.revisions[event.seq] = event.revision
        if event.reactions and event.reactions.revision > self.reaction_revisions.get(event.seq, 0):
            self.reaction_revisions[event.seq] = event.reactions.revision

    def has_reached(self, stored: Stored, member: str, scope_id: str) -> bool:
        scope = stored.scopes[scope_id]
        return (
            (self.first, self.floor) == (scope.members[member], scope.floor)
            and max(self.last, scope.floor) == scope.floor + len(scope.messages)
            and self.read_seq >= stored.read_seqs.get((member, scope_id), 0)
            and all(
                self.revisions.get(m.seq, 1) == m.revision
                and self.reaction_revisions.get(m.seq) == (m.reactions and m.reactions.revision)
                for m in stored.changed[scope_id]
                if m.seq >= self.held_from
            )
        )


class Device:
    def __init__(self, team: Team, person: Person, name: str, rng: random.Random) -> None:
        self.team, self.person, self.rng = team, person, rng
        self.name = f"{person.member_id}/{name}"
        self.client_id = f"workspace-im:v1:{team.workspace_id}:{person.user_id}:{name}"
        self.cursor = ""
        self.loaded_at = 0.0
        """When its latest snapshot was asked for."""
        self._held: dict[str, _Held] = {}
        self._applied = self._acked = 0

    async def begin(self) -> None:
        """Load a snapshot, in place of all that it holds."""
        query = (
            f"clientId={self.client_id}&advanceStreamCursor=true&limitScopes=200&limitMessages=3"
        )
        path = f"{self.team.base}/snapshot?{query}"
        answer = await self.team.client.request(self.person.token, "GET", path)
        if answer.status != 200 or (snapshot := decode_snapshot(answer.content)).next_cursor:
            raise RunFailed(f"{self.name} got no whole snapshot: {answer.content[:200]!r}")
        self.cursor, self.loaded_at = snapshot.stream_cursor, answer.asked_at
        self._held, self._applied, self._acked = {}, 0, snapshot.snapshot_event_seq
        read = (self.person.member_id, self.name, answer.asked_at, monotonic())
        fence = (snapshot.cursor_generation, snapshot.snapshot_event_seq)
        self._record(Snapshot(*read, list(snapshot.events()), *fence))

    async def follow(self) -> None:
        raise NotImplementedError

    def has_reached(self, stored: Stored) -> bool:
        member = self.person.member_id
        scopes = {key for key, scope in stored.scopes.items() if member in scope.members}
        return scopes == self._held.keys() and all(
            held.has_reached(stored, member, key) for key, held in self._held.items()
        )

    def _take(self, asked_at: float, events: list[Event]) -> None:
        self._record(Received(self.person.member_id, self.name, asked_at, monotonic(), events))

    def _record(self, received: Received) -> None:
        self.team.history.add(received)
        for event in received.events:
            if 0 < event.event_seq <= self._applied:
                continue
            self._applied = event.event_seq or self._applied
            if event.type == "scope.upserted":
                last = max(event.seq - 1, event.last_seq)
                self._held.setdefault(event.scope, _Held(event.seq, event.parent, last, last + 1))
            elif event.type == "scope.removed":
                self._held = {
                    k: h for k, h in self._held.items() if event.scope not in (k, h.parent)
                }
            if held := self._held.get(event.scope):
                held.take(event)

    def _expire(self, reason: str, asked_at: float) -> None:
        self.team.history.add(Expiry(self.name, reason, self._acked, asked_at, monotonic()))
        self.cursor = ""


class SocketDevice(Device):
    """Acks, and resumes on any server. A `restless` one also drops its own connections, takes
    events singly at times, and may come back by its checkpoint or with a new snapshot."""

    def __init__(
        self, team: Team, person: Person, name: str, rng: random.Random, *, restless: bool = False
    ) -> None:
        super().__init__(team, person, name, rng)
        self.is_connected = False
        self.may_connect: asyncio.Event | None = None
        self.port: int | None = None
        self._restless, self._redialer = restless, Redialer(team.client, person.token, self.name)

    def _is_whimsical(self, chance: float) -> bool:
        return self._restless and self.rng.random() < chance

    async def follow(self) -> None:
        while True:
            if self.may_connect is not None:
                await self.may_connect.wait()
            if not self.cursor or (self._is_whimsical(0.1) and not self.team.is_stopping):
                await self.begin()
            path = f"{self.team.base}/events/stream?clientId={self.client_id}"
            path += "" if self._is_whimsical(0.25) else f"&cursor={self.cursor}"
            path += "" if self._is_whimsical(0.1) else "&batch=true"
            port = self.port or self.rng.choice(self.team.client.ports)
            if not await self._redialer.dial(port, path, self._stay_a_while):
                return

    async def _stay_a_while(self, socket: ClientConnection, asked_at: float) -> None:
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(
                    self.rng.expovariate(1 / 10) if self._restless else None
                ):
                    await self._converse(socket, asked_at)
        finally:
            self.is_connected = False

    async def _converse(self, socket: ClientConnection, asked_at: float) -> None:
        acked_at = 0.0
        while True:
            text = await socket.recv(decode=False)
            frame = decode_frame(text)
            if frame.kind in ("event", "events"):
                events = [one.event() for one in frame.events or [frame] if one.event_seq]
                self._take(asked_at, events)
                self.cursor = frame.cursor or self.cursor
                newest = events[-1].event_seq if events else 0
                if newest > self._acked and monotonic() - acked_at > ACK_SECONDS:
                    self._acked, acked_at = newest, monotonic()
                    await socket.send(f'{{"kind":"ack","ackedEventSeq":{newest}}}')
            elif frame.kind == "delta":
                self._take(asked_at, [frame.event()])
            elif frame.kind == "hello":
                self.is_connected, self._redialer.failures = True, 0
            elif frame.kind == "ping":
                await socket.send('{"kind":"pong"}')
            elif frame.kind == "snapshot.required":
                self._expire(frame.reason, asked_at)
                return
            else:
                self._redialer.surprise(text.decode())


class SyncDevice(Device):
    """Polls. It loses some answers, and then asks with the same cursor again."""

    async def begin(self) -> None:
        request = {"workspaceId": self.team.workspace_id, "clientId": self.client_id}
        path = "/api/v1/messages/sync/cursors"
        created = await self.team.client.call(self.person.token, "POST", path, request)
        await super().begin()
        self.cursor = created["cursor"]

    async def follow(self) -> None:
        while True:
            limit = self.rng.choice((7, 100, 1000, 1000))
            path = f"/api/v1/messages/sync?cursor={self.cursor}&limit={limit}"
            answer = await self.team.client.request(self.person.token, "GET", path)
            if answer.status == 410:
                self._expire(answer.refusal, answer.asked_at)
                await self.begin()
            elif answer.status != 200:
                self.team.history.add(Surprise(f"{self.name}: {answer.status} {answer.content!r}"))
                return
            elif self.rng.random() >= 0.1:
                page = decode_sync_page(answer.content)
                self._take(answer.asked_at, list(page.events()))
                self.cursor = page.cursor
                if not page.has_more:
                    await asyncio.sleep(self.rng.uniform(0.1, 1))
