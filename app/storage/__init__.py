"""The only way to the database: typed queries, transactions and migrations."""

from app.storage.address import DatabaseAddress
from app.storage.blocking import BlockingExecutor
from app.storage.database import Database
from app.storage.errors import (
    DatabaseError,
    DatabaseUnavailable,
    Doubt,
    DuplicateKey,
    LockBusy,
    NullRefused,
    OutcomeUnknown,
    SchemaTooNew,
)
from app.storage.migrations import migrate
from app.storage.transaction import Transaction
from generated import rows
from generated.async_querier import AsyncQuerier
from generated.catalog import QUERIES
from generated.querier import Querier
from generated.runtime import Query

__all__ = [
    "QUERIES",
    "AsyncQuerier",
    "BlockingExecutor",
    "Database",
    "DatabaseAddress",
    "DatabaseError",
    "DatabaseUnavailable",
    "Doubt",
    "DuplicateKey",
    "LockBusy",
    "NullRefused",
    "OutcomeUnknown",
    "Querier",
    "Query",
    "SchemaTooNew",
    "Transaction",
    "migrate",
    "rows",
]
