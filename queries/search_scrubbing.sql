-- name: ScrubQueueAdd :batchexec
-- Queues a range, in the transaction that indexes an edit or a delete. An existing range widens.
-- bound: len(rows)
-- row: ScrubRange
INSERT INTO search_scrub_queue (scope_id, after_seq, through_seq) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE
  after_seq = LEAST(after_seq, VALUES(after_seq)),
  through_seq = GREATEST(through_seq, VALUES(through_seq));

-- name: ScrubQueueList :many
-- A page of the rare scan for what other servers have queued.
-- bound: limit
-- row: ScrubRange
-- allow: workspace: the scrubber pages through the whole queue by key
SELECT * FROM search_scrub_queue WHERE scope_id > sqlc.arg(after_scope_id) ORDER BY scope_id LIMIT ?;

-- name: ScrubQueueGet :one
-- bound: 1
-- row: ScrubRange
SELECT * FROM search_scrub_queue WHERE scope_id = ?;

-- name: ScrubQueueAdvance :exec
-- Records progress, unless another server has moved the row.
-- bound: 1
UPDATE search_scrub_queue SET after_seq = sqlc.arg(reached)
WHERE scope_id = ? AND after_seq = sqlc.arg(seen);

-- name: ScrubQueueDeleteIfDone :execrows
-- bound: 1
DELETE FROM search_scrub_queue WHERE scope_id = ? AND after_seq >= through_seq;

-- name: ScrubScopeList :many
-- A page of every scope, for the backfill.
-- bound: limit
-- allow: workspace: the backfill covers all workspaces
SELECT * FROM scopes WHERE id >= sqlc.arg(first_id) ORDER BY id LIMIT ?;

-- name: SearchMessageClearDigests :exec
-- Clears first_body_digest of deleted messages.
-- bound: len(seqs)
UPDATE scope_messages SET first_body_digest = NULL WHERE scope_id = ? AND seq IN (sqlc.slice(seqs));

-- name: EmbeddingListDigests :many
-- bound: len(places)
-- row: EmbeddedBody
-- type: places=tuple[str, int]
SELECT scope_id, seq, body_digest FROM search_embeddings FORCE INDEX (PRIMARY)
WHERE (scope_id, seq) IN (sqlc.slice(places));

-- name: EmbeddingDeleteStale :exec
-- Deletes the embeddings of replaced or deleted bodies, unless they have just been recomputed.
-- bound: len(embeddings)
DELETE FROM search_embeddings
WHERE (/*each:embeddings*/ scope_id = ? AND seq = ? AND body_digest = ? /*end*/);

-- name: VectorListDigests :many
-- engine: tidb
-- bound: len(places)
-- row: EmbeddedBody
-- type: places=tuple[str, int]
SELECT scope_id, seq, body_digest FROM search_vectors FORCE INDEX (PRIMARY)
WHERE (scope_id, seq) IN (sqlc.slice(places));

-- name: VectorDeleteStale :exec
-- Deletes the embeddings of replaced or deleted bodies, unless they have just been recomputed.
-- engine: tidb
-- bound: len(embeddings)
DELETE FROM search_vectors
WHERE (/*each:embeddings*/ scope_id = ? AND seq = ? AND body_digest = ? /*end*/);
