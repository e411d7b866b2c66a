"""Looking at a server as its operator does: metrics, logs and refused sockets."""

import json

from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import InvalidStatus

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
