"""The only way to the database: typed queries, transactions and migrations."""

from agentteam.storage.address import DatabaseAddress
from agentteam.storage.blocking import BlockingExecutor
from agentteam.storage.database import Database
from agentteam.storage.errors import (
    DatabaseError,
    DatabaseUnavailable,
    LockBusy,
    OutcomeUnknown,
    SchemaDrift,
    SchemaTooNew,
    UnknownCommit,
    WritesRefused,
    WriteTooLarge,
)
from agentteam.storage.migrations import MAX_SERVERS, migrate
from agentteam.storage.schema_files import schema_version
from agentteam.storage.transaction import Transaction
from agentteam_sql import rows
from agentteam_sql.async_querier import AsyncQuerier
from agentteam_sql.catalog import QUERIES
from agentteam_sql.querier import Querier
from agentteam_sql.runtime import Query

__all__ = [
    "MAX_SERVERS",
    "QUERIES",
    "AsyncQuerier",
    "BlockingExecutor",
    "Database",
    "DatabaseAddress",
    "DatabaseError",
    "DatabaseUnavailable",
    "LockBusy",
    "OutcomeUnknown",
    "Querier",
    "Query",
    "SchemaDrift",
    "SchemaTooNew",
    "Transaction",
    "UnknownCommit",
    "WriteTooLarge",
    "WritesRefused",
    "migrate",
    "rows",
    "schema_version",
]
