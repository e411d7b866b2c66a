"""An idle daemon is pinged, owes no pong, and is dropped only if its host has gone."""

import ctypes
import json
import socket
import struct
import sys
import threading

import pytest
import uvicorn
from websockets.client import ClientProtocol
from websockets.frames import Opcode
from websockets.uri import parse_uri

from agentteam.api import daemon, protocols
from agentteam.server import standalone_app
from agentteam.settings import Settings
from testkit.waiting import WAIT_SECONDS, eventually

SO_ATTACH_FILTER = 26
KEEP_NO_PACKET = struct.pack("HBBI", 0x06, 0, 0, 0)  # BPF: return 0


@pytest.fixture
def hurried(server, monkeypatch):
    """A second server on the same database, whose pings come quickly."""
    monkeypatch.setattr(daemon, "PING_SECONDS", 0.05)
    monkeypatch.setattr(protocols, "MAX_RETRANSMISSIONS", 2)
    config = uvicorn.Config(
        standalone_app(Settings(database_url=server.database_url, admin_token=server.admin_token)),
        http=protocols.HttpProtocol,
        ws=protocols.SocketProtocol,
        ws_ping_interval=None,
        log_config=None,
    )
    running = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        running.address = listener.getsockname()
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        yield running
        running.should_exit = True
        thread.join()


class MuteDaemon:
    """It sees control frames, and answers none."""

    def __init__(self, connection, machine):
        self._connection, self._events = connection, []
        self._protocol = ClientProtocol(parse_uri(f"ws://here{machine.admin.base}/daemon/stream"))
        request = self._protocol.connect()
        request.headers["Authorization"] = f"Bearer {machine.token}"
        self._protocol.send_request(request)
        connection.sendall(b"".join(self._protocol.data_to_send()))
        assert self.next().status_code == 101

    def next(self):
        while not self._events:
            data = self._connection.recv(4096)
            assert data, "the server hung up"
            self._protocol.receive_data(data)
            self._protocol.data_to_send()
            self._events = self._protocol.events_received()
        return self._events.pop(0)

    def ask(self, **frame):
        self._protocol.send_text(json.dumps(frame).encode())
        self._connection.sendall(b"".join(self._protocol.data_to_send()))
        while (answer := self.next()).opcode is Opcode.PING:
            pass
        return json.loads(answer.data)


def test_an_idle_daemon_is_pinged_before_and_after_ready_and_owes_no_pong(hurried, machine):
    with socket.create_connection(hurried.address, WAIT_SECONDS) as connection:
        mute = MuteDaemon(connection, machine)
        assert [mute.next().opcode for _ in range(5)] == [Opcode.PING] * 5
        assert mute.ask(kind="ready", daemonVersion="1.0.0")["kind"] == "ready.ok"
        assert [mute.next().opcode for _ in range(5)] == [Opcode.PING] * 5
        assert mute.ask(kind="nonsense")["code"] == "bad_frame"


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's socket filters")
def test_a_daemon_whose_host_has_gone_is_dropped_although_pings_are_in_flight(hurried, machine):
    with socket.create_connection(hurried.address, WAIT_SECONDS) as connection:
        MuteDaemon(connection, machine).ask(kind="ready", daemonVersion="1.0.0")
        assert hurried.server_state.connections
        program = ctypes.create_string_buffer(KEEP_NO_PACKET)
        pointer = struct.pack("HP", 1, ctypes.addressof(program))
        connection.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, pointer)
        eventually(lambda: not hurried.server_state.connections)
