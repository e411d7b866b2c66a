-- name: ExportListReactions :many
-- Who reacted to some messages. The limit is above the sum of their counts.
-- bound: limit
SELECT * FROM scope_message_reactions FORCE INDEX (PRIMARY)
WHERE (/*each:keys*/ scope_id = ? AND message_seq = ? /*end*/)
ORDER BY scope_id, message_seq, member_id, reaction
LIMIT ?;

-- name: ExportGetAuditEntry :one
-- A person's export is open only while the audit log shows that they began it.
-- bound: 1
SELECT actor_id, created_at FROM audit_entries WHERE id = ? AND workspace_id = ?;
