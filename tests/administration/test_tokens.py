"""Tokens with a name, an expiry or no right to write, and finding whose one is."""

import hashlib
import re
from typing import get_args

from agentteam.api.admission import SAFE_METHODS, Access
from agentteam.api.application import MSGSPEC_ROUTES
from agentteam.im.stream.close_codes import CloseCode
from agentteam.wire.frames import ClientFrame
from testkit.databases import run_sql
from tests.administration.kit import API, account, as_account, with_token
from tests.push.browser import Browser
from tests.support.team import bodies, refusal
from tests.webhooks.kit import NOWHERE

READ_ONLY = (403, "read_only_token")
OPEN_TO_READ_ONLY = {f"POST {API}/messages/sync/cursors", f"DELETE {API}/sessions/current"}
"""Routes that are no GET, yet change nothing that anyone else sees."""


def test_a_token_lists_its_limits(alice):
    token = with_token(alice, name=" backup job ", readOnly=True, expiresInSeconds=60)
    listed = {t["tokenId"]: t for t in token.get(account(alice) + "/tokens")["tokens"]}
    new, [first] = listed.pop(token.token_id), listed.values()
    assert (new["name"], new["readOnly"], new["kind"]) == ("backup job", True, "api")
    assert new["expiresAt"] > new["createdAt"]
    assert (first["name"], first["readOnly"], first["expiresAt"]) == (None, False, None)
    assert alice.request("POST", account(alice) + "/tokens").status_code == 201  # With no body.
    for bad in ({"expiresInSeconds": 0}, {"expiresInSeconds": 10**12}, {"name": "\u200b"}):
        assert alice.request("POST", account(alice) + "/tokens", bad).status_code == 400


def test_an_expired_token_stops_even_though_it_is_cached(operator, alice):
    room, token = alice.channel(), with_token(alice, expiresInSeconds=2)
    with token.follow() as device:
        token.send(room, "in time")
        assert device.close_code() == CloseCode.TOKEN_EXPIRED
    late = token.request("POST", f"/scopes/{room}/messages", {"body": "late"})
    assert refusal(late) == (401, "token_expired")
    assert not operator.post(API + "/token-lookup", token=token.token)["works"]


def test_a_token_cannot_buy_a_better_one(operator, alice):
    path, expiring = account(alice) + "/tokens", with_token(alice, expiresInSeconds=600)
    for body in ({}, {"expiresInSeconds": 700}):
        assert expiring.request("POST", path, body).status_code == 403
    expiring.post(path, expiresInSeconds=60)
    assert refusal(with_token(alice, readOnly=True).request("POST", path)) == READ_ONLY
    borrowed = with_token(alice, operator, borrowed=True)
    assert borrowed.request("POST", path, {"expiresInSeconds": 1}).status_code == 403


def test_every_route_that_is_no_get_refuses_a_read_only_token(team):
    token, allowed = with_token(team.owner, readOnly=True), set()
    for route in MSGSPEC_ROUTES:
        if route.method in SAFE_METHODS or route.access is Access.PUBLIC:
            continue
        path = re.sub(r"\{[^}]*\}", "x", route.path.replace("{workspaceId}", token.workspace_id))
        answer = token.request(route.method, path)
        if answer.is_success or refusal(answer) != READ_ONLY:
            allowed.add(route.label)
            token = with_token(team.owner, readOnly=True)  # It may have signed out.
    assert allowed == OPEN_TO_READ_ONLY


def test_a_read_only_token_reads_and_syncs(alice, bob):
    room, token = bob.channel(alice), with_token(alice, readOnly=True)
    cursor = token.sync_cursor()
    bob.send(room, "news")
    assert token.sync(cursor)["scopes"][0]["messages"] == token.history(room) != []


def test_a_read_only_socket_hears_but_is_not_heard(alice, bob):
    room = bob.channel(alice)
    frames = {"typing": {"scopeId": room}}
    reading = {"ack", "resume", "pong", "subscribeVisibleScope", "unsubscribeVisibleScope"}
    assert {kind.__struct_config__.tag for kind in get_args(ClientFrame)} == {*frames, *reading}
    token = with_token(alice, readOnly=True)
    with bob.follow() as watcher, token.follow() as device, Browser() as phone:
        phone.subscribe(alice)
        device.send("subscribeVisibleScope", scopeId=room)
        for kind, fields in frames.items():
            device.send(kind, **fields)
            assert device.until(lambda f: f["kind"] == "error")[-1]["code"] == "read_only_token"
        watcher.send("subscribeVisibleScope", scopeId=room)
        device.until_type("presence.changed")
        watcher.send("typing", scopeId=room)
        device.until(lambda frame: "typing" in str(frame))
        message = bob.send(room, "news")
        assert bodies(device.until_message(message)) == ["news"]
        assert alice.id not in str(watcher.until_message(message))
        mention = bob.send(room, f"<@{alice.id}>")
        assert phone.push()["messageId"] == mention["messageId"]


def test_a_service_accounts_new_token_keeps_its_limits(team, operator):
    owner = team.owner
    made = owner.post("/service-accounts", name="archive", readOnly=True, expiresInSeconds=600)
    made |= owner.post(f"/service-accounts/{made['memberId']}/token")
    service = as_account(owner, made)
    assert service.get("")["memberId"] == made["memberId"]
    assert refusal(service.request("POST", "/read-all")) == READ_ONLY
    assert operator.post(API + "/token-lookup", token=service.token)["token"]["expiresAt"]


def test_a_server_that_knows_no_limits_would_refuse_a_limited_token(server, alice):
    def matches_as_in_the_first_release(token):
        query = "SELECT digest FROM auth_tokens WHERE id = %s"
        [(digest,)] = run_sql(server.database_url, query, [token.token_id])
        return digest == hashlib.sha256(token.token.encode()).digest()

    assert matches_as_in_the_first_release(with_token(alice, name="plain"))
    assert not matches_as_in_the_first_release(with_token(alice, readOnly=True))
    assert not matches_as_in_the_first_release(with_token(alice, expiresInSeconds=60))


def test_the_operator_finds_whose_a_token_is(team, operator, alice):
    def owner_of(token):
        found = operator.post(API + "/token-lookup", token=token)
        return found["ownerId"], found["ownerName"], found["workspaceId"], found["works"]

    owner, token = team.owner, with_token(alice)
    name = alice.get(API + "/me")["name"]
    for spelling in (token.token, f"\ufeff {token.token}\r\n", token.token_id):
        assert owner_of(spelling) == (alice.user_id, name, None, True)
    machine = owner.post("/machines", name="box")
    assert owner_of(machine["token"]) == (machine["machineId"], "box", owner.workspace_id, True)
    service = owner.post("/service-accounts", name="ci")
    owner.delete(f"/members/{service['memberId']}")
    assert owner_of(service["token"]) == (service["memberId"], "ci", owner.workspace_id, False)
    alice.delete(f"{API}/tokens/{token.token_id}")
    unknown = operator.request("POST", API + "/token-lookup", {"token": token.token})
    assert unknown.status_code == 404 and token.token not in unknown.text


def test_the_sweep_deletes_borrowed_tokens_that_expired_long_ago(server, operator, alice):
    old, fresh = (with_token(alice, operator, borrowed=True) for _ in range(2))
    named = with_token(alice, expiresInSeconds=60)
    expire = "UPDATE auth_tokens SET expires_at = 1 WHERE id IN (%s, %s)"
    run_sql(server.database_url, expire, [old.token_id, named.token_id])
    operator.post(API + "/sweep")
    left = {token["tokenId"] for token in alice.get(account(alice) + "/tokens")["tokens"]}
    assert old.token_id not in left and {fresh.token_id, named.token_id} <= left


def test_an_expiring_token_makes_no_secret_that_outlasts_it(team, operator):
    owner = team.owner
    room, machine_id = owner.channel(), owner.post("/machines", name="box")["machineId"]
    agent = owner.post("/agents", name="agent", machineId=machine_id)
    service = owner.post("/service-accounts", name="ci", role="admin", expiresInSeconds=600)
    lasting = {
        "/machines": {"name": "x"},
        "/agents": {"name": "x", "machineId": machine_id},
        "/service-accounts": {"name": "x", "role": "admin", "expiresInSeconds": 700},
        f"/agents/{agent['memberId']}/token": None,
        f"/service-accounts/{service['memberId']}/token": None,
        f"/machines/{machine_id}/token": None,
        f"/machines/{machine_id}/endpoint": {"url": NOWHERE},
        f"/scopes/{room}/webhooks": {"name": "x"},
        "/invitations": {},
    }
    owner.patch(f"/scopes/{room}", addMemberIds=[service["memberId"]])
    for expiring in (with_token(owner, expiresInSeconds=300), as_account(owner, service)):
        got = {path: expiring.request("POST", path, body) for path, body in lasting.items()}
        assert {path: a.status_code for path, a in got.items()} == dict.fromkeys(lasting, 403)
        expiring.post("/service-accounts", name="brief", expiresInSeconds=60)
    assert as_account(owner, agent).get("")  # A refused replacement revokes nothing.
    borrowed = with_token(owner, operator, borrowed=True)
    for path, body in lasting.items():
        assert borrowed.request("POST", path, body).status_code == 201


def test_an_expiring_token_lets_nobody_in_and_promotes_nobody(team, alice, bob):
    expiring, path = with_token(team.owner, expiresInSeconds=300), f"/members/{alice.id}"
    expiring.delete(f"/members/{bob.id}")
    assert expiring.patch(path, role="guest")["role"] == "guest"
    refused = [expiring.request("POST", "/members", {"userId": bob.user_id})]
    refused += [expiring.request("PATCH", path, {"role": r}) for r in ("member", "admin", "owner")]
    for answer in refused:
        assert answer.status_code == 403 and "a token that expires" in answer.text
    assert expiring.patch(path, role="guest")["role"] == "guest"


def test_a_revoked_tokens_limits_pass_to_its_replacement(team, operator):
    owner = team.owner
    made = owner.post("/service-accounts", name="archive", readOnly=True, expiresInSeconds=600)
    operator.delete(f"{API}/tokens/{made['tokenId']}")
    assert as_account(owner, made).request("GET", "").status_code == 401
    made |= owner.post(f"/service-accounts/{made['memberId']}/token")
    token = operator.post(API + "/token-lookup", token=made["token"])["token"]
    assert token["readOnly"] and token["expiresAt"]
