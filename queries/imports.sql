-- name: ImportInsert :execrows
-- Of two runs that start together, one changes no row.
-- bound: 1
INSERT INTO imports (workspace_id, source_id, plan_id, batches_done) VALUES (?, ?, ?, 0)
ON DUPLICATE KEY UPDATE plan_id = plan_id;

-- name: ImportGetBySource :one
-- bound: 1
-- allow: workspace: only the operator's command asks, to learn the workspace
SELECT * FROM imports WHERE source_id = ?;

-- name: ImportListFinished :many
-- bound: len(workspace_ids)
SELECT workspace_id FROM imports
WHERE workspace_id IN (sqlc.slice(workspace_ids)) AND report IS NOT NULL;

-- name: ImportLock :one
-- Runs of one import take turns, so each batch is stored once.
-- bound: 1
SELECT batches_done FROM imports WHERE workspace_id = ? FOR UPDATE;

-- name: ImportAdvance :exec
-- bound: 1
-- under-lock: the import
UPDATE imports SET batches_done = ?, report = ? WHERE workspace_id = ?;

-- name: ImportedMemberInsert :batchexec
-- bound: len(rows)
-- under-lock: the import
-- row: WorkspaceMember
INSERT INTO workspace_members (id, workspace_id, kind, name, role, state, revision, created_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: ImportedMemberClaim :exec
-- bound: 1
-- under-lock: the user
UPDATE workspace_members SET user_id = ?, name = ? WHERE id = ? AND workspace_id = ?;

-- name: ImportedPersonInsert :batchexec
-- bound: len(rows)
-- under-lock: the import
INSERT INTO imported_people (member_id, workspace_id, email, email_id) VALUES (?, ?, ?, ?);

-- name: ImportedPersonList :many
-- A page of a workspace's people who have yet to claim their accounts.
-- bound: limit
SELECT * FROM imported_people FORCE INDEX (by_workspace)
WHERE workspace_id = ? AND member_id > sqlc.arg(after_member_id)
ORDER BY member_id
LIMIT ?;

-- name: ImportedPersonListByEmail :many
-- bound: limit
-- allow: workspace: it lists the members that wait for the caller's own verified address
SELECT * FROM imported_people FORCE INDEX (by_email)
WHERE email_id = ?
ORDER BY member_id
LIMIT ?;

-- name: ImportedPersonDelete :execrows
-- Of a claim and a removal, or two claims, only the first changes a row.
-- bound: 1
DELETE FROM imported_people WHERE member_id = ? AND workspace_id = ?;
