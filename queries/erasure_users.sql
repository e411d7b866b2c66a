-- name: UserDelete :exec
-- bound: 1
DELETE FROM users WHERE id = ?;

-- name: DomainJoinDeleteOfUser :execrows
-- bound: limit
DELETE FROM domain_joins WHERE user_id = ? ORDER BY workspace_id LIMIT ?;

-- name: MemberSetName :exec
-- bound: 1
UPDATE workspace_members SET name = ? WHERE id = ? AND workspace_id = ?;

-- name: MemberRaiseRevisions :exec
-- Each of these members gets `membership.changed`, with the role that they have.
-- bound: len(ids)
UPDATE workspace_members FORCE INDEX (PRIMARY) SET revision = revision + 1
WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: CreationDisown :exec
-- bound: 1
UPDATE creations SET creator_user_id = NULL WHERE id = ? AND workspace_id = ?;

-- name: MessageListTraces :many
-- What erasure needs of some messages, without their bodies.
-- bound: len(places)
-- row: MessageTrace
-- type: places=tuple[str, int]
-- type: is_deleted=bool
SELECT scope_id, seq, id, extras, body IS NULL AS is_deleted FROM scope_messages FORCE INDEX (PRIMARY)
WHERE (scope_id, seq) IN (sqlc.slice(places));

-- name: MentionListOfMessages :many
-- bound: limit
SELECT scope_id, seq, target_id FROM message_mentions FORCE INDEX (PRIMARY)
WHERE (/*each:places*/ scope_id = ? AND seq = ? /*end*/)
ORDER BY scope_id, seq, target_id
LIMIT ?;

-- name: MentionDelete :exec
-- bound: len(keys)
-- under-lock: the scope
DELETE FROM message_mentions WHERE (/*each:keys*/ scope_id = ? AND seq = ? AND target_id = ? /*end*/);

-- name: ReactionListAfter :many
-- The next reactions of one scope, and then of others.
-- bound: limit
-- allow: keyset: the caller reads what it wants of a page's last message by key
SELECT * FROM scope_message_reactions FORCE INDEX (PRIMARY)
WHERE (/*each:starts*/ scope_id = ? AND message_seq > sqlc.arg(after_seq) /*end*/)
ORDER BY scope_id, message_seq, member_id, reaction
LIMIT ?;

-- name: ActivityListAfter :many
-- The next activity of one scope, and then of others.
-- bound: limit
SELECT * FROM scope_activity_events FORCE INDEX (PRIMARY)
WHERE (/*each:starts*/ scope_id = ? AND pos > sqlc.arg(after_pos) /*end*/)
ORDER BY scope_id, pos
LIMIT ?;

-- name: ActivityBlankReactions :exec
-- bound: len(positions)
-- under-lock: the scope
UPDATE scope_activity_events SET reaction = '' WHERE scope_id = ? AND pos IN (sqlc.slice(positions));

-- name: ScrubQueueListOfScopes :many
-- bound: len(scope_ids)
-- row: ScrubRange
SELECT * FROM search_scrub_queue WHERE scope_id IN (sqlc.slice(scope_ids));

-- name: PurgeListOfScopes :many
-- bound: len(scope_ids)
SELECT * FROM scope_purges WHERE scope_id IN (sqlc.slice(scope_ids));
