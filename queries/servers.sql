-- name: ServerBeat :exec
-- The heartbeat: says that a process is alive, and how many hints it has published.
-- bound: 1
INSERT INTO servers (id, beat, hints_published, stopped, schema_version)
VALUES (sqlc.arg(id), sqlc.arg(beat), sqlc.arg(hints_published), sqlc.arg(stopped), sqlc.arg(schema_version))
ON DUPLICATE KEY UPDATE
  beat = sqlc.arg(beat),
  hints_published = sqlc.arg(hints_published),
  stopped = sqlc.arg(stopped);

-- name: ServerList :many
-- Every process that has run in about the last minute.
-- bound: limit
SELECT * FROM servers ORDER BY id LIMIT ?;

-- name: ServerDelete :exec
-- Forgets a process, unless its heartbeat has moved since it was read.
-- bound: 1
DELETE FROM servers WHERE id = ? AND beat = ?;
