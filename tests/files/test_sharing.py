"""Uploading, sending and downloading, on the shared server."""

import random
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import pytest

from testkit.client import raw_connection, raw_head
from testkit.waiting import eventually
from tests.agents.kit import Machine
from tests.files.kit import share, stored_ids
from tests.files.pictures import opened, picture
from tests.support.tables import count_rows
from tests.support.team import Team, message_in, path_of, refusal

NOT_FOUND = (404, "not_found")


def try_send(person, scope_id, *file_ids, **more):
    return person.request("POST", f"/scopes/{scope_id}/messages", {"fileIds": file_ids, **more})


def test_a_message_carries_its_files_everywhere(alice, bob, room):
    cursor = bob.sync_cursor()
    first = alice.try_upload(room, b"%PDF", "plan.pdf").json()
    assert first == {
        "fileId": first["fileId"],
        "name": "plan.pdf",
        "size": 4,
        "contentType": "application/pdf",
        "image": None,
    }
    empty = alice.try_upload(room, b"", "empty").json()
    with bob.follow() as device:
        message = alice.send(room, "two", fileIds=[empty["fileId"], first["fileId"]])
        assert message["files"] == [empty, first]
        assert message_in(device.until_message(message)[-1]) == message
    assert bob.history(room) == bob.snapshot()["messages"][room] == [message]
    assert bob.sync(cursor)["scopes"][0]["messages"] == [message]
    assert alice.patch(path_of(message), body="edited")["message"]["files"] == [empty, first]
    assert [bob.download(f["fileId"]).content for f in message["files"]] == [b"", b"%PDF"]


def test_who_may_upload_and_download(team, alice):
    public, private = alice.channel(visibility="public"), alice.channel()
    guest, invited = team.add(role="guest"), team.add(role="guest")
    alice.patch(f"/scopes/{private}", addMemberIds=[invited.id])
    files = [share(alice, scope_id, picture())[1] for scope_id in (public, private)]
    unsent = alice.upload(private, picture())
    for person, downloads, uploads in [
        (alice, [200, 200, 200], [201, 201]),
        (team.owner, [200, 404, 404], [403, 404]),
        (team.add(role="admin"), [200, 404, 404], [403, 404]),
        (team.add(), [200, 404, 404], [403, 404]),
        (guest, [404, 404, 404], [404, 404]),
        (invited, [404, 200, 404], [404, 201]),
        (Team(team.server).owner, [404, 404, 404], [404, 404]),
    ]:
        for ending in ("", "/thumbnail"):
            got = [person.download(file_id + ending) for file_id in (*files, unsent)]
            assert [answer.status_code for answer in got] == downloads
            missing = person.download("fil_none" + ending).text
            assert all(answer.is_success or answer.text == missing for answer in got)
        assert [person.try_upload(s).status_code for s in (public, private)] == uploads
        if person is not alice:
            assert refusal(person.request("DELETE", f"/files/{unsent}")) == NOT_FOUND


def test_access_is_checked_at_each_download(team, alice, bob, room):
    root = alice.send(room, "root")
    thread_id = alice.reply(root, "first")["scopeId"]
    by_parent, by_thread = bob.upload(room), bob.upload(thread_id)
    bob.reply(root, "", fileIds=[by_parent, by_thread])
    alice.delete(path_of(root))
    assert all(p.download(f).is_success for p in (alice, bob) for f in (by_parent, by_thread))
    alice.patch(f"/scopes/{room}", removeMemberIds=[bob.id])
    assert refusal(bob.download(by_thread)) == refusal(bob.download(by_parent)) == NOT_FOUND
    alice.patch(f"/scopes/{room}", archived=True)
    assert alice.download(by_thread).is_success
    assert refusal(alice.try_upload(room)) == (409, "scope_archived")
    team.owner.delete(f"/members/{alice.id}")
    assert refusal(alice.download(by_thread)) == NOT_FOUND


def test_a_file_is_sent_once_by_its_uploader_where_it_was_uploaded(alice, bob, room):
    file_id, other = alice.upload(room), alice.upload(room)
    root = alice.send(room, "root")
    assert refusal(try_send(bob, room, file_id)) == NOT_FOUND
    assert refusal(try_send(alice, room, file_id, "fil_none")) == NOT_FOUND
    assert (
        refusal(bob.request("POST", path_of(root) + "/thread", {"fileIds": [file_id]})) == NOT_FOUND
    )
    assert try_send(alice, alice.dm(bob), file_id).status_code == 400
    assert try_send(alice, room, file_id, file_id).status_code == 400
    assert try_send(alice, room, *map(str, range(11))).status_code == 400
    assert alice.history(room) == [root]

    answers = [try_send(alice, room, file_id, clientMessageId="k") for _ in range(2)]
    assert [answer.status_code for answer in answers] == [201, 200]
    assert answers[0].json()["message"] == answers[1].json()["message"]
    assert refusal(try_send(alice, room, other, clientMessageId="k"))[1] == "idempotency_conflict"
    assert refusal(try_send(alice, room, file_id)) == (409, "file_sent")
    assert refusal(alice.request("DELETE", f"/files/{file_id}")) == (409, "file_sent")


def test_of_sends_and_a_discard_that_race_for_a_file_one_wins(alice, room):
    for _ in range(5):
        file_id = alice.upload(room)
        with ThreadPoolExecutor(5) as threads:
            calls = [threads.submit(try_send, alice, room, file_id) for _ in range(4)]
            calls.insert(0, threads.submit(alice.request, "DELETE", f"/files/{file_id}"))
        won = [call.result().is_success for call in calls]
        assert sum(won) == 1 and alice.download(file_id).is_success != won[0]


def test_a_streamed_answer_keeps_its_files(alice, room):
    message = alice.send(room, "", streaming=True, fileIds=[alice.upload(room)])
    assert (
        alice.post(path_of(message) + "/finish", body="x")["message"]["files"] == message["files"]
    )


def test_deleting_frees_the_bytes_and_the_name(server, alice, bob, room):
    (message, file_id), (_, kept) = share(alice, room, picture(), "secret.png"), share(alice, room)
    discarded = alice.upload(room)
    assert stored_ids(server) >= {file_id, kept, discarded}
    assert alice.delete(path_of(message))["message"]["files"] == []
    alice.delete(f"/files/{discarded}")
    assert refusal(bob.download(file_id)) == refusal(try_send(alice, room, file_id)) == NOT_FOUND
    eventually(lambda: count_rows(server.database_url, "files", scope_id=room) == 1)
    assert stored_ids(server) & {file_id, kept, discarded} == {kept}
    assert (
        count_rows(server.database_url, "scope_messages", scope_id=room, **{"(extras IS NULL)": 1})
        == 1
    )


def test_an_upload_that_is_cut_off_leaves_nothing(server, alice, room):
    incoming, path = server.data_dir / "files/incoming", f"{alice.base}/scopes/{room}/files?name=a"
    with raw_connection(server.port) as connection:
        connection.sendall(raw_head("POST", path, alice.token, Content_Length=1000) + b"half")
        eventually(lambda: list(incoming.glob("*")))
    eventually(lambda: not list(incoming.glob("*")))
    assert count_rows(server.database_url, "files", scope_id=room) == 0


def test_ranges(alice, room):
    content = random.Random(1).randbytes(size := 600_000)
    _, file_id = share(alice, room, content)
    etag = alice.download(file_id).headers["etag"]
    for asked, start, stop in [
        ("0-0", 0, 1),
        ("10-300000", 10, 300_001),
        ("599999-", 599_999, size),
        ("-5", size - 5, size),
        ("-9999999", 0, size),
        ("5-9999999999999999999", 5, size),
    ]:
        got = alice.download(file_id, **{"Range": f"bytes={asked}", "If-Range": etag})
        assert (got.status_code, got.content) == (206, content[start:stop])
        assert got.headers["content-range"] == f"bytes {start}-{stop - 1}/{size}"
    for outside in ("600000-", "-0", "9999999999999999999-"):
        got = alice.download(file_id, Range=f"bytes={outside}")
        assert (got.status_code, got.headers["content-range"]) == (416, f"bytes */{size}")
    ignored = [{"Range": text} for text in ("bytes=5-1", "bytes=-", "bytes=0-1,5-6", "lines=1-2")]
    for headers in [*ignored, {"Range": "bytes=0-1", "If-Range": '"other"'}]:
        got = alice.download(file_id, **headers)
        assert (got.status_code, got.content) == (200, content)


def test_only_a_sound_image_is_inline_whatever_it_is_called(alice, room):
    page = b"<script>alert(1)</script>"
    for content, name, declared, label in [
        (page, "a.html", "Text/HTML; charset=utf-8", "text/html"),
        (b"<svg>" + page + b"</svg>", "a.SVG", "application/octet-stream", "image/svg+xml"),
        (b"GIF89a" + page, "a.gif", "image/gif", "image/gif"),
        (page, "a", "nonsense", "application/octet-stream"),
    ]:
        file = alice.try_upload(room, content, name, headers={"Content-Type": declared}).json()
        assert (file["contentType"], file["image"]) == (label, None)
        headers = alice.download(file["fileId"]).headers
        assert headers["content-type"] == "application/octet-stream"
        assert headers["content-disposition"].startswith("attachment;")
        assert headers["x-content-type-options"] == "nosniff"
        assert "sandbox" in headers["content-security-policy"]
        assert headers["cache-control"] == "no-store"
        assert refusal(alice.download(file["fileId"] + "/thumbnail")) == NOT_FOUND
    content = picture("JPEG", (1440, 900))
    file = alice.try_upload(room, content, "a.html", headers={"Content-Type": "text/html"}).json()
    assert (file["contentType"], file["image"]) == ("image/jpeg", {"width": 1440, "height": 900})
    got = alice.download(file["fileId"])
    assert (got.content, got.headers["content-type"]) == (content, "image/jpeg")
    assert got.headers["content-disposition"].startswith("inline;")
    assert opened(alice.download(file["fileId"] + "/thumbnail").content).size == (720, 450)


def test_a_small_file_of_too_many_pixels_is_only_a_file(alice, room):
    bomb = picture("PNG", (8_000, 8_000), "1", 0)
    assert len(bomb) < 20_000 and alice.try_upload(room, bomb, "a.png").json()["image"] is None


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../etc/passwd", "passwd"),
        ("C:\\Users\\me\\ plan.pdf ", "plan.pdf"),
        ('re\u0301sume\u0301 "季度"; 100% 😀.txt', 'résumé "季度"; 100% 😀.txt'),
        ("photo\u202egnp.exe", "photognp.exe"),
        ("😀" * 255, "😀" * 255),
    ],
    ids=range(5),
)
def test_a_name_stays_text(alice, room, given, kept):
    file = alice.try_upload(room, name=given).json()
    disposition = alice.download(file["fileId"]).headers["content-disposition"]
    assert file["name"] == kept == unquote(disposition.partition("UTF-8''")[2])
    assert disposition.isascii() and (disposition.count('"'), disposition.count(";")) == (2, 2)


def test_bad_uploads_name_their_cause(alice, room):
    for name in ("", " ", "..", "folder/", "a\r\nSet-Cookie: x", "x" * 256):
        refused = alice.try_upload(room, name=name)
        assert refused.status_code == 400 and "`name`" in refused.text
    form = alice.try_upload(room, None, files={"file": b"x"})
    assert form.status_code == 400 and "multipart" in form.text


def test_an_agent_reads_and_attaches(team, alice):
    machine = Machine(team.owner)
    agent = machine.agent()
    room = alice.dm(agent)
    with machine.daemon() as daemon:
        share(alice, room, b"question")
        [file] = daemon.frame()["message"]["files"]
    assert agent.download(file["fileId"]).content == b"question"
    answer = agent.post("/agent-runtime/send", scopeId=room, fileIds=[agent.upload(room, b"42")])
    assert alice.download(answer["message"]["files"][0]["fileId"]).content == b"42"
