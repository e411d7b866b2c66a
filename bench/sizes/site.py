"""A server on the two seeded workspaces."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from agentteam.blobs import binding
from agentteam.storage import DatabaseAddress, DatabaseError
from bench.databases import MySQL
from bench.sizes.seed import Size, seed_once
from testkit.databases import run_sql
from testkit.server import ServerProcess

DatabaseUrl = Annotated[
    str | None,
    typer.Option(help="An empty database, or one seeded before. By default a temporary MySQL."),
]
Scale = Annotated[float, typer.Option(min=0, max=10, help="Sizes the large workspace.")]


@contextmanager
def seeded_server(
    url: str | None, sizes: Sequence[Size], **settings: object
) -> Iterator[ServerProcess]:
    with tempfile.TemporaryDirectory(prefix="agentteam-bench-") as folder, ExitStack() as stack:
        if url is None:
            mysql = MySQL(Path(folder))
            stack.callback(mysql.stop)
            mysql.start()
            url = mysql.url()
        try:
            seed_once(DatabaseAddress.parse(url), sizes)
        except (ValueError, DatabaseError) as error:
            raise SystemExit(f"--database-url: {error}") from None
        # The files of an earlier run went with its folder.
        run_sql(url, f"DELETE FROM server_secrets WHERE name = '{binding.SECRET_NAME}'")
        server = ServerProcess(Path(folder), url, sweep_seconds=86_400)
        server.configure(**settings)
        stack.callback(server.stop)  # If killed, it would look like a lost peer to the next.
        server.start()
        yield server
