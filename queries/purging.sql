-- name: MessageListTimes :many
-- One step of a binary search for a time, in each of some scopes.
-- bound: len(places)
-- type: places=tuple[str, int]
SELECT scope_id, seq, created_at FROM scope_messages FORCE INDEX (PRIMARY)
WHERE (scope_id, seq) IN (sqlc.slice(places));

-- name: ActivityListTimes :many
-- The same, in their activities.
-- bound: len(places)
SELECT scope_id, seq, pos, created_at FROM scope_activity_events FORCE INDEX (by_seq)
WHERE (/*each:places*/ scope_id = ? AND seq = ? /*end*/);

-- name: PurgeStart :execrows
-- Changes one row if no purge of the channel or DM was unfinished, and otherwise none or two.
-- bound: 1
INSERT INTO scope_purges (scope_id, before_at) VALUES (?, ?)
ON DUPLICATE KEY UPDATE before_at = GREATEST(before_at, VALUES(before_at));

-- name: PurgeList :many
-- A page of the purges that are unfinished.
-- bound: limit
-- allow: workspace: background work pages through the whole table by key
SELECT * FROM scope_purges WHERE scope_id > sqlc.arg(after_scope_id) ORDER BY scope_id LIMIT ?;

-- name: PurgeFinish :exec
-- The row stays if another purge reaches further.
-- bound: 1
DELETE FROM scope_purges WHERE scope_id = ? AND before_at <= ?;

-- name: PurgeListMessages :many
-- The next rows under a floor, without their bodies.
-- bound: limit
-- type: is_deleted=bool
SELECT seq, id, last_reply_at, extras, body IS NULL AS is_deleted, client_message_id, first_body_digest
FROM scope_messages FORCE INDEX (PRIMARY)
WHERE scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through)
ORDER BY seq
LIMIT ?;

-- name: MessageListKept :many
-- The newest rows under a floor. Once it has been purged, they are all roots of threads.
-- bound: limit
SELECT seq FROM scope_messages FORCE INDEX (PRIMARY)
WHERE scope_id = ? AND seq <= sqlc.arg(through)
ORDER BY seq DESC
LIMIT ?;

-- name: PurgeMessages :exec
-- bound: len(seqs)
-- under-lock: the scope
DELETE FROM scope_messages WHERE scope_id = ? AND seq IN (sqlc.slice(seqs));

-- name: PurgeActivities :execrows
-- Oldest first, so that a reader who finds one activity has all the later ones.
-- bound: limit
DELETE FROM scope_activity_events
WHERE scope_id = ? AND pos <= sqlc.arg(through)
ORDER BY pos
LIMIT ?;

-- name: PurgeListMentions :many
-- bound: limit
SELECT * FROM message_mentions FORCE INDEX (PRIMARY)
WHERE scope_id = ? AND seq <= sqlc.arg(through)
ORDER BY seq, target_id
LIMIT ?;

-- name: PurgeMentions :execrows
-- Deletes the page that PurgeListMentions has just read.
-- bound: limit
-- under-lock: the scope
DELETE FROM message_mentions
WHERE scope_id = ? AND seq <= sqlc.arg(through)
ORDER BY seq, target_id
LIMIT ?;

-- name: PurgeListReactions :many
-- bound: limit
SELECT * FROM scope_message_reactions FORCE INDEX (PRIMARY)
WHERE scope_id = ? AND message_seq <= sqlc.arg(through)
ORDER BY message_seq, member_id, reaction
LIMIT ?;

-- name: PurgeReactions :execrows
-- Deletes the page that PurgeListReactions has just read.
-- bound: limit
-- under-lock: the scope
DELETE FROM scope_message_reactions
WHERE scope_id = ? AND message_seq <= sqlc.arg(through)
ORDER BY message_seq, member_id, reaction
LIMIT ?;

-- name: PurgeListSketches :many
-- bound: limit
SELECT seq FROM search_sketch_places FORCE INDEX (PRIMARY)
WHERE scope_id = ? AND seq <= sqlc.arg(through)
ORDER BY seq
LIMIT ?;

-- name: PurgeEmbeddings :execrows
-- bound: limit
DELETE FROM search_embeddings WHERE scope_id = ? AND seq <= sqlc.arg(through) ORDER BY seq LIMIT ?;

-- name: PurgeVectors :execrows
-- engine: tidb
-- bound: limit
DELETE FROM search_vectors WHERE scope_id = ? AND seq <= sqlc.arg(through) ORDER BY seq LIMIT ?;

-- name: PurgeSearchBlocks :exec
-- Deletes blocks that have lost their last doc.
-- under-lock: the head
-- bound: len(blocks)
DELETE FROM search_blocks WHERE home_id = ? AND block IN (sqlc.slice(blocks));

-- name: OutboxListAfter :many
-- A page of a machine's outbox, to find the rows of purged messages.
-- bound: limit + 2
SELECT * FROM scope_fanout_outbox FORCE INDEX (PRIMARY)
WHERE machine_id = ?
  AND (created_at > sqlc.arg(after_at)
    OR (created_at = sqlc.arg(after_at) AND scope_id > sqlc.arg(after_scope_id))
    OR (created_at = sqlc.arg(after_at) AND scope_id = sqlc.arg(after_scope_id) AND seq > sqlc.arg(after_seq))
    OR (created_at = sqlc.arg(after_at) AND scope_id = sqlc.arg(after_scope_id) AND seq = sqlc.arg(after_seq) AND agent_member_id > sqlc.arg(after_member_id)))
ORDER BY created_at, scope_id, seq, agent_member_id
LIMIT ?;
