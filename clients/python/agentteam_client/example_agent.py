"""An agent that counts the words of whatever wakes it."""

import asyncio
import os

from agentteam_client import Turn, serve


async def count_words(turn: Turn) -> None:
    words = [word for word in (turn.message.body or "").split() if not word.startswith("<@")]
    await turn.reply(f"Words counted: {len(words)}.")


if __name__ == "__main__":
    token = os.environ.get("AGENTTEAM_AGENT_TOKEN") or os.environ.get("AGENTTEAM_TOKEN")
    asyncio.run(serve(count_words, agent_tokens=token))
