-- What erasing a channel and erasing a workspace delete, besides what a purge does.

-- name: ScopeListThreads :many
-- A page of the threads of a channel or DM.
-- bound: limit
SELECT id FROM scopes FORCE INDEX (by_parent)
WHERE parent_scope_id = ? AND id > sqlc.arg(after_id)
ORDER BY id
LIMIT ?;

-- name: ScopeListInWorkspace :many
-- A page of a workspace's public or private scopes. The private ones include DMs and threads.
-- bound: limit
SELECT id FROM scopes FORCE INDEX (by_visibility)
WHERE workspace_id = ? AND visibility = ? AND id > sqlc.arg(after_id)
ORDER BY id
LIMIT ?;

-- name: ScopeListSizes :many
-- How much some scopes hold, without filling the cache with their rows.
-- bound: len(ids)
-- row: ScopeSize
SELECT id, type, latest_seq, floor_seq, erased_pos FROM scopes FORCE INDEX (PRIMARY)
WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: FileListInScopes :many
-- bound: len(scope_ids) + limit
SELECT id FROM files FORCE INDEX (by_scope) WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, id
LIMIT ?;

-- name: ChannelNameListOfScopes :many
-- The names that some channels have, or once had.
-- bound: len(scope_ids) + limit
SELECT * FROM channel_names FORCE INDEX (by_scope) WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, name_id
LIMIT ?;

-- name: ClientRequestDelete :exec
-- A request's digest would confirm a guess at the name that it gave.
-- bound: len(ids)
DELETE FROM client_requests WHERE id IN (sqlc.slice(ids));

-- name: DefaultChannelsRemove :exec
-- bound: 1
-- type: scope_id=str
UPDATE default_channels SET scope_ids = TRIM(REPLACE(scope_ids, sqlc.arg(scope_id), ''))
WHERE workspace_id = ?;

-- name: InvitationRemoveChannel :exec
-- bound: len(ids)
-- type: scope_id=str
UPDATE invitations SET scope_ids = TRIM(REPLACE(scope_ids, sqlc.arg(scope_id), ''))
WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: AuditListByIds :many
-- bound: len(ids)
SELECT * FROM audit_entries FORCE INDEX (PRIMARY) WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: AuditReplaceDetails :exec
-- Takes the names of erased things out of an entry.
-- bound: 1
UPDATE audit_entries SET details = ? WHERE id = ? AND workspace_id = ?;

-- name: MemberEraseAuthor :exec
-- Removes the member that an erased channel's webhook wrote as, and replaces its name.
-- bound: 1
UPDATE workspace_members SET state = IF(state = 'active', 'leaving', state), name = ?
WHERE id = ? AND workspace_id = ?;

-- name: EraseSearchQueue :execrows
-- bound: len(home_ids) + limit
DELETE FROM search_queue WHERE home_id IN (sqlc.slice(home_ids))
ORDER BY home_id, scope_id
LIMIT ?;

-- name: EraseSearchHeads :execrows
-- bound: len(home_ids)
DELETE FROM search_heads WHERE home_id IN (sqlc.slice(home_ids));

-- name: EraseSearchBlocks :execrows
-- bound: len(home_ids) + limit
DELETE FROM search_blocks WHERE home_id IN (sqlc.slice(home_ids))
ORDER BY home_id, block
LIMIT ?;

-- name: EraseSearchShelves :execrows
-- bound: len(home_ids) + limit
DELETE FROM search_shelves WHERE home_id IN (sqlc.slice(home_ids))
ORDER BY home_id, shelf, part
LIMIT ?;

-- name: EraseScrubQueue :execrows
-- bound: len(scope_ids)
DELETE FROM search_scrub_queue WHERE scope_id IN (sqlc.slice(scope_ids));

-- name: EraseEmbeddingQueue :execrows
-- bound: len(scope_ids) + limit
DELETE FROM search_embedding_queue WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, after_seq, through_seq, pos
LIMIT ?;

-- name: EraseSketchHeads :execrows
-- bound: len(home_ids)
DELETE FROM search_sketch_heads WHERE home_id IN (sqlc.slice(home_ids));

-- name: EraseSketchBlocks :execrows
-- bound: len(home_ids) + limit
DELETE FROM search_sketch_blocks WHERE home_id IN (sqlc.slice(home_ids))
ORDER BY home_id, block
LIMIT ?;

-- name: EraseMessages :execrows
-- bound: len(scope_ids) + limit
DELETE FROM scope_messages WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, seq
LIMIT ?;

-- name: EraseSummaries :execrows
-- bound: len(scope_ids) + limit
DELETE FROM message_summaries WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, seq
LIMIT ?;

-- name: EraseDrafts :execrows
-- bound: len(scope_ids) + limit
DELETE FROM message_drafts WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, message_id
LIMIT ?;

-- name: ErasePieces :execrows
-- bound: len(scope_ids) + limit
DELETE FROM message_pieces WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, seq, start_offset
LIMIT ?;

-- name: EraseReactions :execrows
-- bound: len(scope_ids) + limit
DELETE FROM scope_message_reactions WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, message_seq, member_id, reaction
LIMIT ?;

-- name: EraseMentions :execrows
-- bound: len(scope_ids) + limit
DELETE FROM message_mentions WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, seq, target_id
LIMIT ?;

-- name: EraseSketchPlaces :execrows
-- bound: len(scope_ids) + limit
DELETE FROM search_sketch_places WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, seq
LIMIT ?;

-- name: EraseEmbeddings :execrows
-- bound: len(scope_ids) + limit
DELETE FROM search_embeddings WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, seq
LIMIT ?;

-- name: EraseVectors :execrows
-- engine: tidb
-- bound: len(scope_ids) + limit
DELETE FROM search_vectors WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, seq
LIMIT ?;
