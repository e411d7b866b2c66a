"""Options that the commands which call a server share. Tokens come only from the environment:
other users can read a command line."""

from enum import StrEnum
from typing import Annotated

import typer

DEFAULT_URL = "http://127.0.0.1:8000"

Url = Annotated[str, typer.Option(envvar="AGENTTEAM_URL", help="The running server.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
WorkspaceId = Annotated[
    str | None,
    typer.Option(
        "--workspace",
        "-w",
        envvar="AGENTTEAM_WORKSPACE",
        help="The workspace's id; not needed by a user who has only one.",
    ),
]
AsUser = Annotated[
    str | None,
    typer.Option(
        "--as",
        metavar="USER_ID",
        help="Act as this user, by the operator's token. Without it, AGENTTEAM_TOKEN acts.",
    ),
]


class Role(StrEnum):
    owner = "owner"
    admin = "admin"
    member = "member"
    guest = "guest"


RoleOption = Annotated[Role, typer.Option(case_sensitive=False, help="The role in the workspace.")]
