"""The Python SDK's calls. Of a list, the first page is read."""

import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable
from contextlib import aclosing, asynccontextmanager
from typing import TypeVar

from agentteam_client import Client, Connected, Delivery, MemoryStore

from agentteam.ids import conversation_id_of
from bench.sizes.side import PAGE, Side, expect

T = TypeVar("T")


@asynccontextmanager
async def _client(s: Side, who: str) -> AsyncIterator[Client]:
    async with Client(s.url, s.token(who), retry_seconds=0) as client:
        await client.transport.call(object, "GET", "/healthz")  # Connects, off the clock.
        yield client


async def _timed(s: Side, name: str, call: Awaitable[T]) -> T:
    with s.timing("SDK", name):
        return await call


async def _take(s: Side, name: str, items: AsyncIterator[object], count: int = PAGE) -> None:
    with s.timing("SDK", name):
        for _ in range(count):
            expect(await anext(items, None), f"{count} items from {name}")


async def _first(items: AsyncGenerator[object, None], kind: type[T]) -> T:
    while not isinstance(item := await anext(items), kind):
        pass
    return item


async def reads(s: Side) -> None:
    world, hot = s.world, s.world.hot
    async with _client(s, "reader") as client:
        team = client.workspace(world.id)
        await _timed(s, "me", client.me())
        await _timed(s, "info", team.info())
        await _timed(s, "snapshot", team.snapshot())
        await _timed(s, "history", team.history(hot))
        await _timed(s, "message", team.message(hot, world.message(hot, 1)))
        await _timed(s, "scope", team.scope(hot))
        await _timed(s, "member", team.member(world.member("owner")))
        await _take(s, "workspaces", client.workspaces(), 1)
        await _take(s, "tokens", client.tokens(world.user("reader")), 1)
        await _take(s, "scopes", team.scopes())
        await _take(s, "scope_members", team.scope_members(hot))
        await _take(s, "members", team.members())
        await _take(s, "conversations", team.conversations())
        async with aclosing(team.events("sizes-sdk", MemoryStore())) as events:
            await _timed(s, "events, until connected", _first(events, Connected))
        store = MemoryStore()
        for name in ("sync, first run", "sync, idle"):
            with s.timing("SDK", name):
                async for _ in team.sync("sizes-sdk", store):
                    pass


async def writes(s: Side) -> None:
    world, hot = s.world, s.world.hot
    async with _client(s, "reader") as client:
        team, root = client.workspace(world.id), world.message(hot, 1)
        sent = await _timed(s, "send", team.send(hot, "hello"))
        await _timed(s, "edit", team.edit(hot, sent.message_id, "hello again"))
        await _timed(s, "react", team.react(hot, root, "ok"))
        await _timed(s, "unreact", team.unreact(hot, root, "ok"))
        await _timed(s, "reply", team.reply(hot, root, "hello"))
        await _timed(s, "thread", team.thread(hot, root, limit=1))
        await _timed(s, "delete", team.delete(hot, sent.message_id))
        await _timed(s, "mark_read", team.mark_read(hot, sent.seq))
        await _timed(s, "mark_all_read", team.mark_all_read())
        conversation = conversation_id_of(hot)
        await _timed(s, "change_conversation", team.change_conversation(conversation, pinned=True))
        await team.change_conversation(conversation, pinned=False)


async def search(s: Side) -> None:
    async with _client(s, "reader") as client:
        team, scope_id = client.workspace(s.world.id), s.world.quiet(0)
        await _take(s, "search, one scope", team.search("hello", scope_id=scope_id), 1)


async def administration(s: Side) -> None:
    world = s.world
    async with _client(s, "operator") as operator:
        user = await _timed(s, "create_user", operator.create_user("new"))
        issued = await _timed(s, "create_token", operator.create_token(user.user_id))
        await _timed(s, "revoke_token", operator.revoke_token(issued.token_id))
    s.tokens["new"] = user.token
    async with _client(s, "new") as new, _client(s, "owner") as owner:
        team = owner.workspace(world.id)
        await _timed(s, "create_workspace", new.create_workspace("new"))
        member = await _timed(s, "add_member", team.add_member(user.user_id))
        await _timed(s, "create_channel", new.workspace(world.id).create_channel("new"))
        await _timed(s, "open_dm", new.workspace(world.id).open_dm(world.member(100)))
        await _timed(s, "change_scope", team.change_scope(world.hot, name=secrets.token_hex(4)))
        await _timed(s, "set_role", team.set_role(member.member_id, "admin"))
        await _timed(s, "remove_member", team.remove_member(member.member_id))
        await _take(s, "machines", team.machines())
        machine = await _timed(s, "create_machine", team.create_machine("new"))
        agent = await _timed(s, "create_agent", team.create_agent("new", machine.machine_id))
        account = await _timed(s, "create_service_account", team.create_service_account("new"))
        await _timed(s, "replace_token", team.replace_token(agent.member_id))
        for member_id in (agent.member_id, account.member_id):
            await team.remove_member(member_id)
        await _timed(s, "remove_machine", team.remove_machine(machine.machine_id))


async def agents(s: Side) -> None:
    world = s.world
    async with _client(s, "machine 0") as machine, _client(s, "agent 0") as agent:
        team = agent.workspace(world.id)
        sent = await s.send("", "owner", world.hot, f"<@{world.member('agent 0')}>")
        async with aclosing(machine.workspace(world.id).deliveries("1.0.0")) as deliveries:
            with s.timing("SDK", "deliveries, until the newest"):
                while (delivery := await _first(deliveries, Delivery)).seq != sent["seq"]:
                    pass
        await _timed(s, "agent_history", team.agent_history(world.hot))
        await _timed(s, "read_check", team.read_check(world.hot, delivery.seq))
        await _timed(s, "answer", team.answer(delivery, "done"))
