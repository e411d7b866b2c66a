-- name: DraftList :many
-- Where some streaming messages stand.
-- bound: len(pairs)
-- type: pairs=tuple[str, str]
SELECT * FROM message_drafts WHERE (scope_id, message_id) IN (sqlc.slice(pairs));

-- name: DraftSave :batchexec
-- Starts streaming messages, and stores their appends.
-- bound: len(rows)
-- under-lock: the scope
INSERT INTO message_drafts
  (scope_id, message_id, seq, author_member_id, characters, tail, appended_at)
VALUES (?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  seq = VALUES(seq),
  author_member_id = VALUES(author_member_id),
  characters = VALUES(characters),
  tail = VALUES(tail),
  appended_at = VALUES(appended_at);

-- name: DraftDelete :exec
-- For messages that have ended or were deleted.
-- bound: len(pairs)
-- under-lock: the scope
-- type: pairs=tuple[str, str]
DELETE FROM message_drafts WHERE (scope_id, message_id) IN (sqlc.slice(pairs));

-- name: DraftListTimes :many
-- A page of every message that is streaming now, to find the silent ones. An index by time would
-- cost each append a write.
-- bound: limit
-- allow: workspace: background work pages through the whole table by key
SELECT scope_id, message_id, appended_at FROM message_drafts FORCE INDEX (PRIMARY)
WHERE scope_id > sqlc.arg(after_scope_id)
   OR (scope_id = sqlc.arg(after_scope_id) AND message_id > sqlc.arg(after_message_id))
ORDER BY scope_id, message_id
LIMIT ?;

-- name: PieceInsert :batchexec
-- Stores the tails that have grown long.
-- bound: len(rows)
-- under-lock: the scope
INSERT INTO message_pieces (scope_id, seq, start_offset, piece) VALUES (?, ?, ?, ?);

-- name: PieceList :many
-- All the pieces of some streaming messages.
-- bound: limit
SELECT * FROM message_pieces FORCE INDEX (PRIMARY)
WHERE (/*each:places*/ scope_id = ? AND seq = ? /*end*/)
ORDER BY scope_id, seq, start_offset
LIMIT ?;

-- name: PieceDelete :exec
-- For messages that have ended or were deleted.
-- bound: len(places)
-- under-lock: the scope
-- type: places=tuple[str, int, int]
DELETE FROM message_pieces WHERE (scope_id, seq, start_offset) IN (sqlc.slice(places));
