-- name: ScopeInsert :execrows
-- Creates a scope with empty logs. Of two who race to open a DM, one changes no row.
-- bound: 1
INSERT INTO scopes
  (id, workspace_id, type, visibility, name, topic, dm_member_ids, parent_scope_id,
   parent_message_id, created_by, created_at, version, latest_seq, latest_activity_seq,
   latest_message_at, live_seq, live_author_id, live_other_seq, markers_armed, search_queued)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0, 0, 0, 0, '', 0, TRUE, FALSE)
ON DUPLICATE KEY UPDATE id = id;

-- name: ScopeLock :many
-- Waits for one scope's lock.
-- bound: 1
-- row: ScopeVersion
-- allow: workspace: the caller compares the row's workspace with the member's before using it
SELECT id, version FROM scopes WHERE id = ? FOR UPDATE;

-- name: ScopeLockMany :many
-- Locks a batch of scopes or fails at once: waiting on a list stalls for seconds on TiDB.
-- bound: len(ids)
-- row: ScopeVersion
-- allow: workspace: a batch spans workspaces; each row's is compared with its sender's
SELECT id, version FROM scopes WHERE id IN (sqlc.slice(ids)) FOR UPDATE NOWAIT;

-- name: ScopeListVersions :many
-- Tells which of the rows that a server remembers are still current.
-- bound: len(ids)
-- row: ScopeVersion
-- allow: workspace: a batch spans workspaces; each row's is compared with its reader's
SELECT id, version FROM scopes WHERE id IN (sqlc.slice(ids));

-- name: ScopeList :many
-- bound: len(ids)
-- allow: workspace: a batch spans workspaces; each row's is compared with its reader's
SELECT * FROM scopes WHERE id IN (sqlc.slice(ids));

-- name: ScopeListPublic :many
-- A page of a workspace's public channels.
-- bound: limit
SELECT id FROM scopes FORCE INDEX (by_visibility)
WHERE workspace_id = ? AND visibility = 'public' AND id > sqlc.arg(after_id)
ORDER BY id
LIMIT ?;

-- name: ScopeSaveTails :batchexec
-- Updates many locked scopes in one statement. The rows exist, so nothing is inserted.
-- bound: len(rows)
-- under-lock: the scopes
-- row: Scope
INSERT INTO scopes
  (id, version, latest_seq, latest_activity_seq, latest_message_at, live_seq, live_author_id,
   live_other_seq, markers_armed, search_queued, mention_pos)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  version = VALUES(version),
  latest_seq = VALUES(latest_seq),
  latest_activity_seq = VALUES(latest_activity_seq),
  latest_message_at = VALUES(latest_message_at),
  live_seq = VALUES(live_seq),
  live_author_id = VALUES(live_author_id),
  live_other_seq = VALUES(live_other_seq),
  markers_armed = VALUES(markers_armed),
  search_queued = VALUES(search_queued),
  mention_pos = VALUES(mention_pos);

-- name: ScopeSave :batchexec
-- Saves the whole of some locked scopes, and makes threads under their parent's lock.
-- bound: len(rows)
-- under-lock: the scopes, or the parent of a new thread
-- row: Scope
INSERT INTO scopes
  (id, workspace_id, type, visibility, name, topic, dm_member_ids, parent_scope_id,
   parent_message_id, created_by, created_at, archived, restored_seq, restored_activity_seq,
   member_count, is_large, revision, roster_pos, version, latest_seq, latest_activity_seq,
   latest_message_at, live_seq, live_author_id, live_other_seq, markers_armed, search_queued,
   mention_pos, channel_mentions, floor_seq, floor_activity_seq, erased_pos)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  visibility = VALUES(visibility),
  name = VALUES(name),
  topic = VALUES(topic),
  archived = VALUES(archived),
  restored_seq = VALUES(restored_seq),
  restored_activity_seq = VALUES(restored_activity_seq),
  member_count = VALUES(member_count),
  is_large = VALUES(is_large),
  revision = VALUES(revision),
  roster_pos = VALUES(roster_pos),
  channel_mentions = VALUES(channel_mentions),
  floor_seq = VALUES(floor_seq),
  floor_activity_seq = VALUES(floor_activity_seq),
  erased_pos = VALUES(erased_pos),
  version = VALUES(version),
  latest_seq = VALUES(latest_seq),
  latest_activity_seq = VALUES(latest_activity_seq),
  latest_message_at = VALUES(latest_message_at),
  live_seq = VALUES(live_seq),
  live_author_id = VALUES(live_author_id),
  live_other_seq = VALUES(live_other_seq),
  markers_armed = VALUES(markers_armed),
  search_queued = VALUES(search_queued),
  mention_pos = VALUES(mention_pos);
