"""The scenario's steps for agents and their machines."""

import json
from itertools import count

from agentteam.wire.agents import DEFAULT_WINDOW as WINDOW
from guardrails.live.visitor import Visitor, expect, read_until

RUNTIME = "W/agent-runtime"
READY = json.dumps({"kind": "ready", "daemonVersion": "1.1.0"})


async def agents(v: Visitor) -> None:
    world, stage, agent = v.world, v.stage, "agent 0"
    hot = {"scopeId": world.hot}
    page = await v.call(
        "agent history", agent, f"GET {RUNTIME}/history", **hot, afterActivitySeq=99
    )
    expect(len(page["activities"]) == 50, "a full page of activity")
    await v.call("agent read check", agent, f"GET {RUNTIME}/read-check", **hot)
    await v.call("agent send", agent, f"POST {RUNTIME}/send", {**hot, "body": "done"})
    mention = {"body": f"<@{world.member(agent)}>"}
    await v.call(
        "send that wakes an agent", "owner", f"POST W/scopes/{world.hot}/messages", mention
    )
    async with v.socket("daemon with a backlog", "machine 0", "W/daemon/stream") as socket:
        await socket.send(READY)
        deliveries = count(1)
        await read_until(socket, lambda f: f["kind"] == "delivery" and next(deliveries) == WINDOW)
    await stage.until(lambda: not stage.im.agents.daemons, "the daemon's socket to close")
    async with v.socket("", "machine 0", "W/daemon/stream") as socket:
        await socket.send(READY)
        delivery = await read_until(socket, lambda frame: frame["kind"] == "delivery")
        await socket.send(json.dumps({"kind": "ack", "deliveryId": delivery["deliveryId"]}))
        await stage.until_run("OutboxDelete")
        newest = await read_until(socket, lambda frame: frame["kind"] == "delivery")
    await stage.until(lambda: not stage.im.agents.daemons, "the daemon's socket to close")
    path = f"POST {RUNTIME}/deliveries/{newest['deliveryId']}"
    begun = await v.call("begin an attempt", agent, f"{path}/attempts", {"attempt": 1})
    expect(begun["history"], "the conversation so far")
    await v.call("set a delivery aside", agent, f"{path}/set-aside")
    await v.call("typing", agent, f"POST W/scopes/{world.hot}/typing")
    cursor = (await v.call("", "agent 1", "GET W/snapshot"))["streamCursor"]
    async with v.socket("", "agent 1", f"W/events/stream?clientId=a&cursor={cursor}"):
        await stage.until_run("MachineListByIds")
    await stage.until(lambda: not stage.im.hub.by_member, "the agent's socket to close")


async def machines(v: Visitor) -> None:
    world, named = v.world, {"name": "new"}
    expect((await v.call("machines", "owner", "GET W/machines"))["nextCursor"], "many machines")
    machine_id = (await v.call("add a machine", "owner", "POST W/machines", named))["machineId"]
    machine = f"W/machines/{machine_id}"
    agent = await v.call(
        "add an agent", "owner", "POST W/agents", {**named, "machineId": machine_id}
    )
    account = await v.call("add a service account", "owner", "POST W/service-accounts", named)
    await v.call("a machine's agents", "owner", f"GET {machine}/agents")
    for kind, path in (
        ("a machine", machine),
        ("an agent", f"W/agents/{agent['memberId']}"),
        ("a service account", f"W/service-accounts/{account['memberId']}"),
    ):
        await v.call(f"replace {kind}'s token", "owner", f"POST {path}/token")
    joining = {"addMemberIds": [agent["memberId"]]}
    await v.call("add an agent to a channel", "owner", f"PATCH W/scopes/{world.hot}", joining)
    mention = {"scopeId": world.hot, "body": f"<@{agent['memberId']}>"}
    await v.call("agent send that wakes another", "agent 0", f"POST {RUNTIME}/send", mention)
    await v.call("remove an agent", "owner", f"DELETE W/members/{agent['memberId']}")
    await v.call("remove a machine", "owner", f"DELETE {machine}")
