-- name: WebhookInsert :exec
-- bound: 1
-- row: IncomingWebhook
INSERT INTO incoming_webhooks (id, workspace_id, scope_id, digest, created_by, created_at)
VALUES (?, ?, ?, ?, ?, ?);

-- name: WebhookGet :one
-- bound: 1
SELECT * FROM incoming_webhooks WHERE id = ? AND workspace_id = ?;

-- name: WebhookListOfScope :many
-- bound: limit
SELECT * FROM incoming_webhooks FORCE INDEX (by_scope) WHERE scope_id = ? ORDER BY id LIMIT ?;

-- name: WebhookDelete :execrows
-- bound: 1
DELETE FROM incoming_webhooks WHERE id = ? AND workspace_id = ?;
