"""`serve` in both SDKs, as real processes that follow the script in each message."""

import json
import os
import random
import subprocess
import sys
from math import inf
from pathlib import Path

import pytest
from agentteam_client.writer import FULL_CHARACTERS, MAX_CHARACTERS, split_point

from testkit.databases import run_sql, throwaway_database
from testkit.server import ServerProcess
from testkit.sql_proxy import SqlProxy
from testkit.waiting import eventually
from tests.agents.kit import Machine
from tests.clients.kit import Child
from tests.support.node import needs_node
from tests.support.team import Team, path_of

SDK = Path(__file__).parents[2] / "clients" / "typescript"
COMMANDS = {
    "python": [sys.executable, Path(__file__).with_name("scripted_agent.py")],
    "typescript": ["node", SDK / "test" / "agent.mjs"],
}


class Rig:
    """A person, and a machine with two agents."""

    def __init__(self, server, language):
        self.server, self.command, self.ann = server, COMMANDS[language], Team(server).owner
        self.machine = Machine(self.ann)
        self.bot, self.other = self.machine.agent(), self.machine.agent("other")

    def start(self, *arguments, stderr=None, **settings):
        env = {
            "AGENTTEAM_URL": self.server.url,
            "AGENTTEAM_WORKSPACE": self.ann.workspace_id,
            "AGENTTEAM_MACHINE_TOKEN": self.machine.token,
            "AGENTTEAM_AGENT_TOKEN": f"{self.bot.token}, {self.other.token}",
        }
        return Child([*self.command, *arguments], os.environ | env | settings, stderr=stderr)

    def ask(self, *script, room=None, agent=None):
        if room is None:
            agent = agent or self.bot
            room = self.ann.channel(agent)
            agent.patch(f"/scopes/{room}", notification="auto-wake")
        self.ann.send(room, json.dumps(script))
        return room

    def answers(self, room):
        found = self.ann.history(room)
        return [m for m in found if m["authorMemberId"] != self.ann.id and not m["deleted"]]

    def settled(self, room):
        """The answers' states and texts, once every delivery in the room has been acked."""
        sql = f"SELECT 1 FROM scope_fanout_outbox WHERE scope_id = '{room}'"
        eventually(lambda: not run_sql(self.server.database_url, sql))
        return [(m["state"], m["body"]) for m in self.answers(room)]

    def showing(self, room, end):
        return eventually(lambda: [m for m in self.answers(room) if m["body"].endswith(end)])[-1]


@pytest.fixture(scope="module", params=["python", pytest.param("typescript", marks=needs_node)])
def language(request):
    return request.param


@pytest.fixture(scope="module")
def running(server, language):
    rig = Rig(server, language)
    with rig.start() as rig.child:
        yield rig


@pytest.fixture
def rig(server, language):
    return Rig(server, language)


def is_notice(answer):
    return answer[0] == "failed" and "set it aside" in answer[1]


def test_pieces_reach_viewers_as_they_come_until_the_answer_is_deleted(running):
    with running.ann.follow() as device:
        room = running.ask(["😀 one", None, "\0 two", "HANG"], agent=running.other)
        frames = device.until(lambda frame: frame.get("text", "").endswith("two"))
    assert "".join(f["text"] for f in frames if f["kind"] == "delta") == "😀 one two"
    running.ann.delete(path_of(running.answers(room)[0]))
    assert running.child.line() == "cancelled" and running.settled(room) == []


def test_one_conversation_waits_its_turn_until_stop_and_others_do_not(running):
    room = running.ask(["thinking", "HANG"])
    running.ask("CHAT", room=room)
    hanging = running.showing(room, "thinking")
    assert running.settled(running.ask(["meanwhile"])) == [("complete", "meanwhile")]
    assert len(running.answers(room)) == 1
    running.ann.post(path_of(hanging) + "/stop")
    assert running.child.line() == "cancelled"
    stopped, (_, chat) = running.settled(room)
    assert stopped == ("stopped", "thinking")
    assert json.loads(chat) == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": 'owner: [["thinking", "HANG"]]'},
        {"role": "assistant", "content": "thinking"},
        {"role": "user", "content": 'owner: ["CHAT"]'},
    ]


@pytest.mark.parametrize("steps", [[["wörd😀 ", 7_000]] * 2, {"text": "wörd😀 ", "times": 14_000}])
def test_a_long_answer_goes_on_in_further_messages(running, steps):
    states, parts = zip(*running.settled(running.ask(steps)), strict=True)
    assert states == ("complete",) * 3 and "".join(parts) == "wörd😀 " * 14_000
    assert all(part.endswith("😀 ") for part in parts)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([["one ", "FAIL"], ["one ", "two"]], ["one two"]),
        ([["first try", "FAIL"], ["other"]], ["other"]),
        ([["first try", "FAIL"], {"text": "plain", "times": 1}], ["plain"]),
        ([[["x", 90_000], "FAIL"], ["short"]], ["short"]),
        (["TWICE"], ["first of attempt 1", "second"]),
    ],
)
def test_a_retry_takes_over_what_was_written(running, script, expected):
    assert running.settled(running.ask(*script)) == [("complete", text) for text in expected]


@pytest.mark.parametrize(("steps", "left"), [(["half", "FAIL"], "half"), ([" "], " ")])
def test_what_keeps_failing_is_set_aside_and_blocks_nothing(running, steps, left):
    room = running.ask(steps)
    running.ask(["next"], room=room)
    unfinished, notice, following = running.settled(room)
    assert unfinished == ("failed", left) and is_notice(notice)
    assert following == ("complete", "next")


def test_a_handler_reads_a_file_and_attaches_one_once(running):
    ann, room = running.ann, running.ann.channel(running.bot)
    ann.send(room, "", fileIds=[ann.upload(room, b"quiet", "in.txt")])
    running.bot.patch(f"/scopes/{room}", notification="auto-wake")
    running.ask("ATTACH", room=room)
    assert running.settled(room) == [("complete", ""), ("complete", "owner: [file: in.txt]")]
    [file] = running.answers(room)[0]["files"]
    assert (file["name"], ann.download(file["fileId"]).content) == ("attempt 1.txt", b"QUIET")


def test_a_killed_agent_finishes_its_answer_and_hears_of_a_choice(rig):
    with rig.start():
        asked = [rig.ask("ASK") for _ in range(3)]  # More than its slots.
        assert [rig.settled(room) for room in asked] == [[("complete", "Deploy?")]] * 3
        room = rig.ask(["one ", "HANG"], ["one ", "two"])
        unfinished = rig.showing(room, "one ")
    rig.ann.post(path_of(rig.answers(asked[0])[0]) + "/actions", actionId="yes")
    with rig.start():
        assert rig.settled(room) == [("complete", "one two")]
        assert rig.settled(asked[0])[1:] == [("complete", "Deploy? yes")]
    assert rig.answers(room)[0]["messageId"] == unfinished["messageId"]


def test_an_answer_that_failed_by_silence_is_still_taken_over(start_server, language):
    rig = Rig(start_server(answer_timeout_seconds=2), language)
    with rig.start():
        room = rig.ask(["one ", "HANG"], ["one ", "two"])
        rig.showing(room, "one ")
    eventually(lambda: rig.answers(room)[0]["state"] == "failed")
    with rig.start():
        assert rig.settled(room) == [("complete", "one two")]


def test_a_delivery_that_kills_the_process_is_set_aside(rig):
    room = rig.ask(["CRASH"])
    rig.ask(["next"], room=room)
    for _ in range(3):
        with rig.start() as child:
            assert child.exit_status() == 9
    with rig.start():
        unfinished, notice, following = rig.settled(room)
    assert unfinished == ("failed", "") and is_notice(notice) and following[1] == "next"


def test_a_fault_of_the_server_does_not_end_an_agent(database_server_url, tmp_path, language):
    with (
        throwaway_database(database_server_url) as url,
        SqlProxy(url) as proxy,
        ServerProcess(tmp_path, proxy.url) as server,
    ):
        rig = Rig(server, language)
        with rig.start():
            with proxy.failing("UPDATE scope_fanout_outbox SET attempts", 1054, times=inf):
                [answer] = rig.settled(rig.ask(["never"]))
            assert is_notice(answer)
            assert rig.settled(rig.ask(["later"])) == [("complete", "later")]


def test_a_silent_handler_shows_as_typing_until_its_time_is_up(rig):
    with rig.ann.follow() as device, rig.start(TIME_LIMIT="1.2", stderr=subprocess.STDOUT) as child:
        room = rig.ask("THINK", {"text": "in time", "times": 1})
        typing = device.until_type("presence.changed")[-1]["payload"]
        assert (typing["memberId"], typing["state"]) == (rig.bot.id, "typing")
        assert rig.settled(room) == [("complete", "in time")]
        with rig.machine.daemon():
            child.lines_through("replaced")
            assert child.exit_status() == 1


def test_a_wrong_token_ends_it_and_costs_no_question(rig):
    room = rig.ask(["answer"])
    for wrong, cause in (
        ({"AGENTTEAM_AGENT_TOKEN": rig.ann.token}, "who is not an agent"),
        ({"AGENTTEAM_MACHINE_TOKEN": rig.bot.token}, "needs a machine's token"),
    ):
        with rig.start(stderr=subprocess.STDOUT, **wrong) as child:
            child.lines_through(cause)
            assert child.exit_status() == 1
    sql = f"SELECT attempts FROM scope_fanout_outbox WHERE scope_id = '{room}'"
    assert [int(row[0]) for row in run_sql(rig.server.database_url, sql)] == [0]


@needs_node
def test_typescript_acks_a_delivery_when_its_loop_comes_back(server):
    rig = Rig(server, "typescript")
    dm = rig.ann.dm(rig.bot)
    for body in ("handled", "leave"):
        rig.ann.send(dm, body)
    with rig.start("deliveries") as child:
        assert child.lines_through("leave") == ["handled", "leave"] and child.exit_status() == 0
    sql = f"SELECT seq FROM scope_fanout_outbox WHERE scope_id = '{dm}'"
    eventually(lambda: [int(row[0]) for row in run_sql(server.database_url, sql)] == [2])


@pytest.mark.parametrize("seed", range(10))
def test_a_message_that_is_continued_is_full_and_fits(seed):
    chance = random.Random(seed)
    marks = chance.choice(["", " ", "\n", " \n"])
    text = "".join(chance.choices("x" * chance.choice([5, 3_000]) + marks, k=100_000))
    while (cut := split_point(text)) is not None:
        assert FULL_CHARACTERS <= cut <= MAX_CHARACTERS
        is_clean = text[cut - 1].isspace()
        assert is_clean or set(text[FULL_CHARACTERS:MAX_CHARACTERS]) == {"x"}
        text = text[cut:]
    assert len(text.rstrip()) <= MAX_CHARACTERS
