-- Connection settings and transaction control. Only app/agentteam/storage runs these.

-- name: SessionConfigure :exec
-- Make every connection behave alike, whatever the server's defaults. String literals are
-- written for this character set and this sql_mode (backslash escapes on).
-- bound: 0
SET NAMES utf8mb4 COLLATE utf8mb4_0900_bin,
    SESSION sql_mode = 'STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION',
    SESSION transaction_isolation = 'READ-COMMITTED',
    SESSION innodb_lock_wait_timeout = 3,
    SESSION autocommit = 1;

-- name: SessionServerVersion :one
-- The server's version, which contains "TiDB" on TiDB.
-- bound: 0
SELECT VERSION() AS version;

-- name: SessionPacketLimit :one
-- The size at which the server refuses a packet, and drops the connection.
-- bound: 0
-- type: size=int
SELECT @@max_allowed_packet AS size;

-- name: TransactionBegin :exec
-- Start a transaction. READ COMMITTED needs TiDB's pessimistic mode; MySQL skips the comment.
-- bound: 0
BEGIN /*T! PESSIMISTIC */;

-- name: TransactionCommit :exec
-- Make the transaction's changes permanent.
-- bound: 0
COMMIT;

-- name: TransactionRollback :exec
-- Undo the transaction and release its locks.
-- bound: 0
ROLLBACK;
