"""Writing answers, and turning every failure into the protocol's error."""

import msgspec
import structlog
from starlette.types import Send

from app.errors import Refusal, Unavailable
from app.storage import DatabaseUnavailable, OutcomeUnknown
from app.wire.answers import ErrorAnswer, ErrorDetail

log = structlog.get_logger()
_encode = msgspec.json.Encoder().encode
_JSON = (b"content-type", b"application/json")
_NO_STORE = (b"cache-control", b"no-store")


class InternalError(Refusal):
    status, default_code = 500, "internal_error"


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, OutcomeUnknown):
        return Unavailable(
            "the database did not say whether this was stored; repeat the request, "
            "a send with the same `clientMessageId`",
            "outcome_unknown",
        )
    if isinstance(error, DatabaseUnavailable):
        log.warning("database_unavailable", cause=str(error))
        return Unavailable("the database is busy or away; try again")
    log.error("request_crashed", exc_info=error)
    return InternalError("the server failed; its log has the cause")


async def answer(
    send: Send,
    status: int,
    content: object,
    *more_headers: tuple[bytes, bytes],
    protocol: str = "http",
) -> None:
    """`protocol` is `websocket.http` to refuse a handshake."""
    body = _encode(content)
    headers = [_JSON, _NO_STORE, (b"content-length", b"%d" % len(body)), *more_headers]
    await send({"type": protocol + ".response.start", "status": status, "headers": headers})
    await send({"type": protocol + ".response.body", "body": body})


async def refuse(send: Send, refusal: Refusal, protocol: str = "http") -> None:
    headers = []
    if refusal.retry_after is not None:
        headers.append((b"retry-after", b"%d" % refusal.retry_after))
    if refusal.status == 401:
        headers.append((b"www-authenticate", b"Bearer"))
    content = ErrorAnswer(ErrorDetail(refusal.code, refusal.message))
    await answer(send, refusal.status, content, *headers, protocol=protocol)
