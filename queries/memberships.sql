-- name: MembershipList :many
-- Memberships by whole key, each with its notification setting and mention marks. The limit is the
-- number of keys: it keeps the list below the join, where TiDB plans it several times faster.
-- bound: 2 * len(pairs)
-- type: pairs=tuple[str, str]
-- row: Membership
SELECT m.member_id, m.scope_id, m.state, m.effective_from_seq, m.effective_from_activity_seq,
       m.parent_epoch, m.joined_at, m.last_read_seq, m.last_read_activity_seq,
       m.latest_reaction_seq, m.pinned, m.archived, m.revision, m.read_revision,
       m.list_revision, m.settings_revision, n.mode AS notification,
       n.mention_seq, n.mention_activity_seq, n.mention_pos
FROM (
  SELECT * FROM scope_memberships FORCE INDEX (PRIMARY)
  WHERE (scope_memberships.member_id, scope_memberships.scope_id) IN (sqlc.slice(pairs))
  LIMIT ?
) m
LEFT JOIN scope_notification_settings n ON n.member_id = m.member_id AND n.scope_id = m.scope_id;

-- name: MembershipLock :many
-- Locks memberships, so that marking a scope read need not lock the scope.
-- bound: len(pairs)
-- type: pairs=tuple[str, str]
SELECT member_id, scope_id FROM scope_memberships FORCE INDEX (PRIMARY)
WHERE (member_id, scope_id) IN (sqlc.slice(pairs))
FOR UPDATE NOWAIT;

-- name: MembershipSave :batchexec
-- Writes memberships that are locked or, under their scope's lock, new.
-- bound: len(rows)
-- under-lock: the memberships, or the scope for a new one
-- row: Membership
INSERT INTO scope_memberships
  (member_id, scope_id, state, effective_from_seq, effective_from_activity_seq, parent_epoch,
   joined_at, last_read_seq, last_read_activity_seq, latest_reaction_seq, pinned, archived,
   revision, read_revision, list_revision, settings_revision)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  state = VALUES(state),
  effective_from_seq = VALUES(effective_from_seq),
  effective_from_activity_seq = VALUES(effective_from_activity_seq),
  parent_epoch = VALUES(parent_epoch),
  joined_at = VALUES(joined_at),
  last_read_seq = VALUES(last_read_seq),
  last_read_activity_seq = VALUES(last_read_activity_seq),
  latest_reaction_seq = VALUES(latest_reaction_seq),
  pinned = VALUES(pinned),
  archived = VALUES(archived),
  revision = VALUES(revision),
  read_revision = VALUES(read_revision),
  list_revision = VALUES(list_revision),
  settings_revision = VALUES(settings_revision);

-- name: MembershipListScopes :many
-- A page of the scopes that a member has joined, or of the threads they follow.
-- bound: limit
SELECT scope_id FROM scope_memberships FORCE INDEX (by_member)
WHERE member_id = ? AND state = ? AND scope_id > sqlc.arg(after_scope_id)
ORDER BY scope_id
LIMIT ?;

-- name: MembershipListBehind :many
-- Of a page of a member's scopes, a row for each in which their read positions are behind the
-- tails. All the others share one row, with an empty id, which is for finding the next page.
-- It reads two stored rows for each; MySQL also counts three reads of its temporary tables.
-- bound: 5 * limit + 5
-- allow: portability: without the hint TiDB may scan all scopes; MySQL ignores it
-- allow: after-limit: the count tells whether the page is full
-- type: behind_id=str
-- type: last_id=str
SELECT /*+ INL_JOIN(s) */
  IF(m.state <> 'left'
     AND (s.latest_seq > m.last_read_seq OR s.latest_activity_seq > m.last_read_activity_seq),
     m.scope_id, '') AS behind_id,
  MAX(m.scope_id) AS last_id, COUNT(*) AS memberships
FROM (
  SELECT scope_id, state, last_read_seq, last_read_activity_seq
  FROM scope_memberships FORCE INDEX (PRIMARY)
  WHERE member_id = ? AND scope_id > sqlc.arg(after_scope_id)
  ORDER BY scope_id
  LIMIT ?
) m
LEFT JOIN scopes s ON s.id = m.scope_id
GROUP BY behind_id;

-- name: MembershipListMembers :many
-- A page of a scope's members.
-- bound: limit
SELECT member_id FROM scope_memberships FORCE INDEX (by_scope)
WHERE scope_id = ? AND state = ? AND member_id > sqlc.arg(after_member_id)
ORDER BY member_id
LIMIT ?;

-- name: MembershipListRosters :many
-- Everyone in some small scopes, to write their markers. The limit is the sum of their counts.
-- bound: limit
SELECT member_id, scope_id FROM scope_memberships FORCE INDEX (by_scope)
WHERE (/*each:scopes*/ scope_id = ? AND state = ? /*end*/)
ORDER BY scope_id, state, member_id
LIMIT ?;

-- name: NotificationSave :exec
-- bound: 1
INSERT INTO scope_notification_settings (member_id, scope_id, mode) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE mode = VALUES(mode);
