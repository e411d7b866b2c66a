"""Making and removing machines, agents and service accounts, and replacing their tokens."""

from typing import Literal

from agentteam.clock import now_ms
from agentteam.cluster.messages import AccessRevoked
from agentteam.errors import Conflict, NotFound
from agentteam.ids import new_id, webhook_id_of
from agentteam.im import audit, authz
from agentteam.im.authz.callers import require_may_grant
from agentteam.im.commit.store import Store
from agentteam.im.identity import expiry_after, new_token, store_token
from agentteam.im.paging import key_after, split_page
from agentteam.im.workspaces import insert_member, new_member
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.agents import CreateAgent, CreatedAccount, CreatedMachine, CreateServiceAccount
from agentteam.wire.requests import PageQuery
from agentteam.wire.responses import IssuedToken

MAX_AGENTS_PER_MACHINE = 200
TOKEN_PAGE = 10


async def find_machine(q: AsyncQuerier, workspace_id: str, machine_id: str) -> rows.Machine:
    machine = await q.machine_get(id=machine_id, workspace_id=workspace_id)
    if machine is None:
        raise NotFound("machine")
    return machine


async def create_machine(store: Store, actor: authz.Member, name: str) -> CreatedMachine:
    authz.require_admin(actor, "add machines")
    require_may_grant(actor, "a machine's token")
    machine_id, issued = new_id("mch"), new_token()

    async def create(q: AsyncQuerier) -> None:
        await q.machine_insert(
            id=machine_id, workspace_id=actor.workspace_id, name=name, created_at=now_ms()
        )
        await store_token(q, issued, machine_id)
        await audit.record(q, actor, "machine.created", machine_id, name=name)

    await store.db.transact(create, idempotent=True)
    return CreatedMachine(issued.token_id, issued.token, machine_id)


async def list_machines(
    store: Store, actor: authz.Member, query: PageQuery
) -> tuple[list[rows.Machine], str | None]:
    authz.require_admin(actor, "list machines")
    found = await store.q.machine_list(
        workspace_id=actor.workspace_id, after_id=key_after(query.cursor), limit=query.limit + 1
    )
    machines, cursor = split_page(found, query.limit, lambda row: row.id)
    return list(machines), cursor


async def list_agents(store: Store, actor: authz.Member, machine_id: str) -> list[authz.Member]:
    authz.require_admin(actor, "list a machine's agents")
    await find_machine(store.q, actor.workspace_id, machine_id)
    ids = await store.q.agent_list_of_machine(machine_id=machine_id, limit=MAX_AGENTS_PER_MACHINE)
    found = await store.q.member_list(ids=ids, workspace_id=actor.workspace_id)
    return sorted((agent for agent in found if agent.state == "active"), key=lambda a: a.id)


async def remove_machine(store: Store, actor: authz.Member, machine_id: str) -> None:
    authz.require_admin(actor, "remove machines")

    async def remove(q: AsyncQuerier) -> list[str]:
        await lock_machine(q, actor, machine_id)
        if count := await _count_agents(q, actor, machine_id):
            raise Conflict(
                f"remove this machine's agents from the workspace first; it has {count}",
                "machine_in_use",
            )
        await q.machine_delete(id=machine_id, workspace_id=actor.workspace_id)
        await audit.record(q, actor, "machine.removed", machine_id)
        await q.daemon_delete(machine_id=machine_id)
        await q.endpoint_delete(machine_id=machine_id)
        return [token.id for token in await _delete_tokens(q, machine_id)]

    store.hints.publish(*map(AccessRevoked, await store.db.transact(remove)))


async def create_agent(store: Store, actor: authz.Member, request: CreateAgent) -> CreatedAccount:
    authz.require_admin(actor, "add agents")
    machine_id, issued = request.machine_id, new_token()
    agent = new_member(
        actor.workspace_id, request.name, request.role, kind="agent", machine_id=machine_id
    )

    async def create(q: AsyncQuerier) -> None:
        await lock_machine(q, actor, machine_id)
        if await _count_agents(q, actor, machine_id) >= MAX_AGENTS_PER_MACHINE:
            raise Conflict(
                f"a machine runs at most {MAX_AGENTS_PER_MACHINE} agents", "too_many_agents"
            )
        await insert_member(q, agent)
        await q.agent_save([rows.MachineAgent(machine_id, agent.id, 0, 0, 0)])
        await _store_account_token(q, actor, issued, agent.id, request)
        await audit.record(
            q,
            actor,
            "agent.created",
            agent.id,
            name=agent.name,
            role=agent.role,
            machine_id=machine_id,
        )

    await store.db.transact(create)
    return CreatedAccount(issued.token_id, issued.token, agent.id)


async def create_service_account(
    store: Store, actor: authz.Member, request: CreateServiceAccount
) -> CreatedAccount:
    authz.require_admin(actor, "add service accounts")
    account = new_member(actor.workspace_id, request.name, request.role, kind="service")
    issued = new_token()

    async def create(q: AsyncQuerier) -> None:
        await insert_member(q, account)
        await _store_account_token(q, actor, issued, account.id, request)
        await audit.record(
            q, actor, "service_account.created", account.id, name=account.name, role=account.role
        )

    await store.db.transact(create)
    return CreatedAccount(issued.token_id, issued.token, account.id)


async def replace_token(
    store: Store, actor: authz.Member, kind: Literal["machine", "agent", "service"], owner_id: str
) -> IssuedToken:
    authz.require_admin(actor, "replace this token")
    issued = new_token()

    async def replace(q: AsyncQuerier) -> list[str]:
        if kind == "machine":
            await lock_machine(q, actor, owner_id)
        else:
            account = await q.account_lock(id=owner_id, workspace_id=actor.workspace_id)
            if account is None or account.kind != kind or account.state != "active":
                raise NotFound("agent" if kind == "agent" else "service account")
            # A token would let an admin read the webhook's channel, which may be private.
            if await q.webhook_get(id=webhook_id_of(owner_id), workspace_id=actor.workspace_id):
                raise Conflict("this member is a webhook, which only posts and has no token")
        revoked = await _delete_tokens(q, owner_id)
        # The new token has the old one's limits, and its lifetime starts again.
        lifetimes = [old.expires_at - old.created_at for old in revoked if old.expires_at]
        expires_at = now_ms() + min(lifetimes) if lifetimes else None
        require_may_grant(actor, "this token", expires_at)
        read_only = any(old.read_only for old in revoked)
        await store_token(q, issued, owner_id, read_only=read_only, expires_at=expires_at)
        await audit.record(q, actor, "token.replaced", owner_id, new_token_id=issued.token_id)
        return [old.id for old in revoked]

    store.hints.publish(*map(AccessRevoked, await store.db.transact(replace)))
    return issued


async def lock_machine(q: AsyncQuerier, actor: authz.Member, machine_id: str) -> None:
    if await q.machine_lock(id=machine_id, workspace_id=actor.workspace_id) is None:
        raise NotFound("machine")


async def _count_agents(q: AsyncQuerier, actor: authz.Member, machine_id: str) -> int:
    """For a locked machine. Agents that have left the workspace are deleted first."""
    ids = await q.agent_list_of_machine(machine_id=machine_id, limit=MAX_AGENTS_PER_MACHINE)
    gone = await q.member_list_gone(ids=ids, workspace_ids=[actor.workspace_id])
    await q.agent_delete(keys=[(machine_id, member_id) for member_id in gone])
    return len(ids) - len(gone)


async def _store_account_token(
    q: AsyncQuerier,
    actor: authz.Member,
    issued: IssuedToken,
    member_id: str,
    request: CreateServiceAccount,
) -> None:
    expires_at = expiry_after(request.expires_in_seconds)
    require_may_grant(actor, "this token", expires_at)
    await store_token(q, issued, member_id, read_only=request.read_only, expires_at=expires_at)


async def _delete_tokens(q: AsyncQuerier, owner_id: str) -> list[rows.AuthToken]:
    """These owners have one token at a time, so a page holds them all."""
    tokens = await q.token_list_by_owner(owner_id=owner_id, after_id="", limit=TOKEN_PAGE)
    await q.token_delete_many(ids=[token.id for token in tokens])
    return tokens
