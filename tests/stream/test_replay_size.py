"""A replay holds a bounded weight of events, and loses none by it."""

import random

from agentteam.im.events.encoding import Event, EventBatch, split_batches
from tests.api.helpers import replayed


def numbered(batches):
    return [
        (seq, batch.nonce, e)
        for batch in batches
        for seq, e in enumerate(batch.events, batch.first)
    ]


def test_a_page_is_cut_to_the_longest_start_that_fits():
    dice = random.Random(1)
    for _ in range(300):
        batches = []
        for nonce in range(dice.randint(1, 4)):
            sizes = [dice.choice([0, 1, 5, 30]) for _ in range(dice.randint(1, 4))]
            events = [Event(None, "x" * size, size) if size else None for size in sizes]
            batches.append(
                EventBatch(batches[-1].last + 1 if batches else 7, nonce, events, sum(sizes))
            )
        first, rest = split_batches(batches, 20)
        whole = numbered(batches)
        assert numbered(first) + numbered(rest) == whole
        assert all(batch.size == sum(e.size for e in batch.events if e) for batch in first + rest)
        weights = [event.size if event else 0 for *_, event in whole]
        most = max(20, weights[0])
        fitting = [count for count in range(len(whole) + 1) if sum(weights[:count]) <= most]
        assert sum(batch.size for batch in first) == sum(weights[: max(fitting)])
        assert first


def test_heavy_and_light_events_replay_whole_and_in_order(alice, bob, room):
    with bob.follow() as device:
        device.until_message(alice.send(room, "seen"))
    sent = [alice.send(room, body) for body in ["x" * 40_000] * 60 + ["short"] * 30]
    assert [e["entitySeq"] for e in replayed(bob, device.cursor)] == [m["seq"] for m in sent]
