"""Looking at a server as its operator does: metrics, logs, and raw connections."""

import json
import socket
from http.client import HTTPResponse

from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import InvalidStatus

from testkit.waiting import WAIT_SECONDS
from tests.support.team import call


def samples(server):
    response = call(server, server.admin_token, "GET", "/metrics")
    assert response.status_code == 200, response.text
    return [s for family in text_string_to_metric_families(response.text) for s in family.samples]


def metric(server, name, **labels):
    """The sum of the samples that have these labels."""
    return sum(
        sample.value
        for sample in samples(server)
        if sample.name == "agentteam_" + name and labels.items() <= sample.labels.items()
    )


def log_lines(server):
    return [json.loads(line) for line in server.log_text().splitlines() if line.startswith("{")]


def refused_handshake(connect):
    """The status, the error code and the headers with which a socket is refused."""
    try:
        connect().close()
    except InvalidStatus as refused:
        response = refused.response
        return response.status_code, json.loads(response.body)["error"]["code"], response.headers
    raise AssertionError("the socket opened")


def raw_connection(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=WAIT_SECONDS)


def raw_head(method, path, token, **headers):
    lines = [f"{method} {path} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {token}"]
    lines += [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    return "\r\n".join([*lines, "", ""]).encode()


def raw_answer(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response.status, json.loads(response.read())
