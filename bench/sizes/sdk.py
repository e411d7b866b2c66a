"""The Python SDK's calls. Of a list, the first page is read."""

import secrets
import tempfile
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import TypeVar

import httpx
from agentteam_client import Client, Connected, Delivery, MemoryStore

from agentteam.ids import conversation_id_of
from bench.sizes.side import PAGE, Side, expect, picture

T = TypeVar("T")


@asynccontextmanager
async def as_member(s: Side, who: str) -> AsyncIterator[Client]:
    async with Client(s.url, s.token(who) or None, retry_seconds=0) as client:

        async def note(request: httpx.Request) -> None:
            s.note_request(request.method, request.url.path)

        client.transport._http.event_hooks["request"].append(note)
        await client.transport.call(object, "GET", "/healthz")  # Connects, off the clock.
        yield client


async def timed(s: Side, name: str, call: Awaitable[T]) -> T:
    with s.timing("SDK", name):
        return await call


async def take(s: Side, name: str, items: AsyncIterator[object], count: int = PAGE) -> None:
    with s.timing("SDK", name):
        found = [await anext(items, None) for _ in range(max(1, count))]
    expect(sum(item is not None for item in found) == count, f"{count} items from {name}")


async def _first(items: AsyncGenerator[object, None], kind: type[T]) -> T:
    while not isinstance(item := await anext(items), kind):
        pass
    return item


async def reads(s: Side) -> None:
    world, hot = s.world, s.world.hot
    async with as_member(s, "reader") as client:
        team = client.workspace(world.id)
        await timed(s, "me", client.me())
        await timed(s, "info", team.info())
        await timed(s, "snapshot", team.snapshot())
        await timed(s, "history", team.history(hot))
        await timed(s, "message", team.message(hot, world.message(hot, 1)))
        await timed(s, "scope", team.scope(hot))
        await timed(s, "member", team.member(world.member("owner")))
        await timed(s, "reactors", team.reactors(hot, world.message(hot, 1)))
        await timed(s, "received_reactions", team.received_reactions(hot))
        await take(s, "mentions", team.mentions())
        await take(s, "workspaces", client.workspaces(), 1)
        await take(s, "tokens", client.tokens(world.user("reader")), 1)
        await take(s, "scopes", team.scopes())
        await take(s, "scope_members", team.scope_members(hot))
        await take(s, "members", team.members())
        await take(s, "conversations", team.conversations())
        async with aclosing(team.events("sizes-sdk", MemoryStore())) as events:
            await timed(s, "events, until connected", _first(events, Connected))
        store = MemoryStore()
        for name in ("sync, first run", "sync, idle"):
            with s.timing("SDK", name):
                async for _ in team.sync("sizes-sdk", store):
                    pass


async def writes(s: Side) -> None:
    world, hot = s.world, s.world.hot
    async with as_member(s, "reader") as client:
        team, root = client.workspace(world.id), world.message(hot, 1)
        sent = await timed(s, "send", team.send(hot, "hello"))
        await timed(s, "edit", team.edit(hot, sent.message_id, "hello again"))
        await timed(s, "react", team.react(hot, root, "ok"))
        await timed(s, "unreact", team.unreact(hot, root, "ok"))
        await timed(s, "reply", team.reply(hot, root, "hello"))
        await timed(s, "thread", team.thread(hot, root, limit=1))
        await timed(s, "delete", team.delete(hot, sent.message_id))
        await timed(s, "mark_read", team.mark_read(hot, sent.seq))
        await timed(s, "mark_all_read", team.mark_all_read())
        conversation = conversation_id_of(hot)
        await timed(s, "change_conversation", team.change_conversation(conversation, pinned=True))
        await team.change_conversation(conversation, pinned=False)


async def search(s: Side) -> None:
    async with as_member(s, "reader") as client:
        team, scope_id = client.workspace(s.world.id), s.world.quiet(0)
        await take(s, "search, one scope", team.search("seeded", scope_id=scope_id), 1)
        await timed(s, "search_page, every scope", team.search_page("nowhere"))


async def administration(s: Side) -> None:
    world = s.world
    async with as_member(s, "operator") as operator:
        user = await timed(s, "create_user", operator.create_user("new"))
        issued = await timed(s, "create_token", operator.create_token(user.user_id))
        await timed(s, "revoke_token", operator.revoke_token(issued.token_id))
    s.tokens["new"] = user.token
    async with as_member(s, "new") as new, as_member(s, "owner") as owner:
        team = owner.workspace(world.id)
        await timed(s, "create_workspace", new.create_workspace("new"))
        member = await timed(s, "add_member", team.add_member(user.user_id))
        await timed(s, "create_channel", new.workspace(world.id).create_channel("new"))
        await timed(s, "open_dm", new.workspace(world.id).open_dm(world.member(100)))
        await timed(s, "change_scope", team.change_scope(world.hot, name=secrets.token_hex(4)))
        await timed(s, "set_role", team.set_role(member.member_id, "admin"))
        await timed(s, "remove_member", team.remove_member(member.member_id))
        await take(s, "machines", team.machines())
        machine = await timed(s, "create_machine", team.create_machine("new"))
        agent = await timed(s, "create_agent", team.create_agent("new", machine.machine_id))
        account = await timed(s, "create_service_account", team.create_service_account("new"))
        await timed(s, "replace_token", team.replace_token(agent.member_id))
        for member_id in (agent.member_id, account.member_id):
            await team.remove_member(member_id)
        await timed(s, "remove_machine", team.remove_machine(machine.machine_id))


async def agents(s: Side) -> None:
    world = s.world
    async with as_member(s, "machine 0") as machine, as_member(s, "agent 0") as agent:
        team = agent.workspace(world.id)
        sent = await s.send("", "owner", world.hot, f"<@{world.member('agent 0')}>")
        async with aclosing(machine.workspace(world.id).deliveries("1.0.0")) as deliveries:
            with s.timing("SDK", "deliveries, until the newest"):
                while (delivery := await _first(deliveries, Delivery)).seq != sent["seq"]:
                    pass
        await timed(s, "agent_history", team.agent_history(world.hot))
        await timed(s, "read_check", team.read_check(world.hot, delivery.seq))
        await timed(s, "answer", team.answer(delivery, "done"))
        await timed(s, "begin_attempt", team.begin_attempt(delivery, 1))
        await timed(s, "set_aside", team.set_aside(delivery))


async def answers(s: Side) -> None:
    hot = s.world.hot
    async with as_member(s, "owner") as owner:
        team = owner.workspace(s.world.id)
        await timed(s, "typing", team.typing(hot))
        start = team.send(hot, "", streaming=True, actions={"yes": "Yes"})
        message_id = (await timed(s, "send, streaming", start)).message_id
        await timed(s, "append", team.append(hot, message_id, 0, "hello"))
        await timed(s, "finish", team.finish(hot, message_id))
        await timed(s, "choose", team.choose(hot, message_id, "yes"))
        message_id = (await team.send(hot, "hello", streaming=True)).message_id
        await timed(s, "stop", team.stop(hot, message_id))


async def files(s: Side) -> None:
    await s.newcomer()
    hot, own = s.world.hot, await s.new_channel("new")
    async with as_member(s, "owner") as owner, as_member(s, "new") as new:
        team = owner.workspace(s.world.id)
        file_id = (await timed(s, "upload", team.upload(hot, picture(), "a.png"))).file_id
        await timed(s, "download", team.download(file_id))
        await timed(s, "thumbnail", team.thumbnail(file_id))
        await timed(s, "discard_file", team.discard_file(file_id))
        team = new.workspace(s.world.id)
        file_id = (await team.upload(own, b"notes", "a.txt")).file_id
        await timed(s, "send, with a file", team.send(own, "", file_ids=[file_id]))
        export_id = (await timed(s, "start_export", team.start_export())).export_id
        await take(s, "exported_messages", team.exported_messages(export_id), 2)
        with tempfile.TemporaryDirectory() as folder:
            await timed(s, "save_file", team.save_file(file_id, Path(folder, "a")))
            exported = team.save_file(file_id, Path(folder, "b"), export_id=export_id)
            await timed(s, "save_file, of an export", exported)


async def webhooks(s: Side) -> None:
    """The endpoint is this server, and its machine has no agent to be woken."""
    hot = s.world.hot
    async with as_member(s, "owner") as owner:
        team = owner.workspace(s.world.id)
        made = await timed(s, "create_webhook", team.create_webhook(hot, "alerts"))
        await timed(s, "webhooks", team.webhooks(hot))
        post = f"POST {made.url.removeprefix(s.url)}"
        await s.call("post through a webhook", "nobody", post, {"text": "hello"})
        await timed(s, "revoke_webhook", team.revoke_webhook(made.webhook_id))
        machine_id = (await team.create_machine("new")).machine_id
        await timed(s, "set_endpoint", team.set_endpoint(machine_id, f"{s.url}/healthz"))
        await timed(s, "endpoint", team.endpoint(machine_id))
        await timed(s, "remove_endpoint", team.remove_endpoint(machine_id))
        await team.remove_machine(machine_id)
