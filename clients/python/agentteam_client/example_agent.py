"""An agent that counts the words of whatever wakes it."""

import asyncio
import os

from agentteam_client import ApiError, Client, Delivery

SETTINGS = ("AGENTTEAM_URL", "AGENTTEAM_WORKSPACE", "AGENTTEAM_MACHINE_TOKEN", "AGENTTEAM_TOKEN")


async def run(url: str, workspace: str, machine_token: str, token: str, version: str) -> None:
    async with Client(url, machine_token) as machine, Client(url, token) as agent:
        async for item in machine.workspace(workspace).deliveries(version):
            if isinstance(item, Delivery):
                words = [w for w in (item.message.body or "").split() if not w.startswith("<@")]
                try:
                    await agent.workspace(workspace).answer(item, f"Words counted: {len(words)}.")
                except ApiError as error:
                    if error.status not in (403, 404, 409):  # These mean it may not write there.
                        raise


if __name__ == "__main__":
    url, workspace, machine_token, token = (os.environ[name] for name in SETTINGS)
    asyncio.run(run(url, workspace, machine_token, token, version="1.0.0"))
