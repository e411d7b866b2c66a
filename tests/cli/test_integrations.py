"""The commands for webhooks, endpoints and push, and through them the Python SDK's calls."""

from agentteam_client import Client
from standardwebhooks import Webhook

from testkit.client import request
from tests.push.browser import Keys
from tests.webhooks.kit import NOWHERE, Listener


def test_a_webhook_from_creation_to_revocation(run, alice):
    room, acting = alice.channel(name="alerts"), ("--as", alice.user_id)
    webhook_id, url = run("webhook", "create", "#Alerts", "Grafana", *acting).split()
    assert request("POST", url, json={"text": "hi"}).is_success and len(alice.history(room)) == 1
    listed = run("webhook", "list", "alerts", *acting)
    assert webhook_id in listed and "Grafana" in listed and url not in listed
    run("webhook", "revoke", webhook_id, *acting)
    assert request("POST", url, json={"text": "hi"}).status_code == 404


def test_an_agent_behind_an_endpoint(run, team):
    owner, acting = team.owner, ("--as", team.owner.user_id)
    with Listener() as listener:
        [made] = run("agent", "create", "helper", "--endpoint", listener.url, "--json", *acting)
        dm = owner.post("/scopes", type="dm", memberIds=[made["memberId"]])["scopeId"]
        owner.send(dm, "hello")
        received = listener.next()
        assert Webhook(made["webhookSecret"]).verify(received.body, received.headers)
        assert run("endpoint", "set", made["machineId"], listener.url, *acting).startswith("whsec_")
        assert run("endpoint", "show", made["machineId"], *acting) == f"{listener.url}\tno error\n"
        assert run("endpoint", "remove", made["machineId"], *acting) == "Removed.\n"


async def test_the_sdk_subscribes_and_prints_no_secret(server, alice):
    async with Client(server.url, alice.token) as client:
        keys = Keys().json | {"p256dh": await client.push_key()}
        made = await client.subscribe_push(NOWHERE + alice.id, **keys, preview=False)
        assert await client.push_subscriptions() == [made] and not made.preview
        webhook = await client.workspace(alice.workspace_id).create_webhook(alice.channel(), "ci")
        assert webhook.url not in repr(webhook)


def test_the_operator_removes_a_push_subscription(run, alice):
    alice.post("/api/v1/push/subscriptions", endpoint=NOWHERE + alice.id, keys=Keys().json)
    subscription_id, _, service, *_ = run("push", "list", "--as", alice.user_id).split("\t")
    assert service == "127.0.0.1"
    run("push", "remove", subscription_id, "--as", alice.user_id)
    assert run("push", "list", "--as", alice.user_id) == ""
