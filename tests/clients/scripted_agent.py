"""An agent that does what each message says. clients/typescript/test/agent.mjs is its twin.

A message is JSON: a list of steps for each attempt, the last list serving all later ones.
"""

import asyncio
import json
import os

from agentteam_client import serve


async def pieces(steps):
    for step in steps:
        if step == "HANG":
            await asyncio.Event().wait()
        elif step == "FAIL":
            await asyncio.sleep(0.1)
            raise RuntimeError("as asked")
        elif step == "CRASH":
            os._exit(9)
        else:
            yield step[0] * step[1] if isinstance(step, list) else step
            await asyncio.sleep(0.05)


async def handle(turn):
    if turn.decision:
        await turn.reply(f"{turn.text} {turn.decision.action_id}")
        return
    script = json.loads(turn.text)
    steps = script[min(turn.attempt, len(script)) - 1]
    if steps == "ASK":
        await turn.ask("Deploy?", {"yes": "Deploy", "no": "Wait"})
    elif steps == "CHAT":
        await turn.reply(json.dumps(turn.chat("Be brief.")))
    elif steps == "ATTACH":
        content = await turn.workspace.download(turn.history[0].files[0].file_id)
        await turn.attach(content.upper(), f"attempt {turn.attempt}.txt")
        await turn.reply(pieces(["FAIL"]) if turn.attempt == 1 else turn.chat()[0]["content"])
    elif steps == "THINK":
        await asyncio.Event().wait()
    elif steps == "TWICE":
        await turn.reply(f"first of attempt {turn.attempt}")
        await turn.reply(pieces(["FAIL"] if turn.attempt == 1 else ["second"]))
    else:
        try:
            await turn.reply(steps["text"] * steps["times"] if "text" in steps else pieces(steps))
        except asyncio.CancelledError:
            print("cancelled", flush=True)
            raise


limit = float(os.environ.get("TIME_LIMIT", "60"))
asyncio.run(serve(handle, concurrency=2, attempts=3, retry_pause=0.01, time_limit=limit))
