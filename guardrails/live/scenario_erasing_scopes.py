"""The scenario's steps for erasing a channel and a workspace."""

from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any

from agentteam.erasure import channel
from agentteam.errors import NotFound
from agentteam.im.purging.purger import OLDER_SERVERS_GONE
from agentteam.im.workspaces import find_member
from guardrails.live.visitor import Visitor, expect, read_until

ERASER = "background: Eraser.step"
MAX_BATCHES = 100
COUNTS_PAGES = "it counts pages of scopes, up to a budget"


async def _finish(v: Visitor, name: str, subject_id: str) -> None:
    im = v.stage.im

    async def work() -> None:
        for _ in range(MAX_BATCHES):
            await im.eraser.advance()
            if (job := await im.store.q.erasure_get(id=subject_id)) and job.finished_at:
                return
        expect(False, f"the erasure to finish, and not to stay at `{job and job.stage}`")

    await v.work(name, ERASER, work)


async def erasure_previews(v: Visitor) -> None:
    path = f"GET W/scopes/{v.world.hot}/erasure-preview"
    found = await v.call("preview a channel's erasure", "owner", path, grows=COUNTS_PAGES)
    expect(found["counts"]["messages"], "messages to erase")
    await v.call(
        "preview a workspace's erasure", "owner", "GET W/erasure-preview", grows=COUNTS_PAGES
    )


async def erasing_scopes(v: Visitor) -> None:
    """In a workspace of its own, and before the scene in which a backup stops files being freed."""
    run = v.stage.admin.cursor().execute
    run("UPDATE erasures SET finished_at = 1")
    run("REPLACE INTO backfills VALUES (%s, '', TRUE, 0, 0)", OLDER_SERVERS_GONE.name)
    made = await v.call("", "owner", "POST /api/v1/workspaces", {"name": "doomed"})
    base = f"/api/v1/workspaces/{made['workspaceId']}"

    async def post(path: str, body: object) -> Any:
        return await v.call("", "owner", f"POST {base}{path}", body)

    machine = await post("/machines", {"name": "box"})
    agent = await post("/agents", {"name": "bot", "machineId": machine["machineId"]})
    paths = []
    for name in ("first", "second"):
        fields = {"type": "channel", "name": name, "visibility": "public"}
        scope_id = (await post("/scopes", fields | {"memberIds": [agent["memberId"]]}))["scopeId"]
        paths.append(path := f"/scopes/{scope_id}")
        root = (await post(f"{path}/messages", {"body": f"<@{agent['memberId']}>"}))["message"]
        await post(f"{path}/messages/{root['messageId']}/thread", {"body": "reply"})
        await post(f"{path}/files?name=a", b"notes")
        await post(f"{path}/webhooks", {"name": "alerts"})
        await post("/invitations", {"scopeIds": [scope_id]})
    user_id = (await v.call("", "reader", "GET /api/v1/me"))["userId"]
    leaver = await post("/members", {"userId": user_id})
    await v.call("", "owner", f"DELETE {base}/members/{leaver['memberId']}")

    job = await v.call("erase a channel", "owner", f"DELETE {base}{paths[0]}")
    await _finish(v, "a small channel's erasure", job["subjectId"])
    await _upload_past_an_erasure(v, made["workspaceId"], made["memberId"], scope_id)
    await _lose_a_removal_hint(v, base, user_id)
    job = await v.call("erase a workspace", "owner", f"DELETE {base}")
    await _finish(v, "a small workspace's erasure", job["subjectId"])
    store = v.stage.im.store
    store.rewinds.saw_stream_row((made["workspaceId"], made["memberId"]), 1, 1)
    await v.stage.run_as("background: Relay.rewind_step", partial(store.rewinds.check, store.q))


async def _upload_past_an_erasure(
    v: Visitor, workspace_id: str, member_id: str, scope_id: str
) -> None:
    im = v.stage.im
    member = await find_member(im.store.q, workspace_id, member_id)

    async def content() -> AsyncIterator[bytes]:
        await channel.start(im.store, member, member_id, workspace_id, scope_id)
        yield b"late"

    async def upload() -> None:
        with suppress(NotFound):
            await im.files.upload(member, scope_id, "a", "", content())
            expect(False, "the upload to be refused")

    await v.stage.run_as("POST W/scopes/{scopeId}/files", upload)
    await _finish(v, "", scope_id)


async def _lose_a_removal_hint(v: Visitor, base: str, user_id: str) -> None:
    member = await v.call("", "owner", f"POST {base}/members", {"userId": user_id})
    cursor = (await v.call("", "reader", f"GET {base}/snapshot"))["streamCursor"]
    async with v.socket("", "reader", f"{base}/events/stream?clientId=d&cursor={cursor}") as socket:
        await read_until(socket, lambda frame: frame["kind"] == "hello")
        removal = "UPDATE workspace_members SET state = 'removed', user_id = NULL WHERE id = %s"
        v.stage.admin.cursor().execute(removal, member["memberId"])
        await v.stage.until_run("MemberListStillActive")
