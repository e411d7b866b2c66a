"""`agentteam search`."""

import re
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.cli.naming import Names
from agentteam.cli.options import DEFAULT_URL, AsJson, AsUser, Url, WorkspaceId
from agentteam.cli.remote import in_workspace, runs_async
from agentteam.cli.terminal import one_line, print_json

if TYPE_CHECKING:
    from agentteam_client import SearchResult

PAGE = 200
QUERY_HELP = """Words, prefixes*, "phrases", @name, from:, in:, before:, after:, has:file, has:link
and -word. Put it in single quotes, so that the shell leaves it alone."""


class Mode(StrEnum):
    TEXT = "text"
    SEMANTIC = "semantic"
    HYBRID = "hybrid"


@runs_async
async def search(
    query: Annotated[list[str], typer.Argument(help=QUERY_HELP)],
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="The most results.")] = 20,
    mode: Annotated[Mode, typer.Option(help="By words, by meaning, or by both.")] = Mode.TEXT,
    time_zone: Annotated[str, typer.Option(help="Where the query's dates are.")] = "UTC",
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Find messages."""
    count, cursor, notices = 0, None, {}
    async with in_workspace(url, user, workspace) as team:
        names = Names(team)
        while count < limit:
            page = await team.search_page(
                " ".join(query),
                cursor=cursor,
                limit=min(limit - count, PAGE),
                mode=mode.value,
                time_zone=time_zone,
            )
            for result in page.results:
                if as_json:
                    print_json(result)
                else:
                    typer.echo(await _line(result, names))
            count, notices[page.notice] = count + len(page.results), True
            if (cursor := page.next_cursor) is None:
                break
    for notice in filter(None, notices):
        typer.echo(one_line(notice), err=True)
    if not count:
        typer.echo("No messages found.", err=True)


async def _line(result: "SearchResult", names: Names) -> str:
    from agentteam_client import excerpt_parts

    message = result.message
    place, author = await names.of(message.scope_id), await names.of(message.author_member_id)
    line = one_line(f"{message.created_at.astimezone():%Y-%m-%d %H:%M} {place} {author}: ")
    for text, is_match in excerpt_parts(result):
        shown = one_line(re.sub(r"[ \t\r\n]+", " ", await names.in_text(text)))
        line += typer.style(shown, bold=True, underline=True) if is_match else shown
    return line
