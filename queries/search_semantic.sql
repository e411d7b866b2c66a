-- name: EmbeddingQueueAdd :batchexec
-- Queues messages for embedding, in the transaction that indexes their text.
-- bound: len(rows)
INSERT INTO search_embedding_queue (scope_id, after_seq, through_seq, pos, home_id, lease_ends_at)
VALUES (?, ?, ?, ?, ?, 0)
ON DUPLICATE KEY UPDATE home_id = VALUES(home_id), lease_ends_at = 0;

-- name: EmbeddingQueueFindInHomes :one
-- Whether a search lacks some messages.
-- bound: len(home_ids) + 1
SELECT home_id FROM search_embedding_queue FORCE INDEX (by_home)
WHERE home_id IN (sqlc.slice(home_ids))
ORDER BY home_id
LIMIT 1;

-- name: EmbeddingBackfillForget :exec
-- Has the backfill of every other model start again, since this server's work is not theirs.
-- bound: 20
-- allow: unbounded: there is one such row, or one for each model while servers disagree
DELETE FROM backfills WHERE name LIKE 'embed\_%' AND name <> sqlc.arg(kept_id);

-- name: EmbeddingQueueList :many
-- A page of the rare scan for runs that other servers have queued. Only a scope's first run counts.
-- bound: limit
-- row: EmbeddingRun
-- allow: workspace: the embedder pages through the whole queue by key
SELECT * FROM search_embedding_queue WHERE scope_id > sqlc.arg(skip_scope_id)
ORDER BY scope_id, after_seq, through_seq, pos
LIMIT ?;

-- name: EmbeddingQueueListInScope :many
-- The next runs of a scope, above those that have been deleted.
-- bound: limit
-- row: EmbeddingRun
SELECT * FROM search_embedding_queue WHERE scope_id = ? AND after_seq >= sqlc.arg(first)
ORDER BY after_seq, through_seq, pos
LIMIT ?;

-- name: EmbeddingQueueLease :execrows
-- Takes the lease. Of the servers that saw it free, only one changes the row.
-- bound: 1
UPDATE search_embedding_queue SET lease_ends_at = sqlc.arg(ends_at)
WHERE scope_id = ? AND after_seq = ? AND through_seq = ? AND pos = ?
  AND lease_ends_at = sqlc.arg(seen);

-- name: EmbeddingQueueDelete :exec
-- bound: 1
DELETE FROM search_embedding_queue
WHERE scope_id = ? AND after_seq = ? AND through_seq = ? AND pos = ?;

-- name: EmbeddingSave :batchexec
-- bound: len(rows)
INSERT INTO search_embeddings (scope_id, seq, model, body_digest, embedding) VALUES (?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  model = VALUES(model), body_digest = VALUES(body_digest), embedding = VALUES(embedding);

-- name: EmbeddingDelete :exec
-- Deletes the embeddings of deleted messages.
-- bound: len(seqs)
DELETE FROM search_embeddings WHERE scope_id = ? AND seq IN (sqlc.slice(seqs));

-- name: EmbeddingList :many
-- A search's shortlist, to be ranked by the server; or what need not be embedded again.
-- bound: len(places)
-- type: places=tuple[str, int]
SELECT * FROM search_embeddings FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN (sqlc.slice(places));

-- name: VectorSave :batchexec
-- engine: tidb
-- bound: len(rows)
INSERT INTO search_vectors (scope_id, seq, model, body_digest, embedding) VALUES (?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  model = VALUES(model), body_digest = VALUES(body_digest), embedding = VALUES(embedding);

-- name: VectorDelete :exec
-- Deletes the embeddings of deleted messages.
-- engine: tidb
-- bound: len(seqs)
DELETE FROM search_vectors WHERE scope_id = ? AND seq IN (sqlc.slice(seqs));

-- name: VectorList :many
-- What need not be embedded again.
-- engine: tidb
-- bound: len(places)
-- type: places=tuple[str, int]
SELECT * FROM search_vectors FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN (sqlc.slice(places));

-- name: VectorListDistances :many
-- Measures a search's shortlist.
-- engine: tidb
-- bound: len(places)
-- type: places=tuple[str, int]
-- type: target=str
-- type: dimension=int
-- type: distance=float
SELECT scope_id, seq, body_digest, VEC_COSINE_DISTANCE(embedding, sqlc.arg(target)) AS distance
FROM search_vectors FORCE INDEX (PRIMARY)
WHERE (scope_id, seq) IN (sqlc.slice(places)) AND model = ?
  AND VEC_DIMS(embedding) = sqlc.arg(dimension);
