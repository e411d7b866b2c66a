-- name: InvitationInsert :exec
-- bound: 1
-- row: Invitation
INSERT INTO invitations
  (id, workspace_id, digest, salt, role, scope_ids, max_uses, uses, created_by, created_at, expires_at,
   member_id)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: InvitationGet :one
-- bound: 1
SELECT * FROM invitations WHERE id = ? AND workspace_id = ?;

-- name: InvitationLock :one
-- Those who accept one invitation take turns, so that its uses are counted exactly.
-- bound: 1
SELECT * FROM invitations WHERE id = ? AND workspace_id = ? FOR UPDATE;

-- name: InvitationList :many
-- A page of a workspace's invitations, from the one that expires first.
-- bound: limit
SELECT * FROM invitations FORCE INDEX (by_expiry)
WHERE workspace_id = ?
  AND (expires_at > sqlc.arg(after_expires_at)
    OR (expires_at = sqlc.arg(after_expires_at) AND id > sqlc.arg(after_id)))
ORDER BY expires_at, id
LIMIT ?;

-- name: InvitationListExpired :many
-- bound: limit
SELECT id FROM invitations FORCE INDEX (by_expiry)
WHERE workspace_id = ? AND expires_at < sqlc.arg(before)
ORDER BY expires_at, id
LIMIT ?;

-- name: InvitationCountUse :exec
-- bound: 1
UPDATE invitations SET uses = uses + 1 WHERE id = ? AND workspace_id = ?;

-- name: InvitationDelete :exec
-- bound: 1
DELETE FROM invitations WHERE id = ? AND workspace_id = ?;

-- name: DefaultChannelsGet :one
-- bound: 1
SELECT scope_ids FROM default_channels WHERE workspace_id = ?;

-- name: DefaultChannelsSave :exec
-- bound: 1
INSERT INTO default_channels (workspace_id, scope_ids) VALUES (?, sqlc.arg(scope_ids))
ON DUPLICATE KEY UPDATE scope_ids = sqlc.arg(scope_ids);

-- name: PendingJoinInsert :batchexec
-- bound: len(rows)
INSERT INTO pending_joins (member_id, scope_id, workspace_id, is_invited) VALUES (?, ?, ?, ?);

-- name: PendingJoinList :many
-- bound: limit
SELECT * FROM pending_joins WHERE member_id = ? ORDER BY scope_id LIMIT ?;

-- name: PendingJoinListAll :many
-- Joins that a crash or a stuck channel has left undone.
-- bound: limit
-- allow: workspace: a background step pages through the whole table by key
SELECT * FROM pending_joins
WHERE member_id > sqlc.arg(after_member_id)
  OR (member_id = sqlc.arg(after_member_id) AND scope_id > sqlc.arg(after_scope_id))
ORDER BY member_id, scope_id
LIMIT ?;

-- name: PendingJoinDelete :execrows
-- Of two servers that make one join, the second changes no row.
-- bound: 1
DELETE FROM pending_joins WHERE member_id = ? AND scope_id = ?;
