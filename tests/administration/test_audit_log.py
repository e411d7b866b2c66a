"""What the audit log holds, and that it is written with the action or not at all."""

import json
import re
from pathlib import Path
from typing import get_args

from agentteam.im import audit
from testkit.databases import run_sql
from testkit.sql_proxy import SqlProxy
from tests.administration.kit import API, account, actions, audit_log, every, with_token
from tests.support.tables import WITHOUT_INDEXER
from tests.support.team import Person, Team, refusal
from tests.webhooks.kit import NOWHERE


def test_it_has_members_roles_machines_and_their_tokens(team, operator):
    owner = with_token(team.owner)
    person = Person.new_user(team.server, "Ana Private")
    member = owner.post("/members", userId=person.user_id, role="guest")["memberId"]
    for _ in range(2):  # What changes nothing is not recorded.
        owner.patch(f"/members/{member}", role="admin")
        owner.patch("", name="Acme")
    machine = owner.post("/machines", name="box")
    agent = owner.post("/agents", name="bot", machineId=machine["machineId"])
    service = owner.post("/service-accounts", name="ci")
    replaced = owner.post(f"/agents/{agent['memberId']}/token")
    operator.delete(f"{API}/tokens/{service['tokenId']}")
    owner.delete(f"/members/{agent['memberId']}")
    owner.delete(f"/machines/{machine['machineId']}")
    assert owner.request("DELETE", f"/members/{owner.id}").status_code == 409

    log = audit_log(owner)
    assert [(e["action"], e["subjectId"]) for e in log] == [
        ("workspace.created", owner.workspace_id),
        ("member.added", member),
        ("member.role_changed", member),
        ("workspace.changed", owner.workspace_id),
        ("machine.created", machine["machineId"]),
        ("agent.created", agent["memberId"]),
        ("service_account.created", service["memberId"]),
        ("token.replaced", agent["memberId"]),
        ("token.revoked", service["tokenId"]),
        ("member.removed", agent["memberId"]),
        ("machine.removed", machine["machineId"]),
    ]
    assert log[2] | {"entryId": "", "createdAt": ""} == {
        "entryId": "",
        "createdAt": "",
        "action": "member.role_changed",
        "workspaceId": owner.workspace_id,
        "actorId": owner.id,
        "actorUserId": owner.user_id,
        "byOperator": False,
        "tokenId": owner.token_id,
        "subjectId": member,
        "userId": person.user_id,
        "details": {"role": "admin", "oldRole": "guest"},
    }
    assert [e["action"] for e in log if e["byOperator"]] == ["token.revoked"]
    for secret in (owner.token, machine["token"], replaced["token"], "Ana Private"):
        assert secret not in json.dumps(log)
    assert owner.get("/audit-log")["names"][member] == "Ana Private"
    assert audit_log(operator) == log


def test_it_has_invitations_and_webhooks(team, operator):
    owner, newcomer = team.owner, Person.new_user(team.server)
    used, revoked = (owner.post("/invitations", role="guest") for _ in range(2))
    newcomer.post(API + "/invitations/accept", code=used["code"])
    owner.delete(f"/invitations/{revoked['invitationId']}")
    hooks = f"/scopes/{owner.channel()}/webhooks"
    kept, removed = (owner.post(hooks, name=name) for name in ("kept", "removed"))
    owner.delete(f"/webhooks/{removed['webhookId']}")
    log = audit_log(owner)
    assert {(e["action"], e["subjectId"]) for e in log} >= {
        ("invitation.created", used["invitationId"]),
        ("invitation.accepted", used["invitationId"]),
        ("invitation.revoked", revoked["invitationId"]),
        ("webhook.created", kept["webhookId"]),
        ("webhook.removed", removed["webhookId"]),
    }
    assert used["code"] not in json.dumps(log) and kept["url"][-20:] not in json.dumps(log)
    made = {c["id"] for c in operator.get(account(owner) + "/creations")["creations"]}
    assert made == {owner.workspace_id, used["invitationId"], kept["webhookId"]}


def test_an_endpoint_is_listed_under_whoever_set_it_last(team, operator):
    def endpoints_of(person):
        made = operator.get(account(person) + "/creations")["creations"]
        return [c["name"].split()[0] for c in made if c["kind"] == "endpoint"]

    owner, admin = team.owner, team.add(role="admin")
    machine_id = owner.post("/machines", name="no agents")["machineId"]
    for path in (f"/machines/{machine_id}/endpoint", f"/machines/{machine_id}"):
        for person in (owner, admin):
            person.post(f"/machines/{machine_id}/endpoint", url=NOWHERE)
        assert (endpoints_of(owner), endpoints_of(admin)) == ([], [machine_id])
        owner.delete(path)
        assert endpoints_of(admin) == []
    assert actions(audit_log(owner))[3:6] == [
        "endpoint.set",
        "endpoint.changed",
        "endpoint.removed",
    ]


def test_the_manual_lists_every_action():
    page = (Path(__file__).parents[2] / "docs/administration.md").read_text()
    listed = set(re.findall(r"`(\w+\.\w+)`", page.partition("## The audit log")[2]))
    assert listed == set(get_args(audit.Action))


def test_a_users_log_has_what_they_did_and_what_was_done_to_them(team, operator):
    alice = team.add("alice", "admin")
    token = with_token(alice, name="ci", readOnly=True)
    alice.delete(f"{API}/tokens/{token.token_id}")
    alice.patch(account(alice), name="Alicia")
    alice.post("/machines", name="box")
    operator.patch(account(alice), active=False)
    operator.patch(account(alice), active=True)
    path = account(alice) + "/audit-log"
    log = audit_log(operator, path)
    assert actions(log) == [
        "user.created",
        "member.added",
        "token.created",
        "token.revoked",
        "user.changed",
        "machine.created",
        "user.deactivated",
        "user.reactivated",
    ]
    assert log[2]["details"] == {"name": "ci", "readOnly": True}
    assert every(operator, path, "entries", limit=3)[::-1] == log
    accounts = operator.get(API + "/audit-log", limit=200)["entries"]
    assert [e for e in accounts if e["userId"] == alice.user_id][::-1] == [
        entry for entry in log if entry["workspaceId"] is None
    ]


def test_the_operator_acting_as_someone_leaves_a_trace_even_by_reading(team, operator, alice):
    owner, room = team.owner, team.owner.channel()
    owner.send(room, "so that the member is cached")
    reader, sender, admin = (with_token(owner, operator, borrowed=True) for _ in range(3))
    reader.history(room)
    reader.history(room)
    sender.send(room, "as the owner")
    admin.patch(f"/members/{alice.id}", role="guest")
    traces = [e for e in audit_log(owner) if e["byOperator"]]
    assert [(e["action"], e["actorId"], e["tokenId"]) for e in traces] == [
        ("operator.acted_as", owner.id, reader.token_id),
        ("operator.acted_as", owner.id, sender.token_id),
        ("operator.acted_as", owner.id, admin.token_id),
        ("member.role_changed", owner.id, admin.token_id),
    ]
    lent = [
        e for e in audit_log(operator, account(owner) + "/audit-log") if e["actorId"] == "operator"
    ]
    assert actions(lent) == ["user.created", *["operator.acted_as"] * 3]


def test_pages_lose_no_entry_of_the_same_millisecond(server, team):
    for _ in range(4):
        team.add()
    tie = "UPDATE audit_entries SET created_at = 5 WHERE workspace_id = %s"
    run_sql(server.database_url, tie, [team.owner.workspace_id])
    whole = every(team.owner, "/audit-log", "entries")
    assert len(whole) == 5 and every(team.owner, "/audit-log", "entries", limit=2) == whole
    assert refusal(team.owner.request("GET", "/audit-log", cursor="5.x")) == (400, "bad_cursor")


def test_an_action_and_its_entry_stand_or_fall_together(start_server, database_url):
    with SqlProxy(database_url) as proxy:
        team = Team(start_server(proxy.url, command=WITHOUT_INDEXER))
        owner, alice = team.owner, team.add()
        with proxy.failing("INSERT INTO audit_entries", 1114):
            assert owner.request("DELETE", f"/members/{alice.id}").status_code == 503
        assert alice.get("")["role"] == "member"
        proxy.lose_reply(b"COMMIT")  # The server runs the transaction again.
        owner.post("/machines", name="box")
        assert actions(audit_log(owner)) == ["workspace.created", "member.added", "machine.created"]
