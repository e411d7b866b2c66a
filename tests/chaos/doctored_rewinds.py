"""Sound histories in which messages are rightly gone, and the ways to lose more or less."""

from chaos.history import (
    EVERYTHING,
    Event,
    Expiry,
    Failover,
    Purge,
    Received,
    RosterChange,
    StoredMessage,
    StoredRemains,
    StoredScope,
    Write,
)
from tests.chaos.histories import History, asked, change, created, opened, send, snapshot


def shown(seq, text):
    return Event("message.shown", "room", seq, 1, text)


class FailedOver(History):
    """The copy has 1, and lacks the 2 that Bob's laptop has seen. Another message takes its `seq`,
    and its `eventSeq` too. The laptop is told, and loads a snapshot."""

    def __init__(self):
        self.rosters = [RosterChange(member, "room", True, 0, 1, 0) for member in ("ann", "bob")]
        self.failover = Failover(20, 30, 45)
        self.kept, self.lost = send(1, 10), send(2, 22)
        self.later = Write(*asked("ann", "k3", 50), "send", 300, 2, 1)
        messages = [StoredMessage(1, "k1", "ann", 1, 100), StoredMessage(2, "k3", "ann", 1, 300)]
        self.room = StoredScope("room", {"ann": 1, "bob": 1}, messages)
        self.snapshot = snapshot("laptop", 1, [opened(1)])
        self.before = Received("bob", "laptop", 3, 24, [created(1, 1), created(2, 2)])
        self.between = []
        self.told = Expiry("laptop", "cursor_invalid", 2, 39, 40)
        self.reload = snapshot("laptop", 41, [opened(1, last_seq=1), shown(1, 100)], "second")
        self.after = Received("bob", "laptop", 43, 52, [created(2, 2, text=300)])
        self.more = []


def goes_on_before_it_is_told(history):
    change(history.later, began=32, asked_at=32, ended=33)
    history.between.append(Received("bob", "laptop", 34, 35, [created(2, 3, text=300)]))


def told_again(history, reason):
    history.more.append(Expiry("laptop", reason, 2, 59, 60))
    history.more.append(snapshot("laptop", 61, [opened(1, last_seq=2)], "second"))


class Purged(History):
    """Retention takes 1 and 2, of which Bob's laptop has seen one. Another room is erased."""

    def __init__(self):
        self.rosters = [RosterChange(member, "room", True, 0, 1, 0) for member in ("ann", "bob")]
        self.sends = [send(1, 10), send(2, 12), send(3, 30), send(4, 32)]
        self.purge = Purge("room", 19, 20, 20, 25, 2)
        messages = [StoredMessage(seq, f"k{seq}", "ann", 1, seq * 100) for seq in (3, 4)]
        self.room = StoredScope("room", {"ann": 1, "bob": 1}, messages, floor=2)
        self.snapshot = snapshot("laptop", 1, [opened(1)])
        self.before = Received("bob", "laptop", 3, 11, [created(1, 1)])
        risen = Event("scope.upserted", "room", 1, event_seq=3, event_id="floor", floor=2)
        self.after = Received("bob", "laptop", 40, 41, [risen, created(3, 4), created(4, 5)])
        self.erasure = Purge("other", EVERYTHING, EVERYTHING, 50, 51, EVERYTHING)
        self.remains = StoredRemains("other", 0)


def takes_a_newer_message(history):
    history.room.floor = 3
    history.room.messages.pop(0)


def leaves_an_old_message(history):
    history.room.floor = history.purge.floor = 1
    history.room.messages.insert(0, StoredMessage(2, "k2", "ann", 1, 200))


CASES = {
    (FailedOver, "lost"): {
        "it was confirmed before the copy": lambda h: change(h.failover, copied_at=23.5),
        "it was asked for after the failover": lambda h: change(h.lost, asked_at=31, ended=32),
    },
    (FailedOver, "unsent"): {
        "the new snapshot shows what was lost": lambda h: h.reload.events.append(shown(2, 200)),
        "nobody wrote what was lost": lambda h: change(h.before.events[1], text=7),
    },
    (FailedOver, "order"): {"a gap just before it": lambda h: h.before.events.pop(0)},
    (FailedOver, "rewind"): {
        "a device is never told": lambda h: change(h, told=[], reload=[], after=[]),
        "it gets a new message first": goes_on_before_it_is_told,
        "the generation stays": lambda h: change(h.reload, generation="first"),
        "it is told when nothing was lost": lambda h: told_again(h, "cursor_invalid"),
        "it is told of a backlog that it has not": lambda h: told_again(h, "backlog_too_large"),
        "the generation changes for nothing": lambda h: h.more.append(
            snapshot("laptop", 61, [opened(1, last_seq=2)], "third")
        ),
    },
    (Purged, "purges"): {
        "an old message stays": leaves_an_old_message,
        "the floor falls": lambda h: change(h.purge, floor=3),
        "nobody asked for it": lambda h: change(h, purge=[]),
        "a purged message is replayed": lambda h: h.after.events.insert(0, created(2, 2)),
        "an erased room keeps rows": lambda h: change(h.remains, rows=1),
    },
    (Purged, "lost"): {"a newer message goes": takes_a_newer_message},
    (Purged, "order"): {"a message above the floor is skipped": lambda h: h.after.events.pop(1)},
    (Purged, "diverged"): {"a device is not told the floor": lambda h: h.after.events.pop(0)},
}
