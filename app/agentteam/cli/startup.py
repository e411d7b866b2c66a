"""The steps of `agentteam serve`, the cheapest refusals first."""

import shlex
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import typer
from filelock import FileLock, Timeout

from agentteam.cli import context, web_server
from agentteam.cli.errors import CommandError
from agentteam.cli.migrate import describe_migrations
from agentteam.cli.operator_token import TOKEN_FILE, stored_operator_token
from agentteam.settings import Settings
from agentteam.storage import migrate

LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def start(host: str, port: int, workers: int) -> None:
    settings = context.read_settings()
    if workers > 1 and settings.bus_url is None:
        raise CommandError(
            f"--workers {workers} needs AGENTTEAM_BUS_URL (nats://host:4222): without a bus, "
            "a message sent through one process would reach the others' clients late"
        )
    with _claimed_data_folder(settings), web_server.listen(host, port) as listener:
        with context.explaining_file_errors(context.DATA_FOLDER_USE):
            token = settings.admin_token or stored_operator_token(context.data_folder(settings))
        with context.database_url(settings) as url:
            if applied := migrate(context.parse_address(url)):
                typer.echo(describe_migrations(applied))
            typer.echo(_welcome(settings, listener))
            resolved = settings.model_copy(update={"database_url": url, "admin_token": token})
            web_server.run(resolved, listener, workers)


@contextmanager
def _claimed_data_folder(settings: Settings) -> Iterator[None]:
    """One server per private MySQL. On an external database, many may share the token file."""
    with ExitStack() as claim:
        if settings.database_url is None:
            folder = context.data_folder(settings)
            with context.explaining_file_errors(context.DATA_FOLDER_USE):
                try:
                    claim.enter_context(FileLock(folder / "server.lock", timeout=0, mode=0o600))
                except Timeout:
                    raise CommandError(
                        f"another server is using the data folder {folder}; "
                        "stop it, or set AGENTTEAM_DATA_DIR to a different folder"
                    ) from None
        yield


def _welcome(settings: Settings, listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    reachable = _url(LOOPBACK_OF_WILDCARD.get(host, host), port)
    database = (
        context.parse_address(settings.database_url)
        if settings.database_url
        else f"a private MySQL in {settings.data_dir}"
    )
    token = (
        "$AGENTTEAM_ADMIN_TOKEN"
        if settings.admin_token
        else f"$(cat {shlex.quote(str(settings.data_dir / TOKEN_FILE))})"
    )
    return f"""\
AgentTeam IM is listening on {_url(host, port)} (Ctrl-C stops it)
Database: {database}

Try it: in another terminal, make a sample workspace and get a link into it:

  {shlex.quote(sys.executable)} -m agentteam demo --url {shlex.quote(reachable)}

Create a user and get their token:

  curl {shlex.quote(f"{reachable}/api/v1/users")} \\
    -H "Authorization: Bearer {token}" \\
    -H 'Content-Type: application/json' -d '{{"name": "me"}}'
"""


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
