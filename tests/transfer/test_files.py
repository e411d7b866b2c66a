"""Backup, restore, the move and the check, with files."""

import gzip
import random
import shutil
from contextlib import closing

import pytest
from typer.testing import CliRunner

from agentteam.blobs.address import open_backend
from agentteam.blobs.backend import put
from agentteam.cli import cli
from agentteam.storage import DatabaseAddress
from agentteam.storage.whole_database import WholeDatabase
from agentteam.transfer.stored_files import binding_of
from agentteam.transfer.tools import loading
from testkit.databases import throwaway_database
from tests.files.kit import share, stored_ids
from tests.files.pictures import picture
from tests.support.tables import count_rows, sweep
from tests.support.team import Team, path_of

CONTENTS = [random.Random(1).randbytes(700_000), b"", b"\n-- end of blob\n", picture()]


@pytest.fixture
def other_database(database_server_url):
    with throwaway_database(database_server_url) as url:
        yield url


@pytest.fixture
def site(start_server, tmp_path):
    """Its store is the one that commands use by default."""
    server = start_server(data_dir=tmp_path / "data")
    server.owner = Team(server).owner
    server.room = server.owner.channel()
    server.shared = [share(server.owner, server.room, content) for content in CONTENTS]
    return server


def connected(url):
    return closing(DatabaseAddress.parse(url).connect())


def assert_whole(site, server):
    owner = site.owner.on(server)
    assert [owner.download(file_id).content for _, file_id in site.shared] == CONTENTS
    assert owner.download(site.shared[-1][1] + "/thumbnail").is_success
    assert owner.download(share(owner, site.room, b"new")[1]).content == b"new"


def test_a_backup_restores_files_into_either_kind_of_store(
    site,
    other_database,
    files_url,
    start_server,
    agentteam,
    refusal,
    tmp_path,
    monkeypatch,
):
    with connected(site.database_url) as connection:
        key = binding_of(WholeDatabase(connection)).key("pictures/pic_1")
    put(open_backend(None, site.data_dir), key, b"a face")
    backup = tmp_path / "chat.sql.gz"
    assert "Files in messages: 4" in agentteam(site.database_url, "backup", backup)
    assert "would delete each other's" in refusal(other_database, "restore", backup)

    monkeypatch.setenv("AGENTTEAM_FILES_URL", files_url)
    assert "--no-files" in refusal(site.database_url, "backup", tmp_path / "wrong.sql.gz")
    assert "lacks" not in agentteam(other_database, "restore", backup)
    assert b"".join(open_backend(files_url, tmp_path).read(key)) == b"a face"
    assert_whole(site, start_server(other_database, files_url=files_url))


def test_going_back_and_losing_the_store(
    site, other_database, is_tidb, agentteam, refusal, tmp_path
):
    url, owner, (deleted, deleted_id) = site.database_url, site.owner, site.shared[0]
    backup, small = tmp_path / "chat.sql.gz", tmp_path / "small.sql.gz"
    agentteam(url, "backup", backup)
    agentteam(url, "backup", small, "--no-files")
    assert small.stat().st_size < 100_000 < backup.stat().st_size
    with loading(DatabaseAddress.parse(other_database), is_tidb=is_tidb) as plain_mysql:
        plain_mysql.write(gzip.decompress(backup.read_bytes()))
    assert count_rows(other_database, "files") == 4

    with connected(url) as backing_up:
        assert WholeDatabase(backing_up).q.file_freeing_pause(seconds=1)
        owner.delete(path_of(deleted))
        sweep(site)
        assert deleted_id in stored_ids(site) and owner.download(deleted_id).status_code == 404
    _, later_id = share(owner, site.room)
    sweep(site)
    site.stop()
    assert "lacks 1 of them" in agentteam(url, "restore", small, "--replace")
    assert "does not know: 1" in agentteam(url, "restore", backup, "--replace")
    assert later_id in stored_ids(site)
    agentteam(url, "files", "check", "--prune")
    assert stored_ids(site) == {file_id for _, file_id in site.shared}
    assert_whole(site, site.start())

    shutil.rmtree(site.data_dir / "files")
    assert owner.try_upload(site.room).status_code == 503
    assert "--adopt" in refusal(url, "files", "check")
    assert f"Missing: {deleted_id}" in agentteam(url, "files", "check", "--adopt")
    assert owner.download(deleted_id).status_code == 404 and owner.upload(site.room)
    variables = {"AGENTTEAM_DATABASE_URL": url, "AGENTTEAM_DATA_DIR": str(site.data_dir)}
    assert CliRunner().invoke(cli, ["files", "check"], env=variables).exit_code == 1


def test_a_move_takes_the_files_along(
    site,
    other_database,
    files_url,
    start_server,
    agentteam,
    refusal,
    monkeypatch,
):
    monkeypatch.setenv("AGENTTEAM_TARGET_FILES_URL", files_url)
    site.stop()
    assert "Copied 5 files" in agentteam(site.database_url, "move")
    printed = agentteam(site.database_url, "move", target=other_database)
    assert "Copied 5 files" in printed and " rows " in printed
    assert_whole(site, start_server(other_database, files_url=files_url))
