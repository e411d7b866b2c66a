from concurrent.futures import ThreadPoolExecutor

import pytest
from agentteam_client import ApiError, Client

from testkit.databases import run_sql
from testkit.proxy import Proxy
from testkit.sql_proxy import SqlProxy
from testkit.waiting import eventually
from tests.sign_in.kit import (
    API,
    PASSWORD,
    accept,
    anonymous,
    channels_of,
    new_login,
    operator,
    own,
    person_of,
    with_token,
)
from tests.support.tables import WITHOUT_INDEXER
from tests.support.team import Person, Team, bodies, refusal, succeeded

ACCEPT = API + "/invitations/accept"


def expire(server, invitation):
    sql = f"UPDATE invitations SET expires_at = 1 WHERE id = '{invitation['invitationId']}'"
    run_sql(server.database_url, sql)


def test_twenty_people_join_at_once_and_land_in_their_channels(server, team):
    owner = team.owner
    general, private = owner.channel(visibility="public"), owner.channel()
    owner.channel(visibility="public")
    owner.patch("/default-channels", scopeIds=[general])
    made = owner.post("/invitations", scopeIds=[private], maxUses=20)
    assert made["url"] == f"{server.url}/#invite={made['code']}"
    with owner.follow() as watching, ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(lambda _: accept(server, made["code"]), range(23)))
        watching.until(lambda f: f["payload"].get("scope", {}).get("memberCount") == 21)
    assert sorted(answer.status_code for answer in answers) == [201] * 20 + [404] * 3
    people = [person_of(server, answer) for answer in answers if answer.is_success]
    assert all(channels_of(person) == {general, private} for person in people)
    with people[0].follow() as device:
        assert bodies(device.until_message(people[1].send(general, "hello"))) == ["hello"]
    assert owner.get("/invitations")["invitations"] == []


def test_default_channels_are_for_people_who_are_not_guests(server, team):
    owner = team.owner
    kept, archived, hidden = (owner.channel(visibility="public") for _ in range(3))
    owner.patch("/default-channels", scopeIds=[kept, archived, hidden, kept])
    owner.patch(f"/scopes/{archived}", archived=True)
    owner.patch(f"/scopes/{hidden}", visibility="private")
    assert owner.get("/default-channels") == {"scopeIds": [kept]}
    assert channels_of(team.add()) == {kept}
    assert channels_of(team.add(role="guest")) == set()
    guests = owner.post("/invitations", role="guest", scopeIds=[hidden])
    guest = person_of(server, accept(server, guests["code"]))
    assert (guest.get("")["role"], channels_of(guest)) == ("guest", {hidden})
    for scope_id, status in ((hidden, 400), (archived, 409), (owner.dm(guest), 400)):
        answer = owner.request("PATCH", "/default-channels", {"scopeIds": [scope_id]})
        assert answer.status_code == status


def test_a_user_joins_with_their_token_and_only_once(server, team):
    made, user = team.owner.post("/invitations", role="owner", maxUses=2), Team(server).owner
    preview = succeeded(anonymous(server, "/invitations/preview", code=made["code"]))
    assert (preview["workspaceName"], preview["invitedBy"]) == ("team", "owner")
    first, again = (
        user.request("POST", ACCEPT, {"code": code})
        for code in (made["code"], f" <{made['url'].upper()}>\r\n")
    )
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json() == again.json() and "token" not in first.json()
    assert [found["uses"] for found in team.owner.get("/invitations")["invitations"]] == [1]
    team.owner.delete(f"/members/{team.owner.id}")  # The workspace has counted its second owner.


def test_every_dead_code_looks_the_same(server, team):
    owner, (removed, demoted, deactivated) = team.owner, (team.add(role="admin") for _ in range(3))
    spent, revoked, expired, good = (owner.post("/invitations", maxUses=1) for _ in range(4))
    orphans = [admin.post("/invitations") for admin in (removed, demoted, deactivated)]
    succeeded(accept(server, spent["code"]))
    owner.delete(f"/invitations/{revoked['invitationId']}")
    expire(server, expired)
    owner.delete(f"/members/{removed.id}")
    owner.patch(f"/members/{demoted.id}", role="member")
    operator(server).patch(f"{API}/users/{deactivated.user_id}", active=False)
    codes = [made["code"] for made in (spent, revoked, expired, *orphans)]
    answers = [accept(server, code) for code in (*codes, good["code"][:-32] + "0" * 32, "", "é")]
    assert {(answer.status_code, answer.text) for answer in answers} == {(404, answers[0].text)}
    assert owner.get("/invitations")["invitations"][0]["invitationId"] == good["invitationId"]
    assert len(owner.get("/invitations")["invitations"]) == 1


def test_an_invitation_opens_no_channel_that_its_author_cannot_see(server, team, alice):
    admin = team.add(role="admin")
    closed, left = alice.channel(), alice.channel(admin)
    assert admin.request("POST", "/invitations", {"scopeIds": [closed]}).status_code == 404
    made = admin.post("/invitations", scopeIds=[left])
    alice.patch(f"/scopes/{left}", removeMemberIds=[admin.id])
    assert channels_of(person_of(server, accept(server, made["code"]))) == set()


def test_a_refused_account_spends_nothing(server, team):
    made, login = team.owner.post("/invitations", maxUses=2), new_login()
    succeeded(accept(server, made["code"], login=login))
    for fields, expected in [
        ({"login": f" {login.upper()} "}, (409, "login_taken")),
        ({"login": "\u200b "}, (400, "bad_request")),
        ({"password": "short"}, (400, "bad_request")),
        ({"password": None}, (400, "bad_request")),
        ({"login": "Repeated Word", "password": "repeatedword"}, (400, "weak_password")),
        (dict.fromkeys(["name", "login", "password"]), (401, "unauthenticated")),
    ]:
        assert refusal(accept(server, made["code"], **fields)) == expected
    assert len(team.owner.get("/members")["members"]) == 2
    succeeded(accept(server, made["code"]))


def test_a_retry_gets_the_same_link_and_never_revives_it(server, team):
    owner, body = team.owner, {"maxUses": 3, "clientRequestId": "once"}
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda _: owner.request("POST", "/invitations", body), range(4)))
    assert sorted(answer.status_code for answer in answers) == [200, 200, 200, 201]
    assert len({answer.text for answer in answers}) == 1
    made = answers[0].json()
    succeeded(accept(server, made["code"]))
    assert made["code"][-32:] not in str(run_sql(server.database_url, "SELECT * FROM invitations"))
    other = body | {"role": "admin"}
    assert refusal(owner.request("POST", "/invitations", other)) == (409, "idempotency_conflict")
    owner.delete(f"/invitations/{made['invitationId']}")
    assert refusal(owner.request("POST", "/invitations", body)) == (409, "invitation_ended")
    log = [e["action"] for e in owner.get("/audit-log")["entries"] if "invit" in e["action"]]
    assert sorted(log) == ["invitation.accepted", "invitation.created", "invitation.revoked"]


def test_a_failing_database_lets_a_person_in_once_and_whole(start_server, database_url):
    with SqlProxy(database_url) as proxy:
        server = start_server(proxy.url, command=WITHOUT_INDEXER, sweep_seconds=1)
        owner = Team(server).owner
        general = owner.channel(visibility="public")
        made = owner.post("/invitations", scopeIds=[general], maxUses=1)
        with proxy.failing("INSERT INTO audit_entries", 1114):
            assert accept(server, made["code"], login="ada").status_code == 503
        proxy.lose_reply(b"COMMIT")
        with proxy.failing("DELETE FROM pending_joins", 1114, times=1_000):
            ada = person_of(server, accept(server, made["code"], login="ada"))
            assert channels_of(ada) == set()
        eventually(lambda: channels_of(ada))
        assert ada.get(f"/scopes/{general}")["memberCount"] == 2
        link = ada.post(own(ada, "sign-in-links"))
        proxy.lose_reply(b"COMMIT")
        session = person_of(server, anonymous(server, "/sessions", code=link["code"]))
        assert len(session.get(own(ada, "sessions"))["sessions"]) == 2


def test_the_list_pages_and_expired_rows_go(server, team):
    owner = team.owner
    stale, *made = (owner.post("/invitations", expiresInSeconds=60 * n) for n in range(1, 5))
    expire(server, stale)
    first = owner.get("/invitations", limit=2)
    listed = (
        first["invitations"] + owner.get("/invitations", cursor=first["nextCursor"])["invitations"]
    )
    assert listed == [{k: v for k, v in m.items() if k not in ("code", "url")} for m in made]
    owner.post("/invitations")
    assert owner.request("DELETE", f"/invitations/{stale['invitationId']}").status_code == 404


@pytest.mark.parametrize("limit", [{"readOnly": True}, {"expiresInSeconds": 600}])
def test_a_limited_token_cannot_invite(team, limit):
    assert with_token(team.owner, **limit).request("POST", "/invitations", {}).status_code == 403


def test_a_read_only_token_cannot_join(server, team):
    reader = with_token(Person.new_user(server), readOnly=True)
    answer = reader.request("POST", ACCEPT, {"code": team.owner.post("/invitations")["code"]})
    assert refusal(answer) == (403, "read_only_token")


async def test_the_python_sdk_from_invitation_to_sign_out(server, team):
    general, login = team.owner.channel(visibility="public"), new_login()
    async with Proxy(server.url) as proxy, Client(proxy.url, team.owner.token) as admin:
        workspace = admin.workspace(team.owner.workspace_id)
        assert await workspace.set_default_channels([general]) == [general]
        proxy.lose_reply(b"clientRequestId")
        made = await workspace.invite(max_uses=1)
        assert [i.invitation_id async for i in workspace.invitations()] == [made.invitation_id]
    async with Client(server.url) as stranger:
        joined = await stranger.accept_invitation(
            made.url, name="李", login=login, password=PASSWORD
        )
        session = await stranger.sign_in(login, PASSWORD, joined.device_key)
    async with Client(server.url, session.token) as client:
        assert [found.current for found in await client.sessions(joined.user_id)] == [True, False]
        await client.workspace(joined.workspace_id).send(general, "hello")
        await client.sign_out()
        with pytest.raises(ApiError, match="revoked"):
            await client.me()
