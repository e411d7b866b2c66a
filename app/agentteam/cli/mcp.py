"""`agentteam mcp`: the server's `/mcp`, for a client that speaks over stdio."""

from typing import Any

from agentteam import __version__
from agentteam.cli.options import DEFAULT_URL, AsUser, Url, WorkspaceId
from agentteam.cli.remote import acting, runs_async

RETRY_SECONDS = 10.0


@runs_async
async def mcp(workspace: WorkspaceId = None, user: AsUser = None, url: Url = DEFAULT_URL) -> None:
    """Serve MCP on standard input and output, as the member whose token is in AGENTTEAM_TOKEN."""
    from agentteam_client import AgentTeamError, ApiError
    from mcp import MCPError, types
    from mcp.server import Server
    from mcp.server.stdio import stdio_server

    from agentteam.wire.mcp import INSTRUCTIONS, SERVER_NAME

    async with acting(url, user, RETRY_SECONDS) as client:

        async def forward(method: str, params: dict[str, Any], *, repeatable: bool) -> Any:
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            answer = await client.transport.call(
                dict[str, Any], "POST", "/mcp", request, repeatable=repeatable
            )
            if "error" in answer:
                raise MCPError(answer["error"]["code"], answer["error"]["message"])
            return answer["result"]

        # A wrong address or token ends the command here, with a line that says so.
        tools = types.ListToolsResult.model_validate(
            await forward("tools/list", {}, repeatable=True)
        )
        by_name = {tool.name: tool for tool in tools.tools}

        async def list_tools(*_: object) -> types.ListToolsResult:
            return tools

        async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
            tool, arguments = by_name.get(call.name), dict(call.arguments or {})
            if workspace and tool and "workspaceId" in tool.input_schema["properties"]:
                arguments["workspaceId"] = arguments.get("workspaceId") or workspace
            only_reads = bool(tool and tool.annotations and tool.annotations.read_only_hint)
            params = {"name": call.name, "arguments": arguments}
            try:
                result = await forward("tools/call", params, repeatable=only_reads)
            except AgentTeamError as error:
                text = (
                    f"{error.code}: {error.message}" if isinstance(error, ApiError) else str(error)
                )
                return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
            return types.CallToolResult.model_validate(result)

        server = Server(
            SERVER_NAME,
            version=__version__,
            instructions=INSTRUCTIONS,
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())
