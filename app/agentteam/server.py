"""Builds the app: the routes of `api/`, with a lifespan that runs the services behind them."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import (
    AbstractContextManager,
    asynccontextmanager,
    contextmanager,
    nullcontext,
)
from pathlib import Path
from typing import Any

import structlog
from fastapi import FastAPI
from fastapi.concurrency import contextmanager_in_threadpool
from fastapi.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from agentteam import bootstrap
from agentteam.api.admission import ADMISSION_KEY, Admission
from agentteam.api.application import Application, DirectDispatch
from agentteam.api.metrics import Metrics
from agentteam.api.worker_metrics import WorkerMetrics
from agentteam.im.commit.relay import Relay
from agentteam.im.sign_in import Provider
from agentteam.logs import configure_structlog
from agentteam.runtime import Runtime
from agentteam.services import Services
from agentteam.settings import Settings, load_settings

log = structlog.get_logger()
CORS: dict[str, Any] = {
    "allow_methods": ["GET", "POST", "PATCH", "PUT", "DELETE"],
    "allow_headers": [
        "Authorization",
        "Content-Type",
        "Mcp-Method",
        "Mcp-Name",
        "Mcp-Protocol-Version",
        "If-Range",
        "Range",
    ],
    "expose_headers": ["Request-Id", "Retry-After", "Content-Disposition", "Content-Range", "ETag"],
}


def create_app() -> FastAPI:
    """The server as a FastAPI app, configured by the `AGENTTEAM_*` environment variables.

    Its lifespan starts the private MySQL if there is no database URL, migrates the schema and
    makes the operator's token. A parent that mounts it enters `app.router.lifespan_context(app)`.
    """
    settings = load_settings()
    app = build_app(settings, _prepare)
    if settings.cors_origins:
        app.add_middleware(CORSMiddleware, allow_origins=settings.cors_origins, **CORS)
    return app


def standalone_app(settings: Settings, workers_folder: Path | None = None) -> ASGIApp:
    """What each process of `agentteam serve` runs. The command has prepared the database."""
    workers = WorkerMetrics(workers_folder) if workers_folder else None
    app = DirectDispatch(build_app(settings, workers=workers))
    return CORSMiddleware(app, settings.cors_origins, **CORS) if settings.cors_origins else app


@contextmanager
def _prepare(settings: Settings) -> Iterator[Settings]:
    if not structlog.is_configured():  # Its default tracebacks show locals, tokens among them.
        configure_structlog(settings.log_level)
    with (
        bootstrap.claimed_data_folder(settings),
        bootstrap.ready_to_serve(settings, lambda ids: log.info("migrated", applied=ids)) as ready,
    ):
        yield ready


def build_app(
    settings: Settings,
    prepare: Callable[[Settings], AbstractContextManager[Settings]] = nullcontext,
    workers: WorkerMetrics | None = None,
) -> Application:
    """Once through `prepare`, `settings` name a migrated database and hold the operator's token."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Admission]]:
        # These two outlast the services, which a failover replaces.
        admission, provider = Admission(settings), _sign_in_provider(settings)

        def on_start(services: Services, relay: Relay) -> None:
            app.state.im, services.identity.provider = services, provider
            admission.watch = relay.node.watch
            app.use_parts(*vars(services).values(), relay.node, relay.forwarder, admission)

        def own_metrics() -> Metrics:
            metrics: Metrics = app.parts[Metrics]
            return metrics

        shared_metrics = workers.sharing(own_metrics) if workers else nullcontext()
        async with contextmanager_in_threadpool(prepare(settings)) as ready:
            try:
                async with Runtime(ready, on_start).running(), shared_metrics:
                    yield {ADMISSION_KEY: admission}
            finally:
                app.drop_parts()

    app = Application(lifespan, workers)
    return app


def _sign_in_provider(settings: Settings) -> Provider | None:
    url, issuer, audience = settings.jwt_jwks_url, settings.jwt_issuer, settings.jwt_audience
    if url and issuer and audience:
        return Provider(url, issuer, audience, settings.jwt_identity_claim)
    return None
