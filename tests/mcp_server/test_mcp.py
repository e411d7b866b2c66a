"""MCP through its official client, over HTTP and over stdio."""

import json
import subprocess
from contextlib import asynccontextmanager

import httpx2
import jsonschema_rs
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from agentteam.limits import rates
from testkit.server import AGENTTEAM, environment
from testkit.waiting import eventually
from tests.agents.kit import Machine
from tests.support.team import Team, call

WRITING = {"send_message", "reply_to_message", "add_reaction"}


@asynccontextmanager
async def connect(person, token=None, **options):
    headers = {"Authorization": f"Bearer {token or person.token}"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False) as http:
        transport = streamable_http_client(person.server.url + "/mcp", http_client=http)
        async with Client(transport, **options) as client:
            yield client


async def use(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def problem(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content
    return result.content[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_every_tool(alice, bob, mode):
    room, dm = alice.channel(bob, name="plans"), alice.dm(bob)
    lobby = alice.channel(visibility="public")
    asked = alice.send(room, f"<@{bob.id}> is the zeppelin ready? " + "x" * 600)
    here = {"scopeId": room, "messageId": asked["messageId"]}
    eventually(lambda: bob.get("/search", q="zeppelin")["results"])
    async with connect(bob, mode=mode) as client:
        tools = (await client.list_tools()).tools
        for tool in tools:
            jsonschema_rs.meta.validate(tool.input_schema)
            assert all("type" in field for field in tool.input_schema["properties"].values())
        assert {tool.name for tool in tools if not tool.annotations.read_only_hint} == WRITING

        [workspace] = (await use(client, "list_workspaces"))["workspaces"]
        assert workspace["workspaceId"] == bob.workspace_id
        first, second = (await use(client, "list_conversations"))["conversations"]
        assert (first["name"], first["hasMention"], first["lastMessage"]["truncated"]) == (
            "#plans",
            True,
            True,
        )
        assert (second["scopeId"], second["name"], second["hasUnread"]) == (
            dm,
            "DM with alice",
            False,
        )
        assert lobby in [
            scope["scopeId"] for scope in (await use(client, "list_channels"))["scopes"]
        ]
        assert len((await use(client, "list_members"))["members"]) == 3

        page = await use(client, "read_messages", scopeId=room, beforeSeq=None)
        assert [(m["authorName"], m["body"]) for m in page["messages"]] == [
            ("alice", asked["body"])
        ]
        assert page["names"][bob.id] == "bob" and page["yourMemberId"] == bob.id
        for tool, arguments in (("search_messages", {"query": "zeppelin"}), ("list_mentions", {})):
            [found] = (await use(client, tool, **arguments))["results"]
            assert found["messageId"] == asked["messageId"]

        for _ in range(2):
            await use(client, "send_message", scopeId=room, body="是的", clientMessageId="once")
        reply = await use(client, "reply_to_message", **here, body="tomorrow")
        await use(client, "add_reaction", **here, reaction="👍")
        thread = await use(client, "read_messages", scopeId=reply["message"]["scopeId"])
        assert [message["body"] for message in thread["messages"]] == ["tomorrow"]
        assert "thread in #plans" in thread["names"].values()
    root, sent = alice.history(room)
    assert (sent["body"], sent["authorMemberId"]) == ("是的", bob.id)
    assert (
        root["reactions"] == [{"reaction": "👍", "count": 1}] and root["thread"]["replyCount"] == 1
    )


async def test_a_tool_refuses_what_its_route_would(server, alice, bob):
    room, secret = alice.channel(bob), alice.channel()
    async with connect(bob) as client:
        for tool, arguments, expected in (
            ("read_messages", {"scopeId": secret}, "not_found: no such scope"),
            ("send_message", {"scopeId": secret, "body": "x"}, "not_found: no such scope"),
            ("list_members", {"workspaceId": Team(server).owner.workspace_id}, "no such workspace"),
            ("send_message", {"scopeId": room, "body": "x" * 40_001}, "too_large"),
            ("send_message", {"scopeId": room, "body": 7}, "`$.body`"),
            ("send_message", {"scopeId": room}, "`body` is blank"),
            ("send_message", {"scopeId": room, "body": "x", "streaming": True}, "takes only"),
            ("read_messages", {"scopeId": room, "limit": 201}, "`$.limit`"),
            ("read_messages", {"scopeId": "#general"}, "`scopeId` must be an id"),
            ("read_messages", {}, "`scopeId` must be an id"),
            ("search_messages", {"query": " "}, "blank"),
            ("shout", {}, "no such tool"),
        ):
            assert expected in await problem(client, tool, **arguments)
        bob.post("/api/v1/workspaces", name="another")
        assert "give `workspaceId`" in await problem(client, "list_conversations")
        assert (await use(client, "list_conversations", workspaceId=bob.workspace_id))[
            "conversations"
        ]
    assert alice.history(room) == []


async def test_a_read_only_token_only_reads(alice):
    room = alice.channel()
    token = alice.post(f"/api/v1/users/{alice.user_id}/tokens", readOnly=True)["token"]
    async with connect(alice, token) as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert "read_messages" in names and names.isdisjoint(WRITING)
        assert (await use(client, "read_messages", scopeId=room))["messages"] == []
        assert "read_only_token" in await problem(client, "send_message", scopeId=room, body="x")


def test_who_gets_in(server, team):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    tokens = {None: 401, "atk_0": 401, server.admin_token: 403, Machine(team.owner).token: 403}
    for token, status in (tokens | {team.add(role="guest").token: 200}).items():
        assert call(server, token, "POST", "/mcp", ping).status_code == status
    assert call(server, team.owner.token, "GET", "/mcp").status_code == 405
    assert call(server, team.owner.token, "POST", "/mcp", content=b"{").status_code == 400


async def test_agents_meet_the_version_gate_and_all_the_rate_limits(start_server):
    owner = Team(start_server(daemon_min_version="2.0.0", rate_limits="on")).owner
    machine = Machine(owner)
    bot = machine.agent()
    room = owner.channel(bot)
    async with connect(bot) as client:
        assert "upgrade_required" in await problem(client, "read_messages", scopeId=room)
        assert "upgrade_required" in await problem(client, "send_message", scopeId=room, body="x")
        with machine.daemon("2.0.0"):
            await use(client, "send_message", scopeId=room, body="hello")
    assert [message["authorMemberId"] for message in owner.history(room)] == [bot.id]

    # Too long to be stored, so that only their bytes count.
    arguments = {"scopeId": room, "body": "x" * 500_000}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    request["params"] = {"name": "send_message", "arguments": arguments}
    tries = range(10 * rates.BODY_BYTES.burst // 500_000)
    answers = (call(owner.server, owner.token, "POST", "/mcp", request) for _ in tries)
    assert any("rate_limited" in answer.text for answer in answers)


async def test_over_stdio(server, alice):
    room = alice.channel()
    alice.post("/api/v1/workspaces", name="another")
    env = environment(url=server.url, token=alice.token, workspace=alice.workspace_id)
    program = StdioServerParameters(command=AGENTTEAM[0], args=[*AGENTTEAM[1:], "mcp"], env=env)
    async with Client(program) as client:
        assert {tool.name for tool in (await client.list_tools()).tools} > WRITING
        await use(client, "send_message", scopeId=room, body="over stdio ✓")
        page = await use(client, "read_messages", scopeId=room)
        assert [message["body"] for message in page["messages"]] == ["over stdio ✓"]
        assert "not_found" in await problem(client, "read_messages", scopeId="scp_0")
    ended = subprocess.run(
        [*AGENTTEAM, "mcp"],
        env=env | {"AGENTTEAM_TOKEN": "atk_0"},
        capture_output=True,
        text=True,
        input="",
        check=False,
    )
    assert (ended.returncode, ended.stdout) == (1, "") and "unknown" in ended.stderr
