"""The scenario's steps for erasing a channel and a workspace."""

from typing import Any

from guardrails.live.visitor import Visitor, expect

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
        expect(False, "the erasure to finish")

    await v.work(name, ERASER, work)


async def erasure_previews(v: Visitor) -> None:
    path = f"GET W/scopes/{v.world.hot}/erasure-preview"
    found = await v.call("preview a channel's erasure", "owner", path, grows=COUNTS_PAGES)
    expect(found["counts"]["messages"], "messages to erase")
    await v.call(
        "preview a workspace's erasure", "owner", "GET W/erasure-preview", grows=COUNTS_PAGES
    )


async def erasing_scopes(v: Visitor) -> None:
    """In a workspace of its own, among the seeded rows of the others."""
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
    job = await v.call("erase a workspace", "owner", f"DELETE {base}")
    await _finish(v, "a small workspace's erasure", job["subjectId"])
