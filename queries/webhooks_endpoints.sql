-- name: EndpointInsert :exec
-- bound: 1
-- row: MachineEndpoint
INSERT INTO machine_endpoints
  (machine_id, workspace_id, url, key_id, daemon_version, created_at, failures, retry_at, last_error)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: EndpointGet :one
-- bound: 1
SELECT * FROM machine_endpoints WHERE machine_id = ? AND workspace_id = ?;

-- name: EndpointList :many
-- A page of all endpoints, to find those that no server is feeding.
-- bound: limit
-- allow: workspace: a background step goes through the whole table by key
SELECT machine_id, workspace_id, key_id, retry_at FROM machine_endpoints
WHERE machine_id > sqlc.arg(after_machine_id)
ORDER BY machine_id
LIMIT ?;

-- name: EndpointSaveHealth :exec
-- Changes nothing if the endpoint has been replaced.
-- row: MachineEndpoint
-- bound: 1
UPDATE machine_endpoints SET failures = ?, retry_at = ?, last_error = ?
WHERE machine_id = ? AND key_id = ?;

-- name: EndpointDelete :execrows
-- bound: 1
DELETE FROM machine_endpoints WHERE machine_id = ?;
