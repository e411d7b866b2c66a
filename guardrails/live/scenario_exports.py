"""The scenario's steps for exports."""

from agentteam.transfer.export import reading
from guardrails.live.visitor import Visitor, expect


async def own_export(v: Visitor) -> None:
    scope = f"W/scopes/{v.world.hot}"
    file_id = (await v.call("", "owner", f"POST {scope}/files?name=a", b"notes"))["fileId"]
    await v.call("", "owner", f"POST {scope}/messages", {"fileIds": [file_id]})
    started = await v.call("start an export", "owner", "POST W/exports")
    export = f"W/exports/{started['exportId']}"
    page = await v.call("", "owner", f"GET {export}/messages", limit=1)
    expect(page["nextCursor"], "more than one page of an export")
    await v.call(
        "a page of an export", "owner", f"GET {export}/messages", cursor=page["nextCursor"], limit=1
    )
    got = await v.call("a file of an export", "owner", f"GET {export}/files/{file_id}")
    expect(got == b"notes", "the bytes")
    await v.call("whether it is erased", "owner", f"GET /api/v1/erased/{v.world.hot}")


async def export_of_the_operator(v: Visitor) -> None:
    """The command's reads, without writing the workspace out."""
    q, world = v.stage.im.store.q, v.world
    made = await v.call("", "owner", "POST W/scopes", {"type": "channel", "name": "exported"})
    messages = f"W/scopes/{made['scopeId']}/messages"
    sent = (await v.call("", "owner", f"POST {messages}", {"body": "hi"}))["message"]
    await v.call("", "owner", f"POST {messages}/{sent['messageId']}/reactions", {"reaction": "+1"})

    async def read() -> None:
        hot, small = [(await q.scope_list(ids=[key]))[0] for key in (world.hot, made["scopeId"])]
        expect(await anext(reading.conversations(q, world.id, private=True)), "a channel")
        expect(await anext(reading.members(q, world.id, None)), "members")
        _, reactions = await anext(reading.messages(q, [small, hot]))
        expect(reactions, "reactions")

    await v.stage.run_as("agentteam export", read)
