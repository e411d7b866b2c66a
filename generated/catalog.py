# Generated from sql/ and queries/ by `make generate`. Do not edit.
# ruff: noqa: A001, A002, E501, RUF002, RUF100
"""Every query, described for metrics and guardrails."""

from generated.runtime import Parameter, Query

MIGRATION_CREATE_DATABASE = Query(
    name="MigrationCreateDatabase",
    method="migration_create_database",
    file="queries/migrations.sql",
    line=3,
    kind="exec",
    sql=(
        "CREATE DATABASE IF NOT EXISTS /*identifier:database*/ agentteam\n"
        "    CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin"
    ),
    purpose="Create the database that the URL names, on a first start.",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(Parameter("database", "str"),),
    writes=True,
)
MIGRATION_LOCK = Query(
    name="MigrationLock",
    method="migration_lock",
    file="queries/migrations.sql",
    line=9,
    kind="one",
    sql=(
        "SELECT GET_LOCK(LEFT(SHA2(CONCAT('agentteam.migrate.', DATABASE()), 256), 60), sqlc.arg(seconds)) AS held"
    ),
    purpose="Wait for this database's migration lock; true once held. Lock names are server-wide and at most 64 characters long, hence the hash. The lock ends with the connection.",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(Parameter("seconds", "int"),),
    writes=False,
)
MIGRATION_LIST_VERSIONS = Query(
    name="MigrationListVersions",
    method="migration_list_versions",
    file="queries/migrations.sql",
    line=16,
    kind="many",
    sql=("SELECT version FROM schema_migrations ORDER BY version LIMIT 1000"),
    purpose="The migrations applied so far.",
    bound="1000",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
)
MIGRATION_RECORD = Query(
    name="MigrationRecord",
    method="migration_record",
    file="queries/migrations.sql",
    line=21,
    kind="exec",
    sql=(
        "INSERT INTO schema_migrations (version, name, applied_at) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE name = VALUES(name)"
    ),
    purpose="Note that every statement of a migration has run.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("version", "int"),
        Parameter("name", "str"),
        Parameter("applied_at", "int"),
    ),
    writes=True,
)
SESSION_CONFIGURE = Query(
    name="SessionConfigure",
    method="session_configure",
    file="queries/session.sql",
    line=3,
    kind="exec",
    sql=(
        "SET NAMES utf8mb4 COLLATE utf8mb4_0900_bin,\n"
        "    SESSION sql_mode = 'STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION',\n"
        "    SESSION transaction_isolation = 'READ-COMMITTED',\n"
        "    SESSION innodb_lock_wait_timeout = 3,\n"
        "    SESSION autocommit = 1"
    ),
    purpose="Make every connection behave alike, whatever the server's defaults. String literals are written for this character set and this sql_mode (backslash escapes on).",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
)
SESSION_SERVER_VERSION = Query(
    name="SessionServerVersion",
    method="session_server_version",
    file="queries/session.sql",
    line=13,
    kind="one",
    sql=("SELECT VERSION() AS version"),
    purpose='The server\'s version, which contains "TiDB" on TiDB.',
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
)
TRANSACTION_BEGIN = Query(
    name="TransactionBegin",
    method="transaction_begin",
    file="queries/session.sql",
    line=18,
    kind="exec",
    sql=("BEGIN /*T! PESSIMISTIC */"),
    purpose="Start a transaction. READ COMMITTED needs TiDB's pessimistic mode; MySQL skips the comment.",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
)
TRANSACTION_COMMIT = Query(
    name="TransactionCommit",
    method="transaction_commit",
    file="queries/session.sql",
    line=23,
    kind="exec",
    sql=("COMMIT"),
    purpose="Make the transaction's changes permanent.",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=True,
)
TRANSACTION_ROLLBACK = Query(
    name="TransactionRollback",
    method="transaction_rollback",
    file="queries/session.sql",
    line=28,
    kind="exec",
    sql=("ROLLBACK"),
    purpose="Undo the transaction and release its locks.",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
)
QUERIES: dict[str, Query] = {
    "MigrationCreateDatabase": MIGRATION_CREATE_DATABASE,
    "MigrationLock": MIGRATION_LOCK,
    "MigrationListVersions": MIGRATION_LIST_VERSIONS,
    "MigrationRecord": MIGRATION_RECORD,
    "SessionConfigure": SESSION_CONFIGURE,
    "SessionServerVersion": SESSION_SERVER_VERSION,
    "TransactionBegin": TRANSACTION_BEGIN,
    "TransactionCommit": TRANSACTION_COMMIT,
    "TransactionRollback": TRANSACTION_ROLLBACK,
}
