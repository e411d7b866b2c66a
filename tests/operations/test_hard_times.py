"""Overload, a database that is away, a client that stops reading, and shutting down."""

import asyncio
import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from websockets.exceptions import ConnectionClosed

from agentteam.im.stream.close_codes import CloseCode
from agentteam.storage import DatabaseAddress
from testkit.client import raw_answer, raw_connection, raw_head
from testkit.databases import run_sql
from testkit.proxy import Proxy
from testkit.waiting import eventually
from tests.support.operating import metric, refused_handshake
from tests.support.team import Team, bodies, call


def told_to_retry(response):
    assert (response.status_code, response.headers.get("retry-after")) == (503, "1"), response.text
    return response.json()["error"]


def stalling_device(person):
    """It takes next to nothing off the network until the test reads from it."""
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4_096)
    narrow.connect(("127.0.0.1", person.server.port))
    return person.follow(sock=narrow, max_queue=1, close_timeout=0)


def test_overload_is_refused_and_passes(start_server):
    server = start_server(max_requests=2)
    alice = Team(server).owner
    room = alice.channel()
    with (
        closing(DatabaseAddress.parse(server.database_url).connect()) as holder,
        ThreadPoolExecutor() as pool,
    ):
        holder.begin()
        holder.cursor().execute("SELECT id FROM scopes WHERE id = %s FOR UPDATE", [room])
        waiting = [pool.submit(alice.send, room, str(number)) for number in range(2)]
        eventually(lambda: metric(server, "requests_in_hand") == 2)
        refused, probe = alice.request("GET", "/scopes"), call(server, None, "GET", "/healthz")
        holder.rollback()
        assert told_to_retry(refused)["code"] == "overloaded"
        assert probe.is_success
        assert {future.result()["seq"] for future in waiting} == {1, 2}
    assert alice.send(room, "calm again")["seq"] == 3


async def test_a_database_that_is_gone_or_silent_gives_503_until_it_is_back(
    start_server, database_url
):
    run = asyncio.to_thread  # The proxy needs the event loop.

    def send(text):
        body = {"body": text, "clientMessageId": text}
        return alice.request("POST", f"/scopes/{room}/messages", body)

    def check_refusals():
        for response in (alice.request("GET", "/scopes"), call(server, None, "GET", "/readyz")):
            told_to_retry(response)
        assert refused_handshake(alice.device)[0] == 503
        assert call(server, None, "GET", "/healthz").is_success
        assert metric(server, "sockets") == 1
        return told_to_retry(send("refused"))["message"]

    def check_recovery(text):
        eventually(server.is_ready)
        assert bodies(device.until_message(send(text).json()["message"])) == [text]

    async with Proxy(database_url) as proxy:
        server = await run(start_server, proxy.url)
        alice = (await run(Team, server)).owner
        room, device = await run(alice.channel), await run(alice.follow)
        await run(check_recovery, "before")
        await proxy.stop()
        await run(check_refusals)
        await proxy.start()
        await run(check_recovery, "after it was gone")

        proxy.lose_reply(b"", times=10_000, hang=True)
        # Asked for nothing that needs the database, so only the server's own watch can refuse it.
        await run(
            eventually,
            lambda: call(server, server.admin_token, "GET", "/api/v1/me").status_code == 503,
        )
        assert "not answering" in await run(check_refusals)
    async with Proxy(database_url, port=proxy.port):
        await run(check_recovery, "after it was silent")
        await run(device.close)
        assert await run(server.stop) == 0


def test_a_client_that_stops_reading_is_cut_off_and_loses_nothing(server, alice, bob, carol):
    room, texts = alice.channel(bob, carol), [f"{n} " + "x" * 39_000 for n in range(400)]
    before = metric(server, "sockets_closed_total", reason="too_slow")
    with stalling_device(bob) as stalled, carol.follow() as healthy:
        for text in texts:
            last = alice.send(room, text)
        assert bodies(healthy.until_message(last)) == texts
        eventually(lambda: metric(server, "sockets_closed_total", reason="too_slow") > before)
        kept = []
        with suppress(ConnectionClosed):
            while True:
                kept.append(stalled.frame())
    assert stalled.socket.close_code == CloseCode.TOO_SLOW
    assert CloseCode.TOO_SLOW < 4400  # So the client connects again.
    assert len(kept) < len(texts) / 2  # All that the server and the kernel held for it.
    with bob.follow(stalled.cursor) as resumed:
        assert bodies(kept + resumed.until_message(last)) == texts


def test_sigterm_drains(start_server):
    server = start_server(drain_seconds=3)
    team = Team(server)
    alice, bob = team.owner, team.add()
    stalled, notes = stalling_device(bob), bob.channel()  # It must not hold the shutdown up.
    for _ in range(50):
        bob.send(notes, "\U0001f600" * 40_000)
    room, body = alice.channel(), json.dumps({"body": "in flight"}).encode()
    with alice.follow() as device, raw_connection(server.port) as in_flight:
        event = device.until_message(alice.send(room, "seen"))[-1]
        path = f"{alice.base}/scopes/{room}/messages"
        in_flight.sendall(raw_head("POST", path, alice.token, Content_Length=len(body)) + body[:5])
        device.ack(event)
        os.kill(server.pid, signal.SIGTERM)
        eventually(lambda: not server.is_ready())
        assert told_to_retry(call(server, None, "GET", "/readyz"))["code"] == "draining"
        assert refused_handshake(alice.device)[:2] == (503, "draining")
        alice.send(room, "still served")
        assert device.close_code() == CloseCode.RESTARTING
        in_flight.sendall(body[5:])
        assert raw_answer(in_flight)[0] == 201
    eventually(lambda: not server.running)
    stalled.close()
    assert server.stop() == 0
    url = server.database_url
    assert run_sql(url, "SELECT acked_event_seq FROM im_stream_cursors") == [(event["eventSeq"],)]
    assert run_sql(url, "SELECT stopped FROM servers") == [(1,)]
    assert '"level"' not in server.log_text()
