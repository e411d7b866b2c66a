"""MCP, at `/mcp`. A tool is a call of one of the routes, and so has that route's every check."""
