-- name: StrayPictureInsert :exec
-- bound: 1
INSERT INTO stray_pictures (id, created_at) VALUES (?, ?)
ON DUPLICATE KEY UPDATE id = id;

-- name: StrayPictureList :many
-- bound: limit
SELECT * FROM stray_pictures WHERE id > sqlc.arg(after_id) ORDER BY id LIMIT ?;

-- name: StrayPictureDelete :execrows
-- MySQL would scan a table this small, and lock the rows of uploads under way.
-- bound: len(ids)
DELETE s FROM stray_pictures s FORCE INDEX (PRIMARY) WHERE s.id IN (sqlc.slice(ids));
