"""The WebSocket of the event stream: the handshake, its two loops, and the close."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

import structlog

from agentteam.agents.service import Agents
from agentteam.api.admission import Access, Admission
from agentteam.api.parsing import parse_query, query_fields
from agentteam.api.routing import W
from agentteam.api.sockets import WITH_THREAD_EVENTS, Socket, socket_router
from agentteam.errors import RateLimited
from agentteam.im.commit.store import Store
from agentteam.im.events.checkpoints import Checkpoints
from agentteam.im.events.member_stream import MemberStream
from agentteam.im.events.sequencer import Sequencer
from agentteam.im.events.streams import Streams
from agentteam.im.identity import Identity
from agentteam.im.stream.close_codes import CloseCode
from agentteam.im.stream.connection import Connection, SocketClosed
from agentteam.im.stream.hub import Hub
from agentteam.im.stream.presence import Presence
from agentteam.settings import Settings
from agentteam.storage import DatabaseError
from agentteam.wire.requests import StreamQuery

PATH = W + "/events/stream"
RETRY_SECONDS = 5

log = structlog.get_logger()


@dataclass
class EventStream:
    """Serves members' event streams. The protocol itself is in `im/stream/`."""

    admission: Admission
    settings: Settings
    identity: Identity
    store: Store
    streams: Streams
    sequencer: Sequencer
    checkpoints: Checkpoints
    hub: Hub
    presence: Presence
    agents: Agents

    async def serve(self, socket: Socket) -> None:
        admission = self.admission
        try:
            admission.require_capacity()
            await socket.held.enter_async_context(admission.handshakes.slot())
            admission.require_not_draining()
            fields = query_fields(socket.scope)
            principal, member = await admission.check(
                self.identity, socket.scope, Access.MEMBER, only_reads=True
            )
            query = parse_query(fields, StreamQuery)
            assert principal is not None
            assert member is not None
            assert query is not None
            if admission.limits:
                admission.limits.count_client_id(principal.owner_id, query.client_id)
            self._require_room(member.id)
        except Exception as error:
            await socket.reject(error)
            return
        subprotocol = await socket.accept()
        connection = Connection(
            self.store,
            self.streams,
            self.checkpoints,
            self.presence.receive,
            principal,
            member,
            query,
            admission.capacity,
            socket.send_text,
            socket.extension.get("offer", lambda _: 0),
            socket.extension.get("drain", lambda: asyncio.sleep(0)),
            takes_thread_events=subprotocol == WITH_THREAD_EVENTS,
        )
        with self.hub.track(connection), self.sequencer.follow(member, connection) as stream:
            try:
                closed = await self._run(socket, connection, stream)
            finally:
                await socket.held.aclose()
                self.presence.forget(connection)
        reason = closed.code.name.lower() if closed.code else "disconnected"
        self.hub.closed[reason] += 1
        if admission.logs_requests:
            log.info("socket_closed", **socket.where, reason=reason, caller=principal.owner_id)
        with suppress(DatabaseError):  # It is tried again with the other acks.
            await self.checkpoints.save(member.id, query.client_id)
        await socket.close(closed)

    def _require_room(self, member_id: str) -> None:
        self.agents.require_socket_room()
        most = self.settings.max_member_sockets
        if len(self.hub.by_member.get(member_id, ())) >= most:
            raise RateLimited(
                f"a member may have {most} sockets open on a server; close one",
                "too_many_connections",
                retry_after=RETRY_SECONDS,
            )

    async def _run(
        self, socket: Socket, connection: Connection, stream: MemberStream
    ) -> SocketClosed:
        limits = self.admission.limits

        async def read() -> None:
            await connection.open(stream)
            await socket.held.aclose()  # The next handshake may begin.
            start(connection.write_forever(stream))
            while (message := await socket.receive())["type"] == "websocket.receive":
                acked = connection.session.acked
                await connection.receive(stream, message.get("text"))
                if limits is None or connection.session.acked > acked:
                    continue
                if not limits.frames.take(socket.where["request_id"], monotonic()):
                    raise SocketClosed(CloseCode.RATE_LIMITED)

        with socket.loops(connection.end) as start:
            start(read())
            return await connection.ended


router = socket_router(PATH, EventStream)
