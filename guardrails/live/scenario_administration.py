"""The scenario's steps for users, tokens and the audit log."""

import io

from PIL import Image

from agentteam.im.authz.callers import Principal
from guardrails.live.visitor import Visitor, expect, read_until

API = "/api/v1"


async def administration(v: Visitor) -> None:
    await _users(v)
    await _pictures(v)
    await _retries(v)
    await _tokens(v)
    await _deactivation(v)


async def _users(v: Visitor) -> None:
    # Seeded text is not JSON.
    v.stage.admin.cursor().execute("UPDATE audit_entries SET details = '{}' WHERE id LIKE 'row%'")
    reader = f"{API}/users/{v.world.user('reader')}"
    veteran = f"{API}/users/{v.world.user('veteran')}"
    for name, who, path in (
        ("users", "operator", f"{API}/users"),
        ("a user's workspaces", "operator", f"{veteran}/workspaces"),
        ("what a user created", "operator", f"{reader}/creations"),
        ("a user's audit log", "operator", f"{reader}/audit-log"),
        ("audit log", "owner", "W/audit-log"),
    ):
        cursor = (await v.call(name, who, f"GET {path}", limit=10))["nextCursor"]
        expect(cursor, f"more than one page of {name}")
        await v.call("", who, f"GET {path}", cursor=cursor, limit=10)
    await v.call("the accounts' audit log", "operator", f"GET {API}/audit-log", limit=1)
    await v.call("a user", "reader", f"GET {reader}")
    await v.call("rename a user", "reader", f"PATCH {reader}", {"name": "R", "title": "Reads"})
    await v.call("", "veteran", f"PATCH {veteran}", {"name": "In many workspaces"})
    await v.call("", "owner", "GET W")  # The answer has `hasUnread`.
    await v.call("rename a workspace", "owner", "PATCH W", {"name": "renamed"})


async def _pictures(v: Visitor) -> None:
    own, image = f"{API}/users/{v.world.user('reader')}/picture", io.BytesIO()
    Image.new("RGB", (8, 8)).save(image, "PNG")
    await v.call("", "reader", f"POST {own}", image.getvalue())
    await v.call("replace a picture", "reader", f"POST {own}", image.getvalue())
    await v.call("a user's picture", "reader", f"GET {own}")
    await v.call("a member's picture", "owner", f"GET W/members/{v.world.member('reader')}/picture")
    await v.call("remove a picture", "reader", f"DELETE {own}")


async def _retries(v: Visitor) -> None:
    once = {"name": "once", "clientRequestId": "1"}
    for name in ("", ", repeated"):
        await v.call(f"create a workspace once{name}", "owner", f"POST {API}/workspaces", once)
        channel = {**once, "type": "channel"}
        await v.call(f"create a channel once{name}", "owner", "POST W/scopes", channel)


async def _tokens(v: Visitor) -> None:
    world = v.world
    for name, who in (("a user", "reader"), ("a machine", "machine 1"), ("an agent", "agent 1")):
        asked = {"token": world.token(who)}
        await v.call(f"look up {name}'s token", "operator", f"POST {API}/token-lookup", asked)
    borrow = f"POST {API}/users/{world.user('reader')}/tokens"
    borrowed = await v.call("borrow a token", "operator", borrow, {"borrowed": True})
    v.tokens["borrower"] = borrowed["token"]
    await v.call("first call with a borrowed token", "borrower", f"GET W/scopes/{world.hot}")
    # For the closing sweep.
    expire = "UPDATE auth_tokens SET expires_at = 1 WHERE id = %s"
    v.stage.admin.cursor().execute(expire, [borrowed["tokenId"]])


async def _deactivation(v: Visitor) -> None:
    hub = v.stage.im.hub
    user = await v.call("", "operator", f"POST {API}/users", {"name": "leaves"})
    user_id, v.tokens["leaves"] = user["userId"], user["token"]
    member = await v.call("", "owner", "POST W/members", {"userId": user_id})
    await v.call("appoint an owner", "operator", "POST W/owners", {"userId": user_id})
    await v.call("", "leaves", "POST W/service-accounts", {"name": "stays"})
    cursor = (await v.call("", "leaves", "GET W/snapshot"))["streamCursor"]
    path = f"{API}/users/{user_id}"
    async with v.socket("", "leaves", f"W/events/stream?clientId=a&cursor={cursor}") as socket:
        await read_until(socket, lambda frame: frame["kind"] == "hello")
        # As if it had been opened with a JWT: the scenario has no provider.
        hub.by_member[member["memberId"]][0].principal = Principal(user_id, None)
        await v.stage.until_run("UserListInactive")
        ended = await v.call("deactivate a user", "operator", f"PATCH {path}", {"active": False})
        expect(ended["created"]["creations"], "the service account that the user created")
        await v.stage.until(lambda: not hub.by_member, "a deactivated user's socket to close")
    await v.call("reactivate a user", "operator", f"PATCH {path}", {"active": True})
    await v.call("", "owner", f"DELETE W/members/{member['memberId']}")
