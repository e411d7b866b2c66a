"""What is asked of the server, once in each workspace. Every query and endpoint must be reached."""

import asyncio
import json
from functools import partial
from typing import Any

from agentteam.im.commit import summaries
from agentteam.im.events.encoding import stream_cursor
from guardrails.live.scenario_administration import administration
from guardrails.live.scenario_agents import agents, machines
from guardrails.live.scenario_answers import answers
from guardrails.live.scenario_erasing_scopes import erasing_scopes, erasure_previews
from guardrails.live.scenario_erasing_users import erasing_a_user
from guardrails.live.scenario_exports import export_of_the_operator, own_export
from guardrails.live.scenario_files import backup, files, files_of_the_operator
from guardrails.live.scenario_imports import importing
from guardrails.live.scenario_mcp import mcp_tools
from guardrails.live.scenario_mentions import mentions, onlookers
from guardrails.live.scenario_push import push
from guardrails.live.scenario_retention import purges, retention
from guardrails.live.scenario_search import indexing, search
from guardrails.live.scenario_sign_in import SIGN_IN_SCENES
from guardrails.live.scenario_webhooks import endpoints, incoming_webhooks
from guardrails.live.visitor import Visitor, expect, read_until
from guardrails.live.world import QUIET_MESSAGES

SYNC = "GET /api/v1/messages/sync"
COLD_UNREAD = "a process reads a member's scopes once, in pages, and then keeps them"
WITHOUT_UNREAD, WARM_UNREAD = "workspaces without hasUnread", "workspaces with warm hasUnread"
LARGE_SEND = "send to the channel of all members"
BACKFILL_BATCHES = 3
FLOOD = 20


async def first_screen(v: Visitor) -> None:
    snapshot = await v.call("snapshot", "reader", "GET W/snapshot")
    expect(len(snapshot["scopes"]) == 50, "a full snapshot")
    await v.call("snapshot with a marker on every scope", "absent", "GET W/snapshot")
    client_id = f"workspace-im:v1:{v.world.id}:{v.world.user('reader')}:tab"
    fence: dict[str, Any] = {"clientId": client_id, "advanceStreamCursor": True}
    await v.call("snapshot that sets a fence", "reader", "GET W/snapshot", **fence)


async def lists(v: Visitor) -> None:
    world = v.world
    for name, who, path, query in (
        ("conversations", "reader", "W/conversations", {}),
        ("joined scopes", "reader", "W/scopes", {}),
        ("public scopes", "veteran", "W/scopes", {"filter": "public"}),
        ("members", "reader", "W/members", {}),
        ("scope members", "reader", f"W/scopes/{world.hot}/members", {}),
        ("tokens", "veteran", f"/api/v1/users/{world.user('veteran')}/tokens", {}),
        ("workspaces", "veteran", "/api/v1/workspaces", {"includeUnread": False}),
    ):
        page = await v.call(name, who, f"GET {path}", **query)
        expect(page["nextCursor"], f"more than one page of {name}")
        await v.call(f"{name}, second page", who, f"GET {path}", cursor=page["nextCursor"], **query)
    await v.call("conversations, none matching", "reader", "GET W/conversations", kind="dm")
    await v.call("conversations, archived", "reader", "GET W/conversations", archived=True)
    await v.call("scopes, none matching", "reader", "GET W/scopes", filter="archived")
    await v.call("one conversation", "reader", f"GET W/conversations/cnv{world.hot[3:]}")
    await v.call("one scope", "reader", f"GET W/scopes/{world.hot}")
    await v.call("one member", "reader", f"GET W/members/{world.member('owner')}")
    await v.call("me", "reader", "GET /api/v1/me")


async def history(v: Visitor) -> None:
    world = v.world
    messages, middle = f"GET W/scopes/{world.hot}/messages", world.history // 2
    pages: dict[str, dict[str, Any]] = {
        "newest": {},
        "before a seq": {"beforeSeq": middle},
        "after a seq": {"afterSeq": middle},
    }
    for name, query in pages.items():
        page = await v.call(f"history, {name}", "reader", messages, **query)
        expect(len(page["messages"]) == 50, "a full page of history")
    popular = f"{messages}/{world.message(world.hot, 1)}"
    await v.call("one message", "reader", popular)
    await v.call("reactions", "reader", f"{popular}/reactions")
    await v.call("who reacted", "reader", f"{popular}/reactors")
    await v.call("reactions received", "reader", f"GET W/scopes/{world.hot}/received-reactions")


async def unread(v: Visitor) -> None:
    await v.call("workspace with cold hasUnread", "reader", "GET W", grows=COLD_UNREAD)
    await v.call(WITHOUT_UNREAD, "reader", "GET /api/v1/workspaces", includeUnread=False)
    await v.call("", "owner", f"POST W/scopes/{v.world.quiet(0)}/messages", {"body": "news"})
    page = await v.call(WARM_UNREAD, "reader", "GET /api/v1/workspaces")
    expect(page["workspaces"][0]["hasUnread"], "a red dot")
    await v.call("workspace with warm hasUnread", "reader", "GET W")


async def sync(v: Visitor) -> None:
    world = v.world
    create, client = (
        "POST /api/v1/messages/sync/cursors",
        {"workspaceId": world.id, "clientId": "s"},
    )
    idle = (await v.call("create a sync cursor", "reader", create, client))["cursor"]
    whole_pass = "it makes one whole pass over the member's markers"
    name = "create a sync cursor with a marker on every scope"
    marked = (await v.call(name, "absent", create, client, grows=whole_pass))["cursor"]
    page = await v.call("idle sync", "reader", SYNC, cursor=idle)
    expect(not page["scopes"] and not page["hasMore"], "an idle sync")
    await v.call("idle sync with a marker on every scope", "absent", SYNC, cursor=marked)
    # Sent at once, so that they share commits.
    changed = [world.quiet(number) for number in range(1, 11)] + [world.hot] * 30
    await asyncio.gather(
        *(v.call("", "owner", f"POST W/scopes/{s}/messages", {"body": "busy"}) for s in changed)
    )
    page = await v.call("busy sync", "reader", SYNC, cursor=idle, limit=20)
    expect(page["scopes"] and page["hasMore"], "a full page of sync")
    await v.call("busy sync, repeated", "reader", SYNC, cursor=idle, limit=20)
    await v.call("busy sync, second page", "reader", SYNC, cursor=page["cursor"], limit=20)


async def resume(v: Visitor) -> None:
    world, im = v.world, v.stage.im
    member_id, head = world.member("veteran"), world.history // 2
    # The stream holds a row for each event up to `head`, then one row for all that followed.
    tail = (await v.call("snapshot after a long absence", "veteran", "GET W/snapshot"))[
        "snapshotEventSeq"
    ]
    generation = im.streams.generation(member_id)
    with v.stage.admin.cursor() as cursor:
        cursor.execute(
            "SELECT nonce FROM im_stream_events WHERE member_id = %s AND first_event_seq = %s",
            (member_id, head + 1),
        )
        [(nonce,)] = cursor.fetchall()
    path = f"W/events/stream?clientId=d&cursor={stream_cursor(generation, tail - 250, nonce)}"
    async with v.socket("resume, 250 events behind", "veteran", path) as socket:
        await read_until(socket, lambda frame: frame.get("eventSeq") == tail)
        await socket.send(json.dumps({"kind": "ack", "ackedEventSeq": tail}))
    await v.stage.until(lambda: member_id not in im.hub.by_member, "the socket to close")


async def live(v: Visitor) -> None:
    world, im = v.world, v.stage.im
    user = f"/api/v1/users/{world.user('reader')}"
    issued = await v.call("issue a token", "reader", f"POST {user}/tokens")
    v.tokens["device"] = issued["token"]
    cursor = (await v.call("", "reader", "GET W/snapshot"))["streamCursor"]
    path = f"W/events/stream?clientId=live&cursor={cursor}"
    async with v.socket("resume, up to date", "reader", path) as socket:
        await read_until(socket, lambda frame: frame["kind"] == "hello")
    async with v.socket("", "device", path) as socket:
        await read_until(socket, lambda frame: frame["kind"] == "hello")
        for kind in ("subscribeVisibleScope", "typing"):
            await socket.send(json.dumps({"kind": kind, "scopeId": world.hot}))
        send = f"POST W/scopes/{world.hot}/messages"
        await v.call("send, and deliver to a socket", "owner", send, {"body": "live"})
        await read_until(socket, lambda frame: frame.get("type") == "message.created")
        # As if revoked on another server whose hint was lost.
        v.stage.admin.cursor().execute("DELETE FROM auth_tokens WHERE id = %s", [issued["tokenId"]])
        await v.stage.until(lambda: not im.hub.by_member, "a revoked token's socket to close")


async def messages(v: Visitor) -> None:
    world = v.world
    hot, quiet = (f"W/scopes/{scope}/messages" for scope in (world.hot, world.quiet(20)))
    draft = {"body": "hello", "clientMessageId": "once"}
    sent = (await v.call(LARGE_SEND, "reader", f"POST {hot}", draft))["message"]
    await v.call("send, repeated", "reader", f"POST {hot}", draft)
    await v.call("send to a small, quiet channel", "owner", f"POST {quiet}", {"body": "hello"})
    await v.call("send to a small, busy channel", "owner", f"POST {quiet}", {"body": "again"})
    message, popular = f"{hot}/{sent['messageId']}", f"{hot}/{world.message(world.hot, 1)}"
    await v.call("edit", "reader", f"PATCH {message}", {"body": "hello again"})
    await v.call("react", "owner", f"POST {popular}/reactions", {"reaction": "ok"})
    await v.call("take a reaction back", "owner", f"DELETE {popular}/reactions/ok")
    await v.call("first reply", "owner", f"POST {message}/thread", {"body": "first"})
    await v.call("second reply", "reader", f"POST {message}/thread", {"body": "second"})
    await v.call("thread", "reader", f"GET {message}/thread")
    await v.call("delete the newest message", "reader", f"DELETE {message}")
    each_reaction = "its reactions are deleted with it, in batches"
    await v.call(
        "delete a message with reactions", "reader", f"DELETE {popular}", grows=each_reaction
    )


async def long_messages(v: Visitor) -> None:
    messages = f"W/scopes/{v.world.quiet(21)}/messages"
    for _ in range(14):
        await v.call("", "owner", f"POST {messages}", {"body": "😀" * 40_000})
    page = await v.call("history of long messages", "reader", f"GET {messages}", limit=14)
    expect(len(page["messages"]) == 12 and page["hasMore"], "a page cut by its bytes")
    finished = "REPLACE INTO backfills VALUES (%s, '', TRUE, 0, 0)"
    v.stage.admin.cursor().execute(finished, [summaries.BACKFILL])
    long = f"{messages}/{page['messages'][0]['messageId']}"
    await v.call("react to a long message", "owner", f"POST {long}/reactions", {"reaction": "ok"})
    await v.call("reply to a long message", "owner", f"POST {long}/thread", {"body": "first"})
    await v.call("one long message", "reader", f"GET {long}")
    for message in page["messages"]:
        await v.call("", "owner", f"DELETE {messages}/{message['messageId']}")


async def long_walk(v: Visitor) -> None:
    path = f"W/scopes/{v.world.quiet(21)}/messages"
    flood = [await v.call("", "owner", f"POST {path}", {"body": "x"}) for _ in range(FLOOD)]
    *earlier, newest = [f"DELETE {path}/{sent['message']['messageId']}" for sent in flood]
    for delete in earlier:
        await v.call("", "owner", delete)
    await v.call(f"delete the last of {FLOOD} deleted messages", "owner", newest)


async def scopes(v: Visitor) -> None:
    world = v.world
    some, hot = [world.member(number) for number in range(20)], f"PATCH W/scopes/{world.hot}"
    channel = {"type": "channel", "name": "new", "memberIds": some}
    created = await v.call("create a channel", "owner", "POST W/scopes", channel)
    dm = {"type": "dm", "memberIds": some[:1]}
    await v.call("open a DM", "owner", "POST W/scopes", dm)
    opened = await v.call("open a DM again", "owner", "POST W/scopes", dm)
    in_dm = f"W/scopes/{opened['scopeId']}"
    await v.call("leave a DM", 0, f"PATCH {in_dm}", {"removeMemberIds": some[:1]})
    await v.call(
        "send to one who has left the DM", "owner", f"POST {in_dm}/messages", {"body": "?"}
    )
    await v.call("rename a channel", "owner", hot, {"name": "renamed"})
    channel = {"type": "channel", "name": world.hot, "visibility": "public"}
    await v.call("create a public channel, with a name given up", "owner", "POST W/scopes", channel)
    await v.call("remove from a channel", "owner", hot, {"removeMemberIds": some})
    await v.call("add to a channel", "owner", hot, {"addMemberIds": some})
    await v.call("mute", "reader", hot, {"notification": "mute"})
    await v.call("archive a channel", "owner", hot, {"archived": True})
    await v.call("restore a channel", "owner", hot, {"archived": False})
    await v.call("", "owner", f"POST W/scopes/{created['scopeId']}/messages", {"body": "first"})
    await v.call("pin", "reader", f"PATCH W/conversations/cnv{world.hot[3:]}", {"pinned": True})
    targets = [{"scopeId": world.quiet(n), "seq": QUIET_MESSAGES + 1} for n in range(1, 11)]
    await v.call("mark read", "reader", "POST W/read", {"targets": targets})
    each_scope = "the database compares each of the member's read positions with its tails"
    await v.call("mark all read", "reader", "POST W/read-all", grows=each_scope)


async def people(v: Visitor) -> None:
    user = await v.call("create a user", "operator", "POST /api/v1/users", {"name": "new"})
    v.tokens["new"] = user["token"]
    await v.call("create a workspace", "new", "POST /api/v1/workspaces", {"name": "new"})
    added = await v.call("add a member", "owner", "POST W/members", {"userId": user["userId"]})
    await v.call(
        "", "owner", "POST W/members", {"userId": user["userId"]}, refused_as="already_member"
    )
    member = f"W/members/{added['memberId']}"
    await v.call("change a role", "owner", f"PATCH {member}", {"role": "owner"})
    await v.call("revoke a token", "new", f"DELETE /api/v1/tokens/{user['tokenId']}")
    await v.call("remove a member", "owner", f"DELETE W/members/{v.world.member(30)}")


async def diagnosis(v: Visitor) -> None:
    world, each_scope = v.world, "it checks the red dot against every scope of the member"
    # Unread only in a reaction, and only in the member's last scope, so that all are looked at.
    last = max(map(world.quiet, range(world.scopes)))
    await v.call("", "reader", "POST W/read-all")
    message = f"W/scopes/{last}/messages/{world.message(last, 1)}"
    await v.call("", "owner", f"POST {message}/reactions", {"reaction": "ok"})
    for name, who, grows in (
        ("diagnose a member of every scope", "reader", each_scope),
        ("diagnose a member with a long stream", "veteran", "it counts a backlog of over 10,000"),
    ):
        about = {"memberId": world.member(who), "scopeId": world.hot}
        await v.call(name, "operator", "GET W/diagnosis", grows=grows, **about)


async def backfills(v: Visitor) -> None:
    """The first batches of each, as after an upgrade. The later ones are more of the same."""
    scope_id, run = v.world.quiet(22), v.stage.admin.cursor().execute
    for seq, reaction in enumerate(("❤", "❤\ufe0f"), 1):
        row = (scope_id, v.world.member("owner"), reaction, seq)
        run("INSERT INTO scope_message_reactions VALUES (%s, 1, %s, %s, '', %s)", row)
    counts = json.dumps([{"reaction": reaction, "count": 1} for reaction in ("❤", "❤\ufe0f")])
    run(
        "UPDATE scope_messages SET reactions = %s WHERE scope_id = %s AND seq = 1",
        (counts, scope_id),
    )
    path = f"W/scopes/{scope_id}/messages/{v.world.message(scope_id, 1)}/reactions"
    await v.call("", "reader", f"POST {path}", {"reaction": "❤"})
    old = "UPDATE scope_messages SET body = %s WHERE scope_id = %s AND seq = 2"
    run(old, (f"<@{v.world.member('reader')}>", v.world.hot))
    run("INSERT INTO servers VALUES ('srv_older', 1, 0, TRUE, 1)")
    for batch in range(1, BACKFILL_BATCHES + 1):
        advance = v.stage.im.backfills.advance
        await v.work(f"backfills, round {batch}", "background: Backfills.step", advance)


async def failover(v: Visitor) -> None:
    member_id, im = v.world.member("absent"), v.stage.im
    stranded = "INSERT INTO im_stream_events VALUES (%s, 1000000, 1000000, 1, '[]', 0)"
    v.stage.admin.cursor().execute(stranded, [member_id])
    await v.call("", "absent", "GET W/snapshot")
    new_history = partial(im.store.q.history_replace, digest="of another history")
    await v.stage.run_as("background: Relay.rewind_step", new_history)


async def housekeeping(v: Visitor) -> None:
    """Concerns the whole database, so it is played once."""
    await v.call("readiness", "operator", "GET /readyz")
    await v.call("sweep", "operator", "POST /api/v1/sweep")
    await v.held_work("finish interrupted landings", "Landings.step")
    sweep_all = v.stage.im.agents.sweeper.sweep_all
    await v.work("sweep the agents' outbox", "background: Agents.sweep_step", sweep_all)
    v.stage.admin.cursor().execute("INSERT INTO servers VALUES ('srv_gone', 1, 0, TRUE, 1)")
    await v.stage.until_run("ServerDelete")
    new_history = partial(v.stage.im.store.q.secret_replace, name="unused")
    await v.stage.run_as("agentteam restore", new_history)


SCENES = (
    first_screen,
    lists,
    history,
    unread,
    sync,
    resume,
    live,
    messages,
    long_messages,
    answers,
    long_walk,
    mentions,
    onlookers,
    scopes,
    people,
    search,
    diagnosis,
    agents,
    machines,
    files,
    own_export,
    export_of_the_operator,
    mcp_tools,
    push,
    incoming_webhooks,
    *SIGN_IN_SCENES,
    importing,
    administration,
    endpoints,
    erasing_a_user,
    erasure_previews,
    retention,
)
CLOSING_SCENES = (
    erasing_scopes,
    files_of_the_operator,
    backfills,
    failover,
    indexing,
    purges,
    housekeeping,
    backup,
)
