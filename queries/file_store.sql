-- Which store holds this database's files. app/agentteam/blobs/binding.py explains the value.

-- name: FileStoreBind :execrows
-- Names the store, before its first blob. It changes no row if another server was first.
-- bound: 1
INSERT INTO server_secrets (name, secret) VALUES ('file_store', ?)
ON DUPLICATE KEY UPDATE name = name;

-- name: FileStoreRebind :execrows
-- Records the store's latest mark, unless another server has just left one.
-- bound: 1
UPDATE server_secrets SET secret = sqlc.arg(new) WHERE name = 'file_store' AND secret = sqlc.arg(old);
