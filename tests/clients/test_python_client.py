import asyncio
import logging
import subprocess
import sys
import tomllib
from contextlib import aclosing
from pathlib import Path

import agentteam_client as sdk
import msgspec
import pytest
from agentteam_client import example_agent, excerpt_parts

from testkit.proxy import Proxy
from testkit.server import environment
from testkit.waiting import eventually
from tests.agents.kit import Machine
from tests.clients.kit import Child, absent_server
from tests.support.team import path_of


@pytest.fixture
async def client(alice):
    async with sdk.Client(alice.server.url + "/", f" {alice.token}\n") as opened:
        yield opened


@pytest.fixture
def workspace(client, alice):
    return client.workspace(alice.workspace_id)


async def first(items, kind):
    async with asyncio.timeout(60):
        async for item in items:
            if isinstance(item, kind):
                return item
    raise AssertionError("the loop ended")


async def test_streaming_and_choosing(workspace, alice):
    room = alice.channel()
    async with aclosing(workspace.events(deltas=True)) as items:
        await first(items, sdk.Connected)
        answer = await workspace.send(room, "", streaming=True, actions={"ok": "Fine"})
        at = (room, answer.message_id)
        await first(items, sdk.MessageCreated)
        assert await workspace.append(*at, 0, "😀 go") == 4
        assert (await first(items, sdk.Delta)).text == "😀 go"
    assert (await workspace.finish(*at)).body == "😀 go"
    assert (await workspace.choose(*at, "ok")).decision.member_id == alice.id
    other = await workspace.reply(*at, "", streaming=True)
    assert (await workspace.stop(other.scope_id, other.message_id)).state == "stopped"


async def test_typed_calls(client, workspace, alice, bob):
    assert (await client.me()).name == "alice"
    assert [w.workspace_id async for w in client.workspaces()] == [workspace.id]
    scope = await workspace.create_channel("room", [bob.id], visibility="public", topic="t")
    room = scope.scope_id
    message = await workspace.send(room, "first 😀")
    at = (room, message.message_id)
    assert (await workspace.edit(*at, "edited")).revision == 2
    for reaction in ("👍", "...", "a/b?c#d%"):
        assert (await workspace.react(*at, reaction)).own == [reaction]
        assert [r.reaction for r in (await workspace.reactors(*at)).reactors] == [reaction]
        assert (await workspace.received_reactions(at[0])).reactions == []
        assert (await workspace.unreact(*at, reaction)).own == []
    await workspace.unreact(*at, "..")  # Unescaped, that path would be the message's own.
    assert not (await workspace.message(*at)).deleted
    reply = await workspace.reply(*at, "reply")
    assert (await workspace.thread(*at)).messages == [reply]
    assert (await workspace.message(*at)).body == "edited"
    assert (await workspace.delete(*at)).deleted
    theirs = bob.send(room, "theirs")
    assert (await workspace.info()).has_unread
    await workspace.mark_read(room, theirs["seq"])
    await workspace.mark_all_read()
    assert not (await workspace.scope(room)).has_unread
    assert [m.body for m in (await workspace.history(room, after_seq=1)).messages] == ["theirs"]
    assert (await workspace.read_check(room, 1)).has_new
    page = await workspace.agent_history(room, after_activity_seq=0)
    assert page.activities[-1].type == "message.deleted"
    changed = await workspace.change_scope(room, topic="", remove=[bob.id], notification="quiet")
    assert (changed.topic, changed.notification) == (None, "quiet")
    assert [m.member_id async for m in workspace.scope_members(room)] == [alice.id]
    dm = await workspace.open_dm(bob.id)
    await workspace.change_conversation(dm.conversation_id, pinned=True)
    assert (await anext(workspace.conversations())).scope_id == dm.scope_id
    pages = workspace._transport.pages(sdk.Member, alice.base + "/members", "members", limit=1)
    assert sorted([member.name async for member in pages]) == ["alice", "bob", "owner"]


async def test_search(workspace, alice):
    room = alice.channel()
    sent = alice.send(room, "the quarterly café report")
    await asyncio.to_thread(eventually, lambda: alice.get("/search", q="cafe")["results"])
    today = (await workspace.scope(room)).created_at
    found = [r.message_id async for r in workspace.search("CAFE", scope_id=room, since=today)]
    assert found == [sent["messageId"]]
    [result] = [r async for r in workspace.search("caf* from:alice", time_zone="Asia/Tokyo")]
    parts = [("the quarterly ", False), ("café", True), (" report", False)]
    assert excerpt_parts(result) == parts


async def test_failures_name_their_cause(workspace, alice):
    with pytest.raises(sdk.ApiError) as refused:
        await workspace.send(alice.channel(), " ")
    assert (refused.value.status, refused.value.message) == (400, "`body` is blank")
    with pytest.raises(sdk.AgentTeamError, match="Unicode"):
        await workspace.send(alice.channel(), "\ud800")
    for url in ("", "localhost:8000", "ftp://host", "http://host/?a", "http://host:99999"):
        with pytest.raises(sdk.AgentTeamError, match="must look like"):
            sdk.Client(url, "token")
    with absent_server() as url, pytest.raises(sdk.Unreachable):
        async with sdk.Client(url, "t", retry_seconds=0) as absent:
            await absent.me()


async def test_a_call_that_cannot_be_repeated_is_not(server, team):
    alice = team.owner
    async with Proxy(server.url) as network:
        network.lose_reply(b"once")
        async with sdk.Client(network.url, alice.token) as client:
            with pytest.raises(sdk.Unreachable):
                await client.workspace(alice.workspace_id).create_machine("once")
    assert [machine["name"] for machine in alice.get("/machines")["machines"]] == ["once"]


async def test_without_a_store_the_servers_checkpoint_is_the_place(workspace, alice, caplog):
    caplog.set_level(logging.DEBUG)
    room = alice.channel()
    async with aclosing(workspace.events("script")) as items:
        assert isinstance(await anext(items), sdk.Snapshot)
        await first(items, sdk.Connected)
        alice.send(room, "handled")
        alice.send(room, "left half done")
        await first(items, sdk.MessageCreated)
        await first(items, sdk.MessageCreated)
    async with aclosing(workspace.events("script")) as items:
        assert isinstance(await anext(items), sdk.Connected)
        assert (await anext(items)).payload.message.body == "left half done"
    assert alice.token not in caplog.text


async def test_cursor_sync_keeps_its_place_in_a_file(workspace, alice, bob, tmp_path):
    room, path = alice.channel(bob), tmp_path / "new" / "cursors.json"

    async def catch_up():
        return [item async for item in workspace.sync("cron", sdk.FileStore(path), limit=2)]

    assert [type(item) for item in await catch_up()] == [sdk.Snapshot]
    sent = [bob.send(room, str(number)) for number in range(5)]
    bob.post(path_of(sent[0]) + "/reactions", reaction="👍")
    async with aclosing(workspace.sync("cron", sdk.FileStore(path), limit=2)) as abandoned:
        await anext(abandoned)
    changes = await catch_up()
    assert [m.body for scope in changes for m in scope.messages] == list("01234")
    assert [type(e) for scope in changes for e in scope.activities] == [sdk.ReactionChanged]
    assert await catch_up() == []
    [key] = [key for key in msgspec.json.decode(path.read_bytes()) if key.startswith("sync")]
    await sdk.FileStore(path).save(key, "from another database")
    assert [type(item) for item in await catch_up()] == [sdk.Snapshot]
    path.write_text("someone's notes")
    with pytest.raises(sdk.AgentTeamError, match="not a file of cursors"):
        await catch_up()


async def test_sync_tells_of_a_new_role_whether_or_not_a_scope_changed(team, workspace, alice):
    room, store = alice.channel(), sdk.MemoryStore()

    async def roles():
        return [(type(item), item.viewer_role) async for item in workspace.sync("cron", store)]

    assert await roles() == [(sdk.Snapshot, "member")]
    team.owner.patch(f"/members/{alice.id}", role="guest")
    async with aclosing(workspace.sync("cron", store)) as abandoned:
        await anext(abandoned)
    assert await roles() == [(sdk.Snapshot, "guest")]
    assert await roles() == []
    team.owner.patch(f"/members/{alice.id}", role="admin")
    alice.send(room, "promoted")
    assert await roles() == [(sdk.SyncedScope, "admin"), (sdk.Snapshot, "admin")]


async def test_a_delivery_is_handled_and_answered_once(server, team, alice):
    machine = Machine(team.owner)
    bot = machine.agent()
    dm = alice.dm(bot)
    async with (
        Proxy(server.url) as network,
        sdk.Client(network.url, machine.token) as daemon,
        sdk.Client(server.url, bot.token) as agent,
    ):
        runs, own = daemon.workspace(bot.workspace_id), agent.workspace(bot.workspace_id)
        alice.send(dm, "question")
        async with aclosing(runs.deliveries("1.0.0")) as interrupted:
            await own.answer(await first(interrupted, sdk.Delivery), "answer")
        async with aclosing(runs.deliveries("1.0.0")) as items:
            again = await first(items, sdk.Delivery)
            assert await own.answer(again, "the answer, reworded") is None
            await network.cut()  # The ack is lost, so the server sends the delivery a third time.
            alice.send(dm, "next")
            assert (await first(items, sdk.Delivery)).message.body == "next"
            with machine.daemon(), pytest.raises(sdk.StreamEnded, match="replaced"):
                await first(items, sdk.Snapshot)
    assert [message["body"] for message in alice.history(dm)] == ["question", "answer", "next"]


def test_the_example_agent_answers(server, team, alice):
    machine = Machine(team.owner)
    bot = machine.agent()
    room = alice.channel(bot)
    env = environment(
        url=server.url, workspace=bot.workspace_id, machine_token=machine.token, token=bot.token
    )
    alice.send(room, "not for the agent")
    alice.send(room, f"<@{bot.id}> one two three")
    with Child([sys.executable, "-m", "agentteam_client.example_agent"], env):
        [answer] = eventually(lambda: alice.history(room)[2:])
    assert (answer["authorMemberId"], answer["body"]) == (bot.id, "Words counted: 3.")
    assert len(Path(example_agent.__file__).read_text().splitlines()) < 30


def test_the_package_needs_nothing_of_the_server():
    project = tomllib.loads((Path(sdk.__file__).parents[1] / "pyproject.toml").read_text())
    assert len(project["project"]["dependencies"]) == 5
    script = "import sys, agentteam_client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"agentteam", "agentteam_sql", "fastapi", "pydantic", "aiomysql", "typer"} & set(
        loaded
    )


async def test_mentions_and_subscriptions(workspace, alice, bob, carol):
    room, public, absent = alice.channel(bob), bob.channel(visibility="public"), []
    await workspace.send(room, f"<@{bob.id}> <@{carol.id}>", on_not_in_scope=absent.extend)
    assert absent == [carol.id]
    named = bob.send(room, "<@channel>")["messageId"]
    assert [(m.message_id, m.unread) async for m in workspace.mentions()] == [(named, True)]
    assert (await workspace.scope(room)).has_mention
    async with aclosing(workspace.events(subscribe=[public])) as items:
        assert (await first(items, sdk.ScopeUpserted)).scope_id == public
        bob.send(public, "live")
        created = await first(items, sdk.MessageCreated)
    assert (created.payload.message.body, created.event_seq) == ("live", None)
