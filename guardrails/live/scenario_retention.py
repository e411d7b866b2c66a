"""The scenario's steps for retention and purges."""

import asyncio
from functools import partial

from agentteam.clock import now_ms
from agentteam.im.purging.purger import OLDER_SERVERS_GONE
from agentteam.wire.retention import MAX_DAYS
from guardrails.live.visitor import Visitor, expect

SWEEP = "background: MessageExpiry.step"
BY_HALVES = "a binary search takes a step more for each doubling of a scope's history"
PURGED_MESSAGES = 700


async def retention(v: Visitor) -> None:
    scope = f"W/scopes/{v.world.hot}"
    preview = "GET W/retention/preview"
    await v.call("preview retention", "owner", preview, days=MAX_DAYS)
    await v.call("set retention", "owner", "PATCH W/retention", {"days": MAX_DAYS})
    await v.call("set a channel's retention", "owner", f"PATCH {scope}/retention", {"days": 1})
    await v.call("retention", "reader", "GET W/retention")
    await v.call("a channel's retention", "reader", f"GET {scope}/retention")
    found = await v.call(
        "preview a channel's retention",
        "owner",
        preview,
        days=1,
        scopeId=v.world.hot,
        grows=BY_HALVES,
        repeats=BY_HALVES,
    )
    expect(found["messages"] > v.world.history // 2, "the seeded history to be counted")
    await v.call(
        "remove a channel's retention", "owner", f"PATCH {scope}/retention", {"days": None}
    )
    await v.call("kept threads", "reader", f"GET {scope}/kept-threads")


async def purges(v: Visitor) -> None:
    """It takes away seeded rows, so it is played once, and late."""
    im, hot, run = v.stage.im, v.world.hot, v.stage.admin.cursor().execute
    run("REPLACE INTO backfills VALUES (%s, '', TRUE, 0, 0)", OLDER_SERVERS_GONE.name)
    await v.held_work("apply retention, and finish interrupted purges", "MessageExpiry.step")
    run("DELETE FROM retention_policies")  # The operator's sweep would apply every one.

    [last] = await im.store.q.message_list_times(places=[(hot, PURGED_MESSAGES)])
    await v.work("purge old history", SWEEP, partial(im.purger.purge, hot, last.created_at))
    page = await v.call(
        "history at the floor", "reader", f"GET W/scopes/{hot}/messages", afterSeq=0
    )
    expect(page["messages"][0]["seq"] > PURGED_MESSAGES // 2, "history to start above the floor")

    quiet = v.world.quiet(173)
    messages = f"W/scopes/{quiet}/messages"
    root = await v.call("", "owner", f"POST {messages}", {"body": "root", "clientMessageId": "k"})
    of_root = f"POST {messages}/{root['message']['messageId']}"
    thread = f"{of_root}/thread"
    await v.call("", "reader", f"{of_root}/reactions", {"reaction": "👍"})
    await v.call("", "reader", thread, {"body": "old"})
    await asyncio.sleep(1)
    before = now_ms()
    await v.call("", "reader", thread, {"body": "young"})
    await v.work("purge a thread's root", SWEEP, partial(im.purger.purge, quiet, before))
    kept = await v.call("", "reader", f"GET W/scopes/{quiet}/kept-threads")
    expect(kept["messages"], "a thread that outlives its root")
    await v.work("purge a whole thread", SWEEP, partial(im.purger.purge, quiet))
