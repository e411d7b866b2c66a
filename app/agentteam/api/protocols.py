"""The one file that extends uvicorn. Only `agentteam serve` uses it.

With uvicorn's own protocols, a client that stalls keeps its connection and its buffers for ever,
and a flood of tiny requests or frames holds the event loop. These subclasses add the limits, and
join small writes into one. They rest on internals, so `pyproject.toml` bounds the versions.
"""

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

from agentteam.api.admission import ADMISSION_KEY, CALLER_KEY, Admission
from agentteam.api.binary import ALLOWANCE_KEY, MOVED_KEY
from agentteam.api.sockets import EXTENSION
from agentteam.limits.unsent import Claim
from agentteam.wire.responses import ErrorAnswer, ErrorDetail

MAX_HEAD_BYTES = 64 * 1024
MAX_DISCARDED_BYTES = 16 * 1024 * 1024
"""The rest of a refused upload is read up to here, so that its sender sees the response."""
MAX_JOINED_BYTES = 32 * 1024
SLICE_BYTES = 8 * 1024
"""Parsed at a time: one read can hold ten thousand tiny requests or frames."""
CHECKS_PER_DEADLINE = 4
PROGRESS_BYTES = 64 * 1024
"""What a file must move within each deadline."""
LINGER_SECONDS = 15.0
LINGER_AT_SHUTDOWN_SECONDS = 2.0
MAX_RETRANSMISSIONS = 8
"""With TCP's doubling pauses, about a minute or two without a sign of the peer."""

# `HttpProtocol` has measured a handshake before websockets parses it again, with lower limits.
http11.MAX_LINE_LENGTH = http11.MAX_NUM_HEADERS = 2 * MAX_HEAD_BYTES


def _raw_error(status: HTTPStatus, code: str, message: str, *more_headers: str) -> bytes:
    body = msgspec.json.encode(ErrorAnswer(ErrorDetail(code, message)))
    head = [
        f"HTTP/1.1 {status.value} {status.phrase}",
        "content-type: application/json",
        f"content-length: {len(body)}",
        "connection: close",
        *more_headers,
    ]
    return "\r\n".join([*head, "", ""]).encode() + body


def _noted(scope: Any, key: str) -> int:
    return int(scope.get(key, 0)) if scope else 0


def _has_vanished(transport: asyncio.Transport) -> bool:
    """Linux would retransmit a ping to a host that has gone for 15 minutes.
    `TCP_USER_TIMEOUT` is no use here: it also cuts a live peer that is too busy to read."""
    if sys.platform != "linux":
        return False
    info = transport.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 8)
    return bool(info[2] >= MAX_RETRANSMISSIONS)  # tcpi_retransmits


class _CountsUnsent:
    """Claims what waits in a connection's write buffer from the budget for unsent bytes."""

    app_state: dict[str, Any]
    transport: asyncio.Transport
    _claim: Claim | None = None

    @property
    def _admission(self) -> Admission:
        admission: Admission = self.app_state[ADMISSION_KEY]
        return admission

    def _claim_unsent(self, scope: Any, size: int) -> None:
        caller = scope.get(CALLER_KEY) or (scope.get("client") or ("",))[0]
        self._claim = Claim(caller, self.transport.abort)
        size = max(size, self.transport.get_write_buffer_size())
        self._admission.capacity.unsent.resize(self._claim, size)

    def _release_unsent(self) -> None:
        if self._claim is not None:
            self._admission.capacity.unsent.resize(self._claim, 0)
            self._claim = None


class _Flow(FlowControl):
    """Reads no more from the socket while some of the last read is still to be parsed."""

    unparsed = b""

    def resume_reading(self) -> None:
        if self.read_paused and not self.unparsed:
            super().resume_reading()


class _JoiningTransport:
    """The transport as one request sees it: the response's head and body go in one write."""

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


class HttpProtocol(_CountsUnsent, HttpToolsProtocol):
    """Bounds a request's head, its time to arrive, and what a pipeline may queue or leave unread.

    Each connection has one slow timer (`_check`), where uvicorn sets one after every request.
    """

    flow: _Flow
    _current: RequestResponseCycle | None = None
    """The request being served. uvicorn's `cycle` is the last one parsed."""
    _measured: object = None
    _received = 0
    """Bytes of the request `_measured`, not counting the slice that it began in."""
    _progress: tuple[object, object] = (None, None)
    _checks_without_progress = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _Flow(transport)
        transport.set_write_buffer_limits(0)  # A response's last byte keeps all of it in memory.
        self._deadline_seconds = self._admission.request_seconds
        shortest = min(self._deadline_seconds, self.timeout_keep_alive)
        self._check_seconds = shortest / CHECKS_PER_DEADLINE
        self._check_later()
        if self.server_state.lame_duck:
            self.retire(0)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._release_unsent()
        if self._current is not None and not self._current.response_complete:
            self._current.disconnected = True  # uvicorn tells only the last of a pipeline.
            self._current.message_event.set()
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        super().pause_writing()
        if (cycle := self._current) is not None:
            self._claim_unsent(cycle.scope, getattr(cycle.transport, "last_size", 0))

    def resume_writing(self) -> None:
        super().resume_writing()
        self._release_unsent()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: ASGI3Application) -> None:
        self._current = cycle
        if self.flow.write_paused:
            app = partial(self._run_once_sent, app)
        super()._start_asgi_task(cycle, app)

    async def _run_once_sent(self, app: ASGI3Application, *arguments: Any) -> None:
        """No response is built while the client has yet to read the one before."""
        await self.flow.drain()
        if self._current is not None and not self._current.disconnected:
            await app(*arguments)

    def on_headers_complete(self) -> None:
        if self._received > SLICE_BYTES and self._head_bytes() > MAX_HEAD_BYTES:
            self._reject_large_head()
            raise httptools.HttpParserError  # Stops the parser.
        super().on_headers_complete()
        cycle = self.cycle
        if cycle is not None and cycle.scope is self.scope and self.scope["method"] != "HEAD":
            cycle.transport = _JoiningTransport(self.transport)  # type: ignore[assignment]

    def _head_bytes(self) -> int:
        return len(self.url) + sum(len(name) + len(value) + 4 for name, value in self.headers)

    def on_response_complete(self) -> None:
        if self.pipeline:
            super().on_response_complete()
            if self.flow.unparsed and not self.pipeline:
                self._parse_slices()
        elif self.flow.read_paused and not self.transport.is_closing():
            self.flow.resume_reading()

    def handle_websocket_upgrade(self) -> None:
        if self.flow.write_paused or not (self.cycle is None or self.cycle.response_complete):
            self.transport.abort()  # The handshake would land inside an earlier response.
            return
        self._timer.cancel()
        self.transport.set_write_buffer_limits()
        super().handle_websocket_upgrade()

    def retire(self, within: float) -> None:
        self._admission.is_draining = True
        super().retire(within)

    def data_received(self, data: bytes) -> None:
        if len(data) > SLICE_BYTES or self.pipeline:
            self.flow.unparsed += data
            self._parse_slices()
            return
        try:
            try:
                self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as upgrade:
                self._on_upgrade(memoryview(data)[upgrade.args[0] :])
        except httptools.HttpParserError:
            self._reject(HTTPStatus.BAD_REQUEST, "bad_request", "this is not a valid HTTP request")
        if self.scope is not self._measured:
            self._measured, self._received = self.scope, 0
            return
        self._received += len(data)
        if self._received > MAX_DISCARDED_BYTES + _noted(self.scope, ALLOWANCE_KEY):
            self.transport.abort()
        elif self._received > MAX_HEAD_BYTES and self._awaits_head and self in self.connections:
            self._reject_large_head()

    def _parse_slices(self) -> None:
        """Parse until some requests are queued. The rest waits, and nothing more is read."""
        data, at = self.flow.unparsed, 0
        self.flow.unparsed = b""
        while at < len(data) and self in self.connections and not self.transport.is_closing():
            if self.pipeline:
                self.flow.unparsed = data[at:]
                self.flow.pause_reading()
                return
            self.data_received(data[at : (at := at + SLICE_BYTES)])

    def _should_upgrade(self) -> bool:
        """Keeps uvicorn from starting any request that offers an upgrade: `_on_upgrade` decides."""
        return True

    def _on_upgrade(self, rest: memoryview) -> None:
        """The parser has stopped at a head that offers an upgrade. `rest` follows that head."""
        while self.scope["method"] != "CONNECT":
            offers = [value.lower() for name, value in self.headers if name == b"upgrade"]
            if self.scope["method"] == "GET" and offers == [b"websocket"]:
                return self.handle_websocket_upgrade()
            self._decline_upgrade()
            try:
                return self.parser.feed_data(rest)
            except httptools.HttpParserUpgrade as upgrade:
                rest = rest[upgrade.args[0] :]
        raise httptools.HttpParserError

    def _decline_upgrade(self) -> None:
        """httptools skips the body of a request that offers an upgrade, such as `h2c`. So a new
        parser is given the same head without the offer."""
        method, version = self.scope["method"].encode(), self.scope["http_version"].encode()
        lines = [b"%s %s HTTP/%s" % (method, self.url, version)]
        lines += [name + b": " + value for name, value in self.headers if name != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn's own.
        self.parser.feed_data(b"\r\n".join([*lines, b"", b""]))

    def _reject_large_head(self) -> None:
        self._reject(
            HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
            "too_large",
            f"the URL and headers are larger than {MAX_HEAD_BYTES // 1024} KiB",
        )

    @property
    def _awaits_head(self) -> bool:
        return self.cycle is None or self.cycle.scope is not self.scope

    def _reject(self, status: HTTPStatus, code: str, message: str) -> None:
        if not self.transport.is_closing():
            self.transport.write(_raw_error(status, code, message))
            self.transport.close()

    def _check_later(self) -> None:
        self._timer = self.loop.call_later(self._check_seconds, self._check)

    def _check(self) -> None:
        """Ends a connection that is idle, or stuck sending a request or reading a response."""
        self._check_later()
        unsent = self.transport.get_write_buffer_size()
        moved = _noted(self._current and self._current.scope, MOVED_KEY) // PROGRESS_BYTES
        if self.scope is not self._progress[0] or (unsent, moved) != self._progress[1]:
            self._progress, self._checks_without_progress = (self.scope, (unsent, moved)), 0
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
            self._reject(
                HTTPStatus.REQUEST_TIMEOUT,
                "request_timeout",
                f"the request did not arrive whole within {self._deadline_seconds:g} seconds",
            )


class SocketProtocol(_CountsUnsent, WebSocketsSansIOProtocol):
    """Bounds what a socket may parse at once or leave unread, and offers `sockets.EXTENSION`."""

    _unparsed = b""

    def data_received(self, data: bytes) -> None:
        if self._unparsed:
            self._unparsed += data
            self.transport.pause_reading()
        elif len(data) > SLICE_BYTES and self.handshake_initiated:
            self._unparsed = data
            self._parse_slice()
        else:
            super().data_received(data)

    def _parse_slice(self) -> None:
        """One in each turn of the loop, and nothing more is read until the last."""
        data, self._unparsed = self._unparsed[:SLICE_BYTES], self._unparsed[SLICE_BYTES:]
        if not self.transport.is_closing():
            super().data_received(data)
        if self.transport.is_closing():
            self._unparsed = b""
        elif self._unparsed:
            self.transport.pause_reading()
            self.loop.call_soon(self._parse_slice)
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

    def _offer(self, texts: list[bytes]) -> int:
        """Send as many of these frames as need no waiting, in few writes, and count them."""
        conn, transport = self.conn, self.transport
        taken = 0
        while taken < len(texts) and self.writable.is_set():
            if conn.state is not State.OPEN or transport.is_closing():
                break
            joined = 0
            while taken < len(texts) and joined < MAX_JOINED_BYTES:
                conn.send_text(data := texts[taken])
                taken, joined = taken + 1, joined + len(data)
            transport.write(b"".join(conn.data_to_send()))
        return taken

    async def run_asgi(self) -> None:
        await super().run_asgi()
        self._abort_in(LINGER_SECONDS)

    def shutdown(self) -> None:
        if not self.handshake_complete:  # uvicorn would answer 500.
            self.handshake_complete = self.close_sent = True
            status, cause = HTTPStatus.SERVICE_UNAVAILABLE, "this server is shutting down"
            self.transport.write(_raw_error(status, "draining", cause, "retry-after: 1"))
            self.disconnected = True
        super().shutdown()
        self._abort_in(LINGER_AT_SHUTDOWN_SECONDS)

    def _abort_in(self, seconds: float) -> None:
        """Closing a transport waits for the client to read what is buffered; aborting does not."""
        if self.transport.get_write_buffer_size():
            self.loop.call_later(seconds, self.transport.abort)

    def handle_ping(self) -> None:
        if self.writable.is_set():
            super().handle_ping()
        else:  # Pongs must not pile up for a client that does not read them.
            self.conn.data_to_send()
