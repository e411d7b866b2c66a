"""The scenario's steps for erasing a user."""

from agentteam.im.commit.summaries import LONG_CHARACTERS
from guardrails.live.visitor import Visitor, expect

API = "/api/v1"
MOST_BATCHES = 500


async def erasing_a_user(v: Visitor) -> None:
    """The job reads all of the busiest channel, so its steps have bounds and no budget."""
    v.stage.admin.cursor().execute("UPDATE erasures SET counts = '{}', finished_at = 1")
    user_id = await _someone_with_history(v)
    user, erasure = f"{API}/users/{user_id}", f"{API}/erasures/{user_id}"
    each_scope = "it reads through the scopes that the user has been in"
    preview = f"GET {user}/erasure-preview"
    await v.call(
        "preview a user's erasure", "operator", preview, grows=each_scope, repeats=each_scope
    )
    await v.call("erase a user", "operator", f"DELETE {user}")
    for _ in range(MOST_BATCHES):
        await v.work("", "background: Eraser.step", v.stage.im.eraser.advance)
        if not await v.stage.im.store.q.erasure_list_unfinished(after_id="", limit=1):
            break
    done = await v.call("an erasure's progress", "operator", f"GET {erasure}")
    expect(done["state"] == "done" and done["counts"]["reactions"], "a finished erasure")
    await v.call("erasures", "operator", f"GET {API}/erasures", limit=1)
    await v.call("forget an erasure", "operator", f"DELETE {erasure}")


async def _someone_with_history(v: Visitor) -> str:
    user = await v.call("", "operator", f"POST {API}/users", {"name": "erased"})
    user_id, v.tokens["erased"] = str(user["userId"]), user["token"]
    joined = await v.call("", "owner", "POST W/members", {"userId": user_id, "role": "admin"})
    scope = f"W/scopes/{v.world.hot}"
    await v.call("", "owner", f"PATCH {scope}", {"addMemberIds": [joined["memberId"]]})
    await v.call("", "erased", f"POST {API}/users/{user_id}/tokens", {"name": "laptop"})
    await v.call("", "erased", "POST W/invitations", {})
    await v.call("", "erased", "POST W/service-accounts", {"name": "stays"})
    await v.call("", "erased", f"POST {scope}/files?name=a", b"unsent")
    mention = {"body": f"<@{v.world.member('reader')}>"}
    await v.call("", "erased", f"POST {scope}/messages", mention)
    long = await v.call("", "owner", f"POST {scope}/messages", {"body": "." * 2 * LONG_CHARACTERS})
    message = f"{scope}/messages/{long['message']['messageId']}"
    await v.call("", "erased", f"POST {message}/reactions", {"reaction": "ok"})
    await v.call("", "erased", f"POST {message}/thread", {"body": "reply"})
    return user_id
