"""The WebSocket of the event stream: the handshake, its two loops, and the close."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from starlette.types import Receive, Scope, Send

from app.api.answering import as_refusal, refuse
from app.api.operations import Access, W, admit
from app.api.parsing import parse_query, query_fields
from app.im.events.member_stream import MemberStream
from app.im.services import Services
from app.im.stream.close_codes import CloseCode
from app.im.stream.connection import Connection, Ended, encode_frame
from app.storage import DatabaseError
from app.wire.requests import StreamQuery

PATH = W + "/events/stream"
SUBPROTOCOL = "agentteam.v1"
# How long a client that has stopped reading is given to come back for its close code.
CLOSE_SECONDS = 60.0


async def accept(scope: Scope, send: Send) -> None:
    offered = SUBPROTOCOL in scope["subprotocols"]
    await send({"type": "websocket.accept", "subprotocol": SUBPROTOCOL if offered else None})


async def close(send: Send, ended: Ended) -> None:
    if ended.code is None:
        return
    with suppress(OSError):  # The client has gone, or the time is up.
        async with asyncio.timeout(CLOSE_SECONDS):
            if ended.last_frame is not None:
                await send({"type": "websocket.send", "text": encode_frame(ended.last_frame)})
            reason = ended.code.name.lower()
            await send({"type": "websocket.close", "code": int(ended.code), "reason": reason})


def as_ending(error: Exception) -> Ended:
    if isinstance(error, Ended):
        return error
    if isinstance(error, OSError):
        return Ended(None)
    is_bug = as_refusal(error).status == 500
    return Ended(CloseCode.INTERNAL_ERROR if is_bug else CloseCode.UNAVAILABLE)


class EventStream:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        im: Services = scope["state"]["im"]
        await receive()
        try:
            fields = query_fields(scope)
            principal, member = await admit(im, scope, Access.MEMBER)
            query = parse_query(fields, StreamQuery)
        except Exception as error:
            await refuse(send, as_refusal(error), "websocket.http")
            return
        assert principal is not None
        assert member is not None
        assert query is not None
        await accept(scope, send)
        connection = Connection(
            im,
            principal,
            member,
            query,
            lambda text: send({"type": "websocket.send", "text": text}),
        )
        with im.hub.track(connection), im.sequencer.follow(member, connection) as stream:
            try:
                ended = await _converse(connection, stream, receive)
            finally:
                im.presence.forget(connection)
        with suppress(DatabaseError):  # It is tried again with the other acks.
            await im.checkpoints.save(member.id, query.client_id)
        await close(send, ended)


async def _converse(connection: Connection, stream: MemberStream, receive: Receive) -> Ended:
    tasks: list[asyncio.Task[None]] = []

    def start(loop: Coroutine[Any, Any, None]) -> None:
        tasks.append(asyncio.create_task(loop))
        tasks[-1].add_done_callback(on_done)

    def on_done(task: asyncio.Task[None]) -> None:
        error = None if task.cancelled() else task.exception()
        ended = as_ending(error) if isinstance(error, Exception) else Ended(None)
        connection.end(ended.code, ended.last_frame)

    async def read() -> None:
        await connection.open(stream)
        start(connection.write_forever(stream))
        while (message := await receive())["type"] == "websocket.receive":
            await connection.receive(stream, message.get("text"))

    start(read())
    try:
        return await connection.ended
    finally:
        for task in tasks:
            task.cancel()
