"""Each error of TiDB, TiKV and MySQL, at a statement and at COMMIT: what the client is told, and
what is stored. Only 1105 and its like are told apart by their text."""

import secrets
from math import inf

import pytest

from testkit.client import request
from testkit.databases import run_sql
from tests.support.tables import count_rows
from tests.support.team import Team, refusal

NOT_DONE = [
    *(1205, 1213, 1412, 1637, 3101, 3572, 8002, 8005, 8022, 8027, 8028, 8120, 8229, 8252),
    *(9003, 9006, 9007, 9008, 9011, 9013),
    (1105, "tikv aborts txn: Error(Txn(Error(Mvcc(Error(PessimisticLockNotFound { key: [] })))))"),
    (1105, "pessimistic lock retry limit reached"),
    (1105, "commit TS 453811 is too large"),
    (1105, "txn 453811 not found"),
    (1105, "session 7 txn takes too much time, txnStartTS: 1, comm: 2"),
]
UNFINISHED = [
    *(1180, 1317, 3024, 3100, 8001, 8175, 8176, 8253, 9001, 9002, 9004, 9005, 9010, 9012),
    (1105, "region not Initialized"),
    (1105, "region data not ready"),
    (1105, "region is being online unsafe recovered"),
    (1105, "region is in the flashback progress"),
    (1105, "peer is witness"),
    (1105, "response body is missing"),
    (1105, "no available connections"),
    (1105, "rpc error: code = Unavailable desc = connection refused"),
    (1105, "context deadline exceeded"),
]
DISCONNECTED = [1053, 1158, 1927, 2013, 3169, 4031, (1105, "tidb server shutting down")]
UNAVAILABLE = [
    *(1036, 1290, 1792, 1836, 1874, 1021, 1114, 1037, 1040, 1041, 1206, 1226, 3032, 8251, 8254),
    (1105, "tikv disk full"),
    (1105, 'disk_full:<store_id:1 reason:"AlmostFull" >'),
    (1030, "Got error 28 - 'No space left on device' from storage engine"),
    (3, "Error writing file '/tmp/MLfd=9' (OS errno 28 - No space left on device)"),
]
TOO_LARGE = [1153, 1197, 8004, 8025]
BUGS = [1062, 8141]
UNLISTED = [1054, 1406, (1105, "runtime error: index out of range")]
INSERT = "INSERT INTO (scope_messages|workspaces)"


def each(errors):
    pairs = [error if isinstance(error, tuple) else (error, "") for error in errors]
    return pytest.mark.parametrize("error", pairs, ids=[f"{c} {t[:24]}".strip() for c, t in pairs])


@pytest.fixture(scope="module")
def owner(server):
    return Team(server).owner


@pytest.fixture(scope="module")
def outcomes(owner, proxy, direct_url):
    """The answer and the rows stored, for a send, which finds its own work when run again, and for
    a new workspace, which does not."""
    room = owner.channel()
    owner.send(room, "The first send to a quiet scope has its text and its COMMIT in two packets.")

    def post(path, **body):  # Not the team's call, which takes no 500.
        return request("POST", owner.server.url + path, owner.token, json=body)

    def told(response):
        if response.status_code == 503:
            assert response.headers["retry-after"] == "1"
        return "ok" if response.is_success else refusal(response)

    def run(statement, error, **options):
        text = secrets.token_hex(8)
        with proxy.failing(statement, *error, holding=text, **options) as first:
            sent = post(f"{owner.base}/scopes/{room}/messages", body=text)
        with proxy.failing(statement, *error, **options) as second:
            made = post("/api/v1/workspaces", name=text)
        assert first.hits and second.hits
        [(tail,)] = run_sql(direct_url, "SELECT latest_seq FROM scopes WHERE id = %s", [room])
        assert tail == count_rows(direct_url, "scope_messages", scope_id=room)
        return [
            (told(sent), count_rows(direct_url, "scope_messages", body=text)),
            (told(made), count_rows(direct_url, "workspaces", name=text)),
        ]

    return run


OK, UNKNOWN = ("ok", 1), (503, "outcome_unknown")


@each(NOT_DONE)
def test_work_that_was_certainly_not_done_is_done_again(outcomes, error):
    assert outcomes(INSERT, error) == outcomes("COMMIT", error) == [OK, OK]


@each(UNFINISHED + DISCONNECTED)
def test_an_unfinished_statement_is_run_again_and_an_unfinished_commit_is_in_doubt(outcomes, error):
    assert outcomes(INSERT, error) == [OK, OK]
    assert outcomes("COMMIT", error) == [OK, (UNKNOWN, 0)]
    assert outcomes("COMMIT", error, after_running=True) == [OK, (UNKNOWN, 1)]


@each(UNAVAILABLE)
@pytest.mark.parametrize("statement", [INSERT, "COMMIT"], ids=["insert", "commit"])
def test_a_database_that_will_not_do_the_work_gives_503(outcomes, error, statement):
    assert outcomes(statement, error, times=inf) == [((503, "unavailable"), 0)] * 2


@each(TOO_LARGE)
def test_too_much_work_gives_413(outcomes, error):
    assert outcomes(INSERT, error) == outcomes("COMMIT", error) == [((413, "too_large"), 0)] * 2


@each(BUGS)
def test_a_bug_is_not_retried(outcomes, error):
    expected = [((500, "internal_error"), 0)] * 2
    assert outcomes(INSERT, error) == outcomes("COMMIT", error) == expected


@each(UNLISTED)
def test_an_unlisted_error_is_a_bug_in_a_statement_and_leaves_a_commit_in_doubt(outcomes, error):
    assert outcomes(INSERT, error) == [((500, "internal_error"), 0)] * 2
    assert outcomes("COMMIT", error, after_running=True) == [OK, (UNKNOWN, 1)]


def test_a_commit_that_was_always_skipped_is_not_in_doubt(owner, proxy):
    room = owner.channel()
    with proxy.failing(INSERT, 9005, times=inf):
        response = owner.request("POST", f"/scopes/{room}/messages", {"body": "no"})
    assert (refusal(response), owner.history(room)) == ((503, "unavailable"), [])


@each([1205, 8176, 9008, 9010, 9011, (1105, "region data not ready")])
def test_a_read_is_run_again(owner, proxy, error):
    room = owner.channel()
    owner.send(room, "hello")
    with proxy.failing("SELECT [^;]* FROM scope_messages", *error, holding=room) as injection:
        assert [message["body"] for message in owner.history(room)] == ["hello"]
    assert injection.hits == 1
