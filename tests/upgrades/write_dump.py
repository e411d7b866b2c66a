"""Has the last release fill a database with every kind of row, and saves it under `dumps/` with
what that release answered. A saved dump is never written again.

    python -m tests.upgrades.write_dump [TIDB_URL]
"""

import gzip
import json
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from testkit.databases import run_sql, runs_tidb, throwaway_database
from testkit.mysql import temporary_mysql
from testkit.release import VERSION, Release
from testkit.server import ServerProcess, environment
from testkit.waiting import eventually
from tests.agents.kit import Machine, as_member
from tests.api.helpers import add, read, remove, send_many
from tests.support.tables import count_rows, sweep
from tests.support.team import Team, path_of

DUMPS = Path(__file__).with_name("dumps")
AWKWARD = "👩‍👩‍👧‍👦 团队发布 café e\u0301 '); DROP TABLE users; -- \\ \" %s\r\nline two "
SECRET = "the password is hunter2"
WITH_A_STAND_IN_MODEL = """
import importlib.machinery, sys, types
import numpy

class Model:
    def __init__(self, name):
        pass
    def encode_document(self, texts, **_):
        if "still queued" in texts:
            raise RuntimeError
        return [numpy.array([0.6, 0.8], numpy.float32) for _ in texts]

module = sys.modules["sentence_transformers"] = types.ModuleType("sentence_transformers")
module.__spec__ = importlib.machinery.ModuleSpec("sentence_transformers", None)
module.SentenceTransformer = Model
from app.cli import main
main()
"""


def fill(server):
    """Returns the members, and what their clients hold."""
    url, team = server.database_url, Team(server)
    owner, alice, bob = team.owner, team.add("alice", "admin"), team.add("bob")
    guest, gone = team.add("guest", "guest"), team.add("gone")
    machine = Machine(owner)
    agent = machine.agent()
    service = as_member(owner, owner.post("/service-accounts", name="ci"))
    revoked = bob.post(f"/api/v1/users/{bob.user_id}/tokens")
    bob.delete(f"/api/v1/tokens/{revoked['tokenId']}")

    general = owner.channel(alice, bob, guest, gone, agent, service, visibility="public")
    owner.patch(f"/scopes/{general}", name="general", topic="Everything 🌍")
    twins = [
        alice.channel(bob, service, visibility="public", name=name) for name in ("alerts", "Alerts")
    ]
    invisible = alice.channel(bob, visibility="public", name="\u200b")
    private, archived = gone.channel(bob, name="orphan"), alice.channel(bob, name="old")
    dm, left_dm, dead_dm = alice.dm(bob), alice.dm(guest), bob.dm(gone)
    send_many(service, twins[0], 70)  # More than a block of the search index.

    with bob.follow() as early:  # These rows are swept, which gives his stream a floor.
        early.until_message(alice.send(general, "swept from the stream"))
    bob.snapshot()
    run_sql(url, "UPDATE im_stream_events SET created_at = 0")
    sweep(server)

    oldest = bob.snapshot()["streamCursor"]
    sync_cursor = bob.sync_cursor()
    with bob.follow(oldest, client_id="phone") as phone:
        root = alice.send(general, AWKWARD, clientMessageId="awkward")
        bob.reply(root, f"a reply for <@{guest.id}>")
        for person, reaction in ((bob, "❤"), (bob, "❤\ufe0f"), (owner, "❤\ufe0f"), (owner, "ok")):
            person.post(path_of(root) + "/reactions", reaction=reaction)
        owner.delete(path_of(root) + "/reactions/ok")
        alice.patch(path_of(alice.send(general, "a tpyo")), body="no typo")
        secret = alice.send(general, SECRET, clientMessageId="secret")
        eventually(lambda: bob.get("/search", q="hunter2")["results"])
        eventually(lambda: not count_rows(url, "search_queue"))
        alice.delete(path_of(secret))
        for person, scope_id in ((gone, private), (alice, archived), (gone, dead_dm), (alice, dm)):
            person.send(scope_id, "hello there")
        read(bob, dm, 1)
        bob.patch(f"/scopes/{twins[0]}", notification="mute")
        bob.patch(f"/conversations/cnv{dm[3:]}", pinned=True)
        bob.patch(f"/conversations/cnv{invisible[3:]}", archived=True)
        alice.patch(f"/scopes/{archived}", archived=True)
        remove(alice, twins[1], bob)
        add(alice, twins[1], bob)
        remove(guest, left_dm, guest)
        owner.patch(f"/members/{bob.id}", role="admin")
        owner.delete(f"/members/{gone.id}")
        phone.ack(phone.until_message(alice.send(general, "acked"))[-1])
    fenced_client = f"workspace-im:v1:{bob.workspace_id}:{bob.user_id}:tab"
    bob.snapshot(clientId=fenced_client, advanceStreamCursor=True)

    with machine.daemon("1.4.0") as daemon:
        alice.send(general, f"<@{agent.id}> sent and not acked")
        daemon.frame()
    alice.send(alice.dm(agent), "waiting for the daemon")
    eventually(lambda: not count_rows(url, "search_queue"))
    eventually(lambda: not count_rows(url, "search_embedding_queue"))
    alice.send(general, "still queued")
    eventually(lambda: count_rows(url, "search_embedding_queue"))

    people = {"owner": owner, "alice": alice, "bob": bob, "guest": guest, "service": service}
    scopes = {"general": general, "private": private, "archived": archived, "twins": twins}
    return people | {"agent": agent}, {
        "scopes": scopes | {"leftDm": left_dm, "deadDm": dead_dm},
        "machine": {"id": machine.id, "token": machine.token},
        "revokedToken": revoked["token"],
        "cursors": {"oldest": oldest, "acked": phone.cursor, "sync": sync_cursor},
        "fencedClient": fenced_client,
        "root": path_of(root),
    }


def questions(people, held):
    """Reads that change nothing, by whom, and with which query."""
    bob, general = people["bob"], held["scopes"]["general"]
    asked = [(who, "/conversations", {}) for who in ("alice", "bob", "guest")]
    asked += [("bob", "/scopes", {"filter": name}) for name in ("all", "archived")]
    asked += [("bob", "/conversations", {"archived": True}), ("bob", "", {})]
    asked += [("owner", path, {}) for path in ("/members", "/machines", "/api/v1/workspaces")]
    asked += [("bob", f"/api/v1/users/{bob.user_id}/tokens", {})]
    asked += [("bob", held["root"] + "/thread", {})]
    asked += [
        ("bob", "/search", {"q": q}) for q in ("发布", "CAFE", "typo", "tpyo", "hunter2", "reply")
    ]
    asked += [("service", "/search", {"q": "message 3"})]
    asked += [("agent", "/agent-runtime/history", {"scopeId": general, "limit": 3})]
    for scope in (
        s for name in ("all", "archived") for s in bob.get("/scopes", filter=name)["scopes"]
    ):
        asked += [("bob", f"/scopes/{scope['scopeId']}/messages", {"limit": 12})]
    return asked


def write(server_url, folder):
    release, name = Release(folder / "release"), VERSION + "-tidb" * runs_tidb(server_url)
    command = (*release.python, "-c", WITH_A_STAND_IN_MODEL)
    with throwaway_database(server_url) as url:
        with ServerProcess(folder, url, command=command, embedding_model="stand-in") as server:
            people, held = fill(server)
            held["answers"] = [
                {"who": who, "path": path, "query": query, "answer": people[who].get(path, **query)}
                for who, path, query in questions(people, held)
            ]
        backup = folder / "backup.sql.gz"
        subprocess.run(
            [*release.agentteam, "backup", backup], env=environment(database_url=url), check=True
        )
    held["people"] = {who: [p.token, p.user_id, p.workspace_id, p.id] for who, p in people.items()}
    with (DUMPS / f"{name}.sql").open("xb") as dump:
        dump.write(gzip.decompress(backup.read_bytes()))
    (DUMPS / f"{name}.json").write_text(json.dumps(held, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    with (
        nullcontext(sys.argv[1]) if sys.argv[1:] else temporary_mysql() as given_url,
        tempfile.TemporaryDirectory() as scratch,
    ):
        write(given_url, Path(scratch))
