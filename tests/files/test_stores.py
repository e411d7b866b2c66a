"""Servers of their own: limits, memory, expiry, and which store is whose."""

import hashlib
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse
from pathlib import Path

import psutil

from testkit.client import raw_answer, raw_connection, raw_head
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.files.kit import share, stored_ids
from tests.files.pictures import opened, picture
from tests.support.tables import count_rows, sweep, wait_for_backfills
from tests.support.team import Team, path_of, refusal

MISMATCH = (503, "file_store_mismatch")
MB = 1_000_000


def test_a_large_file_passes_in_little_memory_and_is_freed(start_server, files_url):
    server = start_server(files_url=files_url, max_file_bytes=80 * MB, unsent_file_seconds=0)
    owner = Team(server).owner
    room = owner.channel()
    photo, photo_id = share(owner, room, picture())
    assert opened(owner.download(photo_id + "/thumbnail").content).size == (300, 200)
    piece, process = random.Random(1).randbytes(MB), psutil.Process(server.pid)
    sizes = [process.memory_info().rss]

    def pieces(count):
        for _ in range(count):
            sizes.append(process.memory_info().rss)
            yield piece

    message, file_id = share(owner, room, pieces(80))
    got = owner.download(file_id)
    assert hashlib.md5(got.content).digest() == hashlib.md5(piece * 80).digest()
    assert owner.download(file_id, Range=f"bytes={79 * MB}-").content == piece
    assert max(*sizes, process.memory_info().rss) - sizes[0] < 40 * MB
    for headers in ({}, {"Content-Length": str(81 * MB)}):
        refused = owner.try_upload(room, pieces(81), headers=headers)
        assert refusal(refused) == (413, "too_large") and "80,000,000" in refused.text

    unsent = owner.upload(room, picture())
    assert stored_ids(server) == {photo_id, file_id, unsent}
    sweep(server)
    assert stored_ids(server) == {photo_id, file_id}
    assert (
        owner.request("POST", f"/scopes/{room}/messages", {"fileIds": [unsent]}).status_code == 404
    )
    for sent in (message, photo):
        owner.delete(path_of(sent))
    eventually(lambda: count_rows(server.database_url, "files") == 0)
    assert stored_ids(server) == set()


def test_a_transfer_may_outlast_the_deadline_while_it_moves(start_server):
    server = start_server(request_seconds=1)
    owner = Team(server).owner
    path, piece = f"{owner.base}/scopes/{owner.channel()}/files?name=a", bytes(100_000)
    head = raw_head("POST", path, owner.token, Content_Length=40 * len(piece))
    with raw_connection(server.port) as moving, raw_connection(server.port) as stalled:
        stalled.sendall(head + piece)
        moving.sendall(head)
        for _ in range(40):
            moving.sendall(piece)
            time.sleep(0.05)
        (status, file), (stalled_status, _) = raw_answer(moving), raw_answer(stalled)
        assert (status, stalled_status) == (201, 408)
    with raw_connection(server.port, narrow=True) as reading:
        reading.sendall(raw_head("GET", f"{owner.base}/files/{file['fileId']}", owner.token))
        response = HTTPResponse(reading)
        response.begin()
        for _ in range(40):
            assert response.read(len(piece)) == piece
            time.sleep(0.05)


def test_a_server_with_another_folder_or_a_copy_refuses(start_server, database_url, tmp_path):
    first, second = (start_server(database_url, files_url=tmp_path / name) for name in "ab")
    here = Team(first).owner
    there, room = here.on(second), here.channel()
    with ThreadPoolExecutor(2) as threads:  # Of two first uploads, one decides whose store it is.
        uploads = list(threads.map(lambda person: person.try_upload(room), (here, there)))
    assert sorted(upload.status_code for upload in uploads) == [201, 503]
    if uploads[1].is_success:
        first, second, here, there = second, first, there, here
    right, wrong = (Path(server.env["AGENTTEAM_FILES_URL"]) for server in (first, second))
    message, file_id = share(here, room)
    assert refusal(there.try_upload(room)) == refusal(there.download(file_id)) == MISMATCH
    assert "AGENTTEAM_FILES_URL" in there.try_upload(room).text
    assert "file_store_mismatch" in second.log_text()
    there.send(room, "all else works")

    shutil.copytree(right, wrong, dirs_exist_ok=True)
    assert there.download(file_id).is_success
    _, in_the_copy = share(there, room)
    assert refusal(here.try_upload(room)) == refusal(here.download(in_the_copy)) == MISMATCH

    shutil.rmtree(right)
    right.symlink_to(wrong)
    assert there.download(share(here, room)[1]).is_success and here.download(in_the_copy).is_success

    # As a server from before files would delete it.
    wait_for_backfills(database_url)
    run_sql(
        database_url, "UPDATE scope_messages SET body = NULL WHERE id = %s", [message["messageId"]]
    )
    assert here.download(file_id).status_code == 404
    run_sql(database_url, "INSERT INTO servers VALUES ('srv_older', 1, 0, TRUE, 1)")
    eventually(lambda: sweep(first) or file_id not in stored_ids(first))
    assert len(stored_ids(first)) == 3


def test_a_store_that_fails_is_a_503_and_chat_goes_on(start_server, tmp_path):
    (tmp_path / "file").touch()
    server = start_server(files_url=tmp_path / "file/folder")
    owner = Team(server).owner
    room = owner.channel()
    assert refusal(owner.try_upload(room)) == (503, "file_store_failed")
    assert str(tmp_path / "file") in server.log_text()
    owner.send(room, "hello")
