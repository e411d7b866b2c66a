-- name: CheckpointGet :one
-- bound: 1
SELECT * FROM im_stream_cursors WHERE member_id = ? AND client_id = ?;

-- name: CheckpointSave :batchexec
-- Stores acks and fences. Neither moves back within a history.
-- bound: len(rows)
INSERT INTO im_stream_cursors
  (member_id, client_id, acked_event_seq, fence_event_seq, cursor_generation, updated_at, acked_event_id, acked_event_id_seq)
VALUES (?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  acked_event_id = IF(cursor_generation = VALUES(cursor_generation) AND acked_event_id_seq > VALUES(acked_event_id_seq), acked_event_id, VALUES(acked_event_id)),
  acked_event_id_seq = GREATEST(IF(cursor_generation = VALUES(cursor_generation), acked_event_id_seq, 0), VALUES(acked_event_id_seq)),
  acked_event_seq = GREATEST(IF(cursor_generation = VALUES(cursor_generation), acked_event_seq, 0), VALUES(acked_event_seq)),
  fence_event_seq = GREATEST(IF(cursor_generation = VALUES(cursor_generation), fence_event_seq, 0), VALUES(fence_event_seq)),
  cursor_generation = VALUES(cursor_generation),
  updated_at = VALUES(updated_at);

-- name: CheckpointList :many
-- The next checkpoints of one member, and then of others.
-- bound: limit
-- row: ClientPosition
SELECT member_id, client_id, acked_event_seq AS event_seq, updated_at FROM im_stream_cursors
WHERE (/*each:starts*/ member_id = ? AND client_id > sqlc.arg(after_client_id) /*end*/)
ORDER BY member_id, client_id
LIMIT ?;

-- name: CheckpointDelete :execrows
-- Deletes idle checkpoints, unless they have moved since they were read.
-- bound: len(checkpoints)
DELETE FROM im_stream_cursors
WHERE (/*each:checkpoints*/ member_id = ? AND client_id = ? AND updated_at = ? /*end*/);

-- name: SyncCursorSave :exec
-- Records the position that a sync client has confirmed.
-- bound: 1
INSERT INTO message_sync_cursors (member_id, client_id, event_seq, updated_at) VALUES (?, ?, ?, ?)
ON DUPLICATE KEY UPDATE event_seq = VALUES(event_seq), updated_at = VALUES(updated_at);

-- name: SyncCursorList :many
-- The next sync clients of one member, and then of others.
-- bound: limit
-- row: ClientPosition
SELECT member_id, client_id, event_seq AS event_seq, updated_at FROM message_sync_cursors
WHERE (/*each:starts*/ member_id = ? AND client_id > sqlc.arg(after_client_id) /*end*/)
ORDER BY member_id, client_id
LIMIT ?;

-- name: SyncCursorDelete :execrows
-- Forgets idle sync clients, unless they have asked since they were read.
-- bound: len(cursors)
DELETE FROM message_sync_cursors
WHERE (/*each:cursors*/ member_id = ? AND client_id = ? AND updated_at = ? /*end*/);
