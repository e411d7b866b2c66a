"""What a release stored opens whole: each dump in `dumps/`, with the answers that it gave then."""

import gzip
import json
from types import SimpleNamespace

import pytest

from agentteam.blobs.address import open_backend
from agentteam.storage import DatabaseAddress
from agentteam.transfer import operations
from agentteam.transfer.tools import loading
from testkit.databases import run_sql, runs_tidb, throwaway_database
from testkit.server import ServerProcess
from tests.agents.kit import DaemonSocket, texts
from tests.api.helpers import sync_pages, synced
from tests.conftest import EXTERNAL_URL
from tests.support.tables import count_rows, sweep, wait_for_backfills
from tests.support.team import Person, bodies, call, refusal
from tests.transfer.contents import contents
from tests.upgrades.write_dump import AWKWARD, DUMPS, SECRET

NAMES = sorted(path.stem for path in DUMPS.glob("*.sql"))
# The dumps grow older, and what they hold must not expire.
FOR_EVER = {
    "client_idle_seconds": 10**10,
    "stream_retention_seconds": 10**10,
    "sweep_seconds": 10**6,
}
MERGED = [{"reaction": "❤", "count": 2}]


def pytest_generate_tests(metafunc):
    """A dump from TiDB has tables that MySQL cannot hold."""
    is_tidb = bool(EXTERNAL_URL) and runs_tidb(EXTERNAL_URL)
    names = [name for name in NAMES if is_tidb or not name.endswith("-tidb")]
    metafunc.parametrize("name", names, scope="module")


def load(name, url, is_tidb):
    with loading(DatabaseAddress.parse(url), is_tidb=is_tidb) as sql:
        sql.write((DUMPS / f"{name}.sql").read_bytes())


def as_held(name, server):
    held = json.loads((DUMPS / f"{name}.json").read_text())
    people = {who: Person(server, *identity) for who, identity in held.pop("people").items()}
    return SimpleNamespace(server=server, **people, **held)


@pytest.fixture(scope="module")
def old(name, database_server_url, is_tidb, tmp_path_factory):
    """The members and clients of the dump, on today's server once its backfills are done."""
    with throwaway_database(database_server_url) as url:
        load(name, url, is_tidb)
        with ServerProcess(tmp_path_factory.mktemp("upgraded"), url, **FOR_EVER) as server:
            wait_for_backfills(url)
            held = as_held(name, server)
            # Asked first, since the tests write.
            held.today = [
                getattr(held, a["who"]).get(a["path"], **a["query"]) for a in held.answers
            ]
            yield held


def test_the_dump_has_every_kind_of_row_and_migrating_changes_none(name, database_url, is_tidb):
    load(name, database_url, is_tidb)
    before = contents(database_url)
    unused = "search_embeddings" if name.endswith("-tidb") else None
    assert [table for table, rows in before.items() if not rows and table != unused] == []
    operations.migrate(DatabaseAddress.parse(database_url))
    after = contents(database_url)
    for table, rows in before.items():
        width = len(next(iter(rows), ()))
        assert {row[:width] for row in after[table]} >= set(rows), table


def assert_still_holds(today, then, where):
    """Fields may have been added. The one message with two spellings of ❤ has had them merged."""
    if isinstance(then, dict):
        if len(then.get("reactions", ())) == 2:
            then = then | {"reactions": MERGED, "reactionRevision": then["reactionRevision"] + 1}
        if then.get("name") == "general":
            then = then | {"lastActivitySeq": then["lastActivitySeq"] + 1}
        for key, value in then.items():
            assert_still_holds(today[key], value, f"{where}.{key}")
    elif isinstance(then, list):
        for at, pair in enumerate(zip(today, then, strict=True)):
            assert_still_holds(*pair, f"{where}[{at}]")
    else:
        assert today == then, where


def test_history_threads_lists_and_search_answer_as_they_did(old):
    for today, then in zip(old.today, old.answers, strict=True):
        if "activities" in then["answer"]:
            assert today["activities"].pop()["type"] == "reaction.changed"
            then["answer"] |= {"activities": then["answer"]["activities"][1:]}
            del then["answer"]["nextActivitySeq"]
        assert_still_holds(today, then["answer"], f"{then['path']} {then['query']}")
    assert sum(len(then["answer"].get("results", ())) for then in old.answers) >= 5


def test_tokens_work_and_a_revoked_one_does_not(old):
    assert old.bob.get("/api/v1/me")["name"] == "bob"
    assert old.service.get("")["role"] == "member"
    assert call(old.server, old.revokedToken, "GET", "/api/v1/me").status_code == 401


def test_cursors_and_checkpoints_resume(old):
    general = old.scopes["general"]
    last = old.alice.send(general, "after the upgrade")

    def replayed(cursor=None, client_id=None):
        with old.bob.device(cursor, client_id) as device:
            frames = device.until_message(last)
        return bodies(frame for frame in frames if frame.get("scopeId") == general)

    mention = f"<@{old.agent.id}> sent and not acked"
    missed = [mention, "still queued", "after the upgrade"]
    everything = [AWKWARD, "no typo", None, "acked", *missed]
    assert replayed(old.cursors["oldest"]) == everything
    assert replayed(old.cursors["acked"]) == missed
    assert replayed(client_id="phone") == missed
    assert replayed(old.cursors["oldest"], old.fencedClient) == missed
    messages = synced(sync_pages(old.bob, old.cursors["sync"]))
    assert [m["body"] for m in messages if m["scopeId"] == general] == everything


def test_waiting_deliveries_arrive(old):
    with DaemonSocket(old.server, old.owner.base, old.machine["token"]) as daemon:
        daemon.send("ready", daemonVersion="1.4.0")
        assert daemon.frame()["kind"] == "ready.ok"
        waiting = daemon.before(old.alice.send(old.alice.dm(old.agent), "a new one"))
    assert texts(waiting) == [f"<@{old.agent.id}> sent and not acked", "waiting for the daemon"]


def test_old_sends_are_still_recognised_and_old_digests_go(
    name, database_url, is_tidb, start_server
):
    load(name, database_url, is_tidb)
    old = as_held(name, start_server(database_url, **FOR_EVER))
    general = old.scopes["general"]
    tail = old.alice.get(f"/scopes/{general}")["lastSeq"]
    wait_for_backfills(database_url)
    sweep(old.server)
    digests = "SELECT first_body_digest FROM scope_messages WHERE body IS NULL"
    assert run_sql(database_url, digests) == [(None,)]
    assert old.alice.send(general, AWKWARD, clientMessageId="awkward")["reactions"] == MERGED
    assert old.alice.send(general, SECRET, clientMessageId="secret")["deleted"]
    assert old.alice.get(f"/scopes/{general}")["lastSeq"] == tail


def test_channels_that_share_a_name_keep_it_and_nobody_else_gets_it(old):
    first, second = old.scopes["twins"]
    channel = {"type": "channel", "name": "ALERTS", "visibility": "public"}
    assert old.alice.patch(f"/scopes/{second}", name="alerts", topic="kept")["topic"] == "kept"
    for scope_id in (first, second):
        assert refusal(old.bob.request("POST", "/scopes", channel)) == (409, "name_taken")
        old.alice.patch(f"/scopes/{scope_id}", name=scope_id)
    assert old.bob.request("POST", "/scopes", channel).status_code == 201


def test_what_people_left_behind_follows_todays_rules(old):
    assert old.alice.send(old.scopes["leftDm"], "come back")
    assert old.guest.get(f"/scopes/{old.scopes['leftDm']}")["hasUnread"]
    unanswerable = old.bob.request(
        "POST", f"/scopes/{old.scopes['deadDm']}/messages", {"body": "?"}
    )
    assert refusal(unanswerable) == (409, "recipient_removed")


def test_names_and_reactions_are_right_before_their_backfills_have_run(
    name, database_url, is_tidb, start_server
):
    load(name, database_url, is_tidb)
    operations.migrate(DatabaseAddress.parse(database_url))
    run_sql(database_url, "DELETE FROM servers")
    for backfill in ("channel_names", "reaction_spellings"):
        run_sql(database_url, "INSERT INTO backfills VALUES (%s, '', FALSE, 0, 1e15)", [backfill])
    old = as_held(name, start_server(database_url, **FOR_EVER))
    channel = {"type": "channel", "name": "General", "visibility": "public"}
    assert refusal(old.bob.request("POST", "/scopes", channel)) == (409, "name_taken")
    answer = old.bob.delete(old.root + "/reactions/❤")
    assert (answer["reactions"], answer["own"]) == ([{"reaction": "❤", "count": 1}], [])
    assert count_rows(database_url, "scope_message_reactions") == 1


def test_a_releases_backup_is_restored(name, database_url, start_server, tmp_path):
    backup = tmp_path / "backup.sql.gz"
    backup.write_bytes(gzip.compress((DUMPS / f"{name}.sql").read_bytes()))
    store = open_backend(None, tmp_path)
    operations.restore(DatabaseAddress.parse(database_url), backup, store, replace=False)
    old = as_held(name, start_server(database_url))
    assert old.bob.get(old.root)["message"]["body"] == AWKWARD
