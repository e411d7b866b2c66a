"""`kill -9` under load."""

from contextlib import suppress

import httpx
from websockets.exceptions import ConnectionClosed

from testkit.waiting import eventually
from tests.support.replica import sync_to_end
from tests.support.team import Team, message_in

WRITERS, MOST_SENDS = 8, 2_000


def test_nothing_confirmed_is_lost_and_retries_are_stored_once(start_server, server, background):
    doomed = start_server(server.database_url)
    team = Team(doomed)
    alice, bob = team.add("alice"), team.add("bob")
    rooms = [alice.channel(bob) for _ in range(3)]
    start, sync_cursor = bob.snapshot()["streamCursor"], bob.sync_cursor()
    confirmed = []

    def send(room, key):
        confirmed.append(alice.send(room, key, clientMessageId=key))

    def write_until_cut_off(writer):
        for number in range(MOST_SENDS):
            unanswered = (rooms[number % 3], f"{writer}.{number}")
            try:
                send(*unanswered)
            except httpx.TransportError:
                return unanswered
        raise AssertionError("the server was never killed")

    pushed = []
    with bob.follow(start) as phone:
        writers = [background(write_until_cut_off, writer) for writer in range(WRITERS)]
        pushed += [phone.frame() for _ in range(60)]
        eventually(lambda: len(confirmed) >= 120)
        doomed.kill()
        with suppress(ConnectionClosed):
            while True:
                pushed.append(phone.frame())
    unanswered = [writer.result() for writer in writers]
    doomed.start()
    for room, key in unanswered:
        send(room, key)
    for message in confirmed[:5]:
        assert alice.send(message["scopeId"], message["body"], clientMessageId=message["body"]) == (
            message
        )

    with bob.follow(start) as replaying, bob.follow(phone.cursor) as resumed:
        replayed = [replaying.frame() for _ in confirmed]
        assert pushed + [resumed.frame() for _ in replayed[len(pushed) :]] == replayed
    pages = sync_to_end(bob, sync_cursor)
    for room in rooms:
        wanted = sorted((m for m in confirmed if m["scopeId"] == room), key=lambda m: m["seq"])
        assert alice.history(room) == wanted
        assert [message_in(event) for event in replayed if event["scopeId"] == room] == wanted
        scopes = [scope for page in pages for scope in page["scopes"] if scope["scopeId"] == room]
        assert [message for scope in scopes for message in scope["messages"]] == wanted
