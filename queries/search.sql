-- name: SearchQueueAdd :batchexec
-- Queues locked scopes. A row that is there already goes back to the given message, if earlier.
-- bound: len(rows)
-- row: SearchProgress
INSERT INTO search_queue (home_id, scope_id, seq, pos, activity_seq) VALUES (?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE seq = LEAST(seq, VALUES(seq));

-- name: SearchQueueList :many
-- A page of the rare scan for queued scopes that no hint has named.
-- bound: limit
-- allow: workspace: the indexer pages through the whole queue by key
-- row: SearchProgress
SELECT * FROM search_queue
WHERE home_id > sqlc.arg(after_home_id)
   OR (home_id = sqlc.arg(after_home_id) AND scope_id > sqlc.arg(after_scope_id))
ORDER BY home_id, scope_id
LIMIT ?;

-- name: SearchQueueListInHomes :many
-- The scopes in which a search must look past the index.
-- bound: len(home_ids) + limit
-- row: SearchProgress
SELECT * FROM search_queue WHERE home_id IN (sqlc.slice(home_ids))
ORDER BY home_id, scope_id
LIMIT ?;

-- name: SearchQueueGet :many
-- How far some scopes are indexed.
-- bound: len(places)
-- row: SearchProgress
-- type: places=tuple[str, str]
SELECT * FROM search_queue FORCE INDEX (PRIMARY) WHERE (home_id, scope_id) IN (sqlc.slice(places));

-- name: SearchQueueLock :many
-- bound: len(places)
-- row: SearchProgress
-- type: places=tuple[str, str]
SELECT * FROM search_queue FORCE INDEX (PRIMARY)
WHERE (home_id, scope_id) IN (sqlc.slice(places))
FOR UPDATE NOWAIT;

-- name: SearchQueueSave :batchexec
-- Advances locked rows.
-- bound: len(rows)
-- row: SearchProgress
INSERT INTO search_queue (home_id, scope_id, seq, pos, activity_seq) VALUES (?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE seq = VALUES(seq), pos = VALUES(pos), activity_seq = VALUES(activity_seq);

-- name: SearchQueueDelete :exec
-- Dequeues a scope, under its lock and the row's. Given a list of keys, MySQL may scan the queue.
-- bound: 1
DELETE FROM search_queue WHERE home_id = ? AND scope_id = ?;

-- name: SearchHeadInsert :batchexec
-- Starts empty indexes. Of two indexers that race, one changes no row.
-- bound: len(rows)
INSERT INTO search_heads (home_id, open_block, spans) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE home_id = home_id;

-- name: SearchHeadLock :many
-- bound: len(home_ids)
SELECT * FROM search_heads FORCE INDEX (PRIMARY)
WHERE home_id IN (sqlc.slice(home_ids))
FOR UPDATE NOWAIT;

-- name: SearchHeadList :many
-- Here and below, a blob over `longest` bytes is left out; the caller reads those a few at a time.
-- bound: len(home_ids)
-- row: SearchBlob
-- type: longest=int
-- type: size=int
-- type: content=bytes | None
SELECT home_id, open_block AS number, LENGTH(spans) AS size,
       IF(LENGTH(spans) <= sqlc.arg(longest), spans, NULL) AS content
FROM search_heads FORCE INDEX (PRIMARY) WHERE home_id IN (sqlc.slice(home_ids));

-- name: SearchHeadSave :batchexec
-- Updates locked heads.
-- under-lock: the head
-- bound: len(rows)
INSERT INTO search_heads (home_id, open_block, spans) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE open_block = VALUES(open_block), spans = VALUES(spans);

-- name: SearchBlockList :many
-- Which of the given blocks hold three terms. The empty term matches all.
-- bound: len(places)
-- type: places=tuple[str, int]
-- type: first=bytes
-- type: second=bytes
-- type: third=bytes
-- row: SearchBlob
-- type: longest=int
-- type: size=int
-- type: content=bytes | None
SELECT home_id, block AS number, LENGTH(docs) AS size,
       IF(LENGTH(docs) <= sqlc.arg(longest), docs, NULL) AS content
FROM search_blocks FORCE INDEX (PRIMARY)
WHERE (home_id, block) IN (sqlc.slice(places)) AND LOCATE(sqlc.arg(first), docs) > 0
  AND LOCATE(sqlc.arg(second), docs) > 0 AND LOCATE(sqlc.arg(third), docs) > 0;

-- name: SearchBlockListNumber :many
-- The same for one number in many homes, which TiDB plans in a third of the time.
-- bound: len(home_ids)
-- type: first=bytes
-- type: second=bytes
-- type: third=bytes
-- row: SearchBlob
-- type: longest=int
-- type: size=int
-- type: content=bytes | None
SELECT home_id, block AS number, LENGTH(docs) AS size,
       IF(LENGTH(docs) <= sqlc.arg(longest), docs, NULL) AS content
FROM search_blocks FORCE INDEX (PRIMARY)
WHERE home_id IN (sqlc.slice(home_ids)) AND block = sqlc.arg(number)
  AND LOCATE(sqlc.arg(first), docs) > 0 AND LOCATE(sqlc.arg(second), docs) > 0
  AND LOCATE(sqlc.arg(third), docs) > 0;

-- name: SearchBlockSave :batchexec
-- under-lock: the head
-- bound: len(rows)
INSERT INTO search_blocks (home_id, block, docs) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE docs = VALUES(docs);

-- name: SearchBlockAppend :batchexec
-- Adds docs to stored blocks. Each value is the array's new header, of three bytes, and the new docs.
-- under-lock: the head
-- bound: len(rows)
INSERT INTO search_blocks (home_id, block, docs) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE
  docs = CONCAT(LEFT(VALUES(docs), 3), SUBSTRING(docs, 4), SUBSTRING(VALUES(docs), 4));

-- name: SearchBlockDeleteBefore :execrows
-- Drops what a rebuild has replaced.
-- bound: limit
DELETE FROM search_blocks WHERE home_id = ? AND block < ? ORDER BY block LIMIT ?;

-- name: SearchShelfList :many
-- Which of the given shelves hold a term, in the part that it hashes to. The part stands outside
-- the list, since TiDB plans each element of a tuple at more cost than it reads the row.
-- bound: len(places)
-- type: places=tuple[str, int]
-- type: term=bytes
-- row: SearchBlob
-- type: longest=int
-- type: size=int
-- type: content=bytes | None
SELECT home_id, shelf AS number, LENGTH(terms) AS size,
       IF(LENGTH(terms) <= sqlc.arg(longest), terms, NULL) AS content
FROM search_shelves FORCE INDEX (PRIMARY)
WHERE (home_id, shelf) IN (sqlc.slice(places)) AND part = sqlc.arg(part)
  AND LOCATE(sqlc.arg(term), terms) > 0;

-- name: SearchShelfListNumber :many
-- The same for one number in many homes.
-- bound: len(home_ids)
-- type: term=bytes
-- row: SearchBlob
-- type: longest=int
-- type: size=int
-- type: content=bytes | None
SELECT home_id, shelf AS number, LENGTH(terms) AS size,
       IF(LENGTH(terms) <= sqlc.arg(longest), terms, NULL) AS content
FROM search_shelves FORCE INDEX (PRIMARY)
WHERE home_id IN (sqlc.slice(home_ids)) AND shelf = sqlc.arg(number) AND part = sqlc.arg(part)
  AND LOCATE(sqlc.arg(term), terms) > 0;

-- name: SearchShelfListParts :many
-- A shelf that is to be scrubbed.
-- bound: len(parts)
-- row: SearchBlob
-- type: longest=int
-- type: size=int
-- type: content=bytes | None
SELECT home_id, part AS number, LENGTH(terms) AS size,
       IF(LENGTH(terms) <= sqlc.arg(longest), terms, NULL) AS content
FROM search_shelves FORCE INDEX (PRIMARY)
WHERE home_id = ? AND shelf = ? AND part IN (sqlc.slice(parts));

-- name: SearchShelfDelete :exec
-- Deletes a shelf, before its scrubbed contents are appended again.
-- under-lock: the head
-- bound: len(parts)
DELETE FROM search_shelves WHERE home_id = ? AND shelf = ? AND part IN (sqlc.slice(parts));

-- name: SearchShelfAppend :batchexec
-- Adds the terms of full blocks to their shelves.
-- under-lock: the head
-- bound: len(rows)
INSERT INTO search_shelves (home_id, shelf, part, terms) VALUES (?, ?, ?, ?)
ON DUPLICATE KEY UPDATE terms = CONCAT(terms, VALUES(terms));

-- name: SearchShelfDeleteBefore :execrows
-- Drops what a rebuild has replaced.
-- bound: limit
DELETE FROM search_shelves WHERE home_id = ? AND shelf < ? ORDER BY shelf, part LIMIT ?;

-- name: SearchScopeList :many
-- A page of every scope, for a rebuild.
-- bound: limit
-- allow: workspace: the operator's rebuild covers all workspaces
SELECT id, parent_scope_id, latest_seq FROM scopes WHERE id > sqlc.arg(after_id) ORDER BY id LIMIT ?;

-- name: SearchMessageListStates :many
-- Whether some messages were edited or deleted, without their bodies.
-- bound: len(places)
-- row: MessageState
-- type: places=tuple[str, int]
-- type: is_deleted=bool
SELECT scope_id, seq, created_at, revision, edited_at, body IS NULL AS is_deleted
FROM scope_messages FORCE INDEX (PRIMARY)
WHERE (scope_id, seq) IN (sqlc.slice(places));

-- name: SearchMemberListNames :many
-- The names of a page of members, for a query that names one.
-- bound: len(ids)
SELECT id, name FROM workspace_members FORCE INDEX (PRIMARY)
WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: SearchHomeListNames :many
-- The channels and DMs that a member may see, for a query with `in:`.
-- bound: len(ids)
SELECT id, name, dm_member_ids FROM scopes FORCE INDEX (PRIMARY)
WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;
