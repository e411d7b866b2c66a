import gzip
import itertools
import threading
from contextlib import closing

import pytest

from agentteam.local_mysql import private_mysql
from agentteam.storage import DatabaseAddress, DatabaseError, migrate
from agentteam.transfer.tools import dumping, loading
from testkit.databases import run_sql, throwaway_database
from testkit.server import ServerProcess
from tests.support import team as kit
from tests.support.team import Person, Team, bodies
from tests.transfer.contents import AWKWARD, chat_awkwardly, contents, store_every_byte, user_names


def refusal_of(device):
    with device:
        frame = device.frame()
        if frame["kind"] == "hello":
            frame = device.frame()
        return frame["kind"], frame.get("reason")


def test_clients_ahead_of_a_restored_database_must_load_a_snapshot(
    start_server, agentteam, refusal, tmp_path
):
    server, file = start_server(), tmp_path / "chat.sql.gz"
    url, team = server.database_url, Team(server)
    alice, bob = team.owner, team.add("bob")
    room = alice.channel(bob)
    chat_awkwardly(alice, bob, room)
    with bob.follow(client_id="laptop") as laptop:
        laptop.ack(laptop.until_message(alice.send(room, "kept"))[-1])
    kept = alice.history(room)
    agentteam(url, "backup", file)
    assert file.stat().st_mode & 0o777 == 0o600

    with bob.follow(laptop.cursor, client_id="laptop") as laptop:
        lost_event = laptop.until_message(alice.send(room, "lost"))[-1]
    lost_sync = bob.sync_cursor()
    assert "stop every server" in refusal(url, "restore", file, "--replace")

    def pass_the_lost_position():
        assert alice.history(room) == kept
        with bob.follow() as phone:
            for number in range(5):
                newest = phone.until_message(alice.send(room, f"new {number}"))[-1]
        assert newest["eventSeq"] > lost_event["eventSeq"]
        assert refusal_of(bob.device(laptop.cursor)) == ("snapshot.required", "cursor_invalid")
        answer = bob.request("GET", "/api/v1/messages/sync", cursor=lost_sync)
        assert kit.refusal(answer) == (410, "cursor_expired")

    # By other means, and with no new history: the nonce in each cursor is enough.
    server.stop()
    for table in contents(url):
        run_sql(url, f"DROP TABLE {table}")
    with loading(DatabaseAddress.parse(url), is_tidb=False) as sql:
        sql.write(gzip.decompress(file.read_bytes()))
    server.start()
    assert bob.snapshot()["cursorGeneration"] == laptop.hello["cursorGeneration"]
    pass_the_lost_position()

    server.stop()
    agentteam(url, "restore", file, "--replace")
    server.start()
    pass_the_lost_position()
    # Neither a checkpoint nor a `resume` frame has a nonce.
    assert refusal_of(bob.device(client_id="laptop")) == ("snapshot.required", "no_cursor")
    with bob.follow() as tablet:
        generation = laptop.hello["cursorGeneration"]
        tablet.send("resume", afterEventSeq=lost_event["eventSeq"], cursorGeneration=generation)
        assert tablet.frame()["kind"] == "snapshot.required"
    with bob.follow(client_id="laptop") as laptop:
        frames = laptop.until_message(alice.send(room, "onwards"))
        laptop.ack(frames[-1])
    assert bodies(frames) == ["onwards"]
    assert [message["body"] for message in bob.history(room)[: len(AWKWARD)]] == AWKWARD


def test_a_restore_brings_back_every_row_but_the_history(
    small_database, database_server_url, agentteam, refusal, tmp_path
):
    file = tmp_path / "-a b;团.gz"
    store_every_byte(small_database)
    agentteam(small_database, "new-history")
    agentteam(small_database, "backup", file)
    assert "never overwrites" in refusal(small_database, "backup", file)
    assert "--replace" in refusal(small_database, "restore", file)
    with throwaway_database(database_server_url) as copy:
        run_sql(copy, f"DROP DATABASE {DatabaseAddress.parse(copy).database}")
        agentteam(copy, "restore", file)
        restored = contents(copy)
    original = contents(small_database)
    history = original.pop("server_secrets")
    assert restored.pop("server_secrets") != history
    assert restored == original

    agentteam(small_database, "new-history")
    assert contents(small_database)["server_secrets"] != history


def test_a_dump_is_of_one_moment(small_database):
    address, finished = DatabaseAddress.parse(small_database), threading.Event()

    def write_pairs():
        with closing(address.connect()) as connection, connection.cursor() as cursor:
            for number in itertools.takewhile(lambda _: not finished.wait(0.002), range(50_000)):
                connection.begin()
                cursor.execute(
                    "INSERT INTO auth_tokens (id, digest, owner_id, created_at) "
                    f"VALUES ('first_{number}', '', '', 0)"
                )
                cursor.execute(f"INSERT INTO workspaces VALUES ('last_{number}', '', 1, 0)")
                connection.commit()

    writer = threading.Thread(target=write_pairs)
    writer.start()
    try:
        while not run_sql(small_database, "SELECT id FROM workspaces LIMIT 1"):
            assert writer.is_alive()
        with dumping(address) as sql:
            dump = sql.read()
    finally:
        finished.set()
        writer.join()
    assert 0 < dump.count(b"('first_") == dump.count(b"('last_")


def test_a_bad_file_changes_nothing(small_database, is_tidb, agentteam, refusal, tmp_path):
    good, bad = tmp_path / "good.gz", tmp_path / "bad.gz"
    agentteam(small_database, "backup", good)
    packed = good.read_bytes()
    sql, middle = gzip.decompress(packed), len(packed) // 2

    def with_migration(version):
        return gzip.compress(sql.replace(b'"migrations":[', b'"migrations":[%d,' % version, 1))

    for content, cause in [
        (b"", "not a file that"),
        (sql, "not a file that"),
        (gzip.compress(b"DROP TABLE users;\n"), "not a file that"),
        (packed[:20], "damaged"),
        (packed[:middle], "damaged"),
        (packed[:-8] + bytes(8), "damaged"),
        (gzip.compress(sql[:-200]), "damaged"),
        (with_migration(9_999), "upgrade"),
        *([] if is_tidb else [(with_migration(10_001), "only TiDB can hold")]),
    ]:
        bad.write_bytes(content)
        assert cause in refusal(small_database, "restore", bad, "--replace")
    assert "cannot read" in refusal(small_database, "restore", tmp_path / "absent", "--replace")
    assert "cannot write" in refusal(small_database, "backup", tmp_path / "absent" / "x.gz")
    assert user_names(small_database) == ["first 😀"]


def test_no_server_starts_on_half_a_restore(small_database, agentteam, refusal, tmp_path):
    good, bad = tmp_path / "good.gz", tmp_path / "bad.gz"
    agentteam(small_database, "backup", good)
    sql = gzip.decompress(good.read_bytes())
    broken = sql.replace(b"INSERT INTO `users`", b"INSERT INTO `absent`")
    bad.write_bytes(gzip.compress(broken + b"SELECT 1;\n" * 100_000 + sql[-60:].lstrip()))
    assert "absent" in refusal(small_database, "restore", bad, "--replace")
    with pytest.raises(DatabaseError, match="has not finished"):
        migrate(DatabaseAddress.parse(small_database))
    assert "has not finished" in refusal(small_database, "backup", tmp_path / "half.gz")

    agentteam(small_database, "restore", good)
    assert migrate(DatabaseAddress.parse(small_database)) == []
    assert user_names(small_database) == ["first 😀"]


def test_the_tables_of_another_program_are_left_alone(
    small_database, database_server_url, agentteam, refusal, tmp_path
):
    file = tmp_path / "chat.gz"
    agentteam(small_database, "backup", file)
    with throwaway_database(database_server_url) as other:
        run_sql(other, "CREATE TABLE invoices (id INT PRIMARY KEY)")
        assert "not AgentTeam IM's" in refusal(other, "restore", file, "--replace")
        assert "no AgentTeam IM data" in refusal(other, "backup", tmp_path / "other.gz")
        assert "no AgentTeam IM data" in refusal(other, "new-history")
        assert list(contents(other)) == ["invoices"]
    assert [path.name for path in tmp_path.iterdir()] == ["chat.gz"]


@pytest.mark.private_mysql
def test_the_private_mysql_is_backed_up_restored_and_moved(
    agentteam, refusal, database_url, tmp_path
):
    file = tmp_path / "chat.sql.gz"
    with private_mysql(tmp_path / "data"):  # or each command would start and stop it
        with ServerProcess(tmp_path, None) as server:
            Person.new_user(server, "kept 😀")
            agentteam(None, "backup", file)
            Person.new_user(server, "lost")
            assert "stop it first" in refusal(None, "restore", file, "--replace")
            assert "stop it first" in refusal(None, "move", target=database_url)
        agentteam(None, "restore", file, "--replace")
        agentteam(None, "move", target=database_url)
    assert user_names(database_url) == ["kept 😀"]
