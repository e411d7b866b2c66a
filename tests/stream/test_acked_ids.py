"""`ackedEventId`: checked against the event, stored, and shown by diagnosis."""

import pytest

from agentteam.im.stream.protocol import MAX_SENT_IDS
from testkit.databases import run_sql
from tests.agents.test_diagnosis import diagnose
from tests.api.helpers import send_many
from tests.stream.test_checkpoints import three_events
from tests.support.team import path_of


def errors_so_far(device):
    """The refusal of a bad frame shows that the server has read those before it."""
    device.send("no such kind")
    frames = device.until(lambda frame: frame.get("code") == "bad_frame")[:-1]
    return [frame["code"] for frame in frames if frame["kind"] == "error"]


def checkpoint(person, room):
    [client] = diagnose(person, room, clientId="phone")["clients"]
    return client["position"], client["eventId"]


def place(event):
    return event["eventSeq"], event["eventId"]


@pytest.mark.parametrize("batch", [False, True])
def test_only_the_events_own_id_is_taken_and_stored(alice, bob, room, batch):
    with bob.follow(client_id="phone", batch=batch) as device:
        a, b, c = three_events(alice, room, device)
        device.ack(a)
        device.ack(b | {"eventId": c["eventId"]})
        assert errors_so_far(device) == ["ack_mismatch"]
        assert checkpoint(bob, room) == place(a)
        for _ in range(2):  # An equal ack without an id erases none, saved already or not.
            device.ack(b)
            device.send("ack", ackedEventSeq=b["eventSeq"])
            assert errors_so_far(device) == []
            assert checkpoint(bob, room) == place(b)
        device.send("ack", ackedEventSeq=b["eventSeq"])
        assert errors_so_far(device) == []
        assert checkpoint(bob, room) == place(b)
        device.send("ack", ackedEventSeq=c["eventSeq"])
        assert errors_so_far(device) == []
        assert checkpoint(bob, room) == (c["eventSeq"], None)


def test_an_event_from_before_a_reconnect_or_a_resume_is_checked_too(alice, bob, room):
    with bob.follow(client_id="phone") as device:
        a, b, c = three_events(alice, room, device)
    with bob.device(c["cursor"], "phone") as device:
        device.ack(a | {"eventId": b["eventId"]})
        device.ack(a)
        device.send("resume", afterEventSeq=b["eventSeq"])
        device.ack(b)
        assert errors_so_far(device) == ["ack_mismatch"]
    assert checkpoint(bob, room) == place(b)


def test_an_event_that_replay_now_skips_can_still_be_acked(alice, bob, room):
    message = alice.send(room, "first")
    path = path_of(message)
    with bob.follow(client_id="phone") as device:
        alice.patch(path, body="second")
        edit = device.until(lambda frame: frame["type"] == "message.updated")[-1]
    alice.patch(path, body="third")
    with bob.device(edit["cursor"], "phone") as device:
        device.ack(edit)
        assert errors_so_far(device) == []
    assert checkpoint(bob, room) == (edit["eventSeq"], None)


def test_a_client_that_lags_beyond_the_ids_in_memory_is_not_refused(alice, bob, room):
    with bob.follow(client_id="phone") as device:
        send_many(alice, room, MAX_SENT_IDS + 50)
        events = device.until_message(alice.send(room, "last"))
        device.ack(events[0] | {"eventId": "evt_other"})
        for event in events:
            device.ack(event)
        assert errors_so_far(device) == ["ack_mismatch"]
    assert checkpoint(bob, room) == place(events[-1])


def test_no_id_is_shown_once_an_older_server_has_moved_the_checkpoint(alice, bob, room):
    with bob.follow(client_id="phone") as device:
        a, b, _ = three_events(alice, room, device)
        device.ack(a)
        assert errors_so_far(device) == []
    assert checkpoint(bob, room) == place(a)
    move = "UPDATE im_stream_cursors SET acked_event_seq = %s WHERE member_id = %s"
    run_sql(bob.server.database_url, move, [b["eventSeq"], bob.id])
    assert checkpoint(bob, room) == (b["eventSeq"], None)
