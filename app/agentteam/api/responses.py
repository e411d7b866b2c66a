"""JSON responses, and turning every failure into the protocol's error."""

import itertools
import secrets
from time import monotonic

import msgspec
import structlog
from starlette.responses import Response

from agentteam.api.binary import RangeNotSatisfiable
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


class JsonResponse(Response):
    """Encoded by msgspec. It skips `Response.__init__`, which is slow at building headers."""

    background = None

    def __init__(self, content: object, status_code: int) -> None:
        self.status_code, self.body = status_code, _encode(content)
        self.raw_headers = [_JSON, (b"content-length", b"%d" % len(self.body))]


class InternalError(ApiError):
    status, default_code = 500, "internal_error"

    def __init__(self) -> None:
        super().__init__("the server failed; its log has the cause")


def as_api_error(error: Exception, **where: str) -> ApiError:
    """What the client is told. A failure that is not the client's is logged, with `where`."""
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
    return InternalError()


def error_response(cause: Exception, request_id: bytes, route: str) -> JsonResponse:
    """`route` is logged, so it is a pattern and never the URL, which holds what a user typed."""
    error = as_api_error(cause, request_id=request_id.decode(), route=route)
    response = JsonResponse(ErrorAnswer(ErrorDetail(error.code, error.message)), error.status)
    response.raw_headers += ((REQUEST_ID, request_id), NO_STORE)
    if error.retry_after is not None:
        response.raw_headers.append((b"retry-after", b"%d" % error.retry_after))
    if isinstance(error, RangeNotSatisfiable):
        response.raw_headers.append((b"content-range", b"bytes */%d" % error.size))
    if error.status == 401:
        response.raw_headers.append((b"www-authenticate", b"Bearer"))
    return response
