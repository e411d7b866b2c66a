"""An agent on any OpenAI-compatible endpoint. Set OPENAI_BASE_URL, OPENAI_API_KEY and MODEL."""

import asyncio
import os

from agentteam_client import Turn, serve
from openai import AsyncOpenAI

llm, model = AsyncOpenAI(), os.environ["MODEL"]


async def answer(turn: Turn) -> None:
    messages = turn.chat(f"You are {turn.agent_name}, in a team's chat. Be brief.")
    async with await llm.chat.completions.create(model=model, messages=messages, stream=True) as s:
        await turn.reply(chunk.choices[0].delta.content async for chunk in s if chunk.choices)


asyncio.run(serve(answer))
