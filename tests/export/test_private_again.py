"""What was private before an export is so after its import."""

from tests.export.kit import export
from tests.importing.kit import claimed, run_import, scopes_of
from tests.support.team import Person
from tests.webhooks.kit import new_webhook


def imported_again(team, folder):
    export(team, folder, "--private")
    run_import(owner := Person.new_user(team.server), folder)
    return owner


def test_a_channel_cannot_take_a_dms_folder(team, alice, bob, tmp_path):
    alice.send(dm := alice.dm(bob), "secret")
    name = "D" + dm[4:].upper()
    alice.send(alice.channel(visibility="public", name=name), "open")
    owner = imported_again(team, tmp_path)
    [channel] = scopes_of(owner).values()
    assert channel["name"] == name
    assert [message["body"] for message in owner.history(channel["scopeId"])] == ["open"]
    bob = claimed(owner, "bob")
    assert [message["body"] for message in bob.history(scopes_of(bob)[2]["scopeId"])] == ["secret"]


def test_a_webhook_gives_no_admin_a_token_for_its_channel(team, alice, tmp_path):
    new_webhook(team.owner, team.owner.channel(alice, name="closed"))
    team.owner.post("/service-accounts", name="deploys")
    owner = imported_again(team, tmp_path)
    closed = scopes_of(claimed(owner, "alice"))["closed"]
    programs = [m for m in owner.get("/members")["members"] if m["kind"] == "service"]
    assert [member["name"] for member in programs] == ["deploys"] and closed["memberCount"] == 2
    owner.post(f"/service-accounts/{programs[0]['memberId']}/token")
