"""Requests and responses whose bodies are bytes of any length, and pass in constant memory."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from urllib.parse import quote

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from agentteam.errors import ApiError, BadRequest, TooLarge

ALLOWANCE_KEY = "agentteam.allowance"
"""In a request's ASGI scope: the bytes of body that `protocols.py` reads beyond its own limit."""
MOVED_KEY = "agentteam.moved"
"""There too: the bytes that have passed. A transfer that keeps moving has no deadline."""
OCTET_STREAM = "application/octet-stream"
_RANGE = re.compile(r"(?i)bytes=\s*(\d{0,19})-(\d{0,19})\s*", re.ASCII)
_INERT = {
    "x-content-type-options": "nosniff",
    "content-security-policy": "default-src 'none'; sandbox",
}


class Upload:
    """A handler's parameter of this type is the request's body, not yet read."""

    def __init__(self, scope: Scope, receive: Receive) -> None:
        self.headers = Headers(scope=scope)
        self._scope, self._receive = scope, receive

    def chunks(self, limit: int) -> AsyncIterator[bytes]:
        """A body that says it is longer than `limit` is refused at once, and any other in time."""
        # A browser shows the refusal only if it has been able to send everything.
        self._scope[ALLOWANCE_KEY] = 2 * limit
        if int(self.headers.get("content-length", 0)) > limit:
            raise _too_large(limit)
        if self.headers.get("content-type", "").lower().startswith("multipart/form-data"):
            raise BadRequest("send the file's bytes as the body, not as a multipart form")
        if self.headers.get("content-encoding", "identity").lower() != "identity":
            raise BadRequest("send the file's bytes as they are, with no `Content-Encoding`")
        return self._read(limit)

    async def read(self, limit: int) -> bytes:
        return b"".join([chunk async for chunk in self.chunks(limit)])

    async def _read(self, limit: int) -> AsyncIterator[bytes]:
        size, has_more = 0, True
        while has_more:
            message = await self._receive()
            if message["type"] != "http.request":
                raise BadRequest("the request was cut off")
            chunk, has_more = message.get("body", b""), message.get("more_body", False)
            size = self._scope[MOVED_KEY] = size + len(chunk)
            if size > limit:
                raise _too_large(limit)
            yield chunk


def _too_large(limit: int) -> TooLarge:
    return TooLarge(f"the file is larger than the limit of {limit:,} bytes")


class RangeNotSatisfiable(ApiError):
    status, default_code = 416, "range_not_satisfiable"

    def __init__(self, size: int) -> None:
        super().__init__(f"the range is outside the file's {size:,} bytes")
        self.size = size


def requested_span(headers: Headers, size: int, etag: str) -> range | None:
    """None for all of it. HTTP lets a server ignore a malformed range, or several."""
    asked = _RANGE.fullmatch(headers.get("range", ""))
    if asked is None or not any(asked.groups()) or headers.get("if-range", etag) != etag:
        return None
    first, last = asked.groups()
    if first and last and int(last) < int(first):
        return None
    whole = range(size)
    span = whole[int(first) : int(last or size) + 1] if first else whole[max(0, size - int(last)) :]
    if not span:
        raise RangeNotSatisfiable(size)
    return span


class Download(Response):
    """Bytes that a user chose. Without `image_type` a browser may only save them."""

    def __init__(
        self,
        chunks: AsyncIterator[bytes] | bytes,
        size: int,
        *,
        image_type: str | None,
        name: str = "",
        span: range | None = None,
        headers: Mapping[str, str] = {},
    ) -> None:
        disposition = "inline" if image_type else "attachment"
        if name:
            plain = re.sub(r"[^\w .,()+=@-]", "_", name, flags=re.ASCII)
            disposition += f"; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
        about = {"content-length": str(len(span) if span else size), **_INERT, **headers}
        about["content-disposition"] = disposition
        if span:
            about["content-range"] = f"bytes {span.start}-{span.stop - 1}/{size}"
        self._chunks = None if isinstance(chunks, bytes) else chunks
        body = chunks if isinstance(chunks, bytes) else b""
        super().__init__(body, 206 if span else 200, about, image_type or OCTET_STREAM)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._chunks is None:
            return await super().__call__(scope, receive, send)
        # uvicorn's `send` does not say that the client has gone.
        has_left = asyncio.ensure_future(_until_disconnect(receive))
        start = {"status": self.status_code, "headers": self.raw_headers}
        try:
            await send({"type": "http.response.start", **start})
            with suppress(ApiError):  # It is in the log. The client sees a body that is cut short.
                async for chunk in self._chunks:
                    if has_left.done():
                        return None
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
                    scope[MOVED_KEY] = scope.get(MOVED_KEY, 0) + len(chunk)
                await send({"type": "http.response.body", "body": b""})
        finally:
            has_left.cancel()
        return None


async def _until_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
