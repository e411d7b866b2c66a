import pytest

from tests.api.helpers import NOT_FOUND, add, read, remove, so_far, types
from tests.support.team import path_of, refusal


@pytest.fixture
def dot(bob, room):
    """Bob's red dot. It is warm from the start, and must agree with the stored facts."""

    def is_lit():
        [workspace] = bob.get("/api/v1/workspaces")["workspaces"]
        stored = any(scope["hasUnread"] for scope in bob.snapshot()["scopes"])
        assert workspace["hasUnread"] == bob.has_unread() == stored
        return stored

    assert not is_lit()
    return is_lit


def test_a_read_position_never_moves_back_or_past_the_tail(alice, bob, room, dot):
    for n in range(3):
        alice.send(room, str(n))
    assert read(bob, room, 2)["lastReadSeq"] == 2
    assert read(bob, room, 1)["lastReadSeq"] == 2
    assert dot()
    state = read(bob, room, 10**9, activitySeq=10**9)
    assert state["lastReadSeq"] == 3
    assert state["lastReadActivitySeq"] == bob.get(f"/scopes/{room}")["lastActivitySeq"]
    assert bob.snapshot()["readState"] == {room: state}
    assert not dot()
    alice.send(room, "new")
    assert dot()


def test_one_bad_target_marks_nothing(alice, bob, room, dot):
    alice.send(room, "unread")
    targets = [{"scopeId": scope_id, "seq": 1} for scope_id in (room, alice.channel())]
    assert refusal(bob.request("POST", "/read", {"targets": targets})) == NOT_FOUND
    assert dot()


def test_own_messages_neither_light_it_nor_clear_it(alice, bob, room, dot):
    bob.send(room, "mine")
    assert not dot()
    alice.send(room, "hers")
    bob.send(room, "mine again")
    assert dot()
    read(bob, room, 2)
    assert not dot()


def test_deleted_messages_do_not_light_it(alice, bob, room, dot):
    hers = []
    for _ in range(3):
        hers += [alice.send(room, "hers"), alice.send(room, "hers")]
        bob.send(room, "mine")
    for index in (5, 2, 4, 0, 3, 1):
        assert dot()
        alice.delete(path_of(hers[index]))
    assert not dot()


def test_edits_and_changes_to_the_scope_do_not_light_it(alice, bob, carol, room, dot):
    message = alice.send(room, "read")
    read(bob, room, 1)
    alice.patch(path_of(message), body="edited")
    alice.patch(f"/scopes/{room}", name="renamed", addMemberIds=[carol.id])
    carol.reply(message, "in a thread that bob does not follow")
    assert not dot()


@pytest.mark.parametrize(
    ("mode", "counts"),
    [("quiet", False), ("auto-wake", True), ("mute", False), ("no-wake", False)],
)
def test_notification_settings_cover_a_scope_and_its_threads(alice, bob, room, dot, mode, counts):
    bob.patch(f"/scopes/{room}", notification=mode)
    alice.reply(bob.send(room, "root"), "reply")
    assert dot() == counts
    bob.patch(f"/scopes/{room}", notification="active")
    assert dot()
    bob.patch(f"/scopes/{room}", notification=mode)
    alice.send(room, f"even a mention, <@{bob.id}>")
    assert dot() == (counts or mode == "quiet")


def test_only_messages_of_the_present_stay_light_it(alice, bob, dot):
    public = alice.channel(visibility="public")
    alice.send(public, "not joined")
    assert not dot()
    add(bob, public, bob)
    assert not dot()
    alice.send(public, "joined")
    assert dot()
    remove(bob, public, bob)
    assert not dot()
    add(bob, public, bob)
    assert not dot()


def test_an_archived_scope_does_not_light_it(alice, room, dot):
    alice.send(room, "unread")
    alice.patch(f"/scopes/{room}", archived=True)
    assert not dot()
    alice.patch(f"/scopes/{room}", archived=False)
    assert dot()


def test_only_a_standing_reaction_by_another_to_ones_own_message_lights_it(alice, bob, room, dot):
    mine, hers = path_of(bob.send(room, "mine")), path_of(alice.send(room, "hers"))
    before = read(bob, room, 2)["lastReadActivitySeq"]
    bob.post(mine + "/reactions", reaction="👍")
    alice.post(hers + "/reactions", reaction="👍")
    assert not dot()
    alice.post(mine + "/reactions", reaction="👍")
    assert dot()
    alice.delete(mine + "/reactions/👍")
    assert not dot()
    alice.post(mine + "/reactions", reaction="🎉")
    read(bob, room, 2, activitySeq=before)
    assert dot()
    read(bob, room, 2)
    assert not dot()
    alice.post(mine + "/reactions", reaction="🚀")
    assert dot()
    bob.delete(mine)
    assert not dot()


def test_read_all_covers_channels_dms_threads_and_reactions(alice, bob, room, dot):
    root = bob.send(room, "root")
    alice.reply(root, "reply")
    alice.post(path_of(root) + "/reactions", reaction="👍")
    alice.send(alice.dm(bob), "direct")
    assert [scope["hasUnread"] for scope in bob.snapshot()["scopes"]] == [True] * 3
    bob.post("/read-all")
    assert not dot()


def test_a_read_reaches_the_readers_devices_and_nobody_else_in_a_channel(alice, bob, room):
    alice.send(room, "hello")
    with bob.follow() as phone, bob.follow() as laptop, alice.follow() as other:
        state = read(bob, room, 1)
        read(bob, room, 1)
        for device in (phone, laptop):
            payload = device.frame()["payload"]
            assert (payload["readState"], payload["hasUnread"]) == (state, False)
        assert so_far(bob, phone) == so_far(alice, other) == []


def test_in_a_dm_the_others_learn_how_far_one_has_read(alice, bob):
    dm = alice.dm(bob)
    alice.send(dm, "seen?")
    with alice.follow() as device, bob.follow() as own:
        read(bob, dm, 1)
        assert device.frame()["payload"] == {"scopeId": dm, "memberId": bob.id, "readSeq": 1}
        assert types(so_far(bob, own)) == ["read_state.changed"]
    assert alice.snapshot()["readState"][dm]["peers"] == {bob.id: 1}
    assert not alice.has_unread()


def test_each_workspace_has_its_own_dot_unless_it_is_left_out(alice, bob, room):
    def dots(**query):
        found = bob.get("/api/v1/workspaces", **query)["workspaces"]
        return {workspace["name"]: workspace["hasUnread"] for workspace in found}

    bob.post("/api/v1/workspaces", name="other")
    alice.send(room, "before bob first asks")
    assert dots() == dots(includeUnread=True) == {"team": True, "other": False}
    assert dots(includeUnread=False) == {"team": None, "other": None}
