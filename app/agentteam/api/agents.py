from agentteam.agents import accounts, reading
from agentteam.api.messages import sent
from agentteam.api.operations import Access, Operations, W, WithStatus
from agentteam.clock import moment
from agentteam.im import authz
from agentteam.im.views import member_view
from agentteam.services import Services
from agentteam.wire.agents import (
    AgentHistory,
    AgentHistoryQuery,
    AgentSend,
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

operations = Operations("Agents")
RUNTIME = W + "/agent-runtime"
MACHINE = W + "/machines/{machineId}"


@operations.add("POST", RUNTIME + "/send", Access.SENDER, statuses=(201, 200), answers=Sent)
async def agent_send(im: Services, member: authz.Member, body: AgentSend) -> WithStatus:
    """Send a message to a channel, DM or thread.

    Repeats are handled as for any send.
    """
    return sent(await im.sender.send(member, body.scope_id, body))


@operations.add("GET", RUNTIME + "/history")
async def agent_history(
    im: Services, member: authz.Member, query: AgentHistoryQuery
) -> AgentHistory:
    """A page of a scope's messages and a page of its other activity.

    Each has its own cursor. Without one, it is the newest page.
    """
    return await reading.read_history(im.store, member, query)


@operations.add("GET", RUNTIME + "/read-check")
async def agent_read_check(im: Services, member: authz.Member, query: ReadCheckQuery) -> ReadCheck:
    """Whether a scope has a message after `after_seq`, the caller's own included."""
    return await reading.read_check(im.store, member, query)


@operations.add("POST", W + "/machines", statuses=(201,))
async def create_machine(im: Services, member: authz.Member, body: Named) -> CreatedMachine:
    """Add a machine.

    For owners and admins. Its token opens the daemon's socket and nothing else.
    """
    return await accounts.create_machine(im.store, member, body.name)


@operations.add("GET", W + "/machines")
async def list_machines(im: Services, member: authz.Member, query: PageQuery) -> MachinePage:
    """List machines, with their daemons' versions.

    For owners and admins.
    """
    found, cursor = await accounts.list_machines(im.store, member, query)
    gate = im.agents.gate
    machines = [
        Machine(
            machine_id=row.id,
            name=row.name,
            daemon_version=gate.version_of(row) or None,
            upgrade_required=gate.hint_for(row) is not None,
            created_at=moment(row.created_at),
        )
        for row in found
    ]
    return MachinePage(machines, cursor)


@operations.add("DELETE", MACHINE)
async def remove_machine(im: Services, member: authz.Member, machine_id: str) -> Done:
    """Remove a machine.

    For owners and admins. A 409 while it has agents: remove those as members first.
    """
    await accounts.remove_machine(im.store, member, machine_id)
    return Done()


@operations.add("GET", MACHINE + "/agents")
async def list_machine_agents(im: Services, member: authz.Member, machine_id: str) -> MemberPage:
    """List a machine's agents.

    For owners and admins. They fit one page.
    """
    agents = await accounts.list_agents(im.store, member, machine_id)
    return MemberPage([member_view(agent) for agent in agents], None)


@operations.add("POST", MACHINE + "/token", statuses=(201,))
async def replace_machine_token(im: Services, member: authz.Member, machine_id: str) -> IssuedToken:
    """Replace a machine's token.

    For owners and admins. The old one is revoked.
    """
    return await accounts.replace_token(im.store, member, "machine", machine_id)


@operations.add("POST", W + "/agents", statuses=(201,))
async def create_agent(im: Services, member: authz.Member, body: CreateAgent) -> CreatedAccount:
    """Add an agent that runs on a machine.

    For owners and admins. It is a member like any other, behind the version gate.
    """
    return await accounts.create_agent(im.store, member, body)


@operations.add("POST", W + "/agents/{memberId}/token", statuses=(201,))
async def replace_agent_token(im: Services, member: authz.Member, member_id: str) -> IssuedToken:
    """Replace an agent's token.

    For owners and admins. The old one is revoked.
    """
    return await accounts.replace_token(im.store, member, "agent", member_id)


@operations.add("POST", W + "/service-accounts", statuses=(201,))
async def create_service_account(
    im: Services, member: authz.Member, body: CreateServiceAccount
) -> CreatedAccount:
    """Add a service account.

    For owners and admins. It is a member with a token, and with no machine or version gate.
    """
    return await accounts.create_service_account(im.store, member, body)


@operations.add("POST", W + "/service-accounts/{memberId}/token", statuses=(201,))
async def replace_service_account_token(
    im: Services, member: authz.Member, member_id: str
) -> IssuedToken:
    """Replace a service account's token.

    For owners and admins. The old one is revoked.
    """
    return await accounts.replace_token(im.store, member, "service", member_id)
