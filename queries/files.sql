-- name: FileInsert :exec
-- An upload, before its bytes are published. A repeat changes nothing.
-- bound: 1
-- row: File
INSERT INTO files
  (id, workspace_id, scope_id, member_id, state, name, size, content_type, width, height, created_at,
   pending_id)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE id = id;

-- name: FileList :many
-- bound: len(keys)
SELECT * FROM files WHERE (/*each:keys*/ workspace_id = ? AND id = ? /*end*/);

-- name: FileSave :batchexec
-- Files that a commit has sent or deleted. Their rows exist, so this is a batch of updates.
-- bound: len(rows)
-- under-lock: the file's scope
INSERT INTO files
  (id, workspace_id, scope_id, member_id, state, name, size, content_type, width, height,
   message_scope_id, message_id, created_at, pending_id)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  state = VALUES(state),
  pending_id = VALUES(pending_id),
  name = VALUES(name),
  message_scope_id = VALUES(message_scope_id),
  message_id = VALUES(message_id);

-- name: MessageListUndeleted :many
-- Whether files still have their messages.
-- bound: len(keys)
SELECT scope_id, id, seq FROM scope_messages FORCE INDEX (by_id)
WHERE (/*each:keys*/ scope_id = ? AND id = ? /*end*/) AND body IS NOT NULL;

-- name: FileListPending :many
-- The sweep's queue: unsent files, and deleted ones that still have their bytes.
-- bound: limit
-- allow: workspace: the sweep serves all workspaces
SELECT * FROM files FORCE INDEX (pending) WHERE pending_id > sqlc.arg(skip_id)
ORDER BY pending_id
LIMIT ?;

-- name: FileListAll :many
-- bound: limit
-- allow: workspace: a backfill, or an operator's command, pages through the whole table by key
SELECT * FROM files WHERE id > sqlc.arg(after_id) ORDER BY id LIMIT ?;

-- name: FileMarkDeleted :exec
-- For files whose messages are gone. Nothing else changes those rows, so it needs no scope's lock.
-- bound: len(ids)
-- allow: workspace: the backfill has just read these rows
UPDATE files SET state = 'deleted', name = '', pending_id = id WHERE id IN (sqlc.slice(ids));

-- name: FileDelete :exec
-- Once their bytes are gone.
-- bound: len(ids)
-- allow: workspace: the sweep has just read these rows
DELETE FROM files WHERE id IN (sqlc.slice(ids));

-- name: FileDiscard :exec
-- An upload that found its scope erased, once its bytes are gone.
-- bound: 1
DELETE FROM files WHERE id = ? AND workspace_id = ?;

-- name: FileFreeingPause :one
-- A backup holds this lock, so that no file of its moment loses its bytes before they are copied.
-- True once held. It ends with the connection.
-- bound: 0
-- type: seconds=int
-- allow: portability: its holder takes no other lock, so it cannot deadlock
SELECT GET_LOCK(LEFT(SHA2(CONCAT('agentteam.files.', DATABASE()), 256), 60), sqlc.arg(seconds)) AS held;

-- name: FileFreeingIsAllowed :one
-- bound: 0
-- type: allowed=bool
SELECT IS_FREE_LOCK(LEFT(SHA2(CONCAT('agentteam.files.', DATABASE()), 256), 60)) AS allowed;
