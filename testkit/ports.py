"""Loopback ports for the servers that tests, fault runs and benchmarks start."""

import itertools
import os
import secrets
import socket
from contextlib import suppress

LOOPBACK = "127.0.0.1"

# Below the kernel's own range and apart for each worker, so that nobody takes a port between
# its choice and the server's start, or while the server restarts.
PORTS_PER_WORKER = 900
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw8").removeprefix("gw")) % 9
_FIRST_PORT = 10_100 + _WORKER * PORTS_PER_WORKER
_ports_given = itertools.count(secrets.randbelow(PORTS_PER_WORKER))


def free_port() -> int:
    while True:
        port = _FIRST_PORT + next(_ports_given) % PORTS_PER_WORKER
        with suppress(OSError), socket.socket() as probe:
            probe.bind((LOOPBACK, port))
            return port
