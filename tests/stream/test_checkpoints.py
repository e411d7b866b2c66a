import pytest

from agentteam.im.stream.close_codes import CloseCode
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.api.helpers import log_edits, send_many, so_far
from tests.support.team import bodies, message_in, path_of, refusal


def stored_ack(person, client_id):
    query = "SELECT acked_event_seq FROM im_stream_cursors WHERE member_id = %s AND client_id = %s"
    found = run_sql(person.server.database_url, query, [person.id, client_id])
    return found[0][0] if found else None


def starts_at(person, client_id, cursor=None):
    with person.device(cursor, client_id) as device:
        return device.frame()["resumeFrom"]


def reason_for_snapshot(device):
    with device:
        frame = device.frame()
        assert frame["kind"] == "snapshot.required"
        assert device.close_code() == CloseCode.SNAPSHOT_REQUIRED
    return frame["reason"]


def three_events(sender, room, device):
    return device.until_message([sender.send(room, body) for body in "abc"][-1])


def test_each_device_resumes_from_its_own_ack(alice, bob, room):
    with bob.follow(client_id="phone") as phone, bob.follow(client_id="Phone") as other:
        a, b, _ = three_events(alice, room, phone)
        other.until(lambda frame: frame["eventSeq"] == b["eventSeq"])
        phone.ack(a)
        eventually(lambda: stored_ack(bob, "phone") == a["eventSeq"])
        other.ack(b)
    for client_id, acked, rest in (("phone", a, ["b", "c"]), ("Phone", b, ["c"])):
        with bob.device(client_id=client_id) as device:
            assert device.frame()["resumeFrom"] == acked["eventSeq"]
            assert bodies(so_far(bob, device)) == rest
    assert reason_for_snapshot(alice.device(client_id="phone")) == "no_cursor"
    assert bob.has_unread(), "an ack is not a read"


def test_a_refused_ack_leaves_the_socket_open_and_the_checkpoint_alone(alice, bob, room):
    with bob.follow(client_id="phone") as device:
        a, b, c = three_events(alice, room, device)
        device.ack(b)
        device.send(
            "ack",
            ackedEventSeq=b["eventSeq"],
            clientId="phone",
            cursorGeneration=device.hello["cursorGeneration"],
        )
        device.ack(a)
        device.send("ack", ackedEventSeq=c["eventSeq"] + 1)
        device.send("ack", ackedEventSeq=c["eventSeq"], clientId="laptop")
        codes = [device.frame()["code"] for _ in range(3)]
        assert codes == ["ack_regressed", "ack_ahead", "client_mismatch"]
        assert device.until_message(alice.send(room, "still open"))
    assert starts_at(bob, "phone") == b["eventSeq"]
    assert stored_ack(bob, "laptop") is None


def test_a_url_cursor_beats_the_checkpoint_but_does_not_move_it(alice, bob, room):
    with bob.follow(client_id="phone") as device:
        a, b, c = three_events(alice, room, device)
        device.ack(b)
    assert starts_at(bob, "phone", c["cursor"]) == c["eventSeq"]
    with bob.follow(a["cursor"], client_id="phone") as device:
        assert [device.frame(), device.frame()] == [b, c]
        device.ack(a)
        assert device.frame()["code"] == "ack_regressed"
    assert starts_at(bob, "phone") == b["eventSeq"]


def test_resume_rewinds_a_connection(alice, bob, room):
    with bob.follow() as device:
        a, b, c = three_events(alice, room, device)
        device.ack(c)
        device.send("resume", afterEventSeq=a["eventSeq"], clientId=device.client_id)
        assert [device.frame(), device.frame()] == [b, c]
        assert bodies(device.until_message(alice.send(room, "live again"))) == ["live again"]


@pytest.mark.parametrize(
    "fields", [{"afterEventSeq": 10**6}, {"afterEventSeq": 0, "cursorGeneration": "gen_other"}]
)
def test_resume_to_a_place_that_the_stream_never_had(bob, fields):
    device = bob.follow()
    device.send("resume", **fields)
    assert reason_for_snapshot(device) == "cursor_invalid"


def test_a_cursor_that_this_stream_never_gave_out(alice, bob, room):
    prefix, generation, seq, nonce = bob.snapshot()["streamCursor"].split("_")
    for cursor in (
        "nonsense",
        alice.snapshot()["streamCursor"],
        bob.sync_cursor(),
        # What a client holds after the database was restored from a backup.
        f"{prefix}_{generation}_{int(seq) + 1}_{nonce}",
        f"{prefix}_{generation}_{seq}_{int(nonce, 16) ^ 1:x}",
        f"{prefix}_{generation}_{int(seq) - 1}_{int(nonce, 16) ^ 1:x}",
    ):
        assert reason_for_snapshot(bob.device(cursor)) == "cursor_invalid"


def test_a_backlog_of_ten_thousand_is_replayed_and_no_more(alice, bob, room):
    before = bob.snapshot()["streamCursor"]
    alice.send(room, "one too many")
    after = bob.snapshot()["streamCursor"]
    send_many(alice, room, 10_000)
    assert reason_for_snapshot(bob.device(before)) == "backlog_too_large"
    with bob.follow(after, batch=True) as device:
        assert [device.frame()["entitySeq"] for _ in range(10_000)] == list(range(2, 10_002))


def test_repeated_edits_count_once_towards_that_limit(alice, bob, room):
    first, second = alice.send(room, "first"), alice.send(room, "second")
    cursor = bob.snapshot()["streamCursor"]
    for message in (first, second):
        log_edits(alice, message, 6_000)
        alice.patch(path_of(message), body="final")
        bob.snapshot()
    with bob.follow(cursor) as device:
        assert [message_in(device.frame())["seq"] for _ in "12"] == [first["seq"], second["seq"]]
    log_edits(alice, first, 9_998, kind="reacted")
    bob.snapshot()
    bob.follow(cursor).close()
    alice.send(room, "one too many")
    assert reason_for_snapshot(bob.device(cursor)) == "backlog_too_large"


@pytest.mark.parametrize(
    ("template", "source"),
    [
        ("workspace-im:v1:{workspace}:{user}:tab-1", None),
        ("workspace-im:v1:{workspace}:{user}:tab-1", "desktop"),
        ("workspace-im:v1:{workspace}:{user}:tab-1", "miniapp"),
        ("miniapp:install-1:{workspace}", "miniapp"),
    ],
)
def test_a_snapshot_advances_its_clients_checkpoint_on_request(alice, bob, room, template, source):
    client_id = template.format(workspace=bob.workspace_id, user=bob.user_id)
    old = bob.snapshot(clientId=client_id, source=source)
    assert stored_ack(bob, client_id) is None
    alice.send(room, "in the next snapshot")
    fence = bob.snapshot(clientId=client_id, source=source, advanceStreamCursor=True)
    assert stored_ack(bob, client_id) == fence["snapshotEventSeq"] > old["snapshotEventSeq"]
    assert starts_at(bob, client_id) == fence["snapshotEventSeq"]
    assert starts_at(bob, "another", old["streamCursor"]) == old["snapshotEventSeq"]
    with bob.follow(old["streamCursor"], client_id=client_id) as device:
        device.send("resume", afterEventSeq=0)
        assert device.hello["resumeFrom"] == fence["snapshotEventSeq"]
        assert so_far(bob, device) == []


def test_no_other_client_id_may_be_advanced(alice, bob):
    workspace, user, elsewhere = bob.workspace_id, bob.user_id, "wsp_" + "0" * 20
    for client_id, source in [
        (None, None),
        ("laptop", None),
        ("laptop", "miniapp"),
        (f"workspace-im:v1:{workspace}:{alice.user_id}:tab", None),
        (f"workspace-im:v1:{elsewhere}:{user}:tab", None),
        (f"workspace-im:v2:{workspace}:{user}:tab", None),
        (f"workspace-im:v1:{workspace}:{user}:", None),
        (f"miniapp:install:{workspace}", None),
        (f"miniapp:install:{workspace}", "web"),
        (f"miniapp:install:{elsewhere}", "miniapp"),
        (f"miniapp::{workspace}", "miniapp"),
    ]:
        answer = bob.request(
            "GET", "/snapshot", clientId=client_id, source=source, advanceStreamCursor=True
        )
        assert refusal(answer) == (403, "client_id_mismatch"), client_id
        assert stored_ack(bob, client_id) is None
