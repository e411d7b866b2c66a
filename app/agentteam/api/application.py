"""The FastAPI app: its routers, its error handlers and its OpenAPI document."""

from collections import defaultdict
from importlib.metadata import version
from typing import Any, ClassVar

from fastapi import FastAPI
from starlette.routing import WebSocketRoute
from starlette.types import Lifespan, Receive, Scope, Send

from agentteam.api import (
    agents,
    answers,
    audit_log,
    conversations,
    daemon,
    erasing_scopes,
    erasures,
    error_handlers,
    exports,
    files,
    invitations,
    messages,
    metrics,
    pictures,
    push,
    retention,
    schemas,
    scopes,
    search,
    service,
    sign_in,
    stream,
    sync,
    users,
    web,
    webhook_posts,
    webhooks,
    workspaces,
)
from agentteam.api.lifespan import run_lifespan
from agentteam.api.mcp import route as mcp
from agentteam.api.parts import Parts
from agentteam.api.routing import MsgspecRoute
from agentteam.api.worker_metrics import WorkerMetrics

# Routes are tried in turn, so the send comes first.
ROUTERS = [
    messages.router,
    answers.router,
    sync.router,
    conversations.router,
    scopes.router,
    files.router,
    exports.router,
    search.router,
    retention.router,
    agents.router,
    webhook_posts.router,
    webhooks.router,
    workspaces.router,
    users.router,
    pictures.router,
    audit_log.router,
    erasures.router,
    erasing_scopes.router,
    sign_in.router,
    invitations.router,
    service.router,
    stream.router,
    daemon.router,
    push.router,
    mcp.router,
    metrics.router,
    web.router,
]
ROUTES = [route for router in ROUTERS for route in router.routes]
MSGSPEC_ROUTES = [route for route in ROUTES if isinstance(route, MsgspecRoute)]


class Application(FastAPI):
    """Serves the routes from `parts`, which its lifespan supplies. Until then they give 503."""

    running: ClassVar[set["Application"]] = set()
    """Lets `current_member` find the app from a route of its parent."""

    def __init__(self, lifespan: Lifespan[FastAPI], workers: WorkerMetrics | None) -> None:
        super().__init__(
            title="AgentTeam IM",
            summary="Chat sync for teams of people and AI agents.",
            version=version("agentteam-im"),
            lifespan=lifespan,
            redirect_slashes=False,
            # Both pages load foreign scripts into the origin that holds the web client's token.
            docs_url=None,
            redoc_url=None,
            exception_handlers=error_handlers.HANDLERS,
            telemetry={"tracing": False, "metrics": False, "logs": False},
        )
        self.parts, self.workers = Parts(), workers
        self.router.default = error_handlers.no_such_route
        for router in ROUTERS:
            self.include_router(router)

    def use_parts(self, *objects: object) -> None:
        """Serve new requests from these. Those under way keep the parts that they began with."""
        parts = Parts({type(part): part for part in objects})
        parts[stream.EventStream] = parts.build(stream.EventStream)
        parts[daemon.DaemonStream] = parts.build(daemon.DaemonStream)
        parts[metrics.Metrics] = parts.build(metrics.Metrics, routes=MSGSPEC_ROUTES)
        self.parts = parts
        self.running.add(self)

    def drop_parts(self) -> None:
        self.parts = Parts()
        self.running.discard(self)

    def openapi(self) -> dict[str, Any]:
        cached, document = self.openapi_schema, super().openapi()
        if document is not cached:  # FastAPI builds it anew once a route has been added.
            kinds = [
                kind for r in MSGSPEC_ROUTES for kind in (r.body_type, r.response_type) if kind
            ]
            document = self.openapi_schema = schemas.with_components(document, kinds)
        return document


class DirectDispatch:
    """Calls the protocol's routes without FastAPI's middleware and router; the app gets the rest.

    Those routes handle their own errors, so they need neither. Only `agentteam serve` uses this,
    since it would skip any middleware that was added to the app.
    """

    def __init__(self, app: Application) -> None:
        self._app = app
        self._sockets = [route for route in ROUTES if isinstance(route, WebSocketRoute)]
        self._by_method: dict[str, list[MsgspecRoute]] = defaultdict(list)
        for route in MSGSPEC_ROUTES:
            self._by_method[route.method].append(route)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["app"] = self._app
        if scope["type"] == "http":
            for route in self._by_method.get(scope["method"], ()):
                if match := route.path_regex.match(scope["path"]):
                    scope["path_params"] = match.groupdict()
                    response = await route.respond(scope, receive)
                    return await response(scope, receive, send)
        elif scope["type"] == "websocket":
            for socket in self._sockets:
                if match := socket.path_regex.match(scope["path"]):
                    scope["path_params"] = match.groupdict()
                    return await socket.app(scope, receive, send)
        else:
            return await run_lifespan(self._app, scope, receive, send)
        return await self._app(scope, receive, send)
