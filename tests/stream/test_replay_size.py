"""A replay holds a bounded weight of events, and loses none by it."""

import random

from agentteam.im.events.encoding import Event, Run, split_runs
from tests.api.helpers import replayed


def numbered(runs):
    return [(seq, run.nonce, e) for run in runs for seq, e in enumerate(run.events, run.first)]


def test_a_page_is_cut_to_the_longest_start_that_fits():
    dice = random.Random(1)
    for _ in range(300):
        runs = []
        for nonce in range(dice.randint(1, 4)):
            sizes = [dice.choice([0, 1, 5, 30]) for _ in range(dice.randint(1, 4))]
            events = [Event(None, "x" * size, size) if size else None for size in sizes]
            runs.append(Run(runs[-1].last + 1 if runs else 7, nonce, events, sum(sizes)))
        first, rest = split_runs(runs, 20)
        whole = numbered(runs)
        assert numbered(first) + numbered(rest) == whole
        assert all(run.size == sum(e.size for e in run.events if e) for run in first + rest)
        weights = [event.size if event else 0 for *_, event in whole]
        most = max(20, weights[0])
        fitting = [count for count in range(len(whole) + 1) if sum(weights[:count]) <= most]
        assert sum(run.size for run in first) == sum(weights[: max(fitting)])
        assert first


def test_heavy_and_light_events_replay_whole_and_in_order(alice, bob, room):
    with bob.follow() as device:
        device.until_message(alice.send(room, "seen"))
    sent = [alice.send(room, body) for body in ["x" * 40_000] * 60 + ["short"] * 30]
    assert [e["entitySeq"] for e in replayed(bob, device.cursor)] == [m["seq"] for m in sent]
