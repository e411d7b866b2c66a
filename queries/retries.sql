-- name: ClientRequestInsert :execrows
-- Changes no row for a repeat, after waiting for the first try to commit.
-- bound: 1
INSERT INTO client_requests (id, digest, created_at) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE id = id;

-- name: ClientRequestGet :one
-- bound: 1
SELECT digest FROM client_requests WHERE id = ?;
