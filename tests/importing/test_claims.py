"""Imported people claim their accounts, and nobody gets an account that is not theirs."""

import json
import secrets

import pytest

from agentteam.names import email_key
from tests.export.kit import agentteam
from tests.importing.kit import claimed, one_channel, run_import, said, users, waiting, write_folder
from tests.sign_in.kit import API, anonymous, person_of
from tests.sign_in.test_sso import sign_in, workspaces_of
from tests.support.remains import find_remains
from tests.support.team import Person, refusal, succeeded

ACCEPT = API + "/invitations/accept"


def imported(server, folder, people):
    owner = Person.new_user(server)
    run_import(
        owner, write_folder(folder, one_channel(said("U1", 1, "hi")) | {"users.json": people})
    )
    return owner


def test_an_invitation_hands_over_one_person_once(server, tmp_path):
    people = users(domain := f"d{secrets.token_hex(6)}.test")
    people[1]["is_owner"] = True
    owner = imported(server, tmp_path, people)
    ada_id, cy_id = (waiting(owner)[name]["memberId"] for name in ("Ada", "Cy"))
    bob = claimed(owner, "Bob")
    assert bob.get("")["role"] == "admin"
    assert refusal(bob.request("POST", "/invitations", {"memberId": ada_id}))[0] == 403
    assert refusal(owner.request("POST", "/invitations", {"memberId": bob.id}))[0] == 404
    assert (
        refusal(owner.request("POST", "/invitations", {"memberId": ada_id, "maxUses": 2}))[0] == 400
    )

    words = ("import", "people", "--invite", "--json")
    lines = agentteam(server, *words, token=owner.token).splitlines()
    links = {person["email"]: person["url"] for person in map(json.loads, lines)}
    link, spare = links[f"Ada@{domain}"], owner.post("/invitations", memberId=ada_id)["code"]
    assert succeeded(anonymous(server, "/invitations/preview", code=link))["memberName"] == "Ada"
    assert refusal(bob.request("POST", ACCEPT, {"code": link})) == (409, "already_member")
    account = {"name": "Ada L.", "login": secrets.token_hex(4), "password": "correct horse battery"}
    joined = succeeded(anonymous(server, "/invitations/accept", code=link, **account))
    ada = owner.get(f"/members/{ada_id}")
    assert (joined["memberId"], ada["userId"], ada["name"]) == (ada_id, joined["userId"], "Ada L.")

    owner.delete(f"/members/{cy_id}")
    for code in (link, spare, links[f"Cy@{domain}"]):
        assert refusal(Person.new_user(server).request("POST", ACCEPT, {"code": code}))[0] == 404
    assert waiting(owner) == {} and owner.get("/invitations")["invitations"] == []
    assert find_remains(server.database_url, server.data_dir / "files", [domain]) == set()
    entries = owner.get("/audit-log")["entries"]
    assert {e["subjectId"] for e in entries if e["action"] == "member.claimed"} == {ada_id, bob.id}


def test_nobody_is_an_owner_before_they_have_come(server, tmp_path):
    """Or the last real owner could leave, and with them everyone who can hand out accounts."""
    owner = imported(server, tmp_path, users())
    ada = f"/members/{waiting(owner)['Ada']['memberId']}"
    assert refusal(owner.request("PATCH", ada, {"role": "owner"}))[0] == 409
    assert refusal(owner.request("DELETE", f"/members/{owner.id}")) == (409, "last_owner")
    claimed(owner, "Ada")
    assert owner.patch(ada, role="owner")["role"] == "owner"


def test_an_export_that_names_a_user_reaches_no_account(team, alice, tmp_path):
    exact = {"member_id": alice.id, "user_id": alice.user_id}
    owner = imported(
        team.server, tmp_path, [{"id": alice.user_id, "name": "A", "agentteam": exact}]
    )
    impostor = claimed(owner, "A")
    assert [found["workspaceId"] for found in workspaces_of(alice)] == [alice.workspace_id]
    assert [found["workspaceId"] for found in workspaces_of(impostor)] == [owner.workspace_id]
    assert impostor.id != alice.id


def test_a_verified_address_claims_its_own_person_and_no_other(company, tmp_path):
    server, domain = company.server, f"d{secrets.token_hex(6)}.test"
    owner = imported(server, tmp_path, users(domain))
    ada_id = waiting(owner)["Ada"]["memberId"]

    def signed_in(sub, email, verified=True):
        claims = {"sub": sub + domain, "email": email, "email_verified": verified}
        return person_of(server, sign_in(server, **claims))

    assert workspaces_of(signed_in("mallory", f"ada@{domain}", verified=False)) == []
    [joined] = workspaces_of(signed_in("ada", f"ADA@{domain.upper()}"))
    assert joined["memberId"] == ada_id and waiting(owner).keys() == {"Bob", "Cy"}
    assert workspaces_of(signed_in("second", f"ada@{domain}")) == []
    owner.delete(f"/members/{ada_id}")
    assert workspaces_of(signed_in("ada", f"bob@{domain}")) == []  # She was removed.
    assert waiting(owner).keys() == {"Bob", "Cy"}


@pytest.mark.parametrize(
    "other", ["\u212aim@a.test", "kim @a.test", "kim@b.test", "kim", "@a.test"]
)
def test_only_case_is_ignored_in_an_address(other):
    assert email_key(" KIM@A.test ") == email_key("kim@a.test") != email_key(other)
