"""Every route, frame, SDK call, command and MCP tool, on a small workspace and a large one."""
