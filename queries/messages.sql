-- name: MessageInsert :batchexec
-- Stores a batch of sends.
-- bound: len(rows)
-- under-lock: the scope
-- row: ScopeMessage
INSERT INTO scope_messages
  (scope_id, seq, id, workspace_id, author_member_id, client_message_id, body, created_at,
   prior_seq, prior_other_seq, extras)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: MessageListStored :many
-- Which sends of a batch are repeats. It reads only the index.
-- bound: len(pairs)
-- type: pairs=tuple[str, str]
SELECT scope_id, id FROM scope_messages FORCE INDEX (by_id)
WHERE (scope_id, id) IN (sqlc.slice(pairs));

-- name: MessageListByIds :many
-- bound: len(keys)
SELECT * FROM scope_messages FORCE INDEX (by_id)
WHERE (/*each:keys*/ scope_id = ? AND id = ? /*end*/);

-- name: MessageListInRanges :many
-- History pages, snapshots and replay. `seq` has no gaps, so each range's ends are worked out
-- from the scope's tail and the database reads exactly the rows that it returns.
-- bound: sum(through - after for _, after, through in ranges)
SELECT * FROM scope_messages FORCE INDEX (PRIMARY)
WHERE (/*each:ranges*/ scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through) /*end*/);

-- name: MessageListShortInRanges :many
-- The same, without the messages whose text, reactions and extras take more than `longest` bytes.
-- type: longest=int
-- bound: sum(through - after for _, after, through in ranges)
SELECT * FROM scope_messages FORCE INDEX (PRIMARY)
WHERE (/*each:ranges*/ scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through) /*end*/)
  AND IFNULL(LENGTH(body), 0) + IFNULL(LENGTH(reactions), 0) + IFNULL(LENGTH(extras), 0)
      <= sqlc.arg(longest);

-- name: MessageListSizesInRanges :many
-- The bytes of each message, to choose the long ones that fit an answer.
-- type: size=int
-- bound: sum(through - after for _, after, through in ranges)
SELECT scope_id, seq,
  IFNULL(LENGTH(body), 0) + IFNULL(LENGTH(reactions), 0) + IFNULL(LENGTH(extras), 0) AS size
FROM scope_messages FORCE INDEX (PRIMARY)
WHERE (/*each:ranges*/ scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through) /*end*/);

-- name: MessageSave :batchexec
-- Saves edits and deletes. The rows exist, so nothing is inserted.
-- bound: len(rows)
-- under-lock: the scope
-- row: ScopeMessage
INSERT INTO scope_messages
  (scope_id, seq, id, workspace_id, author_member_id, body, created_at, prior_seq, prior_other_seq,
   revision, edited_at, first_body_digest, reactions, reaction_revision, reply_count, last_reply_at,
   extras, client_message_id)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  body = VALUES(body),
  extras = VALUES(extras),
  client_message_id = VALUES(client_message_id),
  revision = VALUES(revision),
  edited_at = VALUES(edited_at),
  first_body_digest = VALUES(first_body_digest),
  reactions = VALUES(reactions),
  reaction_revision = VALUES(reaction_revision),
  reply_count = VALUES(reply_count),
  last_reply_at = VALUES(last_reply_at);

-- name: MessageSaveSummaries :batchexec
-- Saves reaction counts and thread summaries. The rows exist, so nothing is inserted.
-- bound: len(rows)
-- under-lock: the scope
-- row: ScopeMessage
INSERT INTO scope_messages
  (scope_id, seq, id, workspace_id, author_member_id, created_at, prior_seq, prior_other_seq,
   revision, reactions, reaction_revision, reply_count, last_reply_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  revision = VALUES(revision),
  reactions = VALUES(reactions),
  reaction_revision = VALUES(reaction_revision),
  reply_count = VALUES(reply_count),
  last_reply_at = VALUES(last_reply_at);

-- name: MessageListLinks :many
-- What a delete needs to find the newest undeleted message.
-- bound: through - after
-- type: is_deleted=bool
SELECT seq, author_member_id, prior_seq, prior_other_seq, body IS NULL AS is_deleted
FROM scope_messages FORCE INDEX (PRIMARY)
WHERE scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through);

-- name: MessageShortenLinks :exec
-- Links past messages that have been deleted, so that no delete walks over them again.
-- bound: 1
-- under-lock: the scope
-- type: prior_seq=int
-- type: prior_other_seq=int
UPDATE scope_messages
SET prior_seq = LEAST(prior_seq, sqlc.arg(prior_seq)),
    prior_other_seq = LEAST(prior_other_seq, sqlc.arg(prior_other_seq))
WHERE scope_id = ? AND seq = ?;
