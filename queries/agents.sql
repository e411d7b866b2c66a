-- name: MachineInsert :exec
-- bound: 1
INSERT INTO machines (id, workspace_id, name, daemon_version, created_at) VALUES (?, ?, ?, '', ?)
ON DUPLICATE KEY UPDATE id = id;

-- name: MachineGet :one
-- bound: 1
SELECT * FROM machines WHERE id = ? AND workspace_id = ?;

-- name: MachineLock :one
-- Serialises adding an agent, replacing the token and removing the machine.
-- bound: 1
SELECT * FROM machines WHERE id = ? AND workspace_id = ? FOR UPDATE;

-- name: MachineList :many
-- A page of a workspace's machines.
-- bound: limit
SELECT * FROM machines FORCE INDEX (by_workspace)
WHERE workspace_id = ? AND id > sqlc.arg(after_id)
ORDER BY id
LIMIT ?;

-- name: MachineListByIds :many
-- The recorded daemon versions of machines whose agents have open sockets.
-- bound: len(ids)
SELECT * FROM machines FORCE INDEX (PRIMARY)
WHERE id IN (sqlc.slice(ids)) AND workspace_id IN (sqlc.slice(workspace_ids));

-- name: MachineSetVersion :exec
-- bound: 1
UPDATE machines SET daemon_version = ? WHERE id = ? AND workspace_id = ?;

-- name: MachineDelete :exec
-- bound: 1
DELETE FROM machines WHERE id = ? AND workspace_id = ?;

-- name: DaemonClaim :exec
-- Gives a machine's lease to a new connection.
-- bound: 1
INSERT INTO machine_daemons (machine_id, generation, online_until, working)
VALUES (sqlc.arg(machine_id), 1, sqlc.arg(online_until), '')
ON DUPLICATE KEY UPDATE
  generation = generation + 1,
  online_until = sqlc.arg(online_until),
  working = '';

-- name: DaemonRenew :execrows
-- Renews or ends a lease. It counts no row once a newer connection has taken over.
-- bound: 1
UPDATE machine_daemons SET online_until = ?, working = ? WHERE machine_id = ? AND generation = ?;

-- name: DaemonList :many
-- bound: len(machine_ids)
SELECT * FROM machine_daemons WHERE machine_id IN (sqlc.slice(machine_ids));

-- name: DaemonDelete :exec
-- bound: 1
DELETE FROM machine_daemons WHERE machine_id = ?;

-- name: AccountLock :one
-- Serialises replacements of an agent's or a service account's token.
-- bound: 1
SELECT * FROM workspace_members WHERE id = ? AND workspace_id = ? FOR UPDATE;

-- name: AgentSave :batchexec
-- Adds an agent to its machine, or saves the wake counts of locked ones.
-- bound: len(rows)
INSERT INTO machine_agents (machine_id, member_id, chain, agent_wakes, agent_woke_at)
VALUES (?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  chain = VALUES(chain),
  agent_wakes = VALUES(agent_wakes),
  agent_woke_at = VALUES(agent_woke_at);

-- name: AgentList :many
-- bound: len(keys)
SELECT * FROM machine_agents WHERE (/*each:keys*/ machine_id = ? AND member_id = ? /*end*/);

-- name: AgentLock :many
-- Serialises the counting of wakes, should two servers hold a daemon of the same machine.
-- bound: len(keys)
SELECT * FROM machine_agents WHERE (/*each:keys*/ machine_id = ? AND member_id = ? /*end*/)
FOR UPDATE NOWAIT;

-- name: AgentListOfMachine :many
-- bound: limit
SELECT member_id FROM machine_agents WHERE machine_id = ? ORDER BY member_id LIMIT ?;

-- name: AgentDelete :exec
-- Forgets agents that have been removed from the workspace.
-- bound: len(keys)
DELETE FROM machine_agents WHERE (/*each:keys*/ machine_id = ? AND member_id = ? /*end*/);

-- name: ScopeAgentList :many
-- The agents of some scopes. A server asks again only after a scope's members have changed.
-- bound: limit
SELECT * FROM scope_agents WHERE scope_id IN (sqlc.slice(scope_ids))
ORDER BY scope_id, member_id
LIMIT ?;

-- name: ScopeAgentSave :batchexec
-- bound: len(rows)
INSERT INTO scope_agents (scope_id, member_id, machine_id) VALUES (?, ?, ?)
ON DUPLICATE KEY UPDATE scope_id = scope_id;

-- name: ScopeAgentDelete :exec
-- bound: len(keys)
DELETE FROM scope_agents WHERE (/*each:keys*/ scope_id = ? AND member_id = ? /*end*/);

-- name: ActivityListBySeq :many
-- A page of a scope's activity, for a cursor that counts activity alone.
-- bound: through - after
SELECT * FROM scope_activity_events FORCE INDEX (by_seq)
WHERE scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through);
