-- name: RetentionList :many
-- The settings of some channels and, under the empty id, of their workspace.
-- bound: len(scope_ids)
SELECT * FROM retention_policies WHERE workspace_id = ? AND scope_id IN (sqlc.slice(scope_ids));

-- name: RetentionListAll :many
-- A page of every setting. With retention off everywhere, the table is empty.
-- bound: limit
-- allow: workspace: the sweep pages through the whole table by key
SELECT * FROM retention_policies FORCE INDEX (PRIMARY)
WHERE workspace_id > sqlc.arg(after_workspace_id)
   OR (workspace_id = sqlc.arg(after_workspace_id) AND scope_id > sqlc.arg(after_scope_id))
ORDER BY workspace_id, scope_id
LIMIT ?;

-- name: RetentionSave :exec
-- A new setting is due at once.
-- bound: 1
INSERT INTO retention_policies (workspace_id, scope_id, days, due_at) VALUES (?, ?, ?, 0)
ON DUPLICATE KEY UPDATE days = VALUES(days), due_at = 0;

-- name: RetentionDelete :exec
-- bound: 1
DELETE FROM retention_policies WHERE workspace_id = ? AND scope_id = ?;

-- name: RetentionReschedule :execrows
-- Of the servers that found it due, only one changes the row.
-- bound: 1
UPDATE retention_policies SET due_at = sqlc.arg(next_at)
WHERE workspace_id = ? AND scope_id = ? AND due_at = sqlc.arg(seen);
