"""Work that goes on for as long as the server does."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager

import structlog

from agentteam.storage import DatabaseError

RETRY_SECONDS = 0.5

Step = Callable[[], Awaitable[None]]
"""It waits for its turn, does one round of work and returns; it is then called again."""

log = structlog.get_logger()


async def sleep_about(seconds: float) -> None:
    """On average, so that servers which started together do not sweep together."""
    await asyncio.sleep(seconds * random.uniform(0.5, 1.5))


async def repeat(step: Step) -> None:
    task = asyncio.current_task()
    assert task is not None
    while not task.cancelling():  # The NATS client can swallow a cancellation.
        try:
            await step()
        except DatabaseError as error:
            log.warning("background_step_failed", step=step.__qualname__, cause=str(error))
            await asyncio.sleep(RETRY_SECONDS)
        except Exception:
            log.exception("background_step_crashed", step=step.__qualname__)
            await asyncio.sleep(RETRY_SECONDS)


@asynccontextmanager
async def repeating(steps: Iterable[Step]) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(repeat(step)) for step in steps]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
