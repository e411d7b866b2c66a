"""The HTTP routes. The reader, who is in every scope, gains no scope here but one thread."""

import asyncio
import secrets
from typing import Any

from starlette.routing import Route

from agentteam.api import web
from agentteam.ids import conversation_id_of
from bench.sizes.side import PAGE, Side, expect

SYNC = "GET /api/v1/messages/sync"
RUNTIME = "W/agent-runtime"
SNAPSHOT_MESSAGES = 30


async def snapshot(s: Side) -> None:
    shown = await s.call("snapshot", "reader", "GET W/snapshot", capped=True)
    full = [page for page in shown["messages"].values() if len(page) == SNAPSHOT_MESSAGES]
    # The one thread of an earlier run may be short.
    expect(len(shown["scopes"]) == PAGE and len(full) >= PAGE - 1, "a full snapshot")
    client_id = f"workspace-im:v1:{s.world.id}:{s.world.user('reader')}:tab"
    fence: dict[str, Any] = {"clientId": client_id, "advanceStreamCursor": "true"}
    await s.call("snapshot that sets a fence", "reader", "GET W/snapshot", capped=True, **fence)


async def lists(s: Side) -> None:
    world = s.world
    for name, who, path, query in (
        ("conversations", "reader", "W/conversations", {}),
        ("joined scopes", "reader", "W/scopes", {}),
        ("public scopes", "reader", "W/scopes", {"filter": "public"}),
        ("all scopes", "reader", "W/scopes", {"filter": "all"}),
        ("members", "reader", "W/members", {}),
        ("scope members", "reader", f"W/scopes/{world.hot}/members", {}),
        ("tokens", "veteran", f"/api/v1/users/{world.user('veteran')}/tokens", {}),
        ("workspaces", "veteran", "/api/v1/workspaces", {}),
    ):
        key, fields = path.rpartition("/")[2], dict[str, Any](query)
        for label in (f"list {name}", f"list {name}, second page"):
            page = await s.call(label, who, f"GET {path}", capped=True, **fields)
            expect(len(page[key]) == PAGE, f"a full page in: {label}")
            fields["cursor"] = page["nextCursor"]
    page = await s.call("list machines", "owner", "GET W/machines", capped=True)
    expect(len(page["machines"]) == PAGE, "a full page of machines")
    agents = f"GET W/machines/{world.machine(1)}/agents"
    await s.call("list a machine's agents", "owner", agents, capped=True)


async def empty_lists(s: Side) -> None:
    for name, path, query in (
        ("conversations, none matching", "W/conversations", {"kind": "dm"}),
        ("conversations, none archived", "W/conversations", {"archived": "true"}),
        ("scopes, none archived", "W/scopes", {"filter": "archived"}),
    ):
        await s.call(f"list {name}", "reader", f"GET {path}", capped=True, **dict[str, Any](query))


async def history(s: Side) -> None:
    world, middle = s.world, s.world.history // 2
    messages = f"GET W/scopes/{world.hot}/messages"
    pages: dict[str, dict[str, Any]] = {
        "newest": {},
        "before a seq": {"beforeSeq": middle},
        "after a seq": {"afterSeq": middle},
    }
    for name, query in pages.items():
        page = await s.call(f"history, {name}", "reader", messages, capped=True, **query)
        expect(len(page["messages"]) == PAGE, "a full page of history")
    page = await s.call(
        "agent history",
        "agent 0",
        f"GET {RUNTIME}/history",
        capped=True,
        scopeId=world.hot,
        afterActivitySeq=1,
    )
    expect(len(page["activities"]) == len(page["messages"]) == PAGE, "a full agent history")


async def _sync_cursor(s: Side, name: str) -> str:
    client = {"workspaceId": s.world.id, "clientId": "sizes"}
    return str(
        (await s.call(name, "reader", "POST /api/v1/messages/sync/cursors", client))["cursor"]
    )


async def idle_sync(s: Side) -> None:
    cursor = await _sync_cursor(s, "create a sync cursor")
    page = await s.call("idle sync", "reader", SYNC, capped=True, cursor=cursor)
    expect(not page["scopes"] and not page["hasMore"], "an idle sync")


async def single_reads(s: Side) -> None:
    world, hot = s.world, f"W/scopes/{s.world.hot}"
    popular = f"{hot}/messages/{world.message(world.hot, 1)}"
    for name, path in (
        ("one message", popular),
        ("reactions", f"{popular}/reactions"),
        ("one scope", hot),
        ("one conversation", f"W/conversations/{conversation_id_of(world.hot)}"),
        ("one member", f"W/members/{world.member('owner')}"),
        ("workspace with hasUnread", "W"),
        ("own workspaces with hasUnread", "/api/v1/workspaces"),
        ("me", "/api/v1/me"),
    ):
        await s.call(name, "reader", f"GET {path}")
    await s.call("agent read check", "agent 0", f"GET {RUNTIME}/read-check", scopeId=world.hot)


async def service(s: Side) -> None:
    """No workspace is involved, so these ratios show the noise."""
    pages = [route.path for route in web.router.routes if isinstance(route, Route)]
    for path in ("/healthz", "/readyz", "/openapi.json", "/api/v1/frames.schema.json", *pages):
        await s.call(f"GET {path}", "nobody", f"GET {path}")
    await s.call("GET /metrics", "operator", "GET /metrics")
    s.http.close()  # The server hangs up after that answer; reconnect off the clock.
    await s.call("", "nobody", "GET /healthz")


async def write_news(s: Side, count: int) -> None:
    await asyncio.gather(*(s.send("", "owner", s.world.quiet(n % 5)) for n in range(count)))


async def busy_sync(s: Side) -> None:
    cursor = await _sync_cursor(s, "")
    await write_news(s, 20)
    page = await s.call("sync of 20 messages", "reader", SYNC, cursor=cursor)
    expect(sum(len(scope["messages"]) for scope in page["scopes"]) == 20, "20 messages in a sync")


async def messages(s: Side) -> None:
    world, hot = s.world, f"W/scopes/{s.world.hot}/messages"
    await s.send("send to a small channel", "reader", world.quiet(0))
    draft = {"body": "hello", "clientMessageId": secrets.token_hex(8)}
    sent = await s.call("send to the channel of all members", "reader", f"POST {hot}", draft)
    await s.call("send, repeated", "reader", f"POST {hot}", draft)
    message = f"{hot}/{sent['message']['messageId']}"
    popular = f"{hot}/{world.message(world.hot, 1)}"
    await s.call("edit", "reader", f"PATCH {message}", {"body": "hello again"})
    await s.call("react", "owner", f"POST {popular}/reactions", {"reaction": "ok"})
    await s.call("take a reaction back", "owner", f"DELETE {popular}/reactions/ok")
    await s.call("reply", "reader", f"POST {popular}/thread", {"body": "hello"})
    await s.call("thread", "reader", f"GET {popular}/thread", limit=1)
    await s.call("delete", "reader", f"DELETE {message}")
    answer = {"scopeId": world.hot, "body": "done"}
    root = (await s.call("agent send", "agent 0", f"POST {RUNTIME}/send", answer))["message"]
    thread = f"POST {hot}/{root['messageId']}/thread"
    await s.call("reply that starts a thread", "agent 0", thread, {"body": "hello"})


async def search(s: Side) -> None:
    word, scope_id = f"w{secrets.token_hex(6)}", s.world.quiet(0)
    await s.send("", "owner", scope_id, word)
    while not (await s.call("", "reader", "GET W/search", q=word, scopeId=scope_id))["results"]:
        await asyncio.sleep(0.05)
    page = await s.call("search one scope", "reader", "GET W/search", q=word, scopeId=scope_id)
    expect(len(page["results"]) == 1, "one result")
    with s.timing("HTTP", "search every scope, to the last page"):
        page = await s.call("", "reader", "GET W/search", q=word)
        while cursor := page["nextCursor"]:
            page = await s.call("", "reader", "GET W/search", q=word, cursor=cursor)
    await s.call(
        "search by a member's name",
        "reader",
        "GET W/search",
        q="from:owner nowhere",
        scopeId=scope_id,
    )
    await s.send("", "owner", s.world.hot, word)
    while not (await s.call("", "agent 0", f"GET {RUNTIME}/search", q=word))["results"]:
        await asyncio.sleep(0.05)
    await s.call("agent search", "agent 0", f"GET {RUNTIME}/search", q=word)


async def scopes(s: Side) -> None:
    world, hot = s.world, f"PATCH W/scopes/{s.world.hot}"
    some = [world.member(number) for number in range(100, 120)]
    channel = {"type": "channel", "name": "new", "memberIds": some}
    await s.call("create a channel", "veteran", "POST W/scopes", channel)
    await s.call("open a DM again", "owner", "POST W/scopes", {"type": "dm", "memberIds": some[:1]})
    await s.call("rename a channel", "owner", hot, {"name": secrets.token_hex(4)})
    await s.call("remove 20 from a channel", "owner", hot, {"removeMemberIds": some})
    await s.call("add 20 to a channel", "owner", hot, {"addMemberIds": some})
    await s.call("mute", "reader", hot, {"notification": "mute"})
    await s.call("unmute", "reader", hot, {"notification": "active"})
    await s.call("archive a channel", "owner", hot, {"archived": True})
    await s.call("restore a channel", "owner", hot, {"archived": False})
    conversation = f"PATCH W/conversations/{conversation_id_of(world.hot)}"
    await s.call("pin", "reader", conversation, {"pinned": True})
    await s.call("unpin", "reader", conversation, {"pinned": False})


async def reading(s: Side) -> None:
    sent = await s.send("", "owner", s.world.quiet(0))
    targets = [{"scopeId": sent["scopeId"], "seq": sent["seq"]}]
    await s.call("mark read", "reader", "POST W/read", {"targets": targets})
    await s.send("", "owner", s.world.quiet(0))
    await s.call("mark all read", "reader", "POST W/read-all")


async def diagnosis(s: Side) -> None:
    about: dict[str, Any] = {"memberId": s.world.member("reader"), "scopeId": s.world.hot}
    await s.call("diagnosis", "operator", "GET W/diagnosis", **about)


async def people(s: Side) -> None:
    user = await s.new_user("create a user")
    issued = await s.call("issue a token", "new", f"POST /api/v1/users/{user['userId']}/tokens")
    await s.call("revoke a token", "new", f"DELETE /api/v1/tokens/{issued['tokenId']}")
    await s.call("create a workspace", "new", "POST /api/v1/workspaces", {"name": "new"})
    added = await s.call("add a member", "owner", "POST W/members", {"userId": user["userId"]})
    member = f"W/members/{added['memberId']}"
    await s.call("change a role", "owner", f"PATCH {member}", {"role": "admin"})
    await s.call("remove a member", "owner", f"DELETE {member}")


async def machines(s: Side) -> None:
    named = {"name": "new"}
    machine_id = (await s.call("add a machine", "owner", "POST W/machines", named))["machineId"]
    hosted = {**named, "machineId": machine_id}
    agent = (await s.call("add an agent", "owner", "POST W/agents", hosted))["memberId"]
    account = await s.call("add a service account", "owner", "POST W/service-accounts", named)
    for kind, path in (
        ("a machine", f"W/machines/{machine_id}"),
        ("an agent", f"W/agents/{agent}"),
        ("a service account", f"W/service-accounts/{account['memberId']}"),
    ):
        await s.call(f"replace {kind}'s token", "owner", f"POST {path}/token")
    await s.call("", "owner", f"DELETE W/members/{account['memberId']}")
    await s.call("remove an agent", "owner", f"DELETE W/members/{agent}")
    await s.call("remove a machine", "owner", f"DELETE W/machines/{machine_id}")
