"""A person's export of what they wrote."""

import json

from agentteam.clock import DAY_MS
from agentteam.im.messages import authored
from agentteam.storage import Database, DatabaseAddress
from testkit.databases import run_sql
from tests.export.kit import agentteam, all_bytes, exports_logged, is_private, sent_file
from tests.support.team import path_of, refusal


def test_it_has_their_own_words_and_files_wherever_they_are(team, alice, bob, tmp_path):
    left, kept = bob.channel(alice, name="before"), bob.channel(alice, name="kept")
    for scope_id in (left, kept, alice.dm(bob)):
        alice.reply(bob.send(scope_id, "secret"), "reply")
        bob.post(path_of(alice.send(scope_id, "mine")) + "/reactions", reaction="secret")
        alice.delete(path_of(alice.send(scope_id, "secret")))
    sent_file(alice, left, b"my bytes", "my plan.txt")
    theirs = sent_file(bob, kept, b"secret")
    bob.patch(f"/scopes/{left}", removeMemberIds=[alice.id], name="secret")

    agentteam(team.server, "export-mine", out := tmp_path / "mine", token=alice.token)

    saved = [json.loads(line) for line in (out / "messages.jsonl").read_bytes().splitlines()]
    assert sorted((m["channelName"] or "", m["body"]) for m in saved) == [
        *[("", ""), ("", "mine"), ("", "mine"), ("", "reply"), ("", "reply")],
        *[("kept", "mine"), ("kept", "reply")],
    ]
    [file] = (out / "files").iterdir()
    assert file.name.endswith("-my-plan.txt") and file.read_bytes() == b"my bytes"
    assert b"secret" not in all_bytes(out) and is_private(out)
    [entry] = exports_logged(team)
    assert (entry["actorId"], entry["details"]) == (alice.id, {"of": "own"})

    export, paged, cursor = f"/exports/{entry['subjectId']}", [], None
    while (page := alice.get(export + "/messages", cursor=cursor, limit=2))["nextCursor"]:
        paged, cursor = paged + page["messages"], page["nextCursor"]
    assert [m["messageId"] for m in paged + page["messages"]] == [m["messageId"] for m in saved]
    for file_id in (theirs, alice.upload(kept)):
        assert alice.request("GET", f"{export}/files/{file_id}").status_code == 404
    bobs = f"/exports/{bob.post('/exports')['exportId']}/messages"
    assert refusal(bob.request("GET", bobs, cursor=cursor)) == (400, "bad_cursor")
    older = f"UPDATE audit_entries SET created_at = created_at - {DAY_MS + 1} WHERE id = "
    run_sql(team.server.database_url, f"{older}'{entry['entryId']}'")
    assert alice.request("GET", export + "/messages").status_code == 404


async def test_scans_of_any_size_find_each_message_once(team, alice, bob, monkeypatch):
    expected = []
    for length in (0, 1, 5, 0, 3):
        scope_id = alice.channel(bob)
        sent = [(alice, bob)[n % 3 == 1].send(scope_id, "x") for n in range(length)]
        expected += [(scope_id, m["seq"]) for m in sent if m["authorMemberId"] == alice.id]
    db = Database(DatabaseAddress.parse(team.server.database_url), pool_size=1)
    await db.open()
    try:
        for scopes, rows in [(1, 1), (1, 9), (2, 3), (5, 2), (9, 9)]:
            monkeypatch.setattr(authored, "SCOPES_PER_SCAN", scopes)
            monkeypatch.setattr(authored, "ROWS_PER_SCAN", rows)
            found, place = [], authored.START
            while place:
                some, place = await authored.scan_authored(db.q, alice.id, place)
                found += [(row.scope_id, row.seq) for row in some]
            assert found == sorted(expected)
    finally:
        await db.close()
