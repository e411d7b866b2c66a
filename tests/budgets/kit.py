"""The longest legal messages, and answers checked for their size."""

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
