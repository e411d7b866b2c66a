"""The scenario's steps for mentions, and for looking at a scope without joining it."""

import json

from guardrails.live.visitor import Visitor, expect, read_until


async def mentions(v: Visitor) -> None:
    world, send = v.world, f"POST W/scopes/{v.world.hot}/messages"
    page = await v.call("mentions", "reader", "GET W/mentions")
    expect(page["results"] and page["nextCursor"], "more than one page of mentions")
    await v.call("mentions, next page", "reader", "GET W/mentions", cursor=page["nextCursor"])
    for whom, name in (("a member", world.member("reader")), ("the channel", "channel")):
        named = {"body": f"<@{name}>"}
        await v.call(f"send that mentions {whom}", "owner", send, named)
        later = (await v.call("", "owner", send, {"body": "later"}))["message"]
        path = f"W/scopes/{world.hot}/messages/{later['messageId']}"
        await v.call(f"edit that mentions {whom}", "owner", f"PATCH {path}", named)
        await v.call(f"delete a mention of {whom}", "owner", f"DELETE {path}")
    await v.call("mentions, with the channel's", "reader", "GET W/mentions")


async def onlookers(v: Visitor) -> None:
    public = v.world.quiet(41)
    cursor = (await v.call("", "7", "GET W/snapshot"))["streamCursor"]
    async with v.socket("", "7", f"W/events/stream?clientId=looking&cursor={cursor}") as socket:
        await socket.send(json.dumps({"kind": "subscribeVisibleScope", "scopeId": public}))
        await read_until(socket, lambda frame: frame.get("scopeId") == public)
        await v.call("", "owner", f"POST W/scopes/{public}/messages", {"body": "looked at"})
        await read_until(socket, lambda frame: frame.get("type") == "message.created")
    await v.stage.until(lambda: not v.stage.im.hub.by_member, "the onlooker's socket to close")
