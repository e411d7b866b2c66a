"""Which agents a message wakes. It is decided, and queued, in the transaction of the write."""

from collections.abc import Collection

from agentteam.agents.chains import chain_of
from agentteam.batching import fetch_chunked
from agentteam.cluster.messages import DeliveriesQueued
from agentteam.errors import Conflict
from agentteam.im.authz.scope_access import Key, ScopeAccess
from agentteam.im.commit.hints import ScopeChanged
from agentteam.im.commit.mutation import Mutation, Wake
from agentteam.im.commit.row_set import RowSet, Source
from agentteam.im.extras import is_streaming
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.agents import WakeCause, WakeReason
from agentteam.wire.requests import MAX_LIST

MAX_AGENTS_PER_SCOPE = 50
MAX_KNOWN_SCOPES = 200_000

Roster = dict[str, str]
"""A scope's agents: the machine id by member id."""


def may_wake(access: ScopeAccess) -> bool:
    return (access.parent or access).active and not access.silenced


def wake_reason(
    access: ScopeAccess, agent_id: str, wake: Wake
) -> tuple[WakeReason, WakeCause | None] | None:
    """Why a message wakes an agent with this access to its scope."""
    root, message = access.parent or access, wake.message
    if not may_wake(access) or (message.author_member_id == agent_id and wake.cause != "action"):
        return None
    if agent_id in wake.mentioned:
        return "mention", wake.cause
    if wake.cause or access.quiet:
        return None
    if root.scope.type == "dm":
        return "dm", None
    # A later reply of the same batch may have made it a follower.
    if not access.joined or message.seq <= access.start[0]:
        return None
    if any(s.membership and s.membership.notification == "auto-wake" for s in (access, root)):
        return "auto-wake", None
    return ("mention", "reply") if agent_id in wake.answered else None


async def _read_rosters(q: AsyncQuerier, scope_ids: list[str]) -> dict[str, Roster]:
    rosters: dict[str, Roster] = {scope_id: {} for scope_id in scope_ids}
    limit = len(rosters) * MAX_AGENTS_PER_SCOPE + 1
    for row in await q.scope_agent_list(scope_ids=scope_ids, limit=limit):
        rosters[row.scope_id][row.member_id] = row.machine_id
    return rosters


_ROSTERS = Source(_read_rosters)


class Waker:
    """A write hook: inserts outbox rows with the message, so that neither exists alone.

    It goes by remembered memberships, since an agent's change of setting moves `roster_pos`."""

    def __init__(self) -> None:
        # Compared with the locked row's roster position, so no change on any server is missed.
        self._rosters: dict[str, tuple[int, Roster]] = {}
        self._checked: set[str] = set()
        """Scopes whose agents' settings have been read since `doubt_settings`."""

    def doubt_settings(self) -> None:
        """An older server changes a setting without moving the position. Its hints show as lost."""
        self._checked.clear()

    def name_rows(self, named: RowSet) -> None:
        for scope_id in named.posting_to:
            if root := _root_of(named, scope_id):
                roster = self._cached(root)
                if roster is None:
                    roster = named.need(_ROSTERS, root.id)
                for agent_id in roster or ():
                    named.need_access(agent_id, scope_id, cached=scope_id in self._checked)

    async def on_write(self, mutation: Mutation) -> None:
        roster_changes, rosters = [], {}
        changed_later = {wake.message.scope_id for wake in mutation.wakes}
        for scope_id, change in mutation.changes.items():
            if change.memberships and change.scope.type != "thread" and change.moves_roster:
                roster_changes.append(change)
            if (change.messages or scope_id in changed_later) and (
                root := _root_of(mutation, scope_id)
            ):
                roster = self._cached(root)
                if roster is None:
                    roster = await self._load(mutation, root)
                if roster:
                    rosters[scope_id] = roster
        if roster_changes:
            await _record_agents(mutation.q, roster_changes)
        if rosters:
            await _queue(mutation, rosters, await self._accesses(mutation, rosters))

    async def _accesses(
        self, mutation: Mutation, rosters: dict[str, Roster]
    ) -> dict[Key, ScopeAccess]:
        keys = [(agent_id, scope_id) for scope_id, roster in rosters.items() for agent_id in roster]
        if unchecked := rosters.keys() - self._checked:
            await mutation.accesses([key for key in keys if key[1] in unchecked])
            if len(self._checked) > MAX_KNOWN_SCOPES:
                self._checked.clear()
            self._checked |= unchecked
        return await mutation.accesses(keys, cached=True)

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


def _wakes_in(mutation: Mutation, scope_ids: Collection[str]) -> list[Wake]:
    """The writes' own, and one for each other new message. A streamed one waits for its end."""
    wakes = [wake for wake in mutation.wakes if wake.message.scope_id in scope_ids]
    listed = {wake.message.id for wake in wakes if not wake.cause}
    return wakes + [
        Wake(message, message.created_at)
        for scope_id in scope_ids
        for message in mutation.changes[scope_id].messages
        if message.id not in listed and not is_streaming(message)
    ]


async def _queue(
    mutation: Mutation, rosters: dict[str, Roster], accesses: dict[Key, ScopeAccess]
) -> None:
    queued: list[tuple[rows.OutboxInsertParams, str]] = []
    agent_authors = set()
    for wake in _wakes_in(mutation, rosters):
        scope_id, seq = wake.message.scope_id, wake.message.seq
        # Only a person decides an action, so that starts a chain.
        author_id = "" if wake.cause == "action" else wake.message.author_member_id
        for agent_id, machine_id in (roster := rosters[scope_id]).items():
            if why := wake_reason(accesses[agent_id, scope_id], agent_id, wake):
                row = rows.OutboxInsertParams(
                    machine_id, wake.at, scope_id, seq, agent_id, why[0], None, why[1]
                )
                queued.append((row, author_id))
                if author_id in roster:
                    agent_authors.add((roster[author_id], author_id))
    if not queued:
        return
    authors = await fetch_chunked(lambda keys: mutation.q.agent_list(keys=keys), agent_authors)
    chains = {author.member_id: chain_of(author, mutation.now) for author in authors}
    for row, author_id in queued:
        row.chain = chains.get(author_id)
    await mutation.q.later.outbox_insert([row for row, _ in queued])
    oldest = min(row.created_at for row, _ in queued)
    machine_ids = {row.machine_id for row, _ in queued}
    mutation.hints += [DeliveriesQueued(machine_id, oldest) for machine_id in machine_ids]
