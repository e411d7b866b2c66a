"""`agentteam serve`. The cheapest checks come first."""

import shlex
import socket
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.cli.migrate import describe_migrations
from agentteam.errors import CommandError

if TYPE_CHECKING:
    from agentteam.settings import Settings

LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(
    host: Annotated[str, typer.Option(help="Address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="Port to listen on; 0 picks a free one.")
    ] = 8000,
    workers: Annotated[
        int, typer.Option(min=1, max=256, help="Processes; more than 1 needs AGENTTEAM_BUS_URL.")
    ] = 1,
) -> None:
    """Run the server, on a private MySQL unless AGENTTEAM_DATABASE_URL is set."""
    from agentteam import bootstrap
    from agentteam.cli import web_server
    from agentteam.settings import load_settings

    settings = load_settings()
    if workers > 1 and settings.bus_url is None:
        raise CommandError(
            f"--workers {workers} needs AGENTTEAM_BUS_URL (nats://host:4222): without a bus, "
            "a message sent through one process would reach the others' clients late"
        )
    with (
        bootstrap.claimed_data_folder(settings),
        web_server.listen(host, port) as listener,
        bootstrap.ready_to_serve(
            settings, lambda ids: typer.echo(describe_migrations(ids))
        ) as ready,
    ):
        typer.echo(_welcome(settings, listener, bootstrap.set_up_code(ready)))
        web_server.run(ready, listener, workers)


def _welcome(settings: "Settings", listener: socket.socket, set_up_code: str | None) -> str:
    from agentteam.bootstrap import TOKEN_FILE, parse_address

    host, port = listener.getsockname()[:2]
    reachable = _url(LOOPBACK_OF_WILDCARD.get(host, host), port)
    database = (
        parse_address(settings.database_url)
        if settings.database_url
        else f"a private MySQL in {settings.data_dir}"
    )
    token = (
        "$AGENTTEAM_ADMIN_TOKEN"
        if settings.admin_token
        else f"$(cat {shlex.quote(str(settings.data_dir / TOKEN_FILE))})"
    )
    set_up = (
        "\nMake the first account and workspace. This link works once, for a day:\n\n"
        f"  {settings.public_url or reachable}/#set-up={set_up_code}\n"
        if set_up_code
        else ""
    )
    return f"""\
AgentTeam IM is listening on {_url(host, port)} (Ctrl-C stops it)
Database: {database}
{set_up}
Try it: in another terminal, make a sample workspace and get a link into it:

  {shlex.quote(sys.executable)} -m agentteam demo --url {shlex.quote(reachable)}

Create a user and get their token:

  curl {shlex.quote(f"{reachable}/api/v1/users")} \\
    -H "Authorization: Bearer {token}" \\
    -H 'Content-Type: application/json' -d '{{"name": "me"}}'
"""


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
