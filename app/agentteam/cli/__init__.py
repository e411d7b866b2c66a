"""The `agentteam` command.

Each command is one module, registered below. A module imports what is slow to load (the
server, the drivers) inside its function, so that `--help` stays quick.
"""

import gc
import signal
import sys
from typing import Annotated

import typer

from agentteam import __version__
from agentteam.cli import (
    agents,
    audit,
    chat,
    demo,
    diagnose,
    endpoints,
    erasing_scopes,
    erasures,
    export,
    files,
    importing,
    invitations,
    mcp,
    migrate,
    push,
    reindex,
    retention,
    search,
    serve,
    sign_in,
    transfer,
    users,
    webhooks,
    workspaces,
)
from agentteam.cli.streams import drop_unwritable_output, prepare_streams
from agentteam.errors import CommandError

cli = typer.Typer(
    help="AgentTeam IM, a chat sync server. Settings come from AGENTTEAM_* variables.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
cli.command()(serve.serve)
cli.command()(demo.demo)
cli.command()(chat.send)
cli.command()(chat.tail)
cli.command()(mcp.mcp)
cli.command()(search.search)
cli.command()(diagnose.diagnose)
cli.command()(audit.audit)
cli.command()(migrate.migrate)
cli.command()(migrate.prepare_rollback)
cli.command()(reindex.reindex)
cli.add_typer(sign_in.commands)
cli.add_typer(invitations.commands)
cli.add_typer(transfer.commands)
cli.add_typer(importing.commands)
cli.add_typer(export.commands)
cli.add_typer(agents.commands)
cli.add_typer(files.commands)
cli.add_typer(users.user)
cli.add_typer(users.token)
workspaces.commands.command()(erasing_scopes.erase)
workspaces.commands.command()(erasing_scopes.erase_channel)
cli.add_typer(workspaces.commands)
cli.add_typer(erasures.commands)
cli.add_typer(retention.commands)
cli.add_typer(webhooks.commands)
cli.add_typer(endpoints.commands)
cli.add_typer(push.commands)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"agentteam {__version__}")
        raise typer.Exit


@cli.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    # These would otherwise end the process on the spot, leaving the private MySQL running.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # respects nohup
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    gc.set_threshold(100_000)  # Imports leave no garbage, and looking for it slows them by a sixth.
    prepare_streams()
    try:
        cli(prog_name="agentteam")
    except (CommandError, OSError) as error:  # Typer itself ends quietly on a closed pipe.
        drop_unwritable_output()
        sys.exit(f"agentteam: {' '.join(str(error).splitlines())}")
