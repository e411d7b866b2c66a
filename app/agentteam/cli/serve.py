from typing import Annotated

import typer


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
    from agentteam.cli.startup import start

    start(host, port, workers)
