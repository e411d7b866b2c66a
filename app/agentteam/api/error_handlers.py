"""FastAPI's exception handlers: unknown paths and added routes also give the protocol's errors."""

import json
from http import HTTPStatus
from typing import Any

from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import (
    RequestValidationError,
    ValidationException,
    WebSocketRequestValidationError,
)
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from agentteam.api.parsing import SCALAR_CURSOR_HINT, SCALAR_CURSORS
from agentteam.api.responses import InternalError, error_response, new_request_id
from agentteam.errors import ApiError, BadRequest, UpgradeRequired
from agentteam.storage import DatabaseError

SCALAR_SYNC_PATH = "/api/messages/sync"
CODES = {status.value: status.name.lower() for status in HTTPStatus} | {
    401: "unauthenticated",
    413: "too_large",
    429: "rate_limited",
    500: "internal_error",
    503: "unavailable",
}


async def no_such_route(_scope: Scope, _receive: Receive, _send: Send) -> None:
    """Replaces Starlette's default, which would give a WebSocket an empty 403."""
    raise HTTPException(HTTPStatus.NOT_FOUND)


async def handle_error(request: Request, error: Exception) -> Response:
    route = f"{request.scope.get('method', 'WS')} {getattr(request.scope.get('route'), 'path', '')}"
    return error_response(error, new_request_id(), route)


async def _handle_http_exception(request: Request, error: HTTPException) -> Response:
    if error.status_code < 400:
        return await http_exception_handler(request, error)
    detail = error.detail if isinstance(error.detail, str) else json.dumps(error.detail)
    api_error = ApiError(detail, CODES.get(error.status_code, "error"))
    api_error.status = error.status_code
    if type(error) is HTTPException and detail in ("Not Found", "Method Not Allowed"):
        api_error.message = "no route takes this method and path"  # The router raised it.
        api_error = _likely_mistake(request) or api_error
    response = await handle_error(request, api_error)
    response.headers.update(error.headers or {})
    return response


def _likely_mistake(request: Request) -> ApiError | None:
    path = request.scope["path"].removeprefix(request.scope.get("root_path", "")).rstrip("/")
    if path == SCALAR_SYNC_PATH or not SCALAR_CURSORS.isdisjoint(request.query_params):
        return UpgradeRequired(SCALAR_CURSOR_HINT)
    if request.scope["type"] == "http" and path.endswith(("/events/stream", "/daemon/stream")):
        message = "this is a WebSocket; a proxy in between must pass on the `Upgrade` header"
        return BadRequest(message, "websocket_required")
    return None


async def _handle_bad_input(request: Request, error: ValidationException) -> Response:
    problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()]
    return await handle_error(request, BadRequest("; ".join(problems)[:300]))


async def _handle_crash(request: Request, _: Exception) -> Response:
    """Starlette raises the exception again afterwards, for the ASGI server to log."""
    return await handle_error(request, InternalError())


HANDLERS: dict[int | type[Exception], Any] = {
    ApiError: handle_error,
    DatabaseError: handle_error,
    HTTPException: _handle_http_exception,
    RequestValidationError: _handle_bad_input,
    WebSocketRequestValidationError: _handle_bad_input,
    Exception: _handle_crash,
}
