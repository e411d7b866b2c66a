"""Lets a caller in, and hands the request to the MCP SDK."""

import importlib
from collections.abc import Callable
from functools import cache
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from agentteam.api.admission import Access, Admission
from agentteam.api.mcp.calls import ToolCaller
from agentteam.errors import Forbidden
from agentteam.im.identity import Identity

router = APIRouter(include_in_schema=False)


@cache
def _load_server() -> Callable[[ToolCaller], Any]:
    respond: Callable[[ToolCaller], Any] = importlib.import_module(
        f"{__package__}.server"
    ).McpResponse
    return respond


@router.post("/mcp")
async def mcp(request: Request) -> Response:
    parts = request.app.parts
    admission: Admission = parts[Admission]
    # Each tool's own route refuses a read-only token, if it writes.
    principal, _ = await admission.check(
        parts[Identity], request.scope, Access.TOKEN, only_reads=True
    )
    if principal is None or not principal.owner_id.startswith(("usr_", "mem_")):
        raise Forbidden("MCP needs a member's token, not the operator's or a machine's")
    if not _load_server.cache_info().currsize:  # The SDK takes most of a second to import.
        await run_in_threadpool(_load_server)
    response: Response = _load_server()(ToolCaller(request.scope, principal))
    return response
