"""The longest legal messages, answers checked for their size, and clients that do not read."""

import json
import socket
from http.client import parse_headers

from testkit.waiting import WAIT_SECONDS
from tests.api.helpers import in_bulk
from tests.support.team import succeeded

EMOJI = "😀" * 40_000
ESCAPES = "\x01" * 40_000
"""Stored in 40 kB, and 240 kB as JSON."""
MOST_BYTES = 2_100_000


def fitting(person, path, **query):
    response = person.request("GET", path, **query)
    assert len(response.content) <= MOST_BYTES
    return succeeded(response)


def seqs(messages):
    return [message["seq"] for message in messages]


def flood(person, scope_id, count, body=EMOJI):
    in_bulk(person, "POST", f"/scopes/{scope_id}/messages", [{"body": body}] * count, 2)


def narrow_connection(server):
    """One whose kernel buffers hold little, so that what is not read stays in the server."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1000)
    connection.settimeout(WAIT_SECONDS)
    connection.connect(("127.0.0.1", server.port))
    return connection


def answers_on(connection):
    """The status and JSON of each answer in turn."""
    with connection.makefile("rb") as file:
        while status_line := file.readline():
            length = int(parse_headers(file)["content-length"])
            yield int(status_line.split()[1]), json.loads(file.read(length))
