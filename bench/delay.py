"""A loopback proxy that holds each request back, as a network to a database cluster would."""

import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from bench.host import LOOPBACK, Daemon

ROOT = str(Path(__file__).parents[1])


async def start_delay(daemon: Daemon, target_port: int, delay_ms: float) -> int:
    arguments = map(str, (daemon.port, target_port, delay_ms))
    await daemon.start([sys.executable, "-m", "bench.delay", *arguments], {"PYTHONPATH": ROOT})
    return daemon.port


def _pump(source: socket.socket, sink: socket.socket, delay_seconds: float) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 22):
            if delay_seconds:
                time.sleep(delay_seconds)  # An event loop's timers are only good to a millisecond.
            sink.sendall(data)
        sink.shutdown(socket.SHUT_RDWR)


def _serve(port: int, target_port: int, delay_ms: float) -> None:
    listener = socket.create_server((LOOPBACK, port))
    while True:
        client, server = listener.accept()[0], socket.create_connection((LOOPBACK, target_port))
        for source, sink, delay in ((client, server, delay_ms / 1000), (server, client, 0)):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=_pump, args=(source, sink, delay), daemon=True).start()


if __name__ == "__main__":
    _serve(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]))
