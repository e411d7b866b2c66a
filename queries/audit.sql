-- name: AuditInsert :execrows
-- Changes no row if a transaction that was stored runs again.
-- bound: 1
-- row: AuditEntry
INSERT INTO audit_entries
  (id, workspace_id, user_id, created_at, action, actor_id, actor_user_id, token_id, by_operator,
   subject_id, details)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE id = id;

-- name: AuditListByWorkspace :many
-- A page of a workspace's audit log, newest first.
-- bound: limit
SELECT * FROM audit_entries FORCE INDEX (by_workspace)
WHERE workspace_id = ?
  AND (created_at < sqlc.arg(before_at) OR (created_at = sqlc.arg(before_at) AND id < sqlc.arg(before_id)))
ORDER BY created_at DESC, id DESC
LIMIT ?;

-- name: AuditListByUser :many
-- A page of what was done to a user, newest first.
-- bound: limit
-- allow: workspace: the operator follows one user through every workspace
SELECT * FROM audit_entries FORCE INDEX (by_user)
WHERE user_id = ?
  AND (created_at < sqlc.arg(before_at) OR (created_at = sqlc.arg(before_at) AND id < sqlc.arg(before_id)))
ORDER BY created_at DESC, id DESC
LIMIT ?;

-- name: AuditListByActor :many
-- A page of what a user did, newest first.
-- bound: limit
-- allow: workspace: the operator follows one user through every workspace
SELECT * FROM audit_entries FORCE INDEX (by_actor)
WHERE actor_user_id = ?
  AND (created_at < sqlc.arg(before_at) OR (created_at = sqlc.arg(before_at) AND id < sqlc.arg(before_id)))
ORDER BY created_at DESC, id DESC
LIMIT ?;

-- name: CreationInsert :exec
-- bound: 1
-- row: Creation
INSERT INTO creations (id, workspace_id, kind, name, creator_user_id, creator_member_id, created_at)
VALUES (?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE id = id;

-- name: CreationRename :exec
-- bound: 1
UPDATE creations SET name = ? WHERE id = ? AND workspace_id = ?;

-- name: CreationDelete :exec
-- bound: 1
DELETE FROM creations WHERE id = ? AND workspace_id = ?;

-- name: CreationList :many
-- Who created these.
-- bound: len(ids)
SELECT * FROM creations FORCE INDEX (PRIMARY) WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: CreationListByCreator :many
-- A page of what a user created.
-- bound: limit
-- allow: workspace: the operator follows one user through every workspace
SELECT * FROM creations FORCE INDEX (by_creator)
WHERE creator_user_id = ? AND id > sqlc.arg(after_id)
ORDER BY id
LIMIT ?;
