"""The WebSocket of a machine's daemon: the handshake, `ready`, its two loops, and the close."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from starlette.types import Message, Scope

from agentteam.agents.daemon import Daemon, read_frame
from agentteam.agents.lease import Lease
from agentteam.agents.service import Agents
from agentteam.api.admission import Access, Admission
from agentteam.api.parsing import parse_query, query_fields
from agentteam.api.routing import W
from agentteam.api.sockets import Socket, socket_router
from agentteam.errors import Forbidden, NotFound
from agentteam.im.commit.store import Store
from agentteam.im.identity import Identity
from agentteam.im.stream.close_codes import CloseCode
from agentteam.im.stream.connection import SocketClosed, encode_frame
from agentteam.storage import DatabaseError, rows
from agentteam.wire.agents import Ready, ReadyOk
from agentteam.wire.frames import ErrorFrame

PATH = W + "/daemon/stream"
READY_SECONDS = 30.0
PING_SECONDS = 20.0
"""Proxies cut a socket that is silent for 30 or 60 seconds."""


@dataclass
class DaemonStream:
    """Serves daemons' sockets. Deliveries themselves are in `agents/daemon.py`."""

    admission: Admission
    identity: Identity
    store: Store
    agents: Agents

    async def serve(self, socket: Socket) -> None:
        try:
            self.admission.require_not_draining()
            machine, token_id = await self._authenticate(socket.scope)
            socket.held.enter_context(self.agents.socket_place(machine.id))
        except Exception as error:
            await socket.reject(error)
            return
        if ping_every := socket.extension.get("ping_every"):
            ping_every(PING_SECONDS)
        await socket.accept()
        try:
            ready = await self._wait_for_ready(socket, machine.id)
            # The token may have been replaced while the socket waited.
            if not await self.store.q.token_list_existing(ids=[token_id]):
                raise SocketClosed(CloseCode.TOKEN_REVOKED)
            version = await self.agents.take_version(machine, ready.daemon_version)
            lease = await Lease.claim(self.store, machine)
        except Exception as error:
            await socket.close(socket.close_for(error))
            return
        daemon = Daemon(self.store, lease, token_id, version, socket.send_text, ready.window)

        async def read() -> None:
            while message := await self._receive(socket, machine.id):
                await daemon.receive(message.get("text"))

        async def write() -> None:
            await daemon.write(ReadyOk(machine.id))
            await daemon.deliver_forever()

        with self.agents.track(daemon), socket.loops(daemon.end) as start:
            start(write())
            start(read())
            closed = await daemon.ended
        with suppress(DatabaseError):  # Those deliveries are repeated, and the lease runs out.
            await daemon.save_acks()
            await lease.release()
        await socket.close(closed)

    async def _authenticate(self, scope: Scope) -> tuple[rows.Machine, str]:
        fields = query_fields(scope)
        principal, _ = await self.admission.check(self.identity, scope, Access.TOKEN)
        if not principal or not principal.token_id or not principal.owner_id.startswith("mch_"):
            raise Forbidden("this socket needs a machine's token")
        machine = await self.store.q.machine_get(
            id=principal.owner_id, workspace_id=scope["path_params"]["workspaceId"]
        )
        if machine is None:
            raise NotFound("workspace")
        parse_query(fields, None)
        return machine, principal.token_id

    async def _receive(self, socket: Socket, machine_id: str) -> Message | None:
        """The next frame, or None once the daemon has gone."""
        message, limits = await socket.receive(), self.admission.limits
        if limits and not limits.daemon_frames.take(machine_id, monotonic()):
            raise SocketClosed(CloseCode.RATE_LIMITED)
        return message if message["type"] == "websocket.receive" else None

    async def _wait_for_ready(self, socket: Socket, machine_id: str) -> Ready:
        try:
            async with asyncio.timeout(READY_SECONDS):
                while message := await self._receive(socket, machine_id):
                    frame = read_frame(message.get("text"))
                    if isinstance(frame, Ready):
                        return frame
                    if not isinstance(frame, ErrorFrame):
                        frame = ErrorFrame("not_ready", "send `ready` with `daemonVersion` first")
                    await socket.send_text(encode_frame(frame))
        except TimeoutError:
            raise SocketClosed(CloseCode.SILENT) from None
        raise SocketClosed(None)


router = socket_router(PATH, DaemonStream)
