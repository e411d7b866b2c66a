"""A sound history passes, and each way of doctoring it breaks the rule that it should."""

import pytest
from msgspec.structs import replace

from chaos.checker import RULES, check
from chaos.history import (
    DELETED,
    Event,
    Received,
    RosterChange,
    StoredMessage,
    StoredScope,
    Surprise,
    Write,
)


def send(seq, at, member="ann"):
    return Write("send", member, "room", f"k{seq}", seq * 100, at, at + 1, False, True, seq, 1)


def created(seq, event_seq, revision=1, text=None):
    text = text or seq * 100
    return Event("message.created", "room", seq, revision, text, event_seq, f"created{seq}")


def opened(first_seq, event_seq=0):
    return Event("scope.upserted", "room", first_seq, 0, 0, event_seq, f"opened{first_seq}")


class History:
    """Ann sends 1 and 2 and edits 1. Bob is removed, misses 3, rejoins, and gets 4, which she
    deletes. His laptop sees it all happen; his phone comes back afterwards."""

    def __init__(self):
        self.sends = [send(1, 10), send(2, 12), send(3, 30), send(4, 50)]
        self.edit = Write("edit", "ann", "room", "k1", 101, 14, 15, False, True, 1, 2)
        self.delete = Write("delete", "ann", "room", "k4", DELETED, 54, 55, False, True, 4, 2)
        self.refused = Write("send", "bob", "room", "k9", 900, 32, 33, False, False)
        self.rosters = [
            RosterChange("ann", "room", True, 0, 1, 0),
            RosterChange("bob", "room", True, 0, 1, 0),
            RosterChange("bob", "room", False, 20, 21, 2),
            RosterChange("bob", "room", True, 40, 41, 3),
        ]
        self.stored = [
            StoredMessage(1, "k1", "ann", 2, 101),
            StoredMessage(2, "k2", "ann", 1, 200),
            StoredMessage(3, "k3", "ann", 1, 300),
            StoredMessage(4, "k4", "ann", 2, DELETED),
        ]
        self.members = {"ann": 1, "bob": 4}
        updated = Event("message.updated", "room", 1, 2, 101, 3, "updated1")
        removed = Event("scope.removed", "room", 0, 0, 0, 4, "removed")
        deleted = Event("message.deleted", "room", 4, 2, DELETED, 7, "deleted4")
        self.early = Received("bob", "laptop", 3, 16, [created(1, 1), created(2, 2), updated])
        self.away = Received("bob", "laptop", 3, 35, [removed])
        self.late = Received("bob", "laptop", 3, 56, [opened(4, 5), created(4, 6), deleted])
        replayed = [removed, opened(4, 5), created(4, 6, 2, DELETED), deleted]
        self.phone = Received("bob", "phone", 60, 61, [replace(event) for event in replayed])
        self.more = []

    def verdict(self):
        return check(
            [
                *self.rosters,
                *self.sends,
                *(self.edit, self.delete, self.refused),
                *(Received("bob", device, 1, 2, [opened(1)]) for device in ("laptop", "phone")),
                *(self.early, self.away, self.late, self.phone),
                *self.more,
                StoredScope("room", self.members, self.stored),
            ]
        )


def change(record, **fields):
    for name, value in fields.items():
        setattr(record, name, value)


def bob_gets_a_send_in(history, **times):
    history.sends[2] = replace(send(3, 30, "bob"), **times)
    history.stored[2].author = "bob"


def bob_reads_while_out(history):
    history.more.append(Received("bob", "phone", 25, 26, [created(2, 2)]))


DOCTORED = {
    "lost": {
        "a send is missing": lambda h: h.stored.pop(),
        "a send has another seq": lambda h: change(h.sends[1], seq=3),
        "an edit is undone": lambda h: change(h.stored[0], revision=1, text=100),
        "an edit has the old text": lambda h: change(h.stored[0], text=100),
        "a delete is undone": lambda h: change(h.stored[3], revision=1, text=400),
        "a join is undone": lambda h: h.members.pop("bob"),
        "a join starts late": lambda h: h.members.update(bob=5),
        "a removal is undone": lambda h: h.rosters.pop(),
    },
    "twice": {"a retry is stored": lambda h: h.stored.append(replace(h.stored[1], seq=5))},
    "unsent": {
        "a refused send is stored": lambda h: h.stored.append(
            StoredMessage(5, "k9", "bob", 1, 900)
        ),
        "a stored text is garbled": lambda h: change(h.stored[2], text=7),
        "a delivered text is garbled": lambda h: change(h.early.events[1], text=7),
    },
    "order": {
        "the log has a gap": lambda h: change(h.stored[3], seq=5),
        "a message is skipped": lambda h: h.early.events.pop(0),
        "two are swapped": lambda h: change(h.early, events=[created(2, 1), created(1, 2)]),
        "a socket repeats itself": lambda h: h.early.events.append(created(2, 2)),
        "a removal is not told": lambda h: h.away.events.clear(),
        "a join is not told": lambda h: h.late.events.pop(0),
    },
    "numbering": {
        "a number names two changes": lambda h: change(h.phone.events[0], event_seq=3),
        "a change has two numbers": lambda h: change(h.phone.events[-1], event_seq=8),
    },
    "delivered_after_removal": {
        "a later message is pushed": lambda h: h.away.events.insert(0, created(3, 4)),
        "it is replayed after the rejoin": lambda h: h.phone.events.insert(0, created(3, 3)),
        "an earlier message is replayed": bob_reads_while_out,
    },
    "accepted_after_removal": {
        "a send begun afterwards": bob_gets_a_send_in,
        "a send begun before and stored after": lambda h: bob_gets_a_send_in(h, began=19),
        "a repeated send": lambda h: change(h.refused, confirmed=True),
    },
    "stale": {
        "deleted text is replayed": lambda h: change(h.phone.events[2], revision=1, text=400)
    },
    "diverged": {
        "the last change never comes": lambda h: h.late.events.pop(),
        "the last message never comes": lambda h: change(h.phone, events=h.phone.events[:2]),
        "a device never hears of anything": lambda h: h.phone.events.clear(),
    },
    "surprise": {
        "the driver saw a 500": lambda h: h.more.append(Surprise("500")),
        "a member is refused": lambda h: change(h.refused, began=45, ended=46),
    },
}


def test_a_sound_history_passes():
    verdict = History().verdict()
    assert not verdict.broken, verdict.examples
    assert (verdict.messages, verdict.deliveries, verdict.devices) == (4, 4, 2)
    assert verdict.latest_delivery == 61 - 50


def test_a_new_connection_may_repeat_events():
    history = History()
    history.more.append(replace(history.phone, asked_at=70, at=71))
    assert not history.verdict().broken


def test_an_empty_history_does_not_pass():
    assert check([]).broken


@pytest.mark.parametrize(
    ("rule", "name"), [(rule, name) for rule in RULES for name in DOCTORED[rule]]
)
def test_a_doctored_history_is_caught(rule, name):
    history = History()
    DOCTORED[rule][name](history)
    assert rule in history.verdict().broken
