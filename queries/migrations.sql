-- Bookkeeping for the migrations in schema/. Only app/storage runs these.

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

-- name: MigrationListVersions :many
-- The migrations applied so far.
-- bound: 1000
SELECT version FROM schema_migrations ORDER BY version LIMIT 1000;

-- name: MigrationRecord :exec
-- Note that every statement of a migration has run.
-- bound: 1
INSERT INTO schema_migrations (version, name, applied_at) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE name = VALUES(name);
