"""A sound history of each feature, and the ways to break its rule."""

from msgspec.structs import replace

from chaos.history import (
    DELETED,
    Agent,
    Append,
    Choice,
    Download,
    Draft,
    Ending,
    Event,
    Extras,
    Mark,
    Reaction,
    Reactions,
    Received,
    RosterChange,
    StoredDots,
    StoredMatches,
    StoredMentions,
    StoredMessage,
    StoredReactors,
    StoredReading,
    StoredScope,
    Upload,
    Wake,
    Write,
    fingerprint,
)
from tests.chaos.histories import Room, asked, change, created, opened


def remove_bob(history, at):
    history.rosters.append(RosterChange("bob", "room", False, at, at + 1, 2))


class Thread(Room):
    """Bob replies to 1."""

    def build(self):
        self.reply = Write(*asked("bob", "r1", 20), "send", 111, 1, 1, root="k1")
        replies = [StoredMessage(1, "r1", "bob", 1, 111)]
        self.thread = StoredScope("thread", {"ann": 1, "bob": 1}, replies, "room", 1)
        change(self.first, revision=2, extras=Extras(thread="thread", replies=1))

    def events(self):
        yield from super().events()
        yield opened(1, 3, "thread", parent="room")
        yield created(1, 4, text=111, scope="thread")


class Reacted(Room):
    """Bob gives 1 two reactions, and takes one back."""

    def build(self):
        self.requests = [
            Reaction(*asked("bob", "k1", 20), "👍", True),
            Reaction(*asked("bob", "k1", 22), "🎉", True),
            Reaction(*asked("bob", "k1", 24), "🎉", False),
        ]
        self.first.reactions = Reactions(3, {"👍": 1})
        self.given = StoredReactors("k1", [("bob", "👍")])

    def store(self, *reactions):
        self.first.reactions.counts = dict.fromkeys(reactions, 1)
        self.given.reactors = [("bob", reaction) for reaction in reactions]


class Read(Room):
    """Bob reads 1, and not 2."""

    def build(self):
        self.mark = Mark(*asked("bob", "k1", 20), "room", 1, 1)
        self.bob = StoredReading("bob", "room", 1, True, False)
        self.ann = StoredReading("ann", "room", 0, False, False)
        self.dots = StoredDots("bob", False, [True, True, True])

    def events(self):
        yield from super().events()
        yield Event("read_state.changed", "room", event_seq=3, event_id="read", read_seq=1)


class Mentioned(Room):
    """Both messages mention Bob, until Ann edits 2."""

    def build(self):
        for write in self.sends:
            write.mention = "bob"
        self.edit = Write(*asked("ann", "k2", 20), "edit", 201, 2, 2)
        self.first.extras = Extras(mentions=["bob"])
        change(self.second, revision=2, text=201)
        self.listed = StoredMentions("bob", ["k1"])
        self.reading = StoredReading("bob", "room", 0, True, True)


class Streamed(Room):
    """2 is streamed in three pieces. Bob's stop comes too late."""

    def build(self):
        self.sends[1].text = fingerprint("ab")
        self.draft = Draft("k2", "msg", "abcdef", [2, 4, 6])
        self.appends = [Append(*asked("ann", "k2", 10 + 2 * n), n, n) for n in (4, 6)]
        self.finish = Ending(*asked("ann", "k2", 30), "complete")
        self.stop = Ending(*asked("bob", "k2", 32, "message_finished"), "stopped")
        change(self.second, revision=2, text=fingerprint("abcdef"))

    def events(self):
        yield from super().events()
        yield Event("delta", "room", 2, 3, fingerprint("cde"), event_id="msg")


class Approved(Room):
    """Bob chooses on 1 before Ann does."""

    def build(self):
        self.winner = Choice(*asked("bob", "k1", 20), "yes")
        self.loser = Choice(*asked("ann", "k1", 20, "already_decided"), "no")
        change(self.first, revision=2, extras=Extras(decision=("bob", "yes")))


class Woken(Room):
    """1 mentions the agent, which gets it twice and answers once."""

    def build(self):
        self.agent = Agent("agent")
        self.sends[0].mention, self.first.extras = "agent", Extras(mentions=["agent"])
        self.wakes = [Wake("agent", "d1", "k1", at, at + 1) for at in (20, 30)]
        self.answer("d1")

    def answer(self, delivery_id):
        seq = len(self.room.messages) + 1
        self.sends.append(Write(*asked("agent", delivery_id, 40), "send", 333, seq, 1))
        self.room.messages.append(StoredMessage(seq, delivery_id, "agent", 1, 333))


def woken_under_two_ids(history):
    history.wakes[1].delivery_id = "d2"
    history.answer("d2")


class Filed(Room):
    """Each message has a file, and Ann deletes 2."""

    def build(self):
        self.uploads = [Upload(*asked("ann", f"k{n}", 5), n * 7, f"file{n}") for n in (1, 2)]
        self.delete = Write(*asked("ann", "k2", 20), "delete", DELETED, 2, 2)
        self.first.extras = Extras(files=["file1"])
        change(self.second, revision=2, text=DELETED)
        self.got = Download("bob", "room", "k1", 30, 31, 7)
        self.gone = Download("bob", "room", "k2", 30, 31, DELETED)


class Searched(Room):
    """Both messages have the word, until Ann edits 2."""

    def build(self):
        for write in self.sends:
            write.has_word = True
        self.edit = Write(*asked("ann", "k2", 20), "edit", 201, 2, 2)
        change(self.second, revision=2, text=201)
        self.page = Received("bob", "", 15, 16, [Event("message.found", "room", 2, 1, 200)])
        self.matches = StoredMatches(["k1"])


CASES = {
    (Thread, "threads"): {
        "the badge miscounts": lambda h: change(h.first.extras, replies=2),
        "the root has no badge": lambda h: change(h.first, extras=None),
        "the badge is another root's": lambda h: change(h.thread, root_seq=2),
        "a reply is under another root": lambda h: change(h.reply, root="k2"),
        "a reply is in the room": lambda h: change(h.sends[1], root="k1"),
        "its author does not follow": lambda h: h.thread.members.pop("bob"),
    },
    (Thread, "diverged"): {
        "a reply never comes": lambda h: h.frame.events.pop(),
        "a device has another badge": lambda h: change(h.frame.events[0].extras, replies=0),
    },
    (Thread, "delivered_after_removal"): {"a later reply is pushed": lambda h: remove_bob(h, 15)},
    (Reacted, "reactions"): {
        "one is lost": lambda h: h.store(),
        "one comes back": lambda h: h.store("👍", "🎉"),
        "nobody gave it": lambda h: h.store("👍", "❤"),
        "one is counted twice": lambda h: h.first.reactions.counts.update({"👍": 2}),
        "a deleted message has one": lambda h: change(h.first, text=DELETED),
    },
    (Reacted, "diverged"): {
        "a device has older counts": lambda h: change(h.frame.events[0].reactions, revision=2)
    },
    (Reacted, "accepted_after_removal"): {"a reaction": lambda h: remove_bob(h, 15)},
    (Reacted, "surprise"): {
        "refused for a delete that never was": lambda h: change(
            h.requests[1], refusal="message_deleted"
        )
    },
    (Read, "read_state"): {
        "a mark is lost": lambda h: change(h.bob, read_seq=0),
        "a mark falls short": lambda h: change(h.mark, read_seq=0),
        "more is read than was marked": lambda h: change(h.ann, read_seq=1),
        "an unread message lights nothing": lambda h: change(h.bob, has_unread=False),
        "one's own message is unread": lambda h: change(h.ann, has_unread=True),
        "one server has another dot": lambda h: change(h.dots, dots=[True, False, True]),
        "marking all leaves something": lambda h: change(h.dots, has_read_all=True),
    },
    (Read, "diverged"): {"a device misses a mark": lambda h: h.frame.events.pop()},
    (Mentioned, "mentions"): {
        "it does not count": lambda h: change(h.first, extras=None),
        "an edit does not take it back": lambda h: change(h.second, extras=h.first.extras),
        "it is not listed": lambda h: h.listed.keys.clear(),
        "it is listed twice": lambda h: h.listed.keys.append("k1"),
        "it stays listed": lambda h: h.listed.keys.append("k2"),
        "it lights nothing": lambda h: change(h.reading, has_mention=False),
    },
    (Streamed, "answers"): {
        "a piece is lost": lambda h: change(h.second, text=fingerprint("abcd")),
        "a piece is there twice": lambda h: change(h.second, text=fingerprint("abcdcdef")),
        "the length is wrong": lambda h: change(h.appends[0], answered_length=6),
        "the end is lost": lambda h: change(h.second, extras=Extras("streaming")),
        "it ends twice": lambda h: change(h.stop, refusal=""),
        "it ends by itself": lambda h: change(h.appends[0], refusal="message_finished"),
        "an append does not fit": lambda h: change(h.appends[0], refusal="offset_mismatch"),
        "a delta is misplaced": lambda h: change(h.frame.events[-1], seq=3),
    },
    (Approved, "approvals"): {
        "both win": lambda h: change(h.loser, refusal=""),
        "the later choice stands": lambda h: change(h.first.extras, decision=("ann", "no")),
        "the decision is lost": lambda h: change(h.first, extras=None),
        "nobody wins": lambda h: change(h.winner, refusal="already_decided"),
    },
    (Woken, "wakes"): {
        "it never comes": lambda h: h.wakes.clear(),
        "it is answered twice": woken_under_two_ids,
        "it is not answered": lambda h: h.room.messages.pop(),
        "another message wakes it": lambda h: h.wakes.append(Wake("agent", "d2", "k2", 50, 51)),
        "an id is used again": lambda h: h.wakes.append(replace(h.wakes[0], key="k2")),
    },
    (Filed, "files"): {
        "other bytes come": lambda h: change(h.got, content=8),
        "it is missing": lambda h: change(h.got, content=DELETED),
        "it outlives its message": lambda h: change(h.gone, content=14),
        "the message loses it": lambda h: change(h.first, extras=None),
    },
    (Filed, "delivered_after_removal"): {"a download": lambda h: remove_bob(h, 25)},
    (Searched, "search"): {
        "a message is not found": lambda h: h.matches.keys.clear(),
        "one is found twice": lambda h: h.matches.keys.append("k1"),
        "one is found by its old text": lambda h: h.matches.keys.append("k2"),
        "a result lacks the word": lambda h: change(h.page.events[0], revision=2, text=201),
    },
    (Searched, "stale"): {"old text is found": lambda h: change(h.page, asked_at=30, at=31)},
}
