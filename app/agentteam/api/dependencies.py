"""`current_member`: the protocol's admission, for routes that an embedding program adds."""

from typing import Annotated

from fastapi import Depends, Path
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPBearer

from agentteam.api.admission import Access, Admission
from agentteam.api.application import Application
from agentteam.api.error_handlers import handle_error
from agentteam.api.parts import Parts
from agentteam.api.responses import as_api_error
from agentteam.errors import ApiError
from agentteam.im import authz
from agentteam.im.identity import Identity


class _BearerScheme(HTTPBearer):
    async def __call__(self) -> None:  # type: ignore[override]
        """Only marks the route in OpenAPI. FastAPI's own check cannot take a WebSocket."""


def _parts(app: object) -> Parts:
    if isinstance(app, Application):
        return app.parts
    if len(Application.running) > 1:
        raise RuntimeError("several AgentTeam apps are running: add this route to one of them")
    return next((running.parts for running in Application.running), Parts())


async def current_member(
    connection: HTTPConnection,
    _workspace_id: Annotated[str, Path(alias="workspaceId")],
    _scheme: Annotated[None, Depends(_BearerScheme(scheme_name="bearer"))],
) -> authz.Member:
    """The caller, as a member of the workspace that `{workspaceId}` in the route's path names."""
    try:
        parts = _parts(connection.app)
        admission: Admission = parts[Admission]
        _, member = await admission.check(parts[Identity], connection.scope, Access.MEMBER)
    except Exception as error:
        # A parent app has no handler for the protocol's errors, so it is given ours.
        connection.scope["starlette.exception_handlers"][0].setdefault(ApiError, handle_error)
        raise as_api_error(error) from None
    assert member is not None
    return member
