-- name: ErasureInsert :execrows
-- Changes no row if the subject has a job.
-- bound: 1
INSERT INTO erasures (
  id, kind, workspace_id, requested_by, created_at, stage, resume_after, counts, finished_at, revision, lease_ends_at
) VALUES (?, ?, ?, ?, ?, '', '', '{}', 0, 0, 0)
ON DUPLICATE KEY UPDATE id = id;

-- name: ErasureGet :one
-- bound: 1
SELECT * FROM erasures WHERE id = ?;

-- name: ErasureList :many
-- bound: limit
SELECT * FROM erasures WHERE id > sqlc.arg(after_id) ORDER BY id LIMIT ?;

-- name: ErasureListUnfinished :many
-- bound: limit
SELECT id FROM erasures FORCE INDEX (by_finish) WHERE finished_at = 0 AND id > sqlc.arg(after_id)
ORDER BY id
LIMIT ?;

-- name: ErasureSave :execrows
-- Takes the lease or records a batch, unless the row has changed since it was read.
-- bound: 1
UPDATE erasures
SET stage = ?, resume_after = ?, counts = ?, finished_at = ?, lease_ends_at = ?, revision = revision + 1
WHERE id = ? AND revision = ?;

-- name: ErasureDeleteFinished :execrows
-- bound: 1
DELETE FROM erasures WHERE id = ? AND finished_at > 0;
