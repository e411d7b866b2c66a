"""`agentteam export`."""

import pytest

from agentteam.errors import CommandError
from agentteam.ids import thread_id_of
from agentteam.transfer.export import reading
from testkit.databases import run_sql
from tests.administration.kit import with_picture
from tests.export.kit import (
    agentteam,
    all_bytes,
    export,
    exports_logged,
    is_private,
    messages_in,
    read,
    sent_file,
)
from tests.support.team import path_of


def test_it_has_slacks_layout(team, alice, bob, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "PAGE", 2)
    monkeypatch.setattr(reading, "ROWS_PER_READ", 2)
    room = with_picture(alice).channel(bob, visibility="public", name="../Plans 2")
    root = alice.send(room, f"**hi** <@{bob.id}>")
    first = bob.reply(root, "one")
    bob.delete(path_of(bob.reply(root, "withdrawn")))
    late = alice.reply(root, "two")
    bob.patch(path_of(first), body="one!")
    for person in (bob, alice):
        person.post(path_of(first) + "/reactions", reaction="🎉")
    sent_file(bob, room, b"%PDF", "a:b.pdf")
    alice.delete(path_of(alice.send(room, "withdrawn")))
    run_sql(
        team.server.database_url,
        f"UPDATE scope_messages SET created_at = 4102444800000 "
        f"WHERE scope_id = '{late['scopeId']}' AND seq = {late['seq']}",
    )
    team.owner.delete(f"/members/{bob.id}")

    totals = export(team, out := tmp_path / "out")

    assert (totals["messages"], totals["files"], totals["members"]) == (4, 1, 3)
    users = {user["real_name"]: user for user in read(out / "users.json")}
    a, b = users["alice"]["id"], users["bob"]["id"]
    assert users["bob"]["deleted"] and users["owner"]["is_owner"] and not users["alice"]["deleted"]
    assert (out / users["alice"]["profile"]["image_original"]).read_bytes()[8:12] == b"WEBP"
    [channel] = read(out / "channels.json")
    assert (channel["name"], channel["members"]) == ("Plans-2", [a])
    top, one, shared, two = messages_in(folder := out / "Plans-2")
    assert read(folder / "2100-01-01.json") == [two]
    assert (top["user"], top["text"], top["thread_ts"]) == (a, f"*hi* <@{b}>", top["ts"])
    assert top["replies"] == [{"user": b, "ts": one["ts"]}, {"user": a, "ts": two["ts"]}]
    assert (one["text"], one["thread_ts"], one["edited"]["user"]) == ("one!", top["ts"], b)
    assert one["reactions"] == [{"name": "tada", "users": [b, a], "count": 2, "agentteam": "🎉"}]
    [file] = shared["files"]
    assert (file["name"], (folder / file["url_private"]).read_bytes()) == ("a:b.pdf", b"%PDF")
    assert is_private(out) and [*tmp_path.iterdir()] == [out] and b"withdrawn" not in all_bytes(out)


def test_what_is_private_needs_the_option_and_each_export_is_logged(team, alice, bob, tmp_path):
    alice.send(alice.channel(visibility="public", name="Général"), "open")
    closed = [alice.channel(name="GÉNÉRAL"), alice.channel(name="secret"), alice.dm(bob)]
    for scope_id in [*closed, alice.dm(bob, team.owner)]:
        alice.reply(alice.send(scope_id, "secret"), "secret")
        sent_file(alice, scope_id, b"secret")

    export(team, tmp_path / "public")
    assert b"secret" not in all_bytes(tmp_path / "public")
    export(team, tmp_path / "one", "--channel", " #général")
    assert [user["real_name"] for user in read(tmp_path / "one" / "users.json")] == ["alice"]
    assert export(team, tmp_path / "dm", "--channel", closed[2], "--private")["messages"] == 3
    out = tmp_path / "all"
    assert export(team, out, "--private")["messages"] == 13
    assert {group["name"] for group in read(out / "groups.json")} == {"GÉNÉRAL-2", "secret"}
    for listing, folder in (("dms.json", "id"), ("mpims.json", "name")):
        [listed] = read(out / listing)
        assert len(messages_in(out / listed[folder])) == 3

    logged = exports_logged(team)
    assert {entry["actorId"] for entry in logged} == {"operator"}
    assert sorted((e["details"]["of"], e["details"]["private"]) for e in logged) == [
        (of, private) for of in ("channel", "workspace") for private in (False, True)
    ]
    for options, cause in [
        (["--channel", closed[1]], "add --private"),
        (["--channel", "secret"], "no channel 'secret'"),
        (["--channel", "général", "--private"], "2 channels have that name"),
        (["-w", "wsp_none"], "no workspace wsp_none"),
    ]:
        with pytest.raises(CommandError, match=cause):
            export(team, tmp_path / "refused", *options)
    for folder, cause in [(out, "exists"), (tmp_path / "a" / "b", "there is no folder")]:
        with pytest.raises(CommandError, match=cause):
            export(team, folder)
    with pytest.raises(CommandError, match="is not the store"):
        export(team, tmp_path / "refused", data_dir=tmp_path / "elsewhere")
    assert exports_logged(team) == logged and not [*tmp_path.glob("refused*")]


def test_an_interrupted_export_is_logged_and_leaves_nothing(team, alice, tmp_path, monkeypatch):
    alice.send(alice.channel(visibility="public"), "hello")

    async def interrupt(*_):
        [staging] = tmp_path.iterdir()  # All that a kill would leave.
        assert staging.name.startswith("out.unfinished-") and not staging.stat().st_mode & 0o077
        assert b"hello" in all_bytes(staging) and not (staging / "users.json").exists()
        assert exports_logged(team)
        raise OSError("No space left on device")

    monkeypatch.setattr(reading, "roster", interrupt)
    with pytest.raises(CommandError, match=r"cannot write .*out: No space"):
        export(team, tmp_path / "out")
    assert not any(tmp_path.iterdir())


def test_a_lost_file_is_reported(team, alice, tmp_path):
    file_id = sent_file(alice, alice.channel(visibility="public", name="room"))
    next(team.server.data_dir.rglob(file_id)).unlink()
    printed = agentteam(team.server, "export", tmp_path, "-w", alice.workspace_id)
    assert "lost, or deleted during the export: 1" in printed
    assert messages_in(tmp_path / "room")[0]["files"][0]["mode"] == "tombstone"


def test_what_is_purged_or_erased_stays_out(team, alice, tmp_path):
    room, erased = alice.channel(visibility="public", name="room"), alice.channel(team.owner)
    root, _ = alice.send(room, "secret"), sent_file(alice, room, b"secret")
    alice.reply(root, "secret")
    alice.reply(root, "reply")
    alice.send(room, "kept")
    alice.send(erased, "secret")
    file_id = sent_file(alice, erased, b"secret")
    # As just after a purge or an erasure has begun: the rows are still there.
    floors = {room: "floor_seq = 2", thread_id_of(room, root["messageId"]): "floor_seq = 1"}
    for scope_id, change in (floors | {erased: "erased_pos = 9, archived = TRUE"}).items():
        run_sql(
            team.server.database_url,
            f"UPDATE scopes SET {change}, version = version + 1 WHERE id = '{scope_id}'",
        )

    export(team, tmp_path / "all", "--private")
    agentteam(team.server, "export-mine", tmp_path / "mine", token=alice.token)

    assert b"secret" not in all_bytes(tmp_path) and b"kept" in all_bytes(tmp_path / "mine")
    tombstone, reply, kept = messages_in(tmp_path / "all" / "room")
    assert (tombstone["subtype"], tombstone["ts"]) == ("tombstone", reply["thread_ts"])
    assert (reply["text"], kept["text"]) == ("reply", "kept")
    own = f"/exports/{alice.post('/exports')['exportId']}/files/{file_id}"
    assert alice.request("GET", own).status_code == 404
