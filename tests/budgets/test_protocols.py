"""The limits of `api/protocols.py` that no client can see, under uvicorn with a small app."""

import asyncio
import socket
from contextlib import asynccontextmanager

import pytest
import uvicorn
from fastapi import FastAPI, Response, WebSocket
from websockets.frames import Frame, Opcode

from agentteam.api import protocols
from agentteam.api.admission import ADMISSION_KEY, Admission
from agentteam.settings import Settings

LARGE = b"x" * 16_000_000
HANDSHAKE = (
    b"GET %s HTTP/1.1\r\nHost: here\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def request(path):
    return b"GET %s HTTP/1.1\r\n\r\n" % path


async def until(is_so):
    async with asyncio.timeout(60):
        while not is_so():
            await asyncio.sleep(0.01)


class Rig:
    """One server, and one client that reads only when told to."""

    def __init__(self):
        self.admission = Admission(Settings())
        self.release, self.calls = asyncio.Event(), 0

        @asynccontextmanager
        async def lifespan(_):
            yield {ADMISSION_KEY: self.admission}

        app = FastAPI(lifespan=lifespan)

        @app.get("/slow")
        async def slow():
            await self.release.wait()

        @app.get("/large")
        async def large():
            self.calls += 1
            return Response(LARGE)

        @app.websocket("/{manner}")
        async def serve(websocket: WebSocket, manner: str):
            self.calls += 1
            if manner != "undecided":
                await websocket.accept()
            if manner == "large":
                await websocket.send_bytes(LARGE)
            await self.release.wait()

        self.server = uvicorn.Server(
            uvicorn.Config(
                app, http=protocols.HttpProtocol, ws=protocols.SocketProtocol, log_config=None
            )
        )
        self.connections = self.server.server_state.connections

    async def connect(self, data):
        self.client.setblocking(False)
        await asyncio.get_running_loop().sock_connect(self.client, self.address)
        await until(lambda: self.connections)
        await self.send(data)

    async def send(self, data):
        await asyncio.get_running_loop().sock_sendall(self.client, data)

    async def read(self):
        try:
            return await asyncio.get_running_loop().sock_recv(self.client, 4096)
        except ConnectionError:
            return b""

    @property
    def protocol(self):
        [protocol] = self.connections
        return protocol


@pytest.fixture
async def rig():
    rig = Rig()
    listener = socket.create_server(("127.0.0.1", 0))  # uvicorn closes it.
    with socket.socket() as rig.client:
        rig.address = listener.getsockname()
        serving = asyncio.create_task(rig.server.serve([listener]))
        await until(lambda: rig.server.started)
        yield rig
    rig.release.set()
    rig.server.should_exit = True
    await serving


async def test_a_flood_of_requests_is_queued_a_slice_at_a_time(rig):
    await rig.connect(request(b"/slow") * 2_000)
    await until(lambda: rig.protocol.pipeline)
    assert len(rig.protocol.pipeline) <= protocols.SLICE_BYTES // len(request(b"/slow"))
    rig.protocol.flow.resume_reading()  # As uvicorn does whenever a request reads its body.
    assert not rig.protocol.transport.is_reading()


async def test_a_pipeline_is_dropped_when_its_client_goes(rig):
    await rig.connect(request(b"/large") * 3)
    await until(lambda: rig.admission.capacity.unsent.total)
    rig.client.close()
    await until(lambda: not (rig.connections or rig.server.server_state.tasks))
    assert (rig.calls, rig.admission.capacity.unsent.total) == (1, 0)


async def test_a_response_that_is_not_read_is_cut(rig):
    rig.admission.request_seconds = 0.2
    await rig.connect(request(b"/large"))
    await until(lambda: rig.calls and not rig.connections)


async def test_a_rejected_upload_is_not_read_for_ever(rig):
    await rig.connect(b"POST /nothing HTTP/1.1\r\nContent-Length: 9999999999\r\n\r\n")
    assert (await rig.read()).startswith(b"HTTP/1.1 404")
    with pytest.raises(ConnectionError):
        await rig.send(b"x" * 3 * protocols.MAX_DISCARDED_BYTES)


async def test_a_handshake_cannot_overtake_a_response(rig):
    await rig.connect(request(b"/slow") + HANDSHAKE % b"/quiet")
    assert await rig.read() == b""


async def test_a_flood_of_frames_is_parsed_a_slice_in_each_turn_of_the_loop(rig):
    frame, counts = Frame(Opcode.TEXT, b"").serialize(mask=True), [0]
    await rig.connect(HANDSHAKE % b"/quiet")
    await rig.read()
    await rig.send(frame * 5_000)
    while counts[-1] < 5_000:
        await asyncio.sleep(0)
        counts.append(rig.protocol.queue.qsize())
    assert len(set(counts)) > len(frame) * 5_000 // protocols.SLICE_BYTES


async def test_pongs_do_not_pile_up_for_a_client_that_does_not_read(rig):
    await rig.connect(HANDSHAKE % b"/large")
    await until(lambda: rig.admission.capacity.unsent.total)
    before = rig.protocol.transport.get_write_buffer_size()
    ping, text = Frame(Opcode.PING, b"x" * 125), Frame(Opcode.TEXT, b"")
    await rig.send(ping.serialize(mask=True) * 50_000 + text.serialize(mask=True))
    await until(rig.protocol.queue.qsize)
    assert rig.protocol.transport.get_write_buffer_size() <= before


async def test_a_socket_that_has_ended_does_not_wait_for_ever_to_be_read(rig, monkeypatch):
    monkeypatch.setattr(protocols, "LINGER_SECONDS", 0.1)
    rig.release.set()
    await rig.connect(HANDSHAKE % b"/large")
    await until(lambda: rig.calls and not rig.connections)
    assert rig.admission.capacity.unsent.total == 0


async def test_a_handshake_cut_short_by_shutdown_is_told_to_retry(rig):
    await rig.connect(HANDSHAKE % b"/undecided")
    await until(lambda: rig.calls)
    rig.server.should_exit = True
    response = await rig.read()
    assert response.startswith(b"HTTP/1.1 503")
    assert b"retry-after: 1" in response


async def test_no_more_frames_are_read_while_some_are_still_to_be_parsed(rig):
    await rig.connect(HANDSHAKE % b"/quiet")
    await rig.read()
    await rig.send(Frame(Opcode.TEXT, b"").serialize(mask=True) * 5_000)
    await rig.protocol.receive()
    while rig.protocol.queue.qsize():  # uvicorn reads again once the app has taken them all.
        await rig.protocol.receive()
    assert not rig.protocol.transport.is_reading()
