-- name: OutboxInsert :batchexec
-- Queues the wakes of a batch of writes, in their transaction. Two for one message in the same
-- millisecond are one.
-- bound: len(rows)
-- under-lock: the scope
INSERT INTO scope_fanout_outbox
  (machine_id, created_at, scope_id, seq, agent_member_id, reason, chain, cause, status)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'queued')
ON DUPLICATE KEY UPDATE seq = seq;

-- name: OutboxListOldest :many
-- What a machine is sent next, with some that it has not acked yet. `since` skips deleted rows.
-- bound: limit
SELECT * FROM scope_fanout_outbox WHERE machine_id = ? AND created_at >= sqlc.arg(since)
ORDER BY created_at, scope_id, seq, agent_member_id
LIMIT ?;

-- name: OutboxList :many
-- bound: len(keys)
SELECT * FROM scope_fanout_outbox
WHERE (/*each:keys*/ machine_id = ? AND created_at = ? AND scope_id = ? AND seq = ? AND agent_member_id = ? /*end*/);

-- name: OutboxMarkSent :exec
-- bound: len(keys)
UPDATE scope_fanout_outbox SET status = 'sent'
WHERE (/*each:keys*/ machine_id = ? AND created_at = ? AND scope_id = ? AND seq = ? AND agent_member_id = ? /*end*/);

-- name: OutboxCountAttempt :exec
-- The agent names the attempt, so a repeated call counts once.
-- bound: len(keys)
UPDATE scope_fanout_outbox SET attempts = sqlc.arg(attempts)
WHERE (/*each:keys*/ machine_id = ? AND created_at = ? AND scope_id = ? AND seq = ? AND agent_member_id = ? /*end*/);

-- name: OutboxDelete :exec
-- Deletes what was acked, or is no longer due.
-- bound: len(keys)
DELETE FROM scope_fanout_outbox
WHERE (/*each:keys*/ machine_id = ? AND created_at = ? AND scope_id = ? AND seq = ? AND agent_member_id = ? /*end*/);

-- name: OutboxGetNextMachine :one
-- The next machine for which anything waits, and its oldest row's time.
-- bound: 1
-- allow: workspace: the sweeper steps through the whole table by key
SELECT machine_id, created_at FROM scope_fanout_outbox WHERE machine_id > sqlc.arg(after_machine_id)
ORDER BY machine_id, created_at
LIMIT 1;

-- name: OutboxListNewestTimes :many
-- Finds where a machine's backlog passes its cap.
-- bound: limit
SELECT created_at FROM scope_fanout_outbox WHERE machine_id = ? AND created_at >= sqlc.arg(since)
ORDER BY created_at DESC
LIMIT ?;

-- name: OutboxDeleteBetween :execrows
-- Sweeps a machine's oldest rows.
-- bound: limit
DELETE FROM scope_fanout_outbox
WHERE machine_id = ? AND created_at >= sqlc.arg(since) AND created_at < sqlc.arg(before)
ORDER BY created_at, scope_id, seq, agent_member_id
LIMIT ?;
