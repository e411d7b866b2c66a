-- name: SummaryList :many
-- The counts on some long messages.
-- bound: len(places)
-- type: places=tuple[str, int]
SELECT * FROM message_summaries FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN (sqlc.slice(places));

-- name: SummarySave :batchexec
-- Saves the reaction counts and thread summaries of long messages, without touching their rows.
-- bound: len(rows)
-- under-lock: the scope
-- row: ScopeMessage
INSERT INTO message_summaries
  (scope_id, seq, revision, edited_at, reactions, reaction_revision, reply_count, last_reply_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  revision = VALUES(revision),
  edited_at = VALUES(edited_at),
  reactions = VALUES(reactions),
  reaction_revision = VALUES(reaction_revision),
  reply_count = VALUES(reply_count),
  last_reply_at = VALUES(last_reply_at);

-- name: SummaryDelete :exec
-- For messages that were deleted, or are no longer long.
-- bound: len(places)
-- under-lock: the scope
-- type: places=tuple[str, int]
DELETE FROM message_summaries WHERE (scope_id, seq) IN (sqlc.slice(places));

-- name: SummaryListPlaces :many
-- A page of every summary, to copy them into their messages' rows.
-- bound: limit
-- allow: workspace: a backfill pages through the whole table by key
SELECT scope_id, seq FROM message_summaries FORCE INDEX (PRIMARY)
WHERE scope_id > sqlc.arg(after_scope_id)
   OR (scope_id = sqlc.arg(after_scope_id) AND seq > sqlc.arg(after_seq))
ORDER BY scope_id, seq
LIMIT ?;
