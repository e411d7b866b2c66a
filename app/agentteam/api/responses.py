"""Writing answers, and turning every failure into the protocol's error."""

import itertools
import secrets
from time import monotonic

import msgspec
import structlog
from starlette.types import Message, Scope, Send

from agentteam.errors import ApiError, TooLarge, Unavailable
from agentteam.limits.rates import Limiter, Rate
from agentteam.storage import DatabaseUnavailable, OutcomeUnknown, WritesRefused, WriteTooLarge
from agentteam.wire.responses import ErrorAnswer, ErrorDetail

log = structlog.get_logger()
_encode = msgspec.json.Encoder().encode
_JSON = (b"content-type", b"application/json")
NO_STORE = (b"cache-control", b"no-store")
REQUEST_ID = b"request-id"
_ID_FORMAT = secrets.token_hex(6).encode() + b"-%x"
_requests = itertools.count(1)
# An outage fails every request, and the lines all say the same.
_outage_lines = Limiter(Rate(per_second=5, burst=100))


def new_request_id() -> bytes:
    return _ID_FORMAT % next(_requests)


def log_fields(scope: Scope, request_id: bytes) -> dict[str, str]:
    """The route's pattern, never the URL: a path or a query may hold what a user typed."""
    pattern = getattr(scope.get("route") or scope.get("endpoint"), "path", "")
    return {"request_id": request_id.decode(), "route": f"{scope.get('method', 'WS')} {pattern}"}


class InternalError(ApiError):
    status, default_code = 500, "internal_error"


def as_api_error(error: Exception, **where: str) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, OutcomeUnknown):
        log.warning("outcome_unknown", cause=str(error), **where)
        return Unavailable(
            "the database did not say whether this was stored; repeat the request, "
            "a send with the same `clientMessageId`",
            "outcome_unknown",
        )
    if isinstance(error, DatabaseUnavailable):
        if _outage_lines.take(None, monotonic()):
            log.warning("database_unavailable", cause=str(error), **where)
        if isinstance(error, WritesRefused):
            return Unavailable(f"{error.summary}; try again")
        return Unavailable("the database is busy or away; try again")
    if isinstance(error, WriteTooLarge):
        log.warning("write_too_large", cause=str(error), **where)
        return TooLarge("this is larger than the database is set to accept")
    log.error("request_crashed", exc_info=error, **where)
    return InternalError("the server failed; its log has the cause")


def answer(
    status: int, content: object, headers: list[tuple[bytes, bytes]], protocol: str = "http"
) -> tuple[Message, Message]:
    """The two messages to send. `protocol` is `websocket.http` to refuse a handshake."""
    body = _encode(content)
    headers += (_JSON, (b"content-length", b"%d" % len(body)))
    return (
        {"type": protocol + ".response.start", "status": status, "headers": headers},
        {"type": protocol + ".response.body", "body": body},
    )


async def refuse(
    send: Send, refusal: ApiError, protocol: str = "http", request_id: bytes = b""
) -> None:
    headers = [(REQUEST_ID, request_id or new_request_id()), NO_STORE]
    if refusal.retry_after is not None:
        headers.append((b"retry-after", b"%d" % refusal.retry_after))
    if refusal.status == 401:
        headers.append((b"www-authenticate", b"Bearer"))
    content = ErrorAnswer(ErrorDetail(refusal.code, refusal.message))
    for message in answer(refusal.status, content, headers, protocol):
        await send(message)


async def fail(scope: Scope, send: Send, error: Exception, request_id: bytes) -> int:
    """Answer a request or a handshake that raised, and return the status."""
    refusal = as_api_error(error, **log_fields(scope, request_id))
    await refuse(send, refusal, "http" if scope["type"] == "http" else "websocket.http", request_id)
    return refusal.status
