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

-- name: UserLock :one
-- Orders a change of name or a deactivation with the user's joining a workspace.
-- bound: 1
SELECT * FROM users WHERE id = ? FOR UPDATE;

-- name: UserList :many
-- The profiles of a page of members.
-- bound: len(ids)
SELECT * FROM users WHERE id IN (sqlc.slice(ids));

-- name: UserListAll :many
-- bound: limit
SELECT * FROM users WHERE id > sqlc.arg(after_id) ORDER BY id LIMIT ?;

-- name: UserListInactive :many
-- Which of the users who opened a socket with a JWT have been deactivated.
-- bound: len(ids)
SELECT id FROM users WHERE id IN (sqlc.slice(ids)) AND active = FALSE;

-- name: UserSave :exec
-- bound: 1
-- row: User
UPDATE users SET name = ?, active = ?, may_create_workspaces = ?, title = ?, picture_id = ?
WHERE id = ?;

-- name: TokenInsert :exec
-- bound: 1
-- row: AuthToken
INSERT INTO auth_tokens (id, digest, owner_id, created_at, kind, name, read_only, expires_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE id = id;

-- name: TokenAuthenticate :one
-- Authenticates a request. `active` is NULL unless the token is a user's.
-- bound: 2
SELECT t.digest, t.owner_id, t.kind, t.read_only, t.expires_at, u.active
FROM auth_tokens t LEFT JOIN users u ON u.id = t.owner_id
WHERE t.id = ?;

-- name: TokenGet :one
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

-- name: TokenListExpired :many
-- bound: limit
SELECT id FROM auth_tokens FORCE INDEX (by_expiry)
WHERE kind = ? AND expires_at < sqlc.arg(before)
ORDER BY expires_at, id
LIMIT ?;

-- name: TokenOwnerMachine :one
-- bound: 1
-- allow: workspace: the operator finds whose a token is, in whichever workspace
SELECT * FROM machines WHERE id = ?;

-- name: TokenOwnerMember :one
-- bound: 1
-- allow: workspace: the operator finds whose a token is, in whichever workspace
SELECT * FROM workspace_members WHERE id = ?;

-- name: TokenDeleteMany :execrows
-- bound: len(ids)
DELETE FROM auth_tokens WHERE id IN (sqlc.slice(ids));

-- name: TokenDelete :execrows
-- bound: 1
DELETE FROM auth_tokens WHERE id = ?;
