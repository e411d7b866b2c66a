"""For every mutation, an old snapshot plus its events equals a fresh snapshot."""

from contextlib import ExitStack

import pytest

from tests.support.replica import Replica, sync_to_end
from tests.support.team import path_of


class World:
    """An admin who acts, a member who shares their scopes, and someone who shares none."""

    def __init__(self, team):
        self.owner = team.owner
        self.actor = team.add("actor", "admin")
        self.member, self.outsider = team.add("member"), team.add("outsider")
        self.people = {"actor": self.actor, "member": self.member, "outsider": self.outsider}
        self.notes = {person: person.dm() for person in self.people.values()}
        self.room = self.actor.channel(self.member)
        self.theirs = self.member.send(self.room, "by the member")
        self.own = self.actor.send(self.room, "by the actor")

    def change(self, person=None, scope_id=None, **fields):
        (person or self.actor).patch(f"/scopes/{scope_id or self.room}", **fields)

    def arrange(self, **fields):
        self.actor.patch(f"/conversations/cnv{self.room[3:]}", **fields)

    def react(self, reaction="👍"):
        self.actor.post(path_of(self.theirs) + "/reactions", reaction=reaction)

    def read(self, scope_id, seq):
        self.actor.post("/read", targets=[{"scopeId": scope_id, "seq": seq}])

    def start_thread(self):
        self.answer = self.member.reply(self.theirs, "an answer")
        self.thread = self.answer["scopeId"]

    def follow_thread(self):
        self.change(scope_id=self.thread, addMemberIds=[self.actor.id])

    def start_dm(self):
        self.dm = self.actor.dm(self.member)
        self.member.send(self.dm, "psst")

    def catch_up(self, person, device):
        """Everything that was confirmed before now. A second note opens a later stream row."""
        return [
            event
            for _ in range(2)
            for event in device.until_message(person.send(self.notes[person], "note"))
        ]


def leave(w):
    w.change(removeMemberIds=[w.actor.id])


def join(w):
    w.change(addMemberIds=[w.actor.id])


def make_public(w):
    w.change(visibility="public")


def archive(w):
    w.change(archived=True)


def restore(w):
    w.change(archived=False)


def chatter(w):
    w.member.send(w.room, "more")


def mute(w):
    w.change(notification="mute")


def edit(w):
    w.actor.patch(path_of(w.own), body="edited")


ACTOR, BOTH, ALL = {"actor"}, {"actor", "member"}, {"actor", "member", "outsider"}
FOLLOWED = [World.start_thread, World.follow_thread]

# Steps before the snapshot, steps after it, and who must hear of them.
CASES = {
    "create channel": ([], [lambda w: w.actor.channel(w.member, visibility="public")], BOTH),
    "create dm": ([], [World.start_dm], BOTH),
    "send": ([], [lambda w: w.actor.send(w.room, "hello")], BOTH),
    "send in a public channel": ([make_public], [chatter], BOTH),
    "edit": ([], [edit], BOTH),
    "edit, then delete": ([], [edit, lambda w: w.actor.delete(path_of(w.own))], BOTH),
    "delete the unread message": ([], [lambda w: w.actor.delete(path_of(w.theirs))], BOTH),
    "react": (
        [lambda w: w.member.post("/read-all")],
        [World.react, lambda w: w.react("👍🏽")],
        BOTH,
    ),
    "unreact": (
        [World.react],
        [lambda w: w.actor.delete(path_of(w.theirs) + "/reactions/👍")],
        BOTH,
    ),
    "reply": ([], [lambda w: w.actor.reply(w.theirs, f"cc <@{w.outsider.id}>")], BOTH),
    "delete reply": (FOLLOWED, [lambda w: w.actor.delete(path_of(w.answer))], BOTH),
    "follow": ([World.start_thread], [World.follow_thread], BOTH),
    "unfollow": (
        FOLLOWED,
        [lambda w: w.change(scope_id=w.thread, removeMemberIds=[w.actor.id])],
        BOTH,
    ),
    "rename": ([], [lambda w: w.change(name="news"), lambda w: w.change(topic="all")], BOTH),
    "visibility": ([], [make_public], BOTH),
    "add": ([], [lambda w: w.change(addMemberIds=[w.outsider.id]), chatter], ALL),
    "remove": (FOLLOWED, [lambda w: w.change(removeMemberIds=[w.member.id]), edit], BOTH),
    "leave": (FOLLOWED, [leave, chatter], BOTH),
    "leave and rejoin": ([make_public, *FOLLOWED], [leave, chatter, join, chatter], BOTH),
    "rejoin and follow again": (
        [make_public, *FOLLOWED],
        [leave, join, World.follow_thread],
        BOTH,
    ),
    "leave and reopen a dm": (
        [World.start_dm],
        [lambda w: w.change(scope_id=w.dm, removeMemberIds=[w.actor.id]), World.start_dm],
        BOTH,
    ),
    "archive": (FOLLOWED, [archive], BOTH),
    "restore": ([archive], [restore], BOTH),
    "archive and restore": (FOLLOWED, [chatter, edit, archive, restore], BOTH),
    "mute": ([*FOLLOWED, lambda w: w.member.reply(w.theirs, "unread")], [mute], ACTOR),
    "unmute": ([mute], [lambda w: w.change(notification="active")], ACTOR),
    "pin conversation": ([], [lambda w: w.arrange(pinned=True)], ACTOR),
    "archive conversation": ([], [lambda w: w.arrange(archived=True)], ACTOR),
    "archive a pinned conversation": (
        [lambda w: w.arrange(pinned=True)],
        [lambda w: w.arrange(archived=True)],
        ACTOR,
    ),
    "read": ([], [lambda w: w.read(w.room, 1)], ACTOR),
    "dm read receipt": ([World.start_dm], [lambda w: w.read(w.dm, 1)], BOTH),
    "read all": ([World.start_dm, *FOLLOWED], [lambda w: w.actor.post("/read-all")], BOTH),
    "role": ([], [lambda w: w.actor.patch(f"/members/{w.member.id}", role="guest")], {"member"}),
    "removal from the workspace": (
        [lambda w: w.change(addMemberIds=[w.owner.id])],
        [
            lambda w: w.owner.patch(f"/members/{w.actor.id}", role="owner"),
            lambda w: w.actor.delete(f"/members/{w.owner.id}"),
        ],
        BOTH,
    ),
}


def replicas_after(person, old, events):
    """A replica after the events, after each of them twice, and after all of them twice."""
    for sequence in (events, [event for event in events for _ in range(2)], events * 2):
        replica = Replica.of(person, old)
        for event in sequence:
            replica.apply(event)
        yield replica


@pytest.mark.parametrize("is_live", [True, False], ids=["live", "replayed"])
@pytest.mark.parametrize("case", CASES)
def test_old_snapshot_plus_events_equals_a_fresh_one(team, case, is_live):
    before, after, audience = CASES[case]
    world = World(team)
    for step in before:
        step(world)
    people = world.people.values()
    old = {person: person.snapshot() for person in people}
    cursors = {person: person.sync_cursor() for person in people}
    with ExitStack() as sockets:

        def connect(person):
            cursor = old[person]["streamCursor"]
            return sockets.enter_context(person.follow(cursor, batch=person is world.member))

        devices = {person: connect(person) for person in people if is_live}
        for step in after:
            step(world)
        for name, person in world.people.items():
            events = world.catch_up(person, devices.get(person) or connect(person))
            fresh = person.snapshot()
            for replica in replicas_after(person, old[person], events):
                replica.require_equal(fresh)
            heard = [event for event in events if event["scopeId"] != world.notes[person]]
            assert bool(heard) == (name in audience), (name, heard)

            synced = Replica.of(person, old[person])
            for page in sync_to_end(person, cursors[person], limit=3):
                synced.apply_sync(page)
            synced.require_equal(fresh)


def test_a_member_removed_from_the_workspace_hears_nothing_more(team, alice, bob):
    room = alice.channel(bob)
    snapshot, cursor = bob.snapshot(), bob.sync_cursor()
    with bob.follow(snapshot["streamCursor"]) as phone:
        team.owner.delete(f"/members/{bob.id}")
        alice.send(room, "after")
        assert phone.close_code() == 4403
    assert bob.request("GET", "/snapshot").status_code == 404
    assert bob.request("GET", "/api/v1/messages/sync", cursor=cursor).status_code == 404


def test_a_message_edited_many_times_replays_as_its_final_text(alice, bob):
    room = alice.channel(bob)
    cursor = bob.snapshot()["streamCursor"]
    message = alice.send(room, "draft 0")
    for number in range(1, 41):
        alice.patch(path_of(message), body=f"draft {number}")
    with bob.follow(cursor) as phone:
        *events, _ = phone.until_message(alice.send(room, "done"))
    assert [(event["type"], event["payload"]["message"]["body"]) for event in events] == [
        ("message.created", "draft 40"),
        ("message.updated", "draft 40"),
    ]
