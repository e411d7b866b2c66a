import pytest

from agentteam.im.stream.close_codes import CloseCode
from tests.api.helpers import FORBIDDEN, NOT_FOUND, add, handshake_refusal, listed, scope_ids
from tests.support.team import Person, Team, path_of, refusal


def test_a_user_lists_only_their_own_workspaces(alice):
    made = [alice.post("/api/v1/workspaces", name=f"w{n}") for n in range(3)]
    found = listed(alice, "/api/v1/workspaces", "workspaces", limit=2)
    roles = {workspace["workspaceId"]: "owner" for workspace in made}
    assert len(found) == 4
    assert {w["workspaceId"]: w["role"] for w in found} == roles | {alice.workspace_id: "member"}


def test_nothing_crosses_between_workspaces(server, alice):
    public = alice.channel(visibility="public")
    message = alice.send(public, "ours")
    stranger = Team(server).owner
    assert refusal(stranger.request("GET", alice.base + "/snapshot")) == NOT_FOUND
    for method, path, body in [
        ("GET", f"/scopes/{public}", None),
        ("GET", f"/scopes/{public}/messages", None),
        ("POST", f"/scopes/{public}/messages", {"body": "theirs"}),
        ("PATCH", f"/scopes/{public}", {"addMemberIds": [stranger.id]}),
        ("DELETE", path_of(message), None),
        ("GET", f"/members/{alice.id}", None),
        ("DELETE", f"/members/{alice.id}", None),
        ("POST", "/scopes", {"type": "dm", "memberIds": [alice.id]}),
    ]:
        assert refusal(stranger.request(method, path, body)) == NOT_FOUND, (method, path)
    invited = alice.request("PATCH", f"/scopes/{public}", {"addMemberIds": [stranger.id]})
    assert refusal(invited) == NOT_FOUND
    assert alice.history(public) == [message]


@pytest.mark.parametrize(
    ("actor_role", "may_assign"),
    [
        ("owner", {"owner", "admin", "member", "guest"}),
        ("admin", {"admin", "member", "guest"}),
        ("member", set()),
        ("guest", set()),
    ],
)
def test_who_adds_changes_and_removes_whom(server, team, actor_role, may_assign):
    actor = team.add(role=actor_role)
    for role in ("owner", "admin", "member", "guest"):
        newcomer, holder, plain = Person.new_user(server), team.add(role=role), team.add()
        answers = [
            actor.request("POST", "/members", {"userId": newcomer.user_id, "role": role}),
            actor.request("PATCH", f"/members/{plain.id}", {"role": role}),
            actor.request("PATCH", f"/members/{holder.id}", {"role": role}),
            actor.request("DELETE", f"/members/{holder.id}"),
        ]
        expected = [201, 200, 200, 200] if role in may_assign else [403] * 4
        assert [answer.status_code for answer in answers] == expected, role
        assert plain.get("")["role"] == (role if role in may_assign else "member")


def test_a_user_joins_once(team, alice):
    again = team.owner.request("POST", "/members", {"userId": alice.user_id, "role": "owner"})
    assert refusal(again) == (409, "already_member")
    assert refusal(team.owner.request("POST", "/members", {"userId": "usr_none"})) == NOT_FOUND
    # The refused owner was not counted.
    assert refusal(team.owner.request("DELETE", f"/members/{team.owner.id}")) == (409, "last_owner")


def test_the_last_owner_stays(team, alice):
    def cannot_step_down(person):
        own = f"/members/{person.id}"
        assert refusal(person.request("PATCH", own, {"role": "admin"})) == (409, "last_owner")
        assert refusal(person.request("DELETE", own)) == (409, "last_owner")

    cannot_step_down(team.owner)
    team.owner.patch(f"/members/{alice.id}", role="owner")
    team.owner.delete(f"/members/{team.owner.id}")
    cannot_step_down(alice)


def test_a_guest_sees_only_what_they_were_added_to(team, alice):
    guest = team.add(role="guest")
    public = alice.channel(visibility="public")
    assert guest.get("/scopes", filter="all")["scopes"] == []
    assert refusal(guest.request("GET", f"/scopes/{public}/messages")) == NOT_FOUND
    joined = guest.request("PATCH", f"/scopes/{public}", {"addMemberIds": [guest.id]})
    assert refusal(joined) == NOT_FOUND
    assert refusal(guest.request("GET", "/members")) == FORBIDDEN
    assert refusal(guest.request("POST", "/scopes", {"type": "channel", "name": "x"})) == FORBIDDEN
    add(alice, public, guest)
    guest.send(public, "thanks")
    assert scope_ids(guest.get("/scopes", filter="all")["scopes"]) == [public]


def test_becoming_a_guest_closes_public_channels_at_once(team, alice, bob):
    public = alice.channel(visibility="public")
    assert bob.history(public) == []
    team.owner.patch(f"/members/{bob.id}", role="guest")
    assert refusal(bob.request("GET", f"/scopes/{public}/messages")) == NOT_FOUND


def test_removal_from_the_workspace(team, alice, bob, room):
    said = bob.send(room, "goodbye")
    cursor = bob.sync_cursor()
    with bob.follow() as device:
        assert team.owner.delete(f"/members/{bob.id}")["removed"]
        assert device.close_code() == CloseCode.MEMBER_REMOVED
    assert handshake_refusal(bob.device) == NOT_FOUND
    assert refusal(bob.request("POST", f"/scopes/{room}/messages", {"body": "hi"})) == NOT_FOUND
    assert refusal(bob.request("GET", "/api/v1/messages/sync", cursor=cursor)) == NOT_FOUND
    assert bob.get("/api/v1/workspaces")["workspaces"] == []
    assert alice.get(f"/scopes/{room}")["memberCount"] == 1
    assert alice.history(room) == [said]
    assert alice.get(f"/members/{bob.id}")["name"] == "bob"
    remaining = [member["memberId"] for member in listed(alice, "/members", "members", limit=1)]
    assert remaining == sorted([team.owner.id, alice.id])

    # The same user comes back as a new member, with none of the old one's access.
    assert team.owner.post("/members", userId=bob.user_id)["memberId"] != bob.id
    assert bob.snapshot()["scopes"] == []
    assert refusal(bob.request("GET", "/api/v1/messages/sync", cursor=cursor)) == NOT_FOUND


def test_anyone_may_leave_the_workspace(team):
    guest = team.add(role="guest")
    guest.delete(f"/members/{guest.id}")
    assert refusal(guest.request("GET", "")) == NOT_FOUND
