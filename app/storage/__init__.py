"""The only way to the database: typed queries, transactions and migrations."""

from app.storage.address import DatabaseAddress
from app.storage.blocking import BlockingExecutor
from app.storage.database import Database
from app.storage.errors import (
    DatabaseError,
    DatabaseUnavailable,
    Doubt,
    LockBusy,
    OutcomeUnknown,
    SchemaDrift,
    SchemaTooNew,
    WritesRefused,
    WriteTooLarge,
)
from app.storage.migrations import MAX_SERVERS, migrate
from app.storage.schema_files import schema_version
from app.storage.transaction import Transaction
from generated import rows
from generated.async_querier import AsyncQuerier
from generated.catalog import QUERIES
from generated.querier import Querier
from generated.runtime import Query

__all__ = [
    "MAX_SERVERS",
    "QUERIES",
    "AsyncQuerier",
    "BlockingExecutor",
    "Database",
    "DatabaseAddress",
    "DatabaseError",
    "DatabaseUnavailable",
    "Doubt",
    "LockBusy",
    "OutcomeUnknown",
    "Querier",
    "Query",
    "SchemaDrift",
    "SchemaTooNew",
    "Transaction",
    "WriteTooLarge",
    "WritesRefused",
    "migrate",
    "rows",
    "schema_version",
]
