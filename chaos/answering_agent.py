"""The agent of `python -m chaos agents`. clients/typescript/test/answering.mjs is its twin."""

import asyncio
import random
from collections.abc import AsyncIterator

from agentteam_client import Turn, serve


async def pieces(turn: Turn) -> AsyncIterator[str]:
    """Every other answer comes out differently at each attempt, as a model's would."""
    number = int(turn.text.split()[-1])
    wording = turn.attempt if number % 2 else 0
    for index in range(6):
        yield f"{number}.{wording}.{index} "
        await asyncio.sleep(random.uniform(0, 0.1))
    yield f"attempt {turn.attempt}"


if __name__ == "__main__":
    # Kills in quick succession look like a question that kills its agent, which is set aside.
    asyncio.run(serve(lambda turn: turn.reply(pieces(turn)), attempts=20))
