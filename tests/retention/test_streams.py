"""Stream rows, checkpoints and sync cursors are kept as long as promised, and no longer."""

import pytest

from agentteam.im.events.backlog import MAX_BACKLOG
from agentteam.im.retention import MAX_CLIENTS_PER_MEMBER, MAX_SYNC_BACKLOG
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.api.helpers import log_edits
from tests.retention.conftest import CLIENT_IDLE_SECONDS, RETENTION_SECONDS
from tests.support.replica import Replica, follow_until_equal, sync_to_end
from tests.support.tables import count_rows, sweep
from tests.support.team import bodies, message_in, path_of, refusal

TIMESTAMPS = {
    "im_stream_events": "created_at",
    "im_stream_cursors": "updated_at",
    "message_sync_cursors": "updated_at",
}
PAST_THE_WINDOW = RETENTION_SECONDS + 600


def rows_of(person, table, **columns):
    return count_rows(person.server.database_url, table, member_id=person.id, **columns)


def let_time_pass(person, seconds):
    """Date a member's rows back, and sweep."""
    for table, column in TIMESTAMPS.items():
        statement = f"UPDATE {table} SET {column} = {column} - %s WHERE member_id = %s"
        run_sql(person.server.database_url, statement, [seconds * 1000, person.id])
    sweep(person.server)


def ack(person, device, event):
    device.ack(event)
    stored = {"client_id": device.client_id, "acked_event_seq": event["eventSeq"]}
    device.close()
    eventually(lambda: rows_of(person, "im_stream_cursors", **stored))


def chat(alice, bob, room, count):
    """One event for each message, each in a stream row of its own; then a fold."""
    with bob.follow() as device:
        events = [device.until_message(alice.send(room, f"m{n}"))[-1] for n in range(count)]
    bob.snapshot()
    return events


def first_frame(person, cursor=None, client_id=None):
    with person.device(cursor, client_id) as device:
        return device.frame()


@pytest.fixture
def room(alice, bob):
    return alice.channel(bob)


def test_tables_stop_growing_under_steady_traffic_and_throwaway_tabs(alice, bob, room):
    sizes = []
    for _ in range(8):
        for number in range(2):
            bob.sync_cursor(f"script-{len(sizes)}-{number}")
            with bob.follow() as tab:
                ack(bob, tab, tab.until_message(alice.send(room, "steady"))[-1])
        bob.snapshot()
        alice.snapshot()
        let_time_pass(bob, PAST_THE_WINDOW * 3 // 5)
        tables = (*TIMESTAMPS, "member_scope_sync_dirty", "im_stream_positions")
        sizes.append([rows_of(bob, table) for table in tables])
    # The clients of the last two rounds are left, and the rows that they hold.
    assert sizes[-3:] == [[4, 4, 4, 0, 1]] * 3


def test_rows_stay_for_the_window_whatever_was_acked(alice, bob, room):
    start, sync_cursor = bob.snapshot()["streamCursor"], bob.sync_cursor()
    events = chat(alice, bob, room, 4)
    with bob.follow(start) as phone:
        ack(bob, phone, phone.until(lambda event: event == events[-1])[-1])
    bob.sync(sync_to_end(bob, sync_cursor)[-1]["cursor"])
    kept = rows_of(bob, "im_stream_events")
    let_time_pass(bob, RETENTION_SECONDS - 600)
    assert rows_of(bob, "im_stream_events") == kept
    with bob.follow(start) as rewound:
        assert [rewound.frame() for _ in events] == events
    let_time_pass(bob, 1_200)
    assert rows_of(bob, "im_stream_events") == 1


@pytest.mark.parametrize("client", ["checkpoint", "sync cursor"])
def test_a_lagging_client_holds_rows_until_it_is_idle_too_long(alice, bob, room, client):
    if client == "checkpoint":
        with bob.follow(client_id="laggard") as phone:
            ack(bob, phone, phone.until_message(alice.send(room, "seen"))[-1])
    else:
        cursor = bob.sync_cursor()
    events = chat(alice, bob, room, 4)
    let_time_pass(bob, PAST_THE_WINDOW)
    assert rows_of(bob, "im_stream_events") == 4
    if client == "checkpoint":
        with bob.device(client_id="laggard") as phone:
            assert [phone.frame() for _ in range(5)][1:] == events
    else:
        assert len(bob.sync(cursor)["scopes"][0]["messages"]) == 4

    let_time_pass(bob, CLIENT_IDLE_SECONDS)
    assert [rows_of(bob, table) for table in TIMESTAMPS] == [1, 0, 0]
    if client == "checkpoint":
        assert first_frame(bob, client_id="laggard")["reason"] == "no_cursor"


def test_a_stream_cursor_at_the_floor_resumes_and_one_below_does_not(alice, bob, room):
    *_, below, at_floor, kept = chat(alice, bob, room, 4)
    let_time_pass(bob, PAST_THE_WINDOW)
    assert rows_of(bob, "workspace_event_cursors", floor_event_seq=at_floor["eventSeq"]) == 1
    refused = first_frame(bob, below["cursor"])
    assert (refused["kind"], refused["reason"]) == ("snapshot.required", "cursor_expired")
    with bob.follow(at_floor["cursor"]) as phone:
        assert phone.frame() == kept
        phone.send("resume", afterEventSeq=at_floor["eventSeq"])
        assert phone.frame() == kept
        phone.send("resume", afterEventSeq=below["eventSeq"])
        assert phone.frame()["reason"] == "cursor_expired"


def test_a_socket_that_was_open_during_the_sweep_may_rewind_to_the_floor(alice, bob, room):
    with bob.follow() as phone:
        *_, at_floor, kept = [phone.until_message(alice.send(room, "m"))[-1] for _ in range(3)]
        bob.snapshot()
        let_time_pass(bob, PAST_THE_WINDOW)
        phone.send("resume", afterEventSeq=at_floor["eventSeq"])
        assert phone.frame() == kept


def test_a_sync_cursor_at_the_floor_resumes_and_one_below_is_gone(alice, bob, room):
    cursors = [bob.sync_cursor()]
    for number in range(3):
        alice.send(room, f"m{number}")
        cursors.append(bob.sync(cursors[-1])["cursor"])
    bob.sync(cursors[-1])
    bob.snapshot()
    let_time_pass(bob, PAST_THE_WINDOW)
    *_, below, at_floor, _ = cursors
    assert [m["body"] for m in bob.sync(at_floor)["scopes"][0]["messages"]] == ["m2"]
    response = bob.request("GET", "/api/v1/messages/sync", cursor=below)
    assert refusal(response) == (410, "cursor_expired")


def test_positions_outlive_the_rows_that_moved_them(alice, bob, room):
    other = alice.channel(bob)
    chat(alice, bob, room, 2)
    chat(alice, bob, other, 2)
    snapshot = bob.snapshot()
    let_time_pass(bob, PAST_THE_WINDOW)
    alice.send(room, "only this")
    with bob.follow(snapshot["streamCursor"]) as phone:
        events = follow_until_equal(Replica.of(bob, snapshot), phone, bob.snapshot())
    assert bodies(events) == ["only this"]
    assert events[0]["eventSeq"] == snapshot["snapshotEventSeq"] + 1


def test_a_members_clients_are_capped_and_the_newest_stay(bob):
    url, surplus = bob.server.database_url, 520
    [(now,)] = run_sql(url, "SELECT UNIX_TIMESTAMP() * 1000")
    clients = [(bob.id, f"tab-{n}", now - n) for n in range(MAX_CLIENTS_PER_MEMBER + surplus)]
    for table, row in (
        ("im_stream_cursors", "(%s, %s, 0, 0, '', %s, '', 0)"),
        ("message_sync_cursors", "(%s, %s, 0, %s)"),
    ):
        values = [value for client in clients for value in client]
        run_sql(url, f"INSERT INTO {table} VALUES {','.join([row] * len(clients))}", values)
        sweep(bob.server)
        kept = run_sql(url, f"SELECT client_id FROM {table} WHERE member_id = %s", [bob.id])
        assert set(kept) == {(client[1],) for client in clients[:MAX_CLIENTS_PER_MEMBER]}


def flood(person, room, count):
    """A stream row for each of so many messages, as a listener's are, folded at the end."""
    url, head = person.server.database_url, person.snapshot()["snapshotEventSeq"]
    [(seq, activity_seq)] = run_sql(
        url, "SELECT latest_seq, latest_activity_seq FROM scopes WHERE id = %s", [room]
    )
    rows = ",".join(
        f"""('{person.id}', {head + n}, {head + n}, 1, '[["log","{room}",{seq + n},"""
        f"""{activity_seq},{seq + n - 1},{activity_seq}]]', UNIX_TIMESTAMP() * 1000)"""
        for n in range(1, count + 1)
    )
    run_sql(url, f"INSERT INTO im_stream_events VALUES {rows}")
    folded = "UPDATE workspace_event_cursors SET folded_event_seq = %s WHERE member_id = %s"
    run_sql(url, folded, [head + count, person.id])
    return head + count


def floor_of(person):
    statement = "SELECT floor_event_seq FROM workspace_event_cursors WHERE member_id = %s"
    return run_sql(person.server.database_url, statement, [person.id])[0][0]


def test_young_rows_go_once_no_socket_could_replay_them(alice, bob, room):
    with bob.follow(client_id="laggard") as phone:
        ack(bob, phone, phone.until_message(alice.send(room, "seen"))[-1])
    head = flood(bob, room, MAX_BACKLOG + 700)
    sweep(bob.server)
    assert floor_of(bob) == 0, "another server may still be about to write these numbers"
    let_time_pass(bob, 200)
    assert floor_of(bob) == head - MAX_BACKLOG
    assert rows_of(bob, "im_stream_events") == MAX_BACKLOG


def test_a_checkpoint_holds_the_rows_of_edits_that_collapse(alice, bob, room):
    with bob.follow(client_id="laggard") as phone:
        ack(bob, phone, phone.until_message(message := alice.send(room, "seen"))[-1])
    for count in (10, MAX_BACKLOG + 700):
        log_edits(alice, message, count)
        alice.patch(path_of(message), body=f"after {count}")
        bob.snapshot()
    let_time_pass(bob, 200)
    with bob.device(client_id="laggard") as phone:
        assert message_in(phone.until_type("message.updated")[-1])["body"] == f"after {count}"


@pytest.mark.parametrize("behind", [300, MAX_SYNC_BACKLOG + 1])
def test_a_sync_client_holds_them_within_its_own_limit(bob, room, behind):
    bob.sync_cursor()
    head = flood(bob, room, MAX_BACKLOG + 700)
    url, position = bob.server.database_url, head - 300
    run_sql(
        url,
        "UPDATE message_sync_cursors SET event_seq = %s WHERE member_id = %s",
        [position, bob.id],
    )
    folded = "UPDATE workspace_event_cursors SET folded_event_seq = %s WHERE member_id = %s"
    run_sql(url, folded, [position + behind, bob.id])
    let_time_pass(bob, 200)
    assert floor_of(bob) == (position - MAX_BACKLOG if behind == 300 else head)
