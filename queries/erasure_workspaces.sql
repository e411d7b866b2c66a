-- What only the erasure of a whole workspace deletes.

-- name: MemberRemoveMany :exec
-- Ends the access of members whose workspace is being erased.
-- bound: len(ids)
UPDATE workspace_members SET state = 'removed', user_id = NULL
WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: TokenListByOwners :many
-- bound: len(owner_ids) + limit
SELECT id FROM auth_tokens FORCE INDEX (by_owner) WHERE owner_id IN (sqlc.slice(owner_ids))
ORDER BY owner_id, id
LIMIT ?;

-- name: CreationListInWorkspace :many
-- bound: limit
SELECT id FROM creations FORCE INDEX (by_workspace)
WHERE workspace_id = ? AND id > sqlc.arg(after_id)
ORDER BY id
LIMIT ?;

-- name: DomainJoinListInWorkspace :many
-- bound: limit
SELECT user_id FROM domain_joins FORCE INDEX (by_workspace)
WHERE workspace_id = ? AND user_id > sqlc.arg(after_user_id)
ORDER BY user_id
LIMIT ?;

-- name: WebhookListInScopes :many
-- bound: len(scope_ids) + limit
SELECT id FROM incoming_webhooks FORCE INDEX (by_scope) WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, id
LIMIT ?;

-- name: EraseEndpoints :execrows
-- bound: len(machine_ids)
DELETE FROM machine_endpoints WHERE machine_id IN (sqlc.slice(machine_ids));

-- name: EraseDaemons :execrows
-- bound: len(machine_ids)
DELETE FROM machine_daemons WHERE machine_id IN (sqlc.slice(machine_ids));

-- name: EraseMachineAgents :execrows
-- bound: len(machine_ids) + limit
DELETE FROM machine_agents WHERE machine_id IN (sqlc.slice(machine_ids))
ORDER BY machine_id, member_id
LIMIT ?;

-- name: EraseOutboxes :execrows
-- bound: len(machine_ids) + limit
DELETE FROM scope_fanout_outbox WHERE machine_id IN (sqlc.slice(machine_ids))
ORDER BY machine_id, created_at, scope_id, seq, agent_member_id
LIMIT ?;

-- name: EraseMachines :execrows
-- bound: len(ids)
DELETE FROM machines WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: EraseMemberships :execrows
-- bound: len(member_ids) + limit
DELETE FROM scope_memberships WHERE member_id IN (sqlc.slice(member_ids))
ORDER BY member_id, scope_id
LIMIT ?;

-- name: EraseNotificationSettings :execrows
-- bound: len(member_ids) + limit
DELETE FROM scope_notification_settings WHERE member_id IN (sqlc.slice(member_ids))
ORDER BY member_id, scope_id
LIMIT ?;

-- name: EraseMarkers :execrows
-- bound: len(member_ids) + limit
DELETE FROM member_scope_sync_dirty WHERE member_id IN (sqlc.slice(member_ids))
ORDER BY member_id, scope_id
LIMIT ?;

-- name: ErasePendingJoins :execrows
-- bound: len(member_ids) + limit
DELETE FROM pending_joins WHERE member_id IN (sqlc.slice(member_ids))
ORDER BY member_id, scope_id
LIMIT ?;

-- name: EraseStreamHeads :execrows
-- bound: len(member_ids)
DELETE FROM workspace_event_cursors WHERE member_id IN (sqlc.slice(member_ids));

-- name: EraseStreamRows :execrows
-- bound: len(member_ids) + limit
DELETE FROM im_stream_events WHERE member_id IN (sqlc.slice(member_ids))
ORDER BY member_id, first_event_seq
LIMIT ?;

-- name: EraseStreamPositions :execrows
-- bound: len(member_ids) + limit
DELETE FROM im_stream_positions WHERE member_id IN (sqlc.slice(member_ids))
ORDER BY member_id, scope_id
LIMIT ?;

-- name: EraseConversations :execrows
-- bound: len(member_ids) + limit
DELETE FROM im_conversation_index WHERE member_id IN (sqlc.slice(member_ids))
ORDER BY member_id, scope_id
LIMIT ?;

-- name: EraseCheckpoints :execrows
-- bound: len(member_ids) + limit
DELETE FROM im_stream_cursors WHERE member_id IN (sqlc.slice(member_ids))
ORDER BY member_id, client_id
LIMIT ?;

-- name: EraseSyncCursors :execrows
-- bound: len(member_ids) + limit
DELETE FROM message_sync_cursors WHERE member_id IN (sqlc.slice(member_ids))
ORDER BY member_id, client_id
LIMIT ?;

-- name: EraseMembers :execrows
-- bound: len(ids)
DELETE FROM workspace_members WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: EraseActivities :execrows
-- bound: len(scope_ids) + limit
DELETE FROM scope_activity_events WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, pos
LIMIT ?;

-- name: EraseScopeAgents :execrows
-- bound: len(scope_ids) + limit
DELETE FROM scope_agents WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, member_id
LIMIT ?;

-- name: EraseWebhooks :execrows
-- bound: len(ids)
DELETE FROM incoming_webhooks WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: ErasureDelete :exec
-- Drops the job, or the record, of a channel's erasure.
-- bound: 1
DELETE FROM erasures WHERE id = ?;

-- name: EraseImport :exec
-- Waits for the batch that an import is storing.
-- bound: 1
DELETE FROM imports WHERE workspace_id = ?;

-- name: EraseImportedPeople :execrows
-- bound: len(member_ids)
DELETE FROM imported_people WHERE member_id IN (sqlc.slice(member_ids));

-- name: EraseRetentionPolicies :execrows
-- bound: limit
DELETE FROM retention_policies WHERE workspace_id = ? ORDER BY scope_id LIMIT ?;

-- name: EraseScopes :execrows
-- bound: len(ids)
DELETE FROM scopes WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: EraseInvitations :execrows
-- bound: len(ids)
DELETE FROM invitations WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: EraseCreations :execrows
-- bound: len(ids)
DELETE FROM creations WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: EraseAuditEntries :execrows
-- bound: len(ids)
DELETE FROM audit_entries WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: EraseDomainJoins :execrows
-- bound: len(user_ids)
DELETE FROM domain_joins WHERE user_id IN (sqlc.slice(user_ids)) AND workspace_id = ?;

-- name: EraseDefaultChannels :execrows
-- bound: 1
DELETE FROM default_channels WHERE workspace_id = ?;
