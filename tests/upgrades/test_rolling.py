"""Two servers go from the last release to today's and back, one at a time, under load."""

import itertools
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from testkit.databases import run_sql
from testkit.nats import NatsServer
from testkit.server import AGENTTEAM, ServerProcess
from testkit.waiting import eventually
from tests.support.operating import metric
from tests.support.tables import wait_for_backfills
from tests.support.team import Team, bodies, path_of, refusal

ROUNDS_A_STAGE = 12


class Balancer:
    """Takes turns among the servers in service, and lets one finish its requests before it goes."""

    def __init__(self):
        self.servers, self._in_hand = [], Counter()
        self._lock, self._turns = threading.Lock(), itertools.count()

    @contextmanager
    def server(self):
        with self._lock:
            server = self.servers[next(self._turns) % len(self.servers)]
            self._in_hand[server] += 1
        try:
            yield server
        finally:
            with self._lock:
                self._in_hand[server] -= 1

    def retire_oldest(self):
        with self._lock:
            server = self.servers.pop(0)
        eventually(lambda: not self._in_hand[server])
        assert server.stop() == 0


class Load:
    def __init__(self, balancer, room):
        self.balancer, self.room = balancer, room
        self.sent, self.is_over = [], False

    def ask(self, person, method, path, body=None, **query):
        with self.balancer.server() as server:
            assert server.is_ready()
            response = person.on(server).request(method, path, body, **query)
        assert response.is_success, f"{method} {path}: {response.text}"
        return response.json()

    def write(self, person):
        """Each step of a round goes to the next server, which may be of the other version."""
        messages = f"/scopes/{self.room}/messages"
        for number in itertools.count():
            if self.is_over:
                return
            draft = {"body": f"word {person.id} {number}", "clientMessageId": str(number)}
            message = self.ask(person, "POST", messages, draft)["message"]
            assert self.ask(person, "POST", messages, draft)["message"]["seq"] == message["seq"]
            reply = self.ask(person, "POST", path_of(message) + "/thread", {"body": "reply"})
            self.ask(person, "PATCH", path_of(reply["message"]), {"body": "edited"})
            self.ask(person, "DELETE", path_of(reply["message"]))
            for heart in ("❤", "❤\ufe0f"):
                self.ask(person, "POST", path_of(message) + "/reactions", {"reaction": heart})
            target = {"scopeId": self.room, "seq": message["seq"]}
            self.ask(person, "POST", "/read", {"targets": [target]})
            self.ask(person, "GET", "/snapshot", limitScopes=3, limitMessages=3)
            assert self.ask(person, "GET", "/search", q="word", limit=1)["results"]
            self.sent.append(message)

    def follow(self, person, cursor):
        """The bodies up to the last, from whichever server is there, with never a snapshot."""
        heard = []
        while "last" not in heard:
            with self.balancer.server() as server:
                device = person.on(server).follow(cursor, client_id="phone")
            with device, suppress(ConnectionClosed):
                while "last" not in heard:
                    frame = device.frame(timeout=120)
                    assert frame["kind"] == "event", frame
                    heard += bodies([frame]) if frame["scopeId"] == self.room else []
                    cursor = device.cursor
        return heard


@pytest.mark.timeout(400)
def test_an_upgrade_and_a_rollback_fail_no_request(release, database_url, tmp_path):
    balancer, folders = Balancer(), itertools.count()
    with ThreadPoolExecutor() as threads, ExitStack() as running:
        bus = running.enter_context(NatsServer(tmp_path))

        def start(command):
            folder = tmp_path / str(next(folders))
            server = ServerProcess(folder, database_url, command=command, bus_url=bus.url)
            balancer.servers.append(running.enter_context(server))
            return server

        started = [start(release.agentteam) for _ in range(2)]
        assert ("schema_history",) not in run_sql(database_url, "SHOW TABLES")
        team = Team(started[0])
        reader, *writers = (team.add() for _ in range(3))
        load = Load(balancer, team.owner.channel(reader, *writers))
        running.callback(setattr, load, "is_over", True)
        following = threads.submit(load.follow, reader, reader.snapshot()["streamCursor"])
        writing = [threads.submit(load.write, writer) for writer in writers]

        def work_a_while():
            goal = len(load.sent) + ROUNDS_A_STAGE
            eventually(lambda: len(load.sent) >= goal or any(w.done() for w in writing), 120)
            for work in (following, *writing):
                assert not work.done(), work.result()

        channel = {"type": "channel", "name": "Made in the rollback", "visibility": "public"}
        for stage, command in enumerate([AGENTTEAM] * 2 + [release.agentteam] * 2 + [AGENTTEAM]):
            if stage == 4:
                load.ask(reader, "POST", "/scopes", channel)
            started.append(start(command))
            work_a_while()
            balancer.retire_oldest()
        balancer.retire_oldest()
        work_a_while()
        load.is_over = True
        for work in writing:
            work.result()

        reader = reader.on(started[-1])
        reader.send(load.room, "last")
        in_order = [m["body"] for m in sorted(load.sent, key=lambda message: message["seq"])]
        assert following.result(120) == [*in_order, "last"]
        # What the release wrote after the rollback is put right.
        wait_for_backfills(database_url)
        eventually(lambda: metric(reader.server, "backfills_unfinished") == 0)
        *history, _ = reader.history(load.room)
        assert [m["reactions"] for m in history] == [[{"reaction": "❤", "count": 1}]] * len(
            in_order
        )
        assert refusal(reader.request("POST", "/scopes", channel)) == (409, "name_taken")
    for server in started:
        assert "crashed" not in server.log_text(), server.log_text()
        assert "history_changed" not in server.log_text()
