-- Run by `agentteam restore` and `agentteam new-history`, never by a server.

-- name: SecretReplace :exec
-- A new name for the database's history makes every cursor from the old one invalid.
-- bound: 1
INSERT INTO server_secrets (name, secret) VALUES (?, LOWER(HEX(RANDOM_BYTES(32))))
ON DUPLICATE KEY UPDATE secret = VALUES(secret);
