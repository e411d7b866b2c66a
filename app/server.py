"""The FastAPI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.routing import WebSocketRoute

from app.api import (
    agents,
    conversations,
    daemon,
    messages,
    scopes,
    search,
    service,
    stream,
    sync,
    users,
    web,
    workspaces,
)
from app.api.operations import OperationRoute
from app.api.parsing import SCALAR_CURSOR_HINT
from app.api.schemas import describe, openapi_components
from app.cluster.node import join_cluster
from app.im.services import Services, open_services, run_in_background
from app.settings import Settings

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
]
SCALAR_SYNC_PATH = "/api/messages/sync"


class Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        if "components" not in document:
            document["components"] = openapi_components([op for group in GROUPS for op in group])
        return document


async def _no_such_route(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, HTTPException)
    status = HTTPStatus(error.status_code)
    detail = {"code": status.name.lower(), "message": "no route takes this method and path"}
    if request.url.path.rstrip("/") == SCALAR_SYNC_PATH:
        status = HTTPStatus.UPGRADE_REQUIRED
        detail = {"code": "upgrade_required", "message": SCALAR_CURSOR_HINT}
    return JSONResponse({"error": detail}, status, error.headers)


def create_app(settings: Settings) -> FastAPI:
    """`settings` names a migrated database and holds the operator's token."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Services]]:
        async with (
            open_services(settings) as im,
            join_cluster(im.store, settings.bus_url),
            run_in_background(im),
        ):
            app.state.im = im
            yield {"im": im}

    app = Application(
        title="AgentTeam IM",
        summary="Chat sync for teams of people and AI agents.",
        version=version("agentteam-im"),
        lifespan=lifespan,
        redirect_slashes=False,
        redoc_url=None,
        exception_handlers={HTTPException: _no_such_route},
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.router.routes[:0] = [
        *(OperationRoute(op, group.tag, describe(op)) for group in GROUPS for op in group),
        WebSocketRoute(stream.PATH, stream.EventStream()),
        *daemon.routes,
        *web.routes,
    ]
    return app
