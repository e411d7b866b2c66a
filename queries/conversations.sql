-- name: ConversationSave :batchexec
-- bound: len(rows)
INSERT INTO im_conversation_index (member_id, scope_id, sort_key) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE sort_key = VALUES(sort_key);

-- name: ConversationDelete :exec
-- bound: len(keys)
DELETE FROM im_conversation_index
WHERE (/*each:keys*/ member_id = ? AND scope_id = ? /*end*/);

-- name: ConversationListBefore :many
-- A page of a member's conversations: pinned first, then the most recent.
-- bound: limit
SELECT scope_id, sort_key FROM im_conversation_index FORCE INDEX (by_order)
WHERE member_id = ?
  AND (sort_key < sqlc.arg(before_key)
       OR (sort_key = sqlc.arg(before_key) AND scope_id < sqlc.arg(before_scope_id)))
ORDER BY sort_key DESC, scope_id DESC
LIMIT ?;
