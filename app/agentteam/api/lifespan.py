"""How a standalone server reports a start that failed."""

import traceback

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agentteam.storage import DatabaseError

FAILED = "lifespan.startup.failed"


async def run_lifespan(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """A database that goes away during the start is no bug, so it gets a line and no traceback."""
    has_failed = False

    async def send_unless_failed(message: Message) -> None:
        nonlocal has_failed
        if not (has_failed := message["type"] == FAILED):
            await send(message)

    try:
        await app(scope, receive, send_unless_failed)
    except BaseException as error:
        if has_failed:
            cause = str(error) if isinstance(error, DatabaseError) else traceback.format_exc()
            await send({"type": FAILED, "message": f"cannot start: {cause}"})
        raise
