-- name: StreamAppend :batchexec
-- Extends many members' streams. A row that another server wrote first is left as it is, and
-- is missing from the count.
-- bound: len(rows)
INSERT INTO im_stream_events
  (member_id, first_event_seq, last_event_seq, nonce, segments, created_at)
VALUES (?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE member_id = member_id;

-- name: StreamListAfter :many
-- The rows that follow a position in each of some streams.
-- bound: limit
SELECT * FROM im_stream_events
WHERE (/*each:starts*/ member_id = ? AND first_event_seq > sqlc.arg(after) /*end*/)
ORDER BY member_id, first_event_seq
LIMIT ?;

-- name: StreamListInRanges :many
-- The rows that begin within some ranges of events: a page of replay, or each oldest row.
-- bound: sum(through - after for _, after, through in ranges)
SELECT * FROM im_stream_events
WHERE (/*each:ranges*/ member_id = ? AND first_event_seq > sqlc.arg(after) AND first_event_seq <= sqlc.arg(through) /*end*/);

-- name: StreamGetRowAt :one
-- The row that holds an event.
-- bound: 1
SELECT * FROM im_stream_events
WHERE member_id = ? AND first_event_seq <= sqlc.arg(event_seq)
ORDER BY first_event_seq DESC
LIMIT 1;

-- name: StreamDeleteRange :execrows
-- Sweeps a stream's oldest rows.
-- bound: limit
DELETE FROM im_stream_events
WHERE member_id = ? AND first_event_seq > sqlc.arg(after) AND first_event_seq <= sqlc.arg(through)
ORDER BY first_event_seq
LIMIT ?;

-- name: HeadSave :batchexec
-- Starts a new member's stream, or records compactions of locked ones.
-- bound: len(rows)
INSERT INTO workspace_event_cursors
  (member_id, folded_event_seq, folded_nonce, member_revision, floor_event_seq, floor_nonce)
VALUES (?, ?, ?, ?, 0, 0)
ON DUPLICATE KEY UPDATE
  folded_event_seq = VALUES(folded_event_seq),
  folded_nonce = VALUES(folded_nonce),
  member_revision = VALUES(member_revision);

-- name: HeadList :many
-- How far some streams are compacted and swept, and how often each member's role has changed.
-- bound: 2 * len(member_ids)
-- row: Head
SELECT h.member_id, h.folded_event_seq, h.folded_nonce, h.member_revision, h.floor_event_seq,
       h.floor_nonce, m.revision AS latest_member_revision
FROM workspace_event_cursors h
JOIN workspace_members m ON m.id = h.member_id
WHERE h.member_id IN (sqlc.slice(member_ids));

-- name: HeadLock :many
-- Orders compactions and sweeps of the same stream.
-- bound: len(member_ids)
SELECT * FROM workspace_event_cursors WHERE member_id IN (sqlc.slice(member_ids))
FOR UPDATE NOWAIT;

-- name: HeadListAll :many
-- The sweeper's next page.
-- bound: limit
-- allow: workspace: the sweeper pages through the whole table by key
SELECT * FROM workspace_event_cursors WHERE member_id > sqlc.arg(after_member_id)
ORDER BY member_id
LIMIT ?;

-- name: HeadSetFloor :exec
-- bound: 1
UPDATE workspace_event_cursors SET floor_event_seq = ?, floor_nonce = ? WHERE member_id = ?;

-- name: PositionList :many
-- bound: len(pairs)
-- type: pairs=tuple[str, str]
SELECT * FROM im_stream_positions
WHERE (member_id, scope_id) IN (sqlc.slice(pairs));

-- name: PositionSave :batchexec
-- Compacts stream rows into the frontier, under the lock of each stream's head.
-- bound: len(rows)
INSERT INTO im_stream_positions
  (member_id, scope_id, epoch, is_open, seq, activity_seq, membership_revision, event_seq)
VALUES (?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  epoch = VALUES(epoch),
  is_open = VALUES(is_open),
  seq = VALUES(seq),
  activity_seq = VALUES(activity_seq),
  membership_revision = VALUES(membership_revision),
  event_seq = VALUES(event_seq);
