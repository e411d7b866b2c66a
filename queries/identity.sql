-- name: SecretInsertIfAbsent :exec
-- The database makes each shared secret, so that none is ever in a statement that it may log.
-- bound: 1
INSERT INTO server_secrets (name, secret) VALUES (?, LOWER(HEX(RANDOM_BYTES(32))))
ON DUPLICATE KEY UPDATE name = name;

-- name: SecretGet :one
-- bound: 1
SELECT secret FROM server_secrets WHERE name = ?;

-- name: UserInsert :exec
-- bound: 1
INSERT INTO users (id, name, created_at) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE id = id;

-- name: UserGet :one
-- bound: 1
SELECT * FROM users WHERE id = ?;

-- name: TokenInsert :exec
-- bound: 1
INSERT INTO auth_tokens (id, digest, owner_id, created_at) VALUES (?, ?, ?, ?)
ON DUPLICATE KEY UPDATE id = id;

-- name: TokenGet :one
-- Authenticates a request.
-- bound: 1
SELECT * FROM auth_tokens WHERE id = ?;

-- name: TokenListByOwner :many
-- bound: limit
SELECT * FROM auth_tokens FORCE INDEX (by_owner)
WHERE owner_id = ? AND id > sqlc.arg(after_id)
ORDER BY id
LIMIT ?;

-- name: TokenCountExisting :one
-- Tells in one row whether any open socket's token has been revoked.
-- bound: len(ids)
SELECT COUNT(*) AS found FROM auth_tokens WHERE id IN (sqlc.slice(ids));

-- name: TokenListExisting :many
-- Tells which of them were.
-- bound: len(ids)
SELECT id FROM auth_tokens WHERE id IN (sqlc.slice(ids));

-- name: TokenDelete :exec
-- bound: 1
DELETE FROM auth_tokens WHERE id = ?;
