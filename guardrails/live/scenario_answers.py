"""The scenario's steps for streamed answers and actions."""

from agentteam.clock import now_ms
from agentteam.im.messages.streaming import SilenceWatch
from guardrails.live.visitor import Visitor, expect

ACTIONS = [{"actionId": "yes", "label": "Yes"}]


async def answers(v: Visitor) -> None:
    messages, agent = f"W/scopes/{v.world.hot}/messages", "agent 0"

    async def start(name: str = "") -> str:
        fields = {"streaming": True, "actions": ACTIONS}
        sent = await v.call(name, agent, f"POST {messages}", fields)
        path = f"{messages}/{sent['message']['messageId']}"
        piece = {"offset": 0, "text": "word " * 120}
        await v.call(name and "append a whole piece", agent, f"POST {path}/append", piece)
        return path

    answer = await start("start an answer")
    await v.call("append", agent, f"POST {answer}/append", {"offset": 600, "text": "more"})
    await v.call("append, repeated", agent, f"POST {answer}/append", {"offset": 0, "text": "word"})
    page = await v.call("history with a streaming message", "reader", f"GET {messages}")
    expect(len(page["messages"][-1]["body"]) == 604, "the text so far")
    await v.call("finish an answer", agent, f"POST {answer}/finish", {})
    await v.call("choose an action", "reader", f"POST {answer}/actions", {"actionId": "yes"})
    await v.call("stop an answer", "reader", f"POST {await start()}/stop")
    await v.call("delete a streaming message", agent, f"DELETE {await start()}")
    silent = await start()
    with v.stage.admin.cursor() as cursor:
        aged = "UPDATE message_drafts SET appended_at = 0 WHERE scope_id = %s AND message_id = %s"
        cursor.execute(aged, (v.world.hot, silent.rpartition("/")[2]))
    # Only that one is old enough: the seeded drafts have no messages.
    watch = SilenceWatch(v.stage.im.store, timeout_seconds=now_ms() // 1000 - 1)
    await v.work("fail a silent answer", "background: SilenceWatch.step", watch.sweep)
    ended = await v.call("", "reader", f"GET {silent}")
    expect(ended["message"]["state"] == "failed", "a failed answer")
