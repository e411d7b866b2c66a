"""What the tests of routes, streams and sync share."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from websockets.exceptions import InvalidStatus

from testkit.client import RawClient
from testkit.databases import run_sql

NOT_FOUND = (404, "not_found")
FORBIDDEN = (403, "forbidden")
BAD_REQUEST = (400, "bad_request")


def at_once(calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return [future.result() for future in [pool.submit(call) for call in calls]]


def in_bulk(person, method, path, bodies, connections=8):
    """Many requests that must all succeed."""
    pending = iter(enumerate(bodies))
    answers = [None] * len(bodies)
    client = RawClient(person.server.port)

    async def work():
        for index, body in pending:
            content = json.dumps(body).encode()
            reply = await client.request(method, person.base + path, person.token, content)
            assert reply.status // 100 == 2, reply.content
            answers[index] = json.loads(reply.content)

    async def run():
        with closing(client):
            await asyncio.gather(*[work() for _ in range(connections)])

    asyncio.run(run())
    return answers


def send_many(person, scope_id, count):
    bodies = [{"body": f"message {n}"} for n in range(count)]
    in_bulk(person, "POST", f"/scopes/{scope_id}/messages", bodies, min(count, 200))


def many_channels(creator, count, *others):
    channel = {"type": "channel", "name": "one of many", "memberIds": [o.id for o in others]}
    return [scope["scopeId"] for scope in in_bulk(creator, "POST", "/scopes", [channel] * count)]


def listed(person, path, key, **query):
    """Every item of a paged list."""
    items = []
    while True:
        page = person.get(path, **query)
        assert len(page[key]) <= query.get("limit", 50)
        items += page[key]
        if page["nextCursor"] is None:
            return items
        query["cursor"] = page["nextCursor"]


def scope_ids(items):
    return [item["scopeId"] for item in items]


def add(manager, scope_id, *people):
    return manager.patch(f"/scopes/{scope_id}", addMemberIds=[person.id for person in people])


def remove(manager, scope_id, *people):
    return manager.patch(f"/scopes/{scope_id}", removeMemberIds=[person.id for person in people])


def read(person, scope_id, seq, **more):
    target = {"scopeId": scope_id, "seq": seq, **more}
    return person.post("/read", targets=[target])["readState"][scope_id]


def so_far(person, device):
    """Every frame owed to a device. The snapshot puts all earlier changes into the stream, so a
    message sent after it marks their end."""
    person.snapshot(limitScopes=1)
    notes = person.dm()
    frames = device.until_message(person.send(notes, "end"))
    return [frame for frame in frames if frame.get("scopeId") != notes]


def replayed(person, cursor, **options):
    with person.follow(cursor, **options) as device:
        return so_far(person, device)


def types(frames, scope_id=None):
    return [frame["type"] for frame in frames if scope_id in (None, frame["scopeId"])]


def sync_pages(person, cursor, **query):
    pages = [person.sync(cursor, **query)]
    while pages[-1]["hasMore"]:
        assert len(pages) < 500, "the sync never ends"
        pages.append(person.sync(pages[-1]["cursor"], **query))
    return pages


def synced(pages, key="messages"):
    return [item for page in pages for scope in page["scopes"] for item in scope[key]]


def handshake_refusal(open_socket):
    with pytest.raises(InvalidStatus) as refused:
        open_socket()
    response = refused.value.response
    return response.status_code, json.loads(response.body)["error"]["code"]


def log_edits(author, message, count, kind="message"):
    """The entries that so many outdated edits leave in a log, written at once."""
    url, scope_id = author.server.database_url, message["scopeId"]
    tails = "SELECT latest_seq, latest_activity_seq FROM scopes WHERE id = %s"
    [(seq, last)] = run_sql(url, tails, [scope_id])
    entries = [
        (scope_id, seq + n, n, kind, author.id, message["seq"], 0, None, 1)
        for n in range(last + 1, last + count + 1)
    ]
    run_sql(url, "INSERT INTO scope_activity_events VALUES " + ",".join(["%s"] * count), entries)
    moved = "UPDATE scopes SET latest_activity_seq = %s, version = version + 1 WHERE id = %s"
    run_sql(url, moved, [last + count, scope_id])
