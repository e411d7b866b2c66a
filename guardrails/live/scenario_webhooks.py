"""The scenario's steps for webhooks."""

from urllib.parse import urlsplit

from guardrails.live.visitor import Visitor, expect

URL = "https://localhost/"
ALERT = {"text": "*disk* full"}


async def incoming_webhooks(v: Visitor) -> None:
    # A new channel: the seeded webhooks have no authors.
    channel = await v.call("", "owner", "POST W/scopes", {"type": "channel", "name": "alerts"})
    path = f"W/scopes/{channel['scopeId']}/webhooks"
    made = await v.call("add a webhook", "owner", f"POST {path}", {"name": "alerts"})
    expect((await v.call("a channel's webhooks", "owner", f"GET {path}"))["webhooks"], "a webhook")
    await v.call("post through a webhook", "owner", f"POST {urlsplit(made['url']).path}", ALERT)
    await v.call("revoke a webhook", "owner", f"DELETE W/webhooks/{made['webhookId']}")


async def endpoints(v: Visitor) -> None:
    stage, named = v.stage, {"name": "posted to"}
    machine_id = (await v.call("", "owner", "POST W/machines", named))["machineId"]
    agent = await v.call("", "owner", "POST W/agents", {**named, "machineId": machine_id})
    dm = await v.call(
        "", "owner", "POST W/scopes", {"type": "dm", "memberIds": [agent["memberId"]]}
    )
    path, endpoint = f"W/machines/{machine_id}/endpoint", {"url": URL, "daemonVersion": "1.0.0"}
    stage.outbound.statuses = [500]
    await v.call("set an endpoint", "owner", f"POST {path}", endpoint)
    await v.call("", "owner", f"POST W/scopes/{dm['scopeId']}/messages", {"body": "hello"})
    await stage.until_run("OutboxDelete")
    expect(not stage.outbound.statuses, "a request that failed, and then one that did not")
    await v.call("an endpoint", "owner", f"GET {path}")
    await v.call("remove an endpoint", "owner", f"DELETE {path}")
    await stage.until(lambda: not stage.im.agents.daemons, "the feeder to end")
    await stage.run_as("background: Endpoints.scan_step", stage.held["Endpoints.scan_step"])
