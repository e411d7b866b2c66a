-- How a server notices that the database has lost commits, as after a failover to a lagging replica.

-- name: WitnessListScopes :many
-- The present versions of the scopes that a server last saw change.
-- bound: len(ids)
-- row: ScopeVersion
SELECT w.id, w.version FROM scopes w FORCE INDEX (PRIMARY)
WHERE w.id IN (sqlc.slice(ids)) AND w.workspace_id IN (sqlc.slice(workspace_ids));

-- name: WitnessListMemberships :many
-- The same for memberships.
-- bound: len(pairs)
-- type: pairs=tuple[str, str]
SELECT member_id, scope_id, revision FROM scope_memberships FORCE INDEX (PRIMARY)
WHERE (member_id, scope_id) IN (sqlc.slice(pairs));

-- name: WitnessListStreamRows :many
-- The same for stream rows.
-- bound: len(pairs)
-- type: pairs=tuple[str, int]
SELECT member_id, first_event_seq, nonce FROM im_stream_events FORCE INDEX (PRIMARY)
WHERE (member_id, first_event_seq) IN (sqlc.slice(pairs));

-- name: WitnessListErased :many
-- Which of the workspaces that lack such rows have been erased.
-- bound: len(ids)
SELECT id FROM erasures WHERE id IN (sqlc.slice(ids));

-- name: HistoryReplace :exec
-- Starts a new history, unless another server has just done so. The old one is named by its digest.
-- bound: 1
-- type: digest=str
UPDATE server_secrets SET secret = LOWER(HEX(RANDOM_BYTES(32)))
WHERE name = 'history' AND SHA2(secret, 256) = sqlc.arg(digest);

-- name: StreamDeleteStranded :exec
-- Deletes stream rows that a server appended before it noticed that earlier rows had been lost.
-- bound: len(keys)
DELETE FROM im_stream_events
WHERE (/*each:keys*/ member_id = ? AND first_event_seq = ? AND nonce = ? /*end*/);
