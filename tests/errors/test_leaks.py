"""TiDB logs a packet in which a statement fails. None that fails in normal operation may hold what
a user wrote, and no packet at all may hold a secret."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from agentteam.storage import DatabaseAddress
from agentteam.transfer.operations import start_new_history
from testkit.databases import run_sql
from testkit.sql_proxy import SqlProxy
from testkit.waiting import eventually
from tests.support.tables import count_rows, locked
from tests.support.team import Person, Team, path_of

WORD = "confidential"
TEXT = re.compile(WORD.encode() + b"|X'")  # Search terms are hashed, and sent as binary values.
LOCK_ERRORS = {1205, 1213, 3572}
THREADS, TURNS = 8, 25


def play(number, person, owner, people, rooms, roots, newcomers, together):
    """Pairs of threads, one on each server, do the same as the same person at the same moment."""
    chance = random.Random(number // 2)
    for turn in range(TURNS):
        together.wait(60)
        room, root, text = (
            chance.choice(rooms),
            chance.choice(roots),
            f"{WORD} {number // 2} {turn}",
        )
        send = {"body": text, "clientMessageId": text}
        response = (owner if turn % 5 == 0 else person).request(
            *chance.choice(
                [
                    ("POST", "/members", {"userId": newcomers[turn // 5].user_id}),
                    ("PATCH", f"/scopes/{room}", {"name": text, "topic": text}),
                    ("PATCH", path_of(root), {"body": text}),
                ]
                if turn % 5 == 0
                else [
                    *[("POST", f"/scopes/{room}/messages", send)] * 4,
                    ("POST", path_of(root) + "/thread", send),
                    ("POST", path_of(root) + "/reactions", {"reaction": f"{WORD}{turn}"}),
                    ("POST", "/read", {"targets": [{"scopeId": r, "seq": 999} for r in rooms]}),
                    ("POST", "/scopes", {"type": "dm", "memberIds": [chance.choice(people).id]}),
                ]
            )
        )
        assert response.status_code in (200, 201, 409), response.text


def test_no_error_comes_with_text_and_no_packet_with_a_secret(database_url, start_server):
    with SqlProxy(database_url) as proxy, ThreadPoolExecutor(THREADS) as threads:
        servers = [start_server(proxy.url), start_server(proxy.url)]
        team = Team(servers[0])
        owner, people = team.owner, [team.add(WORD) for _ in range(THREADS // 2)]
        newcomers = [Person.new_user(servers[0], WORD) for _ in range(TURNS // 5)]
        machine = owner.post("/machines", name=WORD)
        agent = owner.post("/agents", name=WORD, machineId=machine["machineId"])
        rooms = [owner.channel(*people, name=f"{WORD} {n}") for n in range(3)]
        roots = [owner.send(room, WORD) for room in rooms]
        proxy.errors.clear()  # The first start looks for its tables.

        together = Barrier(THREADS)
        players = [
            threads.submit(
                play,
                *(n, people[n // 2].on(servers[n % 2]), owner.on(servers[n % 2])),
                *(people, rooms, roots, newcomers, together),
            )
            for n in range(THREADS)
        ]
        for player in players:
            player.result()

        def meet_a_lock(code, table, act):
            """What the load meets only by chance."""
            before = len(proxy.errors)
            with locked(database_url, table, member_id=owner.id, scope_id=rooms[0]):
                acting = threads.submit(act)
                eventually(lambda: code in [met for met, _ in proxy.errors[before:]])
            acting.result()

        reactions = path_of(roots[0]) + "/reactions"
        meet_a_lock(3572, "scope_memberships", lambda: people[0].post(reactions, reaction=WORD))
        quieten = "UPDATE scopes SET markers_armed = 0, version = version + 1 WHERE id = %s"
        run_sql(database_url, quieten, [rooms[0]])
        meet_a_lock(1205, "member_scope_sync_dirty", lambda: owner.send(rooms[0], WORD))

        eventually(lambda: count_rows(database_url, "search_blocks"))
        assert owner.on(servers[1]).get("/search", q=WORD)["results"]
        secrets = [
            secret for (secret,) in run_sql(database_url, "SELECT secret FROM server_secrets")
        ]
        for server in servers:
            server.stop()
        start_new_history(DatabaseAddress.parse(proxy.url))

    assert [(code, packet[:200]) for code, packet in proxy.errors if TEXT.search(packet)] == []
    assert {code for code, _ in proxy.errors} <= LOCK_ERRORS
    secrets += [secret for (secret,) in run_sql(database_url, "SELECT secret FROM server_secrets")]
    secrets += [machine["token"], agent["token"], *(server.admin_token for server in servers)]
    secrets += [person.token for person in (owner, *people, *newcomers)]
    everything = b"\n".join(proxy.sent)
    assert WORD.encode() in everything
    for ending in (secret[-16:].encode() for secret in secrets):
        assert ending not in everything and ending.hex().encode() not in everything
