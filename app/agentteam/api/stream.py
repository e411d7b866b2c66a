"""The WebSocket of the event stream: the handshake, its two loops, and the close."""

import asyncio
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from time import monotonic
from typing import Any

import structlog
from starlette.types import Receive, Scope, Send

from agentteam.api.admission import Admission
from agentteam.api.operations import Access, W, admit
from agentteam.api.parsing import parse_query, query_fields
from agentteam.api.protocols import OFFER_EXTENSION
from agentteam.api.responses import REQUEST_ID, as_api_error, fail, log_fields, new_request_id
from agentteam.errors import RateLimited
from agentteam.im.events.member_stream import MemberStream
from agentteam.im.stream.close_codes import CloseCode
from agentteam.im.stream.connection import Connection, SocketClosed, encode_frame
from agentteam.limits.rates import Limiter
from agentteam.services import Services
from agentteam.storage import DatabaseError
from agentteam.wire.requests import StreamQuery

PATH = W + "/events/stream"
SUBPROTOCOL = "agentteam.v1"
# How long a client that has stopped reading is given to come back for its close code.
CLOSE_SECONDS = 60.0
RETRY_SECONDS = 5

log = structlog.get_logger()


async def accept(scope: Scope, send: Send, request_id: bytes = b"") -> None:
    await send(
        {
            "type": "websocket.accept",
            "subprotocol": SUBPROTOCOL if SUBPROTOCOL in scope["subprotocols"] else None,
            "headers": [(REQUEST_ID, request_id or new_request_id())],
        }
    )


async def close(send: Send, ended: SocketClosed) -> None:
    if ended.code is None:
        return
    with suppress(OSError):  # The client has gone, or the time is up.
        async with asyncio.timeout(CLOSE_SECONDS):
            if ended.last_frame is not None:
                await send({"type": "websocket.send", "text": encode_frame(ended.last_frame)})
            reason = ended.code.name.lower()
            await send({"type": "websocket.close", "code": int(ended.code), "reason": reason})


def as_ending(error: Exception, **where: str) -> SocketClosed:
    if isinstance(error, SocketClosed):
        return error
    if isinstance(error, OSError):
        return SocketClosed(None)
    is_bug = as_api_error(error, **where).status == 500
    return SocketClosed(CloseCode.INTERNAL_ERROR if is_bug else CloseCode.UNAVAILABLE)


def _require_room(im: Services, member_id: str) -> None:
    im.agents.require_socket_room()
    most = im.settings.max_member_sockets
    if len(im.hub.by_member.get(member_id, ())) >= most:
        raise RateLimited(
            f"a member may have {most} sockets open on a server; close one",
            "too_many_connections",
            retry_after=RETRY_SECONDS,
        )


class EventStream:
    path = PATH

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with AsyncExitStack() as turn:
            await self._serve(scope, receive, send, turn)

    async def _serve(
        self, scope: Scope, receive: Receive, send: Send, turn: AsyncExitStack
    ) -> None:
        im: Services = scope["state"]["im"]
        admission: Admission = scope["state"]["admission"]
        request_id = new_request_id()
        await receive()
        try:
            admission.require_capacity()
            await turn.enter_async_context(admission.arrivals.turn())
            admission.require_staying()
            fields = query_fields(scope)
            principal, member = await admit(im, scope, Access.MEMBER)
            query = parse_query(fields, StreamQuery)
            assert principal is not None
            assert member is not None
            assert query is not None
            if admission.limits:
                admission.limits.count_client_id(principal.owner_id, query.client_id)
            _require_room(im, member.id)
        except Exception as error:
            await fail(scope, send, error, request_id)
            return
        await accept(scope, send, request_id)
        where = log_fields(scope, request_id)
        extension = scope["extensions"].get(OFFER_EXTENSION, {})
        connection = Connection(
            im.store,
            im.streams,
            im.checkpoints,
            im.presence.receive,
            principal,
            member,
            query,
            admission.capacity,
            lambda text: send({"type": "websocket.send", "text": text}),
            extension.get("offer", lambda _: 0),
            extension.get("drain", lambda: asyncio.sleep(0)),
        )
        with im.hub.track(connection), im.sequencer.follow(member, connection) as stream:
            try:
                frames = admission.limits.frames if admission.limits else None
                ended = await _converse(connection, stream, receive, frames, where, turn)
            finally:
                await turn.aclose()
                im.presence.forget(connection)
        reason = ended.code.name.lower() if ended.code else "disconnected"
        im.hub.closed[reason] += 1
        if admission.logs_requests:
            log.info("socket_closed", **where, reason=reason, caller=principal.owner_id)
        with suppress(DatabaseError):  # It is tried again with the other acks.
            await im.checkpoints.save(member.id, query.client_id)
        await close(send, ended)


async def _converse(
    connection: Connection,
    stream: MemberStream,
    receive: Receive,
    frames: Limiter | None,
    where: dict[str, str],
    turn: AsyncExitStack,
) -> SocketClosed:
    tasks: list[asyncio.Task[None]] = []

    def start(loop: Coroutine[Any, Any, None]) -> None:
        tasks.append(asyncio.create_task(loop))
        tasks[-1].add_done_callback(on_done)

    def on_done(task: asyncio.Task[None]) -> None:
        error = None if task.cancelled() else task.exception()
        ended = as_ending(error, **where) if isinstance(error, Exception) else SocketClosed(None)
        connection.end(ended.code, ended.last_frame)

    async def read() -> None:
        await connection.open(stream)
        await turn.aclose()
        start(connection.write_forever(stream))
        while (message := await receive())["type"] == "websocket.receive":
            acked = connection.session.acked
            await connection.receive(stream, message.get("text"))
            if frames is None or connection.session.acked > acked:
                continue
            if not frames.take(where["request_id"], monotonic()):
                raise SocketClosed(CloseCode.RATE_LIMITED)

    start(read())
    try:
        return await connection.ended
    finally:
        for task in tasks:
            task.cancel()
