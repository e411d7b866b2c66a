"""Incoming webhooks, called by the clients that people point at Slack."""

import json
from urllib.parse import urlsplit

import apprise
import pytest
from slack_sdk.models.attachments import Attachment, AttachmentField
from slack_sdk.models.blocks import HeaderBlock, SectionBlock
from slack_sdk.webhook import WebhookClient

from agentteam.webhooks.incoming import MAX_WEBHOOKS_PER_CHANNEL
from testkit.client import request
from tests.agents.kit import Machine
from tests.support.team import Team, call, refusal
from tests.webhooks.kit import new_webhook


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def room(alice, bob):
    return alice.channel(bob)


@pytest.fixture
def hook(alice, room):
    return new_webhook(alice, room)


def post(hook, **options):
    return request("POST", hook["url"], **options or {"json": {"text": "hi"}})


def bodies(person, scope_id):
    return [message["body"] for message in person.history(scope_id)]


def test_slacks_own_client_posts_as_the_webhook(bob, room, hook):
    client = WebhookClient(hook["url"])
    with bob.follow() as device:
        answer = client.send(text="*Deployed* <https://ci.example/7|build 7>")
        live = device.until_type("message.created")[-1]["payload"]["message"]
    assert (answer.status_code, answer.body) == (200, "ok")
    assert live["body"] == "**Deployed** [build 7](https://ci.example/7)"
    author = bob.get(f"/members/{live['authorMemberId']}")
    assert (author["memberId"], author["name"]) == (hook["memberId"], "alerts")
    client.send(
        text="unused",
        blocks=[HeaderBlock(text="Disk"), SectionBlock(text="_db-1_ is ~fine~")],
        attachments=[Attachment(text="97%", fields=[AttachmentField(title="Since", value="9")])],
    )
    assert bodies(bob, room)[1] == "**Disk**\n\n_db-1_ is ~~fine~~\n\n97%\n**Since:** 9"
    assert bob.has_unread()


def test_apprise_posts(bob, room, hook, monkeypatch):
    url = urlsplit(hook["url"])
    assert apprise.Apprise(f"mmost://{url.netloc}{url.path.replace('/hooks/', '/')}").notify("up")
    # Its Slack plug-in has Slack's address built in, and adds three tokens to it.
    slack = apprise.Apprise.instantiate("slack://T1/B1/key")
    deliver = slack._send
    monkeypatch.setattr(slack, "_send", lambda _, *a, **k: deliver(hook["url"], *a, **k))
    assert slack.notify("a < b & *c*", title="Disk")
    slack.use_blocks = True
    assert slack.notify("again", title="Disk")
    first, second, third = bodies(bob, room)
    assert first == "up"
    assert second.startswith("**Disk**\na < b & **c**") and third.startswith("**Disk**\n\nagain")


def test_every_way_of_sending_the_payload_gives_the_same_message(bob, room, hook):
    text = json.dumps({"text": "é+1\n&", "channel": "#other", "username": "alice"})
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    ways = [
        {"data": {"payload": text}},
        {"content": text, "headers": form},
        {"content": f" {text}\r\n".encode("utf-8-sig")},
        {"content": text.encode("utf-16")},
        {"content": '{"text": "é+1\r\n&"}'},
    ]
    assert [post(hook, **way).text for way in ways] == ["ok"] * len(ways)
    assert bodies(bob, room) == ["é+1\n&"] * len(ways)


def test_a_bad_payload_is_named_and_a_long_one_is_cut(bob, room, hook):
    for content in (b"", b"hello", b"[1]", b"\xff\xfa{", b"payload=%7B", b'{"a":' * 50_000):
        assert refusal(post(hook, content=content)) == (400, "invalid_payload"), content[:20]
    for payload in ({}, {"text": " "}, {"blocks": [{"type": "input"}], "attachments": 7}):
        assert refusal(post(hook, json=payload)) == (400, "no_text")
    assert refusal(post(hook, json={"text": "x" * 600_000})) == (413, "too_large")
    assert post(hook, json={"text": "x" * 50_000}).is_success
    assert bodies(bob, room) == ["x" * 39_999 + "…"]


def test_it_can_wake_an_agent(team):
    machine = Machine(team.owner)
    bot = machine.agent()
    post(new_webhook(team.owner, team.owner.channel(bot)), json={"text": f"<@{bot.id}> look"})
    with machine.daemon() as daemon:
        assert daemon.frame()["reason"] == "mention"


def test_the_secret_opens_nothing_else_and_is_kept_nowhere(server, team, alice, room, hook):
    secret, stranger = hook["url"].rpartition("/")[2], Team(server).owner
    assert call(server, secret, "GET", f"{alice.base}/scopes/{room}/messages").status_code == 401
    assert request("GET", hook["url"]).status_code == 405
    for url in (hook["url"][:-1], hook["url"].replace(alice.base, stranger.base)):
        assert refusal(post({"url": url})) == (404, "not_found")
    token = team.owner.request("POST", f"/service-accounts/{hook['memberId']}/token")
    assert refusal(token) == (409, "conflict")
    listed = alice.get(f"/scopes/{room}/webhooks")["webhooks"]
    assert listed == [{name: value for name, value in hook.items() if name != "url"}]
    assert secret not in server.log_text()


def test_who_manages_webhooks(team, alice, bob, carol):
    admin, guest = team.add(role="admin"), team.add(role="guest")
    for visibility, expected in (
        ("public", {alice: 200, admin: 200, bob: 403, guest: 403, carol: 403}),
        ("private", {alice: 200, admin: 404, bob: 403, guest: 403, carol: 404}),
    ):
        scope_id = alice.channel(bob, guest, visibility=visibility)
        path = f"/scopes/{scope_id}/webhooks"
        for person, status in expected.items():
            assert person.request("GET", path).status_code == status
            made = person.request("POST", path, {"name": "x"})
            assert made.status_code == (201 if status == 200 else status)
            revoked = person.request(
                "DELETE", f"/webhooks/{new_webhook(alice, scope_id)['webhookId']}"
            )
            assert revoked.status_code == (200 if person is admin else status)
    assert (
        alice.request("POST", f"/scopes/{alice.dm(bob)}/webhooks", {"name": "x"}).status_code == 400
    )


def test_revoking_it_or_removing_its_member_ends_it(team, alice, room, hook):
    other = new_webhook(alice, room)
    assert post(hook).is_success and post(other).is_success
    alice.delete(f"/webhooks/{hook['webhookId']}")
    team.owner.delete(f"/members/{other['memberId']}")
    assert refusal(post(hook)) == refusal(post(other)) == (404, "not_found")
    assert alice.get(f"/scopes/{room}/webhooks") == {"webhooks": []}
    assert alice.get(f"/scopes/{room}")["memberCount"] == 2 and len(bodies(alice, room)) == 2


def test_it_posts_only_while_a_member_could(alice, room, hook):
    alice.patch(f"/scopes/{room}", archived=True)
    assert refusal(post(hook)) == (409, "scope_archived")
    alice.patch(f"/scopes/{room}", archived=False, removeMemberIds=[hook["memberId"]])
    assert refusal(post(hook)) == (409, "not_joined")
    alice.patch(f"/scopes/{room}", addMemberIds=[hook["memberId"]])
    assert post(hook).is_success


def test_a_channel_has_a_limited_number(alice, room):
    for _ in range(MAX_WEBHOOKS_PER_CHANNEL):
        new_webhook(alice, room)
    one_more = alice.request("POST", f"/scopes/{room}/webhooks", {"name": "x"})
    assert refusal(one_more) == (409, "too_many_webhooks")
