"""The WebSocket of a machine's daemon: the handshake, `ready`, its two loops, and the close."""

import asyncio
from contextlib import ExitStack, suppress
from time import monotonic

from starlette.routing import BaseRoute, WebSocketRoute
from starlette.types import Message, Receive, Scope, Send

from agentteam.agents.daemon import Daemon, read_frame
from agentteam.api.admission import Admission
from agentteam.api.operations import Access, W, admit
from agentteam.api.parsing import parse_query, query_fields
from agentteam.api.protocols import PING_EXTENSION
from agentteam.api.responses import fail, log_fields, new_request_id
from agentteam.api.stream import accept, as_ending, close
from agentteam.errors import Forbidden, NotFound
from agentteam.im.stream.close_codes import CloseCode
from agentteam.im.stream.connection import SocketClosed, encode_frame
from agentteam.services import Services
from agentteam.storage import DatabaseError, rows
from agentteam.wire.agents import DeliveryAck, Ready, ReadyOk
from agentteam.wire.frames import ErrorFrame

PATH = W + "/daemon/stream"
READY_SECONDS = 30.0
PING_SECONDS = 20.0
"""Proxies cut a socket that is silent for 30 or 60 seconds."""


class DaemonStream:
    path = PATH

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with ExitStack() as place:
            await self._serve(scope, receive, send, place)

    async def _serve(self, scope: Scope, receive: Receive, send: Send, place: ExitStack) -> None:
        im: Services = scope["state"]["im"]
        admission: Admission = scope["state"]["admission"]
        request_id = new_request_id()
        await receive()
        try:
            admission.require_staying()
            machine, token_id = await _admit_machine(im, scope)
            place.enter_context(im.agents.socket_place(machine.id))
        except Exception as error:
            await fail(scope, send, error, request_id)
            return
        if pings := scope["extensions"].get(PING_EXTENSION):
            pings["every"](PING_SECONDS)
        await accept(scope, send, request_id)
        receive, where = _limited(receive, admission, machine.id), log_fields(scope, request_id)
        try:
            ready = await _wait_for_ready(receive, send)
            # The token may have been replaced while the socket waited.
            if not await im.store.q.token_list_existing(ids=[token_id]):
                raise SocketClosed(CloseCode.TOKEN_REVOKED)
            version = await im.agents.take_version(machine, ready.daemon_version)
        except Exception as error:
            await close(send, as_ending(error, **where))
            return
        daemon = Daemon(
            im.store,
            machine.id,
            token_id,
            version,
            lambda text: send({"type": "websocket.send", "text": text}),
        )
        with im.agents.track(daemon):
            ended = await _converse(daemon, receive, where)
        with suppress(DatabaseError):  # Those deliveries are then repeated.
            await daemon.save_acks()
        await close(send, ended)


async def _admit_machine(im: Services, scope: Scope) -> tuple[rows.Machine, str]:
    fields = query_fields(scope)
    principal, _ = await admit(im, scope, Access.TOKEN)
    if not principal or not principal.token_id or not principal.owner_id.startswith("mch_"):
        raise Forbidden("this socket needs a machine's token")
    machine = await im.store.q.machine_get(
        id=principal.owner_id, workspace_id=scope["path_params"]["workspaceId"]
    )
    if machine is None:
        raise NotFound("workspace")
    parse_query(fields, None)
    return machine, principal.token_id


def _limited(receive: Receive, admission: Admission, machine_id: str) -> Receive:
    async def limited() -> Message:
        message = await receive()
        if admission.limits and not admission.limits.daemon_frames.take(machine_id, monotonic()):
            raise SocketClosed(CloseCode.RATE_LIMITED)
        return message

    return limited


async def _wait_for_ready(receive: Receive, send: Send) -> Ready:
    try:
        async with asyncio.timeout(READY_SECONDS):
            while (message := await receive())["type"] == "websocket.receive":
                frame = read_frame(message.get("text"))
                if isinstance(frame, Ready):
                    return frame
                if isinstance(frame, DeliveryAck):
                    frame = ErrorFrame("not_ready", "send `ready` with `daemonVersion` first")
                await send({"type": "websocket.send", "text": encode_frame(frame)})
    except TimeoutError:
        raise SocketClosed(CloseCode.SILENT) from None
    raise SocketClosed(None)


async def _converse(daemon: Daemon, receive: Receive, where: dict[str, str]) -> SocketClosed:
    async def read() -> None:
        while (message := await receive())["type"] == "websocket.receive":
            await daemon.receive(message.get("text"))

    async def write() -> None:
        await daemon.write(ReadyOk(daemon.machine_id))
        await daemon.deliver_forever()

    def on_done(task: asyncio.Task[None]) -> None:
        error = None if task.cancelled() else task.exception()
        ended = as_ending(error, **where) if isinstance(error, Exception) else SocketClosed(None)
        daemon.end(ended.code, ended.last_frame)

    tasks = [asyncio.create_task(write()), asyncio.create_task(read())]
    for task in tasks:
        task.add_done_callback(on_done)
    try:
        return await daemon.ended
    finally:
        for task in tasks:
            task.cancel()


routes: list[BaseRoute] = [WebSocketRoute(PATH, DaemonStream())]
