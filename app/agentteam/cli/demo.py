"""`agentteam demo`."""

from typing import TYPE_CHECKING

import typer

from agentteam.cli.options import DEFAULT_URL, Url
from agentteam.cli.remote import RETRY_SECONDS, operator, runs_async

if TYPE_CHECKING:
    from agentteam_client import Workspace


@runs_async
async def demo(url: Url = DEFAULT_URL) -> None:
    """Make a sample workspace, print a link into it, and run its agent."""
    from agentteam_client import Client, serve

    from agentteam.cli import demo_agent
    from agentteam.settings import load_settings

    async with operator(url) as server:
        you, teammate = await server.create_user("You"), await server.create_user("Teammate")
        url = server.transport.url
        links = [(await server.create_sign_in_link(u.user_id)).url for u in (you, teammate)]
    async with Client(url, you.token, retry_seconds=RETRY_SECONDS) as client:
        created = await client.create_workspace("Demo")
        team = client.workspace(created.workspace_id)
        machine = await team.create_machine("this computer")
        agent = await team.create_agent("Scribe", machine.machine_id)
        guide = await team.create_service_account("Guide")
        others = [(await team.add_member(teammate.user_id)).member_id, agent.member_id]
        general = await team.create_channel(
            "general", [*others, guide.member_id], visibility="public", topic="Start here"
        )
        await team.set_default_channels([general.scope_id])
        await team.open_dm(agent.member_id)
    async with Client(url, guide.token, retry_seconds=RETRY_SECONDS) as client:
        people = [created.member_id, others[0]]
        await _write_tour(client.workspace(team.id), general.scope_id, people, agent.member_id)
    typer.echo(f"""\
The sample workspace {team.id} is ready. Each link works once; `agentteam link` makes more.

  Open it:                  {links[0]}
  And in a private window:  {links[1]}

Or from a terminal:

  export AGENTTEAM_URL={url} AGENTTEAM_TOKEN={you.token}
  agentteam send general hello
  agentteam tail

The agent Scribe answers mentions and DMs until Ctrl-C. The workspace stays.""")
    # The agent is this server's own, so it is as new as the server asks.
    version = load_settings().daemon_min_version or "1.0.0"
    await serve(
        demo_agent.answer,
        url=url,
        workspace_id=team.id,
        machine_token=machine.token,
        agent_tokens=agent.token,
        version=version,
    )


async def _write_tour(guide: "Workspace", general: str, people: list[str], agent_id: str) -> None:
    private = await guide.create_channel("planning", people, topic="A private channel")
    await guide.send(private.scope_id, "A private channel is seen by its members and nobody else.")
    welcome = await guide.send(general, "Welcome! Send a message, then edit it or react to it.")
    await guide.react(general, welcome.message_id, "👋")
    await guide.reply(general, welcome.message_id, "Replies gather in a thread, like this one.")
    await guide.send(general, "Search works in any script: try café, 東京 or 안녕하세요.")
    await guide.send(general, f"Mention the agent and it answers. <@{agent_id}> sum this up")
