"""The scenario's steps for MCP."""

from guardrails.live.visitor import Visitor, expect


async def mcp_tools(v: Visitor) -> None:
    hot = {"scopeId": v.world.hot}
    for who, name, arguments in (
        ("reader", "list_conversations", {}),
        ("agent 0", "read_messages", hot),
        ("reader", "send_message", {**hot, "body": "through MCP"}),
    ):
        params = {"name": name, "arguments": arguments}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        answer = await v.call(f"MCP: {name}", who, "POST /mcp", request)
        expect(answer["result"].get("structuredContent", {}).get("names"), f"names from {name}")
