import hashlib
import time

import pytest

from agentteam.im.stream.close_codes import CloseCode
from agentteam.im.stream.hub import ACCESS_CHECK_SECONDS
from testkit import client
from testkit.databases import run_sql
from tests.api.helpers import FORBIDDEN, NOT_FOUND, handshake_refusal, listed
from tests.support.team import Person, call, refusal, succeeded

UNAUTHENTICATED = (401, "unauthenticated")


def test_only_the_operator_creates_users(server, alice):
    body = {"name": "new"}
    assert refusal(call(server, None, "POST", "/api/v1/users", body)) == UNAUTHENTICATED
    assert refusal(alice.request("POST", "/api/v1/users", body)) == FORBIDDEN
    created = call(server, server.admin_token, "POST", "/api/v1/users", body)
    assert created.status_code == 201
    me = succeeded(call(server, created.json()["token"], "GET", "/api/v1/me"))
    assert me == {"userId": created.json()["userId"], "name": "new"}


def test_the_operator_is_nobody_in_a_workspace(server, alice):
    for path in (alice.base, alice.base + "/snapshot", "/api/v1/workspaces"):
        assert refusal(call(server, server.admin_token, "GET", path)) == FORBIDDEN


def test_a_token_is_stored_hashed_and_never_logged(server, alice):
    alice.follow().close()
    query = "SELECT * FROM auth_tokens WHERE owner_id = %s"
    [row] = run_sql(server.database_url, query, [alice.user_id])
    assert hashlib.sha256(alice.token.encode()).digest() in row
    assert alice.token[4:] not in repr(row) + server.log_text()


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ("Bearer {}", 200),
        ("bearer {}", 200),
        ("BEARER   {}", 200),
        ("{}", 401),
        ("Basic {}", 401),
        ("Bearer", 401),
        ("Bearer {}0", 401),
        ("Bearer é{}", 401),
    ],
)
def test_the_authorization_header(server, team, header, status):
    headers = {"Authorization": header.format(team.owner.token).encode()}
    response = client.request("GET", server.url + "/api/v1/me", headers=headers)
    assert response.status_code == status
    assert response.headers.get("www-authenticate") == ("Bearer" if status == 401 else None)


def test_a_token_in_the_url_opens_nothing(server, alice):
    for name in ("token", "access_token"):
        response = call(server, None, "GET", f"/api/v1/me?{name}={alice.token}")
        assert refusal(response) == UNAUTHENTICATED


def test_revoking_a_token_closes_its_sockets_and_no_others(server, alice, room):
    tokens = f"/api/v1/users/{alice.user_id}/tokens"
    issued = alice.post(tokens)
    phone = Person(server, issued["token"], alice.user_id, alice.workspace_id, alice.id)
    phone.send(room, "while it works")
    assert len(listed(alice, tokens, "tokens", limit=1)) == 2
    with alice.follow() as kept, phone.follow() as lost:
        alice.delete(f"/api/v1/tokens/{issued['tokenId']}")
        assert lost.close_code() == CloseCode.TOKEN_REVOKED
        assert kept.until_message(alice.send(room, "still here"))
    sent = phone.request("POST", f"/scopes/{room}/messages", {"body": "too late"})
    assert refusal(sent) == handshake_refusal(phone.device) == UNAUTHENTICATED
    assert issued["tokenId"] not in [t["tokenId"] for t in listed(alice, tokens, "tokens")]


def test_a_revocation_that_this_process_never_heard_of_closes_sockets(server, alice):
    with alice.follow() as device:
        run_sql(server.database_url, "DELETE FROM auth_tokens WHERE owner_id = %s", [alice.user_id])
        assert device.close_code() == CloseCode.TOKEN_REVOKED


def test_a_socket_does_not_keep_its_revoked_token_in_memory(server, alice, room):
    with alice.follow() as device:
        alice.send(room, "while it works")
        time.sleep(ACCESS_CHECK_SECONDS + 0.5)  # Now the socket's own check vouches for the token.
        run_sql(server.database_url, "DELETE FROM auth_tokens WHERE owner_id = %s", [alice.user_id])
        assert device.close_code() == CloseCode.TOKEN_REVOKED
    sent = alice.request("POST", f"/scopes/{room}/messages", {"body": "too late"})
    assert refusal(sent) == UNAUTHENTICATED


def test_tokens_are_managed_by_their_owner_or_the_operator(server, team, alice):
    tokens = f"/api/v1/users/{alice.user_id}/tokens"
    issued = succeeded(call(server, server.admin_token, "POST", tokens))
    revoke = f"/api/v1/tokens/{issued['tokenId']}"
    for method, path in (("POST", tokens), ("GET", tokens), ("DELETE", revoke)):
        assert refusal(team.owner.request(method, path)) == NOT_FOUND
    succeeded(call(server, server.admin_token, "DELETE", revoke))
    assert refusal(call(server, issued["token"], "GET", "/api/v1/me")) == UNAUTHENTICATED
