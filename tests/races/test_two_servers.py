"""Two servers on one database extend the same member's stream."""

from tests.support.team import bodies, path_of


def numbering(events):
    return [(event["eventSeq"], event["eventId"], event["cursor"]) for event in events]


def test_the_server_that_loses_a_row_adopts_the_winners(server, gate, alice, bob):
    room, other = alice.channel(bob), alice.channel(bob)
    cursor = bob.snapshot()["streamCursor"]
    with bob.follow(cursor) as here, bob.on(server).follow(cursor) as there:
        with gate.hold("INSERT INTO im_stream_events", bob.id) as hold:
            alice.send(room, "drafted here")
            hold.wait()
            elsewhere = there.until_message(alice.on(server).send(other, "written there"))
        last = alice.send(room, "last")
        events = here.until_message(last)
        bob.on(server).snapshot()
        elsewhere += there.until_message(last)
    # The winner may itself have come across the held message, after a heartbeat.
    assert sorted(bodies(events)) == ["drafted here", "last", "written there"]
    assert numbering(events) == numbering(elsewhere)


def test_both_servers_number_concurrent_traffic_alike(server, gated, background, alice, bob):
    rooms = [alice.channel(bob) for _ in range(3)]
    cursor = bob.snapshot()["streamCursor"]

    def write(on, name):
        for number in range(18):
            message = alice.on(on).send(rooms[number % 3], f"{name} {number}")
            if number % 6 == 0:
                bob.on(on).post(path_of(message) + "/reactions", reaction="👍")
                bob.on(on).snapshot()

    with bob.follow(cursor) as here, bob.on(server).follow(cursor) as there:
        writers = [background(write, on, f"{on.port}/{n}") for on in (server, gated) for n in "ab"]
        for writer in writers:
            writer.result()
        bob.snapshot()
        last = alice.send(rooms[0], "last")
        events = here.until_message(last)
        bob.on(server).snapshot()
        assert numbering(there.until_message(last)) == numbering(events)
    assert len(events) == 4 * (18 + 3) + 1
    for room in rooms:
        streamed = bodies(event for event in events if event["scopeId"] == room)
        assert streamed == [message["body"] for message in alice.history(room)]


def test_a_cursor_from_one_server_resumes_on_one_that_is_behind(server, alice, bob):
    room = alice.channel(bob)
    with bob.on(server).follow() as idle, bob.follow() as phone:
        phone.until_message(alice.send(room, "seen"))
        missed = alice.send(room, "missed")
        with bob.on(server).follow(phone.cursor) as resumed:
            assert bodies(resumed.until_message(missed)) == ["missed"]
        assert bodies(idle.until_message(missed)) == ["seen", "missed"]
