"""A sound history passes, and each way of doctoring it breaks the rule that it should."""

import pytest
from msgspec.structs import replace

from chaos.checker import check
from chaos.history import Event, Received, StoredMessage, Surprise
from chaos.rules.verdict import RULES
from tests.chaos import doctored_features, doctored_rewinds
from tests.chaos.histories import Chat, change, created, opened, send, snapshot


def bob_gets_a_send_in(history, **times):
    history.sends[2] = replace(send(3, 30, "bob"), **times)
    history.stored[2].author = "bob"


def bob_reads_while_out(history):
    history.more.append(Received("bob", "phone", 25, 26, [created(2, 2)]))


def an_edit_is_missed_before_a_reload(history):
    history.rosters[2:] = []
    history.room.members["bob"], history.refused = 1, []
    history.early.events.pop()
    history.away.events[:] = [created(3, 4)]
    history.late, history.phone = (
        snapshot(d, 60, [opened(1, last_seq=4)]) for d in ("laptop", "phone")
    )


def a_snapshot_shows_an_old_text(history):
    shown = Event("message.shown", "room", 4, 1, 400)
    history.more.append(snapshot("phone", 62, [opened(4, last_seq=4), shown]))


DOCTORED = {
    "lost": {
        "a send is missing": lambda h: h.stored.pop(),
        "a send has another seq": lambda h: change(h.sends[1], seq=3),
        "an edit is undone": lambda h: change(h.stored[0], revision=1, text=100),
        "an edit has the old text": lambda h: change(h.stored[0], text=100),
        "a delete is undone": lambda h: change(h.stored[3], revision=1, text=400),
        "a join is undone": lambda h: h.room.members.pop("bob"),
        "a join starts late": lambda h: h.room.members.update(bob=5),
        "an edit that was shown is undone": lambda h: change(h.early.events[2], revision=3),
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
        "a repeated send": lambda h: change(h.refused, refusal=""),
    },
    "stale": {
        "deleted text is replayed": lambda h: change(h.phone.events[2], revision=1, text=400),
        "a snapshot shows it": a_snapshot_shows_an_old_text,
    },
    "diverged": {
        "an edit is missed, and a snapshot covers that up": an_edit_is_missed_before_a_reload,
        "the last change never comes": lambda h: h.late.events.pop(),
        "the last message never comes": lambda h: change(h.phone, events=h.phone.events[:2]),
        "a device never hears of anything": lambda h: h.phone.events.clear(),
    },
    "surprise": {
        "the driver saw a 500": lambda h: h.more.append(Surprise("500")),
        "a member is refused": lambda h: change(h.refused, began=45, asked_at=45, ended=46),
    },
}


CASES = {(Chat, rule): ways for rule, ways in DOCTORED.items()}
CASES |= doctored_features.CASES | doctored_rewinds.CASES


@pytest.mark.parametrize("sound", dict.fromkeys(sound for sound, _ in CASES))
def test_a_sound_history_passes(sound):
    verdict = sound().verdict()
    assert not verdict.broken, verdict.examples


def test_the_verdict_counts_what_happened():
    verdict = Chat().verdict()
    assert (verdict.messages, verdict.deliveries, verdict.devices) == (4, 4, 2)
    assert verdict.latest_delivery == 61 - 50


def test_a_new_connection_may_repeat_events():
    history = Chat()
    history.more.append(replace(history.phone, asked_at=70, at=71))
    assert not history.verdict().broken


def test_events_may_repeat_what_a_snapshot_showed():
    history = Chat()
    history.more.append(snapshot("phone", 62, [opened(4, last_seq=4)]))
    history.more.append(Received("bob", "phone", 70, 71, history.phone.events[2:]))
    assert not history.verdict().broken


def test_an_empty_history_does_not_pass():
    assert check([]).broken


def test_every_rule_has_a_doctored_history():
    assert {rule for _, rule in CASES} == set(RULES)


@pytest.mark.parametrize(
    ("sound", "rule", "name"), [(*case, name) for case, ways in CASES.items() for name in ways]
)
def test_a_doctored_history_is_caught(sound, rule, name):
    history = sound()
    CASES[sound, rule][name](history)
    assert rule in history.verdict().broken
