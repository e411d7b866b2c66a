# Generated from sql/ and queries/ by `make generate`. Do not edit.
# ruff: noqa: A001, A002, E501, RUF002, RUF100
"""Blocking accessors, one for each query."""

from collections.abc import Collection, Sequence
from typing import Literal

from agentteam_sql import catalog as _catalog
from agentteam_sql import rows as _rows
from agentteam_sql.runtime import Executor
from agentteam_sql.runtime import batches as _batches
from agentteam_sql.runtime import binary as _binary
from agentteam_sql.runtime import identifier as _identifier
from agentteam_sql.runtime import integer as _integer
from agentteam_sql.runtime import text as _text
from agentteam_sql.runtime import texts as _texts

_NULL = "NULL"


class Querier:
    __slots__ = ("_run",)

    def __init__(self, executor: Executor) -> None:
        self._run = executor.run

    def activity_insert(self, rows: Sequence[_rows.ScopeActivityEvent]) -> int:
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.pos:d}, {_r.seq:d}, {_text(_r.kind)}, {_text(_r.actor_member_id)}, {_r.message_seq:d}, {_r.revision:d}, {_NULL if _r.reaction is None else _text(_r.reaction)}, {_r.created_at:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.ACTIVITY_INSERT,
                f"INSERT INTO scope_activity_events (scope_id, pos, seq, kind, actor_member_id, message_seq, revision, reaction, created_at) VALUES {_batch}",
            )
            _total += _count
        return _total

    def activity_list_in_ranges(
        self, *, ranges: Sequence[tuple[str, int, int]]
    ) -> list[_rows.ScopeActivityEvent]:
        """The activity in some ranges of scope logs."""
        if not ranges:
            return []
        _ranges_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND pos > {after:d} AND pos <= {through:d})"
                for scope_id, after, through in ranges
            ]
        )
        _found, _ = self._run(
            _catalog.ACTIVITY_LIST_IN_RANGES,
            f"SELECT scope_id, pos, seq, kind, actor_member_id, message_seq, revision, reaction, created_at FROM scope_activity_events FORCE INDEX (PRIMARY) WHERE (({_ranges_sql}))",
        )
        return [_rows.ScopeActivityEvent(*_r) for _r in _found]

    def activity_get_seq_at(self, *, scope_id: str, pos: int) -> int | None:
        """How much of a log, up to a position, is activity. Lets replay start inside a long
        range.
        """
        _found, _ = self._run(
            _catalog.ACTIVITY_GET_SEQ_AT,
            f"SELECT seq FROM scope_activity_events FORCE INDEX (PRIMARY) WHERE scope_id = {_text(scope_id)} AND pos <= {pos:d} ORDER BY pos DESC LIMIT 1",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: int = _r[0]
        return _value

    def machine_insert(self, *, id: str, workspace_id: str, name: str, created_at: int) -> None:
        self._run(
            _catalog.MACHINE_INSERT,
            f"INSERT INTO machines (id, workspace_id, name, daemon_version, created_at) VALUES ({_text(id)}, {_text(workspace_id)}, {_text(name)}, '', {created_at:d}) ON DUPLICATE KEY UPDATE id = id",
        )

    def machine_get(self, *, id: str, workspace_id: str) -> _rows.Machine | None:
        _found, _ = self._run(
            _catalog.MACHINE_GET,
            f"SELECT id, workspace_id, name, daemon_version, created_at FROM machines WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.Machine = _rows.Machine(*_r)
        return _value

    def machine_lock(self, *, id: str, workspace_id: str) -> _rows.Machine | None:
        """Serialises adding an agent, replacing the token and removing the machine."""
        _found, _ = self._run(
            _catalog.MACHINE_LOCK,
            f"SELECT id, workspace_id, name, daemon_version, created_at FROM machines WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)} FOR UPDATE",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.Machine = _rows.Machine(*_r)
        return _value

    def machine_list(self, *, workspace_id: str, after_id: str, limit: int) -> list[_rows.Machine]:
        """A page of a workspace's machines."""
        _found, _ = self._run(
            _catalog.MACHINE_LIST,
            f"SELECT id, workspace_id, name, daemon_version, created_at FROM machines FORCE INDEX (by_workspace) WHERE workspace_id = {_text(workspace_id)} AND id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_rows.Machine(*_r) for _r in _found]

    def machine_list_by_ids(
        self, *, ids: Collection[str], workspace_ids: Collection[str]
    ) -> list[_rows.Machine]:
        """The recorded daemon versions of machines whose agents have open sockets."""
        if not ids or not workspace_ids:
            return []
        _ids_sql = _texts(ids)
        _workspace_ids_sql = _texts(workspace_ids)
        _found, _ = self._run(
            _catalog.MACHINE_LIST_BY_IDS,
            f"SELECT id, workspace_id, name, daemon_version, created_at FROM machines FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql}) AND workspace_id IN ({_workspace_ids_sql})",
        )
        return [_rows.Machine(*_r) for _r in _found]

    def machine_set_version(self, *, daemon_version: str, id: str, workspace_id: str) -> None:
        self._run(
            _catalog.MACHINE_SET_VERSION,
            f"UPDATE machines SET daemon_version = {_text(daemon_version)} WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def machine_delete(self, *, id: str, workspace_id: str) -> None:
        self._run(
            _catalog.MACHINE_DELETE,
            f"DELETE FROM machines WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def daemon_claim(self, *, machine_id: str, online_until: int) -> None:
        """Gives a machine's lease to a new connection."""
        self._run(
            _catalog.DAEMON_CLAIM,
            f"INSERT INTO machine_daemons (machine_id, generation, online_until, working) VALUES ({_text(machine_id)}, 1, {online_until:d}, '') ON DUPLICATE KEY UPDATE generation = generation + 1, online_until = {online_until:d}, working = ''",
        )

    def daemon_renew(
        self, *, online_until: int, working: str, machine_id: str, generation: int
    ) -> int:
        """Renews or ends a lease. It counts no row once a newer connection has taken over."""
        _, _count = self._run(
            _catalog.DAEMON_RENEW,
            f"UPDATE machine_daemons SET online_until = {online_until:d}, working = {_text(working)} WHERE machine_id = {_text(machine_id)} AND generation = {generation:d}",
        )
        return _count

    def daemon_list(self, *, machine_ids: Collection[str]) -> list[_rows.MachineDaemon]:
        if not machine_ids:
            return []
        _machine_ids_sql = _texts(machine_ids)
        _found, _ = self._run(
            _catalog.DAEMON_LIST,
            f"SELECT machine_id, generation, online_until, working FROM machine_daemons WHERE machine_id IN ({_machine_ids_sql})",
        )
        return [_rows.MachineDaemon(*_r) for _r in _found]

    def daemon_delete(self, *, machine_id: str) -> None:
        self._run(
            _catalog.DAEMON_DELETE,
            f"DELETE FROM machine_daemons WHERE machine_id = {_text(machine_id)}",
        )

    def account_lock(self, *, id: str, workspace_id: str) -> _rows.WorkspaceMember | None:
        """Serialises replacements of an agent's or a service account's token."""
        _found, _ = self._run(
            _catalog.ACCOUNT_LOCK,
            f"SELECT id, workspace_id, user_id, kind, machine_id, name, role, state, revision, created_at FROM workspace_members WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)} FOR UPDATE",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.WorkspaceMember = _rows.WorkspaceMember(*_r)
        return _value

    def agent_save(self, rows: Sequence[_rows.MachineAgent]) -> int:
        """Adds an agent to its machine, or saves the wake counts of locked ones."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.machine_id)}, {_text(_r.member_id)}, {_r.chain:d}, {_r.agent_wakes:d}, {_r.agent_woke_at:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.AGENT_SAVE,
                f"INSERT INTO machine_agents (machine_id, member_id, chain, agent_wakes, agent_woke_at) VALUES {_batch} ON DUPLICATE KEY UPDATE chain = VALUES(chain), agent_wakes = VALUES(agent_wakes), agent_woke_at = VALUES(agent_woke_at)",
            )
            _total += _count
        return _total

    def agent_list(self, *, keys: Sequence[tuple[str, str]]) -> list[_rows.MachineAgent]:
        if not keys:
            return []
        _keys_sql = " OR ".join(
            [
                f"(machine_id = {_text(machine_id)} AND member_id = {_text(member_id)})"
                for machine_id, member_id in keys
            ]
        )
        _found, _ = self._run(
            _catalog.AGENT_LIST,
            f"SELECT machine_id, member_id, chain, agent_wakes, agent_woke_at FROM machine_agents WHERE (({_keys_sql}))",
        )
        return [_rows.MachineAgent(*_r) for _r in _found]

    def agent_lock(self, *, keys: Sequence[tuple[str, str]]) -> list[_rows.MachineAgent]:
        """Serialises the counting of wakes, should two servers hold a daemon of the same
        machine.
        """
        if not keys:
            return []
        _keys_sql = " OR ".join(
            [
                f"(machine_id = {_text(machine_id)} AND member_id = {_text(member_id)})"
                for machine_id, member_id in keys
            ]
        )
        _found, _ = self._run(
            _catalog.AGENT_LOCK,
            f"SELECT machine_id, member_id, chain, agent_wakes, agent_woke_at FROM machine_agents WHERE (({_keys_sql})) FOR UPDATE NOWAIT",
        )
        return [_rows.MachineAgent(*_r) for _r in _found]

    def agent_list_of_machine(self, *, machine_id: str, limit: int) -> list[str]:
        _found, _ = self._run(
            _catalog.AGENT_LIST_OF_MACHINE,
            f"SELECT member_id FROM machine_agents WHERE machine_id = {_text(machine_id)} ORDER BY member_id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def agent_delete(self, *, keys: Sequence[tuple[str, str]]) -> None:
        """Forgets agents that have been removed from the workspace."""
        if not keys:
            return
        _keys_sql = " OR ".join(
            [
                f"(machine_id = {_text(machine_id)} AND member_id = {_text(member_id)})"
                for machine_id, member_id in keys
            ]
        )
        self._run(_catalog.AGENT_DELETE, f"DELETE FROM machine_agents WHERE (({_keys_sql}))")

    def scope_agent_list(self, *, scope_ids: Collection[str], limit: int) -> list[_rows.ScopeAgent]:
        """The agents of some scopes. A server asks again only after a scope's members have
        changed.
        """
        if not scope_ids:
            return []
        _scope_ids_sql = _texts(scope_ids)
        _found, _ = self._run(
            _catalog.SCOPE_AGENT_LIST,
            f"SELECT scope_id, member_id, machine_id FROM scope_agents WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, member_id LIMIT {limit:d}",
        )
        return [_rows.ScopeAgent(*_r) for _r in _found]

    def scope_agent_save(self, rows: Sequence[_rows.ScopeAgent]) -> int:
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_text(_r.member_id)}, {_text(_r.machine_id)})" for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SCOPE_AGENT_SAVE,
                f"INSERT INTO scope_agents (scope_id, member_id, machine_id) VALUES {_batch} ON DUPLICATE KEY UPDATE scope_id = scope_id",
            )
            _total += _count
        return _total

    def scope_agent_delete(self, *, keys: Sequence[tuple[str, str]]) -> None:
        if not keys:
            return
        _keys_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND member_id = {_text(member_id)})"
                for scope_id, member_id in keys
            ]
        )
        self._run(_catalog.SCOPE_AGENT_DELETE, f"DELETE FROM scope_agents WHERE (({_keys_sql}))")

    def activity_list_by_seq(
        self, *, scope_id: str, after: int, through: int
    ) -> list[_rows.ScopeActivityEvent]:
        """A page of a scope's activity, for a cursor that counts activity alone."""
        _found, _ = self._run(
            _catalog.ACTIVITY_LIST_BY_SEQ,
            f"SELECT scope_id, pos, seq, kind, actor_member_id, message_seq, revision, reaction, created_at FROM scope_activity_events FORCE INDEX (by_seq) WHERE scope_id = {_text(scope_id)} AND seq > {after:d} AND seq <= {through:d}",
        )
        return [_rows.ScopeActivityEvent(*_r) for _r in _found]

    def outbox_insert(self, rows: Sequence[_rows.OutboxInsertParams]) -> int:
        """Queues the wakes of a batch of writes, in their transaction. Two for one message in
        the same millisecond are one.
        """
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.machine_id)}, {_r.created_at:d}, {_text(_r.scope_id)}, {_r.seq:d}, {_text(_r.agent_member_id)}, {_text(_r.reason)}, {_NULL if _r.chain is None else _integer(_r.chain)}, {_NULL if _r.cause is None else _text(_r.cause)}, 'queued')"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.OUTBOX_INSERT,
                f"INSERT INTO scope_fanout_outbox (machine_id, created_at, scope_id, seq, agent_member_id, reason, chain, cause, status) VALUES {_batch} ON DUPLICATE KEY UPDATE seq = seq",
            )
            _total += _count
        return _total

    def outbox_list_oldest(
        self, *, machine_id: str, since: int, limit: int
    ) -> list[_rows.ScopeFanoutOutbox]:
        """What a machine is sent next, with some that it has not acked yet. `since` skips
        deleted rows.
        """
        _found, _ = self._run(
            _catalog.OUTBOX_LIST_OLDEST,
            f"SELECT machine_id, created_at, scope_id, seq, agent_member_id, reason, chain, status, attempts, cause FROM scope_fanout_outbox WHERE machine_id = {_text(machine_id)} AND created_at >= {since:d} ORDER BY created_at, scope_id, seq, agent_member_id LIMIT {limit:d}",
        )
        return [_rows.ScopeFanoutOutbox(*_r) for _r in _found]

    def outbox_list(
        self, *, keys: Sequence[tuple[str, int, str, int, str]]
    ) -> list[_rows.ScopeFanoutOutbox]:
        if not keys:
            return []
        _keys_sql = " OR ".join(
            [
                f"(machine_id = {_text(machine_id)} AND created_at = {created_at:d} AND scope_id = {_text(scope_id)} AND seq = {seq:d} AND agent_member_id = {_text(agent_member_id)})"
                for machine_id, created_at, scope_id, seq, agent_member_id in keys
            ]
        )
        _found, _ = self._run(
            _catalog.OUTBOX_LIST,
            f"SELECT machine_id, created_at, scope_id, seq, agent_member_id, reason, chain, status, attempts, cause FROM scope_fanout_outbox WHERE (({_keys_sql}))",
        )
        return [_rows.ScopeFanoutOutbox(*_r) for _r in _found]

    def outbox_mark_sent(self, *, keys: Sequence[tuple[str, int, str, int, str]]) -> None:
        if not keys:
            return
        _keys_sql = " OR ".join(
            [
                f"(machine_id = {_text(machine_id)} AND created_at = {created_at:d} AND scope_id = {_text(scope_id)} AND seq = {seq:d} AND agent_member_id = {_text(agent_member_id)})"
                for machine_id, created_at, scope_id, seq, agent_member_id in keys
            ]
        )
        self._run(
            _catalog.OUTBOX_MARK_SENT,
            f"UPDATE scope_fanout_outbox SET status = 'sent' WHERE (({_keys_sql}))",
        )

    def outbox_count_attempt(
        self, *, attempts: int, keys: Sequence[tuple[str, int, str, int, str]]
    ) -> None:
        """The agent names the attempt, so a repeated call counts once."""
        if not keys:
            return
        _keys_sql = " OR ".join(
            [
                f"(machine_id = {_text(machine_id)} AND created_at = {created_at:d} AND scope_id = {_text(scope_id)} AND seq = {seq:d} AND agent_member_id = {_text(agent_member_id)})"
                for machine_id, created_at, scope_id, seq, agent_member_id in keys
            ]
        )
        self._run(
            _catalog.OUTBOX_COUNT_ATTEMPT,
            f"UPDATE scope_fanout_outbox SET attempts = {attempts:d} WHERE (({_keys_sql}))",
        )

    def outbox_delete(self, *, keys: Sequence[tuple[str, int, str, int, str]]) -> None:
        """Deletes what was acked, or is no longer due."""
        if not keys:
            return
        _keys_sql = " OR ".join(
            [
                f"(machine_id = {_text(machine_id)} AND created_at = {created_at:d} AND scope_id = {_text(scope_id)} AND seq = {seq:d} AND agent_member_id = {_text(agent_member_id)})"
                for machine_id, created_at, scope_id, seq, agent_member_id in keys
            ]
        )
        self._run(_catalog.OUTBOX_DELETE, f"DELETE FROM scope_fanout_outbox WHERE (({_keys_sql}))")

    def outbox_get_next_machine(
        self, *, after_machine_id: str
    ) -> _rows.OutboxGetNextMachineRow | None:
        """The next machine for which anything waits, and its oldest row's time."""
        _found, _ = self._run(
            _catalog.OUTBOX_GET_NEXT_MACHINE,
            f"SELECT machine_id, created_at FROM scope_fanout_outbox WHERE machine_id > {_text(after_machine_id)} ORDER BY machine_id, created_at LIMIT 1",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.OutboxGetNextMachineRow = _rows.OutboxGetNextMachineRow(*_r)
        return _value

    def outbox_list_newest_times(self, *, machine_id: str, since: int, limit: int) -> list[int]:
        """Finds where a machine's backlog passes its cap."""
        _found, _ = self._run(
            _catalog.OUTBOX_LIST_NEWEST_TIMES,
            f"SELECT created_at FROM scope_fanout_outbox WHERE machine_id = {_text(machine_id)} AND created_at >= {since:d} ORDER BY created_at DESC LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def outbox_delete_between(self, *, machine_id: str, since: int, before: int, limit: int) -> int:
        """Sweeps a machine's oldest rows."""
        _, _count = self._run(
            _catalog.OUTBOX_DELETE_BETWEEN,
            f"DELETE FROM scope_fanout_outbox WHERE machine_id = {_text(machine_id)} AND created_at >= {since:d} AND created_at < {before:d} ORDER BY created_at, scope_id, seq, agent_member_id LIMIT {limit:d}",
        )
        return _count

    def audit_insert(self, row: _rows.AuditEntry) -> int:
        """Changes no row if a transaction that was stored runs again."""
        _, _count = self._run(
            _catalog.AUDIT_INSERT,
            f"INSERT INTO audit_entries (id, workspace_id, user_id, created_at, action, actor_id, actor_user_id, token_id, by_operator, subject_id, details) VALUES ({_text(row.id)}, {_text(row.workspace_id)}, {_NULL if row.user_id is None else _text(row.user_id)}, {row.created_at:d}, {_text(row.action)}, {_text(row.actor_id)}, {_NULL if row.actor_user_id is None else _text(row.actor_user_id)}, {_NULL if row.token_id is None else _text(row.token_id)}, {row.by_operator:d}, {_text(row.subject_id)}, {_text(row.details)}) ON DUPLICATE KEY UPDATE id = id",
        )
        return _count

    def audit_list_by_workspace(
        self, *, workspace_id: str, before_at: int, before_id: str, limit: int
    ) -> list[_rows.AuditEntry]:
        """A page of a workspace's audit log, newest first."""
        _found, _ = self._run(
            _catalog.AUDIT_LIST_BY_WORKSPACE,
            f"SELECT id, workspace_id, user_id, created_at, action, actor_id, actor_user_id, token_id, by_operator, subject_id, details FROM audit_entries FORCE INDEX (by_workspace) WHERE workspace_id = {_text(workspace_id)} AND (created_at < {before_at:d} OR (created_at = {before_at:d} AND id < {_text(before_id)})) ORDER BY created_at DESC, id DESC LIMIT {limit:d}",
        )
        return [
            _rows.AuditEntry(
                _r[0], _r[1], _r[2], _r[3], _r[4], _r[5], _r[6], _r[7], bool(_r[8]), _r[9], _r[10]
            )
            for _r in _found
        ]

    def audit_list_by_user(
        self, *, user_id: str | None, before_at: int, before_id: str, limit: int
    ) -> list[_rows.AuditEntry]:
        """A page of what was done to a user, newest first."""
        _found, _ = self._run(
            _catalog.AUDIT_LIST_BY_USER,
            f"SELECT id, workspace_id, user_id, created_at, action, actor_id, actor_user_id, token_id, by_operator, subject_id, details FROM audit_entries FORCE INDEX (by_user) WHERE user_id = {_NULL if user_id is None else _text(user_id)} AND (created_at < {before_at:d} OR (created_at = {before_at:d} AND id < {_text(before_id)})) ORDER BY created_at DESC, id DESC LIMIT {limit:d}",
        )
        return [
            _rows.AuditEntry(
                _r[0], _r[1], _r[2], _r[3], _r[4], _r[5], _r[6], _r[7], bool(_r[8]), _r[9], _r[10]
            )
            for _r in _found
        ]

    def audit_list_by_actor(
        self, *, actor_user_id: str | None, before_at: int, before_id: str, limit: int
    ) -> list[_rows.AuditEntry]:
        """A page of what a user did, newest first."""
        _found, _ = self._run(
            _catalog.AUDIT_LIST_BY_ACTOR,
            f"SELECT id, workspace_id, user_id, created_at, action, actor_id, actor_user_id, token_id, by_operator, subject_id, details FROM audit_entries FORCE INDEX (by_actor) WHERE actor_user_id = {_NULL if actor_user_id is None else _text(actor_user_id)} AND (created_at < {before_at:d} OR (created_at = {before_at:d} AND id < {_text(before_id)})) ORDER BY created_at DESC, id DESC LIMIT {limit:d}",
        )
        return [
            _rows.AuditEntry(
                _r[0], _r[1], _r[2], _r[3], _r[4], _r[5], _r[6], _r[7], bool(_r[8]), _r[9], _r[10]
            )
            for _r in _found
        ]

    def creation_insert(self, row: _rows.Creation) -> None:
        self._run(
            _catalog.CREATION_INSERT,
            f"INSERT INTO creations (id, workspace_id, kind, name, creator_user_id, creator_member_id, created_at) VALUES ({_text(row.id)}, {_text(row.workspace_id)}, {_text(row.kind)}, {_NULL if row.name is None else _text(row.name)}, {_NULL if row.creator_user_id is None else _text(row.creator_user_id)}, {_NULL if row.creator_member_id is None else _text(row.creator_member_id)}, {row.created_at:d}) ON DUPLICATE KEY UPDATE id = id",
        )

    def creation_rename(self, *, name: str | None, id: str, workspace_id: str) -> None:
        self._run(
            _catalog.CREATION_RENAME,
            f"UPDATE creations SET name = {_NULL if name is None else _text(name)} WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def creation_delete(self, *, id: str, workspace_id: str) -> None:
        self._run(
            _catalog.CREATION_DELETE,
            f"DELETE FROM creations WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def creation_list(self, *, ids: Collection[str], workspace_id: str) -> list[_rows.Creation]:
        """Who created these."""
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.CREATION_LIST,
            f"SELECT id, workspace_id, kind, name, creator_user_id, creator_member_id, created_at FROM creations FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return [_rows.Creation(*_r) for _r in _found]

    def creation_list_by_creator(
        self, *, creator_user_id: str | None, after_id: str, limit: int
    ) -> list[_rows.Creation]:
        """A page of what a user created."""
        _found, _ = self._run(
            _catalog.CREATION_LIST_BY_CREATOR,
            f"SELECT id, workspace_id, kind, name, creator_user_id, creator_member_id, created_at FROM creations FORCE INDEX (by_creator) WHERE creator_user_id = {_NULL if creator_user_id is None else _text(creator_user_id)} AND id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_rows.Creation(*_r) for _r in _found]

    def authored_list_scopes(self, *, member_id: str, after_scope_id: str, limit: int) -> list[str]:
        """A page of every scope that a member has ever been in, threads too."""
        _found, _ = self._run(
            _catalog.AUTHORED_LIST_SCOPES,
            f"SELECT scope_id FROM scope_memberships FORCE INDEX (PRIMARY) WHERE member_id = {_text(member_id)} AND scope_id > {_text(after_scope_id)} ORDER BY scope_id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def authored_list_in_ranges(
        self, *, ranges: Sequence[tuple[str, int, int]], author_member_id: str
    ) -> list[_rows.AuthoredListInRangesRow]:
        """Which messages of some stretches a member wrote."""
        if not ranges:
            return []
        _ranges_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND seq > {after:d} AND seq <= {through:d})"
                for scope_id, after, through in ranges
            ]
        )
        _found, _ = self._run(
            _catalog.AUTHORED_LIST_IN_RANGES,
            f"SELECT scope_id, seq, id, body IS NULL AS is_deleted FROM scope_messages FORCE INDEX (PRIMARY) WHERE (({_ranges_sql})) AND author_member_id = {_text(author_member_id)}",
        )
        return [_rows.AuthoredListInRangesRow(_r[0], _r[1], _r[2], bool(_r[3])) for _r in _found]

    def backfill_get(self, *, name: str) -> _rows.Backfill | None:
        _found, _ = self._run(
            _catalog.BACKFILL_GET,
            f"SELECT name, resume_after, finished, revision, lease_ends_at FROM backfills WHERE name = {_text(name)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.Backfill = _rows.Backfill(_r[0], _r[1], bool(_r[2]), _r[3], _r[4])
        return _value

    def backfill_insert_if_absent(self, *, name: str) -> None:
        self._run(
            _catalog.BACKFILL_INSERT_IF_ABSENT,
            f"INSERT INTO backfills (name, resume_after, finished, revision, lease_ends_at) VALUES ({_text(name)}, '', FALSE, 0, 0) ON DUPLICATE KEY UPDATE name = name",
        )

    def backfill_save(
        self, *, resume_after: str, finished: bool, lease_ends_at: int, name: str, revision: int
    ) -> int:
        """Takes the lease or records a batch, unless the row has changed since it was read."""
        _, _count = self._run(
            _catalog.BACKFILL_SAVE,
            f"UPDATE backfills SET resume_after = {_text(resume_after)}, finished = {finished:d}, lease_ends_at = {lease_ends_at:d}, revision = revision + 1 WHERE name = {_text(name)} AND revision = {revision:d}",
        )
        return _count

    def backfill_restart(self, *, lease_ends_at: int, name: str) -> None:
        """Starts again from the first key, since an older server may have written rows anywhere."""
        self._run(
            _catalog.BACKFILL_RESTART,
            f"UPDATE backfills SET resume_after = '', finished = FALSE, lease_ends_at = {lease_ends_at:d}, revision = revision + 1 WHERE name = {_text(name)}",
        )

    def channel_name_lock(self, *, name_id: str) -> str | None:
        """Serialises claims to one name."""
        _found, _ = self._run(
            _catalog.CHANNEL_NAME_LOCK,
            f"SELECT name_id FROM channel_names WHERE name_id = {_text(name_id)} AND scope_id = '' FOR UPDATE",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: str = _r[0]
        return _value

    def channel_name_save(self, rows: Sequence[_rows.ChannelName]) -> int:
        """Counts only the rows that are new."""
        if not rows:
            return 0
        _rows_sql = [f"({_text(_r.name_id)}, {_text(_r.scope_id)})" for _r in rows]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.CHANNEL_NAME_SAVE,
                f"INSERT INTO channel_names (name_id, scope_id) VALUES {_batch} ON DUPLICATE KEY UPDATE name_id = name_id",
            )
            _total += _count
        return _total

    def channel_name_list_scopes(
        self, *, name_id: str, after_scope_id: str, limit: int
    ) -> list[str]:
        """The channels that may have a name."""
        _found, _ = self._run(
            _catalog.CHANNEL_NAME_LIST_SCOPES,
            f"SELECT scope_id FROM channel_names WHERE name_id = {_text(name_id)} AND scope_id > {_text(after_scope_id)} ORDER BY scope_id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def channel_name_delete(self, *, name_id: str, scope_ids: Collection[str]) -> None:
        """Forgets channels that have given a name up, under that name's lock."""
        if not scope_ids:
            return
        _scope_ids_sql = _texts(scope_ids)
        self._run(
            _catalog.CHANNEL_NAME_DELETE,
            f"DELETE FROM channel_names WHERE name_id = {_text(name_id)} AND scope_id IN ({_scope_ids_sql})",
        )

    def scope_list_names(self, *, after_id: str, limit: int) -> list[_rows.ScopeListNamesRow]:
        """A page of every scope, for the backfill of names."""
        _found, _ = self._run(
            _catalog.SCOPE_LIST_NAMES,
            f"SELECT id, workspace_id, visibility, name FROM scopes WHERE id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_rows.ScopeListNamesRow(*_r) for _r in _found]

    def checkpoint_get(self, *, member_id: str, client_id: str) -> _rows.ImStreamCursor | None:
        _found, _ = self._run(
            _catalog.CHECKPOINT_GET,
            f"SELECT member_id, client_id, acked_event_seq, fence_event_seq, cursor_generation, updated_at, acked_event_id, acked_event_id_seq FROM im_stream_cursors WHERE member_id = {_text(member_id)} AND client_id = {_text(client_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.ImStreamCursor = _rows.ImStreamCursor(*_r)
        return _value

    def checkpoint_save(self, rows: Sequence[_rows.ImStreamCursor]) -> int:
        """Stores acks and fences. Neither moves back within a history."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.member_id)}, {_text(_r.client_id)}, {_r.acked_event_seq:d}, {_r.fence_event_seq:d}, {_text(_r.cursor_generation)}, {_r.updated_at:d}, {_text(_r.acked_event_id)}, {_r.acked_event_id_seq:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.CHECKPOINT_SAVE,
                f"INSERT INTO im_stream_cursors (member_id, client_id, acked_event_seq, fence_event_seq, cursor_generation, updated_at, acked_event_id, acked_event_id_seq) VALUES {_batch} ON DUPLICATE KEY UPDATE acked_event_id = IF(cursor_generation = VALUES(cursor_generation) AND acked_event_id_seq > VALUES(acked_event_id_seq), acked_event_id, VALUES(acked_event_id)), acked_event_id_seq = GREATEST(IF(cursor_generation = VALUES(cursor_generation), acked_event_id_seq, 0), VALUES(acked_event_id_seq)), acked_event_seq = GREATEST(IF(cursor_generation = VALUES(cursor_generation), acked_event_seq, 0), VALUES(acked_event_seq)), fence_event_seq = GREATEST(IF(cursor_generation = VALUES(cursor_generation), fence_event_seq, 0), VALUES(fence_event_seq)), cursor_generation = VALUES(cursor_generation), updated_at = VALUES(updated_at)",
            )
            _total += _count
        return _total

    def checkpoint_list(
        self, *, starts: Sequence[tuple[str, str]], limit: int
    ) -> list[_rows.ClientPosition]:
        """The next checkpoints of one member, and then of others."""
        if not starts:
            return []
        _starts_sql = " OR ".join(
            [
                f"(member_id = {_text(member_id)} AND client_id > {_text(after_client_id)})"
                for member_id, after_client_id in starts
            ]
        )
        _found, _ = self._run(
            _catalog.CHECKPOINT_LIST,
            f"SELECT member_id, client_id, acked_event_seq AS event_seq, updated_at FROM im_stream_cursors WHERE (({_starts_sql})) ORDER BY member_id, client_id LIMIT {limit:d}",
        )
        return [_rows.ClientPosition(*_r) for _r in _found]

    def checkpoint_delete(self, *, checkpoints: Sequence[tuple[str, str, int]]) -> int:
        """Deletes idle checkpoints, unless they have moved since they were read."""
        if not checkpoints:
            return 0
        _checkpoints_sql = " OR ".join(
            [
                f"(member_id = {_text(member_id)} AND client_id = {_text(client_id)} AND updated_at = {updated_at:d})"
                for member_id, client_id, updated_at in checkpoints
            ]
        )
        _, _count = self._run(
            _catalog.CHECKPOINT_DELETE,
            f"DELETE FROM im_stream_cursors WHERE (({_checkpoints_sql}))",
        )
        return _count

    def sync_cursor_save(
        self, *, member_id: str, client_id: str, event_seq: int, updated_at: int
    ) -> None:
        """Records the position that a sync client has confirmed."""
        self._run(
            _catalog.SYNC_CURSOR_SAVE,
            f"INSERT INTO message_sync_cursors (member_id, client_id, event_seq, updated_at) VALUES ({_text(member_id)}, {_text(client_id)}, {event_seq:d}, {updated_at:d}) ON DUPLICATE KEY UPDATE event_seq = VALUES(event_seq), updated_at = VALUES(updated_at)",
        )

    def sync_cursor_list(
        self, *, starts: Sequence[tuple[str, str]], limit: int
    ) -> list[_rows.ClientPosition]:
        """The next sync clients of one member, and then of others."""
        if not starts:
            return []
        _starts_sql = " OR ".join(
            [
                f"(member_id = {_text(member_id)} AND client_id > {_text(after_client_id)})"
                for member_id, after_client_id in starts
            ]
        )
        _found, _ = self._run(
            _catalog.SYNC_CURSOR_LIST,
            f"SELECT member_id, client_id, event_seq AS event_seq, updated_at FROM message_sync_cursors WHERE (({_starts_sql})) ORDER BY member_id, client_id LIMIT {limit:d}",
        )
        return [_rows.ClientPosition(*_r) for _r in _found]

    def sync_cursor_delete(self, *, cursors: Sequence[tuple[str, str, int]]) -> int:
        """Forgets idle sync clients, unless they have asked since they were read."""
        if not cursors:
            return 0
        _cursors_sql = " OR ".join(
            [
                f"(member_id = {_text(member_id)} AND client_id = {_text(client_id)} AND updated_at = {updated_at:d})"
                for member_id, client_id, updated_at in cursors
            ]
        )
        _, _count = self._run(
            _catalog.SYNC_CURSOR_DELETE,
            f"DELETE FROM message_sync_cursors WHERE (({_cursors_sql}))",
        )
        return _count

    def conversation_save(self, rows: Sequence[_rows.ImConversationIndex]) -> int:
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.member_id)}, {_text(_r.scope_id)}, {_r.sort_key:d})" for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.CONVERSATION_SAVE,
                f"INSERT INTO im_conversation_index (member_id, scope_id, sort_key) VALUES {_batch} ON DUPLICATE KEY UPDATE sort_key = VALUES(sort_key)",
            )
            _total += _count
        return _total

    def conversation_delete(self, *, keys: Sequence[tuple[str, str]]) -> None:
        if not keys:
            return
        _keys_sql = " OR ".join(
            [
                f"(member_id = {_text(member_id)} AND scope_id = {_text(scope_id)})"
                for member_id, scope_id in keys
            ]
        )
        self._run(
            _catalog.CONVERSATION_DELETE, f"DELETE FROM im_conversation_index WHERE (({_keys_sql}))"
        )

    def conversation_list_before(
        self, *, member_id: str, before_key: int, before_scope_id: str, limit: int
    ) -> list[_rows.ConversationListBeforeRow]:
        """A page of a member's conversations: pinned first, then the most recent."""
        _found, _ = self._run(
            _catalog.CONVERSATION_LIST_BEFORE,
            f"SELECT scope_id, sort_key FROM im_conversation_index FORCE INDEX (by_order) WHERE member_id = {_text(member_id)} AND (sort_key < {before_key:d} OR (sort_key = {before_key:d} AND scope_id < {_text(before_scope_id)})) ORDER BY sort_key DESC, scope_id DESC LIMIT {limit:d}",
        )
        return [_rows.ConversationListBeforeRow(*_r) for _r in _found]

    def diagnosis_get_marker(self, *, member_id: str, scope_id: str) -> int | None:
        _found, _ = self._run(
            _catalog.DIAGNOSIS_GET_MARKER,
            f"SELECT revision FROM member_scope_sync_dirty WHERE member_id = {_text(member_id)} AND scope_id = {_text(scope_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: int = _r[0]
        return _value

    def diagnosis_list_newest_stream_rows(
        self, *, member_id: str, limit: int
    ) -> list[_rows.ImStreamEvent]:
        """Where to look for the event that carries a message."""
        _found, _ = self._run(
            _catalog.DIAGNOSIS_LIST_NEWEST_STREAM_ROWS,
            f"SELECT member_id, first_event_seq, last_event_seq, nonce, segments, created_at FROM im_stream_events WHERE member_id = {_text(member_id)} ORDER BY first_event_seq DESC LIMIT {limit:d}",
        )
        return [_rows.ImStreamEvent(*_r) for _r in _found]

    def diagnosis_list_checkpoints(
        self, *, member_id: str, limit: int
    ) -> list[_rows.ImStreamCursor]:
        _found, _ = self._run(
            _catalog.DIAGNOSIS_LIST_CHECKPOINTS,
            f"SELECT member_id, client_id, acked_event_seq, fence_event_seq, cursor_generation, updated_at, acked_event_id, acked_event_id_seq FROM im_stream_cursors WHERE member_id = {_text(member_id)} ORDER BY client_id LIMIT {limit:d}",
        )
        return [_rows.ImStreamCursor(*_r) for _r in _found]

    def diagnosis_get_unread_message(
        self, *, scope_id: str, after: int, through: int, member_id: str
    ) -> int | None:
        """Whether a scope is unread, from the messages themselves and not the summary on the
        scope.
        """
        _found, _ = self._run(
            _catalog.DIAGNOSIS_GET_UNREAD_MESSAGE,
            f"SELECT 1 AS found FROM scope_messages FORCE INDEX (PRIMARY) WHERE scope_id = {_text(scope_id)} AND seq > {after:d} AND seq <= {through:d} AND author_member_id <> {_text(member_id)} AND body IS NOT NULL LIMIT 1",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: int = _r[0]
        return _value

    def diagnosis_get_unread_reaction(
        self, *, scope_id: str, notify_member_id: str, after: int
    ) -> int | None:
        """The same for reactions to the member's messages."""
        _found, _ = self._run(
            _catalog.DIAGNOSIS_GET_UNREAD_REACTION,
            f"SELECT 1 AS found FROM scope_message_reactions FORCE INDEX (by_notified) WHERE scope_id = {_text(scope_id)} AND notify_member_id = {_text(notify_member_id)} AND activity_seq > {after:d} LIMIT 1",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: int = _r[0]
        return _value

    def draft_list(self, *, pairs: Collection[tuple[str, str]]) -> list[_rows.MessageDraft]:
        """Where some streaming messages stand."""
        if not pairs:
            return []
        _pairs_sql = ",".join([f"({_text(_0)},{_text(_1)})" for _0, _1 in pairs])
        _found, _ = self._run(
            _catalog.DRAFT_LIST,
            f"SELECT scope_id, message_id, seq, author_member_id, characters, tail, appended_at FROM message_drafts WHERE (scope_id, message_id) IN ({_pairs_sql})",
        )
        return [_rows.MessageDraft(*_r) for _r in _found]

    def draft_save(self, rows: Sequence[_rows.MessageDraft]) -> int:
        """Starts streaming messages, and stores their appends."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_text(_r.message_id)}, {_r.seq:d}, {_text(_r.author_member_id)}, {_r.characters:d}, {_text(_r.tail)}, {_r.appended_at:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.DRAFT_SAVE,
                f"INSERT INTO message_drafts (scope_id, message_id, seq, author_member_id, characters, tail, appended_at) VALUES {_batch} ON DUPLICATE KEY UPDATE seq = VALUES(seq), author_member_id = VALUES(author_member_id), characters = VALUES(characters), tail = VALUES(tail), appended_at = VALUES(appended_at)",
            )
            _total += _count
        return _total

    def draft_delete(self, *, pairs: Collection[tuple[str, str]]) -> None:
        """For messages that have ended or were deleted."""
        if not pairs:
            return
        _pairs_sql = ",".join([f"({_text(_0)},{_text(_1)})" for _0, _1 in pairs])
        self._run(
            _catalog.DRAFT_DELETE,
            f"DELETE FROM message_drafts WHERE (scope_id, message_id) IN ({_pairs_sql})",
        )

    def draft_list_times(
        self, *, after_scope_id: str, after_message_id: str, limit: int
    ) -> list[_rows.DraftListTimesRow]:
        """A page of every message that is streaming now, to find the silent ones. An index by
        time would cost each append a write.
        """
        _found, _ = self._run(
            _catalog.DRAFT_LIST_TIMES,
            f"SELECT scope_id, message_id, appended_at FROM message_drafts FORCE INDEX (PRIMARY) WHERE scope_id > {_text(after_scope_id)} OR (scope_id = {_text(after_scope_id)} AND message_id > {_text(after_message_id)}) ORDER BY scope_id, message_id LIMIT {limit:d}",
        )
        return [_rows.DraftListTimesRow(*_r) for _r in _found]

    def piece_insert(self, rows: Sequence[_rows.MessagePiece]) -> int:
        """Stores the tails that have grown long."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.seq:d}, {_r.start_offset:d}, {_text(_r.piece)})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.PIECE_INSERT,
                f"INSERT INTO message_pieces (scope_id, seq, start_offset, piece) VALUES {_batch}",
            )
            _total += _count
        return _total

    def piece_list(
        self, *, places: Sequence[tuple[str, int]], limit: int
    ) -> list[_rows.MessagePiece]:
        """All the pieces of some streaming messages."""
        if not places:
            return []
        _places_sql = " OR ".join(
            [f"(scope_id = {_text(scope_id)} AND seq = {seq:d})" for scope_id, seq in places]
        )
        _found, _ = self._run(
            _catalog.PIECE_LIST,
            f"SELECT scope_id, seq, start_offset, piece FROM message_pieces FORCE INDEX (PRIMARY) WHERE (({_places_sql})) ORDER BY scope_id, seq, start_offset LIMIT {limit:d}",
        )
        return [_rows.MessagePiece(*_r) for _r in _found]

    def piece_delete(self, *, places: Collection[tuple[str, int, int]]) -> None:
        """For messages that have ended or were deleted."""
        if not places:
            return
        _places_sql = ",".join([f"({_text(_0)},{_1:d},{_2:d})" for _0, _1, _2 in places])
        self._run(
            _catalog.PIECE_DELETE,
            f"DELETE FROM message_pieces WHERE (scope_id, seq, start_offset) IN ({_places_sql})",
        )

    def scope_list_threads(
        self, *, parent_scope_id: str | None, after_id: str, limit: int
    ) -> list[str]:
        """A page of the threads of a channel or DM."""
        _found, _ = self._run(
            _catalog.SCOPE_LIST_THREADS,
            f"SELECT id FROM scopes FORCE INDEX (by_parent) WHERE parent_scope_id = {_NULL if parent_scope_id is None else _text(parent_scope_id)} AND id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def scope_list_in_workspace(
        self,
        *,
        workspace_id: str,
        visibility: Literal["private", "public"],
        after_id: str,
        limit: int,
    ) -> list[str]:
        """A page of a workspace's public or private scopes. The private ones include DMs and
        threads.
        """
        _found, _ = self._run(
            _catalog.SCOPE_LIST_IN_WORKSPACE,
            f"SELECT id FROM scopes FORCE INDEX (by_visibility) WHERE workspace_id = {_text(workspace_id)} AND visibility = {_text(visibility)} AND id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def scope_list_sizes(self, *, ids: Collection[str], workspace_id: str) -> list[_rows.ScopeSize]:
        """How much some scopes hold, without filling the cache with their rows."""
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.SCOPE_LIST_SIZES,
            f"SELECT id, type, latest_seq, floor_seq, erased_pos FROM scopes FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return [_rows.ScopeSize(*_r) for _r in _found]

    def file_list_in_scopes(self, *, scope_ids: Collection[str], limit: int) -> list[str]:
        if not scope_ids:
            return []
        _scope_ids_sql = _texts(scope_ids)
        _found, _ = self._run(
            _catalog.FILE_LIST_IN_SCOPES,
            f"SELECT id FROM files FORCE INDEX (by_scope) WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def channel_name_list_of_scopes(
        self, *, scope_ids: Collection[str], limit: int
    ) -> list[_rows.ChannelName]:
        """The names that some channels have, or once had."""
        if not scope_ids:
            return []
        _scope_ids_sql = _texts(scope_ids)
        _found, _ = self._run(
            _catalog.CHANNEL_NAME_LIST_OF_SCOPES,
            f"SELECT name_id, scope_id FROM channel_names FORCE INDEX (by_scope) WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, name_id LIMIT {limit:d}",
        )
        return [_rows.ChannelName(*_r) for _r in _found]

    def client_request_delete(self, *, ids: Collection[str]) -> None:
        """A request's digest would confirm a guess at the name that it gave."""
        if not ids:
            return
        _ids_sql = _texts(ids)
        self._run(
            _catalog.CLIENT_REQUEST_DELETE, f"DELETE FROM client_requests WHERE id IN ({_ids_sql})"
        )

    def default_channels_remove(self, *, scope_id: str, workspace_id: str) -> None:
        self._run(
            _catalog.DEFAULT_CHANNELS_REMOVE,
            f"UPDATE default_channels SET scope_ids = TRIM(REPLACE(scope_ids, {_text(scope_id)}, '')) WHERE workspace_id = {_text(workspace_id)}",
        )

    def invitation_remove_channel(
        self, *, scope_id: str, ids: Collection[str], workspace_id: str
    ) -> None:
        if not ids:
            return
        _ids_sql = _texts(ids)
        self._run(
            _catalog.INVITATION_REMOVE_CHANNEL,
            f"UPDATE invitations SET scope_ids = TRIM(REPLACE(scope_ids, {_text(scope_id)}, '')) WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )

    def audit_list_by_ids(
        self, *, ids: Collection[str], workspace_id: str
    ) -> list[_rows.AuditEntry]:
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.AUDIT_LIST_BY_IDS,
            f"SELECT id, workspace_id, user_id, created_at, action, actor_id, actor_user_id, token_id, by_operator, subject_id, details FROM audit_entries FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return [
            _rows.AuditEntry(
                _r[0], _r[1], _r[2], _r[3], _r[4], _r[5], _r[6], _r[7], bool(_r[8]), _r[9], _r[10]
            )
            for _r in _found
        ]

    def audit_replace_details(self, *, details: str, id: str, workspace_id: str) -> None:
        """Takes the names of erased things out of an entry."""
        self._run(
            _catalog.AUDIT_REPLACE_DETAILS,
            f"UPDATE audit_entries SET details = {_text(details)} WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def member_erase_author(self, *, name: str, id: str, workspace_id: str) -> None:
        """Removes the member that an erased channel's webhook wrote as, and replaces its name."""
        self._run(
            _catalog.MEMBER_ERASE_AUTHOR,
            f"UPDATE workspace_members SET state = IF(state = 'active', 'leaving', state), name = {_text(name)} WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def erase_search_queue(self, *, home_ids: Collection[str], limit: int) -> int:
        if not home_ids:
            return 0
        _home_ids_sql = _texts(home_ids)
        _, _count = self._run(
            _catalog.ERASE_SEARCH_QUEUE,
            f"DELETE FROM search_queue WHERE home_id IN ({_home_ids_sql}) ORDER BY home_id, scope_id LIMIT {limit:d}",
        )
        return _count

    def erase_search_heads(self, *, home_ids: Collection[str]) -> int:
        if not home_ids:
            return 0
        _home_ids_sql = _texts(home_ids)
        _, _count = self._run(
            _catalog.ERASE_SEARCH_HEADS,
            f"DELETE FROM search_heads WHERE home_id IN ({_home_ids_sql})",
        )
        return _count

    def erase_search_blocks(self, *, home_ids: Collection[str], limit: int) -> int:
        if not home_ids:
            return 0
        _home_ids_sql = _texts(home_ids)
        _, _count = self._run(
            _catalog.ERASE_SEARCH_BLOCKS,
            f"DELETE FROM search_blocks WHERE home_id IN ({_home_ids_sql}) ORDER BY home_id, block LIMIT {limit:d}",
        )
        return _count

    def erase_search_shelves(self, *, home_ids: Collection[str], limit: int) -> int:
        if not home_ids:
            return 0
        _home_ids_sql = _texts(home_ids)
        _, _count = self._run(
            _catalog.ERASE_SEARCH_SHELVES,
            f"DELETE FROM search_shelves WHERE home_id IN ({_home_ids_sql}) ORDER BY home_id, shelf, part LIMIT {limit:d}",
        )
        return _count

    def erase_scrub_queue(self, *, scope_ids: Collection[str]) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_SCRUB_QUEUE,
            f"DELETE FROM search_scrub_queue WHERE scope_id IN ({_scope_ids_sql})",
        )
        return _count

    def erase_embedding_queue(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_EMBEDDING_QUEUE,
            f"DELETE FROM search_embedding_queue WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, after_seq, through_seq, pos LIMIT {limit:d}",
        )
        return _count

    def erase_sketch_heads(self, *, home_ids: Collection[str]) -> int:
        if not home_ids:
            return 0
        _home_ids_sql = _texts(home_ids)
        _, _count = self._run(
            _catalog.ERASE_SKETCH_HEADS,
            f"DELETE FROM search_sketch_heads WHERE home_id IN ({_home_ids_sql})",
        )
        return _count

    def erase_sketch_blocks(self, *, home_ids: Collection[str], limit: int) -> int:
        if not home_ids:
            return 0
        _home_ids_sql = _texts(home_ids)
        _, _count = self._run(
            _catalog.ERASE_SKETCH_BLOCKS,
            f"DELETE FROM search_sketch_blocks WHERE home_id IN ({_home_ids_sql}) ORDER BY home_id, block LIMIT {limit:d}",
        )
        return _count

    def erase_messages(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_MESSAGES,
            f"DELETE FROM scope_messages WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, seq LIMIT {limit:d}",
        )
        return _count

    def erase_summaries(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_SUMMARIES,
            f"DELETE FROM message_summaries WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, seq LIMIT {limit:d}",
        )
        return _count

    def erase_drafts(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_DRAFTS,
            f"DELETE FROM message_drafts WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, message_id LIMIT {limit:d}",
        )
        return _count

    def erase_pieces(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_PIECES,
            f"DELETE FROM message_pieces WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, seq, start_offset LIMIT {limit:d}",
        )
        return _count

    def erase_reactions(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_REACTIONS,
            f"DELETE FROM scope_message_reactions WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, message_seq, member_id, reaction LIMIT {limit:d}",
        )
        return _count

    def erase_mentions(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_MENTIONS,
            f"DELETE FROM message_mentions WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, seq, target_id LIMIT {limit:d}",
        )
        return _count

    def erase_sketch_places(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_SKETCH_PLACES,
            f"DELETE FROM search_sketch_places WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, seq LIMIT {limit:d}",
        )
        return _count

    def erase_embeddings(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_EMBEDDINGS,
            f"DELETE FROM search_embeddings WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, seq LIMIT {limit:d}",
        )
        return _count

    def erase_vectors(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_VECTORS,
            f"DELETE FROM search_vectors WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, seq LIMIT {limit:d}",
        )
        return _count

    def user_delete(self, *, id: str) -> None:
        self._run(_catalog.USER_DELETE, f"DELETE FROM users WHERE id = {_text(id)}")

    def domain_join_delete_of_user(self, *, user_id: str, limit: int) -> int:
        _, _count = self._run(
            _catalog.DOMAIN_JOIN_DELETE_OF_USER,
            f"DELETE FROM domain_joins WHERE user_id = {_text(user_id)} ORDER BY workspace_id LIMIT {limit:d}",
        )
        return _count

    def member_set_name(self, *, name: str, id: str, workspace_id: str) -> None:
        self._run(
            _catalog.MEMBER_SET_NAME,
            f"UPDATE workspace_members SET name = {_text(name)} WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def member_raise_revisions(self, *, ids: Collection[str], workspace_id: str) -> None:
        """Each of these members gets `membership.changed`, with the role that they have."""
        if not ids:
            return
        _ids_sql = _texts(ids)
        self._run(
            _catalog.MEMBER_RAISE_REVISIONS,
            f"UPDATE workspace_members FORCE INDEX (PRIMARY) SET revision = revision + 1 WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )

    def creation_disown(self, *, id: str, workspace_id: str) -> None:
        self._run(
            _catalog.CREATION_DISOWN,
            f"UPDATE creations SET creator_user_id = NULL WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def message_list_traces(
        self, *, places: Collection[tuple[str, int]]
    ) -> list[_rows.MessageTrace]:
        """What erasure needs of some messages, without their bodies."""
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.MESSAGE_LIST_TRACES,
            f"SELECT scope_id, seq, id, extras, body IS NULL AS is_deleted FROM scope_messages FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN ({_places_sql})",
        )
        return [_rows.MessageTrace(_r[0], _r[1], _r[2], _r[3], bool(_r[4])) for _r in _found]

    def mention_list_of_messages(
        self, *, places: Sequence[tuple[str, int]], limit: int
    ) -> list[_rows.MentionListOfMessagesRow]:
        if not places:
            return []
        _places_sql = " OR ".join(
            [f"(scope_id = {_text(scope_id)} AND seq = {seq:d})" for scope_id, seq in places]
        )
        _found, _ = self._run(
            _catalog.MENTION_LIST_OF_MESSAGES,
            f"SELECT scope_id, seq, target_id FROM message_mentions FORCE INDEX (PRIMARY) WHERE (({_places_sql})) ORDER BY scope_id, seq, target_id LIMIT {limit:d}",
        )
        return [_rows.MentionListOfMessagesRow(*_r) for _r in _found]

    def mention_delete(self, *, keys: Sequence[tuple[str, int, str]]) -> None:
        if not keys:
            return
        _keys_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND seq = {seq:d} AND target_id = {_text(target_id)})"
                for scope_id, seq, target_id in keys
            ]
        )
        self._run(_catalog.MENTION_DELETE, f"DELETE FROM message_mentions WHERE (({_keys_sql}))")

    def reaction_list_after(
        self, *, starts: Sequence[tuple[str, int]], limit: int
    ) -> list[_rows.ScopeMessageReaction]:
        """The next reactions of one scope, and then of others."""
        if not starts:
            return []
        _starts_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND message_seq > {after_seq:d})"
                for scope_id, after_seq in starts
            ]
        )
        _found, _ = self._run(
            _catalog.REACTION_LIST_AFTER,
            f"SELECT scope_id, message_seq, member_id, reaction, notify_member_id, activity_seq FROM scope_message_reactions FORCE INDEX (PRIMARY) WHERE (({_starts_sql})) ORDER BY scope_id, message_seq, member_id, reaction LIMIT {limit:d}",
        )
        return [_rows.ScopeMessageReaction(*_r) for _r in _found]

    def activity_list_after(
        self, *, starts: Sequence[tuple[str, int]], limit: int
    ) -> list[_rows.ScopeActivityEvent]:
        """The next activity of one scope, and then of others."""
        if not starts:
            return []
        _starts_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND pos > {after_pos:d})"
                for scope_id, after_pos in starts
            ]
        )
        _found, _ = self._run(
            _catalog.ACTIVITY_LIST_AFTER,
            f"SELECT scope_id, pos, seq, kind, actor_member_id, message_seq, revision, reaction, created_at FROM scope_activity_events FORCE INDEX (PRIMARY) WHERE (({_starts_sql})) ORDER BY scope_id, pos LIMIT {limit:d}",
        )
        return [_rows.ScopeActivityEvent(*_r) for _r in _found]

    def activity_blank_reactions(self, *, scope_id: str, positions: Collection[int]) -> None:
        if not positions:
            return
        _positions_sql = ",".join([f"{_0:d}" for _0 in positions])
        self._run(
            _catalog.ACTIVITY_BLANK_REACTIONS,
            f"UPDATE scope_activity_events SET reaction = '' WHERE scope_id = {_text(scope_id)} AND pos IN ({_positions_sql})",
        )

    def scrub_queue_list_of_scopes(self, *, scope_ids: Collection[str]) -> list[_rows.ScrubRange]:
        if not scope_ids:
            return []
        _scope_ids_sql = _texts(scope_ids)
        _found, _ = self._run(
            _catalog.SCRUB_QUEUE_LIST_OF_SCOPES,
            f"SELECT scope_id, after_seq, through_seq FROM search_scrub_queue WHERE scope_id IN ({_scope_ids_sql})",
        )
        return [_rows.ScrubRange(*_r) for _r in _found]

    def purge_list_of_scopes(self, *, scope_ids: Collection[str]) -> list[_rows.ScopePurge]:
        if not scope_ids:
            return []
        _scope_ids_sql = _texts(scope_ids)
        _found, _ = self._run(
            _catalog.PURGE_LIST_OF_SCOPES,
            f"SELECT scope_id, before_at FROM scope_purges WHERE scope_id IN ({_scope_ids_sql})",
        )
        return [_rows.ScopePurge(*_r) for _r in _found]

    def member_remove_many(self, *, ids: Collection[str], workspace_id: str) -> None:
        """Ends the access of members whose workspace is being erased."""
        if not ids:
            return
        _ids_sql = _texts(ids)
        self._run(
            _catalog.MEMBER_REMOVE_MANY,
            f"UPDATE workspace_members SET state = 'removed', user_id = NULL WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )

    def token_list_by_owners(self, *, owner_ids: Collection[str], limit: int) -> list[str]:
        if not owner_ids:
            return []
        _owner_ids_sql = _texts(owner_ids)
        _found, _ = self._run(
            _catalog.TOKEN_LIST_BY_OWNERS,
            f"SELECT id FROM auth_tokens FORCE INDEX (by_owner) WHERE owner_id IN ({_owner_ids_sql}) ORDER BY owner_id, id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def creation_list_in_workspace(
        self, *, workspace_id: str, after_id: str, limit: int
    ) -> list[str]:
        _found, _ = self._run(
            _catalog.CREATION_LIST_IN_WORKSPACE,
            f"SELECT id FROM creations FORCE INDEX (by_workspace) WHERE workspace_id = {_text(workspace_id)} AND id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def domain_join_list_in_workspace(
        self, *, workspace_id: str, after_user_id: str, limit: int
    ) -> list[str]:
        _found, _ = self._run(
            _catalog.DOMAIN_JOIN_LIST_IN_WORKSPACE,
            f"SELECT user_id FROM domain_joins FORCE INDEX (by_workspace) WHERE workspace_id = {_text(workspace_id)} AND user_id > {_text(after_user_id)} ORDER BY user_id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def webhook_list_in_scopes(self, *, scope_ids: Collection[str], limit: int) -> list[str]:
        if not scope_ids:
            return []
        _scope_ids_sql = _texts(scope_ids)
        _found, _ = self._run(
            _catalog.WEBHOOK_LIST_IN_SCOPES,
            f"SELECT id FROM incoming_webhooks FORCE INDEX (by_scope) WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def erase_endpoints(self, *, machine_ids: Collection[str]) -> int:
        if not machine_ids:
            return 0
        _machine_ids_sql = _texts(machine_ids)
        _, _count = self._run(
            _catalog.ERASE_ENDPOINTS,
            f"DELETE FROM machine_endpoints WHERE machine_id IN ({_machine_ids_sql})",
        )
        return _count

    def erase_daemons(self, *, machine_ids: Collection[str]) -> int:
        if not machine_ids:
            return 0
        _machine_ids_sql = _texts(machine_ids)
        _, _count = self._run(
            _catalog.ERASE_DAEMONS,
            f"DELETE FROM machine_daemons WHERE machine_id IN ({_machine_ids_sql})",
        )
        return _count

    def erase_machine_agents(self, *, machine_ids: Collection[str], limit: int) -> int:
        if not machine_ids:
            return 0
        _machine_ids_sql = _texts(machine_ids)
        _, _count = self._run(
            _catalog.ERASE_MACHINE_AGENTS,
            f"DELETE FROM machine_agents WHERE machine_id IN ({_machine_ids_sql}) ORDER BY machine_id, member_id LIMIT {limit:d}",
        )
        return _count

    def erase_outboxes(self, *, machine_ids: Collection[str], limit: int) -> int:
        if not machine_ids:
            return 0
        _machine_ids_sql = _texts(machine_ids)
        _, _count = self._run(
            _catalog.ERASE_OUTBOXES,
            f"DELETE FROM scope_fanout_outbox WHERE machine_id IN ({_machine_ids_sql}) ORDER BY machine_id, created_at, scope_id, seq, agent_member_id LIMIT {limit:d}",
        )
        return _count

    def erase_machines(self, *, ids: Collection[str], workspace_id: str) -> int:
        if not ids:
            return 0
        _ids_sql = _texts(ids)
        _, _count = self._run(
            _catalog.ERASE_MACHINES,
            f"DELETE FROM machines WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return _count

    def erase_memberships(self, *, member_ids: Collection[str], limit: int) -> int:
        if not member_ids:
            return 0
        _member_ids_sql = _texts(member_ids)
        _, _count = self._run(
            _catalog.ERASE_MEMBERSHIPS,
            f"DELETE FROM scope_memberships WHERE member_id IN ({_member_ids_sql}) ORDER BY member_id, scope_id LIMIT {limit:d}",
        )
        return _count

    def erase_notification_settings(self, *, member_ids: Collection[str], limit: int) -> int:
        if not member_ids:
            return 0
        _member_ids_sql = _texts(member_ids)
        _, _count = self._run(
            _catalog.ERASE_NOTIFICATION_SETTINGS,
            f"DELETE FROM scope_notification_settings WHERE member_id IN ({_member_ids_sql}) ORDER BY member_id, scope_id LIMIT {limit:d}",
        )
        return _count

    def erase_markers(self, *, member_ids: Collection[str], limit: int) -> int:
        if not member_ids:
            return 0
        _member_ids_sql = _texts(member_ids)
        _, _count = self._run(
            _catalog.ERASE_MARKERS,
            f"DELETE FROM member_scope_sync_dirty WHERE member_id IN ({_member_ids_sql}) ORDER BY member_id, scope_id LIMIT {limit:d}",
        )
        return _count

    def erase_pending_joins(self, *, member_ids: Collection[str], limit: int) -> int:
        if not member_ids:
            return 0
        _member_ids_sql = _texts(member_ids)
        _, _count = self._run(
            _catalog.ERASE_PENDING_JOINS,
            f"DELETE FROM pending_joins WHERE member_id IN ({_member_ids_sql}) ORDER BY member_id, scope_id LIMIT {limit:d}",
        )
        return _count

    def erase_stream_heads(self, *, member_ids: Collection[str]) -> int:
        if not member_ids:
            return 0
        _member_ids_sql = _texts(member_ids)
        _, _count = self._run(
            _catalog.ERASE_STREAM_HEADS,
            f"DELETE FROM workspace_event_cursors WHERE member_id IN ({_member_ids_sql})",
        )
        return _count

    def erase_stream_rows(self, *, member_ids: Collection[str], limit: int) -> int:
        if not member_ids:
            return 0
        _member_ids_sql = _texts(member_ids)
        _, _count = self._run(
            _catalog.ERASE_STREAM_ROWS,
            f"DELETE FROM im_stream_events WHERE member_id IN ({_member_ids_sql}) ORDER BY member_id, first_event_seq LIMIT {limit:d}",
        )
        return _count

    def erase_stream_positions(self, *, member_ids: Collection[str], limit: int) -> int:
        if not member_ids:
            return 0
        _member_ids_sql = _texts(member_ids)
        _, _count = self._run(
            _catalog.ERASE_STREAM_POSITIONS,
            f"DELETE FROM im_stream_positions WHERE member_id IN ({_member_ids_sql}) ORDER BY member_id, scope_id LIMIT {limit:d}",
        )
        return _count

    def erase_conversations(self, *, member_ids: Collection[str], limit: int) -> int:
        if not member_ids:
            return 0
        _member_ids_sql = _texts(member_ids)
        _, _count = self._run(
            _catalog.ERASE_CONVERSATIONS,
            f"DELETE FROM im_conversation_index WHERE member_id IN ({_member_ids_sql}) ORDER BY member_id, scope_id LIMIT {limit:d}",
        )
        return _count

    def erase_checkpoints(self, *, member_ids: Collection[str], limit: int) -> int:
        if not member_ids:
            return 0
        _member_ids_sql = _texts(member_ids)
        _, _count = self._run(
            _catalog.ERASE_CHECKPOINTS,
            f"DELETE FROM im_stream_cursors WHERE member_id IN ({_member_ids_sql}) ORDER BY member_id, client_id LIMIT {limit:d}",
        )
        return _count

    def erase_sync_cursors(self, *, member_ids: Collection[str], limit: int) -> int:
        if not member_ids:
            return 0
        _member_ids_sql = _texts(member_ids)
        _, _count = self._run(
            _catalog.ERASE_SYNC_CURSORS,
            f"DELETE FROM message_sync_cursors WHERE member_id IN ({_member_ids_sql}) ORDER BY member_id, client_id LIMIT {limit:d}",
        )
        return _count

    def erase_members(self, *, ids: Collection[str], workspace_id: str) -> int:
        if not ids:
            return 0
        _ids_sql = _texts(ids)
        _, _count = self._run(
            _catalog.ERASE_MEMBERS,
            f"DELETE FROM workspace_members WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return _count

    def erase_activities(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_ACTIVITIES,
            f"DELETE FROM scope_activity_events WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, pos LIMIT {limit:d}",
        )
        return _count

    def erase_scope_agents(self, *, scope_ids: Collection[str], limit: int) -> int:
        if not scope_ids:
            return 0
        _scope_ids_sql = _texts(scope_ids)
        _, _count = self._run(
            _catalog.ERASE_SCOPE_AGENTS,
            f"DELETE FROM scope_agents WHERE scope_id IN ({_scope_ids_sql}) ORDER BY scope_id, member_id LIMIT {limit:d}",
        )
        return _count

    def erase_webhooks(self, *, ids: Collection[str], workspace_id: str) -> int:
        if not ids:
            return 0
        _ids_sql = _texts(ids)
        _, _count = self._run(
            _catalog.ERASE_WEBHOOKS,
            f"DELETE FROM incoming_webhooks WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return _count

    def erasure_delete(self, *, id: str) -> None:
        """Drops the job, or the record, of a channel's erasure."""
        self._run(_catalog.ERASURE_DELETE, f"DELETE FROM erasures WHERE id = {_text(id)}")

    def erase_import(self, *, workspace_id: str) -> None:
        """Waits for the batch that an import is storing."""
        self._run(
            _catalog.ERASE_IMPORT, f"DELETE FROM imports WHERE workspace_id = {_text(workspace_id)}"
        )

    def erase_imported_people(self, *, member_ids: Collection[str]) -> int:
        if not member_ids:
            return 0
        _member_ids_sql = _texts(member_ids)
        _, _count = self._run(
            _catalog.ERASE_IMPORTED_PEOPLE,
            f"DELETE FROM imported_people WHERE member_id IN ({_member_ids_sql})",
        )
        return _count

    def erase_retention_policies(self, *, workspace_id: str, limit: int) -> int:
        _, _count = self._run(
            _catalog.ERASE_RETENTION_POLICIES,
            f"DELETE FROM retention_policies WHERE workspace_id = {_text(workspace_id)} ORDER BY scope_id LIMIT {limit:d}",
        )
        return _count

    def erase_scopes(self, *, ids: Collection[str], workspace_id: str) -> int:
        if not ids:
            return 0
        _ids_sql = _texts(ids)
        _, _count = self._run(
            _catalog.ERASE_SCOPES,
            f"DELETE FROM scopes WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return _count

    def erase_invitations(self, *, ids: Collection[str], workspace_id: str) -> int:
        if not ids:
            return 0
        _ids_sql = _texts(ids)
        _, _count = self._run(
            _catalog.ERASE_INVITATIONS,
            f"DELETE FROM invitations WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return _count

    def erase_creations(self, *, ids: Collection[str], workspace_id: str) -> int:
        if not ids:
            return 0
        _ids_sql = _texts(ids)
        _, _count = self._run(
            _catalog.ERASE_CREATIONS,
            f"DELETE FROM creations WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return _count

    def erase_audit_entries(self, *, ids: Collection[str], workspace_id: str) -> int:
        if not ids:
            return 0
        _ids_sql = _texts(ids)
        _, _count = self._run(
            _catalog.ERASE_AUDIT_ENTRIES,
            f"DELETE FROM audit_entries WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return _count

    def erase_domain_joins(self, *, user_ids: Collection[str], workspace_id: str) -> int:
        if not user_ids:
            return 0
        _user_ids_sql = _texts(user_ids)
        _, _count = self._run(
            _catalog.ERASE_DOMAIN_JOINS,
            f"DELETE FROM domain_joins WHERE user_id IN ({_user_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return _count

    def erase_default_channels(self, *, workspace_id: str) -> int:
        _, _count = self._run(
            _catalog.ERASE_DEFAULT_CHANNELS,
            f"DELETE FROM default_channels WHERE workspace_id = {_text(workspace_id)}",
        )
        return _count

    def erasure_insert(
        self,
        *,
        id: str,
        kind: Literal["user", "channel", "workspace"],
        workspace_id: str,
        requested_by: str,
        created_at: int,
    ) -> int:
        """Changes no row if the subject has a job."""
        _, _count = self._run(
            _catalog.ERASURE_INSERT,
            f"INSERT INTO erasures ( id, kind, workspace_id, requested_by, created_at, stage, resume_after, counts, finished_at, revision, lease_ends_at ) VALUES ({_text(id)}, {_text(kind)}, {_text(workspace_id)}, {_text(requested_by)}, {created_at:d}, '', '', '{{}}', 0, 0, 0) ON DUPLICATE KEY UPDATE id = id",
        )
        return _count

    def erasure_get(self, *, id: str) -> _rows.Erasure | None:
        _found, _ = self._run(
            _catalog.ERASURE_GET,
            f"SELECT id, kind, workspace_id, requested_by, created_at, stage, resume_after, counts, finished_at, revision, lease_ends_at FROM erasures WHERE id = {_text(id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.Erasure = _rows.Erasure(*_r)
        return _value

    def erasure_list(self, *, after_id: str, limit: int) -> list[_rows.Erasure]:
        _found, _ = self._run(
            _catalog.ERASURE_LIST,
            f"SELECT id, kind, workspace_id, requested_by, created_at, stage, resume_after, counts, finished_at, revision, lease_ends_at FROM erasures WHERE id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_rows.Erasure(*_r) for _r in _found]

    def erasure_list_unfinished(self, *, after_id: str, limit: int) -> list[str]:
        _found, _ = self._run(
            _catalog.ERASURE_LIST_UNFINISHED,
            f"SELECT id FROM erasures FORCE INDEX (by_finish) WHERE finished_at = 0 AND id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def erasure_save(
        self,
        *,
        stage: str,
        resume_after: str,
        counts: str,
        finished_at: int,
        lease_ends_at: int,
        id: str,
        revision: int,
    ) -> int:
        """Takes the lease or records a batch, unless the row has changed since it was read."""
        _, _count = self._run(
            _catalog.ERASURE_SAVE,
            f"UPDATE erasures SET stage = {_text(stage)}, resume_after = {_text(resume_after)}, counts = {_text(counts)}, finished_at = {finished_at:d}, lease_ends_at = {lease_ends_at:d}, revision = revision + 1 WHERE id = {_text(id)} AND revision = {revision:d}",
        )
        return _count

    def erasure_delete_finished(self, *, id: str) -> int:
        _, _count = self._run(
            _catalog.ERASURE_DELETE_FINISHED,
            f"DELETE FROM erasures WHERE id = {_text(id)} AND finished_at > 0",
        )
        return _count

    def export_list_reactions(
        self, *, keys: Sequence[tuple[str, int]], limit: int
    ) -> list[_rows.ScopeMessageReaction]:
        """Who reacted to some messages. The limit is above the sum of their counts."""
        if not keys:
            return []
        _keys_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND message_seq = {message_seq:d})"
                for scope_id, message_seq in keys
            ]
        )
        _found, _ = self._run(
            _catalog.EXPORT_LIST_REACTIONS,
            f"SELECT scope_id, message_seq, member_id, reaction, notify_member_id, activity_seq FROM scope_message_reactions FORCE INDEX (PRIMARY) WHERE (({_keys_sql})) ORDER BY scope_id, message_seq, member_id, reaction LIMIT {limit:d}",
        )
        return [_rows.ScopeMessageReaction(*_r) for _r in _found]

    def export_get_audit_entry(
        self, *, id: str, workspace_id: str
    ) -> _rows.ExportGetAuditEntryRow | None:
        """A person's export is open only while the audit log shows that they began it."""
        _found, _ = self._run(
            _catalog.EXPORT_GET_AUDIT_ENTRY,
            f"SELECT actor_id, created_at FROM audit_entries WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.ExportGetAuditEntryRow = _rows.ExportGetAuditEntryRow(*_r)
        return _value

    def file_store_bind(self, *, secret: str) -> int:
        """Names the store, before its first blob. It changes no row if another server was first."""
        _, _count = self._run(
            _catalog.FILE_STORE_BIND,
            f"INSERT INTO server_secrets (name, secret) VALUES ('file_store', {_text(secret)}) ON DUPLICATE KEY UPDATE name = name",
        )
        return _count

    def file_store_rebind(self, *, new: str, old: str) -> int:
        """Records the store's latest mark, unless another server has just left one."""
        _, _count = self._run(
            _catalog.FILE_STORE_REBIND,
            f"UPDATE server_secrets SET secret = {_text(new)} WHERE name = 'file_store' AND secret = {_text(old)}",
        )
        return _count

    def file_insert(self, row: _rows.File) -> None:
        """An upload, before its bytes are published. A repeat changes nothing."""
        self._run(
            _catalog.FILE_INSERT,
            f"INSERT INTO files (id, workspace_id, scope_id, member_id, state, name, size, content_type, width, height, created_at, pending_id) VALUES ({_text(row.id)}, {_text(row.workspace_id)}, {_text(row.scope_id)}, {_text(row.member_id)}, {_text(row.state)}, {_text(row.name)}, {row.size:d}, {_text(row.content_type)}, {row.width:d}, {row.height:d}, {row.created_at:d}, {_text(row.pending_id)}) ON DUPLICATE KEY UPDATE id = id",
        )

    def file_list(self, *, keys: Sequence[tuple[str, str]]) -> list[_rows.File]:
        if not keys:
            return []
        _keys_sql = " OR ".join(
            [
                f"(workspace_id = {_text(workspace_id)} AND id = {_text(id)})"
                for workspace_id, id in keys
            ]
        )
        _found, _ = self._run(
            _catalog.FILE_LIST,
            f"SELECT id, workspace_id, scope_id, member_id, state, name, size, content_type, width, height, message_scope_id, message_id, created_at, pending_id FROM files WHERE (({_keys_sql}))",
        )
        return [_rows.File(*_r) for _r in _found]

    def file_save(self, rows: Sequence[_rows.File]) -> int:
        """Files that a commit has sent or deleted. Their rows exist, so this is a batch of
        updates.
        """
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.id)}, {_text(_r.workspace_id)}, {_text(_r.scope_id)}, {_text(_r.member_id)}, {_text(_r.state)}, {_text(_r.name)}, {_r.size:d}, {_text(_r.content_type)}, {_r.width:d}, {_r.height:d}, {_NULL if _r.message_scope_id is None else _text(_r.message_scope_id)}, {_NULL if _r.message_id is None else _text(_r.message_id)}, {_r.created_at:d}, {_text(_r.pending_id)})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.FILE_SAVE,
                f"INSERT INTO files (id, workspace_id, scope_id, member_id, state, name, size, content_type, width, height, message_scope_id, message_id, created_at, pending_id) VALUES {_batch} ON DUPLICATE KEY UPDATE state = VALUES(state), pending_id = VALUES(pending_id), name = VALUES(name), message_scope_id = VALUES(message_scope_id), message_id = VALUES(message_id)",
            )
            _total += _count
        return _total

    def message_list_undeleted(
        self, *, keys: Sequence[tuple[str, str]]
    ) -> list[_rows.MessageListUndeletedRow]:
        """Whether files still have their messages."""
        if not keys:
            return []
        _keys_sql = " OR ".join(
            [f"(scope_id = {_text(scope_id)} AND id = {_text(id)})" for scope_id, id in keys]
        )
        _found, _ = self._run(
            _catalog.MESSAGE_LIST_UNDELETED,
            f"SELECT scope_id, id, seq FROM scope_messages FORCE INDEX (by_id) WHERE (({_keys_sql})) AND body IS NOT NULL",
        )
        return [_rows.MessageListUndeletedRow(*_r) for _r in _found]

    def file_list_pending(self, *, skip_id: str, limit: int) -> list[_rows.File]:
        """The sweep's queue: unsent files, and deleted ones that still have their bytes."""
        _found, _ = self._run(
            _catalog.FILE_LIST_PENDING,
            f"SELECT id, workspace_id, scope_id, member_id, state, name, size, content_type, width, height, message_scope_id, message_id, created_at, pending_id FROM files FORCE INDEX (pending) WHERE pending_id > {_text(skip_id)} ORDER BY pending_id LIMIT {limit:d}",
        )
        return [_rows.File(*_r) for _r in _found]

    def file_list_all(self, *, after_id: str, limit: int) -> list[_rows.File]:
        _found, _ = self._run(
            _catalog.FILE_LIST_ALL,
            f"SELECT id, workspace_id, scope_id, member_id, state, name, size, content_type, width, height, message_scope_id, message_id, created_at, pending_id FROM files WHERE id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_rows.File(*_r) for _r in _found]

    def file_mark_deleted(self, *, ids: Collection[str]) -> None:
        """For files whose messages are gone. Nothing else changes those rows, so it needs no
        scope's lock.
        """
        if not ids:
            return
        _ids_sql = _texts(ids)
        self._run(
            _catalog.FILE_MARK_DELETED,
            f"UPDATE files SET state = 'deleted', name = '', pending_id = id WHERE id IN ({_ids_sql})",
        )

    def file_delete(self, *, ids: Collection[str]) -> None:
        """Once their bytes are gone."""
        if not ids:
            return
        _ids_sql = _texts(ids)
        self._run(_catalog.FILE_DELETE, f"DELETE FROM files WHERE id IN ({_ids_sql})")

    def file_discard(self, *, id: str, workspace_id: str) -> None:
        """An upload that found its scope erased, once its bytes are gone."""
        self._run(
            _catalog.FILE_DISCARD,
            f"DELETE FROM files WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def file_freeing_pause(self, *, seconds: int) -> bool | None:
        """A backup holds this lock, so that no file of its moment loses its bytes before they
        are copied. True once held. It ends with the connection.
        """
        _found, _ = self._run(
            _catalog.FILE_FREEING_PAUSE,
            f"SELECT GET_LOCK(LEFT(SHA2(CONCAT('agentteam.files.', DATABASE()), 256), 60), {seconds:d}) AS held",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: bool = bool(_r[0])
        return _value

    def file_freeing_is_allowed(self) -> bool | None:
        _found, _ = self._run(
            _catalog.FILE_FREEING_IS_ALLOWED,
            "SELECT IS_FREE_LOCK(LEFT(SHA2(CONCAT('agentteam.files.', DATABASE()), 256), 60)) AS allowed",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: bool = bool(_r[0])
        return _value

    def witness_list_scopes(
        self, *, ids: Collection[str], workspace_ids: Collection[str]
    ) -> list[_rows.ScopeVersion]:
        """The present versions of the scopes that a server last saw change."""
        if not ids or not workspace_ids:
            return []
        _ids_sql = _texts(ids)
        _workspace_ids_sql = _texts(workspace_ids)
        _found, _ = self._run(
            _catalog.WITNESS_LIST_SCOPES,
            f"SELECT w.id, w.version FROM scopes w FORCE INDEX (PRIMARY) WHERE w.id IN ({_ids_sql}) AND w.workspace_id IN ({_workspace_ids_sql})",
        )
        return [_rows.ScopeVersion(*_r) for _r in _found]

    def witness_list_memberships(
        self, *, pairs: Collection[tuple[str, str]]
    ) -> list[_rows.WitnessListMembershipsRow]:
        """The same for memberships."""
        if not pairs:
            return []
        _pairs_sql = ",".join([f"({_text(_0)},{_text(_1)})" for _0, _1 in pairs])
        _found, _ = self._run(
            _catalog.WITNESS_LIST_MEMBERSHIPS,
            f"SELECT member_id, scope_id, revision FROM scope_memberships FORCE INDEX (PRIMARY) WHERE (member_id, scope_id) IN ({_pairs_sql})",
        )
        return [_rows.WitnessListMembershipsRow(*_r) for _r in _found]

    def witness_list_stream_rows(
        self, *, pairs: Collection[tuple[str, int]]
    ) -> list[_rows.WitnessListStreamRowsRow]:
        """The same for stream rows."""
        if not pairs:
            return []
        _pairs_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in pairs])
        _found, _ = self._run(
            _catalog.WITNESS_LIST_STREAM_ROWS,
            f"SELECT member_id, first_event_seq, nonce FROM im_stream_events FORCE INDEX (PRIMARY) WHERE (member_id, first_event_seq) IN ({_pairs_sql})",
        )
        return [_rows.WitnessListStreamRowsRow(*_r) for _r in _found]

    def witness_list_erased(self, *, ids: Collection[str]) -> list[str]:
        """Which of the workspaces that lack such rows have been erased."""
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.WITNESS_LIST_ERASED, f"SELECT id FROM erasures WHERE id IN ({_ids_sql})"
        )
        return [_r[0] for _r in _found]

    def history_replace(self, *, digest: str) -> None:
        """Starts a new history, unless another server has just done so. The old one is named by
        its digest.
        """
        self._run(
            _catalog.HISTORY_REPLACE,
            f"UPDATE server_secrets SET secret = LOWER(HEX(RANDOM_BYTES(32))) WHERE name = 'history' AND SHA2(secret, 256) = {_text(digest)}",
        )

    def stream_delete_stranded(self, *, keys: Sequence[tuple[str, int, int]]) -> None:
        """Deletes stream rows that a server appended before it noticed that earlier rows had
        been lost.
        """
        if not keys:
            return
        _keys_sql = " OR ".join(
            [
                f"(member_id = {_text(member_id)} AND first_event_seq = {first_event_seq:d} AND nonce = {nonce:d})"
                for member_id, first_event_seq, nonce in keys
            ]
        )
        self._run(
            _catalog.STREAM_DELETE_STRANDED, f"DELETE FROM im_stream_events WHERE (({_keys_sql}))"
        )

    def secret_insert_if_absent(self, *, name: str) -> None:
        """The database makes each shared secret, so that none is ever in a statement that it may
        log.
        """
        self._run(
            _catalog.SECRET_INSERT_IF_ABSENT,
            f"INSERT INTO server_secrets (name, secret) VALUES ({_text(name)}, LOWER(HEX(RANDOM_BYTES(32)))) ON DUPLICATE KEY UPDATE name = name",
        )

    def secret_get(self, *, name: str) -> str | None:
        _found, _ = self._run(
            _catalog.SECRET_GET, f"SELECT secret FROM server_secrets WHERE name = {_text(name)}"
        )
        if not _found:
            return None
        _r = _found[0]
        _value: str = _r[0]
        return _value

    def user_insert(self, *, id: str, name: str, created_at: int) -> None:
        self._run(
            _catalog.USER_INSERT,
            f"INSERT INTO users (id, name, created_at) VALUES ({_text(id)}, {_text(name)}, {created_at:d}) ON DUPLICATE KEY UPDATE id = id",
        )

    def user_get(self, *, id: str) -> _rows.User | None:
        _found, _ = self._run(
            _catalog.USER_GET,
            f"SELECT id, name, created_at, active, may_create_workspaces, title, picture_id FROM users WHERE id = {_text(id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.User = _rows.User(_r[0], _r[1], _r[2], bool(_r[3]), bool(_r[4]), _r[5], _r[6])
        return _value

    def user_lock(self, *, id: str) -> _rows.User | None:
        """Orders a change of name or a deactivation with the user's joining a workspace."""
        _found, _ = self._run(
            _catalog.USER_LOCK,
            f"SELECT id, name, created_at, active, may_create_workspaces, title, picture_id FROM users WHERE id = {_text(id)} FOR UPDATE",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.User = _rows.User(_r[0], _r[1], _r[2], bool(_r[3]), bool(_r[4]), _r[5], _r[6])
        return _value

    def user_list(self, *, ids: Collection[str]) -> list[_rows.User]:
        """The profiles of a page of members."""
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.USER_LIST,
            f"SELECT id, name, created_at, active, may_create_workspaces, title, picture_id FROM users WHERE id IN ({_ids_sql})",
        )
        return [
            _rows.User(_r[0], _r[1], _r[2], bool(_r[3]), bool(_r[4]), _r[5], _r[6]) for _r in _found
        ]

    def user_list_all(self, *, after_id: str, limit: int) -> list[_rows.User]:
        _found, _ = self._run(
            _catalog.USER_LIST_ALL,
            f"SELECT id, name, created_at, active, may_create_workspaces, title, picture_id FROM users WHERE id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [
            _rows.User(_r[0], _r[1], _r[2], bool(_r[3]), bool(_r[4]), _r[5], _r[6]) for _r in _found
        ]

    def user_list_inactive(self, *, ids: Collection[str]) -> list[str]:
        """Which of the users who opened a socket with a JWT have been deactivated."""
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.USER_LIST_INACTIVE,
            f"SELECT id FROM users WHERE id IN ({_ids_sql}) AND active = FALSE",
        )
        return [_r[0] for _r in _found]

    def user_save(self, row: _rows.User) -> None:
        self._run(
            _catalog.USER_SAVE,
            f"UPDATE users SET name = {_text(row.name)}, active = {row.active:d}, may_create_workspaces = {row.may_create_workspaces:d}, title = {_NULL if row.title is None else _text(row.title)}, picture_id = {_NULL if row.picture_id is None else _text(row.picture_id)} WHERE id = {_text(row.id)}",
        )

    def token_insert(self, row: _rows.AuthToken) -> None:
        self._run(
            _catalog.TOKEN_INSERT,
            f"INSERT INTO auth_tokens (id, digest, owner_id, created_at, kind, name, read_only, expires_at) VALUES ({_text(row.id)}, {_binary(row.digest)}, {_text(row.owner_id)}, {row.created_at:d}, {_text(row.kind)}, {_NULL if row.name is None else _text(row.name)}, {row.read_only:d}, {_NULL if row.expires_at is None else _integer(row.expires_at)}) ON DUPLICATE KEY UPDATE id = id",
        )

    def token_authenticate(self, *, id: str) -> _rows.TokenAuthenticateRow | None:
        """Authenticates a request. `active` is NULL unless the token is a user's."""
        _found, _ = self._run(
            _catalog.TOKEN_AUTHENTICATE,
            f"SELECT t.digest, t.owner_id, t.kind, t.read_only, t.expires_at, u.active FROM auth_tokens t LEFT JOIN users u ON u.id = t.owner_id WHERE t.id = {_text(id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.TokenAuthenticateRow = _rows.TokenAuthenticateRow(
            _r[0], _r[1], _r[2], bool(_r[3]), _r[4], None if _r[5] is None else bool(_r[5])
        )
        return _value

    def token_get(self, *, id: str) -> _rows.AuthToken | None:
        _found, _ = self._run(
            _catalog.TOKEN_GET,
            f"SELECT id, digest, owner_id, created_at, kind, name, read_only, expires_at FROM auth_tokens WHERE id = {_text(id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.AuthToken = _rows.AuthToken(
            _r[0], _r[1], _r[2], _r[3], _r[4], _r[5], bool(_r[6]), _r[7]
        )
        return _value

    def token_list_by_owner(
        self, *, owner_id: str, after_id: str, limit: int
    ) -> list[_rows.AuthToken]:
        _found, _ = self._run(
            _catalog.TOKEN_LIST_BY_OWNER,
            f"SELECT id, digest, owner_id, created_at, kind, name, read_only, expires_at FROM auth_tokens FORCE INDEX (by_owner) WHERE owner_id = {_text(owner_id)} AND id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [
            _rows.AuthToken(_r[0], _r[1], _r[2], _r[3], _r[4], _r[5], bool(_r[6]), _r[7])
            for _r in _found
        ]

    def token_count_existing(self, *, ids: Collection[str]) -> int | None:
        """Tells in one row whether any open socket's token has been revoked."""
        if not ids:
            return None
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.TOKEN_COUNT_EXISTING,
            f"SELECT COUNT(*) AS found FROM auth_tokens WHERE id IN ({_ids_sql})",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: int = _r[0]
        return _value

    def token_list_existing(self, *, ids: Collection[str]) -> list[str]:
        """Tells which of them were."""
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.TOKEN_LIST_EXISTING, f"SELECT id FROM auth_tokens WHERE id IN ({_ids_sql})"
        )
        return [_r[0] for _r in _found]

    def token_list_expired(
        self, *, kind: Literal["api", "session", "borrowed"], before: int | None, limit: int
    ) -> list[str]:
        _found, _ = self._run(
            _catalog.TOKEN_LIST_EXPIRED,
            f"SELECT id FROM auth_tokens FORCE INDEX (by_expiry) WHERE kind = {_text(kind)} AND expires_at < {_NULL if before is None else _integer(before)} ORDER BY expires_at, id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def token_owner_machine(self, *, id: str) -> _rows.Machine | None:
        _found, _ = self._run(
            _catalog.TOKEN_OWNER_MACHINE,
            f"SELECT id, workspace_id, name, daemon_version, created_at FROM machines WHERE id = {_text(id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.Machine = _rows.Machine(*_r)
        return _value

    def token_owner_member(self, *, id: str) -> _rows.WorkspaceMember | None:
        _found, _ = self._run(
            _catalog.TOKEN_OWNER_MEMBER,
            f"SELECT id, workspace_id, user_id, kind, machine_id, name, role, state, revision, created_at FROM workspace_members WHERE id = {_text(id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.WorkspaceMember = _rows.WorkspaceMember(*_r)
        return _value

    def token_delete_many(self, *, ids: Collection[str]) -> int:
        if not ids:
            return 0
        _ids_sql = _texts(ids)
        _, _count = self._run(
            _catalog.TOKEN_DELETE_MANY, f"DELETE FROM auth_tokens WHERE id IN ({_ids_sql})"
        )
        return _count

    def token_delete(self, *, id: str) -> int:
        _, _count = self._run(
            _catalog.TOKEN_DELETE, f"DELETE FROM auth_tokens WHERE id = {_text(id)}"
        )
        return _count

    def import_insert(self, *, workspace_id: str, source_id: str, plan_id: str) -> int:
        """Of two runs that start together, one changes no row."""
        _, _count = self._run(
            _catalog.IMPORT_INSERT,
            f"INSERT INTO imports (workspace_id, source_id, plan_id, batches_done) VALUES ({_text(workspace_id)}, {_text(source_id)}, {_text(plan_id)}, 0) ON DUPLICATE KEY UPDATE plan_id = plan_id",
        )
        return _count

    def import_get_by_source(self, *, source_id: str) -> _rows.Import | None:
        _found, _ = self._run(
            _catalog.IMPORT_GET_BY_SOURCE,
            f"SELECT workspace_id, source_id, plan_id, batches_done, report FROM imports WHERE source_id = {_text(source_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.Import = _rows.Import(*_r)
        return _value

    def import_list_finished(self, *, workspace_ids: Collection[str]) -> list[str]:
        if not workspace_ids:
            return []
        _workspace_ids_sql = _texts(workspace_ids)
        _found, _ = self._run(
            _catalog.IMPORT_LIST_FINISHED,
            f"SELECT workspace_id FROM imports WHERE workspace_id IN ({_workspace_ids_sql}) AND report IS NOT NULL",
        )
        return [_r[0] for _r in _found]

    def import_lock(self, *, workspace_id: str) -> int | None:
        """Runs of one import take turns, so each batch is stored once."""
        _found, _ = self._run(
            _catalog.IMPORT_LOCK,
            f"SELECT batches_done FROM imports WHERE workspace_id = {_text(workspace_id)} FOR UPDATE",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: int = _r[0]
        return _value

    def import_advance(self, *, batches_done: int, report: str | None, workspace_id: str) -> None:
        self._run(
            _catalog.IMPORT_ADVANCE,
            f"UPDATE imports SET batches_done = {batches_done:d}, report = {_NULL if report is None else _text(report)} WHERE workspace_id = {_text(workspace_id)}",
        )

    def imported_member_insert(self, rows: Sequence[_rows.WorkspaceMember]) -> int:
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.id)}, {_text(_r.workspace_id)}, {_text(_r.kind)}, {_text(_r.name)}, {_text(_r.role)}, {_text(_r.state)}, {_r.revision:d}, {_r.created_at:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.IMPORTED_MEMBER_INSERT,
                f"INSERT INTO workspace_members (id, workspace_id, kind, name, role, state, revision, created_at) VALUES {_batch}",
            )
            _total += _count
        return _total

    def imported_member_claim(
        self, *, user_id: str | None, name: str, id: str, workspace_id: str
    ) -> None:
        self._run(
            _catalog.IMPORTED_MEMBER_CLAIM,
            f"UPDATE workspace_members SET user_id = {_NULL if user_id is None else _text(user_id)}, name = {_text(name)} WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def imported_person_insert(self, rows: Sequence[_rows.ImportedPeople]) -> int:
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.member_id)}, {_text(_r.workspace_id)}, {_NULL if _r.email is None else _text(_r.email)}, {_NULL if _r.email_id is None else _text(_r.email_id)})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.IMPORTED_PERSON_INSERT,
                f"INSERT INTO imported_people (member_id, workspace_id, email, email_id) VALUES {_batch}",
            )
            _total += _count
        return _total

    def imported_person_list(
        self, *, workspace_id: str, after_member_id: str, limit: int
    ) -> list[_rows.ImportedPeople]:
        """A page of a workspace's people who have yet to claim their accounts."""
        _found, _ = self._run(
            _catalog.IMPORTED_PERSON_LIST,
            f"SELECT member_id, workspace_id, email, email_id FROM imported_people FORCE INDEX (by_workspace) WHERE workspace_id = {_text(workspace_id)} AND member_id > {_text(after_member_id)} ORDER BY member_id LIMIT {limit:d}",
        )
        return [_rows.ImportedPeople(*_r) for _r in _found]

    def imported_person_list_by_email(
        self, *, email_id: str | None, limit: int
    ) -> list[_rows.ImportedPeople]:
        _found, _ = self._run(
            _catalog.IMPORTED_PERSON_LIST_BY_EMAIL,
            f"SELECT member_id, workspace_id, email, email_id FROM imported_people FORCE INDEX (by_email) WHERE email_id = {_NULL if email_id is None else _text(email_id)} ORDER BY member_id LIMIT {limit:d}",
        )
        return [_rows.ImportedPeople(*_r) for _r in _found]

    def imported_person_delete(self, *, member_id: str, workspace_id: str) -> int:
        """Of a claim and a removal, or two claims, only the first changes a row."""
        _, _count = self._run(
            _catalog.IMPORTED_PERSON_DELETE,
            f"DELETE FROM imported_people WHERE member_id = {_text(member_id)} AND workspace_id = {_text(workspace_id)}",
        )
        return _count

    def invitation_insert(self, row: _rows.Invitation) -> None:
        self._run(
            _catalog.INVITATION_INSERT,
            f"INSERT INTO invitations (id, workspace_id, digest, salt, role, scope_ids, max_uses, uses, created_by, created_at, expires_at, member_id) VALUES ({_text(row.id)}, {_text(row.workspace_id)}, {_binary(row.digest)}, {_binary(row.salt)}, {_text(row.role)}, {_text(row.scope_ids)}, {_NULL if row.max_uses is None else _integer(row.max_uses)}, {row.uses:d}, {_text(row.created_by)}, {row.created_at:d}, {row.expires_at:d}, {_NULL if row.member_id is None else _text(row.member_id)})",
        )

    def invitation_get(self, *, id: str, workspace_id: str) -> _rows.Invitation | None:
        _found, _ = self._run(
            _catalog.INVITATION_GET,
            f"SELECT id, workspace_id, digest, salt, role, scope_ids, max_uses, uses, created_by, created_at, expires_at, member_id FROM invitations WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.Invitation = _rows.Invitation(*_r)
        return _value

    def invitation_lock(self, *, id: str, workspace_id: str) -> _rows.Invitation | None:
        """Those who accept one invitation take turns, so that its uses are counted exactly."""
        _found, _ = self._run(
            _catalog.INVITATION_LOCK,
            f"SELECT id, workspace_id, digest, salt, role, scope_ids, max_uses, uses, created_by, created_at, expires_at, member_id FROM invitations WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)} FOR UPDATE",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.Invitation = _rows.Invitation(*_r)
        return _value

    def invitation_list(
        self, *, workspace_id: str, after_expires_at: int, after_id: str, limit: int
    ) -> list[_rows.Invitation]:
        """A page of a workspace's invitations, from the one that expires first."""
        _found, _ = self._run(
            _catalog.INVITATION_LIST,
            f"SELECT id, workspace_id, digest, salt, role, scope_ids, max_uses, uses, created_by, created_at, expires_at, member_id FROM invitations FORCE INDEX (by_expiry) WHERE workspace_id = {_text(workspace_id)} AND (expires_at > {after_expires_at:d} OR (expires_at = {after_expires_at:d} AND id > {_text(after_id)})) ORDER BY expires_at, id LIMIT {limit:d}",
        )
        return [_rows.Invitation(*_r) for _r in _found]

    def invitation_list_expired(self, *, workspace_id: str, before: int, limit: int) -> list[str]:
        _found, _ = self._run(
            _catalog.INVITATION_LIST_EXPIRED,
            f"SELECT id FROM invitations FORCE INDEX (by_expiry) WHERE workspace_id = {_text(workspace_id)} AND expires_at < {before:d} ORDER BY expires_at, id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def invitation_count_use(self, *, id: str, workspace_id: str) -> None:
        self._run(
            _catalog.INVITATION_COUNT_USE,
            f"UPDATE invitations SET uses = uses + 1 WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def invitation_delete(self, *, id: str, workspace_id: str) -> None:
        self._run(
            _catalog.INVITATION_DELETE,
            f"DELETE FROM invitations WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def default_channels_get(self, *, workspace_id: str) -> str | None:
        _found, _ = self._run(
            _catalog.DEFAULT_CHANNELS_GET,
            f"SELECT scope_ids FROM default_channels WHERE workspace_id = {_text(workspace_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: str = _r[0]
        return _value

    def default_channels_save(self, *, workspace_id: str, scope_ids: str) -> None:
        self._run(
            _catalog.DEFAULT_CHANNELS_SAVE,
            f"INSERT INTO default_channels (workspace_id, scope_ids) VALUES ({_text(workspace_id)}, {_text(scope_ids)}) ON DUPLICATE KEY UPDATE scope_ids = {_text(scope_ids)}",
        )

    def pending_join_insert(self, rows: Sequence[_rows.PendingJoin]) -> int:
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.member_id)}, {_text(_r.scope_id)}, {_text(_r.workspace_id)}, {_r.is_invited:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.PENDING_JOIN_INSERT,
                f"INSERT INTO pending_joins (member_id, scope_id, workspace_id, is_invited) VALUES {_batch}",
            )
            _total += _count
        return _total

    def pending_join_list(self, *, member_id: str, limit: int) -> list[_rows.PendingJoin]:
        _found, _ = self._run(
            _catalog.PENDING_JOIN_LIST,
            f"SELECT member_id, scope_id, workspace_id, is_invited FROM pending_joins WHERE member_id = {_text(member_id)} ORDER BY scope_id LIMIT {limit:d}",
        )
        return [_rows.PendingJoin(_r[0], _r[1], _r[2], bool(_r[3])) for _r in _found]

    def pending_join_list_all(
        self, *, after_member_id: str, after_scope_id: str, limit: int
    ) -> list[_rows.PendingJoin]:
        """Joins that a crash or a stuck channel has left undone."""
        _found, _ = self._run(
            _catalog.PENDING_JOIN_LIST_ALL,
            f"SELECT member_id, scope_id, workspace_id, is_invited FROM pending_joins WHERE member_id > {_text(after_member_id)} OR (member_id = {_text(after_member_id)} AND scope_id > {_text(after_scope_id)}) ORDER BY member_id, scope_id LIMIT {limit:d}",
        )
        return [_rows.PendingJoin(_r[0], _r[1], _r[2], bool(_r[3])) for _r in _found]

    def pending_join_delete(self, *, member_id: str, scope_id: str) -> int:
        """Of two servers that make one join, the second changes no row."""
        _, _count = self._run(
            _catalog.PENDING_JOIN_DELETE,
            f"DELETE FROM pending_joins WHERE member_id = {_text(member_id)} AND scope_id = {_text(scope_id)}",
        )
        return _count

    def marker_save(self, rows: Sequence[_rows.MemberScopeSyncDirty]) -> int:
        """Marks scopes dirty. Revision 0, which restores swept markers, changes no existing row."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.member_id)}, {_text(_r.scope_id)}, {_r.revision:d})" for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.MARKER_SAVE,
                f"INSERT INTO member_scope_sync_dirty (member_id, scope_id, revision) VALUES {_batch} ON DUPLICATE KEY UPDATE revision = GREATEST(revision, VALUES(revision))",
            )
            _total += _count
        return _total

    def marker_list_window(
        self, *, starts: Sequence[tuple[str, str]], limit: int
    ) -> list[_rows.MemberScopeSyncDirty]:
        """For catching up: the next markers of one member, and then of others, up to the scan
        budget.
        """
        if not starts:
            return []
        _starts_sql = " OR ".join(
            [
                f"(member_id = {_text(member_id)} AND scope_id > {_text(after_scope_id)})"
                for member_id, after_scope_id in starts
            ]
        )
        _found, _ = self._run(
            _catalog.MARKER_LIST_WINDOW,
            f"SELECT member_id, scope_id, revision FROM member_scope_sync_dirty WHERE (({_starts_sql})) ORDER BY member_id, scope_id LIMIT {limit:d}",
        )
        return [_rows.MemberScopeSyncDirty(*_r) for _r in _found]

    def marker_list_all(
        self, *, after_member_id: str, after_scope_id: str, limit: int
    ) -> list[_rows.MemberScopeSyncDirty]:
        """The sweeper's next page."""
        _found, _ = self._run(
            _catalog.MARKER_LIST_ALL,
            f"SELECT member_id, scope_id, revision FROM member_scope_sync_dirty WHERE member_id > {_text(after_member_id)} OR (member_id = {_text(after_member_id)} AND scope_id > {_text(after_scope_id)}) ORDER BY member_id, scope_id LIMIT {limit:d}",
        )
        return [_rows.MemberScopeSyncDirty(*_r) for _r in _found]

    def marker_delete(self, *, markers: Sequence[tuple[str, str, int]]) -> int:
        """Deletes markers that the stream has caught up with, unless rewritten since they were
        read.
        """
        if not markers:
            return 0
        _markers_sql = " OR ".join(
            [
                f"(member_id = {_text(member_id)} AND scope_id = {_text(scope_id)} AND revision = {revision:d})"
                for member_id, scope_id, revision in markers
            ]
        )
        _, _count = self._run(
            _catalog.MARKER_DELETE, f"DELETE FROM member_scope_sync_dirty WHERE (({_markers_sql}))"
        )
        return _count

    def membership_list(
        self, *, pairs: Collection[tuple[str, str]], limit: int
    ) -> list[_rows.Membership]:
        """Memberships by whole key, each with its notification setting and mention marks. The
        limit is the number of keys: it keeps the list below the join, where TiDB plans it
        several times faster.
        """
        if not pairs:
            return []
        _pairs_sql = ",".join([f"({_text(_0)},{_text(_1)})" for _0, _1 in pairs])
        _found, _ = self._run(
            _catalog.MEMBERSHIP_LIST,
            f"SELECT m.member_id, m.scope_id, m.state, m.effective_from_seq, m.effective_from_activity_seq, m.parent_epoch, m.joined_at, m.last_read_seq, m.last_read_activity_seq, m.latest_reaction_seq, m.pinned, m.archived, m.revision, m.read_revision, m.list_revision, m.settings_revision, n.mode AS notification, n.mention_seq, n.mention_activity_seq, n.mention_pos FROM ( SELECT member_id, scope_id, state, effective_from_seq, effective_from_activity_seq, parent_epoch, joined_at, last_read_seq, last_read_activity_seq, latest_reaction_seq, pinned, archived, revision, read_revision, list_revision, settings_revision FROM scope_memberships FORCE INDEX (PRIMARY) WHERE (scope_memberships.member_id, scope_memberships.scope_id) IN ({_pairs_sql}) LIMIT {limit:d} ) m LEFT JOIN scope_notification_settings n ON n.member_id = m.member_id AND n.scope_id = m.scope_id",
        )
        return [
            _rows.Membership(
                _r[0],
                _r[1],
                _r[2],
                _r[3],
                _r[4],
                _r[5],
                _r[6],
                _r[7],
                _r[8],
                _r[9],
                bool(_r[10]),
                bool(_r[11]),
                _r[12],
                _r[13],
                _r[14],
                _r[15],
                _r[16],
                _r[17],
                _r[18],
                _r[19],
            )
            for _r in _found
        ]

    def membership_lock(
        self, *, pairs: Collection[tuple[str, str]]
    ) -> list[_rows.MembershipLockRow]:
        """Locks memberships, so that marking a scope read need not lock the scope."""
        if not pairs:
            return []
        _pairs_sql = ",".join([f"({_text(_0)},{_text(_1)})" for _0, _1 in pairs])
        _found, _ = self._run(
            _catalog.MEMBERSHIP_LOCK,
            f"SELECT member_id, scope_id FROM scope_memberships FORCE INDEX (PRIMARY) WHERE (member_id, scope_id) IN ({_pairs_sql}) FOR UPDATE NOWAIT",
        )
        return [_rows.MembershipLockRow(*_r) for _r in _found]

    def membership_save(self, rows: Sequence[_rows.Membership]) -> int:
        """Writes memberships that are locked or, under their scope's lock, new."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.member_id)}, {_text(_r.scope_id)}, {_text(_r.state)}, {_r.effective_from_seq:d}, {_r.effective_from_activity_seq:d}, {_r.parent_epoch:d}, {_r.joined_at:d}, {_r.last_read_seq:d}, {_r.last_read_activity_seq:d}, {_r.latest_reaction_seq:d}, {_r.pinned:d}, {_r.archived:d}, {_r.revision:d}, {_r.read_revision:d}, {_r.list_revision:d}, {_r.settings_revision:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.MEMBERSHIP_SAVE,
                f"INSERT INTO scope_memberships (member_id, scope_id, state, effective_from_seq, effective_from_activity_seq, parent_epoch, joined_at, last_read_seq, last_read_activity_seq, latest_reaction_seq, pinned, archived, revision, read_revision, list_revision, settings_revision) VALUES {_batch} ON DUPLICATE KEY UPDATE state = VALUES(state), effective_from_seq = VALUES(effective_from_seq), effective_from_activity_seq = VALUES(effective_from_activity_seq), parent_epoch = VALUES(parent_epoch), joined_at = VALUES(joined_at), last_read_seq = VALUES(last_read_seq), last_read_activity_seq = VALUES(last_read_activity_seq), latest_reaction_seq = VALUES(latest_reaction_seq), pinned = VALUES(pinned), archived = VALUES(archived), revision = VALUES(revision), read_revision = VALUES(read_revision), list_revision = VALUES(list_revision), settings_revision = VALUES(settings_revision)",
            )
            _total += _count
        return _total

    def membership_list_scopes(
        self,
        *,
        member_id: str,
        state: Literal["left", "joined", "following"],
        after_scope_id: str,
        limit: int,
    ) -> list[str]:
        """A page of the scopes that a member has joined, or of the threads they follow."""
        _found, _ = self._run(
            _catalog.MEMBERSHIP_LIST_SCOPES,
            f"SELECT scope_id FROM scope_memberships FORCE INDEX (by_member) WHERE member_id = {_text(member_id)} AND state = {_text(state)} AND scope_id > {_text(after_scope_id)} ORDER BY scope_id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def membership_list_behind(
        self, *, member_id: str, after_scope_id: str, limit: int
    ) -> list[_rows.MembershipListBehindRow]:
        """Of a page of a member's scopes, a row for each in which their read positions are
        behind the tails. All the others share one row, with an empty id, which is for finding
        the next page. It reads two stored rows for each; MySQL also counts three reads of its
        temporary tables.
        """
        _found, _ = self._run(
            _catalog.MEMBERSHIP_LIST_BEHIND,
            f"SELECT /*+ INL_JOIN(s) */ IF(m.state <> 'left' AND (s.latest_seq > m.last_read_seq OR s.latest_activity_seq > m.last_read_activity_seq), m.scope_id, '') AS behind_id, MAX(m.scope_id) AS last_id, COUNT(*) AS memberships FROM ( SELECT scope_id, state, last_read_seq, last_read_activity_seq FROM scope_memberships FORCE INDEX (PRIMARY) WHERE member_id = {_text(member_id)} AND scope_id > {_text(after_scope_id)} ORDER BY scope_id LIMIT {limit:d} ) m LEFT JOIN scopes s ON s.id = m.scope_id GROUP BY behind_id",
        )
        return [_rows.MembershipListBehindRow(*_r) for _r in _found]

    def membership_list_members(
        self,
        *,
        scope_id: str,
        state: Literal["left", "joined", "following"],
        after_member_id: str,
        limit: int,
    ) -> list[str]:
        """A page of a scope's members."""
        _found, _ = self._run(
            _catalog.MEMBERSHIP_LIST_MEMBERS,
            f"SELECT member_id FROM scope_memberships FORCE INDEX (by_scope) WHERE scope_id = {_text(scope_id)} AND state = {_text(state)} AND member_id > {_text(after_member_id)} ORDER BY member_id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def membership_list_rosters(
        self, *, scopes: Sequence[tuple[str, Literal["left", "joined", "following"]]], limit: int
    ) -> list[_rows.MembershipListRostersRow]:
        """Everyone in some small scopes, to write their markers. The limit is the sum of their
        counts.
        """
        if not scopes:
            return []
        _scopes_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND state = {_text(state)})"
                for scope_id, state in scopes
            ]
        )
        _found, _ = self._run(
            _catalog.MEMBERSHIP_LIST_ROSTERS,
            f"SELECT member_id, scope_id FROM scope_memberships FORCE INDEX (by_scope) WHERE (({_scopes_sql})) ORDER BY scope_id, state, member_id LIMIT {limit:d}",
        )
        return [_rows.MembershipListRostersRow(*_r) for _r in _found]

    def notification_save(
        self,
        *,
        member_id: str,
        scope_id: str,
        mode: Literal["active", "quiet", "mute", "auto-wake", "no-wake"],
    ) -> None:
        self._run(
            _catalog.NOTIFICATION_SAVE,
            f"INSERT INTO scope_notification_settings (member_id, scope_id, mode) VALUES ({_text(member_id)}, {_text(scope_id)}, {_text(mode)}) ON DUPLICATE KEY UPDATE mode = VALUES(mode)",
        )

    def mention_save(self, rows: Sequence[_rows.MessageMention]) -> int:
        """Stores new mentions, and withdraws or restores old ones."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.seq:d}, {_text(_r.target_id)}, {_text(_r.author_member_id)}, {_r.activity_seq:d}, {_r.created_at:d}, {_r.withdrawn:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.MENTION_SAVE,
                f"INSERT INTO message_mentions (scope_id, seq, target_id, author_member_id, activity_seq, created_at, withdrawn) VALUES {_batch} ON DUPLICATE KEY UPDATE author_member_id = VALUES(author_member_id), activity_seq = VALUES(activity_seq), withdrawn = VALUES(withdrawn)",
            )
            _total += _count
        return _total

    def mention_list(self, *, keys: Sequence[tuple[str, int, str]]) -> list[_rows.MessageMention]:
        """Which of a changed message's mentions have counted before."""
        if not keys:
            return []
        _keys_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND seq = {seq:d} AND target_id = {_text(target_id)})"
                for scope_id, seq, target_id in keys
            ]
        )
        _found, _ = self._run(
            _catalog.MENTION_LIST,
            f"SELECT scope_id, seq, target_id, author_member_id, activity_seq, created_at, withdrawn FROM message_mentions FORCE INDEX (PRIMARY) WHERE (({_keys_sql}))",
        )
        return [
            _rows.MessageMention(_r[0], _r[1], _r[2], _r[3], _r[4], _r[5], bool(_r[6]))
            for _r in _found
        ]

    def mention_list_before(
        self, *, target_id: str, before_at: int, before_scope_id: str, before_seq: int, limit: int
    ) -> list[_rows.MessageMention]:
        """A page of the mentions of a member, or of a workspace's `<@channel>`, newest first."""
        _found, _ = self._run(
            _catalog.MENTION_LIST_BEFORE,
            f"SELECT scope_id, seq, target_id, author_member_id, activity_seq, created_at, withdrawn FROM message_mentions FORCE INDEX (by_time) WHERE target_id = {_text(target_id)} AND withdrawn = FALSE AND (created_at < {before_at:d} OR (created_at = {before_at:d} AND scope_id < {_text(before_scope_id)}) OR (created_at = {before_at:d} AND scope_id = {_text(before_scope_id)} AND seq < {before_seq:d})) ORDER BY created_at DESC, scope_id DESC, seq DESC LIMIT {limit:d}",
        )
        return [
            _rows.MessageMention(_r[0], _r[1], _r[2], _r[3], _r[4], _r[5], bool(_r[6]))
            for _r in _found
        ]

    def mention_list_newest(
        self, *, scope_id: str, target_id: str, limit: int
    ) -> list[_rows.MessageMention]:
        """After a withdrawal: the remaining mentions in the newest messages."""
        _found, _ = self._run(
            _catalog.MENTION_LIST_NEWEST,
            f"SELECT scope_id, seq, target_id, author_member_id, activity_seq, created_at, withdrawn FROM message_mentions FORCE INDEX (by_seq) WHERE scope_id = {_text(scope_id)} AND target_id = {_text(target_id)} AND withdrawn = FALSE ORDER BY seq DESC LIMIT {limit:d}",
        )
        return [
            _rows.MessageMention(_r[0], _r[1], _r[2], _r[3], _r[4], _r[5], bool(_r[6]))
            for _r in _found
        ]

    def mention_list_newest_added(
        self, *, scope_id: str, target_id: str, limit: int
    ) -> list[_rows.MessageMention]:
        """The same, for those that were added after their message was sent."""
        _found, _ = self._run(
            _catalog.MENTION_LIST_NEWEST_ADDED,
            f"SELECT scope_id, seq, target_id, author_member_id, activity_seq, created_at, withdrawn FROM message_mentions FORCE INDEX (by_activity) WHERE scope_id = {_text(scope_id)} AND target_id = {_text(target_id)} AND withdrawn = FALSE AND activity_seq > 0 ORDER BY activity_seq DESC, seq DESC LIMIT {limit:d}",
        )
        return [
            _rows.MessageMention(_r[0], _r[1], _r[2], _r[3], _r[4], _r[5], bool(_r[6]))
            for _r in _found
        ]

    def mention_mark_save(self, rows: Sequence[_rows.MentionMarkSaveParams]) -> int:
        """Records members' newest mentions. A send gives no activity, and leaves that as it is."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.member_id)}, {_text(_r.scope_id)}, 'active', {_NULL if _r.mention_seq is None else _integer(_r.mention_seq)}, {_NULL if _r.mention_activity_seq is None else _integer(_r.mention_activity_seq)}, {_NULL if _r.mention_pos is None else _integer(_r.mention_pos)})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.MENTION_MARK_SAVE,
                f"INSERT INTO scope_notification_settings (member_id, scope_id, mode, mention_seq, mention_activity_seq, mention_pos) VALUES {_batch} ON DUPLICATE KEY UPDATE mention_seq = VALUES(mention_seq), mention_activity_seq = IFNULL(VALUES(mention_activity_seq), mention_activity_seq), mention_pos = VALUES(mention_pos)",
            )
            _total += _count
        return _total

    def mention_channel_marks_save(
        self, *, channel_mentions: str | None, id: str, workspace_id: str
    ) -> None:
        """Records a scope's newest `<@channel>` mentions. A new thread gets them when it is
        inserted.
        """
        self._run(
            _catalog.MENTION_CHANNEL_MARKS_SAVE,
            f"UPDATE scopes SET channel_mentions = {_NULL if channel_mentions is None else _text(channel_mentions)} WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def mention_list_candidates(
        self, *, after_scope_id: str, after_seq: int, limit: int
    ) -> list[_rows.MentionListCandidatesRow]:
        """A page of every message, for the backfill: which may hold a mention."""
        _found, _ = self._run(
            _catalog.MENTION_LIST_CANDIDATES,
            f"SELECT scope_id, seq, id, IFNULL(INSTR(body, '<@'), 0) > 0 AS may_mention FROM scope_messages FORCE INDEX (PRIMARY) WHERE scope_id > {_text(after_scope_id)} OR (scope_id = {_text(after_scope_id)} AND seq > {after_seq:d}) ORDER BY scope_id, seq LIMIT {limit:d}",
        )
        return [_rows.MentionListCandidatesRow(_r[0], _r[1], _r[2], bool(_r[3])) for _r in _found]

    def message_insert(self, rows: Sequence[_rows.ScopeMessage]) -> int:
        """Stores a batch of sends."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.seq:d}, {_text(_r.id)}, {_text(_r.workspace_id)}, {_text(_r.author_member_id)}, {_NULL if _r.client_message_id is None else _text(_r.client_message_id)}, {_NULL if _r.body is None else _text(_r.body)}, {_r.created_at:d}, {_r.prior_seq:d}, {_r.prior_other_seq:d}, {_NULL if _r.extras is None else _text(_r.extras)})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.MESSAGE_INSERT,
                f"INSERT INTO scope_messages (scope_id, seq, id, workspace_id, author_member_id, client_message_id, body, created_at, prior_seq, prior_other_seq, extras) VALUES {_batch}",
            )
            _total += _count
        return _total

    def message_list_stored(
        self, *, pairs: Collection[tuple[str, str]]
    ) -> list[_rows.MessageListStoredRow]:
        """Which sends of a batch are repeats. It reads only the index."""
        if not pairs:
            return []
        _pairs_sql = ",".join([f"({_text(_0)},{_text(_1)})" for _0, _1 in pairs])
        _found, _ = self._run(
            _catalog.MESSAGE_LIST_STORED,
            f"SELECT scope_id, id FROM scope_messages FORCE INDEX (by_id) WHERE (scope_id, id) IN ({_pairs_sql})",
        )
        return [_rows.MessageListStoredRow(*_r) for _r in _found]

    def message_list_by_ids(self, *, keys: Sequence[tuple[str, str]]) -> list[_rows.ScopeMessage]:
        if not keys:
            return []
        _keys_sql = " OR ".join(
            [f"(scope_id = {_text(scope_id)} AND id = {_text(id)})" for scope_id, id in keys]
        )
        _found, _ = self._run(
            _catalog.MESSAGE_LIST_BY_IDS,
            f"SELECT scope_id, seq, id, workspace_id, author_member_id, client_message_id, body, created_at, prior_seq, prior_other_seq, revision, edited_at, first_body_digest, reactions, reaction_revision, reply_count, last_reply_at, extras FROM scope_messages FORCE INDEX (by_id) WHERE (({_keys_sql}))",
        )
        return [_rows.ScopeMessage(*_r) for _r in _found]

    def message_list_in_ranges(
        self, *, ranges: Sequence[tuple[str, int, int]]
    ) -> list[_rows.ScopeMessage]:
        """History pages, snapshots and replay. `seq` has no gaps, so each range's ends are
        worked out from the scope's tail and the database reads exactly the rows that it
        returns.
        """
        if not ranges:
            return []
        _ranges_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND seq > {after:d} AND seq <= {through:d})"
                for scope_id, after, through in ranges
            ]
        )
        _found, _ = self._run(
            _catalog.MESSAGE_LIST_IN_RANGES,
            f"SELECT scope_id, seq, id, workspace_id, author_member_id, client_message_id, body, created_at, prior_seq, prior_other_seq, revision, edited_at, first_body_digest, reactions, reaction_revision, reply_count, last_reply_at, extras FROM scope_messages FORCE INDEX (PRIMARY) WHERE (({_ranges_sql}))",
        )
        return [_rows.ScopeMessage(*_r) for _r in _found]

    def message_list_short_in_ranges(
        self, *, ranges: Sequence[tuple[str, int, int]], longest: int
    ) -> list[_rows.ScopeMessage]:
        """The same, without the messages whose text, reactions and extras take more than
        `longest` bytes.
        """
        if not ranges:
            return []
        _ranges_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND seq > {after:d} AND seq <= {through:d})"
                for scope_id, after, through in ranges
            ]
        )
        _found, _ = self._run(
            _catalog.MESSAGE_LIST_SHORT_IN_RANGES,
            f"SELECT scope_id, seq, id, workspace_id, author_member_id, client_message_id, body, created_at, prior_seq, prior_other_seq, revision, edited_at, first_body_digest, reactions, reaction_revision, reply_count, last_reply_at, extras FROM scope_messages FORCE INDEX (PRIMARY) WHERE (({_ranges_sql})) AND IFNULL(LENGTH(body), 0) + IFNULL(LENGTH(reactions), 0) + IFNULL(LENGTH(extras), 0) <= {longest:d}",
        )
        return [_rows.ScopeMessage(*_r) for _r in _found]

    def message_list_sizes_in_ranges(
        self, *, ranges: Sequence[tuple[str, int, int]]
    ) -> list[_rows.MessageListSizesInRangesRow]:
        """The bytes of each message, to choose the long ones that fit an answer."""
        if not ranges:
            return []
        _ranges_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND seq > {after:d} AND seq <= {through:d})"
                for scope_id, after, through in ranges
            ]
        )
        _found, _ = self._run(
            _catalog.MESSAGE_LIST_SIZES_IN_RANGES,
            f"SELECT scope_id, seq, IFNULL(LENGTH(body), 0) + IFNULL(LENGTH(reactions), 0) + IFNULL(LENGTH(extras), 0) AS size FROM scope_messages FORCE INDEX (PRIMARY) WHERE (({_ranges_sql}))",
        )
        return [_rows.MessageListSizesInRangesRow(_r[0], _r[1], int(_r[2])) for _r in _found]

    def message_save(self, rows: Sequence[_rows.ScopeMessage]) -> int:
        """Saves edits and deletes. The rows exist, so nothing is inserted."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.seq:d}, {_text(_r.id)}, {_text(_r.workspace_id)}, {_text(_r.author_member_id)}, {_NULL if _r.body is None else _text(_r.body)}, {_r.created_at:d}, {_r.prior_seq:d}, {_r.prior_other_seq:d}, {_r.revision:d}, {_NULL if _r.edited_at is None else _integer(_r.edited_at)}, {_NULL if _r.first_body_digest is None else _text(_r.first_body_digest)}, {_NULL if _r.reactions is None else _text(_r.reactions)}, {_r.reaction_revision:d}, {_r.reply_count:d}, {_NULL if _r.last_reply_at is None else _integer(_r.last_reply_at)}, {_NULL if _r.extras is None else _text(_r.extras)}, {_NULL if _r.client_message_id is None else _text(_r.client_message_id)})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.MESSAGE_SAVE,
                f"INSERT INTO scope_messages (scope_id, seq, id, workspace_id, author_member_id, body, created_at, prior_seq, prior_other_seq, revision, edited_at, first_body_digest, reactions, reaction_revision, reply_count, last_reply_at, extras, client_message_id) VALUES {_batch} ON DUPLICATE KEY UPDATE body = VALUES(body), extras = VALUES(extras), client_message_id = VALUES(client_message_id), revision = VALUES(revision), edited_at = VALUES(edited_at), first_body_digest = VALUES(first_body_digest), reactions = VALUES(reactions), reaction_revision = VALUES(reaction_revision), reply_count = VALUES(reply_count), last_reply_at = VALUES(last_reply_at)",
            )
            _total += _count
        return _total

    def message_save_summaries(self, rows: Sequence[_rows.ScopeMessage]) -> int:
        """Saves reaction counts and thread summaries. The rows exist, so nothing is inserted."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.seq:d}, {_text(_r.id)}, {_text(_r.workspace_id)}, {_text(_r.author_member_id)}, {_r.created_at:d}, {_r.prior_seq:d}, {_r.prior_other_seq:d}, {_r.revision:d}, {_NULL if _r.reactions is None else _text(_r.reactions)}, {_r.reaction_revision:d}, {_r.reply_count:d}, {_NULL if _r.last_reply_at is None else _integer(_r.last_reply_at)})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.MESSAGE_SAVE_SUMMARIES,
                f"INSERT INTO scope_messages (scope_id, seq, id, workspace_id, author_member_id, created_at, prior_seq, prior_other_seq, revision, reactions, reaction_revision, reply_count, last_reply_at) VALUES {_batch} ON DUPLICATE KEY UPDATE revision = VALUES(revision), reactions = VALUES(reactions), reaction_revision = VALUES(reaction_revision), reply_count = VALUES(reply_count), last_reply_at = VALUES(last_reply_at)",
            )
            _total += _count
        return _total

    def message_list_links(
        self, *, scope_id: str, after: int, through: int
    ) -> list[_rows.MessageListLinksRow]:
        """What a delete needs to find the newest undeleted message."""
        _found, _ = self._run(
            _catalog.MESSAGE_LIST_LINKS,
            f"SELECT seq, author_member_id, prior_seq, prior_other_seq, body IS NULL AS is_deleted FROM scope_messages FORCE INDEX (PRIMARY) WHERE scope_id = {_text(scope_id)} AND seq > {after:d} AND seq <= {through:d}",
        )
        return [_rows.MessageListLinksRow(_r[0], _r[1], _r[2], _r[3], bool(_r[4])) for _r in _found]

    def message_shorten_links(
        self, *, prior_seq: int, prior_other_seq: int, scope_id: str, seq: int
    ) -> None:
        """Links past messages that have been deleted, so that no delete walks over them again."""
        self._run(
            _catalog.MESSAGE_SHORTEN_LINKS,
            f"UPDATE scope_messages SET prior_seq = LEAST(prior_seq, {prior_seq:d}), prior_other_seq = LEAST(prior_other_seq, {prior_other_seq:d}) WHERE scope_id = {_text(scope_id)} AND seq = {seq:d}",
        )

    def migration_create_database(self, *, database: str) -> None:
        """Create the database that the URL names, on a first start."""
        self._run(
            _catalog.MIGRATION_CREATE_DATABASE,
            f"CREATE DATABASE IF NOT EXISTS {_identifier(database)} CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin",
        )

    def migration_lock(self, *, seconds: int) -> bool | None:
        """Wait for this database's migration lock; true once held. Lock names are server-wide
        and at most 64 characters long, hence the hash. The lock ends with the connection.
        """
        _found, _ = self._run(
            _catalog.MIGRATION_LOCK,
            f"SELECT GET_LOCK(LEFT(SHA2(CONCAT('agentteam.migrate.', DATABASE()), 256), 60), {seconds:d}) AS held",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: bool = bool(_r[0])
        return _value

    def migration_list_required(self) -> list[int]:
        """The migrations that a server must know."""
        _found, _ = self._run(
            _catalog.MIGRATION_LIST_REQUIRED,
            "SELECT version FROM schema_migrations ORDER BY version LIMIT 1000",
        )
        return [_r[0] for _r in _found]

    def migration_require(self, *, version: int, name: str, applied_at: int) -> None:
        """Stops servers that do not know this migration from starting."""
        self._run(
            _catalog.MIGRATION_REQUIRE,
            f"INSERT INTO schema_migrations (version, name, applied_at) VALUES ({version:d}, {_text(name)}, {applied_at:d}) ON DUPLICATE KEY UPDATE version = version",
        )

    def migration_list_applied(self) -> list[_rows.SchemaHistory]:
        _found, _ = self._run(
            _catalog.MIGRATION_LIST_APPLIED,
            "SELECT version, name, checksum, applied_at FROM schema_history ORDER BY version LIMIT 1000",
        )
        return [_rows.SchemaHistory(*_r) for _r in _found]

    def migration_record(self, rows: Sequence[_rows.SchemaHistory]) -> int:
        """Notes that every statement of these migrations has run. A checksum is never replaced."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_r.version:d}, {_text(_r.name)}, {_text(_r.checksum)}, {_r.applied_at:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.MIGRATION_RECORD,
                f"INSERT INTO schema_history (version, name, checksum, applied_at) VALUES {_batch} ON DUPLICATE KEY UPDATE version = version",
            )
            _total += _count
        return _total

    def stray_picture_insert(self, *, id: str, created_at: int) -> None:
        self._run(
            _catalog.STRAY_PICTURE_INSERT,
            f"INSERT INTO stray_pictures (id, created_at) VALUES ({_text(id)}, {created_at:d}) ON DUPLICATE KEY UPDATE id = id",
        )

    def stray_picture_list(self, *, after_id: str, limit: int) -> list[_rows.StrayPicture]:
        _found, _ = self._run(
            _catalog.STRAY_PICTURE_LIST,
            f"SELECT id, created_at FROM stray_pictures WHERE id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_rows.StrayPicture(*_r) for _r in _found]

    def stray_picture_delete(self, *, id: str) -> int:
        _, _count = self._run(
            _catalog.STRAY_PICTURE_DELETE, f"DELETE FROM stray_pictures WHERE id = {_text(id)}"
        )
        return _count

    def message_list_times(
        self, *, places: Collection[tuple[str, int]]
    ) -> list[_rows.MessageListTimesRow]:
        """One step of a binary search for a time, in each of some scopes."""
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.MESSAGE_LIST_TIMES,
            f"SELECT scope_id, seq, created_at FROM scope_messages FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN ({_places_sql})",
        )
        return [_rows.MessageListTimesRow(*_r) for _r in _found]

    def activity_list_times(
        self, *, places: Sequence[tuple[str, int]]
    ) -> list[_rows.ActivityListTimesRow]:
        """The same, in their activities."""
        if not places:
            return []
        _places_sql = " OR ".join(
            [f"(scope_id = {_text(scope_id)} AND seq = {seq:d})" for scope_id, seq in places]
        )
        _found, _ = self._run(
            _catalog.ACTIVITY_LIST_TIMES,
            f"SELECT scope_id, seq, pos, created_at FROM scope_activity_events FORCE INDEX (by_seq) WHERE (({_places_sql}))",
        )
        return [_rows.ActivityListTimesRow(*_r) for _r in _found]

    def purge_start(self, *, scope_id: str, before_at: int) -> int:
        """Changes one row if no purge of the channel or DM was unfinished, and otherwise none or
        two.
        """
        _, _count = self._run(
            _catalog.PURGE_START,
            f"INSERT INTO scope_purges (scope_id, before_at) VALUES ({_text(scope_id)}, {before_at:d}) ON DUPLICATE KEY UPDATE before_at = GREATEST(before_at, VALUES(before_at))",
        )
        return _count

    def purge_list(self, *, after_scope_id: str, limit: int) -> list[_rows.ScopePurge]:
        """A page of the purges that are unfinished."""
        _found, _ = self._run(
            _catalog.PURGE_LIST,
            f"SELECT scope_id, before_at FROM scope_purges WHERE scope_id > {_text(after_scope_id)} ORDER BY scope_id LIMIT {limit:d}",
        )
        return [_rows.ScopePurge(*_r) for _r in _found]

    def purge_finish(self, *, scope_id: str, before_at: int) -> None:
        """The row stays if another purge reaches further."""
        self._run(
            _catalog.PURGE_FINISH,
            f"DELETE FROM scope_purges WHERE scope_id = {_text(scope_id)} AND before_at <= {before_at:d}",
        )

    def purge_list_messages(
        self, *, scope_id: str, after: int, through: int, limit: int
    ) -> list[_rows.PurgeListMessagesRow]:
        """The next rows under a floor, without their bodies."""
        _found, _ = self._run(
            _catalog.PURGE_LIST_MESSAGES,
            f"SELECT seq, id, last_reply_at, extras, body IS NULL AS is_deleted, client_message_id, first_body_digest FROM scope_messages FORCE INDEX (PRIMARY) WHERE scope_id = {_text(scope_id)} AND seq > {after:d} AND seq <= {through:d} ORDER BY seq LIMIT {limit:d}",
        )
        return [
            _rows.PurgeListMessagesRow(_r[0], _r[1], _r[2], _r[3], bool(_r[4]), _r[5], _r[6])
            for _r in _found
        ]

    def message_list_kept(self, *, scope_id: str, through: int, limit: int) -> list[int]:
        """The newest rows under a floor. Once it has been purged, they are all roots of threads."""
        _found, _ = self._run(
            _catalog.MESSAGE_LIST_KEPT,
            f"SELECT seq FROM scope_messages FORCE INDEX (PRIMARY) WHERE scope_id = {_text(scope_id)} AND seq <= {through:d} ORDER BY seq DESC LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def purge_messages(self, *, scope_id: str, seqs: Collection[int]) -> None:
        if not seqs:
            return
        _seqs_sql = ",".join([f"{_0:d}" for _0 in seqs])
        self._run(
            _catalog.PURGE_MESSAGES,
            f"DELETE FROM scope_messages WHERE scope_id = {_text(scope_id)} AND seq IN ({_seqs_sql})",
        )

    def purge_activities(self, *, scope_id: str, through: int, limit: int) -> int:
        """Oldest first, so that a reader who finds one activity has all the later ones."""
        _, _count = self._run(
            _catalog.PURGE_ACTIVITIES,
            f"DELETE FROM scope_activity_events WHERE scope_id = {_text(scope_id)} AND pos <= {through:d} ORDER BY pos LIMIT {limit:d}",
        )
        return _count

    def purge_list_mentions(
        self, *, scope_id: str, through: int, limit: int
    ) -> list[_rows.MessageMention]:
        _found, _ = self._run(
            _catalog.PURGE_LIST_MENTIONS,
            f"SELECT scope_id, seq, target_id, author_member_id, activity_seq, created_at, withdrawn FROM message_mentions FORCE INDEX (PRIMARY) WHERE scope_id = {_text(scope_id)} AND seq <= {through:d} ORDER BY seq, target_id LIMIT {limit:d}",
        )
        return [
            _rows.MessageMention(_r[0], _r[1], _r[2], _r[3], _r[4], _r[5], bool(_r[6]))
            for _r in _found
        ]

    def purge_mentions(self, *, scope_id: str, through: int, limit: int) -> int:
        """Deletes the page that PurgeListMentions has just read."""
        _, _count = self._run(
            _catalog.PURGE_MENTIONS,
            f"DELETE FROM message_mentions WHERE scope_id = {_text(scope_id)} AND seq <= {through:d} ORDER BY seq, target_id LIMIT {limit:d}",
        )
        return _count

    def purge_list_reactions(
        self, *, scope_id: str, through: int, limit: int
    ) -> list[_rows.ScopeMessageReaction]:
        _found, _ = self._run(
            _catalog.PURGE_LIST_REACTIONS,
            f"SELECT scope_id, message_seq, member_id, reaction, notify_member_id, activity_seq FROM scope_message_reactions FORCE INDEX (PRIMARY) WHERE scope_id = {_text(scope_id)} AND message_seq <= {through:d} ORDER BY message_seq, member_id, reaction LIMIT {limit:d}",
        )
        return [_rows.ScopeMessageReaction(*_r) for _r in _found]

    def purge_reactions(self, *, scope_id: str, through: int, limit: int) -> int:
        """Deletes the page that PurgeListReactions has just read."""
        _, _count = self._run(
            _catalog.PURGE_REACTIONS,
            f"DELETE FROM scope_message_reactions WHERE scope_id = {_text(scope_id)} AND message_seq <= {through:d} ORDER BY message_seq, member_id, reaction LIMIT {limit:d}",
        )
        return _count

    def purge_list_sketches(self, *, scope_id: str, through: int, limit: int) -> list[int]:
        _found, _ = self._run(
            _catalog.PURGE_LIST_SKETCHES,
            f"SELECT seq FROM search_sketch_places FORCE INDEX (PRIMARY) WHERE scope_id = {_text(scope_id)} AND seq <= {through:d} ORDER BY seq LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def purge_embeddings(self, *, scope_id: str, through: int, limit: int) -> int:
        _, _count = self._run(
            _catalog.PURGE_EMBEDDINGS,
            f"DELETE FROM search_embeddings WHERE scope_id = {_text(scope_id)} AND seq <= {through:d} ORDER BY seq LIMIT {limit:d}",
        )
        return _count

    def purge_vectors(self, *, scope_id: str, through: int, limit: int) -> int:
        _, _count = self._run(
            _catalog.PURGE_VECTORS,
            f"DELETE FROM search_vectors WHERE scope_id = {_text(scope_id)} AND seq <= {through:d} ORDER BY seq LIMIT {limit:d}",
        )
        return _count

    def purge_search_blocks(self, *, home_id: str, blocks: Collection[int]) -> None:
        """Deletes blocks that have lost their last doc."""
        if not blocks:
            return
        _blocks_sql = ",".join([f"{_0:d}" for _0 in blocks])
        self._run(
            _catalog.PURGE_SEARCH_BLOCKS,
            f"DELETE FROM search_blocks WHERE home_id = {_text(home_id)} AND block IN ({_blocks_sql})",
        )

    def outbox_list_after(
        self,
        *,
        machine_id: str,
        after_at: int,
        after_scope_id: str,
        after_seq: int,
        after_member_id: str,
        limit: int,
    ) -> list[_rows.ScopeFanoutOutbox]:
        """A page of a machine's outbox, to find the rows of purged messages."""
        _found, _ = self._run(
            _catalog.OUTBOX_LIST_AFTER,
            f"SELECT machine_id, created_at, scope_id, seq, agent_member_id, reason, chain, status, attempts, cause FROM scope_fanout_outbox FORCE INDEX (PRIMARY) WHERE machine_id = {_text(machine_id)} AND (created_at > {after_at:d} OR (created_at = {after_at:d} AND scope_id > {_text(after_scope_id)}) OR (created_at = {after_at:d} AND scope_id = {_text(after_scope_id)} AND seq > {after_seq:d}) OR (created_at = {after_at:d} AND scope_id = {_text(after_scope_id)} AND seq = {after_seq:d} AND agent_member_id > {_text(after_member_id)})) ORDER BY created_at, scope_id, seq, agent_member_id LIMIT {limit:d}",
        )
        return [_rows.ScopeFanoutOutbox(*_r) for _r in _found]

    def push_save(self, rows: Sequence[_rows.PushSubscription]) -> int:
        """A browser that subscribes again takes its row over, for whoever is signed in now."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.id)}, {_text(_r.user_id)}, {_NULL if _r.token_id is None else _text(_r.token_id)}, {_text(_r.endpoint)}, {_binary(_r.public_key)}, {_binary(_r.auth_secret)}, {_NULL if _r.preview_until is None else _integer(_r.preview_until)}, {_text(_r.user_agent)}, {_r.renewed_at:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.PUSH_SAVE,
                f"INSERT INTO push_subscriptions (id, user_id, token_id, endpoint, public_key, auth_secret, preview_until, user_agent, renewed_at) VALUES {_batch} ON DUPLICATE KEY UPDATE user_id = VALUES(user_id), token_id = VALUES(token_id), endpoint = VALUES(endpoint), public_key = VALUES(public_key), auth_secret = VALUES(auth_secret), preview_until = VALUES(preview_until), user_agent = VALUES(user_agent), renewed_at = VALUES(renewed_at)",
            )
            _total += _count
        return _total

    def push_get_any(self) -> str | None:
        """Saves a server where nobody has subscribed all further work."""
        _found, _ = self._run(
            _catalog.PUSH_GET_ANY, "SELECT id FROM push_subscriptions ORDER BY id LIMIT 1"
        )
        if not _found:
            return None
        _r = _found[0]
        _value: str = _r[0]
        return _value

    def push_list_of_users(
        self, *, user_ids: Collection[str], limit: int
    ) -> list[_rows.PushListOfUsersRow]:
        if not user_ids:
            return []
        _user_ids_sql = _texts(user_ids)
        _found, _ = self._run(
            _catalog.PUSH_LIST_OF_USERS,
            f"SELECT id, user_id FROM push_subscriptions FORCE INDEX (by_user) WHERE user_id IN ({_user_ids_sql}) ORDER BY user_id, id LIMIT {limit:d}",
        )
        return [_rows.PushListOfUsersRow(*_r) for _r in _found]

    def push_list(self, *, ids: Collection[str]) -> list[_rows.PushSubscription]:
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.PUSH_LIST,
            f"SELECT id, user_id, token_id, endpoint, public_key, auth_secret, preview_until, user_agent, renewed_at FROM push_subscriptions FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql})",
        )
        return [_rows.PushSubscription(*_r) for _r in _found]

    def push_list_tokens(self, *, ids: Collection[str]) -> list[_rows.PushListTokensRow]:
        """Tells which subscriptions still have their token."""
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.PUSH_LIST_TOKENS,
            f"SELECT id, expires_at FROM auth_tokens FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql})",
        )
        return [_rows.PushListTokensRow(*_r) for _r in _found]

    def push_list_users(self, *, ids: Collection[str]) -> list[_rows.PushListUsersRow]:
        """The same for those made with a JWT, which last for as long as their user is active."""
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.PUSH_LIST_USERS,
            f"SELECT id, active FROM users FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql})",
        )
        return [_rows.PushListUsersRow(_r[0], bool(_r[1])) for _r in _found]

    def push_delete(self, *, keys: Sequence[tuple[str, int]]) -> int:
        """Leaves a row that has been saved again since it was read."""
        if not keys:
            return 0
        _keys_sql = " OR ".join(
            [f"(id = {_text(id)} AND renewed_at = {renewed_at:d})" for id, renewed_at in keys]
        )
        _, _count = self._run(
            _catalog.PUSH_DELETE, f"DELETE FROM push_subscriptions WHERE (({_keys_sql}))"
        )
        return _count

    def reaction_insert(self, rows: Sequence[_rows.ScopeMessageReaction]) -> int:
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.message_seq:d}, {_text(_r.member_id)}, {_text(_r.reaction)}, {_text(_r.notify_member_id)}, {_r.activity_seq:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.REACTION_INSERT,
                f"INSERT INTO scope_message_reactions (scope_id, message_seq, member_id, reaction, notify_member_id, activity_seq) VALUES {_batch}",
            )
            _total += _count
        return _total

    def reaction_list_own(
        self, *, givers: Sequence[tuple[str, int, str]], limit: int
    ) -> list[_rows.ScopeMessageReaction]:
        """What some members have each put on one message. The limit allows for the most that
        they can.
        """
        if not givers:
            return []
        _givers_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND message_seq = {message_seq:d} AND member_id = {_text(member_id)})"
                for scope_id, message_seq, member_id in givers
            ]
        )
        _found, _ = self._run(
            _catalog.REACTION_LIST_OWN,
            f"SELECT scope_id, message_seq, member_id, reaction, notify_member_id, activity_seq FROM scope_message_reactions FORCE INDEX (PRIMARY) WHERE (({_givers_sql})) ORDER BY scope_id, message_seq, member_id, reaction LIMIT {limit:d}",
        )
        return [_rows.ScopeMessageReaction(*_r) for _r in _found]

    def reaction_delete(self, *, keys: Sequence[tuple[str, int, str, str]]) -> None:
        if not keys:
            return
        _keys_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND message_seq = {message_seq:d} AND member_id = {_text(member_id)} AND reaction = {_text(reaction)})"
                for scope_id, message_seq, member_id, reaction in keys
            ]
        )
        self._run(
            _catalog.REACTION_DELETE, f"DELETE FROM scope_message_reactions WHERE (({_keys_sql}))"
        )

    def reaction_delete_of_message(self, *, scope_id: str, message_seq: int, limit: int) -> int:
        """A deleted message's reactions. The limit is the sum of its counts."""
        _, _count = self._run(
            _catalog.REACTION_DELETE_OF_MESSAGE,
            f"DELETE FROM scope_message_reactions WHERE scope_id = {_text(scope_id)} AND message_seq = {message_seq:d} ORDER BY member_id, reaction LIMIT {limit:d}",
        )
        return _count

    def reaction_list_newest_to(
        self, *, scope_id: str, notify_member_id: str, limit: int
    ) -> list[_rows.ScopeMessageReaction]:
        """The newest reactions by others to a member's messages in a scope."""
        _found, _ = self._run(
            _catalog.REACTION_LIST_NEWEST_TO,
            f"SELECT scope_id, message_seq, member_id, reaction, notify_member_id, activity_seq FROM scope_message_reactions FORCE INDEX (by_notified) WHERE scope_id = {_text(scope_id)} AND notify_member_id = {_text(notify_member_id)} ORDER BY activity_seq DESC LIMIT {limit:d}",
        )
        return [_rows.ScopeMessageReaction(*_r) for _r in _found]

    def reaction_list_of_message(
        self, *, scope_id: str, message_seq: int, limit: int
    ) -> list[_rows.ScopeMessageReaction]:
        """A message's reactions: who gave them or, with the sum of its counts as the limit, all
        of them.
        """
        _found, _ = self._run(
            _catalog.REACTION_LIST_OF_MESSAGE,
            f"SELECT scope_id, message_seq, member_id, reaction, notify_member_id, activity_seq FROM scope_message_reactions FORCE INDEX (PRIMARY) WHERE scope_id = {_text(scope_id)} AND message_seq = {message_seq:d} ORDER BY member_id, reaction LIMIT {limit:d}",
        )
        return [_rows.ScopeMessageReaction(*_r) for _r in _found]

    def reaction_list_messages(
        self, *, after_scope_id: str, after_seq: int, limit: int
    ) -> list[_rows.ReactionListMessagesRow]:
        """A page of every reaction, for the backfill of spellings."""
        _found, _ = self._run(
            _catalog.REACTION_LIST_MESSAGES,
            f"SELECT scope_id, message_seq FROM scope_message_reactions FORCE INDEX (PRIMARY) WHERE scope_id > {_text(after_scope_id)} OR (scope_id = {_text(after_scope_id)} AND message_seq > {after_seq:d}) ORDER BY scope_id, message_seq LIMIT {limit:d}",
        )
        return [_rows.ReactionListMessagesRow(*_r) for _r in _found]

    def message_list_reactions(
        self, *, keys: Sequence[tuple[str, int]]
    ) -> list[_rows.MessageListReactionsRow]:
        """The counts on some messages, without their bodies."""
        if not keys:
            return []
        _keys_sql = " OR ".join(
            [f"(scope_id = {_text(scope_id)} AND seq = {seq:d})" for scope_id, seq in keys]
        )
        _found, _ = self._run(
            _catalog.MESSAGE_LIST_REACTIONS,
            f"SELECT scope_id, id, reactions FROM scope_messages FORCE INDEX (PRIMARY) WHERE (({_keys_sql}))",
        )
        return [_rows.MessageListReactionsRow(*_r) for _r in _found]

    def retention_list(
        self, *, workspace_id: str, scope_ids: Collection[str]
    ) -> list[_rows.RetentionPolicy]:
        """The settings of some channels and, under the empty id, of their workspace."""
        if not scope_ids:
            return []
        _scope_ids_sql = _texts(scope_ids)
        _found, _ = self._run(
            _catalog.RETENTION_LIST,
            f"SELECT workspace_id, scope_id, days, due_at FROM retention_policies WHERE workspace_id = {_text(workspace_id)} AND scope_id IN ({_scope_ids_sql})",
        )
        return [_rows.RetentionPolicy(*_r) for _r in _found]

    def retention_list_all(
        self, *, after_workspace_id: str, after_scope_id: str, limit: int
    ) -> list[_rows.RetentionPolicy]:
        """A page of every setting. With retention off everywhere, the table is empty."""
        _found, _ = self._run(
            _catalog.RETENTION_LIST_ALL,
            f"SELECT workspace_id, scope_id, days, due_at FROM retention_policies FORCE INDEX (PRIMARY) WHERE workspace_id > {_text(after_workspace_id)} OR (workspace_id = {_text(after_workspace_id)} AND scope_id > {_text(after_scope_id)}) ORDER BY workspace_id, scope_id LIMIT {limit:d}",
        )
        return [_rows.RetentionPolicy(*_r) for _r in _found]

    def retention_save(self, *, workspace_id: str, scope_id: str, days: int) -> None:
        """A new setting is due at once."""
        self._run(
            _catalog.RETENTION_SAVE,
            f"INSERT INTO retention_policies (workspace_id, scope_id, days, due_at) VALUES ({_text(workspace_id)}, {_text(scope_id)}, {days:d}, 0) ON DUPLICATE KEY UPDATE days = VALUES(days), due_at = 0",
        )

    def retention_delete(self, *, workspace_id: str, scope_id: str) -> None:
        self._run(
            _catalog.RETENTION_DELETE,
            f"DELETE FROM retention_policies WHERE workspace_id = {_text(workspace_id)} AND scope_id = {_text(scope_id)}",
        )

    def retention_reschedule(
        self, *, next_at: int, workspace_id: str, scope_id: str, seen: int
    ) -> int:
        """Of the servers that found it due, only one changes the row."""
        _, _count = self._run(
            _catalog.RETENTION_RESCHEDULE,
            f"UPDATE retention_policies SET due_at = {next_at:d} WHERE workspace_id = {_text(workspace_id)} AND scope_id = {_text(scope_id)} AND due_at = {seen:d}",
        )
        return _count

    def client_request_insert(self, *, id: str, digest: bytes, created_at: int) -> int:
        """Changes no row for a repeat, after waiting for the first try to commit."""
        _, _count = self._run(
            _catalog.CLIENT_REQUEST_INSERT,
            f"INSERT INTO client_requests (id, digest, created_at) VALUES ({_text(id)}, {_binary(digest)}, {created_at:d}) ON DUPLICATE KEY UPDATE id = id",
        )
        return _count

    def client_request_get(self, *, id: str) -> bytes | None:
        _found, _ = self._run(
            _catalog.CLIENT_REQUEST_GET,
            f"SELECT digest FROM client_requests WHERE id = {_text(id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: bytes = _r[0]
        return _value

    def scope_insert(
        self,
        *,
        id: str,
        workspace_id: str,
        type: Literal["channel", "dm", "thread"],
        visibility: Literal["private", "public"],
        name: str | None,
        topic: str | None,
        dm_member_ids: str | None,
        parent_scope_id: str | None,
        parent_message_id: str | None,
        created_by: str,
        created_at: int,
    ) -> int:
        """Creates a scope with empty logs. Of two who race to open a DM, one changes no row."""
        _, _count = self._run(
            _catalog.SCOPE_INSERT,
            f"INSERT INTO scopes (id, workspace_id, type, visibility, name, topic, dm_member_ids, parent_scope_id, parent_message_id, created_by, created_at, version, latest_seq, latest_activity_seq, latest_message_at, live_seq, live_author_id, live_other_seq, markers_armed, search_queued) VALUES ({_text(id)}, {_text(workspace_id)}, {_text(type)}, {_text(visibility)}, {_NULL if name is None else _text(name)}, {_NULL if topic is None else _text(topic)}, {_NULL if dm_member_ids is None else _text(dm_member_ids)}, {_NULL if parent_scope_id is None else _text(parent_scope_id)}, {_NULL if parent_message_id is None else _text(parent_message_id)}, {_text(created_by)}, {created_at:d}, 0, 0, 0, 0, 0, '', 0, TRUE, FALSE) ON DUPLICATE KEY UPDATE id = id",
        )
        return _count

    def scope_lock(self, *, id: str) -> list[_rows.ScopeVersion]:
        """Waits for one scope's lock."""
        _found, _ = self._run(
            _catalog.SCOPE_LOCK, f"SELECT id, version FROM scopes WHERE id = {_text(id)} FOR UPDATE"
        )
        return [_rows.ScopeVersion(*_r) for _r in _found]

    def scope_lock_many(self, *, ids: Collection[str]) -> list[_rows.ScopeVersion]:
        """Locks a batch of scopes or fails at once: waiting on a list stalls for seconds on
        TiDB.
        """
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.SCOPE_LOCK_MANY,
            f"SELECT id, version FROM scopes WHERE id IN ({_ids_sql}) FOR UPDATE NOWAIT",
        )
        return [_rows.ScopeVersion(*_r) for _r in _found]

    def scope_list_versions(self, *, ids: Collection[str]) -> list[_rows.ScopeVersion]:
        """Tells which of the rows that a server remembers are still current."""
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.SCOPE_LIST_VERSIONS, f"SELECT id, version FROM scopes WHERE id IN ({_ids_sql})"
        )
        return [_rows.ScopeVersion(*_r) for _r in _found]

    def scope_list(self, *, ids: Collection[str]) -> list[_rows.Scope]:
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.SCOPE_LIST,
            f"SELECT id, workspace_id, type, visibility, name, topic, dm_member_ids, parent_scope_id, parent_message_id, created_by, created_at, archived, restored_seq, restored_activity_seq, member_count, is_large, revision, roster_pos, version, latest_seq, latest_activity_seq, latest_message_at, live_seq, live_author_id, live_other_seq, markers_armed, search_queued, mention_pos, channel_mentions, floor_seq, floor_activity_seq, erased_pos FROM scopes WHERE id IN ({_ids_sql})",
        )
        return [
            _rows.Scope(
                _r[0],
                _r[1],
                _r[2],
                _r[3],
                _r[4],
                _r[5],
                _r[6],
                _r[7],
                _r[8],
                _r[9],
                _r[10],
                bool(_r[11]),
                _r[12],
                _r[13],
                _r[14],
                bool(_r[15]),
                _r[16],
                _r[17],
                _r[18],
                _r[19],
                _r[20],
                _r[21],
                _r[22],
                _r[23],
                _r[24],
                bool(_r[25]),
                bool(_r[26]),
                _r[27],
                _r[28],
                _r[29],
                _r[30],
                _r[31],
            )
            for _r in _found
        ]

    def scope_list_public(self, *, workspace_id: str, after_id: str, limit: int) -> list[str]:
        """A page of a workspace's public channels."""
        _found, _ = self._run(
            _catalog.SCOPE_LIST_PUBLIC,
            f"SELECT id FROM scopes FORCE INDEX (by_visibility) WHERE workspace_id = {_text(workspace_id)} AND visibility = 'public' AND id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def scope_save_tails(self, rows: Sequence[_rows.Scope]) -> int:
        """Updates many locked scopes in one statement. The rows exist, so nothing is inserted."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.id)}, {_r.version:d}, {_r.latest_seq:d}, {_r.latest_activity_seq:d}, {_r.latest_message_at:d}, {_r.live_seq:d}, {_text(_r.live_author_id)}, {_r.live_other_seq:d}, {_r.markers_armed:d}, {_r.search_queued:d}, {_r.mention_pos:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SCOPE_SAVE_TAILS,
                f"INSERT INTO scopes (id, version, latest_seq, latest_activity_seq, latest_message_at, live_seq, live_author_id, live_other_seq, markers_armed, search_queued, mention_pos) VALUES {_batch} ON DUPLICATE KEY UPDATE version = VALUES(version), latest_seq = VALUES(latest_seq), latest_activity_seq = VALUES(latest_activity_seq), latest_message_at = VALUES(latest_message_at), live_seq = VALUES(live_seq), live_author_id = VALUES(live_author_id), live_other_seq = VALUES(live_other_seq), markers_armed = VALUES(markers_armed), search_queued = VALUES(search_queued), mention_pos = VALUES(mention_pos)",
            )
            _total += _count
        return _total

    def scope_save(self, rows: Sequence[_rows.Scope]) -> int:
        """Saves the whole of some locked scopes, and makes threads under their parent's lock."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.id)}, {_text(_r.workspace_id)}, {_text(_r.type)}, {_text(_r.visibility)}, {_NULL if _r.name is None else _text(_r.name)}, {_NULL if _r.topic is None else _text(_r.topic)}, {_NULL if _r.dm_member_ids is None else _text(_r.dm_member_ids)}, {_NULL if _r.parent_scope_id is None else _text(_r.parent_scope_id)}, {_NULL if _r.parent_message_id is None else _text(_r.parent_message_id)}, {_text(_r.created_by)}, {_r.created_at:d}, {_r.archived:d}, {_r.restored_seq:d}, {_r.restored_activity_seq:d}, {_r.member_count:d}, {_r.is_large:d}, {_r.revision:d}, {_r.roster_pos:d}, {_r.version:d}, {_r.latest_seq:d}, {_r.latest_activity_seq:d}, {_r.latest_message_at:d}, {_r.live_seq:d}, {_text(_r.live_author_id)}, {_r.live_other_seq:d}, {_r.markers_armed:d}, {_r.search_queued:d}, {_r.mention_pos:d}, {_NULL if _r.channel_mentions is None else _text(_r.channel_mentions)}, {_r.floor_seq:d}, {_r.floor_activity_seq:d}, {_r.erased_pos:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SCOPE_SAVE,
                f"INSERT INTO scopes (id, workspace_id, type, visibility, name, topic, dm_member_ids, parent_scope_id, parent_message_id, created_by, created_at, archived, restored_seq, restored_activity_seq, member_count, is_large, revision, roster_pos, version, latest_seq, latest_activity_seq, latest_message_at, live_seq, live_author_id, live_other_seq, markers_armed, search_queued, mention_pos, channel_mentions, floor_seq, floor_activity_seq, erased_pos) VALUES {_batch} ON DUPLICATE KEY UPDATE visibility = VALUES(visibility), name = VALUES(name), topic = VALUES(topic), archived = VALUES(archived), restored_seq = VALUES(restored_seq), restored_activity_seq = VALUES(restored_activity_seq), member_count = VALUES(member_count), is_large = VALUES(is_large), revision = VALUES(revision), roster_pos = VALUES(roster_pos), channel_mentions = VALUES(channel_mentions), floor_seq = VALUES(floor_seq), floor_activity_seq = VALUES(floor_activity_seq), erased_pos = VALUES(erased_pos), version = VALUES(version), latest_seq = VALUES(latest_seq), latest_activity_seq = VALUES(latest_activity_seq), latest_message_at = VALUES(latest_message_at), live_seq = VALUES(live_seq), live_author_id = VALUES(live_author_id), live_other_seq = VALUES(live_other_seq), markers_armed = VALUES(markers_armed), search_queued = VALUES(search_queued), mention_pos = VALUES(mention_pos)",
            )
            _total += _count
        return _total

    def search_queue_add(self, rows: Sequence[_rows.SearchProgress]) -> int:
        """Queues locked scopes. A row that is there already goes back to the given message, if
        earlier.
        """
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.home_id)}, {_text(_r.scope_id)}, {_r.seq:d}, {_r.pos:d}, {_r.activity_seq:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SEARCH_QUEUE_ADD,
                f"INSERT INTO search_queue (home_id, scope_id, seq, pos, activity_seq) VALUES {_batch} ON DUPLICATE KEY UPDATE seq = LEAST(seq, VALUES(seq))",
            )
            _total += _count
        return _total

    def search_queue_list(
        self, *, after_home_id: str, after_scope_id: str, limit: int
    ) -> list[_rows.SearchProgress]:
        """A page of the rare scan for queued scopes that no hint has named."""
        _found, _ = self._run(
            _catalog.SEARCH_QUEUE_LIST,
            f"SELECT home_id, scope_id, seq, pos, activity_seq FROM search_queue WHERE home_id > {_text(after_home_id)} OR (home_id = {_text(after_home_id)} AND scope_id > {_text(after_scope_id)}) ORDER BY home_id, scope_id LIMIT {limit:d}",
        )
        return [_rows.SearchProgress(*_r) for _r in _found]

    def search_queue_list_in_homes(
        self, *, home_ids: Collection[str], limit: int
    ) -> list[_rows.SearchProgress]:
        """The scopes in which a search must look past the index."""
        if not home_ids:
            return []
        _home_ids_sql = _texts(home_ids)
        _found, _ = self._run(
            _catalog.SEARCH_QUEUE_LIST_IN_HOMES,
            f"SELECT home_id, scope_id, seq, pos, activity_seq FROM search_queue WHERE home_id IN ({_home_ids_sql}) ORDER BY home_id, scope_id LIMIT {limit:d}",
        )
        return [_rows.SearchProgress(*_r) for _r in _found]

    def search_queue_get(
        self, *, places: Collection[tuple[str, str]]
    ) -> list[_rows.SearchProgress]:
        """How far some scopes are indexed."""
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_text(_1)})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.SEARCH_QUEUE_GET,
            f"SELECT home_id, scope_id, seq, pos, activity_seq FROM search_queue FORCE INDEX (PRIMARY) WHERE (home_id, scope_id) IN ({_places_sql})",
        )
        return [_rows.SearchProgress(*_r) for _r in _found]

    def search_queue_lock(
        self, *, places: Collection[tuple[str, str]]
    ) -> list[_rows.SearchProgress]:
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_text(_1)})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.SEARCH_QUEUE_LOCK,
            f"SELECT home_id, scope_id, seq, pos, activity_seq FROM search_queue FORCE INDEX (PRIMARY) WHERE (home_id, scope_id) IN ({_places_sql}) FOR UPDATE NOWAIT",
        )
        return [_rows.SearchProgress(*_r) for _r in _found]

    def search_queue_save(self, rows: Sequence[_rows.SearchProgress]) -> int:
        """Advances locked rows."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.home_id)}, {_text(_r.scope_id)}, {_r.seq:d}, {_r.pos:d}, {_r.activity_seq:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SEARCH_QUEUE_SAVE,
                f"INSERT INTO search_queue (home_id, scope_id, seq, pos, activity_seq) VALUES {_batch} ON DUPLICATE KEY UPDATE seq = VALUES(seq), pos = VALUES(pos), activity_seq = VALUES(activity_seq)",
            )
            _total += _count
        return _total

    def search_queue_delete(self, *, home_id: str, scope_id: str) -> None:
        """Dequeues a scope, under its lock and the row's. Given a list of keys, MySQL may scan
        the queue.
        """
        self._run(
            _catalog.SEARCH_QUEUE_DELETE,
            f"DELETE FROM search_queue WHERE home_id = {_text(home_id)} AND scope_id = {_text(scope_id)}",
        )

    def search_head_insert(self, rows: Sequence[_rows.SearchHead]) -> int:
        """Starts empty indexes. Of two indexers that race, one changes no row."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.home_id)}, {_r.open_block:d}, {_binary(_r.spans)})" for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SEARCH_HEAD_INSERT,
                f"INSERT INTO search_heads (home_id, open_block, spans) VALUES {_batch} ON DUPLICATE KEY UPDATE home_id = home_id",
            )
            _total += _count
        return _total

    def search_head_lock(self, *, home_ids: Collection[str]) -> list[_rows.SearchHead]:
        if not home_ids:
            return []
        _home_ids_sql = _texts(home_ids)
        _found, _ = self._run(
            _catalog.SEARCH_HEAD_LOCK,
            f"SELECT home_id, open_block, spans FROM search_heads FORCE INDEX (PRIMARY) WHERE home_id IN ({_home_ids_sql}) FOR UPDATE NOWAIT",
        )
        return [_rows.SearchHead(*_r) for _r in _found]

    def search_head_list(
        self, *, longest: int, home_ids: Collection[str]
    ) -> list[_rows.SearchBlob]:
        """Here and below, a blob over `longest` bytes is left out; the caller reads those a few
        at a time.
        """
        if not home_ids:
            return []
        _home_ids_sql = _texts(home_ids)
        _found, _ = self._run(
            _catalog.SEARCH_HEAD_LIST,
            f"SELECT home_id, open_block AS number, LENGTH(spans) AS size, IF(LENGTH(spans) <= {longest:d}, spans, NULL) AS content FROM search_heads FORCE INDEX (PRIMARY) WHERE home_id IN ({_home_ids_sql})",
        )
        return [_rows.SearchBlob(_r[0], _r[1], int(_r[2]), _r[3]) for _r in _found]

    def search_head_save(self, rows: Sequence[_rows.SearchHead]) -> int:
        """Updates locked heads."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.home_id)}, {_r.open_block:d}, {_binary(_r.spans)})" for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SEARCH_HEAD_SAVE,
                f"INSERT INTO search_heads (home_id, open_block, spans) VALUES {_batch} ON DUPLICATE KEY UPDATE open_block = VALUES(open_block), spans = VALUES(spans)",
            )
            _total += _count
        return _total

    def search_block_list(
        self,
        *,
        longest: int,
        places: Collection[tuple[str, int]],
        first: bytes,
        second: bytes,
        third: bytes,
    ) -> list[_rows.SearchBlob]:
        """Which of the given blocks hold three terms. The empty term matches all."""
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.SEARCH_BLOCK_LIST,
            f"SELECT home_id, block AS number, LENGTH(docs) AS size, IF(LENGTH(docs) <= {longest:d}, docs, NULL) AS content FROM search_blocks FORCE INDEX (PRIMARY) WHERE (home_id, block) IN ({_places_sql}) AND LOCATE({_binary(first)}, docs) > 0 AND LOCATE({_binary(second)}, docs) > 0 AND LOCATE({_binary(third)}, docs) > 0",
        )
        return [_rows.SearchBlob(_r[0], _r[1], int(_r[2]), _r[3]) for _r in _found]

    def search_block_list_number(
        self,
        *,
        longest: int,
        home_ids: Collection[str],
        number: int,
        first: bytes,
        second: bytes,
        third: bytes,
    ) -> list[_rows.SearchBlob]:
        """The same for one number in many homes, which TiDB plans in a third of the time."""
        if not home_ids:
            return []
        _home_ids_sql = _texts(home_ids)
        _found, _ = self._run(
            _catalog.SEARCH_BLOCK_LIST_NUMBER,
            f"SELECT home_id, block AS number, LENGTH(docs) AS size, IF(LENGTH(docs) <= {longest:d}, docs, NULL) AS content FROM search_blocks FORCE INDEX (PRIMARY) WHERE home_id IN ({_home_ids_sql}) AND block = {number:d} AND LOCATE({_binary(first)}, docs) > 0 AND LOCATE({_binary(second)}, docs) > 0 AND LOCATE({_binary(third)}, docs) > 0",
        )
        return [_rows.SearchBlob(_r[0], _r[1], int(_r[2]), _r[3]) for _r in _found]

    def search_block_save(self, rows: Sequence[_rows.SearchBlock]) -> int:
        if not rows:
            return 0
        _rows_sql = [f"({_text(_r.home_id)}, {_r.block:d}, {_binary(_r.docs)})" for _r in rows]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SEARCH_BLOCK_SAVE,
                f"INSERT INTO search_blocks (home_id, block, docs) VALUES {_batch} ON DUPLICATE KEY UPDATE docs = VALUES(docs)",
            )
            _total += _count
        return _total

    def search_block_append(self, rows: Sequence[_rows.SearchBlock]) -> int:
        """Adds docs to stored blocks. Each value is the array's new header, of three bytes, and
        the new docs.
        """
        if not rows:
            return 0
        _rows_sql = [f"({_text(_r.home_id)}, {_r.block:d}, {_binary(_r.docs)})" for _r in rows]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SEARCH_BLOCK_APPEND,
                f"INSERT INTO search_blocks (home_id, block, docs) VALUES {_batch} ON DUPLICATE KEY UPDATE docs = CONCAT(LEFT(VALUES(docs), 3), SUBSTRING(docs, 4), SUBSTRING(VALUES(docs), 4))",
            )
            _total += _count
        return _total

    def search_block_delete_before(self, *, home_id: str, block: int, limit: int) -> int:
        """Drops what a rebuild has replaced."""
        _, _count = self._run(
            _catalog.SEARCH_BLOCK_DELETE_BEFORE,
            f"DELETE FROM search_blocks WHERE home_id = {_text(home_id)} AND block < {block:d} ORDER BY block LIMIT {limit:d}",
        )
        return _count

    def search_shelf_list(
        self, *, longest: int, places: Collection[tuple[str, int]], part: int, term: bytes
    ) -> list[_rows.SearchBlob]:
        """Which of the given shelves hold a term, in the part that it hashes to. The part stands
        outside the list, since TiDB plans each element of a tuple at more cost than it reads
        the row.
        """
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.SEARCH_SHELF_LIST,
            f"SELECT home_id, shelf AS number, LENGTH(terms) AS size, IF(LENGTH(terms) <= {longest:d}, terms, NULL) AS content FROM search_shelves FORCE INDEX (PRIMARY) WHERE (home_id, shelf) IN ({_places_sql}) AND part = {part:d} AND LOCATE({_binary(term)}, terms) > 0",
        )
        return [_rows.SearchBlob(_r[0], _r[1], int(_r[2]), _r[3]) for _r in _found]

    def search_shelf_list_number(
        self, *, longest: int, home_ids: Collection[str], number: int, part: int, term: bytes
    ) -> list[_rows.SearchBlob]:
        """The same for one number in many homes."""
        if not home_ids:
            return []
        _home_ids_sql = _texts(home_ids)
        _found, _ = self._run(
            _catalog.SEARCH_SHELF_LIST_NUMBER,
            f"SELECT home_id, shelf AS number, LENGTH(terms) AS size, IF(LENGTH(terms) <= {longest:d}, terms, NULL) AS content FROM search_shelves FORCE INDEX (PRIMARY) WHERE home_id IN ({_home_ids_sql}) AND shelf = {number:d} AND part = {part:d} AND LOCATE({_binary(term)}, terms) > 0",
        )
        return [_rows.SearchBlob(_r[0], _r[1], int(_r[2]), _r[3]) for _r in _found]

    def search_shelf_list_parts(
        self, *, longest: int, home_id: str, shelf: int, parts: Collection[int]
    ) -> list[_rows.SearchBlob]:
        """A shelf that is to be scrubbed."""
        if not parts:
            return []
        _parts_sql = ",".join([f"{_0:d}" for _0 in parts])
        _found, _ = self._run(
            _catalog.SEARCH_SHELF_LIST_PARTS,
            f"SELECT home_id, part AS number, LENGTH(terms) AS size, IF(LENGTH(terms) <= {longest:d}, terms, NULL) AS content FROM search_shelves FORCE INDEX (PRIMARY) WHERE home_id = {_text(home_id)} AND shelf = {shelf:d} AND part IN ({_parts_sql})",
        )
        return [_rows.SearchBlob(_r[0], _r[1], int(_r[2]), _r[3]) for _r in _found]

    def search_shelf_delete(self, *, home_id: str, shelf: int, parts: Collection[int]) -> None:
        """Deletes a shelf, before its scrubbed contents are appended again."""
        if not parts:
            return
        _parts_sql = ",".join([f"{_0:d}" for _0 in parts])
        self._run(
            _catalog.SEARCH_SHELF_DELETE,
            f"DELETE FROM search_shelves WHERE home_id = {_text(home_id)} AND shelf = {shelf:d} AND part IN ({_parts_sql})",
        )

    def search_shelf_append(self, rows: Sequence[_rows.SearchShelf]) -> int:
        """Adds the terms of full blocks to their shelves."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.home_id)}, {_r.shelf:d}, {_r.part:d}, {_binary(_r.terms)})" for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SEARCH_SHELF_APPEND,
                f"INSERT INTO search_shelves (home_id, shelf, part, terms) VALUES {_batch} ON DUPLICATE KEY UPDATE terms = CONCAT(terms, VALUES(terms))",
            )
            _total += _count
        return _total

    def search_shelf_delete_before(self, *, home_id: str, shelf: int, limit: int) -> int:
        """Drops what a rebuild has replaced."""
        _, _count = self._run(
            _catalog.SEARCH_SHELF_DELETE_BEFORE,
            f"DELETE FROM search_shelves WHERE home_id = {_text(home_id)} AND shelf < {shelf:d} ORDER BY shelf, part LIMIT {limit:d}",
        )
        return _count

    def search_scope_list(self, *, after_id: str, limit: int) -> list[_rows.SearchScopeListRow]:
        """A page of every scope, for a rebuild."""
        _found, _ = self._run(
            _catalog.SEARCH_SCOPE_LIST,
            f"SELECT id, parent_scope_id, latest_seq FROM scopes WHERE id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_rows.SearchScopeListRow(*_r) for _r in _found]

    def search_message_list_states(
        self, *, places: Collection[tuple[str, int]]
    ) -> list[_rows.MessageState]:
        """Whether some messages were edited or deleted, without their bodies."""
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.SEARCH_MESSAGE_LIST_STATES,
            f"SELECT scope_id, seq, created_at, revision, edited_at, body IS NULL AS is_deleted FROM scope_messages FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN ({_places_sql})",
        )
        return [_rows.MessageState(_r[0], _r[1], _r[2], _r[3], _r[4], bool(_r[5])) for _r in _found]

    def search_member_list_names(
        self, *, ids: Collection[str], workspace_id: str
    ) -> list[_rows.SearchMemberListNamesRow]:
        """The names of a page of members, for a query that names one."""
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.SEARCH_MEMBER_LIST_NAMES,
            f"SELECT id, name FROM workspace_members FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return [_rows.SearchMemberListNamesRow(*_r) for _r in _found]

    def search_home_list_names(
        self, *, ids: Collection[str], workspace_id: str
    ) -> list[_rows.SearchHomeListNamesRow]:
        """The channels and DMs that a member may see, for a query with `in:`."""
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.SEARCH_HOME_LIST_NAMES,
            f"SELECT id, name, dm_member_ids FROM scopes FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return [_rows.SearchHomeListNamesRow(*_r) for _r in _found]

    def scrub_queue_add(self, rows: Sequence[_rows.ScrubRange]) -> int:
        """Queues a range, in the transaction that indexes an edit or a delete. An existing range
        widens.
        """
        if not rows:
            return 0
        _rows_sql = [f"({_text(_r.scope_id)}, {_r.after_seq:d}, {_r.through_seq:d})" for _r in rows]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SCRUB_QUEUE_ADD,
                f"INSERT INTO search_scrub_queue (scope_id, after_seq, through_seq) VALUES {_batch} ON DUPLICATE KEY UPDATE after_seq = LEAST(after_seq, VALUES(after_seq)), through_seq = GREATEST(through_seq, VALUES(through_seq))",
            )
            _total += _count
        return _total

    def scrub_queue_list(self, *, after_scope_id: str, limit: int) -> list[_rows.ScrubRange]:
        """A page of the rare scan for what other servers have queued."""
        _found, _ = self._run(
            _catalog.SCRUB_QUEUE_LIST,
            f"SELECT scope_id, after_seq, through_seq FROM search_scrub_queue WHERE scope_id > {_text(after_scope_id)} ORDER BY scope_id LIMIT {limit:d}",
        )
        return [_rows.ScrubRange(*_r) for _r in _found]

    def scrub_queue_get(self, *, scope_id: str) -> _rows.ScrubRange | None:
        _found, _ = self._run(
            _catalog.SCRUB_QUEUE_GET,
            f"SELECT scope_id, after_seq, through_seq FROM search_scrub_queue WHERE scope_id = {_text(scope_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.ScrubRange = _rows.ScrubRange(*_r)
        return _value

    def scrub_queue_advance(self, *, reached: int, scope_id: str, seen: int) -> None:
        """Records progress, unless another server has moved the row."""
        self._run(
            _catalog.SCRUB_QUEUE_ADVANCE,
            f"UPDATE search_scrub_queue SET after_seq = {reached:d} WHERE scope_id = {_text(scope_id)} AND after_seq = {seen:d}",
        )

    def scrub_queue_delete_if_done(self, *, scope_id: str) -> int:
        _, _count = self._run(
            _catalog.SCRUB_QUEUE_DELETE_IF_DONE,
            f"DELETE FROM search_scrub_queue WHERE scope_id = {_text(scope_id)} AND after_seq >= through_seq",
        )
        return _count

    def scrub_scope_list(self, *, first_id: str, limit: int) -> list[_rows.Scope]:
        """A page of every scope, for the backfill."""
        _found, _ = self._run(
            _catalog.SCRUB_SCOPE_LIST,
            f"SELECT id, workspace_id, type, visibility, name, topic, dm_member_ids, parent_scope_id, parent_message_id, created_by, created_at, archived, restored_seq, restored_activity_seq, member_count, is_large, revision, roster_pos, version, latest_seq, latest_activity_seq, latest_message_at, live_seq, live_author_id, live_other_seq, markers_armed, search_queued, mention_pos, channel_mentions, floor_seq, floor_activity_seq, erased_pos FROM scopes WHERE id >= {_text(first_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [
            _rows.Scope(
                _r[0],
                _r[1],
                _r[2],
                _r[3],
                _r[4],
                _r[5],
                _r[6],
                _r[7],
                _r[8],
                _r[9],
                _r[10],
                bool(_r[11]),
                _r[12],
                _r[13],
                _r[14],
                bool(_r[15]),
                _r[16],
                _r[17],
                _r[18],
                _r[19],
                _r[20],
                _r[21],
                _r[22],
                _r[23],
                _r[24],
                bool(_r[25]),
                bool(_r[26]),
                _r[27],
                _r[28],
                _r[29],
                _r[30],
                _r[31],
            )
            for _r in _found
        ]

    def search_message_clear_digests(self, *, scope_id: str, seqs: Collection[int]) -> None:
        """Clears first_body_digest of deleted messages."""
        if not seqs:
            return
        _seqs_sql = ",".join([f"{_0:d}" for _0 in seqs])
        self._run(
            _catalog.SEARCH_MESSAGE_CLEAR_DIGESTS,
            f"UPDATE scope_messages SET first_body_digest = NULL WHERE scope_id = {_text(scope_id)} AND seq IN ({_seqs_sql})",
        )

    def embedding_list_digests(
        self, *, places: Collection[tuple[str, int]]
    ) -> list[_rows.EmbeddedBody]:
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.EMBEDDING_LIST_DIGESTS,
            f"SELECT scope_id, seq, body_digest FROM search_embeddings FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN ({_places_sql})",
        )
        return [_rows.EmbeddedBody(*_r) for _r in _found]

    def embedding_delete_stale(self, *, embeddings: Sequence[tuple[str, int, str]]) -> None:
        """Deletes the embeddings of replaced or deleted bodies, unless they have just been
        recomputed.
        """
        if not embeddings:
            return
        _embeddings_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND seq = {seq:d} AND body_digest = {_text(body_digest)})"
                for scope_id, seq, body_digest in embeddings
            ]
        )
        self._run(
            _catalog.EMBEDDING_DELETE_STALE,
            f"DELETE FROM search_embeddings WHERE (({_embeddings_sql}))",
        )

    def vector_list_digests(
        self, *, places: Collection[tuple[str, int]]
    ) -> list[_rows.EmbeddedBody]:
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.VECTOR_LIST_DIGESTS,
            f"SELECT scope_id, seq, body_digest FROM search_vectors FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN ({_places_sql})",
        )
        return [_rows.EmbeddedBody(*_r) for _r in _found]

    def vector_delete_stale(self, *, embeddings: Sequence[tuple[str, int, str]]) -> None:
        """Deletes the embeddings of replaced or deleted bodies, unless they have just been
        recomputed.
        """
        if not embeddings:
            return
        _embeddings_sql = " OR ".join(
            [
                f"(scope_id = {_text(scope_id)} AND seq = {seq:d} AND body_digest = {_text(body_digest)})"
                for scope_id, seq, body_digest in embeddings
            ]
        )
        self._run(
            _catalog.VECTOR_DELETE_STALE, f"DELETE FROM search_vectors WHERE (({_embeddings_sql}))"
        )

    def embedding_queue_add(self, rows: Sequence[_rows.EmbeddingQueueAddParams]) -> int:
        """Queues messages for embedding, in the transaction that indexes their text."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.after_seq:d}, {_r.through_seq:d}, {_r.pos:d}, {_text(_r.home_id)}, 0)"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.EMBEDDING_QUEUE_ADD,
                f"INSERT INTO search_embedding_queue (scope_id, after_seq, through_seq, pos, home_id, lease_ends_at) VALUES {_batch} ON DUPLICATE KEY UPDATE home_id = VALUES(home_id), lease_ends_at = 0",
            )
            _total += _count
        return _total

    def embedding_queue_find_in_homes(self, *, home_ids: Collection[str]) -> str | None:
        """Whether a search lacks some messages."""
        if not home_ids:
            return None
        _home_ids_sql = _texts(home_ids)
        _found, _ = self._run(
            _catalog.EMBEDDING_QUEUE_FIND_IN_HOMES,
            f"SELECT home_id FROM search_embedding_queue FORCE INDEX (by_home) WHERE home_id IN ({_home_ids_sql}) ORDER BY home_id LIMIT 1",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: str = _r[0]
        return _value

    def embedding_backfill_forget(self, *, kept_id: str) -> None:
        """Has the backfill of every other model start again, since this server's work is not
        theirs.
        """
        self._run(
            _catalog.EMBEDDING_BACKFILL_FORGET,
            f"DELETE FROM backfills WHERE name LIKE 'embed\\_%' AND name <> {_text(kept_id)}",
        )

    def embedding_queue_list(self, *, skip_scope_id: str, limit: int) -> list[_rows.EmbeddingRun]:
        """A page of the rare scan for runs that other servers have queued. Only a scope's first
        run counts.
        """
        _found, _ = self._run(
            _catalog.EMBEDDING_QUEUE_LIST,
            f"SELECT scope_id, after_seq, through_seq, pos, lease_ends_at, home_id FROM search_embedding_queue WHERE scope_id > {_text(skip_scope_id)} ORDER BY scope_id, after_seq, through_seq, pos LIMIT {limit:d}",
        )
        return [_rows.EmbeddingRun(*_r) for _r in _found]

    def embedding_queue_list_in_scope(
        self, *, scope_id: str, first: int, limit: int
    ) -> list[_rows.EmbeddingRun]:
        """The next runs of a scope, above those that have been deleted."""
        _found, _ = self._run(
            _catalog.EMBEDDING_QUEUE_LIST_IN_SCOPE,
            f"SELECT scope_id, after_seq, through_seq, pos, lease_ends_at, home_id FROM search_embedding_queue WHERE scope_id = {_text(scope_id)} AND after_seq >= {first:d} ORDER BY after_seq, through_seq, pos LIMIT {limit:d}",
        )
        return [_rows.EmbeddingRun(*_r) for _r in _found]

    def embedding_queue_lease(
        self, *, ends_at: int, scope_id: str, after_seq: int, through_seq: int, pos: int, seen: int
    ) -> int:
        """Takes the lease. Of the servers that saw it free, only one changes the row."""
        _, _count = self._run(
            _catalog.EMBEDDING_QUEUE_LEASE,
            f"UPDATE search_embedding_queue SET lease_ends_at = {ends_at:d} WHERE scope_id = {_text(scope_id)} AND after_seq = {after_seq:d} AND through_seq = {through_seq:d} AND pos = {pos:d} AND lease_ends_at = {seen:d}",
        )
        return _count

    def embedding_queue_delete(
        self, *, scope_id: str, after_seq: int, through_seq: int, pos: int
    ) -> None:
        self._run(
            _catalog.EMBEDDING_QUEUE_DELETE,
            f"DELETE FROM search_embedding_queue WHERE scope_id = {_text(scope_id)} AND after_seq = {after_seq:d} AND through_seq = {through_seq:d} AND pos = {pos:d}",
        )

    def embedding_save(self, rows: Sequence[_rows.SearchEmbedding]) -> int:
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.seq:d}, {_text(_r.model)}, {_text(_r.body_digest)}, {_binary(_r.embedding)})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.EMBEDDING_SAVE,
                f"INSERT INTO search_embeddings (scope_id, seq, model, body_digest, embedding) VALUES {_batch} ON DUPLICATE KEY UPDATE model = VALUES(model), body_digest = VALUES(body_digest), embedding = VALUES(embedding)",
            )
            _total += _count
        return _total

    def embedding_delete(self, *, scope_id: str, seqs: Collection[int]) -> None:
        """Deletes the embeddings of deleted messages."""
        if not seqs:
            return
        _seqs_sql = ",".join([f"{_0:d}" for _0 in seqs])
        self._run(
            _catalog.EMBEDDING_DELETE,
            f"DELETE FROM search_embeddings WHERE scope_id = {_text(scope_id)} AND seq IN ({_seqs_sql})",
        )

    def embedding_list(self, *, places: Collection[tuple[str, int]]) -> list[_rows.SearchEmbedding]:
        """A search's shortlist, to be ranked by the server; or what need not be embedded again."""
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.EMBEDDING_LIST,
            f"SELECT scope_id, seq, model, body_digest, embedding FROM search_embeddings FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN ({_places_sql})",
        )
        return [_rows.SearchEmbedding(*_r) for _r in _found]

    def vector_save(self, rows: Sequence[_rows.SearchVector]) -> int:
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.seq:d}, {_text(_r.model)}, {_text(_r.body_digest)}, {_text(_r.embedding)})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.VECTOR_SAVE,
                f"INSERT INTO search_vectors (scope_id, seq, model, body_digest, embedding) VALUES {_batch} ON DUPLICATE KEY UPDATE model = VALUES(model), body_digest = VALUES(body_digest), embedding = VALUES(embedding)",
            )
            _total += _count
        return _total

    def vector_delete(self, *, scope_id: str, seqs: Collection[int]) -> None:
        """Deletes the embeddings of deleted messages."""
        if not seqs:
            return
        _seqs_sql = ",".join([f"{_0:d}" for _0 in seqs])
        self._run(
            _catalog.VECTOR_DELETE,
            f"DELETE FROM search_vectors WHERE scope_id = {_text(scope_id)} AND seq IN ({_seqs_sql})",
        )

    def vector_list(self, *, places: Collection[tuple[str, int]]) -> list[_rows.SearchVector]:
        """What need not be embedded again."""
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.VECTOR_LIST,
            f"SELECT scope_id, seq, model, body_digest, embedding FROM search_vectors FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN ({_places_sql})",
        )
        return [_rows.SearchVector(*_r) for _r in _found]

    def vector_list_distances(
        self, *, target: str, places: Collection[tuple[str, int]], model: str, dimension: int
    ) -> list[_rows.VectorListDistancesRow]:
        """Measures a search's shortlist."""
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.VECTOR_LIST_DISTANCES,
            f"SELECT scope_id, seq, body_digest, VEC_COSINE_DISTANCE(embedding, {_text(target)}) AS distance FROM search_vectors FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN ({_places_sql}) AND model = {_text(model)} AND VEC_DIMS(embedding) = {dimension:d}",
        )
        return [_rows.VectorListDistancesRow(_r[0], _r[1], _r[2], float(_r[3])) for _r in _found]

    def sketch_head_insert(self, *, home_id: str) -> None:
        """Starts an empty index: 0x90 is MessagePack's empty list."""
        self._run(
            _catalog.SKETCH_HEAD_INSERT,
            f"INSERT INTO search_sketch_heads (home_id, blocks) VALUES ({_text(home_id)}, X'90') ON DUPLICATE KEY UPDATE home_id = home_id",
        )

    def sketch_head_lock(self, *, home_id: str) -> bytes | None:
        _found, _ = self._run(
            _catalog.SKETCH_HEAD_LOCK,
            f"SELECT blocks FROM search_sketch_heads WHERE home_id = {_text(home_id)} FOR UPDATE",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: bytes = _r[0]
        return _value

    def sketch_head_save(self, *, blocks: bytes, home_id: str) -> None:
        self._run(
            _catalog.SKETCH_HEAD_SAVE,
            f"UPDATE search_sketch_heads SET blocks = {_binary(blocks)} WHERE home_id = {_text(home_id)}",
        )

    def sketch_head_list(self, *, home_ids: Collection[str]) -> list[_rows.SearchSketchHead]:
        if not home_ids:
            return []
        _home_ids_sql = _texts(home_ids)
        _found, _ = self._run(
            _catalog.SKETCH_HEAD_LIST,
            f"SELECT home_id, blocks FROM search_sketch_heads FORCE INDEX (PRIMARY) WHERE home_id IN ({_home_ids_sql})",
        )
        return [_rows.SearchSketchHead(*_r) for _r in _found]

    def sketch_block_list(
        self, *, places: Collection[tuple[str, int]]
    ) -> list[_rows.SearchSketchBlock]:
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.SKETCH_BLOCK_LIST,
            f"SELECT home_id, block, sketches FROM search_sketch_blocks FORCE INDEX (PRIMARY) WHERE (home_id, block) IN ({_places_sql})",
        )
        return [_rows.SearchSketchBlock(*_r) for _r in _found]

    def sketch_block_save(self, rows: Sequence[_rows.SearchSketchBlock]) -> int:
        if not rows:
            return 0
        _rows_sql = [f"({_text(_r.home_id)}, {_r.block:d}, {_binary(_r.sketches)})" for _r in rows]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SKETCH_BLOCK_SAVE,
                f"INSERT INTO search_sketch_blocks (home_id, block, sketches) VALUES {_batch} ON DUPLICATE KEY UPDATE sketches = VALUES(sketches)",
            )
            _total += _count
        return _total

    def sketch_block_delete(self, *, home_id: str, blocks: Collection[int]) -> None:
        """Deletes blocks that have lost their last sketch."""
        if not blocks:
            return
        _blocks_sql = ",".join([f"{_0:d}" for _0 in blocks])
        self._run(
            _catalog.SKETCH_BLOCK_DELETE,
            f"DELETE FROM search_sketch_blocks WHERE home_id = {_text(home_id)} AND block IN ({_blocks_sql})",
        )

    def sketch_place_list(
        self, *, scope_id: str, seqs: Collection[int]
    ) -> list[_rows.SearchSketchPlace]:
        if not seqs:
            return []
        _seqs_sql = ",".join([f"{_0:d}" for _0 in seqs])
        _found, _ = self._run(
            _catalog.SKETCH_PLACE_LIST,
            f"SELECT scope_id, seq, block, body_digest FROM search_sketch_places FORCE INDEX (PRIMARY) WHERE scope_id = {_text(scope_id)} AND seq IN ({_seqs_sql})",
        )
        return [_rows.SearchSketchPlace(*_r) for _r in _found]

    def sketch_place_save(self, rows: Sequence[_rows.SearchSketchPlace]) -> int:
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.seq:d}, {_r.block:d}, {_text(_r.body_digest)})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SKETCH_PLACE_SAVE,
                f"INSERT INTO search_sketch_places (scope_id, seq, block, body_digest) VALUES {_batch} ON DUPLICATE KEY UPDATE block = VALUES(block), body_digest = VALUES(body_digest)",
            )
            _total += _count
        return _total

    def sketch_place_delete(self, *, scope_id: str, seqs: Collection[int]) -> None:
        if not seqs:
            return
        _seqs_sql = ",".join([f"{_0:d}" for _0 in seqs])
        self._run(
            _catalog.SKETCH_PLACE_DELETE,
            f"DELETE FROM search_sketch_places WHERE scope_id = {_text(scope_id)} AND seq IN ({_seqs_sql})",
        )

    def server_beat(
        self, *, id: str, beat: int, hints_published: int, stopped: bool, schema_version: int
    ) -> None:
        """The heartbeat: says that a process is alive, and how many hints it has published."""
        self._run(
            _catalog.SERVER_BEAT,
            f"INSERT INTO servers (id, beat, hints_published, stopped, schema_version) VALUES ({_text(id)}, {beat:d}, {hints_published:d}, {stopped:d}, {schema_version:d}) ON DUPLICATE KEY UPDATE beat = {beat:d}, hints_published = {hints_published:d}, stopped = {stopped:d}",
        )

    def server_list(self, *, limit: int) -> list[_rows.Server]:
        """Every process that has run in about the last minute."""
        _found, _ = self._run(
            _catalog.SERVER_LIST,
            f"SELECT id, beat, hints_published, stopped, schema_version FROM servers ORDER BY id LIMIT {limit:d}",
        )
        return [_rows.Server(_r[0], _r[1], _r[2], bool(_r[3]), _r[4]) for _r in _found]

    def server_delete(self, *, id: str, beat: int) -> None:
        """Forgets a process, unless its heartbeat has moved since it was read."""
        self._run(
            _catalog.SERVER_DELETE,
            f"DELETE FROM servers WHERE id = {_text(id)} AND beat = {beat:d}",
        )

    def session_configure(self) -> None:
        """Make every connection behave alike, whatever the server's defaults. String literals
        are written for this character set and this sql_mode (backslash escapes on).
        """
        self._run(
            _catalog.SESSION_CONFIGURE,
            "SET NAMES utf8mb4 COLLATE utf8mb4_0900_bin, SESSION sql_mode = 'STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION', SESSION transaction_isolation = 'READ-COMMITTED', SESSION innodb_lock_wait_timeout = 3, SESSION autocommit = 1",
        )

    def session_server_version(self) -> str | None:
        """The server's version, which contains 'TiDB' on TiDB."""
        _found, _ = self._run(_catalog.SESSION_SERVER_VERSION, "SELECT VERSION() AS version")
        if not _found:
            return None
        _r = _found[0]
        _value: str = _r[0]
        return _value

    def session_packet_limit(self) -> int | None:
        """The size at which the server refuses a packet, and drops the connection."""
        _found, _ = self._run(_catalog.SESSION_PACKET_LIMIT, "SELECT @@max_allowed_packet AS size")
        if not _found:
            return None
        _r = _found[0]
        _value: int = int(_r[0])
        return _value

    def transaction_begin(self) -> None:
        """Start a transaction. READ COMMITTED needs TiDB's pessimistic mode; MySQL skips the
        comment.
        """
        self._run(_catalog.TRANSACTION_BEGIN, "BEGIN /*T! PESSIMISTIC */")

    def transaction_commit(self) -> None:
        """Make the transaction's changes permanent."""
        self._run(_catalog.TRANSACTION_COMMIT, "COMMIT")

    def transaction_rollback(self) -> None:
        """Undo the transaction and release its locks."""
        self._run(_catalog.TRANSACTION_ROLLBACK, "ROLLBACK")

    def user_first(self) -> str | None:
        """Tells whether the server has any user yet."""
        _found, _ = self._run(_catalog.USER_FIRST, "SELECT id FROM users ORDER BY id LIMIT 1")
        if not _found:
            return None
        _r = _found[0]
        _value: str = _r[0]
        return _value

    def password_insert(self, row: _rows.Password) -> int:
        """Changes no row if the login is taken."""
        _, _count = self._run(
            _catalog.PASSWORD_INSERT,
            f"INSERT INTO passwords (user_id, login_id, login, password_hash) VALUES ({_text(row.user_id)}, {_text(row.login_id)}, {_text(row.login)}, {_NULL if row.password_hash is None else _text(row.password_hash)}) ON DUPLICATE KEY UPDATE user_id = user_id",
        )
        return _count

    def password_get(self, *, user_id: str) -> _rows.Password | None:
        _found, _ = self._run(
            _catalog.PASSWORD_GET,
            f"SELECT user_id, login_id, login, password_hash FROM passwords WHERE user_id = {_text(user_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.Password = _rows.Password(*_r)
        return _value

    def password_get_by_login(self, *, login_id: str) -> _rows.Password | None:
        _found, _ = self._run(
            _catalog.PASSWORD_GET_BY_LOGIN,
            f"SELECT user_id, login_id, login, password_hash FROM passwords WHERE login_id = {_text(login_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.Password = _rows.Password(*_r)
        return _value

    def password_clear(self, *, user_id: str) -> int:
        """Keeps the login for its user."""
        _, _count = self._run(
            _catalog.PASSWORD_CLEAR,
            f"UPDATE passwords SET password_hash = NULL WHERE user_id = {_text(user_id)}",
        )
        return _count

    def password_delete(self, *, user_id: str) -> None:
        self._run(
            _catalog.PASSWORD_DELETE, f"DELETE FROM passwords WHERE user_id = {_text(user_id)}"
        )

    def session_list(self, *, owner_id: str, limit: int) -> list[_rows.AuthToken]:
        """A user's sessions, of which there are few: signing in ends the surplus."""
        _found, _ = self._run(
            _catalog.SESSION_LIST,
            f"SELECT id, digest, owner_id, created_at, kind, name, read_only, expires_at FROM auth_tokens FORCE INDEX (by_kind) WHERE owner_id = {_text(owner_id)} AND kind = 'session' ORDER BY id LIMIT {limit:d}",
        )
        return [
            _rows.AuthToken(_r[0], _r[1], _r[2], _r[3], _r[4], _r[5], bool(_r[6]), _r[7])
            for _r in _found
        ]

    def session_delete(self, *, ids: Collection[str]) -> None:
        if not ids:
            return
        _ids_sql = _texts(ids)
        self._run(_catalog.SESSION_DELETE, f"DELETE FROM auth_tokens WHERE id IN ({_ids_sql})")

    def sign_in_link_insert(self, row: _rows.SignInLink) -> None:
        self._run(
            _catalog.SIGN_IN_LINK_INSERT,
            f"INSERT INTO sign_in_links (id, digest, user_id, token_id, expires_at) VALUES ({_text(row.id)}, {_binary(row.digest)}, {_text(row.user_id)}, {_NULL if row.token_id is None else _text(row.token_id)}, {row.expires_at:d})",
        )

    def sign_in_link_get(self, *, id: str) -> _rows.SignInLink | None:
        _found, _ = self._run(
            _catalog.SIGN_IN_LINK_GET,
            f"SELECT id, digest, user_id, token_id, expires_at FROM sign_in_links WHERE id = {_text(id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.SignInLink = _rows.SignInLink(*_r)
        return _value

    def sign_in_link_list(self, *, user_id: str, limit: int) -> list[_rows.SignInLink]:
        """A user's links, of which there are few: a new one deletes the surplus."""
        _found, _ = self._run(
            _catalog.SIGN_IN_LINK_LIST,
            f"SELECT id, digest, user_id, token_id, expires_at FROM sign_in_links FORCE INDEX (by_user) WHERE user_id = {_text(user_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_rows.SignInLink(*_r) for _r in _found]

    def sign_in_link_delete(self, *, ids: Collection[str]) -> int:
        """Of two who use one link at once, the second changes no row."""
        if not ids:
            return 0
        _ids_sql = _texts(ids)
        _, _count = self._run(
            _catalog.SIGN_IN_LINK_DELETE, f"DELETE FROM sign_in_links WHERE id IN ({_ids_sql})"
        )
        return _count

    def domain_join_insert(self, *, user_id: str, workspace_id: str) -> int:
        """Changes no row if the domain has let the user in before."""
        _, _count = self._run(
            _catalog.DOMAIN_JOIN_INSERT,
            f"INSERT INTO domain_joins (user_id, workspace_id) VALUES ({_text(user_id)}, {_text(workspace_id)}) ON DUPLICATE KEY UPDATE user_id = user_id",
        )
        return _count

    def stream_append(self, rows: Sequence[_rows.ImStreamEvent]) -> int:
        """Extends many members' streams. A row that another server wrote first is left as it is,
        and is missing from the count.
        """
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.member_id)}, {_r.first_event_seq:d}, {_r.last_event_seq:d}, {_r.nonce:d}, {_text(_r.segments)}, {_r.created_at:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.STREAM_APPEND,
                f"INSERT INTO im_stream_events (member_id, first_event_seq, last_event_seq, nonce, segments, created_at) VALUES {_batch} ON DUPLICATE KEY UPDATE member_id = member_id",
            )
            _total += _count
        return _total

    def stream_list_after(
        self, *, starts: Sequence[tuple[str, int]], limit: int
    ) -> list[_rows.ImStreamEvent]:
        """The rows that follow a position in each of some streams."""
        if not starts:
            return []
        _starts_sql = " OR ".join(
            [
                f"(member_id = {_text(member_id)} AND first_event_seq > {after:d})"
                for member_id, after in starts
            ]
        )
        _found, _ = self._run(
            _catalog.STREAM_LIST_AFTER,
            f"SELECT member_id, first_event_seq, last_event_seq, nonce, segments, created_at FROM im_stream_events WHERE (({_starts_sql})) ORDER BY member_id, first_event_seq LIMIT {limit:d}",
        )
        return [_rows.ImStreamEvent(*_r) for _r in _found]

    def stream_list_in_ranges(
        self, *, ranges: Sequence[tuple[str, int, int]]
    ) -> list[_rows.ImStreamEvent]:
        """The rows that begin within some ranges of events: a page of replay, or each oldest
        row.
        """
        if not ranges:
            return []
        _ranges_sql = " OR ".join(
            [
                f"(member_id = {_text(member_id)} AND first_event_seq > {after:d} AND first_event_seq <= {through:d})"
                for member_id, after, through in ranges
            ]
        )
        _found, _ = self._run(
            _catalog.STREAM_LIST_IN_RANGES,
            f"SELECT member_id, first_event_seq, last_event_seq, nonce, segments, created_at FROM im_stream_events WHERE (({_ranges_sql}))",
        )
        return [_rows.ImStreamEvent(*_r) for _r in _found]

    def stream_get_row_at(self, *, member_id: str, event_seq: int) -> _rows.ImStreamEvent | None:
        """The row that holds an event."""
        _found, _ = self._run(
            _catalog.STREAM_GET_ROW_AT,
            f"SELECT member_id, first_event_seq, last_event_seq, nonce, segments, created_at FROM im_stream_events WHERE member_id = {_text(member_id)} AND first_event_seq <= {event_seq:d} ORDER BY first_event_seq DESC LIMIT 1",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.ImStreamEvent = _rows.ImStreamEvent(*_r)
        return _value

    def stream_delete_range(self, *, member_id: str, after: int, through: int, limit: int) -> int:
        """Sweeps a stream's oldest rows."""
        _, _count = self._run(
            _catalog.STREAM_DELETE_RANGE,
            f"DELETE FROM im_stream_events WHERE member_id = {_text(member_id)} AND first_event_seq > {after:d} AND first_event_seq <= {through:d} ORDER BY first_event_seq LIMIT {limit:d}",
        )
        return _count

    def head_save(self, rows: Sequence[_rows.HeadSaveParams]) -> int:
        """Starts a new member's stream, or records compactions of locked ones."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.member_id)}, {_r.folded_event_seq:d}, {_r.folded_nonce:d}, {_r.member_revision:d}, 0, 0)"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.HEAD_SAVE,
                f"INSERT INTO workspace_event_cursors (member_id, folded_event_seq, folded_nonce, member_revision, floor_event_seq, floor_nonce) VALUES {_batch} ON DUPLICATE KEY UPDATE folded_event_seq = VALUES(folded_event_seq), folded_nonce = VALUES(folded_nonce), member_revision = VALUES(member_revision)",
            )
            _total += _count
        return _total

    def head_list(self, *, member_ids: Collection[str]) -> list[_rows.Head]:
        """How far some streams are compacted and swept, and how often each member's role has
        changed.
        """
        if not member_ids:
            return []
        _member_ids_sql = _texts(member_ids)
        _found, _ = self._run(
            _catalog.HEAD_LIST,
            f"SELECT h.member_id, h.folded_event_seq, h.folded_nonce, h.member_revision, h.floor_event_seq, h.floor_nonce, m.revision AS latest_member_revision FROM workspace_event_cursors h JOIN workspace_members m ON m.id = h.member_id WHERE h.member_id IN ({_member_ids_sql})",
        )
        return [_rows.Head(*_r) for _r in _found]

    def head_lock(self, *, member_ids: Collection[str]) -> list[_rows.WorkspaceEventCursor]:
        """Orders compactions and sweeps of the same stream."""
        if not member_ids:
            return []
        _member_ids_sql = _texts(member_ids)
        _found, _ = self._run(
            _catalog.HEAD_LOCK,
            f"SELECT member_id, folded_event_seq, folded_nonce, member_revision, floor_event_seq, floor_nonce FROM workspace_event_cursors WHERE member_id IN ({_member_ids_sql}) FOR UPDATE NOWAIT",
        )
        return [_rows.WorkspaceEventCursor(*_r) for _r in _found]

    def head_list_all(
        self, *, after_member_id: str, limit: int
    ) -> list[_rows.WorkspaceEventCursor]:
        """The sweeper's next page."""
        _found, _ = self._run(
            _catalog.HEAD_LIST_ALL,
            f"SELECT member_id, folded_event_seq, folded_nonce, member_revision, floor_event_seq, floor_nonce FROM workspace_event_cursors WHERE member_id > {_text(after_member_id)} ORDER BY member_id LIMIT {limit:d}",
        )
        return [_rows.WorkspaceEventCursor(*_r) for _r in _found]

    def head_set_floor(self, *, floor_event_seq: int, floor_nonce: int, member_id: str) -> None:
        self._run(
            _catalog.HEAD_SET_FLOOR,
            f"UPDATE workspace_event_cursors SET floor_event_seq = {floor_event_seq:d}, floor_nonce = {floor_nonce:d} WHERE member_id = {_text(member_id)}",
        )

    def position_list(self, *, pairs: Collection[tuple[str, str]]) -> list[_rows.ImStreamPosition]:
        if not pairs:
            return []
        _pairs_sql = ",".join([f"({_text(_0)},{_text(_1)})" for _0, _1 in pairs])
        _found, _ = self._run(
            _catalog.POSITION_LIST,
            f"SELECT member_id, scope_id, epoch, is_open, seq, activity_seq, membership_revision, event_seq FROM im_stream_positions WHERE (member_id, scope_id) IN ({_pairs_sql})",
        )
        return [
            _rows.ImStreamPosition(_r[0], _r[1], _r[2], bool(_r[3]), _r[4], _r[5], _r[6], _r[7])
            for _r in _found
        ]

    def position_save(self, rows: Sequence[_rows.ImStreamPosition]) -> int:
        """Compacts stream rows into the frontier, under the lock of each stream's head."""
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.member_id)}, {_text(_r.scope_id)}, {_r.epoch:d}, {_r.is_open:d}, {_r.seq:d}, {_r.activity_seq:d}, {_r.membership_revision:d}, {_r.event_seq:d})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.POSITION_SAVE,
                f"INSERT INTO im_stream_positions (member_id, scope_id, epoch, is_open, seq, activity_seq, membership_revision, event_seq) VALUES {_batch} ON DUPLICATE KEY UPDATE epoch = VALUES(epoch), is_open = VALUES(is_open), seq = VALUES(seq), activity_seq = VALUES(activity_seq), membership_revision = VALUES(membership_revision), event_seq = VALUES(event_seq)",
            )
            _total += _count
        return _total

    def summary_list(self, *, places: Collection[tuple[str, int]]) -> list[_rows.MessageSummary]:
        """The counts on some long messages."""
        if not places:
            return []
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        _found, _ = self._run(
            _catalog.SUMMARY_LIST,
            f"SELECT scope_id, seq, revision, edited_at, reactions, reaction_revision, reply_count, last_reply_at FROM message_summaries FORCE INDEX (PRIMARY) WHERE (scope_id, seq) IN ({_places_sql})",
        )
        return [_rows.MessageSummary(*_r) for _r in _found]

    def summary_save(self, rows: Sequence[_rows.ScopeMessage]) -> int:
        """Saves the reaction counts and thread summaries of long messages, without touching
        their rows.
        """
        if not rows:
            return 0
        _rows_sql = [
            f"({_text(_r.scope_id)}, {_r.seq:d}, {_r.revision:d}, {_NULL if _r.edited_at is None else _integer(_r.edited_at)}, {_NULL if _r.reactions is None else _text(_r.reactions)}, {_r.reaction_revision:d}, {_r.reply_count:d}, {_NULL if _r.last_reply_at is None else _integer(_r.last_reply_at)})"
            for _r in rows
        ]
        _total = 0
        for _batch in _batches(_rows_sql):
            _, _count = self._run(
                _catalog.SUMMARY_SAVE,
                f"INSERT INTO message_summaries (scope_id, seq, revision, edited_at, reactions, reaction_revision, reply_count, last_reply_at) VALUES {_batch} ON DUPLICATE KEY UPDATE revision = VALUES(revision), edited_at = VALUES(edited_at), reactions = VALUES(reactions), reaction_revision = VALUES(reaction_revision), reply_count = VALUES(reply_count), last_reply_at = VALUES(last_reply_at)",
            )
            _total += _count
        return _total

    def summary_delete(self, *, places: Collection[tuple[str, int]]) -> None:
        """For messages that were deleted, or are no longer long."""
        if not places:
            return
        _places_sql = ",".join([f"({_text(_0)},{_1:d})" for _0, _1 in places])
        self._run(
            _catalog.SUMMARY_DELETE,
            f"DELETE FROM message_summaries WHERE (scope_id, seq) IN ({_places_sql})",
        )

    def summary_list_places(
        self, *, after_scope_id: str, after_seq: int, limit: int
    ) -> list[_rows.SummaryListPlacesRow]:
        """A page of every summary, to copy them into their messages' rows."""
        _found, _ = self._run(
            _catalog.SUMMARY_LIST_PLACES,
            f"SELECT scope_id, seq FROM message_summaries FORCE INDEX (PRIMARY) WHERE scope_id > {_text(after_scope_id)} OR (scope_id = {_text(after_scope_id)} AND seq > {after_seq:d}) ORDER BY scope_id, seq LIMIT {limit:d}",
        )
        return [_rows.SummaryListPlacesRow(*_r) for _r in _found]

    def secret_replace(self, *, name: str) -> None:
        """A new name for the database's history makes every cursor from the old one invalid."""
        self._run(
            _catalog.SECRET_REPLACE,
            f"INSERT INTO server_secrets (name, secret) VALUES ({_text(name)}, LOWER(HEX(RANDOM_BYTES(32)))) ON DUPLICATE KEY UPDATE secret = VALUES(secret)",
        )

    def webhook_insert(self, row: _rows.IncomingWebhook) -> None:
        self._run(
            _catalog.WEBHOOK_INSERT,
            f"INSERT INTO incoming_webhooks (id, workspace_id, scope_id, digest, created_by, created_at) VALUES ({_text(row.id)}, {_text(row.workspace_id)}, {_text(row.scope_id)}, {_binary(row.digest)}, {_text(row.created_by)}, {row.created_at:d})",
        )

    def webhook_get(self, *, id: str, workspace_id: str) -> _rows.IncomingWebhook | None:
        _found, _ = self._run(
            _catalog.WEBHOOK_GET,
            f"SELECT id, workspace_id, scope_id, digest, created_by, created_at FROM incoming_webhooks WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.IncomingWebhook = _rows.IncomingWebhook(*_r)
        return _value

    def webhook_list_of_scope(self, *, scope_id: str, limit: int) -> list[_rows.IncomingWebhook]:
        _found, _ = self._run(
            _catalog.WEBHOOK_LIST_OF_SCOPE,
            f"SELECT id, workspace_id, scope_id, digest, created_by, created_at FROM incoming_webhooks FORCE INDEX (by_scope) WHERE scope_id = {_text(scope_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_rows.IncomingWebhook(*_r) for _r in _found]

    def webhook_delete(self, *, id: str, workspace_id: str) -> int:
        _, _count = self._run(
            _catalog.WEBHOOK_DELETE,
            f"DELETE FROM incoming_webhooks WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )
        return _count

    def endpoint_insert(self, row: _rows.MachineEndpoint) -> None:
        self._run(
            _catalog.ENDPOINT_INSERT,
            f"INSERT INTO machine_endpoints (machine_id, workspace_id, url, key_id, daemon_version, created_at, failures, retry_at, last_error) VALUES ({_text(row.machine_id)}, {_text(row.workspace_id)}, {_text(row.url)}, {_text(row.key_id)}, {_text(row.daemon_version)}, {row.created_at:d}, {row.failures:d}, {row.retry_at:d}, {_NULL if row.last_error is None else _text(row.last_error)})",
        )

    def endpoint_get(self, *, machine_id: str, workspace_id: str) -> _rows.MachineEndpoint | None:
        _found, _ = self._run(
            _catalog.ENDPOINT_GET,
            f"SELECT machine_id, workspace_id, url, key_id, daemon_version, created_at, failures, retry_at, last_error FROM machine_endpoints WHERE machine_id = {_text(machine_id)} AND workspace_id = {_text(workspace_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.MachineEndpoint = _rows.MachineEndpoint(*_r)
        return _value

    def endpoint_list(self, *, after_machine_id: str, limit: int) -> list[_rows.EndpointListRow]:
        """A page of all endpoints, to find those that no server is feeding."""
        _found, _ = self._run(
            _catalog.ENDPOINT_LIST,
            f"SELECT machine_id, workspace_id, key_id, retry_at FROM machine_endpoints WHERE machine_id > {_text(after_machine_id)} ORDER BY machine_id LIMIT {limit:d}",
        )
        return [_rows.EndpointListRow(*_r) for _r in _found]

    def endpoint_save_health(self, row: _rows.MachineEndpoint) -> None:
        """Changes nothing if the endpoint has been replaced."""
        self._run(
            _catalog.ENDPOINT_SAVE_HEALTH,
            f"UPDATE machine_endpoints SET failures = {row.failures:d}, retry_at = {row.retry_at:d}, last_error = {_NULL if row.last_error is None else _text(row.last_error)} WHERE machine_id = {_text(row.machine_id)} AND key_id = {_text(row.key_id)}",
        )

    def endpoint_delete(self, *, machine_id: str) -> int:
        _, _count = self._run(
            _catalog.ENDPOINT_DELETE,
            f"DELETE FROM machine_endpoints WHERE machine_id = {_text(machine_id)}",
        )
        return _count

    def workspace_insert(self, *, id: str, name: str, created_at: int) -> None:
        self._run(
            _catalog.WORKSPACE_INSERT,
            f"INSERT INTO workspaces (id, name, owner_count, created_at) VALUES ({_text(id)}, {_text(name)}, 1, {created_at:d})",
        )

    def workspace_list(self, *, ids: Collection[str]) -> list[_rows.Workspace]:
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.WORKSPACE_LIST,
            f"SELECT id, name, owner_count, created_at FROM workspaces WHERE id IN ({_ids_sql})",
        )
        return [_rows.Workspace(*_r) for _r in _found]

    def workspace_lock_owners(self, *, id: str) -> int | None:
        """Serialises changes of role, so that the last owner stays. No message or activity takes
        this lock.
        """
        _found, _ = self._run(
            _catalog.WORKSPACE_LOCK_OWNERS,
            f"SELECT owner_count FROM workspaces WHERE id = {_text(id)} FOR UPDATE",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: int = _r[0]
        return _value

    def workspace_set_owners(self, *, owner_count: int, id: str) -> None:
        self._run(
            _catalog.WORKSPACE_SET_OWNERS,
            f"UPDATE workspaces SET owner_count = {owner_count:d} WHERE id = {_text(id)}",
        )

    def workspace_rename(self, *, name: str, id: str) -> int:
        _, _count = self._run(
            _catalog.WORKSPACE_RENAME,
            f"UPDATE workspaces SET name = {_text(name)} WHERE id = {_text(id)}",
        )
        return _count

    def workspace_delete(self, *, id: str) -> int:
        _, _count = self._run(
            _catalog.WORKSPACE_DELETE, f"DELETE FROM workspaces WHERE id = {_text(id)}"
        )
        return _count

    def member_insert(self, row: _rows.WorkspaceMember) -> int:
        """Changes no row if the user is a member already."""
        _, _count = self._run(
            _catalog.MEMBER_INSERT,
            f"INSERT INTO workspace_members (id, workspace_id, user_id, kind, machine_id, name, role, state, revision, created_at) VALUES ({_text(row.id)}, {_text(row.workspace_id)}, {_NULL if row.user_id is None else _text(row.user_id)}, {_text(row.kind)}, {_NULL if row.machine_id is None else _text(row.machine_id)}, {_text(row.name)}, {_text(row.role)}, 'active', 1, {row.created_at:d}) ON DUPLICATE KEY UPDATE id = id",
        )
        return _count

    def member_get(self, *, id: str, workspace_id: str) -> _rows.WorkspaceMember | None:
        _found, _ = self._run(
            _catalog.MEMBER_GET,
            f"SELECT id, workspace_id, user_id, kind, machine_id, name, role, state, revision, created_at FROM workspace_members WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.WorkspaceMember = _rows.WorkspaceMember(*_r)
        return _value

    def member_get_by_user(
        self, *, user_id: str | None, workspace_id: str
    ) -> _rows.WorkspaceMember | None:
        """Checks that a request's user is a member of its workspace."""
        _found, _ = self._run(
            _catalog.MEMBER_GET_BY_USER,
            f"SELECT id, workspace_id, user_id, kind, machine_id, name, role, state, revision, created_at FROM workspace_members WHERE user_id = {_NULL if user_id is None else _text(user_id)} AND workspace_id = {_text(workspace_id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: _rows.WorkspaceMember = _rows.WorkspaceMember(*_r)
        return _value

    def member_list(
        self, *, ids: Collection[str], workspace_id: str
    ) -> list[_rows.WorkspaceMember]:
        if not ids:
            return []
        _ids_sql = _texts(ids)
        _found, _ = self._run(
            _catalog.MEMBER_LIST,
            f"SELECT id, workspace_id, user_id, kind, machine_id, name, role, state, revision, created_at FROM workspace_members FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql}) AND workspace_id = {_text(workspace_id)}",
        )
        return [_rows.WorkspaceMember(*_r) for _r in _found]

    def member_get_workspace(self, *, id: str) -> str | None:
        _found, _ = self._run(
            _catalog.MEMBER_GET_WORKSPACE,
            f"SELECT workspace_id FROM workspace_members WHERE id = {_text(id)}",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: str = _r[0]
        return _value

    def member_list_by_user(
        self, *, user_id: str | None, after_workspace_id: str, limit: int
    ) -> list[_rows.WorkspaceMember]:
        """A page of the workspaces that a user belongs to."""
        _found, _ = self._run(
            _catalog.MEMBER_LIST_BY_USER,
            f"SELECT id, workspace_id, user_id, kind, machine_id, name, role, state, revision, created_at FROM workspace_members FORCE INDEX (by_user) WHERE user_id = {_NULL if user_id is None else _text(user_id)} AND workspace_id > {_text(after_workspace_id)} ORDER BY workspace_id LIMIT {limit:d}",
        )
        return [_rows.WorkspaceMember(*_r) for _r in _found]

    def member_list_active(
        self, *, workspace_id: str, after_id: str, limit: int
    ) -> list[_rows.WorkspaceMember]:
        """A page of a workspace's members."""
        _found, _ = self._run(
            _catalog.MEMBER_LIST_ACTIVE,
            f"SELECT id, workspace_id, user_id, kind, machine_id, name, role, state, revision, created_at FROM workspace_members FORCE INDEX (by_state) WHERE state = 'active' AND workspace_id = {_text(workspace_id)} AND id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_rows.WorkspaceMember(*_r) for _r in _found]

    def member_list_ids(
        self,
        *,
        state: Literal["active", "leaving", "removed"],
        workspace_id: str,
        after_id: str,
        limit: int,
    ) -> list[str]:
        """A long page of the members in one state. It reads only the index: with the rows, TiDB
        reads far past the page.
        """
        _found, _ = self._run(
            _catalog.MEMBER_LIST_IDS,
            f"SELECT id FROM workspace_members FORCE INDEX (by_state) WHERE state = {_text(state)} AND workspace_id = {_text(workspace_id)} AND id > {_text(after_id)} ORDER BY id LIMIT {limit:d}",
        )
        return [_r[0] for _r in _found]

    def member_list_leaving(self, *, limit: int) -> list[_rows.WorkspaceMember]:
        """Removals that still have scopes to leave."""
        _found, _ = self._run(
            _catalog.MEMBER_LIST_LEAVING,
            f"SELECT id, workspace_id, user_id, kind, machine_id, name, role, state, revision, created_at FROM workspace_members FORCE INDEX (by_state) WHERE state = 'leaving' ORDER BY workspace_id, id LIMIT {limit:d}",
        )
        return [_rows.WorkspaceMember(*_r) for _r in _found]

    def member_list_gone(
        self, *, ids: Collection[str], workspace_ids: Collection[str]
    ) -> list[str]:
        """Which of these members have been removed."""
        if not ids or not workspace_ids:
            return []
        _ids_sql = _texts(ids)
        _workspace_ids_sql = _texts(workspace_ids)
        _found, _ = self._run(
            _catalog.MEMBER_LIST_GONE,
            f"SELECT id FROM workspace_members FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql}) AND workspace_id IN ({_workspace_ids_sql}) AND state <> 'active'",
        )
        return [_r[0] for _r in _found]

    def member_count_still_active(
        self, *, ids: Collection[str], workspace_ids: Collection[str]
    ) -> int | None:
        """Tells in one row whether any open socket's member has been removed, or erased with its
        workspace.
        """
        if not ids or not workspace_ids:
            return None
        _ids_sql = _texts(ids)
        _workspace_ids_sql = _texts(workspace_ids)
        _found, _ = self._run(
            _catalog.MEMBER_COUNT_STILL_ACTIVE,
            f"SELECT COUNT(*) AS found FROM workspace_members FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql}) AND workspace_id IN ({_workspace_ids_sql}) AND state = 'active'",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: int = _r[0]
        return _value

    def member_list_still_active(
        self, *, ids: Collection[str], workspace_ids: Collection[str]
    ) -> list[str]:
        """Tells which of them have not."""
        if not ids or not workspace_ids:
            return []
        _ids_sql = _texts(ids)
        _workspace_ids_sql = _texts(workspace_ids)
        _found, _ = self._run(
            _catalog.MEMBER_LIST_STILL_ACTIVE,
            f"SELECT id FROM workspace_members FORCE INDEX (PRIMARY) WHERE id IN ({_ids_sql}) AND workspace_id IN ({_workspace_ids_sql}) AND state = 'active'",
        )
        return [_r[0] for _r in _found]

    def member_rename(
        self, *, name: str, user_id: str | None, workspace_ids: Collection[str]
    ) -> None:
        """Gives a user's members their new name."""
        if not workspace_ids:
            return
        _workspace_ids_sql = _texts(workspace_ids)
        self._run(
            _catalog.MEMBER_RENAME,
            f"UPDATE workspace_members SET name = {_text(name)} WHERE user_id = {_NULL if user_id is None else _text(user_id)} AND workspace_id IN ({_workspace_ids_sql})",
        )

    def member_set_role(
        self, *, role: Literal["owner", "admin", "member", "guest"], id: str, workspace_id: str
    ) -> None:
        self._run(
            _catalog.MEMBER_SET_ROLE,
            f"UPDATE workspace_members SET role = {_text(role)}, revision = revision + 1 WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )

    def member_set_gone(
        self, *, state: Literal["active", "leaving", "removed"], id: str, workspace_id: str
    ) -> None:
        """Revokes a member's access, and frees the user to be added again."""
        self._run(
            _catalog.MEMBER_SET_GONE,
            f"UPDATE workspace_members SET state = {_text(state)}, user_id = NULL WHERE id = {_text(id)} AND workspace_id = {_text(workspace_id)}",
        )
