from functools import partial

import pytest

from tests.api.helpers import (
    BAD_REQUEST,
    FORBIDDEN,
    NOT_FOUND,
    add,
    at_once,
    listed,
    remove,
    replayed,
    scope_ids,
    so_far,
    types,
)
from tests.support.team import bodies, path_of, refusal


def test_each_filter_pages_its_own_scopes(alice, bob):
    def three(creator, visibility):
        return [creator.channel(visibility=visibility) for _ in range(3)]

    own_private, own_public = three(alice, "private"), three(alice, "public")
    other_private, other_public = three(bob, "private"), three(bob, "public")
    dm = alice.dm(bob)
    alice.reply(alice.send(dm, "root"), "threads are not listed")
    archived = [own_private.pop(), own_public.pop(), other_public.pop()]
    for person, scope_id in zip([alice, alice, bob, bob], archived + other_private, strict=False):
        person.patch(f"/scopes/{scope_id}", archived=True)
    for name, expected in {
        None: [*own_private, *own_public, dm],
        "joined": [*own_private, *own_public, dm],
        "public": own_public + other_public,
        "all": [*own_private, *own_public, *other_public, dm],
        "archived": archived,
    }.items():
        for limit in (1, 2, 50):
            found = listed(alice, "/scopes", "scopes", filter=name, limit=limit)
            assert scope_ids(found) == sorted(expected), (name, limit)


def test_a_private_scope_looks_missing_even_to_an_owner(team, alice, bob, room):
    missing = team.owner.request("GET", "/scopes/scp_" + "0" * 20)
    assert refusal(missing) == NOT_FOUND
    for scope_id in (room, alice.dm(bob)):
        for method, path, body in [
            ("GET", "", None),
            ("GET", "/messages", None),
            ("GET", "/members", None),
            ("POST", "/messages", {"body": "hello"}),
            ("PATCH", "", {"addMemberIds": [team.owner.id]}),
        ]:
            assert (
                team.owner.request(method, f"/scopes/{scope_id}{path}", body).text == missing.text
            )


def test_a_public_channel_is_read_by_all_and_written_by_those_who_join(alice, bob):
    public = alice.channel(visibility="public")
    cursor = bob.snapshot()["streamCursor"]
    first = alice.send(public, "welcome")
    assert bob.history(public) == [first]
    assert replayed(bob, cursor) == []
    for path, body in [
        (f"/scopes/{public}/messages", {"body": "hi"}),
        (path_of(first) + "/thread", {"body": "hi"}),
        (path_of(first) + "/reactions", {"reaction": "👋"}),
        ("/read", {"targets": [{"scopeId": public, "seq": 1}]}),
    ]:
        assert refusal(bob.request("POST", path, body)) == (403, "not_joined")
    joined = add(bob, public, bob)
    assert (joined["joined"], joined["memberCount"]) == (True, 2)
    assert add(bob, public, bob) == joined
    assert bob.send(public, "hi")["seq"] == 2
    assert not remove(bob, public, bob)["joined"]
    alice.patch(f"/scopes/{public}", visibility="private")
    assert refusal(bob.request("GET", f"/scopes/{public}/messages")) == NOT_FOUND


def test_admins_and_the_creator_manage_a_channel(team, alice, bob, carol, room):
    admin = team.add(role="admin")
    add(alice, room, admin)
    for change in [
        {"name": "renamed"},
        {"topic": "news"},
        {"visibility": "public"},
        {"addMemberIds": [carol.id]},
        {"removeMemberIds": [alice.id]},
        {"archived": True},
    ]:
        assert refusal(bob.request("PATCH", f"/scopes/{room}", change)) == FORBIDDEN
        admin.patch(f"/scopes/{room}", **change)
    scope = bob.get(f"/scopes/{room}")
    details = [scope[field] for field in ("name", "topic", "visibility", "archived")]
    assert details == ["renamed", "news", "public", True]
    members = listed(bob, f"/scopes/{room}/members", "members", limit=2)
    assert [member["memberId"] for member in members] == sorted([admin.id, bob.id, carol.id])


def test_a_refused_change_applies_no_part_of_itself(alice, carol, room):
    before = alice.get(f"/scopes/{room}")
    for change, expected in [
        ({"addMemberIds": [carol.id, "mem_none"]}, NOT_FOUND),
        ({"addMemberIds": [carol.id], "removeMemberIds": [carol.id]}, BAD_REQUEST),
        ({"addMemberIds": [carol.id] * 1001}, BAD_REQUEST),
    ]:
        answer = alice.request("PATCH", f"/scopes/{room}", {"name": "other", **change})
        assert refusal(answer) == expected
    assert alice.get(f"/scopes/{room}") == before


def test_a_newcomer_streams_from_the_join_and_pages_everything(alice, carol, room):
    cursor = carol.snapshot()["streamCursor"]
    alice.send(room, "before")
    add(alice, room, carol)
    alice.send(room, "after")
    events = replayed(carol, cursor)
    assert types(events) == ["scope.upserted", "conversation.upserted", "message.created"]
    assert events[0]["payload"]["scope"]["effectiveFromSeq"] == 2
    assert bodies(events) == ["after"]
    assert [message["body"] for message in carol.history(room)] == ["before", "after"]


@pytest.mark.parametrize("online", [True, False])
@pytest.mark.parametrize("way", ["removal", "archive"])
def test_coming_back_replays_nothing_from_the_time_away(alice, bob, room, way, online):
    device = bob.follow()
    if not online:
        device.close()
    if way == "removal":
        remove(alice, room, bob)
        alice.send(room, "while away")
        add(alice, room, bob)
    else:
        alice.patch(f"/scopes/{room}", archived=True)
        alice.patch(f"/scopes/{room}", archived=False)
    alice.send(room, "welcome back")
    with device if online else bob.follow(device.cursor) as listening:
        events = so_far(bob, listening)
    assert types(events) == [
        "scope.removed",
        "scope.upserted",
        "conversation.upserted",
        "message.created",
    ]
    assert events[0]["payload"]["revision"] < events[1]["payload"]["scope"]["revision"]
    assert bodies(events) == ["welcome back"]


def test_an_archived_scope_is_read_only_until_restored(alice, bob, carol, room):
    message = bob.send(room, "kept")
    with bob.follow() as device:
        alice.patch(f"/scopes/{room}", archived=True)
        assert types(device.until_type("scope.removed")) == ["scope.removed"]
    for method, path, body in [
        ("POST", f"/scopes/{room}/messages", {"body": "more"}),
        ("PATCH", path_of(message), {"body": "changed"}),
        ("DELETE", path_of(message), None),
        ("POST", path_of(message) + "/thread", {"body": "reply"}),
        ("POST", path_of(message) + "/reactions", {"reaction": "👍"}),
    ]:
        assert refusal(bob.request(method, path, body)) == (409, "scope_archived")
    invited = alice.request("PATCH", f"/scopes/{room}", {"addMemberIds": [carol.id]})
    assert refusal(invited) == (409, "scope_archived")
    assert bob.history(room) == [message]
    assert bob.snapshot()["scopes"] == bob.get("/conversations")["conversations"] == []
    alice.patch(f"/scopes/{room}", archived=False)
    assert bob.snapshot()["messages"] == {room: [message]}
    assert bob.send(room, "again")["seq"] == 2


def test_a_notification_setting_is_personal_and_never_stops_delivery(alice, bob, room):
    with bob.follow() as device, alice.follow() as other:
        for mode in ("quiet", "auto-wake", "no-wake", "active", "mute"):
            assert bob.patch(f"/scopes/{room}", notification=mode)["notification"] == mode
            assert device.frame()["payload"]["scope"]["notification"] == mode
        message = alice.send(room, "muted, not dropped")
        assert types(device.until_message(message)) == ["message.created"]
        assert types(so_far(alice, other)) == ["message.created"]
    assert alice.get(f"/scopes/{room}")["notification"] == "active"


def test_one_dm_for_a_set_of_people_however_creation_races(alice, bob, carol):
    people = [alice, bob, carol]
    answers = at_once(
        [
            partial(person.request, "POST", "/scopes", {"type": "dm", "memberIds": ids})
            for person in people
            for ids in (
                [p.id for p in people],
                [p.id for p in reversed(people) if p is not person] * 2,
            )
            * 2
        ]
    )
    assert sorted(answer.status_code for answer in answers) == [200] * 11 + [201]
    [dm] = {answer.json()["scopeId"] for answer in answers}
    assert [(s["scopeId"], s["memberCount"]) for s in bob.get("/scopes")["scopes"]] == [(dm, 3)]
    assert len({dm, alice.dm(bob), alice.dm()}) == 3


def test_a_dm_keeps_its_people(alice, bob, carol):
    dm = alice.dm(bob)
    for change in [
        {"addMemberIds": [carol.id]},
        {"removeMemberIds": [bob.id]},
        {"visibility": "public"},
        {"name": "ours"},
    ]:
        assert refusal(alice.request("PATCH", f"/scopes/{dm}", change)) == BAD_REQUEST
    remove(bob, dm, bob)
    assert refusal(bob.request("GET", f"/scopes/{dm}")) == NOT_FOUND
    assert bob.dm(alice) == dm
    assert bob.get(f"/scopes/{dm}")["joined"]


def test_an_earlier_stay_is_not_replayed_into_a_new_one(alice, bob, room):
    with bob.follow() as device:
        cursor = bob.snapshot()["streamCursor"]
        device.until_message(alice.send(room, "first stay"))
    remove(alice, room, bob)
    add(alice, room, bob)
    assert types(replayed(bob, cursor)) == [
        "scope.removed",
        "scope.upserted",
        "conversation.upserted",
    ]
