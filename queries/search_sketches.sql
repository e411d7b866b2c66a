-- name: SketchHeadInsert :exec
-- Starts an empty index: 0x90 is MessagePack's empty list.
-- bound: 1
INSERT INTO search_sketch_heads (home_id, blocks) VALUES (?, X'90')
ON DUPLICATE KEY UPDATE home_id = home_id;

-- name: SketchHeadLock :one
-- bound: 1
SELECT blocks FROM search_sketch_heads WHERE home_id = ? FOR UPDATE;

-- name: SketchHeadSave :exec
-- under-lock: the head
-- bound: 1
UPDATE search_sketch_heads SET blocks = ? WHERE home_id = ?;

-- name: SketchHeadList :many
-- bound: len(home_ids)
SELECT * FROM search_sketch_heads FORCE INDEX (PRIMARY) WHERE home_id IN (sqlc.slice(home_ids));

-- name: SketchBlockList :many
-- bound: len(places)
-- type: places=tuple[str, int]
SELECT * FROM search_sketch_blocks FORCE INDEX (PRIMARY)
WHERE (home_id, block) IN (sqlc.slice(places));

-- name: SketchBlockSave :batchexec
-- under-lock: the head
-- bound: len(rows)
INSERT INTO search_sketch_blocks (home_id, block, sketches) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE sketches = VALUES(sketches);

-- name: SketchBlockDelete :exec
-- Deletes blocks that have lost their last sketch.
-- under-lock: the head
-- bound: len(blocks)
DELETE FROM search_sketch_blocks WHERE home_id = ? AND block IN (sqlc.slice(blocks));

-- name: SketchPlaceList :many
-- bound: len(seqs)
SELECT * FROM search_sketch_places FORCE INDEX (PRIMARY)
WHERE scope_id = ? AND seq IN (sqlc.slice(seqs));

-- name: SketchPlaceSave :batchexec
-- under-lock: the head
-- bound: len(rows)
INSERT INTO search_sketch_places (scope_id, seq, block, body_digest) VALUES (?, ?, ?, ?)
ON DUPLICATE KEY UPDATE block = VALUES(block), body_digest = VALUES(body_digest);

-- name: SketchPlaceDelete :exec
-- under-lock: the head
-- bound: len(seqs)
DELETE FROM search_sketch_places WHERE scope_id = ? AND seq IN (sqlc.slice(seqs));
