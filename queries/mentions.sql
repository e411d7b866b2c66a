-- name: MentionSave :batchexec
-- Stores new mentions, and withdraws or restores old ones.
-- bound: len(rows)
-- under-lock: the scope
INSERT INTO message_mentions
  (scope_id, seq, target_id, author_member_id, activity_seq, created_at, withdrawn)
VALUES (?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  author_member_id = VALUES(author_member_id),
  activity_seq = VALUES(activity_seq),
  withdrawn = VALUES(withdrawn);

-- name: MentionList :many
-- Which of a changed message's mentions have counted before.
-- bound: len(keys)
SELECT * FROM message_mentions FORCE INDEX (PRIMARY)
WHERE (/*each:keys*/ scope_id = ? AND seq = ? AND target_id = ? /*end*/);

-- name: MentionListBefore :many
-- A page of the mentions of a member, or of a workspace's `<@channel>`, newest first.
-- bound: limit + 2
SELECT * FROM message_mentions FORCE INDEX (by_time)
WHERE target_id = ? AND withdrawn = FALSE
  AND (created_at < sqlc.arg(before_at)
    OR (created_at = sqlc.arg(before_at) AND scope_id < sqlc.arg(before_scope_id))
    OR (created_at = sqlc.arg(before_at) AND scope_id = sqlc.arg(before_scope_id) AND seq < sqlc.arg(before_seq)))
ORDER BY created_at DESC, scope_id DESC, seq DESC
LIMIT ?;

-- name: MentionListNewest :many
-- After a withdrawal: the remaining mentions in the newest messages.
-- bound: limit
SELECT * FROM message_mentions FORCE INDEX (by_seq)
WHERE scope_id = ? AND target_id = ? AND withdrawn = FALSE
ORDER BY seq DESC
LIMIT ?;

-- name: MentionListNewestAdded :many
-- The same, for those that were added after their message was sent.
-- bound: limit
SELECT * FROM message_mentions FORCE INDEX (by_activity)
WHERE scope_id = ? AND target_id = ? AND withdrawn = FALSE AND activity_seq > 0
ORDER BY activity_seq DESC, seq DESC
LIMIT ?;

-- name: MentionMarkSave :batchexec
-- Records members' newest mentions. A send gives no activity, and leaves that as it is.
-- bound: len(rows)
-- under-lock: the scope
INSERT INTO scope_notification_settings
  (member_id, scope_id, mode, mention_seq, mention_activity_seq, mention_pos)
VALUES (?, ?, 'active', ?, ?, ?)
ON DUPLICATE KEY UPDATE
  mention_seq = VALUES(mention_seq),
  mention_activity_seq = IFNULL(VALUES(mention_activity_seq), mention_activity_seq),
  mention_pos = VALUES(mention_pos);

-- name: MentionChannelMarksSave :exec
-- Records a scope's newest `<@channel>` mentions. A new thread gets them when it is inserted.
-- bound: 1
-- under-lock: the scope
UPDATE scopes SET channel_mentions = ? WHERE id = ? AND workspace_id = ?;

-- name: MentionListCandidates :many
-- A page of every message, for the backfill: which may hold a mention.
-- bound: limit
-- type: may_mention=bool
-- allow: workspace: a backfill pages through the whole table by key
SELECT scope_id, seq, id, IFNULL(INSTR(body, '<@'), 0) > 0 AS may_mention
FROM scope_messages FORCE INDEX (PRIMARY)
WHERE scope_id > sqlc.arg(after_scope_id)
   OR (scope_id = sqlc.arg(after_scope_id) AND seq > sqlc.arg(after_seq))
ORDER BY scope_id, seq
LIMIT ?;
