"""Sorts the error codes of MySQL and TiDB by what became of the statement.

TiDB's codes are those of `pkg/errno`, raised as `pkg/kv/error.go` and `pkg/store/driver/error`
describe. An error of TiKV's client that those do not convert arrives as 1105, with its text.
"""

import re

from agentteam.storage.errors import (
    Conflict,
    DatabaseError,
    DatabaseUnavailable,
    Disconnected,
    Interrupted,
    LockBusy,
    ReadOnly,
    WritesRefused,
    WriteTooLarge,
    code_of,
)
from agentteam_sql.catalog import TRANSACTION_COMMIT

PACKET_TOO_LARGE = 1153
CONNECTION_LOST = 2013

_CODES: dict[type[DatabaseError], tuple[int, ...]] = {
    LockBusy: (1205, 3572),  # after the wait, and with NOWAIT
    Conflict: (
        *(1213, 3101),  # a deadlock; Group Replication's rollback
        *(8002, 8005, 8022, 9007),  # write conflicts, and a lock that TiKV no longer has
        *(1412, 8027, 8028),  # the schema has changed, or this node's copy is too old
        *(8120, 8229, 9006),  # no start timestamp, or the transaction has lasted too long
        *(1637, 8252, 9003, 9008, 9011, 9013),  # rejected: busy, throttled, or a new leader
    ),
    Interrupted: (
        *(1317, 3024, 8001, 8175, 8176, 8253),  # killed: by hand, or for its time or memory
        *(1180, 3100),  # a failure within the commit
        *(9001, 9002, 9004, 9005, 9010, 9012),  # PD or a store did not answer, or lost leadership
    ),
    Disconnected: (
        *(1053, 1927, 3169, 4031),  # shutdown, KILL, idle for too long
        *(1152, *range(1154, 1162)),  # the network, as the server sees it
        *range(2000, 3000),  # and as a client or a proxy does
    ),
    ReadOnly: (1036, 1290, 1792, 1836, 1874),
    WritesRefused: (1021, 1114),  # a full disk, a full table
    DatabaseUnavailable: (
        *(1037, 1038, 1041, 1135, 1206),  # out of memory
        *(1040, 1203, 1226, 3032),  # over a limit of the server or the account; in offline mode
        *(8249, 8251, 8254),  # the resource group is missing, or has blocked this statement
    ),
    WriteTooLarge: (PACKET_TOO_LARGE, 1197, 1301, 8004, 8025),
    # Keys and assertions, which TiDB may check as late as the commit.
    DatabaseError: (1062, 8133, 8134, 8138, 8139, 8140, 8141, 8147, 8223),
}
_KINDS = {code: kind for kind, codes in _CODES.items() for code in codes}

# Codes that stand for many causes: a failed file write, an engine's error, and any other error.
_VAGUE_CODES = (3, 1026, 1030, 1105)
_TEXTS: dict[type[DatabaseError], tuple[str, ...]] = {
    Disconnected: ("result undetermined", "server shutting down"),
    WritesRefused: ("disk[ _]full", "no space left", "quota exceeded"),
    Conflict: (
        "tikv aborts txn",
        "PessimisticLockNotFound",
        "lock retry limit reached",
        r"commit TS \d+ is too large",
        r"txn \d+ not found",
        "txn takes too much time",
    ),
    Interrupted: (
        "region",  # not initialized, not ready, being recovered, in a flashback, not found by PD
        "peer is witness",
        "no available (connections|peers)",
        "response body is missing",
        "unexpected KeyError",
        "CommitTS",
        "query interrupted",
        r"rpc error|rpcClient is|batch ?conn|\[PD:",
        "context (canceled|deadline exceeded)",
    ),
}
_PATTERNS = {kind: re.compile("|".join(texts), re.IGNORECASE) for kind, texts in _TEXTS.items()}


def translate(error: Exception, query: str) -> DatabaseError:
    """Our error for a driver's error."""
    code = CONNECTION_LOST if isinstance(error, OSError) else code_of(error) or CONNECTION_LOST
    kind = _KINDS.get(code)
    if code in _VAGUE_CODES:
        kind = next((kind for kind, text in _PATTERNS.items() if text.search(str(error))), None)
    if kind is None:
        # COMMIT cannot be written wrongly, and an unlisted error makes no promise about it.
        kind = Interrupted if query == TRANSACTION_COMMIT.name else DatabaseError
    return kind(code=code, query=query)
