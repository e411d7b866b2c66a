"""Short runs of each scenario. docs/faults.md has the long ones."""

import os
import random
from collections import defaultdict
from contextlib import suppress

import pytest
import uvloop

from chaos.checker import check
from chaos.errors import RunFailed
from chaos.faults import NEED_OWN_DATABASE, WEIGHTS, run_faults, schedule
from chaos.history import HistoryFile, Purge, Received, StoredScope
from chaos.reconnect import run_reconnect
from chaos.regions import run_regions
from chaos.report import describe
from chaos.stage import HISTORY_FILE
from chaos.waiting import LONG_SECONDS
from testkit.nats import NATS_SERVER
from testkit.release import Release, ReleaseMissing

needs_nats = pytest.mark.skipif(NATS_SERVER is None, reason="nats-server is not installed")


def sound_verdict(folder):
    verdict = check(HistoryFile(folder / HISTORY_FILE))
    assert not verdict.broken, describe(verdict)
    return verdict


def release_in(folder):
    with suppress(ReleaseMissing):
        return Release(folder)


@needs_nats
@pytest.mark.timeout(900)
def test_a_short_run_survives_every_kind_of_fault(tmp_path, database_server_url, is_tidb):
    """The run itself waits for each fault and each feature, so none of this depends on speed."""
    release = release_in(tmp_path / "release")
    kinds = set(WEIGHTS) - set(NEED_OWN_DATABASE if is_tidb else ())
    kinds |= {"rolling_upgrade"} if release else set()
    run = run_faults(
        tmp_path,
        seed=int(os.environ.get("AGENTTEAM_CHAOS_SEED", "1")),
        faults=len(kinds),
        messages=1_000,
        server_url=database_server_url if is_tidb else None,
        release=release,
        settle_seconds=LONG_SECONDS,
    )
    uvloop.run(run)
    verdict = sound_verdict(tmp_path)
    assert set(verdict.faults) == kinds
    assert verdict.writes["send"] >= 1_000
    assert min(verdict.deliveries, verdict.removals, verdict.retries.total()) > 0
    assert set(verdict.writes) >= {"edit", "reaction", "mark", "append", "choice", "upload"}
    assert set(+verdict.checked) >= {"answers", "downloads", "search results", "purges", "erasures"}
    assert verdict.lost_in_failovers > 0 or is_tidb

    # The checker also bites on a real history: one device is made to miss one message.
    history = list(HistoryFile(tmp_path / HISTORY_FILE))
    purged = {record.room for record in history if isinstance(record, Purge)}
    rooms = {r.scope for r in history if isinstance(r, StoredScope) and not r.parent} - purged
    received = [record for record in history if isinstance(record, Received)]
    seqs = defaultdict(set)
    for record in received:
        for event in record.events:
            if event.type == "message.created" and event.scope in rooms:
                seqs[record.device, event.scope].add(event.seq)
    device, room = next(
        place for place, seen in seqs.items() if "steady" in place[0] and {1, 2, 3} <= seen
    )
    for record in received:
        if record.device == device:
            record.events = [e for e in record.events if (e.scope, e.seq) != (room, 2)]
    assert "order" in check(history).broken


@pytest.mark.parametrize("count", [0, 3, len(WEIGHTS), 100])
def test_a_seed_fixes_the_faults(count):
    kinds = schedule(random.Random(5), count)
    assert kinds == schedule(random.Random(5), count)
    assert (len(kinds), len(set(kinds))) == (count, min(count, len(WEIGHTS)))


@pytest.mark.timeout(600)
def test_all_clients_resume_at_once_without_a_snapshot(tmp_path, database_url):
    uvloop.run(run_reconnect(tmp_path, seed=1, clients=200, database_url=database_url))
    verdict = sound_verdict(tmp_path)
    assert (verdict.devices, verdict.faults) == (200, {"kill_server": 1})
    assert verdict.deliveries == 20 * verdict.messages > 0


@needs_nats
@pytest.mark.timeout(600)
def test_contention_across_regions(tmp_path, database_server_url, is_tidb):
    run = run_regions(tmp_path, seed=1, server_url=database_server_url, seconds=3)
    if not is_tidb:
        with pytest.raises(RunFailed, match="only TiDB has regions"):
            uvloop.run(run)
        return
    assert {"scopes", "scope_messages", "im_stream_events"} <= set(uvloop.run(run))
    assert sound_verdict(tmp_path).deliveries > 0
