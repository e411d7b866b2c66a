from fastapi import APIRouter

from agentteam.agents import accounts, attempts, reading
from agentteam.agents.service import Agents
from agentteam.agents.status import add_statuses
from agentteam.api.messages import sent
from agentteam.api.responses import JsonResponse
from agentteam.api.routing import ALSO_200, AnyMember, MsgspecRoute, SendingMember, W
from agentteam.clock import moment
from agentteam.im.commit.store import Store
from agentteam.im.messages import sending
from agentteam.im.views import member_views
from agentteam.wire.agents import (
    AgentHistory,
    AgentHistoryQuery,
    AgentSend,
    Attempt,
    BeginAttempt,
    CreateAgent,
    CreatedAccount,
    CreatedMachine,
    CreateServiceAccount,
    Machine,
    MachinePage,
    ReadCheck,
    ReadCheckQuery,
)
from agentteam.wire.requests import Named, PageQuery
from agentteam.wire.responses import Done, IssuedToken, MemberPage, Sent

router = APIRouter(route_class=MsgspecRoute, tags=["Agents"])
RUNTIME = W + "/agent-runtime"
DELIVERY = RUNTIME + "/deliveries/{deliveryId}"
MACHINE = W + "/machines/{machineId}"


@router.post(RUNTIME + "/send", status_code=201, responses=ALSO_200, response_model=Sent)
async def agent_send(store: Store, member: SendingMember, body: AgentSend) -> JsonResponse:
    """Send a message to a channel, DM or thread.

    Repeats are handled as for any send.
    """
    return sent(await sending.send(store, member, body.scope_id, body))


@router.get(RUNTIME + "/history")
async def agent_history(store: Store, member: AnyMember, query: AgentHistoryQuery) -> AgentHistory:
    """A page of a scope's messages and a page of its other activity.

    Each has its own cursor. Without one, it is the newest page.
    """
    return await reading.read_history(store, member, query)


@router.get(RUNTIME + "/read-check")
async def agent_read_check(store: Store, member: AnyMember, query: ReadCheckQuery) -> ReadCheck:
    """Whether a scope has a message after `after_seq`, the caller's own included."""
    return await reading.read_check(store, member, query)


@router.post(DELIVERY + "/attempts")
async def begin_attempt(
    store: Store, member: AnyMember, delivery_id: str, body: BeginAttempt
) -> Attempt:
    """Count an attempt at one of the caller's deliveries, and get the conversation so far.

    A 404 `delivery_gone` means that it needs no more work.
    """
    return await attempts.begin_attempt(store, member, delivery_id, body)


@router.post(DELIVERY + "/set-aside")
async def set_delivery_aside(store: Store, member: AnyMember, delivery_id: str) -> Done:
    """Give up on one of the caller's deliveries.

    The asker is told in a message from the agent, whose `state` is `failed`.
    """
    await attempts.set_aside(store, member, delivery_id)
    return Done()


@router.post(W + "/machines", status_code=201)
async def create_machine(store: Store, member: AnyMember, body: Named) -> CreatedMachine:
    """Add a machine.

    For owners and admins. Its token opens the daemon's socket and nothing else.
    """
    return await accounts.create_machine(store, member, body.name)


@router.get(W + "/machines")
async def list_machines(
    store: Store, agents: Agents, member: AnyMember, query: PageQuery
) -> MachinePage:
    """List machines, with their daemons' versions.

    For owners and admins.
    """
    found, cursor = await accounts.list_machines(store, member, query)
    machines = [
        Machine(
            machine_id=row.id,
            name=row.name,
            daemon_version=agents.gate.version_of(row) or None,
            upgrade_required=agents.gate.hint_for(row) is not None,
            created_at=moment(row.created_at),
        )
        for row in found
    ]
    return MachinePage(machines, cursor)


@router.delete(MACHINE)
async def remove_machine(store: Store, member: AnyMember, machine_id: str) -> Done:
    """Remove a machine.

    For owners and admins. A 409 while it has agents: remove those as members first.
    """
    await accounts.remove_machine(store, member, machine_id)
    return Done()


@router.get(MACHINE + "/agents")
async def list_machine_agents(store: Store, member: AnyMember, machine_id: str) -> MemberPage:
    """List a machine's agents.

    For owners and admins. They fit one page.
    """
    agents = await member_views(store.q, await accounts.list_agents(store, member, machine_id))
    await add_statuses(store.q, member.workspace_id, agents)
    return MemberPage(agents, None)


@router.post(MACHINE + "/token", status_code=201)
async def replace_machine_token(store: Store, member: AnyMember, machine_id: str) -> IssuedToken:
    """Replace a machine's token.

    For owners and admins. The old one is revoked.
    """
    return await accounts.replace_token(store, member, "machine", machine_id)


@router.post(W + "/agents", status_code=201)
async def create_agent(store: Store, member: AnyMember, body: CreateAgent) -> CreatedAccount:
    """Add an agent that runs on a machine.

    For owners and admins. It is a member like any other, behind the version gate.
    """
    return await accounts.create_agent(store, member, body)


@router.post(W + "/agents/{memberId}/token", status_code=201)
async def replace_agent_token(store: Store, member: AnyMember, member_id: str) -> IssuedToken:
    """Replace an agent's token.

    For owners and admins. The old one is revoked.
    """
    return await accounts.replace_token(store, member, "agent", member_id)


@router.post(W + "/service-accounts", status_code=201)
async def create_service_account(
    store: Store, member: AnyMember, body: CreateServiceAccount
) -> CreatedAccount:
    """Add a service account.

    For owners and admins. It is a member with a token, and with no machine or version gate.
    """
    return await accounts.create_service_account(store, member, body)


@router.post(W + "/service-accounts/{memberId}/token", status_code=201)
async def replace_service_account_token(
    store: Store, member: AnyMember, member_id: str
) -> IssuedToken:
    """Replace a service account's token.

    For owners and admins. The old one is revoked.
    """
    return await accounts.replace_token(store, member, "service", member_id)
