-- name: ChannelNameLock :one
-- Serialises claims to one name.
-- bound: 1
SELECT name_id FROM channel_names WHERE name_id = ? AND scope_id = '' FOR UPDATE;

-- name: ChannelNameSave :batchexec
-- Counts only the rows that are new.
-- bound: len(rows)
INSERT INTO channel_names (name_id, scope_id) VALUES (?, ?)
ON DUPLICATE KEY UPDATE name_id = name_id;

-- name: ChannelNameListScopes :many
-- The channels that may have a name.
-- bound: limit
SELECT scope_id FROM channel_names WHERE name_id = ? AND scope_id > sqlc.arg(after_scope_id)
ORDER BY scope_id
LIMIT ?;

-- name: ChannelNameDelete :exec
-- Forgets channels that have given a name up, under that name's lock.
-- bound: len(scope_ids)
DELETE FROM channel_names WHERE name_id = ? AND scope_id IN (sqlc.slice(scope_ids));

-- name: ScopeListNames :many
-- A page of every scope, for the backfill of names.
-- bound: limit
-- allow: workspace: a backfill pages through the whole table by key
SELECT id, workspace_id, visibility, name FROM scopes WHERE id > sqlc.arg(after_id)
ORDER BY id
LIMIT ?;
