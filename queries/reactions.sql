-- name: ReactionInsert :batchexec
-- bound: len(rows)
-- under-lock: the scope
INSERT INTO scope_message_reactions
  (scope_id, message_seq, member_id, reaction, notify_member_id, activity_seq)
VALUES (?, ?, ?, ?, ?, ?);

-- name: ReactionListOwn :many
-- What some members have each put on one message. The limit allows for the most that they can.
-- bound: limit
SELECT * FROM scope_message_reactions FORCE INDEX (PRIMARY)
WHERE (/*each:givers*/ scope_id = ? AND message_seq = ? AND member_id = ? /*end*/)
ORDER BY scope_id, message_seq, member_id, reaction
LIMIT ?;

-- name: ReactionDelete :exec
-- bound: len(keys)
-- under-lock: the scope
DELETE FROM scope_message_reactions
WHERE (/*each:keys*/ scope_id = ? AND message_seq = ? AND member_id = ? AND reaction = ? /*end*/);

-- name: ReactionDeleteOfMessage :execrows
-- A deleted message's reactions. The limit is the sum of its counts.
-- bound: limit
-- under-lock: the scope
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

-- name: ReactionListOfMessage :many
-- A message's reactions: who gave them or, with the sum of its counts as the limit, all of them.
-- bound: limit
SELECT * FROM scope_message_reactions FORCE INDEX (PRIMARY)
WHERE scope_id = ? AND message_seq = ?
ORDER BY member_id, reaction
LIMIT ?;

-- name: ReactionListMessages :many
-- A page of every reaction, for the backfill of spellings.
-- bound: limit
-- allow: workspace: a backfill pages through the whole table by key
SELECT scope_id, message_seq FROM scope_message_reactions FORCE INDEX (PRIMARY)
WHERE scope_id > sqlc.arg(after_scope_id)
   OR (scope_id = sqlc.arg(after_scope_id) AND message_seq > sqlc.arg(after_seq))
ORDER BY scope_id, message_seq
LIMIT ?;

-- name: MessageListReactions :many
-- The counts on some messages, without their bodies.
-- bound: len(keys)
SELECT scope_id, id, reactions FROM scope_messages FORCE INDEX (PRIMARY)
WHERE (/*each:keys*/ scope_id = ? AND seq = ? /*end*/);
