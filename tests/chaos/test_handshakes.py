"""A crowd of opening sockets must leave the database to everything else."""

import asyncio
from contextlib import AsyncExitStack

import pytest
from websockets.asyncio.client import connect

from agentteam.errors import Unavailable
from agentteam.limits.capacity import HandshakeQueue
from testkit.proxy import Proxy
from testkit.server import ServerProcess
from tests.support.team import Team


async def test_handshakes_start_in_order_and_a_long_wait_is_refused():
    queue, served = HandshakeQueue(at_once=1, wait_seconds=60), []

    async def arrive(number):
        async with queue.slot():
            served.append(number)
            await asyncio.sleep(0)
            served.append(number)

    await asyncio.gather(*map(arrive, range(4)))
    assert served == [0, 0, 1, 1, 2, 2, 3, 3]

    impatient = HandshakeQueue(at_once=1, wait_seconds=0.01)
    for _ in range(2):  # A refusal takes no place with it.
        async with impatient.slot():
            with pytest.raises(Unavailable, match="too many sockets are opening"):
                await AsyncExitStack().enter_async_context(impatient.slot())


async def test_sends_go_on_while_sockets_are_stuck_opening(database_url, tmp_path):
    async def first_frame(number):
        url = f"{server.ws_url}{alice.base}/events/stream?clientId=tab{number}"
        headers = {"Authorization": f"Bearer {alice.token}"}
        async with connect(url, additional_headers=headers, proxy=None, open_timeout=60) as socket:
            return await socket.recv()

    async with Proxy(database_url) as proxy:
        server = ServerProcess(tmp_path, proxy.url, database_pool_size=4)
        try:
            await asyncio.to_thread(server.start)
            alice = (await asyncio.to_thread(Team, server)).owner
            room = await asyncio.to_thread(alice.channel)
            proxy.lose_reply(b"FROM im_stream_cursors", times=100, hang=True)
            sockets = asyncio.gather(*map(first_frame, range(12)), return_exceptions=True)
            await proxy.faulted.wait()
            for number in range(1, 11):
                assert (await asyncio.to_thread(alice.send, room, "hello"))["seq"] == number
        finally:
            await asyncio.to_thread(server.kill)
        await sockets
