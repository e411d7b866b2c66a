-- name: BackfillGet :one
-- bound: 1
SELECT * FROM backfills WHERE name = ?;

-- name: BackfillInsertIfAbsent :exec
-- bound: 1
INSERT INTO backfills (name, resume_after, finished, revision, lease_ends_at) VALUES (?, '', FALSE, 0, 0)
ON DUPLICATE KEY UPDATE name = name;

-- name: BackfillSave :execrows
-- Takes the lease or records a batch, unless the row has changed since it was read.
-- bound: 1
UPDATE backfills SET resume_after = ?, finished = ?, lease_ends_at = ?, revision = revision + 1
WHERE name = ? AND revision = ?;

-- name: BackfillRestart :exec
-- Starts again from the first key, since an older server may have written rows anywhere.
-- bound: 1
UPDATE backfills SET resume_after = '', finished = FALSE, lease_ends_at = ?, revision = revision + 1
WHERE name = ?;
