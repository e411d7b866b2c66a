"""A repeated `clientRequestId` creates nothing more."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.administration.kit import API, actions, audit_log
from tests.support.team import refusal

KINDS = {
    "workspace": (API + "/workspaces", {}, "workspaceId", "workspaces"),
    "private channel": ("/scopes", {"type": "channel"}, "scopeId", "scopes"),
    "public channel": ("/scopes", {"type": "channel", "visibility": "public"}, "scopeId", "scopes"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_tries_at_once_make_one(alice, bob, kind):
    path, fields, id_field, listing = KINDS[kind]
    body, before = {**fields, "name": "once", "clientRequestId": "1"}, alice.get(path)[listing]
    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(lambda _: alice.request("POST", path, body), range(6)))
    assert sorted(answer.status_code for answer in answers) == [200] * 5 + [201]
    [made] = {answer.json()[id_field] for answer in answers}
    assert len(alice.get(path)[listing]) == len(before) + 1
    other = body | {"name": "another"}
    assert refusal(alice.request("POST", path, other)) == (409, "idempotency_conflict")
    assert bob.post(path, **other)[id_field] != made


def test_a_late_repeat_undoes_nothing(team, alice, bob, carol):
    body = {"type": "channel", "name": "old", "clientRequestId": "1"}
    path = "/scopes/" + alice.post("/scopes", **body, memberIds=[bob.id, carol.id])["scopeId"]
    alice.patch(path, name="new", removeMemberIds=[bob.id])
    team.owner.delete(f"/members/{carol.id}")
    repeat = alice.post("/scopes", **body, memberIds=[carol.id, bob.id])
    assert (repeat["name"], repeat["memberCount"]) == ("new", 1)
    alice.patch(path, removeMemberIds=[alice.id])
    assert (
        alice.request("POST", "/scopes", body | {"memberIds": [bob.id, carol.id]}).status_code
        == 404
    )


def test_a_refused_try_does_not_use_up_the_id(alice):
    body = {"type": "channel", "visibility": "public", "clientRequestId": "1"}
    alice.channel(visibility="public", name="taken")
    assert refusal(alice.request("POST", "/scopes", body | {"name": "taken"})) == (
        409,
        "name_taken",
    )
    assert alice.request("POST", "/scopes", body | {"name": "free"}).status_code == 201


def test_a_repeat_gives_a_workspace_as_it_is_now(alice, bob):
    body = {"name": "old", "clientRequestId": "1"}
    created = alice.post(API + "/workspaces", **body)
    alice.workspace_id = created["workspaceId"]
    alice.patch("", name="new")
    assert alice.post(API + "/workspaces", **body) == created | {"name": "new"}
    assert actions(audit_log(alice)) == ["workspace.created", "workspace.changed"]
    alice.post("/members", userId=bob.user_id, role="owner")
    alice.delete(f"/members/{created['memberId']}")
    assert alice.request("POST", API + "/workspaces", body).status_code == 404
