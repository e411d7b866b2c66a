import asyncio
import socket

import uvicorn

from agentteam.api.protocols import HttpProtocol
from agentteam.server import standalone_app
from agentteam.settings import Settings


async def test_an_idle_connection_is_closed_however_long_requests_may_take(server):
    settings = Settings(
        database_url=server.database_url, admin_token=server.admin_token, request_seconds=3600
    )
    config = uvicorn.Config(
        standalone_app(settings), http=HttpProtocol, timeout_keep_alive=1, log_config=None
    )
    brief = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        serving = asyncio.create_task(brief.serve([listener]))
        reader, writer = await asyncio.open_connection(*address)
        try:
            writer.write(b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n")
            until_closed = await asyncio.wait_for(reader.read(), 60)
        finally:
            writer.close()
            brief.should_exit = True
            await serving
    assert until_closed.startswith(b"HTTP/1.1 200")
    assert b"connection: close" not in until_closed
