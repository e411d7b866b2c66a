-- name: MarkerSave :batchexec
-- Marks scopes dirty. Revision 0, which restores swept markers, changes no existing row.
-- bound: len(rows)
INSERT INTO member_scope_sync_dirty (member_id, scope_id, revision) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE revision = GREATEST(revision, VALUES(revision));

-- name: MarkerListWindow :many
-- For catching up: the next markers of one member, and then of others, up to the scan budget.
-- bound: limit
SELECT * FROM member_scope_sync_dirty
WHERE (/*each:starts*/ member_id = ? AND scope_id > sqlc.arg(after_scope_id) /*end*/)
ORDER BY member_id, scope_id
LIMIT ?;

-- name: MarkerListAll :many
-- The sweeper's next page.
-- bound: limit
-- allow: workspace: the sweeper pages through the whole table by key
SELECT * FROM member_scope_sync_dirty
WHERE member_id > sqlc.arg(after_member_id)
   OR (member_id = sqlc.arg(after_member_id) AND scope_id > sqlc.arg(after_scope_id))
ORDER BY member_id, scope_id
LIMIT ?;

-- name: MarkerDelete :execrows
-- Deletes markers that the stream has caught up with, unless rewritten since they were read.
-- bound: len(markers)
DELETE FROM member_scope_sync_dirty
WHERE (/*each:markers*/ member_id = ? AND scope_id = ? AND revision = ? /*end*/);
