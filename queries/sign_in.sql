-- name: UserFirst :one
-- Tells whether the server has any user yet.
-- bound: 1
SELECT id FROM users ORDER BY id LIMIT 1;

-- name: PasswordInsert :execrows
-- Changes no row if the login is taken.
-- bound: 1
-- row: Password
INSERT INTO passwords (user_id, login_id, login, password_hash) VALUES (?, ?, ?, ?)
ON DUPLICATE KEY UPDATE user_id = user_id;

-- name: PasswordGet :one
-- bound: 1
SELECT * FROM passwords WHERE user_id = ?;

-- name: PasswordGetByLogin :one
-- bound: 1
SELECT * FROM passwords WHERE login_id = ?;

-- name: PasswordClear :execrows
-- Keeps the login for its user.
-- bound: 1
UPDATE passwords SET password_hash = NULL WHERE user_id = ?;

-- name: PasswordDelete :exec
-- bound: 1
DELETE FROM passwords WHERE user_id = ?;

-- name: SessionList :many
-- A user's sessions, of which there are few: signing in ends the surplus.
-- bound: limit
SELECT * FROM auth_tokens FORCE INDEX (by_kind)
WHERE owner_id = ? AND kind = 'session'
ORDER BY id
LIMIT ?;

-- name: SessionDelete :exec
-- bound: len(ids)
DELETE FROM auth_tokens WHERE id IN (sqlc.slice(ids));

-- name: SignInLinkInsert :exec
-- bound: 1
-- row: SignInLink
INSERT INTO sign_in_links (id, digest, user_id, token_id, expires_at) VALUES (?, ?, ?, ?, ?);

-- name: SignInLinkGet :one
-- bound: 1
SELECT * FROM sign_in_links WHERE id = ?;

-- name: SignInLinkList :many
-- A user's links, of which there are few: a new one deletes the surplus.
-- bound: limit
SELECT * FROM sign_in_links FORCE INDEX (by_user) WHERE user_id = ? ORDER BY id LIMIT ?;

-- name: SignInLinkDelete :execrows
-- Of two who use one link at once, the second changes no row.
-- bound: len(ids)
DELETE FROM sign_in_links WHERE id IN (sqlc.slice(ids));

-- name: DomainJoinInsert :execrows
-- Changes no row if the domain has let the user in before.
-- bound: 1
INSERT INTO domain_joins (user_id, workspace_id) VALUES (?, ?)
ON DUPLICATE KEY UPDATE user_id = user_id;
