"""The MCP tools."""

from bench.sizes.side import Side, expect


async def calls(s: Side) -> None:
    world, hot = s.world, {"scopeId": s.world.hot}
    root = {**hot, "messageId": world.message(world.hot, 1)}
    file = await s.call("", "reader", f"POST W/scopes/{world.hot}/files", b"notes", name="a.txt")
    tools: dict[str, dict[str, str]] = {
        "list_workspaces": {},
        "list_conversations": {},
        "list_channels": {},
        "list_members": {},
        "list_mentions": {},
        "read_messages": hot,
        "read_file": {"fileId": file["fileId"]},
        "search_messages, one scope": {"query": "seeded", "scopeId": world.quiet(70)},
        "search_messages, every scope": {"query": "nowhere"},
        "send_message": {**hot, "body": "hello"},
        "reply_to_message": {**root, "body": "hello"},
        "add_reaction": {**root, "reaction": "mcp"},
    }
    for name, arguments in tools.items():
        params = {"name": name.partition(",")[0], "arguments": arguments}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        with s.timing("MCP", name):
            answer = await s.call("", "reader", "POST /mcp", request)
        expect(not answer["result"].get("isError"), f"{name} to work: {answer}")
    reaction = f"W/scopes/{world.hot}/messages/{root['messageId']}/reactions/mcp"
    await s.call("", "reader", f"DELETE {reaction}")
