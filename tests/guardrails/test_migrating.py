"""The examples of the static checks, run on a database: it must bear their verdicts out."""

import pytest

from agentteam.storage.migrations import SCHEMA_CHANGED
from guardrails.live import migrating
from testkit.sql_proxy import SqlProxy
from tests.guardrails.examples import checkout, rules_of
from tests.guardrails.migration_examples import (
    BLOCKS,
    FAILS,
    LOSES,
    OLDER,
    RERUN,
    SAFE,
    UNSAFE,
    A,
    files_with,
)

SHOWN = {
    "UPDATE notes SET views = 0": {BLOCKS, LOSES},
    "TRUNCATE TABLE notes": {LOSES},
    "INSERT INTO counters (name, n) VALUES ('a', 1)": {RERUN},
    "CREATE TABLE log (n INT); INSERT IGNORE INTO log (n) VALUES (1)": {RERUN},
    f"{A} ADD KEY (views)": {RERUN},
    f"{A} ADD KEY k (topic); {A} DROP topic": {OLDER, RERUN},
    f"{A} RENAME COLUMN topic TO subject": {OLDER, RERUN},
    "DROP INDEX by_title ON notes": {OLDER},
    f"{A} ADD kind INT NOT NULL": {OLDER},
    f"{A} MODIFY title VARCHAR(63) NOT NULL": {OLDER},
    f"{A} MODIFY topic VARCHAR(100) NOT NULL": {FAILS},
    f"{A} ADD UNIQUE KEY one_title (scope_id, title)": {FAILS},
}
BY_ENGINE = {  # On MySQL, and on TiDB.
    f"{A} MODIFY title VARCHAR(64) NOT NULL DEFAULT ''": ({BLOCKS}, set()),
    f"{A} MODIFY state ENUM('new', 'open', 'shut') NOT NULL": ({BLOCKS}, set()),
    f"{A} MODIFY seen DATETIME": ({BLOCKS, LOSES}, {LOSES}),
    f"{A} ADD twice BIGINT AS (views * 2) STORED": ({BLOCKS}, {FAILS}),
    f"{A} DROP title": ({OLDER}, {FAILS}),
}


@pytest.fixture
def findings(tmp_path, database_server_url):
    def run(*second):
        return list(migrating.check(checkout(tmp_path, files_with(*second)), database_server_url))

    return run


@pytest.mark.parametrize("sql", [*SAFE, *SHOWN, *BY_ENGINE])
def test_a_run_shows_what_the_static_check_foretold(findings, is_tidb, sql):
    expected = BY_ENGINE[sql][is_tidb] if sql in BY_ENGINE else SHOWN.get(sql, set())
    assert rules_of(findings(sql)) == expected
    assert expected <= UNSAFE.get(sql, set())


def test_a_statement_that_the_runner_tries_again_counts_once(tmp_path, database_server_url):
    project = checkout(tmp_path, files_with(f"{A} ADD a INT"))
    with SqlProxy(database_server_url) as proxy, proxy.failing(A, SCHEMA_CHANGED, times=2):
        assert list(migrating.check(project, proxy.url)) == []


def test_a_finding_names_its_statement_and_the_stop(findings):
    [finding] = findings(
        f"{A} ADD a INT;\n{A} ADD KEY k (topic);\n{A} DROP topic", "-- runs-beside: 0002"
    )
    assert (finding.file, finding.line) == ("schema/0002_second.sql", 3)
    assert finding.problem == "after a stop at statement 3, it fails with error 1072"


@pytest.mark.parametrize(
    "sql",
    [
        f"-- allow: failing-change: titles differ\n{A} ADD UNIQUE KEY u (scope_id, title)",
        f"-- allow: data-loss: all are short\n{A} MODIFY topic VARCHAR(5)",
        f"-- allow: rerun: it is run by hand\n{A} RENAME COLUMN topic TO subject",
    ],
)
def test_an_exception_holds_on_the_database_too(findings, sql):
    assert findings(sql, "-- runs-beside: 0002") == []
