"""Which agents a message wakes. It is decided, and queued, in the transaction of the send."""

from agentteam.agents.chains import chain_of
from agentteam.batching import fetch_chunked
from agentteam.cluster.messages import DeliveriesQueued
from agentteam.errors import Conflict
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.hints import ScopeChanged
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import RowSet, Source
from agentteam.mentions import mentions
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.agents import WakeReason
from agentteam.wire.requests import MAX_LIST

MAX_AGENTS_PER_SCOPE = 50
MAX_KNOWN_SCOPES = 200_000

Roster = dict[str, str]
"""A scope's agents: the machine id by member id."""


def may_wake(access: ScopeAccess) -> bool:
    return (access.parent or access).active and not access.silenced


def wake_reason(access: ScopeAccess, seq: int, *, is_mentioned: bool) -> WakeReason | None:
    """Why someone else's message at `seq` wakes an agent with this access to the scope."""
    root = access.parent or access
    if not may_wake(access):
        return None
    if is_mentioned:
        return "mention"
    if root.scope.type == "dm":
        return "dm"
    modes = [s.membership.notification for s in (access, root) if s.membership]
    # A later reply of the same batch may have made it a follower.
    had_joined = access.joined and seq > access.start[0]
    return "auto-wake" if had_joined and "auto-wake" in modes else None


async def _read_rosters(q: AsyncQuerier, scope_ids: list[str]) -> dict[str, Roster]:
    rosters: dict[str, Roster] = {scope_id: {} for scope_id in scope_ids}
    limit = len(rosters) * MAX_AGENTS_PER_SCOPE + 1
    for row in await q.scope_agent_list(scope_ids=scope_ids, limit=limit):
        rosters[row.scope_id][row.member_id] = row.machine_id
    return rosters


_ROSTERS = Source(_read_rosters)


class Waker:
    """A write hook: inserts outbox rows with the message, so that neither exists alone."""

    def __init__(self) -> None:
        # Compared with the locked row's roster position, so no change on any server is missed.
        self._rosters: dict[str, tuple[int, Roster]] = {}

    def name_rows(self, named: RowSet) -> None:
        for scope_id in named.posting_to:
            if root := _root_of(named, scope_id):
                roster = self._cached(root)
                if roster is None:
                    roster = named.need(_ROSTERS, root.id)
                for agent_id in roster or ():
                    named.need_access(agent_id, scope_id)

    async def on_write(self, mutation: Mutation) -> None:
        roster_changes, candidates = [], []
        for change in mutation.changes.values():
            if change.memberships and change.scope.type != "thread" and change.moves_roster:
                roster_changes.append(change)
            if change.messages and (root := _root_of(mutation, change.scope.id)):
                roster = self._cached(root)
                if roster is None:
                    roster = await self._load(mutation, root)
                if roster:
                    candidates.append((change, roster))
        if roster_changes:
            await _record_agents(mutation.q, roster_changes)
        if candidates:
            await _queue(mutation, candidates)

    def _cached(self, root: rows.Scope) -> Roster | None:
        known = self._rosters.get(root.id)
        return known[1] if known and known[0] == root.roster_pos else None

    async def _load(self, mutation: Mutation, root: rows.Scope) -> Roster:
        """No transaction both posts in a channel and changes its members, so this is committed."""
        roster = await mutation.get(_ROSTERS, root.id) or {}
        if len(self._rosters) > MAX_KNOWN_SCOPES:
            self._rosters.clear()
        self._rosters[root.id] = (root.roster_pos, roster)
        return roster


def _root_of(found: RowSet, scope_id: str) -> rows.Scope | None:
    """A thread's agents are those of its parent, which a reply has locked too."""
    scope = found.scope(scope_id)
    return found.scope(scope.parent_scope_id) if scope and scope.parent_scope_id else scope


async def _record_agents(q: AsyncQuerier, changes: list[ScopeChanged]) -> None:
    """Keep `scope_agents` in step with the memberships just written, all of one workspace."""
    written = [membership for change in changes for membership in change.memberships]
    members = await fetch_chunked(
        lambda ids: q.member_list(ids=ids, workspace_id=changes[0].scope.workspace_id),
        {membership.member_id for membership in written},
        MAX_LIST,
    )
    machines = {member.id: member.machine_id for member in members if member.machine_id}
    of_agents = [membership for membership in written if membership.member_id in machines]
    joined = [
        rows.ScopeAgent(m.scope_id, m.member_id, machines[m.member_id])
        for m in of_agents
        if m.state != "left"
    ]
    await q.scope_agent_delete(
        keys=[(m.scope_id, m.member_id) for m in of_agents if m.state == "left"]
    )
    await q.scope_agent_save(joined)
    for scope_id in {row.scope_id for row in joined}:
        if len((await _read_rosters(q, [scope_id]))[scope_id]) > MAX_AGENTS_PER_SCOPE:
            raise Conflict(
                f"a channel holds at most {MAX_AGENTS_PER_SCOPE} agents", "too_many_agents"
            )


async def _queue(mutation: Mutation, changes: list[tuple[ScopeChanged, Roster]]) -> None:
    q = mutation.q
    accesses = await mutation.accesses(
        [(agent_id, change.scope.id) for change, roster in changes for agent_id in roster]
    )
    wakes: list[tuple[rows.ScopeMessage, Roster, str, WakeReason]] = []
    for change, roster in changes:
        for message in change.messages:
            mentioned = mentions(message.body)
            for agent_id in roster.keys() - {message.author_member_id}:
                access = accesses[agent_id, message.scope_id]
                if reason := wake_reason(access, message.seq, is_mentioned=agent_id in mentioned):
                    wakes.append((message, roster, agent_id, reason))
    authors = await fetch_chunked(
        lambda keys: q.agent_list(keys=keys),
        {
            (r[m.author_member_id], m.author_member_id)
            for m, r, *_ in wakes
            if m.author_member_id in r
        },
    )
    chains = {author.member_id: chain_of(author, mutation.now) for author in authors}
    await q.later.outbox_insert(
        [
            rows.OutboxInsertParams(
                roster[agent_id],
                message.created_at,
                message.scope_id,
                message.seq,
                agent_id,
                reason,
                chains.get(message.author_member_id),
            )
            for message, roster, agent_id, reason in wakes
        ]
    )
    oldest = min((message.created_at for message, *_ in wakes), default=0)
    machine_ids = {roster[agent_id] for _, roster, agent_id, _ in wakes}
    mutation.hints += [DeliveriesQueued(machine_id, oldest) for machine_id in machine_ids]
