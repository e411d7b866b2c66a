-- name: ReactionInsert :exec
-- bound: 1
INSERT INTO scope_message_reactions
  (scope_id, message_seq, member_id, reaction, notify_member_id, activity_seq)
VALUES (?, ?, ?, ?, ?, ?);

-- name: ReactionListOwn :many
-- What one member has put on one message.
-- bound: limit
SELECT reaction FROM scope_message_reactions FORCE INDEX (PRIMARY)
WHERE scope_id = ? AND message_seq = ? AND member_id = ?
ORDER BY reaction
LIMIT ?;

-- name: ReactionDelete :exec
-- bound: 1
DELETE FROM scope_message_reactions
WHERE scope_id = ? AND message_seq = ? AND member_id = ? AND reaction = ?;

-- name: ReactionDeleteOfMessage :execrows
-- A deleted message's reactions. The limit is the sum of its counts.
-- bound: limit
DELETE FROM scope_message_reactions
WHERE scope_id = ? AND message_seq = ?
ORDER BY member_id, reaction
LIMIT ?;

-- name: ReactionListNewestTo :many
-- The newest reactions by others to a member's messages in a scope.
-- bound: limit
SELECT * FROM scope_message_reactions FORCE INDEX (by_notified)
WHERE scope_id = ? AND notify_member_id = ?
ORDER BY activity_seq DESC
LIMIT ?;
