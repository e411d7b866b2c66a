"""Small, sound histories, for the tests to doctor."""

from copy import deepcopy

from msgspec.structs import replace

from chaos.checker import check
from chaos.history import (
    DELETED,
    Event,
    Received,
    RosterChange,
    Snapshot,
    StoredMessage,
    StoredScope,
    Write,
)


def asked(member, key, at, refusal="", room="room"):
    """The fields of a request that took a second."""
    return member, room, key, at, at, at + 1, False, refusal


def send(seq, at, member="ann", **more):
    return Write(*asked(member, f"k{seq}", at), "send", seq * 100, seq, 1, **more)


def created(seq, event_seq, revision=1, text=None, scope="room"):
    text = text or seq * 100
    return Event("message.created", scope, seq, revision, text, event_seq, f"created{scope}{seq}")


def opened(first_seq, event_seq=0, scope="room", **more):
    return Event("scope.upserted", scope, first_seq, 0, 0, event_seq, f"{scope}{first_seq}", **more)


def snapshot(device, at, events, generation="first", member="bob"):
    return Snapshot(member, device, at, at + 1, events, generation)


def change(record, **fields):
    for name, value in fields.items():
        setattr(record, name, value)


class History:
    def records(self):
        """Every attribute that is a record or a list of them, in the order in which it was set."""
        for value in vars(self).values():
            yield from value if isinstance(value, list) else [value]

    def verdict(self):
        return check([*self.records()])


class Chat(History):
    """Ann sends 1 and 2 and edits 1. Bob is removed, misses 3, rejoins, and gets 4, which she
    deletes. His laptop sees it all happen; his phone comes back afterwards."""

    def __init__(self):
        self.sends = [send(1, 10), send(2, 12), send(3, 30), send(4, 50)]
        self.edit = Write(*asked("ann", "k1", 14), "edit", 101, 1, 2)
        self.delete = Write(*asked("ann", "k4", 54), "delete", DELETED, 4, 2)
        self.refused = Write(*asked("bob", "k9", 32, "not_found"), "send", 900)
        self.rosters = [
            RosterChange("ann", "room", True, 0, 1, 0),
            RosterChange("bob", "room", True, 0, 1, 0),
            RosterChange("bob", "room", False, 20, 21, 2),
            RosterChange("bob", "room", True, 40, 41, 3),
        ]
        messages = [
            StoredMessage(1, "k1", "ann", 2, 101),
            StoredMessage(2, "k2", "ann", 1, 200),
            StoredMessage(3, "k3", "ann", 1, 300),
            StoredMessage(4, "k4", "ann", 2, DELETED),
        ]
        self.room = StoredScope("room", {"ann": 1, "bob": 4}, messages)
        updated = Event("message.updated", "room", 1, 2, 101, 3, "updated1")
        removed = Event("scope.removed", "room", 0, 0, 0, 4, "removed")
        deleted = Event("message.deleted", "room", 4, 2, DELETED, 7, "deleted4")
        self.snapshots = [snapshot(device, 1, [opened(1)]) for device in ("laptop", "phone")]
        self.early = Received("bob", "laptop", 3, 16, [created(1, 1), created(2, 2), updated])
        self.away = Received("bob", "laptop", 3, 35, [removed])
        self.late = Received("bob", "laptop", 3, 56, [opened(4, 5), created(4, 6), deleted])
        replayed = [removed, opened(4, 5), created(4, 6, 2, DELETED), deleted]
        self.phone = Received("bob", "phone", 60, 61, [replace(event) for event in replayed])
        self.more = []

    @property
    def stored(self):
        return self.room.messages


class Room(History):
    """Ann, Bob and an agent stay in one room, where Ann sends 1 and 2. Bob's laptop gets them as
    they are stored, so that a subclass need only say what is its own."""

    def __init__(self):
        members = dict.fromkeys(("ann", "bob", "agent"), 1)
        self.rosters = [RosterChange(member, "room", True, 0, 1, 0) for member in members]
        self.sends = [send(1, 10), send(2, 12)]
        messages = [StoredMessage(seq, f"k{seq}", "ann", 1, seq * 100) for seq in (1, 2)]
        self.room = StoredScope("room", members, messages)
        self.snapshot = snapshot("laptop", 1, [opened(1)])
        self.build()
        self.frame = Received("bob", "laptop", 3, 90, list(self.events()))
        self.more = []

    def build(self):
        raise NotImplementedError

    def events(self):
        for message in self.room.messages:
            event = created(message.seq, message.seq, message.revision, message.text)
            yield replace(
                event, extras=deepcopy(message.extras), reactions=deepcopy(message.reactions)
            )

    @property
    def first(self):
        return self.room.messages[0]

    @property
    def second(self):
        return self.room.messages[1]
