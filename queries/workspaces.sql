-- name: WorkspaceInsert :exec
-- bound: 1
INSERT INTO workspaces (id, name, owner_count, created_at) VALUES (?, ?, 1, ?);

-- name: WorkspaceList :many
-- bound: len(ids)
SELECT * FROM workspaces WHERE id IN (sqlc.slice(ids));

-- name: WorkspaceLockOwners :one
-- Serialises changes of role, so that the last owner stays. No message or activity takes this lock.
-- bound: 1
SELECT owner_count FROM workspaces WHERE id = ? FOR UPDATE;

-- name: WorkspaceSetOwners :exec
-- bound: 1
UPDATE workspaces SET owner_count = ? WHERE id = ?;

-- name: WorkspaceRename :execrows
-- bound: 1
UPDATE workspaces SET name = ? WHERE id = ?;

-- name: WorkspaceDelete :execrows
-- bound: 1
DELETE FROM workspaces WHERE id = ?;

-- name: MemberInsert :execrows
-- Changes no row if the user is a member already.
-- bound: 1
-- row: WorkspaceMember
INSERT INTO workspace_members
  (id, workspace_id, user_id, kind, machine_id, name, role, state, revision, created_at)
VALUES (?, ?, ?, ?, ?, ?, ?, 'active', 1, ?)
ON DUPLICATE KEY UPDATE id = id;

-- name: MemberGet :one
-- bound: 1
SELECT * FROM workspace_members WHERE id = ? AND workspace_id = ?;

-- name: MemberGetByUser :one
-- Checks that a request's user is a member of its workspace.
-- bound: 1
SELECT * FROM workspace_members WHERE user_id = ? AND workspace_id = ?;

-- name: MemberList :many
-- bound: len(ids)
SELECT * FROM workspace_members FORCE INDEX (PRIMARY)
WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?;

-- name: MemberGetWorkspace :one
-- bound: 1
-- allow: workspace: the id is that of the caller's own token
SELECT workspace_id FROM workspace_members WHERE id = ?;

-- name: MemberListByUser :many
-- A page of the workspaces that a user belongs to.
-- bound: limit
-- allow: workspace: it lists one user's own memberships, wherever they are
SELECT * FROM workspace_members FORCE INDEX (by_user)
WHERE user_id = ? AND workspace_id > sqlc.arg(after_workspace_id)
ORDER BY workspace_id
LIMIT ?;

-- name: MemberListActive :many
-- A page of a workspace's members.
-- bound: limit
SELECT * FROM workspace_members FORCE INDEX (by_state)
WHERE state = 'active' AND workspace_id = ? AND id > sqlc.arg(after_id)
ORDER BY id
LIMIT ?;

-- name: MemberListIds :many
-- A long page of the members in one state. It reads only the index: with the rows, TiDB reads far
-- past the page.
-- bound: limit
SELECT id FROM workspace_members FORCE INDEX (by_state)
WHERE state = ? AND workspace_id = ? AND id > sqlc.arg(after_id)
ORDER BY id
LIMIT ?;

-- name: MemberListLeaving :many
-- Removals that still have scopes to leave.
-- bound: limit
-- allow: workspace: the sweeper finishes interrupted removals in every workspace
SELECT * FROM workspace_members FORCE INDEX (by_state)
WHERE state = 'leaving'
ORDER BY workspace_id, id
LIMIT ?;

-- name: MemberListGone :many
-- Which of these members have been removed.
-- bound: len(ids)
SELECT id FROM workspace_members FORCE INDEX (PRIMARY)
WHERE id IN (sqlc.slice(ids)) AND workspace_id IN (sqlc.slice(workspace_ids)) AND state <> 'active';

-- name: MemberCountStillActive :one
-- Tells in one row whether any open socket's member has been removed, or erased with its workspace.
-- bound: len(ids)
SELECT COUNT(*) AS found FROM workspace_members FORCE INDEX (PRIMARY)
WHERE id IN (sqlc.slice(ids)) AND workspace_id IN (sqlc.slice(workspace_ids)) AND state = 'active';

-- name: MemberListStillActive :many
-- Tells which of them have not.
-- bound: len(ids)
SELECT id FROM workspace_members FORCE INDEX (PRIMARY)
WHERE id IN (sqlc.slice(ids)) AND workspace_id IN (sqlc.slice(workspace_ids)) AND state = 'active';

-- name: MemberRename :exec
-- Gives a user's members their new name.
-- bound: len(workspace_ids)
UPDATE workspace_members SET name = ?
WHERE user_id = ? AND workspace_id IN (sqlc.slice(workspace_ids));

-- name: MemberSetRole :exec
-- bound: 1
UPDATE workspace_members SET role = ?, revision = revision + 1
WHERE id = ? AND workspace_id = ?;

-- name: MemberSetGone :exec
-- Revokes a member's access, and frees the user to be added again.
-- bound: 1
UPDATE workspace_members SET state = ?, user_id = NULL WHERE id = ? AND workspace_id = ?;
