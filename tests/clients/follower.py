"""The Python client as a program, for the reconnect scenarios.

It prints one JSON line for each thing that happens, and sends each line of its input.
"""

import asyncio
import json
import os
import sys

import msgspec
from agentteam_client import (
    Client,
    Connected,
    Event,
    FileStore,
    MessageCreated,
    Snapshot,
    StreamEnded,
)


def as_sent(fields):
    """The SDK's types hold None for what a message leaves out."""
    left_out = ("actions", "actorIds", "decision", "mentions") if "messageId" in fields else ()
    return {key: value for key, value in fields.items() if value or key not in left_out}


def report(kind, **fields):
    plain = json.dumps(msgspec.to_builtins({"type": kind, **fields}))
    print(json.dumps(json.loads(plain, object_hook=as_sent)), flush=True)


async def send_input(workspace):
    lines = asyncio.StreamReader()
    loop = asyncio.get_running_loop()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), sys.stdin)
    async for line in lines:
        request = json.loads(line)
        report("sent", message=await workspace.send(request["scopeId"], request["body"]))


async def follow(workspace, env):
    async for item in workspace.events(env["CLIENT_ID"], FileStore(env["STATE_FILE"])):
        match item:
            case Snapshot():
                report("snapshot")
            case Connected():
                report("connected")
            case MessageCreated() if item.payload.message.body == env.get("CRASH_ON", ""):
                os._exit(3)
            case Event():
                report("event", event=item)


async def main(env):
    async with Client(env["AGENTTEAM_URL"], env["AGENTTEAM_TOKEN"]) as client:
        workspace = client.workspace(env["AGENTTEAM_WORKSPACE"])
        try:
            await asyncio.gather(follow(workspace, env), send_input(workspace))
        except StreamEnded as ended:
            report("ended", reason=ended.reason)


if __name__ == "__main__":
    asyncio.run(main(os.environ))
