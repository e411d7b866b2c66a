"""The FastAPI application."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, WebSocket
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Route, WebSocketRoute
from starlette.types import Receive, Scope, Send

from agentteam.api import (
    agents,
    conversations,
    daemon,
    diagnosis,
    messages,
    metrics,
    scopes,
    search,
    service,
    stream,
    sync,
    users,
    web,
    workspaces,
)
from agentteam.api.admission import Admission
from agentteam.api.operations import OperationRoute
from agentteam.api.parsing import SCALAR_CURSOR_HINT, SCALAR_CURSORS
from agentteam.api.responses import REQUEST_ID, new_request_id
from agentteam.api.schemas import describe, openapi_components
from agentteam.cluster.node import Node
from agentteam.im.sign_in import Provider
from agentteam.runtime import Runtime
from agentteam.services import Services
from agentteam.settings import Settings

# The router tries routes in turn, so the send comes first.
GROUPS = [
    messages.operations,
    sync.operations,
    conversations.operations,
    scopes.operations,
    search.operations,
    agents.operations,
    workspaces.operations,
    users.operations,
    service.operations,
    diagnosis.operations,
]
OPERATIONS = [operation for group in GROUPS for operation in group]
SCALAR_SYNC_PATH = "/api/messages/sync"


class Application(FastAPI):
    request_state: dict[str, object]
    """The server's own dictionary, of which each request gets a copy."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            self.request_state = scope["state"]
        elif not scope.get("root_path"):
            for route in self._direct_routes.get(scope.get("method"), ()):
                if match := route.path_regex.match(scope["path"]):
                    scope["route"], scope["path_params"] = route, match.groupdict()
                    return await route.app(scope, receive, send)
        return await super().__call__(scope, receive, send)

    @cached_property
    def _direct_routes(self) -> dict[str | None, list[Route | WebSocketRoute]]:
        """Operations and the stream answer their own errors, so they are spared FastAPI's
        layers for that, unless middleware has been added that must see them."""
        direct: dict[str | None, list[Route | WebSocketRoute]] = defaultdict(list)
        for route in () if self.user_middleware else self.routes:
            if isinstance(route, OperationRoute):
                direct[route.operation.method].append(route)
            elif isinstance(route, WebSocketRoute) and route.path == stream.PATH:
                direct[None].append(route)
        return direct

    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        if "components" not in document:
            document["components"] = openapi_components(OPERATIONS)
        return document


async def _no_such_route(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, HTTPException)
    status = HTTPStatus(error.status_code)
    detail = {"code": status.name.lower(), "message": "no route takes this method and path"}
    path = request.scope["path"].rstrip("/")
    if path == SCALAR_SYNC_PATH or not SCALAR_CURSORS.isdisjoint(request.query_params):
        status = HTTPStatus.UPGRADE_REQUIRED
        detail = {"code": "upgrade_required", "message": SCALAR_CURSOR_HINT}
    elif request.scope["type"] == "http" and path.endswith(("/events/stream", "/daemon/stream")):
        status = HTTPStatus.BAD_REQUEST
        message = "this is a WebSocket; a proxy in between must pass on the `Upgrade` header"
        detail = {"code": "websocket_required", "message": message}
    headers = {**(error.headers or {}), REQUEST_ID.decode(): new_request_id().decode()}
    return JSONResponse({"error": detail}, status, headers)


async def _no_such_socket(_: WebSocket) -> None:
    raise HTTPException(HTTPStatus.NOT_FOUND)


def create_app(settings: Settings) -> FastAPI:
    """`settings` names a migrated database and holds the operator's token."""

    @asynccontextmanager
    async def lifespan(app: Application) -> AsyncIterator[None]:
        state, admission, provider = app.request_state, Admission(settings), None
        if settings.jwt_jwks_url and settings.jwt_issuer and settings.jwt_audience:
            provider = Provider(
                settings.jwt_jwks_url,
                settings.jwt_issuer,
                settings.jwt_audience,
                settings.jwt_identity_claim,
            )

        def on_start(im: Services, node: Node) -> None:
            app.state.im, im.identity.provider, admission.watch = im, provider, node.watch
            state.update(
                im=im, admission=admission, metrics=metrics.Metrics(im, node, admission, OPERATIONS)
            )

        async with Runtime(settings, on_start).running():
            yield

    app = Application(
        title="AgentTeam IM",
        summary="Chat sync for teams of people and AI agents.",
        version=version("agentteam-im"),
        lifespan=lifespan,
        redirect_slashes=False,
        # Both pages load scripts from elsewhere, into the origin that holds the web client's token.
        docs_url=None,
        redoc_url=None,
        exception_handlers={HTTPException: _no_such_route},
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.router.routes[:0] = [
        *(OperationRoute(op, group.tag, describe(op)) for group in GROUPS for op in group),
        WebSocketRoute(stream.PATH, stream.EventStream()),
        *daemon.routes,
        WebSocketRoute("/{path:path}", _no_such_socket),
        Route(metrics.PATH, metrics.MetricsPage(), methods=["GET"]),
        *web.routes,
    ]
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST", "PATCH", "PUT", "DELETE"],
            allow_headers=["Authorization", "Content-Type"],
            expose_headers=["Request-Id", "Retry-After"],
        )
    return app
