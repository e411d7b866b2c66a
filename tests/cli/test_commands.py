import json
import re
import signal
import subprocess
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentteam.cli import terminal
from agentteam.errors import CommandError
from testkit.server import AGENTTEAM, environment
from testkit.waiting import eventually
from tests.clients.kit import Child, absent_server
from tests.support.team import Person, call, path_of

HOSTILE = "a\x1b[2Jb\x07\x9b\u202ec\rd"
SHOWN = r"a\x1b[2Jb\x07\x9b\u202ec\rd"


def test_people_are_invited_and_sign_in(run, server, team):
    owner, login = {"token": team.owner.token}, f"Zoë {team.owner.id}"
    general = team.owner.channel(visibility="public", name="general")
    assert run("invite", "default-channels", "#General", **owner) == f"{general}\t#general\n"
    link = run("invite", "create", "--uses", "2", "--as", team.owner.user_id).strip()
    [zoe] = run("invite", "accept", link, "--login", login, "--json", stdin="first secret\r\n")
    [listed] = run("invite", "list", "--json", **owner)
    assert listed["uses"] == 1
    run("invite", "revoke", listed["invitationId"], **owner)
    with pytest.raises(CommandError, match="no such invitation"):
        run("invite", "accept", link, token=zoe["token"])

    as_zoe = {"token": run("login", login.upper(), stdin="\ufefffirst secret").strip()}
    assert "number 1" in run("send", "general", "hello", **as_zoe)
    assert run("session", "list", **as_zoe).count("tok_") == 2
    with pytest.raises(CommandError, match="current password, then new password"):
        run("password", "set", stdin="second secret", **as_zoe)
    run("password", "set", stdin="first secret\nsecond secret\n", **as_zoe)
    [left] = run("session", "list", zoe["userId"], "--json")
    run("session", "revoke", zoe["userId"], "--only", left["tokenId"])
    as_zoe = {"token": run("login", run("password", "reset", zoe["userId"]).strip()).strip()}
    run("password", "set", stdin="third secret", **as_zoe)
    assert "#sign-in=" in run("link", **as_zoe)
    run("logout", **as_zoe)
    assert run("session", "list", zoe["userId"]) == ""


def test_the_operator_sets_up_a_team(run, server):
    [ada] = run("user", "create", "Ada", "--json")
    guest = re.search(r"usr_\w+", run("user", "create", "李"))[0]
    as_ada = ("--as", ada["userId"])
    [made] = run("workspace", "create", "Acme", *as_ada, "--json")
    assert run("workspace", "list", token=ada["token"]) == f"{made['workspaceId']}\towner\tAcme\n"
    [added] = run("workspace", "add-member", guest, "--role", "GUEST", *as_ada, "--json")
    [machine] = run("workspace", "add-machine", "box", *as_ada, "--json")
    [bot] = run(
        "workspace", "add-agent", "bot", "--machine", machine["machineId"], *as_ada, "--json"
    )
    [feed] = run("workspace", "add-service", "feed", *as_ada, "--json")
    run("workspace", "add-channel", "#Général", "--member", feed["memberId"], *as_ada)
    assert "private\t#Général" in run("workspace", "scopes", *as_ada)
    for owner in (machine["machineId"], bot["memberId"], feed["memberId"]):
        [issued] = run("workspace", "replace-token", owner, *as_ada, "--json")
    as_feed = {"token": issued["token"], "workspace": made["workspaceId"]}
    assert "number 1" in run("send", "général", "deployed", **as_feed)
    run("workspace", "remove-member", bot["memberId"], *as_ada)
    members = run("workspace", "members", *as_ada, "--json")
    assert {m["name"]: m["role"] for m in members} == {
        "Ada": "owner",
        "李": "guest",
        "feed": "member",
    }
    assert added in members
    with pytest.raises(CommandError, match="no such member"):
        run("workspace", "remove-member", "nobody", *as_ada)
    # Every borrowed token was given back, after the failure too.
    assert [t["tokenId"] for t in run("token", "list", ada["userId"], "--json")] == [ada["tokenId"]]
    [second] = run("token", "create", ada["userId"], "--json")
    run("token", "revoke", ada["tokenId"])
    assert second["tokenId"] in run("token", "list", ada["userId"])
    assert call(server, ada["token"], "GET", "/api/v1/me").status_code == 401


def test_send(run, alice):
    room = alice.channel(name="general")
    for _ in range(2):
        run("send", "#GENERAL", "two", "words", "--id", "key", token=alice.token)
    run("send", room, stdin=b"\xef\xbb\xbfline\r\nline\r\n", token=alice.token)
    for encoding in ("utf-8", "utf-16", "utf-32"):
        run("send", room, "-", stdin="李\r\n".encode(encoding), token=alice.token)
    run("send", room, "-", "and", "more", stdin="unread", token=alice.token)
    sent = [message["body"] for message in alice.history(room)]
    assert sent == ["two words", "line\nline", "李", "李", "李", "- and more"]


def test_search(run, alice, bob):
    room = alice.channel(bob, name="plans")
    for body in ("deploy to staging", f"<@{bob.id}> deployed\x1b[2J\nat last", "deploy again"):
        alice.send(room, body)
    printed = run("search", "deploy* -staging", "in:plans", token=alice.token).splitlines()
    assert [line.partition(" #plans ")[2] for line in printed] == [
        "alice: deploy again",
        r"alice: @bob deployed\x1b[2J at last",
    ]
    [result] = run("search", "deploy", "-n", "1", "--json", token=alice.token)
    assert result["excerpt"] == {"text": "deploy again", "ranges": [{"start": 0, "end": 6}]}


def test_names_that_look_the_same_are_the_same(run, alice, bob):
    room = alice.channel(bob, name="Ａlerts\u200e", visibility="public")
    run("send", "#aler\u200bts", "found", token=alice.token)
    assert len(alice.history(room)) == 1
    twin = alice.channel(name="alerts")
    with pytest.raises(CommandError) as refused:
        run("send", "alerts", "to whom?", token=alice.token)
    assert f"{room} ('Ａlerts\\u200e', public, members: 2," in str(refused.value)
    assert f"{twin} ('alerts', private, members: 1," in str(refused.value)


def test_mistakes_are_explained(run, alice, tmp_path):
    room, _ = alice.channel(name="twin"), alice.channel(name="Twin")
    own = {"token": alice.token}
    for words, options, cause in [
        (("send", room, "x"), {}, "set AGENTTEAM_TOKEN"),
        (("send", room, "x"), {"token": "wrong"}, "unknown or has been revoked"),
        (("send", room, "x"), {"token": "wröng"}, "printable ASCII"),
        (("send", HOSTILE, "x"), own, re.escape(f"no channel named {SHOWN}")),
        (("send", "twin", "x"), own, "several channels"),
        (("send", room), {**own, "stdin": b"\xff"}, "not UTF-8"),
        (("send", room), {**own, "stdin": b"x" * 40_001}, "longer than 40,000"),
        (("user", "create", "x"), {"url": "localhost"}, "must look like"),
        (("user", "create", "x"), {"data_dir": str(tmp_path / "none")}, "no operator's token"),
        (("user", "create", " "), {}, "blank"),
        (("user", "create", "\udcff"), {}, "not valid Unicode"),
        (("token", "list", "\udcff"), {}, "not valid Unicode"),
        (("send", room, "x"), {**own, "url": "http://a..b"}, "must look like"),
        (("send", room, "x"), {**own, "url": "http://\udcff"}, "must look like"),
    ]:
        with pytest.raises(CommandError, match=cause):
            run(*words, **options)
    with absent_server() as url, pytest.raises(CommandError, match="agentteam serve"):
        run("send", room, "x", "--retry=0", url=url, **own)


def test_the_token_file_is_only_for_this_computers_server(run, server):
    # The test's own server, in a short spelling that the command does not know to be local.
    with pytest.raises(CommandError, match="set AGENTTEAM_ADMIN_TOKEN"):
        run("user", "create", "x", url=f"http://127.1:{server.port}")


def test_diagnose(run, alice, bob):
    room = alice.channel(bob)
    alice.send(room, "hello")
    question = ("diagnose", "-w", bob.workspace_id, "--member", bob.id, "--scope", room)
    report = run(*question)
    assert report.startswith("not_requested: ")
    assert f"database: unread ({room}); they agree" in report
    bob.sync_cursor("cron")
    assert "cron (sync), confirmed event" in run(*question)
    assert run(*question, "--seq", "9", "--json")[0]["verdict"] == "no_such_message"


def test_tail_shows_text_as_text(server, alice, bob):
    room, other = alice.channel(bob, name="general"), alice.channel(bob, name="other")
    for body in ("too old", "recent"):
        alice.send(room, body)
    env = environment(url=server.url, token=bob.token)
    with Child([*AGENTTEAM, "tail", "general", "-n", "1"], env, stderr=subprocess.STDOUT) as tail:
        lines = tail.lines_through("Connected")
        alice.send(other, "elsewhere")
        message = alice.send(room, f"{HOSTILE}\n00:00 #general owner: forged <@{bob.id}>")
        lines += tail.lines_through("forged")
        alice.reply(message, "in a thread")
        alice.patch(path_of(message), body="better")
        lines += tail.lines_through("better")
        answer = alice.send(room, "so", streaming=True)
        lines += tail.lines_through("streaming")
        alice.post(path_of(answer) + "/finish", body="so it ends")
        lines += tail.lines_through("ends")
        alice.patch(f"/scopes/{room}", removeMemberIds=[bob.id])
        lines += tail.lines_through("agentteam:")
        assert tail.exit_status() == 1
    assert [re.sub(r"^\d\d:\d\d ", "", line) for line in lines] == [
        "#general alice: recent",
        "Connected. Ctrl-C stops.",
        f"#general alice: {SHOWN}",
        "    | 00:00 #general owner: forged @bob",
        "#general alice (edited): better",
        "#general alice (streaming): so",
        "#general alice: so it ends",
        "agentteam: the scope was archived, or you are no longer in it",
    ]


def test_tail_starts_with_as_many_as_were_asked_for_although_answers_are_cut(server, alice):
    rooms = [alice.channel(name=name) for name in "abc"]
    # Each takes 240 kB as JSON, so an answer holds eight.
    places = [rooms[0], *[rooms[1]] * 12, rooms[2], rooms[0]]
    sent = [alice.send(room, f"{n}" + "\x01" * 39_990) for n, room in enumerate(places)]
    env = environment(url=server.url, token=alice.token)
    for words, expected in ((["b", "-n", "11"], sent[2:13]), (["-n", "13"], sent[2:])):
        with Child([*AGENTTEAM, "tail", "--json", *words], env, stderr=subprocess.STDOUT) as tail:
            shown = [json.loads(line) for line in tail.lines_through("Connected")[:-1]]
        assert [m["messageId"] for m in shown] == [m["messageId"] for m in expected]


def test_demo(server):
    env = environment(url=server.url, admin_token=server.admin_token)
    with Child([*AGENTTEAM, "demo"], env) as demo:
        printed = "\n".join(demo.lines_through("Ctrl-C"))
        code, _ = re.findall(re.escape(server.url) + r"/#sign-in=(\S+)", printed)
        token = call(server, None, "POST", "/api/v1/sessions", {"code": code}).json()["token"]
        you = Person(server, token, None, re.search(r"wsp_\w+", printed)[0])
        scopes = {scope["name"]: scope["scopeId"] for scope in you.get("/scopes")["scopes"]}
        you.send(scopes[None], "hello there")
        for scope in (scopes["general"], scopes[None]):
            eventually(lambda at=scope: you.history(at)[-1].get("actions"))
        _, answer, question = you.history(scopes[None])
        assert answer["state"] == "complete" and "| You | 1 | 2 |" in answer["body"]
        you.post(path_of(question) + "/actions", actionId="approve")
        eventually(lambda: you.history(scopes[None])[-1].get("files"))
        (file,) = you.history(scopes[None])[-1]["files"]
        path = f"/api/v1/workspaces/{you.workspace_id}/files/{file['fileId']}"
        assert "You: hello there" in call(server, token, "GET", path).text
        you.post(path_of(you.history(scopes["general"])[-1]) + "/actions", actionId="decline")
        eventually(lambda: "no file" in you.history(scopes["general"])[-1]["body"])
        demo.process.send_signal(signal.SIGTERM)
        assert demo.exit_status() == 128 + signal.SIGTERM


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(max_codepoint=0xFF) | st.sampled_from("\u2028\u2029\u202e\u2066😀")))
def test_no_control_character_reaches_the_terminal(text):
    shown = terminal.block(text).replace(terminal.CONTINUATION, "").replace("\t", "")
    assert not [c for c in shown if unicodedata.category(c) in ("Cc", "Zl", "Zp")]
    assert not set(shown) & {"\u202e", "\u2066"}
