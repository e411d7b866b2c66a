"""A database that has lost its last commits, as a replica that lagged has."""

from contextlib import closing, contextmanager

import pytest

from agentteam.storage import DatabaseAddress
from testkit.databases import run_sql
from testkit.proxy import Proxy
from testkit.waiting import eventually
from tests.agents.kit import Machine
from tests.support.operating import metric
from tests.support.tables import count_rows
from tests.support.team import Team, bodies, refusal

NEW = [f"new {n}" for n in range(5)]


@contextmanager
def transaction(url):
    with closing(DatabaseAddress.parse(url).connect()) as connection:
        cursor = connection.cursor()
        cursor.execute("SET SESSION transaction_isolation = 'REPEATABLE-READ'")
        cursor.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT")
        yield cursor
        connection.commit()


def replicate(url):
    """Every row, as of one moment."""
    tables = {}
    with transaction(url) as cursor:
        for (table,) in run_sql(url, "SHOW TABLES"):
            cursor.execute(f"SELECT * FROM {table}")
            tables[table] = cursor.fetchall()
    return tables


def rewind(url, tables):
    with transaction(url) as cursor:
        for table, rows in tables.items():
            cursor.execute(f"DELETE FROM {table}")
            for row in rows:
                cursor.execute(f"INSERT INTO {table} VALUES %s", [row])


class Primary:
    """A database behind one address, which a failover takes back to an earlier state."""

    def __init__(self, url, gate):
        self.url, self.gate = url, gate

    def fail_over(self, replica, *, keeps_connections=False):
        if keeps_connections:
            rewind(self.url, replica)
            return
        self.gate.call(self.gate.stop())
        rewind(self.url, replica)
        self.gate.call(self.gate.start())


@pytest.fixture
def primary(database_url):
    with Proxy(database_url) as gate:
        yield Primary(database_url, gate)


@pytest.fixture
def team(primary, start_server):
    return Team(start_server(primary.gate.url))


def insist(person, method, path, body=None, **query):
    """Repeat after a 503, as the SDKs do."""
    answers = []

    def is_answered():
        answers.append(person.request(method, path, body, **query))
        return answers[-1].status_code != 503

    eventually(is_answered)
    return answers[-1]


def send(person, room, body):
    draft = {"body": body, "clientMessageId": body}
    return insist(person, "POST", f"/scopes/{room}/messages", draft).json()["message"]


@pytest.mark.parametrize("keeps_connections", [False, True])
def test_an_open_socket_is_told_and_then_misses_nothing(primary, alice, bob, keeps_connections):
    room = alice.channel(bob)
    sync_cursor = bob.sync_cursor()
    with bob.follow(client_id="phone") as phone:
        phone.until_message(alice.send(room, "kept"))
        replica = replicate(primary.url)
        for number in range(3):
            phone.ack(phone.until_message(alice.send(room, f"lost {number}"))[-1])
        primary.fail_over(replica, keeps_connections=keeps_connections)
        assert [send(alice, room, body)["seq"] for body in NEW] == [2, 3, 4, 5, 6]
        told = phone.frame()
        assert (told["kind"], told["reason"]) == ("snapshot.required", "cursor_invalid")
        assert phone.close_code() == 4000
    snapshot = bob.snapshot()
    assert (
        snapshot["cursorGeneration"] == told["cursorGeneration"] != phone.hello["cursorGeneration"]
    )
    assert [message["body"] for message in snapshot["messages"][room]] == ["kept", *NEW]
    with bob.device(client_id="phone") as by_checkpoint:
        assert by_checkpoint.frame()["kind"] == "snapshot.required"
    expired = bob.request("GET", "/api/v1/messages/sync", cursor=sync_cursor)
    assert refusal(expired) == (410, "cursor_expired")
    with bob.follow(snapshot["streamCursor"]) as phone:
        assert bodies(phone.until_message(alice.send(room, "next"))) == ["next"]


def test_every_server_notices_though_nothing_is_sent(primary, start_server, team, alice, bob):
    other = start_server(primary.gate.url)
    room, elsewhere = alice.channel(), bob.channel()
    machine = Machine(team.owner)
    agent = machine.agent()
    with bob.on(other).follow() as bystander, machine.daemon(server=other) as daemon:
        replica = replicate(primary.url)
        alice.send(room, "lost, and heard by nobody")
        primary.fail_over(replica)
        assert bystander.frame()["kind"] == "snapshot.required"
        assert daemon.close_code() in (1012, 1013)
    for server in (team.server, other):
        eventually(lambda s=server: "history_changed" in s.log_text() and s.is_ready())
    with bob.on(other).follow() as device, machine.daemon(server=other) as daemon:
        assert bodies(device.until_message(bob.send(elsewhere, "across"))) == ["across"]
        assert daemon.before(alice.send(alice.dm(agent), "wake up")) == []


def test_a_lost_read_mark_lights_the_dot_again(primary, alice, bob):
    room = alice.channel(bob)
    alice.send(room, "unread")
    replica = replicate(primary.url)
    bob.post("/read-all")
    assert not bob.has_unread()
    primary.fail_over(replica)
    assert insist(bob, "GET", "").json()["hasUnread"]


def test_a_failover_that_loses_nothing_disturbs_nobody(primary, team, alice, bob):
    room = alice.channel(bob)
    with bob.follow() as phone:
        phone.until_message(alice.send(room, "kept"))
        primary.gate.call(primary.gate.cut())
        checks = metric(team.server, "query_seconds_count", query="WitnessListStreamRows")
        eventually(
            lambda: (
                metric(team.server, "query_seconds_count", query="WitnessListStreamRows")
                > checks + 1
            )
        )
        assert bodies(phone.until_message(send(alice, room, "next"))) == ["next"]
    assert "history_changed" not in team.server.log_text()


def test_rows_written_across_a_gap_do_not_break_the_stream(team, alice, bob):
    room, url = alice.channel(bob), team.server.database_url
    snapshot = bob.snapshot()
    first = snapshot["snapshotEventSeq"] + 4
    segments = f'[["log","{room}",5,1,3,1]]'
    row = [bob.id, first, first + 1, segments]
    run_sql(url, "INSERT INTO im_stream_events VALUES (%s, %s, %s, 7, %s, 0)", row)
    with bob.follow(snapshot["streamCursor"]) as phone:
        assert bodies(phone.until_message([alice.send(room, body) for body in NEW][-1])) == NEW
    assert count_rows(url, "im_stream_events", member_id=bob.id, nonce=7) == 0


def test_an_ack_from_the_lost_history_does_not_move_the_new_checkpoint(team, alice, bob):
    room = alice.channel(bob)
    stale = "INSERT INTO im_stream_cursors VALUES (%s, 'phone', 900, 900, 'gen_lost', 0, '', 0)"
    run_sql(team.server.database_url, stale, [bob.id])
    with bob.follow(client_id="phone") as phone:
        phone.ack(phone.until_message(alice.send(room, "seen"))[-1])
    eventually(
        lambda: not count_rows(team.server.database_url, "im_stream_cursors", fence_event_seq=900)
    )
    missed = alice.send(room, "missed")
    with bob.device(client_id="phone") as phone:
        assert bodies(phone.until_message(missed)) == ["missed"]
