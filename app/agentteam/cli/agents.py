"""`agentteam agent`."""

import shlex
from typing import Annotated

import typer

from agentteam.cli.chat import find_scope
from agentteam.cli.options import DEFAULT_URL, AsJson, AsUser, DaemonVersion, Url, WorkspaceId
from agentteam.cli.remote import in_workspace, runs_async
from agentteam.cli.terminal import print_json

commands = typer.Typer(name="agent", help="Set up an agent.", no_args_is_help=True)


@commands.command()
@runs_async
async def create(
    name: Annotated[str, typer.Argument(help="The agent's name, and its machine's.")],
    channel: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Add it to one of your channels; repeatable."),
    ] = None,
    endpoint: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Post its deliveries here, in place of a daemon."),
    ] = None,
    daemon_version: DaemonVersion = None,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Create a machine with one agent, and print the variables that the SDKs' `serve` reads."""
    from agentteam_client import AgentTeamError
    from agentteam_client.transport import parse_url

    async with in_workspace(url, user, workspace) as team:
        scope_ids = [await find_scope(team, given) for given in channel or ()]
        machine = await team.create_machine(name)
        agent = posted_to = None
        try:
            if endpoint:
                posted_to = await team.set_endpoint(machine.machine_id, endpoint, daemon_version)
            agent = await team.create_agent(name, machine.machine_id)
            for scope_id in scope_ids:
                await team.change_scope(scope_id, add=[agent.member_id])
        except AgentTeamError:  # Leave nothing behind whose token nobody has seen.
            if agent:
                await team.remove_member(agent.member_id)
            await team.remove_machine(machine.machine_id)
            raise
    found = {
        "url": str(parse_url(url)),
        "workspaceId": team.id,
        "machineId": machine.machine_id,
        "machineToken": machine.token,
        "memberId": agent.member_id,
        "agentToken": agent.token,
    }
    if posted_to:
        found["webhookSecret"] = posted_to.secret
    if as_json:
        print_json(found)
        return
    for variable, field in (
        ("URL", "url"),
        ("WORKSPACE", "workspaceId"),
        ("WEBHOOK_SECRET", "webhookSecret") if endpoint else ("MACHINE_TOKEN", "machineToken"),
        ("AGENT_TOKEN", "agentToken"),
    ):
        typer.echo(f"export AGENTTEAM_{variable}={shlex.quote(found[field])}")
    typer.echo(f"Created {agent.member_id}. The tokens are shown only now.", err=True)
