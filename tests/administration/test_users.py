"""Listing, renaming and deactivating users, and who may create workspaces."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from agentteam.accounts.users import BATCH
from agentteam.im.stream.close_codes import CloseCode
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.administration.kit import API, account, as_account, every, with_token
from tests.admission.provider import AUDIENCE, ISSUER, IdentityProvider
from tests.push.browser import Browser
from tests.support.tables import count_rows
from tests.support.team import Person, Team, call, refusal, succeeded


def test_the_operator_lists_every_user_once(operator, alice, bob):
    ids = [user["userId"] for user in every(operator, API + "/users", "users")]
    assert len(ids) == len(set(ids)) and {alice.user_id, bob.user_id} <= set(ids)
    first = operator.get(API + "/users", limit=1)
    second = operator.get(API + "/users", limit=1, cursor=first["nextCursor"])
    assert [page["users"][0]["userId"] for page in (first, second)] == ids[:2]


def test_a_profile_tells_namesakes_apart_in_every_workspace(server, team, alice, bob):
    other = Team(server).owner
    elsewhere = other.post("/members", userId=alice.user_id)["memberId"]
    room = bob.channel(alice)
    changed = alice.patch(account(alice), name="\ufeff Ana\u0301 ", title=" Support, 東京\n")
    assert (changed["name"], changed["title"], changed["created"]) == ("Aná", "Support, 東京", None)
    for seen in (
        [bob.get(f"/members/{alice.id}")],
        [other.get(f"/members/{elsewhere}")],
        bob.get("/members")["members"],
        bob.get(f"/scopes/{room}/members")["members"],
    ):
        assert [(m["name"], m["title"]) for m in seen if m["title"]] == [("Aná", "Support, 東京")]
    assert alice.patch(account(alice), title=None) == changed | {"title": None}
    for bad in ({"name": " "}, {"name": None}, {"title": "a\nb"}, {"title": "x" * 101}):
        assert alice.request("PATCH", account(alice), bad).status_code == 400


def test_a_rename_reaches_a_workspace_that_is_joined_meanwhile(server, operator):
    user = Person.new_user(server, "old")
    with ThreadPoolExecutor(8) as threads:
        work = [threads.submit(user.post, API + "/workspaces", name="w") for _ in range(6)]
        work += [threads.submit(operator.patch, account(user), name=name) for name in "ab"]
        [done.result() for done in work]
    names = "SELECT DISTINCT name FROM workspace_members WHERE user_id = %s"
    assert list(run_sql(server.database_url, names, [user.user_id])) == [
        (user.get(account(user))["name"],)
    ]


def test_an_admin_renames_the_workspace(team, alice):
    assert team.owner.patch("", name=" Acme ")["name"] == "Acme" == alice.get("")["name"]


def test_deactivation_ends_everything_and_lists_what_stays(server, team, operator):
    leaver = team.add("leaver", "admin")
    second, room = with_token(leaver), leaver.channel(team.owner)
    own = leaver.post(API + "/workspaces", name="side project")["workspaceId"]
    machine = leaver.post("/machines", name="box")["machineId"]
    agent = leaver.post("/agents", name="bot", machineId=machine)["memberId"]
    service = as_account(leaver, leaver.post("/service-accounts", name="deploys", role="admin"))
    nested = service.post("/service-accounts", name="nested")["memberId"]
    leaver.delete("/members/" + leaver.post("/service-accounts", name="gone")["memberId"])
    leaver.send(room, "stays")
    with leaver.follow() as one, second.follow() as two:
        ended = operator.patch(account(leaver), active=False)
        assert one.close_code() == two.close_code() == CloseCode.TOKEN_REVOKED
    assert ended["active"] is False
    assert {(c["id"], c["kind"], c["name"]) for c in ended["created"]["creations"]} == {
        (own, "workspace", "side project"),
        (machine, "machine", "box"),
        (agent, "agent", "bot"),
        (service.id, "service_account", "deploys"),
        (nested, "service_account", "nested"),
    }
    creations = every(operator, account(leaver) + "/creations", "creations", limit=2)
    assert creations == ended["created"]["creations"]
    assert [team.owner.get(f"/members/{m}")["createdBy"] for m in (agent, service.id, nested)] == [
        leaver.id,
        leaver.id,
        service.id,
    ]
    for token in (leaver, second):
        assert token.request("POST", f"/scopes/{room}/messages", {"body": "x"}).status_code == 401
        assert token.request("POST", API + "/workspaces", {"name": "x"}).status_code == 401
    refused = (409, "user_deactivated")
    assert refusal(operator.request("POST", account(leaver) + "/tokens")) == refused
    joining = {"userId": leaver.user_id}
    assert refusal(Team(server).owner.request("POST", "/members", joining)) == refused
    assert team.owner.get(f"/members/{leaver.id}")["deactivated"]
    assert operator.patch(account(leaver), active=False) == ended

    assert operator.patch(account(leaver), active=True)["active"]
    assert leaver.request("GET", "").status_code == 401
    assert [m["body"] for m in with_token(leaver, operator).history(room)] == ["stays"]


def test_no_token_outlives_a_deactivation(server, operator, alice):
    """Not one beyond the first batch, nor one that is being issued."""
    rows = ", ".join(f"('t{n}{alice.user_id[8:]}', '', '{alice.user_id}', 0)" for n in range(BATCH))
    insert = "INSERT INTO auth_tokens (id, digest, owner_id, created_at) VALUES "
    run_sql(server.database_url, insert + rows)
    with ThreadPoolExecutor(6) as threads:
        issuing = [
            threads.submit(alice.request, "POST", account(alice) + "/tokens") for _ in range(12)
        ]
        operator.patch(account(alice), active=False)
    assert {done.result().status_code for done in issuing} <= {201, 401, 409}
    assert count_rows(server.database_url, "auth_tokens", owner_id=alice.user_id) == 0


def test_activating_an_active_user_revokes_nothing(operator, alice):
    operator.patch(account(alice), active=True)
    assert len(alice.get(account(alice) + "/tokens")["tokens"]) == 1


def test_the_operator_replaces_a_deactivated_owner(team, operator, alice):
    operator.patch(account(team.owner), active=False)
    [owned] = operator.get(account(team.owner) + "/workspaces")["workspaces"]
    assert (owned["workspaceId"], owned["role"]) == (alice.workspace_id, "owner")
    again = operator.request("POST", "/owners", {"userId": team.owner.user_id})
    assert refusal(again) == (409, "user_deactivated")
    for _ in range(2):
        assert operator.post("/owners", userId=alice.user_id)["role"] == "owner"
    alice.delete(f"/members/{team.owner.id}")
    assert refusal(alice.request("DELETE", f"/members/{alice.id}")) == (409, "last_owner")
    assert operator.request("POST", "/owners", {"userId": team.owner.user_id}).status_code == 404


@pytest.fixture
def provider():
    with IdentityProvider() as running:
        yield running


def test_limited_creation_and_a_jwt_on_a_server_that_hears_no_hint(start_server, provider):
    server = start_server(
        workspace_creators="Chosen",
        jwt_jwks_url=provider.url,
        jwt_issuer=ISSUER,
        jwt_audience=AUDIENCE,
    )
    operator = Person(server, server.admin_token, None)
    user = Person(server, provider.token(), None)
    user.user_id = user.get(API + "/me")["userId"]
    named = {"name": "mine"}
    assert not user.get(account(user))["mayCreateWorkspaces"]
    assert refusal(user.request("POST", API + "/workspaces", named)) == (403, "workspaces_limited")
    with_token(user, operator, borrowed=True).post(API + "/workspaces", **named)
    operator.patch(account(user), mayCreateWorkspaces=True)
    user.workspace_id = user.post(API + "/workspaces", **named)["workspaceId"]

    with user.follow() as device:
        run_sql(server.database_url, "UPDATE users SET active = FALSE")
        assert device.close_code() == CloseCode.TOKEN_REVOKED
    eventually(lambda: user.request("GET", "").status_code == 401)
    assert refusal(user.request("GET", "")) == (401, "user_deactivated")


def test_deactivation_ends_sessions_links_passwords_and_invitations(server, team, operator):
    def sign_in(**proof):
        return call(server, None, "POST", API + "/sessions", proof)

    def accept(code):
        return Person.new_user(server).request("POST", API + "/invitations/accept", {"code": code})

    secret = {"login": team.owner.id, "password": "correct horse"}
    code = team.owner.post("/invitations", role="admin")["code"]
    joining = {"code": code, "name": "leaver", **secret}
    joined = succeeded(call(server, None, "POST", API + "/invitations/accept", joining))
    leaver = Person(server, joined["token"], joined["userId"], joined["workspaceId"])
    link = operator.post(account(leaver) + "/sign-in-links")["code"]
    invitation = leaver.post("/invitations")
    with leaver.follow() as browser:
        ended = operator.patch(account(leaver), active=False)
        assert browser.close_code() == CloseCode.TOKEN_REVOKED
    assert [made["id"] for made in ended["created"]["creations"]] == [invitation["invitationId"]]
    assert operator.get(account(leaver) + "/sessions")["sessions"] == []
    assert leaver.request("GET", "").status_code == 401
    assert refusal(sign_in(**secret)) == (401, "user_deactivated")
    assert accept(invitation["code"]).status_code == 404

    operator.patch(account(leaver), active=True)
    assert sign_in(code=link).status_code == 401
    assert sign_in(**secret).status_code == 201


def test_deactivation_ends_push_subscriptions(server, operator, alice, bob, carol):
    room = alice.channel(bob, carol)
    with Browser() as leavers, Browser() as stayers:
        leavers.subscribe(bob)
        stayers.subscribe(carol)
        alice.send(room, "<@channel> before")
        assert leavers.push()["seq"] == stayers.push()["seq"] == 1
        operator.patch(account(bob), active=False)
        assert count_rows(server.database_url, "push_subscriptions", user_id=bob.user_id) == 0
        alice.send(room, "<@channel> meanwhile")
        assert stayers.push()["seq"] == 2
        operator.patch(account(bob), active=True)
        leavers.subscribe(with_token(bob, operator))
        alice.send(room, "<@channel> after")
        assert leavers.push()["seq"] == 3
