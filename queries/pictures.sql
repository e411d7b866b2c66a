-- name: StrayPictureInsert :exec
-- bound: 1
INSERT INTO stray_pictures (id, created_at) VALUES (?, ?)
ON DUPLICATE KEY UPDATE id = id;

-- name: StrayPictureList :many
-- bound: limit
SELECT * FROM stray_pictures WHERE id > sqlc.arg(after_id) ORDER BY id LIMIT ?;

-- name: StrayPictureDelete :execrows
-- bound: 1
DELETE FROM stray_pictures WHERE id = ?;
