"""Options that the commands which call a server share. Tokens come only from the environment:
other users can read a command line."""

import re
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
DaemonVersion = Annotated[
    str | None, typer.Option(help="An endpoint's version. Needed only under a version gate.")
]
AsUser = Annotated[
    str | None,
    typer.Option(
        "--as",
        metavar="USER_ID",
        help="Act as this user, by the operator's token. Without it, AGENTTEAM_TOKEN acts.",
    ),
]
UNIT_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400}


def _seconds(duration: str) -> int:
    parts = re.fullmatch(r"([1-9][0-9]{0,9}) ?([smhd])", duration.strip().lower())
    if parts is None:
        raise typer.BadParameter("give a number and one of s, m, h and d, such as 90d")
    return int(parts[1]) * UNIT_SECONDS[parts[2]]


ExpiresIn = Annotated[
    int | None,
    typer.Option(parser=_seconds, metavar="DURATION", help="How long the token lasts: 12h, 90d."),
]
ReadOnly = Annotated[bool, typer.Option("--read-only", help="The token can change nothing.")]


class Role(StrEnum):
    owner = "owner"
    admin = "admin"
    member = "member"
    guest = "guest"


RoleOption = Annotated[Role, typer.Option(case_sensitive=False, help="The role in the workspace.")]
