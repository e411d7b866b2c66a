"""The MCP SDK's server. It keeps no session, so any process can answer any request."""

from importlib.metadata import version
from typing import Any

import msgspec
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from agentteam.api.mcp.calls import ToolCaller
from agentteam.api.mcp.file_reading import THUMBNAIL
from agentteam.api.mcp.tools import TOOLS, Tool
from agentteam.api.parsing import MAX_REQUEST_BYTES
from agentteam.api.responses import as_api_error
from agentteam.blobs.images import THUMBNAIL_TYPE
from agentteam.wire.mcp import INSTRUCTIONS, SERVER_NAME

VERSION = version("agentteam-im")


def _describe(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=not tool.writes, destructive_hint=False, open_world_hint=False
    )
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema(),
        annotations=hints,
    )


DESCRIPTIONS = [(tool, _describe(tool)) for tool in TOOLS.values()]


class McpResponse(Response):
    """Reads the request's body, and answers it."""

    def __init__(self, caller: ToolCaller) -> None:
        super().__init__()
        self._caller = caller

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        server = Server(
            SERVER_NAME,
            version=VERSION,
            instructions=INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        # No check of `Host` or `Origin`: a page that rebinds a name still has no token.
        manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=MAX_REQUEST_BYTES
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        may_write = not self._caller.principal.read_only
        return types.ListToolsResult(
            tools=[described for tool, described in DESCRIPTIONS if may_write or not tool.writes]
        )

    async def _call_tool(
        self, _: ServerRequestContext[Any], request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            answer = await self._caller.call(request.name, request.arguments or {})
        except Exception as cause:
            error = as_api_error(cause, route="POST /mcp")
            problem = types.TextContent(text=f"{error.code}: {error.message}")
            return types.CallToolResult(content=[problem], is_error=True)
        thumbnail = answer.pop(THUMBNAIL, None)
        images = [types.ImageContent(data=thumbnail, mime_type=THUMBNAIL_TYPE)] if thumbnail else []
        text = types.TextContent(text=msgspec.json.encode(answer).decode())
        return types.CallToolResult(content=[text, *images], structured_content=answer)
