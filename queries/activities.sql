-- name: ActivityInsert :batchexec
-- bound: len(rows)
-- under-lock: the scope
INSERT INTO scope_activity_events
  (scope_id, pos, seq, kind, actor_member_id, message_seq, revision, reaction, created_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: ActivityListInRanges :many
-- The activity in some ranges of scope logs.
-- bound: sum(through - after for _, after, through in ranges)
SELECT * FROM scope_activity_events FORCE INDEX (PRIMARY)
WHERE (/*each:ranges*/ scope_id = ? AND pos > sqlc.arg(after) AND pos <= sqlc.arg(through) /*end*/);

-- name: ActivityGetSeqAt :one
-- How much of a log, up to a position, is activity. Lets replay start inside a long range.
-- bound: 1
SELECT seq FROM scope_activity_events FORCE INDEX (PRIMARY)
WHERE scope_id = ? AND pos <= ?
ORDER BY pos DESC
LIMIT 1;
