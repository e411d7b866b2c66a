"""Devices that follow a member's stream, over a socket or by cursor sync, and record all of it."""

import asyncio
import heapq
import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import inf
from time import monotonic

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus

from chaos.client import RETRYABLE
from chaos.history import Event, Received, Retry, StoredScope, Surprise, fingerprint
from chaos.team import Person, Team
from testkit.ports import LOOPBACK

ACK_SECONDS = 0.5
INTERNAL_ERROR = 1011
FIRST_FINAL_CLOSE = 4400


class _Wire(msgspec.Struct, rename="camel", gc=False):
    """Only the fields that are recorded are decoded."""


class _Message(_Wire):
    seq: int
    revision: int
    body: str | None


class _Scope(_Wire):
    effective_from_seq: int


class _Payload(_Wire):
    message: _Message | None = None
    scope: _Scope | None = None


class _Frame(_Wire):
    kind: str
    type: str = ""
    scope_id: str | None = None
    event_seq: int = 0
    event_id: str = ""
    payload: _Payload | None = None
    events: "list[_Frame]" = []
    cursor: str = ""


class _SyncedScope(_Wire):
    scope_id: str
    messages: list[_Message]
    activities: list[_Frame]


class _SyncPage(_Wire):
    cursor: str
    scopes: list[_SyncedScope]
    has_more: bool


_decode_frame = msgspec.json.Decoder(_Frame).decode
_decode_page = msgspec.json.Decoder(_SyncPage).decode


def _event(frame: _Frame) -> Event:
    event = Event(frame.type, frame.scope_id or "", 0, 0, 0, frame.event_seq, frame.event_id)
    if frame.payload and (message := frame.payload.message):
        event.seq, event.revision = message.seq, message.revision
        event.text = fingerprint(message.body)
    elif frame.payload and frame.payload.scope:
        event.seq = frame.payload.scope.effective_from_seq
    return event


class Device:
    def __init__(self, team: Team, person: Person, name: str, rng: random.Random) -> None:
        self.team, self.person, self.rng = team, person, rng
        self.name = f"{person.member_id}/{name}"
        self.client_id = f"workspace-im:v1:{team.workspace_id}:{person.user_id}:{name}"
        self.cursor = ""
        # Enough to tell when to stop waiting for it. Whether it is right is the checker's job.
        self._stays: dict[str, list[int]] = {}
        self._revisions: dict[tuple[str, int], int] = {}
        self._applied = 0

    async def begin(self) -> None:
        """Load the one snapshot of the run, before anything is written."""
        query = f"clientId={self.client_id}&advanceStreamCursor=true&limitMessages=0"
        path, asked_at = f"{self.team.base}/snapshot?{query}", monotonic()
        snapshot = await self.team.client.call(self.person.token, "GET", path)
        self.cursor = snapshot["streamCursor"]
        scopes = snapshot["scopes"]
        opened = [Event("scope.upserted", s["scopeId"], s["effectiveFromSeq"]) for s in scopes]
        self._take(asked_at, opened)

    async def follow(self) -> None:
        raise NotImplementedError

    def has_reached(self, stored: Mapping[str, StoredScope]) -> bool:
        member = self.person.member_id
        scopes = [scope for scope in stored.values() if member in scope.members]
        return self._stays == {
            s.scope: [s.members[member], len(s.messages)] for s in scopes
        } and all(
            message.revision == self._revisions.get((scope.scope, message.seq), 1)
            for scope in scopes
            for message in scope.messages[scope.members[member] - 1 :]
        )

    def _take(self, asked_at: float, events: list[Event]) -> None:
        member = self.person.member_id
        self.team.history.add(Received(member, self.name, asked_at, monotonic(), events))
        for event in events:
            if 0 < event.event_seq <= self._applied:
                continue
            self._applied = event.event_seq or self._applied
            if event.revision > 1:
                place = (event.scope, event.seq)
                self._revisions[place] = max(event.revision, self._revisions.get(place, 1))
            if event.type == "message.created" and event.scope in self._stays:
                self._stays[event.scope][1] = event.seq
            elif event.type == "scope.upserted":
                self._stays.setdefault(event.scope, [event.seq, event.seq - 1])
            elif event.type == "scope.removed":
                self._stays.pop(event.scope, None)

    def _surprise(self, what: str) -> None:
        self.team.history.add(Surprise(f"{self.name}: {what}"))


class SocketDevice(Device):
    """Acks, and resumes on any server. A `restless` one also drops its own connections, takes
    events singly at times, and may come back with its checkpoint in place of its cursor."""

    def __init__(
        self, team: Team, person: Person, name: str, rng: random.Random, *, restless: bool = False
    ) -> None:
        super().__init__(team, person, name, rng)
        self.is_connected = False
        self.may_connect: asyncio.Event | None = None
        self.port: int | None = None
        self._restless, self._acked, self._failures = restless, 0, 0

    async def follow(self) -> None:
        client = self.team.client
        while True:
            if self.may_connect is not None:
                await self.may_connect.wait()
            status, retry_after = 0, 0.0
            try:
                if not await self._connect_once():
                    return
                status = -1
            except InvalidStatus as refusal:
                status = refusal.response.status_code
                retry_after = float(refusal.response.headers.get("Retry-After", 0))
                if status not in RETRYABLE or not retry_after:
                    self._surprise(f"the handshake was refused with {status}")
            except (OSError, InvalidHandshake):
                pass
            if status >= 0:
                client.history.add(Retry(status, monotonic()))
            await client.pause(self._failures, retry_after)
            self._failures += 1

    async def _connect_once(self) -> bool:
        """Returns whether to connect again."""
        rng, restless, asked_at = self.rng, self._restless, monotonic()
        port = self.port or rng.choice(self.team.client.ports)
        url = f"ws://{LOOPBACK}:{port}{self.team.base}/events/stream?clientId={self.client_id}"
        if not (restless and rng.random() < 0.25):
            url += f"&cursor={self.cursor}"
        if not (restless and rng.random() < 0.25):
            url += "&batch=true"
        socket = await connect(
            url,
            additional_headers={"Authorization": f"Bearer {self.person.token}"},
            proxy=None,
            compression=None,
            ping_interval=None,
            open_timeout=60,
        )
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(rng.expovariate(1 / 10) if restless else None):
                    return await self._converse(socket, asked_at)
        except ConnectionClosed as closed:
            code = closed.rcvd.code if closed.rcvd else 0
            if code == INTERNAL_ERROR or code >= FIRST_FINAL_CLOSE:
                self._surprise(f"the socket was closed with {code}")
            elif code:
                self.team.history.add(Retry(code, monotonic()))
            return code < FIRST_FINAL_CLOSE
        finally:
            self.is_connected = False
            socket.transport.abort()
        return True

    async def _converse(self, socket: ClientConnection, asked_at: float) -> bool:
        acked_at = 0.0
        while True:
            text = await socket.recv(decode=False)
            frame = _decode_frame(text)
            if frame.kind in ("event", "events"):
                events = [_event(one) for one in frame.events or [frame] if one.event_seq]
                self._take(asked_at, events)
                self.cursor = frame.cursor or self.cursor
                newest = events[-1].event_seq if events else 0
                if newest > self._acked and monotonic() - acked_at > ACK_SECONDS:
                    self._acked, acked_at = newest, monotonic()
                    await socket.send(f'{{"kind":"ack","ackedEventSeq":{newest}}}')
            elif frame.kind == "hello":
                self.is_connected, self._failures = True, 0
            elif frame.kind == "ping":
                await socket.send('{"kind":"pong"}')
            else:
                self._surprise(text.decode())
                if frame.kind == "snapshot.required":
                    return False


class SyncDevice(Device):
    """Polls. It loses some answers, and then asks with the same cursor again."""

    async def begin(self) -> None:
        await super().begin()
        request = {"workspaceId": self.team.workspace_id, "clientId": self.client_id}
        path = "/api/v1/messages/sync/cursors"
        created = await self.team.client.call(self.person.token, "POST", path, request)
        self.cursor = created["cursor"]

    async def follow(self) -> None:
        while True:
            limit = self.rng.choice((7, 100, 1000))
            path = f"/api/v1/messages/sync?cursor={self.cursor}&limit={limit}"
            answer = await self.team.client.request(self.person.token, "GET", path)
            if answer.status != 200:
                self._surprise(f"sync answered {answer.status} {answer.content!r}")
                return
            if self.rng.random() < 0.1:
                continue
            page = _decode_page(answer.content)
            # Only the numbered events of different scopes have an order among each other.
            events = heapq.merge(*map(_in_order, page.scopes), key=lambda event: event.event_seq)
            self._take(answer.asked_at, list(events))
            self.cursor = page.cursor
            if not page.has_more:
                await asyncio.sleep(self.rng.uniform(0.1, 1))


def _in_order(scope: _SyncedScope) -> Iterator[Event]:
    """A page lists a scope's messages apart from its other events. Each goes with its stay."""
    messages = [
        Event("message.created", scope.scope_id, m.seq, m.revision, fingerprint(m.body))
        for m in scope.messages
    ]
    others = [_event(frame) for frame in scope.activities]
    for at, event in enumerate(others):
        if event.type == "scope.removed":
            reopened = next((e.seq for e in others[at:] if e.type == "scope.upserted"), inf)
            yield from (message for message in messages if message.seq < reopened)
            messages = [message for message in messages if message.seq >= reopened]
        yield event
    yield from messages
