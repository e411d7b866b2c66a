"""uvicorn's two protocols, with the limits that they lack: without these, a client that stalls
keeps its connection and its buffers for ever. They also join small writes into one, and serve
a request whose upgrade they decline."""

import asyncio
import socket
import sys
from functools import partial
from http import HTTPStatus
from typing import Any

import httptools
import msgspec
from uvicorn._types import ASGI3Application, ASGIReceiveEvent
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets import http11
from websockets.protocol import State

from agentteam.api.admission import ADMISSION_KEY, CALLER_KEY
from agentteam.api.sockets import EXTENSION
from agentteam.limits.unsent import Claim, UnsentBudget
from agentteam.wire.responses import ErrorAnswer, ErrorDetail

MAX_HEAD_BYTES = 64 * 1024
MAX_DISCARDED_BYTES = 16 * 1024 * 1024
"""The rest of a refused upload is read up to here, so that its sender gets to see the answer."""
MAX_JOINED_BYTES = 32 * 1024
SLICE_BYTES = 8 * 1024
"""Parsed at a time: one read can hold ten thousand tiny requests or frames."""
CHECKS_PER_DEADLINE = 4
LINGER_SECONDS = 15.0
LINGER_AT_SHUTDOWN_SECONDS = 2.0
KEEPALIVE_OPTIONS = (
    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    (socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 15),
    (socket.IPPROTO_TCP, socket.TCP_KEEPCNT, 4),
)
if sys.platform == "darwin":
    TCP_IDLE = socket.TCP_KEEPALIVE
else:
    TCP_IDLE = socket.TCP_KEEPIDLE
IDLE_SECONDS = 60
MAX_RETRANSMISSIONS = 8
"""With TCP's doubling pauses, about a minute or two without a sign of the peer."""

# `HttpProtocol` has measured a handshake before websockets parses it again, with lower limits.
http11.MAX_LINE_LENGTH = http11.MAX_NUM_HEADERS = 2 * MAX_HEAD_BYTES


def _raw_refusal(status: HTTPStatus, code: str, message: str, *more_headers: str) -> bytes:
    body = msgspec.json.encode(ErrorAnswer(ErrorDetail(code, message)))
    head = [
        f"HTTP/1.1 {status.value} {status.phrase}",
        "content-type: application/json",
        f"content-length: {len(body)}",
        "connection: close",
        *more_headers,
    ]
    return "\r\n".join([*head, "", ""]).encode() + body


def _has_vanished(transport: asyncio.Transport) -> bool:
    """A ping in flight suspends TCP keepalive, and Linux would repeat it for 15 minutes.
    `TCP_USER_TIMEOUT` is no use here: it also cuts a live peer that is too busy to read."""
    if sys.platform != "linux":
        return False
    info = transport.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 8)
    return bool(info[2] >= MAX_RETRANSMISSIONS)  # tcpi_retransmits


class _Claiming:
    """Claims what waits in a connection's write buffer from the budget for unsent bytes."""

    app_state: dict[str, Any]
    transport: asyncio.Transport
    _claim: Claim | None = None

    def _claim_unsent(self, scope: Any, size: int) -> None:
        caller = scope.get(CALLER_KEY) or (scope.get("client") or ("",))[0]
        self._claim = Claim(caller, self.transport.abort)
        self._budget.resize(self._claim, max(size, self.transport.get_write_buffer_size()))

    def _release_unsent(self) -> None:
        if self._claim is not None:
            self._budget.resize(self._claim, 0)
            self._claim = None

    @property
    def _budget(self) -> UnsentBudget:
        budget: UnsentBudget = self.app_state[ADMISSION_KEY].capacity.unsent
        return budget


class _Flow(FlowControl):
    unparsed = b""

    def resume_reading(self) -> None:
        if not self.unparsed:
            super().resume_reading()


class _HeadHolder:
    """The transport as one request sees it: the answer's head waits for the start of its body."""

    __slots__ = ("_head", "_holds_next", "_transport", "last_size")

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._head, self._holds_next = transport, b"", True
        self.last_size = 0

    def write(self, data: bytes) -> None:
        if self._holds_next and not data.startswith(b"HTTP/1.1 100"):
            self._head, self._holds_next = data, False
        else:
            head, self._head, self.last_size = self._head, b"", len(data)
            self._transport.write(head + data)

    def is_closing(self) -> bool:
        return self._transport.is_closing()

    def close(self) -> None:
        if self._head:
            self.write(b"")
        self._transport.close()


class HttpProtocol(_Claiming, HttpToolsProtocol):
    """One slow timer for each connection, rather than one for each request."""

    flow: _Flow
    _answering: RequestResponseCycle | None = None
    _measured: object = None
    _received = 0
    _progress: tuple[object, int] = (None, 0)
    _checks_without_progress = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _Flow(transport)
        transport.set_write_buffer_limits(0)  # An answer's last byte keeps all of it in memory.
        self._deadline_seconds: float = self.app_state[ADMISSION_KEY].request_seconds
        shortest = min(self._deadline_seconds, self.timeout_keep_alive)
        self._check_seconds = shortest / CHECKS_PER_DEADLINE
        self._check_later()
        if self.server_state.lame_duck:
            self.retire(0)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._release_unsent()
        if self._answering is not None and not self._answering.response_complete:
            self._answering.disconnected = True  # uvicorn tells only the last of a pipeline.
            self._answering.message_event.set()
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        super().pause_writing()
        if (cycle := self._answering) is not None:
            self._claim_unsent(cycle.scope, getattr(cycle.transport, "last_size", 0))

    def resume_writing(self) -> None:
        super().resume_writing()
        self._release_unsent()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: ASGI3Application) -> None:
        self._answering = cycle
        super()._start_asgi_task(
            cycle, partial(self._run_once_sent, app) if self.flow.write_paused else app
        )

    async def _run_once_sent(self, app: ASGI3Application, *arguments: Any) -> None:
        """No answer is built while the client has yet to read the one before."""
        await self.flow.drain()
        if self._answering is not None and not self._answering.disconnected:
            await app(*arguments)

    def on_headers_complete(self) -> None:
        size = len(self.url) + sum(len(name) + len(value) + 4 for name, value in self.headers)
        if size > MAX_HEAD_BYTES:
            self._refuse_large_head()
            raise httptools.HttpParserError  # Stops the parser.
        super().on_headers_complete()
        if not self._awaits_head and self.scope["method"] != "HEAD":
            self.cycle.transport = _HeadHolder(self.transport)  # type: ignore[assignment]

    def on_response_complete(self) -> None:
        if self.pipeline:
            super().on_response_complete()
            if self.flow.unparsed and not self.pipeline:
                self._take_slices()
        elif not self.transport.is_closing():  # No keep-alive timer: `_check` sees to that.
            self.flow.resume_reading()

    def handle_websocket_upgrade(self) -> None:
        if self.flow.write_paused or not (self.cycle is None or self.cycle.response_complete):
            self.transport.abort()  # The handshake would land inside an earlier answer.
            return
        self._timer.cancel()
        self.transport.set_write_buffer_limits()
        super().handle_websocket_upgrade()

    def retire(self, within: float) -> None:
        self.app_state[ADMISSION_KEY].is_draining = True
        super().retire(within)

    def data_received(self, data: bytes) -> None:
        if len(data) <= SLICE_BYTES and not self.pipeline:
            self._take(data)
        else:
            self.flow.unparsed += data
            self._take_slices()

    def _take_slices(self) -> None:
        """Parse until some requests are queued. The rest waits, and nothing more is read."""
        data, at = self.flow.unparsed, 0
        self.flow.unparsed = b""
        while at < len(data) and self in self.connections and not self.transport.is_closing():
            if self.pipeline:
                self.flow.unparsed = data[at:]
                self.flow.pause_reading()
                return
            self._take(data[at : (at := at + SLICE_BYTES)])

    def _take(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        try:
            self._parse(data)
        except httptools.HttpParserError:
            self._refuse(HTTPStatus.BAD_REQUEST, "bad_request", "this is not a valid HTTP request")
        if self.scope is not self._measured:
            self._measured, self._received = self.scope, 0
            return
        self._received += len(data)
        if self._received > MAX_DISCARDED_BYTES:
            self.transport.abort()
        elif self._received > MAX_HEAD_BYTES and self._awaits_head and self in self.connections:
            self._refuse_large_head()

    def _should_upgrade(self) -> bool:
        """Keeps uvicorn from starting any request that offers an upgrade: `_parse` decides."""
        return True

    def _parse(self, data: bytes | memoryview) -> None:
        while True:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserUpgrade as upgrade:
                data = memoryview(data)[upgrade.args[0] :]
            if self.scope["method"] == "CONNECT":
                raise httptools.HttpParserError
            offers = [value.lower() for name, value in self.headers if name == b"upgrade"]
            if self.scope["method"] == "GET" and offers == [b"websocket"]:
                self.handle_websocket_upgrade()
                return
            self._decline_upgrade()

    def _decline_upgrade(self) -> None:
        """httptools skips the body of a request that offers an upgrade, such as `h2c`. So a new
        parser is given the same head without the offer, and then what follows it."""
        method, version = self.scope["method"].encode(), self.scope["http_version"].encode()
        lines = [b"%s %s HTTP/%s" % (method, self.url, version)]
        lines += [name + b": " + value for name, value in self.headers if name != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn's own.
        self.parser.feed_data(b"\r\n".join([*lines, b"", b""]))

    def _refuse_large_head(self) -> None:
        self._refuse(
            HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
            "too_large",
            f"the URL and headers are larger than {MAX_HEAD_BYTES // 1024} KiB",
        )

    @property
    def _awaits_head(self) -> bool:
        return self.cycle is None or self.cycle.scope is not self.scope

    def _refuse(self, status: HTTPStatus, code: str, message: str) -> None:
        if not self.transport.is_closing():
            self.transport.write(_raw_refusal(status, code, message))
            self.transport.close()

    def _check_later(self) -> None:
        self._timer = self.loop.call_later(self._check_seconds, self._check)

    def _check(self) -> None:
        self._check_later()
        unsent = self.transport.get_write_buffer_size()
        if self.scope is not self._progress[0] or unsent != self._progress[1]:
            self._progress, self._checks_without_progress = (self.scope, unsent), 0
            return
        self._checks_without_progress += 1
        waited = self._checks_without_progress * self._check_seconds
        if not (unsent or self._awaits_head) and self.cycle.response_complete:
            if waited >= self.timeout_keep_alive:
                self.transport.close()
        elif waited < self._deadline_seconds:
            return
        elif unsent:
            self.transport.abort()
        elif self.scope is None:
            self.transport.close()
        elif self._awaits_head or (self.cycle.more_body and not self.cycle.response_started):
            self._refuse(
                HTTPStatus.REQUEST_TIMEOUT,
                "request_timeout",
                f"the request did not arrive whole within {self._deadline_seconds:g} seconds",
            )


class SocketProtocol(_Claiming, WebSocketsSansIOProtocol):
    """Closing a transport waits for the client to read what is buffered; aborting does not."""

    _unparsed = b""

    def data_received(self, data: bytes) -> None:
        if self._unparsed:
            self._unparsed += data
            self.transport.pause_reading()
        elif len(data) > SLICE_BYTES and self.handshake_initiated:
            self._unparsed = data
            self._take_slice()
        else:
            super().data_received(data)

    def _take_slice(self) -> None:
        """One in each turn of the loop, and nothing more is read until the last."""
        data, self._unparsed = self._unparsed[:SLICE_BYTES], self._unparsed[SLICE_BYTES:]
        if not self.transport.is_closing():
            super().data_received(data)
        if self.transport.is_closing():
            self._unparsed = b""
        elif self._unparsed:
            self.transport.pause_reading()
            self.loop.call_soon(self._take_slice)
        elif not self.read_paused:
            self.transport.resume_reading()

    async def receive(self) -> ASGIReceiveEvent:
        message = await super().receive()
        if self._unparsed and not self.transport.is_closing():
            self.transport.pause_reading()
        return message

    def pause_writing(self) -> None:
        super().pause_writing()
        if self.handshake_complete and hasattr(self, "scope"):
            self._claim_unsent(self.scope, 0)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._release_unsent()

    def connection_lost(self, exc: Exception | None) -> None:
        self._release_unsent()
        super().connection_lost(exc)

    def handle_connect(self, event: http11.Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][EXTENSION] = {
                "offer": self._offer,
                "drain": self.writable.wait,
                "ping_every": self._ping_every,
            }

    def _ping_every(self, seconds: float) -> None:
        """Call before accepting. No pong is awaited: a busy peer may not read for a long time."""
        self.ping_interval, self.ping_timeout = seconds, None

    def send_keepalive_ping(self) -> None:
        if not self.transport.is_closing() and _has_vanished(self.transport):
            self.transport.abort()
        super().send_keepalive_ping()

    def _offer(self, texts: list[str]) -> int:
        """Send as many of these frames as need no waiting, in few writes, and count them."""
        conn, transport = self.conn, self.transport
        taken = 0
        while taken < len(texts) and self.writable.is_set():
            if conn.state is not State.OPEN or transport.is_closing():
                break
            joined = 0
            while taken < len(texts) and joined < MAX_JOINED_BYTES:
                data = texts[taken].encode()
                conn.send_text(data)
                taken, joined = taken + 1, joined + len(data)
            transport.write(b"".join(conn.data_to_send()))
        return taken

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        # A daemon owes no pongs, so only the kernel can tell that an idle one has vanished.
        for option in (*KEEPALIVE_OPTIONS, (socket.IPPROTO_TCP, TCP_IDLE, IDLE_SECONDS)):
            transport.get_extra_info("socket").setsockopt(*option)

    async def run_asgi(self) -> None:
        await super().run_asgi()
        self._abort_in(LINGER_SECONDS)

    def shutdown(self) -> None:
        if not self.handshake_complete:  # uvicorn would answer 500.
            self.handshake_complete = self.close_sent = True
            status, cause = HTTPStatus.SERVICE_UNAVAILABLE, "this server is shutting down"
            self.transport.write(_raw_refusal(status, "draining", cause, "retry-after: 1"))
            self.disconnected = True
        super().shutdown()
        self._abort_in(LINGER_AT_SHUTDOWN_SECONDS)

    def _abort_in(self, seconds: float) -> None:
        if self.transport.get_write_buffer_size():
            self.loop.call_later(seconds, self.transport.abort)

    def handle_ping(self) -> None:
        if self.writable.is_set():
            super().handle_ping()
        else:  # Pongs must not pile up for a client that does not read them.
            self.conn.data_to_send()
