# Generated from sql/ and queries/ by `make generate`. Do not edit.
# ruff: noqa: A001, A002, E501, RUF002, RUF100
"""Every query, described for metrics and guardrails, and the columns of each table."""

from agentteam_sql.runtime import Allowance, Parameter, Query

ACTIVITY_INSERT = Query(
    name="ActivityInsert",
    method="activity_insert",
    file="queries/activities.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO scope_activity_events\n"
        "  (scope_id, pos, seq, kind, actor_member_id, message_seq, revision, reaction, created_at)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ScopeActivityEvent]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
ACTIVITY_LIST_IN_RANGES = Query(
    name="ActivityListInRanges",
    method="activity_list_in_ranges",
    file="queries/activities.sql",
    line=8,
    kind="many",
    sql=(
        "SELECT * FROM scope_activity_events FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:ranges*/ scope_id = ? AND pos > sqlc.arg(after) AND pos <= sqlc.arg(through) /*end*/)"
    ),
    purpose="The activity in some ranges of scope logs.",
    bound="sum(through - after for _, after, through in ranges)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ranges", "Sequence[tuple[str, int, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
ACTIVITY_GET_SEQ_AT = Query(
    name="ActivityGetSeqAt",
    method="activity_get_seq_at",
    file="queries/activities.sql",
    line=14,
    kind="one",
    sql=(
        "SELECT seq FROM scope_activity_events FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id = ? AND pos <= ?\n"
        "ORDER BY pos DESC\n"
        "LIMIT 1"
    ),
    purpose="How much of a log, up to a position, is activity. Lets replay start inside a long range.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("pos", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MACHINE_INSERT = Query(
    name="MachineInsert",
    method="machine_insert",
    file="queries/agents.sql",
    line=1,
    kind="exec",
    sql=(
        "INSERT INTO machines (id, workspace_id, name, daemon_version, created_at) VALUES (?, ?, ?, '', ?)\n"
        "ON DUPLICATE KEY UPDATE id = id"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
        Parameter("name", "str"),
        Parameter("created_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
MACHINE_GET = Query(
    name="MachineGet",
    method="machine_get",
    file="queries/agents.sql",
    line=6,
    kind="one",
    sql=("SELECT * FROM machines WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MACHINE_LOCK = Query(
    name="MachineLock",
    method="machine_lock",
    file="queries/agents.sql",
    line=10,
    kind="one",
    sql=("SELECT * FROM machines WHERE id = ? AND workspace_id = ? FOR UPDATE"),
    purpose="Serialises adding an agent, replacing the token and removing the machine.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=True,
)
MACHINE_LIST = Query(
    name="MachineList",
    method="machine_list",
    file="queries/agents.sql",
    line=15,
    kind="many",
    sql=(
        "SELECT * FROM machines FORCE INDEX (by_workspace)\n"
        "WHERE workspace_id = ? AND id > sqlc.arg(after_id)\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="A page of a workspace's machines.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MACHINE_LIST_BY_IDS = Query(
    name="MachineListByIds",
    method="machine_list_by_ids",
    file="queries/agents.sql",
    line=23,
    kind="many",
    sql=(
        "SELECT * FROM machines FORCE INDEX (PRIMARY)\n"
        "WHERE id IN (sqlc.slice(ids)) AND workspace_id IN (sqlc.slice(workspace_ids))"
    ),
    purpose="The recorded daemon versions of machines whose agents have open sockets.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_ids", "Collection[str]"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MACHINE_SET_VERSION = Query(
    name="MachineSetVersion",
    method="machine_set_version",
    file="queries/agents.sql",
    line=29,
    kind="exec",
    sql=("UPDATE machines SET daemon_version = ? WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("daemon_version", "str"),
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
MACHINE_DELETE = Query(
    name="MachineDelete",
    method="machine_delete",
    file="queries/agents.sql",
    line=33,
    kind="exec",
    sql=("DELETE FROM machines WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
DAEMON_CLAIM = Query(
    name="DaemonClaim",
    method="daemon_claim",
    file="queries/agents.sql",
    line=37,
    kind="exec",
    sql=(
        "INSERT INTO machine_daemons (machine_id, generation, online_until, working)\n"
        "VALUES (sqlc.arg(machine_id), 1, sqlc.arg(online_until), '')\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  generation = generation + 1,\n"
        "  online_until = sqlc.arg(online_until),\n"
        "  working = ''"
    ),
    purpose="Gives a machine's lease to a new connection.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("machine_id", "str"),
        Parameter("online_until", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
DAEMON_RENEW = Query(
    name="DaemonRenew",
    method="daemon_renew",
    file="queries/agents.sql",
    line=47,
    kind="execrows",
    sql=(
        "UPDATE machine_daemons SET online_until = ?, working = ? WHERE machine_id = ? AND generation = ?"
    ),
    purpose="Renews or ends a lease. It counts no row once a newer connection has taken over.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("online_until", "int"),
        Parameter("working", "str"),
        Parameter("machine_id", "str"),
        Parameter("generation", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
DAEMON_LIST = Query(
    name="DaemonList",
    method="daemon_list",
    file="queries/agents.sql",
    line=52,
    kind="many",
    sql=("SELECT * FROM machine_daemons WHERE machine_id IN (sqlc.slice(machine_ids))"),
    purpose="",
    bound="len(machine_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("machine_ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
DAEMON_DELETE = Query(
    name="DaemonDelete",
    method="daemon_delete",
    file="queries/agents.sql",
    line=56,
    kind="exec",
    sql=("DELETE FROM machine_daemons WHERE machine_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("machine_id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ACCOUNT_LOCK = Query(
    name="AccountLock",
    method="account_lock",
    file="queries/agents.sql",
    line=60,
    kind="one",
    sql=("SELECT * FROM workspace_members WHERE id = ? AND workspace_id = ? FOR UPDATE"),
    purpose="Serialises replacements of an agent's or a service account's token.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=True,
)
AGENT_SAVE = Query(
    name="AgentSave",
    method="agent_save",
    file="queries/agents.sql",
    line=65,
    kind="batchexec",
    sql=(
        "INSERT INTO machine_agents (machine_id, member_id, chain, agent_wakes, agent_woke_at)\n"
        "VALUES (?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  chain = VALUES(chain),\n"
        "  agent_wakes = VALUES(agent_wakes),\n"
        "  agent_woke_at = VALUES(agent_woke_at)"
    ),
    purpose="Adds an agent to its machine, or saves the wake counts of locked ones.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.MachineAgent]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
AGENT_LIST = Query(
    name="AgentList",
    method="agent_list",
    file="queries/agents.sql",
    line=75,
    kind="many",
    sql=(
        "SELECT * FROM machine_agents WHERE (/*each:keys*/ machine_id = ? AND member_id = ? /*end*/)"
    ),
    purpose="",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
AGENT_LOCK = Query(
    name="AgentLock",
    method="agent_lock",
    file="queries/agents.sql",
    line=79,
    kind="many",
    sql=(
        "SELECT * FROM machine_agents WHERE (/*each:keys*/ machine_id = ? AND member_id = ? /*end*/)\n"
        "FOR UPDATE NOWAIT"
    ),
    purpose="Serialises the counting of wakes, should two servers hold a daemon of the same machine.",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
AGENT_LIST_OF_MACHINE = Query(
    name="AgentListOfMachine",
    method="agent_list_of_machine",
    file="queries/agents.sql",
    line=85,
    kind="many",
    sql=("SELECT member_id FROM machine_agents WHERE machine_id = ? ORDER BY member_id LIMIT ?"),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("machine_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
AGENT_DELETE = Query(
    name="AgentDelete",
    method="agent_delete",
    file="queries/agents.sql",
    line=89,
    kind="exec",
    sql=(
        "DELETE FROM machine_agents WHERE (/*each:keys*/ machine_id = ? AND member_id = ? /*end*/)"
    ),
    purpose="Forgets agents that have been removed from the workspace.",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, str]]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SCOPE_AGENT_LIST = Query(
    name="ScopeAgentList",
    method="scope_agent_list",
    file="queries/agents.sql",
    line=94,
    kind="many",
    sql=(
        "SELECT * FROM scope_agents WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, member_id\n"
        "LIMIT ?"
    ),
    purpose="The agents of some scopes. A server asks again only after a scope's members have changed.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SCOPE_AGENT_SAVE = Query(
    name="ScopeAgentSave",
    method="scope_agent_save",
    file="queries/agents.sql",
    line=101,
    kind="batchexec",
    sql=(
        "INSERT INTO scope_agents (scope_id, member_id, machine_id) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE scope_id = scope_id"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ScopeAgent]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SCOPE_AGENT_DELETE = Query(
    name="ScopeAgentDelete",
    method="scope_agent_delete",
    file="queries/agents.sql",
    line=106,
    kind="exec",
    sql=("DELETE FROM scope_agents WHERE (/*each:keys*/ scope_id = ? AND member_id = ? /*end*/)"),
    purpose="",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, str]]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ACTIVITY_LIST_BY_SEQ = Query(
    name="ActivityListBySeq",
    method="activity_list_by_seq",
    file="queries/agents.sql",
    line=110,
    kind="many",
    sql=(
        "SELECT * FROM scope_activity_events FORCE INDEX (by_seq)\n"
        "WHERE scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through)"
    ),
    purpose="A page of a scope's activity, for a cursor that counts activity alone.",
    bound="through - after",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("after", "int"),
        Parameter("through", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
OUTBOX_INSERT = Query(
    name="OutboxInsert",
    method="outbox_insert",
    file="queries/agents_outbox.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO scope_fanout_outbox\n"
        "  (machine_id, created_at, scope_id, seq, agent_member_id, reason, chain, cause, status)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'queued')\n"
        "ON DUPLICATE KEY UPDATE seq = seq"
    ),
    purpose="Queues the wakes of a batch of writes, in their transaction. Two for one message in the same millisecond are one.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.OutboxInsertParams]"),),
    writes=True,
    has_text=False,
    may_conflict=False,
)
OUTBOX_LIST_OLDEST = Query(
    name="OutboxListOldest",
    method="outbox_list_oldest",
    file="queries/agents_outbox.sql",
    line=11,
    kind="many",
    sql=(
        "SELECT * FROM scope_fanout_outbox WHERE machine_id = ? AND created_at >= sqlc.arg(since)\n"
        "ORDER BY created_at, scope_id, seq, agent_member_id\n"
        "LIMIT ?"
    ),
    purpose="What a machine is sent next, with some that it has not acked yet. `since` skips deleted rows.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("machine_id", "str"),
        Parameter("since", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
OUTBOX_LIST = Query(
    name="OutboxList",
    method="outbox_list",
    file="queries/agents_outbox.sql",
    line=18,
    kind="many",
    sql=(
        "SELECT * FROM scope_fanout_outbox\n"
        "WHERE (/*each:keys*/ machine_id = ? AND created_at = ? AND scope_id = ? AND seq = ? AND agent_member_id = ? /*end*/)"
    ),
    purpose="",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, int, str, int, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
OUTBOX_MARK_SENT = Query(
    name="OutboxMarkSent",
    method="outbox_mark_sent",
    file="queries/agents_outbox.sql",
    line=23,
    kind="exec",
    sql=(
        "UPDATE scope_fanout_outbox SET status = 'sent'\n"
        "WHERE (/*each:keys*/ machine_id = ? AND created_at = ? AND scope_id = ? AND seq = ? AND agent_member_id = ? /*end*/)"
    ),
    purpose="",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, int, str, int, str]]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
OUTBOX_COUNT_ATTEMPT = Query(
    name="OutboxCountAttempt",
    method="outbox_count_attempt",
    file="queries/agents_outbox.sql",
    line=28,
    kind="exec",
    sql=(
        "UPDATE scope_fanout_outbox SET attempts = sqlc.arg(attempts)\n"
        "WHERE (/*each:keys*/ machine_id = ? AND created_at = ? AND scope_id = ? AND seq = ? AND agent_member_id = ? /*end*/)"
    ),
    purpose="The agent names the attempt, so a repeated call counts once.",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("attempts", "int"),
        Parameter("keys", "Sequence[tuple[str, int, str, int, str]]"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
OUTBOX_DELETE = Query(
    name="OutboxDelete",
    method="outbox_delete",
    file="queries/agents_outbox.sql",
    line=34,
    kind="exec",
    sql=(
        "DELETE FROM scope_fanout_outbox\n"
        "WHERE (/*each:keys*/ machine_id = ? AND created_at = ? AND scope_id = ? AND seq = ? AND agent_member_id = ? /*end*/)"
    ),
    purpose="Deletes what was acked, or is no longer due.",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, int, str, int, str]]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
OUTBOX_GET_NEXT_MACHINE = Query(
    name="OutboxGetNextMachine",
    method="outbox_get_next_machine",
    file="queries/agents_outbox.sql",
    line=40,
    kind="one",
    sql=(
        "SELECT machine_id, created_at FROM scope_fanout_outbox WHERE machine_id > sqlc.arg(after_machine_id)\n"
        "ORDER BY machine_id, created_at\n"
        "LIMIT 1"
    ),
    purpose="The next machine for which anything waits, and its oldest row's time.",
    bound="1",
    allowances=(Allowance("workspace", "the sweeper steps through the whole table by key"),),
    engine=None,
    parameters=(Parameter("after_machine_id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
OUTBOX_LIST_NEWEST_TIMES = Query(
    name="OutboxListNewestTimes",
    method="outbox_list_newest_times",
    file="queries/agents_outbox.sql",
    line=48,
    kind="many",
    sql=(
        "SELECT created_at FROM scope_fanout_outbox WHERE machine_id = ? AND created_at >= sqlc.arg(since)\n"
        "ORDER BY created_at DESC\n"
        "LIMIT ?"
    ),
    purpose="Finds where a machine's backlog passes its cap.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("machine_id", "str"),
        Parameter("since", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
OUTBOX_DELETE_BETWEEN = Query(
    name="OutboxDeleteBetween",
    method="outbox_delete_between",
    file="queries/agents_outbox.sql",
    line=55,
    kind="execrows",
    sql=(
        "DELETE FROM scope_fanout_outbox\n"
        "WHERE machine_id = ? AND created_at >= sqlc.arg(since) AND created_at < sqlc.arg(before)\n"
        "ORDER BY created_at, scope_id, seq, agent_member_id\n"
        "LIMIT ?"
    ),
    purpose="Sweeps a machine's oldest rows.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("machine_id", "str"),
        Parameter("since", "int"),
        Parameter("before", "int"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
AUDIT_INSERT = Query(
    name="AuditInsert",
    method="audit_insert",
    file="queries/audit.sql",
    line=1,
    kind="execrows",
    sql=(
        "INSERT INTO audit_entries\n"
        "  (id, workspace_id, user_id, created_at, action, actor_id, actor_user_id, token_id, by_operator,\n"
        "   subject_id, details)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE id = id"
    ),
    purpose="Changes no row if a transaction that was stored runs again.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
        Parameter("user_id", "str | None"),
        Parameter("created_at", "int"),
        Parameter("action", "str"),
        Parameter("actor_id", "str"),
        Parameter("actor_user_id", "str | None"),
        Parameter("token_id", "str | None"),
        Parameter("by_operator", "bool"),
        Parameter("subject_id", "str"),
        Parameter("details", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
AUDIT_LIST_BY_WORKSPACE = Query(
    name="AuditListByWorkspace",
    method="audit_list_by_workspace",
    file="queries/audit.sql",
    line=11,
    kind="many",
    sql=(
        "SELECT * FROM audit_entries FORCE INDEX (by_workspace)\n"
        "WHERE workspace_id = ?\n"
        "  AND (created_at < sqlc.arg(before_at) OR (created_at = sqlc.arg(before_at) AND id < sqlc.arg(before_id)))\n"
        "ORDER BY created_at DESC, id DESC\n"
        "LIMIT ?"
    ),
    purpose="A page of a workspace's audit log, newest first.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("before_at", "int"),
        Parameter("before_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
AUDIT_LIST_BY_USER = Query(
    name="AuditListByUser",
    method="audit_list_by_user",
    file="queries/audit.sql",
    line=20,
    kind="many",
    sql=(
        "SELECT * FROM audit_entries FORCE INDEX (by_user)\n"
        "WHERE user_id = ?\n"
        "  AND (created_at < sqlc.arg(before_at) OR (created_at = sqlc.arg(before_at) AND id < sqlc.arg(before_id)))\n"
        "ORDER BY created_at DESC, id DESC\n"
        "LIMIT ?"
    ),
    purpose="A page of what was done to a user, newest first.",
    bound="limit",
    allowances=(Allowance("workspace", "the operator follows one user through every workspace"),),
    engine=None,
    parameters=(
        Parameter("user_id", "str | None"),
        Parameter("before_at", "int"),
        Parameter("before_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
AUDIT_LIST_BY_ACTOR = Query(
    name="AuditListByActor",
    method="audit_list_by_actor",
    file="queries/audit.sql",
    line=30,
    kind="many",
    sql=(
        "SELECT * FROM audit_entries FORCE INDEX (by_actor)\n"
        "WHERE actor_user_id = ?\n"
        "  AND (created_at < sqlc.arg(before_at) OR (created_at = sqlc.arg(before_at) AND id < sqlc.arg(before_id)))\n"
        "ORDER BY created_at DESC, id DESC\n"
        "LIMIT ?"
    ),
    purpose="A page of what a user did, newest first.",
    bound="limit",
    allowances=(Allowance("workspace", "the operator follows one user through every workspace"),),
    engine=None,
    parameters=(
        Parameter("actor_user_id", "str | None"),
        Parameter("before_at", "int"),
        Parameter("before_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
CREATION_INSERT = Query(
    name="CreationInsert",
    method="creation_insert",
    file="queries/audit.sql",
    line=40,
    kind="exec",
    sql=(
        "INSERT INTO creations (id, workspace_id, kind, name, creator_user_id, creator_member_id, created_at)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE id = id"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
        Parameter("kind", "str"),
        Parameter("name", "str | None"),
        Parameter("creator_user_id", "str | None"),
        Parameter("creator_member_id", "str | None"),
        Parameter("created_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
CREATION_RENAME = Query(
    name="CreationRename",
    method="creation_rename",
    file="queries/audit.sql",
    line=47,
    kind="exec",
    sql=("UPDATE creations SET name = ? WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("name", "str | None"),
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
CREATION_DELETE = Query(
    name="CreationDelete",
    method="creation_delete",
    file="queries/audit.sql",
    line=51,
    kind="exec",
    sql=("DELETE FROM creations WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
CREATION_LIST = Query(
    name="CreationList",
    method="creation_list",
    file="queries/audit.sql",
    line=55,
    kind="many",
    sql=(
        "SELECT * FROM creations FORCE INDEX (PRIMARY) WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"
    ),
    purpose="Who created these.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
CREATION_LIST_BY_CREATOR = Query(
    name="CreationListByCreator",
    method="creation_list_by_creator",
    file="queries/audit.sql",
    line=60,
    kind="many",
    sql=(
        "SELECT * FROM creations FORCE INDEX (by_creator)\n"
        "WHERE creator_user_id = ? AND id > sqlc.arg(after_id)\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="A page of what a user created.",
    bound="limit",
    allowances=(Allowance("workspace", "the operator follows one user through every workspace"),),
    engine=None,
    parameters=(
        Parameter("creator_user_id", "str | None"),
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
AUTHORED_LIST_SCOPES = Query(
    name="AuthoredListScopes",
    method="authored_list_scopes",
    file="queries/authored.sql",
    line=1,
    kind="many",
    sql=(
        "SELECT scope_id FROM scope_memberships FORCE INDEX (PRIMARY)\n"
        "WHERE member_id = ? AND scope_id > sqlc.arg(after_scope_id)\n"
        "ORDER BY scope_id\n"
        "LIMIT ?"
    ),
    purpose="A page of every scope that a member has ever been in, threads too.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("after_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
AUTHORED_LIST_IN_RANGES = Query(
    name="AuthoredListInRanges",
    method="authored_list_in_ranges",
    file="queries/authored.sql",
    line=9,
    kind="many",
    sql=(
        "SELECT scope_id, seq, id, body IS NULL AS is_deleted FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:ranges*/ scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through) /*end*/)\n"
        "  AND author_member_id = ?"
    ),
    purpose="Which messages of some stretches a member wrote.",
    bound="sum(through - after for _, after, through in ranges)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ranges", "Sequence[tuple[str, int, int]]"),
        Parameter("author_member_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
BACKFILL_GET = Query(
    name="BackfillGet",
    method="backfill_get",
    file="queries/backfills.sql",
    line=1,
    kind="one",
    sql=("SELECT * FROM backfills WHERE name = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("name", "str"),),
    writes=False,
    has_text=True,
    may_conflict=False,
)
BACKFILL_INSERT_IF_ABSENT = Query(
    name="BackfillInsertIfAbsent",
    method="backfill_insert_if_absent",
    file="queries/backfills.sql",
    line=5,
    kind="exec",
    sql=(
        "INSERT INTO backfills (name, resume_after, finished, revision, lease_ends_at) VALUES (?, '', FALSE, 0, 0)\n"
        "ON DUPLICATE KEY UPDATE name = name"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("name", "str"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
BACKFILL_SAVE = Query(
    name="BackfillSave",
    method="backfill_save",
    file="queries/backfills.sql",
    line=10,
    kind="execrows",
    sql=(
        "UPDATE backfills SET resume_after = ?, finished = ?, lease_ends_at = ?, revision = revision + 1\n"
        "WHERE name = ? AND revision = ?"
    ),
    purpose="Takes the lease or records a batch, unless the row has changed since it was read.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("resume_after", "str"),
        Parameter("finished", "bool"),
        Parameter("lease_ends_at", "int"),
        Parameter("name", "str"),
        Parameter("revision", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
BACKFILL_RESTART = Query(
    name="BackfillRestart",
    method="backfill_restart",
    file="queries/backfills.sql",
    line=16,
    kind="exec",
    sql=(
        "UPDATE backfills SET resume_after = '', finished = FALSE, lease_ends_at = ?, revision = revision + 1\n"
        "WHERE name = ?"
    ),
    purpose="Starts again from the first key, since an older server may have written rows anywhere.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("lease_ends_at", "int"),
        Parameter("name", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
CHANNEL_NAME_LOCK = Query(
    name="ChannelNameLock",
    method="channel_name_lock",
    file="queries/channel_names.sql",
    line=1,
    kind="one",
    sql=("SELECT name_id FROM channel_names WHERE name_id = ? AND scope_id = '' FOR UPDATE"),
    purpose="Serialises claims to one name.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("name_id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
CHANNEL_NAME_SAVE = Query(
    name="ChannelNameSave",
    method="channel_name_save",
    file="queries/channel_names.sql",
    line=6,
    kind="batchexec",
    sql=(
        "INSERT INTO channel_names (name_id, scope_id) VALUES (?, ?)\n"
        "ON DUPLICATE KEY UPDATE name_id = name_id"
    ),
    purpose="Counts only the rows that are new.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ChannelName]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
CHANNEL_NAME_LIST_SCOPES = Query(
    name="ChannelNameListScopes",
    method="channel_name_list_scopes",
    file="queries/channel_names.sql",
    line=12,
    kind="many",
    sql=(
        "SELECT scope_id FROM channel_names WHERE name_id = ? AND scope_id > sqlc.arg(after_scope_id)\n"
        "ORDER BY scope_id\n"
        "LIMIT ?"
    ),
    purpose="The channels that may have a name.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("name_id", "str"),
        Parameter("after_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
CHANNEL_NAME_DELETE = Query(
    name="ChannelNameDelete",
    method="channel_name_delete",
    file="queries/channel_names.sql",
    line=19,
    kind="exec",
    sql=("DELETE FROM channel_names WHERE name_id = ? AND scope_id IN (sqlc.slice(scope_ids))"),
    purpose="Forgets channels that have given a name up, under that name's lock.",
    bound="len(scope_ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("name_id", "str"),
        Parameter("scope_ids", "Collection[str]"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SCOPE_LIST_NAMES = Query(
    name="ScopeListNames",
    method="scope_list_names",
    file="queries/channel_names.sql",
    line=24,
    kind="many",
    sql=(
        "SELECT id, workspace_id, visibility, name FROM scopes WHERE id > sqlc.arg(after_id)\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="A page of every scope, for the backfill of names.",
    bound="limit",
    allowances=(Allowance("workspace", "a backfill pages through the whole table by key"),),
    engine=None,
    parameters=(
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
CHECKPOINT_GET = Query(
    name="CheckpointGet",
    method="checkpoint_get",
    file="queries/checkpoints.sql",
    line=1,
    kind="one",
    sql=("SELECT * FROM im_stream_cursors WHERE member_id = ? AND client_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("client_id", "str"),
    ),
    writes=False,
    has_text=True,
    may_conflict=False,
)
CHECKPOINT_SAVE = Query(
    name="CheckpointSave",
    method="checkpoint_save",
    file="queries/checkpoints.sql",
    line=5,
    kind="batchexec",
    sql=(
        "INSERT INTO im_stream_cursors\n"
        "  (member_id, client_id, acked_event_seq, fence_event_seq, cursor_generation, updated_at, acked_event_id, acked_event_id_seq)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  acked_event_id = IF(cursor_generation = VALUES(cursor_generation) AND acked_event_id_seq > VALUES(acked_event_id_seq), acked_event_id, VALUES(acked_event_id)),\n"
        "  acked_event_id_seq = GREATEST(IF(cursor_generation = VALUES(cursor_generation), acked_event_id_seq, 0), VALUES(acked_event_id_seq)),\n"
        "  acked_event_seq = GREATEST(IF(cursor_generation = VALUES(cursor_generation), acked_event_seq, 0), VALUES(acked_event_seq)),\n"
        "  fence_event_seq = GREATEST(IF(cursor_generation = VALUES(cursor_generation), fence_event_seq, 0), VALUES(fence_event_seq)),\n"
        "  cursor_generation = VALUES(cursor_generation),\n"
        "  updated_at = VALUES(updated_at)"
    ),
    purpose="Stores acks and fences. Neither moves back within a history.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ImStreamCursor]"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
CHECKPOINT_LIST = Query(
    name="CheckpointList",
    method="checkpoint_list",
    file="queries/checkpoints.sql",
    line=19,
    kind="many",
    sql=(
        "SELECT member_id, client_id, acked_event_seq AS event_seq, updated_at FROM im_stream_cursors\n"
        "WHERE (/*each:starts*/ member_id = ? AND client_id > sqlc.arg(after_client_id) /*end*/)\n"
        "ORDER BY member_id, client_id\n"
        "LIMIT ?"
    ),
    purpose="The next checkpoints of one member, and then of others.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("starts", "Sequence[tuple[str, str]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
CHECKPOINT_DELETE = Query(
    name="CheckpointDelete",
    method="checkpoint_delete",
    file="queries/checkpoints.sql",
    line=28,
    kind="execrows",
    sql=(
        "DELETE FROM im_stream_cursors\n"
        "WHERE (/*each:checkpoints*/ member_id = ? AND client_id = ? AND updated_at = ? /*end*/)"
    ),
    purpose="Deletes idle checkpoints, unless they have moved since they were read.",
    bound="len(checkpoints)",
    allowances=(),
    engine=None,
    parameters=(Parameter("checkpoints", "Sequence[tuple[str, str, int]]"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
SYNC_CURSOR_SAVE = Query(
    name="SyncCursorSave",
    method="sync_cursor_save",
    file="queries/checkpoints.sql",
    line=34,
    kind="exec",
    sql=(
        "INSERT INTO message_sync_cursors (member_id, client_id, event_seq, updated_at) VALUES (?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE event_seq = VALUES(event_seq), updated_at = VALUES(updated_at)"
    ),
    purpose="Records the position that a sync client has confirmed.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("client_id", "str"),
        Parameter("event_seq", "int"),
        Parameter("updated_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
SYNC_CURSOR_LIST = Query(
    name="SyncCursorList",
    method="sync_cursor_list",
    file="queries/checkpoints.sql",
    line=40,
    kind="many",
    sql=(
        "SELECT member_id, client_id, event_seq AS event_seq, updated_at FROM message_sync_cursors\n"
        "WHERE (/*each:starts*/ member_id = ? AND client_id > sqlc.arg(after_client_id) /*end*/)\n"
        "ORDER BY member_id, client_id\n"
        "LIMIT ?"
    ),
    purpose="The next sync clients of one member, and then of others.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("starts", "Sequence[tuple[str, str]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SYNC_CURSOR_DELETE = Query(
    name="SyncCursorDelete",
    method="sync_cursor_delete",
    file="queries/checkpoints.sql",
    line=49,
    kind="execrows",
    sql=(
        "DELETE FROM message_sync_cursors\n"
        "WHERE (/*each:cursors*/ member_id = ? AND client_id = ? AND updated_at = ? /*end*/)"
    ),
    purpose="Forgets idle sync clients, unless they have asked since they were read.",
    bound="len(cursors)",
    allowances=(),
    engine=None,
    parameters=(Parameter("cursors", "Sequence[tuple[str, str, int]]"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
CONVERSATION_SAVE = Query(
    name="ConversationSave",
    method="conversation_save",
    file="queries/conversations.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO im_conversation_index (member_id, scope_id, sort_key) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE sort_key = VALUES(sort_key)"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ImConversationIndex]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
CONVERSATION_DELETE = Query(
    name="ConversationDelete",
    method="conversation_delete",
    file="queries/conversations.sql",
    line=6,
    kind="exec",
    sql=(
        "DELETE FROM im_conversation_index\n"
        "WHERE (/*each:keys*/ member_id = ? AND scope_id = ? /*end*/)"
    ),
    purpose="",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, str]]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
CONVERSATION_LIST_BEFORE = Query(
    name="ConversationListBefore",
    method="conversation_list_before",
    file="queries/conversations.sql",
    line=11,
    kind="many",
    sql=(
        "SELECT scope_id, sort_key FROM im_conversation_index FORCE INDEX (by_order)\n"
        "WHERE member_id = ?\n"
        "  AND (sort_key < sqlc.arg(before_key)\n"
        "       OR (sort_key = sqlc.arg(before_key) AND scope_id < sqlc.arg(before_scope_id)))\n"
        "ORDER BY sort_key DESC, scope_id DESC\n"
        "LIMIT ?"
    ),
    purpose="A page of a member's conversations: pinned first, then the most recent.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("before_key", "int"),
        Parameter("before_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
DIAGNOSIS_GET_MARKER = Query(
    name="DiagnosisGetMarker",
    method="diagnosis_get_marker",
    file="queries/diagnosis.sql",
    line=1,
    kind="one",
    sql=("SELECT revision FROM member_scope_sync_dirty WHERE member_id = ? AND scope_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("scope_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
DIAGNOSIS_LIST_NEWEST_STREAM_ROWS = Query(
    name="DiagnosisListNewestStreamRows",
    method="diagnosis_list_newest_stream_rows",
    file="queries/diagnosis.sql",
    line=5,
    kind="many",
    sql=(
        "SELECT * FROM im_stream_events WHERE member_id = ? ORDER BY first_event_seq DESC LIMIT ?"
    ),
    purpose="Where to look for the event that carries a message.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
DIAGNOSIS_LIST_CHECKPOINTS = Query(
    name="DiagnosisListCheckpoints",
    method="diagnosis_list_checkpoints",
    file="queries/diagnosis.sql",
    line=10,
    kind="many",
    sql=("SELECT * FROM im_stream_cursors WHERE member_id = ? ORDER BY client_id LIMIT ?"),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
DIAGNOSIS_GET_UNREAD_MESSAGE = Query(
    name="DiagnosisGetUnreadMessage",
    method="diagnosis_get_unread_message",
    file="queries/diagnosis.sql",
    line=14,
    kind="one",
    sql=(
        "SELECT 1 AS found FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through)\n"
        "  AND author_member_id <> sqlc.arg(member_id) AND body IS NOT NULL\n"
        "LIMIT 1"
    ),
    purpose="Whether a scope is unread, from the messages themselves and not the summary on the scope.",
    bound="through - after",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("after", "int"),
        Parameter("through", "int"),
        Parameter("member_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
DIAGNOSIS_GET_UNREAD_REACTION = Query(
    name="DiagnosisGetUnreadReaction",
    method="diagnosis_get_unread_reaction",
    file="queries/diagnosis.sql",
    line=22,
    kind="one",
    sql=(
        "SELECT 1 AS found FROM scope_message_reactions FORCE INDEX (by_notified)\n"
        "WHERE scope_id = ? AND notify_member_id = ? AND activity_seq > sqlc.arg(after)\n"
        "LIMIT 1"
    ),
    purpose="The same for reactions to the member's messages.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("notify_member_id", "str"),
        Parameter("after", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
DRAFT_LIST = Query(
    name="DraftList",
    method="draft_list",
    file="queries/drafts.sql",
    line=1,
    kind="many",
    sql=("SELECT * FROM message_drafts WHERE (scope_id, message_id) IN (sqlc.slice(pairs))"),
    purpose="Where some streaming messages stand.",
    bound="len(pairs)",
    allowances=(),
    engine=None,
    parameters=(Parameter("pairs", "Collection[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
DRAFT_SAVE = Query(
    name="DraftSave",
    method="draft_save",
    file="queries/drafts.sql",
    line=7,
    kind="batchexec",
    sql=(
        "INSERT INTO message_drafts\n"
        "  (scope_id, message_id, seq, author_member_id, characters, tail, appended_at)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  seq = VALUES(seq),\n"
        "  author_member_id = VALUES(author_member_id),\n"
        "  characters = VALUES(characters),\n"
        "  tail = VALUES(tail),\n"
        "  appended_at = VALUES(appended_at)"
    ),
    purpose="Starts streaming messages, and stores their appends.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.MessageDraft]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
DRAFT_DELETE = Query(
    name="DraftDelete",
    method="draft_delete",
    file="queries/drafts.sql",
    line=21,
    kind="exec",
    sql=("DELETE FROM message_drafts WHERE (scope_id, message_id) IN (sqlc.slice(pairs))"),
    purpose="For messages that have ended or were deleted.",
    bound="len(pairs)",
    allowances=(),
    engine=None,
    parameters=(Parameter("pairs", "Collection[tuple[str, str]]"),),
    writes=True,
    has_text=False,
    may_conflict=False,
)
DRAFT_LIST_TIMES = Query(
    name="DraftListTimes",
    method="draft_list_times",
    file="queries/drafts.sql",
    line=28,
    kind="many",
    sql=(
        "SELECT scope_id, message_id, appended_at FROM message_drafts FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id > sqlc.arg(after_scope_id)\n"
        "   OR (scope_id = sqlc.arg(after_scope_id) AND message_id > sqlc.arg(after_message_id))\n"
        "ORDER BY scope_id, message_id\n"
        "LIMIT ?"
    ),
    purpose="A page of every message that is streaming now, to find the silent ones. An index by time would cost each append a write.",
    bound="limit",
    allowances=(Allowance("workspace", "background work pages through the whole table by key"),),
    engine=None,
    parameters=(
        Parameter("after_scope_id", "str"),
        Parameter("after_message_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PIECE_INSERT = Query(
    name="PieceInsert",
    method="piece_insert",
    file="queries/drafts.sql",
    line=39,
    kind="batchexec",
    sql=("INSERT INTO message_pieces (scope_id, seq, start_offset, piece) VALUES (?, ?, ?, ?)"),
    purpose="Stores the tails that have grown long.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.MessagePiece]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
PIECE_LIST = Query(
    name="PieceList",
    method="piece_list",
    file="queries/drafts.sql",
    line=45,
    kind="many",
    sql=(
        "SELECT * FROM message_pieces FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:places*/ scope_id = ? AND seq = ? /*end*/)\n"
        "ORDER BY scope_id, seq, start_offset\n"
        "LIMIT ?"
    ),
    purpose="All the pieces of some streaming messages.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("places", "Sequence[tuple[str, int]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PIECE_DELETE = Query(
    name="PieceDelete",
    method="piece_delete",
    file="queries/drafts.sql",
    line=53,
    kind="exec",
    sql=("DELETE FROM message_pieces WHERE (scope_id, seq, start_offset) IN (sqlc.slice(places))"),
    purpose="For messages that have ended or were deleted.",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Collection[tuple[str, int, int]]"),),
    writes=True,
    has_text=False,
    may_conflict=False,
)
SCOPE_LIST_THREADS = Query(
    name="ScopeListThreads",
    method="scope_list_threads",
    file="queries/erasure_scopes.sql",
    line=3,
    kind="many",
    sql=(
        "SELECT id FROM scopes FORCE INDEX (by_parent)\n"
        "WHERE parent_scope_id = ? AND id > sqlc.arg(after_id)\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="A page of the threads of a channel or DM.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("parent_scope_id", "str | None"),
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SCOPE_LIST_IN_WORKSPACE = Query(
    name="ScopeListInWorkspace",
    method="scope_list_in_workspace",
    file="queries/erasure_scopes.sql",
    line=11,
    kind="many",
    sql=(
        "SELECT id FROM scopes FORCE INDEX (by_visibility)\n"
        "WHERE workspace_id = ? AND visibility = ? AND id > sqlc.arg(after_id)\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="A page of a workspace's public or private scopes. The private ones include DMs and threads.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("visibility", "Literal['private', 'public']"),
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SCOPE_LIST_SIZES = Query(
    name="ScopeListSizes",
    method="scope_list_sizes",
    file="queries/erasure_scopes.sql",
    line=19,
    kind="many",
    sql=(
        "SELECT id, type, latest_seq, floor_seq, erased_pos FROM scopes FORCE INDEX (PRIMARY)\n"
        "WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"
    ),
    purpose="How much some scopes hold, without filling the cache with their rows.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
FILE_LIST_IN_SCOPES = Query(
    name="FileListInScopes",
    method="file_list_in_scopes",
    file="queries/erasure_scopes.sql",
    line=26,
    kind="many",
    sql=(
        "SELECT id FROM files FORCE INDEX (by_scope) WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
CHANNEL_NAME_LIST_OF_SCOPES = Query(
    name="ChannelNameListOfScopes",
    method="channel_name_list_of_scopes",
    file="queries/erasure_scopes.sql",
    line=32,
    kind="many",
    sql=(
        "SELECT * FROM channel_names FORCE INDEX (by_scope) WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, name_id\n"
        "LIMIT ?"
    ),
    purpose="The names that some channels have, or once had.",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
CLIENT_REQUEST_DELETE = Query(
    name="ClientRequestDelete",
    method="client_request_delete",
    file="queries/erasure_scopes.sql",
    line=39,
    kind="exec",
    sql=("DELETE FROM client_requests WHERE id IN (sqlc.slice(ids))"),
    purpose="A request's digest would confirm a guess at the name that it gave.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
DEFAULT_CHANNELS_REMOVE = Query(
    name="DefaultChannelsRemove",
    method="default_channels_remove",
    file="queries/erasure_scopes.sql",
    line=44,
    kind="exec",
    sql=(
        "UPDATE default_channels SET scope_ids = TRIM(REPLACE(scope_ids, sqlc.arg(scope_id), ''))\n"
        "WHERE workspace_id = ?"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
INVITATION_REMOVE_CHANNEL = Query(
    name="InvitationRemoveChannel",
    method="invitation_remove_channel",
    file="queries/erasure_scopes.sql",
    line=50,
    kind="exec",
    sql=(
        "UPDATE invitations SET scope_ids = TRIM(REPLACE(scope_ids, sqlc.arg(scope_id), ''))\n"
        "WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"
    ),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
AUDIT_LIST_BY_IDS = Query(
    name="AuditListByIds",
    method="audit_list_by_ids",
    file="queries/erasure_scopes.sql",
    line=56,
    kind="many",
    sql=(
        "SELECT * FROM audit_entries FORCE INDEX (PRIMARY) WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"
    ),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
AUDIT_REPLACE_DETAILS = Query(
    name="AuditReplaceDetails",
    method="audit_replace_details",
    file="queries/erasure_scopes.sql",
    line=60,
    kind="exec",
    sql=("UPDATE audit_entries SET details = ? WHERE id = ? AND workspace_id = ?"),
    purpose="Takes the names of erased things out of an entry.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("details", "str"),
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
MEMBER_ERASE_AUTHOR = Query(
    name="MemberEraseAuthor",
    method="member_erase_author",
    file="queries/erasure_scopes.sql",
    line=65,
    kind="exec",
    sql=(
        "UPDATE workspace_members SET state = IF(state = 'active', 'leaving', state), name = ?\n"
        "WHERE id = ? AND workspace_id = ?"
    ),
    purpose="Removes the member that an erased channel's webhook wrote as, and replaces its name.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("name", "str"),
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
ERASE_SEARCH_QUEUE = Query(
    name="EraseSearchQueue",
    method="erase_search_queue",
    file="queries/erasure_scopes.sql",
    line=71,
    kind="execrows",
    sql=(
        "DELETE FROM search_queue WHERE home_id IN (sqlc.slice(home_ids))\n"
        "ORDER BY home_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(home_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("home_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_SEARCH_HEADS = Query(
    name="EraseSearchHeads",
    method="erase_search_heads",
    file="queries/erasure_scopes.sql",
    line=77,
    kind="execrows",
    sql=("DELETE FROM search_heads WHERE home_id IN (sqlc.slice(home_ids))"),
    purpose="",
    bound="len(home_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("home_ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_SEARCH_BLOCKS = Query(
    name="EraseSearchBlocks",
    method="erase_search_blocks",
    file="queries/erasure_scopes.sql",
    line=81,
    kind="execrows",
    sql=(
        "DELETE FROM search_blocks WHERE home_id IN (sqlc.slice(home_ids))\n"
        "ORDER BY home_id, block\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(home_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("home_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_SEARCH_SHELVES = Query(
    name="EraseSearchShelves",
    method="erase_search_shelves",
    file="queries/erasure_scopes.sql",
    line=87,
    kind="execrows",
    sql=(
        "DELETE FROM search_shelves WHERE home_id IN (sqlc.slice(home_ids))\n"
        "ORDER BY home_id, shelf, part\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(home_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("home_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_SCRUB_QUEUE = Query(
    name="EraseScrubQueue",
    method="erase_scrub_queue",
    file="queries/erasure_scopes.sql",
    line=93,
    kind="execrows",
    sql=("DELETE FROM search_scrub_queue WHERE scope_id IN (sqlc.slice(scope_ids))"),
    purpose="",
    bound="len(scope_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("scope_ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_EMBEDDING_QUEUE = Query(
    name="EraseEmbeddingQueue",
    method="erase_embedding_queue",
    file="queries/erasure_scopes.sql",
    line=97,
    kind="execrows",
    sql=(
        "DELETE FROM search_embedding_queue WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, after_seq, through_seq, pos\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_SKETCH_HEADS = Query(
    name="EraseSketchHeads",
    method="erase_sketch_heads",
    file="queries/erasure_scopes.sql",
    line=103,
    kind="execrows",
    sql=("DELETE FROM search_sketch_heads WHERE home_id IN (sqlc.slice(home_ids))"),
    purpose="",
    bound="len(home_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("home_ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_SKETCH_BLOCKS = Query(
    name="EraseSketchBlocks",
    method="erase_sketch_blocks",
    file="queries/erasure_scopes.sql",
    line=107,
    kind="execrows",
    sql=(
        "DELETE FROM search_sketch_blocks WHERE home_id IN (sqlc.slice(home_ids))\n"
        "ORDER BY home_id, block\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(home_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("home_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_MESSAGES = Query(
    name="EraseMessages",
    method="erase_messages",
    file="queries/erasure_scopes.sql",
    line=113,
    kind="execrows",
    sql=(
        "DELETE FROM scope_messages WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, seq\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_SUMMARIES = Query(
    name="EraseSummaries",
    method="erase_summaries",
    file="queries/erasure_scopes.sql",
    line=119,
    kind="execrows",
    sql=(
        "DELETE FROM message_summaries WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, seq\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_DRAFTS = Query(
    name="EraseDrafts",
    method="erase_drafts",
    file="queries/erasure_scopes.sql",
    line=125,
    kind="execrows",
    sql=(
        "DELETE FROM message_drafts WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, message_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_PIECES = Query(
    name="ErasePieces",
    method="erase_pieces",
    file="queries/erasure_scopes.sql",
    line=131,
    kind="execrows",
    sql=(
        "DELETE FROM message_pieces WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, seq, start_offset\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_REACTIONS = Query(
    name="EraseReactions",
    method="erase_reactions",
    file="queries/erasure_scopes.sql",
    line=137,
    kind="execrows",
    sql=(
        "DELETE FROM scope_message_reactions WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, message_seq, member_id, reaction\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_MENTIONS = Query(
    name="EraseMentions",
    method="erase_mentions",
    file="queries/erasure_scopes.sql",
    line=143,
    kind="execrows",
    sql=(
        "DELETE FROM message_mentions WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, seq, target_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_SKETCH_PLACES = Query(
    name="EraseSketchPlaces",
    method="erase_sketch_places",
    file="queries/erasure_scopes.sql",
    line=149,
    kind="execrows",
    sql=(
        "DELETE FROM search_sketch_places WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, seq\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_EMBEDDINGS = Query(
    name="EraseEmbeddings",
    method="erase_embeddings",
    file="queries/erasure_scopes.sql",
    line=155,
    kind="execrows",
    sql=(
        "DELETE FROM search_embeddings WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, seq\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_VECTORS = Query(
    name="EraseVectors",
    method="erase_vectors",
    file="queries/erasure_scopes.sql",
    line=161,
    kind="execrows",
    sql=(
        "DELETE FROM search_vectors WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, seq\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine="tidb",
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
USER_DELETE = Query(
    name="UserDelete",
    method="user_delete",
    file="queries/erasure_users.sql",
    line=1,
    kind="exec",
    sql=("DELETE FROM users WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
DOMAIN_JOIN_DELETE_OF_USER = Query(
    name="DomainJoinDeleteOfUser",
    method="domain_join_delete_of_user",
    file="queries/erasure_users.sql",
    line=5,
    kind="execrows",
    sql=("DELETE FROM domain_joins WHERE user_id = ? ORDER BY workspace_id LIMIT ?"),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("user_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
MEMBER_SET_NAME = Query(
    name="MemberSetName",
    method="member_set_name",
    file="queries/erasure_users.sql",
    line=9,
    kind="exec",
    sql=("UPDATE workspace_members SET name = ? WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("name", "str"),
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
MEMBER_RAISE_REVISIONS = Query(
    name="MemberRaiseRevisions",
    method="member_raise_revisions",
    file="queries/erasure_users.sql",
    line=13,
    kind="exec",
    sql=(
        "UPDATE workspace_members FORCE INDEX (PRIMARY) SET revision = revision + 1\n"
        "WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"
    ),
    purpose="Each of these members gets `membership.changed`, with the role that they have.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
CREATION_DISOWN = Query(
    name="CreationDisown",
    method="creation_disown",
    file="queries/erasure_users.sql",
    line=19,
    kind="exec",
    sql=("UPDATE creations SET creator_user_id = NULL WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
MESSAGE_LIST_TRACES = Query(
    name="MessageListTraces",
    method="message_list_traces",
    file="queries/erasure_users.sql",
    line=23,
    kind="many",
    sql=(
        "SELECT scope_id, seq, id, extras, body IS NULL AS is_deleted FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE (scope_id, seq) IN (sqlc.slice(places))"
    ),
    purpose="What erasure needs of some messages, without their bodies.",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Collection[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MENTION_LIST_OF_MESSAGES = Query(
    name="MentionListOfMessages",
    method="mention_list_of_messages",
    file="queries/erasure_users.sql",
    line=32,
    kind="many",
    sql=(
        "SELECT scope_id, seq, target_id FROM message_mentions FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:places*/ scope_id = ? AND seq = ? /*end*/)\n"
        "ORDER BY scope_id, seq, target_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("places", "Sequence[tuple[str, int]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MENTION_DELETE = Query(
    name="MentionDelete",
    method="mention_delete",
    file="queries/erasure_users.sql",
    line=39,
    kind="exec",
    sql=(
        "DELETE FROM message_mentions WHERE (/*each:keys*/ scope_id = ? AND seq = ? AND target_id = ? /*end*/)"
    ),
    purpose="",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, int, str]]"),),
    writes=True,
    has_text=False,
    may_conflict=False,
)
REACTION_LIST_AFTER = Query(
    name="ReactionListAfter",
    method="reaction_list_after",
    file="queries/erasure_users.sql",
    line=44,
    kind="many",
    sql=(
        "SELECT * FROM scope_message_reactions FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:starts*/ scope_id = ? AND message_seq > sqlc.arg(after_seq) /*end*/)\n"
        "ORDER BY scope_id, message_seq, member_id, reaction\n"
        "LIMIT ?"
    ),
    purpose="The next reactions of one scope, and then of others.",
    bound="limit",
    allowances=(
        Allowance("keyset", "the caller reads what it wants of a page's last message by key"),
    ),
    engine=None,
    parameters=(
        Parameter("starts", "Sequence[tuple[str, int]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
ACTIVITY_LIST_AFTER = Query(
    name="ActivityListAfter",
    method="activity_list_after",
    file="queries/erasure_users.sql",
    line=53,
    kind="many",
    sql=(
        "SELECT * FROM scope_activity_events FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:starts*/ scope_id = ? AND pos > sqlc.arg(after_pos) /*end*/)\n"
        "ORDER BY scope_id, pos\n"
        "LIMIT ?"
    ),
    purpose="The next activity of one scope, and then of others.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("starts", "Sequence[tuple[str, int]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
ACTIVITY_BLANK_REACTIONS = Query(
    name="ActivityBlankReactions",
    method="activity_blank_reactions",
    file="queries/erasure_users.sql",
    line=61,
    kind="exec",
    sql=(
        "UPDATE scope_activity_events SET reaction = '' WHERE scope_id = ? AND pos IN (sqlc.slice(positions))"
    ),
    purpose="",
    bound="len(positions)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("positions", "Collection[int]"),
    ),
    writes=True,
    has_text=False,
    may_conflict=False,
)
SCRUB_QUEUE_LIST_OF_SCOPES = Query(
    name="ScrubQueueListOfScopes",
    method="scrub_queue_list_of_scopes",
    file="queries/erasure_users.sql",
    line=66,
    kind="many",
    sql=("SELECT * FROM search_scrub_queue WHERE scope_id IN (sqlc.slice(scope_ids))"),
    purpose="",
    bound="len(scope_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("scope_ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PURGE_LIST_OF_SCOPES = Query(
    name="PurgeListOfScopes",
    method="purge_list_of_scopes",
    file="queries/erasure_users.sql",
    line=71,
    kind="many",
    sql=("SELECT * FROM scope_purges WHERE scope_id IN (sqlc.slice(scope_ids))"),
    purpose="",
    bound="len(scope_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("scope_ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_REMOVE_MANY = Query(
    name="MemberRemoveMany",
    method="member_remove_many",
    file="queries/erasure_workspaces.sql",
    line=3,
    kind="exec",
    sql=(
        "UPDATE workspace_members SET state = 'removed', user_id = NULL\n"
        "WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"
    ),
    purpose="Ends the access of members whose workspace is being erased.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
TOKEN_LIST_BY_OWNERS = Query(
    name="TokenListByOwners",
    method="token_list_by_owners",
    file="queries/erasure_workspaces.sql",
    line=9,
    kind="many",
    sql=(
        "SELECT id FROM auth_tokens FORCE INDEX (by_owner) WHERE owner_id IN (sqlc.slice(owner_ids))\n"
        "ORDER BY owner_id, id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(owner_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("owner_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
CREATION_LIST_IN_WORKSPACE = Query(
    name="CreationListInWorkspace",
    method="creation_list_in_workspace",
    file="queries/erasure_workspaces.sql",
    line=15,
    kind="many",
    sql=(
        "SELECT id FROM creations FORCE INDEX (by_workspace)\n"
        "WHERE workspace_id = ? AND id > sqlc.arg(after_id)\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
DOMAIN_JOIN_LIST_IN_WORKSPACE = Query(
    name="DomainJoinListInWorkspace",
    method="domain_join_list_in_workspace",
    file="queries/erasure_workspaces.sql",
    line=22,
    kind="many",
    sql=(
        "SELECT user_id FROM domain_joins FORCE INDEX (by_workspace)\n"
        "WHERE workspace_id = ? AND user_id > sqlc.arg(after_user_id)\n"
        "ORDER BY user_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("after_user_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
WEBHOOK_LIST_IN_SCOPES = Query(
    name="WebhookListInScopes",
    method="webhook_list_in_scopes",
    file="queries/erasure_workspaces.sql",
    line=29,
    kind="many",
    sql=(
        "SELECT id FROM incoming_webhooks FORCE INDEX (by_scope) WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
ERASE_ENDPOINTS = Query(
    name="EraseEndpoints",
    method="erase_endpoints",
    file="queries/erasure_workspaces.sql",
    line=35,
    kind="execrows",
    sql=("DELETE FROM machine_endpoints WHERE machine_id IN (sqlc.slice(machine_ids))"),
    purpose="",
    bound="len(machine_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("machine_ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_DAEMONS = Query(
    name="EraseDaemons",
    method="erase_daemons",
    file="queries/erasure_workspaces.sql",
    line=39,
    kind="execrows",
    sql=("DELETE FROM machine_daemons WHERE machine_id IN (sqlc.slice(machine_ids))"),
    purpose="",
    bound="len(machine_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("machine_ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_MACHINE_AGENTS = Query(
    name="EraseMachineAgents",
    method="erase_machine_agents",
    file="queries/erasure_workspaces.sql",
    line=43,
    kind="execrows",
    sql=(
        "DELETE FROM machine_agents WHERE machine_id IN (sqlc.slice(machine_ids))\n"
        "ORDER BY machine_id, member_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(machine_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("machine_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_OUTBOXES = Query(
    name="EraseOutboxes",
    method="erase_outboxes",
    file="queries/erasure_workspaces.sql",
    line=49,
    kind="execrows",
    sql=(
        "DELETE FROM scope_fanout_outbox WHERE machine_id IN (sqlc.slice(machine_ids))\n"
        "ORDER BY machine_id, created_at, scope_id, seq, agent_member_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(machine_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("machine_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_MACHINES = Query(
    name="EraseMachines",
    method="erase_machines",
    file="queries/erasure_workspaces.sql",
    line=55,
    kind="execrows",
    sql=("DELETE FROM machines WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_MEMBERSHIPS = Query(
    name="EraseMemberships",
    method="erase_memberships",
    file="queries/erasure_workspaces.sql",
    line=59,
    kind="execrows",
    sql=(
        "DELETE FROM scope_memberships WHERE member_id IN (sqlc.slice(member_ids))\n"
        "ORDER BY member_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(member_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_NOTIFICATION_SETTINGS = Query(
    name="EraseNotificationSettings",
    method="erase_notification_settings",
    file="queries/erasure_workspaces.sql",
    line=65,
    kind="execrows",
    sql=(
        "DELETE FROM scope_notification_settings WHERE member_id IN (sqlc.slice(member_ids))\n"
        "ORDER BY member_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(member_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_MARKERS = Query(
    name="EraseMarkers",
    method="erase_markers",
    file="queries/erasure_workspaces.sql",
    line=71,
    kind="execrows",
    sql=(
        "DELETE FROM member_scope_sync_dirty WHERE member_id IN (sqlc.slice(member_ids))\n"
        "ORDER BY member_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(member_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_PENDING_JOINS = Query(
    name="ErasePendingJoins",
    method="erase_pending_joins",
    file="queries/erasure_workspaces.sql",
    line=77,
    kind="execrows",
    sql=(
        "DELETE FROM pending_joins WHERE member_id IN (sqlc.slice(member_ids))\n"
        "ORDER BY member_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(member_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_STREAM_HEADS = Query(
    name="EraseStreamHeads",
    method="erase_stream_heads",
    file="queries/erasure_workspaces.sql",
    line=83,
    kind="execrows",
    sql=("DELETE FROM workspace_event_cursors WHERE member_id IN (sqlc.slice(member_ids))"),
    purpose="",
    bound="len(member_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("member_ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_STREAM_ROWS = Query(
    name="EraseStreamRows",
    method="erase_stream_rows",
    file="queries/erasure_workspaces.sql",
    line=87,
    kind="execrows",
    sql=(
        "DELETE FROM im_stream_events WHERE member_id IN (sqlc.slice(member_ids))\n"
        "ORDER BY member_id, first_event_seq\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(member_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_STREAM_POSITIONS = Query(
    name="EraseStreamPositions",
    method="erase_stream_positions",
    file="queries/erasure_workspaces.sql",
    line=93,
    kind="execrows",
    sql=(
        "DELETE FROM im_stream_positions WHERE member_id IN (sqlc.slice(member_ids))\n"
        "ORDER BY member_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(member_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_CONVERSATIONS = Query(
    name="EraseConversations",
    method="erase_conversations",
    file="queries/erasure_workspaces.sql",
    line=99,
    kind="execrows",
    sql=(
        "DELETE FROM im_conversation_index WHERE member_id IN (sqlc.slice(member_ids))\n"
        "ORDER BY member_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(member_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_CHECKPOINTS = Query(
    name="EraseCheckpoints",
    method="erase_checkpoints",
    file="queries/erasure_workspaces.sql",
    line=105,
    kind="execrows",
    sql=(
        "DELETE FROM im_stream_cursors WHERE member_id IN (sqlc.slice(member_ids))\n"
        "ORDER BY member_id, client_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(member_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_SYNC_CURSORS = Query(
    name="EraseSyncCursors",
    method="erase_sync_cursors",
    file="queries/erasure_workspaces.sql",
    line=111,
    kind="execrows",
    sql=(
        "DELETE FROM message_sync_cursors WHERE member_id IN (sqlc.slice(member_ids))\n"
        "ORDER BY member_id, client_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(member_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_MEMBERS = Query(
    name="EraseMembers",
    method="erase_members",
    file="queries/erasure_workspaces.sql",
    line=117,
    kind="execrows",
    sql=("DELETE FROM workspace_members WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_ACTIVITIES = Query(
    name="EraseActivities",
    method="erase_activities",
    file="queries/erasure_workspaces.sql",
    line=121,
    kind="execrows",
    sql=(
        "DELETE FROM scope_activity_events WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, pos\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_SCOPE_AGENTS = Query(
    name="EraseScopeAgents",
    method="erase_scope_agents",
    file="queries/erasure_workspaces.sql",
    line=127,
    kind="execrows",
    sql=(
        "DELETE FROM scope_agents WHERE scope_id IN (sqlc.slice(scope_ids))\n"
        "ORDER BY scope_id, member_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="len(scope_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_WEBHOOKS = Query(
    name="EraseWebhooks",
    method="erase_webhooks",
    file="queries/erasure_workspaces.sql",
    line=133,
    kind="execrows",
    sql=("DELETE FROM incoming_webhooks WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASURE_DELETE = Query(
    name="ErasureDelete",
    method="erasure_delete",
    file="queries/erasure_workspaces.sql",
    line=137,
    kind="exec",
    sql=("DELETE FROM erasures WHERE id = ?"),
    purpose="Drops the job, or the record, of a channel's erasure.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_IMPORT = Query(
    name="EraseImport",
    method="erase_import",
    file="queries/erasure_workspaces.sql",
    line=142,
    kind="exec",
    sql=("DELETE FROM imports WHERE workspace_id = ?"),
    purpose="Waits for the batch that an import is storing.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("workspace_id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_IMPORTED_PEOPLE = Query(
    name="EraseImportedPeople",
    method="erase_imported_people",
    file="queries/erasure_workspaces.sql",
    line=147,
    kind="execrows",
    sql=("DELETE FROM imported_people WHERE member_id IN (sqlc.slice(member_ids))"),
    purpose="",
    bound="len(member_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("member_ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_RETENTION_POLICIES = Query(
    name="EraseRetentionPolicies",
    method="erase_retention_policies",
    file="queries/erasure_workspaces.sql",
    line=151,
    kind="execrows",
    sql=("DELETE FROM retention_policies WHERE workspace_id = ? ORDER BY scope_id LIMIT ?"),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_SCOPES = Query(
    name="EraseScopes",
    method="erase_scopes",
    file="queries/erasure_workspaces.sql",
    line=155,
    kind="execrows",
    sql=("DELETE FROM scopes WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_INVITATIONS = Query(
    name="EraseInvitations",
    method="erase_invitations",
    file="queries/erasure_workspaces.sql",
    line=159,
    kind="execrows",
    sql=("DELETE FROM invitations WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_CREATIONS = Query(
    name="EraseCreations",
    method="erase_creations",
    file="queries/erasure_workspaces.sql",
    line=163,
    kind="execrows",
    sql=("DELETE FROM creations WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_AUDIT_ENTRIES = Query(
    name="EraseAuditEntries",
    method="erase_audit_entries",
    file="queries/erasure_workspaces.sql",
    line=167,
    kind="execrows",
    sql=("DELETE FROM audit_entries WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_DOMAIN_JOINS = Query(
    name="EraseDomainJoins",
    method="erase_domain_joins",
    file="queries/erasure_workspaces.sql",
    line=171,
    kind="execrows",
    sql=("DELETE FROM domain_joins WHERE user_id IN (sqlc.slice(user_ids)) AND workspace_id = ?"),
    purpose="",
    bound="len(user_ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("user_ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASE_DEFAULT_CHANNELS = Query(
    name="EraseDefaultChannels",
    method="erase_default_channels",
    file="queries/erasure_workspaces.sql",
    line=175,
    kind="execrows",
    sql=("DELETE FROM default_channels WHERE workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("workspace_id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ERASURE_INSERT = Query(
    name="ErasureInsert",
    method="erasure_insert",
    file="queries/erasures.sql",
    line=1,
    kind="execrows",
    sql=(
        "INSERT INTO erasures (\n"
        "  id, kind, workspace_id, requested_by, created_at, stage, resume_after, counts, finished_at, revision, lease_ends_at\n"
        ") VALUES (?, ?, ?, ?, ?, '', '', '{}', 0, 0, 0)\n"
        "ON DUPLICATE KEY UPDATE id = id"
    ),
    purpose="Changes no row if the subject has a job.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("kind", "Literal['user', 'channel', 'workspace']"),
        Parameter("workspace_id", "str"),
        Parameter("requested_by", "str"),
        Parameter("created_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
ERASURE_GET = Query(
    name="ErasureGet",
    method="erasure_get",
    file="queries/erasures.sql",
    line=9,
    kind="one",
    sql=("SELECT * FROM erasures WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
ERASURE_LIST = Query(
    name="ErasureList",
    method="erasure_list",
    file="queries/erasures.sql",
    line=13,
    kind="many",
    sql=("SELECT * FROM erasures WHERE id > sqlc.arg(after_id) ORDER BY id LIMIT ?"),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
ERASURE_LIST_UNFINISHED = Query(
    name="ErasureListUnfinished",
    method="erasure_list_unfinished",
    file="queries/erasures.sql",
    line=17,
    kind="many",
    sql=(
        "SELECT id FROM erasures FORCE INDEX (by_finish) WHERE finished_at = 0 AND id > sqlc.arg(after_id)\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
ERASURE_SAVE = Query(
    name="ErasureSave",
    method="erasure_save",
    file="queries/erasures.sql",
    line=23,
    kind="execrows",
    sql=(
        "UPDATE erasures\n"
        "SET stage = ?, resume_after = ?, counts = ?, finished_at = ?, lease_ends_at = ?, revision = revision + 1\n"
        "WHERE id = ? AND revision = ?"
    ),
    purpose="Takes the lease or records a batch, unless the row has changed since it was read.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("stage", "str"),
        Parameter("resume_after", "str"),
        Parameter("counts", "str"),
        Parameter("finished_at", "int"),
        Parameter("lease_ends_at", "int"),
        Parameter("id", "str"),
        Parameter("revision", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
ERASURE_DELETE_FINISHED = Query(
    name="ErasureDeleteFinished",
    method="erasure_delete_finished",
    file="queries/erasures.sql",
    line=30,
    kind="execrows",
    sql=("DELETE FROM erasures WHERE id = ? AND finished_at > 0"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
EXPORT_LIST_REACTIONS = Query(
    name="ExportListReactions",
    method="export_list_reactions",
    file="queries/exports.sql",
    line=1,
    kind="many",
    sql=(
        "SELECT * FROM scope_message_reactions FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:keys*/ scope_id = ? AND message_seq = ? /*end*/)\n"
        "ORDER BY scope_id, message_seq, member_id, reaction\n"
        "LIMIT ?"
    ),
    purpose="Who reacted to some messages. The limit is above the sum of their counts.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("keys", "Sequence[tuple[str, int]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
EXPORT_GET_AUDIT_ENTRY = Query(
    name="ExportGetAuditEntry",
    method="export_get_audit_entry",
    file="queries/exports.sql",
    line=9,
    kind="one",
    sql=("SELECT actor_id, created_at FROM audit_entries WHERE id = ? AND workspace_id = ?"),
    purpose="A person's export is open only while the audit log shows that they began it.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
FILE_STORE_BIND = Query(
    name="FileStoreBind",
    method="file_store_bind",
    file="queries/file_store.sql",
    line=3,
    kind="execrows",
    sql=(
        "INSERT INTO server_secrets (name, secret) VALUES ('file_store', ?)\n"
        "ON DUPLICATE KEY UPDATE name = name"
    ),
    purpose="Names the store, before its first blob. It changes no row if another server was first.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("secret", "str"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
FILE_STORE_REBIND = Query(
    name="FileStoreRebind",
    method="file_store_rebind",
    file="queries/file_store.sql",
    line=9,
    kind="execrows",
    sql=(
        "UPDATE server_secrets SET secret = sqlc.arg(new) WHERE name = 'file_store' AND secret = sqlc.arg(old)"
    ),
    purpose="Records the store's latest mark, unless another server has just left one.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("new", "str"),
        Parameter("old", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
FILE_INSERT = Query(
    name="FileInsert",
    method="file_insert",
    file="queries/files.sql",
    line=1,
    kind="exec",
    sql=(
        "INSERT INTO files\n"
        "  (id, workspace_id, scope_id, member_id, state, name, size, content_type, width, height, created_at,\n"
        "   pending_id)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE id = id"
    ),
    purpose="An upload, before its bytes are published. A repeat changes nothing.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
        Parameter("scope_id", "str"),
        Parameter("member_id", "str"),
        Parameter("state", "Literal['unsent', 'sent', 'deleted']"),
        Parameter("name", "str"),
        Parameter("size", "int"),
        Parameter("content_type", "str"),
        Parameter("width", "int"),
        Parameter("height", "int"),
        Parameter("created_at", "int"),
        Parameter("pending_id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
FILE_LIST = Query(
    name="FileList",
    method="file_list",
    file="queries/files.sql",
    line=11,
    kind="many",
    sql=("SELECT * FROM files WHERE (/*each:keys*/ workspace_id = ? AND id = ? /*end*/)"),
    purpose="",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
FILE_SAVE = Query(
    name="FileSave",
    method="file_save",
    file="queries/files.sql",
    line=15,
    kind="batchexec",
    sql=(
        "INSERT INTO files\n"
        "  (id, workspace_id, scope_id, member_id, state, name, size, content_type, width, height,\n"
        "   message_scope_id, message_id, created_at, pending_id)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  state = VALUES(state),\n"
        "  pending_id = VALUES(pending_id),\n"
        "  name = VALUES(name),\n"
        "  message_scope_id = VALUES(message_scope_id),\n"
        "  message_id = VALUES(message_id)"
    ),
    purpose="Files that a commit has sent or deleted. Their rows exist, so this is a batch of updates.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.File]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
MESSAGE_LIST_UNDELETED = Query(
    name="MessageListUndeleted",
    method="message_list_undeleted",
    file="queries/files.sql",
    line=30,
    kind="many",
    sql=(
        "SELECT scope_id, id, seq FROM scope_messages FORCE INDEX (by_id)\n"
        "WHERE (/*each:keys*/ scope_id = ? AND id = ? /*end*/) AND body IS NOT NULL"
    ),
    purpose="Whether files still have their messages.",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
FILE_LIST_PENDING = Query(
    name="FileListPending",
    method="file_list_pending",
    file="queries/files.sql",
    line=36,
    kind="many",
    sql=(
        "SELECT * FROM files FORCE INDEX (pending) WHERE pending_id > sqlc.arg(skip_id)\n"
        "ORDER BY pending_id\n"
        "LIMIT ?"
    ),
    purpose="The sweep's queue: unsent files, and deleted ones that still have their bytes.",
    bound="limit",
    allowances=(Allowance("workspace", "the sweep serves all workspaces"),),
    engine=None,
    parameters=(
        Parameter("skip_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
FILE_LIST_ALL = Query(
    name="FileListAll",
    method="file_list_all",
    file="queries/files.sql",
    line=44,
    kind="many",
    sql=("SELECT * FROM files WHERE id > sqlc.arg(after_id) ORDER BY id LIMIT ?"),
    purpose="",
    bound="limit",
    allowances=(
        Allowance(
            "workspace",
            "a backfill, or an operator's command, pages through the whole table by key",
        ),
    ),
    engine=None,
    parameters=(
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
FILE_MARK_DELETED = Query(
    name="FileMarkDeleted",
    method="file_mark_deleted",
    file="queries/files.sql",
    line=49,
    kind="exec",
    sql=(
        "UPDATE files SET state = 'deleted', name = '', pending_id = id WHERE id IN (sqlc.slice(ids))"
    ),
    purpose="For files whose messages are gone. Nothing else changes those rows, so it needs no scope's lock.",
    bound="len(ids)",
    allowances=(Allowance("workspace", "the backfill has just read these rows"),),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
FILE_DELETE = Query(
    name="FileDelete",
    method="file_delete",
    file="queries/files.sql",
    line=55,
    kind="exec",
    sql=("DELETE FROM files WHERE id IN (sqlc.slice(ids))"),
    purpose="Once their bytes are gone.",
    bound="len(ids)",
    allowances=(Allowance("workspace", "the sweep has just read these rows"),),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
FILE_DISCARD = Query(
    name="FileDiscard",
    method="file_discard",
    file="queries/files.sql",
    line=61,
    kind="exec",
    sql=("DELETE FROM files WHERE id = ? AND workspace_id = ?"),
    purpose="An upload that found its scope erased, once its bytes are gone.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
FILE_FREEING_PAUSE = Query(
    name="FileFreeingPause",
    method="file_freeing_pause",
    file="queries/files.sql",
    line=66,
    kind="one",
    sql=(
        "SELECT GET_LOCK(LEFT(SHA2(CONCAT('agentteam.files.', DATABASE()), 256), 60), sqlc.arg(seconds)) AS held"
    ),
    purpose="A backup holds this lock, so that no file of its moment loses its bytes before they are copied. True once held. It ends with the connection.",
    bound="0",
    allowances=(Allowance("portability", "its holder takes no other lock, so it cannot deadlock"),),
    engine=None,
    parameters=(Parameter("seconds", "int"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
FILE_FREEING_IS_ALLOWED = Query(
    name="FileFreeingIsAllowed",
    method="file_freeing_is_allowed",
    file="queries/files.sql",
    line=74,
    kind="one",
    sql=(
        "SELECT IS_FREE_LOCK(LEFT(SHA2(CONCAT('agentteam.files.', DATABASE()), 256), 60)) AS allowed"
    ),
    purpose="",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
    has_text=False,
    may_conflict=False,
)
WITNESS_LIST_SCOPES = Query(
    name="WitnessListScopes",
    method="witness_list_scopes",
    file="queries/history.sql",
    line=3,
    kind="many",
    sql=(
        "SELECT w.id, w.version FROM scopes w FORCE INDEX (PRIMARY)\n"
        "WHERE w.id IN (sqlc.slice(ids)) AND w.workspace_id IN (sqlc.slice(workspace_ids))"
    ),
    purpose="The present versions of the scopes that a server last saw change.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_ids", "Collection[str]"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
WITNESS_LIST_MEMBERSHIPS = Query(
    name="WitnessListMemberships",
    method="witness_list_memberships",
    file="queries/history.sql",
    line=10,
    kind="many",
    sql=(
        "SELECT member_id, scope_id, revision FROM scope_memberships FORCE INDEX (PRIMARY)\n"
        "WHERE (member_id, scope_id) IN (sqlc.slice(pairs))"
    ),
    purpose="The same for memberships.",
    bound="len(pairs)",
    allowances=(),
    engine=None,
    parameters=(Parameter("pairs", "Collection[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
WITNESS_LIST_STREAM_ROWS = Query(
    name="WitnessListStreamRows",
    method="witness_list_stream_rows",
    file="queries/history.sql",
    line=17,
    kind="many",
    sql=(
        "SELECT member_id, first_event_seq, nonce FROM im_stream_events FORCE INDEX (PRIMARY)\n"
        "WHERE (member_id, first_event_seq) IN (sqlc.slice(pairs))"
    ),
    purpose="The same for stream rows.",
    bound="len(pairs)",
    allowances=(),
    engine=None,
    parameters=(Parameter("pairs", "Collection[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
WITNESS_LIST_ERASED = Query(
    name="WitnessListErased",
    method="witness_list_erased",
    file="queries/history.sql",
    line=24,
    kind="many",
    sql=("SELECT id FROM erasures WHERE id IN (sqlc.slice(ids))"),
    purpose="Which of the workspaces that lack such rows have been erased.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
HISTORY_REPLACE = Query(
    name="HistoryReplace",
    method="history_replace",
    file="queries/history.sql",
    line=29,
    kind="exec",
    sql=(
        "UPDATE server_secrets SET secret = LOWER(HEX(RANDOM_BYTES(32)))\n"
        "WHERE name = 'history' AND SHA2(secret, 256) = sqlc.arg(digest)"
    ),
    purpose="Starts a new history, unless another server has just done so. The old one is named by its digest.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("digest", "str"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
STREAM_DELETE_STRANDED = Query(
    name="StreamDeleteStranded",
    method="stream_delete_stranded",
    file="queries/history.sql",
    line=36,
    kind="exec",
    sql=(
        "DELETE FROM im_stream_events\n"
        "WHERE (/*each:keys*/ member_id = ? AND first_event_seq = ? AND nonce = ? /*end*/)"
    ),
    purpose="Deletes stream rows that a server appended before it noticed that earlier rows had been lost.",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, int, int]]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SECRET_INSERT_IF_ABSENT = Query(
    name="SecretInsertIfAbsent",
    method="secret_insert_if_absent",
    file="queries/identity.sql",
    line=1,
    kind="exec",
    sql=(
        "INSERT INTO server_secrets (name, secret) VALUES (?, LOWER(HEX(RANDOM_BYTES(32))))\n"
        "ON DUPLICATE KEY UPDATE name = name"
    ),
    purpose="The database makes each shared secret, so that none is ever in a statement that it may log.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("name", "str"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
SECRET_GET = Query(
    name="SecretGet",
    method="secret_get",
    file="queries/identity.sql",
    line=7,
    kind="one",
    sql=("SELECT secret FROM server_secrets WHERE name = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("name", "str"),),
    writes=False,
    has_text=True,
    may_conflict=False,
)
USER_INSERT = Query(
    name="UserInsert",
    method="user_insert",
    file="queries/identity.sql",
    line=11,
    kind="exec",
    sql=(
        "INSERT INTO users (id, name, created_at) VALUES (?, ?, ?)\nON DUPLICATE KEY UPDATE id = id"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("name", "str"),
        Parameter("created_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
USER_GET = Query(
    name="UserGet",
    method="user_get",
    file="queries/identity.sql",
    line=16,
    kind="one",
    sql=("SELECT * FROM users WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
USER_LOCK = Query(
    name="UserLock",
    method="user_lock",
    file="queries/identity.sql",
    line=20,
    kind="one",
    sql=("SELECT * FROM users WHERE id = ? FOR UPDATE"),
    purpose="Orders a change of name or a deactivation with the user's joining a workspace.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
USER_LIST = Query(
    name="UserList",
    method="user_list",
    file="queries/identity.sql",
    line=25,
    kind="many",
    sql=("SELECT * FROM users WHERE id IN (sqlc.slice(ids))"),
    purpose="The profiles of a page of members.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
USER_LIST_ALL = Query(
    name="UserListAll",
    method="user_list_all",
    file="queries/identity.sql",
    line=30,
    kind="many",
    sql=("SELECT * FROM users WHERE id > sqlc.arg(after_id) ORDER BY id LIMIT ?"),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
USER_LIST_INACTIVE = Query(
    name="UserListInactive",
    method="user_list_inactive",
    file="queries/identity.sql",
    line=34,
    kind="many",
    sql=("SELECT id FROM users WHERE id IN (sqlc.slice(ids)) AND active = FALSE"),
    purpose="Which of the users who opened a socket with a JWT have been deactivated.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
USER_SAVE = Query(
    name="UserSave",
    method="user_save",
    file="queries/identity.sql",
    line=39,
    kind="exec",
    sql=(
        "UPDATE users SET name = ?, active = ?, may_create_workspaces = ?, title = ?, picture_id = ?\n"
        "WHERE id = ?"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("name", "str"),
        Parameter("active", "bool"),
        Parameter("may_create_workspaces", "bool"),
        Parameter("title", "str | None"),
        Parameter("picture_id", "str | None"),
        Parameter("id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
TOKEN_INSERT = Query(
    name="TokenInsert",
    method="token_insert",
    file="queries/identity.sql",
    line=45,
    kind="exec",
    sql=(
        "INSERT INTO auth_tokens (id, digest, owner_id, created_at, kind, name, read_only, expires_at)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE id = id"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("digest", "bytes"),
        Parameter("owner_id", "str"),
        Parameter("created_at", "int"),
        Parameter("kind", "Literal['api', 'session', 'borrowed']"),
        Parameter("name", "str | None"),
        Parameter("read_only", "bool"),
        Parameter("expires_at", "int | None"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
TOKEN_AUTHENTICATE = Query(
    name="TokenAuthenticate",
    method="token_authenticate",
    file="queries/identity.sql",
    line=52,
    kind="one",
    sql=(
        "SELECT t.digest, t.owner_id, t.kind, t.read_only, t.expires_at, u.active\n"
        "FROM auth_tokens t LEFT JOIN users u ON u.id = t.owner_id\n"
        "WHERE t.id = ?"
    ),
    purpose="Authenticates a request. `active` is NULL unless the token is a user's.",
    bound="2",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
TOKEN_GET = Query(
    name="TokenGet",
    method="token_get",
    file="queries/identity.sql",
    line=59,
    kind="one",
    sql=("SELECT * FROM auth_tokens WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
TOKEN_LIST_BY_OWNER = Query(
    name="TokenListByOwner",
    method="token_list_by_owner",
    file="queries/identity.sql",
    line=63,
    kind="many",
    sql=(
        "SELECT * FROM auth_tokens FORCE INDEX (by_owner)\n"
        "WHERE owner_id = ? AND id > sqlc.arg(after_id)\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("owner_id", "str"),
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
TOKEN_COUNT_EXISTING = Query(
    name="TokenCountExisting",
    method="token_count_existing",
    file="queries/identity.sql",
    line=70,
    kind="one",
    sql=("SELECT COUNT(*) AS found FROM auth_tokens WHERE id IN (sqlc.slice(ids))"),
    purpose="Tells in one row whether any open socket's token has been revoked.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
TOKEN_LIST_EXISTING = Query(
    name="TokenListExisting",
    method="token_list_existing",
    file="queries/identity.sql",
    line=75,
    kind="many",
    sql=("SELECT id FROM auth_tokens WHERE id IN (sqlc.slice(ids))"),
    purpose="Tells which of them were.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
TOKEN_LIST_EXPIRED = Query(
    name="TokenListExpired",
    method="token_list_expired",
    file="queries/identity.sql",
    line=80,
    kind="many",
    sql=(
        "SELECT id FROM auth_tokens FORCE INDEX (by_expiry)\n"
        "WHERE kind = ? AND expires_at < sqlc.arg(before)\n"
        "ORDER BY expires_at, id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("kind", "Literal['api', 'session', 'borrowed']"),
        Parameter("before", "int | None"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
TOKEN_OWNER_MACHINE = Query(
    name="TokenOwnerMachine",
    method="token_owner_machine",
    file="queries/identity.sql",
    line=87,
    kind="one",
    sql=("SELECT * FROM machines WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(
        Allowance("workspace", "the operator finds whose a token is, in whichever workspace"),
    ),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
TOKEN_OWNER_MEMBER = Query(
    name="TokenOwnerMember",
    method="token_owner_member",
    file="queries/identity.sql",
    line=92,
    kind="one",
    sql=("SELECT * FROM workspace_members WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(
        Allowance("workspace", "the operator finds whose a token is, in whichever workspace"),
    ),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
TOKEN_DELETE_MANY = Query(
    name="TokenDeleteMany",
    method="token_delete_many",
    file="queries/identity.sql",
    line=97,
    kind="execrows",
    sql=("DELETE FROM auth_tokens WHERE id IN (sqlc.slice(ids))"),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
TOKEN_DELETE = Query(
    name="TokenDelete",
    method="token_delete",
    file="queries/identity.sql",
    line=101,
    kind="execrows",
    sql=("DELETE FROM auth_tokens WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
IMPORT_INSERT = Query(
    name="ImportInsert",
    method="import_insert",
    file="queries/imports.sql",
    line=1,
    kind="execrows",
    sql=(
        "INSERT INTO imports (workspace_id, source_id, plan_id, batches_done) VALUES (?, ?, ?, 0)\n"
        "ON DUPLICATE KEY UPDATE plan_id = plan_id"
    ),
    purpose="Of two runs that start together, one changes no row.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("source_id", "str"),
        Parameter("plan_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
IMPORT_GET_BY_SOURCE = Query(
    name="ImportGetBySource",
    method="import_get_by_source",
    file="queries/imports.sql",
    line=7,
    kind="one",
    sql=("SELECT * FROM imports WHERE source_id = ?"),
    purpose="",
    bound="1",
    allowances=(
        Allowance("workspace", "only the operator's command asks, to learn the workspace"),
    ),
    engine=None,
    parameters=(Parameter("source_id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
IMPORT_LIST_FINISHED = Query(
    name="ImportListFinished",
    method="import_list_finished",
    file="queries/imports.sql",
    line=12,
    kind="many",
    sql=(
        "SELECT workspace_id FROM imports\n"
        "WHERE workspace_id IN (sqlc.slice(workspace_ids)) AND report IS NOT NULL"
    ),
    purpose="",
    bound="len(workspace_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("workspace_ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
IMPORT_LOCK = Query(
    name="ImportLock",
    method="import_lock",
    file="queries/imports.sql",
    line=17,
    kind="one",
    sql=("SELECT batches_done FROM imports WHERE workspace_id = ? FOR UPDATE"),
    purpose="Runs of one import take turns, so each batch is stored once.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("workspace_id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
IMPORT_ADVANCE = Query(
    name="ImportAdvance",
    method="import_advance",
    file="queries/imports.sql",
    line=22,
    kind="exec",
    sql=("UPDATE imports SET batches_done = ?, report = ? WHERE workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("batches_done", "int"),
        Parameter("report", "str | None"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=False,
)
IMPORTED_MEMBER_INSERT = Query(
    name="ImportedMemberInsert",
    method="imported_member_insert",
    file="queries/imports.sql",
    line=27,
    kind="batchexec",
    sql=(
        "INSERT INTO workspace_members (id, workspace_id, kind, name, role, state, revision, created_at)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.WorkspaceMember]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
IMPORTED_MEMBER_CLAIM = Query(
    name="ImportedMemberClaim",
    method="imported_member_claim",
    file="queries/imports.sql",
    line=34,
    kind="exec",
    sql=("UPDATE workspace_members SET user_id = ?, name = ? WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("user_id", "str | None"),
        Parameter("name", "str"),
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=False,
)
IMPORTED_PERSON_INSERT = Query(
    name="ImportedPersonInsert",
    method="imported_person_insert",
    file="queries/imports.sql",
    line=39,
    kind="batchexec",
    sql=(
        "INSERT INTO imported_people (member_id, workspace_id, email, email_id) VALUES (?, ?, ?, ?)"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ImportedPeople]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
IMPORTED_PERSON_LIST = Query(
    name="ImportedPersonList",
    method="imported_person_list",
    file="queries/imports.sql",
    line=44,
    kind="many",
    sql=(
        "SELECT * FROM imported_people FORCE INDEX (by_workspace)\n"
        "WHERE workspace_id = ? AND member_id > sqlc.arg(after_member_id)\n"
        "ORDER BY member_id\n"
        "LIMIT ?"
    ),
    purpose="A page of a workspace's people who have yet to claim their accounts.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("after_member_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
IMPORTED_PERSON_LIST_BY_EMAIL = Query(
    name="ImportedPersonListByEmail",
    method="imported_person_list_by_email",
    file="queries/imports.sql",
    line=52,
    kind="many",
    sql=(
        "SELECT * FROM imported_people FORCE INDEX (by_email)\n"
        "WHERE email_id = ?\n"
        "ORDER BY member_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(
        Allowance(
            "workspace", "it lists the members that wait for the caller's own verified address"
        ),
    ),
    engine=None,
    parameters=(
        Parameter("email_id", "str | None"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
IMPORTED_PERSON_DELETE = Query(
    name="ImportedPersonDelete",
    method="imported_person_delete",
    file="queries/imports.sql",
    line=60,
    kind="execrows",
    sql=("DELETE FROM imported_people WHERE member_id = ? AND workspace_id = ?"),
    purpose="Of a claim and a removal, or two claims, only the first changes a row.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
INVITATION_INSERT = Query(
    name="InvitationInsert",
    method="invitation_insert",
    file="queries/invitations.sql",
    line=1,
    kind="exec",
    sql=(
        "INSERT INTO invitations\n"
        "  (id, workspace_id, digest, salt, role, scope_ids, max_uses, uses, created_by, created_at, expires_at,\n"
        "   member_id)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
        Parameter("digest", "bytes"),
        Parameter("salt", "bytes"),
        Parameter("role", "Literal['owner', 'admin', 'member', 'guest']"),
        Parameter("scope_ids", "str"),
        Parameter("max_uses", "int | None"),
        Parameter("uses", "int"),
        Parameter("created_by", "str"),
        Parameter("created_at", "int"),
        Parameter("expires_at", "int"),
        Parameter("member_id", "str | None"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
INVITATION_GET = Query(
    name="InvitationGet",
    method="invitation_get",
    file="queries/invitations.sql",
    line=9,
    kind="one",
    sql=("SELECT * FROM invitations WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
INVITATION_LOCK = Query(
    name="InvitationLock",
    method="invitation_lock",
    file="queries/invitations.sql",
    line=13,
    kind="one",
    sql=("SELECT * FROM invitations WHERE id = ? AND workspace_id = ? FOR UPDATE"),
    purpose="Those who accept one invitation take turns, so that its uses are counted exactly.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=True,
)
INVITATION_LIST = Query(
    name="InvitationList",
    method="invitation_list",
    file="queries/invitations.sql",
    line=18,
    kind="many",
    sql=(
        "SELECT * FROM invitations FORCE INDEX (by_expiry)\n"
        "WHERE workspace_id = ?\n"
        "  AND (expires_at > sqlc.arg(after_expires_at)\n"
        "    OR (expires_at = sqlc.arg(after_expires_at) AND id > sqlc.arg(after_id)))\n"
        "ORDER BY expires_at, id\n"
        "LIMIT ?"
    ),
    purpose="A page of a workspace's invitations, from the one that expires first.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("after_expires_at", "int"),
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
INVITATION_LIST_EXPIRED = Query(
    name="InvitationListExpired",
    method="invitation_list_expired",
    file="queries/invitations.sql",
    line=28,
    kind="many",
    sql=(
        "SELECT id FROM invitations FORCE INDEX (by_expiry)\n"
        "WHERE workspace_id = ? AND expires_at < sqlc.arg(before)\n"
        "ORDER BY expires_at, id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("before", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
INVITATION_COUNT_USE = Query(
    name="InvitationCountUse",
    method="invitation_count_use",
    file="queries/invitations.sql",
    line=35,
    kind="exec",
    sql=("UPDATE invitations SET uses = uses + 1 WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
INVITATION_DELETE = Query(
    name="InvitationDelete",
    method="invitation_delete",
    file="queries/invitations.sql",
    line=39,
    kind="exec",
    sql=("DELETE FROM invitations WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
DEFAULT_CHANNELS_GET = Query(
    name="DefaultChannelsGet",
    method="default_channels_get",
    file="queries/invitations.sql",
    line=43,
    kind="one",
    sql=("SELECT scope_ids FROM default_channels WHERE workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("workspace_id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
DEFAULT_CHANNELS_SAVE = Query(
    name="DefaultChannelsSave",
    method="default_channels_save",
    file="queries/invitations.sql",
    line=47,
    kind="exec",
    sql=(
        "INSERT INTO default_channels (workspace_id, scope_ids) VALUES (?, sqlc.arg(scope_ids))\n"
        "ON DUPLICATE KEY UPDATE scope_ids = sqlc.arg(scope_ids)"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("scope_ids", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
PENDING_JOIN_INSERT = Query(
    name="PendingJoinInsert",
    method="pending_join_insert",
    file="queries/invitations.sql",
    line=52,
    kind="batchexec",
    sql=(
        "INSERT INTO pending_joins (member_id, scope_id, workspace_id, is_invited) VALUES (?, ?, ?, ?)"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.PendingJoin]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
PENDING_JOIN_LIST = Query(
    name="PendingJoinList",
    method="pending_join_list",
    file="queries/invitations.sql",
    line=56,
    kind="many",
    sql=("SELECT * FROM pending_joins WHERE member_id = ? ORDER BY scope_id LIMIT ?"),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PENDING_JOIN_LIST_ALL = Query(
    name="PendingJoinListAll",
    method="pending_join_list_all",
    file="queries/invitations.sql",
    line=60,
    kind="many",
    sql=(
        "SELECT * FROM pending_joins\n"
        "WHERE member_id > sqlc.arg(after_member_id)\n"
        "  OR (member_id = sqlc.arg(after_member_id) AND scope_id > sqlc.arg(after_scope_id))\n"
        "ORDER BY member_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="Joins that a crash or a stuck channel has left undone.",
    bound="limit",
    allowances=(Allowance("workspace", "a background step pages through the whole table by key"),),
    engine=None,
    parameters=(
        Parameter("after_member_id", "str"),
        Parameter("after_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PENDING_JOIN_DELETE = Query(
    name="PendingJoinDelete",
    method="pending_join_delete",
    file="queries/invitations.sql",
    line=70,
    kind="execrows",
    sql=("DELETE FROM pending_joins WHERE member_id = ? AND scope_id = ?"),
    purpose="Of two servers that make one join, the second changes no row.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("scope_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
MARKER_SAVE = Query(
    name="MarkerSave",
    method="marker_save",
    file="queries/markers.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO member_scope_sync_dirty (member_id, scope_id, revision) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE revision = GREATEST(revision, VALUES(revision))"
    ),
    purpose="Marks scopes dirty. Revision 0, which restores swept markers, changes no existing row.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.MemberScopeSyncDirty]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
MARKER_LIST_WINDOW = Query(
    name="MarkerListWindow",
    method="marker_list_window",
    file="queries/markers.sql",
    line=7,
    kind="many",
    sql=(
        "SELECT * FROM member_scope_sync_dirty\n"
        "WHERE (/*each:starts*/ member_id = ? AND scope_id > sqlc.arg(after_scope_id) /*end*/)\n"
        "ORDER BY member_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="For catching up: the next markers of one member, and then of others, up to the scan budget.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("starts", "Sequence[tuple[str, str]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MARKER_LIST_ALL = Query(
    name="MarkerListAll",
    method="marker_list_all",
    file="queries/markers.sql",
    line=15,
    kind="many",
    sql=(
        "SELECT * FROM member_scope_sync_dirty\n"
        "WHERE member_id > sqlc.arg(after_member_id)\n"
        "   OR (member_id = sqlc.arg(after_member_id) AND scope_id > sqlc.arg(after_scope_id))\n"
        "ORDER BY member_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="The sweeper's next page.",
    bound="limit",
    allowances=(Allowance("workspace", "the sweeper pages through the whole table by key"),),
    engine=None,
    parameters=(
        Parameter("after_member_id", "str"),
        Parameter("after_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MARKER_DELETE = Query(
    name="MarkerDelete",
    method="marker_delete",
    file="queries/markers.sql",
    line=25,
    kind="execrows",
    sql=(
        "DELETE FROM member_scope_sync_dirty\n"
        "WHERE (/*each:markers*/ member_id = ? AND scope_id = ? AND revision = ? /*end*/)"
    ),
    purpose="Deletes markers that the stream has caught up with, unless rewritten since they were read.",
    bound="len(markers)",
    allowances=(),
    engine=None,
    parameters=(Parameter("markers", "Sequence[tuple[str, str, int]]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
MEMBERSHIP_LIST = Query(
    name="MembershipList",
    method="membership_list",
    file="queries/memberships.sql",
    line=1,
    kind="many",
    sql=(
        "SELECT m.member_id, m.scope_id, m.state, m.effective_from_seq, m.effective_from_activity_seq,\n"
        "       m.parent_epoch, m.joined_at, m.last_read_seq, m.last_read_activity_seq,\n"
        "       m.latest_reaction_seq, m.pinned, m.archived, m.revision, m.read_revision,\n"
        "       m.list_revision, m.settings_revision, n.mode AS notification,\n"
        "       n.mention_seq, n.mention_activity_seq, n.mention_pos\n"
        "FROM (\n"
        "  SELECT * FROM scope_memberships FORCE INDEX (PRIMARY)\n"
        "  WHERE (scope_memberships.member_id, scope_memberships.scope_id) IN (sqlc.slice(pairs))\n"
        "  LIMIT ?\n"
        ") m\n"
        "LEFT JOIN scope_notification_settings n ON n.member_id = m.member_id AND n.scope_id = m.scope_id"
    ),
    purpose="Memberships by whole key, each with its notification setting and mention marks. The limit is the number of keys: it keeps the list below the join, where TiDB plans it several times faster.",
    bound="2 * len(pairs)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("pairs", "Collection[tuple[str, str]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBERSHIP_LOCK = Query(
    name="MembershipLock",
    method="membership_lock",
    file="queries/memberships.sql",
    line=19,
    kind="many",
    sql=(
        "SELECT member_id, scope_id FROM scope_memberships FORCE INDEX (PRIMARY)\n"
        "WHERE (member_id, scope_id) IN (sqlc.slice(pairs))\n"
        "FOR UPDATE NOWAIT"
    ),
    purpose="Locks memberships, so that marking a scope read need not lock the scope.",
    bound="len(pairs)",
    allowances=(),
    engine=None,
    parameters=(Parameter("pairs", "Collection[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
MEMBERSHIP_SAVE = Query(
    name="MembershipSave",
    method="membership_save",
    file="queries/memberships.sql",
    line=27,
    kind="batchexec",
    sql=(
        "INSERT INTO scope_memberships\n"
        "  (member_id, scope_id, state, effective_from_seq, effective_from_activity_seq, parent_epoch,\n"
        "   joined_at, last_read_seq, last_read_activity_seq, latest_reaction_seq, pinned, archived,\n"
        "   revision, read_revision, list_revision, settings_revision)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  state = VALUES(state),\n"
        "  effective_from_seq = VALUES(effective_from_seq),\n"
        "  effective_from_activity_seq = VALUES(effective_from_activity_seq),\n"
        "  parent_epoch = VALUES(parent_epoch),\n"
        "  joined_at = VALUES(joined_at),\n"
        "  last_read_seq = VALUES(last_read_seq),\n"
        "  last_read_activity_seq = VALUES(last_read_activity_seq),\n"
        "  latest_reaction_seq = VALUES(latest_reaction_seq),\n"
        "  pinned = VALUES(pinned),\n"
        "  archived = VALUES(archived),\n"
        "  revision = VALUES(revision),\n"
        "  read_revision = VALUES(read_revision),\n"
        "  list_revision = VALUES(list_revision),\n"
        "  settings_revision = VALUES(settings_revision)"
    ),
    purpose="Writes memberships that are locked or, under their scope's lock, new.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.Membership]"),),
    writes=True,
    has_text=False,
    may_conflict=False,
)
MEMBERSHIP_LIST_SCOPES = Query(
    name="MembershipListScopes",
    method="membership_list_scopes",
    file="queries/memberships.sql",
    line=53,
    kind="many",
    sql=(
        "SELECT scope_id FROM scope_memberships FORCE INDEX (by_member)\n"
        "WHERE member_id = ? AND state = ? AND scope_id > sqlc.arg(after_scope_id)\n"
        "ORDER BY scope_id\n"
        "LIMIT ?"
    ),
    purpose="A page of the scopes that a member has joined, or of the threads they follow.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("state", "Literal['left', 'joined', 'following']"),
        Parameter("after_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBERSHIP_LIST_BEHIND = Query(
    name="MembershipListBehind",
    method="membership_list_behind",
    file="queries/memberships.sql",
    line=61,
    kind="many",
    sql=(
        "SELECT /*+ INL_JOIN(s) */\n"
        "  IF(m.state <> 'left'\n"
        "     AND (s.latest_seq > m.last_read_seq OR s.latest_activity_seq > m.last_read_activity_seq),\n"
        "     m.scope_id, '') AS behind_id,\n"
        "  MAX(m.scope_id) AS last_id, COUNT(*) AS memberships\n"
        "FROM (\n"
        "  SELECT scope_id, state, last_read_seq, last_read_activity_seq\n"
        "  FROM scope_memberships FORCE INDEX (PRIMARY)\n"
        "  WHERE member_id = ? AND scope_id > sqlc.arg(after_scope_id)\n"
        "  ORDER BY scope_id\n"
        "  LIMIT ?\n"
        ") m\n"
        "LEFT JOIN scopes s ON s.id = m.scope_id\n"
        "GROUP BY behind_id"
    ),
    purpose="Of a page of a member's scopes, a row for each in which their read positions are behind the tails. All the others share one row, with an empty id, which is for finding the next page. It reads two stored rows for each; MySQL also counts three reads of its temporary tables.",
    bound="5 * limit + 5",
    allowances=(
        Allowance("portability", "without the hint TiDB may scan all scopes; MySQL ignores it"),
        Allowance("after-limit", "the count tells whether the page is full"),
    ),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("after_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBERSHIP_LIST_MEMBERS = Query(
    name="MembershipListMembers",
    method="membership_list_members",
    file="queries/memberships.sql",
    line=85,
    kind="many",
    sql=(
        "SELECT member_id FROM scope_memberships FORCE INDEX (by_scope)\n"
        "WHERE scope_id = ? AND state = ? AND member_id > sqlc.arg(after_member_id)\n"
        "ORDER BY member_id\n"
        "LIMIT ?"
    ),
    purpose="A page of a scope's members.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("state", "Literal['left', 'joined', 'following']"),
        Parameter("after_member_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBERSHIP_LIST_ROSTERS = Query(
    name="MembershipListRosters",
    method="membership_list_rosters",
    file="queries/memberships.sql",
    line=93,
    kind="many",
    sql=(
        "SELECT member_id, scope_id FROM scope_memberships FORCE INDEX (by_scope)\n"
        "WHERE (/*each:scopes*/ scope_id = ? AND state = ? /*end*/)\n"
        "ORDER BY scope_id, state, member_id\n"
        "LIMIT ?"
    ),
    purpose="Everyone in some small scopes, to write their markers. The limit is the sum of their counts.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scopes", "Sequence[tuple[str, Literal['left', 'joined', 'following']]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
NOTIFICATION_SAVE = Query(
    name="NotificationSave",
    method="notification_save",
    file="queries/memberships.sql",
    line=101,
    kind="exec",
    sql=(
        "INSERT INTO scope_notification_settings (member_id, scope_id, mode) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE mode = VALUES(mode)"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("scope_id", "str"),
        Parameter("mode", "Literal['active', 'quiet', 'mute', 'auto-wake', 'no-wake']"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
MENTION_SAVE = Query(
    name="MentionSave",
    method="mention_save",
    file="queries/mentions.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO message_mentions\n"
        "  (scope_id, seq, target_id, author_member_id, activity_seq, created_at, withdrawn)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  author_member_id = VALUES(author_member_id),\n"
        "  activity_seq = VALUES(activity_seq),\n"
        "  withdrawn = VALUES(withdrawn)"
    ),
    purpose="Stores new mentions, and withdraws or restores old ones.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.MessageMention]"),),
    writes=True,
    has_text=False,
    may_conflict=False,
)
MENTION_LIST = Query(
    name="MentionList",
    method="mention_list",
    file="queries/mentions.sql",
    line=13,
    kind="many",
    sql=(
        "SELECT * FROM message_mentions FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:keys*/ scope_id = ? AND seq = ? AND target_id = ? /*end*/)"
    ),
    purpose="Which of a changed message's mentions have counted before.",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, int, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MENTION_LIST_BEFORE = Query(
    name="MentionListBefore",
    method="mention_list_before",
    file="queries/mentions.sql",
    line=19,
    kind="many",
    sql=(
        "SELECT * FROM message_mentions FORCE INDEX (by_time)\n"
        "WHERE target_id = ? AND withdrawn = FALSE\n"
        "  AND (created_at < sqlc.arg(before_at)\n"
        "    OR (created_at = sqlc.arg(before_at) AND scope_id < sqlc.arg(before_scope_id))\n"
        "    OR (created_at = sqlc.arg(before_at) AND scope_id = sqlc.arg(before_scope_id) AND seq < sqlc.arg(before_seq)))\n"
        "ORDER BY created_at DESC, scope_id DESC, seq DESC\n"
        "LIMIT ?"
    ),
    purpose="A page of the mentions of a member, or of a workspace's `<@channel>`, newest first.",
    bound="limit + 2",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("target_id", "str"),
        Parameter("before_at", "int"),
        Parameter("before_scope_id", "str"),
        Parameter("before_seq", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MENTION_LIST_NEWEST = Query(
    name="MentionListNewest",
    method="mention_list_newest",
    file="queries/mentions.sql",
    line=30,
    kind="many",
    sql=(
        "SELECT * FROM message_mentions FORCE INDEX (by_seq)\n"
        "WHERE scope_id = ? AND target_id = ? AND withdrawn = FALSE\n"
        "ORDER BY seq DESC\n"
        "LIMIT ?"
    ),
    purpose="After a withdrawal: the remaining mentions in the newest messages.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("target_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MENTION_LIST_NEWEST_ADDED = Query(
    name="MentionListNewestAdded",
    method="mention_list_newest_added",
    file="queries/mentions.sql",
    line=38,
    kind="many",
    sql=(
        "SELECT * FROM message_mentions FORCE INDEX (by_activity)\n"
        "WHERE scope_id = ? AND target_id = ? AND withdrawn = FALSE AND activity_seq > 0\n"
        "ORDER BY activity_seq DESC, seq DESC\n"
        "LIMIT ?"
    ),
    purpose="The same, for those that were added after their message was sent.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("target_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MENTION_MARK_SAVE = Query(
    name="MentionMarkSave",
    method="mention_mark_save",
    file="queries/mentions.sql",
    line=46,
    kind="batchexec",
    sql=(
        "INSERT INTO scope_notification_settings\n"
        "  (member_id, scope_id, mode, mention_seq, mention_activity_seq, mention_pos)\n"
        "VALUES (?, ?, 'active', ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  mention_seq = VALUES(mention_seq),\n"
        "  mention_activity_seq = IFNULL(VALUES(mention_activity_seq), mention_activity_seq),\n"
        "  mention_pos = VALUES(mention_pos)"
    ),
    purpose="Records members' newest mentions. A send gives no activity, and leaves that as it is.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.MentionMarkSaveParams]"),),
    writes=True,
    has_text=False,
    may_conflict=False,
)
MENTION_CHANNEL_MARKS_SAVE = Query(
    name="MentionChannelMarksSave",
    method="mention_channel_marks_save",
    file="queries/mentions.sql",
    line=58,
    kind="exec",
    sql=("UPDATE scopes SET channel_mentions = ? WHERE id = ? AND workspace_id = ?"),
    purpose="Records a scope's newest `<@channel>` mentions. A new thread gets them when it is inserted.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("channel_mentions", "str | None"),
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=False,
)
MENTION_LIST_CANDIDATES = Query(
    name="MentionListCandidates",
    method="mention_list_candidates",
    file="queries/mentions.sql",
    line=64,
    kind="many",
    sql=(
        "SELECT scope_id, seq, id, IFNULL(INSTR(body, '<@'), 0) > 0 AS may_mention\n"
        "FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id > sqlc.arg(after_scope_id)\n"
        "   OR (scope_id = sqlc.arg(after_scope_id) AND seq > sqlc.arg(after_seq))\n"
        "ORDER BY scope_id, seq\n"
        "LIMIT ?"
    ),
    purpose="A page of every message, for the backfill: which may hold a mention.",
    bound="limit",
    allowances=(Allowance("workspace", "a backfill pages through the whole table by key"),),
    engine=None,
    parameters=(
        Parameter("after_scope_id", "str"),
        Parameter("after_seq", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MESSAGE_INSERT = Query(
    name="MessageInsert",
    method="message_insert",
    file="queries/messages.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO scope_messages\n"
        "  (scope_id, seq, id, workspace_id, author_member_id, client_message_id, body, created_at,\n"
        "   prior_seq, prior_other_seq, extras)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    ),
    purpose="Stores a batch of sends.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ScopeMessage]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
MESSAGE_LIST_STORED = Query(
    name="MessageListStored",
    method="message_list_stored",
    file="queries/messages.sql",
    line=11,
    kind="many",
    sql=(
        "SELECT scope_id, id FROM scope_messages FORCE INDEX (by_id)\n"
        "WHERE (scope_id, id) IN (sqlc.slice(pairs))"
    ),
    purpose="Which sends of a batch are repeats. It reads only the index.",
    bound="len(pairs)",
    allowances=(),
    engine=None,
    parameters=(Parameter("pairs", "Collection[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MESSAGE_LIST_BY_IDS = Query(
    name="MessageListByIds",
    method="message_list_by_ids",
    file="queries/messages.sql",
    line=18,
    kind="many",
    sql=(
        "SELECT * FROM scope_messages FORCE INDEX (by_id)\n"
        "WHERE (/*each:keys*/ scope_id = ? AND id = ? /*end*/)"
    ),
    purpose="",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MESSAGE_LIST_IN_RANGES = Query(
    name="MessageListInRanges",
    method="message_list_in_ranges",
    file="queries/messages.sql",
    line=23,
    kind="many",
    sql=(
        "SELECT * FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:ranges*/ scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through) /*end*/)"
    ),
    purpose="History pages, snapshots and replay. `seq` has no gaps, so each range's ends are worked out from the scope's tail and the database reads exactly the rows that it returns.",
    bound="sum(through - after for _, after, through in ranges)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ranges", "Sequence[tuple[str, int, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MESSAGE_LIST_SHORT_IN_RANGES = Query(
    name="MessageListShortInRanges",
    method="message_list_short_in_ranges",
    file="queries/messages.sql",
    line=30,
    kind="many",
    sql=(
        "SELECT * FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:ranges*/ scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through) /*end*/)\n"
        "  AND IFNULL(LENGTH(body), 0) + IFNULL(LENGTH(reactions), 0) + IFNULL(LENGTH(extras), 0)\n"
        "      <= sqlc.arg(longest)"
    ),
    purpose="The same, without the messages whose text, reactions and extras take more than `longest` bytes.",
    bound="sum(through - after for _, after, through in ranges)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ranges", "Sequence[tuple[str, int, int]]"),
        Parameter("longest", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MESSAGE_LIST_SIZES_IN_RANGES = Query(
    name="MessageListSizesInRanges",
    method="message_list_sizes_in_ranges",
    file="queries/messages.sql",
    line=39,
    kind="many",
    sql=(
        "SELECT scope_id, seq,\n"
        "  IFNULL(LENGTH(body), 0) + IFNULL(LENGTH(reactions), 0) + IFNULL(LENGTH(extras), 0) AS size\n"
        "FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:ranges*/ scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through) /*end*/)"
    ),
    purpose="The bytes of each message, to choose the long ones that fit an answer.",
    bound="sum(through - after for _, after, through in ranges)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ranges", "Sequence[tuple[str, int, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MESSAGE_SAVE = Query(
    name="MessageSave",
    method="message_save",
    file="queries/messages.sql",
    line=48,
    kind="batchexec",
    sql=(
        "INSERT INTO scope_messages\n"
        "  (scope_id, seq, id, workspace_id, author_member_id, body, created_at, prior_seq, prior_other_seq,\n"
        "   revision, edited_at, first_body_digest, reactions, reaction_revision, reply_count, last_reply_at,\n"
        "   extras, client_message_id)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  body = VALUES(body),\n"
        "  extras = VALUES(extras),\n"
        "  client_message_id = VALUES(client_message_id),\n"
        "  revision = VALUES(revision),\n"
        "  edited_at = VALUES(edited_at),\n"
        "  first_body_digest = VALUES(first_body_digest),\n"
        "  reactions = VALUES(reactions),\n"
        "  reaction_revision = VALUES(reaction_revision),\n"
        "  reply_count = VALUES(reply_count),\n"
        "  last_reply_at = VALUES(last_reply_at)"
    ),
    purpose="Saves edits and deletes. The rows exist, so nothing is inserted.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ScopeMessage]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
MESSAGE_SAVE_SUMMARIES = Query(
    name="MessageSaveSummaries",
    method="message_save_summaries",
    file="queries/messages.sql",
    line=70,
    kind="batchexec",
    sql=(
        "INSERT INTO scope_messages\n"
        "  (scope_id, seq, id, workspace_id, author_member_id, created_at, prior_seq, prior_other_seq,\n"
        "   revision, reactions, reaction_revision, reply_count, last_reply_at)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  revision = VALUES(revision),\n"
        "  reactions = VALUES(reactions),\n"
        "  reaction_revision = VALUES(reaction_revision),\n"
        "  reply_count = VALUES(reply_count),\n"
        "  last_reply_at = VALUES(last_reply_at)"
    ),
    purpose="Saves reaction counts and thread summaries. The rows exist, so nothing is inserted.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ScopeMessage]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
MESSAGE_LIST_LINKS = Query(
    name="MessageListLinks",
    method="message_list_links",
    file="queries/messages.sql",
    line=86,
    kind="many",
    sql=(
        "SELECT seq, author_member_id, prior_seq, prior_other_seq, body IS NULL AS is_deleted\n"
        "FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through)"
    ),
    purpose="What a delete needs to find the newest undeleted message.",
    bound="through - after",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("after", "int"),
        Parameter("through", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MESSAGE_SHORTEN_LINKS = Query(
    name="MessageShortenLinks",
    method="message_shorten_links",
    file="queries/messages.sql",
    line=94,
    kind="exec",
    sql=(
        "UPDATE scope_messages\n"
        "SET prior_seq = LEAST(prior_seq, sqlc.arg(prior_seq)),\n"
        "    prior_other_seq = LEAST(prior_other_seq, sqlc.arg(prior_other_seq))\n"
        "WHERE scope_id = ? AND seq = ?"
    ),
    purpose="Links past messages that have been deleted, so that no delete walks over them again.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("prior_seq", "int"),
        Parameter("prior_other_seq", "int"),
        Parameter("scope_id", "str"),
        Parameter("seq", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=False,
)
MIGRATION_CREATE_DATABASE = Query(
    name="MigrationCreateDatabase",
    method="migration_create_database",
    file="queries/migrations.sql",
    line=4,
    kind="exec",
    sql=(
        "CREATE DATABASE IF NOT EXISTS /*identifier:database*/ agentteam\n"
        "    CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin"
    ),
    purpose="Create the database that the URL names, on a first start.",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(Parameter("database", "str"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
MIGRATION_LOCK = Query(
    name="MigrationLock",
    method="migration_lock",
    file="queries/migrations.sql",
    line=10,
    kind="one",
    sql=(
        "SELECT GET_LOCK(LEFT(SHA2(CONCAT('agentteam.migrate.', DATABASE()), 256), 60), sqlc.arg(seconds)) AS held"
    ),
    purpose="Wait for this database's migration lock; true once held. Lock names are server-wide and at most 64 characters long, hence the hash. The lock ends with the connection.",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(Parameter("seconds", "int"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MIGRATION_LIST_REQUIRED = Query(
    name="MigrationListRequired",
    method="migration_list_required",
    file="queries/migrations.sql",
    line=17,
    kind="many",
    sql=("SELECT version FROM schema_migrations ORDER BY version LIMIT 1000"),
    purpose="The migrations that a server must know.",
    bound="1000",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MIGRATION_REQUIRE = Query(
    name="MigrationRequire",
    method="migration_require",
    file="queries/migrations.sql",
    line=22,
    kind="exec",
    sql=(
        "INSERT INTO schema_migrations (version, name, applied_at) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE version = version"
    ),
    purpose="Stops servers that do not know this migration from starting.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("version", "int"),
        Parameter("name", "str"),
        Parameter("applied_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
MIGRATION_LIST_APPLIED = Query(
    name="MigrationListApplied",
    method="migration_list_applied",
    file="queries/migrations.sql",
    line=28,
    kind="many",
    sql=("SELECT * FROM schema_history ORDER BY version LIMIT 1000"),
    purpose="",
    bound="1000",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MIGRATION_RECORD = Query(
    name="MigrationRecord",
    method="migration_record",
    file="queries/migrations.sql",
    line=32,
    kind="batchexec",
    sql=(
        "INSERT INTO schema_history (version, name, checksum, applied_at) VALUES (?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE version = version"
    ),
    purpose="Notes that every statement of these migrations has run. A checksum is never replaced.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.SchemaHistory]"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
STRAY_PICTURE_INSERT = Query(
    name="StrayPictureInsert",
    method="stray_picture_insert",
    file="queries/pictures.sql",
    line=1,
    kind="exec",
    sql=(
        "INSERT INTO stray_pictures (id, created_at) VALUES (?, ?)\nON DUPLICATE KEY UPDATE id = id"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("created_at", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
STRAY_PICTURE_LIST = Query(
    name="StrayPictureList",
    method="stray_picture_list",
    file="queries/pictures.sql",
    line=6,
    kind="many",
    sql=("SELECT * FROM stray_pictures WHERE id > sqlc.arg(after_id) ORDER BY id LIMIT ?"),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
STRAY_PICTURE_DELETE = Query(
    name="StrayPictureDelete",
    method="stray_picture_delete",
    file="queries/pictures.sql",
    line=10,
    kind="execrows",
    sql=("DELETE FROM stray_pictures WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
MESSAGE_LIST_TIMES = Query(
    name="MessageListTimes",
    method="message_list_times",
    file="queries/purging.sql",
    line=1,
    kind="many",
    sql=(
        "SELECT scope_id, seq, created_at FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE (scope_id, seq) IN (sqlc.slice(places))"
    ),
    purpose="One step of a binary search for a time, in each of some scopes.",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Collection[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
ACTIVITY_LIST_TIMES = Query(
    name="ActivityListTimes",
    method="activity_list_times",
    file="queries/purging.sql",
    line=8,
    kind="many",
    sql=(
        "SELECT scope_id, seq, pos, created_at FROM scope_activity_events FORCE INDEX (by_seq)\n"
        "WHERE (/*each:places*/ scope_id = ? AND seq = ? /*end*/)"
    ),
    purpose="The same, in their activities.",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Sequence[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PURGE_START = Query(
    name="PurgeStart",
    method="purge_start",
    file="queries/purging.sql",
    line=14,
    kind="execrows",
    sql=(
        "INSERT INTO scope_purges (scope_id, before_at) VALUES (?, ?)\n"
        "ON DUPLICATE KEY UPDATE before_at = GREATEST(before_at, VALUES(before_at))"
    ),
    purpose="Changes one row if no purge of the channel or DM was unfinished, and otherwise none or two.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("before_at", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
PURGE_LIST = Query(
    name="PurgeList",
    method="purge_list",
    file="queries/purging.sql",
    line=20,
    kind="many",
    sql=(
        "SELECT * FROM scope_purges WHERE scope_id > sqlc.arg(after_scope_id) ORDER BY scope_id LIMIT ?"
    ),
    purpose="A page of the purges that are unfinished.",
    bound="limit",
    allowances=(Allowance("workspace", "background work pages through the whole table by key"),),
    engine=None,
    parameters=(
        Parameter("after_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PURGE_FINISH = Query(
    name="PurgeFinish",
    method="purge_finish",
    file="queries/purging.sql",
    line=26,
    kind="exec",
    sql=("DELETE FROM scope_purges WHERE scope_id = ? AND before_at <= ?"),
    purpose="The row stays if another purge reaches further.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("before_at", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
PURGE_LIST_MESSAGES = Query(
    name="PurgeListMessages",
    method="purge_list_messages",
    file="queries/purging.sql",
    line=31,
    kind="many",
    sql=(
        "SELECT seq, id, last_reply_at, extras, body IS NULL AS is_deleted, client_message_id, first_body_digest\n"
        "FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through)\n"
        "ORDER BY seq\n"
        "LIMIT ?"
    ),
    purpose="The next rows under a floor, without their bodies.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("after", "int"),
        Parameter("through", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MESSAGE_LIST_KEPT = Query(
    name="MessageListKept",
    method="message_list_kept",
    file="queries/purging.sql",
    line=41,
    kind="many",
    sql=(
        "SELECT seq FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id = ? AND seq <= sqlc.arg(through)\n"
        "ORDER BY seq DESC\n"
        "LIMIT ?"
    ),
    purpose="The newest rows under a floor. Once it has been purged, they are all roots of threads.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("through", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PURGE_MESSAGES = Query(
    name="PurgeMessages",
    method="purge_messages",
    file="queries/purging.sql",
    line=49,
    kind="exec",
    sql=("DELETE FROM scope_messages WHERE scope_id = ? AND seq IN (sqlc.slice(seqs))"),
    purpose="",
    bound="len(seqs)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("seqs", "Collection[int]"),
    ),
    writes=True,
    has_text=False,
    may_conflict=False,
)
PURGE_ACTIVITIES = Query(
    name="PurgeActivities",
    method="purge_activities",
    file="queries/purging.sql",
    line=54,
    kind="execrows",
    sql=(
        "DELETE FROM scope_activity_events\n"
        "WHERE scope_id = ? AND pos <= sqlc.arg(through)\n"
        "ORDER BY pos\n"
        "LIMIT ?"
    ),
    purpose="Oldest first, so that a reader who finds one activity has all the later ones.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("through", "int"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
PURGE_LIST_MENTIONS = Query(
    name="PurgeListMentions",
    method="purge_list_mentions",
    file="queries/purging.sql",
    line=62,
    kind="many",
    sql=(
        "SELECT * FROM message_mentions FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id = ? AND seq <= sqlc.arg(through)\n"
        "ORDER BY seq, target_id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("through", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PURGE_MENTIONS = Query(
    name="PurgeMentions",
    method="purge_mentions",
    file="queries/purging.sql",
    line=69,
    kind="execrows",
    sql=(
        "DELETE FROM message_mentions\n"
        "WHERE scope_id = ? AND seq <= sqlc.arg(through)\n"
        "ORDER BY seq, target_id\n"
        "LIMIT ?"
    ),
    purpose="Deletes the page that PurgeListMentions has just read.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("through", "int"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=False,
)
PURGE_LIST_REACTIONS = Query(
    name="PurgeListReactions",
    method="purge_list_reactions",
    file="queries/purging.sql",
    line=78,
    kind="many",
    sql=(
        "SELECT * FROM scope_message_reactions FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id = ? AND message_seq <= sqlc.arg(through)\n"
        "ORDER BY message_seq, member_id, reaction\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("through", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PURGE_REACTIONS = Query(
    name="PurgeReactions",
    method="purge_reactions",
    file="queries/purging.sql",
    line=85,
    kind="execrows",
    sql=(
        "DELETE FROM scope_message_reactions\n"
        "WHERE scope_id = ? AND message_seq <= sqlc.arg(through)\n"
        "ORDER BY message_seq, member_id, reaction\n"
        "LIMIT ?"
    ),
    purpose="Deletes the page that PurgeListReactions has just read.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("through", "int"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=False,
)
PURGE_LIST_SKETCHES = Query(
    name="PurgeListSketches",
    method="purge_list_sketches",
    file="queries/purging.sql",
    line=94,
    kind="many",
    sql=(
        "SELECT seq FROM search_sketch_places FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id = ? AND seq <= sqlc.arg(through)\n"
        "ORDER BY seq\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("through", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PURGE_EMBEDDINGS = Query(
    name="PurgeEmbeddings",
    method="purge_embeddings",
    file="queries/purging.sql",
    line=101,
    kind="execrows",
    sql=(
        "DELETE FROM search_embeddings WHERE scope_id = ? AND seq <= sqlc.arg(through) ORDER BY seq LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("through", "int"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
PURGE_VECTORS = Query(
    name="PurgeVectors",
    method="purge_vectors",
    file="queries/purging.sql",
    line=105,
    kind="execrows",
    sql=(
        "DELETE FROM search_vectors WHERE scope_id = ? AND seq <= sqlc.arg(through) ORDER BY seq LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine="tidb",
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("through", "int"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
PURGE_SEARCH_BLOCKS = Query(
    name="PurgeSearchBlocks",
    method="purge_search_blocks",
    file="queries/purging.sql",
    line=110,
    kind="exec",
    sql=("DELETE FROM search_blocks WHERE home_id = ? AND block IN (sqlc.slice(blocks))"),
    purpose="Deletes blocks that have lost their last doc.",
    bound="len(blocks)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("home_id", "str"),
        Parameter("blocks", "Collection[int]"),
    ),
    writes=True,
    has_text=False,
    may_conflict=False,
)
OUTBOX_LIST_AFTER = Query(
    name="OutboxListAfter",
    method="outbox_list_after",
    file="queries/purging.sql",
    line=116,
    kind="many",
    sql=(
        "SELECT * FROM scope_fanout_outbox FORCE INDEX (PRIMARY)\n"
        "WHERE machine_id = ?\n"
        "  AND (created_at > sqlc.arg(after_at)\n"
        "    OR (created_at = sqlc.arg(after_at) AND scope_id > sqlc.arg(after_scope_id))\n"
        "    OR (created_at = sqlc.arg(after_at) AND scope_id = sqlc.arg(after_scope_id) AND seq > sqlc.arg(after_seq))\n"
        "    OR (created_at = sqlc.arg(after_at) AND scope_id = sqlc.arg(after_scope_id) AND seq = sqlc.arg(after_seq) AND agent_member_id > sqlc.arg(after_member_id)))\n"
        "ORDER BY created_at, scope_id, seq, agent_member_id\n"
        "LIMIT ?"
    ),
    purpose="A page of a machine's outbox, to find the rows of purged messages.",
    bound="limit + 2",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("machine_id", "str"),
        Parameter("after_at", "int"),
        Parameter("after_scope_id", "str"),
        Parameter("after_seq", "int"),
        Parameter("after_member_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PUSH_SAVE = Query(
    name="PushSave",
    method="push_save",
    file="queries/push.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO push_subscriptions\n"
        "  (id, user_id, token_id, endpoint, public_key, auth_secret, preview_until, user_agent, renewed_at)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  user_id = VALUES(user_id),\n"
        "  token_id = VALUES(token_id),\n"
        "  endpoint = VALUES(endpoint),\n"
        "  public_key = VALUES(public_key),\n"
        "  auth_secret = VALUES(auth_secret),\n"
        "  preview_until = VALUES(preview_until),\n"
        "  user_agent = VALUES(user_agent),\n"
        "  renewed_at = VALUES(renewed_at)"
    ),
    purpose="A browser that subscribes again takes its row over, for whoever is signed in now.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.PushSubscription]"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
PUSH_GET_ANY = Query(
    name="PushGetAny",
    method="push_get_any",
    file="queries/push.sql",
    line=17,
    kind="one",
    sql=("SELECT id FROM push_subscriptions ORDER BY id LIMIT 1"),
    purpose="Saves a server where nobody has subscribed all further work.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PUSH_LIST_OF_USERS = Query(
    name="PushListOfUsers",
    method="push_list_of_users",
    file="queries/push.sql",
    line=22,
    kind="many",
    sql=(
        "SELECT id, user_id FROM push_subscriptions FORCE INDEX (by_user)\n"
        "WHERE user_id IN (sqlc.slice(user_ids))\n"
        "ORDER BY user_id, id\n"
        "LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("user_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PUSH_LIST = Query(
    name="PushList",
    method="push_list",
    file="queries/push.sql",
    line=29,
    kind="many",
    sql=("SELECT * FROM push_subscriptions FORCE INDEX (PRIMARY) WHERE id IN (sqlc.slice(ids))"),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PUSH_LIST_TOKENS = Query(
    name="PushListTokens",
    method="push_list_tokens",
    file="queries/push.sql",
    line=33,
    kind="many",
    sql=(
        "SELECT id, expires_at FROM auth_tokens FORCE INDEX (PRIMARY) WHERE id IN (sqlc.slice(ids))"
    ),
    purpose="Tells which subscriptions still have their token.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PUSH_LIST_USERS = Query(
    name="PushListUsers",
    method="push_list_users",
    file="queries/push.sql",
    line=38,
    kind="many",
    sql=("SELECT id, active FROM users FORCE INDEX (PRIMARY) WHERE id IN (sqlc.slice(ids))"),
    purpose="The same for those made with a JWT, which last for as long as their user is active.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PUSH_DELETE = Query(
    name="PushDelete",
    method="push_delete",
    file="queries/push.sql",
    line=43,
    kind="execrows",
    sql=("DELETE FROM push_subscriptions WHERE (/*each:keys*/ id = ? AND renewed_at = ? /*end*/)"),
    purpose="Leaves a row that has been saved again since it was read.",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, int]]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
REACTION_INSERT = Query(
    name="ReactionInsert",
    method="reaction_insert",
    file="queries/reactions.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO scope_message_reactions\n"
        "  (scope_id, message_seq, member_id, reaction, notify_member_id, activity_seq)\n"
        "VALUES (?, ?, ?, ?, ?, ?)"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ScopeMessageReaction]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
REACTION_LIST_OWN = Query(
    name="ReactionListOwn",
    method="reaction_list_own",
    file="queries/reactions.sql",
    line=8,
    kind="many",
    sql=(
        "SELECT * FROM scope_message_reactions FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:givers*/ scope_id = ? AND message_seq = ? AND member_id = ? /*end*/)\n"
        "ORDER BY scope_id, message_seq, member_id, reaction\n"
        "LIMIT ?"
    ),
    purpose="What some members have each put on one message. The limit allows for the most that they can.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("givers", "Sequence[tuple[str, int, str]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
REACTION_DELETE = Query(
    name="ReactionDelete",
    method="reaction_delete",
    file="queries/reactions.sql",
    line=16,
    kind="exec",
    sql=(
        "DELETE FROM scope_message_reactions\n"
        "WHERE (/*each:keys*/ scope_id = ? AND message_seq = ? AND member_id = ? AND reaction = ? /*end*/)"
    ),
    purpose="",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, int, str, str]]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
REACTION_DELETE_OF_MESSAGE = Query(
    name="ReactionDeleteOfMessage",
    method="reaction_delete_of_message",
    file="queries/reactions.sql",
    line=22,
    kind="execrows",
    sql=(
        "DELETE FROM scope_message_reactions\n"
        "WHERE scope_id = ? AND message_seq = ?\n"
        "ORDER BY member_id, reaction\n"
        "LIMIT ?"
    ),
    purpose="A deleted message's reactions. The limit is the sum of its counts.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("message_seq", "int"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=False,
)
REACTION_LIST_NEWEST_TO = Query(
    name="ReactionListNewestTo",
    method="reaction_list_newest_to",
    file="queries/reactions.sql",
    line=31,
    kind="many",
    sql=(
        "SELECT * FROM scope_message_reactions FORCE INDEX (by_notified)\n"
        "WHERE scope_id = ? AND notify_member_id = ?\n"
        "ORDER BY activity_seq DESC\n"
        "LIMIT ?"
    ),
    purpose="The newest reactions by others to a member's messages in a scope.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("notify_member_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
REACTION_LIST_OF_MESSAGE = Query(
    name="ReactionListOfMessage",
    method="reaction_list_of_message",
    file="queries/reactions.sql",
    line=39,
    kind="many",
    sql=(
        "SELECT * FROM scope_message_reactions FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id = ? AND message_seq = ?\n"
        "ORDER BY member_id, reaction\n"
        "LIMIT ?"
    ),
    purpose="A message's reactions: who gave them or, with the sum of its counts as the limit, all of them.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("message_seq", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
REACTION_LIST_MESSAGES = Query(
    name="ReactionListMessages",
    method="reaction_list_messages",
    file="queries/reactions.sql",
    line=47,
    kind="many",
    sql=(
        "SELECT scope_id, message_seq FROM scope_message_reactions FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id > sqlc.arg(after_scope_id)\n"
        "   OR (scope_id = sqlc.arg(after_scope_id) AND message_seq > sqlc.arg(after_seq))\n"
        "ORDER BY scope_id, message_seq\n"
        "LIMIT ?"
    ),
    purpose="A page of every reaction, for the backfill of spellings.",
    bound="limit",
    allowances=(Allowance("workspace", "a backfill pages through the whole table by key"),),
    engine=None,
    parameters=(
        Parameter("after_scope_id", "str"),
        Parameter("after_seq", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MESSAGE_LIST_REACTIONS = Query(
    name="MessageListReactions",
    method="message_list_reactions",
    file="queries/reactions.sql",
    line=57,
    kind="many",
    sql=(
        "SELECT scope_id, id, reactions FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE (/*each:keys*/ scope_id = ? AND seq = ? /*end*/)"
    ),
    purpose="The counts on some messages, without their bodies.",
    bound="len(keys)",
    allowances=(),
    engine=None,
    parameters=(Parameter("keys", "Sequence[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
RETENTION_LIST = Query(
    name="RetentionList",
    method="retention_list",
    file="queries/retention.sql",
    line=1,
    kind="many",
    sql=(
        "SELECT * FROM retention_policies WHERE workspace_id = ? AND scope_id IN (sqlc.slice(scope_ids))"
    ),
    purpose="The settings of some channels and, under the empty id, of their workspace.",
    bound="len(scope_ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("scope_ids", "Collection[str]"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
RETENTION_LIST_ALL = Query(
    name="RetentionListAll",
    method="retention_list_all",
    file="queries/retention.sql",
    line=6,
    kind="many",
    sql=(
        "SELECT * FROM retention_policies FORCE INDEX (PRIMARY)\n"
        "WHERE workspace_id > sqlc.arg(after_workspace_id)\n"
        "   OR (workspace_id = sqlc.arg(after_workspace_id) AND scope_id > sqlc.arg(after_scope_id))\n"
        "ORDER BY workspace_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="A page of every setting. With retention off everywhere, the table is empty.",
    bound="limit",
    allowances=(Allowance("workspace", "the sweep pages through the whole table by key"),),
    engine=None,
    parameters=(
        Parameter("after_workspace_id", "str"),
        Parameter("after_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
RETENTION_SAVE = Query(
    name="RetentionSave",
    method="retention_save",
    file="queries/retention.sql",
    line=16,
    kind="exec",
    sql=(
        "INSERT INTO retention_policies (workspace_id, scope_id, days, due_at) VALUES (?, ?, ?, 0)\n"
        "ON DUPLICATE KEY UPDATE days = VALUES(days), due_at = 0"
    ),
    purpose="A new setting is due at once.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("scope_id", "str"),
        Parameter("days", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
RETENTION_DELETE = Query(
    name="RetentionDelete",
    method="retention_delete",
    file="queries/retention.sql",
    line=22,
    kind="exec",
    sql=("DELETE FROM retention_policies WHERE workspace_id = ? AND scope_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("scope_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
RETENTION_RESCHEDULE = Query(
    name="RetentionReschedule",
    method="retention_reschedule",
    file="queries/retention.sql",
    line=26,
    kind="execrows",
    sql=(
        "UPDATE retention_policies SET due_at = sqlc.arg(next_at)\n"
        "WHERE workspace_id = ? AND scope_id = ? AND due_at = sqlc.arg(seen)"
    ),
    purpose="Of the servers that found it due, only one changes the row.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("next_at", "int"),
        Parameter("workspace_id", "str"),
        Parameter("scope_id", "str"),
        Parameter("seen", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
CLIENT_REQUEST_INSERT = Query(
    name="ClientRequestInsert",
    method="client_request_insert",
    file="queries/retries.sql",
    line=1,
    kind="execrows",
    sql=(
        "INSERT INTO client_requests (id, digest, created_at) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE id = id"
    ),
    purpose="Changes no row for a repeat, after waiting for the first try to commit.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("digest", "bytes"),
        Parameter("created_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
CLIENT_REQUEST_GET = Query(
    name="ClientRequestGet",
    method="client_request_get",
    file="queries/retries.sql",
    line=7,
    kind="one",
    sql=("SELECT digest FROM client_requests WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SCOPE_INSERT = Query(
    name="ScopeInsert",
    method="scope_insert",
    file="queries/scopes.sql",
    line=1,
    kind="execrows",
    sql=(
        "INSERT INTO scopes\n"
        "  (id, workspace_id, type, visibility, name, topic, dm_member_ids, parent_scope_id,\n"
        "   parent_message_id, created_by, created_at, version, latest_seq, latest_activity_seq,\n"
        "   latest_message_at, live_seq, live_author_id, live_other_seq, markers_armed, search_queued)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0, 0, 0, 0, '', 0, TRUE, FALSE)\n"
        "ON DUPLICATE KEY UPDATE id = id"
    ),
    purpose="Creates a scope with empty logs. Of two who race to open a DM, one changes no row.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
        Parameter("type", "Literal['channel', 'dm', 'thread']"),
        Parameter("visibility", "Literal['private', 'public']"),
        Parameter("name", "str | None"),
        Parameter("topic", "str | None"),
        Parameter("dm_member_ids", "str | None"),
        Parameter("parent_scope_id", "str | None"),
        Parameter("parent_message_id", "str | None"),
        Parameter("created_by", "str"),
        Parameter("created_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
SCOPE_LOCK = Query(
    name="ScopeLock",
    method="scope_lock",
    file="queries/scopes.sql",
    line=11,
    kind="many",
    sql=("SELECT id, version FROM scopes WHERE id = ? FOR UPDATE"),
    purpose="Waits for one scope's lock.",
    bound="1",
    allowances=(
        Allowance(
            "workspace", "the caller compares the row's workspace with the member's before using it"
        ),
    ),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
SCOPE_LOCK_MANY = Query(
    name="ScopeLockMany",
    method="scope_lock_many",
    file="queries/scopes.sql",
    line=18,
    kind="many",
    sql=("SELECT id, version FROM scopes WHERE id IN (sqlc.slice(ids)) FOR UPDATE NOWAIT"),
    purpose="Locks a batch of scopes or fails at once: waiting on a list stalls for seconds on TiDB.",
    bound="len(ids)",
    allowances=(
        Allowance(
            "workspace", "a batch spans workspaces; each row's is compared with its sender's"
        ),
    ),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
SCOPE_LIST_VERSIONS = Query(
    name="ScopeListVersions",
    method="scope_list_versions",
    file="queries/scopes.sql",
    line=25,
    kind="many",
    sql=("SELECT id, version FROM scopes WHERE id IN (sqlc.slice(ids))"),
    purpose="Tells which of the rows that a server remembers are still current.",
    bound="len(ids)",
    allowances=(
        Allowance(
            "workspace", "a batch spans workspaces; each row's is compared with its reader's"
        ),
    ),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SCOPE_LIST = Query(
    name="ScopeList",
    method="scope_list",
    file="queries/scopes.sql",
    line=32,
    kind="many",
    sql=("SELECT * FROM scopes WHERE id IN (sqlc.slice(ids))"),
    purpose="",
    bound="len(ids)",
    allowances=(
        Allowance(
            "workspace", "a batch spans workspaces; each row's is compared with its reader's"
        ),
    ),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SCOPE_LIST_PUBLIC = Query(
    name="ScopeListPublic",
    method="scope_list_public",
    file="queries/scopes.sql",
    line=37,
    kind="many",
    sql=(
        "SELECT id FROM scopes FORCE INDEX (by_visibility)\n"
        "WHERE workspace_id = ? AND visibility = 'public' AND id > sqlc.arg(after_id)\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="A page of a workspace's public channels.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SCOPE_SAVE_TAILS = Query(
    name="ScopeSaveTails",
    method="scope_save_tails",
    file="queries/scopes.sql",
    line=45,
    kind="batchexec",
    sql=(
        "INSERT INTO scopes\n"
        "  (id, version, latest_seq, latest_activity_seq, latest_message_at, live_seq, live_author_id,\n"
        "   live_other_seq, markers_armed, search_queued, mention_pos)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  version = VALUES(version),\n"
        "  latest_seq = VALUES(latest_seq),\n"
        "  latest_activity_seq = VALUES(latest_activity_seq),\n"
        "  latest_message_at = VALUES(latest_message_at),\n"
        "  live_seq = VALUES(live_seq),\n"
        "  live_author_id = VALUES(live_author_id),\n"
        "  live_other_seq = VALUES(live_other_seq),\n"
        "  markers_armed = VALUES(markers_armed),\n"
        "  search_queued = VALUES(search_queued),\n"
        "  mention_pos = VALUES(mention_pos)"
    ),
    purpose="Updates many locked scopes in one statement. The rows exist, so nothing is inserted.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.Scope]"),),
    writes=True,
    has_text=False,
    may_conflict=False,
)
SCOPE_SAVE = Query(
    name="ScopeSave",
    method="scope_save",
    file="queries/scopes.sql",
    line=66,
    kind="batchexec",
    sql=(
        "INSERT INTO scopes\n"
        "  (id, workspace_id, type, visibility, name, topic, dm_member_ids, parent_scope_id,\n"
        "   parent_message_id, created_by, created_at, archived, restored_seq, restored_activity_seq,\n"
        "   member_count, is_large, revision, roster_pos, version, latest_seq, latest_activity_seq,\n"
        "   latest_message_at, live_seq, live_author_id, live_other_seq, markers_armed, search_queued,\n"
        "   mention_pos, channel_mentions, floor_seq, floor_activity_seq, erased_pos)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  visibility = VALUES(visibility),\n"
        "  name = VALUES(name),\n"
        "  topic = VALUES(topic),\n"
        "  archived = VALUES(archived),\n"
        "  restored_seq = VALUES(restored_seq),\n"
        "  restored_activity_seq = VALUES(restored_activity_seq),\n"
        "  member_count = VALUES(member_count),\n"
        "  is_large = VALUES(is_large),\n"
        "  revision = VALUES(revision),\n"
        "  roster_pos = VALUES(roster_pos),\n"
        "  channel_mentions = VALUES(channel_mentions),\n"
        "  floor_seq = VALUES(floor_seq),\n"
        "  floor_activity_seq = VALUES(floor_activity_seq),\n"
        "  erased_pos = VALUES(erased_pos),\n"
        "  version = VALUES(version),\n"
        "  latest_seq = VALUES(latest_seq),\n"
        "  latest_activity_seq = VALUES(latest_activity_seq),\n"
        "  latest_message_at = VALUES(latest_message_at),\n"
        "  live_seq = VALUES(live_seq),\n"
        "  live_author_id = VALUES(live_author_id),\n"
        "  live_other_seq = VALUES(live_other_seq),\n"
        "  markers_armed = VALUES(markers_armed),\n"
        "  search_queued = VALUES(search_queued),\n"
        "  mention_pos = VALUES(mention_pos)"
    ),
    purpose="Saves the whole of some locked scopes, and makes threads under their parent's lock.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.Scope]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
SEARCH_QUEUE_ADD = Query(
    name="SearchQueueAdd",
    method="search_queue_add",
    file="queries/search.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO search_queue (home_id, scope_id, seq, pos, activity_seq) VALUES (?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE seq = LEAST(seq, VALUES(seq))"
    ),
    purpose="Queues locked scopes. A row that is there already goes back to the given message, if earlier.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.SearchProgress]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SEARCH_QUEUE_LIST = Query(
    name="SearchQueueList",
    method="search_queue_list",
    file="queries/search.sql",
    line=8,
    kind="many",
    sql=(
        "SELECT * FROM search_queue\n"
        "WHERE home_id > sqlc.arg(after_home_id)\n"
        "   OR (home_id = sqlc.arg(after_home_id) AND scope_id > sqlc.arg(after_scope_id))\n"
        "ORDER BY home_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="A page of the rare scan for queued scopes that no hint has named.",
    bound="limit",
    allowances=(Allowance("workspace", "the indexer pages through the whole queue by key"),),
    engine=None,
    parameters=(
        Parameter("after_home_id", "str"),
        Parameter("after_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SEARCH_QUEUE_LIST_IN_HOMES = Query(
    name="SearchQueueListInHomes",
    method="search_queue_list_in_homes",
    file="queries/search.sql",
    line=19,
    kind="many",
    sql=(
        "SELECT * FROM search_queue WHERE home_id IN (sqlc.slice(home_ids))\n"
        "ORDER BY home_id, scope_id\n"
        "LIMIT ?"
    ),
    purpose="The scopes in which a search must look past the index.",
    bound="len(home_ids) + limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("home_ids", "Collection[str]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SEARCH_QUEUE_GET = Query(
    name="SearchQueueGet",
    method="search_queue_get",
    file="queries/search.sql",
    line=27,
    kind="many",
    sql=(
        "SELECT * FROM search_queue FORCE INDEX (PRIMARY) WHERE (home_id, scope_id) IN (sqlc.slice(places))"
    ),
    purpose="How far some scopes are indexed.",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Collection[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SEARCH_QUEUE_LOCK = Query(
    name="SearchQueueLock",
    method="search_queue_lock",
    file="queries/search.sql",
    line=34,
    kind="many",
    sql=(
        "SELECT * FROM search_queue FORCE INDEX (PRIMARY)\n"
        "WHERE (home_id, scope_id) IN (sqlc.slice(places))\n"
        "FOR UPDATE NOWAIT"
    ),
    purpose="",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Collection[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
SEARCH_QUEUE_SAVE = Query(
    name="SearchQueueSave",
    method="search_queue_save",
    file="queries/search.sql",
    line=42,
    kind="batchexec",
    sql=(
        "INSERT INTO search_queue (home_id, scope_id, seq, pos, activity_seq) VALUES (?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE seq = VALUES(seq), pos = VALUES(pos), activity_seq = VALUES(activity_seq)"
    ),
    purpose="Advances locked rows.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.SearchProgress]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SEARCH_QUEUE_DELETE = Query(
    name="SearchQueueDelete",
    method="search_queue_delete",
    file="queries/search.sql",
    line=49,
    kind="exec",
    sql=("DELETE FROM search_queue WHERE home_id = ? AND scope_id = ?"),
    purpose="Dequeues a scope, under its lock and the row's. Given a list of keys, MySQL may scan the queue.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("home_id", "str"),
        Parameter("scope_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SEARCH_HEAD_INSERT = Query(
    name="SearchHeadInsert",
    method="search_head_insert",
    file="queries/search.sql",
    line=54,
    kind="batchexec",
    sql=(
        "INSERT INTO search_heads (home_id, open_block, spans) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE home_id = home_id"
    ),
    purpose="Starts empty indexes. Of two indexers that race, one changes no row.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.SearchHead]"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
SEARCH_HEAD_LOCK = Query(
    name="SearchHeadLock",
    method="search_head_lock",
    file="queries/search.sql",
    line=60,
    kind="many",
    sql=(
        "SELECT * FROM search_heads FORCE INDEX (PRIMARY)\n"
        "WHERE home_id IN (sqlc.slice(home_ids))\n"
        "FOR UPDATE NOWAIT"
    ),
    purpose="",
    bound="len(home_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("home_ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
SEARCH_HEAD_LIST = Query(
    name="SearchHeadList",
    method="search_head_list",
    file="queries/search.sql",
    line=66,
    kind="many",
    sql=(
        "SELECT home_id, open_block AS number, LENGTH(spans) AS size,\n"
        "       IF(LENGTH(spans) <= sqlc.arg(longest), spans, NULL) AS content\n"
        "FROM search_heads FORCE INDEX (PRIMARY) WHERE home_id IN (sqlc.slice(home_ids))"
    ),
    purpose="Here and below, a blob over `longest` bytes is left out; the caller reads those a few at a time.",
    bound="len(home_ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("longest", "int"),
        Parameter("home_ids", "Collection[str]"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SEARCH_HEAD_SAVE = Query(
    name="SearchHeadSave",
    method="search_head_save",
    file="queries/search.sql",
    line=77,
    kind="batchexec",
    sql=(
        "INSERT INTO search_heads (home_id, open_block, spans) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE open_block = VALUES(open_block), spans = VALUES(spans)"
    ),
    purpose="Updates locked heads.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.SearchHead]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
SEARCH_BLOCK_LIST = Query(
    name="SearchBlockList",
    method="search_block_list",
    file="queries/search.sql",
    line=84,
    kind="many",
    sql=(
        "SELECT home_id, block AS number, LENGTH(docs) AS size,\n"
        "       IF(LENGTH(docs) <= sqlc.arg(longest), docs, NULL) AS content\n"
        "FROM search_blocks FORCE INDEX (PRIMARY)\n"
        "WHERE (home_id, block) IN (sqlc.slice(places)) AND LOCATE(sqlc.arg(first), docs) > 0\n"
        "  AND LOCATE(sqlc.arg(second), docs) > 0 AND LOCATE(sqlc.arg(third), docs) > 0"
    ),
    purpose="Which of the given blocks hold three terms. The empty term matches all.",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("longest", "int"),
        Parameter("places", "Collection[tuple[str, int]]"),
        Parameter("first", "bytes"),
        Parameter("second", "bytes"),
        Parameter("third", "bytes"),
    ),
    writes=False,
    has_text=True,
    may_conflict=False,
)
SEARCH_BLOCK_LIST_NUMBER = Query(
    name="SearchBlockListNumber",
    method="search_block_list_number",
    file="queries/search.sql",
    line=101,
    kind="many",
    sql=(
        "SELECT home_id, block AS number, LENGTH(docs) AS size,\n"
        "       IF(LENGTH(docs) <= sqlc.arg(longest), docs, NULL) AS content\n"
        "FROM search_blocks FORCE INDEX (PRIMARY)\n"
        "WHERE home_id IN (sqlc.slice(home_ids)) AND block = sqlc.arg(number)\n"
        "  AND LOCATE(sqlc.arg(first), docs) > 0 AND LOCATE(sqlc.arg(second), docs) > 0\n"
        "  AND LOCATE(sqlc.arg(third), docs) > 0"
    ),
    purpose="The same for one number in many homes, which TiDB plans in a third of the time.",
    bound="len(home_ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("longest", "int"),
        Parameter("home_ids", "Collection[str]"),
        Parameter("number", "int"),
        Parameter("first", "bytes"),
        Parameter("second", "bytes"),
        Parameter("third", "bytes"),
    ),
    writes=False,
    has_text=True,
    may_conflict=False,
)
SEARCH_BLOCK_SAVE = Query(
    name="SearchBlockSave",
    method="search_block_save",
    file="queries/search.sql",
    line=118,
    kind="batchexec",
    sql=(
        "INSERT INTO search_blocks (home_id, block, docs) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE docs = VALUES(docs)"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.SearchBlock]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
SEARCH_BLOCK_APPEND = Query(
    name="SearchBlockAppend",
    method="search_block_append",
    file="queries/search.sql",
    line=124,
    kind="batchexec",
    sql=(
        "INSERT INTO search_blocks (home_id, block, docs) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  docs = CONCAT(LEFT(VALUES(docs), 3), SUBSTRING(docs, 4), SUBSTRING(VALUES(docs), 4))"
    ),
    purpose="Adds docs to stored blocks. Each value is the array's new header, of three bytes, and the new docs.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.SearchBlock]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
SEARCH_BLOCK_DELETE_BEFORE = Query(
    name="SearchBlockDeleteBefore",
    method="search_block_delete_before",
    file="queries/search.sql",
    line=132,
    kind="execrows",
    sql=("DELETE FROM search_blocks WHERE home_id = ? AND block < ? ORDER BY block LIMIT ?"),
    purpose="Drops what a rebuild has replaced.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("home_id", "str"),
        Parameter("block", "int"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SEARCH_SHELF_LIST = Query(
    name="SearchShelfList",
    method="search_shelf_list",
    file="queries/search.sql",
    line=137,
    kind="many",
    sql=(
        "SELECT home_id, shelf AS number, LENGTH(terms) AS size,\n"
        "       IF(LENGTH(terms) <= sqlc.arg(longest), terms, NULL) AS content\n"
        "FROM search_shelves FORCE INDEX (PRIMARY)\n"
        "WHERE (home_id, shelf) IN (sqlc.slice(places)) AND part = sqlc.arg(part)\n"
        "  AND LOCATE(sqlc.arg(term), terms) > 0"
    ),
    purpose="Which of the given shelves hold a term, in the part that it hashes to. The part stands outside the list, since TiDB plans each element of a tuple at more cost than it reads the row.",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("longest", "int"),
        Parameter("places", "Collection[tuple[str, int]]"),
        Parameter("part", "int"),
        Parameter("term", "bytes"),
    ),
    writes=False,
    has_text=True,
    may_conflict=False,
)
SEARCH_SHELF_LIST_NUMBER = Query(
    name="SearchShelfListNumber",
    method="search_shelf_list_number",
    file="queries/search.sql",
    line=153,
    kind="many",
    sql=(
        "SELECT home_id, shelf AS number, LENGTH(terms) AS size,\n"
        "       IF(LENGTH(terms) <= sqlc.arg(longest), terms, NULL) AS content\n"
        "FROM search_shelves FORCE INDEX (PRIMARY)\n"
        "WHERE home_id IN (sqlc.slice(home_ids)) AND shelf = sqlc.arg(number) AND part = sqlc.arg(part)\n"
        "  AND LOCATE(sqlc.arg(term), terms) > 0"
    ),
    purpose="The same for one number in many homes.",
    bound="len(home_ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("longest", "int"),
        Parameter("home_ids", "Collection[str]"),
        Parameter("number", "int"),
        Parameter("part", "int"),
        Parameter("term", "bytes"),
    ),
    writes=False,
    has_text=True,
    may_conflict=False,
)
SEARCH_SHELF_LIST_PARTS = Query(
    name="SearchShelfListParts",
    method="search_shelf_list_parts",
    file="queries/search.sql",
    line=167,
    kind="many",
    sql=(
        "SELECT home_id, part AS number, LENGTH(terms) AS size,\n"
        "       IF(LENGTH(terms) <= sqlc.arg(longest), terms, NULL) AS content\n"
        "FROM search_shelves FORCE INDEX (PRIMARY)\n"
        "WHERE home_id = ? AND shelf = ? AND part IN (sqlc.slice(parts))"
    ),
    purpose="A shelf that is to be scrubbed.",
    bound="len(parts)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("longest", "int"),
        Parameter("home_id", "str"),
        Parameter("shelf", "int"),
        Parameter("parts", "Collection[int]"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SEARCH_SHELF_DELETE = Query(
    name="SearchShelfDelete",
    method="search_shelf_delete",
    file="queries/search.sql",
    line=179,
    kind="exec",
    sql=(
        "DELETE FROM search_shelves WHERE home_id = ? AND shelf = ? AND part IN (sqlc.slice(parts))"
    ),
    purpose="Deletes a shelf, before its scrubbed contents are appended again.",
    bound="len(parts)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("home_id", "str"),
        Parameter("shelf", "int"),
        Parameter("parts", "Collection[int]"),
    ),
    writes=True,
    has_text=False,
    may_conflict=False,
)
SEARCH_SHELF_APPEND = Query(
    name="SearchShelfAppend",
    method="search_shelf_append",
    file="queries/search.sql",
    line=185,
    kind="batchexec",
    sql=(
        "INSERT INTO search_shelves (home_id, shelf, part, terms) VALUES (?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE terms = CONCAT(terms, VALUES(terms))"
    ),
    purpose="Adds the terms of full blocks to their shelves.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.SearchShelf]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
SEARCH_SHELF_DELETE_BEFORE = Query(
    name="SearchShelfDeleteBefore",
    method="search_shelf_delete_before",
    file="queries/search.sql",
    line=192,
    kind="execrows",
    sql=("DELETE FROM search_shelves WHERE home_id = ? AND shelf < ? ORDER BY shelf, part LIMIT ?"),
    purpose="Drops what a rebuild has replaced.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("home_id", "str"),
        Parameter("shelf", "int"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SEARCH_SCOPE_LIST = Query(
    name="SearchScopeList",
    method="search_scope_list",
    file="queries/search.sql",
    line=197,
    kind="many",
    sql=(
        "SELECT id, parent_scope_id, latest_seq FROM scopes WHERE id > sqlc.arg(after_id) ORDER BY id LIMIT ?"
    ),
    purpose="A page of every scope, for a rebuild.",
    bound="limit",
    allowances=(Allowance("workspace", "the operator's rebuild covers all workspaces"),),
    engine=None,
    parameters=(
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SEARCH_MESSAGE_LIST_STATES = Query(
    name="SearchMessageListStates",
    method="search_message_list_states",
    file="queries/search.sql",
    line=203,
    kind="many",
    sql=(
        "SELECT scope_id, seq, created_at, revision, edited_at, body IS NULL AS is_deleted\n"
        "FROM scope_messages FORCE INDEX (PRIMARY)\n"
        "WHERE (scope_id, seq) IN (sqlc.slice(places))"
    ),
    purpose="Whether some messages were edited or deleted, without their bodies.",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Collection[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SEARCH_MEMBER_LIST_NAMES = Query(
    name="SearchMemberListNames",
    method="search_member_list_names",
    file="queries/search.sql",
    line=213,
    kind="many",
    sql=(
        "SELECT id, name FROM workspace_members FORCE INDEX (PRIMARY)\n"
        "WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"
    ),
    purpose="The names of a page of members, for a query that names one.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SEARCH_HOME_LIST_NAMES = Query(
    name="SearchHomeListNames",
    method="search_home_list_names",
    file="queries/search.sql",
    line=219,
    kind="many",
    sql=(
        "SELECT id, name, dm_member_ids FROM scopes FORCE INDEX (PRIMARY)\n"
        "WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"
    ),
    purpose="The channels and DMs that a member may see, for a query with `in:`.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SCRUB_QUEUE_ADD = Query(
    name="ScrubQueueAdd",
    method="scrub_queue_add",
    file="queries/search_scrubbing.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO search_scrub_queue (scope_id, after_seq, through_seq) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  after_seq = LEAST(after_seq, VALUES(after_seq)),\n"
        "  through_seq = GREATEST(through_seq, VALUES(through_seq))"
    ),
    purpose="Queues a range, in the transaction that indexes an edit or a delete. An existing range widens.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ScrubRange]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SCRUB_QUEUE_LIST = Query(
    name="ScrubQueueList",
    method="scrub_queue_list",
    file="queries/search_scrubbing.sql",
    line=10,
    kind="many",
    sql=(
        "SELECT * FROM search_scrub_queue WHERE scope_id > sqlc.arg(after_scope_id) ORDER BY scope_id LIMIT ?"
    ),
    purpose="A page of the rare scan for what other servers have queued.",
    bound="limit",
    allowances=(Allowance("workspace", "the scrubber pages through the whole queue by key"),),
    engine=None,
    parameters=(
        Parameter("after_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SCRUB_QUEUE_GET = Query(
    name="ScrubQueueGet",
    method="scrub_queue_get",
    file="queries/search_scrubbing.sql",
    line=17,
    kind="one",
    sql=("SELECT * FROM search_scrub_queue WHERE scope_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("scope_id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SCRUB_QUEUE_ADVANCE = Query(
    name="ScrubQueueAdvance",
    method="scrub_queue_advance",
    file="queries/search_scrubbing.sql",
    line=22,
    kind="exec",
    sql=(
        "UPDATE search_scrub_queue SET after_seq = sqlc.arg(reached)\n"
        "WHERE scope_id = ? AND after_seq = sqlc.arg(seen)"
    ),
    purpose="Records progress, unless another server has moved the row.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("reached", "int"),
        Parameter("scope_id", "str"),
        Parameter("seen", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SCRUB_QUEUE_DELETE_IF_DONE = Query(
    name="ScrubQueueDeleteIfDone",
    method="scrub_queue_delete_if_done",
    file="queries/search_scrubbing.sql",
    line=28,
    kind="execrows",
    sql=("DELETE FROM search_scrub_queue WHERE scope_id = ? AND after_seq >= through_seq"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("scope_id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SCRUB_SCOPE_LIST = Query(
    name="ScrubScopeList",
    method="scrub_scope_list",
    file="queries/search_scrubbing.sql",
    line=32,
    kind="many",
    sql=("SELECT * FROM scopes WHERE id >= sqlc.arg(first_id) ORDER BY id LIMIT ?"),
    purpose="A page of every scope, for the backfill.",
    bound="limit",
    allowances=(Allowance("workspace", "the backfill covers all workspaces"),),
    engine=None,
    parameters=(
        Parameter("first_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SEARCH_MESSAGE_CLEAR_DIGESTS = Query(
    name="SearchMessageClearDigests",
    method="search_message_clear_digests",
    file="queries/search_scrubbing.sql",
    line=38,
    kind="exec",
    sql=(
        "UPDATE scope_messages SET first_body_digest = NULL WHERE scope_id = ? AND seq IN (sqlc.slice(seqs))"
    ),
    purpose="Clears first_body_digest of deleted messages.",
    bound="len(seqs)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("seqs", "Collection[int]"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
EMBEDDING_LIST_DIGESTS = Query(
    name="EmbeddingListDigests",
    method="embedding_list_digests",
    file="queries/search_scrubbing.sql",
    line=43,
    kind="many",
    sql=(
        "SELECT scope_id, seq, body_digest FROM search_embeddings FORCE INDEX (PRIMARY)\n"
        "WHERE (scope_id, seq) IN (sqlc.slice(places))"
    ),
    purpose="",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Collection[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
EMBEDDING_DELETE_STALE = Query(
    name="EmbeddingDeleteStale",
    method="embedding_delete_stale",
    file="queries/search_scrubbing.sql",
    line=50,
    kind="exec",
    sql=(
        "DELETE FROM search_embeddings\n"
        "WHERE (/*each:embeddings*/ scope_id = ? AND seq = ? AND body_digest = ? /*end*/)"
    ),
    purpose="Deletes the embeddings of replaced or deleted bodies, unless they have just been recomputed.",
    bound="len(embeddings)",
    allowances=(),
    engine=None,
    parameters=(Parameter("embeddings", "Sequence[tuple[str, int, str]]"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
VECTOR_LIST_DIGESTS = Query(
    name="VectorListDigests",
    method="vector_list_digests",
    file="queries/search_scrubbing.sql",
    line=56,
    kind="many",
    sql=(
        "SELECT scope_id, seq, body_digest FROM search_vectors FORCE INDEX (PRIMARY)\n"
        "WHERE (scope_id, seq) IN (sqlc.slice(places))"
    ),
    purpose="",
    bound="len(places)",
    allowances=(),
    engine="tidb",
    parameters=(Parameter("places", "Collection[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
VECTOR_DELETE_STALE = Query(
    name="VectorDeleteStale",
    method="vector_delete_stale",
    file="queries/search_scrubbing.sql",
    line=64,
    kind="exec",
    sql=(
        "DELETE FROM search_vectors\n"
        "WHERE (/*each:embeddings*/ scope_id = ? AND seq = ? AND body_digest = ? /*end*/)"
    ),
    purpose="Deletes the embeddings of replaced or deleted bodies, unless they have just been recomputed.",
    bound="len(embeddings)",
    allowances=(),
    engine="tidb",
    parameters=(Parameter("embeddings", "Sequence[tuple[str, int, str]]"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
EMBEDDING_QUEUE_ADD = Query(
    name="EmbeddingQueueAdd",
    method="embedding_queue_add",
    file="queries/search_semantic.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO search_embedding_queue (scope_id, after_seq, through_seq, pos, home_id, lease_ends_at)\n"
        "VALUES (?, ?, ?, ?, ?, 0)\n"
        "ON DUPLICATE KEY UPDATE home_id = VALUES(home_id), lease_ends_at = 0"
    ),
    purpose="Queues messages for embedding, in the transaction that indexes their text.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.EmbeddingQueueAddParams]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
EMBEDDING_QUEUE_FIND_IN_HOMES = Query(
    name="EmbeddingQueueFindInHomes",
    method="embedding_queue_find_in_homes",
    file="queries/search_semantic.sql",
    line=8,
    kind="one",
    sql=(
        "SELECT home_id FROM search_embedding_queue FORCE INDEX (by_home)\n"
        "WHERE home_id IN (sqlc.slice(home_ids))\n"
        "ORDER BY home_id\n"
        "LIMIT 1"
    ),
    purpose="Whether a search lacks some messages.",
    bound="len(home_ids) + 1",
    allowances=(),
    engine=None,
    parameters=(Parameter("home_ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
EMBEDDING_BACKFILL_FORGET = Query(
    name="EmbeddingBackfillForget",
    method="embedding_backfill_forget",
    file="queries/search_semantic.sql",
    line=16,
    kind="exec",
    sql=("DELETE FROM backfills WHERE name LIKE 'embed\\_%' AND name <> sqlc.arg(kept_id)"),
    purpose="Has the backfill of every other model start again, since this server's work is not theirs.",
    bound="20",
    allowances=(
        Allowance(
            "unbounded", "there is one such row, or one for each model while servers disagree"
        ),
    ),
    engine=None,
    parameters=(Parameter("kept_id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
EMBEDDING_QUEUE_LIST = Query(
    name="EmbeddingQueueList",
    method="embedding_queue_list",
    file="queries/search_semantic.sql",
    line=22,
    kind="many",
    sql=(
        "SELECT * FROM search_embedding_queue WHERE scope_id > sqlc.arg(skip_scope_id)\n"
        "ORDER BY scope_id, after_seq, through_seq, pos\n"
        "LIMIT ?"
    ),
    purpose="A page of the rare scan for runs that other servers have queued. Only a scope's first run counts.",
    bound="limit",
    allowances=(Allowance("workspace", "the embedder pages through the whole queue by key"),),
    engine=None,
    parameters=(
        Parameter("skip_scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
EMBEDDING_QUEUE_LIST_IN_SCOPE = Query(
    name="EmbeddingQueueListInScope",
    method="embedding_queue_list_in_scope",
    file="queries/search_semantic.sql",
    line=31,
    kind="many",
    sql=(
        "SELECT * FROM search_embedding_queue WHERE scope_id = ? AND after_seq >= sqlc.arg(first)\n"
        "ORDER BY after_seq, through_seq, pos\n"
        "LIMIT ?"
    ),
    purpose="The next runs of a scope, above those that have been deleted.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("first", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
EMBEDDING_QUEUE_LEASE = Query(
    name="EmbeddingQueueLease",
    method="embedding_queue_lease",
    file="queries/search_semantic.sql",
    line=39,
    kind="execrows",
    sql=(
        "UPDATE search_embedding_queue SET lease_ends_at = sqlc.arg(ends_at)\n"
        "WHERE scope_id = ? AND after_seq = ? AND through_seq = ? AND pos = ?\n"
        "  AND lease_ends_at = sqlc.arg(seen)"
    ),
    purpose="Takes the lease. Of the servers that saw it free, only one changes the row.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ends_at", "int"),
        Parameter("scope_id", "str"),
        Parameter("after_seq", "int"),
        Parameter("through_seq", "int"),
        Parameter("pos", "int"),
        Parameter("seen", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
EMBEDDING_QUEUE_DELETE = Query(
    name="EmbeddingQueueDelete",
    method="embedding_queue_delete",
    file="queries/search_semantic.sql",
    line=46,
    kind="exec",
    sql=(
        "DELETE FROM search_embedding_queue\n"
        "WHERE scope_id = ? AND after_seq = ? AND through_seq = ? AND pos = ?"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("after_seq", "int"),
        Parameter("through_seq", "int"),
        Parameter("pos", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
EMBEDDING_SAVE = Query(
    name="EmbeddingSave",
    method="embedding_save",
    file="queries/search_semantic.sql",
    line=51,
    kind="batchexec",
    sql=(
        "INSERT INTO search_embeddings (scope_id, seq, model, body_digest, embedding) VALUES (?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  model = VALUES(model), body_digest = VALUES(body_digest), embedding = VALUES(embedding)"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.SearchEmbedding]"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
EMBEDDING_DELETE = Query(
    name="EmbeddingDelete",
    method="embedding_delete",
    file="queries/search_semantic.sql",
    line=57,
    kind="exec",
    sql=("DELETE FROM search_embeddings WHERE scope_id = ? AND seq IN (sqlc.slice(seqs))"),
    purpose="Deletes the embeddings of deleted messages.",
    bound="len(seqs)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("seqs", "Collection[int]"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
EMBEDDING_LIST = Query(
    name="EmbeddingList",
    method="embedding_list",
    file="queries/search_semantic.sql",
    line=62,
    kind="many",
    sql=(
        "SELECT * FROM search_embeddings FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN (sqlc.slice(places))"
    ),
    purpose="A search's shortlist, to be ranked by the server; or what need not be embedded again.",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Collection[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
VECTOR_SAVE = Query(
    name="VectorSave",
    method="vector_save",
    file="queries/search_semantic.sql",
    line=68,
    kind="batchexec",
    sql=(
        "INSERT INTO search_vectors (scope_id, seq, model, body_digest, embedding) VALUES (?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  model = VALUES(model), body_digest = VALUES(body_digest), embedding = VALUES(embedding)"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine="tidb",
    parameters=(Parameter("rows", "Sequence[_rows.SearchVector]"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
VECTOR_DELETE = Query(
    name="VectorDelete",
    method="vector_delete",
    file="queries/search_semantic.sql",
    line=75,
    kind="exec",
    sql=("DELETE FROM search_vectors WHERE scope_id = ? AND seq IN (sqlc.slice(seqs))"),
    purpose="Deletes the embeddings of deleted messages.",
    bound="len(seqs)",
    allowances=(),
    engine="tidb",
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("seqs", "Collection[int]"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
VECTOR_LIST = Query(
    name="VectorList",
    method="vector_list",
    file="queries/search_semantic.sql",
    line=81,
    kind="many",
    sql=(
        "SELECT * FROM search_vectors FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN (sqlc.slice(places))"
    ),
    purpose="What need not be embedded again.",
    bound="len(places)",
    allowances=(),
    engine="tidb",
    parameters=(Parameter("places", "Collection[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
VECTOR_LIST_DISTANCES = Query(
    name="VectorListDistances",
    method="vector_list_distances",
    file="queries/search_semantic.sql",
    line=88,
    kind="many",
    sql=(
        "SELECT scope_id, seq, body_digest, VEC_COSINE_DISTANCE(embedding, sqlc.arg(target)) AS distance\n"
        "FROM search_vectors FORCE INDEX (PRIMARY)\n"
        "WHERE (scope_id, seq) IN (sqlc.slice(places)) AND model = ?\n"
        "  AND VEC_DIMS(embedding) = sqlc.arg(dimension)"
    ),
    purpose="Measures a search's shortlist.",
    bound="len(places)",
    allowances=(),
    engine="tidb",
    parameters=(
        Parameter("target", "str"),
        Parameter("places", "Collection[tuple[str, int]]"),
        Parameter("model", "str"),
        Parameter("dimension", "int"),
    ),
    writes=False,
    has_text=True,
    may_conflict=False,
)
SKETCH_HEAD_INSERT = Query(
    name="SketchHeadInsert",
    method="sketch_head_insert",
    file="queries/search_sketches.sql",
    line=1,
    kind="exec",
    sql=(
        "INSERT INTO search_sketch_heads (home_id, blocks) VALUES (?, X'90')\n"
        "ON DUPLICATE KEY UPDATE home_id = home_id"
    ),
    purpose="Starts an empty index: 0x90 is MessagePack's empty list.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("home_id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SKETCH_HEAD_LOCK = Query(
    name="SketchHeadLock",
    method="sketch_head_lock",
    file="queries/search_sketches.sql",
    line=7,
    kind="one",
    sql=("SELECT blocks FROM search_sketch_heads WHERE home_id = ? FOR UPDATE"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("home_id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
SKETCH_HEAD_SAVE = Query(
    name="SketchHeadSave",
    method="sketch_head_save",
    file="queries/search_sketches.sql",
    line=11,
    kind="exec",
    sql=("UPDATE search_sketch_heads SET blocks = ? WHERE home_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("blocks", "bytes"),
        Parameter("home_id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=False,
)
SKETCH_HEAD_LIST = Query(
    name="SketchHeadList",
    method="sketch_head_list",
    file="queries/search_sketches.sql",
    line=16,
    kind="many",
    sql=(
        "SELECT * FROM search_sketch_heads FORCE INDEX (PRIMARY) WHERE home_id IN (sqlc.slice(home_ids))"
    ),
    purpose="",
    bound="len(home_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("home_ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SKETCH_BLOCK_LIST = Query(
    name="SketchBlockList",
    method="sketch_block_list",
    file="queries/search_sketches.sql",
    line=20,
    kind="many",
    sql=(
        "SELECT * FROM search_sketch_blocks FORCE INDEX (PRIMARY)\n"
        "WHERE (home_id, block) IN (sqlc.slice(places))"
    ),
    purpose="",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Collection[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SKETCH_BLOCK_SAVE = Query(
    name="SketchBlockSave",
    method="sketch_block_save",
    file="queries/search_sketches.sql",
    line=26,
    kind="batchexec",
    sql=(
        "INSERT INTO search_sketch_blocks (home_id, block, sketches) VALUES (?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE sketches = VALUES(sketches)"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.SearchSketchBlock]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
SKETCH_BLOCK_DELETE = Query(
    name="SketchBlockDelete",
    method="sketch_block_delete",
    file="queries/search_sketches.sql",
    line=32,
    kind="exec",
    sql=("DELETE FROM search_sketch_blocks WHERE home_id = ? AND block IN (sqlc.slice(blocks))"),
    purpose="Deletes blocks that have lost their last sketch.",
    bound="len(blocks)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("home_id", "str"),
        Parameter("blocks", "Collection[int]"),
    ),
    writes=True,
    has_text=False,
    may_conflict=False,
)
SKETCH_PLACE_LIST = Query(
    name="SketchPlaceList",
    method="sketch_place_list",
    file="queries/search_sketches.sql",
    line=38,
    kind="many",
    sql=(
        "SELECT * FROM search_sketch_places FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id = ? AND seq IN (sqlc.slice(seqs))"
    ),
    purpose="",
    bound="len(seqs)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("seqs", "Collection[int]"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SKETCH_PLACE_SAVE = Query(
    name="SketchPlaceSave",
    method="sketch_place_save",
    file="queries/search_sketches.sql",
    line=43,
    kind="batchexec",
    sql=(
        "INSERT INTO search_sketch_places (scope_id, seq, block, body_digest) VALUES (?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE block = VALUES(block), body_digest = VALUES(body_digest)"
    ),
    purpose="",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.SearchSketchPlace]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
SKETCH_PLACE_DELETE = Query(
    name="SketchPlaceDelete",
    method="sketch_place_delete",
    file="queries/search_sketches.sql",
    line=49,
    kind="exec",
    sql=("DELETE FROM search_sketch_places WHERE scope_id = ? AND seq IN (sqlc.slice(seqs))"),
    purpose="",
    bound="len(seqs)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("seqs", "Collection[int]"),
    ),
    writes=True,
    has_text=False,
    may_conflict=False,
)
SERVER_BEAT = Query(
    name="ServerBeat",
    method="server_beat",
    file="queries/servers.sql",
    line=1,
    kind="exec",
    sql=(
        "INSERT INTO servers (id, beat, hints_published, stopped, schema_version)\n"
        "VALUES (sqlc.arg(id), sqlc.arg(beat), sqlc.arg(hints_published), sqlc.arg(stopped), sqlc.arg(schema_version))\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  beat = sqlc.arg(beat),\n"
        "  hints_published = sqlc.arg(hints_published),\n"
        "  stopped = sqlc.arg(stopped)"
    ),
    purpose="The heartbeat: says that a process is alive, and how many hints it has published.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("beat", "int"),
        Parameter("hints_published", "int"),
        Parameter("stopped", "bool"),
        Parameter("schema_version", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SERVER_LIST = Query(
    name="ServerList",
    method="server_list",
    file="queries/servers.sql",
    line=11,
    kind="many",
    sql=("SELECT * FROM servers ORDER BY id LIMIT ?"),
    purpose="Every process that has run in about the last minute.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(Parameter("limit", "int"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SERVER_DELETE = Query(
    name="ServerDelete",
    method="server_delete",
    file="queries/servers.sql",
    line=16,
    kind="exec",
    sql=("DELETE FROM servers WHERE id = ? AND beat = ?"),
    purpose="Forgets a process, unless its heartbeat has moved since it was read.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("beat", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SESSION_CONFIGURE = Query(
    name="SessionConfigure",
    method="session_configure",
    file="queries/session.sql",
    line=3,
    kind="exec",
    sql=(
        "SET NAMES utf8mb4 COLLATE utf8mb4_0900_bin,\n"
        "    SESSION sql_mode = 'STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION',\n"
        "    SESSION transaction_isolation = 'READ-COMMITTED',\n"
        "    SESSION innodb_lock_wait_timeout = 3,\n"
        "    SESSION autocommit = 1"
    ),
    purpose="Make every connection behave alike, whatever the server's defaults. String literals are written for this character set and this sql_mode (backslash escapes on).",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SESSION_SERVER_VERSION = Query(
    name="SessionServerVersion",
    method="session_server_version",
    file="queries/session.sql",
    line=13,
    kind="one",
    sql=("SELECT VERSION() AS version"),
    purpose='The server\'s version, which contains "TiDB" on TiDB.',
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SESSION_PACKET_LIMIT = Query(
    name="SessionPacketLimit",
    method="session_packet_limit",
    file="queries/session.sql",
    line=18,
    kind="one",
    sql=("SELECT @@max_allowed_packet AS size"),
    purpose="The size at which the server refuses a packet, and drops the connection.",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
    has_text=False,
    may_conflict=False,
)
TRANSACTION_BEGIN = Query(
    name="TransactionBegin",
    method="transaction_begin",
    file="queries/session.sql",
    line=24,
    kind="exec",
    sql=("BEGIN /*T! PESSIMISTIC */"),
    purpose="Start a transaction. READ COMMITTED needs TiDB's pessimistic mode; MySQL skips the comment.",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
    has_text=False,
    may_conflict=False,
)
TRANSACTION_COMMIT = Query(
    name="TransactionCommit",
    method="transaction_commit",
    file="queries/session.sql",
    line=29,
    kind="exec",
    sql=("COMMIT"),
    purpose="Make the transaction's changes permanent.",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=True,
    has_text=False,
    may_conflict=False,
)
TRANSACTION_ROLLBACK = Query(
    name="TransactionRollback",
    method="transaction_rollback",
    file="queries/session.sql",
    line=34,
    kind="exec",
    sql=("ROLLBACK"),
    purpose="Undo the transaction and release its locks.",
    bound="0",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
    has_text=False,
    may_conflict=False,
)
USER_FIRST = Query(
    name="UserFirst",
    method="user_first",
    file="queries/sign_in.sql",
    line=1,
    kind="one",
    sql=("SELECT id FROM users ORDER BY id LIMIT 1"),
    purpose="Tells whether the server has any user yet.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PASSWORD_INSERT = Query(
    name="PasswordInsert",
    method="password_insert",
    file="queries/sign_in.sql",
    line=6,
    kind="execrows",
    sql=(
        "INSERT INTO passwords (user_id, login_id, login, password_hash) VALUES (?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE user_id = user_id"
    ),
    purpose="Changes no row if the login is taken.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("user_id", "str"),
        Parameter("login_id", "str"),
        Parameter("login", "str"),
        Parameter("password_hash", "str | None"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
PASSWORD_GET = Query(
    name="PasswordGet",
    method="password_get",
    file="queries/sign_in.sql",
    line=13,
    kind="one",
    sql=("SELECT * FROM passwords WHERE user_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("user_id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PASSWORD_GET_BY_LOGIN = Query(
    name="PasswordGetByLogin",
    method="password_get_by_login",
    file="queries/sign_in.sql",
    line=17,
    kind="one",
    sql=("SELECT * FROM passwords WHERE login_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("login_id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
PASSWORD_CLEAR = Query(
    name="PasswordClear",
    method="password_clear",
    file="queries/sign_in.sql",
    line=21,
    kind="execrows",
    sql=("UPDATE passwords SET password_hash = NULL WHERE user_id = ?"),
    purpose="Keeps the login for its user.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("user_id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
PASSWORD_DELETE = Query(
    name="PasswordDelete",
    method="password_delete",
    file="queries/sign_in.sql",
    line=26,
    kind="exec",
    sql=("DELETE FROM passwords WHERE user_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("user_id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SESSION_LIST = Query(
    name="SessionList",
    method="session_list",
    file="queries/sign_in.sql",
    line=30,
    kind="many",
    sql=(
        "SELECT * FROM auth_tokens FORCE INDEX (by_kind)\n"
        "WHERE owner_id = ? AND kind = 'session'\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="A user's sessions, of which there are few: signing in ends the surplus.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("owner_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SESSION_DELETE = Query(
    name="SessionDelete",
    method="session_delete",
    file="queries/sign_in.sql",
    line=38,
    kind="exec",
    sql=("DELETE FROM auth_tokens WHERE id IN (sqlc.slice(ids))"),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SIGN_IN_LINK_INSERT = Query(
    name="SignInLinkInsert",
    method="sign_in_link_insert",
    file="queries/sign_in.sql",
    line=42,
    kind="exec",
    sql=(
        "INSERT INTO sign_in_links (id, digest, user_id, token_id, expires_at) VALUES (?, ?, ?, ?, ?)"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("digest", "bytes"),
        Parameter("user_id", "str"),
        Parameter("token_id", "str | None"),
        Parameter("expires_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
SIGN_IN_LINK_GET = Query(
    name="SignInLinkGet",
    method="sign_in_link_get",
    file="queries/sign_in.sql",
    line=47,
    kind="one",
    sql=("SELECT * FROM sign_in_links WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SIGN_IN_LINK_LIST = Query(
    name="SignInLinkList",
    method="sign_in_link_list",
    file="queries/sign_in.sql",
    line=51,
    kind="many",
    sql=("SELECT * FROM sign_in_links FORCE INDEX (by_user) WHERE user_id = ? ORDER BY id LIMIT ?"),
    purpose="A user's links, of which there are few: a new one deletes the surplus.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("user_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SIGN_IN_LINK_DELETE = Query(
    name="SignInLinkDelete",
    method="sign_in_link_delete",
    file="queries/sign_in.sql",
    line=56,
    kind="execrows",
    sql=("DELETE FROM sign_in_links WHERE id IN (sqlc.slice(ids))"),
    purpose="Of two who use one link at once, the second changes no row.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
DOMAIN_JOIN_INSERT = Query(
    name="DomainJoinInsert",
    method="domain_join_insert",
    file="queries/sign_in.sql",
    line=61,
    kind="execrows",
    sql=(
        "INSERT INTO domain_joins (user_id, workspace_id) VALUES (?, ?)\n"
        "ON DUPLICATE KEY UPDATE user_id = user_id"
    ),
    purpose="Changes no row if the domain has let the user in before.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("user_id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
STREAM_APPEND = Query(
    name="StreamAppend",
    method="stream_append",
    file="queries/stream.sql",
    line=1,
    kind="batchexec",
    sql=(
        "INSERT INTO im_stream_events\n"
        "  (member_id, first_event_seq, last_event_seq, nonce, segments, created_at)\n"
        "VALUES (?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE member_id = member_id"
    ),
    purpose="Extends many members' streams. A row that another server wrote first is left as it is, and is missing from the count.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ImStreamEvent]"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
STREAM_LIST_AFTER = Query(
    name="StreamListAfter",
    method="stream_list_after",
    file="queries/stream.sql",
    line=10,
    kind="many",
    sql=(
        "SELECT * FROM im_stream_events\n"
        "WHERE (/*each:starts*/ member_id = ? AND first_event_seq > sqlc.arg(after) /*end*/)\n"
        "ORDER BY member_id, first_event_seq\n"
        "LIMIT ?"
    ),
    purpose="The rows that follow a position in each of some streams.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("starts", "Sequence[tuple[str, int]]"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
STREAM_LIST_IN_RANGES = Query(
    name="StreamListInRanges",
    method="stream_list_in_ranges",
    file="queries/stream.sql",
    line=18,
    kind="many",
    sql=(
        "SELECT * FROM im_stream_events\n"
        "WHERE (/*each:ranges*/ member_id = ? AND first_event_seq > sqlc.arg(after) AND first_event_seq <= sqlc.arg(through) /*end*/)"
    ),
    purpose="The rows that begin within some ranges of events: a page of replay, or each oldest row.",
    bound="sum(through - after for _, after, through in ranges)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ranges", "Sequence[tuple[str, int, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
STREAM_GET_ROW_AT = Query(
    name="StreamGetRowAt",
    method="stream_get_row_at",
    file="queries/stream.sql",
    line=24,
    kind="one",
    sql=(
        "SELECT * FROM im_stream_events\n"
        "WHERE member_id = ? AND first_event_seq <= sqlc.arg(event_seq)\n"
        "ORDER BY first_event_seq DESC\n"
        "LIMIT 1"
    ),
    purpose="The row that holds an event.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("event_seq", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
STREAM_DELETE_RANGE = Query(
    name="StreamDeleteRange",
    method="stream_delete_range",
    file="queries/stream.sql",
    line=32,
    kind="execrows",
    sql=(
        "DELETE FROM im_stream_events\n"
        "WHERE member_id = ? AND first_event_seq > sqlc.arg(after) AND first_event_seq <= sqlc.arg(through)\n"
        "ORDER BY first_event_seq\n"
        "LIMIT ?"
    ),
    purpose="Sweeps a stream's oldest rows.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("member_id", "str"),
        Parameter("after", "int"),
        Parameter("through", "int"),
        Parameter("limit", "int"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
HEAD_SAVE = Query(
    name="HeadSave",
    method="head_save",
    file="queries/stream.sql",
    line=40,
    kind="batchexec",
    sql=(
        "INSERT INTO workspace_event_cursors\n"
        "  (member_id, folded_event_seq, folded_nonce, member_revision, floor_event_seq, floor_nonce)\n"
        "VALUES (?, ?, ?, ?, 0, 0)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  folded_event_seq = VALUES(folded_event_seq),\n"
        "  folded_nonce = VALUES(folded_nonce),\n"
        "  member_revision = VALUES(member_revision)"
    ),
    purpose="Starts a new member's stream, or records compactions of locked ones.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.HeadSaveParams]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
HEAD_LIST = Query(
    name="HeadList",
    method="head_list",
    file="queries/stream.sql",
    line=51,
    kind="many",
    sql=(
        "SELECT h.member_id, h.folded_event_seq, h.folded_nonce, h.member_revision, h.floor_event_seq,\n"
        "       h.floor_nonce, m.revision AS latest_member_revision\n"
        "FROM workspace_event_cursors h\n"
        "JOIN workspace_members m ON m.id = h.member_id\n"
        "WHERE h.member_id IN (sqlc.slice(member_ids))"
    ),
    purpose="How far some streams are compacted and swept, and how often each member's role has changed.",
    bound="2 * len(member_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("member_ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
HEAD_LOCK = Query(
    name="HeadLock",
    method="head_lock",
    file="queries/stream.sql",
    line=61,
    kind="many",
    sql=(
        "SELECT * FROM workspace_event_cursors WHERE member_id IN (sqlc.slice(member_ids))\n"
        "FOR UPDATE NOWAIT"
    ),
    purpose="Orders compactions and sweeps of the same stream.",
    bound="len(member_ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("member_ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
HEAD_LIST_ALL = Query(
    name="HeadListAll",
    method="head_list_all",
    file="queries/stream.sql",
    line=67,
    kind="many",
    sql=(
        "SELECT * FROM workspace_event_cursors WHERE member_id > sqlc.arg(after_member_id)\n"
        "ORDER BY member_id\n"
        "LIMIT ?"
    ),
    purpose="The sweeper's next page.",
    bound="limit",
    allowances=(Allowance("workspace", "the sweeper pages through the whole table by key"),),
    engine=None,
    parameters=(
        Parameter("after_member_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
HEAD_SET_FLOOR = Query(
    name="HeadSetFloor",
    method="head_set_floor",
    file="queries/stream.sql",
    line=75,
    kind="exec",
    sql=(
        "UPDATE workspace_event_cursors SET floor_event_seq = ?, floor_nonce = ? WHERE member_id = ?"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("floor_event_seq", "int"),
        Parameter("floor_nonce", "int"),
        Parameter("member_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
POSITION_LIST = Query(
    name="PositionList",
    method="position_list",
    file="queries/stream.sql",
    line=79,
    kind="many",
    sql=("SELECT * FROM im_stream_positions\nWHERE (member_id, scope_id) IN (sqlc.slice(pairs))"),
    purpose="",
    bound="len(pairs)",
    allowances=(),
    engine=None,
    parameters=(Parameter("pairs", "Collection[tuple[str, str]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
POSITION_SAVE = Query(
    name="PositionSave",
    method="position_save",
    file="queries/stream.sql",
    line=85,
    kind="batchexec",
    sql=(
        "INSERT INTO im_stream_positions\n"
        "  (member_id, scope_id, epoch, is_open, seq, activity_seq, membership_revision, event_seq)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  epoch = VALUES(epoch),\n"
        "  is_open = VALUES(is_open),\n"
        "  seq = VALUES(seq),\n"
        "  activity_seq = VALUES(activity_seq),\n"
        "  membership_revision = VALUES(membership_revision),\n"
        "  event_seq = VALUES(event_seq)"
    ),
    purpose="Compacts stream rows into the frontier, under the lock of each stream's head.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ImStreamPosition]"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
SUMMARY_LIST = Query(
    name="SummaryList",
    method="summary_list",
    file="queries/summaries.sql",
    line=1,
    kind="many",
    sql=(
        "SELECT * FROM message_summaries FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN (sqlc.slice(places))"
    ),
    purpose="The counts on some long messages.",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Collection[tuple[str, int]]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SUMMARY_SAVE = Query(
    name="SummarySave",
    method="summary_save",
    file="queries/summaries.sql",
    line=7,
    kind="batchexec",
    sql=(
        "INSERT INTO message_summaries\n"
        "  (scope_id, seq, revision, edited_at, reactions, reaction_revision, reply_count, last_reply_at)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)\n"
        "ON DUPLICATE KEY UPDATE\n"
        "  revision = VALUES(revision),\n"
        "  edited_at = VALUES(edited_at),\n"
        "  reactions = VALUES(reactions),\n"
        "  reaction_revision = VALUES(reaction_revision),\n"
        "  reply_count = VALUES(reply_count),\n"
        "  last_reply_at = VALUES(last_reply_at)"
    ),
    purpose="Saves the reaction counts and thread summaries of long messages, without touching their rows.",
    bound="len(rows)",
    allowances=(),
    engine=None,
    parameters=(Parameter("rows", "Sequence[_rows.ScopeMessage]"),),
    writes=True,
    has_text=True,
    may_conflict=False,
)
SUMMARY_DELETE = Query(
    name="SummaryDelete",
    method="summary_delete",
    file="queries/summaries.sql",
    line=23,
    kind="exec",
    sql=("DELETE FROM message_summaries WHERE (scope_id, seq) IN (sqlc.slice(places))"),
    purpose="For messages that were deleted, or are no longer long.",
    bound="len(places)",
    allowances=(),
    engine=None,
    parameters=(Parameter("places", "Collection[tuple[str, int]]"),),
    writes=True,
    has_text=False,
    may_conflict=False,
)
SUMMARY_LIST_PLACES = Query(
    name="SummaryListPlaces",
    method="summary_list_places",
    file="queries/summaries.sql",
    line=30,
    kind="many",
    sql=(
        "SELECT scope_id, seq FROM message_summaries FORCE INDEX (PRIMARY)\n"
        "WHERE scope_id > sqlc.arg(after_scope_id)\n"
        "   OR (scope_id = sqlc.arg(after_scope_id) AND seq > sqlc.arg(after_seq))\n"
        "ORDER BY scope_id, seq\n"
        "LIMIT ?"
    ),
    purpose="A page of every summary, to copy them into their messages' rows.",
    bound="limit",
    allowances=(Allowance("workspace", "a backfill pages through the whole table by key"),),
    engine=None,
    parameters=(
        Parameter("after_scope_id", "str"),
        Parameter("after_seq", "int"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
SECRET_REPLACE = Query(
    name="SecretReplace",
    method="secret_replace",
    file="queries/transfer.sql",
    line=3,
    kind="exec",
    sql=(
        "INSERT INTO server_secrets (name, secret) VALUES (?, LOWER(HEX(RANDOM_BYTES(32))))\n"
        "ON DUPLICATE KEY UPDATE secret = VALUES(secret)"
    ),
    purpose="A new name for the database's history makes every cursor from the old one invalid.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("name", "str"),),
    writes=True,
    has_text=True,
    may_conflict=True,
)
WEBHOOK_INSERT = Query(
    name="WebhookInsert",
    method="webhook_insert",
    file="queries/webhooks.sql",
    line=1,
    kind="exec",
    sql=(
        "INSERT INTO incoming_webhooks (id, workspace_id, scope_id, digest, created_by, created_at)\n"
        "VALUES (?, ?, ?, ?, ?, ?)"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
        Parameter("scope_id", "str"),
        Parameter("digest", "bytes"),
        Parameter("created_by", "str"),
        Parameter("created_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
WEBHOOK_GET = Query(
    name="WebhookGet",
    method="webhook_get",
    file="queries/webhooks.sql",
    line=7,
    kind="one",
    sql=("SELECT * FROM incoming_webhooks WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
WEBHOOK_LIST_OF_SCOPE = Query(
    name="WebhookListOfScope",
    method="webhook_list_of_scope",
    file="queries/webhooks.sql",
    line=11,
    kind="many",
    sql=(
        "SELECT * FROM incoming_webhooks FORCE INDEX (by_scope) WHERE scope_id = ? ORDER BY id LIMIT ?"
    ),
    purpose="",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("scope_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
WEBHOOK_DELETE = Query(
    name="WebhookDelete",
    method="webhook_delete",
    file="queries/webhooks.sql",
    line=15,
    kind="execrows",
    sql=("DELETE FROM incoming_webhooks WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
ENDPOINT_INSERT = Query(
    name="EndpointInsert",
    method="endpoint_insert",
    file="queries/webhooks_endpoints.sql",
    line=1,
    kind="exec",
    sql=(
        "INSERT INTO machine_endpoints\n"
        "  (machine_id, workspace_id, url, key_id, daemon_version, created_at, failures, retry_at, last_error)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("machine_id", "str"),
        Parameter("workspace_id", "str"),
        Parameter("url", "str"),
        Parameter("key_id", "str"),
        Parameter("daemon_version", "str"),
        Parameter("created_at", "int"),
        Parameter("failures", "int"),
        Parameter("retry_at", "int"),
        Parameter("last_error", "str | None"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
ENDPOINT_GET = Query(
    name="EndpointGet",
    method="endpoint_get",
    file="queries/webhooks_endpoints.sql",
    line=8,
    kind="one",
    sql=("SELECT * FROM machine_endpoints WHERE machine_id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("machine_id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
ENDPOINT_LIST = Query(
    name="EndpointList",
    method="endpoint_list",
    file="queries/webhooks_endpoints.sql",
    line=12,
    kind="many",
    sql=(
        "SELECT machine_id, workspace_id, key_id, retry_at FROM machine_endpoints\n"
        "WHERE machine_id > sqlc.arg(after_machine_id)\n"
        "ORDER BY machine_id\n"
        "LIMIT ?"
    ),
    purpose="A page of all endpoints, to find those that no server is feeding.",
    bound="limit",
    allowances=(Allowance("workspace", "a background step goes through the whole table by key"),),
    engine=None,
    parameters=(
        Parameter("after_machine_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
ENDPOINT_SAVE_HEALTH = Query(
    name="EndpointSaveHealth",
    method="endpoint_save_health",
    file="queries/webhooks_endpoints.sql",
    line=21,
    kind="exec",
    sql=(
        "UPDATE machine_endpoints SET failures = ?, retry_at = ?, last_error = ?\n"
        "WHERE machine_id = ? AND key_id = ?"
    ),
    purpose="Changes nothing if the endpoint has been replaced.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("failures", "int"),
        Parameter("retry_at", "int"),
        Parameter("last_error", "str | None"),
        Parameter("machine_id", "str"),
        Parameter("key_id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
ENDPOINT_DELETE = Query(
    name="EndpointDelete",
    method="endpoint_delete",
    file="queries/webhooks_endpoints.sql",
    line=28,
    kind="execrows",
    sql=("DELETE FROM machine_endpoints WHERE machine_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("machine_id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
WORKSPACE_INSERT = Query(
    name="WorkspaceInsert",
    method="workspace_insert",
    file="queries/workspaces.sql",
    line=1,
    kind="exec",
    sql=("INSERT INTO workspaces (id, name, owner_count, created_at) VALUES (?, ?, 1, ?)"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("name", "str"),
        Parameter("created_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
WORKSPACE_LIST = Query(
    name="WorkspaceList",
    method="workspace_list",
    file="queries/workspaces.sql",
    line=5,
    kind="many",
    sql=("SELECT * FROM workspaces WHERE id IN (sqlc.slice(ids))"),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(Parameter("ids", "Collection[str]"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
WORKSPACE_LOCK_OWNERS = Query(
    name="WorkspaceLockOwners",
    method="workspace_lock_owners",
    file="queries/workspaces.sql",
    line=9,
    kind="one",
    sql=("SELECT owner_count FROM workspaces WHERE id = ? FOR UPDATE"),
    purpose="Serialises changes of role, so that the last owner stays. No message or activity takes this lock.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=True,
)
WORKSPACE_SET_OWNERS = Query(
    name="WorkspaceSetOwners",
    method="workspace_set_owners",
    file="queries/workspaces.sql",
    line=14,
    kind="exec",
    sql=("UPDATE workspaces SET owner_count = ? WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("owner_count", "int"),
        Parameter("id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
WORKSPACE_RENAME = Query(
    name="WorkspaceRename",
    method="workspace_rename",
    file="queries/workspaces.sql",
    line=18,
    kind="execrows",
    sql=("UPDATE workspaces SET name = ? WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("name", "str"),
        Parameter("id", "str"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
WORKSPACE_DELETE = Query(
    name="WorkspaceDelete",
    method="workspace_delete",
    file="queries/workspaces.sql",
    line=22,
    kind="execrows",
    sql=("DELETE FROM workspaces WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=True,
    has_text=False,
    may_conflict=True,
)
MEMBER_INSERT = Query(
    name="MemberInsert",
    method="member_insert",
    file="queries/workspaces.sql",
    line=26,
    kind="execrows",
    sql=(
        "INSERT INTO workspace_members\n"
        "  (id, workspace_id, user_id, kind, machine_id, name, role, state, revision, created_at)\n"
        "VALUES (?, ?, ?, ?, ?, ?, ?, 'active', 1, ?)\n"
        "ON DUPLICATE KEY UPDATE id = id"
    ),
    purpose="Changes no row if the user is a member already.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
        Parameter("user_id", "str | None"),
        Parameter("kind", "Literal['human', 'agent', 'service']"),
        Parameter("machine_id", "str | None"),
        Parameter("name", "str"),
        Parameter("role", "Literal['owner', 'admin', 'member', 'guest']"),
        Parameter("created_at", "int"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
MEMBER_GET = Query(
    name="MemberGet",
    method="member_get",
    file="queries/workspaces.sql",
    line=35,
    kind="one",
    sql=("SELECT * FROM workspace_members WHERE id = ? AND workspace_id = ?"),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_GET_BY_USER = Query(
    name="MemberGetByUser",
    method="member_get_by_user",
    file="queries/workspaces.sql",
    line=39,
    kind="one",
    sql=("SELECT * FROM workspace_members WHERE user_id = ? AND workspace_id = ?"),
    purpose="Checks that a request's user is a member of its workspace.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("user_id", "str | None"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_LIST = Query(
    name="MemberList",
    method="member_list",
    file="queries/workspaces.sql",
    line=44,
    kind="many",
    sql=(
        "SELECT * FROM workspace_members FORCE INDEX (PRIMARY)\n"
        "WHERE id IN (sqlc.slice(ids)) AND workspace_id = ?"
    ),
    purpose="",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_id", "str"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_GET_WORKSPACE = Query(
    name="MemberGetWorkspace",
    method="member_get_workspace",
    file="queries/workspaces.sql",
    line=49,
    kind="one",
    sql=("SELECT workspace_id FROM workspace_members WHERE id = ?"),
    purpose="",
    bound="1",
    allowances=(Allowance("workspace", "the id is that of the caller's own token"),),
    engine=None,
    parameters=(Parameter("id", "str"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_LIST_BY_USER = Query(
    name="MemberListByUser",
    method="member_list_by_user",
    file="queries/workspaces.sql",
    line=54,
    kind="many",
    sql=(
        "SELECT * FROM workspace_members FORCE INDEX (by_user)\n"
        "WHERE user_id = ? AND workspace_id > sqlc.arg(after_workspace_id)\n"
        "ORDER BY workspace_id\n"
        "LIMIT ?"
    ),
    purpose="A page of the workspaces that a user belongs to.",
    bound="limit",
    allowances=(Allowance("workspace", "it lists one user's own memberships, wherever they are"),),
    engine=None,
    parameters=(
        Parameter("user_id", "str | None"),
        Parameter("after_workspace_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_LIST_ACTIVE = Query(
    name="MemberListActive",
    method="member_list_active",
    file="queries/workspaces.sql",
    line=63,
    kind="many",
    sql=(
        "SELECT * FROM workspace_members FORCE INDEX (by_state)\n"
        "WHERE state = 'active' AND workspace_id = ? AND id > sqlc.arg(after_id)\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="A page of a workspace's members.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("workspace_id", "str"),
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_LIST_IDS = Query(
    name="MemberListIds",
    method="member_list_ids",
    file="queries/workspaces.sql",
    line=71,
    kind="many",
    sql=(
        "SELECT id FROM workspace_members FORCE INDEX (by_state)\n"
        "WHERE state = ? AND workspace_id = ? AND id > sqlc.arg(after_id)\n"
        "ORDER BY id\n"
        "LIMIT ?"
    ),
    purpose="A long page of the members in one state. It reads only the index: with the rows, TiDB reads far past the page.",
    bound="limit",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("state", "Literal['active', 'leaving', 'removed']"),
        Parameter("workspace_id", "str"),
        Parameter("after_id", "str"),
        Parameter("limit", "int"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_LIST_LEAVING = Query(
    name="MemberListLeaving",
    method="member_list_leaving",
    file="queries/workspaces.sql",
    line=80,
    kind="many",
    sql=(
        "SELECT * FROM workspace_members FORCE INDEX (by_state)\n"
        "WHERE state = 'leaving'\n"
        "ORDER BY workspace_id, id\n"
        "LIMIT ?"
    ),
    purpose="Removals that still have scopes to leave.",
    bound="limit",
    allowances=(
        Allowance("workspace", "the sweeper finishes interrupted removals in every workspace"),
    ),
    engine=None,
    parameters=(Parameter("limit", "int"),),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_LIST_GONE = Query(
    name="MemberListGone",
    method="member_list_gone",
    file="queries/workspaces.sql",
    line=89,
    kind="many",
    sql=(
        "SELECT id FROM workspace_members FORCE INDEX (PRIMARY)\n"
        "WHERE id IN (sqlc.slice(ids)) AND workspace_id IN (sqlc.slice(workspace_ids)) AND state <> 'active'"
    ),
    purpose="Which of these members have been removed.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_ids", "Collection[str]"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_COUNT_STILL_ACTIVE = Query(
    name="MemberCountStillActive",
    method="member_count_still_active",
    file="queries/workspaces.sql",
    line=95,
    kind="one",
    sql=(
        "SELECT COUNT(*) AS found FROM workspace_members FORCE INDEX (PRIMARY)\n"
        "WHERE id IN (sqlc.slice(ids)) AND workspace_id IN (sqlc.slice(workspace_ids)) AND state = 'active'"
    ),
    purpose="Tells in one row whether any open socket's member has been removed, or erased with its workspace.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_ids", "Collection[str]"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_LIST_STILL_ACTIVE = Query(
    name="MemberListStillActive",
    method="member_list_still_active",
    file="queries/workspaces.sql",
    line=101,
    kind="many",
    sql=(
        "SELECT id FROM workspace_members FORCE INDEX (PRIMARY)\n"
        "WHERE id IN (sqlc.slice(ids)) AND workspace_id IN (sqlc.slice(workspace_ids)) AND state = 'active'"
    ),
    purpose="Tells which of them have not.",
    bound="len(ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("ids", "Collection[str]"),
        Parameter("workspace_ids", "Collection[str]"),
    ),
    writes=False,
    has_text=False,
    may_conflict=False,
)
MEMBER_RENAME = Query(
    name="MemberRename",
    method="member_rename",
    file="queries/workspaces.sql",
    line=107,
    kind="exec",
    sql=(
        "UPDATE workspace_members SET name = ?\n"
        "WHERE user_id = ? AND workspace_id IN (sqlc.slice(workspace_ids))"
    ),
    purpose="Gives a user's members their new name.",
    bound="len(workspace_ids)",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("name", "str"),
        Parameter("user_id", "str | None"),
        Parameter("workspace_ids", "Collection[str]"),
    ),
    writes=True,
    has_text=True,
    may_conflict=True,
)
MEMBER_SET_ROLE = Query(
    name="MemberSetRole",
    method="member_set_role",
    file="queries/workspaces.sql",
    line=113,
    kind="exec",
    sql=(
        "UPDATE workspace_members SET role = ?, revision = revision + 1\n"
        "WHERE id = ? AND workspace_id = ?"
    ),
    purpose="",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("role", "Literal['owner', 'admin', 'member', 'guest']"),
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
MEMBER_SET_GONE = Query(
    name="MemberSetGone",
    method="member_set_gone",
    file="queries/workspaces.sql",
    line=118,
    kind="exec",
    sql=(
        "UPDATE workspace_members SET state = ?, user_id = NULL WHERE id = ? AND workspace_id = ?"
    ),
    purpose="Revokes a member's access, and frees the user to be added again.",
    bound="1",
    allowances=(),
    engine=None,
    parameters=(
        Parameter("state", "Literal['active', 'leaving', 'removed']"),
        Parameter("id", "str"),
        Parameter("workspace_id", "str"),
    ),
    writes=True,
    has_text=False,
    may_conflict=True,
)
QUERIES: dict[str, Query] = {
    "ActivityInsert": ACTIVITY_INSERT,
    "ActivityListInRanges": ACTIVITY_LIST_IN_RANGES,
    "ActivityGetSeqAt": ACTIVITY_GET_SEQ_AT,
    "MachineInsert": MACHINE_INSERT,
    "MachineGet": MACHINE_GET,
    "MachineLock": MACHINE_LOCK,
    "MachineList": MACHINE_LIST,
    "MachineListByIds": MACHINE_LIST_BY_IDS,
    "MachineSetVersion": MACHINE_SET_VERSION,
    "MachineDelete": MACHINE_DELETE,
    "DaemonClaim": DAEMON_CLAIM,
    "DaemonRenew": DAEMON_RENEW,
    "DaemonList": DAEMON_LIST,
    "DaemonDelete": DAEMON_DELETE,
    "AccountLock": ACCOUNT_LOCK,
    "AgentSave": AGENT_SAVE,
    "AgentList": AGENT_LIST,
    "AgentLock": AGENT_LOCK,
    "AgentListOfMachine": AGENT_LIST_OF_MACHINE,
    "AgentDelete": AGENT_DELETE,
    "ScopeAgentList": SCOPE_AGENT_LIST,
    "ScopeAgentSave": SCOPE_AGENT_SAVE,
    "ScopeAgentDelete": SCOPE_AGENT_DELETE,
    "ActivityListBySeq": ACTIVITY_LIST_BY_SEQ,
    "OutboxInsert": OUTBOX_INSERT,
    "OutboxListOldest": OUTBOX_LIST_OLDEST,
    "OutboxList": OUTBOX_LIST,
    "OutboxMarkSent": OUTBOX_MARK_SENT,
    "OutboxCountAttempt": OUTBOX_COUNT_ATTEMPT,
    "OutboxDelete": OUTBOX_DELETE,
    "OutboxGetNextMachine": OUTBOX_GET_NEXT_MACHINE,
    "OutboxListNewestTimes": OUTBOX_LIST_NEWEST_TIMES,
    "OutboxDeleteBetween": OUTBOX_DELETE_BETWEEN,
    "AuditInsert": AUDIT_INSERT,
    "AuditListByWorkspace": AUDIT_LIST_BY_WORKSPACE,
    "AuditListByUser": AUDIT_LIST_BY_USER,
    "AuditListByActor": AUDIT_LIST_BY_ACTOR,
    "CreationInsert": CREATION_INSERT,
    "CreationRename": CREATION_RENAME,
    "CreationDelete": CREATION_DELETE,
    "CreationList": CREATION_LIST,
    "CreationListByCreator": CREATION_LIST_BY_CREATOR,
    "AuthoredListScopes": AUTHORED_LIST_SCOPES,
    "AuthoredListInRanges": AUTHORED_LIST_IN_RANGES,
    "BackfillGet": BACKFILL_GET,
    "BackfillInsertIfAbsent": BACKFILL_INSERT_IF_ABSENT,
    "BackfillSave": BACKFILL_SAVE,
    "BackfillRestart": BACKFILL_RESTART,
    "ChannelNameLock": CHANNEL_NAME_LOCK,
    "ChannelNameSave": CHANNEL_NAME_SAVE,
    "ChannelNameListScopes": CHANNEL_NAME_LIST_SCOPES,
    "ChannelNameDelete": CHANNEL_NAME_DELETE,
    "ScopeListNames": SCOPE_LIST_NAMES,
    "CheckpointGet": CHECKPOINT_GET,
    "CheckpointSave": CHECKPOINT_SAVE,
    "CheckpointList": CHECKPOINT_LIST,
    "CheckpointDelete": CHECKPOINT_DELETE,
    "SyncCursorSave": SYNC_CURSOR_SAVE,
    "SyncCursorList": SYNC_CURSOR_LIST,
    "SyncCursorDelete": SYNC_CURSOR_DELETE,
    "ConversationSave": CONVERSATION_SAVE,
    "ConversationDelete": CONVERSATION_DELETE,
    "ConversationListBefore": CONVERSATION_LIST_BEFORE,
    "DiagnosisGetMarker": DIAGNOSIS_GET_MARKER,
    "DiagnosisListNewestStreamRows": DIAGNOSIS_LIST_NEWEST_STREAM_ROWS,
    "DiagnosisListCheckpoints": DIAGNOSIS_LIST_CHECKPOINTS,
    "DiagnosisGetUnreadMessage": DIAGNOSIS_GET_UNREAD_MESSAGE,
    "DiagnosisGetUnreadReaction": DIAGNOSIS_GET_UNREAD_REACTION,
    "DraftList": DRAFT_LIST,
    "DraftSave": DRAFT_SAVE,
    "DraftDelete": DRAFT_DELETE,
    "DraftListTimes": DRAFT_LIST_TIMES,
    "PieceInsert": PIECE_INSERT,
    "PieceList": PIECE_LIST,
    "PieceDelete": PIECE_DELETE,
    "ScopeListThreads": SCOPE_LIST_THREADS,
    "ScopeListInWorkspace": SCOPE_LIST_IN_WORKSPACE,
    "ScopeListSizes": SCOPE_LIST_SIZES,
    "FileListInScopes": FILE_LIST_IN_SCOPES,
    "ChannelNameListOfScopes": CHANNEL_NAME_LIST_OF_SCOPES,
    "ClientRequestDelete": CLIENT_REQUEST_DELETE,
    "DefaultChannelsRemove": DEFAULT_CHANNELS_REMOVE,
    "InvitationRemoveChannel": INVITATION_REMOVE_CHANNEL,
    "AuditListByIds": AUDIT_LIST_BY_IDS,
    "AuditReplaceDetails": AUDIT_REPLACE_DETAILS,
    "MemberEraseAuthor": MEMBER_ERASE_AUTHOR,
    "EraseSearchQueue": ERASE_SEARCH_QUEUE,
    "EraseSearchHeads": ERASE_SEARCH_HEADS,
    "EraseSearchBlocks": ERASE_SEARCH_BLOCKS,
    "EraseSearchShelves": ERASE_SEARCH_SHELVES,
    "EraseScrubQueue": ERASE_SCRUB_QUEUE,
    "EraseEmbeddingQueue": ERASE_EMBEDDING_QUEUE,
    "EraseSketchHeads": ERASE_SKETCH_HEADS,
    "EraseSketchBlocks": ERASE_SKETCH_BLOCKS,
    "EraseMessages": ERASE_MESSAGES,
    "EraseSummaries": ERASE_SUMMARIES,
    "EraseDrafts": ERASE_DRAFTS,
    "ErasePieces": ERASE_PIECES,
    "EraseReactions": ERASE_REACTIONS,
    "EraseMentions": ERASE_MENTIONS,
    "EraseSketchPlaces": ERASE_SKETCH_PLACES,
    "EraseEmbeddings": ERASE_EMBEDDINGS,
    "EraseVectors": ERASE_VECTORS,
    "UserDelete": USER_DELETE,
    "DomainJoinDeleteOfUser": DOMAIN_JOIN_DELETE_OF_USER,
    "MemberSetName": MEMBER_SET_NAME,
    "MemberRaiseRevisions": MEMBER_RAISE_REVISIONS,
    "CreationDisown": CREATION_DISOWN,
    "MessageListTraces": MESSAGE_LIST_TRACES,
    "MentionListOfMessages": MENTION_LIST_OF_MESSAGES,
    "MentionDelete": MENTION_DELETE,
    "ReactionListAfter": REACTION_LIST_AFTER,
    "ActivityListAfter": ACTIVITY_LIST_AFTER,
    "ActivityBlankReactions": ACTIVITY_BLANK_REACTIONS,
    "ScrubQueueListOfScopes": SCRUB_QUEUE_LIST_OF_SCOPES,
    "PurgeListOfScopes": PURGE_LIST_OF_SCOPES,
    "MemberRemoveMany": MEMBER_REMOVE_MANY,
    "TokenListByOwners": TOKEN_LIST_BY_OWNERS,
    "CreationListInWorkspace": CREATION_LIST_IN_WORKSPACE,
    "DomainJoinListInWorkspace": DOMAIN_JOIN_LIST_IN_WORKSPACE,
    "WebhookListInScopes": WEBHOOK_LIST_IN_SCOPES,
    "EraseEndpoints": ERASE_ENDPOINTS,
    "EraseDaemons": ERASE_DAEMONS,
    "EraseMachineAgents": ERASE_MACHINE_AGENTS,
    "EraseOutboxes": ERASE_OUTBOXES,
    "EraseMachines": ERASE_MACHINES,
    "EraseMemberships": ERASE_MEMBERSHIPS,
    "EraseNotificationSettings": ERASE_NOTIFICATION_SETTINGS,
    "EraseMarkers": ERASE_MARKERS,
    "ErasePendingJoins": ERASE_PENDING_JOINS,
    "EraseStreamHeads": ERASE_STREAM_HEADS,
    "EraseStreamRows": ERASE_STREAM_ROWS,
    "EraseStreamPositions": ERASE_STREAM_POSITIONS,
    "EraseConversations": ERASE_CONVERSATIONS,
    "EraseCheckpoints": ERASE_CHECKPOINTS,
    "EraseSyncCursors": ERASE_SYNC_CURSORS,
    "EraseMembers": ERASE_MEMBERS,
    "EraseActivities": ERASE_ACTIVITIES,
    "EraseScopeAgents": ERASE_SCOPE_AGENTS,
    "EraseWebhooks": ERASE_WEBHOOKS,
    "ErasureDelete": ERASURE_DELETE,
    "EraseImport": ERASE_IMPORT,
    "EraseImportedPeople": ERASE_IMPORTED_PEOPLE,
    "EraseRetentionPolicies": ERASE_RETENTION_POLICIES,
    "EraseScopes": ERASE_SCOPES,
    "EraseInvitations": ERASE_INVITATIONS,
    "EraseCreations": ERASE_CREATIONS,
    "EraseAuditEntries": ERASE_AUDIT_ENTRIES,
    "EraseDomainJoins": ERASE_DOMAIN_JOINS,
    "EraseDefaultChannels": ERASE_DEFAULT_CHANNELS,
    "ErasureInsert": ERASURE_INSERT,
    "ErasureGet": ERASURE_GET,
    "ErasureList": ERASURE_LIST,
    "ErasureListUnfinished": ERASURE_LIST_UNFINISHED,
    "ErasureSave": ERASURE_SAVE,
    "ErasureDeleteFinished": ERASURE_DELETE_FINISHED,
    "ExportListReactions": EXPORT_LIST_REACTIONS,
    "ExportGetAuditEntry": EXPORT_GET_AUDIT_ENTRY,
    "FileStoreBind": FILE_STORE_BIND,
    "FileStoreRebind": FILE_STORE_REBIND,
    "FileInsert": FILE_INSERT,
    "FileList": FILE_LIST,
    "FileSave": FILE_SAVE,
    "MessageListUndeleted": MESSAGE_LIST_UNDELETED,
    "FileListPending": FILE_LIST_PENDING,
    "FileListAll": FILE_LIST_ALL,
    "FileMarkDeleted": FILE_MARK_DELETED,
    "FileDelete": FILE_DELETE,
    "FileDiscard": FILE_DISCARD,
    "FileFreeingPause": FILE_FREEING_PAUSE,
    "FileFreeingIsAllowed": FILE_FREEING_IS_ALLOWED,
    "WitnessListScopes": WITNESS_LIST_SCOPES,
    "WitnessListMemberships": WITNESS_LIST_MEMBERSHIPS,
    "WitnessListStreamRows": WITNESS_LIST_STREAM_ROWS,
    "WitnessListErased": WITNESS_LIST_ERASED,
    "HistoryReplace": HISTORY_REPLACE,
    "StreamDeleteStranded": STREAM_DELETE_STRANDED,
    "SecretInsertIfAbsent": SECRET_INSERT_IF_ABSENT,
    "SecretGet": SECRET_GET,
    "UserInsert": USER_INSERT,
    "UserGet": USER_GET,
    "UserLock": USER_LOCK,
    "UserList": USER_LIST,
    "UserListAll": USER_LIST_ALL,
    "UserListInactive": USER_LIST_INACTIVE,
    "UserSave": USER_SAVE,
    "TokenInsert": TOKEN_INSERT,
    "TokenAuthenticate": TOKEN_AUTHENTICATE,
    "TokenGet": TOKEN_GET,
    "TokenListByOwner": TOKEN_LIST_BY_OWNER,
    "TokenCountExisting": TOKEN_COUNT_EXISTING,
    "TokenListExisting": TOKEN_LIST_EXISTING,
    "TokenListExpired": TOKEN_LIST_EXPIRED,
    "TokenOwnerMachine": TOKEN_OWNER_MACHINE,
    "TokenOwnerMember": TOKEN_OWNER_MEMBER,
    "TokenDeleteMany": TOKEN_DELETE_MANY,
    "TokenDelete": TOKEN_DELETE,
    "ImportInsert": IMPORT_INSERT,
    "ImportGetBySource": IMPORT_GET_BY_SOURCE,
    "ImportListFinished": IMPORT_LIST_FINISHED,
    "ImportLock": IMPORT_LOCK,
    "ImportAdvance": IMPORT_ADVANCE,
    "ImportedMemberInsert": IMPORTED_MEMBER_INSERT,
    "ImportedMemberClaim": IMPORTED_MEMBER_CLAIM,
    "ImportedPersonInsert": IMPORTED_PERSON_INSERT,
    "ImportedPersonList": IMPORTED_PERSON_LIST,
    "ImportedPersonListByEmail": IMPORTED_PERSON_LIST_BY_EMAIL,
    "ImportedPersonDelete": IMPORTED_PERSON_DELETE,
    "InvitationInsert": INVITATION_INSERT,
    "InvitationGet": INVITATION_GET,
    "InvitationLock": INVITATION_LOCK,
    "InvitationList": INVITATION_LIST,
    "InvitationListExpired": INVITATION_LIST_EXPIRED,
    "InvitationCountUse": INVITATION_COUNT_USE,
    "InvitationDelete": INVITATION_DELETE,
    "DefaultChannelsGet": DEFAULT_CHANNELS_GET,
    "DefaultChannelsSave": DEFAULT_CHANNELS_SAVE,
    "PendingJoinInsert": PENDING_JOIN_INSERT,
    "PendingJoinList": PENDING_JOIN_LIST,
    "PendingJoinListAll": PENDING_JOIN_LIST_ALL,
    "PendingJoinDelete": PENDING_JOIN_DELETE,
    "MarkerSave": MARKER_SAVE,
    "MarkerListWindow": MARKER_LIST_WINDOW,
    "MarkerListAll": MARKER_LIST_ALL,
    "MarkerDelete": MARKER_DELETE,
    "MembershipList": MEMBERSHIP_LIST,
    "MembershipLock": MEMBERSHIP_LOCK,
    "MembershipSave": MEMBERSHIP_SAVE,
    "MembershipListScopes": MEMBERSHIP_LIST_SCOPES,
    "MembershipListBehind": MEMBERSHIP_LIST_BEHIND,
    "MembershipListMembers": MEMBERSHIP_LIST_MEMBERS,
    "MembershipListRosters": MEMBERSHIP_LIST_ROSTERS,
    "NotificationSave": NOTIFICATION_SAVE,
    "MentionSave": MENTION_SAVE,
    "MentionList": MENTION_LIST,
    "MentionListBefore": MENTION_LIST_BEFORE,
    "MentionListNewest": MENTION_LIST_NEWEST,
    "MentionListNewestAdded": MENTION_LIST_NEWEST_ADDED,
    "MentionMarkSave": MENTION_MARK_SAVE,
    "MentionChannelMarksSave": MENTION_CHANNEL_MARKS_SAVE,
    "MentionListCandidates": MENTION_LIST_CANDIDATES,
    "MessageInsert": MESSAGE_INSERT,
    "MessageListStored": MESSAGE_LIST_STORED,
    "MessageListByIds": MESSAGE_LIST_BY_IDS,
    "MessageListInRanges": MESSAGE_LIST_IN_RANGES,
    "MessageListShortInRanges": MESSAGE_LIST_SHORT_IN_RANGES,
    "MessageListSizesInRanges": MESSAGE_LIST_SIZES_IN_RANGES,
    "MessageSave": MESSAGE_SAVE,
    "MessageSaveSummaries": MESSAGE_SAVE_SUMMARIES,
    "MessageListLinks": MESSAGE_LIST_LINKS,
    "MessageShortenLinks": MESSAGE_SHORTEN_LINKS,
    "MigrationCreateDatabase": MIGRATION_CREATE_DATABASE,
    "MigrationLock": MIGRATION_LOCK,
    "MigrationListRequired": MIGRATION_LIST_REQUIRED,
    "MigrationRequire": MIGRATION_REQUIRE,
    "MigrationListApplied": MIGRATION_LIST_APPLIED,
    "MigrationRecord": MIGRATION_RECORD,
    "StrayPictureInsert": STRAY_PICTURE_INSERT,
    "StrayPictureList": STRAY_PICTURE_LIST,
    "StrayPictureDelete": STRAY_PICTURE_DELETE,
    "MessageListTimes": MESSAGE_LIST_TIMES,
    "ActivityListTimes": ACTIVITY_LIST_TIMES,
    "PurgeStart": PURGE_START,
    "PurgeList": PURGE_LIST,
    "PurgeFinish": PURGE_FINISH,
    "PurgeListMessages": PURGE_LIST_MESSAGES,
    "MessageListKept": MESSAGE_LIST_KEPT,
    "PurgeMessages": PURGE_MESSAGES,
    "PurgeActivities": PURGE_ACTIVITIES,
    "PurgeListMentions": PURGE_LIST_MENTIONS,
    "PurgeMentions": PURGE_MENTIONS,
    "PurgeListReactions": PURGE_LIST_REACTIONS,
    "PurgeReactions": PURGE_REACTIONS,
    "PurgeListSketches": PURGE_LIST_SKETCHES,
    "PurgeEmbeddings": PURGE_EMBEDDINGS,
    "PurgeVectors": PURGE_VECTORS,
    "PurgeSearchBlocks": PURGE_SEARCH_BLOCKS,
    "OutboxListAfter": OUTBOX_LIST_AFTER,
    "PushSave": PUSH_SAVE,
    "PushGetAny": PUSH_GET_ANY,
    "PushListOfUsers": PUSH_LIST_OF_USERS,
    "PushList": PUSH_LIST,
    "PushListTokens": PUSH_LIST_TOKENS,
    "PushListUsers": PUSH_LIST_USERS,
    "PushDelete": PUSH_DELETE,
    "ReactionInsert": REACTION_INSERT,
    "ReactionListOwn": REACTION_LIST_OWN,
    "ReactionDelete": REACTION_DELETE,
    "ReactionDeleteOfMessage": REACTION_DELETE_OF_MESSAGE,
    "ReactionListNewestTo": REACTION_LIST_NEWEST_TO,
    "ReactionListOfMessage": REACTION_LIST_OF_MESSAGE,
    "ReactionListMessages": REACTION_LIST_MESSAGES,
    "MessageListReactions": MESSAGE_LIST_REACTIONS,
    "RetentionList": RETENTION_LIST,
    "RetentionListAll": RETENTION_LIST_ALL,
    "RetentionSave": RETENTION_SAVE,
    "RetentionDelete": RETENTION_DELETE,
    "RetentionReschedule": RETENTION_RESCHEDULE,
    "ClientRequestInsert": CLIENT_REQUEST_INSERT,
    "ClientRequestGet": CLIENT_REQUEST_GET,
    "ScopeInsert": SCOPE_INSERT,
    "ScopeLock": SCOPE_LOCK,
    "ScopeLockMany": SCOPE_LOCK_MANY,
    "ScopeListVersions": SCOPE_LIST_VERSIONS,
    "ScopeList": SCOPE_LIST,
    "ScopeListPublic": SCOPE_LIST_PUBLIC,
    "ScopeSaveTails": SCOPE_SAVE_TAILS,
    "ScopeSave": SCOPE_SAVE,
    "SearchQueueAdd": SEARCH_QUEUE_ADD,
    "SearchQueueList": SEARCH_QUEUE_LIST,
    "SearchQueueListInHomes": SEARCH_QUEUE_LIST_IN_HOMES,
    "SearchQueueGet": SEARCH_QUEUE_GET,
    "SearchQueueLock": SEARCH_QUEUE_LOCK,
    "SearchQueueSave": SEARCH_QUEUE_SAVE,
    "SearchQueueDelete": SEARCH_QUEUE_DELETE,
    "SearchHeadInsert": SEARCH_HEAD_INSERT,
    "SearchHeadLock": SEARCH_HEAD_LOCK,
    "SearchHeadList": SEARCH_HEAD_LIST,
    "SearchHeadSave": SEARCH_HEAD_SAVE,
    "SearchBlockList": SEARCH_BLOCK_LIST,
    "SearchBlockListNumber": SEARCH_BLOCK_LIST_NUMBER,
    "SearchBlockSave": SEARCH_BLOCK_SAVE,
    "SearchBlockAppend": SEARCH_BLOCK_APPEND,
    "SearchBlockDeleteBefore": SEARCH_BLOCK_DELETE_BEFORE,
    "SearchShelfList": SEARCH_SHELF_LIST,
    "SearchShelfListNumber": SEARCH_SHELF_LIST_NUMBER,
    "SearchShelfListParts": SEARCH_SHELF_LIST_PARTS,
    "SearchShelfDelete": SEARCH_SHELF_DELETE,
    "SearchShelfAppend": SEARCH_SHELF_APPEND,
    "SearchShelfDeleteBefore": SEARCH_SHELF_DELETE_BEFORE,
    "SearchScopeList": SEARCH_SCOPE_LIST,
    "SearchMessageListStates": SEARCH_MESSAGE_LIST_STATES,
    "SearchMemberListNames": SEARCH_MEMBER_LIST_NAMES,
    "SearchHomeListNames": SEARCH_HOME_LIST_NAMES,
    "ScrubQueueAdd": SCRUB_QUEUE_ADD,
    "ScrubQueueList": SCRUB_QUEUE_LIST,
    "ScrubQueueGet": SCRUB_QUEUE_GET,
    "ScrubQueueAdvance": SCRUB_QUEUE_ADVANCE,
    "ScrubQueueDeleteIfDone": SCRUB_QUEUE_DELETE_IF_DONE,
    "ScrubScopeList": SCRUB_SCOPE_LIST,
    "SearchMessageClearDigests": SEARCH_MESSAGE_CLEAR_DIGESTS,
    "EmbeddingListDigests": EMBEDDING_LIST_DIGESTS,
    "EmbeddingDeleteStale": EMBEDDING_DELETE_STALE,
    "VectorListDigests": VECTOR_LIST_DIGESTS,
    "VectorDeleteStale": VECTOR_DELETE_STALE,
    "EmbeddingQueueAdd": EMBEDDING_QUEUE_ADD,
    "EmbeddingQueueFindInHomes": EMBEDDING_QUEUE_FIND_IN_HOMES,
    "EmbeddingBackfillForget": EMBEDDING_BACKFILL_FORGET,
    "EmbeddingQueueList": EMBEDDING_QUEUE_LIST,
    "EmbeddingQueueListInScope": EMBEDDING_QUEUE_LIST_IN_SCOPE,
    "EmbeddingQueueLease": EMBEDDING_QUEUE_LEASE,
    "EmbeddingQueueDelete": EMBEDDING_QUEUE_DELETE,
    "EmbeddingSave": EMBEDDING_SAVE,
    "EmbeddingDelete": EMBEDDING_DELETE,
    "EmbeddingList": EMBEDDING_LIST,
    "VectorSave": VECTOR_SAVE,
    "VectorDelete": VECTOR_DELETE,
    "VectorList": VECTOR_LIST,
    "VectorListDistances": VECTOR_LIST_DISTANCES,
    "SketchHeadInsert": SKETCH_HEAD_INSERT,
    "SketchHeadLock": SKETCH_HEAD_LOCK,
    "SketchHeadSave": SKETCH_HEAD_SAVE,
    "SketchHeadList": SKETCH_HEAD_LIST,
    "SketchBlockList": SKETCH_BLOCK_LIST,
    "SketchBlockSave": SKETCH_BLOCK_SAVE,
    "SketchBlockDelete": SKETCH_BLOCK_DELETE,
    "SketchPlaceList": SKETCH_PLACE_LIST,
    "SketchPlaceSave": SKETCH_PLACE_SAVE,
    "SketchPlaceDelete": SKETCH_PLACE_DELETE,
    "ServerBeat": SERVER_BEAT,
    "ServerList": SERVER_LIST,
    "ServerDelete": SERVER_DELETE,
    "SessionConfigure": SESSION_CONFIGURE,
    "SessionServerVersion": SESSION_SERVER_VERSION,
    "SessionPacketLimit": SESSION_PACKET_LIMIT,
    "TransactionBegin": TRANSACTION_BEGIN,
    "TransactionCommit": TRANSACTION_COMMIT,
    "TransactionRollback": TRANSACTION_ROLLBACK,
    "UserFirst": USER_FIRST,
    "PasswordInsert": PASSWORD_INSERT,
    "PasswordGet": PASSWORD_GET,
    "PasswordGetByLogin": PASSWORD_GET_BY_LOGIN,
    "PasswordClear": PASSWORD_CLEAR,
    "PasswordDelete": PASSWORD_DELETE,
    "SessionList": SESSION_LIST,
    "SessionDelete": SESSION_DELETE,
    "SignInLinkInsert": SIGN_IN_LINK_INSERT,
    "SignInLinkGet": SIGN_IN_LINK_GET,
    "SignInLinkList": SIGN_IN_LINK_LIST,
    "SignInLinkDelete": SIGN_IN_LINK_DELETE,
    "DomainJoinInsert": DOMAIN_JOIN_INSERT,
    "StreamAppend": STREAM_APPEND,
    "StreamListAfter": STREAM_LIST_AFTER,
    "StreamListInRanges": STREAM_LIST_IN_RANGES,
    "StreamGetRowAt": STREAM_GET_ROW_AT,
    "StreamDeleteRange": STREAM_DELETE_RANGE,
    "HeadSave": HEAD_SAVE,
    "HeadList": HEAD_LIST,
    "HeadLock": HEAD_LOCK,
    "HeadListAll": HEAD_LIST_ALL,
    "HeadSetFloor": HEAD_SET_FLOOR,
    "PositionList": POSITION_LIST,
    "PositionSave": POSITION_SAVE,
    "SummaryList": SUMMARY_LIST,
    "SummarySave": SUMMARY_SAVE,
    "SummaryDelete": SUMMARY_DELETE,
    "SummaryListPlaces": SUMMARY_LIST_PLACES,
    "SecretReplace": SECRET_REPLACE,
    "WebhookInsert": WEBHOOK_INSERT,
    "WebhookGet": WEBHOOK_GET,
    "WebhookListOfScope": WEBHOOK_LIST_OF_SCOPE,
    "WebhookDelete": WEBHOOK_DELETE,
    "EndpointInsert": ENDPOINT_INSERT,
    "EndpointGet": ENDPOINT_GET,
    "EndpointList": ENDPOINT_LIST,
    "EndpointSaveHealth": ENDPOINT_SAVE_HEALTH,
    "EndpointDelete": ENDPOINT_DELETE,
    "WorkspaceInsert": WORKSPACE_INSERT,
    "WorkspaceList": WORKSPACE_LIST,
    "WorkspaceLockOwners": WORKSPACE_LOCK_OWNERS,
    "WorkspaceSetOwners": WORKSPACE_SET_OWNERS,
    "WorkspaceRename": WORKSPACE_RENAME,
    "WorkspaceDelete": WORKSPACE_DELETE,
    "MemberInsert": MEMBER_INSERT,
    "MemberGet": MEMBER_GET,
    "MemberGetByUser": MEMBER_GET_BY_USER,
    "MemberList": MEMBER_LIST,
    "MemberGetWorkspace": MEMBER_GET_WORKSPACE,
    "MemberListByUser": MEMBER_LIST_BY_USER,
    "MemberListActive": MEMBER_LIST_ACTIVE,
    "MemberListIds": MEMBER_LIST_IDS,
    "MemberListLeaving": MEMBER_LIST_LEAVING,
    "MemberListGone": MEMBER_LIST_GONE,
    "MemberCountStillActive": MEMBER_COUNT_STILL_ACTIVE,
    "MemberListStillActive": MEMBER_LIST_STILL_ACTIVE,
    "MemberRename": MEMBER_RENAME,
    "MemberSetRole": MEMBER_SET_ROLE,
    "MemberSetGone": MEMBER_SET_GONE,
}
COLUMNS: dict[str, list[str]] = {
    "schema_migrations": ["version", "name", "applied_at"],
    "schema_history": ["version", "name", "checksum", "applied_at"],
    "backfills": ["name", "resume_after", "finished", "revision", "lease_ends_at"],
    "erasures": [
        "id",
        "kind",
        "workspace_id",
        "requested_by",
        "created_at",
        "stage",
        "resume_after",
        "counts",
        "finished_at",
        "revision",
        "lease_ends_at",
    ],
    "server_secrets": ["name", "secret"],
    "users": ["id", "name", "created_at", "active", "may_create_workspaces", "title", "picture_id"],
    "stray_pictures": ["id", "created_at"],
    "auth_tokens": [
        "id",
        "digest",
        "owner_id",
        "created_at",
        "kind",
        "name",
        "read_only",
        "expires_at",
    ],
    "workspaces": ["id", "name", "owner_count", "created_at"],
    "workspace_members": [
        "id",
        "workspace_id",
        "user_id",
        "kind",
        "machine_id",
        "name",
        "role",
        "state",
        "revision",
        "created_at",
    ],
    "audit_entries": [
        "id",
        "workspace_id",
        "user_id",
        "created_at",
        "action",
        "actor_id",
        "actor_user_id",
        "token_id",
        "by_operator",
        "subject_id",
        "details",
    ],
    "creations": [
        "id",
        "workspace_id",
        "kind",
        "name",
        "creator_user_id",
        "creator_member_id",
        "created_at",
    ],
    "client_requests": ["id", "digest", "created_at"],
    "passwords": ["user_id", "login_id", "login", "password_hash"],
    "sign_in_links": ["id", "digest", "user_id", "token_id", "expires_at"],
    "invitations": [
        "id",
        "workspace_id",
        "digest",
        "salt",
        "role",
        "scope_ids",
        "max_uses",
        "uses",
        "created_by",
        "created_at",
        "expires_at",
        "member_id",
    ],
    "imports": ["workspace_id", "source_id", "plan_id", "batches_done", "report"],
    "imported_people": ["member_id", "workspace_id", "email", "email_id"],
    "default_channels": ["workspace_id", "scope_ids"],
    "pending_joins": ["member_id", "scope_id", "workspace_id", "is_invited"],
    "domain_joins": ["user_id", "workspace_id"],
    "scopes": [
        "id",
        "workspace_id",
        "type",
        "visibility",
        "name",
        "topic",
        "dm_member_ids",
        "parent_scope_id",
        "parent_message_id",
        "created_by",
        "created_at",
        "archived",
        "restored_seq",
        "restored_activity_seq",
        "member_count",
        "is_large",
        "revision",
        "roster_pos",
        "version",
        "latest_seq",
        "latest_activity_seq",
        "latest_message_at",
        "live_seq",
        "live_author_id",
        "live_other_seq",
        "markers_armed",
        "search_queued",
        "mention_pos",
        "channel_mentions",
        "floor_seq",
        "floor_activity_seq",
        "erased_pos",
    ],
    "channel_names": ["name_id", "scope_id"],
    "scope_memberships": [
        "member_id",
        "scope_id",
        "state",
        "effective_from_seq",
        "effective_from_activity_seq",
        "parent_epoch",
        "joined_at",
        "last_read_seq",
        "last_read_activity_seq",
        "latest_reaction_seq",
        "pinned",
        "archived",
        "revision",
        "read_revision",
        "list_revision",
        "settings_revision",
    ],
    "scope_notification_settings": [
        "member_id",
        "scope_id",
        "mode",
        "mention_seq",
        "mention_activity_seq",
        "mention_pos",
    ],
    "message_mentions": [
        "scope_id",
        "seq",
        "target_id",
        "author_member_id",
        "activity_seq",
        "created_at",
        "withdrawn",
    ],
    "scope_messages": [
        "scope_id",
        "seq",
        "id",
        "workspace_id",
        "author_member_id",
        "client_message_id",
        "body",
        "created_at",
        "prior_seq",
        "prior_other_seq",
        "revision",
        "edited_at",
        "first_body_digest",
        "reactions",
        "reaction_revision",
        "reply_count",
        "last_reply_at",
        "extras",
    ],
    "message_summaries": [
        "scope_id",
        "seq",
        "revision",
        "edited_at",
        "reactions",
        "reaction_revision",
        "reply_count",
        "last_reply_at",
    ],
    "message_drafts": [
        "scope_id",
        "message_id",
        "seq",
        "author_member_id",
        "characters",
        "tail",
        "appended_at",
    ],
    "message_pieces": ["scope_id", "seq", "start_offset", "piece"],
    "scope_activity_events": [
        "scope_id",
        "pos",
        "seq",
        "kind",
        "actor_member_id",
        "message_seq",
        "revision",
        "reaction",
        "created_at",
    ],
    "scope_message_reactions": [
        "scope_id",
        "message_seq",
        "member_id",
        "reaction",
        "notify_member_id",
        "activity_seq",
    ],
    "scope_purges": ["scope_id", "before_at"],
    "retention_policies": ["workspace_id", "scope_id", "days", "due_at"],
    "member_scope_sync_dirty": ["member_id", "scope_id", "revision"],
    "im_stream_events": [
        "member_id",
        "first_event_seq",
        "last_event_seq",
        "nonce",
        "segments",
        "created_at",
    ],
    "workspace_event_cursors": [
        "member_id",
        "folded_event_seq",
        "folded_nonce",
        "member_revision",
        "floor_event_seq",
        "floor_nonce",
    ],
    "im_stream_positions": [
        "member_id",
        "scope_id",
        "epoch",
        "is_open",
        "seq",
        "activity_seq",
        "membership_revision",
        "event_seq",
    ],
    "im_stream_cursors": [
        "member_id",
        "client_id",
        "acked_event_seq",
        "fence_event_seq",
        "cursor_generation",
        "updated_at",
        "acked_event_id",
        "acked_event_id_seq",
    ],
    "message_sync_cursors": ["member_id", "client_id", "event_seq", "updated_at"],
    "im_conversation_index": ["member_id", "scope_id", "sort_key"],
    "machines": ["id", "workspace_id", "name", "daemon_version", "created_at"],
    "machine_daemons": ["machine_id", "generation", "online_until", "working"],
    "machine_agents": ["machine_id", "member_id", "chain", "agent_wakes", "agent_woke_at"],
    "scope_agents": ["scope_id", "member_id", "machine_id"],
    "scope_fanout_outbox": [
        "machine_id",
        "created_at",
        "scope_id",
        "seq",
        "agent_member_id",
        "reason",
        "chain",
        "status",
        "attempts",
        "cause",
    ],
    "search_queue": ["home_id", "scope_id", "seq", "pos", "activity_seq"],
    "search_heads": ["home_id", "open_block", "spans"],
    "search_blocks": ["home_id", "block", "docs"],
    "search_shelves": ["home_id", "shelf", "part", "terms"],
    "search_scrub_queue": ["scope_id", "after_seq", "through_seq"],
    "search_embedding_queue": [
        "scope_id",
        "after_seq",
        "through_seq",
        "pos",
        "lease_ends_at",
        "home_id",
    ],
    "search_embeddings": ["scope_id", "seq", "model", "body_digest", "embedding"],
    "search_sketch_heads": ["home_id", "blocks"],
    "search_sketch_blocks": ["home_id", "block", "sketches"],
    "search_sketch_places": ["scope_id", "seq", "block", "body_digest"],
    "files": [
        "id",
        "workspace_id",
        "scope_id",
        "member_id",
        "state",
        "name",
        "size",
        "content_type",
        "width",
        "height",
        "message_scope_id",
        "message_id",
        "created_at",
        "pending_id",
    ],
    "servers": ["id", "beat", "hints_published", "stopped", "schema_version"],
    "incoming_webhooks": ["id", "workspace_id", "scope_id", "digest", "created_by", "created_at"],
    "machine_endpoints": [
        "machine_id",
        "workspace_id",
        "url",
        "key_id",
        "daemon_version",
        "created_at",
        "failures",
        "retry_at",
        "last_error",
    ],
    "push_subscriptions": [
        "id",
        "user_id",
        "token_id",
        "endpoint",
        "public_key",
        "auth_secret",
        "preview_until",
        "user_agent",
        "renewed_at",
    ],
}
TIDB_COLUMNS: dict[str, list[str]] = {
    "search_vectors": ["scope_id", "seq", "model", "body_digest", "embedding"]
}
