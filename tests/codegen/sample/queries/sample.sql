-- This heading belongs to no query.

-- name: EntryInsert :batchexec
INSERT INTO entries (scope_id, seq, body, pinned, kind, payload, score) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: EntryGet :one
-- One entry — "whole",
-- by its key.
-- bound: 1
-- allow: star: the sample wants every column
-- allow: other: with: a colon
SELECT * FROM entries WHERE scope_id = ? AND seq = ?;

-- name: EntryListRanges :many
-- row: EntryKey
SELECT scope_id, seq FROM entries
WHERE (/*each:ranges*/ scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through) /*end*/)
  AND kind = ? -- is this a ? in a comment; yes
ORDER BY scope_id, seq LIMIT ?;

-- name: EntryListKeys :many
-- row: EntryKey
-- type: pairs=tuple[str, int]
SELECT scope_id, seq FROM entries WHERE (scope_id, seq) IN (sqlc.slice(pairs)) ORDER BY scope_id, seq;

-- name: EntryListSeqs :many
SELECT seq FROM entries
WHERE scope_id IN (sqlc.slice(scope_ids)) AND seq IN (sqlc.slice(seqs)) ORDER BY seq;

-- name: EntryListNested :many
SELECT page.seq, c.total
FROM (SELECT scope_id, seq FROM entries WHERE scope_id = sqlc.arg(scope_id) ORDER BY seq LIMIT ?) page
LEFT JOIN counters c ON c.id = page.scope_id AND c.id = sqlc.arg(scope_id)
ORDER BY page.seq LIMIT ?;

-- name: EntrySummary :one
-- type: total=int | None, highest=int | None
SELECT SUM(seq) AS total, MAX(seq) AS highest, COUNT(*) > 0 AS any_found, '{it''s ?; 5%}' AS odd
FROM entries WHERE scope_id = ?;

-- name: EntrySetBody :execrows
UPDATE entries SET body = sqlc.narg(body) WHERE scope_id = ? AND seq >= sqlc.arg(first);

-- name: EntryClear :exec
DELETE FROM entries;

-- name: CounterAdd :batchexec
INSERT INTO counters (id, total, touched_at) VALUES (?, ?, 0)
ON DUPLICATE KEY UPDATE total = total + VALUES(total), touched_at = sqlc.arg(now);

-- name: CounterList :many
SELECT id, total, touched_at FROM counters ORDER BY id;

-- name: EmbeddingInsert :exec
-- engine: tidb
INSERT INTO embeddings (id, embedding) VALUES (?, ?);

-- name: EmbeddingGet :one
-- engine: tidb
SELECT embedding FROM embeddings WHERE id = ?;

-- name: EntrySaveBody :execrows
-- row: Entry
UPDATE entries SET body = ? WHERE seq = ? AND scope_id = ?;
