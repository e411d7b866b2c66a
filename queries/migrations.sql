-- Bookkeeping for the migrations in schema/. Only app/agentteam/storage runs these, but
-- for MigrationRequire, which the first purge runs too.

-- name: MigrationCreateDatabase :exec
-- Create the database that the URL names, on a first start.
-- bound: 0
CREATE DATABASE IF NOT EXISTS /*identifier:database*/ agentteam
    CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

-- name: MigrationLock :one
-- Wait for this database's migration lock; true once held. Lock names are server-wide and
-- at most 64 characters long, hence the hash. The lock ends with the connection.
-- bound: 0
-- type: seconds=int
SELECT GET_LOCK(LEFT(SHA2(CONCAT('agentteam.migrate.', DATABASE()), 256), 60), sqlc.arg(seconds)) AS held;

-- name: MigrationListRequired :many
-- The migrations that a server must know.
-- bound: 1000
SELECT version FROM schema_migrations ORDER BY version LIMIT 1000;

-- name: MigrationRequire :exec
-- Stops servers that do not know this migration from starting.
-- bound: 1
INSERT INTO schema_migrations (version, name, applied_at) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE version = version;

-- name: MigrationListApplied :many
-- bound: 1000
SELECT * FROM schema_history ORDER BY version LIMIT 1000;

-- name: MigrationRecord :batchexec
-- Notes that every statement of these migrations has run. A checksum is never replaced.
-- bound: len(rows)
INSERT INTO schema_history (version, name, checksum, applied_at) VALUES (?, ?, ?, ?)
ON DUPLICATE KEY UPDATE version = version;
